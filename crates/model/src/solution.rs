//! What a solver found: its best plan, and what it has proved.

use std::fmt;
use std::time::Duration;

use halfway_search::limits::{Budget, Stop};

use super::{Certificate, Layers, Objective, Plan, Proof, Stats, SumProof};
use crate::prelude::*;
use crate::solving::{Finding, Settings, SumArgument};

/// What is known about a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    /// The plan is proved best, by the puzzle's [`Objective`].
    Optimal,
    /// There is a plan, and a better one may exist.
    Feasible,
    /// The solver stopped before it found a plan.
    Unknown,
    /// It is proved that no plan lies within the move bound.
    OverMaxMoves,
    /// It is proved that no plan exists. Under a move bound, that is reported as `OverMaxMoves`.
    Unsolvable,
}

impl Status {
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

/// What the other crates also ask of a [`Status`].
#[easy_ext::ext(StatusExt)]
pub impl Status {
    const ALL: [Status; 5] = [
        Self::Optimal,
        Self::Feasible,
        Self::Unknown,
        Self::OverMaxMoves,
        Self::Unsolvable,
    ];
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// A lower bound on the sum of costs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SumBound {
    /// No plan has a smaller sum.
    pub value: u64,
    /// If there is one, the bound holds only for plans of at most this many steps.
    pub horizon: Option<u32>,
    /// The argument for it.
    pub proof: SumProof,
}

/// A solver's answer. Its plan has passed the checker.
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
    /// Where the objective has the sum of costs, unless the status is unsolvable.
    pub sum_bound: Option<SumBound>,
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

    /// The proofs of its bounds, for `check::certificate`.
    pub fn certificate(&self) -> Certificate {
        Certificate {
            lower_bound: self.proof.clone(),
            sum_lower_bound: self.sum_bound.as_ref().map(|it| it.proof.clone()),
        }
    }

    /// The better plan and the better bounds of two answers to one puzzle under one move bound, of which this is the later.
    pub fn or_earlier(mut self, earlier: Self, objective: Objective) -> Self {
        self.stats.time += earlier.stats.time;
        if self.stopped.is_none() {
            return self;
        }
        self.plan = better_plan(self.plan, earlier.plan, objective);
        if earlier.lower_bound > self.lower_bound {
            (self.lower_bound, self.proof) = (earlier.lower_bound, earlier.proof);
        }
        // A bound for plans up to some length holds for the shorter ones too.
        let horizons = self
            .sum_bound
            .iter()
            .chain(&earlier.sum_bound)
            .filter_map(|bound| bound.horizon);
        let horizon = objective.sum_horizon(self.length(), horizons.min());
        let best = self
            .sum_bound
            .into_iter()
            .chain(earlier.sum_bound)
            .max_by_key(|bound| bound.value);
        self.sum_bound = best.map(|bound| SumBound { horizon, ..bound });
        self.decide(objective, None)
    }

    /// The one place where a status is decided.
    fn decide(mut self, objective: Objective, max_moves: Option<u32>) -> Self {
        let sum_bound = self.sum_bound.as_ref().map_or(0, |bound| bound.value);
        self.status = match (&self.plan, self.lower_bound) {
            (_, None) => Status::Unsolvable,
            (Some(plan), Some(bound))
                if cost_of(plan, objective) == objective.cost(bound, sum_bound) =>
            {
                Status::Optimal
            }
            (Some(_), _) => Status::Feasible,
            (None, Some(bound)) if max_moves.is_some_and(|max_moves| bound > max_moves) => {
                Status::OverMaxMoves
            }
            (None, _) => Status::Unknown,
        };
        self.stopped = self
            .stopped
            .filter(|_| matches!(self.status, Status::Feasible | Status::Unknown));
        self
    }
}

/// What the other crates also ask of a [`Solution`].
#[easy_ext::ext(SolutionExt)]
pub impl Solution {
    /// What it claims, but for the plan itself, which may be too large to copy.
    fn figures(&self) -> Claim {
        Claim {
            status: self.status,
            plan: None,
            length: self.length(),
            lower_bound: self.lower_bound,
            sum_of_costs: self.plan.as_ref().map(Plan::sum_of_costs),
            sum_lower_bound: self.sum_bound.as_ref().map(|it| it.value),
            sum_horizon: self.sum_bound.as_ref().and_then(|it| it.horizon),
        }
    }

    fn of_finding(
        finding: Finding,
        objective: Objective,
        options: &Settings,
        budget: &Budget,
        time: Duration,
    ) -> Self {
        let Finding {
            plan,
            lower_bound,
            proof,
            sum_bound,
            stopped,
            timeline,
        } = finding;
        let max_moves = options.max_moves();
        let plans = [plan, options.start.as_deref().cloned()];
        let [found, given] = plans
            .map(|plan| plan.filter(|plan| max_moves.is_none_or(|most| plan.length() <= most)));
        let plan = better_plan(found, given, objective);
        // With a move bound, "unsolvable" is reported as "none within it", whichever was proved.
        let lower_bound = lower_bound.or(max_moves.and_then(|max_moves| max_moves.checked_add(1)));
        let sum_bound = lower_bound.filter(|_| objective.counts_sum()).map(|_| {
            let (value, argument) = sum_bound.unwrap_or((0, SumArgument::DISTANCES));
            let horizon = objective.sum_horizon(plan.as_ref().map(Plan::length), max_moves);
            SumBound {
                value,
                horizon,
                proof: SumProof(argument),
            }
        });
        let layers = budget.layers();
        let stats = Stats {
            algorithm: options.algorithm,
            seed: options.seed,
            threads: options.threads,
            states: layers
                .as_ref()
                .map_or(budget.states(), |ends| ends.iter().flatten().sum()),
            memory: budget.memory_peak(),
            time,
            first_plan_time: timeline.first_plan,
            proved_time: timeline.proved,
            cpu_time: timeline.cpu,
            history: timeline.history,
            layers: layers.map(|[forward, backward]| Layers { forward, backward }),
        };
        Self {
            status: Status::Unknown,
            plan,
            lower_bound,
            proof,
            sum_bound,
            stopped,
            stats,
        }
        .decide(objective, max_moves)
    }
}

fn cost_of(plan: &Plan, objective: Objective) -> (u32, u64) {
    objective.cost(
        plan.length(),
        if objective.counts_sum() {
            plan.sum_of_costs()
        } else {
            0
        },
    )
}

/// Of two that are as good, the first.
fn better_plan(first: Option<Plan>, second: Option<Plan>, objective: Objective) -> Option<Plan> {
    match (first, second) {
        (Some(first), Some(second)) => Some(std::cmp::min_by_key(first, second, |plan| {
            cost_of(plan, objective)
        })),
        (first, second) => first.or(second),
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
    /// The lower bound on the sum of costs.
    pub sum_lower_bound: Option<u64>,
    /// The most steps of the plans that that bound holds for.
    pub sum_horizon: Option<u32>,
}

/// What the other crates also ask of a [`Claim`].
#[easy_ext::ext(ClaimExt)]
pub impl Claim {
    /// A claim with no plan and no figures.
    fn of_status(status: Status) -> Self {
        Self {
            status,
            plan: None,
            length: None,
            lower_bound: None,
            sum_of_costs: None,
            sum_lower_bound: None,
            sum_horizon: None,
        }
    }
}

impl From<Solution> for Claim {
    fn from(solution: Solution) -> Self {
        let figures = solution.figures();
        Self {
            plan: solution.plan,
            ..figures
        }
    }
}

#[test]
fn a_retry_loses_neither_the_plan_nor_the_bound() {
    let stopped = |length: Option<usize>, bound| {
        let plan = length.map(|length| Plan::new(vec![[crate::Cell::default()]; length + 1]));
        let finding = Finding {
            plan,
            ..Finding::stopped(Stop::Time, bound)
        };
        Solution::of_finding(
            finding,
            Objective::Makespan,
            crate::Options::new().settings(),
            &Budget::new(&halfway_search::Limits::new()),
            Duration::ZERO,
        )
    };
    let best = |first, retry: Solution| {
        Some(retry.or_earlier(first, Objective::Makespan))
            .map(|it| (it.status, it.length(), it.lower_bound))
    };
    assert_eq!(
        best(stopped(Some(9), 4), stopped(None, 4)),
        Some((Status::Feasible, Some(9), Some(4)))
    );
    assert_eq!(
        best(stopped(Some(9), 4), stopped(Some(12), 5)),
        Some((Status::Feasible, Some(9), Some(5)))
    );
    assert_eq!(
        best(stopped(None, 6), stopped(Some(8), 5)),
        Some((Status::Feasible, Some(8), Some(6)))
    );
    assert_eq!(
        best(stopped(Some(7), 5), stopped(None, 7)),
        Some((Status::Optimal, Some(7), Some(7)))
    );
}
