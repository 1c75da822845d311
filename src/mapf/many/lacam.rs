//! A quick and complete planner: lazy depth-first search over positions (LaCAM; Okumura, 2023).
//!
//! A position's first successor is whatever PIBT proposes. Each time the search comes back to it,
//! the moves of the first few agents are forced, counting through every combination for one agent,
//! then for two, and so on. So every successor comes up in the end, and running out is a proof.
//!
//! Where following is forbidden, it forbids only rotation and then spaces its plan out. The same
//! positions can be reached either way.

use std::collections::HashMap;
use std::rc::Rc;

use fastrand::Rng;
use foldhash::fast::FixedState;

use super::method::{Desk, Method};
use super::pibt::{AgentId, Pibt};
use crate::board::Node;
use crate::limits::{Budget, Lease, Stop};
use crate::mapf::instance::Instance;
use crate::mapf::route::{Route, drop_final_waits, space_out};
use crate::mapf::rules::Rules;
use crate::model::Proof;

/// The first search gets so many times the work of an easy plan.
const FIRST_SPELL: u64 = 4;
/// A position's bookkeeping, apart from its nodes and its order.
const POSITION_OVERHEAD: usize = 256;

/// Enough work for a plan that comes easily, given a lower bound on its length.
pub(super) fn easy_work(instance: &Instance, bound: u32) -> u64 {
    32 * instance.agents.len() as u64 * (10 * u64::from(bound) + 20)
}

/// Runs the search afresh with other random choices after each plan, and after ever longer spells
/// without one, since an early choice can leave a tangle that takes very long to undo.
#[derive(Default)]
pub(super) struct Planner<'a> {
    search: Option<Lacam<'a>>,
    work: u64,
    restarts: u32,
    pub plans_found: u32,
}

impl<'a> Method<'a> for Planner<'a> {
    fn take_turn(&mut self, desk: &mut Desk<'a>, work: u64, budget: &Budget) -> Result<(), Stop> {
        let mut search = self
            .search
            .take()
            .map_or_else(|| Lacam::new(desk.instance, desk.rng.fork(), budget), Ok)?;
        match search.run(work, budget)? {
            Search::Found(routes) => {
                drop(search);
                self.plans_found += 1;
                desk.incumbent.offer(routes)?;
            }
            Search::Exhausted => desk.incumbent.refute(Proof::Search),
            Search::Unfinished => {
                self.work += work;
                if self.work >> self.restarts
                    < FIRST_SPELL * easy_work(desk.instance, desk.incumbent.bound())
                {
                    self.search = Some(search);
                } else {
                    self.restarts += 1;
                }
            }
        }
        Ok(())
    }
}

pub(super) enum Search {
    Found(Vec<Route>),
    Exhausted,
    Unfinished,
}

pub(super) struct Lacam<'a> {
    instance: &'a Instance,
    pibt: Pibt<'a>,
    /// The kind that each goal is for. Empty where each agent has its own.
    owners: HashMap<Node, usize, FixedState>,
    positions: Vec<Position>,
    numbers: HashMap<Rc<[Node]>, usize, FixedState>,
    stack: Vec<usize>,
    rng: Rng,
    lease: Lease,
}

struct Position {
    nodes: Rc<[Node]>,
    /// By priority: those longest away from their goals first.
    order: Box<[AgentId]>,
    parent: Option<usize>,
    /// The next combination to force: for the first agents in order, which of their moves.
    forced: Vec<u8>,
    is_exhausted: bool,
}

impl<'a> Lacam<'a> {
    pub fn new(instance: &'a Instance, mut rng: Rng, budget: &Budget) -> Result<Self, Stop> {
        let mut lease = budget.empty_lease();
        let pibt = Pibt::new(instance, rng.fork(), &mut lease)?;
        let goals = instance.agents.iter().map(|agent| agent.goal);
        let owners = goals.zip(instance.puzzle.kind_numbers().iter().copied());
        let mut lacam = Self {
            instance,
            pibt,
            owners: owners.filter(|_| instance.has_like_agents).collect(),
            positions: Vec::new(),
            numbers: HashMap::default(),
            stack: Vec::new(),
            rng,
            lease,
        };
        let mut order: Box<[AgentId]> = (0..instance.agents.len() as AgentId).collect();
        order.sort_by_key(|&agent| std::cmp::Reverse(instance.agents[usize::from(agent)].distance));
        lacam.enter(
            instance.agents.iter().map(|agent| agent.start).collect(),
            order,
            None,
        )?;
        Ok(lacam)
    }

    /// Searches on for about `work` units.
    pub fn run(&mut self, work: u64, budget: &Budget) -> Result<Search, Stop> {
        let Instance { graph, agents, .. } = self.instance;
        let mut meter = budget.meter();
        let mut forced = Vec::new();
        while meter.spent() < work {
            let Some(&number) = self.stack.last() else {
                return Ok(Search::Exhausted);
            };
            let position = &mut self.positions[number];
            let kinds = self.instance.puzzle.kind_numbers();
            let is_home = |(agent, node): (usize, &Node)| {
                *node == agents[agent].goal || self.owners.get(node) == Some(&kinds[agent])
            };
            if position.nodes.iter().enumerate().all(is_home) {
                return self.routes_to(number, budget).map(Search::Found);
            }
            if position.is_exhausted {
                self.stack.pop();
                continue;
            }
            let moves_of =
                |rank: usize| graph.moves(position.nodes[usize::from(position.order[rank])]);
            forced.clear();
            // Each position starts its count at other moves, or waits would always come first.
            forced.extend(position.forced.iter().enumerate().map(|(rank, &digit)| {
                let moves = moves_of(rank);
                moves[(usize::from(digit) + number + rank) % moves.len()]
            }));
            match (0..forced.len())
                .rfind(|&rank| usize::from(position.forced[rank]) + 1 < moves_of(rank).len())
            {
                Some(rank) => {
                    position.forced[rank] += 1;
                    position.forced[rank + 1..].fill(0);
                }
                None if forced.len() == agents.len() => position.is_exhausted = true,
                None => position.forced = vec![0; forced.len() + 1],
            }
            if !self
                .pibt
                .step(&position.nodes, &position.order, &forced, &mut meter)?
            {
                continue;
            }
            budget.count_states(1);
            if let Some(&known) = self.numbers.get(&self.pibt.next[..]) {
                self.lease.reserve(&mut self.stack, 1)?;
                self.stack.push(known);
                continue;
            }
            let is_home = |agent: &&AgentId| {
                self.pibt.next[usize::from(**agent)] == agents[usize::from(**agent)].goal
            };
            let mut order = Vec::with_capacity(agents.len());
            order.extend(
                self.positions[number]
                    .order
                    .iter()
                    .filter(|agent| !is_home(agent)),
            );
            // The search has been here before, so these priorities lead in a circle.
            if !forced.is_empty() {
                self.rng.shuffle(&mut order);
            }
            order.extend(self.positions[0].order.iter().filter(is_home));
            self.enter(self.pibt.next[..].into(), order.into(), Some(number))?;
        }
        Ok(Search::Unfinished)
    }

    fn enter(
        &mut self,
        nodes: Rc<[Node]>,
        order: Box<[AgentId]>,
        parent: Option<usize>,
    ) -> Result<(), Stop> {
        self.lease
            .grow(size_of_val(&*nodes) + size_of_val(&*order) + POSITION_OVERHEAD)?;
        self.lease.reserve(&mut self.stack, 1)?;
        self.stack.push(self.positions.len());
        self.numbers.insert(Rc::clone(&nodes), self.positions.len());
        self.positions.push(Position {
            nodes,
            order,
            parent,
            forced: Vec::new(),
            is_exhausted: false,
        });
        Ok(())
    }

    fn routes_to(&mut self, last: usize, budget: &Budget) -> Result<Vec<Route>, Stop> {
        let mut path: Vec<usize> =
            std::iter::successors(Some(last), |&number| self.positions[number].parent).collect();
        path.reverse();
        let mut routes = self
            .instance
            .agents
            .iter()
            .map(|_| self.lease.vec(path.len()))
            .collect::<Result<Vec<Route>, _>>()?;
        // A few steps at a time, so that both sides of the transposition stay in the cache.
        for steps in path.chunks(16) {
            for (agent, route) in routes.iter_mut().enumerate() {
                route.extend(
                    steps
                        .iter()
                        .map(|&number| self.positions[number].nodes[agent]),
                );
            }
        }
        routes.iter_mut().for_each(drop_final_waits);
        match self.instance.rules {
            Rules::NoFollowing => space_out(&routes, &self.instance.graph, budget),
            _ => Ok(routes),
        }
    }
}
