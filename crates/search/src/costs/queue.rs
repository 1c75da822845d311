//! The open list: a radix heap with digits of six bits.
//!
//! Invariant: an entry whose key is above `base` waits in the bucket for the highest digit in which
//! the two differ, and for its own value of that digit. Any other entry is *due*. Among equal keys, the last in is mostly the first out.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use super::Word;
use crate::limits::{Budget, Lease, Stop};

const DIGIT_BITS: u32 = 6;
const DIGITS: usize = 1 << DIGIT_BITS;
/// Until the queue is this long, all entries are due, which saves setting up the buckets.
const SHORT_LEN: usize = 512;
/// A bucket of no more entries is sorted, and not dealt out by its next digit.
const SORTED_LEN: usize = 24;
/// An emptied bucket of more entries gives its memory back.
const KEPT_LEN: usize = 1 << 10;

/// A key, and a place in the table.
pub(super) type Entry<W> = (W, u32);

pub(super) struct Queue<W> {
    base: u64,
    /// By falling key.
    due: Vec<Entry<W>>,
    /// The entries that came due out of that order.
    late: BinaryHeap<Late<W>>,
    /// From the lowest digit up.
    levels: Vec<Level<W>>,
    len: usize,
    lease: Lease,
}

/// The greater has the lower key, or else the later place.
#[derive(PartialEq, Eq)]
struct Late<W>(Entry<W>);

impl<W: Word> Ord for Late<W> {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        // As one number, so that it takes one comparison.
        let rank = |&Self((key, place)): &Self| u128::from(key.into()) << 32 | u128::from(!place);
        rank(other).cmp(&rank(self))
    }
}

impl<W: Word> PartialOrd for Late<W> {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

struct Level<W> {
    /// A bit for each bucket that has entries.
    filled: u64,
    buckets: [Vec<Entry<W>>; DIGITS],
}

impl<W: Word> Queue<W> {
    pub fn new(budget: &Budget) -> Self {
        Self {
            base: u64::MAX,
            due: Vec::new(),
            late: BinaryHeap::new(),
            levels: Vec::new(),
            len: 0,
            lease: budget.empty_lease(),
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn push(&mut self, entry: Entry<W>) -> Result<(), Stop> {
        self.len += 1;
        if self.base == u64::MAX && self.len > SHORT_LEN {
            self.deal_out()?;
        }
        self.file(entry)
    }

    /// The lowest key; `u64::MAX` if there is none.
    #[inline(always)]
    pub fn floor(&mut self) -> Result<u64, Stop> {
        Ok(match self.is_late_next()? {
            true => self.late.peek().map(|late| late.0.0),
            false => self.due.last().map(|&(key, _)| key),
        }
        .map_or(u64::MAX, W::into))
    }

    /// An entry with the lowest key.
    #[inline(always)]
    pub fn pop(&mut self) -> Result<Option<Entry<W>>, Stop> {
        let entry = match self.is_late_next()? {
            true => self.late.pop().map(|late| late.0),
            false => self.due.pop(),
        };
        Ok(entry.inspect(|_| self.len -= 1))
    }

    /// Makes the lowest key due, and says in which list it is.
    #[inline(always)]
    fn is_late_next(&mut self) -> Result<bool, Stop> {
        match (self.late.peek(), self.due.last()) {
            (Some(&Late((late, _))), due) => Ok(due.is_none_or(|&(due, _)| late < due)),
            (None, Some(_)) => Ok(false),
            (None, None) => self.advance().map(|()| false),
        }
    }

    #[cold]
    fn deal_out(&mut self) -> Result<(), Stop> {
        self.base = self.floor()?;
        let late = self.late.drain().map(|late| late.0);
        let mut entries = Vec::from_iter(self.due.drain(..).chain(late));
        entries.sort_unstable_by_key(|&(_, place)| place);
        entries.into_iter().try_for_each(|entry| self.file(entry))
    }

    #[inline(always)]
    fn add_late(&mut self, entry: Entry<W>) -> Result<(), Stop> {
        if self.late.len() == self.late.capacity() {
            let more = self.late.len().max(32);
            self.lease.grow(more * size_of::<Entry<W>>())?;
            self.late.try_reserve_exact(more).or(Err(Stop::Memory))?;
        }
        self.late.push(Late(entry));
        Ok(())
    }

    #[inline(always)]
    fn file(&mut self, entry: Entry<W>) -> Result<(), Stop> {
        let key: u64 = entry.0.into();
        let bucket = if key <= self.base {
            if self.due.last().is_some_and(|&(lowest, _)| lowest < entry.0) {
                return self.add_late(entry);
            }
            &mut self.due
        } else {
            let level = (key ^ self.base).ilog2() / DIGIT_BITS;
            let digit = (key >> (level * DIGIT_BITS)) as usize % DIGITS;
            if level as usize >= self.levels.len() {
                self.add_levels(level as usize + 1)?;
            }
            let level = &mut self.levels[level as usize];
            level.filled |= 1 << digit;
            &mut level.buckets[digit]
        };
        self.lease.reserve(bucket, 1)?;
        bucket.push(entry);
        Ok(())
    }

    #[cold]
    fn add_levels(&mut self, count: usize) -> Result<(), Stop> {
        let more = count - self.levels.len();
        self.lease.reserve(&mut self.levels, more)?;
        self.levels.resize_with(count, || Level {
            filled: 0,
            buckets: [const { Vec::new() }; DIGITS],
        });
        Ok(())
    }

    /// Raises the base to the lowest key, or a little past it.
    fn advance(&mut self) -> Result<(), Stop> {
        let Some(level) = self.levels.iter().position(|level| level.filled != 0) else {
            return Ok(());
        };
        let digit = self.levels[level].filled.trailing_zeros() as usize;
        self.levels[level].filled ^= 1 << digit;
        let mut entries = std::mem::take(&mut self.levels[level].buckets[digit]);
        // On the lowest level, a bucket has just one key.
        if level == 0 || entries.len() <= SORTED_LEN {
            if level > 0 {
                entries.sort_unstable_by_key(|&(key, place)| (Reverse(key), place));
            }
            self.base = entries[0].0.into();
            std::mem::swap(&mut entries, &mut self.due);
        } else {
            self.base = entries
                .iter()
                .fold(u64::MAX, |least, entry| least.min(entry.0.into()));
            entries.drain(..).try_for_each(|entry| self.file(entry))?;
        }
        if entries.capacity() <= KEPT_LEN {
            self.levels[level].buckets[digit] = entries;
        } else {
            self.lease
                .shrink(entries.capacity() * size_of::<Entry<W>>());
        }
        Ok(())
    }
}

#[test]
fn keys_come_out_in_order_whether_or_not_they_only_rise() {
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..40 {
        let (spread, only_rise) = (1u64 << rng.u32(0..50), round % 2 == 0);
        let mut queue = Queue::<u64>::new(&Budget::new(&crate::Limits::new()));
        let (mut held, mut last) = (Vec::new(), 0);
        for place in 0..4000 {
            if rng.u8(0..5) < 3 {
                let entry = (
                    rng.u64(0..=spread) + if only_rise { last } else { 0 },
                    place,
                );
                queue.push(entry).unwrap();
                held.push(entry);
                continue;
            }
            let least = held.iter().map(|entry| entry.0).min();
            assert_eq!(queue.floor().unwrap(), least.unwrap_or(u64::MAX));
            let popped = queue.pop().unwrap();
            assert_eq!(popped.map(|entry| entry.0), least);
            held.retain(|&entry| Some(entry) != popped);
            assert_eq!(queue.len(), held.len());
            last = least.unwrap_or(last);
        }
    }
}
