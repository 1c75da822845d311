//! A puzzle on the graph of its free cells, with the way to each goal.

use crate::board::{Graph, Node, Slope};
use crate::model::{MapfPuzzle, Plan};
use crate::search::{Budget, Lease, Stop};

/// One piece's node at each time up to its last move. It then stays where it is.
pub(super) type Route = Vec<Node>;

#[inline(always)]
pub(super) fn node_at(route: &[Node], time: usize) -> Node {
    route[time.min(route.len() - 1)]
}

pub(super) fn drop_final_waits(route: &mut Route) {
    while let [.., before, last] = route[..]
        && before == last
    {
        route.pop();
    }
}

pub(super) fn makespan(routes: &[Route]) -> u32 {
    routes.iter().map(|route| route.len() as u32 - 1).max().unwrap_or(0)
}

pub(super) fn plan_of(graph: &Graph, routes: &[Route]) -> Plan {
    let position = |time| routes.iter().map(move |route| graph.cell(node_at(route, time)));
    Plan::new((0..makespan(routes) as usize + 1).map(position))
}

pub(super) struct Agent {
    pub start: Node,
    pub goal: Node,
    /// From the start to the goal.
    pub distance: u32,
    /// Down to the goal.
    pub slope: Slope,
}

pub(super) struct Instance {
    pub graph: Graph,
    pub agents: Vec<Agent>,
    _lease: Lease,
}

impl Instance {
    /// For a puzzle in which every goal can be reached.
    pub fn new(puzzle: &MapfPuzzle, budget: &Budget) -> Result<Self, Stop> {
        let graph = Graph::new(puzzle.grid(), budget)?;
        let (mut lease, mut scratch_lease, mut meter) = (budget.empty_lease(), budget.empty_lease(), budget.meter());
        let mut queue = scratch_lease.zeroed(graph.len() + 1)?;
        let mut agents = Vec::with_capacity(puzzle.starts().len());
        for (&start, &goal) in puzzle.starts().iter().zip(puzzle.goals()) {
            let (start, goal) = (graph.node(start), graph.node(goal));
            let (slope, distance) = Slope::new(&graph, [start, goal], &mut queue, &mut lease, &mut meter)?;
            agents.push(Agent { start, goal, distance: distance.unwrap_or(0), slope });
        }
        Ok(Self { graph, agents, _lease: lease })
    }
}
