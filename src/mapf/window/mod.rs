//! The tuned path for boards whose free cells fit 16 x 16, where a set of cells is one vector.
//!
//! The longest single distance is a lower bound, and routing the pieces one after another usually
//! meets it. Where that fails, up to three pieces get an exact bit-parallel search.

mod priority;
mod sweep;

use fearless_simd::{Simd, dispatch};

use crate::board::simd::Level;
use crate::board::{Bitboard, Cell, Grid, Lanes, Square};
use crate::model::{Finding, MapfPuzzle, Plan, Proof};
use crate::search::Budget;

/// The most pieces that are tried here. Routing in turn rarely meets the bound with more.
const MAX_PIECES: usize = 8;

/// Deadlines for the exact search, as steps beyond the bound. A tight one prunes most of the space.
/// A loose one prunes little, so after these there is none.
const SLACKS: [u32; 3] = [2, 6, 14];

/// `None` if the puzzle is not one for this path.
pub(super) fn solve(puzzle: &MapfPuzzle, max_moves: Option<u32>, budget: &Budget, level: Level) -> Option<Finding> {
    let window = Window::around(puzzle.grid()).filter(|_| puzzle.starts().len() <= MAX_PIECES)?;
    let mut pieces = Vec::with_capacity(puzzle.starts().len());
    for (number, (&start, &goal)) in puzzle.starts().iter().zip(puzzle.goals()).enumerate() {
        let (start, goal) = (window.square(start), window.square(goal));
        let Some(distance) = dispatch!(level, simd => distance(simd, &window.free, start, goal)) else {
            return Some(Finding::bound(None, Proof::Distance(number)));
        };
        pieces.push(Piece { number, start, goal, distance });
    }
    pieces.sort_by_key(|piece| std::cmp::Reverse(piece.distance));
    let (bound, proof) =
        pieces.first().map_or((0, Proof::Search), |piece| (piece.distance, Proof::Distance(piece.number)));
    if max_moves.is_some_and(|max_moves| bound > max_moves) {
        return Some(Finding::bound(Some(bound), proof));
    }
    budget.count_states(u64::from(bound) + 1);
    if let Some(routes) = dispatch!(level, simd => priority::route_all(simd, &window.free, &pieces, bound)) {
        return Some(Finding::shortest(window.plan(&routes, pieces.len()), proof));
    }
    (pieces.len() <= sweep::MAX_PIECES).then(|| search(&window, &mut pieces, max_moves, budget, level))
}

/// The exact search, within rising deadlines.
fn search(window: &Window, pieces: &mut [Piece], max_moves: Option<u32>, budget: &Budget, level: Level) -> Finding {
    let mut bound = pieces[0].distance;
    let mut slacks = SLACKS.into_iter();
    loop {
        let slack = slacks.next();
        if slack.is_none() {
            dispatch!(level, simd => put_middle_last(simd, &window.free, pieces));
        }
        let deadline = slack.map(|slack| bound + slack).into_iter().chain(max_moves).min();
        match dispatch!(level, simd => sweep::search(simd, &window.free, pieces, deadline, &mut bound, budget)) {
            Ok(Some(routes)) => return Finding::shortest(window.plan(&routes, pieces.len()), Proof::Search),
            Ok(None) if deadline == max_moves => {
                return Finding::bound(deadline.and_then(|deadline| deadline.checked_add(1)), Proof::Search);
            }
            Ok(None) => bound = deadline.map_or(bound, |deadline| deadline + 1),
            Err(reason) => return Finding::stopped(reason, bound),
        }
    }
}

/// The exact search is fastest when its last piece has the most choice of squares. Under a deadline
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
    let middle = (0..pieces.len()).min_by_key(|&index| apart[index]).unwrap_or(0);
    pieces[middle..].rotate_left(1);
}

#[derive(Clone, Copy)]
struct Piece {
    /// In the puzzle.
    number: usize,
    start: Square,
    goal: Square,
    distance: u32,
}

/// The square of each piece, by its number in the puzzle, at each time.
type Routes = Vec<[Square; MAX_PIECES]>;

struct Window {
    corner: Cell,
    free: Bitboard,
}

impl Window {
    /// The window over all the free cells of `grid`, if they fit one.
    fn around(grid: &Grid) -> Option<Self> {
        let top = (0..grid.height()).find(|&y| grid.row(y).iter().any(|&word| word != 0))?;
        let left =
            if grid.width() <= Bitboard::SIDE { 0 } else { grid.free_cells().take(257).map(|cell| cell.x).min()? };
        let mut free = Bitboard::EMPTY;
        for (row, y) in free.0.iter_mut().zip(top..grid.height()) {
            let words = grid.row(y)[usize::from(left / 64)..].iter().take(2).rev();
            *row = (words.fold(0, |bits, &word| bits << 64 | u128::from(word)) >> (left % 64)) as u16;
        }
        let inside: u32 = free.0.iter().map(|row| row.count_ones()).sum();
        (inside as usize == grid.free_count()).then_some(Self { corner: Cell::new(left, top), free })
    }

    fn square(&self, cell: Cell) -> Square {
        ((cell.y - self.corner.y) * Bitboard::SIDE + cell.x - self.corner.x) as Square
    }

    fn cell(&self, square: Square) -> Cell {
        Cell::new(
            self.corner.x + u16::from(square) % Bitboard::SIDE,
            self.corner.y + u16::from(square) / Bitboard::SIDE,
        )
    }

    fn plan(&self, routes: &Routes, pieces: usize) -> Plan {
        Plan::new(routes.iter().map(|squares| squares[..pieces].iter().map(|&square| self.cell(square))))
    }
}

#[inline(always)]
fn distance<S: Simd>(simd: S, free: &Bitboard, start: Square, goal: Square) -> Option<u32> {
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

/// Where a piece that stands somewhere in `squares` cannot be after a step in which another piece
/// goes from `from` to `to`: on `to`, and on `from` if only an exchange would get it there.
#[inline(always)]
fn barred<S: Simd>(simd: S, squares: Lanes<S>, from: Square, to: Square) -> Lanes<S> {
    let taken = Bitboard::single(to).load(simd);
    let can_follow = !(squares & Bitboard::around(from).load(simd) & !taken).is_empty();
    taken | Bitboard::single(if can_follow { to } else { from }).load(simd)
}

/// `square` and the squares beside it in the window, walls included. At an edge it repeats.
#[inline(always)]
fn moves(square: Square) -> [Square; 5] {
    let column = square % 16;
    let (up, down) = (square.checked_sub(16).unwrap_or(square), square.checked_add(16).unwrap_or(square));
    [square, square - Square::from(column > 0), square + Square::from(column < 15), up, down]
}
