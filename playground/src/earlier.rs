//! Goes on from an earlier answer, so that a second search never ends with less.

use std::time::Duration;

use halfway::format::record::Record;
use halfway::{Claim, Objective, Options, Solution, check};
use halfway_format::frontend::prelude::*;

/// A record whose bounds, if it has any, are proved.
pub struct Earlier(Record);

impl Earlier {
    /// Nothing is taken from a faulty record.
    pub fn new(record: Record) -> Self {
        Self(match check::claim(&record.puzzle, &record.claim) {
            Ok(()) => record,
            Err(_) => Record::unsolved(record.puzzle),
        })
    }

    /// On the length, and on the sum of costs whatever the length of the plan.
    pub fn bounds(&self) -> (u32, u64) {
        let claim = &self.0.claim;
        let sum_bound = (claim.sum_lower_bound).filter(|_| claim.sum_horizon.is_none());
        (claim.lower_bound.unwrap_or(0), sum_bound.unwrap_or(0))
    }

    /// Searches from its plan, and keeps each of its bounds that stays the better, with that bound's proof.
    pub fn improve(&self, options: Options) -> Result<Solution, check::Fault> {
        let Record { puzzle, claim, .. } = &self.0;
        let options = (claim.plan.clone().into_iter()).fold(options, Options::start_from);
        let fresh = halfway::solve(puzzle, &options)?;
        let Some(Ok(certificate)) = self.0.certificate.clone() else {
            return Ok(fresh);
        };
        // The fresh plan is no worse than the earlier one, so only the bounds differ.
        let mut earlier = fresh.clone();
        (earlier.lower_bound, earlier.proof) = (claim.lower_bound, certificate.lower_bound);
        earlier.stats.time = Duration::ZERO;
        if let Some(bound) = &mut earlier.sum_bound
            && let Some(proved) = claim.sum_lower_bound.zip(certificate.sum_lower_bound)
            && bound.horizon.unwrap_or(u32::MAX) <= claim.sum_horizon.unwrap_or(u32::MAX)
        {
            (bound.value, bound.proof) = proved;
        }
        let floor = match &earlier.sum_bound {
            Some(bound) if Some(bound.value) == claim.sum_lower_bound => bound.value,
            Some(_) => 0,
            None => claim.lower_bound.unwrap_or(0).into(),
        };
        let mut best = fresh.or_earlier(earlier, puzzle.objective());
        for milestone in &mut best.stats.history {
            milestone.bound = milestone.bound.max(floor);
        }
        Ok(best)
    }

    /// Whether a `later` claim that goes on from it has gained nothing by the puzzle's objective.
    pub fn is_as_good_as(&self, later: &Claim) -> bool {
        let objective = self.0.puzzle.objective();
        let figures = |claim: &Claim| {
            (
                claim.status,
                (objective != Objective::SumOfCosts).then_some((claim.length, claim.lower_bound)),
                (objective != Objective::Makespan)
                    .then_some((claim.sum_of_costs, claim.sum_lower_bound)),
            )
        };
        self.0.certificate.is_some() && figures(&self.0.claim) == figures(later)
    }
}
