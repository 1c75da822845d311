//! Agents that may take each other's goals.
//!
//! A `flow` finds the least makespan of each kind alone, and an `assignment` the least sum of its
//! distances. Both are bounds. Another assignment gives the planners a goal for each agent.

mod assignment;
mod flow;

use assignment::Candidates;
use flow::Flow;
use halfway_model::prelude::*;
use halfway_search::limits::{Budget, Stop};

use crate::heuristic::Nearest;
use crate::method::Incumbent;
use crate::problem::route::space_out;
use crate::problem::{Location, Problem, Route};

/// Where only the sum counts, a step outweighs any square of a distance.
const STEP_WEIGHT: u64 = 1 << 22;

pub struct Allotment {
    /// One for each agent, within the move bound. If the length counts, they are within its lower bound too.
    pub goals: Vec<Location>,
    /// Where the sum counts: the least sum of the like agents' distances, and the prices of the goals that prove it.
    pub least_steps: u64,
    pub prices: Vec<u32>,
    /// Where all are of one kind.
    pub plan: Option<Vec<Route>>,
}

/// `None` if the bounds alone settle the puzzle.
pub fn allot(
    problem: &Problem,
    incumbent: &Incumbent<'_>,
    budget: &Budget,
) -> Result<Option<Allotment>, Stop> {
    let (graph, goals) = (&*problem.graph, &problem.goals);
    let starts = Vec::from_iter(problem.starts.iter().map(|&it| graph.location(it)));
    let (kinds, objective) = (problem.like_agents(), incumbent.objective);
    let mut allotment = Allotment {
        goals: goals.clone(),
        least_steps: 0,
        prices: vec![0; goals.len()],
        plan: None,
    };
    if kinds.is_empty() {
        return Ok(Some(allotment));
    }
    let pick = |agents: &[usize], ends: &[Location]| {
        Vec::from_iter(agents.iter().map(|&agent| ends[agent]))
    };
    let (mut flow, mut nearest) = (
        Flow::new(graph, budget)?,
        Nearest::new(graph.locations(), budget)?,
    );
    for agents in &kinds {
        let ends = [pick(agents, &starts), pick(agents, goals)];
        let Some(routes) = flow.route(agents, &ends, &mut nearest, incumbent, budget)? else {
            return Ok(None);
        };
        allotment.plan = Some(routes).filter(|routes| routes.len() == starts.len());
    }
    drop(flow);
    // The flow goes from location to location, so it is a plan only where those are the states.
    if let Some(steps) = allotment.plan.take().filter(|_| graph.is_plain()) {
        let routes = Vec::from_iter(steps.into_iter().map(|it| graph.route(it)));
        let is_shortest = problem.rules.allows_following();
        let routes = allotment.plan.insert(space_out(routes, problem, budget)?);
        if is_shortest && !objective.counts_sum() {
            allotment.goals = routes.iter().filter_map(|it| graph.end_of(it)).collect();
            return Ok(Some(allotment));
        }
    }
    let farthest = if objective.counts_length() {
        incumbent.bound()
    } else {
        incumbent.sum_horizon().unwrap_or(u32::MAX)
    };
    // Squares share the way out evenly, so that agents have time to spare and need not pass each other.
    let weight = if objective.counts_length() {
        0
    } else {
        STEP_WEIGHT
    };
    for agents in &kinds {
        let mut candidates = Candidates::new(
            pick(agents, &starts),
            &pick(agents, goals),
            &mut nearest,
            budget,
        );
        let given = candidates.assign(farthest, &|steps| steps * (weight + steps))?;
        for (&agent, goal) in agents.iter().zip(given.goals) {
            allotment.goals[agent] = goals[agents[goal]];
        }
        if objective.counts_sum() {
            let shortest = candidates.assign(u32::MAX, &|steps| steps)?;
            if let Ok(prices) = shortest
                .prices
                .into_iter()
                .map(u32::try_from)
                .collect::<Result<Vec<_>, _>>()
            {
                agents
                    .iter()
                    .zip(prices)
                    .for_each(|(&goal, price)| allotment.prices[goal] = price);
                allotment.least_steps += shortest.cost;
            }
        }
    }
    Ok(Some(allotment))
}
