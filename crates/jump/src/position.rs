//! Where the pieces stand, as a few bitboards.

use std::hash::{Hash, Hasher};

use super::cell_set::{CellSet, WideSet};

/// Kinds are numbered from 0, and a code is one more. Plane `k` holds the cells of the pieces whose code has bit `k`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Position<const WORDS: usize, const PLANES: usize>(pub [CellSet<WORDS>; PLANES]);

impl<const WORDS: usize, const PLANES: usize> Position<WORDS, PLANES> {
    /// From the cells of each kind.
    pub fn new(kinds: &[WideSet]) -> Self {
        Self(std::array::from_fn(|plane| {
            let in_plane = (1..).zip(kinds).filter(|(code, _)| code >> plane & 1 == 1);
            in_plane.fold(CellSet::EMPTY, |all, (_, cells)| all | cells.resized())
        }))
    }

    #[inline(always)]
    pub fn occupied(&self) -> CellSet<WORDS> {
        self.0
            .iter()
            .fold(CellSet::EMPTY, |all, &plane| all | plane)
    }

    /// The cells of each kind, in order.
    #[inline]
    pub fn kinds(&self) -> impl Iterator<Item = CellSet<WORDS>> {
        (0..(1 << PLANES) - 1)
            .map(|kind| self.of_kind(kind))
            .take_while(|&cells| cells != CellSet::EMPTY)
    }

    #[inline(always)]
    pub fn of_kind(&self, kind: usize) -> CellSet<WORDS> {
        self.0
            .iter()
            .enumerate()
            .fold(self.occupied(), |cells, (bit, &plane)| {
                cells
                    & if (kind + 1) >> bit & 1 == 1 {
                        plane
                    } else {
                        !plane
                    }
            })
    }

    /// The kind of the piece on `cell`.
    #[inline(always)]
    pub fn kind_on(&self, cell: usize) -> usize {
        let bits = self
            .0
            .iter()
            .map(|plane| usize::from(PLANES == 1 || plane.contains(cell)));
        bits.rfold(0, |code, bit| code << 1 | bit) - 1
    }
}

impl<const WORDS: usize, const PLANES: usize> Hash for Position<WORDS, PLANES> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|plane| plane.hash(hasher));
    }
}
