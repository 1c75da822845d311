//! What the stores that list their states have in common.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

pub(super) const SHARD_BITS: u32 = 6;
pub(super) const SHARDS: usize = 1 << SHARD_BITS;

#[inline(always)]
pub(crate) fn hash_of<State: Hash>(state: &State) -> u64 {
    foldhash::fast::FixedState::default().hash_one(state)
}

#[inline(always)]
pub(super) fn shard_of(hash: u64) -> usize {
    (hash >> (u64::BITS - SHARD_BITS)) as usize
}

/// `places.contains(&place)` in one comparison, whose outcome is nearly always the same.
#[inline(always)]
pub(super) fn is_among(place: usize, places: &Range<usize>) -> bool {
    place.wrapping_sub(places.start) < places.end - places.start
}
