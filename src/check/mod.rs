//! Replays plans against the rules, and checks the proofs of bounds.
//!
//! The checker works on cells and coordinates, and shares no move generation with the solvers.
//! [`claim`] shows that a plan is legal, and [`certificate`] that none is better.
//!
//! ```
//! use halfway::{Claim, Limits, Options, Puzzle, check};
//!
//! let puzzle = Puzzle::from(halfway::format::jump::read("start = 'aa.bb'\ngoal = 'bb.aa'".as_bytes())?);
//! let solution = halfway::solve(&puzzle, &Options::new())?;
//! let (certificate, mut claim) = (solution.certificate(), Claim::from(solution));
//! check::claim(&puzzle, &claim)?;
//! check::certificate(&puzzle, &claim, &certificate, &Limits::new())?;
//!
//! claim.lower_bound = Some(9);
//! assert!(check::certificate(&puzzle, &claim, &certificate, &Limits::new()).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod counting;
mod cut;
mod fault;
mod figures;
mod floor;
mod formula;
mod jumps;
mod proof;
mod search;
mod simultaneous;
mod sum;
mod trips;
mod unproved;

use crate::model::{Algorithm, Claim, Finding, JumpPuzzle, MapfPuzzle, Options, Plan, Puzzle};
pub use fault::Fault;
pub use proof::certificate;
pub use unproved::Unproved;

/// Checks that `plan` is legal and joins the starts to the goals.
pub fn plan(puzzle: &Puzzle, plan: &Plan) -> Result<(), Fault> {
    match puzzle {
        Puzzle::Mapf(puzzle) => simultaneous::check(puzzle, plan),
        Puzzle::Jump(puzzle) => jumps::check(puzzle, plan),
    }
}

/// Checks the plan of `claim`, if it has one, and that its status and figures agree with it.
pub fn claim(puzzle: &Puzzle, claim: &Claim) -> Result<(), Fault> {
    if let Some(claimed) = &claim.plan {
        plan(puzzle, claimed)?;
    }
    figures::check(puzzle, claim)
}

/// Checks that the algorithm of `options` can serve the puzzle's objective, and that any plan to start from is legal.
pub fn options(puzzle: &Puzzle, options: &Options) -> Result<(), Fault> {
    match puzzle {
        Puzzle::Mapf(puzzle) => mapf_options(puzzle, options),
        Puzzle::Jump(puzzle) => jump_options(puzzle, options),
    }
}

pub(crate) fn mapf_options(puzzle: &MapfPuzzle, options: &Options) -> Result<(), Fault> {
    if puzzle.objective().counts_sum() && options.algorithm != Algorithm::Auto {
        let (algorithm, objective) = (options.algorithm.name(), puzzle.objective().name());
        return Err(Fault::overall(format!(
            "the algorithm {algorithm} finds only the least makespan; {objective} needs auto"
        )));
    }
    options
        .start
        .iter()
        .try_for_each(|plan| simultaneous::check(puzzle, plan).map_err(Fault::in_start))
}

pub(crate) fn jump_options(puzzle: &JumpPuzzle, options: &Options) -> Result<(), Fault> {
    options
        .start
        .iter()
        .try_for_each(|plan| jumps::check(puzzle, plan).map_err(Fault::in_start))
}

/// A solver's check on its own work.
pub(crate) fn mapf_finding(puzzle: &MapfPuzzle, finding: &Finding) -> Result<(), Fault> {
    finding.plan.iter().try_for_each(|plan| {
        simultaneous::check(puzzle, plan)?;
        figures::check_arrival(puzzle, plan)?;
        finding
            .sum_bound
            .iter()
            .try_for_each(|(bound, _)| figures::check_sum_bound(plan, *bound))?;
        figures::check_bound(plan, finding.lower_bound)
    })
}

/// A solver's check on its own work.
pub(crate) fn jump_finding(puzzle: &JumpPuzzle, finding: &Finding) -> Result<(), Fault> {
    finding.plan.iter().try_for_each(|plan| {
        jumps::check(puzzle, plan)?;
        figures::check_bound(plan, finding.lower_bound)
    })
}
