//! The reservation table: where all the agents are at each time, conflicts and all, and what each cell then costs.
//!
//! Each cell has two 16-bit numbers for each time. Its *history* grows whenever it is fought over.
//! Its [*counts*](Counts) are of the agents that use it.

use std::convert::Infallible;

use fearless_simd::prelude::*;
use fearless_simd::u16x16;

use crate::board::Node;
use crate::limits::{Budget, Lease, Stop};
use crate::mapf::many::routing::{Counts, LANES, StripTolls, Strips, Tariff, each_mark, meetings};
use crate::mapf::rules::{Move, Resource};
use crate::prefetch::prefetch_ahead;

/// A route pays for each move, for the history of each cell that it is on, and a price for each conflict:
/// `CONFLICT_COST + HISTORY_WEIGHT * history`. Without the history in the price, crowds never settle.
const CONFLICT_COST: u16 = 32;
const HISTORY_WEIGHT: u16 = 2;
const HISTORY_PER_CONFLICT: u16 = 12;
/// These keep the price of a crowded cell within 16 bits.
const MAX_HISTORY: u16 = 1000;
const MOST_COUNTED: u16 = 15;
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

    #[inline(always)]
    fn move_of(&self, agent: usize, time: usize) -> Move {
        Move {
            from: self.node_of(agent, time - 1),
            to: self.node_of(agent, time),
        }
    }

    /// Whether the route of `agent`, which is present, conflicts with another.
    pub fn is_in_conflict(&self, agent: usize, horizon: usize) -> bool {
        (1..=horizon).any(|time| self.conflict(self.move_of(agent, time), time, 1).is_some())
    }

    /// Calls `visit` with each present agent that `step` conflicts with over `resource`, perhaps twice.
    /// In a ring, that is the one behind.
    #[inline(always)]
    pub fn each_opponent(
        &self,
        step @ Move { from, to }: Move,
        resource: Resource,
        time: usize,
        mut visit: impl FnMut(usize),
    ) {
        const BATCH: usize = 32;
        let rules = self.strips.rules;
        let is_opponent = |other: Move| {
            rules.conflict(step, other)
                || (matches!(resource, Resource::Edge(..)) && other.to == from)
        };
        for row in time - rules.headway() as usize..=time {
            for (batch, nodes) in self.positions[row * self.agents..][..self.agents]
                .chunks(BATCH)
                .enumerate()
            {
                // A test of a whole batch, without branches, becomes vector code.
                if nodes
                    .iter()
                    .fold(false, |any, &node| any | (node == to) | (node == from))
                {
                    for (agent, &node) in (batch * BATCH..).zip(nodes) {
                        if (node == to || node == from) && is_opponent(self.move_of(agent, time)) {
                            visit(agent);
                        }
                    }
                }
            }
        }
    }

    pub fn add(&mut self, agent: usize, route: &[Node]) {
        for (time, &node) in route.iter().enumerate() {
            self.positions[time * self.agents + agent] = node;
        }
        (1..route.len()).for_each(|time| {
            self.count(
                Move {
                    from: route[time - 1],
                    to: route[time],
                },
                time,
                1,
            )
        });
    }

    /// Takes out the route of `agent`, up to `horizon`, if it has one.
    pub fn remove(&mut self, agent: usize, horizon: usize) {
        let mut from = std::mem::replace(&mut self.positions[agent], ABSENT);
        if from == ABSENT {
            return;
        }
        for time in 1..=horizon {
            let to = std::mem::replace(&mut self.positions[time * self.agents + agent], ABSENT);
            self.count(Move { from, to }, time, 1u16.wrapping_neg());
            from = to;
        }
    }

    #[inline(always)]
    fn count(&mut self, step: Move, time: usize, sign: u16) {
        let Ok(()) = each_mark::<Infallible>(
            self.strips,
            step,
            time,
            #[inline(always)]
            |node, time, mark| {
                let index = self.index(node, time) + LANES;
                self.slots[index] = self.slots[index].wrapping_add(mark.wrapping_mul(sign));
                Ok(())
            },
        );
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

    #[inline(always)]
    fn index(&self, node: Node, time: usize) -> usize {
        let (strip, lane) = self.strips.locate(node);
        self.origin + (strip * self.times + time) * SLOT_LEN + lane
    }
}

impl Counts for Reservations<'_> {
    #[inline(always)]
    fn strips(&self) -> &Strips {
        self.strips
    }

    #[inline(always)]
    fn counts(&self, node: Node, time: usize) -> u16 {
        self.slots[self.index(node, time) + LANES]
    }
}

impl Tariff for Reservations<'_> {
    const MOVE: u16 = 1;

    #[inline(always)]
    fn at<S: Simd>(&self, simd: S, time: usize) -> impl Fn(usize) -> StripTolls<S> {
        let slots = self.slots[self.origin..].as_chunks::<SLOT_LEN>().0;
        let (times, rules) = (self.times, self.strips.rules);
        #[inline(always)]
        move |strip| {
            let slot = &slots[strip * times + time];
            prefetch_ahead(slot, 1);
            let history = u16x16::from_slice(simd, &slot[..LANES]);
            let counts = u16x16::from_slice(simd, &slot[LANES..]);
            let price = history * HISTORY_WEIGHT + CONFLICT_COST;
            let (head_on, crowd) = meetings(simd, rules, counts, price);
            (head_on, history + crowd.min(MOST_COUNTED) * price)
        }
    }

    #[inline(always)]
    fn of_move(&self, from: Node, to: Node, time: usize) -> u16 {
        (CONFLICT_COST + HISTORY_WEIGHT * self.slots[self.index(to, time)])
            * u16::from(self.crossing(to, from, time) > 0)
    }
}

#[test]
fn the_table_finds_the_conflicts_that_the_rules_define() {
    use crate::mapf::many::tests::with_instance;

    // A few cells round the border between two strips.
    let grid = crate::Grid::from_fn(18, 2, |cell| cell.x >= 15);
    let puzzle = crate::MapfPuzzle::new(
        grid,
        vec![crate::Cell::new(15, 0)],
        vec![crate::Cell::new(17, 1)],
    )
    .unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    for puzzle in [puzzle.clone(), puzzle.with_following(false)] {
        with_instance(&puzzle, |instance, _, budget| {
            let strips = Strips::new(instance, budget).unwrap();
            let every_move = Vec::from_iter((0..6).flat_map(|from| {
                instance
                    .graph
                    .moves(from)
                    .iter()
                    .map(move |&to| Move { from, to })
            }));
            let mut table = Reservations::new(&strips, 200, 1, budget).unwrap();
            let mut present = vec![None; 200];
            // At first a pile-up makes the counts wrap. They must be exact again once it has cleared.
            for round in 0..4000 {
                let agent = if round < 400 {
                    round % 200
                } else {
                    rng.usize(..3)
                };
                table.remove(agent, 1);
                present[agent] = (!(200..400).contains(&round))
                    .then(|| every_move[rng.usize(..every_move.len())]);
                present[agent]
                    .iter()
                    .for_each(|step| table.add(agent, &[step.from, step.to]));
                for &step in every_move.iter().filter(|_| round >= 400) {
                    let expected = present
                        .iter()
                        .flatten()
                        .any(|&other| instance.rules.conflict(step, other));
                    assert_eq!(
                        table.conflict(step, 1, 0).is_some(),
                        expected,
                        "{step:?} in round {round}"
                    );
                }
            }
        });
    }
}
