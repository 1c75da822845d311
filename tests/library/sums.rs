//! The objectives that have the sum of costs, held to a naive search.

use std::cell::RefCell;
use std::collections::BTreeSet;

use halfway::check::Unproved;
use halfway::format::record::Reader;
use halfway::{
    Algorithm, Cell, Grid, Limits, MapfPuzzle, Objective, Options, Puzzle, Status, check,
};
use pathfinding::prelude::dijkstra;
use proptest::prelude::*;
use serde_json::json;

use crate::proofs::{is_shown, mutations, record_of, widened};
use crate::puzzles::{self, for_all};

/// Each agent's cell, and whether it has made its last move.
type Team = Vec<(Cell, bool)>;

fn successors(puzzle: &MapfPuzzle, team: &Team) -> Vec<Team> {
    let mut partial = vec![Team::new()];
    for (&(from, is_done), &goal) in team.iter().zip(puzzle.goals()) {
        let near = puzzle
            .grid()
            .free_cells()
            .filter(|to| to.x.abs_diff(from.x) + to.y.abs_diff(from.y) <= 1);
        let moves = near
            .filter(|_| !is_done)
            .map(|to| (to, false))
            .chain((from == goal).then_some((goal, true)));
        let extended = moves.flat_map(|own @ (to, _)| {
            let is_clear = move |others: &&Team| {
                others
                    .iter()
                    .zip(team)
                    .all(|(&(is, _), &(was, _))| is != to && (is, was) != (from, to))
            };
            partial
                .iter()
                .filter(is_clear)
                .map(move |others| [&others[..], &[own]].concat())
        });
        partial = extended.collect();
    }
    partial
}

fn least_sum(puzzle: &MapfPuzzle, horizon: Option<u32>) -> Option<u64> {
    let start = (
        Team::from_iter(puzzle.starts().iter().map(|&cell| (cell, false))),
        horizon,
    );
    let steps = |(team, left): &(Team, Option<u32>)| {
        let step = |next: Team| {
            let moving = next.iter().filter(|(_, is_done)| !is_done).count() as u64;
            ((next, left.map(|left| left - 1)), moving)
        };
        Vec::from_iter(
            successors(puzzle, team)
                .into_iter()
                .filter(|_| *left != Some(0))
                .map(step),
        )
    };
    dijkstra(&start, steps, |(team, _)| {
        team.iter().map(|(cell, _)| cell).eq(puzzle.goals())
    })
    .map(|(_, sum)| sum)
}

fn any_puzzle() -> impl Strategy<Value = MapfPuzzle> {
    let objective = prop::sample::select(&[Objective::SumOfCosts, Objective::MakespanThenSum][..]);
    let few = puzzles::mapf().prop_filter("too slow", |it| {
        it.starts().len() < 4 || it.grid().free_cells().count() < 8
    });
    (few, any::<bool>(), objective).prop_map(|(puzzle, is_wide, objective)| {
        if is_wide { widened(&puzzle) } else { puzzle }.with_objective(objective)
    })
}

/// With eight more agents at home on an island, which is too many for the joint search.
fn with_bystanders(puzzle: &MapfPuzzle) -> MapfPuzzle {
    let island = Vec::from_iter((10..18).map(|x| Cell::new(x, 0)));
    let grid = Grid::from_fn(20, 3, |cell| {
        puzzle.grid().is_free(cell) || island.contains(&cell)
    });
    let [starts, goals] = [puzzle.starts(), puzzle.goals()].map(|cells| [cells, &island].concat());
    MapfPuzzle::new(grid, starts, goals)
        .unwrap()
        .with_objective(puzzle.objective())
}

#[test]
fn the_least_sum_is_found_and_shown() {
    let seen = RefCell::new(BTreeSet::new());
    for_all(
        2000,
        (
            any_puzzle(),
            prop::option::weighted(0.3, 0..8u32),
            any::<bool>(),
        ),
        |(puzzle, max_moves, is_crowd)| {
            let asked = if is_crowd {
                with_bystanders(&puzzle)
            } else {
                puzzle.clone()
            };
            let options = Options::new()
                .limits(max_moves.map_or(Limits::new(), |moves| Limits::new().max_moves(moves)));
            let solution = halfway::mapf::solve(&asked, &options).unwrap();
            let shortest = halfway::mapf::solve(
                &puzzle.clone().with_objective(Objective::Makespan),
                &options,
            )
            .unwrap();
            let horizon = if puzzle.objective() == Objective::SumOfCosts {
                max_moves
            } else {
                shortest.length().or(max_moves)
            };
            assert_eq!(solution.status, shortest.status);
            assert_eq!(
                solution.plan.as_ref().map(|plan| plan.sum_of_costs()),
                least_sum(&puzzle, horizon)
            );
            let record = record_of(&asked.into(), &solution);
            assert!(is_shown(&record), "{record}");
            seen.borrow_mut().extend(
                record["proof"]["sum_lower_bound"]["by"]
                    .as_str()
                    .map(str::to_owned),
            );
        },
    );
    assert!(
        ["cores", "search", "tolls"]
            .iter()
            .all(|word| seen.borrow().contains(*word)),
        "{seen:?}"
    );
}

#[test]
fn no_proof_shows_too_high_a_sum() {
    let refuted = std::cell::Cell::new(0);
    let tolls = prop::collection::vec((0..6u32, 0..5u32, 0..3u32, 0..3usize, 0..200u32), 0..12);
    let cores = prop::collection::vec(prop::collection::btree_map(0..3usize, 0..7u32, 1..4), 0..3);
    for_all(
        1000,
        (any_puzzle(), tolls, cores, any::<bool>()),
        |(puzzle, tolls, cores, is_crowd)| {
            let puzzle = Puzzle::from(if is_crowd {
                with_bystanders(&puzzle)
            } else {
                puzzle
            });
            let mut record = record_of(&puzzle, &halfway::solve(&puzzle, &Options::new()).unwrap());
            let Some(sum) = record["sum_of_costs"].as_u64() else {
                return;
            };
            let toll = |&(time, x, y, way, price): &(u32, u32, u32, usize, u32)| {
                [time, x, y, x + [0, 1, 0][way], y + [0, 0, 1][way], price]
            };
            let cores = Vec::from_iter(cores.into_iter().map(Vec::<(usize, u32)>::from_iter));
            let mut proofs = mutations(&record["proof"]["sum_lower_bound"]);
            proofs.extend([
                record["proof"]["sum_lower_bound"].clone(),
                json!({"by": "tolls", "step": 64, "tolls": Vec::from_iter(tolls.iter().map(toll))}),
                json!({"by": "cores", "cores": cores}),
            ]);
            proofs.extend((!is_crowd).then(|| json!({"by": "search"})));
            record["sum_lower_bound"] = json!(sum + 1);
            for proof in proofs {
                record["proof"]["sum_lower_bound"] = proof;
                // Some of these would take the checker very long, so its memory is limited.
                let line = record.to_string();
                let read = Reader::new(line.as_bytes()).next().unwrap().unwrap();
                let limits = Limits::new().memory(1 << 19);
                let check = |proof| check::certificate(&puzzle, &read.claim, &proof, &limits);
                let verdict = read.certificate.clone().unwrap().map(check);
                assert_ne!(verdict, Ok(Ok(())), "{record}");
                refuted.set(
                    refuted.get() + usize::from(matches!(verdict, Ok(Err(Unproved::TooWeak(_))))),
                );
            }
        },
    );
    assert!(refuted.get() > 2000, "{refuted:?}");
}

#[test]
fn a_result_is_never_worse_than_its_start_or_its_gap() {
    for_all(500, (any_puzzle(), 0..600usize), |(puzzle, bytes)| {
        let Some(best) = halfway::mapf::solve(&puzzle, &Options::new()).unwrap().plan else {
            return;
        };
        let starved = Options::new()
            .limits(Limits::new().memory(bytes))
            .start_from(best.clone());
        let resumed = halfway::mapf::solve(&puzzle, &starved).unwrap();
        assert_eq!(
            resumed.plan.as_ref().unwrap().sum_of_costs(),
            best.sum_of_costs()
        );
        check::claim(&puzzle.clone().into(), &resumed.into()).unwrap();

        let rough = halfway::mapf::solve(&puzzle, &Options::new().gap(50.0)).unwrap();
        assert!(
            matches!(rough.status, Status::Optimal | Status::Feasible) && rough.stopped.is_none()
        );
        assert!(2 * rough.plan.unwrap().sum_of_costs() <= 3 * rough.sum_bound.unwrap().value);
    });
}

#[test]
fn breadth_first_search_refuses_a_sum() {
    for_all(10, any_puzzle(), |puzzle| {
        assert!(
            halfway::mapf::solve(&puzzle, &Options::new().algorithm(Algorithm::Bidirectional))
                .is_err()
        );
    });
}
