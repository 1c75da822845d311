//! Proofs of the least sum, by cores and hitting sets (as Davies and Bacchus, 2011, solve MaxSAT).
//!
//! A *core* gives a few agents a time each, by which they cannot all have arrived. So in any plan, one
//! of them is later. The least delays that satisfy all the cores are thus a lower bound. If the agents
//! can be routed within just those delays, that plan is optimal; if not, there is another core.

use std::collections::VecDeque;

use crate::limits::{Budget, Stop};
use crate::mapf::instance::Instance;
use crate::mapf::many::formula::{Formula, Limit};
use crate::mapf::many::method::{Desk, Method};
use crate::mapf::many::policy;
use crate::mapf::many::rings::Rings;
use crate::mapf::route::{Route, move_at};
use crate::mapf::rules::Rules;
use crate::model::SumArgument;
use crate::search::hitting_set::HittingSets;

/// Each try at widening a core may spend this, and as much again as it took to find the core.
const LEAST_EFFORT: u64 = 1 << 21;
const MAX_STRIDE: u32 = 16;

pub(in crate::mapf::many) struct Cores {
    cores: Vec<Vec<Limit>>,
    rings: Rings,
    /// How many of them the bound has taken in. It is renewed at least whenever they have doubled.
    counted: usize,
    hitting_sets: Option<HittingSets>,
    /// The horizon that `latest` was made for, and each agent's latest arrival.
    horizon: Option<u32>,
    latest: Vec<u32>,
    /// Invariant: those that are not empty arrive in time, and are free of conflicts.
    routes: Vec<Route>,
    /// The agents that have not yet been tried under `latest`.
    waiting: VecDeque<usize>,
    /// What the next step may spend. It cannot be resumed, so this grows when it was too little.
    allowance: u64,
}

impl<'a> Method<'a> for Cores {
    fn take_turn(&mut self, desk: &mut Desk<'a>, work: u64, budget: &Budget) -> Result<(), Stop> {
        while budget.work_spent() < work {
            let is_current = self.horizon == desk.incumbent.sum_horizon()
                && self.cores.len() <= 2 * self.counted;
            let step = budget.for_work(self.allowance, |budget| match self.waiting.front() {
                Some(&agent) if is_current => self
                    .place(agent, desk.instance, budget)
                    .map(|()| _ = self.waiting.pop_front()),
                _ => self.set_limits(desk, budget),
            });
            if step.inspect_err(|_| self.hitting_sets = None)?.is_none() {
                self.allowance *= 2;
                break;
            }
            if self.routes.iter().all(|route| !route.is_empty()) && !self.latest.is_empty() {
                return desk.incumbent.offer(self.routes.clone());
            }
            budget.check()?;
        }
        Ok(())
    }
}

impl Cores {
    pub fn new() -> Self {
        let (cores, latest, routes, waiting) = Default::default();
        Self {
            cores,
            rings: Rings::default(),
            counted: 0,
            hitting_sets: None,
            horizon: None,
            latest,
            routes,
            waiting,
            allowance: policy::MOST_TURN,
        }
    }

    /// Gives each agent the delay that it has in a least hitting set of the cores.
    fn set_limits(&mut self, desk: &Desk<'_>, budget: &Budget) -> Result<(), Stop> {
        let (agents, horizon) = (&desk.instance.agents, desk.incumbent.sum_horizon());
        let demand = |&(agent, latest): &Limit| {
            horizon
                .is_none_or(|horizon| latest < horizon)
                .then(|| (agent, latest + 1 - agents[agent].distance))
        };
        let demands = Vec::from_iter(
            self.cores
                .iter()
                .map(|core| core.iter().filter_map(demand).collect()),
        );
        let solver = self
            .hitting_sets
            .get_or_insert_with(|| HittingSets::new(budget));
        // The best plan satisfies every core, so there is always a hitting set.
        let delays = solver
            .least(demands, &mut budget.meter())?
            .unwrap_or_default();
        (self.horizon, self.latest) =
            (horizon, agents.iter().map(|agent| agent.distance).collect());
        delays
            .into_iter()
            .for_each(|(agent, delay)| self.latest[agent] += delay);
        self.counted = self.cores.len();
        let bound = self.latest.iter().map(|&latest| u64::from(latest)).sum();
        let (cores, rings) = (self.cores.clone(), self.rings.cells(&desk.instance.graph));
        desk.incumbent
            .raise_sum_bound(bound, SumArgument::Cores { cores, rings });

        self.routes.resize(agents.len(), Route::new());
        let late = self
            .routes
            .iter_mut()
            .zip(&self.latest)
            .filter(|(route, latest)| route.len() as u32 > **latest + 1);
        late.for_each(|(route, _)| route.clear());
        // Those that were waiting go first, so that every agent has its turn.
        let first = self.waiting.front().copied().unwrap_or(0);
        self.waiting = (first..agents.len())
            .chain(0..first)
            .filter(|&agent| self.routes[agent].is_empty())
            .collect();
        Ok(())
    }

    /// Routes `agent`, moving as few others as it can; or else finds a core.
    fn place(&mut self, agent: usize, instance: &Instance, budget: &Budget) -> Result<(), Stop> {
        let (mut members, mut outside) = (vec![(agent, self.latest[agent])], self.routes.clone());
        loop {
            let (mut formula, mut ignored) = (
                Formula::new(instance, &members, &outside, &self.rings, budget)?,
                Vec::new(),
            );
            while let Some(blame) = formula.solve(&ignored, budget)? {
                let Some(&outsider) = blame.outsiders.last() else {
                    let core = widen(
                        blame
                            .members
                            .into_iter()
                            .map(|member| members[member])
                            .collect(),
                        self.horizon,
                        &self.rings,
                        instance,
                        budget,
                    )?;
                    self.cores.push(core);
                    return Ok(());
                };
                ignored.push(outsider);
            }
            let routes = Vec::from_iter(formula.routes());
            ignored.retain(|&outsider| {
                routes
                    .iter()
                    .any(|route| conflict(instance.rules, route, &outside[outsider]))
            });
            if ignored.is_empty() {
                let mut together = outside.clone();
                members
                    .iter()
                    .zip(routes)
                    .for_each(|(&(member, _), route)| together[member] = route);
                let Some(ring) = self.rings.learn(instance.rules, &together) else {
                    self.routes = together;
                    return Ok(());
                };
                // A formula forbids a ring only to its members.
                ignored.extend(ring.into_iter().filter(|&agent| !outside[agent].is_empty()));
            }
            for outsider in ignored {
                outside[outsider].clear();
                members.push((outsider, self.latest[outsider]));
            }
        }
    }
}

fn conflict(rules: Rules, first: &[u32], second: &[u32]) -> bool {
    (1..first.len().max(second.len()))
        .any(|time| rules.conflict(move_at(first, time), move_at(second, time)))
}

/// Drops the agents that a core does not need, and makes the times of the others as late as they can be.
fn widen(
    mut core: Vec<Limit>,
    horizon: Option<u32>,
    rings: &Rings,
    instance: &Instance,
    budget: &Budget,
) -> Result<Vec<Limit>, Stop> {
    let effort = LEAST_EFFORT + budget.work_spent();
    let is_core = |limits: &[Limit]| -> Result<bool, Stop> {
        let blame = budget.for_work(effort, |budget| {
            Formula::new(instance, limits, &[], rings, budget)?.solve(&[], budget)
        })?;
        Ok(blame.flatten().is_some())
    };
    for index in (0..core.len()).rev() {
        let fewer = [&core[..index], &core[index + 1..]].concat();
        if fewer.len() >= 2 && is_core(&fewer)? {
            core = fewer;
        }
    }
    // Each agent's stride doubles until it fails, and then halves.
    let mut strides = vec![(1, true); core.len()];
    while strides.iter().any(|&(stride, _)| stride > 0) {
        for (index, (stride, is_rising)) in strides
            .iter_mut()
            .enumerate()
            .filter(|(_, (stride, _))| *stride > 0)
        {
            let before = core[index].1;
            core[index].1 = (before + *stride).min(horizon.unwrap_or(u32::MAX));
            if core[index].1 == before || !is_core(&core)? {
                (core[index].1, *is_rising) = (before, false);
            }
            *is_rising &= *stride < MAX_STRIDE;
            *stride = if *is_rising { 2 * *stride } else { *stride / 2 };
        }
    }
    core.sort_unstable();
    Ok(core)
}
