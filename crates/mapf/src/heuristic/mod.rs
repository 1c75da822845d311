//! A goal for each agent, and the distance to it from everywhere.

mod bit_bfs;
mod distance_table;
mod nearest;

pub use distance_table::DistanceTable;
use distance_table::Tables;
use halfway_model::MapfPuzzle;
use halfway_search::limits::{Budget, Lease, Limits, Meter, Stop, in_parallel};
pub use nearest::Nearest;

use crate::problem::{Graph, Location, Problem, Route, State, UNREACHABLE};

/// Fewer states than this are visited sooner than a thread starts.
const STATES_PER_THREAD: usize = 500_000;

pub struct Agent {
    pub start: State,
    /// Among like agents, this is only the goal that the planners have been given: no bound may rest on it.
    pub goal: Location,
    pub to_goal: DistanceTable,
}

impl Agent {
    /// From the start to the goal.
    #[inline(always)]
    pub fn distance(&self) -> u32 {
        self.to_goal.at_start
    }

    /// One shortest route, with no regard for the others.
    pub fn direct_route(&self, graph: &Graph) -> impl Iterator<Item = State> {
        std::iter::successors(Some(self.start), |&here| {
            let mut onward = graph.successors().neighbours(here).iter().copied();
            onward.find(|&next| self.to_goal.change(here, next) < 0)
        })
    }
}

/// A problem that is ready for the methods. (A *puzzle* is what the user gave, and a *problem* the same on a graph.)
pub struct Instance {
    pub problem: Problem,
    pub agents: Vec<Agent>,
    _leases: Vec<Lease>,
}

impl Instance {
    /// Each distance to one of `goals` is reported as it is found. If any is `None`, the instance is of no use.
    pub fn new(
        problem: Problem,
        goals: &[Location],
        threads: usize,
        on_distance: &(dyn Fn(usize, Option<u32>) + Sync),
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (count, mut shared_lease) = (goals.len(), budget.empty_lease());
        let threads =
            (threads.min(count * problem.graph.states().len() / STATES_PER_THREAD)).max(1);
        let tables = Tables::new(&problem.graph, &mut shared_lease)?;
        let prepare_part = |part: usize| {
            let (mut lease, mut meter) = (budget.empty_lease(), budget.meter());
            let mut builder = tables.builder(budget)?;
            let prepare = |number: usize| {
                let (start, goal) = (problem.starts[number], goals[number]);
                let to_goal = builder.table(start, goal, &mut lease, &mut meter)?;
                on_distance(number, to_goal.distance());
                Ok(Agent {
                    start,
                    goal,
                    to_goal,
                })
            };
            let numbers = count * part / threads..count * (part + 1) / threads;
            Ok((numbers.map(prepare).collect::<Result<Vec<_>, _>>()?, lease))
        };
        let parts = in_parallel(threads, budget, prepare_part).into_iter();
        let (parts, mut leases): (Vec<_>, Vec<_>) = parts.collect::<Result<_, Stop>>()?;
        leases.push(shared_lease);
        Ok(Self {
            problem,
            agents: parts.into_iter().flatten().collect(),
            _leases: leases,
        })
    }

    /// The instance whose goals are where `routes` end.
    pub fn of_routes(problem: Problem, routes: &[Route], budget: &Budget) -> Result<Self, Stop> {
        let goals = Vec::from_iter(routes.iter().filter_map(|it| problem.graph.end_of(it)));
        Self::new(problem, &goals, 1, &|_, _| (), budget)
    }

    #[inline(always)]
    pub fn graph(&self) -> &Graph {
        &self.problem.graph
    }

    /// The table that a bound on `agent` must use, if that is not its own: to any goal of its kind.
    pub fn table_of_kind(
        &self,
        agent: usize,
        lease: &mut Lease,
        meter: &mut Meter<'_>,
    ) -> Result<Option<DistanceTable>, Stop> {
        let Self { problem, .. } = self;
        let table = || {
            let (start, goals) = (problem.starts[agent], problem.goal_states(agent));
            DistanceTable::full(&problem.graph, start, &goals, lease, meter)
        };
        problem
            .kind_of(agent)
            .nth(1)
            .is_some()
            .then(table)
            .transpose()
    }

    /// Whether each of `routes` ends on the goal that its agent has been given.
    pub fn fits(&self, routes: &[Route]) -> bool {
        let ends = routes.iter().map(|route| self.graph().end_of(route));
        ends.eq(self.agents.iter().map(|agent| Some(agent.goal)))
    }

    pub fn sum_of_distances(&self) -> u64 {
        self.agents.iter().map(|it| u64::from(it.distance())).sum()
    }
}

/// The steps from each start to the nearest goal of its kind, with the board to itself, if there is a way.
pub fn distances(puzzle: &MapfPuzzle, limits: &Limits) -> Result<Vec<Option<u32>>, Stop> {
    let budget = Budget::new(limits);
    let (problem, mut lease) = (Problem::of(puzzle, &budget)?, budget.empty_lease());
    let (tables, mut meter) = (Tables::new(&problem.graph, &mut lease)?, budget.meter());
    let (mut builder, mut distances) = (tables.builder(&budget)?, vec![None; problem.agents()]);
    for agent in Problem::lone_agents(&problem.kinds) {
        let (start, goal) = (problem.starts[agent], problem.goals[agent]);
        distances[agent] = builder
            .table(start, goal, &mut lease.sibling(), &mut meter)?
            .distance();
    }
    for kind in problem.like_agents() {
        let goals = problem.goal_states(kind[0]);
        let steps =
            problem
                .graph
                .predecessors()
                .distances(&goals, &mut lease.sibling(), &mut meter)?;
        for agent in kind {
            distances[agent] =
                Some(steps[problem.starts[agent] as usize]).filter(|&it| it != UNREACHABLE);
        }
    }
    Ok(distances)
}
