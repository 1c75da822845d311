//! Who works next: a pure function of how the methods stand, with no threads and no clock.
//!
//! Each method has a weight in each situation, and gets work in proportion to it. So on one thread
//! a seed always gives the same plan.

use crate::model::Objective;

/// A turn is a fraction of the work so far, within these limits: from microseconds to milliseconds.
pub(super) const LEAST_TURN: u64 = 1 << 13;
pub(super) const MOST_TURN: u64 = 1 << 22;
/// Negotiation at the bound settles most puzzles, so it starts with about half a second to itself.
const HEAD_START: u64 = 1 << 27;
/// In a jam, the head start is shorter in proportion as more agents than this are still in conflict.
const JAMMED_AGENTS: usize = 40;
/// With so few agents still in conflict, they may be a group that needs more time than the bound.
const FEW_AGENTS: usize = 12;
/// In agents times cells: a puzzle whose formula is quick to build.
const SMALL_PUZZLE: usize = 2500;
/// With no more cells than this for each agent, agents have few moves.
const CROWDED_CELLS: usize = 8;
/// With more, one position has too many successors for an exact search of the least sum.
pub(super) const MAX_EXACT_AGENTS: usize = 8;
/// Cores may well close a gap in the sum as small as the first, and may beat tolls up to the second.
const CORE_GAPS: (u64, u64) = (30, 300);
/// Where negotiation does not fit in memory, the planner finds this many plans instead.
const PLANNER_RUNS: u32 = 16;
/// After running out of memory, a method tries once more, since others may have freed some.
const MEMORY_TRIES: u8 = 2;

// The weights.
const NONE: i64 = 0;
const TRICKLE: i64 = 1;
const MINOR: i64 = 8;
const STEADY: i64 = 12;
const HALF: i64 = 16;
const FULL: i64 = 32;
const DOUBLE: i64 = 64;
const DOMINANT: i64 = 128;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Choice {
    Planner,
    AtBound,
    Between,
    Groups,
    Everyone,
    Satisfier,
    Annealing,
    Chains,
    Tolls,
    Cores,
    Exact,
}

const CHOICES: [Choice; 11] = {
    use Choice::*;
    [
        Planner, AtBound, Between, Groups, Everyone, Satisfier, Annealing, Chains, Tolls, Cores,
        Exact,
    ]
};

impl Choice {
    /// Whether the method works on the sum of costs, and not on the length.
    fn is_for_sum(self) -> bool {
        matches!(
            self,
            Self::Annealing | Self::Chains | Self::Tolls | Self::Cores | Self::Exact
        )
    }

    /// Whether it can take the question at all. Those for the length serve any, since they find a first plan or refute it.
    pub fn supports(self, now: &Situation) -> bool {
        let &Situation {
            objective, agents, ..
        } = now;
        match self {
            Self::Planner | Self::AtBound | Self::Between => true,
            Self::Groups => agents >= 2,
            Self::Everyone => agents <= FEW_AGENTS || now.is_crowded(),
            Self::Satisfier => now.is_crowded(),
            Self::Annealing | Self::Chains => objective.counts_sum(),
            Self::Tolls | Self::Cores => objective.counts_sum() && !now.has_like_agents,
            Self::Exact => objective.counts_sum() && agents <= MAX_EXACT_AGENTS,
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Role {
    #[default]
    Alone,
    Leader,
    /// Only looks for plans.
    Helper,
    /// The first helper, which for the sum shares the leader's annealing and takes over the rest.
    Deputy,
}

/// How far annealing has come.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Cycles {
    #[default]
    First,
    Later,
    /// No longer cycle fits in the time limit.
    Over,
}

/// How things stand for one thread.
#[derive(Clone, Copy, Default)]
pub(super) struct Situation {
    pub role: Role,
    pub objective: Objective,
    pub has_like_agents: bool,
    pub agents: usize,
    /// The free ones.
    pub cells: usize,
    pub has_plan: bool,
    /// Whether only a plan at the bound would be news.
    pub is_bound_next: bool,
    /// Whether the objective asks for a shorter plan than the best, and one may exist.
    pub wants_shorter: bool,
    /// From the bound on the sum up to the best plan within the move bound; 0 without one.
    pub sum_gap: u64,
    pub cycles: Cycles,
    pub plans_found: u32,
    /// The negotiation at the bound, once it has begun.
    pub at_bound: Option<Headway>,
    /// What the next search of a group may spend, and the next of all the agents.
    pub group_allowance: u64,
    pub everyone_allowance: u64,
    pub has_time_limit: bool,
    /// Of all threads: now, and when a plan or a bound last improved.
    pub work_done: u64,
    pub work_at_last_gain: u64,
}

impl Situation {
    pub fn is_packed(&self) -> bool {
        self.is_crowded() && 2 * self.agents > self.cells
    }

    /// In light traffic, where the first plan is within half of the bound, a dash of annealing removes most of its delay.
    pub fn wants_dash(&self, sum_bound: u64) -> bool {
        let is_light = (1..=sum_bound / 2).contains(&self.sum_gap);
        is_light
            && !self.wants_shorter
            && self.objective.counts_sum()
            && self.agents > MAX_EXACT_AGENTS
    }

    fn is_crowded(&self) -> bool {
        self.agents * self.cells <= SMALL_PUZZLE && self.cells <= CROWDED_CELLS * self.agents
    }
}

#[derive(Clone, Copy)]
pub(super) struct Headway {
    pub work: u64,
    pub fewest_unsettled: usize,
    pub is_stalled: bool,
    pub is_jammed: bool,
}

impl Headway {
    fn has_head_start(self) -> bool {
        let crowd = if self.is_jammed {
            self.fewest_unsettled
        } else {
            0
        };
        self.work < HEAD_START * JAMMED_AGENTS as u64 / crowd.max(JAMMED_AGENTS) as u64
    }
}

/// What each method has had.
#[derive(Default)]
pub(super) struct Policy {
    pub work_done: u64,
    /// The work that each is owed.
    credits: [i64; CHOICES.len()],
    memory_failures: [u8; CHOICES.len()],
}

impl Policy {
    /// The method to run, and for how long. `None` if memory has left nothing worth doing.
    pub fn next(&self, now: &Situation) -> Option<(Choice, u64)> {
        // Only exact search is sure to end. Without it, a search with no time limit ends when it has long gained nothing.
        let exact = if now.wants_shorter {
            &[Choice::Groups, Choice::Everyone]
        } else {
            &[Choice::Cores, Choice::Exact]
        };
        let is_fruitless = now.work_done / 4 > now.work_at_last_gain.max(HEAD_START);
        if is_fruitless
            && !now.has_time_limit
            && !exact.iter().any(|&choice| self.can_run(choice, now))
        {
            return None;
        }
        // A search that cannot be resumed waits until it has saved up for its whole allowance.
        let owed = |&choice: &Choice| {
            let deposit = match choice {
                Choice::Groups => now.group_allowance,
                Choice::Everyone => now.everyone_allowance,
                _ => 0,
            };
            self.credits[choice as usize] - deposit as i64
        };
        let choice = CHOICES
            .into_iter()
            .filter(|&choice| self.weight(choice, now) > NONE)
            .max_by_key(owed)?;
        Some((choice, (self.work_done / 8).clamp(LEAST_TURN, MOST_TURN)))
    }

    /// Books the turn that `choice` was given in the situation `then`.
    pub fn record(
        &mut self,
        choice: Choice,
        then: &Situation,
        spent: u64,
        ran_out_of_memory: bool,
    ) {
        let (weights, spent) = (
            CHOICES.map(|choice| self.weight(choice, then)),
            spent.max(LEAST_TURN / 8),
        );
        let total: i64 = weights.iter().sum();
        self.credits
            .iter_mut()
            .zip(weights)
            .for_each(|(credit, weight)| *credit += spent as i64 * weight / total);
        self.credits[choice as usize] -= spent as i64;
        self.memory_failures[choice as usize] += u8::from(ran_out_of_memory);
        self.work_done += spent;
    }

    fn weight(&self, choice: Choice, now: &Situation) -> i64 {
        match (self.can_run(choice, now), choice.is_for_sum()) {
            (true, false) if now.wants_shorter => self.weight_for_length(choice, now),
            // The length comes first, but may never be proved.
            (true, true) if now.sum_gap > 0 && now.wants_shorter => {
                self.weight_for_sum(choice, now).min(FULL) / 4
            }
            (true, true) if now.sum_gap > 0 => self.weight_for_sum(choice, now),
            _ => NONE,
        }
    }

    fn weight_for_sum(&self, choice: Choice, now: &Situation) -> i64 {
        let (is_near, is_in_reach) = (now.sum_gap <= CORE_GAPS.0, now.sum_gap <= CORE_GAPS.1);
        let can_anneal = self.can_run(Choice::Annealing, now) && now.cycles != Cycles::Over;
        let can_plan = can_anneal || self.can_run(Choice::Chains, now);
        match (choice, now.role) {
            (Choice::Annealing, _) if !can_anneal => NONE,
            (Choice::Annealing | Choice::Chains, Role::Deputy) if is_near => TRICKLE,
            (Choice::Annealing, Role::Deputy) => 2 * DOMINANT,
            (Choice::Chains, Role::Deputy) => FULL,
            (Choice::Chains, Role::Leader) if can_anneal && !is_near => TRICKLE,
            (Choice::Annealing | Choice::Chains, _) if is_near => MINOR,
            (Choice::Annealing, _) => DOMINANT,
            (Choice::Chains, _) if !can_anneal => DOMINANT,
            (Choice::Chains, _) if now.cycles == Cycles::First => MINOR,
            (Choice::Chains, _) => DOUBLE,
            (_, Role::Helper) => NONE,
            (_, Role::Leader) if can_plan => NONE,
            (Choice::Exact, _) => DOMINANT,
            (Choice::Cores, _) if is_near => DOMINANT,
            (Choice::Cores, _) if is_in_reach => DOUBLE,
            (Choice::Cores, _) => MINOR,
            _ if is_near => MINOR / 2,
            (_, Role::Deputy) => FULL,
            _ if can_anneal && now.cycles == Cycles::First => MINOR,
            _ => FULL,
        }
    }

    fn weight_for_length(&self, choice: Choice, now: &Situation) -> i64 {
        let (can_negotiate, is_helper) = (
            self.can_run(Choice::AtBound, now),
            matches!(now.role, Role::Helper | Role::Deputy),
        );
        let is_hopeful = !now.at_bound.is_some_and(|headway| headway.is_stalled);
        let has_head_start =
            is_hopeful && can_negotiate && now.at_bound.is_none_or(Headway::has_head_start);
        let is_close = now
            .at_bound
            .is_some_and(|headway| headway.fewest_unsettled <= FEW_AGENTS);

        match choice {
            Choice::Planner if !now.has_plan && !now.is_crowded() => DOMINANT,
            Choice::Planner
                if !now.has_plan || (!can_negotiate && now.plans_found < PLANNER_RUNS) =>
            {
                FULL
            }
            Choice::Planner => NONE,
            Choice::AtBound if is_hopeful && is_close => FULL,
            Choice::AtBound if is_hopeful => STEADY,
            Choice::Between if now.is_bound_next => NONE,
            Choice::Between if is_helper || now.is_crowded() => HALF,
            Choice::Between if has_head_start || (is_hopeful && now.role == Role::Leader) => NONE,
            Choice::Between if is_close || !now.has_plan => FULL,
            Choice::Between => DOMINANT,
            Choice::Groups | Choice::Everyone if is_helper => NONE,
            // Only these can show that there is no plan.
            Choice::Everyone if !now.has_plan => DOMINANT,
            Choice::Everyone if now.is_crowded() => FULL,
            Choice::Groups | Choice::Everyone | Choice::Satisfier if has_head_start => NONE,
            Choice::Groups if now.agents <= FEW_AGENTS && !now.is_crowded() => DOMINANT,
            Choice::Satisfier if now.has_plan && now.role != Role::Helper => 2 * DOMINANT,
            Choice::Satisfier => FULL,
            _ if is_close => MINOR,
            _ => TRICKLE,
        }
    }

    fn can_run(&self, choice: Choice, now: &Situation) -> bool {
        choice.supports(now) && self.memory_failures[choice as usize] < MEMORY_TRIES
    }
}

/// The allowance of an exact search after one of `allowance` was too little.
pub(super) fn next_allowance(allowance: u64) -> u64 {
    (4 * allowance).min(1 << 50)
}

#[cfg(test)]
mod tests;
