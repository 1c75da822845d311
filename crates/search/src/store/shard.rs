//! One part of the hashed store: its states in the order found, and an index over them.
//!
//! Layers are ranges of that order, so a state needs neither a depth nor a parent. Layers of both
//! sides are numbered together, in the order made. A shard takes up to 2^31 states.

use std::hash::Hash;
use std::ops::Range;

use super::arena::Arena;
use super::hash::{hash_of, is_among};
use super::index::Index;
use crate::Space;
use crate::limits::{Budget, Lease, Stop};
use crate::prefetch::prefetch;
use crate::step::{Halt, Step, Tally};

/// Lookups whose cache misses are overlapped.
const BATCH_LEN: usize = 64;
const MIN_ROOM: usize = 1024;

/// States with their hashes.
pub(super) type Parcel<State> = Vec<(u64, State)>;

/// For each side, the layers that are not retired.
pub(super) type Live<'a> = [&'a [usize]; 2];

/// Aligned, so that two workers' shards share no cache line.
#[repr(align(64))]
pub(super) struct Shard<State> {
    states: Arena<State>,
    layer_starts: Vec<u32>,
    /// The places of the other side's newest layer: to find a state there is to meet it.
    opposite: Range<usize>,
    /// Covers every live layer. Entries for retired ones stay until it is rebuilt.
    index: Index,
    /// States that may be added before the index is rebuilt.
    room: usize,
    lease: Lease,
}

impl<State: Clone + Eq + Hash> Shard<State> {
    /// A shard that must be indexed before anything is looked up in it.
    pub fn new(budget: &Budget) -> Self {
        let lease = budget.empty_lease();
        Self {
            states: Arena::new(),
            layer_starts: Vec::new(),
            opposite: 0..0,
            index: Index::default(),
            room: 0,
            lease,
        }
    }

    #[inline(always)]
    pub fn state(&self, place: usize) -> Option<&State> {
        self.states.get(place)
    }

    #[inline]
    pub fn begin_layer(&mut self, opposite: Option<usize>) -> Result<(), Stop> {
        self.lease.reserve(&mut self.layer_starts, 1)?;
        self.layer_starts.push(self.states.len() as u32);
        self.opposite = opposite.map_or(0..0, |layer| self.places(layer));
        Ok(())
    }

    #[inline(always)]
    pub fn places(&self, layer: usize) -> Range<usize> {
        let end = self
            .layer_starts
            .get(layer + 1)
            .map_or(self.states.len(), |&start| start as usize);
        self.layer_starts[layer] as usize..end
    }

    /// The states of a live layer.
    pub fn layer(&self, layer: usize) -> impl Iterator<Item = &[State]> {
        self.states
            .slices(self.places(layer))
            .map(|(_, states)| states)
    }

    pub fn holds(&self, layer: usize, state: &State, hash: u64) -> bool {
        self.index
            .find(hash, |place| self.state(place) == Some(state))
            .is_ok_and(|at| self.places(layer).contains(&at))
    }

    /// Frees a layer's states.
    pub fn retire<S: Space<State = State>>(&mut self, layer: usize, space: &S) {
        self.states
            .release(self.places(layer), &mut self.lease, |state| {
                space.heap_bytes(state)
            });
    }

    /// Adds `state` to the newest layer, unless it is a repeat or the step leaves it out.
    #[inline(always)]
    pub fn offer<S: Space<State = State>>(
        &mut self,
        state: State,
        hash: u64,
        step: &Step<'_, S>,
        live: &Live<'_>,
        tally: &mut Tally,
    ) -> Result<(), Halt<State>> {
        match self
            .index
            .find(hash, |place| self.states.get(place) == Some(&state))
        {
            Ok(place) if is_among(place, &self.opposite) => return Err(Halt::Met(state)),
            Err(vacancy) if step.admits(&state, tally)? => {
                self.index.fill(vacancy, hash, self.states.len());
                self.append(state, step.space)?;
                tally.added += 1;
                self.room -= 1;
                if self.room == 0 {
                    self.rebuild_index(live, step.budget)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Offers all of `parcel`, leaving it empty. Most states are repeats, which `sift` sets aside
    /// without branching. It may miss some: `offer` is the judge of the rest.
    pub fn offer_all<S: Space<State = State>>(
        &mut self,
        parcel: &mut Parcel<State>,
        step: &Step<'_, S>,
        live: &Live<'_>,
        tally: &mut Tally,
    ) -> Result<(), Halt<State>> {
        let mut meter = step.budget.meter();
        parcel
            .iter()
            .rev()
            .take(BATCH_LEN)
            .for_each(|&(hash, _)| self.index.prefetch(hash));
        while !parcel.is_empty() {
            meter.spend(4 * BATCH_LEN as u64)?;
            let first = parcel.len().saturating_sub(BATCH_LEN);
            let mut doubtful =
                self.sift(&parcel[first..], &parcel[first.saturating_sub(BATCH_LEN)..]);
            // From the back, so that taking one out moves none that is still to come.
            while let Some(index) = doubtful.checked_ilog2() {
                doubtful ^= 1 << index;
                let (hash, state) = parcel.swap_remove(first + index as usize);
                self.offer(state, hash, step, live, tally)?;
            }
            parcel.truncate(first);
        }
        Ok(())
    }

    /// A bit for each state of `batch` that is not a plain repeat. Meanwhile the buckets for the
    /// next batch, which begins `coming`, are fetched.
    #[inline(never)]
    fn sift(&self, batch: &[(u64, State)], coming: &[(u64, State)]) -> u64 {
        let mut guesses = [None; BATCH_LEN];
        let any_place = self.states.len().wrapping_sub(1);
        let mut meetings = false;
        for ((guess, &(hash, _)), &(next, _)) in guesses.iter_mut().zip(batch).zip(coming) {
            let place = self.index.guess(hash, any_place);
            meetings |= is_among(place, &self.opposite);
            *guess = self.state(place).inspect(|state| prefetch(*state));
            self.index.prefetch(next);
        }
        let differs = |((_, state), guess): (&(u64, State), &Option<&State>)| {
            u64::from((*guess != Some(state)) | meetings)
        };
        batch
            .iter()
            .zip(&guesses)
            .map(differs)
            .rfold(0, |bits, bit| bits << 1 | bit)
    }

    /// Adds a state without indexing it.
    #[inline(always)]
    pub fn append<S: Space<State = State>>(&mut self, state: State, space: &S) -> Result<(), Stop> {
        self.lease.grow(space.heap_bytes(&state))?;
        self.states.push(state, &mut self.lease)
    }

    /// Indexes the live layers afresh, with room to grow.
    #[cold]
    pub fn rebuild_index(&mut self, live: &Live<'_>, budget: &Budget) -> Result<(), Stop> {
        let layers = || live.iter().copied().flatten().copied();
        let count: usize = layers().map(|layer| self.places(layer).len()).sum();
        self.room = (count / 2).max(MIN_ROOM);
        self.index.reset(
            count + self.room,
            self.states.len() + self.room,
            &mut self.lease,
        )?;
        let mut meter = budget.meter();
        let ranges = Vec::from_iter(layers().map(|layer| self.places(layer)));
        let runs = ranges
            .into_iter()
            .flat_map(|places| self.states.slices(places));
        self.index.refill(runs.map(|(first_place, states)| {
            meter.spend(states.len() as u64)?;
            Ok((first_place, states.iter().map(hash_of)))
        }))
    }
}
