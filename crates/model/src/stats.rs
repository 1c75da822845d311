//! What a solver spent, and how its answer improved.

use std::time::Duration;

use super::Algorithm;

const MAX_HISTORY: usize = 200;

/// What a solver spent.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The method asked for.
    pub algorithm: Algorithm,
    /// The seed.
    pub seed: u64,
    /// The threads allowed.
    pub threads: usize,
    /// States visited. Methods differ in what they count as one.
    pub states: u64,
    /// The most bytes held in search tables at one time.
    pub memory: usize,
    /// Wall time in all.
    pub time: Duration,
    /// When the first plan was found, from solvers that improve a plan over time.
    pub first_plan_time: Option<Duration>,
    /// When the answer was proved, from the same solvers.
    pub proved_time: Option<Duration>,
    /// The processor time of all threads, from the same solvers.
    pub cpu_time: Option<Duration>,
    /// Up to 200 of the moments at which the plan or the bound improved, from the same solvers.
    pub history: Vec<Milestone>,
    /// From the plain breadth-first searches.
    pub layers: Option<Layers>,
}

/// The states in each layer that a breadth-first search grew, which add up to [`Stats::states`].
///
/// The layer in which the search ended is counted as far as it had come, and the state at which the ends met is in both lists.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layers {
    /// By their distance from the start.
    pub forward: Vec<u64>,
    /// By their distance from the goal. A one-way search has none.
    pub backward: Vec<u64>,
}

/// The best plan and the bound at one moment. They are sums of costs where the objective has those, and else lengths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Milestone {
    /// Since the solver began.
    pub time: Duration,
    /// Of the best plan.
    pub cost: u64,
    /// The lower bound.
    pub bound: u64,
}

/// From solvers that improve a plan over time. See [`Stats`].
#[derive(Debug, Default)]
pub struct Timeline {
    pub first_plan: Option<Duration>,
    pub proved: Option<Duration>,
    pub cpu: Option<Duration>,
    pub history: Vec<Milestone>,
}

impl Timeline {
    /// A full history loses the milestone that stood for the least part of the time up to then.
    pub fn add(&mut self, milestone: Milestone) {
        let history = &mut self.history;
        history.push(milestone);
        let share = |at: &usize| history[at + 1].time.div_duration_f64(history[at - 1].time);
        if history.len() > MAX_HISTORY
            && let Some(briefest) =
                (1..MAX_HISTORY).min_by(|first, second| share(first).total_cmp(&share(second)))
        {
            history.remove(briefest);
        }
    }
}
