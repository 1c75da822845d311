//! One step of a search: what every store needs in order to grow one side by one layer.

use std::ops::ControlFlow;

use super::space::sealed::Sealed;
use super::{Sink, Space};
use crate::limits::{Budget, Meter, Stop};

/// Work charged for expanding a state, apart from what the space reports through its sink.
pub(super) const EXPANSION_WORK: u64 = 32;

/// The end from which a half of the search grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Forward,
    Backward,
}

impl Side {
    pub fn other(self) -> Self {
        match self {
            Self::Forward => Self::Backward,
            Self::Backward => Self::Forward,
        }
    }
}

/// A test for goals that cannot be listed.
pub(super) type GoalTest<'a, State> = &'a (dyn Fn(&State) -> bool + Sync);

type Accept<'a, State> = &'a mut dyn FnMut(State, &mut Tally) -> Result<(), Halt<State>>;

/// The making of one layer.
pub(super) struct Step<'a, S: Space> {
    pub space: &'a S,
    pub budget: &'a Budget,
    pub side: Side,
    /// The depth of the new layer.
    pub depth: u32,
    /// The longest path wanted; at least `depth`.
    pub horizon: Option<u32>,
    pub is_goal: Option<GoalTest<'a, S::State>>,
    /// Whether the layer is made as the mirror image of the other side's newest, and not by moves.
    pub reflects: bool,
}

/// Why a layer was left unfinished.
pub(super) enum Halt<State> {
    /// This state is a goal, or lies on the other side's frontier.
    Met(State),
    Stopped(Stop),
}

impl<State> From<Stop> for Halt<State> {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// What a step has added and what it has left out.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub added: u64,
    /// The neighbours generated, as counted by the hashed store.
    pub offered: u64,
    /// No path through a state that was left out is shorter than this.
    pub shortest_pruned: Option<u32>,
}

impl Tally {
    pub fn prune(&mut self, length: u32) {
        self.shortest_pruned = Some(
            self.shortest_pruned
                .map_or(length, |least| least.min(length)),
        );
    }

    pub fn merge(&mut self, other: Self) {
        self.added += other.added;
        self.offered += other.offered;
        if let Some(length) = other.shortest_pruned {
            self.prune(length);
        }
    }
}

impl<'a, S: Space> Step<'a, S> {
    /// A step that leaves nothing out, for a look at the neighbours of single states.
    pub fn plain(space: &'a S, budget: &'a Budget, side: Side) -> Self {
        Self {
            space,
            budget,
            side,
            depth: 0,
            horizon: None,
            is_goal: None,
            reflects: false,
        }
    }

    /// The first neighbour of `state` that passes `is_wanted`.
    pub fn find_neighbour(
        &self,
        state: &S::State,
        meter: &mut Meter<'_>,
        is_wanted: &mut dyn FnMut(&S::State) -> Result<bool, Stop>,
    ) -> Result<Option<S::State>, Stop> {
        let search = self.neighbours_out_of_line(
            state,
            meter,
            &mut Tally::default(),
            &mut |neighbour, _| match is_wanted(&neighbour)? {
                true => Err(Halt::Met(neighbour)),
                false => Ok(()),
            },
        );
        match search {
            Ok(()) => Ok(None),
            Err(Halt::Met(neighbour)) => Ok(Some(neighbour)),
            Err(Halt::Stopped(stop)) => Err(stop),
        }
    }

    /// The side and depth of the layer that the new one is made from.
    pub fn source(&self) -> (Side, u32) {
        if self.reflects {
            (self.side.other(), self.depth)
        } else {
            (self.side, self.depth - 1)
        }
    }

    /// Hands each neighbour of `state`, as it is, to `accept` until that or the budget says stop.
    #[inline(always)]
    pub fn neighbours<E: From<Stop>>(
        &self,
        state: &S::State,
        meter: &mut Meter<'_>,
        tally: &mut Tally,
        accept: impl FnMut(S::State, &mut Tally) -> Result<(), E>,
    ) -> Result<(), E> {
        meter.spend(EXPANSION_WORK)?;
        let mut sink = Relay {
            accept,
            tally,
            meter,
            flow: ControlFlow::Continue(()),
            moves_left: self.horizon.map(|horizon| horizon - self.depth),
            told_bound: false,
        };
        if self.reflects {
            sink.push_all(self.space.mirror(state));
        } else if self.side == Side::Forward {
            self.space.successors(state, &mut sink);
        } else {
            self.space.predecessors(state, &mut sink);
        }
        let Relay {
            flow, told_bound, ..
        } = sink;
        if let (true, Some(horizon)) = (told_bound, self.horizon) {
            tally.prune(horizon.saturating_add(1));
        }
        flow.break_value().map_or(Ok(()), Err)
    }

    /// The same, for callers that take little of the time: they share one copy of the space's moves.
    #[inline(never)]
    pub fn neighbours_out_of_line(
        &self,
        state: &S::State,
        meter: &mut Meter<'_>,
        tally: &mut Tally,
        accept: Accept<'_, S::State>,
    ) -> Result<(), Halt<S::State>> {
        self.neighbours(state, meter, tally, accept)
    }

    /// Decides whether a state that neither side has seen joins the layer.
    #[inline(always)]
    pub fn admits(&self, state: &S::State, tally: &mut Tally) -> Result<bool, Halt<S::State>> {
        if self.is_goal.is_some_and(|is_goal| is_goal(state)) {
            return Err(Halt::Met(state.clone()));
        }
        let Some(horizon) = self.horizon else {
            return Ok(true);
        };
        let length = self.depth.saturating_add(match self.side {
            Side::Forward => self.space.moves_to_goal(state),
            Side::Backward => self.space.moves_from_start(state),
        });
        if length > horizon {
            tally.prune(length);
        }
        Ok(length <= horizon)
    }
}

/// The sink that spaces see during a search.
struct Relay<'a, 'b, F, E> {
    accept: F,
    tally: &'a mut Tally,
    meter: &'a mut Meter<'b>,
    flow: ControlFlow<E>,
    moves_left: Option<u32>,
    told_bound: bool,
}

impl<F, E> Sealed for Relay<'_, '_, F, E> {
    fn withhold_bound(&mut self) {
        self.moves_left = None;
    }
}

impl<State, F: FnMut(State, &mut Tally) -> Result<(), E>, E: From<Stop>> Sink<State>
    for Relay<'_, '_, F, E>
{
    #[inline(always)]
    fn push(&mut self, state: State) {
        self.push_all([state]);
    }

    #[inline(always)]
    fn push_all(&mut self, states: impl IntoIterator<Item = State>) {
        if self.flow.is_continue() {
            let mut states = states.into_iter();
            // Nested iterators, which know no length, are a quarter quicker this way. Arrays are a sixth slower.
            if states.size_hint().1.is_none() {
                if let Err(halt) = states.try_for_each(
                    #[inline(always)]
                    |state| (self.accept)(state, self.tally),
                ) {
                    self.flow = ControlFlow::Break(halt);
                }
                return;
            }
            for state in states {
                if let Err(halt) = (self.accept)(state, self.tally) {
                    self.flow = ControlFlow::Break(halt);
                    return;
                }
            }
        }
    }

    #[inline(always)]
    fn is_stopped(&mut self) -> bool {
        if self.flow.is_continue()
            && let Err(stop) = self.meter.spend(4)
        {
            self.flow = ControlFlow::Break(stop.into());
        }
        self.flow.is_break()
    }

    fn moves_left(&mut self) -> Option<u32> {
        self.told_bound |= self.moves_left.is_some();
        self.moves_left
    }
}
