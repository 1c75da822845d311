//! Exact search over a few agents, alone on the whole board.
//!
//! Taking agents away leaves any plan legal for the rest. So what a group needs, all the agents
//! need, and if a group has no plan there is none. A group of everyone settles the puzzle.

use std::collections::BTreeSet;

use super::repair::Feuds;
use super::scoreboard::Scoreboard;
use crate::board::Node;
use crate::board::simd::Level;
use crate::mapf::instance::{Instance, Route, drop_final_waits, routes_of};
use crate::mapf::joint::{self, Distances};
use crate::mapf::window;
use crate::model::{MapfPuzzle, Options, Proof};
use crate::search::{Budget, Limits, Outcome, Stop};

/// Deadlines, as steps beyond the bound so far. After these there is none, which can prove that
/// there is no plan.
const SLACKS: [u32; 5] = [0, 1, 4, 16, 64];

/// The most agents in a region for it to be searched before any of them has clashed.
const MAX_ENCLAVE: usize = 4;

/// Agents by number, rising.
type Group = Vec<usize>;

pub(super) struct Knots<'a> {
    instance: &'a Instance,
    level: Level,
    /// Groups that are known to have a plan within the bound, which only rises.
    loose: BTreeSet<Group>,
}

impl<'a> Knots<'a> {
    pub fn new(instance: &'a Instance, level: Level) -> Self {
        Self { instance, level, loose: BTreeSet::new() }
    }

    /// Searches each small group that has a region of the board to itself, such as a closed corridor.
    pub fn search_enclaves(&self, scoreboard: &Scoreboard<'_>, budget: &Budget) -> Result<(), Stop> {
        let Instance { graph, agents, .. } = self.instance;
        let mut lease = budget.empty_lease();
        let regions = graph.regions(&[], &mut lease, &mut budget.meter())?;
        let region_of = |&agent: &usize| regions[agents[agent].start as usize];
        let mut by_region = Vec::from_iter(0..agents.len());
        by_region.sort_by_key(region_of);
        for group in by_region.chunk_by(|first, second| region_of(first) == region_of(second)) {
            if (2..=MAX_ENCLAVE).contains(&group.len()) && group.len() < agents.len() && !scoreboard.is_settled() {
                self.solve(group, scoreboard, budget)?;
            }
        }
        Ok(())
    }

    /// Searches ever larger groups around the worst feud, until one raises the bound. Returns that
    /// group's routes, or else those of the largest group searched.
    pub fn untie(
        &mut self,
        feuds: &Feuds,
        scoreboard: &Scoreboard<'_>,
        budget: &Budget,
        routes: &mut Vec<(usize, Route)>,
    ) -> Result<(), Stop> {
        let count = self.instance.agents.len();
        let worst = feuds.iter().max_by_key(|&(pair, clashes)| (clashes, pair));
        let mut group = vec![worst.map_or(0, |(pair, _)| pair[0].into())];
        // How often each agent has clashed with the group.
        let mut ties = vec![0u64; count];
        let mut newest = group[0];
        let bound = scoreboard.bound();
        while group.len() < count && scoreboard.bound() == bound && !scoreboard.is_settled() {
            budget.meter().spend((count + feuds.len()) as u64)?;
            for (pair, &clashes) in feuds.iter().filter(|(pair, _)| pair.contains(&(newest as u16))) {
                pair.iter().for_each(|&agent| ties[usize::from(agent)] += u64::from(clashes));
            }
            let outsiders = (0..count).filter(|agent| group.binary_search(agent).is_err());
            newest =
                outsiders.max_by_key(|&agent| (ties[agent], self.instance.agents[agent].distance)).unwrap_or(newest);
            group.insert(group.partition_point(|&agent| agent < newest), newest);
            if !self.loose.contains(&group)
                && let Some(found) = self.solve(&group, scoreboard, budget)?
            {
                if group.len() == count {
                    scoreboard.offer(found.clone())?;
                }
                *routes = group.iter().copied().zip(found).collect();
                self.loose.insert(group.clone());
            }
        }
        Ok(())
    }

    /// The group's shortest plan, whose length becomes a bound. `None` if the puzzle is settled first.
    pub fn solve(
        &self,
        group: &[usize],
        scoreboard: &Scoreboard<'_>,
        budget: &Budget,
    ) -> Result<Option<Vec<Route>>, Stop> {
        let Instance { graph, agents, .. } = self.instance;
        let starts: Vec<Node> = group.iter().map(|&agent| agents[agent].start).collect();
        let goals: Vec<Node> = group.iter().map(|&agent| agents[agent].goal).collect();
        let proof = || if group.len() == agents.len() { Proof::Search } else { Proof::Group(group.to_vec()) };
        let cells = |nodes: &[Node]| nodes.iter().map(|&node| graph.cell(node)).collect();
        let puzzle = MapfPuzzle::new(graph.grid().clone(), cells(&starts), cells(&goals));
        if let Some(finding) = puzzle.ok().and_then(|puzzle| window::solve(&puzzle, None, budget, self.level)) {
            match finding.lower_bound {
                Some(bound) => scoreboard.raise_bound(bound, proof()),
                None => scoreboard.refute(proof()),
            }
            return finding.stopped.map_or(Ok(finding.plan.map(|plan| routes_of(graph, &plan))), Err);
        }

        let (mut lease, mut meter) = (budget.empty_lease(), budget.meter());
        let mut tables = |ends: &[Node]| {
            ends.iter().map(|&end| graph.distances(&[end], &mut lease, &mut meter)).collect::<Result<_, _>>()
        };
        let reach = Distances([tables(&goals)?, tables(&starts)?]);
        let mut slacks = SLACKS.into_iter();
        while !scoreboard.is_settled() {
            budget.check()?;
            let deadline = slacks.next().map(|slack| scoreboard.bound().saturating_add(slack));
            // No group needs more than a plan that is known.
            let max_moves = deadline.into_iter().chain(scoreboard.longest_wanted()).min();
            let options = Options::new().limits(Limits { max_moves, ..Limits::new() });
            match joint::search(graph, &starts, &goals, Some(&reach), &options, budget) {
                Outcome::Shortest(path) => {
                    scoreboard.raise_bound(path.len() as u32 - 1, proof());
                    let mut routes: Vec<Route> =
                        (0..group.len()).map(|piece| path.iter().map(|nodes| nodes[piece]).collect()).collect();
                    routes.iter_mut().for_each(drop_final_waits);
                    return Ok(Some(routes));
                }
                Outcome::Unsolvable => scoreboard.refute(proof()),
                Outcome::OverMaxMoves { lower_bound } => scoreboard.raise_bound(lower_bound, proof()),
                Outcome::Stopped { reason, lower_bound } => {
                    scoreboard.raise_bound(lower_bound, proof());
                    return Err(reason);
                }
            }
        }
        Ok(None)
    }
}
