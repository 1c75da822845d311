//! Runs the methods in the turns that the policy gives them. Each further thread runs the planners
//! again, with other random choices; but the first two anneal together.

use fastrand::Rng;

use super::attempt::Attempt;
use super::bottleneck;
use super::groups::{Everyone, Groups};
use super::horizons::{AtBound, Between};
use super::incumbent::Incumbent;
use super::lacam::{Planner, easy_work};
use super::method::{Desk, Method};
use super::policy::{Choice, Cycles, LEAST_TURN, Policy, Role, Situation};
use super::routing::Strips;
use super::satisfier::Satisfier;
use super::sum::{Annealing, Chains, Cores, Crew, Exact, Hand, Tolls};
use crate::board::simd::Level;
use crate::limits::in_parallel;
use crate::limits::{Budget, Cancel, Stop};
use crate::mapf::instance::Instance;
use crate::model::Options;

/// Runs until the puzzle is settled, which shows as a stop, or until a limit.
pub(super) fn run(
    instance: &Instance,
    incumbent: &Incumbent<'_>,
    options: &Options,
    level: Level,
    budget: &Budget,
) -> Stop {
    let (strips, dismissed) = (Strips::new(instance, budget).ok(), Cancel::new());
    let crew = Crew::default();
    let work = |thread: usize| {
        let rng = Rng::with_seed(options.seed.wrapping_add((thread as u64) << 32));
        let portfolio = Portfolio {
            desk: Desk {
                instance,
                incumbent,
                strips: strips.as_ref(),
                level,
                rng,
                at_bound: None,
                cycles: Cycles::First,
                crew: [Hand::Leader, Hand::Assistant]
                    .get(thread)
                    .filter(|_| options.threads > 1)
                    .map(|&hand| (&crew, hand)),
            },
            role: match thread {
                0 if options.threads == 1 => Role::Alone,
                0 => Role::Leader,
                1 => Role::Deputy,
                _ => Role::Helper,
            },
            has_time_limit: options.limits.time.is_some(),
            planner: Planner::default(),
            between: Between::default(),
            groups: Groups::new(),
            everyone: Everyone {
                allowance: 16 * LEAST_TURN,
            },
            satisfier: Satisfier::new((0..instance.agents.len()).collect()),
            annealing: None,
            chains: None,
            tolls: None,
            cores: Cores::new(),
            exact: Exact::default(),
        };
        // The others count on each thread, so when one ends, even by a panic, the leader is left to finish alone.
        let _even_on_panic = Dismissal(&dismissed);
        portfolio.run(&dismissed, &budget.share())
    };
    in_parallel(options.threads, budget, work)[0]
}

/// Sends the helpers away when dropped.
struct Dismissal<'a>(&'a Cancel);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

struct Portfolio<'a> {
    desk: Desk<'a>,
    role: Role,
    has_time_limit: bool,
    planner: Planner<'a>,
    between: Between<'a>,
    groups: Groups,
    everyone: Everyone,
    satisfier: Satisfier<'a>,
    annealing: Option<Annealing<'a>>,
    chains: Option<Chains<'a>>,
    tolls: Option<Tolls<'a>>,
    cores: Cores,
    exact: Exact,
}

impl<'a> Portfolio<'a> {
    fn run(mut self, dismissed: &Cancel, budget: &Budget) -> Stop {
        let (mut outcome, mut policy) = (self.open(budget), Policy::default());
        policy.work_done = budget.work_spent();
        loop {
            if let Err(stop) = budget.check() {
                return stop;
            }
            // Any other stop was for memory, which the helpers then give up.
            if outcome.is_err() {
                dismissed.cancel();
            }
            match self.role {
                Role::Helper | Role::Deputy if dismissed.is_cancelled() => return Stop::Memory,
                Role::Leader if dismissed.is_cancelled() => self.role = Role::Alone,
                _ => {}
            }
            let situation = self.situation(budget);
            let Some((choice, work)) = policy.next(&situation) else {
                return Stop::Memory;
            };
            let method: &mut dyn Method<'a> = match choice {
                Choice::Planner => &mut self.planner,
                Choice::AtBound => &mut AtBound,
                Choice::Between => &mut self.between,
                Choice::Groups => &mut self.groups,
                Choice::Everyone => &mut self.everyone,
                Choice::Satisfier => &mut self.satisfier,
                Choice::Annealing => &mut self.annealing,
                Choice::Chains => &mut self.chains,
                Choice::Tolls => &mut self.tolls,
                Choice::Cores => &mut self.cores,
                Choice::Exact => &mut self.exact,
            };
            let turn = budget.share();
            outcome = method.take_turn(&mut self.desk, work, &turn);
            policy.record(choice, &situation, turn.work_spent(), outcome.is_err());
            self.desk.incumbent.report_progress();
        }
    }

    /// A short exact search if there are few moves; a first plan if one comes easily; and then the bounds that are cheap.
    fn open(&mut self, budget: &Budget) -> Result<(), Stop> {
        let Desk {
            instance,
            incumbent,
            ..
        } = self.desk;
        if self.situation(budget).is_packed() {
            self.everyone.take_turn(&mut self.desk, 0, budget)?;
        }
        let work = easy_work(instance, incumbent.bound());
        self.planner.take_turn(&mut self.desk, work, budget)?;
        budget.check()?;
        // For a pair, the exact search ends sooner than other methods get ready.
        if instance.agents.len() == 2 && self.situation(budget).wants_shorter {
            self.everyone.take_turn(&mut self.desk, 0, budget)?;
            budget.check()?;
        }
        if matches!(self.role, Role::Alone | Role::Leader) {
            if self.situation(budget).wants_dash(incumbent.sum_bound()) {
                self.annealing = Some(Annealing::dash(&mut self.desk, budget)?);
            }
            bottleneck::raise_bound(instance, incumbent, budget)?;
        }
        Ok(())
    }

    fn situation(&self, budget: &Budget) -> Situation {
        let (incumbent, sum) = (self.desk.incumbent, self.desk.incumbent.sum());
        Situation {
            role: self.role,
            objective: incumbent.objective,
            has_like_agents: self.desk.instance.has_like_agents,
            wants_shorter: sum.is_none()
                || (incumbent.objective.counts_length()
                    && incumbent.length() > Some(incumbent.bound())),
            sum_gap: sum.map_or(0, |sum| sum.saturating_sub(incumbent.sum_bound())),
            agents: self.desk.instance.agents.len(),
            has_plan: incumbent.length().is_some(),
            is_bound_next: incumbent.longest_wanted() == Some(incumbent.bound()),
            cycles: self.desk.cycles,
            plans_found: self.planner.plans_found,
            at_bound: self.desk.at_bound.as_ref().map(Attempt::headway),
            group_allowance: self.groups.allowance,
            everyone_allowance: self.everyone.allowance,
            cells: self.desk.instance.graph.len(),
            has_time_limit: self.has_time_limit,
            work_done: budget.work_done(),
            work_at_last_gain: incumbent.work_at_last_gain(),
        }
    }
}
