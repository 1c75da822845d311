//! The exact search for the sum of costs: the engine's A*, over the states of all the agents together.
//!
//! An agent on its goal may *retire*, after which it never moves; each step costs 1 for each that has
//! not. It is the reference for the other methods.

use halfway_model::solving::SumArgument;
use halfway_search::guide::GuidedSearch;
use halfway_search::limits::{Budget, Stop};
use halfway_search::{NoPath, Search, Sink, Space};

use crate::heuristic::{DistanceTable, Instance};
use crate::method::{Allowance, Context, LEAST_SLICE, Method, Prospect};
use crate::problem::State;

/// With more, one configuration has too many successors.
const MAX_AGENTS: usize = 8;

pub struct JointAStar(Allowance);

impl JointAStar {
    pub fn new() -> Self {
        Self(Allowance(16 * LEAST_SLICE))
    }
}

impl<'a> Method<'a> for JointAStar {
    fn prospect(&self, context: &Context<'a>) -> Prospect {
        match context.instance.agents.len() {
            ..=MAX_AGENTS => Prospect::Prime,
            _ => Prospect::None,
        }
    }

    fn allowance(&self) -> u64 {
        self.0.0
    }

    fn take_turn(
        &mut self,
        context: &mut Context<'a>,
        _: u64,
        budget: &Budget,
    ) -> Result<(), Stop> {
        self.0
            .spend_on(budget, |budget| search(context, budget))
            .map(drop)
    }
}

/// Looks for a cheaper plan than the best, and posts what that proves.
fn search(context: &Context<'_>, budget: &Budget) -> Result<(), Stop> {
    let Context {
        instance,
        incumbent,
        ..
    } = *context;
    let (horizon, best) = (incumbent.sum_horizon(), incumbent.standing().sum);
    let (mut start, mut lease) = (Configuration::default(), budget.empty_lease());
    let of_kinds = (0..instance.agents.len())
        .map(|it| instance.table_of_kind(it, &mut lease, &mut budget.meter()));
    let of_kinds = of_kinds.collect::<Result<Vec<_>, _>>()?;
    let mut tables = Vec::new();
    for (number, (agent, of_kind)) in instance.agents.iter().zip(&of_kinds).enumerate() {
        tables.push(of_kind.as_ref().unwrap_or(&agent.to_goal));
        (start.states[number], start.distances[number]) = (agent.start, tables[number].at_start);
    }
    let most = best
        .map_or(u32::MAX, |best| u32::try_from(best).unwrap_or(u32::MAX))
        .saturating_sub(1);
    let space = Joint {
        instance,
        tables,
        horizon,
    };
    let is_goal = |configuration: &Configuration| configuration.distances == [0; MAX_AGENTS];
    let (bound, stop) = match Search::new(&space)
        .within(budget, Some(most))
        .cheapest_to([start], is_goal)
    {
        Ok((path, cost)) => {
            let steps = Vec::from_iter(path.iter().map(|it| &it.states[..instance.agents.len()]));
            (cost, context.offer(instance.graph().routes(&steps)).err())
        }
        Err(NoPath::Stopped {
            reason,
            lower_bound,
        }) => (lower_bound, Some(reason)),
        Err(_) => (u64::from(most) + 1, None),
    };
    incumbent.raise_sum_bound(bound, SumArgument::Search);
    stop.map_or(Ok(()), Err)
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Configuration {
    states: [State; MAX_AGENTS],
    /// From each of those to the nearest goal of its kind.
    distances: [u32; MAX_AGENTS],
    /// A bit for each agent.
    retired: u32,
    /// Always 0 where there is no horizon.
    time: u32,
}

struct Joint<'a> {
    instance: &'a Instance,
    tables: Vec<&'a DistanceTable>,
    horizon: Option<u32>,
}

impl Joint<'_> {
    /// Tries each move of `agent` and those after it. `next` holds the moves of those before, which cost `cost`.
    fn choose(
        &self,
        agent: usize,
        from: &Configuration,
        (next, cost): (Configuration, u32),
        sink: &mut impl Sink<Configuration>,
    ) {
        let Some(table) = self.tables.get(agent) else {
            return sink.push_costing(next, cost);
        };
        let (graph, rules) = (self.instance.graph(), self.instance.problem.rules);
        let (here, has_retired) = (from.states[agent], from.retired >> agent & 1 == 1);
        let moves = graph
            .successors()
            .moves(here)
            .iter()
            .filter(|_| !has_retired);
        let retiring = (from.distances[agent] == 0).then_some((here, true));
        for (to, retires) in moves.map(|&to| (to, false)).chain(retiring) {
            let (step, mut next) = (graph.step(here, to), next);
            (next.states[agent], next.distances[agent]) =
                (to, table.after(from.distances[agent], here, to));
            next.retired |= u32::from(retires) << agent;
            let earlier =
                (0..agent).map(|other| graph.step(from.states[other], next.states[other]));
            let onward = |location| Some(earlier.clone().find(|other| other.from == location)?.to);
            if self
                .horizon
                .is_none_or(|horizon| next.time + next.distances[agent] <= horizon)
                && !table.is_trap(to)
                && !earlier.clone().any(|other| rules.conflict(step, other))
                && !rules.closes_ring(step, onward)
                && !sink.is_stopped()
            {
                self.choose(agent + 1, from, (next, cost + u32::from(!retires)), sink);
            }
        }
    }
}

impl Space for Joint<'_> {
    type State = Configuration;

    fn successors(&self, configuration: &Configuration, sink: &mut impl Sink<Configuration>) {
        let time = configuration.time + u32::from(self.horizon.is_some());
        self.choose(
            0,
            configuration,
            (
                Configuration {
                    time,
                    ..*configuration
                },
                0,
            ),
            sink,
        );
    }

    fn cost_to_goal(&self, configuration: &Configuration) -> u64 {
        configuration.distances.iter().copied().map(u64::from).sum()
    }
}
