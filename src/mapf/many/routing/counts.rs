//! How the tables of routes count the users of resources: in 16 bits for each cell and time.
//!
//! The low byte counts the agents that hold the cell. The high byte has 2 bits for those that have just left
//! it each way; or, without following, counts those that enter it in the next step.
//!
//! Counts wrap, which can misprice a pile-up but never hide it: a crowd grows at most fivefold in a
//! step, so some cell has first held between 2 and 255. Where none has, every count is exact.

use fearless_simd::prelude::*;
use fearless_simd::u16x16;

use super::strips::{Side, Strips};
use crate::board::Node;
use crate::mapf::rules::{Move, Resource, Rules};

const HOLDERS: u16 = 0xff;
const ARRIVAL: u16 = 1 << 8;

/// The lowest bit of the field for leaving toward `side`.
#[inline(always)]
fn leaving(side: Side) -> u16 {
    ARRIVAL << (2 * side as u16)
}

#[inline(always)]
pub(in crate::mapf) fn holders_in(counts: u16) -> u16 {
    counts & HOLDERS
}

/// Calls `add` with each node and time whose counts the step that ends at `time` raises, and by how much.
#[inline(always)]
pub(in crate::mapf) fn each_mark<E>(
    strips: &Strips,
    Move { from, to }: Move,
    time: usize,
    mut add: impl FnMut(Node, usize, u16) -> Result<(), E>,
) -> Result<(), E> {
    let moves = u16::from(from != to);
    add(to, time, 1)?;
    if strips.rules == Rules::NoFollowing {
        add(from, time, moves)?;
        add(to, time - 1, moves * ARRIVAL)
    } else {
        add(from, time, moves * leaving(strips.side(from, to)))
    }
}

/// For the counts of a strip: `price` for entering each cell from each side head-on, and the agents met by being on it.
#[inline(always)]
pub(in crate::mapf) fn meetings<S: Simd>(
    simd: S,
    rules: Rules,
    counts: u16x16<S>,
    price: u16x16<S>,
) -> ([u16x16<S>; 4], u16x16<S>) {
    let free = u16x16::splat(simd, 0);
    let mut head_on = [free; 4];
    if rules == Rules::NoFollowing {
        return (head_on, (counts & HOLDERS) + (counts >> 8));
    }
    for (toll, side) in head_on.iter_mut().zip(Side::ALL) {
        *toll = (counts & (3 * leaving(side)))
            .simd_eq(0)
            .select(free, price);
    }
    (head_on, counts & HOLDERS)
}

/// A table that holds the marks of some routes.
pub(in crate::mapf) trait Counts {
    fn strips(&self) -> &Strips;

    fn counts(&self, node: Node, time: usize) -> u16;

    /// The agents that hold `node` in the step that ends at `time`.
    #[inline(always)]
    fn holders(&self, node: Node, time: usize) -> u16 {
        holders_in(self.counts(node, time))
    }

    /// The agents that use the edge from `from` to its neighbour `to`, in that direction.
    #[inline(always)]
    fn crossing(&self, from: Node, to: Node, time: usize) -> u16 {
        let side = self.strips().side(from, to) as u16;
        let is_edge = (from != to) & (self.strips().rules != Rules::NoFollowing);
        (self.counts(from, time) >> (8 + 2 * side) & 3) * u16::from(is_edge)
    }

    /// A resource over which `step` conflicts with the table's routes, `own` of which make that very step.
    /// A ring counts as a conflict over the step's edge.
    #[inline(always)]
    fn conflict(&self, step @ Move { from, to }: Move, time: usize, own: u16) -> Option<Resource> {
        let strips = self.strips();
        let onward = |node| {
            strips
                .graph
                .neighbours(node)
                .iter()
                .copied()
                .find(|&next| self.crossing(node, next, time) > 0)
        };
        if self.holders(to, time) > own {
            Some(Resource::Cell(to))
        } else if strips.rules == Rules::NoFollowing {
            (self.holders(from, time) > own).then_some(Resource::Cell(from))
        } else {
            let is_blocked =
                self.crossing(to, from, time) > 0 || strips.rules.closes_ring(step, onward);
            is_blocked.then_some(Resource::Edge(from.min(to), from.max(to)))
        }
    }
}
