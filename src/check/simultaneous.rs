//! The rules of pieces that move at once.

use super::{Fault, check_count, check_free, check_start};
use crate::model::{MapfPuzzle, Plan};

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
                return Err(Fault::at(step, &[piece], format!("goes from {from} to {to}, which is not next to it")));
            }
            let occupant = std::mem::replace(&mut occupants[grid.index(to)], piece as u16 + 1);
            if let Some(other) = usize::from(occupant).checked_sub(1) {
                return Err(Fault::at(step, &[other, piece], format!("are both on {to}")));
            }
        }
        for (piece, (&from, &to)) in before.iter().zip(after).enumerate() {
            let follower = usize::from(occupants[grid.index(from)]).checked_sub(1);
            if let Some(other) = follower.filter(|&other| other != piece && before[other] == to) {
                return Err(Fault::at(step, &[piece, other], format!("exchange the cells {from} and {to}")));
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
            let cause = format!("ends on {}, but its goal is {}", before[piece], goals[piece]);
            Err(Fault::at(plan.length() as usize, &[piece], cause))
        }
        None => Ok(()),
    }
}
