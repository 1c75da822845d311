//! Grows a layer of a sharded store in rounds of two phases, neither of which needs a lock.
//!
//! First each worker expands frontier states and sorts their neighbours by shard, reading the store.
//! Then each shard takes in its own neighbours. On one thread this still pays, since the lookups of
//! a batch stay within one shard and their cache misses overlap.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::hash::{SHARDS, hash_of, shard_of};
use super::phases::{Delivery, Frontier, Outbox, ROUND_BYTES};
use super::shard::{Live, Shard};
use super::workers::Workers;
use crate::Space;
use crate::limits::Meter;
use crate::step::{Halt, Step, Tally};

/// A round may run to twice its size, in vectors with as much again to spare.
pub(super) const BYTES_PER_WORKER: usize = 4 * ROUND_BYTES;
/// Frontier states that a worker takes at a time.
const BLOCK_LEN: u64 = 64;

pub(super) struct Rounds<'a, S: Space> {
    pub shards: &'a mut [Shard<S::State>],
    /// The layer to expand, and its size.
    pub frontier: usize,
    pub size: u64,
    pub step: &'a Step<'a, S>,
    pub live: &'a Live<'a>,
}

impl<S: Space> Rounds<'_, S> {
    pub fn run(
        self,
        workers: &Workers<S>,
        threads: usize,
        tally: &mut Tally,
    ) -> Result<(), Halt<S::State>> {
        let Self {
            shards,
            frontier: layer,
            size,
            step,
            live,
        } = self;
        let mut outboxes: Vec<_> = (0..threads).map(|_| Outbox::new()).collect();
        // Rounds stay small beside the store, so that they add little to its memory.
        let round_bytes = (size as usize)
            .saturating_mul(size_of::<S::State>() / 4)
            .clamp(ROUND_BYTES / 4, ROUND_BYTES);
        let (sweeps, next_block) = (
            size.div_ceil(BLOCK_LEN * SHARDS as u64) as usize,
            AtomicUsize::new(0),
        );
        while next_block.load(Relaxed) < sweeps * SHARDS
            || outboxes.iter().any(|outbox| !outbox.block.1.is_empty())
        {
            workers.collect(
                &Frontier {
                    shards,
                    step,
                    layer,
                    sweeps,
                    next_block: &next_block,
                    round_bytes,
                },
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
            deliveries
                .into_iter()
                .for_each(|delivery| tally.merge(delivery.tally));
            stopped.map_or(delivered, |stop| Err(stop.into()))?;

            for state in outboxes
                .iter_mut()
                .filter_map(|outbox| outbox.too_wide.take())
            {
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
