//! Where the pieces stand, as a few bitboards.

use std::hash::{Hash, Hasher};

use super::cell_set::CellSet;

/// Each kind has a code from 1 up. Plane `k` holds the cells of the pieces whose code has bit `k`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Position<const WORDS: usize, const PLANES: usize>(pub [CellSet<WORDS>; PLANES]);

impl<const WORDS: usize, const PLANES: usize> Position<WORDS, PLANES> {
    /// From each piece's cell and the code of its kind.
    pub fn new(pieces: impl Iterator<Item = (usize, usize)> + Clone) -> Self {
        Self(std::array::from_fn(|plane| {
            pieces
                .clone()
                .filter(|(_, code)| code >> plane & 1 == 1)
                .map(|(cell, _)| cell)
                .collect()
        }))
    }

    #[inline(always)]
    pub fn occupied(&self) -> CellSet<WORDS> {
        self.0
            .iter()
            .fold(CellSet::EMPTY, |all, &plane| all | plane)
    }

    /// The cells of each kind, in the order of their codes.
    #[inline]
    pub fn kinds(&self) -> impl Iterator<Item = CellSet<WORDS>> {
        let of_kind = |code: usize| {
            let planes = self.0.iter().enumerate();
            planes.fold(self.occupied(), |cells, (bit, &plane)| {
                cells & if code >> bit & 1 == 1 { plane } else { !plane }
            })
        };
        (1..1 << PLANES)
            .map(of_kind)
            .take_while(|&cells| cells != CellSet::EMPTY)
    }
}

impl<const WORDS: usize, const PLANES: usize> Hash for Position<WORDS, PLANES> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|plane| plane.hash(hasher));
    }
}
