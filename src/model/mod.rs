//! Plain data: puzzles, which are valid by construction, and plans, options and solutions.

mod finding;
mod objective;
mod options;
mod plan;
mod proof;
mod puzzle;
mod solution;
mod stats;

pub(crate) use finding::Finding;
pub use objective::Objective;
pub use options::{Algorithm, Effort, Options};
pub use plan::Plan;
pub(crate) use plan::Rows;
pub use proof::{Certificate, Proof, SumProof};
pub(crate) use proof::{SumArgument, Toll};
pub use puzzle::{Directions, End, JumpPuzzle, MapfPuzzle, Puzzle, PuzzleError};
pub use solution::{Claim, Solution, Status, SumBound};
pub(crate) use stats::Timeline;
pub use stats::{Milestone, Stats};
