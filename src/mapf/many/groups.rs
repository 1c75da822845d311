//! Joint search over a conflicting group of agents, alone on the whole board.
//!
//! Taking agents away leaves any plan legal for the rest. So what a group needs, all the agents
//! need, and if a group has no plan there is none. A group of everyone settles the puzzle.

use std::collections::BTreeSet;

use super::method::{Desk, Method};
use super::negotiation::ConflictCounts;
use super::policy;
use super::satisfier::Satisfier;
use crate::limits::{Budget, Limits, Stop};
use crate::mapf::instance::Instance;
use crate::mapf::joint::{self, Distances};
use crate::mapf::route::{Route, drop_final_waits, routes_of};
use crate::mapf::small;
use crate::model::{Options, Proof};
use crate::search::Outcome;

/// Horizons, as steps beyond the bound so far. After these there is none, which can prove that
/// there is no plan.
const SLACKS: [u32; 5] = [0, 1, 4, 16, 64];

/// Agents by number, rising.
type Group = Vec<usize>;

/// Searches the groups that keep conflicting at the bound.
pub(super) struct Groups {
    /// Groups that are known to have a plan within the bound, which only rises.
    loose: BTreeSet<Group>,
    /// The last that the negotiation reported, kept for a search that has to be tried again.
    conflicts: ConflictCounts,
    /// What the next search may spend. It cannot be resumed, so this grows when it was too little.
    pub allowance: u64,
}

impl<'a> Method<'a> for Groups {
    fn take_turn(&mut self, desk: &mut Desk<'a>, _: u64, budget: &Budget) -> Result<(), Stop> {
        let latest = desk
            .at_bound
            .as_mut()
            .map(|attempt| attempt.negotiation.take_conflicts());
        if let Some(conflicts) = latest.filter(|conflicts| !conflicts.is_empty()) {
            self.conflicts = conflicts;
        }
        let mut routes = Vec::new();
        let ended = budget.for_work(self.allowance, |budget| {
            self.grow_group(desk, budget, &mut routes)
        });
        if ended == Ok(None) {
            self.allowance = policy::next_allowance(self.allowance);
        }
        // The group's own plan shows the negotiation a way through that it may never find by itself.
        if desk.at_bound.is_some() {
            let mut attempt = desk.take_at_bound(budget)?;
            routes
                .iter()
                .for_each(|(agent, route)| attempt.negotiation.adopt(*agent, route));
            desk.at_bound = Some(attempt);
        }
        ended.map(drop)
    }
}

/// Searches the group of all the agents. On a crowded board, that has fewer moves than any smaller one.
pub(super) struct Everyone {
    pub allowance: u64,
}

impl<'a> Method<'a> for Everyone {
    fn take_turn(&mut self, desk: &mut Desk<'a>, _: u64, budget: &Budget) -> Result<(), Stop> {
        let group = Vec::from_iter(0..desk.instance.agents.len());
        let ended = budget.for_work(self.allowance, |budget| solve(&group, desk, budget))?;
        self.allowance = policy::next_allowance(self.allowance);
        ended
            .flatten()
            .map_or(Ok(()), |routes| desk.incumbent.offer(routes))
    }
}

impl Groups {
    pub fn new() -> Self {
        Self {
            loose: BTreeSet::new(),
            conflicts: ConflictCounts::default(),
            allowance: policy::LEAST_TURN,
        }
    }

    /// Searches ever larger groups around the pair that conflicts most, until one raises the bound. Returns that
    /// group's routes, or else those of the largest group searched.
    fn grow_group(
        &mut self,
        desk: &Desk<'_>,
        budget: &Budget,
        routes: &mut Vec<(usize, Route)>,
    ) -> Result<(), Stop> {
        let (incumbent, count) = (desk.incumbent, desk.instance.agents.len());
        let conflicts = &self.conflicts;
        let worst = conflicts
            .iter()
            .max_by_key(|&(pair, conflicts)| (conflicts, pair));
        let mut group = vec![worst.map_or(0, |(pair, _)| pair[0].into())];
        // How often each agent has conflicted with the group.
        let mut ties = vec![0u64; count];
        let mut newest = group[0];
        let bound = incumbent.bound();
        while group.len() < count && incumbent.bound() == bound && !incumbent.is_settled() {
            budget.meter().spend((count + conflicts.len()) as u64)?;
            for (pair, &conflicts) in conflicts
                .iter()
                .filter(|(pair, _)| pair.contains(&(newest as u16)))
            {
                pair.iter()
                    .for_each(|&agent| ties[usize::from(agent)] += u64::from(conflicts));
            }
            let outsiders = (0..count).filter(|agent| group.binary_search(agent).is_err());
            newest = outsiders
                .max_by_key(|&agent| (ties[agent], desk.instance.agents[agent].distance))
                .unwrap_or(newest);
            // Like agents may take each other's goals, so they are searched together.
            let kinds = desk.instance.puzzle.kind_numbers();
            let joins = |agent: &usize| {
                [newest, group[0]]
                    .map(|member| kinds[member])
                    .contains(&kinds[*agent])
                    || group.binary_search(agent).is_ok()
            };
            group = (0..count).filter(joins).collect();
            if !self.loose.contains(&group)
                && let Some(found) = solve_soon(&group, desk, budget)?
            {
                if group.len() == count {
                    incumbent.offer(found.clone())?;
                }
                *routes = group.iter().copied().zip(found).collect();
                self.loose.insert(group.clone());
            }
        }
        Ok(())
    }
}

/// Like `solve`, but any plan within the bound will do. A SAT solver finds that sooner for four or more.
fn solve_soon(
    group: &[usize],
    desk: &Desk<'_>,
    budget: &Budget,
) -> Result<Option<Vec<Route>>, Stop> {
    let (mut satisfier, bound) = (Satisfier::new(group.to_vec()), desk.incumbent.bound());
    while group.len() > 3 && desk.incumbent.bound() == bound {
        if let Some(routes) = satisfier.ask(desk, 16 * policy::LEAST_TURN, budget)? {
            return Ok(Some(routes));
        }
    }
    solve(group, desk, budget)
}

/// The group's shortest plan, whose length becomes a bound. `None` if the puzzle is settled first.
pub(super) fn solve(
    group: &[usize],
    desk: &Desk<'_>,
    budget: &Budget,
) -> Result<Option<Vec<Route>>, Stop> {
    let (Instance { graph, agents, .. }, incumbent) = (desk.instance, desk.incumbent);
    let proof = || {
        if group.len() == agents.len() {
            Proof::Search
        } else {
            Proof::Group(group.to_vec())
        }
    };
    let Ok(puzzle) = desk.instance.puzzle.for_group(group) else {
        return Ok(None);
    };
    if let Some(finding) = small::solve(&puzzle, None, budget, desk.level) {
        match finding.lower_bound {
            Some(bound) => incumbent.raise_bound(bound, proof()),
            None => incumbent.refute(proof()),
        }
        return finding.stopped.map_or(
            Ok(finding.plan.map(|plan| routes_of(graph.grid(), &plan))),
            Err,
        );
    }

    // Distances prune little on a board that is mostly full.
    let mut slacks = SLACKS
        .into_iter()
        .filter(|_| 2 * group.len() <= graph.len());
    while !incumbent.is_settled() {
        budget.check()?;
        let horizon = slacks
            .next()
            .map(|slack| incumbent.bound().saturating_add(slack));
        // No group needs more than a plan that is known.
        let max_moves = horizon.into_iter().chain(incumbent.longest_wanted()).min();
        let options = Options::new().limits(Limits {
            max_moves,
            ..Limits::new()
        });
        let (mut lease, radius) = (budget.empty_lease(), max_moves.unwrap_or(u32::MAX));
        let reach = Distances::new(graph, &puzzle, radius, &mut lease, &mut budget.meter())?;
        match joint::search(graph, &puzzle, Some(&reach), &options, budget) {
            Outcome::Shortest(path) => {
                incumbent.raise_bound(path.len() as u32 - 1, proof());
                let mut routes: Vec<Route> = (0..group.len())
                    .map(|piece| path.iter().map(|nodes| nodes[piece]).collect())
                    .collect();
                routes.iter_mut().for_each(drop_final_waits);
                return Ok(Some(routes));
            }
            Outcome::Unsolvable => incumbent.refute(proof()),
            Outcome::OverMaxMoves { lower_bound } => incumbent.raise_bound(lower_bound, proof()),
            Outcome::Stopped {
                reason,
                lower_bound,
            } => {
                incumbent.raise_bound(lower_bound, proof());
                return Err(reason);
            }
        }
    }
    Ok(None)
}
