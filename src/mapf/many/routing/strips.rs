//! The board cut into strips of 16 cells of one row, each of which is one vector.

use std::ops::Range;
use std::sync::Arc;

use crate::board::{Graph, Node};
use crate::limits::{Budget, Lease, Meter, Stop};
use crate::mapf::instance::{Agent, Instance};
use crate::mapf::rules::Rules;

pub(in crate::mapf) const LANES: usize = 16;

/// Where a neighbour of a cell lies.
#[derive(Clone, Copy)]
pub(in crate::mapf) enum Side {
    Left,
    Right,
    Above,
    Below,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Above, Self::Below];
}

/// A strip that has free cells.
pub(super) struct Strip {
    /// Where it is in a *sheet*: one vector for each strip of the board, with a margin all round.
    pub place: usize,
    /// `u16::MAX` in the lanes that are not free.
    pub walls: [u16; LANES],
}

pub(in crate::mapf) struct Strips {
    pub graph: Arc<Graph>,
    pub rules: Rules,
    pub(super) strips: Vec<Strip>,
    /// For each strip and side, `u16::MAX` in the lanes that an arrow bars from there. Empty if there are no arrows.
    pub(super) barred: Vec<[[u16; LANES]; 4]>,
    /// From one row of a sheet to the next.
    pub(super) stride: usize,
    pub(super) sheet_len: usize,
    /// Each node's strip and lane, as `LANES * strip + lane`.
    spots: Vec<u32>,
    _lease: Lease,
}

/// How far the nearest cells of a strip are from one agent's ends.
#[derive(Clone, Copy)]
pub(in crate::mapf) struct Nearness {
    pub(super) strip: u32,
    pub(super) from_start: u16,
    pub(super) to_goal: u16,
    /// The shortest route through the strip.
    pub(super) through: u16,
}

impl Strips {
    pub fn new(instance: &Instance, budget: &Budget) -> Result<Self, Stop> {
        let (graph, mut lease) = (&instance.graph, budget.empty_lease());
        let stride = usize::from(graph.grid().width()).div_ceil(LANES) + 1;
        let (mut strips, mut spots) = (Vec::<Strip>::new(), lease.vec(graph.len())?);
        for cell in (0..graph.len() as Node).map(|node| graph.cell(node)) {
            let lane = usize::from(cell.x) % LANES;
            let place = (usize::from(cell.y) + 1) * stride + usize::from(cell.x) / LANES;
            if strips.last().is_none_or(|strip| strip.place != place) {
                lease.reserve(&mut strips, 1)?;
                strips.push(Strip {
                    place,
                    walls: [u16::MAX; LANES],
                });
            }
            let strip = strips.len() - 1;
            strips[strip].walls[lane] = 0;
            spots.push((LANES * strip + lane) as u32);
        }
        let arrowed = if graph.grid().has_arrows() {
            strips.len()
        } else {
            0
        };
        let mut barred = lease.filled(arrowed, [[u16::MAX; LANES]; 4])?;
        for (node, &spot) in (0..).zip(&spots).filter(|_| arrowed > 0) {
            for &from in graph.backward().neighbours(node) {
                barred[spot as usize / LANES][side(&spots, node, from) as usize]
                    [spot as usize % LANES] = 0;
            }
        }
        Ok(Self {
            graph: Arc::clone(graph),
            rules: instance.rules,
            barred,
            strips,
            stride,
            sheet_len: (usize::from(graph.grid().height()) + 2) * stride,
            spots,
            _lease: lease,
        })
    }

    pub fn len(&self) -> usize {
        self.strips.len()
    }

    /// The side of `node` on which its neighbour `other` lies.
    #[inline(always)]
    pub fn side(&self, node: Node, other: Node) -> Side {
        side(&self.spots, node, other)
    }

    /// The strip and the lane of `node`.
    #[inline(always)]
    pub fn locate(&self, node: Node) -> (usize, usize) {
        let spot = self.spots[node as usize] as usize;
        (spot / LANES, spot % LANES)
    }

    /// The strips on the routes of `agent` that take at most `longest` steps, nearest to its start first.
    pub fn nearness(
        &self,
        agent: &Agent,
        longest: u32,
        lease: &mut Lease,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<Nearness>, Stop> {
        let (graph, mut scratch) = (&*self.graph, lease.sibling());
        let mut nearness: Vec<Nearness> = Vec::new();
        // One more than each strip's place in `nearness`.
        let Range { start: first, end } = graph.rows_around(agent.start, longest + 1);
        let first_strip = self.locate(first as Node).0;
        let mut ranks: Vec<u32> =
            scratch.zeroed(self.locate(end as Node - 1).0 + 1 - first_strip)?;
        let mut seen: Vec<bool> = scratch.zeroed(end - first)?;
        // Nodes with their distances to the goal, which the slope gives step by step.
        let mut queue: Vec<(Node, u32)> = scratch.zeroed(1)?;
        (queue[0], seen[agent.start as usize - first]) = ((agent.start, agent.distance), true);
        let short = |distance: u32| u16::try_from(distance).unwrap_or(u16::MAX);
        let (mut head, mut tail, mut depth) = (0, 1usize, 0);
        while head < tail {
            meter.spend(4 * (tail - head) as u64)?;
            let room = (tail + 4 * (tail - head)).saturating_sub(queue.len());
            scratch.reserve(&mut queue, room)?;
            queue.resize(queue.len() + room, (0, 0));
            let layer = std::mem::replace(&mut head, tail)..tail;
            for index in layer {
                let (node, distance) = queue[index];
                let (strip, to_goal, through) = (
                    self.locate(node).0,
                    short(distance),
                    short(depth + distance),
                );
                if ranks[strip - first_strip] == 0 {
                    scratch.reserve(&mut nearness, 1)?;
                    nearness.push(Nearness {
                        strip: strip as u32,
                        from_start: short(depth),
                        to_goal,
                        through,
                    });
                    ranks[strip - first_strip] = nearness.len() as u32;
                }
                let near = &mut nearness[ranks[strip - first_strip] as usize - 1];
                (near.to_goal, near.through) =
                    (near.to_goal.min(to_goal), near.through.min(through));
                for &next in &graph.forward().padded_moves(node)[1..] {
                    queue[tail] = (
                        next,
                        distance.wrapping_add_signed(agent.slope.rise(node, next)),
                    );
                    let is_in_reach = depth + queue[tail].1 < longest;
                    tail += usize::from(
                        !std::mem::replace(&mut seen[next as usize - first], true) & is_in_reach,
                    );
                }
            }
            depth += 1;
        }
        nearness.shrink_to_fit();
        lease.grow(size_of_val(&*nearness))?;
        Ok(nearness)
    }
}

#[inline(always)]
fn side(spots: &[u32], node: Node, other: Node) -> Side {
    let [lane, other_lane] = [node, other].map(|node| spots[node as usize] as usize % LANES);
    Side::ALL[2 * usize::from(lane == other_lane) + usize::from(other > node)]
}
