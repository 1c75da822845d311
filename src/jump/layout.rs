//! The cells of a board, numbered in reading order, and the moves between them.

use std::collections::VecDeque;

use super::cell_set::CellSet;
use crate::board::Cell;
use crate::model::JumpPuzzle;

pub(super) struct Layout<const WORDS: usize> {
    pub cells: Vec<Cell>,
    neighbours: Vec<CellSet<WORDS>>,
    /// For each cell, the cell jumped and the cell landed on in each direction that has both.
    jumps: Vec<Vec<(CellSet<WORDS>, CellSet<WORDS>)>>,
    chains: bool,
}

impl<const WORDS: usize> Layout<WORDS> {
    pub fn new(puzzle: &JumpPuzzle) -> Self {
        let cells = puzzle.grid().free_cells().collect();
        let mut layout = Self {
            cells,
            neighbours: Vec::new(),
            jumps: Vec::new(),
            chains: puzzle.chains(),
        };
        for from in 0..layout.cells.len() {
            let next = |from: usize, offset| layout.number(layout.cells[from].offset(offset)?);
            let offsets = puzzle.directions().offsets().iter();
            let neighbours = offsets
                .clone()
                .filter_map(|&offset| next(from, offset))
                .collect();
            let jumps = offsets.filter_map(|&offset| {
                let over = next(from, offset)?;
                Some((CellSet::single(over), CellSet::single(next(over, offset)?)))
            });
            let jumps = jumps.collect();
            layout.neighbours.push(neighbours);
            layout.jumps.push(jumps);
        }
        layout
    }

    pub fn number(&self, cell: Cell) -> Option<usize> {
        self.cells
            .binary_search_by_key(&(cell.y, cell.x), |cell| (cell.y, cell.x))
            .ok()
    }

    /// Where the piece on `from` can go in one move, among the `others`.
    #[inline(always)]
    pub fn destinations(&self, from: usize, others: CellSet<WORDS>) -> CellSet<WORDS> {
        let mut landed = self.landings(from, others);
        if self.chains {
            let mut waiting = landed;
            landed = landed | CellSet::single(from);
            while let Some(cell) = waiting.next() {
                let new = self.landings(cell, others) & !landed;
                (landed, waiting) = (landed | new, waiting | new);
            }
            landed = landed ^ CellSet::single(from);
        }
        landed | self.neighbours[from] & !others
    }

    /// Where one step or one jump from `from` could land, if the other pieces stood just right.
    pub fn reach(&self, from: usize) -> CellSet<WORDS> {
        self.jumps[from]
            .iter()
            .fold(self.neighbours[from], |reach, &(_, landing)| {
                reach | landing
            })
    }

    /// Whether walls close off a part of the board that holds unequal numbers of the two sets.
    pub fn walls_part(&self, first: CellSet<WORDS>, second: CellSet<WORDS>) -> bool {
        let mut unplaced = first;
        while let Some(seed) = unplaced.next() {
            let (mut region, mut waiting) = (CellSet::single(seed), CellSet::single(seed));
            while let Some(cell) = waiting.next() {
                let new = self.neighbours[cell] & !region;
                (region, waiting) = (region | new, waiting | new);
            }
            if (region & first).count() != (region & second).count() {
                return true;
            }
            unplaced = unplaced & !region;
        }
        false
    }

    /// The fewest cells to land on in a legal move from `from` to `to`.
    pub fn hops(&self, from: usize, to: usize, others: CellSet<WORDS>) -> Vec<Cell> {
        // Searching back from `to` leaves each cell pointing at the next hop.
        let mut next_hop = vec![None; self.cells.len()];
        let mut queue = VecDeque::from([to]);
        while let Some(cell) = queue.pop_front() {
            for earlier in self.landings(cell, others) {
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

    /// Where one jump from `from` can land.
    #[inline(always)]
    fn landings(&self, from: usize, others: CellSet<WORDS>) -> CellSet<WORDS> {
        let mut landings = CellSet::EMPTY;
        for &(over, landing) in &self.jumps[from] {
            landings = landings
                | if over & others == CellSet::EMPTY {
                    CellSet::EMPTY
                } else {
                    landing
                };
        }
        landings & !others
    }
}
