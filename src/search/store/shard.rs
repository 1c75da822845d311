//! One part of the hashed store: its states in the order found, and an index over them.
//!
//! Layers are ranges of that order, so a state needs neither a depth nor a parent. The index is
//! open addressing with one `u32` a slot: the state's place plus one in the low bits, and as much of
//! its hash as fits above. A shard holds under 2^32 states.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use super::arena::Arena;
use crate::search::step::{Halt, Step, Tally};
use crate::search::{Budget, Lease, Space, Stop};

/// The top bits of a hash choose the shard, the next 32 the slot, and the rest are its tag.
pub(super) const SHARD_BITS: u32 = 6;
const MIN_SLOTS: usize = 256;

#[inline(always)]
pub(super) fn hash_of<State: Hash>(state: &State) -> u64 {
    foldhash::quality::FixedState::default().hash_one(state)
}

/// Which layers matter while one is being added. Layers of both sides are numbered together, in
/// the order made.
pub(super) struct Window {
    /// The other side's newest layer: to find a state there is to meet it.
    pub opposite: Option<usize>,
    /// The layers that a new state can repeat, or `None` for all.
    pub live: Option<Vec<usize>>,
}

pub(super) struct Shard<State> {
    states: Arena<State>,
    layer_starts: Vec<u32>,
    slots: Vec<u32>,
    /// The bits of a slot that hold the place.
    place_mask: u32,
    /// States that may be added before the index is rebuilt.
    room: usize,
    lease: Lease,
}

impl<State: Clone + Eq + Hash> Shard<State> {
    pub fn new(budget: &Budget) -> Self {
        Self {
            states: Arena::new(),
            layer_starts: Vec::new(),
            slots: Vec::new(),
            place_mask: 0,
            room: 0,
            lease: budget.empty_lease(),
        }
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    pub fn state(&self, place: usize) -> &State {
        self.states.get(place)
    }

    pub fn begin_layer(&mut self) -> Result<(), Stop> {
        self.lease.reserve(&mut self.layer_starts, 1)?;
        self.layer_starts.push(self.len() as u32);
        Ok(())
    }

    pub fn layer(&self, layer: usize) -> Range<usize> {
        let end = self.layer_starts.get(layer + 1).map_or(self.len(), |&start| start as usize);
        self.layer_starts[layer] as usize..end
    }

    /// Adds `state` to the newest layer, unless it is a repeat or the step leaves it out.
    #[inline(always)]
    pub fn offer<S: Space<State = State>>(
        &mut self,
        state: State,
        hash: u64,
        step: &Step<'_, S>,
        window: &Window,
        tally: &mut Tally,
    ) -> Result<(), Halt<State>> {
        if self.room == 0 {
            self.rebuild_index(window, step.budget)?;
        }
        match self.find(&state, hash) {
            Ok(place) if window.opposite.is_some_and(|layer| self.layer(layer).contains(&place)) => {
                return Err(Halt::Met(state));
            }
            Err(slot) if step.admits(&state, tally)? => {
                let entry = self.entry(hash, self.len());
                self.append(state, step.space)?;
                self.slots[slot] = entry;
                self.room -= 1;
                tally.added += 1;
            }
            _ => {}
        }
        Ok(())
    }

    /// Adds a state without indexing it, which the next rebuild does.
    #[inline(always)]
    pub fn append<S: Space<State = State>>(&mut self, state: State, space: &S) -> Result<(), Stop> {
        let heap_bytes = space.heap_bytes(&state);
        if heap_bytes > 0 {
            self.lease.grow(heap_bytes)?;
        }
        self.states.push(state, &mut self.lease)
    }

    /// The place of `state` if it is indexed, and otherwise the slot that it would take.
    #[inline(always)]
    pub fn find(&self, state: &State, hash: u64) -> Result<usize, usize> {
        let tag = self.tag(hash);
        let mut slot = self.home(hash);
        loop {
            let entry = self.slots[slot];
            if entry == 0 {
                return Err(slot);
            }
            if entry & !self.place_mask == tag {
                let place = (entry & self.place_mask) as usize - 1;
                if self.states.get(place) == state {
                    return Ok(place);
                }
            }
            slot = self.slot_after(slot);
        }
    }

    /// Reads the slots of several hashes at once, so that their cache misses overlap.
    #[inline(always)]
    pub fn warm(&self, hashes: &[u64]) {
        let read = |&hash: &u64| self.slots.get(self.home(hash)).copied().unwrap_or(0);
        std::hint::black_box(hashes.iter().map(read).fold(0, |all, entry| all ^ entry));
    }

    /// The states in order, and the size of each layer.
    pub fn into_layers(self) -> (impl Iterator<Item = State>, Vec<usize>) {
        let sizes = (0..self.layer_starts.len()).map(|layer| self.layer(layer).len()).collect();
        (self.states.into_items(), sizes)
    }

    /// Indexes the live layers afresh, with room to double. The old index is freed first, since
    /// the states themselves are the source.
    #[cold]
    fn rebuild_index(&mut self, window: &Window, budget: &Budget) -> Result<(), Stop> {
        let places: Vec<Range<usize>> = match &window.live {
            Some(layers) => layers.iter().map(|&layer| self.layer(layer)).collect(),
            None => std::iter::once(0..self.len()).collect(),
        };
        let live: usize = places.iter().map(Range::len).sum();
        self.lease.shrink(size_of_val(&*std::mem::take(&mut self.slots)));
        self.slots = self.lease.zeroed((live * 3).max(MIN_SLOTS))?;
        let room = self.slots.len() * 2 / 3 - live;
        let last_place = u32::try_from(self.len() + room).or(Err(Stop::Memory))?;
        self.place_mask = u32::MAX >> last_place.leading_zeros();
        let mut meter = budget.meter();
        for place in places.into_iter().flatten() {
            meter.spend(1)?;
            let hash = hash_of(self.states.get(place));
            let mut slot = self.home(hash);
            while self.slots[slot] != 0 {
                slot = self.slot_after(slot);
            }
            self.slots[slot] = self.entry(hash, place);
        }
        self.room = room;
        Ok(())
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash << SHARD_BITS) * self.slots.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    fn slot_after(&self, slot: usize) -> usize {
        if slot + 1 == self.slots.len() { 0 } else { slot + 1 }
    }

    #[inline(always)]
    fn tag(&self, hash: u64) -> u32 {
        (hash as u32) << SHARD_BITS & !self.place_mask
    }

    #[inline(always)]
    fn entry(&self, hash: u64, place: usize) -> u32 {
        self.tag(hash) | (place as u32 + 1)
    }
}
