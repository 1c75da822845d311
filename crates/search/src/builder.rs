//! The entry point: settings for a search, and the questions it can answer.

use super::layers::{Guide, Run};
use super::step::GoalTest;
use super::store::{Store, Workers};
use super::{Census, Distances, NoPath, Outcome, Progress, ShortestPaths, Space};
use crate::limits::{Budget, Limits, Stop};

/// A search of a [`Space`]. See the [module](super) for an example.
#[must_use]
pub struct Search<'a, S: Space> {
    space: &'a S,
    limits: Limits,
    /// Set when the search is one part of a solver's work, whose clock already runs.
    budget: Option<&'a Budget>,
    one_way: bool,
    workers: Workers<S>,
    discard: fn(Store<S::State>),
    guide: Option<Guide<'a, S::State>>,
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
            guide: None,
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
    /// choice among equally short paths may. Searches by cost use one thread.
    pub fn threads(mut self, threads: usize) -> Self
    where
        S: Sync,
        S::State: Send + Sync,
    {
        self.workers = Workers::many(threads);
        self
    }

    /// Calls `report` on the calling thread after every layer, or now and then in a search by cost.
    pub fn on_progress(mut self, report: impl FnMut(Progress) + 'a) -> Self {
        self.on_progress = Some(Box::new(report));
        self
    }

    /// Finds a path of the fewest moves, whatever they cost, from any of `starts` to any of `goals`.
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

    /// Finds every shortest path from any of `starts` to any of `goals`, to count or to list.
    ///
    /// It is the search of [`shortest`](Self::shortest), and then holds each state that lies on such a path.
    ///
    /// ```
    /// use halfway_search::{Search, from_fn};
    ///
    /// let streets = from_fn(|&(x, y): &(u8, u8)| [(x + 1, y), (x, y + 1)]);
    /// let paths = Search::new(&streets).all_shortest([(0, 0)], [(2, 2)])?;
    /// assert_eq!((paths.length(), paths.count().to_u128()), (4, Some(6)));
    /// assert!(paths.iter().any(|path| path == [(0, 0), (1, 0), (1, 1), (2, 1), (2, 2)]));
    /// # Ok::<(), halfway_search::NoPath>(())
    /// ```
    pub fn all_shortest(
        &mut self,
        starts: impl IntoIterator<Item = S::State>,
        goals: impl IntoIterator<Item = S::State>,
    ) -> Result<ShortestPaths<S::State>, NoPath> {
        let (starts, goals) = (Vec::from_iter(starts), Vec::from_iter(goals));
        self.run(&starts, &goals, None, |run| run.all_shortest())
    }

    /// The same, to any state that passes `is_goal`.
    pub fn all_shortest_to(
        &mut self,
        starts: impl IntoIterator<Item = S::State>,
        is_goal: impl Fn(&S::State) -> bool + Sync,
    ) -> Result<ShortestPaths<S::State>, NoPath> {
        self.run(&Vec::from_iter(starts), &[], Some(&is_goal), |run| {
            run.all_shortest()
        })
    }

    /// Finds a path of least cost from any of `starts` to any of `goals`, and that cost.
    ///
    /// It is Dijkstra's algorithm, or A* where the space has a [`cost_to_goal`](Space::cost_to_goal), and
    /// runs from both ends where the space has predecessors. [`Limits::max_moves`] bounds the cost.
    ///
    /// ```
    /// use halfway_search::{Move, Search, from_moves};
    ///
    /// let fares = from_moves(|&stop: &u32| {
    ///     [Move::to(stop + 1).costing(2).named("bus"), Move::to(stop + 5).costing(7).named("train")]
    /// });
    /// let (path, cost) = Search::new(&fares).cheapest([0], [6])?;
    /// assert_eq!(cost, 9);
    /// assert_eq!(fares.moves_along(&path), Some(vec!["bus", "train"]));
    /// # Ok::<(), halfway_search::NoPath>(())
    /// ```
    pub fn cheapest(
        &mut self,
        starts: impl IntoIterator<Item = S::State>,
        goals: impl IntoIterator<Item = S::State>,
    ) -> Result<(Vec<S::State>, u64), NoPath> {
        let (starts, goals) = (Vec::from_iter(starts), Vec::from_iter(goals));
        self.run(&starts, &goals, None, |run| run.cheapest())
    }

    /// The same, to any state that passes `is_goal`. With no goals to start from, this search is one-way.
    pub fn cheapest_to(
        &mut self,
        starts: impl IntoIterator<Item = S::State>,
        is_goal: impl Fn(&S::State) -> bool + Sync,
    ) -> Result<(Vec<S::State>, u64), NoPath> {
        self.run(&Vec::from_iter(starts), &[], Some(&is_goal), |run| {
            run.cheapest()
        })
    }

    /// Finds the least cost from `starts` to every state that they reach, out to a cost of
    /// [`Limits::max_moves`] if that is set. Where moves have no costs of their own, that is the fewest moves.
    pub fn distances(
        &mut self,
        starts: impl IntoIterator<Item = S::State>,
    ) -> Result<Distances<'a, S>, Stop> {
        let table = self.run(&Vec::from_iter(starts), &[], None, |run| run.distances())?;
        Ok(Distances::new(self.space, table))
    }

    /// Finds the states that are the most moves from `starts`, and that number, which is at most any
    /// [`Limits::max_moves`]. Symmetric states come once. It holds no more than [`count_layers`](Self::count_layers) and the answer.
    pub fn farthest(
        &mut self,
        starts: impl IntoIterator<Item = S::State>,
    ) -> Result<(Vec<S::State>, u32), Stop> {
        self.run(&Vec::from_iter(starts), &[], None, |run| {
            let (space, mut lease, mut states) = (run.space, run.budget.empty_lease(), Vec::new());
            let census = run.count_layers(Some(&mut |state| {
                lease.grow(space.heap_bytes(state))?;
                lease.reserve(&mut states, 1)?;
                states.push(state.clone());
                Ok(())
            }));
            census.stopped.map_or(
                Ok((states, census.layers.len().saturating_sub(1) as u32)),
                Err,
            )
        })
    }

    /// Counts the states at each distance from `starts`, out to [`Limits::max_moves`] if that is
    /// set. Symmetric states count once, and the space's bounds are not used.
    pub fn count_layers(&mut self, starts: impl IntoIterator<Item = S::State>) -> Census {
        self.run(&Vec::from_iter(starts), &[], None, |run| {
            run.count_layers(None)
        })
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
            guide: self.guide,
            lower_bound: 0,
        })
    }
}

/// A [`Search`] as one part of a larger solver.
#[easy_ext::ext(GuidedSearch)]
pub impl<'a, S: Space> Search<'a, S> {
    /// Spends from `budget`, in place of any [`Limits`].
    fn within(mut self, budget: &'a Budget, max_moves: Option<u32>) -> Self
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

    /// Shows `guide` each layer, for it to lower the bound on moves.
    fn guided_by(mut self, guide: Guide<'a, S::State>) -> Self {
        self.guide = Some(guide);
        self
    }
}
