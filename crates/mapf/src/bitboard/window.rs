//! The 16 x 16 window that holds all the free cells, and how pieces move in it.

use fearless_simd::Simd;
use halfway_model::prelude::*;
use halfway_model::{Cell, Grid, Plan};

use crate::bitboard::squares::{Bitboard, Lanes, Square};

/// The most pieces that are tried here. Routing in turn rarely meets the bound with more.
pub(super) const MAX_PIECES: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Piece {
    /// In the puzzle.
    pub number: usize,
    pub start: Square,
    pub goal: Square,
    pub distance: u32,
}

/// The square of each piece, by its number in the puzzle, at each time.
pub(super) type Routes = Vec<[Square; MAX_PIECES]>;

pub(super) struct Window {
    corner: Cell,
    pub free: Bitboard,
}

impl Window {
    /// The window over all the free cells of `grid`, if they fit one.
    pub fn around(grid: &Grid) -> Option<Self> {
        let top = (0..grid.height()).find(|&y| grid.row(y).iter().any(|&word| word != 0))?;
        let left = if grid.width() <= Bitboard::SIDE {
            0
        } else {
            grid.free_cells().take(257).map(|cell| cell.x).min()?
        };
        let mut free = Bitboard::EMPTY;
        for (row, y) in free.0.iter_mut().zip(top..grid.height()) {
            let words = grid.row(y)[usize::from(left / 64)..].iter().take(2).rev();
            *row =
                (words.fold(0, |bits, &word| bits << 64 | u128::from(word)) >> (left % 64)) as u16;
        }
        let inside: u32 = free.0.iter().map(|row| row.count_ones()).sum();
        (inside as usize == grid.free_count()).then_some(Self {
            corner: Cell::new(left, top),
            free,
        })
    }

    pub fn square(&self, cell: Cell) -> Square {
        ((cell.y - self.corner.y) * Bitboard::SIDE + cell.x - self.corner.x) as Square
    }

    pub fn cell(&self, square: Square) -> Cell {
        Cell::new(
            self.corner.x + u16::from(square) % Bitboard::SIDE,
            self.corner.y + u16::from(square) / Bitboard::SIDE,
        )
    }

    pub fn plan(&self, routes: &Routes, pieces: usize) -> Plan {
        Plan::new(
            routes
                .iter()
                .map(|squares| squares[..pieces].iter().map(|&square| self.cell(square))),
        )
    }
}

#[inline(always)]
pub(super) fn distance<S: Simd>(
    simd: S,
    free: &Bitboard,
    start: Square,
    goal: Square,
) -> Option<u32> {
    let (free, goal) = (free.load(simd), Bitboard::single(goal).load(simd));
    let mut reached = Bitboard::single(start).load(simd);
    let mut distance = 0;
    while (reached & goal).is_empty() {
        let wider = reached.dilate() & free;
        if (wider & !reached).is_empty() {
            return None;
        }
        reached = wider;
        distance += 1;
    }
    Some(distance)
}

/// The rules of `mapf/rules.rs`, for a whole set of squares at once.
///
/// Where a piece that stands somewhere in `squares` cannot be after a step in which another piece
/// goes from `from` to `to`: on `to`, and on `from` if only an exchange would get it there.
#[inline(always)]
pub(super) fn barred<S: Simd>(simd: S, squares: Lanes<S>, from: Square, to: Square) -> Lanes<S> {
    let taken = Bitboard::single(to).load(simd);
    let can_follow = !(squares & Bitboard::around(from).load(simd) & !taken).is_empty();
    taken | Bitboard::single(if can_follow { to } else { from }).load(simd)
}

/// `square` and the squares beside it in the window, walls included. At an edge it repeats.
#[inline(always)]
pub(super) fn moves(square: Square) -> [Square; 5] {
    let column = square % 16;
    let (up, down) = (
        square.checked_sub(16).unwrap_or(square),
        square.checked_add(16).unwrap_or(square),
    );
    [
        square,
        square - Square::from(column > 0),
        square + Square::from(column < 15),
        up,
        down,
    ]
}

#[test]
fn barred_squares_are_those_that_only_conflicting_moves_reach() {
    use crate::problem::{Move, Rules};

    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let from = rng.u8(..);
        let to = moves(from)[rng.usize(..5)];
        let mut squares = Bitboard::EMPTY;
        let near = moves(from).into_iter().chain(moves(to));
        near.filter(|&square| square != from && rng.bool())
            .for_each(|square| squares.insert(square));
        let mut expected = Bitboard::EMPTY;
        for (own_from, own_to) in squares
            .squares()
            .flat_map(|square| moves(square).map(|next| (square, next)))
        {
            let [own, other] = [(own_from, own_to), (from, to)].map(|(from, to)| Move {
                from: from.into(),
                to: to.into(),
            });
            if !Rules::STANDARD.conflict(own, other) {
                expected.insert(own_to);
            }
        }
        let found = fearless_simd::dispatch!(fearless_simd::Level::new(), simd => {
            (squares.load(simd).dilate() & !barred(simd, squares.load(simd), from, to)).store()
        });
        assert_eq!(found, expected, "{from} to {to} among {squares:?}");
    }
}
