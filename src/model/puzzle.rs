//! The two families of puzzle.

use std::fmt;

use super::Objective;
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
            puzzle.objective
        } else {
            Objective::Makespan
        }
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

/// Multi-agent path finding: in one step every piece waits or moves to one of its four neighbours.
///
/// No two pieces may end a step on one cell or exchange cells. Following and rotating are legal,
/// and a piece may leave its goal again. A plan's length is the first time at which every piece
/// stands on its own goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MapfPuzzle {
    setup: Setup,
    objective: Objective,
}

impl MapfPuzzle {
    /// The most rows, and the most columns.
    pub const MAX_SIDE: u16 = 2048;
    /// The most pieces.
    pub const MAX_PIECES: usize = 10_000;

    /// A puzzle in which piece `i` goes from `starts[i]` to `goals[i]`.
    pub fn new(grid: Grid, starts: Vec<Cell>, goals: Vec<Cell>) -> Result<Self, PuzzleError> {
        within_limit("pieces", starts.len(), Self::MAX_PIECES)?;
        Ok(Self {
            setup: Setup::new(grid, starts, goals, Self::MAX_SIDE)?,
            objective: Objective::Makespan,
        })
    }

    /// The same puzzle with another objective.
    #[must_use]
    pub fn with_objective(self, objective: Objective) -> Self {
        Self { objective, ..self }
    }

    /// What is minimised.
    pub fn objective(&self) -> Objective {
        self.objective
    }

    /// The board.
    pub fn grid(&self) -> &Grid {
        &self.setup.grid
    }

    /// Where each piece starts.
    pub fn starts(&self) -> &[Cell] {
        &self.setup.starts
    }

    /// Where each piece must end.
    pub fn goals(&self) -> &[Cell] {
        &self.setup.goals
    }
}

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
    setup: Setup,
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
        if kinds.len() != starts.len() {
            return Err(PuzzleError::CountsDiffer {
                starts: starts.len(),
                what: "kinds",
                count: kinds.len(),
            });
        }
        if let Some(&kind) = kinds.iter().find(|kind| !kind.is_ascii_alphabetic()) {
            return Err(PuzzleError::BadKind(kind));
        }
        let setup = Setup::new(grid, starts, goals, Self::MAX_SIDE)?;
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

/// A board with equally many starts and goals, each set on distinct free cells.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Setup {
    grid: Grid,
    starts: Vec<Cell>,
    goals: Vec<Cell>,
}

impl Setup {
    fn new(
        grid: Grid,
        starts: Vec<Cell>,
        goals: Vec<Cell>,
        max_side: u16,
    ) -> Result<Self, PuzzleError> {
        within_limit("columns", grid.width().into(), max_side.into())?;
        within_limit("rows", grid.height().into(), max_side.into())?;
        if starts.len() != goals.len() {
            return Err(PuzzleError::CountsDiffer {
                starts: starts.len(),
                what: "goals",
                count: goals.len(),
            });
        }
        for (end, cells) in [(End::Start, &starts), (End::Goal, &goals)] {
            for (piece, &cell) in cells.iter().enumerate() {
                if !grid.is_free(cell) {
                    return Err(PuzzleError::NotFree { piece, end, cell });
                }
                // Quadratic, but at the limit of pieces still only milliseconds.
                if cells[..piece].contains(&cell) {
                    let first = cells
                        .iter()
                        .position(|&other| other == cell)
                        .unwrap_or(piece);
                    return Err(PuzzleError::Shared {
                        pieces: [first, piece],
                        end,
                        cell,
                    });
                }
            }
        }
        Ok(Self {
            grid,
            starts,
            goals,
        })
    }
}

fn within_limit(what: &'static str, count: usize, limit: usize) -> Result<(), PuzzleError> {
    if count <= limit {
        Ok(())
    } else {
        Err(PuzzleError::OverLimit { what, count, limit })
    }
}

/// One end of a piece's journey.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// Where it starts.
    Start,
    /// Where it must end.
    Goal,
}

impl fmt::Display for End {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if *self == Self::Start {
            "start"
        } else {
            "goal"
        })
    }
}

/// Why a puzzle could not be made. Pieces are numbered from 0.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each field is")]
pub enum PuzzleError {
    /// The board or the number of pieces is too large.
    #[error("{count} {what} is past the limit of {limit} {what}")]
    OverLimit {
        what: &'static str,
        count: usize,
        limit: usize,
    },
    /// The lists that describe the pieces differ in length.
    #[error("there are {starts} starts but {count} {what}")]
    CountsDiffer {
        starts: usize,
        what: &'static str,
        count: usize,
    },
    /// A start or goal is blocked or off the board.
    #[error("the {end} of piece {piece}, {cell}, is not a free cell")]
    NotFree { piece: usize, end: End, cell: Cell },
    /// Two pieces have one start or one goal.
    #[error("pieces {} and {} have the same {end}, {cell}", pieces[0], pieces[1])]
    Shared {
        pieces: [usize; 2],
        end: End,
        cell: Cell,
    },
    /// A kind is not an ASCII letter.
    #[error("the kind {0:?} is not a letter from a to z or A to Z")]
    BadKind(char),
}
