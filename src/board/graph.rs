//! The free cells of a grid, numbered, with adjacency lists and distances.

use super::{Cell, Grid};
use crate::limits::{Budget, Lease, Meter, Stop};

/// The number of a free cell, in reading order.
pub(crate) type Node = u32;

/// The distance between cells that no path joins.
pub(crate) const UNREACHABLE: u32 = u32::MAX;

pub(crate) struct Graph {
    grid: Grid,
    cells: Vec<Cell>,
    /// By [`Grid::index`]; meaningful for free cells only.
    nodes: Vec<Node>,
    /// Each node, then its neighbours, then the node again as padding.
    moves: Vec<[Node; 5]>,
    degrees: Vec<u8>,
    _lease: Lease,
}

impl Graph {
    pub fn new(grid: &Grid, budget: &Budget) -> Result<Self, Stop> {
        let mut lease = budget.empty_lease();
        let count = grid.free_count();
        let (mut cells, mut moves, mut degrees) =
            (lease.vec(count)?, lease.vec(count)?, lease.vec(count)?);
        let mut nodes = lease.zeroed(grid.area())?;
        let mut meter = budget.meter();
        for cell in grid.free_cells() {
            meter.spend(4)?;
            let node = cells.len() as Node;
            nodes[grid.index(cell)] = node;
            cells.push(cell);
            moves.push([node; 5]);
            degrees.push(0);
            // The neighbours above and to the left already have their numbers.
            for earlier in [(0, -1), (-1, 0)]
                .into_iter()
                .filter_map(|offset| cell.offset(offset))
            {
                if grid.is_free(earlier) {
                    let other = nodes[grid.index(earlier)];
                    for (from, to) in [(node as usize, other), (other as usize, node)] {
                        degrees[from] += 1;
                        moves[from][usize::from(degrees[from])] = to;
                    }
                }
            }
        }
        Ok(Self {
            grid: grid.clone(),
            cells,
            nodes,
            moves,
            degrees,
            _lease: lease,
        })
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    #[inline]
    pub fn cell(&self, node: Node) -> Cell {
        self.cells[node as usize]
    }

    /// The node of a free cell.
    #[inline]
    pub fn node(&self, cell: Cell) -> Node {
        self.nodes[self.grid.index(cell)]
    }

    pub fn nodes_of(&self, cells: &[Cell]) -> Vec<Node> {
        cells.iter().map(|&cell| self.node(cell)).collect()
    }

    /// Where a piece on `node` can be after one step: `node` itself first, then its neighbours.
    #[inline]
    pub fn moves(&self, node: Node) -> &[Node] {
        &self.moves[node as usize][..=usize::from(self.degrees[node as usize])]
    }

    /// The same, padded with `node` to a fixed length.
    #[inline]
    pub fn padded_moves(&self, node: Node) -> &[Node; 5] {
        &self.moves[node as usize]
    }

    #[inline]
    pub fn neighbours(&self, node: Node) -> &[Node] {
        &self.moves(node)[1..]
    }

    /// The steps from every node to the nearest of `targets`, held under `lease`.
    pub fn distances(
        &self,
        targets: &[Node],
        lease: &mut Lease,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<u32>, Stop> {
        let mut distances = lease.filled(self.len(), UNREACHABLE)?;
        let mut scratch = lease.sibling();
        let mut queue = scratch.vec(self.len())?;
        queue.extend(targets);
        targets
            .iter()
            .for_each(|&target| distances[target as usize] = 0);
        self.flood(&mut queue, &mut distances, 1, meter)?;
        Ok(distances)
    }

    /// A label for each node, the same for those that are joined without passing the `closed`
    /// nodes. Those are labelled `UNREACHABLE`.
    pub fn regions(
        &self,
        closed: &[Node],
        lease: &mut Lease,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<u32>, Stop> {
        let mut regions = lease.filled(self.len(), UNREACHABLE)?;
        let mut scratch = lease.sibling();
        let mut queue = scratch.vec(self.len())?;
        closed
            .iter()
            .for_each(|&node| regions[node as usize] = node);
        for node in 0..self.len() as Node {
            if regions[node as usize] == UNREACHABLE {
                regions[node as usize] = node;
                queue.push(node);
                self.flood(&mut queue, &mut regions, 0, meter)?;
            }
        }
        closed
            .iter()
            .for_each(|&node| regions[node as usize] = UNREACHABLE);
        Ok(regions)
    }

    /// Spreads labels from the queue to unlabelled nodes, adding `rise` at each step.
    fn flood(
        &self,
        queue: &mut Vec<Node>,
        labels: &mut [u32],
        rise: u32,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        let mut head = 0;
        while let Some(&node) = queue.get(head) {
            meter.spend(3)?;
            head += 1;
            for &neighbour in self.neighbours(node) {
                if labels[neighbour as usize] == UNREACHABLE {
                    labels[neighbour as usize] = labels[node as usize] + rise;
                    queue.push(neighbour);
                }
            }
        }
        queue.clear();
        Ok(())
    }
}
