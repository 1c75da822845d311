//! Distance tables of one bit a cell, for a grid on which every move can be undone.
//!
//! Neighbours differ in distance by one, so the distance modulo 4 tells closer from farther. The low bit
//! of that is the cell's colour on a chessboard, so only the high bit is stored. The search that finds it moves a
//! whole tile of 8 x 8 cells at a time; [`Links::distances`](crate::problem::Links::distances) is its reference implementation.
//!
//! That search ends once it is far past the start. Beyond there the table is a plateau, on which
//! distances are understated, so they remain lower bounds.

use std::sync::Arc;

use halfway_model::prelude::*;
use halfway_model::{Cell, Grid};
use halfway_search::limits::{Lease, Meter, Stop};

use crate::problem::Node;

const LEFT_COLUMN: u64 = 0x0101_0101_0101_0101;
const RIGHT_COLUMN: u64 = LEFT_COLUMN << 7;
/// A search goes this many steps past twice the start's distance. In a maze an agent can be pushed much
/// farther, so it also visits at least so many tiles.
const MARGIN: u32 = 64;
const LEAST_VISITS: usize = 1 << 15;

/// The board cut into tiles. Tile 0 has no free cells, and stands for every such tile.
pub struct Tiles {
    free: Vec<u64>,
    /// The tiles to the left, to the right, above and below.
    beside: Vec<[u32; 4]>,
    /// For each node: its tile, its bit in the tile, and its colour, as `tile << 7 | bit << 1 | colour`.
    spots: Arc<[u32]>,
}

impl Tiles {
    pub fn new(grid: &Grid, lease: &mut Lease) -> Result<Self, Stop> {
        // With a margin all round, so that every tile has four neighbours.
        let [across, down] =
            [grid.width(), grid.height()].map(|side| usize::from(side).div_ceil(8) + 2);
        lease.grow(grid.free_count() * size_of::<u32>() + across * down * size_of::<[u64; 5]>())?;
        let mut numbers = vec![0u32; across * down];
        let (mut free, mut places) = (vec![0u64], vec![across + 1]);
        let spot_of = |cell: Cell| {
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
        let spots = grid.free_cells().map(spot_of);
        let mut all = Vec::with_capacity(grid.free_count());
        spots.for_each(|spot| all.push(spot));
        let beside = |&place: &usize| {
            [place - 1, place + 1, place - across, place + across].map(|place| numbers[place])
        };
        Ok(Self {
            beside: places.iter().map(beside).collect(),
            free,
            spots: all.into(),
        })
    }

    fn locate(&self, node: Node) -> (usize, u64) {
        let spot = self.spots[node as usize];
        ((spot >> 7) as usize, 1 << (spot >> 1 & 63))
    }
}

/// Between searches, every free cell is unseen and all else is zero.
pub struct BitBfs<'a> {
    tiles: &'a Tiles,
    unseen: Vec<u64>,
    high_bits: Vec<u64>,
    /// The cells of a layer by tile, and a list of the tiles that have any, with one place to spare.
    layers: [(Vec<u64>, Vec<u32>); 2],
}

impl<'a> BitBfs<'a> {
    pub fn new(tiles: &'a Tiles, scratch: &mut Lease) -> Result<Self, Stop> {
        let count = tiles.free.len();
        let mut unseen: Vec<u64> = scratch.vec(count)?;
        unseen.extend(&tiles.free);
        let mut layer = || Ok::<_, Stop>((scratch.zeroed(count)?, scratch.zeroed(count + 1)?));
        let layers = [layer()?, layer()?];
        Ok(Self {
            tiles,
            unseen,
            high_bits: scratch.zeroed(count)?,
            layers,
        })
    }

    /// The table to `goal`, and the distance from `start` if a path joins them. A stop spoils the search.
    pub fn table(
        &mut self,
        [start, goal]: [Node; 2],
        lease: &mut Lease,
        meter: &mut Meter<'_>,
    ) -> Result<(BitTable, Option<u32>), Stop> {
        let (
            Tiles {
                free,
                beside,
                spots,
            },
            [frontier, next],
        ) = (self.tiles, &mut self.layers);
        let (mut frontier, mut next) = (
            (&mut frontier.0[..], &mut frontier.1[..]),
            (&mut next.0[..], &mut next.1[..]),
        );
        let (unseen, high_bits) = (&mut self.unseen[..], &mut self.high_bits[..]);
        let [(start_tile, start_bit), (goal_tile, goal_bit)] =
            [start, goal].map(|node| self.tiles.locate(node));
        (frontier.0[goal_tile], frontier.1[0]) = (goal_bit, goal_tile as u32);
        unseen[goal_tile] ^= goal_bit;
        let (mut tiles, mut depth, mut distance) = (1, 0, None);
        let (mut visits, mut first, mut last) = (0, goal_tile, goal_tile);
        while tiles > 0 {
            meter.spend(4 * tiles as u64)?;
            visits += tiles;
            for &tile in &frontier.1[..tiles] {
                (first, last) = (first.min(tile as usize), last.max(tile as usize));
            }
            // From a multiple of 4, cells whose high bit is clear carry the table on.
            let is_far = distance.is_some_and(|distance| depth >= 2 * distance + MARGIN);
            if is_far && visits >= LEAST_VISITS && depth % 4 == 0 {
                frontier.1[..tiles]
                    .iter()
                    .for_each(|&tile| frontier.0[tile as usize] = 0);
                break;
            }
            if frontier.0[start_tile] & start_bit != 0 {
                distance = Some(depth);
            }
            for &tile in &frontier.1[..std::mem::take(&mut tiles)] {
                let cells = std::mem::take(&mut frontier.0[tile as usize]);
                high_bits[tile as usize] |= if depth & 2 == 0 { 0 } else { cells };
                let (left_edge, right_edge) = (cells & LEFT_COLUMN, cells & RIGHT_COLUMN);
                let inside =
                    (cells ^ left_edge) >> 1 | (cells ^ right_edge) << 1 | cells >> 8 | cells << 8;
                let [left, right, above, below] = beside[tile as usize];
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
        let mut kept = lease.vec(last + 1 - first)?;
        kept.extend(high_bits[first..=last].iter_mut().map(std::mem::take));
        unseen[first..=last].copy_from_slice(&free[first..=last]);
        let table = BitTable {
            first,
            high_bits: kept,
            spots: Arc::clone(spots),
            colour: spots[goal as usize] & 1,
        };
        Ok((table, distance))
    }
}

pub struct BitTable {
    /// By tile, from `first`: the cells whose distance modulo 4 is 2 or 3.
    high_bits: Vec<u64>,
    first: usize,
    spots: Arc<[u32]>,
    /// The goal's.
    colour: u32,
}

impl BitTable {
    /// How the distance changes on the move from `from` to itself or a neighbour.
    #[inline(always)]
    pub fn change(&self, from: Node, to: Node) -> i32 {
        // The distance modulo 4, in the low two bits.
        let level = |node: Node| {
            let spot = self.spots[node as usize];
            let tile = self
                .high_bits
                .get(((spot >> 7) as usize).wrapping_sub(self.first));
            ((tile.unwrap_or(&0) >> (spot >> 1 & 63)) as u32) << 1 | (spot & 1 ^ self.colour)
        };
        (level(to).wrapping_sub(level(from)) << 30) as i32 >> 30
    }
}

#[cfg(test)]
mod tests {
    use halfway_search::limits::{Budget, Limits};

    use super::*;
    use crate::problem::{Graph, UNREACHABLE};

    /// Every twentieth board is large enough for a plateau.
    #[test]
    fn bits_agree_with_plain_distances_up_to_a_plateau() {
        let mut rng = fastrand::Rng::with_seed(1);
        let budget = Budget::new(&Limits::new());
        let (mut lease, mut meter, mut plateaus) = (budget.empty_lease(), budget.meter(), 0);
        for round in 0..100 {
            let most = if round % 20 == 0 { 600..700 } else { 8..40 };
            let grid = Grid::from_fn(rng.u16(most.clone()), rng.u16(most), |cell| {
                cell.y == 0 || rng.u8(0..10) > 2
            });
            let graph = Graph::of_grid(&grid, &budget).unwrap();
            let tiles = Tiles::new(&grid, &mut lease).unwrap();
            let mut search = BitBfs::new(&tiles, &mut lease).unwrap();
            for _ in 0..3 {
                let goal = rng.u32(0..graph.states().len() as Node);
                let start = goal.saturating_sub(rng.u32(0..50));
                let mut distances = graph
                    .successors()
                    .distances(&[goal], &mut lease, &mut meter)
                    .unwrap();
                let (table, distance) =
                    search.table([start, goal], &mut lease, &mut meter).unwrap();
                assert_eq!(distance.unwrap_or(UNREACHABLE), distances[start as usize]);
                let mut nodes = Vec::from_iter(0..graph.states().len() as Node);
                nodes.retain(|&node| distances[node as usize] != UNREACHABLE);
                nodes.sort_by_key(|&node| distances[node as usize]);
                let is_wrong = |&&from: &&Node| {
                    let is_off = |&to: &Node| {
                        distances[from as usize].wrapping_add_signed(table.change(from, to))
                            != distances[to as usize]
                    };
                    graph.successors().moves(from).iter().any(is_off)
                };
                if let Some(&node) = nodes.iter().find(is_wrong) {
                    let rim = distances[node as usize] - 1;
                    assert!(rim >= 2 * distance.unwrap() + MARGIN);
                    distances
                        .iter_mut()
                        .for_each(|it| *it = (*it).min(rim + *it % 2));
                    plateaus += 1;
                }
                for from in nodes {
                    for &to in graph.successors().moves(from) {
                        assert_eq!(
                            distances[from as usize].wrapping_add_signed(table.change(from, to)),
                            distances[to as usize]
                        );
                    }
                }
            }
        }
        assert!(plateaus >= 5, "{plateaus}");
    }
}
