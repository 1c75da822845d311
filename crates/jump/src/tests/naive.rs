//! Exhaustive search, by the rules as they are written.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use halfway_model::prelude::*;
use halfway_model::{Cell, JumpPuzzle, Jumps};

type Position = BTreeMap<Cell, char>;

fn destinations(puzzle: &JumpPuzzle, others: &Position, from: Cell, kind: char) -> BTreeSet<Cell> {
    let is_empty = |cell: &Cell| puzzle.grid().is_free(*cell) && !others.contains_key(cell);
    let is_hurdle = |cell: &Cell| match (puzzle.jumps(), others.get(cell)) {
        (Jumps::None, _) | (_, None) => false,
        (jumps, Some(&other)) => jumps == Jumps::Any || other != kind,
    };
    let offsets = puzzle.ways(kind).iter().map(|way| way.offset());
    let (mut landed, mut waiting) = (BTreeSet::new(), vec![from]);
    while let Some(cell) = waiting.pop() {
        for offset in offsets.clone() {
            let over = cell.offset(offset).filter(is_hurdle);
            if let Some(landing) = over.and_then(|over| over.offset(offset)).filter(is_empty)
                && landed.insert(landing)
                && puzzle.chains()
            {
                waiting.push(landing);
            }
        }
    }
    landed.extend(
        offsets
            .filter_map(|offset| from.offset(offset))
            .filter(is_empty),
    );
    landed
}

fn position(puzzle: &JumpPuzzle, cells: &[Cell]) -> Position {
    cells
        .iter()
        .copied()
        .zip(puzzle.kinds().iter().copied())
        .collect()
}

/// The positions at each distance from the start, with the number of shortest plans to each.
pub fn layers(puzzle: &JumpPuzzle) -> impl Iterator<Item = HashMap<Position, u128>> {
    let start = position(puzzle, puzzle.starts());
    let mut seen = BTreeSet::new();
    std::iter::successors(Some(HashMap::from([(start, 1)])), move |layer| {
        seen.extend(layer.keys().cloned());
        let mut next_layer = HashMap::new();
        for (position, plans) in layer {
            for (&from, &kind) in position {
                let mut others = position.clone();
                others.remove(&from);
                for to in destinations(puzzle, &others, from, kind) {
                    let mut next = others.clone();
                    next.insert(to, kind);
                    if !seen.contains(&next) {
                        *next_layer.entry(next).or_default() += plans;
                    }
                }
            }
        }
        Some(next_layer).filter(|layer| !layer.is_empty())
    })
}

/// The fewest moves, and the number of plans that take so many.
pub fn count(puzzle: &JumpPuzzle) -> Option<(u32, u128)> {
    let goal = position(puzzle, puzzle.goals());
    (0..)
        .zip(layers(puzzle))
        .find_map(|(moves, layer)| Some((moves, *layer.get(&goal)?)))
}

pub fn length(puzzle: &JumpPuzzle) -> Option<u32> {
    count(puzzle).map(|(moves, _)| moves)
}
