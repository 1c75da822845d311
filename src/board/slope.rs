//! Which way is closer to a target, in one bit a cell however long the distances are.
//!
//! Neighbours differ in distance by one, so the distance modulo 4 tells closer from farther, and a
//! walker that knows its own distance can keep it up to date. The low bit of that is the cell's
//! colour on a chessboard, so only the high bit is stored. The search that finds it moves a whole
//! tile of 8 x 8 cells at a time; [`Graph::distances`] is its reference implementation.

use std::sync::Arc;

use super::{Graph, Node};
use crate::limits::{Lease, Meter, Stop};

const LEFT_COLUMN: u64 = 0x0101_0101_0101_0101;
const RIGHT_COLUMN: u64 = LEFT_COLUMN << 7;

/// The board cut into tiles. Tile 0 has no free cells, and stands for every such tile.
pub(crate) struct Tiles {
    free: Vec<u64>,
    /// The tiles to the left, to the right, above and below.
    beside: Vec<[u32; 4]>,
    /// For each node: its tile, its bit in the tile, and its colour, as `tile << 7 | bit << 1 | colour`.
    spots: Arc<[u32]>,
}

impl Tiles {
    pub fn new(graph: &Graph, lease: &mut Lease) -> Result<Self, Stop> {
        // With a margin all round, so that every tile has four neighbours.
        let [across, down] = [graph.grid().width(), graph.grid().height()]
            .map(|side| usize::from(side).div_ceil(8) + 2);
        lease.grow(graph.len() * size_of::<u32>() + across * down * size_of::<[u64; 5]>())?;
        let mut numbers = vec![0u32; across * down];
        let (mut free, mut places) = (vec![0u64], vec![across + 1]);
        let spot_of = |node| {
            let cell = graph.cell(node);
            let place = (usize::from(cell.y / 8) + 1) * across + usize::from(cell.x / 8) + 1;
            if numbers[place] == 0 {
                numbers[place] = free.len() as u32;
                free.push(0);
                places.push(place);
            }
            let bit = u32::from(cell.y % 8 * 8 + cell.x % 8);
            free[numbers[place] as usize] |= 1 << bit;
            numbers[place] << 7 | bit << 1 | u32::from((cell.x ^ cell.y) & 1)
        };
        let spots = (0..graph.len() as Node).map(spot_of).collect();
        let beside = |&place: &usize| {
            [place - 1, place + 1, place - across, place + across].map(|place| numbers[place])
        };
        Ok(Self {
            beside: places.iter().map(beside).collect(),
            free,
            spots,
        })
    }

    fn locate(&self, node: Node) -> (usize, u64) {
        let spot = self.spots[node as usize];
        ((spot >> 7) as usize, 1 << (spot >> 1 & 63))
    }

    /// The slope down to `target`, and the distance from `origin` if a path joins them.
    pub fn slope(
        &self,
        [origin, target]: [Node; 2],
        lease: &mut Lease,
        meter: &mut Meter<'_>,
    ) -> Result<(Slope, Option<u32>), Stop> {
        let count = self.free.len();
        let mut high_bits: Vec<u64> = lease.zeroed(count)?;
        let mut scratch = lease.sibling();
        let mut unseen: Vec<u64> = scratch.vec(count)?;
        unseen.extend(&self.free);
        // The cells of a layer by tile, and a list of the tiles that have any, with one place to spare.
        let mut layer = || {
            Ok::<_, Stop>((
                scratch.zeroed::<u64>(count)?,
                scratch.zeroed::<u32>(count + 1)?,
            ))
        };
        let (mut frontier, mut next) = (layer()?, layer()?);
        let ((origin_tile, origin_bit), (target_tile, target_bit)) =
            (self.locate(origin), self.locate(target));
        (frontier.0[target_tile], frontier.1[0]) = (target_bit, target_tile as u32);
        unseen[target_tile] ^= target_bit;
        let (mut tiles, mut depth, mut distance) = (1, 0, None);
        while tiles > 0 {
            meter.spend(4 * tiles as u64)?;
            if frontier.0[origin_tile] & origin_bit != 0 {
                distance = Some(depth);
            }
            for &tile in &frontier.1[..std::mem::take(&mut tiles)] {
                let cells = std::mem::take(&mut frontier.0[tile as usize]);
                high_bits[tile as usize] |= if depth & 2 == 0 { 0 } else { cells };
                let (left_edge, right_edge) = (cells & LEFT_COLUMN, cells & RIGHT_COLUMN);
                let inside =
                    (cells ^ left_edge) >> 1 | (cells ^ right_edge) << 1 | cells >> 8 | cells << 8;
                let [left, right, above, below] = self.beside[tile as usize];
                let spread = [
                    (tile, inside),
                    (left, left_edge << 7),
                    (right, right_edge >> 7),
                    (above, cells << 56),
                    (below, cells >> 56),
                ];
                // No branches: whether a tile gains cells is as good as random.
                for (tile, cells) in spread {
                    let (new, earlier) = (cells & unseen[tile as usize], next.0[tile as usize]);
                    unseen[tile as usize] ^= new;
                    next.0[tile as usize] = earlier | new;
                    next.1[tiles] = tile;
                    tiles += usize::from((earlier == 0) & (new != 0));
                }
            }
            std::mem::swap(&mut frontier, &mut next);
            depth += 1;
        }
        Ok((
            Slope {
                high_bits,
                spots: Arc::clone(&self.spots),
                colour: self.spots[target as usize] & 1,
            },
            distance,
        ))
    }
}

pub(crate) struct Slope {
    /// By tile: the cells whose distance modulo 4 is 2 or 3.
    high_bits: Vec<u64>,
    spots: Arc<[u32]>,
    /// The target's.
    colour: u32,
}

impl Slope {
    /// How the distance changes on the move from `from` to itself or a neighbour: -1, 0 or 1.
    #[inline(always)]
    pub fn rise(&self, from: Node, to: Node) -> i32 {
        (self.level(to).wrapping_sub(self.level(from)) << 30) as i32 >> 30
    }

    /// The distance modulo 4, in the low two bits.
    #[inline(always)]
    fn level(&self, node: Node) -> u32 {
        let spot = self.spots[node as usize];
        ((self.high_bits[(spot >> 7) as usize] >> (spot >> 1 & 63)) as u32) << 1
            | (spot & 1 ^ self.colour)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Grid, UNREACHABLE};
    use crate::limits::{Budget, Limits};

    #[test]
    fn slopes_agree_with_plain_distances() {
        let mut rng = fastrand::Rng::with_seed(1);
        let budget = Budget::new(&Limits::new());
        let (mut lease, mut meter) = (budget.empty_lease(), budget.meter());
        for _ in 0..200 {
            let grid = Grid::from_fn(rng.u16(1..40), rng.u16(8..40), |cell| {
                cell.y == 0 || rng.u8(0..10) > 2
            });
            let graph = Graph::new(&grid, &budget).unwrap();
            let [origin, target] = [(); 2].map(|()| rng.u32(0..graph.len() as Node));
            let distances = graph.distances(&[target], &mut lease, &mut meter).unwrap();
            let tiles = Tiles::new(&graph, &mut lease).unwrap();
            let (slope, distance) = tiles
                .slope([origin, target], &mut lease, &mut meter)
                .unwrap();
            assert_eq!(distance.unwrap_or(UNREACHABLE), distances[origin as usize]);
            for from in
                (0..graph.len() as Node).filter(|&node| distances[node as usize] != UNREACHABLE)
            {
                for &to in graph.moves(from) {
                    assert_eq!(
                        distances[from as usize].wrapping_add_signed(slope.rise(from, to)),
                        distances[to as usize]
                    );
                }
            }
        }
    }
}
