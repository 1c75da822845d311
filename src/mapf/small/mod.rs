//! The tuned path for small boards, whose free cells fit 16 x 16, where a set of cells is one vector.
//!
//! The longest single distance is a lower bound, and prioritised planning usually
//! meets it. Where that fails, up to three pieces get an exact bit-parallel search.

mod priority;
mod sweep;
mod window;

use fearless_simd::{Simd, dispatch};

use crate::board::Bitboard;
use crate::board::simd::Level;
use crate::limits::Budget;
use crate::model::{Finding, MapfPuzzle, Proof};
use window::{MAX_PIECES, Piece, Window, distance};

/// Horizons for the exact search, as steps beyond the bound. A tight one prunes most of the space.
/// A loose one prunes little, so after these there is none.
const SLACKS: [u32; 3] = [2, 6, 14];

/// `None` if the puzzle is not one for this path.
pub(super) fn solve(
    puzzle: &MapfPuzzle,
    max_moves: Option<u32>,
    budget: &Budget,
    level: Level,
) -> Option<Finding> {
    let window = Window::around(puzzle.grid()).filter(|_| {
        puzzle.starts().len() <= MAX_PIECES
            && !puzzle.objective().counts_sum()
            && puzzle.has_standard_rules()
    })?;
    let mut pieces = Vec::with_capacity(puzzle.starts().len());
    for (number, (&start, &goal)) in puzzle.starts().iter().zip(puzzle.goals()).enumerate() {
        let (start, goal) = (window.square(start), window.square(goal));
        let Some(distance) = dispatch!(level, simd => distance(simd, &window.free, start, goal))
        else {
            return Some(Finding::bound(None, Proof::Distance(number)));
        };
        pieces.push(Piece {
            number,
            start,
            goal,
            distance,
        });
    }
    pieces.sort_by_key(|piece| std::cmp::Reverse(piece.distance));
    let (bound, proof) = pieces.first().map_or((0, Proof::Search), |piece| {
        (piece.distance, Proof::Distance(piece.number))
    });
    if max_moves.is_some_and(|max_moves| bound > max_moves) {
        return Some(Finding::bound(Some(bound), proof));
    }
    budget.count_states(u64::from(bound) + 1);
    if let Some(routes) =
        dispatch!(level, simd => priority::route_all(simd, &window.free, &pieces, bound))
    {
        return Some(Finding::shortest(window.plan(&routes, pieces.len()), proof));
    }
    (pieces.len() <= sweep::MAX_PIECES)
        .then(|| search(&window, &mut pieces, max_moves, budget, level))
}

/// The exact search, within rising horizons.
fn search(
    window: &Window,
    pieces: &mut [Piece],
    max_moves: Option<u32>,
    budget: &Budget,
    level: Level,
) -> Finding {
    let mut bound = pieces[0].distance;
    let mut slacks = SLACKS.into_iter();
    loop {
        let slack = slacks.next();
        if slack.is_none() {
            dispatch!(level, simd => put_middle_last(simd, &window.free, pieces));
        }
        let horizon = slack
            .map(|slack| bound + slack)
            .into_iter()
            .chain(max_moves)
            .min();
        match dispatch!(level, simd => sweep::search(simd, &window.free, pieces, horizon, &mut bound, budget))
        {
            Ok(Some(routes)) => {
                return Finding::shortest(window.plan(&routes, pieces.len()), Proof::Search);
            }
            Ok(None) if horizon == max_moves => {
                return Finding::bound(
                    horizon.and_then(|horizon| horizon.checked_add(1)),
                    Proof::Search,
                );
            }
            Ok(None) => bound = horizon.map_or(bound, |horizon| horizon + 1),
            Err(reason) => return Finding::stopped(reason, bound),
        }
    }
}

/// The exact search is fastest when its last piece has the most choice of squares. Under a horizon
/// that is the one with the most time to spare. Without one it is the one between the others, since
/// in a corridor only the outer two push the frontier on: a tenth of the rows, on such mazes.
#[inline(always)]
fn put_middle_last<S: Simd>(simd: S, free: &Bitboard, pieces: &mut [Piece]) {
    let mut apart = [0; sweep::MAX_PIECES];
    for (index, piece) in pieces.iter().enumerate() {
        for other in pieces.iter() {
            for (from, to) in [(piece.start, other.start), (piece.goal, other.goal)] {
                apart[index] += distance(simd, free, from, to).unwrap_or(u16::MAX.into());
            }
        }
    }
    let middle = (0..pieces.len())
        .min_by_key(|&index| apart[index])
        .unwrap_or(0);
    pieces[middle..].rotate_left(1);
}
