//! Two-way breadth-first search, written out by hand, on the dial of `docs/method.md`.

use std::collections::HashSet;
use std::hash::Hash;

/// The fewest moves from `start` to `goal`, where every move can be undone.
fn fewest_moves<S: Copy + Eq + Hash>(start: S, goal: S, next: impl Fn(S) -> Vec<S>) -> Option<u32> {
    // Each end has its frontier, and all that it has seen.
    let [mut near, mut far] = [start, goal].map(|end| (vec![end], HashSet::from([end])));
    let mut moves = 0;
    while !near.0.iter().any(|state| far.1.contains(state)) {
        if far.0.len() < near.0.len() {
            std::mem::swap(&mut near, &mut far);
        }
        let (frontier, seen) = &mut near;
        let neighbours = frontier.iter().flat_map(|&state| next(state));
        *frontier = neighbours.filter(|&state| seen.insert(state)).collect();
        if frontier.is_empty() {
            return None;
        }
        moves += 1;
    }
    Some(moves)
}

/// A dial of 100 marks turns by 1 or by 10, either way.
fn turns(mark: u32) -> Vec<u32> {
    [1, 99, 10, 90].map(|turn| (mark + turn) % 100).to_vec()
}

fn main() {
    println!("{:?}", fewest_moves(0, 22, turns));
}

#[test]
fn it_agrees_with_the_engine_and_the_docs() {
    use halfway::search::{Search, from_fn};

    assert_eq!(fewest_moves(0, 22, turns), Some(4));
    let by_tens = |mark| turns(mark)[2..].to_vec();
    for next in [turns, by_tens] {
        let space = from_fn(|&mark: &u32| next(mark));
        for goal in 0..100 {
            let expected = Search::new(&space).shortest([0], [goal]).length();
            assert_eq!(fewest_moves(0, goal, next), expected);
        }
    }
    let page = include_str!("../docs/method.md");
    let shown = page
        .split("```rust\n")
        .nth(1)
        .and_then(|rest| rest.split("```").next());
    assert!(include_str!("two_way.rs").contains(shown.unwrap()));
}
