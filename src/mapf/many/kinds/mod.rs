//! Agents that may take each other's goals.
//!
//! A `flow` finds the least makespan of each kind alone, and an `assignment` the least sum of its
//! distances. Both are bounds. Another assignment gives the planners a goal for each agent.

mod assignment;
mod flow;

use super::incumbent::Incumbent;
use crate::board::{Explorer, Graph, Node};
use crate::limits::{Budget, Stop};
use crate::mapf::instance::like_agents;
use crate::mapf::route::{Route, end_of, space_out};
use crate::mapf::rules::Rules;
use crate::model::MapfPuzzle;
use assignment::Candidates;
use flow::Flow;

pub(super) struct Allotment {
    /// One for each agent, within the move bound. If the length counts, they are within its lower bound too.
    pub goals: Vec<Node>,
    /// Where the sum counts: the least sum of the like agents' distances, and the prices of the goals that prove it.
    pub least_steps: u64,
    pub prices: Vec<u32>,
    /// Where all are of one kind.
    pub plan: Option<Vec<Route>>,
}

/// `None` if the bounds alone settle the puzzle.
pub(super) fn allot(
    graph: &Graph,
    puzzle: &MapfPuzzle,
    incumbent: &Incumbent<'_>,
    budget: &Budget,
) -> Result<Option<Allotment>, Stop> {
    let (starts, goals) = (
        graph.nodes_of(puzzle.starts()),
        graph.nodes_of(puzzle.goals()),
    );
    let (kinds, objective) = (like_agents(puzzle), puzzle.objective());
    let mut allotment = Allotment {
        goals: goals.clone(),
        least_steps: 0,
        prices: vec![0; goals.len()],
        plan: None,
    };
    if kinds.is_empty() {
        return Ok(Some(allotment));
    }
    let pick =
        |agents: &[usize], ends: &[Node]| Vec::from_iter(agents.iter().map(|&agent| ends[agent]));
    let (mut flow, mut explorer) = (Flow::new(graph, budget)?, Explorer::new(graph, budget)?);
    for agents in &kinds {
        let ends = [pick(agents, &starts), pick(agents, &goals)];
        let Some(routes) = flow.route(agents, &ends, &mut explorer, incumbent, budget)? else {
            return Ok(None);
        };
        allotment.plan = Some(routes).filter(|routes| routes.len() == starts.len());
    }
    drop(flow);
    match &mut allotment.plan {
        Some(routes) if Rules::of(puzzle) == Rules::NoFollowing => {
            *routes = space_out(routes, graph, budget)?
        }
        Some(routes) if !objective.counts_sum() => {
            allotment.goals = routes.iter().map(|route| end_of(route)).collect();
            return Ok(Some(allotment));
        }
        _ => {}
    }
    let farthest = if objective.counts_length() {
        incumbent.bound()
    } else {
        incumbent.latest_arrival()
    };
    // Squares share the way out evenly, so that agents have time to spare and need not pass each other.
    let weight = if objective.counts_length() {
        0
    } else {
        1 << 22
    };
    for agents in &kinds {
        let mut candidates = Candidates::new(
            pick(agents, &starts),
            &pick(agents, &goals),
            &mut explorer,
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
