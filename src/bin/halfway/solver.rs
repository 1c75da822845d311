//! Solves one case under the flags, with its share of the threads and the memory.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{PoisonError, RwLock};
use std::time::Duration;

use halfway::{Limits, Options, Progress, Solution, Status, Stop};

use crate::case::{self, Case};
use crate::exit::Failure;
use crate::memory;
use crate::report::Reporter;

/// More threads than this would only take memory.
const MAX_THREADS: usize = 256;

pub struct Solver<'a> {
    reporter: &'a Reporter<'a>,
    pub threads: usize,
    memory: Option<usize>,
    /// Held for reading by each case that shares the memory, and for writing by one that needs it all.
    sharing: RwLock<()>,
}

impl<'a> Solver<'a> {
    pub fn new(reporter: &'a Reporter<'a>) -> Self {
        let args = reporter.args;
        let threads = args.threads.or_else(|| std::thread::available_parallelism().ok());
        let threads = threads.map_or(1, usize::from).min(MAX_THREADS);
        Self {
            reporter,
            threads,
            memory: memory::for_solvers(args.memory_limit, threads, &reporter.process.console),
            sharing: RwLock::new(()),
        }
    }

    /// Solves case `number`, as one of `workers` that run at once.
    pub fn solve(&self, number: u64, case: &Case, workers: usize) -> Result<Solution, Failure> {
        if workers == 1 {
            return self.attempt(number, case, 1, Duration::ZERO);
        }
        let shared = self.sharing.read().unwrap_or_else(PoisonError::into_inner);
        let first = self.attempt(number, case, workers, Duration::ZERO)?;
        if first.stopped != Some(Stop::Memory) {
            return Ok(first);
        }
        // What is decided must not depend on the threads, so the case gets all the memory.
        drop(shared);
        let _alone = self.sharing.write().unwrap_or_else(PoisonError::into_inner);
        let retry = self.attempt(number, case, 1, first.stats.time)?;
        Ok(best_of(first, retry))
    }

    fn attempt(&self, number: u64, case: &Case, workers: usize, spent: Duration) -> Result<Solution, Failure> {
        let mut options = self.options(case, workers, spent);
        let line = self.reporter.process.console.progress.as_ref();
        if let Some(line) = line {
            line.update(number, Progress::default());
            options = options.on_progress(move |progress| line.update(number, progress));
        }
        let solution = catch_unwind(AssertUnwindSafe(|| halfway::solve(&case.puzzle, &options)));
        line.iter().for_each(|line| line.end(number));
        let solution = solution.map_err(|_| Failure::Internal(format!("a panic in case {number}")))?;
        solution.map_err(|fault| Failure::Internal(format!("the plan for case {number} is faulty: {fault}")))
    }

    fn options(&self, case: &Case, workers: usize, spent: Duration) -> Options {
        let (Reporter { args, process, time_limit, .. }, overrides) = (self.reporter, &case.overrides);
        let mut limits = Limits::new().cancel(process.signals.cancel());
        if let Some(moves) = self.reporter.max_moves_for(case) {
            limits = limits.max_moves(moves);
        }
        if let Some(time) = overrides.time_limit.or(*time_limit) {
            limits = limits.time(time.saturating_sub(spent));
        }
        if let Some(bytes) = self.memory {
            limits = limits.memory((bytes / workers).saturating_sub(case::bytes(case)));
        }
        let options = Options::new().effort(self.reporter.effort()).threads(self.threads / workers).limits(limits);
        options.algorithm(overrides.algorithm.unwrap_or(args.algorithm)).seed(overrides.seed.unwrap_or(args.seed))
    }
}

/// A retry that was stopped may have got less far than the first attempt, on either side.
fn best_of(first: Solution, mut retry: Solution) -> Solution {
    retry.stats.time += first.stats.time;
    if retry.stopped.is_none() {
        return retry;
    }
    if first.length().is_some_and(|length| retry.length().is_none_or(|other| length < other)) {
        (retry.status, retry.plan) = (Status::Feasible, first.plan);
    }
    if first.lower_bound > retry.lower_bound {
        (retry.lower_bound, retry.proof) = (first.lower_bound, first.proof);
    }
    if retry.length() == retry.lower_bound {
        (retry.status, retry.stopped) = (Status::Optimal, None);
    }
    retry
}

#[test]
fn a_retry_loses_neither_the_plan_nor_the_bound() {
    use halfway::{Cell, Grid, MapfPuzzle, Plan};

    let puzzle = MapfPuzzle::new(Grid::from_rows(&["."]), vec![], vec![]).unwrap();
    let stopped = |length: Option<usize>, bound| {
        let mut solution = halfway::mapf::solve(&puzzle, &Options::new()).unwrap();
        solution.plan = length.map(|length| Plan::new(vec![[Cell::default()]; length + 1]));
        solution.status = if length.is_some() { Status::Feasible } else { Status::Unknown };
        (solution.lower_bound, solution.stopped) = (Some(bound), Some(Stop::Time));
        solution
    };
    let best = |first, retry| Some(best_of(first, retry)).map(|it| (it.status, it.length(), it.lower_bound));
    assert_eq!(best(stopped(Some(9), 4), stopped(None, 4)), Some((Status::Feasible, Some(9), Some(4))));
    assert_eq!(best(stopped(Some(9), 4), stopped(Some(12), 5)), Some((Status::Feasible, Some(9), Some(5))));
    assert_eq!(best(stopped(None, 6), stopped(Some(8), 5)), Some((Status::Feasible, Some(8), Some(6))));
    assert_eq!(best(stopped(Some(7), 5), stopped(None, 7)), Some((Status::Optimal, Some(7), Some(7))));
}
