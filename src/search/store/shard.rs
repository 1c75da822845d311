//! One part of the hashed store: its states in the order found, and an index over them.
//!
//! Layers are ranges of that order, so a state needs neither a depth nor a parent. Layers of both
//! sides are numbered together, in the order made. A shard takes up to 2^31 states.

use std::hash::Hash;
use std::ops::Range;

use super::arena::Arena;
use super::hash_of;
use super::index::Index;
use crate::search::step::{Halt, Step, Tally};
use crate::search::{Budget, Lease, Space, Stop};

/// Lookups whose cache misses are overlapped.
const BATCH_LEN: usize = 64;

/// Which layers matter while one is being added.
pub(super) struct Window<'a> {
    /// The other side's newest layer: to find a state there is to meet it.
    pub opposite: Option<usize>,
    /// For each side, the layers that are not retired.
    pub live: [&'a [usize]; 2],
    /// Whether the store is so small that the index should spend memory to grow less often.
    pub is_small: bool,
}

/// Aligned, so that two workers' shards share no cache line.
#[repr(align(64))]
pub(super) struct Shard<State> {
    states: Arena<State>,
    layer_starts: Vec<u32>,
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
        Self { states: Arena::new(), layer_starts: Vec::new(), index: Index::default(), room: 0, lease }
    }

    #[inline(always)]
    pub fn state(&self, place: usize) -> Option<&State> {
        self.states.get(place)
    }

    #[inline]
    pub fn begin_layer(&mut self) -> Result<(), Stop> {
        self.lease.reserve(&mut self.layer_starts, 1)?;
        self.layer_starts.push(self.states.len() as u32);
        Ok(())
    }

    #[inline(always)]
    pub fn places(&self, layer: usize) -> Range<usize> {
        let end = self.layer_starts.get(layer + 1).map_or(self.states.len(), |&start| start as usize);
        self.layer_starts[layer] as usize..end
    }

    /// The states of a live layer.
    pub fn layer(&self, layer: usize) -> impl Iterator<Item = &[State]> {
        self.states.slices(self.places(layer))
    }

    pub fn holds(&self, layer: usize, state: &State, hash: u64) -> bool {
        self.index.find(hash, |place| self.state(place) == Some(state)).is_ok_and(|at| self.places(layer).contains(&at))
    }

    /// Frees a layer's states.
    pub fn retire<S: Space<State = State>>(&mut self, layer: usize, space: &S) {
        self.states.release(self.places(layer), &mut self.lease, |state| space.heap_bytes(state));
    }

    /// Adds `state` to the newest layer, unless it is a repeat or the step leaves it out.
    #[inline(always)]
    pub fn offer<S: Space<State = State>>(
        &mut self,
        state: State,
        hash: u64,
        step: &Step<'_, S>,
        window: &Window<'_>,
        tally: &mut Tally,
    ) -> Result<(), Halt<State>> {
        match self.index.find(hash, |place| self.states.get(place) == Some(&state)) {
            Ok(place) if self.opposite(window).contains(&place) => return Err(Halt::Met(state)),
            Err(vacancy) if step.admits(&state, tally)? => {
                self.index.fill(vacancy, hash, self.states.len());
                self.append(state, step.space)?;
                tally.added += 1;
                self.room -= 1;
                if self.room == 0 {
                    self.rebuild_index(window, step.budget)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Offers all of `parcel`, leaving it empty. Most states are repeats, which a first look with
    /// no branches sets aside; it may miss some, and `offer` is the judge of the rest.
    pub fn offer_all<S: Space<State = State>>(
        &mut self,
        parcel: &mut Vec<State>,
        step: &Step<'_, S>,
        window: &Window<'_>,
        tally: &mut Tally,
    ) -> Result<(), Halt<State>> {
        let (mut hashes, mut places) = ([0; BATCH_LEN], [0; BATCH_LEN]);
        let (mut meter, opposite) = (step.budget.meter(), self.opposite(window));
        while !parcel.is_empty() {
            meter.spend(4 * BATCH_LEN as u64)?;
            let first = parcel.len().saturating_sub(BATCH_LEN);
            let batch = &parcel[first..];
            let hashes = &mut hashes[..batch.len()];
            hashes.iter_mut().zip(batch).for_each(|(hash, state)| *hash = hash_of(state));
            self.index.warm(hashes);
            let any_place = self.states.len().wrapping_sub(1);
            places.iter_mut().zip(&*hashes).for_each(|(place, &hash)| *place = self.index.guess(hash, any_place));
            let mut doubtful = batch.iter().zip(&places).rfold(0u64, |doubtful, (state, &place)| {
                let is_opposite = place.wrapping_sub(opposite.start) < opposite.len();
                doubtful << 1 | u64::from((self.state(place) != Some(state)) | is_opposite)
            });
            // From the back, so that taking one out moves none that is still to come.
            while let Some(index) = doubtful.checked_ilog2() {
                doubtful ^= 1 << index;
                let state = parcel.swap_remove(first + index as usize);
                self.offer(state, hashes[index as usize], step, window, tally)?;
            }
            parcel.truncate(first);
        }
        Ok(())
    }

    /// Adds a state without indexing it.
    #[inline(always)]
    pub fn append<S: Space<State = State>>(&mut self, state: State, space: &S) -> Result<(), Stop> {
        let heap_bytes = space.heap_bytes(&state);
        if heap_bytes > 0 {
            self.lease.grow(heap_bytes)?;
        }
        self.states.push(state, &mut self.lease)
    }

    /// Indexes the live layers afresh, with room to grow.
    #[cold]
    pub fn rebuild_index(&mut self, window: &Window<'_>, budget: &Budget) -> Result<(), Stop> {
        let layers = || window.live.iter().copied().flatten().copied();
        let live: usize = layers().map(|layer| self.places(layer).len()).sum();
        self.room = if window.is_small { (3 * live).max(440) } else { (live / 2).max(440) };
        self.index.reset(live + self.room, self.states.len() + self.room, &mut self.lease)?;
        let mut meter = budget.meter();
        for layer in layers() {
            let mut place = self.places(layer).start;
            for states in self.states.slices(self.places(layer)) {
                meter.spend(states.len() as u64)?;
                for hash in states.iter().map(hash_of) {
                    self.index.fill(self.index.vacancy(hash), hash, place);
                    place += 1;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn opposite(&self, window: &Window<'_>) -> Range<usize> {
        window.opposite.map_or(0..0, |layer| self.places(layer))
    }
}
