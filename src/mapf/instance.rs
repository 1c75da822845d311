//! A puzzle on the graph of its free cells, with the way to each goal.

use super::parallel::in_parallel;
use super::rules::Move;
use crate::board::{Graph, Node, Slope, Tiles};
use crate::limits::{Budget, Lease, Stop};
use crate::model::{MapfPuzzle, Plan};

/// Fewer nodes than this are visited sooner than a thread starts.
const NODES_PER_THREAD: usize = 500_000;

/// One piece's node at each time up to its last move. It then stays where it is.
pub(super) type Route = Vec<Node>;

#[inline(always)]
pub(super) fn node_at(route: &[Node], time: usize) -> Node {
    route[time.min(route.len() - 1)]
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
pub(super) fn end_at_first_arrival(routes: &mut [Route]) {
    let is_arrival = |&time: &usize| {
        routes
            .iter()
            .all(|route| Some(&node_at(route, time)) == route.last())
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

pub(super) fn routes_of(graph: &Graph, plan: &Plan) -> Vec<Route> {
    (0..plan.pieces())
        .map(|piece| graph.nodes_of(&plan.route_to_arrival(piece)))
        .collect()
}

pub(super) struct Agent {
    pub start: Node,
    pub goal: Node,
    /// From the start to the goal.
    pub distance: u32,
    /// Down to the goal.
    pub slope: Slope,
}

impl Agent {
    /// One shortest route, with no regard for the others.
    pub fn direct_route(&self, graph: &Graph) -> impl Iterator<Item = Node> {
        let downhill = |&here: &Node| {
            graph
                .neighbours(here)
                .iter()
                .copied()
                .find(|&next| self.slope.rise(here, next) < 0)
        };
        std::iter::successors(Some(self.start), downhill)
    }
}

pub(super) struct Instance {
    pub graph: Graph,
    pub agents: Vec<Agent>,
    _leases: Vec<Lease>,
}

impl Instance {
    /// For a puzzle in which every goal can be reached. Each distance is reported as it is found.
    pub fn new(
        graph: Graph,
        puzzle: &MapfPuzzle,
        threads: usize,
        on_distance: &(dyn Fn(usize, u32) + Sync),
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let count = puzzle.starts().len();
        let threads = threads.min(count * graph.len() / NODES_PER_THREAD).max(1);
        let mut tiles_lease = budget.empty_lease();
        let tiles = Tiles::new(&graph, &mut tiles_lease)?;
        let prepare_part = |part: usize| {
            let (mut lease, mut meter) = (budget.empty_lease(), budget.meter());

            let prepare = |number: usize| {
                let (start, goal) = (
                    graph.node(puzzle.starts()[number]),
                    graph.node(puzzle.goals()[number]),
                );
                let (slope, distance) = tiles.slope([start, goal], &mut lease, &mut meter)?;
                let distance = distance.unwrap_or(0);
                on_distance(number, distance);
                Ok(Agent {
                    start,
                    goal,
                    distance,
                    slope,
                })
            };
            let agents = (count * part / threads..count * (part + 1) / threads)
                .map(prepare)
                .collect::<Result<Vec<_>, _>>()?;
            Ok((agents, lease))
        };
        let (parts, mut leases): (Vec<_>, Vec<_>) = in_parallel(threads, budget, prepare_part)
            .into_iter()
            .collect::<Result<_, Stop>>()?;
        leases.push(tiles_lease);
        Ok(Self {
            graph,
            agents: parts.into_iter().flatten().collect(),
            _leases: leases,
        })
    }
}

#[test]
fn routes_end_when_all_are_first_home() {
    let mut routes = vec![vec![0, 1, 1, 2, 1], vec![5, 4, 3], vec![7]];
    end_at_first_arrival(&mut routes);
    assert_eq!(routes, [vec![0, 1], vec![5, 4, 3], vec![7]]);
}
