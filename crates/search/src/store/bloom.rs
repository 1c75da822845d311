//! What is kept of a layer that is needed only for reading the path back: about two bytes a state.
//!
//! A Bloom filter is a Bloom filter with one word for each lookup. It never denies a state of its layer, so
//! the true path is always there. It wrongly admits a few others, which lead nowhere: `retrace` follows
//! only real moves, and backs out of them. It is sized so that a state has well under one such neighbour.

use crate::limits::{Budget, Lease, Stop};

const BITS_SET: u32 = 6;

/// The filters of one side's layers, from depth 0.
pub(super) struct BloomFilters {
    words: Vec<u64>,
    starts: Vec<usize>,
    lease: Lease,
}

/// The newest filter, while it is being filled.
pub(super) struct BloomFilter<'a>(&'a mut [u64]);

impl BloomFilters {
    pub fn new(budget: &Budget) -> Self {
        Self {
            words: Vec::new(),
            starts: Vec::new(),
            lease: budget.empty_lease(),
        }
    }

    /// Adds a Bloom filter for so many `states`, each with about `fan_out` neighbours.
    pub fn begin(&mut self, states: u64, fan_out: u64) -> Result<BloomFilter<'_>, Stop> {
        // At 16 bits a state, one lookup in 250 is wrong; each doubling divides that by about ten.
        let bits = states.saturating_mul(2 * fan_out.clamp(64, 1 << 14).isqrt());
        let (start, len) = (
            self.words.len(),
            usize::try_from(bits / 64 + 1).or(Err(Stop::Memory))?,
        );
        self.lease.reserve(&mut self.starts, 1)?;
        self.lease.reserve(&mut self.words, len)?;
        self.starts.push(start);
        self.words.resize(start + len, 0);
        Ok(BloomFilter(&mut self.words[start..]))
    }

    /// Whether the layer may hold a state with this hash; `None` if it has no filter.
    pub fn may_hold(&self, depth: u32, hash: impl FnOnce() -> u64) -> Option<bool> {
        let start = *self.starts.get(depth as usize)?;
        let words = &self.words[start
            ..self
                .starts
                .get(depth as usize + 1)
                .copied()
                .unwrap_or(self.words.len())];
        let (word, bits) = locate(hash(), words.len());
        Some(words[word] & bits == bits)
    }
}

impl BloomFilter<'_> {
    #[inline(always)]
    pub fn insert(&mut self, hash: u64) {
        let (word, bits) = locate(hash, self.0.len());
        self.0[word] |= bits;
    }
}

/// The top bits choose the word, as they do the shard, so that a shard fills one part of a Bloom filter.
#[inline(always)]
fn locate(hash: u64, words: usize) -> (usize, u64) {
    // The hash is quick and not thorough, so it is mixed once more.
    let mixed = (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = (1..=BITS_SET).fold(0, |bits, index| {
        bits | 1 << (mixed >> (64 - 6 * index) & 63)
    });
    (((u128::from(hash) * words as u128) >> 64) as usize, bits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::Limits;

    #[test]
    fn no_member_is_denied_and_a_state_has_few_false_neighbours() {
        let mut filters = BloomFilters::new(&Budget::new(&Limits::new()));
        let mut rng = fastrand::Rng::with_seed(1);
        for (depth, fan_out) in (0..).zip([3, 64, 300, 5000]) {
            let members: Vec<u64> = (0..20_000).map(|_| rng.u64(..)).collect();
            let mut filter = filters.begin(20_000, fan_out).unwrap();
            members.iter().for_each(|&hash| filter.insert(hash));
            assert!(
                members
                    .iter()
                    .all(|&hash| filters.may_hold(depth, || hash) == Some(true))
            );
            let false_hits = (0..1000 * fan_out)
                .filter(|_| filters.may_hold(depth, || rng.u64(..)) == Some(true));
            assert!(false_hits.count() < 400, "at a fan-out of {fan_out}");
        }
        assert_eq!(filters.may_hold(4, || 0), None);
    }
}
