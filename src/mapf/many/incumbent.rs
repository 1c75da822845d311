//! The best plan and the best bound so far, shared by all the methods and threads.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::limits::{Budget, Cancel, Lease, Stop};
use crate::mapf::instance::{Route, end_at_first_arrival, makespan};
use crate::model::{Effort, Finding, Options, Proof};
use crate::search::Progress;

pub(super) struct Incumbent<'a> {
    options: &'a Options,
    budget: &'a Budget,
    began: Instant,
    /// Thrown once the puzzle is settled, which stops every method.
    settled: Cancel,
    score: Mutex<Score>,
}

struct Score {
    /// `None` once it is proved that there is no plan.
    bound: Option<u32>,
    proof: Proof,
    routes: Option<Arc<Vec<Route>>>,
    length: Option<u32>,
    first_plan_time: Option<Duration>,
    proved_time: Option<Duration>,
    /// The work done when either side last moved.
    work_at_last_gain: u64,
    /// Covers the routes, and the plan that will be made of them.
    lease: Lease,
}

impl<'a> Incumbent<'a> {
    pub fn new(options: &'a Options, budget: &'a Budget, began: Instant) -> Self {
        let score = Score {
            bound: Some(0),
            proof: Proof::Search,
            routes: None,
            length: None,
            first_plan_time: None,
            proved_time: None,
            work_at_last_gain: 0,
            lease: budget.empty_lease(),
        };
        Self { options, budget, began, settled: Cancel::new(), score: Mutex::new(score) }
    }

    pub fn settled(&self) -> Cancel {
        self.settled.clone()
    }

    pub fn is_settled(&self) -> bool {
        self.settled.is_cancelled()
    }

    pub fn bound(&self) -> u32 {
        self.score().bound.unwrap_or(0)
    }

    pub fn routes(&self) -> Option<Arc<Vec<Route>>> {
        self.score().routes.clone()
    }

    pub fn length(&self) -> Option<u32> {
        self.score().length
    }

    /// The longest plan that would be news: shorter than the best, and within the move bound.
    pub fn longest_wanted(&self) -> Option<u32> {
        self.length().map(|length| length.saturating_sub(1)).into_iter().chain(self.options.limits.max_moves).min()
    }

    pub fn work_at_last_gain(&self) -> u64 {
        self.score().work_at_last_gain
    }

    /// Only a proof may call this.
    pub fn raise_bound(&self, bound: u32, proof: Proof) {
        let mut score = self.score();
        if score.bound.is_some_and(|known| known < bound) {
            (score.bound, score.proof) = (Some(bound), proof);
            self.note_gain(score);
        }
    }

    /// Only a proof may call this.
    pub fn refute(&self, proof: Proof) {
        let mut score = self.score();
        if score.bound.take().is_some() {
            score.proof = proof;
            self.note_gain(score);
        }
    }

    /// Keeps `routes` if they are the best so far.
    pub fn offer(&self, mut routes: Vec<Route>) -> Result<(), Stop> {
        end_at_first_arrival(&mut routes);
        let (mut score, length) = (self.score(), makespan(&routes));
        if score.length.is_none_or(|best| length < best) {
            let bytes = |length: u32| 2 * size_of::<u32>() * routes.len() * (length as usize + 1);
            match score.length {
                Some(best) => score.lease.shrink(bytes(best) - bytes(length)),
                None => score.lease.grow(bytes(length))?,
            }
            (score.routes, score.length) = (Some(Arc::new(routes)), Some(length));
            score.first_plan_time.get_or_insert_with(|| self.began.elapsed());
            self.note_gain(score);
        }
        Ok(())
    }

    pub fn report_progress(&self) {
        let (lower_bound, best) = (self.bound(), self.length());
        self.options.report(Progress { lower_bound, best, states: self.budget.states() });
    }

    /// The best routes, and a finding that lacks only the plan made of them.
    pub fn finish(self) -> (Option<Vec<Route>>, Finding) {
        let Score { bound, proof, routes, first_plan_time, proved_time, .. } =
            self.score.into_inner().unwrap_or_else(PoisonError::into_inner);
        (routes.map(Arc::unwrap_or_clone), Finding { first_plan_time, proved_time, ..Finding::bound(bound, proof) })
    }

    fn note_gain(&self, mut score: MutexGuard<'_, Score>) {
        score.work_at_last_gain = self.budget.work_done();
        let max_moves = self.options.limits.max_moves.unwrap_or(u32::MAX);
        let is_proved =
            score.bound.is_none_or(|bound| bound > max_moves || score.length.is_some_and(|length| length <= bound));
        if is_proved {
            score.proved_time.get_or_insert_with(|| self.began.elapsed());
        }
        if is_proved
            || (self.options.effort == Effort::AnyPlan && score.length.is_some_and(|length| length <= max_moves))
        {
            self.settled.cancel();
        }
        drop(score);
        self.report_progress();
    }

    fn score(&self) -> MutexGuard<'_, Score> {
        self.score.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
