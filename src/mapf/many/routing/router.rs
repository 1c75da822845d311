//! The cheapest route for one agent through space and time, 16 cells to an instruction.
//!
//! The least cost of being on each cell at a time follows from those at the time before. Only the
//! strips that can lie on a route are computed, each for the span of time in which it can.

use fastrand::Rng;
use fearless_simd::prelude::*;
use fearless_simd::u16x16;

use super::strips::{LANES, Nearness, Strip, Strips};
use crate::board::Node;
use crate::limits::{Budget, Lease, Meter, Stop};
use crate::mapf::instance::Agent;

/// What a route pays in the step that ends at each time.
pub(in crate::mapf) trait Tariff {
    /// For any move but a wait.
    const MOVE: u16 = 0;

    /// For entering each cell of a strip from [each side](super::Side::ALL), and for then being on it.
    fn of_strip<S: Simd>(&self, simd: S, strip: usize, time: usize) -> ([u16x16<S>; 4], u16x16<S>);

    /// The first of those, for one move between neighbours.
    fn of_move(&self, from: Node, to: Node, time: usize) -> u16;
}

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

/// All that the inner loop needs of a strip whose span has begun.
struct Active {
    walls: [u16; LANES],
    number: u32,
    place: u32,
    end: u32,
    /// Where time 0 would be logged.
    log: u32,
}

pub(in crate::mapf) struct Router<'a> {
    strips: &'a Strips,
    /// The costs at even and at odd times. Outside a search, all are `NEVER`.
    sheets: [Vec<u16>; 2],
    /// By strip; empty for those that the search leaves out.
    spans: Vec<Span>,
    /// The strips of the search, by their first time.
    chosen: Vec<u32>,
    active: Vec<Active>,
    /// Every cost computed, by strip and then by time, for the walk back.
    log: Vec<[u16; LANES]>,
    lease: Lease,
}

impl<'a> Router<'a> {
    pub fn new(strips: &'a Strips, budget: &Budget) -> Result<Self, Stop> {
        let mut lease = budget.empty_lease();
        let count = strips.strips.len();
        Ok(Self {
            strips,
            sheets: [
                lease.filled(strips.sheet_len, NEVER)?,
                lease.filled(strips.sheet_len, NEVER)?,
            ],
            spans: lease.filled(count, Span::default())?,
            chosen: lease.vec(count)?,
            active: lease.vec(count)?,
            log: Vec::new(),
            lease,
        })
    }

    /// Limits the next search to routes that take at most `leeway` steps more than the shortest,
    /// and then stay near the goal until the horizon.
    pub fn confine(
        &mut self,
        agent: &Agent,
        nearness: &[Nearness],
        leeway: u32,
        horizon: u32,
    ) -> Result<(), Stop> {
        self.chosen
            .drain(..)
            .for_each(|strip| self.spans[strip as usize] = Span::default());
        let arrival = horizon.min(agent.distance + leeway);
        let mut logged = 0;
        for near in nearness {
            let to_goal = u32::from(near.to_goal);
            let latest = if to_goal <= leeway / 4 {
                horizon
            } else {
                arrival
            };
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

    /// Fills `route`, which has a place for each time up to an arrival, from the costs last computed.
    #[inline(always)]
    pub fn walk_back<T: Tariff>(
        &self,
        agent: &Agent,
        tariff: &T,
        route: &mut [Node],
        rng: &mut Rng,
    ) {
        let arrival = route.len() - 1;
        if self.cost(agent.goal, arrival) == NEVER {
            // Every route is too dear to compare, so any will do.
            let direct = agent
                .direct_route(&self.strips.graph)
                .chain(std::iter::repeat(agent.goal));
            return route
                .iter_mut()
                .zip(direct)
                .for_each(|(slot, node)| *slot = node);
        }
        route[arrival] = agent.goal;
        for time in (1..=arrival).rev() {
            let here = route[time];
            let mut noise = rng.u64(..);
            let mut best = u64::MAX;
            for &from in self.strips.graph.backward().padded_moves(here) {
                let step =
                    u64::from(T::MOVE + tariff.of_move(from, here, time)) * u64::from(from != here);
                // Ties are broken at random.
                best = best.min(
                    (u64::from(self.cost(from, time - 1)) + step) << 40
                        | (noise & 0xff) << 32
                        | u64::from(from),
                );
                noise >>= 8;
            }
            route[time - 1] = best as Node;
        }
    }

    /// Finds the least cost of each cell and time that the search is confined to. A stop spoils the router.
    #[inline(always)]
    pub fn compute_costs<S: Simd, T: Tariff>(
        &mut self,
        simd: S,
        start: Node,
        tariff: &T,
        horizon: usize,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        let Strips {
            strips,
            barred,
            stride,
            ..
        } = self.strips;
        let (start_strip, start_lane) = self.strips.locate(start);
        self.sheets[0][strips[start_strip].place + start_lane] = 0;
        self.log[0] = std::array::from_fn(|lane| if lane == start_lane { 0 } else { NEVER });
        let mut waiting = &self.chosen[..];
        // Two more turns wipe the last strips from both sheets.
        for time in 1..=horizon as u32 + 2 {
            while let [number, rest @ ..] = waiting
                && let Span { first, end, log } = self.spans[*number as usize]
                && first <= time
            {
                let Strip { place, walls } = strips[*number as usize];
                self.active.push(Active {
                    walls,
                    number: *number,
                    place: place as u32,
                    end,
                    log: log.wrapping_sub(first),
                });
                waiting = rest;
            }
            meter.spend(2 * self.active.len() as u64 + 16)?;
            let [even, odd] = &mut self.sheets;
            let (before, after) = if time % 2 == 1 {
                (&even[..], &mut odd[..])
            } else {
                (&odd[..], &mut even[..])
            };
            let (log, stride, mut index) = (&mut self.log[..], *stride, 0);
            while let Some(strip) = self.active.get(index) {
                let place = strip.place as usize;
                let target = &mut after[place..place + LANES];
                if time >= strip.end {
                    u16x16::splat(simd, NEVER).store_slice(target);
                    if time > strip.end {
                        self.active.swap_remove(index);
                    } else {
                        index += 1;
                    }
                    continue;
                }
                let (mut entering, toll) =
                    tariff.of_strip(simd, strip.number as usize, time as usize);
                if let Some(barred) = barred.get(strip.number as usize) {
                    for (toll, barred) in entering.iter_mut().zip(barred) {
                        *toll |= u16x16::load_array_ref(simd, barred);
                    }
                }
                let [left, right, above, below] = entering;
                let around = &before[place - stride..place + stride + LANES];
                let across = load(simd, around, stride - 1)
                    .saturating_add(left)
                    .min(load(simd, around, stride + 1).saturating_add(right));
                let along = load(simd, around, 0)
                    .saturating_add(above)
                    .min(load(simd, around, 2 * stride).saturating_add(below));
                let cost = load(simd, around, stride)
                    .min(across.min(along).saturating_add(T::MOVE))
                    .saturating_add(toll)
                    | u16x16::load_array_ref(simd, &strip.walls);
                cost.store_slice(target);
                cost.store_array(&mut log[strip.log.wrapping_add(time) as usize]);
                index += 1;
            }
        }
        Ok(())
    }

    /// A cost past 16 bits reads as `u16::MAX`.
    #[inline(always)]
    pub fn cost(&self, node: Node, time: usize) -> u16 {
        let (strip, lane) = self.strips.locate(node);
        let Span { first, end, log } = self.spans[strip];
        let since = (time as u32).wrapping_sub(first);
        if since < end - first {
            self.log[(log + since) as usize][lane]
        } else {
            NEVER
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, sheet: &[u16], place: usize) -> u16x16<S> {
    u16x16::from_slice(simd, &sheet[place..place + LANES])
}
