//! The visited states of both sides, kept by layer.
//!
//! Both sides share one table, so one lookup tells a new state from a repeat or a meeting.
//! A search begins in the hashed store and moves to the dense one when that becomes the better.

mod arena;
mod dense;
mod hashed;
mod rounds;
mod shard;
mod workers;

use dense::Dense;
use hashed::Hashed;
pub(super) use workers::Workers;

use super::step::{Halt, Side, Step, Tally};
use super::{Budget, Ranking, Space, Stop};

/// The dense store takes over once one rank in so many is visited. Sooner, mapping and scanning its
/// array would cost more than hashing does. A small array costs less for its size, and no memory to speak of.
fn ranks_per_visit(ranks: u64) -> u64 {
    if ranks <= 1 << 24 { 2048 } else { 128 }
}

pub(super) enum Store<State> {
    Hashed(Hashed<State>),
    Dense(Dense),
}

impl<State: Clone + Eq + std::hash::Hash> Store<State> {
    /// `keeps_paths` says whether paths will be read back, or layers only counted.
    pub fn new(budget: &Budget, keeps_paths: bool) -> Self {
        Self::Hashed(Hashed::new(budget, keeps_paths))
    }

    /// Makes `states` the first layer of a side. Both sides are seeded before either grows.
    pub fn seed<S: Space<State = State>>(
        &mut self,
        step: &Step<'_, S>,
        states: &[State],
        tally: &mut Tally,
    ) -> Result<(), Halt<State>> {
        if let Self::Hashed(hashed) = self {
            hashed.seed(step, states, tally)?;
        }
        step.budget.count_states(tally.added);
        Ok(())
    }

    /// Adds the next layer to `step.side`.
    pub fn grow<S: Space<State = State>>(
        &mut self,
        step: &Step<'_, S>,
        workers: &Workers<S>,
        tally: &mut Tally,
    ) -> Result<(), Halt<State>> {
        self.turn_dense_if_due(step.space, step.budget)?;
        match self {
            Self::Hashed(hashed) => hashed.grow(step, workers, tally),
            Self::Dense(dense) => dense.grow(step, workers, tally),
        }
    }

    /// Whether `state` is in a layer, given that it is next to a state one layer deeper.
    pub fn holds<S: Space<State = State>>(&self, space: &S, state: &State, side: Side, depth: u32) -> bool {
        match self {
            Self::Hashed(hashed) => hashed.holds(state, side, depth),
            Self::Dense(dense) => space.ranking().is_some_and(|ranking| dense.holds(ranking.rank(state), side, depth)),
        }
    }

    /// The states of a layer. The dense store lists none, and is never chosen where that matters.
    pub fn listed_layer(&self, side: Side, depth: u32) -> impl Iterator<Item = &State> {
        let hashed = if let Self::Hashed(hashed) = self { Some(hashed) } else { None };
        hashed.into_iter().flat_map(move |hashed| hashed.layer(side, depth))
    }

    fn turn_dense_if_due<S: Space<State = State>>(&mut self, space: &S, budget: &Budget) -> Result<(), Stop> {
        let (Self::Hashed(hashed), Some(ranking)) = (&*self, space.ranking()) else { return Ok(()) };
        if hashed.len() < ranking.count() / ranks_per_visit(ranking.count()) || (hashed.keeps_paths() && !S::REVERSIBLE)
        {
            return Ok(());
        }
        // An array that does not fit is no reason to stop: the hash table may yet be enough.
        let Ok(mut dense) = Dense::new(ranking.count(), budget) else { return Ok(()) };
        let mut meter = budget.meter();
        for side in [Side::Forward, Side::Backward] {
            let depths = hashed.depths(side);
            for depth in depths.clone() {
                for state in hashed.layer(side, depth) {
                    meter.spend(4)?;
                    dense.adopt(ranking.rank(state), side, depth, depth + 1 == depths.end);
                }
            }
        }
        *self = Self::Dense(dense);
        Ok(())
    }
}
