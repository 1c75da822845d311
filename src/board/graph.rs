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
    forward: Links,
    /// `None` if every move can be undone.
    backward: Option<Links>,
    _lease: Lease,
}

/// The moves from each node, or else those to it.
pub(crate) struct Links {
    /// Each node, then its neighbours, then the node again as padding.
    moves: Vec<[Node; 5]>,
    degrees: Vec<u8>,
}

impl Graph {
    pub fn new(grid: &Grid, budget: &Budget) -> Result<Self, Stop> {
        let mut lease = budget.empty_lease();
        let count = grid.free_count();
        let (mut cells, mut forward) = (lease.vec(count)?, Links::new(count, &mut lease)?);
        let mut backward = grid
            .has_arrows()
            .then(|| Links::new(count, &mut lease))
            .transpose()?;
        let mut nodes = lease.zeroed(grid.area())?;
        let mut meter = budget.meter();
        for cell in grid.free_cells() {
            meter.spend(4)?;
            let node = cells.len() as Node;
            nodes[grid.index(cell)] = node;
            cells.push(cell);
            // The neighbours above and to the left already have their numbers.
            for (dx, dy) in [(0, -1), (-1, 0)] {
                let Some(earlier) = cell
                    .offset((dx, dy))
                    .filter(|&earlier| grid.is_free(earlier))
                else {
                    continue;
                };
                let other = nodes[grid.index(earlier)];
                let Some(backward) = &mut backward else {
                    forward.add(node, other);
                    forward.add(other, node);
                    continue;
                };
                for (from, to, origin, way) in [
                    (node, other, cell, (dx, dy)),
                    (other, node, earlier, (-dx, -dy)),
                ] {
                    if grid.step(origin, way).is_some() {
                        forward.add(from, to);
                        backward.add(to, from);
                    }
                }
            }
        }
        Ok(Self {
            grid: grid.clone(),
            cells,
            nodes,
            forward,
            backward,
            _lease: lease,
        })
    }

    /// The node that each free cell would be, at far less cost than the graph.
    pub fn numbering(grid: &Grid) -> impl Fn(Cell) -> Node {
        let words = (0..grid.height()).flat_map(|y| grid.row(y));
        let before = Vec::from_iter(words.scan(0, |count, word| {
            Some(std::mem::replace(count, *count + word.count_ones()))
        }));
        move |cell| {
            let (row, word) = (grid.row(cell.y), usize::from(cell.x / 64));
            before[usize::from(cell.y) * row.len() + word]
                + (row[word] & ((1 << (cell.x % 64)) - 1)).count_ones()
        }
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

    /// The nodes that are at most `rows` rows from `node`.
    pub fn rows_around(&self, node: Node, rows: u32) -> std::ops::Range<usize> {
        let row = u32::from(self.cell(node).y);
        let first = self
            .cells
            .partition_point(|cell| u32::from(cell.y) + rows < row);
        first
            ..self
                .cells
                .partition_point(|cell| u32::from(cell.y) <= row + rows)
    }

    #[inline]
    pub fn forward(&self) -> &Links {
        &self.forward
    }

    /// Every move, reversed.
    #[inline]
    pub fn backward(&self) -> &Links {
        self.backward.as_ref().unwrap_or(&self.forward)
    }

    /// Where a piece on `node` can be after one step: `node` itself first, then its neighbours.
    #[inline]
    pub fn moves(&self, node: Node) -> &[Node] {
        self.forward.moves(node)
    }

    #[inline]
    pub fn neighbours(&self, node: Node) -> &[Node] {
        self.forward.neighbours(node)
    }

    /// A label for each node, the same for those that are joined, either way, without passing the
    /// `closed` nodes. Those are labelled `UNREACHABLE`.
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
        let both_ways = Vec::from_iter([&self.forward].into_iter().chain(&self.backward));
        for node in 0..self.len() as Node {
            if regions[node as usize] == UNREACHABLE {
                regions[node as usize] = node;
                queue.push(node);
                flood(
                    &both_ways,
                    &mut queue,
                    &mut regions,
                    (0, UNREACHABLE),
                    meter,
                )?;
            }
        }
        closed
            .iter()
            .for_each(|&node| regions[node as usize] = UNREACHABLE);
        Ok(regions)
    }
}

impl Links {
    fn new(nodes: usize, lease: &mut Lease) -> Result<Self, Stop> {
        let mut moves = lease.vec(nodes)?;
        moves.extend((0..nodes as Node).map(|node| [node; 5]));
        Ok(Self {
            moves,
            degrees: lease.zeroed(nodes)?,
        })
    }

    #[inline]
    fn add(&mut self, from: Node, to: Node) {
        let degree = &mut self.degrees[from as usize];
        *degree += 1;
        self.moves[from as usize][usize::from(*degree)] = to;
    }

    /// `node` itself first, then its neighbours.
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

    /// The steps along these links from the nearest of `sources` to every node, held under `lease`.
    pub fn distances(
        &self,
        sources: &[Node],
        lease: &mut Lease,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<u32>, Stop> {
        self.distances_within(UNREACHABLE, sources, lease, meter)
    }

    /// The same, with all that lie beyond `radius` left unreachable.
    pub fn distances_within(
        &self,
        radius: u32,
        sources: &[Node],
        lease: &mut Lease,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<u32>, Stop> {
        let mut distances = lease.filled(self.moves.len(), UNREACHABLE)?;
        let mut scratch = lease.sibling();
        let mut queue = scratch.vec(self.moves.len())?;
        queue.extend(sources);
        sources
            .iter()
            .for_each(|&source| distances[source as usize] = 0);
        flood(&[self], &mut queue, &mut distances, (1, radius), meter)?;
        Ok(distances)
    }
}

/// Spreads labels from the queue to unlabelled nodes, adding `rise` at each step, up to `most`.
fn flood(
    ways: &[&Links],
    queue: &mut Vec<Node>,
    labels: &mut [u32],
    (rise, most): (u32, u32),
    meter: &mut Meter<'_>,
) -> Result<(), Stop> {
    let mut head = 0;
    while let Some(&node) = queue
        .get(head)
        .filter(|&&node| labels[node as usize] < most)
    {
        meter.spend(3)?;
        head += 1;
        for links in ways {
            for &neighbour in links.neighbours(node) {
                if labels[neighbour as usize] == UNREACHABLE {
                    labels[neighbour as usize] = labels[node as usize] + rise;
                    queue.push(neighbour);
                }
            }
        }
    }
    queue.clear();
    Ok(())
}
