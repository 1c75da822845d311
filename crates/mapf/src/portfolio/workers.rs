//! The list of methods, and the workers that run them in the turns that the policy gives.
//!
//! The first worker has every method. Each further thread is a worker with the planners alone, and other random choices.

use fastrand::Rng;
use halfway_model::solving::Settings;
use halfway_search::limits::{Budget, Cancel, Stop, in_parallel};
use halfway_search::simd::Level;

use super::policy::{self, Bid, Figure, Gaps, Policy, Role};
use crate::bounds::bottleneck::Bottleneck;
use crate::bounds::cores::Cores;
use crate::bounds::joint_a_star::JointAStar;
use crate::bounds::lagrangian::Lagrangian;
use crate::bounds::mdd_sat::MddSat;
use crate::bounds::meta_agents::{MetaAgents, WholeGroup};
use crate::heuristic::Instance;
use crate::low_level::Layout;
use crate::method::{Context, Incumbent, Method};
use crate::planners::horizons::{AtBound, Between};
use crate::planners::lacam::Lacam;
use crate::planners::lns::Lns;
use crate::planners::schedule::{Rounds, Schedule};

type Entry<'a> = (Figure, Role, Box<dyn Method<'a> + 'a>);

/// Every method is registered here, and nowhere else. Of those that ask to go first, the earlier here does.
fn methods<'a>(agents: usize) -> Vec<Entry<'a>> {
    use Figure::*;
    use Role::*;
    vec![
        (Any, Planner, Box::new(Lacam::default())),
        (Makespan, Exact, Box::new(WholeGroup::new())),
        (Sum, Planner, Box::new(Schedule::default())),
        (Any, Bound, Box::new(Bottleneck::default())),
        (Makespan, Planner, Box::new(AtBound)),
        (Makespan, Planner, Box::new(Between::default())),
        (Makespan, Exact, Box::new(MetaAgents::new())),
        (
            Makespan,
            Bound,
            Box::new(MddSat::new((0..agents).collect())),
        ),
        (Sum, Planner, Box::new(Lns::default())),
        (Sum, Bound, Box::new(Lagrangian::default())),
        (Sum, Exact, Box::new(Cores::default())),
        (Sum, Exact, Box::new(JointAStar::new())),
    ]
}

/// Runs until the puzzle is settled, which shows as a stop, or until a limit.
pub fn run(
    instance: &Instance,
    incumbent: &Incumbent<'_>,
    settings: &Settings,
    level: Level,
    budget: &Budget,
) -> Stop {
    let layout = match Layout::new(&instance.problem.graph, budget) {
        Ok(layout) => layout,
        Err(stop) => return stop,
    };
    let (rounds, dismissed) = (Rounds::default(), Cancel::new());
    let work = |number: usize| {
        let mut methods = methods(instance.agents.len());
        methods.retain(|&(_, role, _)| number == 0 || role == Role::Planner);
        let context = Context {
            instance,
            incumbent,
            layout: &layout,
            rounds: &rounds,
            level,
            rng: Rng::with_seed(settings.seed.wrapping_add((number as u64) << 32)),
            at_bound: None,
        };
        let worker = Worker {
            number,
            methods,
            context,
            dismissed: &dismissed,
        };
        worker.run(settings.time_limit().is_some(), &budget.share())
    };
    in_parallel(settings.threads, budget, work)[0]
}

struct Worker<'a> {
    number: usize,
    methods: Vec<Entry<'a>>,
    context: Context<'a>,
    /// Sends away all but the first worker.
    dismissed: &'a Cancel,
}

/// Planners alone may never end, so they go when any worker does, even by a panic.
impl Drop for Worker<'_> {
    fn drop(&mut self) {
        self.dismissed.cancel();
    }
}

impl<'a> Worker<'a> {
    fn run(mut self, has_time_limit: bool, budget: &Budget) -> Stop {
        let (mut policy, incumbent) = (Policy::new(self.methods.len()), self.context.incumbent);
        loop {
            if let Err(stop) = budget.check() {
                return stop;
            }
            let (bids, improved_at) = (self.bids(), incumbent.standing().improved_at);
            let gaps = Gaps {
                is_makespan_open: self.context.wants_shorter(),
                is_sum_open: self.context.sum_gap() > 0,
            };
            let weights = policy.weights(&bids, gaps);
            let has_ended = match self.number {
                0 => {
                    !has_time_limit
                        && policy::is_fruitless(&bids, &weights, budget.work_done(), improved_at)
                }
                _ => self.dismissed.is_cancelled(),
            };
            let Some((method, slice)) = policy.next(&bids, &weights).filter(|_| !has_ended) else {
                return budget.check().err().unwrap_or(Stop::Memory);
            };
            let turn = budget.share();
            let outcome = self.methods[method]
                .2
                .take_turn(&mut self.context, slice, &turn);
            // A lack of memory is eased if the other workers give up theirs. Any other stop ends this loop too.
            if outcome.is_err() {
                self.dismissed.cancel();
            }
            policy.record(method, &weights, turn.work_spent(), outcome.is_err());
            incumbent.report_progress();
        }
    }

    fn bids(&self) -> Vec<Bid> {
        let bid = |(figure, role, method): &Entry<'a>| Bid {
            figure: *figure,
            role: *role,
            prospect: method.prospect(&self.context),
            allowance: method.allowance(),
        };
        self.methods.iter().map(bid).collect()
    }
}
