//! Plain data: puzzles, which are valid by construction, and plans, options and solutions.

mod options;
mod plan;
mod puzzle;
mod solution;

pub use options::{Algorithm, Effort, Options};
pub use plan::Plan;
pub(crate) use plan::Rows;
pub use puzzle::{Directions, End, JumpPuzzle, MapfPuzzle, Puzzle, PuzzleError};
pub(crate) use solution::Finding;
pub use solution::{Claim, Proof, Solution, Stats, Status};
