//! The store for states that can only be hashed.
//!
//! A state costs its own size, and 4.6 to 6.9 bytes of index. Where moves are reversible, all but each
//! side's newest layers are *retired* to sketches. A search with small frontiers is one shard, filled
//! directly. A wide one is split into many, which grow one at a time and can be filled in parallel.

use std::hash::Hash;
use std::ops::Range;

use super::rounds::Rounds;
use super::shard::{Shard, Window};
use super::sketch::Sketches;
use super::{SHARDS, Workers, hash_of, shard_of};
use crate::search::step::{Halt, Side, Step, Tally};
use crate::search::{Budget, Meter, Space, Stop};

/// So many states fit the nearer caches, and are not worth splitting or retiring.
const SMALL: u64 = 1 << 14;
/// A smaller frontier is expanded sooner than rounds can be set up.
const MIN_ROUNDS_FRONTIER: u64 = 1 << 11;

pub(in crate::search) struct Hashed<State> {
    shards: Vec<Shard<State>>,
    layers: Layers,
    /// The states ever added.
    len: u64,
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

    fn window(&self, side: Side, is_small: bool) -> Window<'_> {
        let live = [0, 1].map(|side| &self.numbers[side][self.first_live[side]..]);
        Window { opposite: live[side.other() as usize].last().copied(), live, is_small }
    }
}

impl<State: Clone + Eq + Hash> Hashed<State> {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        let layers = Layers { numbers: [(); 2].map(|()| Vec::with_capacity(16)), first_live: [0; 2] };
        let mut shard = Shard::new(budget);
        shard.rebuild_index(&layers.window(Side::Forward, true), budget)?;
        Ok(Self { shards: vec![shard], layers, len: 0, fan_out: 0 })
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn live_depths(&self, side: Side) -> Range<u32> {
        self.layers.first_live[side as usize] as u32..self.layers.numbers[side as usize].len() as u32
    }

    /// The states of a live layer.
    pub fn layer(&self, side: Side, depth: u32) -> impl Iterator<Item = &State> {
        let layer = self.number(side, depth);
        self.shards.iter().flat_map(move |shard| shard.layer(layer)).flatten()
    }

    /// Whether `state` is in a live layer.
    pub fn holds(&self, state: &State, side: Side, depth: u32) -> bool {
        let hash = hash_of(state);
        self.shards[shard_of(hash) & (self.shards.len() - 1)].holds(self.number(side, depth), state, hash)
    }

    pub fn seed<S: Space<State = State>>(
        &mut self,
        step: &Step<'_, S>,
        states: &[State],
        tally: &mut Tally,
    ) -> Result<(), Halt<State>> {
        self.begin_layer(step.side)?;
        let window = self.layers.window(step.side, (states.len() as u64) < SMALL);
        let mut meter = step.budget.meter();
        for state in states {
            meter.spend(4)?;
            offer(&mut self.shards, state.clone(), step, &window, tally)?;
        }
        self.len += tally.added;
        Ok(())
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
        let is_wide = size >= MIN_ROUNDS_FRONTIER && self.len >= SMALL;
        if is_wide && self.shards.len() == 1 {
            self.split(step)?;
        }
        self.begin_layer(step.side)?;
        let window = self.layers.window(step.side, self.len < SMALL);
        if is_wide {
            Rounds { shards: &mut self.shards, frontier, size, step, window: &window }.run(workers, tally)?;
        } else {
            let mut meter = step.budget.meter();
            for shard in 0..self.shards.len() {
                for place in self.shards[shard].places(frontier) {
                    let Some(state) = self.shards[shard].state(place).cloned() else { continue };
                    expand_directly(&mut self.shards, &state, step, &window, &mut meter, tally)?;
                }
            }
        }
        self.len += tally.added;
        if tally.offered > self.fan_out.saturating_mul(size) {
            self.fan_out = tally.offered.div_ceil(size);
        }
        Ok(())
    }

    /// Frees all but the last two layers of each side, leaving sketches if there are any. A reversible
    /// move changes the depth by at most one, so the states of older layers cannot come up again.
    pub fn retire_old_layers<S: Space<State = State>>(
        &mut self,
        step: &Step<'_, S>,
        mut sketches: Option<&mut [Sketches; 2]>,
    ) -> Result<(), Stop> {
        if !S::REVERSIBLE || self.len < SMALL {
            return Ok(());
        }
        let mut meter = step.budget.meter();
        for side in [Side::Forward, Side::Backward] {
            while self.live_depths(side).len() > 2 {
                let layer = self.number(side, self.live_depths(side).start);
                if let Some(sketches) = &mut sketches {
                    let mut sketch = sketches[side as usize].begin(self.size(layer), self.fan_out)?;
                    for states in self.shards.iter().flat_map(|shard| shard.layer(layer)) {
                        meter.spend(states.len() as u64)?;
                        states.iter().for_each(|state| sketch.insert(hash_of(state)));
                    }
                }
                self.shards.iter_mut().for_each(|shard| shard.retire(layer, step.space));
                self.layers.first_live[side as usize] += 1;
            }
        }
        Ok(())
    }

    fn number(&self, side: Side, depth: u32) -> usize {
        self.layers.numbers[side as usize][depth as usize]
    }

    fn size(&self, layer: usize) -> u64 {
        self.shards.iter().map(|shard| shard.places(layer).len() as u64).sum()
    }

    fn begin_layer(&mut self, side: Side) -> Result<(), Stop> {
        self.shards.iter_mut().try_for_each(Shard::begin_layer)?;
        let number = self.layers.count();
        self.layers.numbers[side as usize].push(number);
        Ok(())
    }

    /// Deals the live layers of the only shard out to many.
    fn split<S: Space<State = State>>(&mut self, step: &Step<'_, S>) -> Result<(), Stop> {
        let mut shards: Vec<_> = (0..SHARDS).map(|_| Shard::new(step.budget)).collect();
        let window = self.layers.window(step.side, false);
        let mut meter = step.budget.meter();
        for layer in 0..self.layers.count() {
            meter.spend(SHARDS as u64)?;
            shards.iter_mut().try_for_each(Shard::begin_layer)?;
            if window.live.iter().any(|live| live.binary_search(&layer).is_ok()) {
                for state in self.shards[0].layer(layer).flatten() {
                    meter.spend(2)?;
                    shards[shard_of(hash_of(state))].append(state.clone(), step.space)?;
                }
                self.shards[0].retire(layer, step.space);
            }
        }
        self.shards = shards;
        self.shards.iter_mut().try_for_each(|shard| shard.rebuild_index(&window, step.budget))
    }
}

/// Expands `state` on this thread, storing each neighbour as it comes.
#[inline(always)]
pub(super) fn expand_directly<S: Space>(
    shards: &mut [Shard<S::State>],
    state: &S::State,
    step: &Step<'_, S>,
    window: &Window<'_>,
    meter: &mut Meter<'_>,
    tally: &mut Tally,
) -> Result<(), Halt<S::State>> {
    step.neighbours(state, meter, tally, |neighbour, tally| {
        tally.offered += 1;
        offer(shards, neighbour, step, window, tally)
    })
}

#[inline(always)]
fn offer<S: Space>(
    shards: &mut [Shard<S::State>],
    state: S::State,
    step: &Step<'_, S>,
    window: &Window<'_>,
    tally: &mut Tally,
) -> Result<(), Halt<S::State>> {
    let state = step.space.canonical(state);
    let hash = hash_of(&state);
    // The number of shards is a power of two.
    shards[shard_of(hash) & (shards.len() - 1)].offer(state, hash, step, window, tally)
}
