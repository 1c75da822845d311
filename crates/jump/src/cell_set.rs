//! A bitboard over the numbered cells of a board.

use std::hash::{Hash, Hasher};
use std::ops::{BitAnd, BitOr, BitXor, Not};

/// A set of up to `64 * WORDS` cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct CellSet<const WORDS: usize>([u64; WORDS]);

/// For each cell, another.
pub(super) type CellMap = [u8; 256];

/// A set that serves any board.
pub(super) type WideSet = CellSet<4>;

impl CellSet<1> {
    #[inline(always)]
    pub fn from_bits(bits: u64) -> Self {
        Self([bits])
    }

    #[inline(always)]
    pub fn bits(self) -> u64 {
        self.0[0]
    }
}

impl<const WORDS: usize> CellSet<WORDS> {
    pub const EMPTY: Self = Self([0; WORDS]);

    #[inline(always)]
    pub fn single(cell: usize) -> Self {
        Self(std::array::from_fn(|word| {
            u64::from(WORDS == 1 || word == cell / 64) << (cell % 64)
        }))
    }

    /// The same set in more words, or in fewer if it fits them.
    #[inline(always)]
    pub fn resized<const OTHER: usize>(self) -> CellSet<OTHER> {
        CellSet(std::array::from_fn(|word| {
            self.0.get(word).copied().unwrap_or(0)
        }))
    }

    #[inline(always)]
    pub fn contains(self, cell: usize) -> bool {
        self & Self::single(cell) != Self::EMPTY
    }

    #[inline(always)]
    pub fn mapped(self, map: &CellMap) -> Self {
        self.map(|cell| usize::from(map[cell % map.len()]))
            .collect()
    }

    /// Takes out the lowest cell, of which there must be one. Which word has it is anyone's guess,
    /// so this does not branch.
    #[inline(always)]
    pub fn take_lowest(&mut self) -> usize {
        let (mut cell, mut borrow) = (0, true);
        for word in &mut self.0 {
            cell += word.trailing_zeros() as usize & usize::from(borrow).wrapping_neg();
            let less;
            (less, borrow) = word.overflowing_sub(borrow.into());
            *word &= less;
        }
        cell
    }

    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| {
            combine(self.0[word], other.0[word])
        }))
    }
}

/// Takes the cells out, lowest first.
impl<const WORDS: usize> Iterator for CellSet<WORDS> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        (*self != Self::EMPTY).then(|| self.take_lowest())
    }

    /// A known limit gives these few cells the search's plain loop.
    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(64 * WORDS))
    }
}

impl<const WORDS: usize> FromIterator<usize> for CellSet<WORDS> {
    fn from_iter<I: IntoIterator<Item = usize>>(cells: I) -> Self {
        cells
            .into_iter()
            .fold(Self::EMPTY, |set, cell| set | Self::single(cell))
    }
}

/// Word by word: an array would hash its length too, and take the hasher's slower path for bytes.
impl<const WORDS: usize> Hash for CellSet<WORDS> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|&word| hasher.write_u64(word));
    }
}

macro_rules! word_by_word {
    ($($operator:ident $method:ident),*) => {$(
        impl<const WORDS: usize> $operator for CellSet<WORDS> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, u64::$method)
            }
        }
    )*};
}

word_by_word!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const WORDS: usize> Not for CellSet<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}
