//! Plain data: puzzles, which are valid by construction, and plans, options and solutions.

mod options;
mod plan;
mod proof;
mod puzzle;
mod solution;

pub use options::{Algorithm, Effort, Options};
pub use plan::Plan;
pub(crate) use plan::Rows;
pub use proof::{Certificate, Proof};
pub use puzzle::{Directions, End, JumpPuzzle, MapfPuzzle, Puzzle, PuzzleError};
pub(crate) use solution::Finding;
pub use solution::{Claim, Solution, Stats, Status};
