//! One agent's cheapest route, where each step until its last arrival costs `STEP` and resources have prices.

use fastrand::Rng;
use fearless_simd::dispatch;

use crate::board::simd::Level;
use crate::limits::{Budget, Lease, Meter, Stop};
use crate::mapf::instance::Instance;
use crate::mapf::many::method::Desk;
use crate::mapf::many::routing::{Nearness, Router, Strips, Tariff};
use crate::mapf::route::{Route, drop_final_waits};

/// The price of one step. Prices are whole numbers, so that a bound made of them is exact.
pub(super) const STEP: u16 = 64;
/// Times are kept in 16 bits.
const MAX_ARRIVAL: u32 = 30_000;

/// A tariff under which an agent stays on its goal for ever.
pub(super) trait Prices: Tariff {
    /// For standing on a cell where no other agent is parked.
    fn of_goal(&self, strip: usize, lane: usize, time: usize) -> u32;

    /// From this time on, `of_goal` is 0 in the strip.
    fn end(&self, strip: usize) -> usize;
}

pub(super) struct Pathfinder<'a> {
    instance: &'a Instance,
    pub strips: &'a Strips,
    level: Level,
    router: Router<'a>,
    /// For each agent: a delay, and the strips on its routes within that.
    bands: Vec<(u32, Vec<Nearness>)>,
    pub rng: Rng,
    /// In light traffic few agents stray, so their first bands are narrow. In a jam, those would only be made twice.
    pub is_dashing: bool,
    lease: Lease,
}

impl<'a> Pathfinder<'a> {
    pub fn new(desk: &mut Desk<'a>, budget: &Budget) -> Result<Self, Stop> {
        let (instance, strips) = (desk.instance, desk.strips.ok_or(Stop::Memory)?);
        let (router, bands) = (
            Router::new(strips, budget)?,
            vec![(0, Vec::new()); instance.agents.len()],
        );
        Ok(Self {
            instance,
            strips,
            level: desk.level,
            router,
            bands,
            rng: desk.rng.fork(),
            is_dashing: false,
            lease: budget.empty_lease(),
        })
    }

    /// Makes `route` the cheapest that arrives by `latest`, which is at least the agent's distance, and
    /// returns its price. Prices past 16 bits are understated.
    pub fn route(
        &mut self,
        number: usize,
        latest: u32,
        prices: &impl Prices,
        route: &mut Route,
        meter: &mut Meter<'_>,
    ) -> Result<u64, Stop> {
        if latest > MAX_ARRIVAL {
            return Err(Stop::Memory);
        }
        let (agent, (reach, band)) = (&self.instance.agents[number], &mut self.bands[number]);
        let leeway = latest - agent.distance;
        if band.is_empty() || leeway > *reach {
            *reach = if band.is_empty() && self.is_dashing {
                leeway
            } else {
                2 * leeway + 16
            };
            self.lease
                .shrink(std::mem::take(band).capacity() * size_of::<Nearness>());
            *band = self
                .strips
                .nearness(agent, agent.distance + *reach, &mut self.lease, meter)?;
        }
        self.router.confine(agent, band, leeway, latest)?;
        dispatch!(self.level, simd => self.router.compute_costs(simd, agent.start, prices, latest as usize, meter))?;

        let (strip, lane) = self.strips.locate(agent.goal);
        let mut staying: u64 = (latest as usize + 1..prices.end(strip))
            .map(|time| u64::from(prices.of_goal(strip, lane, time)))
            .sum();
        let mut best = (u64::MAX, 0);
        for arrival in (agent.distance as usize..=latest as usize).rev() {
            let price = u64::from(STEP) * arrival as u64
                + u64::from(self.router.cost(agent.goal, arrival))
                + staying;
            best = best.min((price, arrival));
            staying += u64::from(prices.of_goal(strip, lane, arrival));
        }
        route.resize(best.1 + 1, 0);
        self.router.walk_back(agent, prices, route, &mut self.rng);
        drop_final_waits(route);
        meter.spend(8 * route.len() as u64 + band.len() as u64 / 4)?;
        Ok(best.0)
    }
}
