//! The rings that a formula forbids. There are too many to forbid them all, so these are the ones that a plan has tried.

use halfway_model::Cell;

use crate::problem::{Graph, Location, Problem, Route};

/// Each has its locations in the order in which its agents move, from the lowest.
#[derive(Default)]
pub struct Rings(pub Vec<Vec<Location>>);

impl Rings {
    /// Takes in the first ring in `routes` that the rules forbid, and returns its agents. Empty routes are skipped.
    pub fn learn(&mut self, problem: &Problem, routes: &[Route]) -> Option<Vec<usize>> {
        let Problem { graph, rules, .. } = problem;
        if !rules.forbids_rings() {
            return None;
        }
        let present = (0..routes.len()).filter(|&agent| !routes[agent].is_empty());
        let last = routes.iter().map(Vec::len).max()?;
        let (time, mut agents) = (1..last).find_map(|time| {
            let step = |agent: usize| graph.move_at(&routes[agent], time);
            let agent_on = |location| present.clone().find(|&agent| step(agent).from == location);
            let onward = |location| Some(step(agent_on(location)?).to);
            let first = present
                .clone()
                .find(|&agent| rules.closes_ring(step(agent), onward))?;
            let next = |&agent: &usize| agent_on(step(agent).to).filter(|&next| next != first);
            Some((
                time,
                Vec::from_iter(std::iter::successors(Some(first), next)),
            ))
        })?;
        let location_of = |&agent: &usize| graph.move_at(&routes[agent], time).from;
        let lowest = (0..agents.len()).min_by_key(|&place| location_of(&agents[place]))?;
        agents.rotate_left(lowest);
        let ring = agents.iter().map(location_of).collect();
        if !self.0.contains(&ring) {
            self.0.push(ring);
        }
        Some(agents)
    }

    pub fn cells(&self, graph: &Graph) -> Vec<Vec<Cell>> {
        let cells =
            |ring: &Vec<Location>| ring.iter().map(|&location| graph.cell(location)).collect();
        self.0.iter().map(cells).collect()
    }
}
