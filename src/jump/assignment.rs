//! The assignment bound: the cheapest way to share out the targets among the pieces of each kind,
//! if every piece could always jump. A move takes one piece one step or one jump, so it holds
//! wherever there are no chains.

use std::collections::VecDeque;

use smallvec::SmallVec;

use super::cell_set::CellSet;
use super::layout::Layout;
use super::matching::{Costs, MAX_SIZE, Matching, NEVER};
use super::position::Position;

pub(super) struct Assignment {
    /// For each kind, by its code less one, and each cell: the moves to each target.
    costs: Vec<Vec<Costs>>,
}

impl Assignment {
    /// The bound on the moves between `end` and any position that walls do not keep from it. `None`
    /// if a kind has so many pieces that the bound would cost more than it saves.
    pub fn new<const WORDS: usize, const PLANES: usize>(
        layout: &Layout<WORDS>,
        end: &Position<WORDS, PLANES>,
    ) -> Option<Self> {
        let costs_of = |targets: CellSet<WORDS>| {
            let mut costs = (targets.count() <= MAX_SIZE)
                .then(|| vec![[NEVER; MAX_SIZE]; layout.cells.len()])?;
            for (column, target) in targets.enumerate() {
                let (mut queue, mut reached) =
                    (VecDeque::from([(target, 0)]), CellSet::single(target));
                while let Some((cell, cost)) = queue.pop_front() {
                    costs[cell][column] = cost;
                    let new = layout.reach(cell) & !reached;
                    reached = reached | new;
                    queue.extend(new.map(|next| (next, cost + 1)));
                }
            }
            Some(costs)
        };
        Some(Self {
            costs: end.kinds().map(costs_of).collect::<Option<_>>()?,
        })
    }

    pub fn moves<const WORDS: usize, const PLANES: usize>(
        &self,
        position: &Position<WORDS, PLANES>,
    ) -> u32 {
        self.matchings(position)
            .map(|matching| matching.total() as u32)
            .sum()
    }

    /// One matching serves for all the moves.
    #[inline]
    pub fn for_each_piece<const WORDS: usize, const PLANES: usize>(
        &self,
        position: &Position<WORDS, PLANES>,
        moves_left: u32,
        destinations: impl Fn(usize) -> CellSet<WORDS>,
        mut visit: impl FnMut(usize, CellSet<WORDS>),
    ) {
        let matchings: SmallVec<[_; 2]> = self.matchings(position).collect();
        let slack = i64::from(moves_left)
            - matchings
                .iter()
                .map(|matching| i64::from(matching.total()))
                .sum::<i64>();
        for ((cells, costs), matching) in position.kinds().zip(&self.costs).zip(&matchings) {
            let changes = matching.changes();
            for (row, from) in cells.enumerate() {
                visit(
                    from,
                    destinations(from)
                        .filter(|&to| i64::from(changes(row, &costs[to])) <= slack)
                        .collect(),
                );
            }
        }
    }

    fn matchings<const WORDS: usize, const PLANES: usize>(
        &self,
        position: &Position<WORDS, PLANES>,
    ) -> impl Iterator<Item = Matching<'_>> {
        position
            .kinds()
            .zip(&self.costs)
            .map(|(cells, costs)| Matching::cheapest(cells.map(|cell| &costs[cell])))
    }
}
