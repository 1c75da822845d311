//! The traits that describe a state space.

use std::hash::Hash;

/// A set of states and the moves between them.
///
/// Only [`successors`](Self::successors) is required. The other items are promises that the
/// search relies on: a false one can make the answer wrong, or make the search panic when it
/// reads its path back. [`check_promises`](super::check_promises) tests them.
pub trait Space {
    /// One position of the puzzle. Small `Copy` states are fastest.
    type State: Clone + Eq + Hash;

    /// Promises that one move undoes any move, at the same cost, so that a state's successors are
    /// also its predecessors.
    const REVERSIBLE: bool = false;

    /// The same promise, for a space that knows it only at run time.
    fn is_reversible(&self) -> bool {
        Self::REVERSIBLE
    }

    /// Pushes every state that is one move from `state`. Repeats are harmless.
    fn successors(&self, state: &Self::State, next: &mut impl Sink<Self::State>);

    /// Pushes every state from which one move leads to `state`. Write this when moves are not
    /// reversible, so that the search can still start from both ends.
    fn predecessors(&self, state: &Self::State, previous: &mut impl Sink<Self::State>) {
        if self.is_reversible() {
            previous.withhold_bound();
            self.successors(state, previous);
        } else {
            previous.note_unknown();
        }
    }

    /// Numbers the states, so that a large search needs six bits for each number and no hash
    /// table. Paths can be read back from those bits only where moves are reversible; elsewhere
    /// the ranking serves only to count layers and to find the farthest states.
    fn ranking(&self) -> Option<&impl Ranking<Self::State>> {
        None::<&Unranked>
    }

    /// Promises that no goal is fewer than this many moves from `state`.
    fn moves_to_goal(&self, _state: &Self::State) -> u32 {
        0
    }

    /// Promises that `state` is no fewer than this many moves from every start.
    fn moves_from_start(&self, _state: &Self::State) -> u32 {
        0
    }

    /// Promises that no path from `state` to a goal costs less than this, which turns
    /// [`Search::cheapest`](super::Search::cheapest) into A*. `u64::MAX` says that there is no such path.
    fn cost_to_goal(&self, _state: &Self::State) -> u64 {
        0
    }

    /// Maps a state and all its symmetric images to the same one of them. Each symmetry must map
    /// moves to moves of the same cost, starts to starts and goals to goals. Paths are still made of real moves.
    fn canonical(&self, state: Self::State) -> Self::State {
        state
    }

    /// Maps a state to its image under a symmetry that exchanges the two ends: starts with goals, and each
    /// move from `a` to `b` with a move from the image of `b` to the image of `a`. The backward layers are
    /// then the images of the forward ones, which halves the work of a search from both ends.
    ///
    /// Return `Some` for every state or for none. States with one [`canonical`](Self::canonical) state
    /// must have images with one canonical state.
    fn mirror(&self, _state: &Self::State) -> Option<Self::State> {
        None
    }

    /// The heap memory that `state` owns, so that the memory limit can count it.
    fn heap_bytes(&self, _state: &Self::State) -> usize {
        0
    }
}

/// A numbering of states from zero. See [`Space::ranking`].
pub trait Ranking<State> {
    /// One more than the highest rank. Unused ranks cost only memory.
    fn count(&self) -> u64;

    /// A number below [`count`](Self::count) that no other state has, canonical or not.
    fn rank(&self, state: &State) -> u64;

    /// The state that has `rank`. It is called only with results of [`rank`](Self::rank).
    fn unrank(&self, rank: u64) -> State;
}

/// The type of the ranking that most spaces do not have.
enum Unranked {}

impl<State> Ranking<State> for Unranked {
    fn count(&self) -> u64 {
        match *self {}
    }

    fn rank(&self, _: &State) -> u64 {
        match *self {}
    }

    fn unrank(&self, _: u64) -> State {
        match *self {}
    }
}

/// Receives the neighbours of a state. A `Vec` is a sink too, for testing a space.
pub trait Sink<State>: sealed::Sealed {
    /// Hands over one neighbour, by a move that costs one.
    fn push(&mut self, state: State);

    /// Hands over one neighbour, by a move of any cost. Searches that count moves ignore the cost.
    fn push_costing(&mut self, state: State, _cost: u32) {
        self.push(state);
    }

    /// Hands over several neighbours, a little faster than one by one.
    fn push_all(&mut self, states: impl IntoIterator<Item = State>) {
        states.into_iter().for_each(|state| self.push(state));
    }

    /// Whether the search wants no more neighbours. A space in which one state can have millions
    /// should ask often and then return, since limits are checked only here and between states.
    fn is_stopped(&mut self) -> bool;

    /// How many moves a path may still take beyond the neighbour, if the search has a bound.
    /// A space may skip the neighbours whose lower bound to the far end is more than that; the
    /// bound must depend on the neighbour alone. Once a space has asked, running out of states
    /// proves only that no path lies within the search's bound.
    ///
    /// The far end is the goals in `successors`, and the starts in `predecessors`. The default
    /// `predecessors` is told no bound.
    fn moves_left(&mut self) -> Option<u32>;
}

pub(super) mod sealed {
    pub trait Sealed {
        /// Called by the default `Space::predecessors`, which is how the search learns that a
        /// space has none.
        fn note_unknown(&mut self) {}

        /// Called by the same before it borrows `successors`, which would prune toward the wrong end.
        fn withhold_bound(&mut self) {}
    }
}

impl<State> sealed::Sealed for Vec<State> {}

impl<State> Sink<State> for Vec<State> {
    fn push(&mut self, state: State) {
        Vec::push(self, state);
    }

    fn is_stopped(&mut self) -> bool {
        false
    }

    fn moves_left(&mut self) -> Option<u32> {
        None
    }
}

/// A sink that keeps the costs, for code that looks at few states.
pub(super) struct Listing<State> {
    pub moves: Vec<(State, u32)>,
    pub moves_left: Option<u32>,
}

impl<State> sealed::Sealed for Listing<State> {
    fn withhold_bound(&mut self) {
        self.moves_left = None;
    }
}

impl<State> Sink<State> for Listing<State> {
    fn push(&mut self, state: State) {
        self.push_costing(state, 1);
    }

    fn push_costing(&mut self, state: State, cost: u32) {
        self.moves.push((state, cost));
    }

    fn is_stopped(&mut self) -> bool {
        false
    }

    fn moves_left(&mut self) -> Option<u32> {
        self.moves_left
    }
}

/// What a search panics with when its own findings contradict each other.
pub(super) const BROKEN_SPACE: &str =
    "this `Space` breaks one of its promises; `halfway_search::check_promises` says which";

/// Whether `space` can list predecessors, found by asking for those of `state`.
pub(super) fn has_predecessors<S: Space>(space: &S, state: &S::State) -> bool {
    struct Probe {
        known: bool,
    }

    impl sealed::Sealed for Probe {
        fn note_unknown(&mut self) {
            self.known = false;
        }
    }

    impl<State> Sink<State> for Probe {
        fn push(&mut self, _: State) {}

        fn is_stopped(&mut self) -> bool {
            true
        }

        fn moves_left(&mut self) -> Option<u32> {
            None
        }
    }

    space.is_reversible() || {
        let mut probe = Probe { known: true };
        space.predecessors(state, &mut probe);
        probe.known
    }
}
