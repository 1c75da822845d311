//! The rings that a formula forbids. There are too many to forbid them all, so these are the ones that a plan has tried.

use crate::board::{Cell, Graph, Node};
use crate::mapf::route::{Route, move_at};
use crate::mapf::rules::Rules;

/// Each has its nodes in the order in which its agents move, from the lowest.
#[derive(Default)]
pub(super) struct Rings(pub Vec<Vec<Node>>);

impl Rings {
    /// Takes in the first ring in `routes` that the rules forbid, and returns its agents. Empty routes are skipped.
    pub fn learn(&mut self, rules: Rules, routes: &[Route]) -> Option<Vec<usize>> {
        if rules != Rules::NoRotation {
            return None;
        }
        let present = (0..routes.len()).filter(|&agent| !routes[agent].is_empty());
        let last = routes.iter().map(Vec::len).max()?;
        let (time, mut agents) = (1..last).find_map(|time| {
            let step = |agent: usize| move_at(&routes[agent], time);
            let agent_on = |node| present.clone().find(|&agent| step(agent).from == node);
            let onward = |node| Some(step(agent_on(node)?).to);
            let first = present
                .clone()
                .find(|&agent| rules.closes_ring(step(agent), onward))?;
            let next = |&agent: &usize| agent_on(step(agent).to).filter(|&next| next != first);
            Some((
                time,
                Vec::from_iter(std::iter::successors(Some(first), next)),
            ))
        })?;
        let node_of = |&agent: &usize| routes[agent][time - 1];
        let lowest = (0..agents.len()).min_by_key(|&place| node_of(&agents[place]))?;
        agents.rotate_left(lowest);
        let ring = agents.iter().map(node_of).collect();
        if !self.0.contains(&ring) {
            self.0.push(ring);
        }
        Some(agents)
    }

    pub fn cells(&self, graph: &Graph) -> Vec<Vec<Cell>> {
        let cells = |ring: &Vec<Node>| ring.iter().map(|&node| graph.cell(node)).collect();
        self.0.iter().map(cells).collect()
    }
}
