//! The reroute loop: take an agent out of the conflict table, find its cheapest route past the rest, and put it back.

use fastrand::Rng;
use halfway_search::limits::{Budget, Stop};
use halfway_search::simd::Level;

use crate::heuristic::Instance;
use crate::low_level::{ConflictTable, Cost, Layout, RouteSearch, Window};
use crate::problem::Route;
use crate::problem::route::arrival;

/// What makes the loop a planner: a cost, a choice of agents, and a penalty schedule.
pub trait Strategy {
    const COST: Cost;

    /// The next agent, and where to look for its route; `None` ends the loop. It may set the table's penalty.
    fn choose(
        &mut self,
        table: &mut ConflictTable<'_>,
        rng: &mut Rng,
    ) -> Result<Option<(usize, Window)>, Stop>;

    /// Sees the table with the agent's new route in it. It may add history, or put the old route back.
    fn review(&mut self, table: &mut ConflictTable<'_>, done: Rerouted) -> Result<(), Stop>;
}

pub struct Rerouted {
    pub agent: usize,
    pub old: Route,
    /// Of the new route, with its penalties.
    pub price: u64,
}

pub struct Rerouter<'a> {
    pub instance: &'a Instance,
    pub table: ConflictTable<'a>,
    pub search: RouteSearch<'a>,
    pub rng: Rng,
}

impl<'a> Rerouter<'a> {
    /// No agent has a route yet.
    pub fn new(
        instance: &'a Instance,
        layout: &'a Layout,
        level: Level,
        rng: Rng,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        Ok(Self {
            instance,
            table: ConflictTable::new(
                layout,
                instance.problem.rules,
                instance.agents.len(),
                budget,
            )?,
            search: RouteSearch::new(instance, layout, Some(level), budget)?,
            rng,
        })
    }

    /// Gives each agent its one of `routes`.
    pub fn load(&mut self, routes: &[Route], budget: &Budget) -> Result<(), Stop> {
        let mut meter = budget.meter();
        routes.iter().enumerate().try_for_each(|(agent, route)| {
            self.table.replace(agent, route.clone())?;
            meter.spend(self.table.take_work())
        })
    }

    /// Reroutes for about `slice` units, and returns whether the strategy ended first. A stop spoils the rerouter.
    pub fn run<S: Strategy>(
        &mut self,
        strategy: &mut S,
        slice: u64,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let (
            Self {
                table, search, rng, ..
            },
            mut meter,
        ) = (self, budget.meter());
        while meter.spent() < slice {
            let Some((agent, window)) = strategy.choose(table, rng)? else {
                return meter.spend(table.take_work()).map(|()| true);
            };
            let old = table.replace(agent, Route::new())?;
            let (route, price) =
                search.cheapest(agent, window, (S::COST, table), rng, &mut meter)?;
            debug_assert!(arrival(&route) <= window.horizon);
            budget.count_states(route.len() as u64);
            table.replace(agent, route)?;
            strategy.review(table, Rerouted { agent, old, price })?;
            meter.spend(table.take_work())?;
        }
        Ok(false)
    }
}
