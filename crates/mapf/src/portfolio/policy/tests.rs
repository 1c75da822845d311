use super::*;

const BOTH: Gaps = Gaps {
    is_makespan_open: true,
    is_sum_open: true,
};

fn bid(figure: Figure, prospect: Prospect) -> Bid {
    Bid {
        figure,
        role: Role::Planner,
        prospect,
        allowance: 0,
    }
}

/// The turns that each method gets out of 1,000, where one may be `starved` of memory.
fn turns(bids: &[Bid], gaps: Gaps, starved: Option<usize>) -> Vec<u32> {
    let (mut policy, mut turns) = (Policy::new(bids.len()), vec![0; bids.len()]);
    for _ in 0..1000 {
        let weights = policy.weights(bids, gaps);
        if let Some((method, _)) = policy.next(bids, &weights) {
            policy.record(method, &weights, 1 << 20, starved == Some(method));
            turns[method] += 1;
        }
    }
    turns
}

#[test]
fn work_follows_the_prospects_on_the_open_figures() {
    let bids = [
        bid(Figure::Makespan, Prospect::Good),
        bid(Figure::Sum, Prospect::Prime),
    ];
    assert_eq!(turns(&bids, BOTH, None), [800, 200]);
    assert_eq!(
        turns(
            &bids,
            Gaps {
                is_sum_open: false,
                ..BOTH
            },
            None
        ),
        [1000, 0]
    );
    assert_eq!(
        turns(
            &bids,
            Gaps {
                is_makespan_open: false,
                ..BOTH
            },
            None
        ),
        [0, 1000]
    );
    let bids = [Prospect::Prime, Prospect::First, Prospect::First].map(|it| bid(Figure::Any, it));
    assert_eq!(turns(&bids, BOTH, None), [0, 1000, 0]);
}

#[test]
fn an_allowance_waits_and_a_lack_of_memory_ends_a_method() {
    let mut bids = [bid(Figure::Any, Prospect::Fair); 2];
    assert_eq!(turns(&bids, BOTH, Some(1)), [998, 2]);
    bids[1].allowance = 2000 << 20;
    assert_eq!(turns(&bids, BOTH, None), [1000, 0]);
}

#[test]
fn fruitless_work_ends_only_without_an_exact_method() {
    let mut bids = [bid(Figure::Any, Prospect::Fair)];
    assert!(is_fruitless(&bids, &[1], 1 << 40, 0) && !is_fruitless(&bids, &[1], 1 << 40, 1 << 39));
    bids[0].role = Role::Exact;
    assert!(!is_fruitless(&bids, &[1], 1 << 40, 0) && is_fruitless(&bids, &[0], 1 << 40, 0));
}
