//! A method's answer, as the solvers pass it on.

use super::{Plan, Proof, SumArgument, Timeline};
use crate::limits::Stop;
use crate::search::Outcome;

/// What one method of search hands back, before it is checked and given a status.
#[derive(Debug)]
pub(crate) struct Finding {
    pub plan: Option<Plan>,
    /// `None` if no plan exists.
    pub lower_bound: Option<u32>,
    pub proof: Proof,
    pub sum_bound: Option<(u64, SumArgument)>,
    pub stopped: Option<Stop>,
    pub timeline: Timeline,
}

impl Finding {
    /// A bound and no plan.
    pub fn bound(lower_bound: Option<u32>, proof: Proof) -> Self {
        Self {
            plan: None,
            lower_bound,
            proof,
            sum_bound: None,
            stopped: None,
            timeline: Timeline::default(),
        }
    }

    pub fn shortest(plan: Plan, proof: Proof) -> Self {
        let length = plan.length();
        Self {
            plan: Some(plan),
            ..Self::bound(Some(length), proof)
        }
    }

    pub fn stopped(reason: Stop, lower_bound: u32) -> Self {
        Self {
            stopped: Some(reason),
            ..Self::bound(Some(lower_bound), Proof::Search)
        }
    }

    pub fn of_search<State>(
        outcome: Outcome<State>,
        plan_of: impl FnOnce(Vec<State>) -> Plan,
    ) -> Self {
        match outcome {
            Outcome::Shortest(path) => Self::shortest(plan_of(path), Proof::Search),
            Outcome::Unsolvable => Self::bound(None, Proof::Search),
            Outcome::OverMaxMoves { lower_bound } => Self::bound(Some(lower_bound), Proof::Search),
            Outcome::Stopped {
                reason,
                lower_bound,
            } => Self::stopped(reason, lower_bound),
        }
    }
}
