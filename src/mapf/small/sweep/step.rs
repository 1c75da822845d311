//! Grows one side by one step.
//!
//! A step moves the third piece by one dilation, then the second, then the first: 3 + 3 unions in a
//! corridor, not 9. That forgets where each piece came from, which matters only to the rule against
//! exchanges, and so only in rows where two pieces touch. Those *tangled* rows go move by move.

use std::ops::Range;

use fearless_simd::Simd;

use super::side::{Board, FIRSTS, First, Marks, OFF_BOARD, Plane, Row, Side, State};
use crate::board::{Bitboard, Lanes, Square};
use crate::limits::{Budget, Lease, Stop};
use crate::mapf::small::window::barred;

/// A frontier in the middle of a step.
pub(super) struct Scratch {
    /// Sets being gathered, by second square. All are empty between uses.
    line: Box<[Bitboard; 256]>,
    /// Rows whose second and third pieces have moved.
    moved: Vec<Row>,
    /// Rows in which two pieces touch, as they were.
    tangled: Vec<Row>,
    /// By first square: its ranges of `moved` and `tangled`, and the second squares that they reach.
    planes: Vec<(Range<usize>, Range<usize>, Bitboard)>,
    /// The first squares before the step.
    firsts: Vec<First>,
    lease: Lease,
}

impl Scratch {
    pub fn new(budget: &Budget) -> Self {
        Self {
            line: Box::new([Bitboard::EMPTY; 256]),
            moved: Vec::new(),
            tangled: Vec::new(),
            planes: vec![Default::default(); FIRSTS],
            firsts: Vec::new(),
            lease: budget.empty_lease(),
        }
    }

    /// Adds `thirds` to the line wherever a second piece on `second` can go.
    #[inline(always)]
    fn spread<S: Simd>(&mut self, simd: S, board: &Board, second: Square, thirds: Lanes<S>) {
        let moves = &board.moves[usize::from(second)];
        // Three is the commonest count, and padding is harmless.
        let count = if board.move_counts[usize::from(second)] <= 3 {
            3
        } else {
            5
        };
        for &to in &moves[..count] {
            self.add(simd, to, thirds);
        }
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, second: Square, thirds: Lanes<S>) {
        let gathered = &mut self.line[usize::from(second)];
        *gathered = (gathered.load(simd) | thirds).store();
    }

    /// Empties the side's frontier into this. Walls and collisions are left for `move_first`.
    #[inline(always)]
    pub fn move_second_and_third<S: Simd>(
        &mut self,
        simd: S,
        board: &Board,
        side: &mut Side,
    ) -> Result<(), Stop> {
        self.firsts
            .drain(..)
            .for_each(|first| self.planes[first] = Default::default());
        self.moved.clear();
        self.tangled.clear();
        for Plane { first, rows } in side.planes.drain(..) {
            self.lease.reserve(&mut self.moved, board.count)?;
            self.lease.reserve(&mut self.tangled, rows.len())?;
            let (first_moved, first_tangled) = (self.moved.len(), self.tangled.len());
            let around_first = Square::try_from(first)
                .map_or(&Bitboard::EMPTY, Bitboard::around)
                .load(simd);
            for row in &side.rows[rows] {
                let thirds = row.thirds.load(simd);
                let touching = (thirds | Bitboard::single(row.second).load(simd)) & around_first
                    | thirds & Bitboard::around(row.second).load(simd);
                if touching.is_empty() {
                    self.spread(simd, board, row.second, thirds.dilate());
                } else {
                    self.tangled.push(*row);
                }
            }
            let reached = (std::mem::take(&mut side.seconds[first]).load(simd).dilate()
                & board.free.load(simd))
            .store();
            for second in reached.squares() {
                self.moved.push(Row {
                    second,
                    thirds: std::mem::take(&mut self.line[usize::from(second)]),
                });
            }
            self.planes[first] = (
                first_moved..self.moved.len(),
                first_tangled..self.tangled.len(),
                reached,
            );
            self.firsts.push(first);
        }
        side.rows.clear();
        Ok(())
    }

    /// Ends the step, making the side's new frontier. Returns a state in which it meets the other's.
    #[inline(always)]
    pub fn move_first<S: Simd>(
        &mut self,
        simd: S,
        board: &Board,
        side: &mut Side,
        other: &Side,
        moves_left: Option<u32>,
    ) -> Result<Option<State>, Stop> {
        side.depth += 1;
        let in_time = moves_left
            .and_then(|moves| side.within.get(moves as usize))
            .copied()
            .unwrap_or([board.free; 3]);
        let mut firsts = Bitboard::EMPTY;
        self.firsts
            .iter()
            .flat_map(|&first| Square::try_from(first))
            .for_each(|square| firsts.insert(square));
        let on_board = (firsts.load(simd).dilate() & in_time[0].load(simd))
            .store()
            .squares()
            .map(First::from);
        for first in on_board.chain((self.firsts[0] == OFF_BOARD).then_some(OFF_BOARD)) {
            let reached = self.gather(simd, board, first);
            self.keep_new(simd, board, side, first, &reached, &in_time)?;
            let shared = (side.seconds[first].load(simd) & other.seconds[first].load(simd)).store();
            if shared.load(simd).is_empty() {
                continue;
            }
            for second in shared.squares() {
                let row = board.row(first, second);
                let met = side.marks(row).visited(simd) & other.marks(row).visited(simd);
                if !met.is_empty()
                    && let Some(third) = met.store().squares().next()
                {
                    return Ok(Some((first, second, third)));
                }
            }
        }
        Ok(None)
    }

    /// Fills the line with all that a step brings to the plane `first`. Returns the squares used.
    #[inline(always)]
    fn gather<S: Simd>(&mut self, simd: S, board: &Board, first: First) -> Bitboard {
        let mut reached = Bitboard::EMPTY.load(simd);
        for origin in board.first_moves(first) {
            let (moved, tangled, seconds) = self.planes[origin].clone();
            reached = reached | seconds.load(simd);
            for row in &self.moved[moved] {
                let gathered = &mut self.line[usize::from(row.second)];
                *gathered = (gathered.load(simd) | row.thirds.load(simd)).store();
            }
            for index in tangled {
                let (second, thirds) = (
                    self.tangled[index].second,
                    self.tangled[index].thirds.load(simd),
                );
                let mut next = thirds.dilate();
                if first != OFF_BOARD {
                    next = next & !barred(simd, thirds, origin as Square, first as Square);
                }
                for &to in board.moves(second) {
                    if (First::from(second), First::from(to)) != (first, origin) {
                        self.add(simd, to, next & !barred(simd, thirds, second, to));
                    }
                }
            }
        }
        reached.store()
    }

    /// Empties the line, adding its legal, timely and unvisited states to the side's frontier.
    #[inline(always)]
    fn keep_new<S: Simd>(
        &mut self,
        simd: S,
        board: &Board,
        side: &mut Side,
        first: First,
        reached: &Bitboard,
        [_, seconds_in_time, thirds_in_time]: &[Bitboard; 3],
    ) -> Result<(), Stop> {
        let vacant = !Square::try_from(first)
            .map_or(&Bitboard::EMPTY, Bitboard::single)
            .load(simd);
        let allowed_seconds = seconds_in_time.load(simd) & vacant;
        let allowed_thirds = thirds_in_time.load(simd) & vacant;
        for second in (reached.load(simd) & !allowed_seconds).store().squares() {
            self.line[usize::from(second)] = Bitboard::EMPTY;
        }
        side.lease.reserve(&mut side.rows, board.count)?;
        let first_row = side.rows.len();
        let masks = Marks::masks(side.depth);
        let mut seconds = Bitboard::EMPTY.load(simd);
        for second in (reached.load(simd) & allowed_seconds).store().squares() {
            let row = board.row(first, second);
            let square = Bitboard::single(second).load(simd);
            let gathered = std::mem::take(&mut self.line[usize::from(second)]).load(simd);
            let new = gathered & allowed_thirds & !(square | side.marks(row).visited(simd));
            if !new.is_empty() {
                for (bits, mask) in side.marks_mut(row).0.iter_mut().zip(&masks) {
                    *bits = (bits.load(simd) | new & mask.load(simd)).store();
                }
                side.rows.push(Row {
                    second,
                    thirds: new.store(),
                });
                seconds = seconds | square;
            }
        }
        if side.rows.len() > first_row {
            side.planes.push(Plane {
                first,
                rows: first_row..side.rows.len(),
            });
            side.seconds[first] = seconds.store();
        }
        Ok(())
    }
}
