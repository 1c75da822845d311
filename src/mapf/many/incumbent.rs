//! The best plan and the best bounds so far, shared by all the methods and threads.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use web_time::Instant;

use crate::limits::{Budget, Cancel, Lease, Stop};
use crate::mapf::route::{Route, end_at_first_arrival, makespan, sum_of_costs};
use crate::model::{
    Effort, Finding, MapfPuzzle, Milestone, Objective, Options, Proof, SumArgument, Timeline,
};
use crate::search::Progress;

pub(super) struct Incumbent<'a> {
    pub objective: Objective,
    kinds: &'a [usize],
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
    /// For plans within the sum's horizon, which only falls.
    sum_bound: (u64, SumArgument),
    best: Option<Best>,
    timeline: Timeline,
    /// The work done when either side last moved.
    work_at_last_gain: u64,
    /// Covers the routes, and the plan that will be made of them.
    lease: Lease,
}

struct Best {
    routes: Arc<Vec<Route>>,
    length: u32,
    sum: u64,
}

impl<'a> Incumbent<'a> {
    pub fn new(
        puzzle: &'a MapfPuzzle,
        options: &'a Options,
        budget: &'a Budget,
        began: Instant,
    ) -> Self {
        let score = Score {
            bound: Some(0),
            proof: Proof::Search,
            sum_bound: (0, SumArgument::DISTANCES),
            best: None,
            timeline: Timeline::default(),
            work_at_last_gain: 0,
            lease: budget.empty_lease(),
        };
        Self {
            objective: puzzle.objective(),
            kinds: puzzle.kind_numbers(),
            options,
            budget,
            began,
            settled: Cancel::new(),
            score: Mutex::new(score),
        }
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

    pub fn sum_bound(&self) -> u64 {
        self.score().sum_bound.0
    }

    pub fn routes(&self) -> Option<Arc<Vec<Route>>> {
        self.score()
            .best
            .as_ref()
            .map(|best| Arc::clone(&best.routes))
    }

    pub fn length(&self) -> Option<u32> {
        self.score().best.as_ref().map(|best| best.length)
    }

    /// Of the best plan, if that keeps to the move bound.
    pub fn sum(&self) -> Option<u64> {
        self.score()
            .best
            .as_ref()
            .filter(|best| best.length <= self.max_moves())
            .map(|best| best.sum)
    }

    /// The longest plan that would be shorter than the best, and within the move bound.
    pub fn longest_wanted(&self) -> Option<u32> {
        self.length()
            .map(|length| length.saturating_sub(1))
            .into_iter()
            .chain(self.options.limits.max_moves)
            .min()
    }

    /// The longest plan whose sum matters.
    pub fn sum_horizon(&self) -> Option<u32> {
        self.objective
            .sum_horizon(self.length(), self.options.limits.max_moves)
    }

    /// The same, as the time by which every agent must be home.
    pub fn latest_arrival(&self) -> u32 {
        self.sum_horizon().unwrap_or(u32::MAX)
    }

    pub fn work_at_last_gain(&self) -> u64 {
        self.score().work_at_last_gain
    }

    pub fn raise_bound(&self, bound: u32, proof: Proof) {
        let mut score = self.score();
        if score.bound.is_some_and(|known| known < bound) {
            (score.bound, score.proof) = (Some(bound), proof);
            self.note_gain(score);
        }
    }

    /// The bound must hold within the sum's horizon, as that stands or has ever stood.
    pub fn raise_sum_bound(&self, bound: u64, proof: SumArgument) {
        let mut score = self.score();
        if score.sum_bound.0 < bound && self.objective.counts_sum() {
            score.sum_bound = (bound, proof);
            self.note_gain(score);
        }
    }

    pub fn refute(&self, proof: Proof) {
        let mut score = self.score();
        if score.bound.take().is_some() {
            score.proof = proof;
            self.note_gain(score);
        }
    }

    /// Keeps `routes` if they are the best so far. Past the move bound, the shortest are best.
    pub fn offer(&self, mut routes: Vec<Route>) -> Result<(), Stop> {
        end_at_first_arrival(&mut routes, self.kinds);
        let offered = Best {
            length: makespan(&routes),
            sum: sum_of_costs(&routes),
            routes: Arc::new(routes),
        };
        let rank = |plan: &Best| {
            (
                plan.length.saturating_sub(self.max_moves()),
                self.objective.cost(plan.length, plan.sum),
            )
        };
        let bytes =
            |plan: &Best| 2 * size_of::<u32>() * plan.routes.len() * (plan.length as usize + 1);
        let mut score = self.score();
        if score
            .best
            .as_ref()
            .is_none_or(|best| rank(&offered) < rank(best))
        {
            let held = score.best.as_ref().map_or(0, bytes);
            score.lease.grow(bytes(&offered).saturating_sub(held))?;
            score.lease.shrink(held.saturating_sub(bytes(&offered)));
            score.best = Some(offered);
            score
                .timeline
                .first_plan
                .get_or_insert_with(|| self.began.elapsed());
            self.note_gain(score);
        }
        Ok(())
    }

    pub fn report_progress(&self) {
        let has_sum = self.objective.counts_sum();
        self.options.report(Progress {
            lower_bound: self.bound(),
            best: self.length(),
            sum_lower_bound: has_sum.then(|| self.sum_bound()),
            best_sum: self.sum().filter(|_| has_sum),
            states: self.budget.states(),
        });
    }

    /// A finding that lacks only the plan.
    pub fn finish(self) -> Finding {
        let Score {
            bound,
            proof,
            sum_bound,
            timeline,
            ..
        } = self
            .score
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        Finding {
            sum_bound: self.objective.counts_sum().then_some(sum_bound),
            timeline,
            ..Finding::bound(bound, proof)
        }
    }

    fn note_gain(&self, mut score: MutexGuard<'_, Score>) {
        score.work_at_last_gain = self.budget.work_done();
        let (objective, time) = (self.objective, self.began.elapsed());
        let best = score
            .best
            .as_ref()
            .filter(|best| best.length <= self.max_moves());
        let cost = best.map(|best| objective.cost(best.length, best.sum));
        let least = score
            .bound
            .filter(|&bound| bound <= self.max_moves())
            .map(|it| objective.cost(it, score.sum_bound.0));
        let is_within = |gap: f64| {
            let is_near =
                |cost: u64, least: u64| cost.saturating_sub(least) as f64 <= gap * least as f64;
            least.is_none_or(|least| {
                cost.is_some_and(|cost| {
                    is_near(cost.0.into(), least.0.into()) && is_near(cost.1, least.1)
                })
            })
        };
        if is_within(0.0) {
            score.timeline.proved.get_or_insert(time);
        }
        if is_within(self.options.gap) || (self.options.effort == Effort::AnyPlan && cost.is_some())
        {
            self.settled.cancel();
        }
        if let Some((cost, least)) = cost.zip(least) {
            let [cost, bound] = [cost, least].map(|(length, sum)| {
                if objective.counts_sum() {
                    sum
                } else {
                    length.into()
                }
            });
            score.timeline.add(Milestone { time, cost, bound });
        }
        drop(score);
        self.report_progress();
    }

    fn max_moves(&self) -> u32 {
        self.options.limits.max_moves.unwrap_or(u32::MAX)
    }

    fn score(&self) -> MutexGuard<'_, Score> {
        self.score.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
