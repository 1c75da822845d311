//! What a solver found: its best plan, and what it has proved.

use std::fmt;
use std::time::Duration;

use super::{Algorithm, Certificate, Options, Plan, Proof};
use crate::limits::{Budget, Stop};
use crate::search::Outcome;

/// What is known about a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    /// The plan is proved shortest.
    Optimal,
    /// There is a plan, and a shorter one may exist.
    Feasible,
    /// The solver stopped before it found a plan.
    Unknown,
    /// It is proved that no plan lies within the move bound.
    OverMaxMoves,
    /// It is proved that no plan exists. Under a move bound, that is reported as `OverMaxMoves`.
    Unsolvable,
}

impl Status {
    pub(crate) const ALL: [Self; 5] =
        [Self::Optimal, Self::Feasible, Self::Unknown, Self::OverMaxMoves, Self::Unsolvable];

    /// The name that records use, such as `over_max_moves`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Optimal => "optimal",
            Self::Feasible => "feasible",
            Self::Unknown => "unknown",
            Self::OverMaxMoves => "over_max_moves",
            Self::Unsolvable => "unsolvable",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// What a solver spent.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The method asked for.
    pub algorithm: Algorithm,
    /// The seed.
    pub seed: u64,
    /// The threads allowed.
    pub threads: usize,
    /// States visited. Methods differ in what they count as one.
    pub states: u64,
    /// The most bytes held in search tables at one time.
    pub memory: usize,
    /// Wall time in all.
    pub time: Duration,
    /// When the first plan was found, from solvers that improve a plan over time.
    pub first_plan_time: Option<Duration>,
    /// When the answer was proved, from the same solvers.
    pub proved_time: Option<Duration>,
}

/// A solver's answer. Its plan has passed the [checker](crate::check).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub struct Solution {
    /// What is known.
    pub status: Status,
    /// The best plan, if the status is optimal or feasible.
    pub plan: Option<Plan>,
    /// No plan is shorter than this. It is `None` only if the status is unsolvable.
    pub lower_bound: Option<u32>,
    /// The argument for the lower bound, or for there being no plan.
    pub proof: Proof,
    /// The limit that left the puzzle undecided, if one did.
    pub stopped: Option<Stop>,
    /// What the solver spent.
    pub stats: Stats,
}

impl Solution {
    /// The number of moves in the best plan.
    pub fn length(&self) -> Option<u32> {
        self.plan.as_ref().map(Plan::length)
    }

    /// The proofs of its bounds, for [`check::certificate`](crate::check::certificate).
    pub fn certificate(&self) -> Certificate {
        self.proof.clone().into()
    }

    /// The one place where a status is decided.
    pub(crate) fn new(finding: Finding, options: &Options, budget: &Budget, time: Duration) -> Self {
        let max_moves = options.limits.max_moves;
        let plan = finding.plan.filter(|plan| max_moves.is_none_or(|max_moves| plan.length() <= max_moves));
        // With a move bound, "unsolvable" is reported as "none within it", whichever was proved.
        let lower_bound = finding.lower_bound.or(max_moves.and_then(|max_moves| max_moves.checked_add(1)));
        let status = match (&plan, lower_bound) {
            (_, None) => Status::Unsolvable,
            (Some(plan), Some(bound)) if plan.length() == bound => Status::Optimal,
            (Some(_), _) => Status::Feasible,
            (None, Some(bound)) if max_moves.is_some_and(|max_moves| bound > max_moves) => Status::OverMaxMoves,
            (None, _) => Status::Unknown,
        };
        let stats = Stats {
            algorithm: options.algorithm,
            seed: options.seed,
            threads: options.threads,
            states: budget.states(),
            memory: budget.memory_peak(),
            time,
            first_plan_time: finding.first_plan_time,
            proved_time: finding.proved_time,
        };
        let stopped = finding.stopped.filter(|_| matches!(status, Status::Feasible | Status::Unknown));
        Self { status, plan, lower_bound, proof: finding.proof, stopped, stats }
    }
}

/// What one method of search hands back, before it is checked and given a status.
#[derive(Debug)]
pub(crate) struct Finding {
    pub plan: Option<Plan>,
    /// `None` if no plan exists.
    pub lower_bound: Option<u32>,
    pub proof: Proof,
    pub stopped: Option<Stop>,
    pub first_plan_time: Option<Duration>,
    pub proved_time: Option<Duration>,
}

impl Finding {
    /// A bound and no plan.
    pub fn bound(lower_bound: Option<u32>, proof: Proof) -> Self {
        Self { plan: None, lower_bound, proof, stopped: None, first_plan_time: None, proved_time: None }
    }

    pub fn shortest(plan: Plan, proof: Proof) -> Self {
        let length = plan.length();
        Self { plan: Some(plan), ..Self::bound(Some(length), proof) }
    }

    pub fn stopped(reason: Stop, lower_bound: u32) -> Self {
        Self { stopped: Some(reason), ..Self::bound(Some(lower_bound), Proof::Search) }
    }

    pub fn of_search<State>(outcome: Outcome<State>, plan_of: impl FnOnce(Vec<State>) -> Plan) -> Self {
        match outcome {
            Outcome::Shortest(path) => Self::shortest(plan_of(path), Proof::Search),
            Outcome::Unsolvable => Self::bound(None, Proof::Search),
            Outcome::OverMaxMoves { lower_bound } => Self::bound(Some(lower_bound), Proof::Search),
            Outcome::Stopped { reason, lower_bound } => Self::stopped(reason, lower_bound),
        }
    }
}

/// What a record says about its puzzle, none of it checked yet.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Claim {
    /// The status.
    pub status: Status,
    /// The plan.
    pub plan: Option<Plan>,
    /// The plan's length.
    pub length: Option<u32>,
    /// The lower bound.
    pub lower_bound: Option<u32>,
    /// The plan's sum of costs.
    pub sum_of_costs: Option<u64>,
}

impl From<Solution> for Claim {
    fn from(solution: Solution) -> Self {
        let (length, Solution { status, plan, lower_bound, .. }) = (solution.length(), solution);
        Self { status, length, lower_bound, sum_of_costs: plan.as_ref().map(Plan::sum_of_costs), plan }
    }
}
