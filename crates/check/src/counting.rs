//! The proofs that need only a few searches of the board. Each gives the bound that it shows.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use halfway_model::prelude::*;
use halfway_model::{Cell, Puzzle};
use halfway_search::limits::{Budget, Stop};

use super::floor::{Labels, NEVER};
use super::simultaneous::Time;

/// A lower bound on the length of any plan, where `None` says that there is no plan.
pub(super) type Bound = Option<u32>;

/// For pieces that move at once: one of them needs its distance.
pub(super) fn distance(puzzle: &Puzzle, piece: usize, budget: &Budget) -> Result<Bound, Stop> {
    let distances = Labels::to_goal(puzzle, piece, budget)?;
    Ok(Some(distances.at(puzzle.starts()[piece])).filter(|&distance| distance != NEVER))
}

/// No move leaves a region, so each needs as many goals of each kind as it has pieces.
pub(super) fn walls(puzzle: &Puzzle, budget: &Budget) -> Result<Bound, Stop> {
    let (regions, mut surplus) = (Labels::regions(puzzle, &[], budget)?, HashMap::new());
    for ((&start, &goal), kind) in puzzle
        .starts()
        .iter()
        .zip(puzzle.goals())
        .zip(puzzle.kind_numbers())
    {
        *surplus.entry((regions.at(start), kind)).or_insert(0) += 1;
        *surplus.entry((regions.at(goal), kind)).or_insert(0) -= 1;
    }
    Ok(surplus.values().all(|&count| count == 0).then_some(0))
}

/// For pieces that move at once: `count` of them must each stand on one of `cells` at some time.
/// If all those need `a` steps to get there and `b` more to get home, the last to come is home no
/// sooner than `a + ceil(count / cells) - 1 + b`. Without following, each turn on a cell takes two steps.
pub(super) fn bottleneck(
    puzzle: &Puzzle,
    cells: &[Cell],
    count: usize,
    budget: &Budget,
) -> Result<Bound, Stop> {
    let regions = Labels::regions(puzzle, cells, budget)?;
    let distances = Labels::distances(puzzle, cells, Time::Backward, budget)?;
    let onward = Labels::distances(puzzle, cells, Time::Forward, budget)?;
    let turn = if matches!(puzzle, Puzzle::Mapf(puzzle) if puzzle.following()) {
        1
    } else {
        2
    };
    let kinds = puzzle.kind_numbers();
    let (mut homes, mut nearest) = (HashSet::new(), vec![NEVER; kinds.len()]);
    for (&goal, &kind) in puzzle.goals().iter().zip(kinds) {
        homes.insert((regions.at(goal), kind));
        nearest[kind] = nearest[kind].min(onward.at(goal));
    }
    let must_pass = (puzzle.starts().iter().zip(kinds)).filter(|&(&start, &kind)| {
        !homes.contains(&(regions.at(start), kind)) || distances.at(start) == 0
    });
    let mut legs =
        Vec::from_iter(must_pass.map(|(&start, &kind)| (distances.at(start), nearest[kind])));
    legs.retain(|&(there, home)| there != NEVER && home != NEVER);
    legs.sort_unstable();
    // The `count` longest ways home, among those with at least this long a way there.
    let (mut ways_home, mut bound) = (BinaryHeap::new(), 0);
    for &(there, home) in legs.iter().rev() {
        ways_home.push(Reverse(home));
        if ways_home.len() > count {
            ways_home.pop();
        }
        if let Some(&Reverse(home)) = ways_home.peek().filter(|_| ways_home.len() == count) {
            bound = bound.max(there + turn * (count.div_ceil(cells.len()) - 1) as u32 + home);
        }
    }
    Ok(Some(bound))
}
