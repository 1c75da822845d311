//! Plans, by negotiated congestion whose price rises slowly.
//!
//! Each agent takes its cheapest route, paying for every step, for the history of each cell, and a price
//! for each other agent that it meets. In a *cycle*, that price rises from little until no conflict is
//! left. The slower the rise, the better the plan, so each cycle is longer than the last.

use super::crew::{Crew, Hand, Post, Standing, Terms};
use super::cycle::Cycle;
use super::pathfinder::{Pathfinder, STEP};
use super::traffic::Traffic;
use crate::board::Node;
use crate::limits::{Budget, Lease, Meter, Stop};
use crate::mapf::instance::Instance;
use crate::mapf::many::method::{Desk, Resumable};
use crate::mapf::many::policy::Cycles;
use crate::mapf::route::{Route, node_at};
use crate::mapf::rules::Resource;

/// The share of the price which a round adds to the history of an overfull cell, and takes from an empty one's.
const HISTORY_RATES: (f64, f64) = (0.5, 0.3);
/// With so few agents in conflict, it is quicker to follow them than to look at every route.
const FEW_UNSETTLED: usize = 24;
/// The share of the agents without a conflict that a round reroutes.
const SETTLED_SHARE: f64 = 0.25;
/// A dash starts at so much progress, and is given up after so many rounds.
const DASH: (f64, usize) = (1.5, 6);
/// In a dash a first route may be so much later still, since a conflict that it avoids needs no repair.
const DASH_LEEWAY: u32 = 4;

pub(in crate::mapf::many) struct Annealing<'a> {
    instance: &'a Instance,
    pathfinder: Pathfinder<'a>,
    traffic: Traffic<'a>,
    /// Each is in the traffic. An agent has an empty one until it is first routed.
    routes: Vec<Route>,
    standings: Vec<Standing>,
    /// The cells and times that have a history.
    contested: Vec<(Node, usize)>,
    cycle: Cycle,
    /// Of the agents without a conflict, those that this round reroutes.
    share: f64,
    horizon: u32,
    lease: Lease,
}

impl<'a> Resumable<'a> for Annealing<'a> {
    fn begin(desk: &mut Desk<'a>, budget: &Budget) -> Result<Self, Stop> {
        let (instance, pathfinder) = (desk.instance, Pathfinder::new(desk, budget)?);
        let steps = instance.sum_of_distances() as usize + instance.agents.len();
        Ok(Self {
            instance,
            traffic: Traffic::new(pathfinder.strips, budget)?,
            pathfinder,
            routes: vec![Route::new(); instance.agents.len()],
            standings: vec![Standing::default(); instance.agents.len()],
            contested: Vec::new(),
            cycle: Cycle::first(budget),
            share: 0.0,
            horizon: 0,
            lease: budget.lease(4 * steps * size_of::<Node>())?,
        })
    }

    fn resume(&mut self, desk: &mut Desk<'a>, work: u64, budget: &Budget) -> Result<(), Stop> {
        let mut meter = budget.meter();
        self.horizon = desk.incumbent.latest_arrival();
        if let Some((crew, Hand::Assistant)) = desk.crew {
            let mut rerouted = Vec::new();
            while meter.spent() < work
                && self.take_next(crew, Hand::Assistant, desk, &mut rerouted, &mut meter)?
            {
            }
            return Ok(());
        }
        while meter.spent() < work && desk.cycles != Cycles::Over {
            self.advance(desk, budget, &mut meter)?;
        }
        Ok(())
    }
}

impl<'a> Annealing<'a> {
    /// Begins with a cycle that is already past its end: prioritised planning, and a few rounds of repair.
    pub fn dash(desk: &mut Desk<'a>, budget: &Budget) -> Result<Self, Stop> {
        let (mut annealing, mut meter) = (Self::begin(desk, budget)?, budget.meter());
        annealing.horizon = desk.incumbent.latest_arrival();
        (annealing.cycle.progress, annealing.pathfinder.is_dashing) = (DASH.0, true);
        for _ in 0..DASH.1 {
            annealing.advance(desk, budget, &mut meter)?;
            if desk.cycles != Cycles::First {
                break;
            }
        }
        if desk.cycles == Cycles::First {
            annealing.clear_history()?;
            annealing.cycle = Cycle::first(budget);
        }
        annealing.pathfinder.is_dashing = false;
        Ok(annealing)
    }

    /// One round.
    fn advance(
        &mut self,
        desk: &mut Desk<'a>,
        budget: &Budget,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        self.traffic.price = self.cycle.price();
        let mut order = Vec::from_iter(0..self.routes.len());
        self.pathfinder.rng.shuffle(&mut order);
        if self.pathfinder.is_dashing && self.routes[0].is_empty() {
            // Those that park early are best known to the rest.
            order.sort_by_key(|&agent| self.instance.agents[agent].distance);
        }
        let is_ending = self.unsettled() <= FEW_UNSETTLED && order.len() > 4 * FEW_UNSETTLED;
        let unsettled = self.unsettled() as f64 / order.len() as f64;
        self.share = SETTLED_SHARE.min(if self.pathfinder.is_dashing {
            0.0
        } else if self.cycle.progress < 1.0 {
            1.0
        } else {
            unsettled
        });
        let mut rerouted = Vec::new();
        if let Some((crew, hand)) = desk.crew {
            let history = self
                .contested
                .iter()
                .map(|&(node, time)| Ok((node, time, *self.traffic.history(node, time)?)))
                .collect::<Result<_, Stop>>()?;
            let queue = order
                .iter()
                .map(|&agent| (agent, self.standings[agent]))
                .collect();
            crew.begin_round(
                queue,
                Terms {
                    price: self.traffic.price,
                    share: self.share,
                    history,
                },
            );
            while self.take_next(crew, hand, desk, &mut rerouted, meter)? {}
        } else {
            for &agent in &order {
                rerouted.extend(self.consider(agent, meter)?.then_some(agent));
            }
        }
        budget.count_states(
            rerouted
                .iter()
                .map(|&agent| self.routes[agent].len() as u64)
                .sum(),
        );
        if self.routes.iter().any(Vec::is_empty) {
            // The assistant has yet to deliver.
            return Ok(());
        }
        let mut overfull =
            self.find_conflicts(if is_ending { &rerouted } else { &order }, meter)?;
        if is_ending && (1..=4 * FEW_UNSETTLED).contains(&overfull.len()) {
            for (route, standing) in self.routes.iter().zip(&mut self.standings) {
                let is_there = |&(node, time): &(Node, usize)| {
                    [time - 1, time]
                        .map(|time| node_at(route, time))
                        .contains(&node)
                };
                standing.is_unsettled = overfull.iter().any(is_there);
            }
        } else if is_ending {
            overfull = self.find_conflicts(&order, meter)?;
        }
        self.update_history(overfull, meter)?;
        self.cycle.advance();
        if self.unsettled() == 0 {
            desk.incumbent.offer(self.routes.clone())?;
        } else if !self.cycle.is_given_up() {
            return Ok(());
        }
        self.clear_history()?;
        desk.cycles = if self.cycle.has_time_for_next(budget) {
            Cycles::Later
        } else {
            desk.crew.inspect(|(crew, _)| crew.end());
            Cycles::Over
        };
        self.cycle = self.cycle.next(budget);
        Ok(())
    }

    /// Reads the post, and considers the crew's next agent if there is one.
    fn take_next(
        &mut self,
        crew: &Crew,
        hand: Hand,
        desk: &mut Desk<'a>,
        rerouted: &mut Vec<usize>,
        meter: &mut Meter<'_>,
    ) -> Result<bool, Stop> {
        let (
            next,
            Post {
                routes,
                terms,
                is_over,
            },
        ) = crew.next(hand);
        if is_over {
            desk.cycles = Cycles::Over;
        }
        if let Some(Terms {
            price,
            share,
            history,
        }) = terms
        {
            self.clear_history()?;
            meter.spend(4 * history.len() as u64)?;
            self.lease.reserve(&mut self.contested, history.len())?;
            for (node, time, value) in history {
                *self.traffic.history(node, time)? = value;
                self.contested.push((node, time));
            }
            (self.traffic.price, self.share) = (price, share);
        }
        for (agent, (route, standing)) in routes {
            meter.spend(2 * route.len() as u64)?;
            self.traffic.remove(&self.routes[agent])?;
            self.traffic.add(&route)?;
            (self.routes[agent], self.standings[agent]) = (route, standing);
            rerouted.push(agent);
        }
        let Some((agent, standing)) = next else {
            return Ok(false);
        };
        self.standings[agent] = standing;
        if self.consider(agent, meter)? {
            crew.send(
                hand,
                agent,
                self.routes[agent].clone(),
                self.standings[agent],
            );
            rerouted.push(agent);
        }
        Ok(true)
    }

    /// Reroutes `agent` if it needs that, or by chance, and says whether it did.
    fn consider(&mut self, agent: usize, meter: &mut Meter<'_>) -> Result<bool, Stop> {
        let (route, mut conflicts, mut last) = (&self.routes[agent], 0, 0);
        if self.standings[agent].is_unsettled && !route.is_empty() {
            meter.spend(2 * route.len() as u64)?;
            self.traffic.each_conflict(route, |_, time| {
                (conflicts, last) = (conflicts + 1, time as u32)
            });
        }
        let is_lacking = route.is_empty() || route.len() as u32 - 1 > self.horizon;
        let is_due = conflicts > 0 || is_lacking || self.pathfinder.rng.f64() < self.share;
        if is_due {
            let latest = self.latest_arrival(agent, conflicts, last);
            self.reroute(agent, latest.min(self.horizon), meter)?;
        }
        Ok(is_due)
    }

    fn clear_history(&mut self) -> Result<(), Stop> {
        (self.contested.drain(..)).try_for_each(|(node, time)| {
            self.traffic.history(node, time).map(|history| *history = 0)
        })
    }

    fn unsettled(&self) -> usize {
        self.standings
            .iter()
            .filter(|standing| standing.is_unsettled)
            .count()
    }

    /// A search costs more the later it looks, so it looks only as far as may pay. An agent that stays in
    /// conflict looks ever further, and a parked one past its `last` conflict.
    fn latest_arrival(&mut self, agent: usize, conflicts: u32, last: u32) -> u32 {
        let (standing, distance) = (
            &mut self.standings[agent],
            self.instance.agents[agent].distance,
        );
        let (arrival, price) = (
            distance.max(self.routes[agent].len().saturating_sub(1) as u32),
            u32::from(self.traffic.price),
        );
        standing.streak = if conflicts > 0 {
            standing.streak + 1
        } else {
            0
        };
        let stride = 2 + price / u32::from(4 * STEP);
        let wanted = standing.streak * stride
            + (arrival - distance) / 10
            + (last + 1).saturating_sub(arrival);
        let is_first = self.pathfinder.is_dashing && self.routes[agent].is_empty();
        let leeway = 2 + if is_first { DASH_LEEWAY } else { 0 };
        arrival + leeway + wanted.min(standing.paid + conflicts * price / u32::from(STEP))
    }

    fn reroute(&mut self, agent: usize, latest: u32, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let route = &mut self.routes[agent];
        self.traffic.remove(route)?;
        // A first route needs no search by cost where a shortest one is clear.
        let (trip, graph) = (&self.instance.agents[agent], &self.instance.graph);
        if self.pathfinder.is_dashing
            && route.is_empty()
            && let Some(clear) = self
                .traffic
                .clear_route(trip, graph, &mut self.pathfinder.rng)
        {
            *route = clear;
            meter.spend(16 * route.len() as u64)?;
            return self.traffic.add(route);
        }
        let price = self
            .pathfinder
            .route(agent, latest, &self.traffic, route, meter)?;
        self.standings[agent].paid =
            ((price / u64::from(STEP)) as u32 + 1).saturating_sub(route.len() as u32);
        self.traffic.add(route)
    }

    /// Notes which of `agents` are in conflict, and returns where and when.
    fn find_conflicts(
        &mut self,
        agents: &[usize],
        meter: &mut Meter<'_>,
    ) -> Result<Vec<(Node, usize)>, Stop> {
        let mut overfull = Vec::new();
        for &agent in agents {
            let (route, before) = (&self.routes[agent], overfull.len());
            meter.spend(2 * route.len() as u64 + 8)?;
            self.traffic.each_conflict(route, |resource, time| {
                overfull.extend(self.instance.rules.places(resource, time))
            });
            self.standings[agent].is_unsettled = overfull.len() > before;
        }
        overfull.sort_unstable();
        overfull.dedup();
        Ok(overfull)
    }

    /// Makes overfull cells dearer and empty ones cheaper.
    fn update_history(
        &mut self,
        overfull: Vec<(Node, usize)>,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        let traffic = &mut self.traffic;
        let [rise, fall] =
            [HISTORY_RATES.0, HISTORY_RATES.1].map(|rate| (rate * f64::from(traffic.price)) as u16);
        meter.spend(4 * self.contested.len() as u64)?;
        self.contested.retain(|&(node, time)| {
            let fall = if traffic.users(Resource::Cell(node), time) == 0 {
                fall
            } else {
                0
            };
            traffic.history(node, time).is_ok_and(|history| {
                *history = history.saturating_sub(fall);
                *history > 0
            })
        });
        self.lease.reserve(&mut self.contested, overfull.len())?;
        for (node, time) in overfull {
            let history = traffic.history(node, time)?;
            self.contested
                .extend((*history == 0).then_some((node, time)));
            *history = history.saturating_add(rise);
        }
        Ok(())
    }
}
