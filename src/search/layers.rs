//! Breadth-first search by whole layers, from one end or both.

use super::retrace::Retrace;
use super::space::has_predecessors;
use super::step::{GoalTest, Halt, Side, Step, Tally};
use super::store::{Store, Workers};
use super::{Census, Outcome, Progress, Space};
use crate::limits::{Budget, Stop};

const SLOW_TO_FREE: usize = 64 << 20;

/// One question put to a space.
pub(super) struct Run<'a, S: Space> {
    pub space: &'a S,
    pub budget: &'a Budget,
    pub workers: &'a Workers<S>,
    /// Frees a large store whose answer is overdue. That takes seconds, so it is best done on another thread.
    pub discard: fn(Store<S::State>),
    pub max_moves: Option<u32>,
    pub one_way: bool,
    pub starts: &'a [S::State],
    pub goals: &'a [S::State],
    pub is_goal: Option<GoalTest<'a, S::State>>,
    pub report: &'a mut dyn FnMut(Progress),
    /// Proved: no path is shorter.
    pub lower_bound: u32,
}

/// How a search within one horizon ended.
enum Attempt<State> {
    Found(Vec<State>),
    /// One side ran out of states, and had left none out.
    Exhausted,
    /// There is no path within the horizon.
    TooLong,
}

/// The newest layer of one side.
#[derive(Clone, Copy, Default)]
struct Frontier {
    depth: u32,
    size: u64,
    /// All the side's layers together.
    total: Tally,
}

impl<S: Space> Run<'_, S> {
    /// Searches within rising horizons where the space has a bound, and just once where it has
    /// none. A horizon that is too generous costs time only: the first meeting is still shortest.
    pub fn shortest(mut self) -> Outcome<S::State> {
        if self.starts.is_empty() || (self.goals.is_empty() && self.is_goal.is_none()) {
            return Outcome::Unsolvable;
        }
        let from_starts = self
            .starts
            .iter()
            .map(|start| self.space.moves_to_goal(start))
            .min();
        let from_goals = self
            .goals
            .iter()
            .map(|goal| self.space.moves_from_start(goal))
            .min();
        self.lower_bound = from_starts.max(from_goals).unwrap_or(0);
        let first_bound = self.lower_bound;
        let last_horizon = self.max_moves.unwrap_or(u32::MAX);
        let (mut slack, mut previous_cost) = (0u32, 0);
        while self.lower_bound <= last_horizon && self.lower_bound < u32::MAX {
            let horizon = self.lower_bound.saturating_add(slack).min(last_horizon);
            let states_before = self.budget.states();
            // A bound that is off by half prunes too little to pay for more attempts.
            match self.attempt(if slack < first_bound {
                Some(horizon)
            } else {
                self.max_moves
            }) {
                Ok(Attempt::Found(path)) => return Outcome::Shortest(path),
                Ok(Attempt::Exhausted) => return Outcome::Unsolvable,
                Ok(Attempt::TooLong) => {}
                Err(reason) => {
                    return Outcome::Stopped {
                        reason,
                        lower_bound: self.lower_bound,
                    };
                }
            }
            // Attempts must grow geometrically, or their sum would dwarf the last one.
            let cost = self.budget.states() - states_before;
            if cost < 2 * previous_cost {
                slack = slack.saturating_mul(2).saturating_add(1);
            }
            previous_cost = cost;
        }
        match self.max_moves {
            Some(_) => Outcome::OverMaxMoves {
                lower_bound: self.lower_bound,
            },
            // A bound of `u32::MAX` is how a space says "never".
            None => Outcome::Unsolvable,
        }
    }

    fn attempt(&mut self, horizon: Option<u32>) -> Result<Attempt<S::State>, Stop> {
        let mut store = Store::new(self.budget, true)?;
        let attempt = self.meet(&mut store, horizon);
        if self.budget.memory_peak() > SLOW_TO_FREE && self.budget.is_over() {
            (self.discard)(store);
        }
        attempt
    }

    /// Invariant: every path of at most `forward.depth + backward.depth` moves would have shown as
    /// a meeting. So the first meeting is a shortest path, wherever in its layer it is found.
    fn meet(
        &mut self,
        store: &mut Store<S::State>,
        horizon: Option<u32>,
    ) -> Result<Attempt<S::State>, Stop> {
        let mut frontiers = [Frontier::default(); 2];
        for (side, states) in [(Side::Backward, self.goals), (Side::Forward, self.starts)] {
            let mut tally = Tally::default();
            match store.seed(&self.step(side, 0, None), states, &mut tally) {
                Ok(()) => frontiers[side as usize].size = tally.added,
                Err(Halt::Met(state)) => return Ok(Attempt::Found(vec![state])),
                Err(Halt::Stopped(stop)) => return Err(stop),
            }
        }
        let two_way = !self.one_way
            && self
                .goals
                .first()
                .is_some_and(|goal| has_predecessors(self.space, goal));
        let mirrored = two_way
            && self
                .starts
                .first()
                .is_some_and(|start| self.space.mirror(start).is_some());
        loop {
            let [forward, backward] = frontiers;
            let covered = forward.depth + backward.depth;
            self.raise_bound(covered.saturating_add(1));
            if horizon.is_some_and(|horizon| covered >= horizon) {
                return Ok(Attempt::TooLong);
            }
            let goes_back = if mirrored {
                backward.depth < forward.depth
            } else {
                two_way && backward.size < forward.size
            };
            let side = if goes_back {
                Side::Backward
            } else {
                Side::Forward
            };
            let frontier = &mut frontiers[side as usize];
            frontier.depth += 1;
            let step = self.step(side, frontier.depth, horizon);
            // An image is as pruned as its source, and so runs out only when that does.
            let step = if mirrored && goes_back {
                Step {
                    reflects: true,
                    horizon: None,
                    ..step
                }
            } else {
                step
            };
            let (layer, growth) = self.grow(store, &step);
            frontier.size = layer.added;
            frontier.total.merge(layer);
            match growth {
                Ok(()) if frontier.size > 0 => {}
                Ok(()) => {
                    let Some(length) = frontier.total.shortest_pruned else {
                        return Ok(Attempt::Exhausted);
                    };
                    self.raise_bound(length);
                    return Ok(Attempt::TooLong);
                }
                Err(Halt::Met(state)) => {
                    let ends = [self.starts, self.goals];
                    let retrace = Retrace {
                        space: self.space,
                        budget: self.budget,
                        store,
                        ends,
                    };
                    return retrace
                        .path(state, frontiers.map(|frontier| frontier.depth))
                        .map(Attempt::Found);
                }
                Err(Halt::Stopped(stop)) => return Err(stop),
            }
        }
    }

    pub fn count_layers(mut self) -> Census {
        let mut layers = Vec::new();
        let mut store = match Store::new(self.budget, false) {
            Ok(store) => store,
            Err(stop) => {
                return Census {
                    layers,
                    is_complete: false,
                    stopped: Some(stop),
                };
            }
        };
        let mut layer = Tally::default();
        let mut growth = store.seed(&self.step(Side::Forward, 0, None), self.starts, &mut layer);
        while growth.is_ok() && layer.added > 0 {
            layers.push(layer.added);
            let depth = layers.len() as u32;
            self.raise_bound(depth);
            if self.max_moves.is_some_and(|max_moves| depth > max_moves) {
                break;
            }
            (layer, growth) = self.grow(&mut store, &self.step(Side::Forward, depth, None));
        }
        let stopped = if let Err(Halt::Stopped(stop)) = growth {
            Some(stop)
        } else {
            None
        };
        Census {
            layers,
            is_complete: stopped.is_none() && layer.added == 0,
            stopped,
        }
    }

    fn grow(
        &self,
        store: &mut Store<S::State>,
        step: &Step<'_, S>,
    ) -> (Tally, Result<(), Halt<S::State>>) {
        let mut tally = Tally::default();
        // A thin layer ends before its meter looks at the clock.
        let growth = self
            .budget
            .check()
            .map_err(Halt::from)
            .and_then(|()| store.grow(step, self.workers, &mut tally));
        self.budget.count_states(tally.added);
        (tally, growth)
    }

    fn step(&self, side: Side, depth: u32, horizon: Option<u32>) -> Step<'_, S> {
        Step {
            space: self.space,
            budget: self.budget,
            side,
            depth,
            horizon,
            is_goal: self.is_goal,
            reflects: false,
        }
    }

    fn raise_bound(&mut self, lower_bound: u32) {
        self.lower_bound = self.lower_bound.max(lower_bound);
        (self.report)(Progress {
            lower_bound: self.lower_bound,
            states: self.budget.states(),
            ..Progress::default()
        });
    }
}
