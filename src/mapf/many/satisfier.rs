//! Asks a SAT solver whether some agents have a plan of just the lower bound's length. A refusal raises
//! the bound by one.
//!
//! Where agents are crowded or have little time to spare, that is far quicker than visiting positions.
//! It can never show that there is no plan.

use super::formula::Formula;
use super::method::{Desk, Method};
use super::rings::Rings;
use crate::limits::{Budget, Stop};
use crate::mapf::route::Route;
use crate::model::Proof;

pub(super) struct Satisfier<'a> {
    /// Agents by number, rising.
    group: Vec<usize>,
    /// With its horizon.
    formula: Option<(u32, Formula<'a>)>,
    rings: Rings,
}

/// Only for the group of all the agents.
impl<'a> Method<'a> for Satisfier<'a> {
    fn take_turn(&mut self, desk: &mut Desk<'a>, work: u64, budget: &Budget) -> Result<(), Stop> {
        let routes = self.ask(desk, work, budget)?;
        routes.map_or(Ok(()), |routes| desk.incumbent.offer(routes))
    }
}

impl<'a> Satisfier<'a> {
    pub fn new(group: Vec<usize>) -> Self {
        Self {
            group,
            formula: None,
            rings: Rings::default(),
        }
    }

    /// The group's routes. `None` if the bound has risen, or more work is needed.
    pub fn ask(
        &mut self,
        desk: &Desk<'a>,
        work: u64,
        budget: &Budget,
    ) -> Result<Option<Vec<Route>>, Stop> {
        let (instance, horizon) = (desk.instance, desk.incumbent.bound());
        budget.check()?;
        let kept = self.formula.take().filter(|kept| kept.0 == horizon);
        let members = Vec::from_iter(self.group.iter().map(|&agent| (agent, horizon)));
        let afresh = || Formula::new(instance, &members, &[], &self.rings, budget);
        let mut formula = kept.map_or_else(afresh, |kept| Ok(kept.1))?;
        match budget.for_work(work, |budget| formula.solve(&[], budget))? {
            None => {}
            Some(Some(_)) => {
                let (pieces, rings) = (self.group.clone(), self.rings.cells(&instance.graph));
                desk.incumbent
                    .raise_bound(horizon + 1, Proof::Formula { pieces, rings });
            }
            Some(None) => {
                let routes = Vec::from_iter(formula.routes());
                let known = self.rings.0.len();
                if self.rings.learn(instance.rules, &routes).is_none() {
                    return Ok(Some(routes));
                }
                formula.forbid_rings(&self.rings.0[known..])?;
            }
        }
        self.formula = Some((horizon, formula));
        Ok(None)
    }
}
