//! Looks for a plan within a fixed horizon by negotiated congestion (PathFinder; McMurchie and Ebeling, 1995).
//!
//! Every agent always has a route that arrives in time, but routes may conflict. An agent in a conflict
//! takes the cheapest route that the others leave it, and a cell at a time grows dearer each time
//! it is fought over, until someone gives way. Success gives a plan; failure proves nothing.

mod reservations;

use std::collections::VecDeque;

use fastrand::Rng;
use fearless_simd::{Simd, dispatch};
use foldhash::fast::FixedState;

use super::routing::{Counts, Nearness, Router, Strips};
use crate::board::Node;
use crate::board::simd::Level;
use crate::limits::{Budget, Lease, Meter, Stop};
use crate::mapf::instance::Instance;
use crate::mapf::route::{Route, drop_final_waits, move_at, node_at};
use reservations::Reservations;

/// Distances within a route are kept in 16 bits.
const MAX_HORIZON: u32 = 30_000;
/// An agent first looks only at routes within this many steps of its shortest. It looks
/// farther only when all of those conflict.
const FIRST_LEEWAY: u32 = 8;
/// Reroutes between two fadings of the history.
const FADE_INTERVAL: u64 = 1000;
/// Fewer reroutes do not show a jam.
const LEAST_SAMPLE: u64 = 128;
/// The pairs whose conflicts are counted. Among more than this, no few stand out.
const MAX_PAIRS: usize = 1 << 12;

/// How often each pair of agents has conflicted.
pub(super) type ConflictCounts = std::collections::HashMap<[u16; 2], u32, FixedState>;

pub(super) struct Negotiation<'a> {
    instance: &'a Instance,
    strips: &'a Strips,
    level: Level,
    horizon: u32,
    reservations: Reservations<'a>,
    router: Router<'a>,
    states: Vec<AgentState>,
    /// Invariant: any agent that lacks a route is here. So is one of any two that conflict, unless a pile-up hid that.
    queue: VecDeque<usize>,
    conflicts: ConflictCounts,
    route: Route,
    rng: Rng,
    lease: Lease,
    reroutes: u64,
    /// Those that found a route with no conflict.
    clear_reroutes: u64,
}

#[derive(Clone, Default)]
struct AgentState {
    is_queued: bool,
    has_route: bool,
    leeway: u32,
    /// Empty until the agent is first routed.
    nearness: Vec<Nearness>,
}

impl<'a> Negotiation<'a> {
    /// `horizon` is at least every agent's distance. Those of `routes` that meet it are kept.
    pub fn new(
        instance: &'a Instance,
        strips: &'a Strips,
        horizon: u32,
        routes: &[Route],
        (level, rng): (Level, Rng),
        budget: &Budget,
    ) -> Result<Self, Stop> {
        if horizon > MAX_HORIZON {
            return Err(Stop::Memory);
        }
        let agents = instance.agents.len();
        let mut negotiation = Self {
            instance,
            strips,
            level,
            horizon,
            reservations: Reservations::new(strips, agents, horizon as usize, budget)?,
            router: Router::new(strips, budget)?,
            states: vec![
                AgentState {
                    leeway: FIRST_LEEWAY,
                    ..AgentState::default()
                };
                agents
            ],
            queue: VecDeque::new(),
            conflicts: ConflictCounts::default(),
            route: vec![0; horizon as usize + 1],
            rng,
            lease: budget.empty_lease(),
            reroutes: 0,
            clear_reroutes: 0,
        };
        let mut meter = budget.meter();
        for (agent, route) in routes.iter().enumerate() {
            meter.spend(8 * u64::from(horizon))?;
            negotiation.adopt(agent, route);
        }
        negotiation.queue_the_routeless();
        Ok(negotiation)
    }

    pub fn horizon(&self) -> u32 {
        self.horizon
    }

    /// The agents that are waiting for their turn, which falls to 0 as the negotiation succeeds.
    pub fn unsettled(&self) -> usize {
        self.queue.len()
    }

    pub fn reroutes(&self) -> u64 {
        self.reroutes
    }

    /// Whether over a third of the reroutes have found no clear route.
    pub fn is_jammed(&self) -> bool {
        3 * (self.reroutes - self.clear_reroutes) > self.reroutes.max(LEAST_SAMPLE)
    }

    pub fn agents(&self) -> usize {
        self.states.len()
    }

    /// The conflicts since this was last called.
    pub fn take_conflicts(&mut self) -> ConflictCounts {
        std::mem::take(&mut self.conflicts)
    }

    /// Gives `agent` this route, if it arrives in time at that agent's own goal.
    pub fn adopt(&mut self, agent: usize, route: &[Node]) {
        if route.len() <= self.route.len()
            && route.last() == Some(&self.instance.agents[agent].goal)
        {
            self.reservations.remove(agent, self.horizon as usize);
            self.route
                .iter_mut()
                .enumerate()
                .for_each(|(time, node)| *node = node_at(route, time));
            self.place(agent);
        }
    }

    /// Moves the horizon forward, keeping the routes that still meet it and all that was learned.
    pub fn tighten(&mut self, horizon: u32) {
        self.horizon = horizon;
        self.route.truncate(horizon as usize + 1);
        for (number, agent) in self.instance.agents.iter().enumerate() {
            if self.reservations.node_of(number, horizon as usize) != agent.goal {
                self.reservations.remove(number, horizon as usize);
                self.states[number].has_route = false;
            }
        }
        self.queue_the_routeless();
    }

    /// Negotiates for about `work` units, and returns whether the routes are now free of conflicts. After a stop, this negotiation is of no more use.
    pub fn run(&mut self, work: u64, budget: &Budget) -> Result<bool, Stop> {
        let mut meter = budget.meter();
        while meter.spent() < work {
            if self.queue.is_empty() {
                let (horizon, agents) = (self.horizon as usize, 0..self.states.len());
                meter.spend((horizon * agents.len()) as u64)?;
                self.queue.extend(
                    agents.filter(|&agent| self.reservations.is_in_conflict(agent, horizon)),
                );
            }
            let Some(agent) = self.queue.pop_front() else {
                return Ok(true);
            };
            self.states[agent].is_queued = false;
            meter.spend(2 * u64::from(self.horizon))?;
            if !self.states[agent].has_route
                || self
                    .reservations
                    .is_in_conflict(agent, self.horizon as usize)
            {
                dispatch!(self.level, simd => self.reroute(simd, agent, &mut meter))?;
                budget.count_states(self.horizon.into());
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn reroute<S: Simd>(
        &mut self,
        simd: S,
        number: usize,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        let (agent, state) = (&self.instance.agents[number], &mut self.states[number]);
        if state.nearness.is_empty() {
            state.nearness = self
                .strips
                .nearness(agent, self.horizon, &mut self.lease, meter)?;
        }
        self.reroutes += 1;
        self.reservations.remove(number, self.horizon as usize);
        loop {
            self.router
                .confine(agent, &state.nearness, state.leeway, self.horizon)?;
            self.router.compute_costs(
                simd,
                agent.start,
                &self.reservations,
                self.horizon as usize,
                meter,
            )?;
            self.router
                .walk_back(agent, &self.reservations, &mut self.route, &mut self.rng);
            let is_widest = state.leeway >= self.horizon * 2 / 5;
            let conflict_at = |time| {
                self.reservations
                    .conflict(move_at(&self.route, time), time, 0)
            };
            let is_clear = (1..self.route.len()).find_map(conflict_at).is_none();
            if is_widest || is_clear {
                self.clear_reroutes += u64::from(is_clear);
                break;
            }
            state.leeway *= 4;
        }
        self.place(number);
        if self.reroutes.is_multiple_of(FADE_INTERVAL) {
            meter.spend(self.reservations.fade_history() as u64)?;
        }
        Ok(())
    }

    /// Puts down `self.route` for an agent that has none, and queues those it conflicts with.
    #[inline(always)]
    fn place(&mut self, agent: usize) {
        for time in 1..self.route.len() {
            let step = move_at(&self.route, time);
            let Some(resource) = self.reservations.conflict(step, time, 0) else {
                continue;
            };
            self.reservations
                .each_opponent(step, resource, time, |other| {
                    if !std::mem::replace(&mut self.states[other].is_queued, true) {
                        self.queue.push_back(other);
                    }
                    if self.conflicts.len() < MAX_PAIRS {
                        *self
                            .conflicts
                            .entry([agent.min(other) as u16, agent.max(other) as u16])
                            .or_default() += 1;
                    }
                });
            for (node, time) in self.instance.rules.places(resource, time) {
                self.reservations.add_history(node, time);
            }
        }
        self.reservations.add(agent, &self.route);
        self.states[agent].has_route = true;
    }

    /// Those with the least time to spare go first.
    fn queue_the_routeless(&mut self) {
        let mut routeless: Vec<usize> = (0..self.states.len())
            .filter(|&agent| !self.states[agent].has_route)
            .collect();
        routeless.sort_by_key(|&agent| std::cmp::Reverse(self.instance.agents[agent].distance));
        self.queue.extend(
            routeless
                .into_iter()
                .filter(|&agent| !std::mem::replace(&mut self.states[agent].is_queued, true)),
        );
    }

    /// The routes as they stand. An agent that has none gets an empty one.
    pub fn routes(&self) -> Vec<Route> {
        let route_of = |agent: usize| {
            let times = if self.states[agent].has_route {
                self.route.len()
            } else {
                0
            };
            let mut route = (0..times)
                .map(|time| self.reservations.node_of(agent, time))
                .collect();
            drop_final_waits(&mut route);
            route
        };
        (0..self.states.len()).map(route_of).collect()
    }
}
