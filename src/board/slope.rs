//! Which way is closer to a target, in one byte a cell however long the distances are.
//!
//! Neighbours differ in distance by one, so the distance modulo 4 tells closer from farther, and
//! a walker that knows its own distance can keep it up to date.

use super::{Graph, Node};
use crate::search::{Lease, Meter, Stop};

const REACHED: u8 = 4;

pub(crate) struct Slope {
    /// `REACHED` plus the distance modulo 4, or 0.
    levels: Vec<u8>,
}

impl Slope {
    /// The slope down to `target`, and the distance from `origin` if a path joins them.
    /// `queue` is scratch space, one longer than the graph.
    pub fn new(
        graph: &Graph,
        [origin, target]: [Node; 2],
        queue: &mut [Node],
        lease: &mut Lease,
        meter: &mut Meter<'_>,
    ) -> Result<(Self, Option<u32>), Stop> {
        let mut levels: Vec<u8> = lease.zeroed(graph.len())?;
        levels[target as usize] = REACHED;
        queue[0] = target;
        let (mut head, mut tail, mut depth, mut distance) = (0, 1, 0, None);
        while head < tail {
            meter.spend((tail - head) as u64)?;
            distance = distance.or((levels[origin as usize] != 0).then_some(depth));
            depth += 1;
            let level = REACHED | (depth % 4) as u8;
            for index in std::mem::replace(&mut head, tail)..tail {
                // No branches: whether a neighbour is new is as good as random.
                for &neighbour in &graph.padded_moves(queue[index])[1..] {
                    let old = levels[neighbour as usize];
                    levels[neighbour as usize] = std::hint::select_unpredictable(old == 0, level, old);
                    queue[tail] = neighbour;
                    tail += usize::from(old == 0);
                }
            }
        }
        Ok((Self { levels }, distance))
    }

    /// How the distance changes on the move from `from` to itself or a neighbour: -1, 0 or 1.
    #[inline(always)]
    pub fn rise(&self, from: Node, to: Node) -> i32 {
        let difference = self.levels[to as usize].wrapping_sub(self.levels[from as usize]);
        i32::from((difference << 6) as i8 >> 6)
    }
}
