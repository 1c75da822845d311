//! How many agents use each resource at each time, conflicts and all, and what a route then pays.
//!
//! A cell has two numbers for each time: its *history*, and its [*counts*](Counts). An agent that has
//! arrived for good is *parked*, and is in neither.

use fastrand::Rng;
use fearless_simd::prelude::*;
use fearless_simd::u16x16;

use super::pages::Pages;
use super::pathfinder::Prices;
use crate::board::{Graph, Node};
use crate::limits::{Budget, Lease, Stop};
use crate::mapf::instance::Agent;
use crate::mapf::many::routing::{
    Counts, LANES, StripTolls, Strips, Tariff, each_mark, holders_in, meetings,
};
use crate::mapf::route::Route;
use crate::mapf::rules::{Move, Resource};

const HISTORY: usize = 0;
const COUNTS: usize = 1;
const NEVER_PARKED: u16 = u16::MAX;
const MAX_DEAD_ENDS: usize = 32;
/// Dearer than almost any detour, and yet a route can pay it several times within 16 bits.
pub(super) const MAX_PRICE: u16 = 8000;
/// Keeps the price of any crowd, and of a parked agent, within 16 bits.
const MOST_COUNTED: u16 = u16::MAX / MAX_PRICE - 1;

pub(super) struct Traffic<'a> {
    strips: &'a Strips,
    pages: Pages<2>,
    /// For each strip, the first time after the arrival of the agent whose goal each cell is.
    parked: Vec<[u16; LANES]>,
    /// What a route pays for each other user of a resource.
    pub price: u16,
    _lease: Lease,
}

impl<'a> Traffic<'a> {
    pub fn new(strips: &'a Strips, budget: &Budget) -> Result<Self, Stop> {
        let mut lease = budget.empty_lease();
        let parked = lease.filled(strips.len(), [NEVER_PARKED; LANES])?;
        Ok(Self {
            strips,
            pages: Pages::new(strips, budget)?,
            parked,
            price: 0,
            _lease: lease,
        })
    }

    pub fn add(&mut self, route: &[Node]) -> Result<(), Stop> {
        self.count(route, route.len() as u16, 1)
    }

    /// Takes out a route that was added, or an empty one.
    pub fn remove(&mut self, route: &[Node]) -> Result<(), Stop> {
        self.count(route, NEVER_PARKED, 1u16.wrapping_neg())
    }

    #[inline(always)]
    fn count(&mut self, route: &[Node], parked: u16, sign: u16) -> Result<(), Stop> {
        let Some(&goal) = route.last() else {
            return Ok(());
        };
        for (time, step) in (1..).zip(route.windows(2)) {
            each_mark(
                self.strips,
                Move {
                    from: step[0],
                    to: step[1],
                },
                time,
                #[inline(always)]
                |node, time, mark| {
                    let (strip, lane) = self.strips.locate(node);
                    let counts = &mut self.pages.get_mut(strip, time)?[COUNTS][lane];
                    *counts = counts.wrapping_add(mark.wrapping_mul(sign));
                    Ok(())
                },
            )?;
        }
        let (strip, lane) = self.strips.locate(goal);
        self.parked[strip][lane] = parked;
        Ok(())
    }

    /// The agents that use `resource` in the step that ends at `time`.
    #[inline(always)]
    pub fn users(&self, resource: Resource, time: usize) -> u16 {
        match resource {
            Resource::Cell(node) => self.holders(node, time),
            Resource::Edge(low, high) => {
                self.crossing(low, high, time) + self.crossing(high, low, time)
            }
        }
    }

    /// Calls `visit` with each time at which a route that was added conflicts with others, and a resource that they fight over.
    #[inline(always)]
    pub fn each_conflict(&self, route: &[Node], mut visit: impl FnMut(Resource, usize)) {
        for (time, step) in (1..).zip(route.windows(2)) {
            if let Some(resource) = self.conflict(
                Move {
                    from: step[0],
                    to: step[1],
                },
                time,
                1,
            ) {
                visit(resource, time);
            }
        }
        let goal = route[route.len() - 1];
        let (strip, lane) = self.strips.locate(goal);
        for time in route.len()..self.pages.end(strip) {
            if holders_in(self.pages.get(strip, time)[COUNTS][lane]) > 0 {
                visit(Resource::Cell(goal), time);
            }
        }
    }

    /// A shortest route that meets nobody, for an agent that is not in the traffic. It looks only briefly, depth first.
    pub fn clear_route(&self, agent: &Agent, graph: &Graph, rng: &mut Rng) -> Option<Route> {
        let (arrival, (strip, _)) = (agent.distance as usize, self.strips.locate(agent.goal));
        if (arrival..self.pages.end(strip)).any(|time| self.holders(agent.goal, time) > 0) {
            return None;
        }
        // On a shortest route a cell has just one time, so a dead end stays one.
        let (mut route, mut dead_ends) = (vec![agent.start], Vec::new());
        while route.len() <= arrival && dead_ends.len() < MAX_DEAD_ENDS {
            let (&from, time) = (route.last()?, route.len());
            let is_clear = |&to: &Node| {
                agent.slope.rise(from, to) < 0
                    && !dead_ends.contains(&to)
                    && self.conflict(Move { from, to }, time, 0).is_none()
            };
            let ways = graph.neighbours(from);
            let (last, first) = ways.split_at(rng.usize(..ways.len()));
            match first.iter().chain(last).copied().find(is_clear) {
                Some(to) => route.push(to),
                None => dead_ends.extend(route.pop()),
            }
        }
        (route.len() > arrival).then_some(route)
    }

    pub fn history(&mut self, node: Node, time: usize) -> Result<&mut u16, Stop> {
        let (strip, lane) = self.strips.locate(node);
        Ok(&mut self.pages.get_mut(strip, time)?[HISTORY][lane])
    }
}

impl Counts for Traffic<'_> {
    #[inline(always)]
    fn strips(&self) -> &Strips {
        self.strips
    }

    /// With any parked agent.
    #[inline(always)]
    fn counts(&self, node: Node, time: usize) -> u16 {
        let (strip, lane) = self.strips.locate(node);
        let is_parked = time >= self.parked[strip][lane].into();
        self.pages.get(strip, time)[COUNTS][lane].wrapping_add(is_parked.into())
    }
}

impl Tariff for Traffic<'_> {
    #[inline(always)]
    fn at<S: Simd>(&self, simd: S, time: usize) -> impl Fn(usize) -> StripTolls<S> {
        let (slot_of, parked, rules) = (self.pages.at(time), &self.parked[..], self.strips.rules);
        let (free, price) = (u16x16::splat(simd, 0), u16x16::splat(simd, self.price));
        #[inline(always)]
        move |strip| {
            let slot = slot_of(strip);
            let history = u16x16::load_array_ref(simd, &slot[HISTORY]);
            let counts = u16x16::load_array_ref(simd, &slot[COUNTS]);
            let parked = u16x16::load_array_ref(simd, &parked[strip])
                .simd_le(time as u16)
                .select(price, free);
            let (head_on, crowd) = meetings(simd, rules, counts, price);
            (
                head_on,
                history.saturating_add(crowd.min(MOST_COUNTED) * price + parked),
            )
        }
    }

    #[inline(always)]
    fn of_move(&self, from: Node, to: Node, time: usize) -> u16 {
        if self.crossing(to, from, time) > 0 {
            self.price
        } else {
            0
        }
    }
}

impl Prices for Traffic<'_> {
    #[inline(always)]
    fn of_goal(&self, strip: usize, lane: usize, time: usize) -> u32 {
        let slot = self.pages.get(strip, time);
        u32::from(slot[HISTORY][lane])
            + u32::from(holders_in(slot[COUNTS][lane])) * u32::from(self.price)
    }

    fn end(&self, strip: usize) -> usize {
        self.pages.end(strip)
    }
}
