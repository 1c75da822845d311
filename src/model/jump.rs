//! Puzzles of steps and jumps.

use super::setup::{PuzzleError, Setup, within_limit};
use crate::board::{Cell, Grid};

/// The lines along which pieces step and jump.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Directions {
    /// Up, down, left and right.
    #[default]
    Four,
    /// Those, up-right and down-left: the Chinese Checkers grid.
    Six,
    /// All four diagonals too: Halma.
    Eight,
}

impl Directions {
    /// The directions for 4, 6 or 8.
    pub fn from_count(count: u32) -> Option<Self> {
        [Self::Four, Self::Six, Self::Eight]
            .into_iter()
            .find(|directions| directions.count() == count)
    }

    /// 4, 6 or 8.
    pub fn count(self) -> u32 {
        match self {
            Self::Four => 4,
            Self::Six => 6,
            Self::Eight => 8,
        }
    }

    pub(crate) fn offsets(self) -> &'static [(i16, i16)] {
        &[
            (1, 0),
            (-1, 0),
            (0, 1),
            (0, -1),
            (1, -1),
            (-1, 1),
            (1, 1),
            (-1, -1),
        ][..self.count() as usize]
    }
}

/// Steps and jumps: in one move one piece steps to an empty neighbouring cell, or jumps straight
/// over one neighbouring piece onto the empty cell beyond.
///
/// Nothing is captured, and pieces of one kind are interchangeable. With chains, any run of jumps
/// by one piece is one move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JumpPuzzle {
    pub(super) setup: Setup,
    kinds: Vec<char>,
    directions: Directions,
    chains: bool,
}

impl JumpPuzzle {
    /// The most rows, and the most columns.
    pub const MAX_SIDE: u16 = 32;
    /// The most free cells.
    pub const MAX_CELLS: usize = 256;

    /// A puzzle with four directions and no chains. A piece of kind `kinds[i]`, an ASCII letter,
    /// starts on `starts[i]`, and any piece of that kind must end on `goals[i]`.
    pub fn new(
        grid: Grid,
        starts: Vec<Cell>,
        goals: Vec<Cell>,
        kinds: Vec<char>,
    ) -> Result<Self, PuzzleError> {
        within_limit("cells", grid.free_count(), Self::MAX_CELLS)?;
        if grid.has_arrows() {
            return Err(PuzzleError::Arrows);
        }
        if let Some(&kind) = kinds.iter().find(|kind| !kind.is_ascii_alphabetic()) {
            return Err(PuzzleError::BadKind(kind));
        }
        let setup = Setup::new(grid, starts, goals, Self::MAX_SIDE)?.with_kinds(&kinds)?;
        Ok(Self {
            setup,
            kinds,
            directions: Directions::Four,
            chains: false,
        })
    }

    /// The same puzzle with other directions.
    #[must_use]
    pub fn with_directions(self, directions: Directions) -> Self {
        Self { directions, ..self }
    }

    /// The same puzzle, with or without chains of jumps.
    #[must_use]
    pub fn with_chains(self, chains: bool) -> Self {
        Self { chains, ..self }
    }

    /// The board.
    pub fn grid(&self) -> &Grid {
        &self.setup.grid
    }

    /// Where each piece starts.
    pub fn starts(&self) -> &[Cell] {
        &self.setup.starts
    }

    /// The cells to fill: `goals()[i]` takes any piece of kind `kinds()[i]`.
    pub fn goals(&self) -> &[Cell] {
        &self.setup.goals
    }

    /// The kind of each piece.
    pub fn kinds(&self) -> &[char] {
        &self.kinds
    }

    /// Each kind once, in order.
    pub(crate) fn distinct_kinds(&self) -> Vec<char> {
        let mut kinds = self.kinds.clone();
        kinds.sort_unstable();
        kinds.dedup();
        kinds
    }

    /// The lines along which pieces move.
    pub fn directions(&self) -> Directions {
        self.directions
    }

    /// Whether a run of jumps is one move.
    pub fn chains(&self) -> bool {
        self.chains
    }
}
