//! The free cells of a grid, numbered, with adjacency lists and distances.

use super::{Cell, Grid};
use crate::search::{Budget, Lease, Meter, Stop};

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
        let (mut cells, mut moves, mut degrees) = (lease.vec(count)?, lease.vec(count)?, lease.vec(count)?);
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
            for earlier in [(0, -1), (-1, 0)].into_iter().filter_map(|offset| cell.offset(offset)) {
                if grid.is_free(earlier) {
                    let other = nodes[grid.index(earlier)];
                    for (from, to) in [(node as usize, other), (other as usize, node)] {
                        degrees[from] += 1;
                        moves[from][usize::from(degrees[from])] = to;
                    }
                }
            }
        }
        Ok(Self { grid: grid.clone(), cells, nodes, moves, degrees, _lease: lease })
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

    /// The steps from every node to `target`, held under `lease`.
    pub fn distances(&self, target: Node, lease: &mut Lease, meter: &mut Meter<'_>) -> Result<Vec<u32>, Stop> {
        let mut distances = lease.filled(self.len(), UNREACHABLE)?;
        let mut queue: Vec<Node> = lease.vec(self.len())?;
        distances[target as usize] = 0;
        queue.push(target);
        let mut head = 0;
        while let Some(&node) = queue.get(head) {
            meter.spend(2)?;
            head += 1;
            for &neighbour in self.neighbours(node) {
                if distances[neighbour as usize] == UNREACHABLE {
                    distances[neighbour as usize] = distances[node as usize] + 1;
                    queue.push(neighbour);
                }
            }
        }
        lease.shrink(self.len() * size_of::<Node>());
        Ok(distances)
    }
}
