//! Holds each method, alone, to the exact search. The library's tests hold that to a naive one.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use fastrand::Rng;

use super::{Annealing, Chains, Cores, Crew, Exact, Hand, Tolls};
use crate::board::simd::{Level, every_level};
use crate::limits::{Budget, Stop, in_parallel};
use crate::mapf::instance::Instance;
use crate::mapf::many::incumbent::Incumbent;
use crate::mapf::many::lacam::Planner;
use crate::mapf::many::method::{Desk, Method};
use crate::mapf::many::policy::{Choice, Situation};
use crate::mapf::many::routing::Strips;
use crate::mapf::many::tests::{
    assert_legal, crowded_puzzles, desk, run_on_threads, with_instance,
};
use crate::mapf::tests::with_random_pieces;
use crate::{Grid, MapfPuzzle, Objective};

type Make = for<'a> fn(&'a Instance) -> Box<dyn Method<'a> + 'a>;

const EXACT: Make = |_| Box::new(Exact::default());

/// The bound and the best sum after a first plan, and then after `work` by one method.
fn progress(puzzle: &MapfPuzzle, make: Make, work: u64, level: Level) -> Option<[(u64, u64); 2]> {
    let mut figures = None;
    with_instance(puzzle, |instance, incumbent, budget| {
        let standing =
            |incumbent: &Incumbent<'_>| incumbent.sum().map(|sum| (incumbent.sum_bound(), sum));
        let strips = Strips::new(instance, budget).unwrap();
        let mut desk = Desk {
            strips: Some(&strips),
            level,
            ..desk(instance, incumbent)
        };
        Planner::default()
            .take_turn(&mut desk, u64::MAX, budget)
            .unwrap();
        let Some(before) = standing(incumbent) else {
            return;
        };
        make(instance)
            .take_turn(&mut desk, work, &budget.share())
            .unwrap();
        assert_legal(puzzle, instance, &incumbent.routes().unwrap());
        figures = standing(incumbent).map(|after| [before, after]);
    });
    figures
}

/// Each with its least sum.
fn solvable_puzzles(seed: u64, count: usize) -> impl Iterator<Item = (MapfPuzzle, u64)> {
    crowded_puzzles(seed, count)
        .filter(|puzzle| !puzzle.starts().is_empty())
        .filter_map(|puzzle| {
            let puzzle = puzzle.with_objective(Objective::SumOfCosts);
            let [_, (bound, sum)] = progress(&puzzle, EXACT, 1 << 22, Level::new())?;
            (bound == sum).then_some((puzzle, sum))
        })
}

#[test]
fn no_method_passes_the_least_sum_and_each_often_reaches_it() {
    let methods: [(Choice, Make); 4] = [
        (Choice::Annealing, |_| Box::new(None::<Annealing<'_>>)),
        (Choice::Chains, |_| Box::new(None::<Chains<'_>>)),
        (Choice::Tolls, |_| Box::new(None::<Tolls<'_>>)),
        (Choice::Cores, |_| Box::new(Cores::new())),
    ];
    let (levels, mut reached) = (every_level(), [0; 4]);
    for (round, (puzzle, least)) in solvable_puzzles(1, 1200).enumerate() {
        let question = Situation {
            objective: puzzle.objective(),

            has_like_agents: puzzle.has_like_pieces(),
            ..Situation::default()
        };
        let methods = methods.into_iter().zip(&mut reached);
        for ((_, make), reached) in methods.filter(|((choice, _), _)| choice.supports(&question)) {
            let [before, (bound, sum)] =
                progress(&puzzle, make, 1 << 17, levels[round % levels.len()]).unwrap();
            assert!(
                bound <= least && least <= sum,
                "{bound}, {least}, {sum}: {puzzle:?}"
            );
            *reached += usize::from(
                (before.0 < least && bound == least) || (before.1 > least && sum == least),
            );
        }
    }
    assert!(reached.iter().all(|&count| count > 20), "{reached:?}");
}

struct Dash;

impl<'a> Method<'a> for Dash {
    fn take_turn(&mut self, desk: &mut Desk<'a>, _: u64, budget: &Budget) -> Result<(), Stop> {
        Annealing::dash(desk, budget).map(drop)
    }
}

#[test]
fn a_dash_removes_most_of_the_delay_in_light_traffic() {
    let (mut rng, mut delays) = (Rng::with_seed(3), [0; 2]);
    for _ in 0..10 {
        let grid = Grid::from_fn(24, 24, |cell| cell.x % 3 != 1 || cell.y % 3 != 1);
        let puzzle = with_random_pieces(&mut rng, grid, 40).with_objective(Objective::SumOfCosts);
        let figures = progress(&puzzle, |_| Box::new(Dash), 0, Level::new()).unwrap();
        for (delay, (bound, sum)) in delays.iter_mut().zip(figures) {
            *delay += sum - bound;
        }
    }
    assert!(2 * delays[1] < delays[0], "{delays:?}");
}

#[test]
fn several_threads_prove_the_least_sum() {
    let mut solved = 0;
    for (seed, (puzzle, least)) in (0..).zip(solvable_puzzles(2, 200)) {
        with_instance(&puzzle, |instance, incumbent, budget| {
            run_on_threads(instance, incumbent, seed, budget);
            assert_eq!(
                (incumbent.sum(), incumbent.sum_bound()),
                (Some(least), least),
                "{puzzle:?}"
            );
            solved += 1;
        });
    }
    assert!(solved > 50, "{solved}");
}

#[test]
fn an_assistant_shares_the_annealing_and_the_plan_is_legal() {
    let grid = Grid::from_fn(20, 12, |cell| cell.x % 3 != 1 || cell.y % 3 != 1);
    let puzzle =
        with_random_pieces(&mut Rng::with_seed(1), grid, 110).with_objective(Objective::SumOfCosts);
    with_instance(&puzzle, |instance, incumbent, budget| {
        let (strips, crew) = (Strips::new(instance, budget).unwrap(), Crew::default());
        let has_ended = AtomicBool::new(false);
        let work_of = |part: usize| {
            let crew = Some((&crew, [Hand::Leader, Hand::Assistant][part]));
            let mut desk = Desk {
                strips: Some(&strips),
                crew,
                ..desk(instance, incumbent)
            };
            let (mut annealing, own) = (None::<Annealing<'_>>, budget.share());
            while !has_ended.load(Relaxed) {
                annealing.take_turn(&mut desk, 1 << 16, &own).unwrap();
                if part == 0 && own.work_spent() > 1 << 24 && incumbent.sum().is_some() {
                    has_ended.store(true, Relaxed);
                }
            }
            own.work_spent()
        };
        assert!(in_parallel(2, budget, work_of)[1] > 0);
        assert_legal(&puzzle, instance, &incumbent.routes().unwrap());
    });
}
