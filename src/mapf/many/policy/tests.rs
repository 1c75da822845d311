use super::*;

const CROWD: Situation = Situation {
    role: Role::Alone,
    objective: Objective::Makespan,

    has_like_agents: false,
    agents: 500,
    cells: 2000,
    wants_shorter: true,
    sum_gap: 0,
    cycles: Cycles::First,
    has_plan: true,
    is_bound_next: false,
    plans_found: 1,
    at_bound: None,
    group_allowance: LEAST_TURN,
    everyone_allowance: LEAST_TURN,
    has_time_limit: false,
    work_done: 0,
    work_at_last_gain: 0,
};

fn stalled(fewest_unsettled: usize) -> Situation {
    Situation {
        at_bound: Some(Headway {
            work: HEAD_START,
            fewest_unsettled,
            is_stalled: true,
            is_jammed: true,
        }),
        ..CROWD
    }
}

/// The percentage of the work that each of `choices` gets, if nothing changes.
fn shares<const N: usize>(mut policy: Policy, now: Situation, choices: [Choice; N]) -> [u64; N] {
    let (mut spent, before) = ([0; CHOICES.len()], policy.work_done);
    for _ in 0..10_000 {
        let (choice, work) = policy.next(&now).unwrap();
        policy.record(choice, &now, work, false);
        spent[choice as usize] += work;
    }
    let total = policy.work_done - before;
    choices.map(|choice| (100 * spent[choice as usize] + total / 2) / total)
}

fn without(choice: Choice) -> Policy {
    let mut policy = Policy::default();
    policy.memory_failures[choice as usize] = MEMORY_TRIES;
    policy
}

#[test]
fn work_follows_the_weights() {
    use Choice::{AtBound, Between, Groups, Planner};
    let shares = |now| shares(Policy::default(), now, [Planner, AtBound, Between, Groups]);
    assert_eq!(shares(CROWD), [0, 100, 0, 0]);
    assert_eq!(
        shares(Situation {
            has_plan: false,
            ..CROWD
        }),
        [91, 9, 0, 0]
    );
    assert_eq!(shares(stalled(100)), [0, 1, 98, 1]);
    assert_eq!(shares(stalled(2)), [0, 17, 67, 17]);
    assert_eq!(
        shares(Situation {
            is_bound_next: true,
            ..stalled(2)
        }),
        [0, 50, 0, 50]
    );
    assert_eq!(
        shares(Situation {
            agents: 5,
            ..stalled(2)
        }),
        [0, 5, 18, 73]
    );
    assert_eq!(
        shares(Situation {
            role: Role::Helper,
            ..stalled(2)
        }),
        [0, 33, 67, 0]
    );
}

#[test]
fn a_large_jam_cuts_the_head_start_short() {
    let between = |fewest_unsettled, is_jammed| {
        let headway = Headway {
            work: HEAD_START / 4,
            fewest_unsettled,
            is_stalled: false,
            is_jammed,
        };
        shares(
            Policy::default(),
            Situation {
                at_bound: Some(headway),
                ..CROWD
            },
            [Choice::Between],
        )[0]
    };
    assert_eq!(
        [between(500, false), between(50, true), between(500, true)],
        [0, 0, 91]
    );
}

#[test]
fn work_on_the_sum_goes_to_plans_until_a_proof_is_near() {
    use Choice::{Annealing, Chains, Cores, Tolls};
    let shares = |now| shares(Policy::default(), now, [Annealing, Chains, Tolls, Cores]);
    let far = Situation {
        objective: Objective::SumOfCosts,
        wants_shorter: false,
        sum_gap: 5000,
        ..CROWD
    };
    assert_eq!(shares(far), [84, 5, 5, 5]);
    assert_eq!(
        shares(Situation {
            cycles: Cycles::Over,
            ..far
        }),
        [0, 76, 19, 5]
    );
    assert_eq!(shares(Situation { sum_gap: 3, ..far }), [5, 5, 3, 86]);
    assert_eq!(
        shares(Situation {
            role: Role::Leader,
            ..far
        }),
        [99, 1, 0, 0]
    );
    assert_eq!(
        shares(Situation {
            role: Role::Deputy,
            ..far
        }),
        [78, 10, 10, 2]
    );
}

#[test]
fn a_method_out_of_memory_gets_one_more_try() {
    let mut policy = Policy::default();
    for _ in 0..2 {
        assert_eq!(policy.next(&CROWD), Some((Choice::AtBound, LEAST_TURN)));
        policy.record(Choice::AtBound, &CROWD, 0, true);
    }
    assert_eq!(
        shares(policy, CROWD, [Choice::Planner, Choice::AtBound]),
        [20, 0]
    );
}

#[test]
fn without_exact_search_or_a_time_limit_a_fruitless_search_ends() {
    let fruitless = Situation {
        work_done: 5 * HEAD_START,
        ..stalled(100)
    };
    assert!(without(Choice::Groups).next(&fruitless).is_none());
    assert!(Policy::default().next(&fruitless).is_some());
    assert!(
        without(Choice::Groups)
            .next(&Situation {
                has_time_limit: true,
                ..fruitless
            })
            .is_some()
    );
    assert!(
        without(Choice::Groups)
            .next(&Situation {
                work_at_last_gain: 2 * HEAD_START,
                ..fruitless
            })
            .is_some()
    );
}
