//! Whether some agents can all arrive by given times, as a question for a SAT solver.
//!
//! There is a variable for each agent, node and time on a route that arrives in time (a multi-valued
//! decision diagram). Each such variable implies one after it and one before it, and no two moves that
//! use one resource may both be made. Each agent has a switch, which is assumed on.

use super::rings::Rings;
use crate::board::Node;
use crate::limits::{Budget, Lease, Meter, Stop};
use crate::mapf::instance::Instance;
use crate::mapf::route::{Route, drop_final_waits, node_at};
use crate::mapf::rules::{Move, Resource};
use crate::search::sat::{Lit, Sat};

/// An agent, and the time by which it must have arrived.
pub(super) type Limit = (usize, u32);

/// One node of a diagram at one time, with its distance to the goal.
#[derive(Clone, Copy)]
struct Place {
    node: Node,
    distance: u32,
    is_here: Lit,
}

/// An agent's use of a resource, which it makes if both literals hold.
type Use = (Resource, usize, [Lit; 2]);

pub(super) struct Formula<'a> {
    instance: &'a Instance,
    sat: Sat,
    /// For each member: its places at each time, in order of their nodes. The first one's literal is its switch.
    diagrams: Vec<Vec<Vec<Place>>>,
    /// The outsiders that could be in the way, each with a switch that holds it to its route.
    outsiders: Vec<(usize, Lit)>,
    lease: Lease,
}

/// The members, by their places in the list, and the outsiders that together leave no way.
pub(super) struct Blame {
    pub members: Vec<usize>,
    pub outsiders: Vec<usize>,
}

impl<'a> Formula<'a> {
    /// `routes` are those of the outsiders, by agent; any other is empty.
    pub fn new(
        instance: &'a Instance,
        members: &[Limit],
        routes: &[Route],
        rings: &Rings,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (sat, lease) = (Sat::new(budget), budget.empty_lease());
        let mut formula = Self {
            instance,
            sat,
            diagrams: Vec::new(),
            outsiders: Vec::new(),
            lease,
        };
        let mut meter = budget.meter();
        members
            .iter()
            .try_for_each(|&member| formula.add_diagram(member, &mut meter))?;
        formula.forbid_conflicts(routes, &mut meter)?;
        formula.forbid_rings(&rings.0)?;
        Ok(formula)
    }

    fn add_diagram(&mut self, (number, latest): Limit, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let (graph, agent) = (&self.instance.graph, &self.instance.agents[number]);
        let loose = self
            .instance
            .slope_of_kind(number, &mut self.lease, meter)?;
        let (slope, distance) = loose
            .as_ref()
            .map_or((&agent.slope, agent.distance), |(slope, distance)| {
                (slope, *distance)
            });
        let switch = self.sat.variable()?;
        let mut layers = vec![vec![Place {
            node: agent.start,
            distance,
            is_here: switch,
        }]];
        for time in 1..=latest {
            let (before, mut after) = (&layers[time as usize - 1], Vec::new());
            for from in before {
                let place = |&node| Place {
                    node,
                    distance: from
                        .distance
                        .wrapping_add_signed(slope.rise(from.node, node)),
                    ..*from
                };
                after.extend(
                    graph
                        .moves(from.node)
                        .iter()
                        .map(place)
                        .filter(|place| time + place.distance <= latest),
                );
            }
            after.sort_unstable_by_key(|place| place.node);
            after.dedup_by_key(|place| place.node);
            meter.spend(150 * after.len() as u64)?;
            self.lease.grow(after.capacity() * size_of::<Place>())?;
            after
                .iter_mut()
                .try_for_each(|place| self.sat.variable().map(|is_here| place.is_here = is_here))?;
            for (layer, beside, links) in [
                (before, &after, graph.forward()),
                (&after, before, graph.backward()),
            ] {
                for place in layer {
                    let neighbours = links
                        .moves(place.node)
                        .iter()
                        .filter_map(|&node| find(beside, node));
                    self.sat.require(neighbours.chain([!place.is_here]))?;
                }
            }
            layers.push(after);
        }
        self.diagrams.push(layers);
        Ok(())
    }

    fn forbid_conflicts(&mut self, routes: &[Route], meter: &mut Meter<'_>) -> Result<(), Stop> {
        let (graph, rules) = (&self.instance.graph, self.instance.rules);
        // For each node, the last time at which a member could be there.
        let mut reached: Vec<u32> = self.lease.zeroed(graph.len())?;
        let (mut switches, mut uses) = (vec![None; routes.len()], Vec::<Use>::new());
        for time in 1..self
            .diagrams
            .iter()
            .map(Vec::len)
            .chain(routes.iter().map(Vec::len))
            .max()
            .unwrap_or(0)
        {
            uses.clear();
            for (member, layers) in self.diagrams.iter().enumerate() {
                let [before, after] =
                    [time - 1, time].map(|time| &layers[time.min(layers.len() - 1)]);
                before
                    .iter()
                    .chain(after)
                    .for_each(|place| reached[place.node as usize] = time as u32);
                for to in after {
                    for &from in graph.backward().moves(to.node) {
                        let Some(was_there) = find(before, from) else {
                            continue;
                        };
                        uses.extend(rules.resources(Move { from, to: to.node }).map(|resource| {
                            match resource {
                                Resource::Cell(node) if node == to.node => {
                                    (resource, member, [to.is_here; 2])
                                }
                                Resource::Cell(_) => (resource, member, [was_there; 2]),
                                Resource::Edge(..) => (resource, member, [to.is_here, was_there]),
                            }
                        }));
                    }
                }
            }
            for (outsider, route) in routes
                .iter()
                .enumerate()
                .filter(|(_, route)| !route.is_empty())
            {
                let step = Move {
                    from: node_at(route, time - 1),
                    to: node_at(route, time),
                };
                if [step.from, step.to]
                    .iter()
                    .any(|&node| reached[node as usize] == time as u32)
                {
                    let switch = switches[outsider].map_or_else(|| self.sat.variable(), Ok)?;
                    switches[outsider] = Some(switch);
                    uses.extend(
                        rules
                            .resources(step)
                            .map(|resource| (resource, usize::MAX, [switch; 2])),
                    );
                }
            }
            meter.spend(16 * uses.len() as u64 + routes.len() as u64)?;
            uses.sort_unstable();
            uses.dedup();
            for users in uses.chunk_by(|first, second| first.0 == second.0) {
                for (index, (_, agent, own)) in users.iter().enumerate() {
                    for (_, _, other) in users[..index].iter().filter(|other| other.1 != *agent) {
                        self.sat
                            .require(own.iter().chain(other).map(|&holds| !holds))?;
                    }
                }
            }
        }
        self.outsiders = switches
            .into_iter()
            .enumerate()
            .filter_map(|(agent, switch)| Some((agent, switch?)))
            .collect();
        Ok(())
    }

    /// Forbids the members to move at once from each node of a ring to the next, in any step.
    pub fn forbid_rings(&mut self, rings: &[Vec<Node>]) -> Result<(), Stop> {
        let times = 1..self.diagrams.iter().map(Vec::len).max().unwrap_or(0);
        for (ring, time) in rings
            .iter()
            .flat_map(|ring| times.clone().map(move |time| (ring, time)))
        {
            let mut are_unused = Vec::new();
            for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                let is_used = self.sat.variable()?;
                for layers in self.diagrams.iter().filter(|layers| time < layers.len()) {
                    if let Some((was, is)) =
                        find(&layers[time - 1], from).zip(find(&layers[time], to))
                    {
                        self.sat.require([!was, !is, is_used].into_iter())?;
                    }
                }
                are_unused.push(!is_used);
            }
            self.sat.require(are_unused.into_iter())?;
        }
        Ok(())
    }

    /// `None` if the members have routes that keep clear of all the outsiders but those `ignored`.
    pub fn solve(&mut self, ignored: &[usize], budget: &Budget) -> Result<Option<Blame>, Stop> {
        let members = Vec::from_iter(self.diagrams.iter().map(|layers| layers[0][0].is_here));
        let held = self
            .outsiders
            .iter()
            .filter(|(agent, _)| !ignored.contains(agent));
        if self.sat.solve(
            &Vec::from_iter(
                members
                    .iter()
                    .copied()
                    .chain(held.clone().map(|(_, switch)| *switch)),
            ),
            budget,
        )? {
            return Ok(None);
        }
        Ok(Some(Blame {
            members: (0..members.len())
                .filter(|&member| self.sat.is_to_blame(members[member]))
                .collect(),
            outsiders: held
                .filter(|(_, switch)| self.sat.is_to_blame(*switch))
                .map(|(agent, _)| *agent)
                .collect(),
        }))
    }

    /// The route of each member, after a `solve` that found them.
    pub fn routes(&self) -> impl Iterator<Item = Route> {
        self.diagrams.iter().map(|layers| {
            let mut route = vec![layers[0][0].node];
            for layer in &layers[1..] {
                let moves = self.instance.graph.moves(route[route.len() - 1]);
                route.extend(moves.iter().find(|&&node| {
                    find(layer, node).is_some_and(|is_here| self.sat.holds(is_here))
                }));
            }
            drop_final_waits(&mut route);
            route
        })
    }
}

fn find(layer: &[Place], node: Node) -> Option<Lit> {
    layer
        .binary_search_by_key(&node, |place| place.node)
        .ok()
        .map(|index| layer[index].is_here)
}
