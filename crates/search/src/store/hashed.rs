//! The store for large searches of states that can only be hashed.
//!
//! A state costs its own size, and 4.6 to 6.9 bytes of index. Where moves are reversible, all but each
//! side's newest layers are *retired* to filters. States are dealt out by hash to shards, which grow
//! one at a time and can be filled in parallel.

use std::hash::Hash;
use std::ops::Range;

use super::bloom::BloomFilters;
use super::hash::{SHARDS, hash_of, shard_of};
use super::plain::Plain;
use super::rounds::{BYTES_PER_WORKER, Rounds, expand_directly};
use super::shard::{Live, Shard};
use super::workers::Workers;
use crate::Space;
use crate::limits::Stop;
use crate::step::{Halt, Side, Step, Tally};

/// A smaller frontier is expanded sooner than rounds can be set up.
const MIN_ROUNDS_FRONTIER: u64 = 1 << 11;

pub(super) struct Hashed<State> {
    shards: Vec<Shard<State>>,
    layers: Layers,
    live_len: u64,

    /// The most neighbours that the states of any one layer had on average.
    fan_out: u64,
}

#[derive(Default)]
struct Layers {
    /// For each side and depth, the number of that layer in the shards.
    numbers: [Vec<usize>; 2],
    /// For each side, the first depth that is not retired.
    first_live: [usize; 2],
}

impl Layers {
    fn count(&self) -> usize {
        self.numbers[0].len() + self.numbers[1].len()
    }

    fn live(&self) -> Live<'_> {
        [0, 1].map(|side| &self.numbers[side][self.first_live[side]..])
    }
}

impl<State: Clone + Eq + Hash> Hashed<State> {
    /// Takes over the layers of `plain`.
    pub fn new<S: Space<State = State>>(
        plain: &Plain<State>,
        step: &Step<'_, S>,
    ) -> Result<Self, Stop> {
        let shards = (0..SHARDS).map(|_| Shard::new(step.budget)).collect();
        let mut hashed = Self {
            shards,
            layers: Layers::default(),
            live_len: plain.len(),
            fan_out: 0,
        };
        let mut meter = step.budget.meter();
        for side in [Side::Forward, Side::Backward] {
            for depth in plain.depths(side) {
                hashed.begin_layer(side)?;
                for state in plain.layer(side, depth) {
                    meter.spend(4)?;
                    hashed.shards[shard_of(hash_of(state))].append(state.clone(), step.space)?;
                }
            }
        }
        hashed
            .shards
            .iter_mut()
            .try_for_each(|shard| shard.rebuild_index(&hashed.layers.live(), step.budget))?;
        Ok(hashed)
    }

    /// The states in live layers.
    pub fn len(&self) -> u64 {
        self.live_len
    }

    pub fn live_depths(&self, side: Side) -> Range<u32> {
        self.layers.first_live[side as usize] as u32
            ..self.layers.numbers[side as usize].len() as u32
    }

    /// The states of a live layer.
    pub fn layer(&self, side: Side, depth: u32) -> impl Iterator<Item = &State> {
        let layer = self.number(side, depth);
        self.shards
            .iter()
            .flat_map(move |shard| shard.layer(layer))
            .flatten()
    }

    /// Whether `state` is in a live layer.
    pub fn holds(&self, state: &State, side: Side, depth: u32) -> bool {
        let hash = hash_of(state);
        self.shards[shard_of(hash)].holds(self.number(side, depth), state, hash)
    }

    pub fn grow<S: Space<State = State>>(
        &mut self,
        step: &Step<'_, S>,
        workers: &Workers<S>,
        tally: &mut Tally,
    ) -> Result<(), Halt<State>> {
        let (side, depth) = step.source();
        let frontier = self.number(side, depth);
        let size = self.size(frontier);
        self.begin_layer(step.side)?;
        let live = self.layers.live();
        // Short of memory, fewer workers or none are better than stopping.
        let mut teams = [workers.threads_for(size), 1]
            .into_iter()
            .filter(|_| size >= MIN_ROUNDS_FRONTIER);
        if let Some((threads, _lease)) = teams.find_map(|threads| {
            Some((threads, step.budget.lease(threads * BYTES_PER_WORKER).ok()?))
        }) {
            Rounds {
                shards: &mut self.shards,
                frontier,
                size,
                step,
                live: &live,
            }
            .run(workers, threads, tally)?;
        } else {
            let mut meter = step.budget.meter();
            for shard in 0..SHARDS {
                for place in self.shards[shard].places(frontier) {
                    let Some(state) = self.shards[shard].state(place).cloned() else {
                        continue;
                    };
                    expand_directly(&mut self.shards, &state, step, &live, &mut meter, tally)?;
                }
            }
        }

        self.live_len += tally.added;
        if tally.offered > self.fan_out.saturating_mul(size) {
            self.fan_out = tally.offered.div_ceil(size);
        }
        Ok(())
    }

    /// Frees all but the last two layers of each side, leaving filters if there are any. A reversible
    /// move changes the depth by at most one, so the states of older layers cannot come up again.
    pub fn retire_old_layers<S: Space<State = State>>(
        &mut self,
        step: &Step<'_, S>,
        mut filters: Option<&mut [BloomFilters; 2]>,
    ) -> Result<(), Stop> {
        // A Bloom filter cannot be sized until the fan-out is known.
        if !step.space.is_reversible() || self.fan_out == 0 {
            return Ok(());
        }
        let mut meter = step.budget.meter();
        for side in [Side::Forward, Side::Backward] {
            // An image that is about to get a successor is needed for nothing but the path.
            let kept = if step.reflects && side == step.side {
                0
            } else {
                2
            };
            while self.live_depths(side).len() > kept {
                let layer = self.number(side, self.live_depths(side).start);
                if let Some(filters) = &mut filters {
                    let mut filter =
                        filters[side as usize].begin(self.size(layer), self.fan_out)?;
                    for states in self.shards.iter().flat_map(|shard| shard.layer(layer)) {
                        meter.spend(states.len() as u64)?;
                        states
                            .iter()
                            .for_each(|state| filter.insert(hash_of(state)));
                    }
                }
                self.shards
                    .iter_mut()
                    .for_each(|shard| shard.retire(layer, step.space));
                self.layers.first_live[side as usize] += 1;
                self.live_len -= self.size(layer);
            }
        }
        Ok(())
    }

    fn number(&self, side: Side, depth: u32) -> usize {
        self.layers.numbers[side as usize][depth as usize]
    }

    fn size(&self, layer: usize) -> u64 {
        self.shards
            .iter()
            .map(|shard| shard.places(layer).len() as u64)
            .sum()
    }

    fn begin_layer(&mut self, side: Side) -> Result<(), Stop> {
        let opposite = self.layers.numbers[side.other() as usize].last().copied();
        self.shards
            .iter_mut()
            .try_for_each(|shard| shard.begin_layer(opposite))?;
        let number = self.layers.count();
        self.layers.numbers[side as usize].push(number);
        Ok(())
    }
}
