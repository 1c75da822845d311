//! Prioritised planning: routes the pieces one after another, each around those before it. Failure proves nothing.

use fearless_simd::Simd;

use super::window::{Piece, Routes, barred, moves};
use crate::bitboard::squares::Bitboard;

/// Fills in `routes`, which already holds those of the first `fixed` pieces, and returns whether that worked. A piece
/// that finds no route goes first of the rest in the next try.
#[inline(always)]
pub(super) fn route_all<S: Simd>(
    simd: S,
    free: &Bitboard,
    pieces: &[Piece],
    fixed: usize,
    routes: &mut Routes,
) -> bool {
    let mut order = pieces.to_vec();
    let mut reachable = vec![Bitboard::EMPTY; routes.len()];
    'tries: for _ in 0..=pieces.len() {
        for rank in fixed..order.len() {
            if !route(
                simd,
                free,
                &order[rank],
                &order[..rank],
                routes,
                &mut reachable,
            ) {
                if rank == fixed {
                    return false;
                }
                order[fixed..=rank].rotate_right(1);
                continue 'tries;
            }
        }
        return true;
    }
    false
}

/// Finds where `piece` can be at each time, and then walks back from its goal.
#[inline(always)]
fn route<S: Simd>(
    simd: S,
    free: &Bitboard,
    piece: &Piece,
    earlier: &[Piece],
    routes: &mut Routes,
    reachable: &mut [Bitboard],
) -> bool {
    let free = free.load(simd);
    reachable[0] = *Bitboard::single(piece.start);
    let mut squares = reachable[0].load(simd);
    for time in 1..routes.len() {
        let mut next = squares.dilate() & free;
        for other in earlier {
            next = next
                & !barred(
                    simd,
                    squares,
                    routes[time - 1][other.number],
                    routes[time][other.number],
                );
        }
        squares = next;
        reachable[time] = squares.store();
    }
    let mut here = piece.goal;
    if !reachable[routes.len() - 1].contains(here) {
        return false;
    }
    for time in (1..routes.len()).rev() {
        routes[time][piece.number] = here;
        let mut before = reachable[time - 1];
        for other in earlier {
            if routes[time - 1][other.number] == here {
                before.remove(routes[time][other.number]);
            }
        }
        // The first move that fits, chosen without branches. Waiting comes first, which makes the
        // last arrival as early as it can be.
        let choices = moves(here).into_iter().rev();
        here = choices.fold(here, |best, from| {
            std::hint::select_unpredictable(before.contains(from), from, best)
        });
    }
    routes[0][piece.number] = here;
    true
}
