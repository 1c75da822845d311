//! Numbers positions, for the search's dense store.
//!
//! A set of cells `c1 < c2 < ...` has the rank `C(c1, 1) + C(c2, 2) + ...`, which numbers the sets of one
//! size without gaps. No move changes the size of a plane, and the planes' ranks are the digits of one number.

use halfway_model::JumpPuzzle;
use halfway_search::Ranking;

use super::cell_set::CellSet;
use super::packing::Packing;
use super::position::Position;

/// No memory holds a store for more.
const MAX_RANKS: u64 = 1 << 44;

pub(super) struct Combinations<const WORDS: usize, const PLANES: usize> {
    cells: usize,
    /// `terms[i][c]` is `C(c, i + 1)`, or `u64::MAX` if that is less.
    terms: Vec<[u64; JumpPuzzle::MAX_CELLS + 1]>,
    /// For each plane, its number of pieces and of ranks.
    planes: [(usize, u64); PLANES],
    count: u64,
}

impl<const WORDS: usize, const PLANES: usize> Combinations<WORDS, PLANES> {
    /// `None` if the positions like `sample` are too many.
    pub fn new(cells: usize, sample: &Position<WORDS, PLANES>) -> Option<Self> {
        let sizes = sample.0.map(Iterator::count);
        let mut terms = vec![[0u64; _]; sizes.into_iter().max()?];
        for index in 0..terms.len() {
            for cell in 0..cells {
                let with_cell = index.checked_sub(1).map_or(1, |fewer| terms[fewer][cell]);
                terms[index][cell + 1] = terms[index][cell].saturating_add(with_cell);
            }
        }
        let planes = sizes.map(|size| {
            (
                size,
                size.checked_sub(1).map_or(1, |last| terms[last][cells]),
            )
        });
        let count = planes
            .iter()
            .try_fold(1u64, |count, &(_, ranks)| count.checked_mul(ranks))?;
        (count <= MAX_RANKS).then_some(Self {
            cells,
            terms,
            planes,
            count,
        })
    }
}

impl<const WORDS: usize, const PLANES: usize, State: Packing<WORDS, PLANES>> Ranking<State>
    for Combinations<WORDS, PLANES>
{
    fn count(&self) -> u64 {
        self.count
    }

    #[inline(always)]
    fn rank(&self, state: &State) -> u64 {
        self.planes
            .into_iter()
            .enumerate()
            .fold(0, |rank, (plane, (size, ranks))| {
                rank * ranks
                    + self.terms[..size]
                        .iter()
                        .zip(state.cells(plane))
                        .map(|(terms, cell)| terms[cell])
                        .sum::<u64>()
            })
    }

    #[inline(always)]
    fn unrank(&self, mut rank: u64) -> State {
        let mut position = Position([CellSet::EMPTY; PLANES]);
        for (plane, (size, ranks)) in position.0.iter_mut().zip(self.planes).rev() {
            let mut rest = rank;
            if PLANES > 1 {
                (rank, rest) = (rank / ranks, rank % ranks);
            }
            // The store asks in order of rank, so these loops run much as they did the last time.
            let mut cell = self.cells;
            for terms in self.terms[..size].iter().rev() {
                cell = terms[..cell]
                    .iter()
                    .rposition(|&term| term <= rest)
                    .unwrap_or(0);
                rest -= terms[cell];
                *plane = *plane | CellSet::single(cell);
            }
        }
        State::pack(position)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_number_positions_without_gaps_or_repeats() {
        for (cells, sizes, count) in [
            (70, [3, 0], 54_740),
            (9, [9, 4], 126),
            (130, [1, 2], 130 * 8385),
        ] {
            let ranking = Combinations::new(
                cells,
                &Position::<4, 2>(sizes.map(|size| (0..size).collect())),
            )
            .unwrap();
            assert_eq!(ranking.count, count);
            for rank in 0..count {
                let position: Position<4, 2> = ranking.unrank(rank);
                assert_eq!(
                    (position.0.map(Iterator::count), ranking.rank(&position)),
                    (sizes, rank)
                );
            }
        }
        assert!(Combinations::new(256, &Position::<4, 1>([(0..100).collect()])).is_none());
    }
}
