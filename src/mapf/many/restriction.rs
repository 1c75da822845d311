//! A first plan from a stricter puzzle that is quicker to prepare. It never gives a bound.
//!
//! Short trips on a large board are kept to the cells near them: if that plan is as good as the steps across
//! an empty board, the rest is never visited. Agents of several kinds are kept to their own goals.

use fastrand::Rng;
use web_time::Instant;

use super::incumbent::Incumbent;
use super::lacam::{Lacam, Search, easy_work};
use super::preparation::prepare;
use crate::board::{Cell, Grid};
use crate::limits::{Budget, Stop};
use crate::mapf::route::{end_at_first_arrival, plan_of};
use crate::mapf::tidy;
use crate::model::{MapfPuzzle, Options, Plan};

/// The cells kept on each side of the rectangle that a trip spans.
const MARGIN: u16 = 4;
/// It is tried only if those are at most one in so many, and that saves at least so many cells.
const SHARE: usize = 8;
const LEAST_CELLS: usize = 1 << 16;

pub(super) fn plan(
    puzzle: &MapfPuzzle,
    options: &Options,
    budget: &Budget,
) -> Result<Option<Plan>, Stop> {
    let kinds = puzzle.kind_numbers();
    let has_several_kinds = puzzle.has_like_pieces() && kinds.iter().any(|&kind| kind != 0);
    let own_goals = || {
        puzzle
            .clone()
            .with_kinds((0..kinds.len()).map(|agent| agent.to_string()))
            .ok()
    };
    let near = cells_near(puzzle, budget)?.map(|grid| puzzle.on_part(grid));
    let Some(stricter) = near.or_else(|| has_several_kinds.then(own_goals)?) else {
        return Ok(None);
    };
    let unlimited = Options::new();
    let scratch = Incumbent::new(&stricter, &unlimited, budget, Instant::now());
    let Some(instance) = prepare(&stricter, 1, &scratch, budget)? else {
        return Ok(None);
    };
    let mut planner = Lacam::new(&instance, Rng::with_seed(options.seed), budget)?;
    let Search::Found(mut routes) = planner.run(easy_work(&instance, scratch.bound()), budget)?
    else {
        return Ok(None);
    };
    tidy::routes(&instance, &mut routes, 0, budget);
    end_at_first_arrival(&mut routes, kinds);
    Ok(Some(plan_of(&instance.graph, &routes)))
}

fn cells_near(puzzle: &MapfPuzzle, budget: &Budget) -> Result<Option<Grid>, Stop> {
    let grid = puzzle.grid();
    let span = |from: u16, to: u16, size: u16| {
        from.min(to).saturating_sub(MARGIN)..size.min(from.max(to) + MARGIN + 1)
    };
    let trips = puzzle.starts().iter().zip(puzzle.goals());
    let spans = trips.map(|(start, goal)| {
        (
            span(start.x, goal.x, grid.width()),
            span(start.y, goal.y, grid.height()),
        )
    });
    let area: usize = spans
        .clone()
        .map(|(columns, rows)| columns.len() * rows.len())
        .sum();
    if grid.free_count() < LEAST_CELLS.max(SHARE * area) {
        return Ok(None);
    }
    let mut lease = budget.empty_lease();
    let mut is_near: Vec<bool> = lease.zeroed(grid.area())?;
    for (columns, rows) in spans {
        rows.for_each(|y| {
            is_near[grid.index(Cell::new(columns.start, y))..][..columns.len()].fill(true)
        });
    }
    let near = Grid::from_fn(grid.width(), grid.height(), |cell| {
        is_near[grid.index(cell)] && grid.is_free(cell)
    });
    Ok(Some(near.with_arrows(|cell| grid.arrow(cell))))
}
