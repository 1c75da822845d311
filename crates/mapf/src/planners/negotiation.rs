//! Looks for a plan within a fixed horizon by negotiated congestion (PathFinder; McMurchie and Ebeling, 1995).
//!
//! Every agent has a route that arrives in time, but routes may conflict. An agent in a conflict
//! takes the cheapest route that the others leave it, and a place grows dearer each time
//! it is fought over, until someone gives way.

use std::collections::{HashMap, VecDeque};

use fastrand::Rng;
use foldhash::fast::FixedState;
use halfway_search::limits::{Budget, Stop};

use super::reroute::{Rerouted, Rerouter, Strategy};
use crate::low_level::{ConflictTable, Cost, Penalty, Window};
use crate::problem::route::arrival;
use crate::problem::{Resource, Route};

/// In moves. Without the history in the price of a conflict, crowds never settle.
const PENALTY: Penalty = Penalty {
    conflict: 32,
    history_weight: 2,
};
const HISTORY_PER_CONFLICT: u16 = 12;
/// Keeps the price of a conflict under `Penalty::MAX_CONFLICT`.
const MAX_HISTORY: u16 = 1000;
/// After every so many reroutes, the history loses one part in so many, so that old fights are forgotten.
const FADE_INTERVAL: u64 = 1000;
const FADE_SHARE: u16 = 8;
/// An agent's slack grows, by this factor, only when all its routes within that conflict.
const FIRST_SLACK: u32 = 8;
const SLACK_GROWTH: u32 = 4;
/// It grows no more once it is this percentage of the horizon.
const WIDEST_SLACK: u32 = 40;
/// A negotiation has stalled when it has gone without a new best for as long as it took to reach its best, and
/// for this many reroutes for each agent. Conflicts among a few take some rounds to price out, however few they are.
const PATIENCE_PER_AGENT: u64 = 8;
const LEAST_PATIENCE: u64 = 32;
/// Fewer reroutes do not show a jam.
const LEAST_SAMPLE: u64 = 128;
/// The pairs whose conflicts are counted. Among more than this, no few stand out.
const MAX_PAIRS: usize = 1 << 12;

/// How often each pair of agents has conflicted.
pub type ConflictCounts = HashMap<[u16; 2], u32, FixedState>;

pub struct Negotiation<'a> {
    rerouter: Rerouter<'a>,
    queue: Queue,
    /// All that it has been given.
    pub work: u64,
    /// The fewest agents that have waited for their turn, at this horizon. Success is 0.
    pub fewest_in_conflict: usize,
    /// Counts of reroutes: when the horizon was set, and when `fewest_in_conflict` last fell.
    began: u64,
    last_gain: u64,
}

/// The strategy.
#[derive(Default)]
struct Queue {
    horizon: u32,
    /// Invariant: any agent that lacks a route is here. So is one of any two that conflict, unless a pile-up hid that.
    waiting: VecDeque<usize>,
    /// By agent.
    is_waiting: Vec<bool>,
    slacks: Vec<u32>,
    pairs: ConflictCounts,
    reroutes: u64,
    /// Those that found no route without a conflict.
    failures: u64,
}

impl<'a> Negotiation<'a> {
    /// `horizon` is at least every agent's distance. Those of `routes` that meet it are kept.
    pub fn new(
        mut rerouter: Rerouter<'a>,
        horizon: u32,
        routes: &[Route],
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let agents = rerouter.instance.agents.len();
        rerouter.table.penalty = PENALTY;
        let mut negotiation = Self {
            rerouter,
            queue: Queue {
                horizon,
                is_waiting: vec![false; agents],
                slacks: vec![FIRST_SLACK; agents],
                ..Queue::default()
            },
            work: 0,
            fewest_in_conflict: usize::MAX,
            began: 0,
            last_gain: 0,
        };
        for (agent, route) in routes.iter().enumerate() {
            negotiation.adopt(agent, route)?;
            budget
                .meter()
                .spend(negotiation.rerouter.table.take_work())?;
        }
        negotiation.tighten(horizon).map(|()| negotiation)
    }

    pub fn horizon(&self) -> u32 {
        self.queue.horizon
    }

    /// As they stand, conflicts and all.
    pub fn routes(&self) -> &[Route] {
        self.rerouter.table.routes()
    }

    pub fn is_stalled(&self) -> bool {
        let patience = LEAST_PATIENCE + PATIENCE_PER_AGENT * self.routes().len() as u64;
        self.queue.reroutes - self.last_gain > patience.max(self.last_gain - self.began)
    }

    /// Whether over a third of the reroutes have ended in a conflict.
    pub fn is_jammed(&self) -> bool {
        3 * self.queue.failures > self.queue.reroutes.max(LEAST_SAMPLE)
    }

    /// The conflicts since this was last called.
    pub fn take_conflicts(&mut self) -> ConflictCounts {
        std::mem::take(&mut self.queue.pairs)
    }

    /// Gives `agent` this route, if it arrives in time at that agent's own goal.
    pub fn adopt(&mut self, agent: usize, route: &Route) -> Result<(), Stop> {
        let Rerouter {
            instance, table, ..
        } = &mut self.rerouter;
        if arrival(route) <= self.queue.horizon
            && instance.graph().end_of(route) == Some(instance.agents[agent].goal)
        {
            table.replace(agent, route.clone())?;
            let conflicts = table.conflicts(agent);
            self.queue.note_conflicts(table, agent, &conflicts)?;
        }
        Ok(())
    }

    /// Brings the horizon forward, keeping the routes that still meet it and all that was learned.
    pub fn tighten(&mut self, horizon: u32) -> Result<(), Stop> {
        let Rerouter {
            instance, table, ..
        } = &mut self.rerouter;
        let is_lacking =
            |(_, route): &(usize, &Route)| route.is_empty() || arrival(route) > horizon;
        let mut lacking = Vec::from_iter(
            table
                .routes()
                .iter()
                .enumerate()
                .filter(is_lacking)
                .map(|it| it.0),
        );
        // Those with the least time to spare go first.
        lacking.sort_by_key(|&agent| std::cmp::Reverse(instance.agents[agent].distance()));
        for agent in lacking {
            table.replace(agent, Route::new())?;
            self.queue.push(agent);
        }
        (self.queue.horizon, self.fewest_in_conflict) = (horizon, usize::MAX);
        (self.began, self.last_gain) = (self.queue.reroutes, self.queue.reroutes);
        Ok(())
    }

    /// Negotiates for about `slice` units, and returns whether the routes are now a plan. A stop spoils the negotiation.
    pub fn run(&mut self, slice: u64, budget: &Budget) -> Result<bool, Stop> {
        let is_agreed = self.rerouter.run(&mut self.queue, slice, budget)?;
        self.work = self.work.saturating_add(slice);
        if self.queue.waiting.len() < self.fewest_in_conflict {
            (self.fewest_in_conflict, self.last_gain) =
                (self.queue.waiting.len(), self.queue.reroutes);
        }
        Ok(is_agreed)
    }
}

impl Queue {
    fn push(&mut self, agent: usize) {
        if !std::mem::replace(&mut self.is_waiting[agent], true) {
            self.waiting.push_back(agent);
        }
    }

    /// Queues those that `agent` meets, and makes the places dearer.
    fn note_conflicts(
        &mut self,
        table: &mut ConflictTable<'_>,
        agent: usize,
        conflicts: &[(Resource, usize)],
    ) -> Result<(), Stop> {
        for other in table.opponents(agent, conflicts) {
            self.push(other);
            if self.pairs.len() < MAX_PAIRS {
                let pair = [agent.min(other) as u16, agent.max(other) as u16];
                *self.pairs.entry(pair).or_default() += 1;
            }
        }
        let mut places = table.places(conflicts).into_iter();
        places.try_for_each(|place| table.add_history(place, HISTORY_PER_CONFLICT, MAX_HISTORY))
    }
}

impl Strategy for Queue {
    const COST: Cost = Cost::MOVES;

    fn choose(
        &mut self,
        table: &mut ConflictTable<'_>,
        _: &mut Rng,
    ) -> Result<Option<(usize, Window)>, Stop> {
        let is_due =
            |&agent: &usize| table.routes()[agent].is_empty() || table.is_in_conflict(agent);
        loop {
            if self.waiting.is_empty() {
                // Only a look at every route shows that no pile-up hides a conflict.
                (0..self.slacks.len())
                    .filter(is_due)
                    .for_each(|it| self.push(it));
            }
            let Some(agent) = self.waiting.pop_front() else {
                return Ok(None);
            };
            self.is_waiting[agent] = false;
            if is_due(&agent) {
                let (slack, horizon) = (self.slacks[agent], self.horizon);
                return Ok(Some((agent, Window { slack, horizon })));
            }
        }
    }

    fn review(
        &mut self,
        table: &mut ConflictTable<'_>,
        Rerouted { agent, .. }: Rerouted,
    ) -> Result<(), Stop> {
        let conflicts = table.conflicts(agent);
        if !conflicts.is_empty() && 100 * self.slacks[agent] < WIDEST_SLACK * self.horizon {
            self.slacks[agent] *= SLACK_GROWTH;
            self.is_waiting[agent] = true;
            self.waiting.push_front(agent);
            return Ok(());
        }
        self.reroutes += 1;
        self.failures += u64::from(!conflicts.is_empty());
        if self.reroutes.is_multiple_of(FADE_INTERVAL) {
            table.fade_history(|history, _| history - history.div_ceil(FADE_SHARE));
        }
        self.note_conflicts(table, agent, &conflicts)
    }
}
