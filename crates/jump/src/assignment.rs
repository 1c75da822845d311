//! The assignment bound: the cheapest way to share out the targets among the pieces of each kind,
//! if every piece could always jump, and in any direction. A move takes one piece one step or one jump,
//! so it holds wherever there are no chains.

use smallvec::SmallVec;

use super::cell_set::{CellSet, WideSet};
use super::layout::{Layout, NOWHERE};
use super::matching::{Costs, MAX_SIZE, Matching, NEVER};

/// Is shown a piece's cell and kind, and a function that gives the total after its move to any cell.
pub(super) type Judge<'a> = &'a mut dyn FnMut((usize, usize), &dyn Fn(usize) -> i32);

pub(super) struct Assignment {
    /// For each kind and each cell: the moves to each target.
    costs: Vec<Vec<Costs>>,
}

impl Assignment {
    /// The moves between `end` and any position that walls do not keep from it, for pieces that always find
    /// `hurdles` to jump over. `None` if a kind has so many pieces that a matching would cost more than it saves.
    pub fn new(layout: &Layout<4>, end: &[WideSet], hurdles: WideSet) -> Option<Self> {
        let costs_of = |&targets: &WideSet| {
            let mut costs = (targets.count() <= MAX_SIZE)
                .then(|| vec![[NEVER; MAX_SIZE]; layout.cells.len()])?;
            for (column, target) in targets.enumerate() {
                for (costs, distance) in costs.iter_mut().zip(layout.distances(target, hurdles)) {
                    costs[column] = if distance == NOWHERE {
                        NEVER
                    } else {
                        distance.into()
                    };
                }
            }
            Some(costs)
        };
        Some(Self {
            costs: end.iter().map(costs_of).collect::<Option<_>>()?,
        })
    }

    /// The total for a position, given as the cells of each kind.
    pub fn moves<const WORDS: usize>(&self, position: impl Iterator<Item = CellSet<WORDS>>) -> u32 {
        self.total(position, |_| {}) as u32
    }

    /// Shows `judge` each piece. One matching serves for all the moves.
    #[inline]
    pub fn for_each_piece<const WORDS: usize>(
        &self,
        position: &[CellSet<WORDS>],
        judge: Judge<'_>,
    ) {
        let mut matchings = SmallVec::<[_; 2]>::new();
        let total = self.total(position.iter().copied(), |matching| {
            matchings.push(matching)
        });
        let mut matchings = matchings.iter();
        for (kind, (&cells, costs)) in position.iter().zip(&self.costs).enumerate() {
            if let Some(from) = lone(cells) {
                judge((from, kind), &|to| {
                    total + i32::from(costs[to][0] - costs[from][0])
                });
            } else if let Some(matching) = matchings.next() {
                let changes = matching.changes();
                for (row, from) in cells.enumerate() {
                    judge((from, kind), &|to| {
                        total + i32::from(changes(row, &costs[to]))
                    });
                }
            }
        }
    }

    /// Hands `keep` the matching of each kind that has several pieces.
    #[inline(always)]
    fn total<'a, const WORDS: usize>(
        &'a self,
        position: impl Iterator<Item = CellSet<WORDS>>,
        mut keep: impl FnMut(Matching<'a>),
    ) -> i32 {
        let of_kind = |(cells, costs): (CellSet<WORDS>, &'a Vec<Costs>)| {
            lone(cells).map_or_else(
                || {
                    let matching = Matching::cheapest(cells.map(|cell| &costs[cell]));
                    let total = matching.total();
                    keep(matching);
                    total
                },
                |cell| costs[cell][0],
            )
        };
        position.zip(&self.costs).map(of_kind).map(i32::from).sum()
    }
}

/// The one cell of a set, if it has no other.
#[inline(always)]
fn lone<const WORDS: usize>(mut cells: CellSet<WORDS>) -> Option<usize> {
    cells.next().filter(|_| cells == CellSet::EMPTY)
}
