//! The cells of a board, numbered in reading order, and the moves between them.

use std::collections::VecDeque;

use halfway_model::prelude::*;
use halfway_model::{Cell, JumpPuzzle, Jumps, Way};
use halfway_search::guide::Side;

use super::cell_set::CellSet;

/// The distance to a cell that cannot be reached.
pub(super) const NOWHERE: u8 = u8::MAX;

pub(super) struct Layout<const WORDS: usize> {
    pub cells: Vec<Cell>,
    /// By row and column; `None` where there is no cell.
    numbers: Vec<Vec<Option<u8>>>,
    /// Each that some kind has, forward or backward. The first has all the puzzle's directions.
    gaits: Vec<Gait<WORDS>>,
    /// For each kind, its gait forward and backward in time.
    gait_numbers: Vec<[usize; 2]>,
    chains: bool,
    jumps_own_kind: bool,
}

/// The steps and jumps from each cell, in some of the directions.
struct Gait<const WORDS: usize> {
    offsets: Vec<(i16, i16)>,
    neighbours: Vec<CellSet<WORDS>>,
    /// The cell jumped and the cell landed on, in each direction that has both.
    jumps: Vec<(CellSet<WORDS>, CellSet<WORDS>)>,
    /// Where each cell's jumps begin, and where the last end.
    first_jumps: Vec<usize>,
}

impl<const WORDS: usize> Layout<WORDS> {
    pub fn new(puzzle: &JumpPuzzle) -> Self {
        let grid = puzzle.grid();
        let cells = Vec::from_iter(grid.free_cells());
        let mut numbers = vec![vec![None; grid.width().into()]; grid.height().into()];
        for (number, cell) in cells.iter().enumerate() {
            numbers[usize::from(cell.y)][usize::from(cell.x)] = Some(number as u8);
        }
        let mut layout = Self {
            cells,
            numbers,
            gaits: Vec::new(),
            gait_numbers: Vec::new(),
            chains: puzzle.chains(),
            jumps_own_kind: puzzle.jumps() == Jumps::Any,
        };
        layout.gait_number(puzzle, puzzle.directions().ways(), 1);
        for kind in puzzle.distinct_kinds() {
            let numbers = [1, -1].map(|sign| layout.gait_number(puzzle, puzzle.ways(kind), sign));
            layout.gait_numbers.push(numbers);
        }
        layout
    }

    /// Adds the gait for `ways`, or with a `sign` of -1 for their opposites, if it is new.
    fn gait_number(&mut self, puzzle: &JumpPuzzle, ways: &[Way], sign: i16) -> usize {
        let mut offsets = Vec::from_iter(
            ways.iter()
                .map(|way| way.offset())
                .map(|(x, y)| (sign * x, sign * y)),
        );
        offsets.sort_unstable();
        if let Some(number) = self.gaits.iter().position(|gait| gait.offsets == offsets) {
            return number;
        }
        let (mut neighbours, mut jumps, mut first_jumps) = (Vec::new(), Vec::new(), vec![0]);
        let next = |from: usize, offset| self.number(self.cells[from].offset(offset)?);
        for from in 0..self.cells.len() {
            neighbours.push(
                offsets
                    .iter()
                    .filter_map(|&offset| next(from, offset))
                    .collect(),
            );
            jumps.extend(offsets.iter().filter_map(|&offset| {
                let over = next(from, offset).filter(|_| puzzle.jumps() != Jumps::None)?;
                Some((CellSet::single(over), CellSet::single(next(over, offset)?)))
            }));
            first_jumps.push(jumps.len());
        }
        self.gaits.push(Gait {
            offsets,
            neighbours,
            jumps,
            first_jumps,
        });
        self.gaits.len() - 1
    }

    pub fn number(&self, cell: Cell) -> Option<usize> {
        let number = *self
            .numbers
            .get(usize::from(cell.y))?
            .get(usize::from(cell.x))?;
        number.map(usize::from)
    }

    /// Whether each kind can go back the way that it came.
    pub fn is_reversible(&self) -> bool {
        self.gait_numbers
            .iter()
            .all(|[forward, backward]| forward == backward)
    }

    /// The offsets of the directions in which a kind moves, forward or backward in time.
    pub fn offsets(&self, kind: usize, side: Side) -> &[(i16, i16)] {
        &self.gait(kind, side).offsets
    }

    /// Where the piece on `from` can go in one move or, backward in time, can have come from. `like` gives the cells of its `kind`.
    #[inline(always)]
    pub fn destinations(
        &self,
        (from, kind): (usize, usize),
        side: Side,
        occupied: CellSet<WORDS>,
        like: impl FnOnce() -> CellSet<WORDS>,
    ) -> CellSet<WORDS> {
        let (gait, hurdles) = (self.gait(kind, side), self.hurdles(from, occupied, like));
        let mut landed = gait.landings(from, hurdles) & !occupied;
        if self.chains {
            let mut waiting = landed;
            while let Some(cell) = waiting.next() {
                let new = gait.landings(cell, hurdles) & !(landed | occupied);
                (landed, waiting) = (landed | new, waiting | new);
            }
        }
        landed | gait.neighbours[from] & !occupied
    }

    /// The fewest cells to land on in a legal move of a piece to `to`.
    pub fn hops(
        &self,
        (from, kind): (usize, usize),
        to: usize,
        occupied: CellSet<WORDS>,
        like: CellSet<WORDS>,
    ) -> Vec<Cell> {
        let (hurdles, others) = (
            self.hurdles(from, occupied, || like),
            occupied ^ CellSet::single(from),
        );
        // Searching back from `to` leaves each cell pointing at the next hop.
        let mut next_hop = vec![None; self.cells.len()];
        let mut queue = VecDeque::from([to]);
        while let Some(cell) = queue.pop_front() {
            for earlier in self.gait(kind, Side::Backward).landings(cell, hurdles) & !others {
                if earlier != to && next_hop[earlier].is_none() {
                    next_hop[earlier] = Some(cell);
                    queue.push_back(earlier);
                }
            }
        }
        // No run of jumps ends next to its start, so a move without one is a step.
        let first = next_hop[from].or(Some(to));
        std::iter::successors(first, |&cell| next_hop[cell])
            .map(|cell| self.cells[cell])
            .collect()
    }

    /// The moves from `source` to each cell, in any of the puzzle's directions and up to `NOWHERE - 1`, for a
    /// piece that finds `hurdles` to jump over.
    pub fn distances(&self, source: usize, hurdles: CellSet<WORDS>) -> Vec<u8> {
        let (gait, mut distances) = (&self.gaits[0], vec![NOWHERE; self.cells.len()]);
        let (mut layer, mut reached, mut distance) = (CellSet::single(source), CellSet::EMPTY, 0);
        while layer != CellSet::EMPTY {
            reached = reached | layer;
            layer = !reached
                & layer.fold(CellSet::EMPTY, |next, cell| {
                    distances[cell] = distance;
                    next | gait.neighbours[cell] | gait.landings(cell, hurdles)
                });
            distance = (distance + 1).min(NOWHERE - 1);
        }
        distances
    }

    /// Whether walls close off a part of the board that holds unequal numbers of the two sets.
    pub fn walls_part(&self, first: CellSet<WORDS>, second: CellSet<WORDS>) -> bool {
        let mut unplaced = first;
        while let Some(seed) = unplaced.next() {
            let distances = self.distances(seed, CellSet::EMPTY);
            let region: CellSet<WORDS> = (0..distances.len())
                .filter(|&cell| distances[cell] != NOWHERE)
                .collect();
            if (region & first).count() != (region & second).count() {
                return true;
            }
            unplaced = unplaced & !region;
        }
        false
    }

    #[inline(always)]
    fn gait(&self, kind: usize, side: Side) -> &Gait<WORDS> {
        &self.gaits[self.gait_numbers[kind][side as usize]]
    }

    /// The pieces that the one on `from` may jump over.
    #[inline(always)]
    fn hurdles(
        &self,
        from: usize,
        occupied: CellSet<WORDS>,
        like: impl FnOnce() -> CellSet<WORDS>,
    ) -> CellSet<WORDS> {
        occupied
            ^ if self.jumps_own_kind {
                CellSet::single(from)
            } else {
                like()
            }
    }
}

impl<const WORDS: usize> Gait<WORDS> {
    /// Where one jump from `from` can land, if the cell is empty.
    #[inline(always)]
    fn landings(&self, from: usize, hurdles: CellSet<WORDS>) -> CellSet<WORDS> {
        let mut landings = CellSet::EMPTY;
        for &(over, landing) in &self.jumps[self.first_jumps[from]..self.first_jumps[from + 1]] {
            landings = landings
                | if over & hurdles == CellSet::EMPTY {
                    CellSet::EMPTY
                } else {
                    landing
                };
        }
        landings
    }
}
