//! Better plans from the best one, by ejection chains.
//!
//! A delayed agent takes a quicker route through others. Each that it meets is rerouted in turn, at a
//! rising price for a conflict, and may spend what the chain has saved so far. A chain that leaves no
//! conflict is kept, and any other is undone.

use super::pathfinder::{Pathfinder, STEP};
use super::traffic::{MAX_PRICE, Traffic};
use crate::board::Node;
use crate::limits::{Budget, Lease, Meter, Stop};
use crate::mapf::instance::Instance;
use crate::mapf::many::method::{Desk, Resumable};
use crate::mapf::route::{Route, drop_final_waits, move_at, node_at, sum_of_costs};
use crate::mapf::rules::Rules;

/// The least price for a conflict, in steps. Each link multiplies a chain's price by `RISE`, and it
/// starts up to `MOST_SKIPPED` rises higher.
const LEAST_PRICE: f64 = 0.4;
const RISE: f64 = 1.3;
const MOST_SKIPPED: i32 = 8;
/// A chain is given up at so many links, or with more than so many agents waiting.
const MOST_LINKS: usize = 40;
const MOST_WAITING: usize = 10;
/// The share of the chains that may lose a step, which gets the walk out of a local minimum.
const UPHILL_SHARE: f64 = 0.05;

/// A random walk among plans.
pub(in crate::mapf::many) struct Chains<'a> {
    instance: &'a Instance,
    pathfinder: Pathfinder<'a>,
    /// Invariant between chains: it holds `routes`, which are free of conflicts, and no history.
    traffic: Traffic<'a>,
    routes: Vec<Route>,
    /// The least sum that it has had.
    least: u64,
    lease: Lease,
}

impl<'a> Resumable<'a> for Chains<'a> {
    fn begin(desk: &mut Desk<'a>, budget: &Budget) -> Result<Self, Stop> {
        let pathfinder = Pathfinder::new(desk, budget)?;
        let traffic = Traffic::new(pathfinder.strips, budget)?;
        Ok(Self {
            instance: desk.instance,
            pathfinder,
            traffic,
            routes: Vec::new(),
            least: u64::MAX,
            lease: budget.empty_lease(),
        })
    }

    fn resume(&mut self, desk: &mut Desk<'a>, work: u64, budget: &Budget) -> Result<(), Stop> {
        let (mut meter, horizon) = (budget.meter(), desk.incumbent.latest_arrival());
        let is_late = |route: &Route| route.len() as u32 - 1 > horizon;
        if desk.incumbent.sum() < Some(self.least) || self.routes.iter().any(is_late) {
            let best = desk.incumbent.routes().unwrap_or_default();
            if !self.instance.fits(&best) {
                // Its like agents have taken other goals than the routes here can.
                return meter.spend(work / 16);
            }
            self.start_from(&best, &mut meter)?;
        }
        while meter.spent() < work {
            self.try_chain(horizon, &mut meter)?;
        }
        let sum = sum_of_costs(&self.routes);
        if sum < self.least {
            self.least = sum;
            desk.incumbent.offer(self.routes.clone())?;
        }
        Ok(())
    }
}

impl<'a> Chains<'a> {
    fn start_from(&mut self, routes: &[Route], meter: &mut Meter<'_>) -> Result<(), Stop> {
        self.routes
            .drain(..)
            .try_for_each(|route| self.traffic.remove(&route))?;
        self.lease = self.lease.sibling();
        for route in routes {
            meter.spend(8 * route.len() as u64)?;
            self.lease.grow(2 * size_of_val(&route[..]))?;
            let mut route = route.clone();
            drop_final_waits(&mut route);
            self.traffic.add(&route)?;
            self.routes.push(route);
        }
        self.least = sum_of_costs(&self.routes);
        Ok(())
    }

    fn try_chain(&mut self, horizon: u32, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let (rng, agents) = (&mut self.pathfinder.rng, &self.instance.agents);
        let drawn = [(); 2].map(|()| rng.usize(..agents.len()));
        let delay = |&agent: &usize| self.routes[agent].len() as u32 - 1 - agents[agent].distance;
        let mut waiting = Vec::from_iter(drawn.into_iter().max_by_key(delay));
        let mut price = f64::from(STEP) * LEAST_PRICE * RISE.powi(rng.i32(0..=MOST_SKIPPED));
        let mut saved = u32::from(rng.f64() < UPHILL_SHARE);
        let (mut links, mut contested) = (Vec::new(), Vec::new());
        while links.len() < MOST_LINKS
            && waiting.len() <= MOST_WAITING
            && let Some(agent) = waiting.pop()
        {
            if !links.is_empty() && !self.is_in_conflict(agent) {
                continue;
            }
            let (mut route, arrival) = (Route::new(), self.routes[agent].len() as u32 - 1);
            self.traffic.price = (price as u16).min(MAX_PRICE);
            self.traffic.remove(&self.routes[agent])?;
            self.pathfinder.route(
                agent,
                (arrival + saved).min(horizon),
                &self.traffic,
                &mut route,
                meter,
            )?;
            self.traffic.add(&route)?;
            saved = saved + arrival + 1 - route.len() as u32;
            links.push((agent, std::mem::replace(&mut self.routes[agent], route)));
            for (node, time) in self.eject(agent, &mut waiting, meter)? {
                let price = self.traffic.price;
                self.traffic
                    .history(node, time)
                    .map(|history| *history = history.saturating_add(price))?;
                contested.push((node, time));
            }
            price *= RISE;
        }
        if links.iter().any(|&(agent, _)| self.is_in_conflict(agent)) {
            for (agent, route) in links.into_iter().rev() {
                self.traffic.remove(&self.routes[agent])?;
                self.traffic.add(&route)?;
                self.routes[agent] = route;
            }
        }
        contested.into_iter().try_for_each(|(node, time)| {
            self.traffic.history(node, time).map(|history| *history = 0)
        })
    }

    fn is_in_conflict(&self, agent: usize) -> bool {
        let mut is_found = false;
        self.traffic
            .each_conflict(&self.routes[agent], |_, _| is_found = true);
        is_found
    }

    /// Adds those that `agent` meets to `waiting`, and returns where and when it meets them.
    fn eject(
        &self,
        agent: usize,
        waiting: &mut Vec<usize>,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<(Node, usize)>, Stop> {
        let (route, mut meetings) = (&self.routes[agent], Vec::new());
        self.traffic
            .each_conflict(route, |_, time| meetings.push((node_at(route, time), time)));
        meter.spend((8 * route.len() + meetings.len() * self.routes.len()) as u64)?;
        for (other, theirs) in self
            .routes
            .iter()
            .enumerate()
            .filter(|_| !meetings.is_empty())
        {
            let meets = |&(_, time): &(Node, usize)| {
                let (own, theirs) = (move_at(route, time), move_at(theirs, time));
                let is_behind = self.instance.rules == Rules::NoRotation && theirs.to == own.from;
                self.instance.rules.conflict(own, theirs) || is_behind
            };
            if other != agent && meetings.iter().any(meets) && !waiting.contains(&other) {
                waiting.push(other);
            }
        }
        Ok(meetings)
    }
}
