//! The reservation table: where all the agents are at each time, conflicts and all, and what each cell then costs.
//!
//! Each cell has two 16-bit numbers for each time. Its *history* grows whenever it is fought over.
//! Its *counts* are five small fields: the agents on it, and for each direction those that have just
//! left it that way. A field stops at its maximum, and is counted afresh when it falls from there.

use fearless_simd::prelude::*;
use fearless_simd::u16x16;

use crate::board::Node;
use crate::limits::{Budget, Lease, Stop};
use crate::mapf::many::routing::{LANES, Strips, Tariff};

/// A route pays for each move, for the history of each cell that it is on, and a price for each conflict:
/// `CONFLICT_COST + HISTORY_WEIGHT * history`. Without the history in the price, crowds never settle.
const CONFLICT_COST: u16 = 32;
const HISTORY_WEIGHT: u16 = 2;
const OCCUPANTS: u16 = 0b1111;
/// The fields for leaving to the left, to the right, upward and downward.
const LEAVING: [u16; 4] = [0b111 << 4, 0b111 << 7, 0b111 << 10, 0b111 << 13];
const HISTORY_PER_CONFLICT: u16 = 12;
/// Keeps the price of a crowded cell within 16 bits.
const MAX_HISTORY: u16 = 1000;
/// A strip's history and then its counts, at one time: one cache line.
const SLOT_LEN: usize = 2 * LANES;

pub(super) struct Reservations<'a> {
    strips: &'a Strips,
    /// By strip and then by time, so that a strip's next slot is the next in memory.
    slots: Vec<u16>,
    /// Where the slots begin, aligned to a cache line.
    origin: usize,
    /// Slots for each strip; odd, so that the strips do not all share the same cache sets.
    times: usize,
    /// By time and then by agent, so that one scan finds who is on a node.
    positions: Vec<Node>,
    agents: usize,
    _lease: Lease,
}

/// Stands for an agent that has no route at the moment.
const ABSENT: Node = Node::MAX;

impl<'a> Reservations<'a> {
    pub fn new(
        strips: &'a Strips,
        agents: usize,
        horizon: usize,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut lease = budget.empty_lease();
        let times = (horizon + 1) | 1;
        let slots: Vec<u16> = lease.zeroed((strips.len() * times + 1) * SLOT_LEN)?;
        let origin = slots.as_ptr().align_offset(64).min(SLOT_LEN);
        Ok(Self {
            strips,
            slots,
            origin,
            times,
            positions: lease.filled(times * agents, ABSENT)?,
            agents,
            _lease: lease,
        })
    }

    #[inline(always)]
    pub fn node_of(&self, agent: usize, time: usize) -> Node {
        self.positions[time * self.agents + agent]
    }

    /// Whether an agent goes from `to` to `from` in the step that ends at `time`.
    #[inline(always)]
    pub fn meets_head_on(&self, from: Node, to: Node, time: usize) -> bool {
        self.slots[self.index(to, time) + LANES] & self.leaving(to, from) != 0
    }

    /// Whether the move from `from` to `to` conflicts with a route that is present.
    #[inline(always)]
    pub fn conflicts(&self, from: Node, to: Node, time: usize) -> bool {
        self.slots[self.index(to, time) + LANES] & (OCCUPANTS | self.leaving(to, from)) != 0
    }

    /// Whether the route of `agent`, which is present, conflicts with another.
    pub fn is_in_conflict(&self, agent: usize, horizon: usize) -> bool {
        (1..=horizon).any(|time| {
            let (from, to) = (self.node_of(agent, time - 1), self.node_of(agent, time));
            let counts = self.slots[self.index(to, time) + LANES];
            (counts & OCCUPANTS > 1) | (counts & self.leaving(to, from) != 0)
        })
    }

    /// Calls `visit` with each present agent that the move from `from` to `to` conflicts with.
    #[inline(always)]
    pub fn each_opponent(&self, from: Node, to: Node, time: usize, mut visit: impl FnMut(usize)) {
        const BATCH: usize = 32;
        for (batch, nodes) in self.positions[time * self.agents..][..self.agents]
            .chunks(BATCH)
            .enumerate()
        {
            // A test of a whole batch, without branches, becomes vector code.
            if nodes
                .iter()
                .fold(false, |any, &node| any | (node == to) | (node == from))
            {
                for (agent, &node) in (batch * BATCH..).zip(nodes) {
                    if node == to || (node == from && self.node_of(agent, time - 1) == to) {
                        visit(agent);
                    }
                }
            }
        }
    }

    pub fn add(&mut self, agent: usize, route: &[Node]) {
        for (time, &node) in route.iter().enumerate() {
            self.positions[time * self.agents + agent] = node;
        }
        for time in 1..route.len() {
            let (from, to) = (route[time - 1], route[time]);
            for (node, field) in [(to, OCCUPANTS), (from, self.leaving(from, to))] {
                let index = self.index(node, time) + LANES;
                self.slots[index] += if self.slots[index] & field == field {
                    0
                } else {
                    unit(field)
                };
            }
        }
    }

    /// Takes out the route of `agent`, up to `horizon`, if it has one.
    pub fn remove(&mut self, agent: usize, horizon: usize) {
        let mut from = std::mem::replace(&mut self.positions[agent], ABSENT);
        if from == ABSENT {
            return;
        }
        for time in 1..=horizon {
            let to = std::mem::replace(&mut self.positions[time * self.agents + agent], ABSENT);
            for (node, field) in [(to, OCCUPANTS), (from, self.leaving(from, to))] {
                let index = self.index(node, time) + LANES;
                let was_full = (field != 0) & (self.slots[index] & field == field);
                if !(was_full && self.is_still_full(field, from, to, time)) {
                    self.slots[index] -= unit(field);
                }
            }
            from = to;
        }
    }

    pub fn add_history(&mut self, node: Node, time: usize) {
        let index = self.index(node, time);
        self.slots[index] = (self.slots[index] + HISTORY_PER_CONFLICT).min(MAX_HISTORY);
    }

    /// Lets old fights fade. Returns the slots passed over.
    #[inline(always)]
    pub fn fade_history(&mut self) -> usize {
        let slots = self.slots[self.origin..].as_chunks_mut::<SLOT_LEN>().0;
        for slot in slots.iter_mut() {
            // Pages that were never written stay unmapped.
            if slot[..LANES].iter().fold(0, |any, history| any | history) != 0 {
                slot[..LANES]
                    .iter_mut()
                    .for_each(|history| *history -= history.div_ceil(8));
            }
        }
        slots.len()
    }

    #[cold]
    fn is_still_full(&self, field: u16, from: Node, to: Node, time: usize) -> bool {
        let counts = |&agent: &usize| {
            self.node_of(agent, time) == to
                && (field == OCCUPANTS || self.node_of(agent, time - 1) == from)
        };
        (0..self.agents).filter(counts).count() >= usize::from(field / unit(field))
    }

    #[inline(always)]
    fn index(&self, node: Node, time: usize) -> usize {
        let (strip, lane) = self.strips.locate(node);
        self.origin + (strip * self.times + time) * SLOT_LEN + lane
    }

    /// The field for the move from `from` to `to`, or 0 for a wait.
    #[inline(always)]
    fn leaving(&self, from: Node, to: Node) -> u16 {
        LEAVING[self.strips.side(from, to) as usize] * u16::from(from != to)
    }
}

impl Tariff for Reservations<'_> {
    const MOVE: u16 = 1;

    #[inline(always)]
    fn of_strip<S: Simd>(&self, simd: S, strip: usize, time: usize) -> ([u16x16<S>; 4], u16x16<S>) {
        let (history, counts) = self.slots[self.origin + (strip * self.times + time) * SLOT_LEN..]
            [..SLOT_LEN]
            .split_at(LANES);
        let (history, counts) = (
            u16x16::from_slice(simd, history),
            u16x16::from_slice(simd, counts),
        );
        let (free, price) = (
            u16x16::splat(simd, 0),
            history * HISTORY_WEIGHT + CONFLICT_COST,
        );
        let mut head_on = [free; 4];
        for (toll, leaving) in head_on.iter_mut().zip(LEAVING) {
            *toll = (counts & leaving).simd_eq(0).select(free, price);
        }
        (head_on, history + (counts & OCCUPANTS) * price)
    }

    #[inline(always)]
    fn of_move(&self, from: Node, to: Node, time: usize) -> u16 {
        (CONFLICT_COST + HISTORY_WEIGHT * self.slots[self.index(to, time)])
            * u16::from(self.meets_head_on(from, to, time))
    }
}

/// The lowest bit of a field.
#[inline(always)]
fn unit(field: u16) -> u16 {
    field & field.wrapping_neg()
}

#[test]
fn the_table_finds_the_conflicts_that_the_rules_define() {
    use crate::board::{Graph, Grid};
    use crate::mapf::rules::Move;

    let (mut rng, budget) = (
        fastrand::Rng::with_seed(1),
        Budget::new(&crate::Limits::new()),
    );
    // A few cells round the border between two strips, so that the counts fill.
    let graph = Graph::new(&Grid::from_fn(18, 2, |cell| cell.x >= 15), &budget).unwrap();
    let strips = Strips::new(&graph, &budget).unwrap();
    let every_move = Vec::from_iter(
        (0..6).flat_map(|from| graph.moves(from).iter().map(move |&to| Move { from, to })),
    );
    let (mut table, mut present) = (
        Reservations::new(&strips, 200, 1, &budget).unwrap(),
        vec![None; 200],
    );
    for round in 0..4000 {
        let agent = rng.usize(..200);
        table.remove(agent, 1);
        present[agent] = (round < 1000).then(|| every_move[rng.usize(..every_move.len())]);
        present[agent]
            .iter()
            .for_each(|step| table.add(agent, &[step.from, step.to]));
        for step in &every_move {
            let expected = present
                .iter()
                .flatten()
                .any(|&other| step.conflicts_with(other));
            assert_eq!(
                table.conflicts(step.from, step.to, 1),
                expected,
                "{step:?} in round {round}"
            );
        }
    }
}
