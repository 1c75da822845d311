//! Plain data: puzzles, which are valid by construction, and plans, options and solutions.

mod finding;
mod jump;
mod jump_rules;
mod mapf;
mod objective;
mod options;
mod plan;
mod proof;
mod puzzle;
mod setup;
mod solution;
mod stats;

pub(crate) use finding::Finding;
pub use jump::JumpPuzzle;
pub use jump_rules::{Directions, Jumps, Way};
pub use mapf::MapfPuzzle;
pub use objective::Objective;
pub use options::{Algorithm, Effort, Options};
pub use plan::Plan;
pub(crate) use plan::Rows;
pub use proof::{Certificate, Proof, SumProof};
pub(crate) use proof::{SumArgument, Toll};
pub use puzzle::Puzzle;
pub use setup::{End, PuzzleError};
pub use solution::{Claim, Solution, Status, SumBound};
pub(crate) use stats::Timeline;
pub use stats::{Layers, Milestone, Stats};
