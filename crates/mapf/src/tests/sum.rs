//! The methods for the sum of costs, each alone and all together, against the joint A*.
//! `graphs` and the library's tests hold that to a naive search.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use fastrand::Rng;
use halfway_model::{Grid, MapfPuzzle, Objective};
use halfway_search::limits::in_parallel;
use halfway_search::simd::{Level, every_level};

use super::{
    assert_best_is_legal, crowded_puzzles, run_on_threads, with_context, with_random_pieces,
};
use crate::bounds::cores::Cores;
use crate::bounds::joint_a_star::JointAStar;
use crate::bounds::lagrangian::Lagrangian;
use crate::method::{Context, Method, Prospect};
use crate::planners::lacam::Lacam;
use crate::planners::lns::Lns;
use crate::planners::schedule::Schedule;

type Make = for<'a> fn(&Context<'a>) -> Box<dyn Method<'a> + 'a>;

/// The bound and the best sum after a first plan, and then after `work` by one method, while its prospect is at `least`.
fn progress(
    puzzle: &MapfPuzzle,
    (make, least): (Make, Prospect),
    work: u64,
    level: Level,
) -> Option<[(u64, u64); 2]> {
    let mut figures = None;
    with_context(puzzle, |context, budget| {
        let incumbent = context.incumbent;
        context.level = level;
        let standing = || Some((incumbent.standing().sum_bound, incumbent.standing().sum?));
        Lacam::default()
            .take_turn(context, u64::MAX, budget)
            .unwrap();
        let Some(before) = standing() else {
            return;
        };
        let (mut method, end) = (make(context), budget.work_done() + work);
        while budget.work_done() < end
            && !incumbent.is_settled()
            && method.prospect(context) >= least
        {
            method.take_turn(context, 1 << 15, &budget.share()).unwrap();
        }
        assert_best_is_legal(puzzle, context);
        figures = standing().map(|after| [before, after]);
    });
    figures
}

/// Each with its least sum.
fn solvable_puzzles(seed: u64, count: usize) -> impl Iterator<Item = (MapfPuzzle, u64)> {
    let puzzles = crowded_puzzles(seed, count).filter(|puzzle| !puzzle.starts().is_empty());
    puzzles.filter_map(|puzzle| {
        let (puzzle, exact): (_, Make) = (puzzle.with_objective(Objective::SumOfCosts), |_| {
            Box::new(JointAStar::new())
        });
        let [_, (bound, sum)] =
            progress(&puzzle, (exact, Prospect::Slight), 1 << 20, Level::new())?;
        (bound == sum).then_some((puzzle, sum))
    })
}

#[test]
fn no_method_passes_the_least_sum_and_each_often_reaches_it() {
    let methods: [Make; 4] = [
        |_| Box::new(Schedule::default()),
        |_| Box::new(Lns::default()),
        |_| Box::new(Lagrangian::default()),
        |_| Box::new(Cores::default()),
    ];
    let (levels, mut reached) = (every_level(), [0; 4]);
    for (round, (puzzle, least)) in solvable_puzzles(1, 1200).enumerate() {
        for (make, reached) in methods.into_iter().zip(&mut reached) {
            let level = levels[round % levels.len()];
            let [before, (bound, sum)] =
                progress(&puzzle, (make, Prospect::Slight), 1 << 17, level).unwrap();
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

#[test]
fn a_greedy_cycle_removes_most_of_the_delay_in_light_traffic() {
    let (mut rng, mut delays) = (Rng::with_seed(3), [0; 2]);
    for _ in 0..10 {
        let grid = Grid::from_fn(24, 24, |cell| cell.x % 3 != 1 || cell.y % 3 != 1);
        let puzzle = with_random_pieces(&mut rng, grid, 40).with_objective(Objective::SumOfCosts);
        let schedule: Make = |_| Box::new(Schedule::default());
        let figures =
            progress(&puzzle, (schedule, Prospect::First), 1 << 30, Level::new()).unwrap();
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
        with_context(&puzzle, |context, budget| {
            run_on_threads(context, seed, budget);
            let now = context.incumbent.standing();
            assert_eq!((now.sum, now.sum_bound), (Some(least), least), "{puzzle:?}");
            solved += 1;
        });
    }
    assert!(solved > 50, "{solved}");
}

#[test]
fn two_workers_share_the_rounds_and_the_plan_is_legal() {
    let grid = Grid::from_fn(20, 12, |cell| cell.x % 3 != 1 || cell.y % 3 != 1);
    let puzzle =
        with_random_pieces(&mut Rng::with_seed(1), grid, 110).with_objective(Objective::SumOfCosts);
    with_context(&puzzle, |first, budget| {
        let Context {
            instance,
            incumbent,
            layout,
            rounds,
            level,
            ..
        } = *first;
        let have_worked = [(); 2].map(|()| AtomicBool::new(false));
        in_parallel(2, budget, |worker| {
            let rng = Rng::with_seed(worker as u64);
            let context = &mut Context {
                instance,
                incumbent,
                layout,
                rounds,
                level,
                rng,
                at_bound: None,
            };
            let (mut schedule, own) = (Schedule::default(), budget.share());
            while !(context.has_plan() && have_worked.iter().all(|it| it.load(Relaxed))) {
                schedule.take_turn(context, 1 << 16, &own).unwrap();
                have_worked[worker].store(own.work_spent() > 1 << 23, Relaxed);
            }
        });
        assert_best_is_legal(&puzzle, first);
    });
}
