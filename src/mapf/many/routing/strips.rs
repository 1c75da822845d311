//! The board cut into strips of 16 cells of one row, each of which is one vector.

use crate::board::{Graph, Node};
use crate::limits::{Budget, Lease, Meter, Stop};
use crate::mapf::instance::Agent;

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
    /// Where it begins in a *sheet*: one number for each cell of the board, with a margin all round.
    pub place: usize,
    /// `u16::MAX` in the lanes that are not free.
    pub walls: [u16; LANES],
}

pub(in crate::mapf) struct Strips {
    pub(super) strips: Vec<Strip>,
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
    pub fn new(graph: &Graph, budget: &Budget) -> Result<Self, Stop> {
        let mut lease = budget.empty_lease();
        let stride = usize::from(graph.grid().width()).next_multiple_of(LANES) + LANES;
        let (mut strips, mut spots) = (Vec::<Strip>::new(), lease.vec(graph.len())?);
        for cell in (0..graph.len() as Node).map(|node| graph.cell(node)) {
            let lane = usize::from(cell.x) % LANES;
            let place = (usize::from(cell.y) + 1) * stride + usize::from(cell.x) - lane;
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
        Ok(Self {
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
        Side::ALL[2 * usize::from(self.locate(node).1 == self.locate(other).1)
            + usize::from(other > node)]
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
        graph: &Graph,
        agent: &Agent,
        longest: u32,
        lease: &mut Lease,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<Nearness>, Stop> {
        let mut scratch = lease.sibling();
        let mut nearness: Vec<Nearness> = scratch.vec(self.strips.len())?;
        // One more than each strip's place in `nearness`.
        let mut ranks: Vec<u32> = scratch.zeroed(self.strips.len())?;
        let mut seen: Vec<bool> = scratch.zeroed(graph.len())?;
        // Nodes with their distances to the goal, which the slope gives step by step.
        let mut queue: Vec<(Node, u32)> = scratch.zeroed(graph.len() + 1)?;
        (queue[0], seen[agent.start as usize]) = ((agent.start, agent.distance), true);
        let short = |distance: u32| u16::try_from(distance).unwrap_or(u16::MAX);
        let (mut head, mut tail, mut depth) = (0, 1, 0);
        while head < tail {
            meter.spend(4 * (tail - head) as u64)?;
            let layer = std::mem::replace(&mut head, tail)..tail;
            for index in layer {
                let (node, distance) = queue[index];
                let (strip, to_goal, through) = (
                    self.locate(node).0,
                    short(distance),
                    short(depth + distance),
                );
                if ranks[strip] == 0 {
                    nearness.push(Nearness {
                        strip: strip as u32,
                        from_start: short(depth),
                        to_goal,
                        through,
                    });
                    ranks[strip] = nearness.len() as u32;
                }
                let near = &mut nearness[ranks[strip] as usize - 1];
                (near.to_goal, near.through) =
                    (near.to_goal.min(to_goal), near.through.min(through));
                for &next in &graph.padded_moves(node)[1..] {
                    queue[tail] = (
                        next,
                        distance.wrapping_add_signed(agent.slope.rise(node, next)),
                    );
                    let is_in_reach = depth + queue[tail].1 < longest;
                    tail += usize::from(
                        !std::mem::replace(&mut seen[next as usize], true) & is_in_reach,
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
