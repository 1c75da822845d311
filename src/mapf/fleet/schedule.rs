//! Shares the work among the methods.
//!
//! Turns are measured in work and not by the clock, so that on one thread a seed always gives the
//! same plan. Each further thread runs the planners again, with other random choices.

use fastrand::Rng;

use super::attempt::Attempt;
use super::bottleneck;
use super::knot::Knots;
use super::lacam::{Lacam, Search};
use super::repair::{Repair, Strips};
use super::scoreboard::Scoreboard;
use crate::board::simd::Level;
use crate::mapf::instance::{Instance, Route};
use crate::mapf::parallel::in_parallel;
use crate::model::{Options, Proof};
use crate::search::{Budget, Cancel, Stop};

/// A turn is a fraction of the work so far, within these limits: from microseconds to milliseconds.
const TURN_WORK: (u64, u64) = (1 << 13, 1 << 22);
/// Repair at the bound settles most puzzles, so it starts with about half a second to itself.
const HEAD_START: u64 = 1 << 27;
/// With so few agents still in clashes, they may be a knot that needs more time than the bound.
const FEW_AGENTS: usize = 12;
/// Where repair does not fit in memory, the quick planner is run this often instead.
const PLANNER_RUNS: u32 = 16;
/// A smaller puzzle, in agents times steps, is not worth more threads.
const LEAST_SIZE_FOR_THREADS: usize = 2000;

#[derive(Clone, Copy, PartialEq)]
enum Method {
    /// `lacam`, until there is a plan.
    Planner,
    /// `repair`, with the lower bound as its deadline.
    AtBound,
    /// `repair`, with a deadline between the bound and the best plan.
    Between,
    /// `knot`, on the agents that keep clashing at the bound.
    Knots,
}

const METHODS: [Method; 4] = [Method::Planner, Method::AtBound, Method::Between, Method::Knots];

pub(super) fn threads_for(instance: &Instance, options: &Options) -> usize {
    let longest = instance.agents.iter().map(|agent| agent.distance as usize).max().unwrap_or(0);
    if instance.agents.len() * longest < LEAST_SIZE_FOR_THREADS { 1 } else { options.threads }
}

/// Runs until the puzzle is settled, which shows as a stop, or until a limit.
pub(super) fn run(
    instance: &Instance,
    scoreboard: &Scoreboard<'_>,
    options: &Options,
    level: Level,
    budget: &Budget,
) -> Stop {
    let strips = Strips::new(&instance.graph, budget).ok();
    let threads = threads_for(instance, options);
    let dismissed = Cancel::new();
    let work = |thread: usize| {
        let schedule = Schedule {
            instance,
            strips: strips.as_ref(),
            scoreboard,
            level,
            role: if thread > 0 { Role::Helper } else { Role::Leader { has_helpers: threads > 1 } },
            dismissed: &dismissed,
            has_time_limit: options.limits.time.is_some(),
            rng: Rng::with_seed(options.seed.wrapping_add((thread as u64) << 32)),
            planner: None,
            planner_runs: 0,
            at_bound: None,
            between: None,
            has_cut: false,
            out_of_reach: 0,
            knots: Knots::new(instance, level),
            knot_work: TURN_WORK.0,

            credits: [0; METHODS.len()],
            memory_failures: [0; METHODS.len()],
        };
        let _even_on_panic = (thread == 0).then(|| Dismissal(&dismissed));
        schedule.run(&budget.share(u64::MAX))
    };
    in_parallel(threads, work)[0]
}

/// Sends the helpers away when dropped.
struct Dismissal<'a>(&'a Cancel);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Leader {
        has_helpers: bool,
    },
    /// Only looks for plans, and leaves once memory is short.
    Helper,
}

struct Schedule<'a> {
    instance: &'a Instance,
    strips: Option<&'a Strips>,
    scoreboard: &'a Scoreboard<'a>,
    level: Level,
    role: Role,
    /// Sends the helpers away.
    dismissed: &'a Cancel,
    has_time_limit: bool,
    rng: Rng,
    planner: Option<Lacam<'a>>,
    planner_runs: u32,
    at_bound: Option<Attempt<'a>>,
    between: Option<Attempt<'a>>,
    has_cut: bool,
    /// The last deadline at which repair was given up. It steers the next one, and proves nothing.
    out_of_reach: u32,
    knots: Knots<'a>,
    /// What the next exact search may spend. It cannot be resumed, so this grows when too little.
    knot_work: u64,

    /// By method: the work that it is owed.
    credits: [i64; METHODS.len()],
    /// By method. After one it tries again, since others may have freed memory; after two it does not.
    memory_failures: [u8; METHODS.len()],
}

impl<'a> Schedule<'a> {
    fn run(mut self, budget: &Budget) -> Stop {
        let mut outcome = self.open(budget);
        let mut work_done = budget.work_spent();
        loop {
            if let Err(stop) = budget.check() {
                return stop;
            }
            if outcome.is_err() {
                self.dismissed.cancel();
            }
            let weights = METHODS.map(|method| self.weight(method));
            let owed = |&method: &Method| {
                self.credits[method as usize]
                    - if method == Method::Knots && self.instance.agents.len() > FEW_AGENTS {
                        self.knot_work as i64
                    } else {
                        0
                    }
            };
            let next = METHODS.into_iter().filter(|&method| weights[method as usize] > 0).max_by_key(owed);
            let Some(method) = next.filter(|_| !self.should_give_up(budget)) else { return Stop::Memory };

            let turn = budget.share(if method == Method::Knots { self.knot_work } else { u64::MAX });
            outcome = self.take_turn(method, (work_done / 8).clamp(TURN_WORK.0, TURN_WORK.1), &turn);
            self.memory_failures[method as usize] += u8::from(outcome.is_err());
            let spent = turn.work_spent().max(1 << 10) as i64;
            work_done += spent as u64;
            let total: i64 = weights.iter().sum();
            self.credits.iter_mut().zip(weights).for_each(|(credit, weight)| *credit += spent * weight / total);
            self.credits[method as usize] -= spent;
            self.scoreboard.report_progress();
        }
    }

    /// A first plan if one comes easily, and then the bounds that are cheap.
    fn open(&mut self, budget: &Budget) -> Result<(), Stop> {
        let easy_steps = 10 * u64::from(self.scoreboard.bound()) + 20;
        self.plan(32 * self.instance.agents.len() as u64 * easy_steps, budget)?;
        budget.check()?;
        if self.role != Role::Helper {
            bottleneck::raise_bound(self.instance, self.scoreboard, budget)?;
            // Left unfinished, these come up again through their clashes.
            let _ = self
                .knots
                .search_enclaves(self.scoreboard, &budget.share(TURN_WORK.1 + 32 * self.instance.graph.len() as u64));
        }
        Ok(())
    }

    /// The method's share of the work as things stand; 0 if it has nothing to do.
    fn weight(&self, method: Method) -> i64 {
        let at_bound = self.at_bound.as_ref();
        let is_hopeful = !at_bound.is_some_and(Attempt::is_stalled);
        let has_head_start =
            is_hopeful && self.can_run(Method::AtBound) && at_bound.is_none_or(|attempt| attempt.work() < HEAD_START);
        let is_close = at_bound.is_some_and(|attempt| attempt.fewest_unsettled() <= FEW_AGENTS);
        match method {
            _ if !self.can_run(method) => 0,
            Method::Planner if self.scoreboard.length().is_none() => 32,
            Method::Planner => i64::from(!self.can_run(Method::AtBound) && self.planner_runs < PLANNER_RUNS) * 32,
            Method::AtBound if is_hopeful && is_close => 32,
            Method::AtBound if is_hopeful => 12,
            Method::Between if self.scoreboard.longest_wanted() == Some(self.scoreboard.bound()) => 0,
            Method::Between if self.role == Role::Helper => 16,
            Method::Between if has_head_start || (is_hopeful && self.role == (Role::Leader { has_helpers: true })) => 0,
            Method::Between => 32,
            Method::Knots if self.role == Role::Helper || has_head_start || self.instance.agents.len() < 2 => 0,
            Method::Knots if self.instance.agents.len() <= FEW_AGENTS => 128,
            Method::AtBound | Method::Knots if is_close => 8,
            Method::AtBound | Method::Knots => 1,
        }
    }

    fn can_run(&self, method: Method) -> bool {
        self.memory_failures[method as usize] < 2
    }

    /// Only exact search is sure to end. Once it is out of memory, a search with no time limit ends
    /// when it has long gained nothing.
    fn should_give_up(&self, budget: &Budget) -> bool {
        match self.role {
            Role::Helper => self.dismissed.is_cancelled(),
            Role::Leader { .. } => {
                let is_fruitless = budget.work_done() / 4 > self.scoreboard.work_at_last_gain().max(HEAD_START);
                !self.has_time_limit && !self.can_run(Method::Knots) && is_fruitless
            }
        }
    }

    fn take_turn(&mut self, method: Method, work: u64, budget: &Budget) -> Result<(), Stop> {
        match method {
            Method::Planner => self.plan(work, budget),
            Method::AtBound => self.repair_at_bound(work, budget),
            Method::Between => self.repair_between(work, budget),
            Method::Knots => self.untie_knots(budget),
        }
    }

    // Each method's state is taken for its turn, so that a stop drops it and frees its memory.

    fn plan(&mut self, work: u64, budget: &Budget) -> Result<(), Stop> {
        let mut planner = self.planner.take().map_or_else(|| Lacam::new(self.instance, self.rng.fork(), budget), Ok)?;
        match planner.run(work, budget)? {
            Search::Found(routes) => {
                drop(planner);
                self.planner_runs += 1;
                self.scoreboard.offer(routes)?;
            }
            Search::Exhausted => self.scoreboard.refute(Proof::Search),
            Search::Unfinished => self.planner = Some(planner),
        }
        Ok(())
    }

    /// The lower bound. Once another thread has settled the puzzle, that is no deadline to work to.
    fn open_bound(&self, budget: &Budget) -> Result<u32, Stop> {
        let bound = self.scoreboard.bound();
        budget.check().map(|()| bound)
    }

    fn repair_at_bound(&mut self, work: u64, budget: &Budget) -> Result<(), Stop> {
        let bound = self.open_bound(budget)?;
        let mut attempt = match self.at_bound.take() {
            Some(attempt) if attempt.repair.deadline() == bound => attempt,
            earlier => self.attempt(bound, earlier.map(|earlier| earlier.repair.routes()), budget)?,
        };
        attempt.run(work, self.scoreboard, budget)?;
        self.at_bound = Some(attempt);
        Ok(())
    }

    fn repair_between(&mut self, work: u64, budget: &Budget) -> Result<(), Stop> {
        let bound = self.open_bound(budget)?;
        let longest = self.scoreboard.longest_wanted().unwrap_or(u32::MAX).max(bound);
        let too_short = self.out_of_reach.clamp(bound, longest);
        let mut attempt = match self.between.take() {
            // First a small cut from the planner's plan, which is quick and sure to succeed.
            None if !self.has_cut && self.scoreboard.length().is_some() => {
                self.has_cut = true;
                self.attempt(longest - (longest - bound) / 8, None, budget)?
            }
            Some(attempt) if attempt.repair.deadline() == longest => attempt,
            Some(attempt) if (bound..longest).contains(&attempt.repair.deadline()) && !attempt.is_stalled() => attempt,
            Some(attempt) if attempt.repair.deadline() > longest && longest - too_short <= too_short / 2 => {
                attempt.tightened(too_short + (longest - too_short).div_ceil(3))
            }
            // More time for routes that are already nearly agreed. That is far quicker than coming
            // down from a long plan, since a short deadline leaves less to search.
            earlier => {
                let earlier = earlier.filter(|attempt| attempt.repair.deadline() < longest);
                let nearly = earlier.as_ref().or(self.at_bound.as_ref()).map(|attempt| &attempt.repair);
                let too_short = nearly.map_or(bound, Repair::deadline).clamp(bound, longest);
                let routes = nearly.map(Repair::routes);
                drop(earlier);
                self.out_of_reach = too_short;
                self.attempt(too_short + (too_short / 8 + 1).min((longest - too_short).div_ceil(2)), routes, budget)?
            }
        };
        attempt.run(work, self.scoreboard, budget)?;
        self.between = Some(attempt);
        Ok(())
    }

    /// A repair that begins from `routes`, or else from the best plan.
    fn attempt(&mut self, deadline: u32, routes: Option<Vec<Route>>, budget: &Budget) -> Result<Attempt<'a>, Stop> {
        let best = self.scoreboard.routes().unwrap_or_default();
        let (strips, routes) = (self.strips.ok_or(Stop::Memory)?, routes.as_ref().unwrap_or(&best));
        Repair::new(self.instance, strips, deadline, routes, (self.level, self.rng.fork()), budget).map(Attempt::new)
    }

    fn untie_knots(&mut self, budget: &Budget) -> Result<(), Stop> {
        let feuds = self.at_bound.as_mut().map(|attempt| attempt.repair.take_feuds()).unwrap_or_default();
        let mut routes = Vec::new();
        let outcome = self.knots.untie(&feuds, self.scoreboard, budget, &mut routes);
        if outcome == Err(Stop::Time) {
            // With few agents, the planners soon have all that they will find.
            let is_last_resort = self.instance.agents.len() <= FEW_AGENTS && self.knot_work >= TURN_WORK.1;
            self.knot_work = (self.knot_work * if is_last_resort { 256 } else { 4 }).min(1 << 50);
        }
        // The group's own plan shows the repair a way through that it may never find by itself.
        if self.at_bound.as_ref().is_some_and(|attempt| attempt.repair.deadline() < self.scoreboard.bound()) {
            self.repair_at_bound(0, &budget.share(u64::MAX))?;
        }
        if let Some(attempt) = &mut self.at_bound {
            routes.iter().for_each(|(agent, route)| attempt.repair.adopt(*agent, route));
        }
        outcome.or_else(|stop| if stop == Stop::Time { Ok(()) } else { Err(stop) })
    }
}
