//! The entry point: settings for a search, and the questions it can answer.

use super::layers::Run;
use super::step::GoalTest;
use super::store::{Store, Workers};
use super::{Census, Outcome, Progress, Space};
use crate::limits::{Budget, Limits};

/// A breadth-first search of a [`Space`]. See the [module](super) for an example.
#[must_use]
pub struct Search<'a, S: Space> {
    space: &'a S,
    limits: Limits,
    /// Set when the search is one part of a solver's work, whose clock already runs.
    budget: Option<&'a Budget>,
    one_way: bool,
    workers: Workers<S>,
    discard: fn(Store<S::State>),
    on_progress: Option<Box<dyn FnMut(Progress) + 'a>>,
}

impl<'a, S: Space> Search<'a, S> {
    /// A search on one thread, with no limits, that uses all that `space` says about itself.
    pub fn new(space: &'a S) -> Self {
        Self {
            space,
            limits: Limits::new(),
            budget: None,
            one_way: false,
            workers: Workers::one(),
            discard: drop,
            on_progress: None,
        }
    }

    /// Sets the move bound, the time and memory limits, and cancellation.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Searches from the starts only, even where the space has predecessors.
    pub fn one_way(mut self) -> Self {
        self.one_way = true;
        self
    }

    /// Expands large layers on `threads` threads. Lengths and counts do not depend on it; the
    /// choice among equally short paths may.
    pub fn threads(mut self, threads: usize) -> Self
    where
        S: Sync,
        S::State: Send + Sync,
    {
        self.workers = Workers::many(threads);
        self
    }

    /// Calls `report` on the calling thread after every layer.
    pub fn on_progress(mut self, report: impl FnMut(Progress) + 'a) -> Self {
        self.on_progress = Some(Box::new(report));
        self
    }

    /// Spends from `budget`, in place of any [`Limits`].
    pub(crate) fn within(mut self, budget: &'a Budget, max_moves: Option<u32>) -> Self
    where
        S::State: Send + 'static,
    {
        // If no thread can be had, the store is dropped here.
        self.discard = |store| _ = std::thread::Builder::new().spawn(|| drop(store));
        self.limits = Limits {
            max_moves,
            ..Limits::new()
        };
        self.budget = Some(budget);
        self
    }

    /// Finds a shortest path from any of `starts` to any of `goals`.
    ///
    /// Where the space has predecessors, both ends grow: the one with the smaller frontier, by a
    /// whole layer at a time, until they meet or either runs out of states.
    pub fn shortest(
        &mut self,
        starts: impl IntoIterator<Item = S::State>,
        goals: impl IntoIterator<Item = S::State>,
    ) -> Outcome<S::State> {
        let (starts, goals) = (Vec::from_iter(starts), Vec::from_iter(goals));
        self.run(&starts, &goals, None, |run| run.shortest())
    }

    /// Finds a shortest path from any of `starts` to a state that passes `is_goal`. With no goals
    /// to start from, this search is one-way.
    pub fn shortest_to(
        &mut self,
        starts: impl IntoIterator<Item = S::State>,
        is_goal: impl Fn(&S::State) -> bool + Sync,
    ) -> Outcome<S::State> {
        self.run(&Vec::from_iter(starts), &[], Some(&is_goal), |run| {
            run.shortest()
        })
    }

    /// Counts the states at each distance from `starts`, out to [`Limits::max_moves`] if that is
    /// set. Symmetric states count once, and the space's bounds are not used.
    pub fn count_layers(&mut self, starts: impl IntoIterator<Item = S::State>) -> Census {
        self.run(&Vec::from_iter(starts), &[], None, |run| run.count_layers())
    }

    fn run<Answer>(
        &mut self,
        starts: &[S::State],
        goals: &[S::State],
        is_goal: Option<GoalTest<'_, S::State>>,
        question: impl FnOnce(Run<'_, S>) -> Answer,
    ) -> Answer {
        let own_budget;
        let budget = match self.budget {
            Some(budget) => budget,
            None => {
                own_budget = Budget::new(&self.limits);
                &own_budget
            }
        };
        question(Run {
            space: self.space,
            budget,
            workers: &self.workers,
            discard: self.discard,
            max_moves: self.limits.max_moves,
            one_way: self.one_way,
            starts,
            goals,
            is_goal,
            report: &mut |progress| {
                self.on_progress
                    .iter_mut()
                    .for_each(|report| report(progress))
            },
            lower_bound: 0,
        })
    }
}
