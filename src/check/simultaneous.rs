//! The rules of pieces that move at once.

use super::fault::{Fault, check_count, check_free, check_start};
use crate::board::{Cell, Grid};
use crate::model::{MapfPuzzle, Plan};

/// Where a piece is before a step, and after it.
pub(super) type Step = (Cell, Cell);

/// The cells on which a piece on `from` can be after one step, with the board to itself.
pub(super) fn destinations(grid: &Grid, from: Cell) -> impl Iterator<Item = Cell> {
    let around = [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)]
        .into_iter()
        .filter_map(move |offset| from.offset(offset));
    around.filter(|&to| grid.is_free(to))
}

/// Whether two pieces may not take these steps at once.
#[inline]
pub(super) fn collide((from, to): Step, other: Step) -> bool {
    to == other.1 || (to, from) == other
}

pub(super) fn check(puzzle: &MapfPuzzle, plan: &Plan) -> Result<(), Fault> {
    let grid = puzzle.grid();
    check_start(puzzle.starts(), plan)?;
    // For each cell, one more than the number of the piece that is there after the step.
    let mut occupants = vec![0u16; grid.area()];
    let mut before = puzzle.starts();
    for (step, after) in plan.positions().enumerate().skip(1) {
        check_count(step, after, before.len())?;
        for (piece, (&from, &to)) in before.iter().zip(after).enumerate() {
            check_free(grid, step, piece, to)?;
            if from.manhattan(to) > 1 {
                return Err(Fault::at(
                    step,
                    &[piece],
                    format!("goes from {from} to {to}, which is not next to it"),
                ));
            }
            let occupant = std::mem::replace(&mut occupants[grid.index(to)], piece as u16 + 1);
            if let Some(other) = usize::from(occupant).checked_sub(1) {
                return Err(Fault::at(
                    step,
                    &[other, piece],
                    format!("are both on {to}"),
                ));
            }
        }
        for (piece, (&from, &to)) in before.iter().zip(after).enumerate() {
            let follower = usize::from(occupants[grid.index(from)]).checked_sub(1);
            if let Some(other) = follower.filter(|&other| {
                other != piece && collide((from, to), (before[other], after[other]))
            }) {
                return Err(Fault::at(
                    step,
                    &[piece, other],
                    format!("exchange the cells {from} and {to}"),
                ));
            }
        }
        for &cell in after {
            occupants[grid.index(cell)] = 0;
        }
        before = after;
    }
    let goals = puzzle.goals();
    match (0..goals.len()).find(|&piece| before[piece] != goals[piece]) {
        Some(piece) => {
            let cause = format!(
                "ends on {}, but its goal is {}",
                before[piece], goals[piece]
            );
            Err(Fault::at(plan.length() as usize, &[piece], cause))
        }
        None => Ok(()),
    }
}
