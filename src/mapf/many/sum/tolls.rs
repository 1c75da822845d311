//! Lower bounds from tolls (Lagrangian relaxation).
//!
//! Put any tolls of zero or more on resources. A plan uses each at most once, so it pays at most their
//! sum. So its sum of costs is at least the sum of each agent's cheapest tolled route, less all the
//! tolls. Subgradient steps raise the tolls of overfull resources, and lower those of empty ones.

use fearless_simd::prelude::*;
use fearless_simd::u16x16;
use foldhash::fast::FixedState;

use super::pages::Pages;
use super::pathfinder::{Pathfinder, Prices, STEP};
use super::traffic::Traffic;
use crate::board::Node;
use crate::limits::{Budget, Lease, Meter, Stop};
use crate::mapf::instance::Instance;
use crate::mapf::many::method::{Desk, Resumable};
use crate::mapf::many::routing::{Side, StripTolls, Strips, Tariff};
use crate::mapf::route::Route;
use crate::mapf::rules::{Resource, Rules};
use crate::model::{SumArgument, Toll};

/// The planes before this one hold the tolls for entering from each side.
const CELL: usize = 4;
/// What a toll takes, with its place in the proof.
const BYTES_PER_TOLL: usize = 128;
/// The size of a subgradient step, which shrinks with the root of the rounds past these.
const FIRST_STEP: f32 = 0.12;
const STEADY_ROUNDS: f32 = 20.0;
/// Agents that share a cell all leave it at once, so a crowd counts for no more than this.
const MAX_EXCESS: f32 = 2.0;
/// The weight of the earlier rounds in a resource's excess.
const MOMENTUM: f32 = 0.8;

/// The tolls as the router reads them.
struct Table<'a> {
    strips: &'a Strips,
    pages: Pages<5>,
}

impl Table<'_> {
    fn set(&mut self, resource: Resource, time: usize, toll: u16) -> Result<(), Stop> {
        let mut set = |node, plane: usize| {
            let (strip, lane) = self.strips.locate(node);
            self.pages
                .get_mut(strip, time)
                .map(|slot| slot[plane][lane] = toll)
        };
        match resource {
            // Without following, leaving the cell uses it too.
            Resource::Cell(node) if self.strips.rules == Rules::NoFollowing => {
                set(node, CELL)?;
                let mut onward = self.strips.graph.neighbours(node).iter();
                onward.try_for_each(|&next| set(next, self.strips.side(next, node) as usize))
            }
            Resource::Cell(node) => set(node, CELL),
            Resource::Edge(low, high) => {
                let sides = [self.strips.side(low, high), self.strips.side(high, low)];
                set(low, sides[0] as usize).and_then(|()| set(high, sides[1] as usize))
            }
        }
    }

    /// What `route` pays, with its steps.
    fn price_of(&self, route: &[Node]) -> u64 {
        let of_cell = |node, time| {
            Some(self.strips.locate(node))
                .map_or(0, |(strip, lane)| self.of_goal(strip, lane, time))
        };
        let of_step = |(time, step): (usize, &[Node])| {
            let crossing = if step[0] == step[1] {
                0
            } else {
                self.of_move(step[0], step[1], time)
            };
            u64::from(STEP) + u64::from(crossing) + u64::from(of_cell(step[1], time))
        };
        let goal = route[route.len() - 1];
        let staying = (route.len()..self.end(self.strips.locate(goal).0))
            .map(|time| u64::from(of_cell(goal, time)));
        (1..)
            .zip(route.windows(2))
            .map(of_step)
            .chain(staying)
            .sum()
    }
}

impl Tariff for Table<'_> {
    #[inline(always)]
    fn at<S: Simd>(&self, simd: S, time: usize) -> impl Fn(usize) -> StripTolls<S> {
        let slot_of = self.pages.at(time);
        #[inline(always)]
        move |strip| {
            let [left, right, up, down, cell] = slot_of(strip);
            let entering = [
                u16x16::load_array_ref(simd, left),
                u16x16::load_array_ref(simd, right),
                u16x16::load_array_ref(simd, up),
                u16x16::load_array_ref(simd, down),
            ];
            (entering, u16x16::load_array_ref(simd, cell))
        }
    }

    #[inline(always)]
    fn of_move(&self, from: Node, to: Node, time: usize) -> u16 {
        let ((strip, lane), side): (_, Side) = (self.strips.locate(to), self.strips.side(to, from));
        self.pages.get(strip, time)[side as usize][lane]
    }
}

impl Prices for Table<'_> {
    #[inline(always)]
    fn of_goal(&self, strip: usize, lane: usize, time: usize) -> u32 {
        self.pages.get(strip, time)[CELL][lane].into()
    }

    fn end(&self, strip: usize) -> usize {
        self.pages.end(strip)
    }
}

#[derive(Default)]
struct Multiplier {
    /// In steps.
    toll: f32,
    /// The users beyond one, averaged over the last rounds.
    excess: f32,
}

impl Multiplier {
    fn whole(&self) -> u16 {
        (self.toll * f32::from(STEP) + 0.5) as u16
    }
}

pub(in crate::mapf::many) struct Tolls<'a> {
    instance: &'a Instance,
    pathfinder: Pathfinder<'a>,
    /// Invariant: it holds the whole value of each multiplier, and no other toll.
    table: Table<'a>,
    multipliers: std::collections::HashMap<(u32, Resource), Multiplier, FixedState>,
    /// Counts the users of each resource.
    traffic: Traffic<'a>,
    routes: Vec<Route>,
    round: u32,
    /// The most multipliers that the lease covers.
    covered: usize,
    lease: Lease,
}

impl<'a> Resumable<'a> for Tolls<'a> {
    fn begin(desk: &mut Desk<'a>, budget: &Budget) -> Result<Self, Stop> {
        let (instance, pathfinder) = (desk.instance, Pathfinder::new(desk, budget)?);
        let (strips, steps) = (
            pathfinder.strips,
            instance.sum_of_distances() as usize + instance.agents.len(),
        );
        let lease = budget.lease(4 * steps * size_of::<Node>())?;
        let mut traffic = Traffic::new(strips, budget)?;
        let routes = Vec::from_iter(
            instance
                .agents
                .iter()
                .map(|agent| Route::from_iter(agent.direct_route(&instance.graph))),
        );
        routes.iter().try_for_each(|route| traffic.add(route))?;
        let table = Table {
            strips,
            pages: Pages::new(strips, budget)?,
        };
        Ok(Self {
            instance,
            pathfinder,
            table,
            multipliers: Default::default(),
            traffic,
            routes,
            round: 0,
            covered: 0,
            lease,
        })
    }

    fn resume(&mut self, desk: &mut Desk<'a>, work: u64, budget: &Budget) -> Result<(), Stop> {
        let mut meter = budget.meter();
        while meter.spent() < work {
            self.advance(desk, &mut meter)?;
        }
        Ok(())
    }
}

impl<'a> Tolls<'a> {
    /// Finds the bound of these tolls, and then changes them.
    fn advance(&mut self, desk: &Desk<'a>, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let (horizon, step) = (desk.incumbent.latest_arrival(), u64::from(STEP));
        let mut paid = 0;
        for (number, route) in self.routes.iter_mut().enumerate() {
            let (price, distance) = (
                self.table.price_of(route),
                self.instance.agents[number].distance,
            );
            meter.spend(3 * route.len() as u64 + 8)?;
            if price == step * u64::from(distance) && self.round > 0 {
                paid += price;
                continue;
            }
            // No later arrival can be cheaper than the route in hand, or than any other within the horizon.
            let is_in_time = route.len() as u32 - 1 <= horizon;
            let latest = if is_in_time {
                (price / step).min(horizon.into()) as u32
            } else {
                horizon
            };
            self.traffic.remove(route)?;
            paid += self
                .pathfinder
                .route(number, latest, &self.table, route, meter)?;
            self.traffic.add(route)?;
        }
        let collected: u64 = self
            .multipliers
            .values()
            .map(|multiplier| u64::from(multiplier.whole()))
            .sum();
        let bound = paid.saturating_sub(collected).div_ceil(step);
        if bound > desk.incumbent.sum_bound() {
            desk.incumbent.raise_sum_bound(bound, self.argument());
        }
        self.take_step(meter)
    }

    fn argument(&self) -> SumArgument {
        let toll = |(&(time, resource), multiplier): (&(u32, Resource), &Multiplier)| {
            let (Resource::Cell(low @ high) | Resource::Edge(low, high)) = resource;
            Toll {
                time,
                cells: [low, high].map(|node| self.instance.graph.cell(node)),
                price: multiplier.whole().into(),
            }
        };
        SumArgument::Tolls {
            step: STEP.into(),
            tolls: self
                .multipliers
                .iter()
                .map(toll)
                .filter(|toll| toll.price > 0)
                .collect(),
        }
    }

    fn take_step(&mut self, meter: &mut Meter<'_>) -> Result<(), Stop> {
        for route in &self.routes {
            meter.spend(3 * route.len() as u64)?;
            self.traffic.each_conflict(route, |resource, time| {
                _ = self.multipliers.entry((time as u32, resource)).or_default()
            });
            self.lease
                .grow(self.multipliers.len().saturating_sub(self.covered) * BYTES_PER_TOLL)?;
            self.covered = self.covered.max(self.multipliers.len());
        }
        let size = FIRST_STEP / (1.0 + self.round as f32 / STEADY_ROUNDS).sqrt();
        for (&(time, resource), multiplier) in &mut self.multipliers {
            meter.spend(12)?;
            let excess =
                (f32::from(self.traffic.users(resource, time as usize)) - 1.0).min(MAX_EXCESS);
            multiplier.excess = MOMENTUM * multiplier.excess + (1.0 - MOMENTUM) * excess;
            multiplier.toll = (multiplier.toll + size * multiplier.excess).max(0.0);
            self.table
                .set(resource, time as usize, multiplier.whole())?;
        }
        self.multipliers
            .retain(|_, multiplier| multiplier.toll > 0.0);
        self.round += 1;
        Ok(())
    }
}
