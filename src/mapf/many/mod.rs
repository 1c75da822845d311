//! The tuned path for any number of agents on any board: a plan and a lower bound that close in
//! on each other.
//!
//! Plans come from `lacam` and `negotiation`. Bounds come from distances, `kinds`, `bottleneck`, `groups` and `satisfier`,
//! each with its proof: a planner's failure is never a bound. `sum` has the same for the sum of
//! costs. All post to the `incumbent`.

mod attempt;
mod bottleneck;
mod formula;
mod groups;
mod horizons;
mod incumbent;
mod kinds;
mod lacam;
mod method;
mod negotiation;
mod pibt;
mod policy;
mod portfolio;
mod preparation;
mod restriction;
mod rings;
mod routing;
mod satisfier;
mod sum;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::route::{makespan, plan_of, routes_of};
use super::tidy;
use crate::board::simd::Level;
use crate::limits::{Budget, Cancel};
use crate::model::{Effort, Finding, MapfPuzzle, Options};
use incumbent::Incumbent;
use preparation::{prepare, raise_first_bounds};

/// One part in this many of a time limit is kept for tidying a plan that is still unproved.
const TIDY_TIME_SHARE: u32 = 25;

/// A smaller puzzle, in agents times steps, is not worth more threads.
const LEAST_SIZE_FOR_THREADS: usize = 2000;

/// What building and checking the plan will take, which cannot be cut short.
const CLOSING_TIME_PER_CELL: Duration = Duration::from_nanos(15);

pub(super) fn solve(
    puzzle: &MapfPuzzle,
    options: &Options,
    budget: &Budget,
    level: Level,
) -> Finding {
    let mut finding = budget.timing(|| close_in(puzzle, options, budget, level));
    finding.timeline.cpu = Some(budget.cpu_time());
    finding
}

fn close_in(puzzle: &MapfPuzzle, options: &Options, budget: &Budget, level: Level) -> Finding {
    let tidies = options.effort == Effort::Tidy;
    let incumbent = Incumbent::new(puzzle, options, budget, Instant::now());
    raise_first_bounds(puzzle, &incumbent);
    // If any plan does not fit in memory, the portfolio will say so.
    let first = restriction::plan(puzzle, options, budget).ok().flatten();
    for plan in first.iter().chain(options.start.as_deref()) {
        let _ = incumbent.offer(routes_of(puzzle.grid(), plan));
    }
    let instance = match prepare(puzzle, options.threads, &incumbent, budget) {
        Ok(Some(instance)) => instance,
        other => {
            return Finding {
                stopped: other.err(),
                plan: first,
                ..incumbent.finish()
            };
        }
    };
    if let [alone] = &instance.agents[..] {
        let _ = incumbent.offer(vec![alone.direct_route(&instance.graph).collect()]);
    }

    let reserve = options
        .limits
        .time
        .filter(|_| tidies)
        .map_or(Duration::ZERO, |time| time / TIDY_TIME_SHARE);
    let is_small = instance.agents.len() * (incumbent.bound() as usize) < LEAST_SIZE_FOR_THREADS;
    let options = &options
        .clone()
        .threads(if is_small { 1 } else { options.threads });
    let stop = portfolio::run(
        &instance,
        &incumbent,
        options,
        level,
        &budget.phase(reserve, incumbent.settled()),
    );
    let stopped = (!incumbent.is_settled()).then_some(stop);
    let mut best = incumbent
        .routes()
        .map(Arc::unwrap_or_clone)
        .filter(|_| incumbent.sum().is_some());
    // A plan of the least sum has little left to tidy.
    if let Some(routes) = best
        .as_mut()
        .filter(|_| tidies && incumbent.sum() != Some(incumbent.sum_bound()))
    {
        let cells = (routes.len() as u32).saturating_mul(makespan(routes));
        // Tidying has one thread, so it gets the work of one.
        let work = budget.work_done() / options.threads as u64;
        tidy::routes(
            &instance,
            routes,
            work,
            &budget.phase(CLOSING_TIME_PER_CELL * cells, Cancel::new()),
        );
        let _ = incumbent.offer(routes.clone());
    }
    Finding {
        stopped,
        plan: best.map(|routes| plan_of(&instance.graph, &routes)),
        ..incumbent.finish()
    }
}
