//! Gives each agent a goal and finds the way there, raising the bounds as it goes.

use std::sync::Arc;

use super::incumbent::Incumbent;
use super::kinds;
use crate::board::Graph;
use crate::limits::{Budget, Stop};
use crate::mapf::instance::{Instance, like_agents};
use crate::model::{MapfPuzzle, Proof, SumArgument};

/// From the steps across an empty board.
pub(super) fn raise_first_bounds(puzzle: &MapfPuzzle, incumbent: &Incumbent<'_>) {
    let is_alone = are_alone(puzzle);
    let lone_agents = (0..is_alone.len()).filter(|&agent| is_alone[agent]);
    let steps = lone_agents.map(|agent| {
        (
            puzzle.starts()[agent].manhattan(puzzle.goals()[agent]),
            agent,
        )
    });
    if let Some((steps, agent)) = steps.clone().max() {
        incumbent.raise_bound(steps, Proof::Distance(agent));
    }
    if !puzzle.has_like_pieces() {
        incumbent.raise_sum_bound(
            steps.map(|(steps, _)| u64::from(steps)).sum(),
            SumArgument::DISTANCES,
        );
    }
}

/// `None` if the puzzle is settled without it.
pub(super) fn prepare(
    puzzle: &MapfPuzzle,
    threads: usize,
    incumbent: &Incumbent<'_>,
    budget: &Budget,
) -> Result<Option<Instance>, Stop> {
    let is_alone = are_alone(puzzle);
    let ends = || {
        puzzle
            .starts()
            .iter()
            .zip(puzzle.goals())
            .enumerate()
            .filter(|&(agent, _)| is_alone[agent])
    };
    if incumbent.is_settled() {
        return Ok(None);
    }
    let graph = Arc::new(Graph::new(puzzle.grid(), budget)?);
    let mut lease = budget.empty_lease();
    let regions = graph.regions(&[], &mut lease, &mut budget.meter())?;
    let region = |&cell| regions[graph.node(cell) as usize];
    if let Some((agent, _)) = ends().find(|(_, (start, goal))| region(start) != region(goal)) {
        incumbent.refute(Proof::Distance(agent));
        return Ok(None);
    }
    drop((regions, lease));
    let Some(allotment) = kinds::allot(&graph, puzzle, incumbent, budget)? else {
        return Ok(None);
    };
    let on_distance = |agent: usize, distance| match distance {
        _ if !is_alone[agent] => {}
        Some(distance) => incumbent.raise_bound(distance, Proof::Distance(agent)),
        None => incumbent.refute(Proof::Distance(agent)),
    };
    let until_settled = budget.phase(Default::default(), incumbent.settled());
    let instance = Instance::new(
        graph,
        puzzle,
        &allotment.goals,
        threads,
        &on_distance,
        &until_settled,
    );
    if incumbent.is_settled() {
        return Ok(None);
    }
    let instance = instance?;
    let lone_steps: u64 = ends()
        .map(|(agent, _)| u64::from(instance.agents[agent].distance))
        .sum();
    let argument = if instance.has_like_agents {
        SumArgument::Prices(allotment.prices)
    } else {
        SumArgument::DISTANCES
    };
    incumbent.raise_sum_bound(lone_steps + allotment.least_steps, argument);
    allotment
        .plan
        .map_or(Ok(()), |routes| incumbent.offer(routes))?;
    Ok(Some(instance))
}

/// For each agent, whether it is the only one of its kind.
fn are_alone(puzzle: &MapfPuzzle) -> Vec<bool> {
    let mut is_alone = vec![true; puzzle.starts().len()];
    like_agents(puzzle)
        .into_iter()
        .flatten()
        .for_each(|agent| is_alone[agent] = false);
    is_alone
}
