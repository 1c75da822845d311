//! The public library, used as a program would use it.

mod checker;
mod engine;
mod proofs;
mod puzzles;
mod released;
mod sums;
