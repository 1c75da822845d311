//! The general exact search for the sum of costs: A* over the positions of all the agents together.
//!
//! An agent on its goal may *retire*, after which it never moves; each step costs 1 for each that has
//! not. The search knows the rules only through `rules.rs`, and is the reference for the other methods.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use foldhash::fast::FixedState;

use crate::board::{Node, Slope};
use crate::limits::{Budget, Lease, Meter, Stop};
use crate::mapf::instance::Instance;
use crate::mapf::many::method::{Desk, Method};
use crate::mapf::many::policy::MAX_EXACT_AGENTS as MAX_AGENTS;
use crate::mapf::route::{Route, drop_final_waits};
use crate::mapf::rules::Move;
use crate::model::SumArgument;

#[derive(Default)]
pub(in crate::mapf::many) struct Exact(Option<Search>);

impl<'a> Method<'a> for Exact {
    fn take_turn(&mut self, desk: &mut Desk<'a>, work: u64, budget: &Budget) -> Result<(), Stop> {
        let horizon = desk.incumbent.sum_horizon();
        let search = self.0.take().filter(|search| search.horizon == horizon);
        let mut search = search.map_or_else(|| Search::new(desk.instance, horizon, budget), Ok)?;
        search.to_beat = search.to_beat.min(desk.incumbent.sum().unwrap_or(u64::MAX));
        let (mut meter, best) = (budget.meter(), search.to_beat);
        let mut found = None;
        while meter.spent() < work && found.is_none() && search.bound < best {
            found = search.expand_next(desk.instance, best, &mut meter)?;
            budget.count_states(1);
        }
        found.map_or(Ok(()), |routes| desk.incumbent.offer(routes))?;
        desk.incumbent
            .raise_sum_bound(search.bound, SumArgument::Search);
        self.0 = Some(search);
        Ok(())
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct State {
    nodes: [Node; MAX_AGENTS],
    /// A bit for each agent.
    retired: u8,
    /// Always 0 where there is no horizon.
    time: u32,
}

#[derive(Clone, Copy, Default)]
struct Label {
    state: State,
    distances: [u32; MAX_AGENTS],
    cost: u64,
    parent: usize,
}

impl Label {
    fn estimate(&self) -> u64 {
        self.cost
            + self
                .distances
                .iter()
                .map(|&distance| u64::from(distance))
                .sum::<u64>()
    }
}

struct Search {
    /// For each agent, down to the nearest goal of its kind. Empty where each has its own.
    slopes: Vec<Slope>,
    horizon: Option<u32>,
    /// No plan within the horizon costs less.
    bound: u64,
    /// Dearer plans are not looked for, so this never rises.
    to_beat: u64,
    labels: Vec<Label>,
    costs: HashMap<State, u64, FixedState>,
    /// The least estimate first, and then the newest label.
    open: BinaryHeap<(Reverse<u64>, usize)>,
    lease: Lease,
}

impl Search {
    fn new(instance: &Instance, horizon: Option<u32>, budget: &Budget) -> Result<Self, Stop> {
        let (mut first, mut slopes, mut lease) =
            (Label::default(), Vec::new(), budget.empty_lease());
        for (number, agent) in instance.agents.iter().enumerate() {
            (first.state.nodes[number], first.distances[number]) = (agent.start, agent.distance);
            if let Some((slope, distance)) =
                instance.slope_of_kind(number, &mut lease, &mut budget.meter())?
            {
                slopes.push(slope);
                first.distances[number] = distance;
            }
        }
        let (labels, open) = (Vec::new(), BinaryHeap::new());
        let mut search = Self {
            slopes,
            horizon,
            bound: 0,
            to_beat: u64::MAX,
            labels,
            costs: HashMap::default(),
            open,
            lease,
        };
        search.offer(first, u64::MAX).map(|()| search)
    }

    /// Returns the cheapest routes, once they are found. Only those that cost less than `best` are looked for.
    fn expand_next(
        &mut self,
        instance: &Instance,
        best: u64,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Vec<Route>>, Stop> {
        let (Reverse(estimate), parent) = self.open.pop().unwrap_or((Reverse(best), 0));
        self.bound = estimate.min(best);
        if estimate >= best || self.costs[&self.labels[parent].state] < self.labels[parent].cost {
            return Ok(None);
        }
        let from = self.labels[parent];
        if estimate == from.cost {
            return Ok(Some(self.routes_to(parent, instance.agents.len())));
        }
        let mut next = Label { parent, ..from };
        next.state.time += u32::from(self.horizon.is_some());
        self.choose(instance, 0, &from, next, best, meter)
            .map(|()| None)
    }

    /// Tries each move of `agent` and those after it. `next` holds the moves of those before.
    fn choose(
        &mut self,
        instance: &Instance,
        agent: usize,
        from: &Label,
        next: Label,
        best: u64,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        meter.spend(12)?;
        let Some(own) = instance.agents.get(agent) else {
            return self.offer(next, best);
        };
        let (here, has_retired) = (
            from.state.nodes[agent],
            from.state.retired >> agent & 1 == 1,
        );
        let moves = instance
            .graph
            .moves(here)
            .iter()
            .filter(|_| !has_retired)
            .map(|&to| (to, false));
        for (to, retires) in moves.chain((from.distances[agent] == 0).then_some((here, true))) {
            let (step, mut next) = (Move { from: here, to }, next);
            next.state.nodes[agent] = to;
            next.state.retired |= u8::from(retires) << agent;
            next.cost += u64::from(!retires);
            next.distances[agent] = from.distances[agent]
                .wrapping_add_signed(self.slopes.get(agent).unwrap_or(&own.slope).rise(here, to));
            let earlier = (0..agent).map(|other| Move {
                from: from.state.nodes[other],
                to: next.state.nodes[other],
            });
            if self
                .horizon
                .is_none_or(|horizon| next.state.time + next.distances[agent] <= horizon)
                && next.estimate() < best
                && !earlier
                    .clone()
                    .any(|other| instance.rules.conflict(step, other))
                && !instance.rules.closes_ring(step, |node| {
                    Some(earlier.clone().find(|other| other.from == node)?.to)
                })
            {
                self.choose(instance, agent + 1, from, next, best, meter)?;
            }
        }
        Ok(())
    }

    fn offer(&mut self, label: Label, best: u64) -> Result<(), Stop> {
        let known = self.costs.entry(label.state).or_insert(u64::MAX);
        if label.cost < *known && label.estimate() < best {
            *known = label.cost;
            // The table and the heap double as they grow.
            self.lease
                .grow(3 * size_of::<(State, u64)>() + 2 * size_of::<(u64, usize)>())?;
            self.lease.reserve(&mut self.labels, 1)?;
            self.open
                .push((Reverse(label.estimate()), self.labels.len()));
            self.labels.push(label);
        }
        Ok(())
    }

    fn routes_to(&self, last: usize, agents: usize) -> Vec<Route> {
        let back = Vec::from_iter(std::iter::successors(Some(last), |&at| {
            (at > 0).then(|| self.labels[at].parent)
        }));
        let route_of = |agent| {
            back.iter()
                .rev()
                .map(|&at| self.labels[at].state.nodes[agent])
                .collect()
        };
        let mut routes: Vec<Route> = (0..agents).map(route_of).collect();
        routes.iter_mut().for_each(drop_final_waits);
        routes
    }
}
