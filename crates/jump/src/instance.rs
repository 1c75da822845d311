//! A puzzle in the solvers' terms: numbered cells, and a set of them for each kind.

use halfway_model::prelude::*;
use halfway_model::{Cell, JumpPuzzle, Plan};

use super::cell_set::{CellSet, WideSet};
use super::layout::Layout;
use super::symmetry::Symmetries;

/// The cell that a piece leaves, and the cell on which its move ends.
pub(super) type Move = (usize, usize);

pub(super) struct Instance<'a> {
    pub puzzle: &'a JumpPuzzle,
    pub layout: Layout<4>,
    /// The start and the goal, as the cells of each kind.
    pub ends: [Vec<WideSet>; 2],
    /// None, unless they are looked for.
    pub symmetries: Symmetries,
    /// The kind of each piece.
    kinds: Vec<usize>,
}

impl<'a> Instance<'a> {
    pub fn new(puzzle: &'a JumpPuzzle) -> Self {
        let (layout, names) = (Layout::new(puzzle), puzzle.distinct_kinds());
        let kinds = Vec::from_iter(
            puzzle
                .kinds()
                .iter()
                .map(|kind| names.partition_point(|other| other < kind)),
        );
        let ends = [puzzle.starts(), puzzle.goals()].map(|cells| {
            let of_kind = |kind| {
                (0..cells.len())
                    .filter(|&piece| kinds[piece] == kind)
                    .filter_map(|piece| layout.number(cells[piece]))
                    .collect()
            };
            (0..names.len()).map(of_kind).collect()
        });
        Self {
            puzzle,
            layout,
            ends,
            symmetries: Symmetries::default(),
            kinds,
        }
    }

    pub fn with_symmetries(self) -> Self {
        Self {
            symmetries: Symmetries::find(&self.layout, self.puzzle.directions(), &self.ends),
            ..self
        }
    }

    /// Whether walls keep some pieces from their goals.
    pub fn is_walled_off(&self) -> bool {
        self.ends[0]
            .iter()
            .zip(&self.ends[1])
            .any(|(&pieces, &goals)| self.layout.walls_part(pieces, goals))
    }

    /// The pieces that do not start on a goal of their kind. Each needs a move of its own.
    pub fn pieces_astray(&self) -> u32 {
        self.ends[0]
            .iter()
            .zip(&self.ends[1])
            .map(|(&pieces, &goals)| (pieces & !goals).count() as u32)
            .sum()
    }

    /// A cell for each piece, out of those that `position` has for its kind.
    pub fn cells_of(&self, mut position: Vec<WideSet>) -> Vec<Cell> {
        self.kinds
            .iter()
            .map(|&kind| self.layout.cells[position[kind].take_lowest()])
            .collect()
    }

    /// Follows each piece from its start.
    pub fn plan(&self, moves: &[Move]) -> Plan {
        let (mut cells, mut position) = (self.puzzle.starts().to_vec(), self.ends[0].clone());
        let (mut positions, mut hops) = (vec![cells.clone()], Vec::new());
        for &(from, to) in moves {
            if let Some(piece) = cells
                .iter()
                .position(|&cell| cell == self.layout.cells[from])
            {
                let kind = self.kinds[piece];
                hops.extend(self.puzzle.chains().then(|| {
                    self.layout
                        .hops((from, kind), to, occupied(&position), position[kind])
                }));
                position[kind] = position[kind] ^ CellSet::single(from) ^ CellSet::single(to);
                cells[piece] = self.layout.cells[to];
            }
            positions.push(cells.clone());
        }
        if self.puzzle.chains() {
            Plan::new(positions).with_hops(hops)
        } else {
            Plan::new(positions)
        }
    }
}

#[inline]
pub(super) fn occupied<const WORDS: usize>(position: &[CellSet<WORDS>]) -> CellSet<WORDS> {
    position
        .iter()
        .fold(CellSet::EMPTY, |all, &cells| all | cells)
}
