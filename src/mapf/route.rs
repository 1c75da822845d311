//! Routes: the solvers' form of a plan.

use foldhash::HashMap;

use super::rules::Move;
use crate::board::{Graph, Grid, Node};
use crate::limits::{Budget, Stop};
use crate::model::Plan;

/// One piece's node at each time up to its last move. It then stays where it is.
pub(super) type Route = Vec<Node>;

#[inline(always)]
pub(super) fn node_at(route: &[Node], time: usize) -> Node {
    route[time.min(route.len() - 1)]
}

pub(super) fn end_of(route: &[Node]) -> Node {
    route[route.len() - 1]
}

/// The step that ends at `time`, which is at least 1.
pub(super) fn move_at(route: &[Node], time: usize) -> Move {
    Move {
        from: node_at(route, time - 1),
        to: node_at(route, time),
    }
}

pub(super) fn drop_final_waits(route: &mut Route) {
    while let [.., before, last] = route[..]
        && before == last
    {
        route.pop();
    }
}

/// Routes that are planned one by one may all be home at once, before some leave again for nothing.
pub(super) fn end_at_first_arrival(routes: &mut [Route], kinds: &[usize]) {
    let owners = HashMap::from_iter(routes.iter().map(|route| end_of(route)).zip(kinds));
    let is_arrival = |&time: &usize| {
        routes
            .iter()
            .zip(kinds)
            .all(|(route, kind)| owners.get(&node_at(route, time)) == Some(&kind))
    };
    if let Some(time) = (0..makespan(routes) as usize).find(is_arrival) {
        for route in routes {
            route.truncate(time + 1);
            drop_final_waits(route);
        }
    }
}

pub(super) fn makespan(routes: &[Route]) -> u32 {
    routes
        .iter()
        .map(|route| route.len() as u32 - 1)
        .max()
        .unwrap_or(0)
}

pub(super) fn sum_of_costs(routes: &[Route]) -> u64 {
    routes.iter().map(|route| route.len() as u64 - 1).sum()
}

pub(super) fn plan_of(graph: &Graph, routes: &[Route]) -> Plan {
    let position = |time| {
        routes
            .iter()
            .map(move |route| graph.cell(node_at(route, time)))
    };
    Plan::new((0..makespan(routes) as usize + 1).map(position))
}

pub(super) fn routes_of(grid: &Grid, plan: &Plan) -> Vec<Route> {
    let node_of = Graph::numbering(grid);
    (0..plan.pieces())
        .map(|piece| {
            plan.route_to_arrival(piece)
                .into_iter()
                .map(&node_of)
                .collect()
        })
        .collect()
}

/// Makes a plan without rotation into one without following. Each cell keeps the order of its visitors, and
/// each move is made as soon as its cell has stood empty.
pub(super) fn space_out(
    routes: &[Route],
    graph: &Graph,
    budget: &Budget,
) -> Result<Vec<Route>, Stop> {
    let (mut lease, mut meter) = (budget.empty_lease(), budget.meter());
    // For each node: one more than the agent that has yet to leave it in this step, and when it was last left.
    let mut leavers: Vec<u16> = lease.zeroed(graph.len())?;
    let mut left_at: Vec<u32> = lease.zeroed(graph.len())?;
    let (mut spaced, mut queue) = (
        Vec::from_iter(routes.iter().map(|route| vec![route[0]])),
        Vec::new(),
    );
    for time in 1..=makespan(routes) as usize {
        meter.spend(4 * routes.len() as u64)?;
        let steps = routes.iter().map(|route| move_at(route, time));
        let movers = (1..).zip(steps).filter(|(_, step)| step.from != step.to);
        movers
            .clone()
            .for_each(|(agent, step)| leavers[step.from as usize] = agent);
        for (_, Move { from: mut node, .. }) in movers {
            while let Some(agent) =
                usize::from(std::mem::take(&mut leavers[node as usize])).checked_sub(1)
            {
                queue.push(agent);
                node = routes[agent][time];
            }
            while let Some(agent) = queue.pop() {
                let (Move { from, to }, route) =
                    (move_at(&routes[agent], time), &mut spaced[agent]);
                let waits = (left_at[to as usize] as usize + 1).saturating_sub(route.len());
                lease.reserve(route, waits + 1)?;
                route.extend(std::iter::repeat_n(from, waits).chain([to]));
                left_at[from as usize] = route.len() as u32 - 1;
            }
        }
    }
    Ok(spaced)
}

#[test]
fn routes_end_when_all_are_first_home() {
    let mut routes = vec![vec![0, 1, 1, 2, 1], vec![5, 4, 3], vec![7]];
    end_at_first_arrival(&mut routes, &[0, 1, 2]);
    assert_eq!(routes, [vec![0, 1], vec![5, 4, 3], vec![7]]);
    let mut routes = vec![vec![0, 1, 2], vec![3, 2, 1]];
    end_at_first_arrival(&mut routes, &[0, 0]);
    assert_eq!(routes, [[0, 1], [3, 2]]);
}
