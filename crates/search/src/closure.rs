//! Spaces that are made of closures.

use std::hash::Hash;
use std::iter::Map;
use std::marker::PhantomData;

use super::{Sink, Space};

/// A space in which `successors` lists the states one move from any state. See the [module](super) for an example.
#[allow(
    clippy::type_complexity,
    reason = "an `impl Fn` cannot return an `impl Iterator`"
)]
pub fn from_fn<State, Next: IntoIterator<Item = State>>(
    successors: impl Fn(&State) -> Next,
) -> FnSpace<State, impl Fn(&State) -> Map<Next::IntoIter, fn(State) -> Move<State>>> {
    from_moves(move |state: &State| successors(state).into_iter().map(Move::to as _))
}

/// A space in which `moves` lists the moves from any state, with their costs or their names.
///
/// ```
/// use halfway_search::{Move, Search, from_moves};
///
/// let space = from_moves(|&number: &u32| [Move::to(number + 1).named("+1"), Move::to(number * 3).named("x3")]);
/// let path = Search::new(&space).shortest([1], [10]).into_path().unwrap();
/// assert_eq!(space.moves_along(&path), Some(vec!["x3", "x3", "+1"]));
/// ```
pub fn from_moves<State, Name, Next, Moves>(moves: Moves) -> FnSpace<State, Moves>
where
    Moves: Fn(&State) -> Next,
    Next: IntoIterator<Item = Move<State, Name>>,
{
    FnSpace {
        moves,
        cost_to_goal: |_| 0,
        is_reversible: false,
        state: PhantomData,
    }
}

/// One move, for [`from_moves`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Move<State, Name = ()> {
    to: State,
    cost: u32,
    name: Name,
}

impl<State> Move<State> {
    /// A move that leads to `state` and costs one.
    pub fn to(state: State) -> Self {
        Self {
            to: state,
            cost: 1,
            name: (),
        }
    }

    /// The same move, with a name of any type.
    pub fn named<Name>(self, name: Name) -> Move<State, Name> {
        Move {
            to: self.to,
            cost: self.cost,
            name,
        }
    }
}

impl<State, Name> Move<State, Name> {
    /// The same move at another cost, which may be nothing. Only [`Search::cheapest`](super::Search::cheapest) and
    /// [`Search::distances`](super::Search::distances) heed it; the other questions count moves.
    pub fn costing(self, cost: u32) -> Self {
        Self { cost, ..self }
    }
}

/// The [`Space`] that [`from_fn`] and [`from_moves`] make.
#[must_use]
pub struct FnSpace<State, Moves, Bound = fn(&State) -> u64> {
    moves: Moves,
    cost_to_goal: Bound,
    is_reversible: bool,
    state: PhantomData<fn(&State)>,
}

impl<State, Moves, Bound> FnSpace<State, Moves, Bound> {
    /// Promises that one move undoes any move, at the same cost, so that searches can run from both ends.
    pub fn reversible(self) -> Self {
        Self {
            is_reversible: true,
            ..self
        }
    }

    /// Promises that no path from a state to a goal costs less than `bound` says: the heuristic of A*,
    /// for [`Search::cheapest`](super::Search::cheapest).
    pub fn with_cost_to_goal<Other: Fn(&State) -> u64>(
        self,
        bound: Other,
    ) -> FnSpace<State, Moves, Other> {
        FnSpace {
            moves: self.moves,
            cost_to_goal: bound,
            is_reversible: self.is_reversible,
            state: PhantomData,
        }
    }

    /// The names of the moves that `path` makes; where several join two states, the cheapest. `None` if it is
    /// no path of this space. A path of any other [`Space`] can be named by a `from_moves` with the same moves.
    pub fn moves_along<Name, Next>(&self, path: &[State]) -> Option<Vec<Name>>
    where
        State: Eq,
        Moves: Fn(&State) -> Next,
        Next: IntoIterator<Item = Move<State, Name>>,
    {
        let name = |step: &[State]| {
            let moves = (self.moves)(&step[0])
                .into_iter()
                .filter(|next| next.to == step[1]);
            moves.min_by_key(|next| next.cost).map(|next| next.name)
        };
        path.windows(2).map(name).collect()
    }
}

impl<State, Name, Next, Moves, Bound> Space for FnSpace<State, Moves, Bound>
where
    State: Clone + Eq + Hash,
    Moves: Fn(&State) -> Next,
    Next: IntoIterator<Item = Move<State, Name>>,
    Bound: Fn(&State) -> u64,
{
    type State = State;

    fn is_reversible(&self) -> bool {
        self.is_reversible
    }

    #[inline(always)]
    fn successors(&self, state: &State, next: &mut impl Sink<State>) {
        for (count, Move { to, cost, .. }) in (1u64..).zip((self.moves)(state)) {
            next.push_costing(to, cost);
            if count % 16 == 0 && next.is_stopped() {
                return;
            }
        }
    }

    #[inline]
    fn cost_to_goal(&self, state: &State) -> u64 {
        (self.cost_to_goal)(state)
    }
}
