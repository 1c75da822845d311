//! Whether a status, its figures and its plan agree.

use super::Fault;
use crate::model::{Claim, MapfPuzzle, Plan, Puzzle, Status};

pub(super) fn check(puzzle: &Puzzle, claim: &Claim) -> Result<(), Fault> {
    let fault = |cause: String| Err(Fault::overall(cause));
    let status = claim.status;
    if claim.plan.is_some() != matches!(status, Status::Optimal | Status::Feasible) {
        let article = if claim.plan.is_some() { "a" } else { "no" };
        return fault(format!("the status is {status}, but there is {article} plan"));
    }
    if claim.lower_bound.is_none() != (status == Status::Unsolvable) {
        return fault(format!("the status is {status}, but lower_bound is {}", shown(claim.lower_bound)));
    }
    let Some(plan) = &claim.plan else {
        return match (claim.length, claim.sum_of_costs) {
            (None, None) => Ok(()),
            (Some(length), _) => fault(format!("length is {length}, but there is no plan")),
            (_, Some(sum)) => fault(format!("sum_of_costs is {sum}, but there is no plan")),
        };
    };
    let length = plan.length();
    if claim.length != Some(length) {
        return fault(format!("length is {}, but the plan's is {length}", shown(claim.length)));
    }
    if let Puzzle::Mapf(puzzle) = puzzle {
        check_arrival(puzzle, plan)?;
        let sum = plan.sum_of_costs();
        if claim.sum_of_costs != Some(sum) {
            return fault(format!("sum_of_costs is {}, but the plan's is {sum}", shown(claim.sum_of_costs)));
        }
    }
    check_bound(plan, claim.lower_bound)?;
    if (claim.lower_bound == Some(length)) != (status == Status::Optimal) {
        return fault(format!(
            "the status is {status}, but length is {length} and lower_bound is {}",
            shown(claim.lower_bound)
        ));
    }
    Ok(())
}

/// The length is the first time at which all are on their goals.
pub(super) fn check_arrival(puzzle: &MapfPuzzle, plan: &Plan) -> Result<(), Fault> {
    let (arrival, length) = (plan.positions().position(|position| position == puzzle.goals()), plan.length());
    match arrival.filter(|&time| time < length as usize) {
        Some(time) => Err(Fault::at(time, &[], format!("every piece is on its goal, but length is {length}"))),
        None => Ok(()),
    }
}

/// A legal plan refutes any bound above its length.
pub(super) fn check_bound(plan: &Plan, lower_bound: Option<u32>) -> Result<(), Fault> {
    if lower_bound.is_some_and(|bound| bound <= plan.length()) {
        return Ok(());
    }
    Err(Fault::overall(format!(
        "lower_bound is {}, but the plan's length is only {}",
        shown(lower_bound),
        plan.length()
    )))
}

fn shown(figure: Option<impl ToString>) -> String {
    figure.map_or_else(|| "null".into(), |figure| figure.to_string())
}
