//! The cheapest route for one agent through space and time, 16 cells to an instruction.
//!
//! The least cost of being on each cell at a time follows from those at the time before. Only the
//! strips that can lie on a route are computed, each for the span of time in which it can.

use fastrand::Rng;
use fearless_simd::prelude::*;
use fearless_simd::u16x16;

use super::reservations::{LEAVING, OCCUPANTS, Reservations};
use super::strips::{LANES, Nearness, Strips};
use crate::board::{Graph, Node};
use crate::limits::{Budget, Lease, Meter, Stop};
use crate::mapf::instance::{Agent, Route};

/// A route pays for each move, for the history of each cell that it is on, and a price for each
/// conflict: `CONFLICT_COST + HISTORY_WEIGHT * history`. Without the history in the price, crowds never settle.
const MOVE_COST: u16 = 1;
const CONFLICT_COST: u16 = 32;
const HISTORY_WEIGHT: u16 = 2;
/// Out of reach, or too dear to count.
const NEVER: u16 = u16::MAX;

/// The times at which a strip is computed, and where its costs are logged.
#[derive(Clone, Copy, Default)]
struct Span {
    first: u32,
    /// One past the last.
    end: u32,
    log: u32,
}

pub(super) struct Router<'a> {
    graph: &'a Graph,
    strips: &'a Strips,
    /// The costs at even and at odd times. Outside a search, all are `NEVER`.
    sheets: [Vec<u16>; 2],
    /// By strip; empty for those that the search leaves out.
    spans: Vec<Span>,
    /// The strips of the search, by their first time.
    chosen: Vec<u32>,
    active: Vec<u32>,
    /// Every cost computed, by strip and then by time, for the walk back.
    log: Vec<[u16; LANES]>,
    lease: Lease,
}

impl<'a> Router<'a> {
    pub fn new(graph: &'a Graph, strips: &'a Strips, budget: &Budget) -> Result<Self, Stop> {
        let mut lease = budget.empty_lease();
        let count = strips.strips.len();
        Ok(Self {
            graph,
            strips,
            sheets: [lease.filled(strips.sheet_len, NEVER)?, lease.filled(strips.sheet_len, NEVER)?],
            spans: lease.filled(count, Span::default())?,
            chosen: lease.vec(count)?,
            active: lease.vec(count)?,
            log: Vec::new(),
            lease,
        })
    }

    /// Limits the next search to routes that take at most `leeway` steps more than the shortest,
    /// and then stay near the goal until the horizon.
    pub fn confine(&mut self, agent: &Agent, nearness: &[Nearness], leeway: u32, horizon: u32) -> Result<(), Stop> {
        self.chosen.drain(..).for_each(|strip| self.spans[strip as usize] = Span::default());
        let arrival = horizon.min(agent.distance + leeway);
        let mut logged = 0;
        for near in nearness {
            let to_goal = u32::from(near.to_goal);
            let latest = if to_goal <= leeway / 4 { horizon } else { arrival };
            if u32::from(near.through) <= latest {
                let span = Span {
                    first: near.from_start.into(),
                    end: latest - to_goal + 1,
                    log: u32::try_from(logged).or(Err(Stop::Memory))?,
                };
                logged += (span.end - span.first) as usize;
                self.spans[near.strip as usize] = span;
                self.chosen.push(near.strip);
            }
        }
        if let Some(more) = logged.checked_sub(self.log.len()) {
            self.lease.reserve(&mut self.log, more)?;
            self.log.resize(logged, [NEVER; LANES]);
        }
        Ok(())
    }

    /// Fills `route`, which has a place for each time up to the horizon. A stop spoils the router.
    #[inline(always)]
    pub fn route<S: Simd>(
        &mut self,
        simd: S,
        agent: &Agent,
        reservations: &Reservations<'_>,
        route: &mut Route,
        rng: &mut Rng,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        let horizon = route.len() - 1;
        self.compute_costs(simd, agent.start, reservations, horizon, meter)?;
        if self.cost(agent.goal, horizon) == NEVER {
            // Every route is too dear to compare, so any will do.
            let direct = agent.direct_route(self.graph).chain(std::iter::repeat(agent.goal));
            route.iter_mut().zip(direct).for_each(|(slot, node)| *slot = node);
            return Ok(());
        }
        route[horizon] = agent.goal;
        for time in (1..=horizon).rev() {
            let here = route[time];
            let price = u32::from(CONFLICT_COST + HISTORY_WEIGHT * reservations.history(here, time));
            let mut noise = rng.u64(..);
            let mut best = u64::MAX;
            for &from in self.graph.padded_moves(here) {
                let step = u32::from(MOVE_COST) * u32::from(from != here)
                    + price * u32::from(reservations.meets_head_on(from, here, time));
                let cost = u32::from(self.cost(from, time - 1)) + step;
                // Ties are broken at random.
                best = best.min(u64::from(cost) << 40 | (noise & 0xff) << 32 | u64::from(from));
                noise >>= 8;
            }
            route[time - 1] = best as Node;
        }
        Ok(())
    }

    #[inline(always)]
    fn compute_costs<S: Simd>(
        &mut self,
        simd: S,
        start: Node,
        reservations: &Reservations<'_>,
        horizon: usize,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        let Strips { strips, stride, .. } = self.strips;
        let (start_strip, start_lane) = self.strips.locate(start);
        self.sheets[0][strips[start_strip].place + start_lane] = 0;
        self.log[0] = std::array::from_fn(|lane| if lane == start_lane { 0 } else { NEVER });
        let mut waiting = &self.chosen[..];
        // Two more turns wipe the last strips from both sheets.
        for time in 1..=horizon as u32 + 2 {
            while let [strip, rest @ ..] = waiting
                && self.spans[*strip as usize].first <= time
            {
                self.active.push(*strip);
                waiting = rest;
            }
            meter.spend(2 * self.active.len() as u64 + 16)?;
            let [even, odd] = &mut self.sheets;
            let (before, after) = if time % 2 == 1 { (&even[..], &mut odd[..]) } else { (&odd[..], &mut even[..]) };
            let mut index = 0;
            while let Some(&number) = self.active.get(index) {
                let (strip, span) = (&strips[number as usize], self.spans[number as usize]);
                let target = &mut after[strip.place..][..LANES];
                if time >= span.end {
                    target.fill(NEVER);
                    if time > span.end {
                        self.active.swap_remove(index);
                    } else {
                        index += 1;
                    }
                    continue;
                }
                let (history, counts) = reservations.slot(number as usize, time as usize);
                let (history, counts) = (u16x16::from_slice(simd, history), u16x16::from_slice(simd, counts));
                let price = history * HISTORY_WEIGHT + CONFLICT_COST;
                let mut moved = u16x16::splat(simd, NEVER);
                let origins = [strip.place - 1, strip.place + 1, strip.place - stride, strip.place + stride];
                for (origin, leaving) in origins.into_iter().zip(LEAVING) {
                    let head_on = (counts & leaving).simd_eq(0).select(u16x16::splat(simd, 0), price);
                    moved = moved.min(u16x16::from_slice(simd, &before[origin..][..LANES]).saturating_add(head_on));
                }
                let waited = u16x16::from_slice(simd, &before[strip.place..][..LANES]);
                let toll = history + (counts & OCCUPANTS) * price;
                let cost = waited.min(moved.saturating_add(MOVE_COST)).saturating_add(toll)
                    | u16x16::load_array_ref(simd, &strip.walls);
                cost.store_slice(target);
                cost.store_array(&mut self.log[(span.log + time - span.first) as usize]);
                index += 1;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn cost(&self, node: Node, time: usize) -> u16 {
        let (strip, lane) = self.strips.locate(node);
        let Span { first, end, log } = self.spans[strip];
        let since = (time as u32).wrapping_sub(first);
        if since < end - first { self.log[(log + since) as usize][lane] } else { NEVER }
    }
}
