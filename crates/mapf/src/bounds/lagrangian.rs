//! Lower bounds on the sum by Lagrangian relaxation. Proofs call the multipliers *tolls*.
//!
//! Put any multipliers of zero or more on resources. A plan uses each at most once, so it pays at most their
//! sum. So its sum of costs is at least the sum of each agent's cheapest route under them, less all the
//! multipliers. Subgradient steps raise those of overfull resources, and lower those of empty ones.

use std::collections::HashMap;

use fearless_simd::prelude::*;
use fearless_simd::u16x16;
use foldhash::fast::FixedState;
use halfway_model::solving::{SumArgument, Toll};
use halfway_search::limits::{Budget, Lease, Meter, Stop};

use crate::heuristic::Instance;
use crate::low_level::{Cost, Layout, Pages, Penalties, StripPenalties, Window};
use crate::method::{Context, Method, Prospect};
use crate::planners::reroute::Rerouter;
use crate::planners::schedule::Stage;
use crate::problem::route::arrival;
use crate::problem::{Location, Move, Resource, Route};

/// What a step costs. Multipliers are whole numbers, so that no rounding can raise the bound.
const STEP_COST: u64 = Cost::TIME.per_step as u64;
/// The planes before this one hold the tolls of entering from each side.
const VISIT: usize = 4;
/// What a multiplier takes, with its place in the proof; and the work of changing it.
const MULTIPLIER_BYTES: usize = 128;
const MULTIPLIER_WORK: u64 = 12;
/// The size of a subgradient step, which shrinks with the root of the rounds past these.
const FIRST_RATE: f32 = 0.12;
const STEADY_ROUNDS: f32 = 20.0;
/// Agents that share a place all leave it at once, so a crowd counts for no more than this.
const MAX_EXCESS: f32 = 2.0;
/// The weight of the earlier rounds in a resource's excess.
const MOMENTUM: f32 = 0.8;

#[derive(Default)]
pub struct Lagrangian<'a>(Option<Ascent<'a>>);

impl<'a> Method<'a> for Lagrangian<'a> {
    fn prospect(&self, context: &Context<'a>) -> Prospect {
        match context.rounds.stage() {
            _ if context.instance.problem.has_like_agents() => Prospect::None,
            _ if context.is_sum_near() => Prospect::Slight,
            Stage::Later | Stage::Late => Prospect::Good,
            _ => Prospect::Fair,
        }
    }

    fn take_turn(
        &mut self,
        context: &mut Context<'a>,
        slice: u64,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let mut ascent = self
            .0
            .take()
            .map_or_else(|| Ascent::new(context, budget), Ok)?;
        let mut meter = budget.meter();
        while meter.spent() < slice {
            let bound = ascent.bound(context.latest_arrival(), &mut meter)?;
            if bound > context.incumbent.standing().sum_bound {
                context.incumbent.raise_sum_bound(bound, ascent.argument());
            }
            ascent.update_multipliers(&mut meter)?;
        }
        self.0 = Some(ascent);
        Ok(())
    }
}

#[derive(Default)]
struct Multiplier {
    /// In steps.
    value: f32,
    /// The users beyond one, averaged over the last rounds.
    excess: f32,
}

impl Multiplier {
    fn whole(&self) -> u16 {
        (self.value * STEP_COST as f32 + 0.5) as u16
    }
}

struct Ascent<'a> {
    /// Its table holds each agent's cheapest route.
    rerouter: Rerouter<'a>,
    /// By time and resource.
    multipliers: HashMap<(u32, Resource), Multiplier, FixedState>,
    /// Invariant: it holds the whole value of each multiplier, and no other price.
    tolls: Tolls<'a>,
    round: u32,
    /// The most multipliers that the lease covers.
    covered: usize,
    lease: Lease,
}

impl<'a> Ascent<'a> {
    fn new(context: &mut Context<'a>, budget: &Budget) -> Result<Self, Stop> {
        let Context {
            instance, layout, ..
        } = *context;
        let pages = Pages::new(layout, budget)?;
        Ok(Self {
            rerouter: context.rerouter(budget)?,
            multipliers: HashMap::default(),
            tolls: Tolls {
                instance,
                layout,
                pages,
            },
            round: 0,
            covered: 0,
            lease: budget.empty_lease(),
        })
    }

    /// The bound that the multipliers give, for plans that end by `horizon`.
    fn bound(&mut self, horizon: u32, meter: &mut Meter<'_>) -> Result<u64, Stop> {
        let mut paid = 0;
        for (number, agent) in self.rerouter.instance.agents.iter().enumerate() {
            let route = &self.rerouter.table.routes()[number];
            let (least, held) = (Cost::TIME.of_direct(agent), self.tolls.of_route(route));
            meter.spend(route.len() as u64 + self.rerouter.table.take_work())?;
            if held == Some(least) {
                paid += least;
                continue;
            }
            // The bound holds only if no price is overstated. `Window::until` leaves out no route, and 16 bits only understate.
            // No later arrival can be cheaper than the route in hand. With no route in hand there are no tolls.
            let latest = match arrival(route) <= horizon {
                true => (held.unwrap_or(least) / STEP_COST).min(horizon.into()) as u32,
                false => horizon,
            };
            let (window, tolls) = (Window::until(latest, agent), (Cost::TIME, &self.tolls));
            let (route, price) = self.rerouter.search.cheapest(
                number,
                window,
                tolls,
                &mut self.rerouter.rng,
                meter,
            )?;
            paid += price;
            self.rerouter.table.replace(number, route)?;
        }
        let collected = self.multipliers.values().map(|it| u64::from(it.whole()));
        Ok(paid.saturating_sub(collected.sum()).div_ceil(STEP_COST))
    }

    fn argument(&self) -> SumArgument {
        let toll = |(&(time, resource), multiplier): (&(u32, Resource), &Multiplier)| {
            let (Resource::Vertex(low @ high) | Resource::Edge(low, high)) = resource;
            Toll {
                time,
                cells: [low, high].map(|it| self.rerouter.instance.graph().cell(it)),
                price: multiplier.whole().into(),
            }
        };
        let tolls = self.multipliers.iter().map(toll);
        SumArgument::Tolls {
            step: Cost::TIME.per_step,
            tolls: tolls.filter(|toll| toll.price > 0).collect(),
        }
    }

    fn update_multipliers(&mut self, meter: &mut Meter<'_>) -> Result<(), Stop> {
        for agent in 0..self.rerouter.instance.agents.len() {
            for (resource, time) in self.rerouter.table.conflicts(agent) {
                self.multipliers.entry((time as u32, resource)).or_default();
            }
            meter.spend(self.rerouter.table.take_work())?;
            let more = self.multipliers.len().saturating_sub(self.covered);
            self.lease.grow(more * MULTIPLIER_BYTES)?;
            self.covered += more;
        }
        let size = FIRST_RATE / (1.0 + self.round as f32 / STEADY_ROUNDS).sqrt();
        for (&(time, resource), multiplier) in &mut self.multipliers {
            meter.spend(MULTIPLIER_WORK)?;
            let excess = (f32::from(self.rerouter.table.users(resource, time as usize)) - 1.0)
                .min(MAX_EXCESS);
            multiplier.excess = MOMENTUM * multiplier.excess + (1.0 - MOMENTUM) * excess;
            multiplier.value = (multiplier.value + size * multiplier.excess).max(0.0);
            self.tolls
                .set(resource, time as usize, multiplier.whole())?;
        }
        self.multipliers.retain(|_, it| it.value > 0.0);
        self.round += 1;
        Ok(())
    }
}

/// The multipliers as the low level reads them.
struct Tolls<'a> {
    instance: &'a Instance,
    layout: &'a Layout,
    pages: Pages<5>,
}

impl Tolls<'_> {
    fn set(&mut self, resource: Resource, time: usize, price: u16) -> Result<(), Stop> {
        let (Resource::Vertex(low @ high) | Resource::Edge(low, high)) = resource;
        if low == high {
            *self.pages.get_mut(self.layout.word(low), VISIT, time)? = price;
        }
        // The moves that use it other than by their visit.
        let ways_out = self
            .instance
            .graph()
            .locations()
            .forward()
            .neighbours(low)
            .iter();
        let moves = ways_out.map(|&to| Move { from: low, to }).chain([Move {
            from: high,
            to: low,
        }]);
        for step in
            moves.filter(|&it| self.instance.problem.rules.resources(it).nth(1) == Some(resource))
        {
            if let Some((word, side)) = self.layout.entry(step) {
                *self.pages.get_mut(word, side, time)? = price;
            }
        }
        Ok(())
    }

    /// What `route` pays, with its steps, unless it is empty.
    fn of_route(&self, route: &Route) -> Option<u64> {
        let (graph, goal) = (self.instance.graph(), self.instance.graph().end_of(route)?);
        let steps = graph.moves_of(route).map(|(time, step)| {
            STEP_COST
                + u64::from(self.of_move(step, time))
                + u64::from(self.of_visit(step.to, time))
        });
        let parked = (route.len()..self.end(goal)).map(|time| u64::from(self.of_visit(goal, time)));
        Some(steps.chain(parked).sum())
    }
}

impl Penalties for Tolls<'_> {
    #[inline(always)]
    fn of_visit(&self, location: Location, time: usize) -> u16 {
        self.pages.get(self.layout.word(location), VISIT, time)
    }

    #[inline(always)]
    fn of_move(&self, step: Move, time: usize) -> u16 {
        (self.layout.entry(step)).map_or(0, |(word, side)| self.pages.get(word, side, time))
    }

    fn end(&self, location: Location) -> usize {
        self.pages.end(self.layout.word(location))
    }

    #[inline(always)]
    fn of_strips<S: Simd>(&self, simd: S, time: usize) -> impl Fn(usize) -> StripPenalties<S> {
        let slot_of = self.pages.at(time);
        #[inline(always)]
        move |strip| {
            let [left, right, above, below, visit] = slot_of(strip);
            let entries = [
                u16x16::load_array_ref(simd, left),
                u16x16::load_array_ref(simd, right),
                u16x16::load_array_ref(simd, above),
                u16x16::load_array_ref(simd, below),
            ];
            (entries, u16x16::load_array_ref(simd, visit))
        }
    }
}
