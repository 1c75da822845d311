//! Whether a status, its figures and its plan agree.

use halfway_model::prelude::*;
use halfway_model::{Claim, MapfPuzzle, Plan, Puzzle, Status};

use super::Fault;

pub(super) fn check(puzzle: &Puzzle, claim: &Claim) -> Result<(), Fault> {
    let fault = |cause: String| Err(Fault::overall(cause));
    let status = claim.status;
    if claim.plan.is_some() != matches!(status, Status::Optimal | Status::Feasible) {
        let article = if claim.plan.is_some() { "a" } else { "no" };
        return fault(format!(
            "the status is {status}, but there is {article} plan"
        ));
    }
    if claim.lower_bound.is_none() != (status == Status::Unsolvable) {
        return fault(format!(
            "the status is {status}, but lower_bound is {}",
            shown(claim.lower_bound)
        ));
    }
    let objective = puzzle.objective();
    let is_misplaced = match claim.sum_lower_bound {
        Some(_) => status == Status::Unsolvable,
        None => status != Status::Unsolvable && objective.counts_sum(),
    };
    if is_misplaced {
        return fault(format!(
            "the status is {status}, but sum_lower_bound is {}",
            shown(claim.sum_lower_bound)
        ));
    }
    match (claim.sum_lower_bound, claim.sum_horizon) {
        (Some(_), _) if matches!(puzzle, Puzzle::Jump(_)) => {
            return fault(
                "there is a sum_lower_bound, but a jump puzzle has no sum of costs".into(),
            );
        }
        (None, Some(_)) => return fault("there is a sum_horizon, but no sum_lower_bound".into()),
        _ => {}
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
        return fault(format!(
            "length is {}, but the plan's is {length}",
            shown(claim.length)
        ));
    }
    if let Puzzle::Mapf(puzzle) = puzzle {
        check_arrival(puzzle, plan)?;
    }
    let (sum, is_optional) = (plan.sum_of_costs(), matches!(puzzle, Puzzle::Jump(_)));
    if claim.sum_of_costs.map_or(!is_optional, |it| it != sum) {
        return fault(format!(
            "sum_of_costs is {}, but the plan's is {sum}",
            shown(claim.sum_of_costs)
        ));
    }
    if let Some(horizon) = claim.sum_horizon.filter(|&horizon| horizon < length) {
        return fault(format!(
            "sum_horizon is {horizon}, but the plan's length is {length}"
        ));
    }
    check_sum_bound(plan, claim.sum_lower_bound.unwrap_or(0))?;
    check_bound(plan, claim.lower_bound)?;
    let mut figures = Vec::new();
    if objective.counts_length() {
        figures.push((
            "length",
            Some(length.into()),
            "lower_bound",
            claim.lower_bound.map(u64::from),
        ));
    }
    if objective.counts_sum() {
        figures.push((
            "sum_of_costs",
            claim.sum_of_costs,
            "sum_lower_bound",
            claim.sum_lower_bound,
        ));
    }
    if figures.iter().all(|(_, figure, _, bound)| figure == bound) != (status == Status::Optimal) {
        let words = figures.iter().map(|(key, figure, other, bound)| {
            format!(
                "{key} is {} and {other} is {}",
                shown(*figure),
                shown(*bound)
            )
        });
        return fault(format!(
            "the status is {status}, but {}",
            Vec::from_iter(words).join(", ")
        ));
    }
    Ok(())
}

/// A legal plan within the bound's horizon refutes any bound above its sum.
pub(super) fn check_sum_bound(plan: &Plan, bound: u64) -> Result<(), Fault> {
    match plan.sum_of_costs() {
        sum if sum < bound => Err(Fault::overall(format!(
            "sum_lower_bound is {bound}, but the plan's sum is only {sum}"
        ))),
        _ => Ok(()),
    }
}

/// The length is the first time at which all are on their goals.
pub(super) fn check_arrival(puzzle: &MapfPuzzle, plan: &Plan) -> Result<(), Fault> {
    let straggler = super::simultaneous::straggler(puzzle);
    let (arrival, length) = (
        plan.positions()
            .position(|position| straggler(position).is_none()),
        plan.length(),
    );
    match arrival.filter(|&time| time < length as usize) {
        Some(time) => Err(Fault::at(
            time,
            &[],
            format!("every piece is on its goal, but length is {length}"),
        )),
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
