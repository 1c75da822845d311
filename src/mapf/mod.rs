//! Solves puzzles in which pieces move at once, for the fewest steps (the makespan) or the least sum of costs.

mod instance;
mod joint;
mod many;
mod packing;
mod route;
mod rules;
mod small;
#[cfg(test)]
mod tests;
mod tidy;
mod timetable;

use web_time::Instant;

use crate::board::simd::Level;
use crate::check::{self, Fault};
use crate::model::{Algorithm, Effort, MapfPuzzle, Options, Solution};

/// Finds the best plan by the puzzle's [objective](crate::Objective), or as much as the limits in `options` allow.
///
/// # Errors
///
/// If [`check::options`] refuses them; or if the solver's plan fails its own check, which would be a bug in this crate.
pub fn solve(puzzle: &MapfPuzzle, options: &Options) -> Result<Solution, Fault> {
    solve_with(puzzle, options, Level::new())
}

fn solve_with(puzzle: &MapfPuzzle, options: &Options, level: Level) -> Result<Solution, Fault> {
    let began = Instant::now();
    check::mapf_options(puzzle, options)?;
    let (options, budget) = (&*options.fitted_to(puzzle.kind_numbers()), options.budget());
    let exact = match options.algorithm {
        Algorithm::Auto => small::solve(puzzle, options.limits.max_moves, &budget, level),
        Algorithm::Bfs | Algorithm::Bidirectional => Some(joint::solve(puzzle, options, &budget)),
    };
    let finding = match exact {
        Some(mut finding) => {
            if let (Effort::Tidy, Some(plan)) = (options.effort, &mut finding.plan) {
                tidy::plan(puzzle, plan, &budget);
            }
            finding
        }
        None => many::solve(puzzle, options, &budget, level),
    };
    check::mapf_finding(puzzle, &finding)?;
    Ok(Solution::new(
        finding,
        puzzle.objective(),
        options,
        &budget,
        began.elapsed(),
    ))
}
