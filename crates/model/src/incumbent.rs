//! The incumbent: the best plan so far, with the best lower bounds. All methods and threads post to it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use halfway_search::limits::{Budget, Lease};
use halfway_search::{Cancel, Progress, Stop};
use web_time::Instant;

use crate::prelude::*;
use crate::solving::{Finding, Settings, SumArgument, Timeline};
use crate::{Effort, Milestone, Objective, Proof};

/// A legal plan, in the solver's own form `P`, with its figures.
pub struct Candidate<P> {
    pub plan: P,
    pub makespan: u32,
    pub sum: u64,
    /// What keeping it will take, with the [`Plan`](crate::Plan) that is made of it in the end.
    pub bytes: usize,
}

/// How the two sides stand at one moment.
#[derive(Clone, Copy, Default)]
pub struct Standing {
    /// No plan is shorter. It is 0 once it is proved that there is none.
    pub bound: u32,
    pub sum_bound: u64,
    /// Of the best plan, which may be past the move bound.
    pub makespan: Option<u32>,
    /// Of the best plan, if that keeps to the move bound.
    pub sum: Option<u64>,
    /// The work of all threads when the plan or a bound last improved.
    pub improved_at: u64,
}

impl Standing {
    /// Whether there is a plan that keeps to the move bound.
    pub fn has_wanted_plan(&self) -> bool {
        self.sum.is_some()
    }
}

pub struct Incumbent<'a, P> {
    pub objective: Objective,
    settings: &'a Settings,
    budget: &'a Budget,
    began: Instant,
    /// Thrown once the puzzle is settled, which stops every method.
    settled: Cancel,
    best: Mutex<Best<P>>,
}

struct Best<P> {
    /// `None` once it is proved that there is no plan.
    bound: Option<u32>,
    proof: Proof,
    /// For plans within the sum's horizon, which only falls.
    sum_bound: (u64, SumArgument),
    plan: Option<Arc<Candidate<P>>>,
    timeline: Timeline,
    improved_at: u64,
    lease: Lease,
}

impl<'a, P> Incumbent<'a, P> {
    /// Times are counted from when the solver `began`.
    pub fn new(
        objective: Objective,
        settings: &'a Settings,
        budget: &'a Budget,
        began: Instant,
    ) -> Self {
        let best = Best {
            bound: Some(0),
            proof: Proof::Search,
            sum_bound: (0, SumArgument::DISTANCES),
            plan: None,
            timeline: Timeline::default(),
            improved_at: 0,
            lease: budget.empty_lease(),
        };
        Self {
            objective,
            settings,
            budget,
            began,
            settled: Cancel::new(),
            best: Mutex::new(best),
        }
    }

    pub fn settled(&self) -> Cancel {
        self.settled.clone()
    }

    /// Whether the plan is proved good enough, or it is proved that there is none.
    pub fn is_settled(&self) -> bool {
        self.settled.is_cancelled()
    }

    pub fn standing(&self) -> Standing {
        let best = self.lock();
        Standing {
            bound: best.bound.unwrap_or(0),
            sum_bound: best.sum_bound.0,
            makespan: best.plan.as_ref().map(|plan| plan.makespan),
            sum: self.wanted(&best).map(|plan| plan.sum),
            improved_at: best.improved_at,
        }
    }

    pub fn bound(&self) -> u32 {
        self.standing().bound
    }

    pub fn best(&self) -> Option<Arc<Candidate<P>>> {
        self.lock().plan.clone()
    }

    /// The longest plan that would be shorter than the best, and within the move bound.
    pub fn longest_wanted(&self) -> Option<u32> {
        let shorter = self.standing().makespan.map(|it| it.saturating_sub(1));
        shorter.into_iter().chain(self.settings.max_moves()).min()
    }

    /// The longest plan whose sum matters.
    pub fn sum_horizon(&self) -> Option<u32> {
        (self.objective).sum_horizon(self.standing().makespan, self.settings.max_moves())
    }

    /// A bound comes only with its proof.
    pub fn raise_bound(&self, bound: u32, proof: Proof) {
        let mut best = self.lock();
        if best.bound.is_some_and(|known| known < bound) {
            (best.bound, best.proof) = (Some(bound), proof);
            self.note_gain(best);
        }
    }

    /// The bound must hold within the sum's horizon, as that stands or has ever stood.
    pub fn raise_sum_bound(&self, bound: u64, proof: SumArgument) {
        let mut best = self.lock();
        if best.sum_bound.0 < bound && self.objective.counts_sum() {
            best.sum_bound = (bound, proof);
            self.note_gain(best);
        }
    }

    /// Takes the proof that there is no plan.
    pub fn refute(&self, proof: Proof) {
        let mut best = self.lock();
        if best.bound.take().is_some() {
            best.proof = proof;
            self.note_gain(best);
        }
    }

    /// Keeps `offered` if it is the best so far. Past the move bound, the shortest is best.
    pub fn offer(&self, offered: Candidate<P>) -> Result<(), Stop> {
        let rank = |plan: &Candidate<P>| {
            let excess = plan.makespan.saturating_sub(self.max_moves());
            (excess, self.objective.cost(plan.makespan, plan.sum))
        };
        let mut best = self.lock();
        if (best.plan.as_ref()).is_none_or(|plan| rank(&offered) < rank(plan)) {
            let held = best.plan.as_ref().map_or(0, |plan| plan.bytes);
            best.lease.grow(offered.bytes.saturating_sub(held))?;
            best.lease.shrink(held.saturating_sub(offered.bytes));
            best.plan = Some(Arc::new(offered));
            (best.timeline.first_plan).get_or_insert_with(|| self.began.elapsed());
            self.note_gain(best);
        }
        Ok(())
    }

    pub fn report_progress(&self) {
        let (now, has_sum) = (self.standing(), self.objective.counts_sum());
        let mut progress = Progress::default();
        (progress.lower_bound, progress.best) = (now.bound, now.makespan);
        progress.sum_lower_bound = has_sum.then_some(now.sum_bound);
        progress.best_sum = now.sum.filter(|_| has_sum);
        progress.states = self.budget.states();
        self.settings.report(progress);
    }

    /// A finding that lacks only the plan.
    pub fn finish(self) -> Finding {
        let best = (self.best.into_inner()).unwrap_or_else(PoisonError::into_inner);
        Finding {
            sum_bound: self.objective.counts_sum().then_some(best.sum_bound),
            timeline: best.timeline,
            ..Finding::bound(best.bound, best.proof)
        }
    }

    fn note_gain(&self, mut best: MutexGuard<'_, Best<P>>) {
        best.improved_at = self.budget.work_done();
        let (objective, time) = (self.objective, self.began.elapsed());
        let cost = (self.wanted(&best)).map(|plan| objective.cost(plan.makespan, plan.sum));
        let least = best.bound.filter(|&bound| bound <= self.max_moves());
        let least = least.map(|bound| objective.cost(bound, best.sum_bound.0));
        let is_within = |gap: f64| {
            let is_near =
                |cost: u64, least| cost.saturating_sub(least) as f64 <= gap * least as f64;
            least.is_none_or(|least| {
                cost.is_some_and(|it| {
                    is_near(it.0.into(), least.0.into()) && is_near(it.1, least.1)
                })
            })
        };
        if is_within(0.0) {
            best.timeline.proved.get_or_insert(time);
        }
        if is_within(self.settings.gap)
            || (self.settings.effort == Effort::AnyPlan && cost.is_some())
        {
            self.settled.cancel();
        }
        if let Some((cost, least)) = cost.zip(least) {
            let figure = |(makespan, sum): (u32, u64)| match objective.counts_sum() {
                true => sum,
                false => makespan.into(),
            };
            let (cost, bound) = (figure(cost), figure(least));
            best.timeline.add(Milestone { time, cost, bound });
        }
        drop(best);
        self.report_progress();
    }

    /// The best plan, if it keeps to the move bound.
    fn wanted<'b>(&self, best: &'b Best<P>) -> Option<&'b Candidate<P>> {
        (best.plan.as_deref()).filter(|plan| plan.makespan <= self.max_moves())
    }

    fn max_moves(&self) -> u32 {
        self.settings.max_moves().unwrap_or(u32::MAX)
    }

    fn lock(&self) -> MutexGuard<'_, Best<P>> {
        self.best.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
