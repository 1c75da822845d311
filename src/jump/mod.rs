//! Solves step-and-jump puzzles, for the fewest moves.

mod assignment;
mod bound;
mod cell_set;
mod ida_star;
mod layout;
mod matching;
mod packing;
mod pattern_database;
mod position;
mod ranking;
mod space;
mod symmetry;
#[cfg(test)]
mod tests;

use std::time::Instant;

use crate::board::simd::Level;
use crate::check::{self, Fault};
use crate::limits::Budget;
use crate::model::{Algorithm, JumpPuzzle, Objective, Options, Solution};

/// Finds a shortest plan, or as much as the limits in `options` allow.
///
/// # Errors
///
/// If [`check::options`] refuses them; or if the solver's plan fails its own check, which would be a bug in this crate.
pub fn solve(puzzle: &JumpPuzzle, options: &Options) -> Result<Solution, Fault> {
    solve_with(puzzle, options, Level::new())
}

fn solve_with(puzzle: &JumpPuzzle, options: &Options, level: Level) -> Result<Solution, Fault> {
    let began = Instant::now();
    check::jump_options(puzzle, options)?;
    let budget = Budget::new(&options.limits);
    let by_ida_star = match options.algorithm {
        Algorithm::Auto => ida_star::solve(puzzle, options, &budget, level),
        Algorithm::Bfs | Algorithm::Bidirectional => None,
    };
    let finding = by_ida_star.unwrap_or_else(|| space::solve(puzzle, options, &budget));
    check::jump_finding(puzzle, &finding)?;
    Ok(Solution::new(
        finding,
        Objective::Makespan,
        options,
        &budget,
        began.elapsed(),
    ))
}
