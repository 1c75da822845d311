//! The two phases of a round, as one worker does them: collecting neighbours, and delivering them to a shard.

use std::hash::Hash;
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use smallvec::SmallVec;

use super::hash::{SHARDS, hash_of, shard_of};
use super::shard::{Live, Parcel, Shard};
use crate::Space;
use crate::limits::Stop;
use crate::step::{Halt, Step, Tally};

/// The most neighbours that one worker sets out to collect in a round.
pub(super) const ROUND_BYTES: usize = 1 << 20;

/// Some places in one shard.
type Block = (usize, Range<usize>);

/// The states to expand, shared by the workers.
pub(super) struct Frontier<'a, S: Space> {
    pub shards: &'a [Shard<S::State>],
    pub step: &'a Step<'a, S>,
    pub layer: usize,
    /// Each sweep takes one block from every shard. So states are expanded in about the order
    /// found, and those that share neighbours come close enough together for the cache to help.
    pub sweeps: usize,
    pub next_block: &'a AtomicUsize,
    pub round_bytes: usize,
}

impl<S: Space> Frontier<'_, S> {
    fn take_block(&self) -> Option<Block> {
        let number = self.next_block.fetch_add(1, Relaxed);
        let (sweep, shard) = (number / SHARDS, number % SHARDS);
        let places = self.shards[shard].places(self.layer);
        let boundary = |sweep: usize| {
            places.start + (places.len() as u64 * sweep as u64 / self.sweeps as u64) as usize
        };
        (sweep < self.sweeps).then(|| (shard, boundary(sweep)..boundary(sweep + 1)))
    }
}

/// One worker's neighbours, on their way to their shards. Aligned, so that two share no cache line.
#[repr(align(128))]
pub(super) struct Outbox<State> {
    pub by_shard: [Parcel<State>; SHARDS],
    /// What is left of the block in hand.
    pub block: Block,
    /// A state with more neighbours than a round holds; it is expanded directly instead.
    pub too_wide: Option<State>,
    pub tally: Tally,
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
    pub fn new() -> Self {
        Self {
            by_shard: std::array::from_fn(|_| Vec::new()),
            block: (0, 0..0),
            too_wide: None,
            tally: Tally::default(),
        }
    }

    /// The first phase: expands states until the round is full or the frontier is done.
    pub fn collect<S: Space<State = State>>(
        &mut self,
        frontier: &Frontier<'_, S>,
    ) -> Result<(), Stop> {
        let step = frontier.step;
        let mut meter = step.budget.meter();
        let mut bytes = 0;

        while bytes < frontier.round_bytes {
            let Some(place) = self.block.1.next() else {
                let Some(block) = frontier.take_block() else {
                    break;
                };
                self.block = block;
                continue;
            };
            let Some(state) = frontier.shards[self.block.0].state(place) else {
                continue;
            };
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
                    if bytes < 2 * ROUND_BYTES {
                        Ok(())
                    } else {
                        Err(Interruption::Overflow)
                    }
                },
            );

            match expansion {
                Ok(()) => {}
                Err(Interruption::Overflow) => self.too_wide = Some(state.clone()),
                Err(Interruption::Stopped(stop)) => return Err(stop),
            }
        }

        self.tally.offered += self
            .by_shard
            .iter()
            .map(|states| states.len() as u64)
            .sum::<u64>();
        Ok(())
    }
}

/// One shard and the neighbours that the workers have for it.
pub(super) struct Delivery<'a, State> {
    shard: &'a mut Shard<State>,
    pub parcels: SmallVec<[&'a mut Parcel<State>; 4]>,
    pub tally: Tally,
    pub stopped: Option<Stop>,
}

impl<'a, State: Clone + Eq + Hash> Delivery<'a, State> {
    pub fn to(shard: &'a mut Shard<State>) -> Self {
        Self {
            shard,
            parcels: SmallVec::new(),
            tally: Tally::default(),
            stopped: None,
        }
    }

    /// The second phase: stores the neighbours that are new.
    pub fn deliver<S: Space<State = State>>(
        &mut self,
        step: &Step<'_, S>,
        live: &Live<'_>,
    ) -> Result<(), Halt<State>> {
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
