//! Breadth-first search by whole layers, from one end or both.

use super::retrace::Retrace;
use super::space::has_predecessors;
use super::step::{GoalTest, Halt, Side, Step, Tally};
use super::store::{Store, Visit, Workers};
use super::{Census, NoPath, Outcome, Progress, Space};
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
    pub guide: Option<Guide<'a, S::State>>,
    /// Proved: no path is shorter.
    pub lower_bound: u32,
}

/// A whole layer of a search for a shortest path.
pub struct Layer<'a, State> {
    pub side: Side,
    pub depth: u32,
    pub size: u64,
    /// Of this attempt, which began at depth 0. Only the paths within it are sure to cross the layer.
    pub horizon: Option<u32>,
    /// Shows each state to its argument.
    pub visit: &'a dyn Fn(Visit<'_, State>) -> Result<(), Stop>,
}

/// Sees each layer, and may sharpen the space's bounds for the rest of the attempt. It returns the
/// longest path that is still wanted, if it has come by one in some other way.
pub type Guide<'a, State> = &'a dyn Fn(&Layer<'_, State>) -> Result<Option<u32>, Stop>;

/// The store of a search whose ends have met.
pub(super) struct Meeting<State> {
    pub store: Store<State>,
    pub state: State,
    /// Of `state`, from each end.
    pub depths: [u32; 2],
    /// The side whose last layer the meeting cut short.
    pub unfinished: Side,
}

/// How a search within one horizon ended.
enum Attempt<State> {
    Met(State, [u32; 2], Side),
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
    pub fn shortest(mut self) -> Outcome<S::State> {
        let path = self.meeting().and_then(
            |Meeting {
                 store,
                 state,
                 depths,
                 ..
             }| {
                let retrace = Retrace {
                    space: self.space,
                    budget: self.budget,
                    store: &store,
                    ends: [self.starts, self.goals],
                };
                let path = retrace.path(state, depths);
                self.free(store);
                path.map_err(|reason| self.stopped(reason))
            },
        );
        match path {
            Ok(path) => Outcome::Shortest(path),
            Err(NoPath::Unsolvable) => Outcome::Unsolvable,
            Err(NoPath::OverMaxMoves { .. }) => Outcome::OverMaxMoves {
                lower_bound: self.lower_bound,
            },
            Err(NoPath::Stopped { reason, .. }) => Outcome::Stopped {
                reason,
                lower_bound: self.lower_bound,
            },
        }
    }

    pub fn has_ends(&self) -> bool {
        !self.starts.is_empty() && (!self.goals.is_empty() || self.is_goal.is_some())
    }

    pub fn is_two_way(&self) -> bool {
        !self.one_way
            && self
                .goals
                .first()
                .is_some_and(|goal| has_predecessors(self.space, goal))
    }

    pub fn stopped(&self, reason: Stop) -> NoPath {
        NoPath::Stopped {
            reason,
            lower_bound: self.lower_bound.into(),
        }
    }

    pub fn free(&self, store: Store<S::State>) {
        if self.budget.memory_peak() > SLOW_TO_FREE && self.budget.is_over() {
            (self.discard)(store);
        }
    }

    /// Searches within rising horizons where the space has a bound, and just once where it has
    /// none. A horizon that is too generous costs time only: the first meeting is still shortest.
    pub fn meeting(&mut self) -> Result<Meeting<S::State>, NoPath> {
        if !self.has_ends() {
            return Err(NoPath::Unsolvable);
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
        let (mut slack, mut previous_cost) = (0u32, 0);
        while self.lower_bound <= self.max_moves.unwrap_or(u32::MAX - 1) {
            // A bound that is off by half prunes too little to pay for more attempts.
            let horizon = (slack < first_bound).then(|| self.lower_bound.saturating_add(slack));
            let states_before = self.budget.states();
            let mut store = Store::new(self.budget, true).map_err(|reason| self.stopped(reason))?;
            let attempt = self.attempt(&mut store, horizon);
            if let Ok(Attempt::Met(state, depths, unfinished)) = attempt {
                return Ok(Meeting {
                    store,
                    state,
                    depths,
                    unfinished,
                });
            }
            self.free(store);
            if let Attempt::Exhausted = attempt.map_err(|reason| self.stopped(reason))? {
                return Err(NoPath::Unsolvable);
            }
            // Attempts must grow geometrically, or their sum would dwarf the last one.
            let cost = self.budget.states() - states_before;
            if cost < 2 * previous_cost {
                slack = slack.saturating_mul(2).saturating_add(1);
            }
            previous_cost = cost;
        }
        Err(match self.max_moves {
            Some(_) => NoPath::OverMaxMoves {
                lower_bound: self.lower_bound.into(),
            },
            // A bound of `u32::MAX` is how a space says "never".
            None => NoPath::Unsolvable,
        })
    }

    /// Invariant: every path of at most `forward.depth + backward.depth` moves would have shown as
    /// a meeting. So the first meeting is a shortest path, wherever in its layer it is found.
    fn attempt(
        &mut self,
        store: &mut Store<S::State>,
        mut horizon: Option<u32>,
    ) -> Result<Attempt<S::State>, Stop> {
        let (mut frontiers, two_way) = ([Frontier::default(); 2], self.is_two_way());
        for (side, states) in [(Side::Backward, self.goals), (Side::Forward, self.starts)] {
            let mut tally = Tally::default();
            let growth = store.seed(&self.step(side, 0, None), states, &mut tally);
            if two_way || side == Side::Forward {
                self.count_layer(side, &tally, &growth);
            }
            match growth {
                Ok(()) => frontiers[side as usize].size = tally.added,
                Err(Halt::Met(state)) => return Ok(Attempt::Met(state, [0; 2], side)),
                Err(Halt::Stopped(stop)) => return Err(stop),
            }
        }
        for side in [Side::Forward, Side::Backward] {
            self.consult_guide(store, side, &frontiers[side as usize], &mut horizon)?;
        }
        let mirrored = two_way
            && self
                .starts
                .first()
                .is_some_and(|start| self.space.mirror(start).is_some());
        loop {
            let [forward, backward] = frontiers;
            let covered = forward.depth + backward.depth;
            self.raise_bound(covered.saturating_add(1));
            if horizon.is_some_and(|horizon| self.lower_bound > horizon) {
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
            self.count_layer(side, &layer, &growth);
            frontier.size = layer.added;
            frontier.total.merge(layer);
            match growth {
                Ok(()) if frontier.size > 0 => {
                    self.consult_guide(store, side, frontier, &mut horizon)?
                }
                Ok(()) => {
                    let Some(length) = frontier.total.shortest_pruned else {
                        return Ok(Attempt::Exhausted);
                    };
                    self.raise_bound(length);
                    return Ok(Attempt::TooLong);
                }
                Err(Halt::Met(state)) => {
                    return Ok(Attempt::Met(
                        state,
                        frontiers.map(|frontier| frontier.depth),
                        side,
                    ));
                }
                Err(Halt::Stopped(stop)) => return Err(stop),
            }
        }
    }

    fn count_layer(&self, side: Side, layer: &Tally, growth: &Result<(), Halt<S::State>>) {
        let states = layer.added + u64::from(matches!(growth, Err(Halt::Met(_))));
        if states > 0 {
            self.budget.count_layer(side as usize, states);
        }
    }

    /// Shows a side's new frontier to any guide, and keeps `horizon` within the move bound.
    fn consult_guide(
        &mut self,
        store: &Store<S::State>,
        side: Side,
        frontier: &Frontier,
        horizon: &mut Option<u32>,
    ) -> Result<(), Stop> {
        let least = |first: Option<u32>, second: Option<u32>| first.into_iter().chain(second).min();
        if let Some(guide) = self.guide {
            let wanted = guide(&Layer {
                side,
                depth: frontier.depth,
                size: frontier.size,
                horizon: least(*horizon, self.max_moves),
                visit: &|visit| store.visit_layer(self.space, side, frontier.depth, visit),
            })?;
            self.max_moves = least(self.max_moves, wanted);
        }
        *horizon = least(*horizon, self.max_moves);
        Ok(())
    }

    /// Counts the layers, and shows `farthest` the states of the last, unless a limit comes first.
    pub fn count_layers(mut self, farthest: Option<Visit<'_, S::State>>) -> Census {
        let mut layers = Vec::new();
        let ended = Store::new(self.budget, false).and_then(|mut store| {
            let ended = self
                .exhaust(&mut store, &mut layers)
                .and_then(|is_complete| {
                    if let Some((visit, depth)) = farthest.zip(layers.len().checked_sub(1)) {
                        store.visit_layer(self.space, Side::Forward, depth as u32, visit)?;
                    }
                    Ok(is_complete)
                });
            self.free(store);
            ended
        });
        Census {
            layers,
            is_complete: ended == Ok(true),
            stopped: ended.err(),
        }
    }

    /// Returns whether the states ran out before the move bound came.
    fn exhaust(
        &mut self,
        store: &mut Store<S::State>,
        layers: &mut Vec<u64>,
    ) -> Result<bool, Stop> {
        let mut layer = Tally::default();
        let mut growth = store.seed(&self.step(Side::Forward, 0, None), self.starts, &mut layer);
        while growth.is_ok() && layer.added > 0 {
            layers.push(layer.added);
            let depth = layers.len() as u32;
            self.raise_bound(depth);
            if self.max_moves.is_some_and(|max_moves| depth > max_moves) {
                return Ok(false);
            }
            (layer, growth) = self.grow(store, &self.step(Side::Forward, depth, None));
        }
        if let Err(Halt::Stopped(stop)) = growth {
            Err(stop)
        } else {
            Ok(true)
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
            depth,
            horizon,
            is_goal: self.is_goal,
            ..Step::plain(self.space, self.budget, side)
        }
    }

    pub fn raise_bound(&mut self, lower_bound: u32) {
        self.lower_bound = self.lower_bound.max(lower_bound);
        (self.report)(Progress {
            lower_bound: self.lower_bound,
            states: self.budget.states(),
            ..Progress::default()
        });
    }
}
