//! Takes needless moves and waits out of a plan, without making it longer.
//!
//! Each piece in turn gets the best route that the others leave it: the earliest last arrival, and
//! then the fewest moves. That repeats until no piece can do better, or the work allowed is done.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::instance::{Agent, Instance};
use super::route::{Route, end_at_first_arrival, plan_of, routes_of};
use super::rules::{Move, Rules};
use super::timetable::{FOREVER, Timetable};
use crate::board::{Graph, Node};
use crate::limits::{Budget, Lease, Meter, Stop};
use crate::model::{MapfPuzzle, Plan};

/// Enough for small puzzles to be tidied to the end, however quick their search was.
const LEAST_WORK: u64 = 4 << 20;

/// Tidies a plan that was found without an [`Instance`].
pub(super) fn plan(puzzle: &MapfPuzzle, plan: &mut Plan, budget: &Budget) {
    if let Ok(graph) = Graph::new(puzzle.grid(), budget).map(Arc::new) {
        let mut tidied = routes_of(puzzle.grid(), plan);
        if let Ok(instance) = Instance::of_routes(graph, puzzle, &tidied, budget) {
            routes(&instance, &mut tidied, budget.work_done(), budget);
            *plan = plan_of(&instance.graph, &tidied);
        }
    }
}

/// Spends about as much work again as the search did.
pub(super) fn routes(instance: &Instance, routes: &mut [Route], search_work: u64, budget: &Budget) {
    // The routes are free of collisions at every point, so a stop loses nothing.
    let _ = budget.for_work(search_work.max(LEAST_WORK), |budget| {
        if instance.fits(routes) {
            return improve_in_turn(instance, routes, budget);
        }
        let own = Instance::of_routes(
            Arc::clone(&instance.graph),
            &instance.puzzle,
            routes,
            budget,
        )?;
        improve_in_turn(&own, routes, budget)
    });
    end_at_first_arrival(routes, instance.puzzle.kind_numbers());
}

fn improve_in_turn(instance: &Instance, routes: &mut [Route], budget: &Budget) -> Result<(), Stop> {
    let is_direct = |route: &Route, agent: &Agent| route.len() as u32 - 1 == agent.distance;
    if routes
        .iter()
        .zip(&instance.agents)
        .all(|(route, agent)| is_direct(route, agent))
    {
        return Ok(());
    }
    let mut meter = budget.meter();
    let mut timetable = Timetable::new(instance.graph.len(), budget)?;
    for route in routes.iter() {
        meter.spend(4 * route.len() as u64)?;
        timetable.add(route)?;
    }
    let mut router = Router::new(instance, budget)?;
    // Pieces in a row, going round, that could do no better.
    let mut settled = 0;
    for (piece, agent) in instance.agents.iter().enumerate().cycle() {
        let route = &mut routes[piece];
        if !is_direct(route, agent) {
            meter.spend(8 * route.len() as u64)?;
            timetable.remove(route);
            if let Some(better) = router.improve(agent, Cost::of(route), &timetable, &mut meter)? {
                *route = better;
                settled = 0;
            }
            timetable.add(route)?;
        }
        settled += 1;
        if settled == routes.len() {
            break;
        }
    }
    Ok(())
}

/// Ordered by arrival first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    arrival: u32,
    moves: u32,
}

impl Cost {
    fn of(route: &[Node]) -> Self {
        Self {
            arrival: route.len() as u32 - 1,
            moves: route.windows(2).filter(|step| step[0] != step[1]).count() as u32,
        }
    }
}

const NO_LABEL: u32 = u32::MAX;

/// One way to get into a gap between the stays on a node.
#[derive(Clone, Copy)]
struct Label {
    node: Node,
    /// The number of stays on the node before the gap.
    gap: u32,
    time: u32,
    moves: u32,
    /// From the node to the goal.
    distance: u32,
    parent: u32,
    /// The node's label before this one.
    sibling: u32,
}

/// Safe-interval path planning (Phillips and Likhachev, 2011): A* over the gaps in a timetable.
/// A gap keeps each label that no other beats on both time and moves.
struct Router<'a> {
    graph: &'a Graph,
    rules: Rules,
    labels: Vec<Label>,
    /// Each node's newest label.
    newest: Vec<u32>,
    /// The least cost through a label, its distance to break ties, and its number.
    open: BinaryHeap<Reverse<(Cost, u32, u32)>>,
    lease: Lease,
}

impl<'a> Router<'a> {
    fn new(instance: &'a Instance, budget: &Budget) -> Result<Self, Stop> {
        let (graph, mut lease) = (&*instance.graph, budget.empty_lease());
        Ok(Self {
            graph,
            rules: instance.rules,
            labels: Vec::new(),
            newest: lease.filled(graph.len(), NO_LABEL)?,
            open: BinaryHeap::new(),
            lease,
        })
    }

    /// The cheapest route, if it costs less than `current`.
    fn improve(
        &mut self,
        agent: &Agent,
        current: Cost,
        timetable: &Timetable,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Route>, Stop> {
        self.labels
            .drain(..)
            .for_each(|label| self.newest[label.node as usize] = NO_LABEL);
        self.open.clear();
        let (on_goal, headway) = (timetable.stays(agent.goal), self.rules.headway());
        let goal_free_from = on_goal
            .last()
            .map_or(0, |stay| stay.until.saturating_add(1 + headway));
        let least_cost = |label: &Label| Cost {
            arrival: goal_free_from.max(label.time + label.distance),
            moves: label.moves + label.distance,
        };
        let distance = agent.distance;
        let start = Label {
            node: agent.start,
            gap: 0,
            time: 0,
            moves: 0,
            distance,
            parent: NO_LABEL,
            sibling: NO_LABEL,
        };
        self.offer(start, least_cost(&start), current)?;

        while let Some(Reverse((_, _, parent))) = self.open.pop() {
            meter.spend(32)?;
            let from = self.labels[parent as usize];
            if from.node == agent.goal && from.gap as usize == on_goal.len() {
                return Ok(Some(self.route_to(from)));
            }
            let successor = timetable.stays(from.node).get(from.gap as usize);
            let latest = successor
                .map_or(FOREVER, |stay| stay.from - headway)
                .min(current.arrival);
            for &node in self.graph.neighbours(from.node) {
                let distance = from
                    .distance
                    .wrapping_add_signed(agent.slope.rise(from.node, node));
                let stays = timetable.stays(node);
                for gap in stays.partition_point(|stay| stay.from <= from.time + 1)..=stays.len() {
                    let opens = gap
                        .checked_sub(1)
                        .map_or(0, |before| stays[before].until.saturating_add(1 + headway));
                    let time = opens.max(from.time + 1);
                    if time > latest {
                        break;
                    }
                    let step = Move {
                        from: from.node,
                        to: node,
                    };
                    let conflicts = successor.is_some_and(|stay| {
                        // A ring is one whichever way it is followed.
                        let (behind, undone) = (
                            Move {
                                from: stay.came_from,
                                to: from.node,
                            },
                            Move {
                                from: node,
                                to: from.node,
                            },
                        );
                        stay.from == time
                            && (self.rules.conflict(step, behind)
                                || self
                                    .rules
                                    .closes_ring(undone, |node| timetable.came_from(node, time)))
                    });
                    if !conflicts && stays.get(gap).is_none_or(|stay| time + headway < stay.from) {
                        let label = Label {
                            node,
                            gap: gap as u32,
                            time,
                            moves: from.moves + 1,
                            distance,
                            parent,
                            ..from
                        };
                        self.offer(label, least_cost(&label), current)?;
                    }
                }
            }
        }
        Ok(None)
    }

    fn offer(&mut self, label: Label, least_cost: Cost, to_beat: Cost) -> Result<(), Stop> {
        let sibling = self.newest[label.node as usize];
        let mut siblings = std::iter::successors(self.labels.get(sibling as usize), |other| {
            self.labels.get(other.sibling as usize)
        });
        if least_cost >= to_beat
            || siblings.any(|other| {
                other.gap == label.gap && other.time <= label.time && other.moves <= label.moves
            })
        {
            return Ok(());
        }
        let number = self.labels.len() as u32;
        if self.labels.len() == self.labels.capacity() {
            let more = self.labels.len().max(128);
            self.lease.reserve(&mut self.labels, more)?;
            // The heap never has more entries than there are labels.
            self.lease.grow(more * size_of::<(Cost, u32, u32)>())?;
        }
        self.labels.push(Label { sibling, ..label });
        self.newest[label.node as usize] = number;
        self.open
            .push(Reverse((least_cost, label.distance, number)));
        Ok(())
    }

    fn route_to(&self, last: Label) -> Route {
        let mut route = vec![last.node; last.time as usize + 1];
        let mut label = last;
        while let Some(&parent) = self.labels.get(label.parent as usize) {
            route[parent.time as usize..label.time as usize].fill(parent.node);
            label = parent;
        }
        route
    }
}
