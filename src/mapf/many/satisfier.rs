//! Asks a SAT solver for a plan of just the lower bound's length. A refusal raises the bound by one.
//!
//! On a small crowded board, that is far quicker than visiting positions. It can never show that there is no plan.

use super::formula::Formula;
use super::method::{Desk, Method};
use crate::board::Node;
use crate::limits::{Budget, Stop};
use crate::mapf::route::{Route, makespan, move_at};
use crate::mapf::rules::Rules;
use crate::model::Proof;

#[derive(Default)]
pub(super) struct Satisfier<'a> {
    /// With its horizon.
    formula: Option<(u32, Formula<'a>)>,
    /// Rings are too many to forbid them all, so these are the ones that a plan has tried.
    rings: Vec<Vec<Node>>,
}

impl<'a> Method<'a> for Satisfier<'a> {
    fn take_turn(&mut self, desk: &mut Desk<'a>, work: u64, budget: &Budget) -> Result<(), Stop> {
        let (instance, incumbent, horizon) =
            (desk.instance, desk.incumbent, desk.incumbent.bound());
        budget.check()?;
        let mut formula = match self
            .formula
            .take()
            .filter(|&(made_for, _)| made_for == horizon)
        {
            Some((_, formula)) => formula,
            None => {
                let members =
                    Vec::from_iter((0..instance.agents.len()).map(|agent| (agent, horizon)));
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
                incumbent.raise_bound(
                    horizon + 1,
                    Proof::Formula {
                        rings: self.rings.iter().map(cells).collect(),
                    },
                );
            }
            Some(None) => {
                let routes = Vec::from_iter(formula.routes());
                let Some(ring) = first_ring(instance.rules, &routes) else {
                    return incumbent.offer(routes);
                };
                formula.forbid_ring(&ring)?;
                self.rings.push(ring);
            }
        }
        self.formula = Some((horizon, formula));
        Ok(())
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
