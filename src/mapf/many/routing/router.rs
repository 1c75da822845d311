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
use crate::prefetch::prefetch_ahead;

/// For entering each cell of a strip from [each side](super::Side::ALL), and for then being on it.
pub(in crate::mapf) type StripTolls<S> = ([u16x16<S>; 4], u16x16<S>);

/// What a route pays in the step that ends at each time.
pub(in crate::mapf) trait Tariff {
    /// For any move but a wait.
    const MOVE: u16 = 0;

    /// By strip: the tolls at `time`. The router soon asks for the next time, across more strips than
    /// a processor can foresee, so this prefetches it.
    fn at<S: Simd>(&self, simd: S, time: usize) -> impl Fn(usize) -> StripTolls<S>;

    /// The toll for entering, for one move between neighbours.
    fn of_move(&self, from: Node, to: Node, time: usize) -> u16;
}

/// Out of reach, or too dear to count.
const NEVER: u16 = u16::MAX;

/// The costs of a strip's cells, within one cache line.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Costs([u16; LANES]);

const UNREACHED: Costs = Costs([NEVER; LANES]);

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
    sheets: [Vec<Costs>; 2],
    /// By strip; empty for those that the search leaves out.
    spans: Vec<Span>,
    /// The strips of the search, by their first time.
    chosen: Vec<u32>,
    active: Vec<Active>,
    /// Every cost computed, by strip and then by time, for the walk back.
    log: Vec<Costs>,
    lease: Lease,
}

impl<'a> Router<'a> {
    pub fn new(strips: &'a Strips, budget: &Budget) -> Result<Self, Stop> {
        let mut lease = budget.empty_lease();
        let count = strips.strips.len();
        Ok(Self {
            strips,
            sheets: [
                lease.filled(strips.sheet_len, UNREACHED)?,
                lease.filled(strips.sheet_len, UNREACHED)?,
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
        if logged > self.log.len() {
            // Aligned memory would grow by copying, and nothing in it is wanted.
            self.lease
                .shrink(size_of_val(&*std::mem::take(&mut self.log)));
            self.log = self.lease.filled(logged + logged / 4, UNREACHED)?;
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
        self.sheets[0][strips[start_strip].place].0[start_lane] = 0;
        self.log[0] = self.sheets[0][strips[start_strip].place];
        // Locals stay in registers across the stores below.
        let (mut active, barred) = (std::mem::take(&mut self.active), &barred[..]);
        let mut waiting = &self.chosen[..];
        // Two more turns wipe the last strips from both sheets.
        for time in 1..=horizon as u32 + 2 {
            while let [number, rest @ ..] = waiting
                && let Span { first, end, log } = self.spans[*number as usize]
                && first <= time
            {
                let Strip { place, walls } = strips[*number as usize];
                active.push(Active {
                    walls,
                    number: *number,
                    place: place as u32,
                    end,
                    log: log.wrapping_sub(first),
                });
                waiting = rest;
            }
            meter.spend(2 * active.len() as u64 + 16)?;
            let [even, odd] = &mut self.sheets;
            let (before, after) = if time % 2 == 1 {
                (&even[..], &mut odd[..])
            } else {
                (&odd[..], &mut even[..])
            };
            let (log, stride, mut index) = (&mut self.log[..], *stride, 0);
            let tolls = tariff.at(simd, time as usize);
            while let Some(strip) = active.get(index) {
                let place = strip.place as usize;
                if time >= strip.end {
                    after[place] = UNREACHED;
                    if time > strip.end {
                        active.swap_remove(index);
                    } else {
                        index += 1;
                    }
                    continue;
                }
                let (mut entering, toll) = tolls(strip.number as usize);
                if let Some(barred) = barred.get(strip.number as usize) {
                    for (toll, barred) in entering.iter_mut().zip(barred) {
                        *toll |= u16x16::load_array_ref(simd, barred);
                    }
                }
                let [left, right, above, below] = entering;
                let here = load(simd, before, place);
                let across = (load(simd, before, place - 1).slide::<{ LANES - 1 }>(here))
                    .saturating_add(left)
                    .min(
                        here.slide::<1>(load(simd, before, place + 1))
                            .saturating_add(right),
                    );
                let along = load(simd, before, place - stride)
                    .saturating_add(above)
                    .min(load(simd, before, place + stride).saturating_add(below));
                let cost = here
                    .min(across.min(along).saturating_add(T::MOVE))
                    .saturating_add(toll)
                    | u16x16::load_array_ref(simd, &strip.walls);
                cost.store_array(&mut after[place].0);
                let entry = strip.log.wrapping_add(time) as usize;
                cost.store_array(&mut log[entry].0);
                prefetch_ahead(&log[entry], 2);
                index += 1;
            }
        }
        self.active = active;
        Ok(())
    }

    /// A cost past 16 bits reads as `u16::MAX`.
    #[inline(always)]
    pub fn cost(&self, node: Node, time: usize) -> u16 {
        let (strip, lane) = self.strips.locate(node);
        let Span { first, end, log } = self.spans[strip];
        let since = (time as u32).wrapping_sub(first);
        if since < end - first {
            self.log[(log + since) as usize].0[lane]
        } else {
            NEVER
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, sheet: &[Costs], place: usize) -> u16x16<S> {
    u16x16::load_array_ref(simd, &sheet[place].0)
}
