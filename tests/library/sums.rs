//! The objectives that have the sum of costs, held to a naive search.

use std::cell::RefCell;
use std::collections::BTreeSet;

use halfway::check::Unproved;
use halfway::format::record::Reader;
use halfway::{Algorithm, Limits, MapfPuzzle, Objective, Options, Puzzle, Status, check};
use proptest::prelude::*;
use serde_json::json;

use crate::naive::least_sum;
use crate::proofs::{is_shown, mutations, record_of};
use crate::puzzles::{self, for_all, with_island};

fn any_puzzle() -> impl Strategy<Value = MapfPuzzle> {
    let objective = prop::sample::select(&[Objective::SumOfCosts, Objective::MakespanThenSum][..]);
    let few = puzzles::mapf_with_rules().prop_filter("too slow", |it| {
        it.starts().len() < 4 || it.grid().free_cells().count() < 8
    });
    (few, any::<bool>(), objective).prop_map(|(puzzle, is_wide, objective)| {
        if is_wide {
            with_island(&puzzle, 0)
        } else {
            puzzle
        }
        .with_objective(objective)
    })
}

/// Too many for the joint search, which alone is sure to prove a sum among like agents.
const BYSTANDERS: u16 = 8;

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
            let asked = if is_crowd && puzzle.kinds().is_none() {
                with_island(&puzzle, BYSTANDERS)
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
        ["cores", "prices", "search", "tolls"]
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
            let puzzle = Puzzle::from(if is_crowd && puzzle.kinds().is_none() {
                with_island(&puzzle, BYSTANDERS)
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
json!({"by": "prices", "prices": Vec::from_iter((0..puzzle.starts().len()).map(|goal| tolls.get(goal).map_or(0, |toll| toll.0)))}),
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
