//! The two families of puzzle.

use super::setup::Setup;
use super::{JumpPuzzle, MapfPuzzle, Objective};
use crate::board::{Cell, Grid};

/// A puzzle of either family.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Puzzle {
    /// Pieces that move at once.
    Mapf(MapfPuzzle),
    /// Pieces that step and jump.
    Jump(JumpPuzzle),
}

impl Puzzle {
    /// The board.
    pub fn grid(&self) -> &Grid {
        &self.setup().grid
    }

    /// Where each piece starts.
    pub fn starts(&self) -> &[Cell] {
        &self.setup().starts
    }

    /// The goals, one for each piece.
    pub fn goals(&self) -> &[Cell] {
        &self.setup().goals
    }

    /// What is minimised. For steps and jumps, that is always the length.
    pub fn objective(&self) -> Objective {
        if let Self::Mapf(puzzle) = self {
            puzzle.objective()
        } else {
            Objective::Makespan
        }
    }

    /// For each piece, the number of the first piece of its kind.
    pub(crate) fn kind_numbers(&self) -> &[usize] {
        &self.setup().kinds
    }

    fn setup(&self) -> &Setup {
        match self {
            Self::Mapf(puzzle) => &puzzle.setup,
            Self::Jump(puzzle) => &puzzle.setup,
        }
    }
}

impl From<MapfPuzzle> for Puzzle {
    fn from(puzzle: MapfPuzzle) -> Self {
        Self::Mapf(puzzle)
    }
}

impl From<JumpPuzzle> for Puzzle {
    fn from(puzzle: JumpPuzzle) -> Self {
        Self::Jump(puzzle)
    }
}
