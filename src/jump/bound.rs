//! A lower bound on the moves between any position and one end of the puzzle.

use super::assignment::Assignment;
use super::cell_set::CellSet;
use super::pattern_database::Table;
use super::position::Position;

pub(super) enum Bound<'a> {
    Assignment(Assignment),
    Levels(Table<'a>),
}

impl Bound<'_> {
    pub fn moves<const WORDS: usize, const PLANES: usize>(
        &self,
        position: &Position<WORDS, PLANES>,
    ) -> u32 {
        match self {
            Self::Assignment(assignment) => assignment.moves(position),
            Self::Levels(table) => table.moves(position.occupied()),
        }
    }

    /// Calls `visit` with each piece's cell, and those of its `destinations` that leave the bound at most
    /// `moves_left`. It is much quicker than asking for the bound after each move.
    pub fn for_each_piece<const WORDS: usize, const PLANES: usize>(
        &self,
        position: &Position<WORDS, PLANES>,
        moves_left: u32,
        destinations: &dyn Fn(usize) -> CellSet<WORDS>,
        visit: &mut dyn FnMut(usize, CellSet<WORDS>),
    ) {
        match self {
            Self::Assignment(assignment) => {
                assignment.for_each_piece(position, moves_left, destinations, visit)
            }
            Self::Levels(table) => {
                table.for_each_piece(position.occupied(), moves_left, destinations, visit)
            }
        }
    }
}
