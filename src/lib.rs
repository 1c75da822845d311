//! Provably shortest plans for pieces on a board, and for any state space.
//!
//! - [`mapf`]: pieces that move at once, as in multi-agent path finding and UVa 1601.
//! - [`jump`]: pieces that step and jump, as in Halma, Chinese Checkers and POJ 1198.
//! - [`search`]: the engine under both, for a state space of your own.
//!
//! ```
//! use halfway::{Cell, Grid, MapfPuzzle, Options, Status};
//!
//! // Two pieces must change places, and there is one niche to step into.
//! let grid = Grid::from_rows(&[
//!     "##.##",
//!     ".....",
//! ]);
//! let (left, right) = (Cell::new(0, 1), Cell::new(4, 1));
//! let puzzle = MapfPuzzle::new(grid, vec![left, right], vec![right, left])?;
//!
//! let solution = halfway::mapf::solve(&puzzle, &Options::new())?;
//! assert_eq!(solution.status, Status::Optimal);
//! assert_eq!(solution.length(), Some(6));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Status::Optimal`] and [`Status::Unsolvable`] are proofs, and every plan has passed [`check`]
//! before it is returned. [`format`](mod@format) reads puzzles and records, [`render`] writes
//! plans out as text and pictures, and [`generate`] makes test data.

mod bits;
mod board;
pub mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod debug;
pub mod format;
pub mod generate;
pub mod jump;
mod limits;
pub mod mapf;
mod model;
mod prefetch;
pub mod render;
pub mod search;

use debug::debug_as_display;

pub use board::{Arrow, Cell, Grid, GridError};
pub use limits::{Cancel, Limits, Stop};
pub use model::{
    Algorithm, Certificate, Claim, Directions, Effort, End, JumpPuzzle, Jumps, Layers, MapfPuzzle,
    Milestone, Objective, Options, Plan, Proof, Puzzle, PuzzleError, Solution, Stats, Status,
    SumBound, SumProof, Way,
};
pub use search::Progress;

/// Solves a puzzle of either family, by [`mapf::solve`] or [`jump::solve`].
///
/// # Errors
///
/// If [`check::options`] refuses them; or if the solver's plan fails its own check, which would be a bug in this crate.
pub fn solve(puzzle: &Puzzle, options: &Options) -> Result<Solution, check::Fault> {
    match puzzle {
        Puzzle::Mapf(puzzle) => mapf::solve(puzzle, options),
        Puzzle::Jump(puzzle) => jump::solve(puzzle, options),
    }
}

/// Runs the README's program as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
