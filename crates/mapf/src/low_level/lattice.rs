//! The least cost of being in each state at each time, for one agent, by dynamic programming.
//!
//! The costs at one time follow from those at the time before, so no queue is needed. Only the blocks of
//! the agent's band are kept, each for the span of time in which it can lie on a route.

use fastrand::Rng;
use halfway_search::limits::{Budget, Lease, Meter, Stop};

use super::band::{Block, Blocks};
use super::layout::LANES;
use super::{Penalties, Window};
use crate::problem::{Graph, Route, State};

/// Out of reach, or too dear to count.
pub const NEVER: u16 = u16::MAX;
/// An agent that has arrived may step aside by this part of its slack.
const ASIDE_SHARE: u32 = 4;
/// Of one move at one time.
const MOVE_WORK: u64 = 2;

/// The costs of a strip's cells, within one cache line.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Vector(pub [u16; LANES]);

pub const UNREACHED: Vector = Vector([NEVER; LANES]);

/// The times at which a block is kept, and the entry of the first.
#[derive(Clone, Copy, Default)]
pub struct Span {
    pub first: u32,
    /// One past the last.
    pub end: u32,
    pub entry: u32,
}

pub struct Lattice<'a> {
    kind: Blocks<'a>,
    pub horizon: u32,
    /// By block; empty for those that are left out.
    pub spans: Vec<Span>,
    /// Those that are kept, by their first time. The first holds the start.
    pub blocks: Vec<u32>,
    /// By block and then by time. An entry is a whole vector for a strip, and one lane for a state.
    pub costs: Vec<Vector>,
    lease: Lease,
}

impl<'a> Lattice<'a> {
    pub fn new(kind: Blocks<'a>, blocks: usize, budget: &Budget) -> Result<Self, Stop> {
        let mut lease = budget.empty_lease();
        Ok(Self {
            kind,
            horizon: 0,
            spans: lease.filled(blocks, Span::default())?,
            blocks: lease.vec(blocks)?,
            costs: Vec::new(),
            lease,
        })
    }

    /// Makes room for the routes within `window`, for an agent with this `band` and `distance`.
    pub fn shape(&mut self, band: &[Block], distance: u32, window: Window) -> Result<(), Stop> {
        (self.blocks.drain(..)).for_each(|block| self.spans[block as usize] = Span::default());
        self.horizon = window.horizon;
        let (arrival, mut entries) = (window.horizon.min(distance + window.slack), 0);
        for block in band {
            let to_goal = u32::from(block.to_goal);
            let is_by_goal = to_goal <= window.slack / ASIDE_SHARE;
            let latest = if is_by_goal { window.horizon } else { arrival };
            if u32::from(block.through) <= latest {
                let span = Span {
                    first: block.from_start.into(),
                    end: latest - to_goal + 1,
                    entry: u32::try_from(entries).or(Err(Stop::Memory))?,
                };
                entries += (span.end - span.first) as usize;
                self.spans[block.number as usize] = span;
                self.blocks.push(block.number);
            }
        }
        let vectors = self.place(entries, 0).0 + 1;
        if vectors > self.costs.len() {
            // Aligned memory would grow by copying, and nothing in it is wanted.
            self.lease
                .shrink(size_of_val(&*std::mem::take(&mut self.costs)));
            self.costs = self.lease.filled(vectors + vectors / 4, UNREACHED)?;
        }
        Ok(())
    }

    /// The vector and the lane that hold a cost.
    #[inline(always)]
    fn place(&self, entry: usize, lane: usize) -> (usize, usize) {
        match self.kind {
            Blocks::Strips(_) => (entry, lane),
            Blocks::States => (entry / LANES, entry % LANES),
        }
    }

    #[inline(always)]
    pub fn cost(&self, state: State, time: usize) -> u16 {
        let (block, lane) = self.kind.locate(state);
        let Span { first, end, entry } = self.spans[block];
        let since = (time as u32).wrapping_sub(first);
        if since >= end - first {
            return NEVER;
        }
        let (vector, lane) = self.place((entry + since) as usize, lane);
        self.costs[vector].0[lane]
    }

    /// Finds every cost, on any graph, where each block is a state.
    pub fn fill(
        &mut self,
        graph: &Graph,
        (per_move, penalties): (u16, &impl Penalties),
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        self.costs[0].0[0] = 0;
        let (mut active, mut begun) = (Vec::new(), 0);
        for time in 1..=self.horizon {
            let waiting = self.blocks[begun..].iter();
            let before = active.len();
            active.extend(waiting.take_while(|&&it| self.spans[it as usize].first <= time));
            begun += active.len() - before;
            active.retain(|&state: &State| time < self.spans[state as usize].end);
            for &state in &active {
                let (origins, at) = (graph.predecessors().moves(state), time as usize);
                meter.spend(MOVE_WORK * origins.len() as u64)?;
                let costs = origins.iter().map(|&from| {
                    let step = u32::from(per_move)
                        + u32::from(penalties.of_move(graph.step(from, state), at));
                    u32::from(self.cost(from, at - 1)) + step * u32::from(from != state)
                });
                let entering = costs.fold(NEVER.into(), u32::min) as u16;
                let Span { first, entry, .. } = self.spans[state as usize];
                let (vector, lane) = self.place((entry + time - first) as usize, 0);
                self.costs[vector].0[lane] =
                    entering.saturating_add(penalties.of_visit(graph.location(state), at));
            }
        }
        Ok(())
    }

    /// A cheapest route that is in `last` at `arrival`, where the cost is not `NEVER`. Ties are broken at random.
    #[inline(always)]
    pub fn walk_back(
        &self,
        graph: &Graph,
        (last, arrival): (State, usize),
        (per_move, penalties): (u16, &impl Penalties),
        rng: &mut Rng,
    ) -> Route {
        let mut route = vec![last; arrival + 1];
        for time in (1..=arrival).rev() {
            let (here, noise) = (route[time], rng.u64(..));
            // Few moves have a penalty, so the best is first chosen without a look at those.
            let mut best = self.best_origin(graph, (here, time), noise, |_| per_move.into());
            let penalty = |from| u32::from(penalties.of_move(graph.step(from, here), time));
            if penalty(best) > 0 {
                best = self.best_origin(graph, (here, time), noise, |from| {
                    u32::from(per_move) + penalty(from)
                });
            }
            route[time - 1] = best;
        }
        graph.route(route)
    }

    /// The state from which it is cheapest to be `here` at `time`, given what the move from each costs.
    #[inline(always)]
    fn best_origin(
        &self,
        graph: &Graph,
        (here, time): (State, usize),
        mut noise: u64,
        of_move: impl Fn(State) -> u32,
    ) -> State {
        let rank = |from: State, cost: u32, noise: u64| {
            u64::from(cost) << 40 | (noise & 0xff) << 32 | u64::from(from)
        };
        let mut best = rank(here, self.cost(here, time - 1).into(), noise);
        graph.predecessors().each_neighbour(
            here,
            #[inline(always)]
            |from| {
                let cost =
                    u32::from(self.cost(from, time - 1)) + of_move(from) * u32::from(from != here);
                noise = noise.rotate_right(8);
                best = best.min(rank(from, cost, noise));
            },
        );
        best as State
    }
}
