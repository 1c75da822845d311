//! Asks a SAT solver whether some agents have a plan of just the lower bound's length. A refusal raises
//! the bound by one.
//!
//! Where agents are crowded or have little time to spare, that is far quicker than visiting positions.
//! It can never show that there is no plan.

use super::formula::Formula;
use super::method::{Desk, Method};
use crate::board::Node;
use crate::limits::{Budget, Stop};
use crate::mapf::route::{Route, makespan, move_at};
use crate::mapf::rules::Rules;
use crate::model::Proof;

pub(super) struct Satisfier<'a> {
    /// Agents by number, rising.
    group: Vec<usize>,
    /// With its horizon.
    formula: Option<(u32, Formula<'a>)>,
    /// Rings are too many to forbid them all, so these are the ones that a plan has tried.
    rings: Vec<Vec<Node>>,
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
            rings: Vec::new(),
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
        let mut formula = match kept {
            Some((_, formula)) => formula,
            None => {
                let members = Vec::from_iter(self.group.iter().map(|&agent| (agent, horizon)));
                let mut formula = Formula::new(instance, &members, &[], budget)?;
                self.rings
                    .iter()
                    .try_for_each(|ring| formula.forbid_ring(ring))?;
                formula
            }
        };
        match budget.for_work(work, |budget| formula.solve(&[], budget))? {
            None => {}
            Some(Some(_)) => {
                let cells =
                    |ring: &Vec<Node>| ring.iter().map(|&node| instance.graph.cell(node)).collect();
                let (pieces, rings) = (self.group.clone(), self.rings.iter().map(cells).collect());
                desk.incumbent
                    .raise_bound(horizon + 1, Proof::Formula { pieces, rings });
            }
            Some(None) => {
                let routes = Vec::from_iter(formula.routes());
                let Some(ring) = first_ring(instance.rules, &routes) else {
                    return Ok(Some(routes));
                };
                formula.forbid_ring(&ring)?;
                self.rings.push(ring);
            }
        }
        self.formula = Some((horizon, formula));
        Ok(None)
    }
}

/// The nodes of a ring that the rules forbid, in the order in which its agents move.
fn first_ring(rules: Rules, routes: &[Route]) -> Option<Vec<Node>> {
    (1..=makespan(routes) as usize).find_map(|time| {
        let steps = routes.iter().map(|route| move_at(route, time));
        let onward = |node| Some(steps.clone().find(|step| step.from == node)?.to);
        let first = steps
            .clone()
            .find(|&step| rules.closes_ring(step, onward))?
            .from;
        Some(
            std::iter::successors(Some(first), |&node| {
                onward(node).filter(|&next| next != first)
            })
            .collect(),
        )
    })
}
