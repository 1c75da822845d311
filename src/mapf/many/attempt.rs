//! A negotiation at one horizon, watched for whether it is still getting anywhere.

use super::incumbent::Incumbent;
use super::negotiation::Negotiation;
use super::policy::Headway;
use crate::limits::{Budget, Stop};

/// A negotiation has stalled when it has gone without a new best for as long as it took to reach its
/// best, and for this many reroutes for each agent.
const PATIENCE_PER_AGENT: u64 = 8;
/// Conflicts among a few agents take some rounds to price themselves out, however few they are.
const LEAST_PATIENCE: u64 = 32;

pub(super) struct Attempt<'a> {
    pub negotiation: Negotiation<'a>,
    work: u64,
    fewest_unsettled: usize,
    /// Counts of reroutes.
    began: u64,
    last_gain: u64,
}

impl<'a> Attempt<'a> {
    pub fn new(negotiation: Negotiation<'a>) -> Self {
        let began = negotiation.reroutes();
        Self {
            negotiation,
            work: 0,
            fewest_unsettled: usize::MAX,
            began,
            last_gain: began,
        }
    }

    pub fn tightened(mut self, horizon: u32) -> Self {
        self.negotiation.tighten(horizon);
        Self::new(self.negotiation)
    }

    /// Offers the plan, if the negotiation comes to one.
    pub fn run(
        &mut self,
        work: u64,
        incumbent: &Incumbent<'_>,
        budget: &Budget,
    ) -> Result<(), Stop> {
        if self.negotiation.run(work, budget)? {
            incumbent.offer(self.negotiation.routes())?;
        }
        self.work += work;
        if self.negotiation.unsettled() < self.fewest_unsettled {
            (self.fewest_unsettled, self.last_gain) =
                (self.negotiation.unsettled(), self.negotiation.reroutes());
        }
        Ok(())
    }

    pub fn headway(&self) -> Headway {
        Headway {
            work: self.work,
            fewest_unsettled: self.fewest_unsettled,
            is_stalled: self.is_stalled(),
            is_jammed: self.negotiation.is_jammed(),
        }
    }

    pub fn is_stalled(&self) -> bool {
        let patience = LEAST_PATIENCE + PATIENCE_PER_AGENT * self.negotiation.agents() as u64;
        self.negotiation.reroutes() - self.last_gain > patience.max(self.last_gain - self.began)
    }
}
