//! The store for states that can only be hashed.
//!
//! A state costs its own size, plus 6 to 12 bytes while it is indexed. Where moves are reversible,
//! only the newest layers of a large search are. A small search is one shard, filled directly.
//! A large one is split into many, which grow one at a time and can be filled in parallel.

use std::hash::Hash;
use std::ops::Range;

use super::Workers;
use super::rounds::Rounds;
use super::shard::{SHARD_BITS, Shard, Window, hash_of};
use crate::search::step::{Halt, Side, Step, Tally};
use crate::search::{Budget, Meter, Space, Stop};

pub(super) const SHARDS: usize = 1 << SHARD_BITS;
/// The size at which one shard no longer fits the nearer caches.
const SPLIT_AT: u64 = 1 << 15;

#[inline(always)]
pub(super) fn shard_of(hash: u64) -> usize {
    (hash >> (u64::BITS - SHARD_BITS)) as usize
}

pub(in crate::search) struct Hashed<State> {
    shards: Vec<Shard<State>>,
    /// For each side and depth, the number of that layer in the shards.
    layers: [Vec<usize>; 2],
    keeps_paths: bool,
}

impl<State: Clone + Eq + Hash> Hashed<State> {
    pub fn new(budget: &Budget, keeps_paths: bool) -> Self {
        Self { shards: vec![Shard::new(budget)], layers: Default::default(), keeps_paths }
    }

    pub fn len(&self) -> u64 {
        self.shards.iter().map(|shard| shard.len() as u64).sum()
    }

    pub fn keeps_paths(&self) -> bool {
        self.keeps_paths
    }

    /// The depths of the layers that `side` holds.
    pub fn depths(&self, side: Side) -> Range<u32> {
        0..self.layers[side as usize].len() as u32
    }

    pub fn layer(&self, side: Side, depth: u32) -> impl Iterator<Item = &State> {
        let layer = self.layers[side as usize][depth as usize];
        self.shards.iter().flat_map(move |shard| shard.layer(layer).map(|place| shard.state(place)))
    }

    pub fn holds(&self, state: &State, side: Side, depth: u32) -> bool {
        let layer = self.layers[side as usize][depth as usize];
        let hash = hash_of(state);
        if let [only] = &self.shards[..] {
            return only.find(state, hash).is_ok_and(|place| only.layer(layer).contains(&place));
        }
        // The layer may have left the index, but one shard's part of it is a short scan.
        let shard = &self.shards[shard_of(hash)];
        shard.layer(layer).any(|place| shard.state(place) == state)
    }

    pub fn seed<S: Space<State = State>>(
        &mut self,
        step: &Step<'_, S>,
        states: &[State],
        tally: &mut Tally,
    ) -> Result<(), Halt<State>> {
        let window = self.begin_layer::<S>(step.side)?;
        states.iter().try_for_each(|state| offer(&mut self.shards, state.clone(), step, &window, tally))
    }

    pub fn grow<S: Space<State = State>>(
        &mut self,
        step: &Step<'_, S>,
        workers: &Workers<S>,
        tally: &mut Tally,
    ) -> Result<(), Halt<State>> {
        if self.shards.len() == 1 && self.len() >= SPLIT_AT {
            self.split(step)?;
        }
        let frontier = self.layers[step.side as usize][step.depth as usize - 1];
        let window = self.begin_layer::<S>(step.side)?;
        if self.shards.len() > 1 {
            return Rounds::new(&mut self.shards, frontier, step, &window).run(workers, tally);
        }
        let mut meter = step.budget.meter();
        for place in self.shards[0].layer(frontier) {
            let state = self.shards[0].state(place).clone();
            expand_directly(&mut self.shards, &state, step, &window, &mut meter, tally)?;
        }
        Ok(())
    }

    fn begin_layer<S: Space>(&mut self, side: Side) -> Result<Window, Stop> {
        self.shards.iter_mut().try_for_each(Shard::begin_layer)?;
        let number = self.layers[0].len() + self.layers[1].len();
        self.layers[side as usize].push(number);
        let (own, other) = (&self.layers[side as usize], &self.layers[side.other() as usize]);
        // A reversible move changes the depth by at most one, so older layers cannot come up
        // again. The other side will need its last two layers when its turn comes.
        let newest = || own.iter().rev().take(3).chain(other.iter().rev().take(2)).copied().collect();
        Ok(Window { opposite: other.last().copied(), live: (S::REVERSIBLE && self.shards.len() > 1).then(newest) })
    }

    fn split<S: Space<State = State>>(&mut self, step: &Step<'_, S>) -> Result<(), Stop> {
        let shards = (0..SHARDS).map(|_| Shard::new(step.budget)).collect();
        let (mut states, layer_sizes) = std::mem::replace(&mut self.shards, shards).remove(0).into_layers();
        let mut meter = step.budget.meter();
        for size in layer_sizes {
            self.shards.iter_mut().try_for_each(Shard::begin_layer)?;
            for state in states.by_ref().take(size) {
                meter.spend(2)?;
                self.shards[shard_of(hash_of(&state))].append(state, step.space)?;
            }
        }
        Ok(())
    }
}

/// Expands `state` on this thread, storing each neighbour as it comes.
#[inline(always)]
pub(super) fn expand_directly<S: Space>(
    shards: &mut [Shard<S::State>],
    state: &S::State,
    step: &Step<'_, S>,
    window: &Window,
    meter: &mut Meter<'_>,
    tally: &mut Tally,
) -> Result<(), Halt<S::State>> {
    step.neighbours(state, meter, tally, |neighbour, tally| offer(shards, neighbour, step, window, tally))
}

#[inline(always)]
fn offer<S: Space>(
    shards: &mut [Shard<S::State>],
    state: S::State,
    step: &Step<'_, S>,
    window: &Window,
    tally: &mut Tally,
) -> Result<(), Halt<S::State>> {
    let state = step.space.canonical(state);
    let hash = hash_of(&state);
    // The number of shards is a power of two.
    shards[shard_of(hash) & (shards.len() - 1)].offer(state, hash, step, window, tally)
}
