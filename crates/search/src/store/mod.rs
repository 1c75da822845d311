//! The visited states of both sides, kept by layer.
//!
//! Both sides share one table, so one lookup tells a new state from a repeat or a meeting.
//! A search begins in the plain store, and moves to the hashed or the dense one when that becomes the better.

mod arena;
mod bloom;
mod dense;
mod hash;
mod hashed;
mod index;
mod phases;
mod plain;
mod rounds;
mod shard;
mod slots;
#[cfg(test)]
mod tests;
mod workers;

use std::hash::Hash;
use std::ops::Range;

use bloom::BloomFilters;
use dense::Dense;
pub(super) use hash::hash_of;
use hashed::Hashed;
pub(super) use index::Index;
use plain::Plain;
pub(super) use slots::Slots;
pub(super) use workers::Workers;

use super::step::{Halt, Side, Step, Tally};
use super::{Ranking, Space};
use crate::limits::{Budget, Stop};

/// The hashed store takes over at this many states, unless the layers are too thin to deal out.
const MIN_HASHED_STATES: u64 = 1 << 14;
const MIN_HASHED_FRONTIER: usize = 256;

/// Whether the dense store should take over from one that lists `len` states. A small array is worth
/// mapping and scanning early. A large one waits until the list is a third of its size, so that a search
/// which ends soon after has not taken far more than it needed; or until the two would soon not both fit.
fn is_dense_due<State>(len: u64, ranks: u64, budget: &Budget) -> bool {
    let (listed, dense) = (len * (size_of::<State>() as u64 + 6), ranks / 4 * 3);
    match ranks {
        ..=0x100_0000 => len >= ranks / 2048,
        _ => {
            listed >= dense / 3
                || (len >= MIN_HASHED_STATES
                    && (budget.memory_left() as u64) < dense.saturating_add(2 * listed))
        }
    }
}

pub type Visit<'a, State> = &'a mut dyn FnMut(&State) -> Result<(), Stop>;

pub(super) struct Store<State> {
    table: Table<State>,
    /// The layers that the table has retired; `None` if no path will be read back.
    filters: Option<[BloomFilters; 2]>,
}

enum Table<State> {
    Plain(Plain<State>),
    Hashed(Hashed<State>),
    Dense(Dense),
}

impl<State: Clone + Eq + Hash> Store<State> {
    /// `keeps_paths` says whether paths will be read back, or layers only counted.
    pub fn new(budget: &Budget, keeps_paths: bool) -> Result<Self, Stop> {
        let filters = keeps_paths.then(|| [(); 2].map(|()| BloomFilters::new(budget)));
        Ok(Self {
            table: Table::Plain(Plain::new(budget)?),
            filters,
        })
    }

    /// Makes `states` the first layer of a side. Both sides are seeded before either grows.
    pub fn seed<S: Space<State = State>>(
        &mut self,
        step: &Step<'_, S>,
        states: &[State],
        tally: &mut Tally,
    ) -> Result<(), Halt<State>> {
        if let Table::Plain(plain) = &mut self.table {
            plain.seed(step, states, tally)?;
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
        let (side, depth) = step.source();
        if let Table::Plain(plain) = &self.table
            && plain.len() >= MIN_HASHED_STATES
            && plain.layer(side, depth).len() >= MIN_HASHED_FRONTIER
        {
            self.table = Table::Hashed(Hashed::new(plain, step)?);
        }
        #[cfg(test)]
        tests::note_use(self);
        match &mut self.table {
            Table::Plain(plain) => plain.grow(step, tally),
            Table::Hashed(hashed) => {
                hashed.retire_old_layers(step, self.filters.as_mut())?;
                hashed.grow(step, workers, tally)
            }
            Table::Dense(dense) => {
                let threads = workers.threads_for(dense.frontier_size(side));
                dense.grow(
                    step,
                    threads,
                    |scan, tallies| workers.scan(scan, tallies),
                    tally,
                )
            }
        }
    }

    /// Whether `state`, which is next to a state one layer deeper, may be in a layer. `false` is
    /// certain, and so is `true` unless the layer is retired.
    pub fn may_hold<S: Space<State = State>>(
        &self,
        space: &S,
        state: &State,
        side: Side,
        depth: u32,
    ) -> bool {
        let filters = self.filters.as_ref().map(|filters| &filters[side as usize]);
        filters
            .and_then(|filters| filters.may_hold(depth, || hash_of(state)))
            .unwrap_or_else(|| match &self.table {
                Table::Plain(plain) => plain.holds(state, side, depth),
                Table::Hashed(hashed) => hashed.holds(state, side, depth),
                Table::Dense(dense) => space
                    .ranking()
                    .is_some_and(|ranking| dense.holds(ranking.rank(state), side, depth)),
            })
    }

    /// Shows `visit` each state of a side's newest whole layer or, with irreversible moves, of any layer.
    pub fn visit_layer<S: Space<State = State>>(
        &self,
        space: &S,
        side: Side,
        depth: u32,
        visit: Visit<'_, State>,
    ) -> Result<(), Stop> {
        match (&self.table, space.ranking()) {
            (Table::Dense(dense), Some(ranking)) => dense
                .frontier(side, depth)
                .try_for_each(|rank| visit(&ranking.unrank(rank))),
            _ => self.listed_layer(side, depth).try_for_each(visit),
        }
    }

    /// The states of a layer that is neither retired nor dense. With irreversible moves, that is any layer.
    pub fn listed_layer(&self, side: Side, depth: u32) -> Box<dyn Iterator<Item = &State> + '_> {
        match &self.table {
            Table::Plain(plain) => Box::new(plain.layer(side, depth).iter()),
            Table::Hashed(hashed) => Box::new(hashed.layer(side, depth)),
            Table::Dense(_) => Box::new(std::iter::empty()),
        }
    }

    fn turn_dense_if_due<S: Space<State = State>>(
        &mut self,
        space: &S,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let Some(ranking) = space
            .ranking()
            .filter(|_| space.is_reversible() || self.filters.is_none())
        else {
            return Ok(());
        };
        let is_due = |len| is_dense_due::<State>(len, ranking.count(), budget);
        let sides = [Side::Forward, Side::Backward];
        let listed_depths: [Range<u32>; 2] = match &self.table {
            Table::Plain(plain) if is_due(plain.len()) => sides.map(|side| plain.depths(side)),
            Table::Hashed(hashed) if is_due(hashed.len()) => {
                sides.map(|side| hashed.live_depths(side))
            }
            _ => return Ok(()),
        };
        // An array that does not fit is no reason to stop: hashing may yet be enough.
        let Ok(mut dense) = Dense::new(ranking.count(), budget) else {
            return Ok(());
        };
        let mut meter = budget.meter();
        for (side, depths) in sides.into_iter().zip(listed_depths) {
            for depth in depths.clone() {
                for state in self.listed_layer(side, depth) {
                    meter.spend(4)?;
                    dense.adopt(ranking.rank(state), side, depth, depth + 1 == depths.end);
                }
            }
        }
        self.table = Table::Dense(dense);
        Ok(())
    }
}
