//! Grows a layer of a sharded store in rounds of two phases, neither of which needs a lock.
//!
//! First each worker expands frontier states and sorts their neighbours by shard, reading the store.
//! Then each shard takes in its own neighbours. On one thread this still pays, since the lookups of
//! a batch stay within one shard and their cache misses overlap.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Workers;
use super::hashed::{SHARDS, expand_directly, shard_of};
use super::shard::{Shard, Window, hash_of};
use crate::search::step::{Halt, Step, Tally};
use crate::search::{Space, Stop};

/// The neighbours that one worker collects in a round.
const ROUND_BYTES: usize = 1 << 20;
/// Frontier states that a worker takes at a time.
const BLOCK_LEN: usize = 512;
/// Lookups whose cache misses are overlapped.
const BATCH_LEN: usize = 32;

/// Some places in one shard.
type Block = (usize, Range<usize>);

pub(super) struct Rounds<'a, S: Space> {
    shards: &'a mut [Shard<S::State>],
    step: &'a Step<'a, S>,
    window: &'a Window,
    blocks: Vec<Block>,
}

impl<'a, S: Space> Rounds<'a, S> {
    pub fn new(shards: &'a mut [Shard<S::State>], frontier: usize, step: &'a Step<'a, S>, window: &'a Window) -> Self {
        let mut blocks = Vec::new();
        for (number, shard) in shards.iter().enumerate() {
            let Range { start, end } = shard.layer(frontier);
            blocks.extend((start..end).step_by(BLOCK_LEN).map(|first| (number, first..end.min(first + BLOCK_LEN))));
        }
        Self { shards, step, window, blocks }
    }

    pub fn run(self, workers: &Workers<S>, tally: &mut Tally) -> Result<(), Halt<S::State>> {
        let Self { shards, step, window, blocks } = self;
        let threads = workers.threads_for(blocks.iter().map(|(_, places)| places.len() as u64).sum());
        // A round may run to twice its size, in vectors with as much again to spare.
        let _lease = step.budget.lease(threads * 4 * ROUND_BYTES)?;
        let mut outboxes: Vec<_> = (0..threads).map(|_| Outbox::new()).collect();
        let next_block = AtomicUsize::new(0);
        while next_block.load(Relaxed) < blocks.len() || outboxes.iter().any(|outbox| !outbox.block.1.is_empty()) {
            let frontier = Frontier { shards, step, blocks: &blocks, next_block: &next_block };
            workers.collect(&frontier, &mut outboxes)?;

            let mut deliveries: Vec<_> = shards.iter_mut().map(Delivery::to).collect();
            for outbox in &mut outboxes {
                tally.merge(std::mem::take(&mut outbox.tally));
                for (delivery, states) in deliveries.iter_mut().zip(&mut outbox.by_shard) {
                    delivery.parcels.push(states);
                }
            }
            let delivered = workers.deliver(step, window, &mut deliveries, threads);
            deliveries.iter().for_each(|delivery| tally.merge(delivery.tally));
            delivered?;

            for state in outboxes.iter_mut().filter_map(|outbox| outbox.too_wide.take()) {
                expand_directly(shards, &state, step, window, &mut step.budget.meter(), tally)?;
            }
        }
        Ok(())
    }
}

/// The states to expand, shared by the workers.
pub(super) struct Frontier<'a, S: Space> {
    shards: &'a [Shard<S::State>],
    step: &'a Step<'a, S>,
    blocks: &'a [Block],
    next_block: &'a AtomicUsize,
}

/// One worker's neighbours, on their way to their shards.
pub(super) struct Outbox<State> {
    by_shard: [Vec<State>; SHARDS],
    /// What is left of the block in hand.
    block: Block,
    /// A state with more neighbours than a round holds; it is expanded directly instead.
    too_wide: Option<State>,
    tally: Tally,
}

enum Interruption {
    Overflow,
    Stopped(Stop),
}

impl From<Stop> for Interruption {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl<State: Clone + Eq + std::hash::Hash> Outbox<State> {
    fn new() -> Self {
        Self {
            by_shard: std::array::from_fn(|_| Vec::new()),
            block: (0, 0..0),
            too_wide: None,
            tally: Tally::default(),
        }
    }

    /// The first phase: expands states until the round is full or the frontier is done.
    pub fn collect<S: Space<State = State>>(&mut self, frontier: &Frontier<'_, S>) -> Result<(), Stop> {
        let step = frontier.step;
        let mut meter = step.budget.meter();
        let mut bytes = 0;
        while bytes < ROUND_BYTES {
            let Some(place) = self.block.1.next() else {
                let Some(block) = frontier.blocks.get(frontier.next_block.fetch_add(1, Relaxed)) else { break };
                self.block = block.clone();
                continue;
            };
            let state = frontier.shards[self.block.0].state(place);
            let expansion = step.neighbours(state, &mut meter, &mut self.tally, |neighbour, _| {
                let neighbour = step.space.canonical(neighbour);
                bytes += size_of::<State>().max(1) + step.space.heap_bytes(&neighbour);
                self.by_shard[shard_of(hash_of(&neighbour))].push(neighbour);
                if bytes < 2 * ROUND_BYTES { Ok(()) } else { Err(Interruption::Overflow) }
            });
            match expansion {
                Ok(()) => {}
                Err(Interruption::Overflow) => self.too_wide = Some(state.clone()),
                Err(Interruption::Stopped(stop)) => return Err(stop),
            }
        }
        Ok(())
    }
}

/// One shard and the neighbours that the workers have for it.
pub(super) struct Delivery<'a, State> {
    shard: &'a mut Shard<State>,
    parcels: Vec<&'a mut Vec<State>>,
    tally: Tally,
}

impl<'a, State: Clone + Eq + std::hash::Hash> Delivery<'a, State> {
    fn to(shard: &'a mut Shard<State>) -> Self {
        Self { shard, parcels: Vec::new(), tally: Tally::default() }
    }

    /// The second phase: stores the neighbours that are new.
    pub fn deliver<S: Space<State = State>>(&mut self, step: &Step<'_, S>, window: &Window) -> Result<(), Halt<State>> {
        let mut meter = step.budget.meter();
        let mut hashes = [0; BATCH_LEN];
        for parcel in &mut self.parcels {
            let mut states = parcel.drain(..);
            while states.len() > 0 {
                meter.spend(4 * BATCH_LEN as u64)?;
                let hashes = &mut hashes[..states.len().min(BATCH_LEN)];
                hashes.iter_mut().zip(states.as_slice()).for_each(|(hash, state)| *hash = hash_of(state));
                self.shard.warm(hashes);
                for (&hash, state) in hashes.iter().zip(&mut states) {
                    self.shard.offer(state, hash, step, window, &mut self.tally)?;
                }
            }
        }
        Ok(())
    }
}
