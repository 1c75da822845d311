//! Solves a stream of cases on all cores, and reports them in order.
//!
//! The cases of each read from the input are solved before the next read. So an answer never waits
//! for more input, and memory does not grow with the number of cases.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::Read;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

use halfway::check::Fault;
use halfway::format::ReadError;
use halfway::{Limits, Options, Progress, Puzzle, Solution, Stop};

use crate::args::SolvingArgs;
use crate::console::lock;
use crate::exit::Failure;
use crate::input::Input;
use crate::memory;
use crate::report::Reporter;

/// Cases that wait to be solved are few enough to stay in the cache.
const MAX_WAITING: usize = 512;
/// More threads than this would only take memory.
const MAX_THREADS: usize = 256;
/// A run that ends within this time is not worth starting threads for.
const SOLO_TIME: Duration = Duration::from_micros(300);

pub type Cases<'a> = Box<dyn Iterator<Item = Result<Puzzle, ReadError>> + 'a>;

/// Solves and reports every case that `read_cases` finds in `input`.
pub fn run(
    input: &Input<'_>,
    read_cases: impl for<'r> FnOnce(Box<dyn Read + 'r>) -> Cases<'r>,
    reporter: &Reporter<'_>,
) -> Result<(), Failure> {
    let batch = Batch::new(reporter);
    let waiting = RefCell::new(Vec::new());
    let catch_up = || {
        batch.solve_all(&waiting.borrow());
        waiting.borrow_mut().clear();
        !reporter.console.is_cancelled()
    };
    let mut bad_input = None;
    for case in read_cases(input.open(reporter.console, catch_up)?) {
        match case {
            Ok(puzzle) => waiting.borrow_mut().push(puzzle),
            Err(error) => bad_input = Some(input.failure(error)),
        }
        if waiting.borrow().len() >= MAX_WAITING && !catch_up() {
            break;
        }
    }
    let goes_on = catch_up();
    let failure = lock(&batch.order).failure.take();
    failure.or(bad_input.filter(|_| goes_on)).map_or(Ok(()), Err)
}

/// Solves the only case of a command, with all the threads and memory.
pub fn solve_one(puzzle: &Puzzle, reporter: &Reporter<'_>) -> Result<Solution, Failure> {
    let batch = Batch::new(reporter);
    batch.solve(1, puzzle, &batch.options(1, reporter.time_limit), 1).map_err(|fault| faulty_plan(1, &fault))
}

fn faulty_plan(case: u64, fault: &Fault) -> Failure {
    Failure::Internal(format!("the plan for case {case} is faulty: {fault}"))
}

struct Batch<'a> {
    reporter: &'a Reporter<'a>,
    threads: usize,
    memory: Option<usize>,
    /// Held for reading by each case that shares the memory, and for writing by one that needs it all.
    sharing: RwLock<()>,
    order: Mutex<Order>,
}

/// Solutions that wait for earlier cases.
#[derive(Default)]
struct Order {
    reported: u64,
    early: BTreeMap<u64, Result<Solution, Fault>>,
    /// Set once nothing more is to be reported.
    closed: bool,
    failure: Option<Failure>,
}

impl<'a> Batch<'a> {
    fn new(reporter: &'a Reporter<'a>) -> Self {
        let SolvingArgs { threads, memory_limit, .. } = reporter.args;
        let threads =
            threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from).min(MAX_THREADS);
        let memory = memory::for_solvers(*memory_limit, threads);
        Self { reporter, threads, memory, sharing: RwLock::new(()), order: Mutex::default() }
    }

    fn solve_all(&self, puzzles: &[Puzzle]) {
        let before = lock(&self.order).reported;
        let next = AtomicUsize::new(0);
        let work = |workers: usize, goes_on: &dyn Fn() -> bool| {
            let options = self.options(workers, self.reporter.time_limit);
            while goes_on() && !self.reporter.console.is_cancelled() {
                let index = next.fetch_add(1, Relaxed);
                let Some(puzzle) = puzzles.get(index) else { break };
                let case = before + index as u64 + 1;
                let solution = self.solve(case, puzzle, &options, workers);
                self.hand_in(case, solution, |case| &puzzles[(case - before - 1) as usize]);
            }
        };
        let began = Instant::now();
        work(1, &|| self.threads == 1 || (before == 0 && began.elapsed() < SOLO_TIME));
        let workers = self.threads.min(puzzles.len().saturating_sub(next.load(Relaxed))).max(1);
        std::thread::scope(|scope| {
            for _ in 1..workers {
                // A thread that cannot start leaves its cases to the others.
                let _ = std::thread::Builder::new().spawn_scoped(scope, || work(workers, &|| true));
            }
            work(workers, &|| true);
        });
    }

    /// The options of one among `workers` cases that run at once.
    fn options(&self, workers: usize, time_limit: Option<Duration>) -> Options {
        let Reporter { args, console, max_moves, .. } = self.reporter;
        let mut limits = Limits::new().cancel(console.cancel());
        limits = max_moves.iter().fold(limits, |limits, &moves| limits.max_moves(moves));
        limits = time_limit.iter().fold(limits, |limits, &time| limits.time(time));
        limits = self.memory.iter().fold(limits, |limits, &bytes| limits.memory(bytes / workers));
        let options = Options::new().algorithm(args.algorithm).effort(self.reporter.effort()).seed(args.seed);
        options.threads(self.threads / workers).limits(limits)
    }

    fn solve(&self, case: u64, puzzle: &Puzzle, options: &Options, workers: usize) -> Result<Solution, Fault> {
        if workers == 1 {
            return self.solve_with_progress(case, puzzle, options);
        }
        let shared = self.sharing.read().unwrap_or_else(PoisonError::into_inner);
        let solution = self.solve_with_progress(case, puzzle, options)?;
        if solution.stopped != Some(Stop::Memory) {
            return Ok(solution);
        }
        // What is decided must not depend on the threads, so the case gets all the memory.
        drop(shared);
        let _alone = self.sharing.write().unwrap_or_else(PoisonError::into_inner);
        let time_left = self.reporter.time_limit.map(|limit| limit.saturating_sub(solution.stats.time));
        let retried = self.solve_with_progress(case, puzzle, &self.options(1, time_left))?;
        let is_worse =
            retried.stopped.is_some() && retried.plan.is_none() && retried.lower_bound < solution.lower_bound;
        Ok(if is_worse { solution } else { retried })
    }

    fn solve_with_progress(&self, case: u64, puzzle: &Puzzle, options: &Options) -> Result<Solution, Fault> {
        if !self.reporter.console.shows_progress() {
            return halfway::solve(puzzle, options);
        }
        let (console, began) = (Arc::clone(self.reporter.console), Instant::now());
        console.set_progress(case, began, Progress::default());
        halfway::solve(
            puzzle,
            &options.clone().on_progress(move |progress| console.set_progress(case, began, progress)),
        )
    }

    /// Reports every case that is now next in order.
    fn hand_in<'p>(&self, case: u64, solution: Result<Solution, Fault>, puzzle_of: impl Fn(u64) -> &'p Puzzle) {
        let console = self.reporter.console;
        let order = &mut *lock(&self.order);
        let mut ready = Some(solution);
        if case != order.reported + 1 {
            order.early.extend(ready.take().map(|solution| (case, solution)));
        }
        while let Some(solution) = ready.filter(|_| !order.closed) {
            order.reported += 1;
            let case = order.reported;
            order.closed = solution.as_ref().is_ok_and(|solution| solution.stopped == Some(Stop::Cancelled));
            let solution = solution.map_err(|fault| faulty_plan(case, &fault));
            if let Err(failure) = solution.and_then(|solution| self.reporter.report(case, puzzle_of(case), &solution)) {
                (order.closed, order.failure) = (true, Some(failure));
                console.cancel().cancel();
            }
            ready = order.early.remove(&(case + 1));
        }
    }
}
