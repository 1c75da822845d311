//! Tests the promises of a space on a sample of its states.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt::Debug;

use foldhash::{HashMap, HashSet};

use super::space::{Listing, has_predecessors};
use super::step::Side;
use super::{Ranking, Space};

/// A promise that a [`Space`] does not keep.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct BrokenPromise {
    /// The item of [`Space`] that made it, such as `REVERSIBLE` or `canonical`; or `moves_left`.
    pub promise: &'static str,
    evidence: String,
}

impl std::fmt::Display for BrokenPromise {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { promise, evidence } = self;
        write!(
            formatter,
            "the promise of `{promise}` is broken: {evidence}"
        )
    }
}

impl std::error::Error for BrokenPromise {}

crate::debug_as_display!(BrokenPromise);

/// Tests all that `space` promises on about `samples` states, near to the ends and far from them.
///
/// A promise that passes may still fail on another state. **A bound is tested only where the sample holds a way to
/// its end**, so with no `goals`, a bound to the goal is not tested at all. Where goals are known only by a test, pass
/// one that a search has found, with its symmetric images.
///
/// ```
/// use halfway_search::{check_promises, from_fn};
///
/// let space = from_fn(|&hour: &u8| [(hour + 1) % 12]).reversible();
/// let broken = check_promises(&space, [0], [6], 1000).unwrap_err();
/// assert_eq!(broken.to_string(), "the promise of `REVERSIBLE` is broken: a move of cost 1 leads from 6 to 7, but none leads back");
/// ```
pub fn check_promises<S: Space<State: Debug>>(
    space: &S,
    starts: impl IntoIterator<Item = S::State>,
    goals: impl IntoIterator<Item = S::State>,
    samples: usize,
) -> Result<(), BrokenPromise> {
    let sample = Sample::new(
        space,
        [Vec::from_iter(starts), Vec::from_iter(goals)],
        samples,
    );
    // The later promises are stated in terms of the earlier, so the first to fail is the one at fault.
    for test in [
        Sample::moves,
        Sample::ranking,
        Sample::canonical,
        Sample::mirror,
    ] {
        sample
            .states
            .iter()
            .try_for_each(|state| test(&sample, state))?;
    }
    sample.bounds()
}

/// Fails with the evidence, which is a format string, unless the condition holds.
macro_rules! require {
    ($promise:expr, $holds:expr, $evidence:literal) => {
        if !$holds {
            return Err(BrokenPromise {
                promise: $promise,
                evidence: format!($evidence),
            });
        }
    };
}

struct Sample<'a, S: Space> {
    space: &'a S,
    /// The starts and the goals.
    ends: [Vec<S::State>; 2],
    states: Vec<S::State>,
    places: HashMap<S::State, usize>,
    has_predecessors: bool,
}

impl<'a, S: Space<State: Debug>> Sample<'a, S> {
    /// Searches from each end in three orders: near states first, far ones first, and by the space's own bounds.
    /// The last is the likeliest to join the ends, which puts those bounds to the test.
    fn new(space: &'a S, ends: [Vec<S::State>; 2], samples: usize) -> Self {
        let has_predecessors = ends
            .iter()
            .flatten()
            .next()
            .is_some_and(|end| has_predecessors(space, end));
        let mut sample = Self {
            space,
            ends,
            states: Vec::new(),
            places: HashMap::default(),
            has_predecessors,
        };
        let to_goal = |state: &S::State| {
            space
                .cost_to_goal(state)
                .saturating_add(space.moves_to_goal(state).into())
        };
        let from_start = |state: &S::State| space.moves_from_start(state).into();
        for (side, bound) in [
            (Side::Backward, &from_start as &dyn Fn(&S::State) -> u64),
            (Side::Forward, &to_goal),
        ] {
            let share = samples
                .saturating_sub(sample.states.len())
                .div_ceil(if side == Side::Backward { 6 } else { 3 });
            sample.gather(side, share, &|_, depth| depth);
            sample.gather(side, share, &|_, depth| !depth);
            sample.gather(side, share, &|state, _| bound(state));
        }
        sample
    }

    /// Adds the first `count` states of a search that takes the lowest `key` of a state and its depth first.
    fn gather(&mut self, side: Side, count: usize, key: &dyn Fn(&S::State, u64) -> u64) {
        let (mut found, mut seen) = (self.ends[side as usize].clone(), HashSet::default());
        let mut open = BinaryHeap::from_iter((0..found.len()).map(|place| Reverse((0, place, 0))));
        while seen.len() < count
            && let Some(Reverse((_, place, depth))) = open.pop()
        {
            let state = found[place].clone();
            if !seen.insert(state.clone()) {
                continue;
            }
            for (next, _) in self.neighbours(&state, side, None) {
                open.push(Reverse((key(&next, depth + 1), found.len(), depth + 1)));
                found.push(next);
            }
            self.places.entry(state).or_insert_with_key(|state| {
                self.states.push(state.clone());
                self.states.len() - 1
            });
        }
    }

    fn neighbours(
        &self,
        state: &S::State,
        side: Side,
        moves_left: Option<u32>,
    ) -> Vec<(S::State, u32)> {
        let mut listing = Listing {
            moves: Vec::new(),
            moves_left,
        };
        match side {
            Side::Forward => self.space.successors(state, &mut listing),
            Side::Backward => self.space.predecessors(state, &mut listing),
        }
        listing.moves
    }

    /// The least cost of a move to each neighbour, as `map` makes it.
    fn costs(
        &self,
        state: &S::State,
        side: Side,
        map: impl Fn(S::State) -> S::State,
    ) -> HashMap<S::State, u32> {
        let mut costs = HashMap::default();
        for (next, cost) in self.neighbours(state, side, None) {
            let least = costs.entry(map(next)).or_insert(cost);
            *least = cost.min(*least);
        }
        costs
    }

    fn moves(&self, state: &S::State) -> Result<(), BrokenPromise> {
        let costs = |state: &S::State, side| self.costs(state, side, |next| next);
        let successors = costs(state, Side::Forward);
        require!(
            "successors",
            successors == costs(state, Side::Forward),
            "two calls for {state:?} give states that differ, by `Eq` or by `Hash`"
        );
        for (next, &cost) in &successors {
            if self.space.is_reversible() {
                let Some(&back) = costs(next, Side::Forward).get(state) else {
                    let evidence = format!(
                        "a move of cost {cost} leads from {state:?} to {next:?}, but none leads back"
                    );
                    return Err(BrokenPromise {
                        promise: "REVERSIBLE",
                        evidence,
                    });
                };
                require!(
                    "REVERSIBLE",
                    back == cost,
                    "the move from {state:?} to {next:?} costs {cost}, but the move back costs {back}"
                );
            }
            require!(
                "predecessors",
                !self.has_predecessors || costs(next, Side::Backward).get(state) == Some(&cost),
                "a move of cost {cost} leads from {state:?} to {next:?}, but is not among the latter's predecessors"
            );
        }
        for (previous, cost) in costs(state, Side::Backward) {
            require!(
                "predecessors",
                costs(&previous, Side::Forward).get(state) == Some(&cost),
                "{previous:?} is among those of {state:?}, but no move of cost {cost} leads from it to there"
            );
        }
        Ok(())
    }

    fn ranking(&self, state: &S::State) -> Result<(), BrokenPromise> {
        if let Some(ranking) = self.space.ranking() {
            let (rank, count) = (ranking.rank(state), ranking.count());
            require!(
                "ranking",
                rank < count,
                "{state:?} has the rank {rank}, but the count is {count}"
            );
            let other = ranking.unrank(rank);
            require!(
                "ranking",
                other == *state,
                "{state:?} has the rank {rank}, but `unrank` gives {other:?}"
            );
        }
        Ok(())
    }

    fn canonical(&self, state: &S::State) -> Result<(), BrokenPromise> {
        let canonical = |state| self.space.canonical(state);
        let class = canonical(state.clone());
        let again = canonical(class.clone());
        require!(
            "canonical",
            again == class,
            "it maps {state:?} to {class:?}, but that to {again:?}"
        );
        if class == *state {
            return Ok(());
        }
        require!(
            "canonical",
            self.costs(state, Side::Forward, canonical)
                == self.costs(&class, Side::Forward, canonical),
            "it maps {state:?} to {class:?}, but their moves are not alike"
        );
        for (ends, name) in self.ends.iter().zip(["start", "goal"]) {
            require!(
                "canonical",
                ends.contains(state) == ends.contains(&class),
                "it maps {state:?} to {class:?}, but only one of them is a {name}"
            );
        }
        Ok(())
    }

    fn mirror(&self, state: &S::State) -> Result<(), BrokenPromise> {
        let (space, first) = (self.space, &self.states[0]);
        let image = space.mirror(state);
        require!(
            "mirror",
            image.is_some() == space.mirror(first).is_some(),
            "only one of {first:?} and {state:?} has an image"
        );
        let Some(image) = image else {
            return Ok(());
        };
        let class_of_image =
            |state: S::State| space.canonical(space.mirror(&state).unwrap_or(state));
        require!(
            "mirror",
            class_of_image(space.canonical(state.clone())) == space.canonical(image.clone()),
            "{state:?} and its canonical state have images that are not alike"
        );
        let [starts, goals] = &self.ends;
        require!(
            "mirror",
            goals.is_empty()
                || (starts.contains(state), goals.contains(state))
                    == (goals.contains(&image), starts.contains(&image)),
            "the image of {state:?} is {image:?}, which does not exchange starts with goals"
        );
        let states = |costs: HashMap<S::State, u32>| HashSet::from_iter(costs.into_keys());
        require!(
            "mirror",
            !self.has_predecessors
                || states(self.costs(state, Side::Forward, class_of_image))
                    == states(
                        self.costs(&image, Side::Backward, |previous| space.canonical(previous))
                    ),
            "the moves from {state:?} are not those to its image, {image:?}"
        );
        Ok(())
    }

    /// A way within the sample is a real one, so no bound may pass it.
    fn bounds(&self) -> Result<(), BrokenPromise> {
        let [to_goal, from_start] =
            [Side::Backward, Side::Forward].map(|side| self.distances(side, |_| 1));
        let cost_to_goal = self.distances(Side::Backward, u64::from);
        for (place, state) in self.states.iter().enumerate() {
            for (promise, bound, known) in [
                (
                    "moves_to_goal",
                    self.space.moves_to_goal(state).into(),
                    to_goal[place],
                ),
                (
                    "moves_from_start",
                    self.space.moves_from_start(state).into(),
                    from_start[place],
                ),
                (
                    "cost_to_goal",
                    self.space.cost_to_goal(state),
                    cost_to_goal[place],
                ),
            ] {
                require!(
                    promise,
                    bound <= known,
                    "it is {bound} for {state:?}, but there is a path of {known}"
                );
            }
            for (side, far) in [(Side::Forward, &to_goal), (Side::Backward, &from_start)] {
                for (next, _) in self.neighbours(state, side, None) {
                    let Some(left) = self
                        .places
                        .get(&next)
                        .and_then(|&next| u32::try_from(far[next]).ok())
                    else {
                        continue;
                    };
                    require!(
                        "moves_left",
                        self.neighbours(state, side, Some(left))
                            .iter()
                            .any(|(kept, _)| *kept == next),
                        "with {left} left, {state:?} skips its neighbour {next:?}, from which that is enough"
                    );
                }
            }
        }
        Ok(())
    }

    /// Between each state and the end from which `side` grows, within the sample; `u64::MAX` if it has no way.
    fn distances(&self, side: Side, weigh: fn(u32) -> u64) -> Vec<u64> {
        let mut links = vec![Vec::new(); self.states.len()];
        for (from, state) in self.states.iter().enumerate() {
            for (next, cost) in self.neighbours(state, Side::Forward, None) {
                if let Some(&to) = self.places.get(&next) {
                    let (near, far) = if side == Side::Forward {
                        (from, to)
                    } else {
                        (to, from)
                    };
                    links[near].push((far, weigh(cost)));
                }
            }
        }
        let ends = self.ends[side as usize]
            .iter()
            .filter_map(|end| self.places.get(end));
        let mut open = BinaryHeap::from_iter(ends.map(|&place| (Reverse(0), place)));
        let mut distances = vec![u64::MAX; self.states.len()];
        while let Some((Reverse(distance), place)) = open.pop() {
            if distance < distances[place] {
                distances[place] = distance;
                open.extend(
                    links[place]
                        .iter()
                        .map(|&(next, cost)| (Reverse(distance + cost), next)),
                );
            }
        }
        distances
    }
}
