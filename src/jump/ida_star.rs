//! The tuned path for up to four like pieces on up to 8 x 8, in four directions without chains.
//!
//! It is IDA* (Korf, 1985): a depth-first search within a rising number of moves, cut by the assignment bound. A move
//! covers at most two cells along one axis, so a piece needs half of each offset to its goal, rounded
//! up; and the pieces need the cheapest of the 24 ways to share out the goals. All 24 sums sit in
//! one vector, and a move changes them by one subtraction and one addition. `space` is the reference implementation.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x32, u32x8};

use crate::board::simd::Level;
use crate::board::{Cell, Grid};
use crate::limits::Budget;
use crate::model::{Directions, Effort, Finding, JumpPuzzle, Options, Plan, Proof};

const PIECES: usize = 4;
const SIDE: u16 = 8;
/// Depth-first search is for short plans; past either of these, breadth-first search takes over.
const MAX_DEPTH: u32 = 24;
const MAX_EXPANSIONS: u32 = 20_000;
const TABLE_BITS: u32 = 8;

/// A square is 8 times the row, plus the column.
type Square = u8;
/// Stands for any square past the edge, and for the place of a piece that the puzzle lacks.
const OUTSIDE: Square = 64;

/// For each square and direction, the next square.
const NEXT: [[Square; 4]; 65] = {
    let mut next = [[OUTSIDE; 4]; 65];
    let mut square = 0;
    while square < 64 {
        let (x, y) = (square % 8, square / 8);
        next[square as usize] = [
            if x < 7 { square + 1 } else { OUTSIDE },
            if x > 0 { square - 1 } else { OUTSIDE },
            if y < 7 { square + 8 } else { OUTSIDE },
            if y > 0 { square - 8 } else { OUTSIDE },
        ];
        square += 1;
    }
    next
};

/// `GOAL_OF[piece][lane]` is the piece's goal in that lane's assignment. Lanes past 24 repeat the first.
const GOAL_OF: [[u8; 32]; PIECES] = {
    let mut goal_of = [[0; 32], [1; 32], [2; 32], [3; 32]];
    let (mut code, mut lane) = (0u16, 0);
    while code < 256 {
        let goals = [
            code as u8 & 3,
            code as u8 >> 2 & 3,
            code as u8 >> 4 & 3,
            code as u8 >> 6,
        ];
        if 1 << goals[0] | 1 << goals[1] | 1 << goals[2] | 1 << goals[3] == 15 {
            (
                goal_of[0][lane],
                goal_of[1][lane],
                goal_of[2][lane],
                goal_of[3][lane],
            ) = (goals[0], goals[1], goals[2], goals[3]);
            lane += 1;
        }
        code += 1;
    }
    goal_of
};

/// `None` if the puzzle is not one for this path, or its plan proves too long.
pub(super) fn solve(
    puzzle: &JumpPuzzle,
    options: &Options,
    budget: &Budget,
    level: Level,
) -> Option<Finding> {
    let grid = puzzle.grid();
    let fits = grid.width() <= SIDE
        && grid.height() <= SIDE
        && puzzle.starts().len() <= PIECES
        && puzzle.kinds().windows(2).all(|kinds| kinds[0] == kinds[1])
        && puzzle.directions() == Directions::Four
        && !puzzle.chains();
    if !fits {
        return None;
    }
    // Scattered pieces have few jumps, so from their end the bound cuts sooner.
    let backward = scatter(puzzle.goals()) > scatter(puzzle.starts());
    let (from, to) = if backward {
        (puzzle.goals(), puzzle.starts())
    } else {
        (puzzle.starts(), puzzle.goals())
    };
    let mut descent = Descent::new(grid, from, to);
    let bound = dispatch!(level, simd => descent.deepen(simd, options));
    budget.count_states(descent.expansions.into());
    let mut trail = descent.trail;
    if !backward {
        trail.reverse();
    }
    Some(Finding {
        plan: plan_of(puzzle.starts(), &trail),
        ..Finding::bound(Some(bound?), Proof::Search)
    })
}

fn scatter(cells: &[Cell]) -> u32 {
    let from_earlier = |(index, &cell): (usize, &Cell)| -> u32 {
        cells[..index]
            .iter()
            .map(|&other| cell.manhattan(other).min(5))
            .sum()
    };
    cells.iter().enumerate().map(from_earlier).sum()
}

/// `trail` is empty, or begins with the pieces on `starts` in some order.
fn plan_of(starts: &[Cell], trail: &[[Square; PIECES]]) -> Option<Plan> {
    let first = trail.first()?;
    let mut order = [0; PIECES];
    for (slot, &start) in order.iter_mut().zip(starts) {
        *slot = first
            .iter()
            .position(|&square| square == square_of(start))?;
    }
    let cell = |square: Square| Cell::new(u16::from(square) % SIDE, u16::from(square) / SIDE);
    Some(Plan::new(trail.iter().map(|squares| {
        order[..starts.len()]
            .iter()
            .map(move |&slot| cell(squares[slot]))
    })))
}

fn square_of(cell: Cell) -> Square {
    (cell.y * SIDE + cell.x) as Square
}

#[inline(always)]
fn bit(square: Square) -> u64 {
    u64::from(square != OUTSIDE) << (square % 64)
}

struct Descent {
    free: u64,
    /// For each square, the least moves from it to each goal, a byte a goal.
    costs: [u32; 65],
    squares: [Square; PIECES],
    /// The positions of the plan found, from its end back to the start.
    trail: Vec<[Square; PIECES]>,
    /// Positions that have been searched, each with the moves that were left then.
    searched: [(u64, u8); 1 << TABLE_BITS],
    expansions: u32,
}

impl Descent {
    fn new(grid: &Grid, starts: &[Cell], goals: &[Cell]) -> Self {
        // A missing piece is outside, and its goal costs nothing from there and too much from elsewhere.
        const TOO_MUCH: u32 = MAX_DEPTH + 1;
        let (mut by_column, mut by_row, mut outside) = ([0; 8], [0; 8], 0);
        for (piece, shift) in (0..PIECES).zip((0..).step_by(8)) {
            let goal = goals.get(piece);
            for line in 0..SIDE {
                let moves = |goal_line: u16| u32::from(goal_line.abs_diff(line).div_ceil(2));
                by_column[usize::from(line)] |=
                    goal.map_or(TOO_MUCH, |goal| moves(goal.x)) << shift;
                by_row[usize::from(line)] |= goal.map_or(0, |goal| moves(goal.y)) << shift;
            }
            outside |= goal.map_or(0, |_| TOO_MUCH) << shift;
        }
        let mut costs = [outside; 65];
        for (row, row_cost) in costs.chunks_exact_mut(8).zip(by_row) {
            row.iter_mut()
                .zip(by_column)
                .for_each(|(cost, column_cost)| *cost = row_cost + column_cost);
        }
        Self {
            free: (0..grid.height()).fold(0, |free, y| {
                free | grid.row(y).first().unwrap_or(&0) << (SIDE * y)
            }),
            costs,
            squares: std::array::from_fn(|piece| {
                starts.get(piece).map_or(OUTSIDE, |&cell| square_of(cell))
            }),
            trail: Vec::new(),
            searched: [(0, 0); 1 << TABLE_BITS],
            expansions: 0,
        }
    }

    /// The lower bound proved, with any plan in `trail`. `None` if the search gave up.
    #[inline(always)]
    fn deepen<S: Simd>(&mut self, simd: S, options: &Options) -> Option<u32> {
        let mut sums = u8x32::splat(simd, 0);
        for piece in 0..PIECES {
            sums += self.cost(simd, piece, self.squares[piece]);
        }
        let occupied = self
            .squares
            .iter()
            .fold(0, |occupied, &square| occupied | bit(square));
        let max_moves = options.limits.max_moves;
        let mut bound = u32::from(sums.reduce_min());
        while max_moves.is_none_or(|max_moves| bound <= max_moves) {
            // Where any plan will do, the limit just below the last need not be refuted.
            let skips = options.effort == Effort::AnyPlan && max_moves == Some(bound + 1);
            let limit = bound + u32::from(skips);
            if limit > MAX_DEPTH {
                return None;
            }
            if bound == 0 || self.descend(simd, occupied, sums, limit as u8) {
                self.trail.push(self.squares);
                break;
            }
            if self.expansions > MAX_EXPANSIONS {
                return None;
            }
            bound = limit + 1;
        }
        Some(bound)
    }

    /// What `piece` on `square` adds to the sum of each assignment.
    #[inline(always)]
    fn cost<S: Simd>(&self, simd: S, piece: usize, square: Square) -> u8x32<S> {
        let by_goal: u8x32<S> =
            u32x8::splat(simd, self.costs[usize::from(square)].to_le()).bitcast();
        by_goal.swizzle_dyn_within_blocks(u8x32::load_array_ref(simd, &GOAL_OF[piece]))
    }

    /// Whether the goal is at most `moves_left` away, which is at least 1. A position that is met
    /// again with no more moves left can be skipped: its first search has failed, or is under way.
    fn descend<S: Simd>(&mut self, simd: S, occupied: u64, sums: u8x32<S>, moves_left: u8) -> bool {
        simd.vectorize(
            #[inline(always)]
            || {
                self.expansions += 1;
                let (empty, squares) = (self.free & !occupied, self.squares);
                // First every move is judged, without branches. Then the few that pass are tried.
                let mut targets = [OUTSIDE; 4 * PIECES];
                let mut promising = 0u32;
                for (piece, &from) in squares.iter().enumerate() {
                    let others = sums - self.cost(simd, piece, from);
                    for (direction, &next) in NEXT[usize::from(from)].iter().enumerate() {
                        let beyond = NEXT[usize::from(next)][direction];
                        let to = std::hint::select_unpredictable(
                            occupied & bit(next) != 0,
                            beyond,
                            next,
                        );
                        let in_time = (others + self.cost(simd, piece, to))
                            .simd_lt(moves_left)
                            .any_true();
                        targets[4 * piece + direction] = to;
                        promising |=
                            u32::from(in_time & (empty & bit(to) != 0)) << (4 * piece + direction);
                    }
                }
                for choice in crate::bits::ones(promising.into()) {
                    let (piece, to) = (choice / 4, targets[choice]);
                    let occupied = occupied ^ bit(squares[piece]) ^ bit(to);
                    let slot = (occupied.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - TABLE_BITS))
                        as usize;
                    let (position, moves_then) = self.searched[slot];
                    if (position == occupied && moves_then >= moves_left - 1)
                        || self.expansions > MAX_EXPANSIONS
                    {
                        continue;
                    }
                    self.searched[slot] = (occupied, moves_left - 1);
                    let sums =
                        sums - self.cost(simd, piece, squares[piece]) + self.cost(simd, piece, to);
                    self.squares[piece] = to;
                    let arrives = sums.simd_eq(0).any_true()
                        || self.descend(simd, occupied, sums, moves_left - 1);
                    if arrives {
                        self.trail.push(self.squares);
                    }
                    self.squares = squares;
                    if arrives {
                        return true;
                    }
                }
                false
            },
        )
    }
}
