//! The rules of pieces that move at once.

use std::ops::Deref;

use foldhash::HashMap;
use halfway_model::prelude::*;
use halfway_model::{Arrow, Cell, Grid, MapfPuzzle, Plan};

use super::fault::{Fault, check_count, check_free, check_start};

const EXCHANGED: &str = "; x and y seem to be exchanged throughout the plan";

/// Where a piece is before a step, and after it.
pub(super) type Step = (Cell, Cell);

/// Whether time runs backward, as it does in a search from the goals.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Time {
    Forward,
    Backward,
}

/// The cells on which a piece on `from` can be after one step, with the board to itself.
pub(super) fn destinations(grid: &Grid, from: Cell, time: Time) -> impl Iterator<Item = Cell> {
    let around = [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)]
        .into_iter()
        .filter_map(move |offset| from.offset(offset));
    around.filter(move |&to| {
        let step = if time == Time::Forward {
            (from, to)
        } else {
            (to, from)
        };
        grid.is_free(to) && opposed_arrow(grid, step).is_none()
    })
}

/// The cell whose arrow a step goes against.
#[inline]
fn opposed_arrow(grid: &Grid, (from, to): Step) -> Option<Cell> {
    [from, to].into_iter().find(|&end| match grid.arrow(end) {
        None => false,
        Some(Arrow::Left) => to.x > from.x,
        Some(Arrow::Right) => to.x < from.x,
        Some(Arrow::Up) => to.y > from.y,
        Some(Arrow::Down) => to.y < from.y,
        Some(_) => true,
    })
}

/// Whether two pieces may not take these steps at once.
#[inline]
pub(super) fn collide(puzzle: &MapfPuzzle, (from, to): Step, other: Step) -> bool {
    to == other.1
        || (to, from) == other
        || (!puzzle.following() && (to == other.0 || from == other.1))
}

/// Whether the last of `steps`, of which no two collide, completes a ring that the rules forbid.
pub(super) fn completes_ring(
    puzzle: &MapfPuzzle,
    steps: impl DoubleEndedIterator<Item = Step> + Clone,
) -> bool {
    let Some((first, mut cell)) = steps
        .clone()
        .next_back()
        .filter(|(from, to)| !puzzle.rotation() && from != to)
    else {
        return false;
    };
    while let Some((_, onward)) = steps.clone().find(|step| step.0 == cell && cell != first) {
        cell = onward;
    }
    cell == first
}

/// Finds the first piece of a position that is on no goal of its kind.
pub(super) fn straggler(puzzle: &MapfPuzzle) -> impl Fn(&[Cell]) -> Option<usize> {
    let (goals, kinds) = (puzzle.goals(), puzzle.kind_numbers());
    let owners = HashMap::from_iter(goals.iter().zip(kinds).filter(|_| puzzle.kinds().is_some()));
    move |position| {
        let is_away = |&piece: &usize| {
            position[piece] != goals[piece] && owners.get(&position[piece]) != Some(&&kinds[piece])
        };
        (0..goals.len()).find(is_away)
    }
}

pub(super) fn check(puzzle: &MapfPuzzle, plan: &Plan) -> Result<(), Fault> {
    if plan.hop_rows().is_some() {
        return Err(Fault::overall("the plan lists hops, but no piece jumps"));
    }
    replay(puzzle, plan.positions()).map_err(|fault| {
        let transposed = |cells: &[Cell]| Vec::from_iter(cells.iter().map(|it| it.transposed()));
        match replay(puzzle, plan.positions().map(transposed)).map_err(|other| other.step) {
            Err(Some(1..)) if fault.step == Some(0) => fault.adding(EXCHANGED),
            Ok(()) => fault.adding(EXCHANGED),
            Err(_) => fault,
        }
    })
}

fn replay(
    puzzle: &MapfPuzzle,
    mut positions: impl Iterator<Item = impl Deref<Target = [Cell]>>,
) -> Result<(), Fault> {
    let (grid, mut last) = (puzzle.grid(), (0, positions.next()));
    check_start(puzzle.starts(), last.1.as_deref())?;
    // For each cell, one more than the number of the piece that is there after the step.
    let mut occupants = vec![0u16; grid.area()];
    for (step, position) in (1..).zip(positions) {
        let (before, after) = (last.1.as_deref().unwrap_or_default(), &*position);
        check_count(step, after, before.len())?;
        for (piece, (&from, &to)) in before.iter().zip(after).enumerate() {
            check_free(grid, step, piece, to)?;
            if from.manhattan(to) > 1 {
                let cause = "goes from {} to {}, which is not next to it";
                return Err(Fault::at(step, &[piece], cause).on(&[from, to]));
            }
            if let Some(cell) = opposed_arrow(grid, (from, to)) {
                let cause = "goes from {} to {}, against the arrow on {}";
                return Err(Fault::at(step, &[piece], cause).on(&[from, to, cell]));
            }
            let occupant = std::mem::replace(&mut occupants[grid.index(to)], piece as u16 + 1);
            if let Some(other) = usize::from(occupant).checked_sub(1) {
                return Err(Fault::at(step, &[other, piece], "are both on {}").on(&[to]));
            }
        }
        let follower = |piece: usize| {
            usize::from(occupants[grid.index(before[piece])])
                .checked_sub(1)
                .filter(|&other| other != piece)
        };
        for (piece, (&from, &to)) in before.iter().zip(after).enumerate() {
            if let Some(other) = follower(piece)
                .filter(|&other| collide(puzzle, (from, to), (before[other], after[other])))
            {
                let fault = |cause| Fault::at(step, &[piece, other], cause);
                return Err(if before[other] == to {
                    fault("exchange the cells {} and {}").on(&[from, to])
                } else {
                    fault("are too close: the second follows the first onto {}").on(&[from])
                });
            }
        }
        if !puzzle.rotation()
            && let Some(ring) = first_ring(before.len(), follower)
        {
            let cause = format!("move round in a ring of {} pieces", ring.len());
            return Err(Fault::at(step, &ring, cause));
        }
        for &cell in after {
            occupants[grid.index(cell)] = 0;
        }
        last = (step, Some(position));
    }
    let before = last.1.as_deref().unwrap_or_default();
    let Some(piece) = straggler(puzzle)(before) else {
        return Ok(());
    };
    let fault = |cause| Fault::at(last.0, &[piece], cause);
    Err(match puzzle.kinds() {
        None => fault("ends on {}, but its goal is {}").on(&[before[piece], puzzle.goals()[piece]]),
        Some(_) => fault("ends on {}, which is no goal of its kind").on(&[before[piece]]),
    })
}

/// No piece follows two, so a line of followers that comes back to any piece comes back to its first.
fn first_ring(pieces: usize, follower: impl Fn(usize) -> Option<usize>) -> Option<Vec<usize>> {
    let mut is_seen = vec![false; pieces];
    (0..pieces).find_map(|first| {
        let line = std::iter::successors(Some(first), |&piece| follower(piece));
        let line =
            Vec::from_iter(line.take_while(|&piece| !std::mem::replace(&mut is_seen[piece], true)));
        (follower(*line.last()?) == Some(first)).then_some(line)
    })
}
