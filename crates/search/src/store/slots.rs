//! A sparse hash table from states to their places in a list: open addressing, with linear probing.
//!
//! It is the quickest while it fits the nearer caches. It holds no states, so the caller compares.

use std::hash::Hash;

use super::hash::hash_of;
use crate::limits::{Budget, Lease, Stop};

const EMPTY: u32 = u32::MAX;

/// Its length is a power of two.
#[derive(Default)]
pub(crate) struct Slots(Vec<u32>);

impl Slots {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Frees the table.
    pub fn clear(&mut self, lease: &mut Lease) {
        lease.shrink(size_of_val(&*std::mem::take(&mut self.0)));
    }

    /// Makes the table anew with `len` slots, for the `states` of a whole list.
    pub fn rebuild<'a, State: Hash + 'a>(
        &mut self,
        len: usize,
        states: impl Iterator<Item = &'a State>,
        lease: &mut Lease,
        budget: &Budget,
    ) -> Result<(), Stop> {
        self.clear(lease);
        self.0 = lease.filled(
            Some(len)
                .filter(|&len| len < EMPTY as usize)
                .ok_or(Stop::Memory)?,
            EMPTY,
        )?;
        for (place, state) in states.enumerate() {
            if place % 4096 == 4095 {
                budget.check()?;
            }
            let mut slot = (hash_of(state) >> 32) as usize;
            while self.0[slot & (len - 1)] != EMPTY {
                slot += 1;
            }
            self.0[slot & (len - 1)] = place as u32;
        }
        Ok(())
    }

    /// The place in `list` of the item with this hash that passes `is_wanted`, or else the slot that it would take.
    #[inline(always)]
    pub fn find<T>(
        &self,
        hash: u64,
        list: &[T],
        is_wanted: impl Fn(&T) -> bool,
    ) -> Result<usize, usize> {
        let mut slot = (hash >> 32) as usize;
        loop {
            slot &= self.0.len() - 1;
            let place = self.0[slot] as usize;
            match list.get(place) {
                None => return Err(slot),
                Some(found) if is_wanted(found) => return Ok(place),
                Some(_) => slot += 1,
            }
        }
    }

    #[inline(always)]
    pub fn fill(&mut self, slot: usize, place: usize) {
        self.0[slot] = place as u32;
    }
}
