//! Grows a layer of a sharded store in rounds of two phases, neither of which needs a lock.
//!
//! First each worker expands frontier states and sorts their neighbours by shard, reading the store.
//! Then each shard takes in its own neighbours. On one thread this still pays, since the lookups of
//! a batch stay within one shard and their cache misses overlap.

use std::hash::Hash;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use smallvec::SmallVec;

use super::shard::{Live, Parcel, Shard};
use super::{SHARDS, Workers, hash_of, shard_of};
use crate::search::step::{Halt, Step, Tally};
use crate::search::{Meter, Space, Stop};

/// The most neighbours that one worker sets out to collect in a round.
const ROUND_BYTES: usize = 1 << 20;
/// A round may run to twice its size, in vectors with as much again to spare.
pub(super) const BYTES_PER_WORKER: usize = 4 * ROUND_BYTES;
/// Frontier states that a worker takes at a time.
const BLOCK_LEN: u64 = 64;

/// Some places in one shard.
type Block = (usize, Range<usize>);

pub(super) struct Rounds<'a, S: Space> {
    pub shards: &'a mut [Shard<S::State>],
    /// The layer to expand, and its size.
    pub frontier: usize,
    pub size: u64,
    pub step: &'a Step<'a, S>,
    pub live: &'a Live<'a>,
}

impl<S: Space> Rounds<'_, S> {
    pub fn run(self, workers: &Workers<S>, threads: usize, tally: &mut Tally) -> Result<(), Halt<S::State>> {
        let Self { shards, frontier: layer, size, step, live } = self;
        let mut outboxes: Vec<_> = (0..threads).map(|_| Outbox::new()).collect();
        // Rounds stay small beside the store, so that they add little to its memory.
        let round_bytes = (size as usize).saturating_mul(size_of::<S::State>() / 4).clamp(ROUND_BYTES / 4, ROUND_BYTES);
        let (sweeps, next_block) = (size.div_ceil(BLOCK_LEN * SHARDS as u64) as usize, AtomicUsize::new(0));
        while next_block.load(Relaxed) < sweeps * SHARDS || outboxes.iter().any(|outbox| !outbox.block.1.is_empty()) {
            workers.collect(
                &Frontier { shards, step, layer, sweeps, next_block: &next_block, round_bytes },
                &mut outboxes,
            )?;

            let mut deliveries: Vec<_> = shards.iter_mut().map(Delivery::to).collect();
            for outbox in &mut outboxes {
                tally.merge(std::mem::take(&mut outbox.tally));
                for (delivery, states) in deliveries.iter_mut().zip(&mut outbox.by_shard) {
                    delivery.parcels.push(states);
                }
            }
            let delivered = workers.deliver(step, live, &mut deliveries, threads);
            // A shard that was stopped may be without its index, so no meeting elsewhere may hide that.
            let stopped = deliveries.iter().find_map(|delivery| delivery.stopped);
            deliveries.into_iter().for_each(|delivery| tally.merge(delivery.tally));
            stopped.map_or(delivered, |stop| Err(stop.into()))?;

            for state in outboxes.iter_mut().filter_map(|outbox| outbox.too_wide.take()) {
                expand_directly(shards, &state, step, live, &mut step.budget.meter(), tally)?;
            }
        }
        Ok(())
    }
}

/// Expands `state` on this thread, storing each neighbour as it comes.
pub(super) fn expand_directly<S: Space>(
    shards: &mut [Shard<S::State>],
    state: &S::State,
    step: &Step<'_, S>,
    live: &Live<'_>,
    meter: &mut Meter<'_>,
    tally: &mut Tally,
) -> Result<(), Halt<S::State>> {
    step.neighbours_out_of_line(state, meter, tally, &mut |neighbour, tally| {
        tally.offered += 1;
        let neighbour = step.space.canonical(neighbour);
        let hash = hash_of(&neighbour);
        shards[shard_of(hash)].offer(neighbour, hash, step, live, tally)
    })
}

/// The states to expand, shared by the workers.
pub(super) struct Frontier<'a, S: Space> {
    shards: &'a [Shard<S::State>],
    step: &'a Step<'a, S>,
    layer: usize,
    /// Each sweep takes one block from every shard. So states are expanded in about the order
    /// found, and those that share neighbours come close enough together for the cache to help.
    sweeps: usize,
    next_block: &'a AtomicUsize,
    round_bytes: usize,
}

impl<S: Space> Frontier<'_, S> {
    fn take_block(&self) -> Option<Block> {
        let number = self.next_block.fetch_add(1, Relaxed);
        let (sweep, shard) = (number / SHARDS, number % SHARDS);
        let places = self.shards[shard].places(self.layer);
        let boundary = |sweep: usize| places.start + (places.len() as u64 * sweep as u64 / self.sweeps as u64) as usize;
        (sweep < self.sweeps).then(|| (shard, boundary(sweep)..boundary(sweep + 1)))
    }
}

/// One worker's neighbours, on their way to their shards. Aligned, so that two share no cache line.
#[repr(align(128))]
pub(super) struct Outbox<State> {
    by_shard: [Parcel<State>; SHARDS],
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

impl<State: Clone + Eq + Hash> Outbox<State> {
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

        while bytes < frontier.round_bytes {
            let Some(place) = self.block.1.next() else {
                let Some(block) = frontier.take_block() else { break };
                self.block = block;
                continue;
            };
            let Some(state) = frontier.shards[self.block.0].state(place) else { continue };
            let expansion = step.neighbours(
                state,
                &mut meter,
                &mut self.tally,
                #[inline(always)]
                |neighbour, _| {
                    let neighbour = step.space.canonical(neighbour);
                    bytes += size_of::<(u64, State)>() + step.space.heap_bytes(&neighbour);
                    let hash = hash_of(&neighbour);
                    self.by_shard[shard_of(hash)].push((hash, neighbour));
                    if bytes < 2 * ROUND_BYTES { Ok(()) } else { Err(Interruption::Overflow) }
                },
            );

            match expansion {
                Ok(()) => {}
                Err(Interruption::Overflow) => self.too_wide = Some(state.clone()),
                Err(Interruption::Stopped(stop)) => return Err(stop),
            }
        }

        self.tally.offered += self.by_shard.iter().map(|states| states.len() as u64).sum::<u64>();
        Ok(())
    }
}

/// One shard and the neighbours that the workers have for it.
pub(super) struct Delivery<'a, State> {
    shard: &'a mut Shard<State>,
    parcels: SmallVec<[&'a mut Parcel<State>; 4]>,
    tally: Tally,
    stopped: Option<Stop>,
}

impl<'a, State: Clone + Eq + Hash> Delivery<'a, State> {
    fn to(shard: &'a mut Shard<State>) -> Self {
        Self { shard, parcels: SmallVec::new(), tally: Tally::default(), stopped: None }
    }

    /// The second phase: stores the neighbours that are new.
    pub fn deliver<S: Space<State = State>>(&mut self, step: &Step<'_, S>, live: &Live<'_>) -> Result<(), Halt<State>> {
        // Counted here, since deliveries share cache lines.
        let mut tally = Tally::default();
        let delivered = self.parcels.iter_mut().try_for_each(|parcel| {
            let mut states = std::mem::take(*parcel);
            self.shard.offer_all(&mut states, step, live, &mut tally)?;
            **parcel = states;
            Ok(())
        });
        self.tally = tally;
        if let Err(Halt::Stopped(stop)) = delivered {
            self.stopped = Some(stop);
        }
        delivered
    }
}
