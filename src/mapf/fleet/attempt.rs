//! A repair at one deadline, watched for whether it is still getting anywhere.

use super::repair::Repair;
use super::scoreboard::Scoreboard;
use crate::search::{Budget, Stop};

/// A repair has stalled when it has gone without a new best for as long as it took to reach its
/// best, and for this many reroutes for each agent that it began with.
const PATIENCE_PER_AGENT: u64 = 8;
/// Clashes among a few agents take some rounds to price themselves out, however few they are.
const LEAST_PATIENCE: u64 = 64;

pub(super) struct Attempt<'a> {
    pub repair: Repair<'a>,
    work: u64,
    fewest_unsettled: usize,
    /// Counts of reroutes.
    began: u64,
    last_gain: u64,
    patience: u64,
}

impl<'a> Attempt<'a> {
    pub fn new(repair: Repair<'a>) -> Self {
        let (began, patience) = (repair.reroutes(), LEAST_PATIENCE + PATIENCE_PER_AGENT * repair.unsettled() as u64);
        Self { repair, work: 0, fewest_unsettled: usize::MAX, began, last_gain: began, patience }
    }

    pub fn tightened(mut self, deadline: u32) -> Self {
        self.repair.tighten(deadline);
        Self::new(self.repair)
    }

    /// Offers the plan, if the repair comes to one.
    pub fn run(&mut self, work: u64, scoreboard: &Scoreboard<'_>, budget: &Budget) -> Result<(), Stop> {
        if self.repair.run(work, budget)? {
            scoreboard.offer(self.repair.routes())?;
        }
        self.work += work;
        if self.repair.unsettled() < self.fewest_unsettled {
            (self.fewest_unsettled, self.last_gain) = (self.repair.unsettled(), self.repair.reroutes());
        }
        Ok(())
    }

    pub fn work(&self) -> u64 {
        self.work
    }

    pub fn fewest_unsettled(&self) -> usize {
        self.fewest_unsettled
    }

    pub fn is_stalled(&self) -> bool {
        self.repair.reroutes() - self.last_gain > self.patience.max(self.last_gain - self.began)
    }
}
