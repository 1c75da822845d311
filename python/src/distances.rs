//! How far each agent is from home, with the board to itself.

use std::collections::BTreeMap;

use halfway::{Arrow, Cancel, Cell, Grid, MapfPuzzle};

/// A step backward in time, and the arrow that forbids the move that it undoes.
const STEPS_BACK: [(i16, i16, Arrow); 4] = [
    (1, 0, Arrow::Right),
    (-1, 0, Arrow::Left),
    (0, 1, Arrow::Down),
    (0, -1, Arrow::Up),
];

/// The sum of the agents' steps to the nearest goals of their kinds. `None` if one has no way there, or once cancelled.
pub fn sum(puzzle: &MapfPuzzle, cancel: &Cancel) -> Option<u64> {
    let mut kinds = BTreeMap::<_, (Vec<Cell>, Vec<Cell>)>::new();
    for (agent, (&start, &goal)) in puzzle.starts().iter().zip(puzzle.goals()).enumerate() {
        let kind = puzzle.kinds().map(|kinds| &kinds[agent]).ok_or(agent);
        let (starts, goals) = kinds.entry(kind).or_default();
        starts.push(start);
        goals.push(goal);
    }
    kinds
        .into_values()
        .map(|(starts, goals)| sum_for_kind(puzzle.grid(), &starts, goals, cancel))
        .sum()
}

fn sum_for_kind(grid: &Grid, starts: &[Cell], goals: Vec<Cell>, cancel: &Cancel) -> Option<u64> {
    let width = usize::from(grid.width());
    let index = |cell: Cell| usize::from(cell.y) * width + usize::from(cell.x);
    let mut is_reached = vec![false; width * usize::from(grid.height())];
    let (mut layer, mut away, mut sum) = (goals, starts.to_vec(), 0);
    while !layer.is_empty() && !cancel.is_cancelled() {
        layer.retain(|&cell| !std::mem::replace(&mut is_reached[index(cell)], true));
        away.retain(|&start| !is_reached[index(start)]);
        if away.is_empty() {
            return Some(sum);
        }
        sum += away.len() as u64;
        layer = Vec::from_iter(layer.iter().flat_map(|&cell| ways_into(grid, cell)));
    }
    None
}

fn ways_into(grid: &Grid, to: Cell) -> impl Iterator<Item = Cell> {
    STEPS_BACK.into_iter().filter_map(move |(dx, dy, against)| {
        let from = Cell::new(to.x.checked_add_signed(dx)?, to.y.checked_add_signed(dy)?);
        let is_open = |cell| grid.is_free(cell) && grid.arrow(cell) != Some(against);
        (is_open(from) && is_open(to)).then_some(from)
    })
}
