//! Solves a stream of cases on all cores, and reports them in order. Memory does not grow with their number.

use std::collections::{BTreeMap, HashSet};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use halfway_format::ReadError;
use halfway_model::Solution;
use halfway_search::Stop;

use super::case::{Case, Reading};
use super::exit::Failure;
use super::feed::{Cases, Feed};
use super::input::Input;
use super::lock::lock;
use super::report::Reporter;
use super::solver::Solver;

/// A run that ends within this time is not worth starting threads for.
const SOLO_TIME: Duration = Duration::from_micros(300);
/// After so many unknown options, no more are named.
const MAX_WARNINGS: usize = 20;

/// Solves and reports all of `cases`, which come from `input`.
pub fn run(input: &Input<'_>, mut cases: Cases, reporter: &Reporter<'_>) -> Result<(), Failure> {
    let batch = Batch {
        input,
        reporter,
        solver: Solver::new(reporter),
        order: Mutex::default(),
    };
    let (process, began) = (reporter.process, Instant::now());
    let mut wants_threads = batch.solver.threads > 1;
    while batch.goes_on()
        && let Some(reading) = cases.next()
    {
        let number = lock(&batch.order).reported + 1;
        batch.answer(number, reading, 1);
        if !wants_threads || began.elapsed() < SOLO_TIME {
            continue;
        }
        cases = match Feed::start(cases, process) {
            Ok(feed) => {
                batch.answer_all(feed);
                break;
            }
            Err(cases) => cases,
        };
        wants_threads = false;
    }
    let Order {
        reported, failure, ..
    } = std::mem::take(&mut *lock(&batch.order));
    if reported == 0 && batch.goes_on() {
        process
            .console
            .warn(&format!("{} holds no cases", input.name));
    }
    failure.map_or(Ok(()), Err)
}

struct Batch<'a> {
    input: &'a Input<'a>,
    reporter: &'a Reporter<'a>,
    solver: Solver<'a>,
    order: Mutex<Order>,
}

/// A case with its solution, or the `id` of one that failed.
type Answer = Result<(Case, Solution), (Option<String>, Failure)>;

#[derive(Default)]
struct Order {
    reported: u64,
    /// Answers that wait for earlier cases.
    early: BTreeMap<u64, Answer>,
    /// Set once nothing more is to be reported.
    closed: bool,
    failure: Option<Failure>,
    unknown_options: HashSet<String>,
}

impl Batch<'_> {
    fn goes_on(&self) -> bool {
        !self.reporter.process.signals.is_cancelled()
    }

    fn answer_all(&self, mut feed: Feed) {
        while self.goes_on()
            && let Some((readings, _tickets)) = feed.next()
        {
            let workers = self.solver.threads.min(readings.len());
            let waiting = Mutex::new((lock(&self.order).reported + 1..).zip(readings));
            let next = || lock(&waiting).next().filter(|_| self.goes_on());
            let work = || {
                std::iter::from_fn(next)
                    .for_each(|(number, reading)| self.answer(number, reading, workers))
            };
            std::thread::scope(|scope| {
                // A thread that cannot start leaves its cases to the others.
                (1..workers)
                    .for_each(|_| _ = std::thread::Builder::new().spawn_scoped(scope, work));
                work();
            });
            if self.reporter.process.console.flush().is_err() {
                return;
            }
        }
    }

    /// Solves one case, and reports every one that is then next in order.
    fn answer(&self, number: u64, reading: Reading, workers: usize) {
        let answer = match reading {
            Ok(case) => match self.solver.solve(number, &case, workers) {
                Ok(solution) => Ok((case, solution)),
                Err(failure) => Err((case.id, failure)),
            },
            // The end of the run has cut the input short.
            Err(_) if !self.goes_on() => return,
            Err((id, ReadError::Input(error))) if self.reporter.keeps_going => {
                Err((id, Failure::BadInput(format!("{error:#}"))))
            }
            Err((id, error)) => Err((id, self.input.failure(error))),
        };
        let order = &mut *lock(&self.order);
        let mut ready = Some(answer);
        if number != order.reported + 1 {
            order
                .early
                .extend(ready.take().map(|answer| (number, answer)));
        }
        while let Some(answer) = ready.filter(|_| !order.closed) {
            order.reported += 1;
            if let Err(failure) = self.report(order, answer) {
                (order.closed, order.failure) = (true, Some(failure));
                self.reporter.process.signals.cancel().cancel();
            }
            ready = order.early.remove(&(order.reported + 1));
        }
    }

    fn report(&self, order: &mut Order, answer: Answer) -> Result<(), Failure> {
        let reported = answer.and_then(|(case, solution)| {
            for key in &case.overrides.unknown {
                let key = format!("{key:.80}");
                if order.unknown_options.len() < MAX_WARNINGS
                    && order.unknown_options.insert(key.clone())
                {
                    let warning = format!(
                        "case {}: the option {key:?} is unknown, and is ignored; any rule belongs inside `puzzle`",
                        order.reported
                    );
                    self.reporter.process.console.warn(&warning);
                }
            }
            order.closed = solution.stopped == Some(Stop::Cancelled);
            self.reporter
                .report(order.reported, &case, &solution)
                .map_err(|failure| (case.id, failure))
        });
        reported.or_else(|(id, failure)| {
            self.reporter
                .report_failure(order.reported, id.as_deref(), failure)
        })
    }
}
