//! No following, no rotation, kinds and lanes, held to a naive search.

use std::cell::RefCell;
use std::collections::BTreeSet;

use halfway::{Algorithm, Cell, Grid, MapfPuzzle, Options, Status, check};
use proptest::prelude::*;

use crate::naive::least_makespan;
use crate::puzzles::{for_all, mapf_with_rules, with_island};

/// The same starts and goals under the standard rules.
fn plain(puzzle: &MapfPuzzle) -> MapfPuzzle {
    let grid = puzzle.grid().clone().with_arrows(|_| None);
    MapfPuzzle::new(grid, puzzle.starts().into(), puzzle.goals().into()).unwrap()
}

#[test]
fn every_algorithm_finds_the_least_makespan() {
    let longer = RefCell::new(BTreeSet::new());
    for_all(
        3000,
        (mapf_with_rules(), any::<bool>()),
        |(puzzle, is_wide)| {
            let expected = least_makespan(&puzzle);
            let asked = if is_wide {
                with_island(&puzzle, 0)
            } else {
                puzzle.clone()
            };
            for &algorithm in Algorithm::ALL {
                let found =
                    halfway::mapf::solve(&asked, &Options::new().algorithm(algorithm)).unwrap();
                assert_eq!(
                    (found.length(), found.lower_bound),
                    (expected, expected),
                    "{algorithm:?}"
                );
            }
            if expected != least_makespan(&plain(&puzzle)) {
                let has_arrows = puzzle.grid() != plain(&puzzle).grid();
                longer.borrow_mut().insert([
                    !puzzle.following(),
                    !puzzle.rotation(),
                    puzzle.kinds().is_some(),
                    has_arrows,
                ]);
            }
        },
    );
    assert_eq!(
        longer.borrow().len(),
        15,
        "each mix of rules should change some answer"
    );
}

#[test]
fn the_checker_passes_no_plan_that_beats_the_rules() {
    let refused = std::cell::Cell::new(0);
    for_all(2000, mapf_with_rules(), |puzzle| {
        let Some(plan) = halfway::mapf::solve(&plain(&puzzle), &Options::new())
            .unwrap()
            .plan
        else {
            return;
        };
        if least_makespan(&puzzle).is_none_or(|least| least > plan.length()) {
            assert!(check::plan(&puzzle.into(), &plan).is_err());
            refused.set(refused.get() + 1);
        }
    });
    assert!(refused.get() > 100, "{refused:?}");
}

/// A search of the whole board for each agent would need more than the limit.
#[test]
fn short_trips_on_a_huge_board_need_little_memory() {
    let starts = Vec::from_iter((0..1000).map(|agent| Cell::new(agent % 40 * 50, agent / 40 * 80)));
    let goals = starts
        .iter()
        .map(|cell| Cell::new(cell.x + 1, cell.y))
        .collect();
    let puzzle = MapfPuzzle::new(Grid::from_fn(2048, 2048, |_| true), starts, goals).unwrap();
    let options = Options::new().limits(halfway::Limits::new().memory(40 << 20));
    let found = halfway::mapf::solve(&puzzle, &options).unwrap();
    assert_eq!((found.status, found.length()), (Status::Optimal, Some(1)));
}

/// The cells near the trips hold a long way round, or none; the rest of the board must then be used.
#[test]
fn a_short_trip_may_need_a_far_detour() {
    for wall_end in [12, 40] {
        let grid = Grid::from_fn(300, 300, |cell| cell.x != 11 || cell.y > wall_end);
        let puzzle =
            MapfPuzzle::new(grid, vec![Cell::new(10, 10)], vec![Cell::new(12, 10)]).unwrap();
        let found = halfway::mapf::solve(&puzzle, &Options::new()).unwrap();
        assert_eq!(
            (found.status, found.length()),
            (Status::Optimal, Some(2 * u32::from(wall_end - 9) + 2))
        );
    }
}
