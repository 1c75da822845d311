//! The forms in which the search stores a position.

use std::hash::Hash;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u64x2};

use super::cell_set::{CellMap, CellSet};
use super::position::Position;

/// Equal positions have equal packings. [`Position`] is its own, and the reference implementation of the others.
pub(super) trait Packing<const WORDS: usize, const PLANES: usize>:
    Copy + Ord + Hash + Send + Sync + 'static
{
    fn pack(position: Position<WORDS, PLANES>) -> Self;

    fn unpack(self) -> Position<WORDS, PLANES>;

    /// The cells of a plane, lowest first. After them may come anything.
    fn cells(self, plane: usize) -> impl Iterator<Item = usize>;

    /// The position that results from moving the piece on `from` to any empty cell.
    fn mover(self, from: usize) -> impl Fn(usize) -> Self;

    fn mapped(self, map: &CellMap) -> Self;
}

impl<const WORDS: usize, const PLANES: usize> Packing<WORDS, PLANES> for Position<WORDS, PLANES> {
    fn pack(position: Self) -> Self {
        position
    }

    fn unpack(self) -> Self {
        self
    }

    #[inline(always)]
    fn cells(mut self, plane: usize) -> impl Iterator<Item = usize> {
        std::iter::repeat_with(move || self.0[plane].take_lowest())
    }

    #[inline(always)]
    fn mover(self, from: usize) -> impl Fn(usize) -> Self {
        #[inline(always)]
        move |to| {
            let change = CellSet::single(from) | CellSet::single(to);
            Self(self.0.map(|plane| {
                if PLANES == 1 || plane.contains(from) {
                    plane ^ change
                } else {
                    plane
                }
            }))
        }
    }

    #[inline(always)]
    fn mapped(self, map: &CellMap) -> Self {
        Self(self.0.map(|plane| plane.mapped(map)))
    }
}

/// A few like pieces in one word, however large the board. From its low end: their cells in
/// rising order, a byte each; bytes of 255; and in the top byte, their number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct CellList(u64);

impl CellList {
    pub const MAX_PIECES: usize = 7;
    const TOP_BYTE: u64 = 0xff << 56;

    /// `cells` holds `count` cells, and 255 in every other byte.
    #[inline(always)]
    fn new(cells: u64, count: usize) -> Self {
        Self(cells & !Self::TOP_BYTE | (count as u64) << 56)
    }

    #[inline(always)]
    fn count(self) -> usize {
        (self.0 >> 56) as usize
    }

    #[inline(always)]
    fn pieces(self) -> impl Iterator<Item = usize> {
        (0..self.count()).map(move |index| usize::from((self.0 >> (8 * index)) as u8))
    }

    /// `sorted`, with each of `cells` put in its place: each byte becomes the middle one of itself, the
    /// new cell and the byte before.
    #[inline(always)]
    fn insert(sorted: u64, cells: impl IntoIterator<Item = u8>) -> u64 {
        dispatch!(Level::baseline(), simd => {
            let mut words = u64x2::splat(simd, sorted);
            for cell in cells {
                let (here, before): (u8x16<_>, u8x16<_>) = (words.bitcast(), (words << 8).bitcast());
                words = here.min(cell).max(before).bitcast();
            }
            words[0]
        })
    }
}

impl<const WORDS: usize> Packing<WORDS, 1> for CellList {
    fn pack(Position([cells]): Position<WORDS, 1>) -> Self {
        Self::new(
            Self::insert(u64::MAX, cells.map(|cell| cell as u8)),
            cells.count(),
        )
    }

    #[inline(always)]
    fn unpack(self) -> Position<WORDS, 1> {
        Position([self.pieces().collect()])
    }

    #[inline(always)]
    fn cells(self, _plane: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.0), |rest| Some(rest >> 8))
            .map(|rest| usize::from(rest as u8))
    }

    #[inline(always)]
    fn mover(self, from: usize) -> impl Fn(usize) -> Self {
        let cells = self.0 | Self::TOP_BYTE;
        let lower = (1 << (8 * self.pieces().filter(|&cell| cell < from).count())) - 1;
        let others = cells & lower | (cells >> 8 | Self::TOP_BYTE) & !lower;
        #[inline(always)]
        move |to| Self::new(Self::insert(others, [to as u8]), self.count())
    }

    #[inline(always)]
    fn mapped(self, map: &CellMap) -> Self {
        Self::new(
            Self::insert(u64::MAX, self.pieces().map(|cell| map[cell])),
            self.count(),
        )
    }
}

/// Up to 15 kinds on up to 16 cells in one word, as sliding tiles need: a quarter of it for each plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Quarters(u64);

impl Quarters {
    const FIRST_CELL: u64 = 0x0001_0001_0001_0001;
}

impl Packing<1, 4> for Quarters {
    #[inline(always)]
    fn pack(position: Position<1, 4>) -> Self {
        Self(
            position
                .0
                .iter()
                .rfold(0, |word, plane| word << 16 | plane.bits()),
        )
    }

    #[inline(always)]
    fn unpack(self) -> Position<1, 4> {
        Position(std::array::from_fn(|plane| {
            CellSet::from_bits(self.0 >> (16 * plane) & 0xffff)
        }))
    }

    #[inline(always)]
    fn cells(self, plane: usize) -> impl Iterator<Item = usize> {
        self.unpack().cells(plane)
    }

    #[inline(always)]
    fn mover(self, from: usize) -> impl Fn(usize) -> Self {
        let code = self.0 >> from & Self::FIRST_CELL;
        move |to| Self(self.0 ^ code << from ^ code << to)
    }

    fn mapped(self, map: &CellMap) -> Self {
        Self::pack(self.unpack().mapped(map))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_list_agrees_with_its_bitboard() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut map: CellMap = std::array::from_fn(|cell| cell as u8);
        for _ in 0..5000 {
            rng.shuffle(&mut map);
            let (count, cell) = (rng.usize(1..=CellList::MAX_PIECES), |index: usize| {
                usize::from(map[index])
            });
            let position = Position::<4, 1>([(0..count).map(cell).collect()]);
            let list = CellList::pack(position);
            assert_eq!(list.unpack(), position);
            assert!(
                Packing::<4, 1>::cells(list, 0)
                    .take(count)
                    .eq(position.0[0])
            );
            assert_eq!(
                Packing::<4, 1>::mapped(list, &map),
                CellList::pack(position.mapped(&map))
            );
            let (from, to) = (cell(0), cell(count));
            assert_eq!(
                Packing::<4, 1>::mover(list, from)(to),
                CellList::pack(position.mover(from)(to))
            );
        }
    }
}
