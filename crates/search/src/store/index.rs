//! A hash index from states to their places in a list. It holds no states, so the caller compares.
//!
//! An entry is one `u32`: the place in the low bits, and a *tag* of as much of the hash as fits
//! above. Entries fill buckets of one cache line from the left, and a full bucket overflows into the
//! next. A whole bucket is compared at once, which keeps lookups short even when it is nearly full.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16};

use super::hash::SHARD_BITS;
use crate::bits::ones;
use crate::limits::{Lease, Stop};
use crate::prefetch::prefetch;

const BUCKET_LEN: usize = 16;
/// The entries of an average bucket when the index is full.
const MAX_LOAD: usize = 14;
/// Set in every tag, so that no entry looks like an empty slot.
const OCCUPIED: u32 = 1 << 31;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Bucket([u32; BUCKET_LEN]);

impl Bucket {
    /// A bit for each slot that equals `wanted` under `mask`.
    #[inline(always)]
    fn slots_with(&self, wanted: u32, mask: u32) -> u64 {
        dispatch!(Level::baseline(), simd => (u32x16::load_array_ref(simd, &self.0) & mask).simd_eq(wanted).to_bitmask())
    }

    #[inline(always)]
    fn is_full(&self) -> bool {
        self.0[BUCKET_LEN - 1] != 0
    }
}

#[derive(Default)]
pub(crate) struct Index {
    buckets: Vec<Bucket>,
    tag_mask: u32,
}

impl Index {
    /// Empties the index and sizes it for `capacity` entries with places below `places`. The old
    /// buckets are freed first, so that growth never holds two copies.
    pub fn reset(&mut self, capacity: usize, places: usize, lease: &mut Lease) -> Result<(), Stop> {
        lease.shrink(size_of_val(&*std::mem::take(&mut self.buckets)));
        let places = u32::try_from(places)
            .ok()
            .filter(|&places| places < OCCUPIED)
            .ok_or(Stop::Memory)?;
        self.tag_mask = !(u32::MAX >> (places | 1).leading_zeros());
        self.buckets = lease.filled(capacity / MAX_LOAD + 1, Bucket([0; BUCKET_LEN]))?;
        Ok(())
    }

    /// The place with this hash that passes `is_wanted`, or else the bucket where it belongs.
    #[inline(always)]
    pub fn find(&self, hash: u64, is_wanted: impl Fn(usize) -> bool) -> Result<usize, usize> {
        let mut number = self.home(hash);
        loop {
            let bucket = &self.buckets[number];
            for slot in ones(bucket.slots_with(self.tag(hash), self.tag_mask)) {
                let place = self.place_in(bucket, slot);
                if is_wanted(place) {
                    return Ok(place);
                }
            }
            if !bucket.is_full() {
                return Err(number);
            }
            number = self.after(number);
        }
    }

    /// The place that most likely has this hash, or else `otherwise`. With no branch on what it
    /// reads, the cache misses of several calls overlap.
    #[inline(always)]
    pub fn guess(&self, hash: u64, otherwise: usize) -> usize {
        let home = self.home(hash);
        let bucket = &self.buckets[home];
        let slots = bucket.slots_with(self.tag(hash), self.tag_mask);
        let overflows = (slots == 0) & bucket.is_full();
        self.buckets
            .get(home + usize::from(overflows))
            .map(prefetch);
        std::hint::select_unpredictable(
            slots == 0,
            otherwise,
            self.place_in(bucket, slots.trailing_zeros() as usize),
        )
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        prefetch(&self.buckets[self.home(hash)]);
    }

    /// Fills the empty index with runs of hashes, each run at consecutive places from the one given.
    #[inline]
    pub fn refill<Run: Iterator<Item = u64>>(
        &mut self,
        runs: impl Iterator<Item = Result<(usize, Run), Stop>>,
    ) -> Result<(), Stop> {
        let mut lengths = vec![0u8; self.buckets.len()];
        for run in runs {
            let (first_place, hashes) = run?;
            for (place, hash) in (first_place..).zip(hashes) {
                let mut bucket = self.home(hash);
                while usize::from(lengths[bucket]) == BUCKET_LEN {
                    bucket = self.after(bucket);
                }
                self.buckets[bucket].0[usize::from(lengths[bucket]) % BUCKET_LEN] =
                    self.tag(hash) | place as u32;
                lengths[bucket] += 1;
            }
        }
        Ok(())
    }

    /// Shifts the bucket along to make room at its front, which is quicker than finding its end.
    #[inline(always)]
    pub fn fill(&mut self, bucket: usize, hash: u64, place: usize) {
        let entry = self.tag(hash) | place as u32;
        let Bucket(entries) = &mut self.buckets[bucket];
        entries.copy_within(..BUCKET_LEN - 1, 1);
        entries[0] = entry;
    }

    /// The top bits of a hash choose the shard, the next the bucket, and the lowest are its tag.
    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash << SHARD_BITS) * self.buckets.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    fn after(&self, bucket: usize) -> usize {
        if bucket + 1 == self.buckets.len() {
            0
        } else {
            bucket + 1
        }
    }

    #[inline(always)]
    fn tag(&self, hash: u64) -> u32 {
        (hash as u32 | OCCUPIED) & self.tag_mask
    }

    #[inline(always)]
    fn place_in(&self, bucket: &Bucket, slot: usize) -> usize {
        (bucket.0[slot % BUCKET_LEN] & !self.tag_mask) as usize
    }
}
