//! A method's answer, as the solvers pass it on.

use halfway_search::NoPath;
use halfway_search::limits::Stop;

use super::{Plan, Proof};
use crate::solving::{SumArgument, Timeline};

/// What one method of search hands back, before it is checked and given a status.
#[derive(Debug)]
pub struct Finding {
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

    pub fn of_search<Path>(
        outcome: Result<Path, NoPath>,
        plan_of: impl FnOnce(Path) -> Plan,
    ) -> Self {
        // A bound on moves comes from 32 bits.
        match outcome {
            Ok(path) => Self::shortest(plan_of(path), Proof::Search),
            Err(NoPath::Unsolvable) => Self::bound(None, Proof::Search),
            Err(NoPath::OverMaxMoves { lower_bound }) => {
                Self::bound(Some(lower_bound as u32), Proof::Search)
            }
            Err(NoPath::Stopped {
                reason,
                lower_bound,
            }) => Self::stopped(reason, lower_bound as u32),
            Err(_) => Self::bound(Some(0), Proof::Search),
        }
    }
}
