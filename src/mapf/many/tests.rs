//! Holds the methods for many agents to exhaustive search, on puzzles small enough for that.

use std::time::Duration;

use fastrand::Rng;
use web_time::Instant;

use super::incumbent::Incumbent;
use super::lacam::{Lacam, Planner, Search};
use super::method::{Desk, Method};
use super::negotiation::Negotiation;
use super::policy::Cycles;
use super::routing::Strips;
use super::satisfier::Satisfier;
use super::{bottleneck, groups, portfolio, prepare, raise_first_bounds};
use crate::board::simd::{Level, every_level};
use crate::limits::Budget;
use crate::mapf::instance::Instance;
use crate::mapf::route::{Route, makespan, plan_of};
use crate::mapf::tests::{random_puzzle, with_random_pieces};
use crate::{
    Algorithm, Arrow, Cell, Claim, Grid, Limits, MapfPuzzle, Options, Proof, Status, check, mapf,
};

/// By the textbook search, which the tests of `mapf` hold to a naive one.
fn exact_length(puzzle: &MapfPuzzle) -> Option<u32> {
    mapf::solve(puzzle, &Options::new().algorithm(Algorithm::Bidirectional))
        .unwrap()
        .length()
}

/// Up to six agents on up to 16 cells. Every third has a door in a wall, and every fourth lies in
/// a board too wide for the bit-parallel search. Each rule is changed in a quarter of them.
pub(super) fn crowded_puzzles(seed: u64, count: usize) -> impl Iterator<Item = MapfPuzzle> {
    let mut rng = Rng::with_seed(seed);
    (0..count).map(move |round| {
        let (door, pieces) = (rng.u16(0..2), rng.usize(2..=5));
        let puzzle = match round % 3 {
            0 => with_random_pieces(
                &mut rng,
                Grid::from_fn(5, 2, |cell| cell.x != 2 || cell.y == door),
                pieces,
            ),
            1 => random_puzzle(&mut rng, 3, 6),
            _ => random_puzzle(&mut rng, 4, 4),
        };
        let wide = Grid::from_fn(20, 4, |cell| {
            puzzle.grid().is_free(cell) || (round % 4 == 0 && cell.x == 19)
        });
        let [following, rotation, is_open, is_named] = [(); 4].map(|()| rng.u8(0..4) > 0);
        let wide = wide.with_arrows(|_| {
            Arrow::from_mark(rng.choice("<>^v............".chars().collect::<Vec<_>>())?)
                .filter(|_| !is_open)
        });
        let kinds = (0..puzzle.starts().len())
            .map(|agent| if is_named { agent } else { rng.usize(..2) }.to_string());
        MapfPuzzle::new(wide, puzzle.starts().to_vec(), puzzle.goals().to_vec())
            .and_then(|puzzle| puzzle.with_kinds(kinds))
            .unwrap()
            .with_following(following)
            .with_rotation(rotation)
    })
}

/// Runs `test` unless distances alone settle the puzzle, and returns the proof of the bound.
pub(super) fn with_instance(
    puzzle: &MapfPuzzle,
    test: impl FnOnce(&Instance, &Incumbent<'_>, &Budget),
) -> Proof {
    let (options, budget) = (Options::new(), Budget::new(&Limits::new()));
    let incumbent = Incumbent::new(puzzle, &options, &budget, Instant::now());
    raise_first_bounds(puzzle, &incumbent);
    if let Some(instance) = prepare(puzzle, 1, &incumbent, &budget).unwrap() {
        test(&instance, &incumbent, &budget);
    }
    incumbent.finish().proof
}

pub(super) fn desk<'a>(instance: &'a Instance, incumbent: &'a Incumbent<'a>) -> Desk<'a> {
    Desk {
        instance,
        incumbent,
        strips: None,
        level: Level::new(),
        rng: Rng::with_seed(0),
        at_bound: None,
        cycles: Cycles::First,
        crew: None,
    }
}

/// Most of the kinds, each whole.
fn random_group(puzzle: &MapfPuzzle, rng: &mut Rng) -> Vec<usize> {
    let (kinds, chosen) = (puzzle.kind_numbers(), rng.u8(..) | rng.u8(..));
    (0..kinds.len())
        .filter(|&agent| chosen >> kinds[agent] & 1 == 1)
        .collect()
}

pub(super) fn assert_legal(puzzle: &MapfPuzzle, instance: &Instance, routes: &[Route]) {
    check::plan(&puzzle.clone().into(), &plan_of(&instance.graph, routes)).unwrap();
}

#[test]
fn the_methods_together_prove_the_exact_answer() {
    let levels = every_level();
    let (mut unsolvable, mut above_distance) = (0, 0);
    for (round, puzzle) in crowded_puzzles(1, 3000).enumerate() {
        let expected = exact_length(&puzzle);
        let max_moves = (round % 5 == 0).then_some(round as u32 % 7);
        let options = Options::new().seed(round as u64).limits(Limits {
            max_moves,
            ..Limits::new()
        });
        let finding = super::solve(
            &puzzle,
            &options,
            &Budget::new(&options.limits),
            levels[round % levels.len()],
        );
        check::mapf_finding(&puzzle, &finding).unwrap();
        let found = (
            finding.plan.as_ref().map(|plan| plan.length()),
            finding.lower_bound,
        );
        match max_moves {
            Some(max_moves) if expected.is_none_or(|length| length > max_moves) => {
                let bound = found.1.unwrap_or(u32::MAX);
                assert!(
                    bound > max_moves && bound <= expected.unwrap_or(u32::MAX),
                    "{found:?} {puzzle:?}"
                );
            }
            _ => assert_eq!(found, (expected, expected), "{puzzle:?}"),
        }
        unsolvable += usize::from(expected.is_none());
        above_distance +=
            usize::from(expected.is_some() && !matches!(finding.proof, Proof::Distance(_)));
    }
    assert!(
        unsolvable > 300 && above_distance > 300,
        "{unsolvable} unsolvable, {above_distance} above the distance"
    );
}

/// These puzzles are too small for `solve` to start threads, so the portfolio is run directly.
pub(super) fn run_on_threads(
    instance: &Instance,
    incumbent: &Incumbent<'_>,
    seed: u64,
    budget: &Budget,
) {
    let options = Options::new().threads(2 + seed as usize % 3).seed(seed);
    let budget = budget.phase(Duration::ZERO, incumbent.settled());
    portfolio::run(instance, incumbent, &options, Level::new(), &budget);
}

#[test]
fn several_threads_prove_the_exact_answer() {
    let mut above_distance = 0;
    for (seed, puzzle) in (0..).zip(crowded_puzzles(7, 600)) {
        with_instance(&puzzle, |instance, incumbent, budget| {
            let by_distance = incumbent.bound();
            run_on_threads(instance, incumbent, seed, budget);
            let expected = exact_length(&puzzle);
            assert!(incumbent.is_settled());
            assert_eq!(
                (incumbent.length(), incumbent.bound()),
                (expected, expected.unwrap_or(0)),
                "{puzzle:?}"
            );
            incumbent
                .routes()
                .iter()
                .for_each(|routes| assert_legal(&puzzle, instance, routes));
            above_distance += usize::from(expected > Some(by_distance));
        });
    }
    assert!(above_distance > 60, "{above_distance}");
}

#[test]
fn no_bottleneck_or_group_claims_too_much() {
    let (mut rng, mut by_counting, mut by_group) = (Rng::with_seed(0), 0, 0);
    for puzzle in crowded_puzzles(2, 3000) {
        let expected = exact_length(&puzzle).unwrap_or(u32::MAX);
        with_instance(&puzzle, |instance, incumbent, budget| {
            let by_distance = incumbent.bound();
            bottleneck::raise_bound(instance, incumbent, budget).unwrap();
            let counted = incumbent.bound();
            assert!(counted <= expected, "{puzzle:?}");
            by_counting += usize::from(counted > by_distance);

            let group = random_group(&puzzle, &mut rng);
            let routes = groups::solve(&group, &desk(instance, incumbent), budget).unwrap();
            assert!(
                incumbent.bound() <= expected && (routes.is_some() || incumbent.is_settled()),
                "{puzzle:?}"
            );
            by_group += usize::from(incumbent.bound() > counted);
        });
    }
    assert!(
        by_counting > 100 && by_group > 100,
        "{by_counting} by counting, {by_group} by a group"
    );
}

#[test]
fn the_formula_gives_a_group_its_least_makespan_and_a_proof() {
    let (mut rng, mut proved, mut with_rings) = (Rng::with_seed(0), 0, 0);
    for puzzle in crowded_puzzles(8, 3000) {
        let group = random_group(&puzzle, &mut rng);
        let Some(least) = exact_length(&puzzle.for_group(&group).unwrap()) else {
            continue;
        };
        let proof = with_instance(&puzzle, |instance, incumbent, budget| {
            let (mut satisfier, desk) = (Satisfier::new(group), desk(instance, incumbent));
            let expected = incumbent.bound().max(least);
            while satisfier.ask(&desk, 1 << 16, budget).unwrap().is_none() {
                assert!(incumbent.bound() <= expected, "{puzzle:?}");
            }
            assert_eq!(incumbent.bound(), expected, "{puzzle:?}");
        });
        if let Proof::Formula { rings, .. } = &proof {
            (proved, with_rings) = (proved + 1, with_rings + usize::from(!rings.is_empty()));
            let mut claim = Claim::from(mapf::solve(&puzzle, &Options::new()).unwrap());
            for (bound, holds) in [(least, true), (least + 1, false)] {
                claim.lower_bound = Some(bound);
                let verdict = check::certificate(
                    &puzzle.clone().into(),
                    &claim,
                    &proof.clone().into(),
                    &Limits::new(),
                );
                assert_eq!(verdict.is_ok(), holds, "{puzzle:?}");
            }
        }
    }
    assert!(
        proved > 200 && with_rings > 5,
        "{proved} proofs, {with_rings} with rings"
    );
}

#[test]
fn the_quick_planner_runs_out_only_where_there_is_no_plan() {
    let mut exhausted = 0;
    for (seed, puzzle) in (0..).zip(crowded_puzzles(3, 1500)) {
        with_instance(&puzzle, |instance, _, budget| {
            match Lacam::new(instance, Rng::with_seed(seed), budget)
                .unwrap()
                .run(u64::MAX, budget)
                .unwrap()
            {
                Search::Found(routes) => assert_legal(&puzzle, instance, &routes),
                Search::Exhausted | Search::Unfinished => {
                    assert_eq!(exact_length(&puzzle), None, "{puzzle:?}");
                    exhausted += 1;
                }
            }
        });
    }
    assert!(exhausted > 100);
}

/// A maze with no loops and corridors one cell wide, a twelfth full, where agents must pass at junctions.
#[test]
fn the_quick_planner_sorts_a_crowd_in_a_tree() {
    for seed in 0..3 {
        let (mut rng, mut is_free) = (Rng::with_seed(seed), [[false; 49]; 49]);
        let mut trail = vec![Cell::new(0, 0)];
        while let Some(&here) = trail.last() {
            is_free[usize::from(here.y)][usize::from(here.x)] = true;
            let around = [(2, 0), (-2, 0), (0, 2), (0, -2)]
                .into_iter()
                .filter_map(|offset| here.offset(offset));
            let fresh = around.filter(|next| {
                next.x.max(next.y) < 49 && !is_free[usize::from(next.y)][usize::from(next.x)]
            });
            let Some(next) = rng.choice(Vec::from_iter(fresh)) else {
                trail.pop();
                continue;
            };
            is_free[usize::from(here.y.midpoint(next.y))][usize::from(here.x.midpoint(next.x))] =
                true;
            trail.push(next);
        }
        let grid = Grid::from_fn(49, 49, |cell| {
            is_free[usize::from(cell.y)][usize::from(cell.x)]
        });
        let puzzle = with_random_pieces(&mut rng, grid, 100);
        with_instance(&puzzle, |instance, incumbent, budget| {
            let (mut planner, mut desk) = (Planner::default(), desk(instance, incumbent));
            while planner.plans_found == 0 && budget.work_done() < 1 << 29 {
                planner.take_turn(&mut desk, 1 << 22, budget).unwrap();
            }
            assert_legal(&puzzle, instance, &incumbent.routes().unwrap());
        });
    }
}

/// A door that 60 agents fight over fills the counts of its cells, and the board spans several strips.
#[test]
fn every_vector_back_end_negotiates_to_the_same_legal_plan() {
    let grid = Grid::from_fn(33, 12, |cell| cell.x != 16 || cell.y == 5);
    let puzzle = with_random_pieces(&mut Rng::with_seed(4), grid, 60);
    with_instance(&puzzle, |instance, incumbent, budget| {
        let (strips, horizon) = (
            Strips::new(instance, budget).unwrap(),
            incumbent.bound() + 30,
        );
        // Everyone waits, and then all pass the door at once.
        let through_the_door = |agent: &mapf::instance::Agent| {
            let route: Route = agent.direct_route(&instance.graph).collect();
            let door = route
                .iter()
                .position(|&node| instance.graph.cell(node) == Cell::new(16, 5));
            [vec![agent.start; door.map_or(0, |time| 25 - time)], route].concat()
        };
        let pile_up: Vec<Route> = instance.agents.iter().map(through_the_door).collect();
        let negotiated = |level| {
            let mut negotiation = Negotiation::new(
                instance,
                &strips,
                horizon,
                &pile_up,
                (level, Rng::with_seed(0)),
                budget,
            )
            .unwrap();
            assert!(negotiation.run(1 << 28, budget).unwrap(), "{level:?}");
            negotiation.routes()
        };
        let plans: Vec<_> = every_level().into_iter().map(negotiated).collect();
        assert_legal(&puzzle, instance, &plans[0]);
        assert!(makespan(&plans[0]) <= horizon && plans.iter().all(|plan| *plan == plans[0]));
    });
}

/// 200 agents with short trips in a large hall, and two more at the ends of a long corridor below it.
fn group_in_a_crowd(niche: Option<Cell>) -> MapfPuzzle {
    let grid = Grid::from_fn(120, 104, |cell| {
        cell.y < 100 || cell.y == 103 || Some(cell) == niche
    });
    let crowd = with_random_pieces(&mut Rng::with_seed(5), Grid::from_fn(60, 50, |_| true), 200);
    let (left, right) = (Cell::new(0, 103), Cell::new(119, 103));
    MapfPuzzle::new(
        grid,
        [crowd.starts(), &[left, right]].concat(),
        [crowd.goals(), &[right, left]].concat(),
    )
    .unwrap()
}

#[test]
fn a_group_among_many_agents_is_found_and_named() {
    for threads in [1, 2] {
        let options = Options::new().threads(threads);
        // One goes 100 cells and into the niche, as the other passes it; that one has 100 left to go.
        let passing = mapf::solve(&group_in_a_crowd(Some(Cell::new(100, 102))), &options).unwrap();
        assert_eq!(
            (passing.status, passing.length()),
            (Status::Optimal, Some(201))
        );
        assert_eq!(passing.proof, Proof::Group(vec![200, 201]));
        let stuck = mapf::solve(&group_in_a_crowd(None), &options).unwrap();
        assert_eq!(
            (stuck.status, stuck.proof),
            (Status::Unsolvable, Proof::Group(vec![200, 201]))
        );
    }
}

#[test]
fn a_seed_always_gives_the_same_plan() {
    let mut rng = Rng::with_seed(6);
    let grid = Grid::from_fn(24, 24, |cell| cell.x % 3 != 1 || cell.y % 3 != 1);
    let puzzle = with_random_pieces(&mut rng, grid, 250);
    let plan = |seed| {
        mapf::solve(&puzzle, &Options::new().seed(seed))
            .unwrap()
            .plan
    };
    assert_eq!(plan(1), plan(1));
    assert_ne!(plan(1), plan(2));
}

/// Two rooms change places through one door. Helpers never prove that, so only the leader can end them.
#[test]
fn a_panic_on_the_leading_thread_ends_the_others() {
    let grid = Grid::from_fn(33, 12, |cell| cell.x != 16 || cell.y == 5);
    let starts = Vec::from_iter(grid.free_cells().filter(|cell| cell.x.abs_diff(16) > 8));
    let goals = starts
        .iter()
        .map(|cell| Cell::new(32 - cell.x, cell.y))
        .collect();
    let puzzle = MapfPuzzle::new(grid, starts, goals).unwrap();
    let (sender, ended) = std::sync::mpsc::channel::<()>();
    let solver = std::thread::spawn(move || {
        let (_until_unwound, leader) = (sender, std::thread::current().id());
        let fail = move |progress: crate::Progress| {
            assert!(progress.best.is_none() || std::thread::current().id() != leader)
        };
        mapf::solve(&puzzle, &Options::new().threads(2).on_progress(fail))
    });
    let end = ended.recv_timeout(Duration::from_secs(120));
    assert_eq!(end, Err(std::sync::mpsc::RecvTimeoutError::Disconnected));
    assert!(solver.join().is_err());
}
