//! The tuned path for up to four like pieces on up to 8 x 8, in four directions without chains.
//!
//! It is IDA* (Korf, 1985): a depth-first search within a rising number of moves, cut by the assignment bound. A move
//! covers at most two cells along one axis, so a piece needs half of each offset to its goal, rounded
//! up; and the pieces need the cheapest way to share out the goals. One vector has a lane for each of a position's
//! 16 moves, and judges them all at once. `space` is the reference implementation.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x16, u16x8};
use halfway_model::prelude::*;
use halfway_model::solving::{Finding, Settings};
use halfway_model::{Cell, Directions, Effort, Grid, JumpPuzzle, Jumps, Plan, Proof};
use halfway_search::bits::ones;
use halfway_search::limits::Budget;
use halfway_search::simd::Level;

const PIECES: usize = 4;
const SIDE: u16 = 8;
/// Depth-first search is for short plans; past either of these, breadth-first search takes over.
const MAX_DEPTH: usize = 24;
const MAX_EXPANSIONS: u32 = 60_000;
const TABLE_BITS: u32 = 9;

/// A square is 16 times the row, plus the column. Both count from `MARGIN`, so that no jump wraps round.
type Square = u8;
const MARGIN: u16 = 2;
/// Where a piece that the puzzle lacks stands, and has its goal. No move leads there or away.
const PARKED: Square = 0xee;
const TOO_MUCH: u8 = MAX_DEPTH as u8 + 1;

/// Lane `4 * piece + index` is for one of a piece's four directions, or one of the four goals.
type Lanes = [u8; 16];

const LANES: Lanes = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
/// Right, left, down and up, modulo 256.
const STEPS: Lanes = [
    1, 255, 16, 240, 1, 255, 16, 240, 1, 255, 16, 240, 1, 255, 16, 240,
];
const COLUMN_BITS: Lanes = [0, 0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0];

/// `None` if the puzzle is not one for this path, or its plan proves too long.
pub(super) fn solve(
    puzzle: &JumpPuzzle,
    options: &Settings,
    budget: &Budget,
    level: Level,
) -> Option<Finding> {
    let grid = puzzle.grid();
    let fits = grid.width() <= SIDE
        && grid.height() <= SIDE
        && puzzle.starts().len() <= PIECES
        && puzzle.kinds().windows(2).all(|kinds| kinds[0] == kinds[1])
        && puzzle.directions() == Directions::Four
        && !puzzle.chains()
        && puzzle.jumps() == Jumps::Any
        && puzzle.narrowed_ways().is_empty();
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
    let mut trail = [Node::default(); _];
    let mut descent = Descent::new(grid, to, &mut trail);
    let (bound, length) = dispatch!(level, simd => descent.deepen(simd, from, options))?;
    budget.count_states(descent.expansions.into());
    let plan = length.and_then(|length| {
        let trail = &mut trail[..=length];
        if backward {
            trail.reverse();
        }
        plan_of(puzzle.starts(), trail)
    });
    Some(Finding {
        plan,
        ..Finding::bound(Some(bound), Proof::Search)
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

/// `trail` begins with the pieces on `starts`, in some order.
fn plan_of(starts: &[Cell], trail: &[Node]) -> Option<Plan> {
    let mut order = [0; PIECES];
    for (slot, &start) in order.iter_mut().zip(starts) {
        *slot = trail[0]
            .squares
            .iter()
            .position(|&square| square == square_of(start))?;
    }
    let cell = |square: Square| {
        Cell::new(
            u16::from(square % 16) - MARGIN,
            u16::from(square / 16) - MARGIN,
        )
    };
    Some(Plan::new(trail.iter().map(|node| {
        order[..starts.len()]
            .iter()
            .map(move |&lane| cell(node.squares[lane]))
    })))
}

#[inline(always)]
fn squares_of(cells: &[Cell]) -> [Square; PIECES] {
    let mut squares = [PARKED; PIECES];
    squares
        .iter_mut()
        .zip(cells)
        .for_each(|(square, &cell)| *square = square_of(cell));
    squares
}

fn square_of(cell: Cell) -> Square {
    ((cell.y + MARGIN) * 16 + cell.x + MARGIN) as Square
}

/// A bit of its own for each square of the board.
static BITS: [u64; 256] = {
    let (mut bits, mut square) = ([0; 256], 0);
    while square < 256 {
        bits[square] = 1 << (square / 16 % 8 * 8 + square % 8);
        square += 1;
    }
    bits
};

#[inline(always)]
fn bit(square: Square) -> u64 {
    BITS[usize::from(square)]
}

/// Positions that have been reached. A key is hashed one to one: the top bits choose the slot, and the entry holds
/// the rest, and below them the moves that were left.
struct Reached([u64; 1 << TABLE_BITS]);

impl Reached {
    /// Notes a position, and says whether it is news. Which are is anyone's guess, so this does not branch.
    #[inline(always)]
    fn note(&mut self, key: u64, moves_left: u8) -> bool {
        let hash = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let entry = hash << TABLE_BITS | u64::from(moves_left);
        let before = std::mem::replace(&mut self.0[(hash >> (64 - TABLE_BITS)) as usize], entry);
        before.wrapping_sub(entry) > MAX_DEPTH as u64
    }
}

/// A position on the way that is being tried.
#[derive(Clone, Copy, Default)]
struct Node {
    /// Each piece's square, in all its lanes.
    squares: Lanes,
    /// The least moves from each piece to each goal.
    costs: Lanes,
    /// Where each move ends.
    targets: Lanes,
    /// Tells positions apart, whatever the order of their pieces.
    key: u64,
    /// A bit for each move that leaves the bound within the limit, and is still to be tried.
    untried: u64,
}

impl Node {
    #[inline(always)]
    fn key_after(&self, lane: usize) -> u64 {
        self.key ^ bit(self.squares[lane % 16]) ^ bit(self.targets[lane % 16])
    }
}

struct Descent<'a> {
    /// For each row, its free columns as bits.
    free: Lanes,
    /// For each goal, the least moves to it from each column, and from each row.
    moves_to: [[Lanes; 2]; PIECES],
    /// The column and the row of each lane's goal.
    goal_lines: [Lanes; 2],
    trail: &'a mut [Node; MAX_DEPTH + 1],
    expansions: u32,
}

impl<'a> Descent<'a> {
    #[inline(always)]
    fn new(grid: &Grid, goals: &[Cell], trail: &'a mut [Node; MAX_DEPTH + 1]) -> Self {
        let (mut free, mut moves_to, mut goal_lines) =
            ([0; 16], [[[0; 16]; 2]; PIECES], [[0; 16]; 2]);
        for (y, columns) in (0..grid.height()).zip(&mut free[MARGIN.into()..]) {
            *columns = grid.row(y).first().map_or(0, |&columns| columns as u8);
        }
        for (goal, square) in squares_of(goals).into_iter().enumerate() {
            for (axis, line) in [square % 16, square / 16].into_iter().enumerate() {
                moves_to[goal][axis] = MOVES_ALONG[usize::from(line)];
                (0..PIECES).for_each(|piece| goal_lines[axis][4 * piece + goal] = line);
            }
        }
        Self {
            free,
            moves_to,
            goal_lines,
            trail,
            expansions: 0,
        }
    }

    /// The squares and the costs of `node`, with the piece of `lane` put on `square`.
    #[inline(always)]
    fn moved<S: Simd>(&self, simd: S, node: &Node, lane: usize, square: Square) -> [u8x16<S>; 2] {
        let load = |lanes: &Lanes| u8x16::load_array_ref(simd, lanes);
        let by_column = load(&MOVES_ALONG[usize::from(square % 16)])
            .swizzle_dyn_within_blocks(load(&self.goal_lines[0]));
        let by_row = load(&MOVES_ALONG[usize::from(square / 16)])
            .swizzle_dyn_within_blocks(load(&self.goal_lines[1]));
        let is_mover = (load(&LANES) & 12).simd_eq(lane as u8 & 12);
        [
            is_mover.select(u8x16::splat(simd, square), load(&node.squares)),
            is_mover.select(by_column + by_row, load(&node.costs)),
        ]
    }

    /// The lower bound proved, and the length of any plan in `trail`. `None` if the search gave up.
    #[inline(always)]
    fn deepen<S: Simd>(
        &mut self,
        simd: S,
        starts: &[Cell],
        options: &Settings,
    ) -> Option<(u32, Option<usize>)> {
        for (piece, square) in squares_of(starts).into_iter().enumerate() {
            let [squares, costs] = self.moved(simd, &self.trail[0], 4 * piece, square);
            (self.trail[0].squares, self.trail[0].costs) = (squares.to_array(), costs.to_array());
        }
        self.trail[0].key = starts
            .iter()
            .fold(0, |key, &cell| key | bit(square_of(cell)));
        let costs = u8x16::load_array_ref(simd, &self.trail[0].costs);
        let (mut bound, max_moves) = (
            u32::from((costs + others_need(simd, costs)).reduce_min()),
            options.max_moves(),
        );
        if bound == 0 || max_moves.is_some_and(|max_moves| bound > max_moves) {
            return Some((bound, (bound == 0).then_some(0)));
        }
        let mut reached = Reached([0; _]);
        while max_moves.is_none_or(|max_moves| bound <= max_moves) {
            // Where any plan will do, the limit just below the last need not be refuted.
            let skips = options.effort == Effort::AnyPlan && max_moves == Some(bound + 1);
            let limit =
                Some(bound as usize + usize::from(skips)).filter(|&limit| limit <= MAX_DEPTH)?;
            if let Some(length) = self.descend(simd, limit, &mut reached) {
                return Some((bound, Some(length)));
            }
            if self.expansions > MAX_EXPANSIONS {
                return None;
            }
            bound = limit as u32 + 1;
        }
        Some((bound, None))
    }

    /// The length of a plan within `limit`, which is at least 1. A position that is reached again with no more
    /// moves left can be skipped: its first search has failed, is under way, or is still to come.
    #[inline(always)]
    fn descend<S: Simd>(&mut self, simd: S, limit: usize, reached: &mut Reached) -> Option<usize> {
        let (mut depth, root) = (0, &self.trail[0]);
        let (mut squares, mut costs) = (
            u8x16::load_array_ref(simd, &root.squares),
            u8x16::load_array_ref(simd, &root.costs),
        );
        reached.note(root.key, limit as u8);
        while self.expansions <= MAX_EXPANSIONS {
            self.expansions += 1;
            let (targets, bounds) = self.judge(simd, squares, costs);
            let (node, moves_left) = (&mut self.trail[depth], (limit - depth) as u8);
            node.targets = targets.to_array();
            if let Some(lane) = ones(bounds.simd_eq(0).to_bitmask()).next() {
                let mut squares = node.squares;
                squares[lane & 12] = node.targets[lane % 16];
                self.trail[depth + 1].squares = squares;
                return Some(depth + 1);
            }
            let is_news =
                |lane| u64::from(reached.note(node.key_after(lane), moves_left - 1)) << lane;
            node.untried = ones(bounds.simd_lt(moves_left).to_bitmask())
                .map(is_news)
                .sum();
            while self.trail[depth].untried == 0 {
                depth = depth.checked_sub(1)?;
            }
            let node = &mut self.trail[depth];
            let lane = node.untried.trailing_zeros() as usize % 16;
            node.untried &= node.untried - 1;
            let (key, to) = (node.key_after(lane), node.targets[lane]);
            [squares, costs] = self.moved(simd, &self.trail[depth], lane, to);
            depth += 1;
            let node = &mut self.trail[depth];
            (node.squares, node.costs, node.key) = (squares.to_array(), costs.to_array(), key);
        }
        None
    }

    /// For each move, where it ends, and the bound after it; 255 if it is illegal.
    #[inline(always)]
    fn judge<S: Simd>(&self, simd: S, squares: u8x16<S>, costs: u8x16<S>) -> (u8x16<S>, u8x16<S>) {
        let load = |lanes: &Lanes| u8x16::load_array_ref(simd, lanes);
        let lanes = load(&LANES);
        let others = [
            squares.swizzle_dyn_within_blocks(lanes ^ 4),
            squares.swizzle_dyn_within_blocks(lanes ^ 8),
            squares.swizzle_dyn_within_blocks(lanes ^ 12),
        ];
        let step = load(&STEPS);
        let next = squares + step;
        let jumps = next.simd_eq(others[0]) | next.simd_eq(others[1]) | next.simd_eq(others[2]);
        let targets = jumps.select(next + step, next);
        let rows: u16x8<S> = targets.bitcast();
        let (columns, rows) = (targets & 15, (rows >> 4).bitcast::<u8x16<S>>() & 15);
        let column_bits = load(&COLUMN_BITS);
        let is_free = load(&self.free).swizzle_dyn_within_blocks(rows)
            & column_bits.swizzle_dyn_within_blocks(columns);
        let is_illegal = is_free.simd_eq(0)
            | targets.simd_eq(others[0])
            | targets.simd_eq(others[1])
            | targets.simd_eq(others[2]);

        let (others_need, never) = (others_need(simd, costs), u8x16::splat(simd, u8::MAX));
        let mut bounds = never;
        for (goal, [by_column, by_row]) in (0..).zip(&self.moves_to) {
            let own = load(by_column).swizzle_dyn_within_blocks(columns)
                + load(by_row).swizzle_dyn_within_blocks(rows);
            bounds = bounds.min(own + others_need.swizzle_dyn_within_blocks(lanes & 12 | goal));
        }
        (targets, is_illegal.select(never, bounds))
    }
}

/// `MOVES_ALONG[a][b]` is the least moves between lines `a` and `b`.
const MOVES_ALONG: [Lanes; 16] = {
    let (mut moves, mut pair) = ([[0; 16]; 16], 0u16);
    while pair < 256 {
        let (a, b) = (pair as u8 / 16, pair as u8 % 16);
        moves[a as usize][b as usize] = if (a == PARKED % 16) == (b == PARKED % 16) {
            a.abs_diff(b).div_ceil(2)
        } else {
            TOO_MUCH
        };
        pair += 1;
    }
    moves
};

/// For each piece and goal: the least that the other three need for the other goals, given the `costs` of each for each.
///
/// Piece `p` has the partner `p ^ 1`. With `p` on goal `g` and its partner on `g ^ k`, the other pair takes the other two goals.
#[inline(always)]
fn others_need<S: Simd>(simd: S, costs: u8x16<S>) -> u8x16<S> {
    let mut least = u8x16::splat(simd, u8::MAX);
    let lanes = u8x16::load_array_ref(simd, &LANES);
    for (k, other_k) in [(1, 2), (2, 1), (3, 1)] {
        let partner = costs.swizzle_dyn_within_blocks(lanes ^ (4 + k));
        let pair = costs + partner;
        let pair = pair.min(pair.swizzle_dyn_within_blocks(lanes ^ k));
        least = least.min(partner + pair.swizzle_dyn_within_blocks(lanes ^ (8 + other_k)));
    }
    least
}
