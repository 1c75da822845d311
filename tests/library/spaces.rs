//! The search core, on spaces that are each made to reach one limit or corner of it.

use std::time::Duration;

use halfway::search::{Cancel, Limits, Outcome, Search, Sink, Space, Stop};

use crate::engine::OneWay;

#[test]
fn a_side_that_runs_out_ends_a_search_whose_other_side_is_endless() {
    /// Counts up for ever from the positive numbers, while the negative ones form one small loop.
    struct Islands;

    impl Space for Islands {
        type State = i64;
        const REVERSIBLE: bool = true;

        fn successors(&self, &number: &i64, next: &mut impl Sink<i64>) {
            match number {
                ..0 => next.push_all([-1, -2, -3]),
                _ => next.push_all([2 * number, 2 * number + 1, (number / 2).max(1)]),
            }
        }
    }

    assert_eq!(
        Search::new(&Islands).shortest([1], [-1]),
        Outcome::Unsolvable
    );
    assert_eq!(
        Search::new(&Islands).shortest([-1], [1]),
        Outcome::Unsolvable
    );
}

#[test]
fn each_limit_stops_a_search_with_a_true_bound() {
    let cancel = Cancel::new();
    let limits = [
        (Limits::new().time(Duration::from_millis(20)), Stop::Time),
        (Limits::new().memory(1 << 20), Stop::Memory),
        (Limits::new().cancel(cancel.clone()), Stop::Cancelled),
    ];
    for (limits, expected) in limits {
        let cancel_later = |progress: halfway::Progress| {
            if progress.lower_bound > 12 && expected == Stop::Cancelled {
                cancel.cancel();
            }
        };
        // All ones takes 31 doublings and 31 increments.
        let outcome = Search::new(&OneWay)
            .limits(limits)
            .on_progress(cancel_later)
            .shortest([1], [u32::MAX]);
        let Outcome::Stopped {
            reason,
            lower_bound,
        } = outcome
        else {
            panic!("{outcome:?}")
        };
        assert_eq!(reason, expected);
        assert!((1..=62).contains(&lower_bound));
    }
}

#[test]
fn one_state_with_endless_successors_can_be_stopped() {
    /// Wide enough first to fill the shards, and then one state never ends.
    struct Fan(u64);

    impl Space for Fan {
        type State = u64;

        fn successors(&self, &state: &u64, next: &mut impl Sink<u64>) {
            let mut successors = match state {
                0 => 1..self.0,
                1 => 1..u64::MAX,
                _ => 0..0,
            };
            while let Some(successor) = successors.next().filter(|_| !next.is_stopped()) {
                next.push(successor);
            }
        }
    }

    for width in [2, 100_000] {
        let search = || {
            Search::new(Box::leak(Box::new(Fan(width))))
                .threads(2)
                .limits(Limits::new().memory(48 << 20))
        };
        assert_eq!(
            search().shortest([0], [u64::MAX]),
            Outcome::Stopped {
                reason: Stop::Memory,
                lower_bound: 2
            }
        );
        assert_eq!(
            search().shortest([0], [900_000]),
            Outcome::Shortest(vec![0, 1, 900_000])
        );
    }
}

#[test]
fn paths_through_symmetric_states_are_made_of_real_moves() {
    /// Steps up or right, or back as well, on a lattice that is its own mirror image.
    struct Lattice<const REVERSIBLE: bool>;

    impl<const REVERSIBLE: bool> Space for Lattice<REVERSIBLE> {
        type State = (i32, i32);
        const REVERSIBLE: bool = REVERSIBLE;

        fn successors(&self, &(x, y): &(i32, i32), next: &mut impl Sink<(i32, i32)>) {
            next.push_all([(x + 3, y), (x, y + 3), (x + 1, y - 1), (x - 1, y + 1)]);
            next.push_all([(x - 3, y), (x, y - 3)].into_iter().filter(|_| REVERSIBLE));
        }

        fn canonical(&self, (x, y): (i32, i32)) -> (i32, i32) {
            (x.min(y), x.max(y))
        }
    }

    fn check<const REVERSIBLE: bool>() {
        let outcome = Search::new(&Lattice::<REVERSIBLE>).shortest([(0, 0)], [(9, 9)]);
        let paths = Search::new(&Lattice::<REVERSIBLE>)
            .all_shortest([(0, 0)], [(9, 9)])
            .unwrap();
        assert_eq!(
            (paths.count().to_u128(), paths.iter().count()),
            (Some(20), 20)
        );
        let (cheapest, cost) = Search::new(&Lattice::<REVERSIBLE>)
            .cheapest([(0, 0)], [(9, 9)])
            .unwrap();
        assert!(cost == 6 && paths.iter().any(|path| path == cheapest));
        let path = outcome.path().unwrap();
        assert_eq!((path.len(), path[0], path[6]), (7, (0, 0), (9, 9)));
        for step in path.windows(2) {
            let mut successors = Vec::new();
            Lattice::<REVERSIBLE>.successors(&step[0], &mut successors);
            assert!(successors.contains(&step[1]), "{path:?}");
        }
    }
    check::<true>();
    check::<false>();
}

/// So many layers are retired, with so many neighbours to each state, that some sketches mislead.
#[test]
fn a_long_path_through_retired_layers_is_read_back_within_little_memory() {
    struct Tube;

    impl Space for Tube {
        type State = (i32, u32);
        const REVERSIBLE: bool = true;

        fn successors(&self, &(along, around): &(i32, u32), next: &mut impl Sink<(i32, u32)>) {
            next.push_all((0..9).map(|bit| (along, around ^ 1 << bit)));
            next.push_all([(along - 1, around), (along + 1, around)]);
        }
    }

    // The three million states would take 24 MB on their own.
    let outcome = Search::new(&Tube)
        .limits(Limits::new().memory(14 << 20))
        .shortest([(0, 0)], [(3000, 511)]);
    let path = outcome.path().unwrap();
    assert_eq!(
        (path.len(), path[0], path[3009]),
        (3010, (0, 0), (3000, 511))
    );
    assert!(
        path.windows(2)
            .all(|step| step[0].0.abs_diff(step[1].0) + (step[0].1 ^ step[1].1).count_ones() == 1)
    );
}

#[test]
fn states_that_own_memory_are_searched_and_counted_against_the_limit() {
    struct Words;

    impl Space for Words {
        type State = String;
        const REVERSIBLE: bool = true;

        fn successors(&self, word: &String, next: &mut impl Sink<String>) {
            next.push_all(["a", "b", "c"].map(|letter| format!("{word}{letter}")));
            next.push_all(
                word.len()
                    .checked_sub(1)
                    .map(|shorter| word[..shorter].to_owned()),
            );
        }

        fn heap_bytes(&self, _: &String) -> usize {
            1000
        }
    }

    let search = |limits| {
        Search::new(&Words)
            .threads(2)
            .limits(limits)
            .shortest(["a".repeat(10)], ["b".repeat(10)])
    };
    assert_eq!(search(Limits::new()).length(), Some(20));
    assert!(matches!(
        search(Limits::new().memory(32 << 20)),
        Outcome::Stopped {
            reason: Stop::Memory,
            ..
        }
    ));
}

#[test]
fn successors_that_prune_toward_the_goal_do_not_prune_the_backward_side() {
    struct Line;

    impl Space for Line {
        type State = i32;
        const REVERSIBLE: bool = true;

        fn successors(&self, &number: &i32, next: &mut impl Sink<i32>) {
            let moves_left = next.moves_left().unwrap_or(u32::MAX);
            next.push_all(
                [number - 1, number + 1]
                    .into_iter()
                    .filter(|next| next.abs_diff(20) <= moves_left),
            );
        }
    }

    // With several starts, the backward side is the smaller, and grows all the way.
    let outcome = Search::new(&Line)
        .limits(Limits::new().max_moves(20))
        .shortest([0, -2, -4, -6], [20]);
    assert_eq!(outcome.length(), Some(20));
}

#[test]
fn a_count_is_exact_past_128_bits() {
    let streets = halfway::search::from_fn(|&(x, y): &(u8, u8)| [(x + 1, y), (x, y + 1)]);
    let paths = Search::new(&streets)
        .all_shortest([(0, 0)], [(100, 100)])
        .unwrap();
    // The ways to choose 100 of 200.
    assert_eq!(
        paths.count().to_string(),
        "90548514656103281165404177077484163874504589675413336841320"
    );
    assert_eq!(
        (paths.count().to_u128(), paths.iter().take(3).count()),
        (None, 3)
    );
}
