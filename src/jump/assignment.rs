//! The assignment bound: the cheapest way to share out the targets among the pieces of each kind,
//! if every piece could always jump. A move takes one piece one step or one jump, so it holds
//! wherever there are no chains.

use std::collections::VecDeque;

use smallvec::{SmallVec, smallvec};

use super::cell_set::CellSet;
use super::layout::Layout;
use super::position::Position;

/// The cost of a target that a piece cannot reach; more than any sum of real costs.
const NEVER: i32 = 1 << 17;

pub(super) struct Assignment {
    /// By the kind's code less one.
    kinds: Vec<Targets>,
}

struct Targets {
    count: usize,
    /// For each cell, its cost to each target.
    costs: Vec<i32>,
}

impl Assignment {
    /// The bound on the moves between any position and `end`.
    pub fn new<const WORDS: usize, const PLANES: usize>(layout: &Layout<WORDS>, end: &Position<WORDS, PLANES>) -> Self {
        let targets_of = |code| {
            let by_target: Vec<_> = end.of_kind(code).map(|target| costs_to(layout, target)).collect();
            let costs = (0..layout.cells.len()).flat_map(|cell| by_target.iter().map(move |costs| costs[cell]));
            Targets { count: by_target.len(), costs: costs.collect() }
        };
        Self { kinds: (1..).map(targets_of).take_while(|targets| targets.count > 0).take((1 << PLANES) - 1).collect() }
    }

    /// `u32::MAX` if walls keep the pieces from their targets.
    pub fn moves<const WORDS: usize, const PLANES: usize>(&self, position: &Position<WORDS, PLANES>) -> u32 {
        let mut total = 0;
        for (code, Targets { count, costs }) in (1..).zip(&self.kinds) {
            let rows: SmallVec<[_; 16]> = position.of_kind(code).map(|cell| &costs[cell * count..][..*count]).collect();
            total += cheapest(&rows);
        }
        if total < NEVER { total as u32 } else { u32::MAX }
    }
}

fn costs_to<const WORDS: usize>(layout: &Layout<WORDS>, target: usize) -> Vec<i32> {
    let mut costs = vec![NEVER; layout.cells.len()];
    let (mut queue, mut reached) = (VecDeque::from([(target, 0)]), CellSet::single(target));
    while let Some((cell, cost)) = queue.pop_front() {
        costs[cell] = cost;
        let new = layout.reach(cell) & !reached;
        reached = reached | new;
        queue.extend(new.map(|next| (next, cost + 1)));
    }
    costs
}

#[derive(Clone, Copy, Default)]
struct Column {
    row: Option<u16>,
    /// Invariant: less these prices, no assigned row has a cheaper column than its own.
    price: i32,
    /// In the search for a free column: its distance, the column before it, and whether that is final.
    distance: i32,
    previous: Option<u16>,
    is_settled: bool,
}

/// The least sum of one entry from each row and each column of a square table, by the Hungarian
/// method: each row joins along a cheapest chain of rows that change their columns.
fn cheapest(rows: &[&[i32]]) -> i32 {
    let mut columns: SmallVec<[Column; 16]> = smallvec![Column::default(); rows.len()];
    let columns = &mut columns[..];
    for joining in 0..rows.len() as u16 {
        columns.iter_mut().for_each(|column| (column.distance, column.is_settled) = (i32::MAX, false));
        let (mut row, mut via, mut so_far) = (joining, None, 0);
        let mut last = loop {
            // Among equally near columns, a free one ends the search at once.
            let (mut nearest, mut least) = (0, i32::MAX);
            for (index, (column, cost)) in columns.iter_mut().zip(rows[usize::from(row)]).enumerate() {
                if !column.is_settled {
                    if so_far + cost - column.price < column.distance {
                        (column.distance, column.previous) = (so_far + cost - column.price, via);
                    }
                    let key = 2 * column.distance + i32::from(column.row.is_some());
                    (nearest, least) = if key < least { (index, key) } else { (nearest, least) };
                }
            }
            let column = &mut columns[nearest];
            let Some(holder) = column.row else { break nearest };
            column.is_settled = true;
            (row, via) = (holder, Some(nearest as u16));
            so_far = column.distance - (rows[usize::from(holder)][nearest] - column.price);
        };
        let length = columns[last].distance;
        columns
            .iter_mut()
            .filter(|column| column.is_settled)
            .for_each(|column| column.price += column.distance - length);
        while let Some(previous) = columns[last].previous.map(usize::from) {
            columns[last].row = columns[previous].row;
            last = previous;
        }
        columns[last].row = Some(joining);
    }
    columns.iter().enumerate().filter_map(|(index, column)| Some(rows[usize::from(column.row?)][index])).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cheapest_of_all_orders(rows: &[&[i32]], taken: u32) -> i32 {
        let Some((row, rest)) = rows.split_first() else { return 0 };
        let free = (0..row.len()).filter(|column| taken >> column & 1 == 0);
        free.map(|column| row[column] + cheapest_of_all_orders(rest, taken | 1 << column)).min().unwrap()
    }

    #[test]
    fn the_hungarian_method_agrees_with_trying_every_order() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let (size, most) = (rng.usize(1..=7), rng.i32(1..40));
            let costs: Vec<i32> =
                (0..size * size).map(|_| if rng.u8(..) < 20 { NEVER } else { rng.i32(0..=most) }).collect();
            let rows: Vec<_> = costs.chunks(size).collect();
            assert_eq!(cheapest(&rows), cheapest_of_all_orders(&rows, 0), "{rows:?}");
        }
    }
}
