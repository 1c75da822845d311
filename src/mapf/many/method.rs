//! What a method is: something that does a measured slice of work, and posts plans and bounds.

use fastrand::Rng;

use super::attempt::Attempt;
use super::incumbent::Incumbent;
use super::negotiation::Negotiation;
use super::policy::Cycles;
use super::routing::Strips;
use super::sum::{Crew, Hand};
use crate::board::simd::Level;
use crate::limits::{Budget, Stop};
use crate::mapf::instance::Instance;
use crate::mapf::route::Route;

pub(super) trait Method<'a> {
    /// Works for about `work` units. A stop frees the method's memory; a later turn begins afresh.
    fn take_turn(&mut self, desk: &mut Desk<'a>, work: u64, budget: &Budget) -> Result<(), Stop>;
}

/// A method whose tables are made at its first turn, and which a stop may leave half changed.
pub(super) trait Resumable<'a>: Sized {
    fn begin(desk: &mut Desk<'a>, budget: &Budget) -> Result<Self, Stop>;

    fn resume(&mut self, desk: &mut Desk<'a>, work: u64, budget: &Budget) -> Result<(), Stop>;
}

impl<'a, State: Resumable<'a>> Method<'a> for Option<State> {
    fn take_turn(&mut self, desk: &mut Desk<'a>, work: u64, budget: &Budget) -> Result<(), Stop> {
        let mut state = self.take().map_or_else(|| State::begin(desk, budget), Ok)?;
        state.resume(desk, work, budget)?;
        *self = Some(state);
        Ok(())
    }
}

/// What the methods of one thread share.
pub(super) struct Desk<'a> {
    pub instance: &'a Instance,
    pub incumbent: &'a Incumbent<'a>,
    /// `None` if they do not fit in memory.
    pub strips: Option<&'a Strips>,
    pub level: Level,
    pub rng: Rng,
    /// The negotiation at the lower bound. Other methods start from its routes and its conflicts.
    pub at_bound: Option<Attempt<'a>>,
    pub cycles: Cycles,
    /// Where two threads share the annealing.
    pub crew: Option<(&'a Crew, Hand)>,
}

impl<'a> Desk<'a> {
    /// The shortest horizon to negotiate for: the lower bound, unless a goal that was given out is farther. Once another thread has settled the puzzle, that is no horizon to work to.
    pub fn open_bound(&self, budget: &Budget) -> Result<u32, Stop> {
        let distances = self.instance.agents.iter().map(|agent| agent.distance);
        let bound = distances.fold(self.incumbent.bound(), u32::max);
        budget.check().map(|()| bound)
    }

    /// A negotiation that begins from `routes`, or else from the best plan.
    pub fn attempt(
        &mut self,
        horizon: u32,
        routes: Option<Vec<Route>>,
        budget: &Budget,
    ) -> Result<Attempt<'a>, Stop> {
        let best = self.incumbent.routes().unwrap_or_default();
        let (strips, routes) = (
            self.strips.ok_or(Stop::Memory)?,
            routes.as_ref().unwrap_or(&best),
        );
        Negotiation::new(
            self.instance,
            strips,
            horizon,
            routes,
            (self.level, self.rng.fork()),
            budget,
        )
        .map(Attempt::new)
    }

    /// Takes the negotiation at the bound, begun afresh from its routes if the bound has risen.
    pub fn take_at_bound(&mut self, budget: &Budget) -> Result<Attempt<'a>, Stop> {
        let bound = self.open_bound(budget)?;
        match self.at_bound.take() {
            Some(attempt) if attempt.negotiation.horizon() == bound => Ok(attempt),
            earlier => self.attempt(
                bound,
                earlier.map(|earlier| earlier.negotiation.routes()),
                budget,
            ),
        }
    }
}
