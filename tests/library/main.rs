//! The public library, used as a program would use it.

mod checker;
mod engine;
mod naive;
mod proofs;
mod puzzles;
mod released;
mod rules;
mod sums;
