//! Grows one side by one step.
//!
//! The third piece moves by one dilation, and the other two move by move. What reaches each row is gathered
//! first, with no branch on what is there, and then sifted once.

use fearless_simd::Simd;
use halfway_search::limits::{Budget, Lease, Stop};

use super::board::{Board, Name};
use super::side::{Marks, Pool, Side, State};
use crate::bitboard::squares::{Bitboard, Lanes};
use crate::bitboard::window::barred;

/// What the sides share. Between steps, nothing is gathered or listed.
pub(super) struct Shared {
    pub pool: Pool,
    /// By row.
    gathered: Vec<Bitboard>,
    is_unlisted: Vec<bool>,
    /// The rows that have been reached, and one more.
    list: Vec<Name>,
    _lease: Lease,
}

impl Shared {
    pub fn new(board: &Board, budget: &Budget) -> Result<Self, Stop> {
        let (mut lease, len) = (budget.empty_lease(), board.rows + 1);
        Ok(Self {
            pool: lease.vec(2 * len)?,
            gathered: lease.filled(len, Bitboard::EMPTY)?,
            is_unlisted: lease.filled(len, true)?,
            list: lease.filled(len, Name::default())?,
            _lease: lease,
        })
    }

    /// Makes the side's next frontier. Returns a state in which it meets the other's. `pair_steps` may say how
    /// far each row is from the other end.
    #[inline(always)]
    pub fn step<S: Simd>(
        &mut self,
        simd: S,
        board: &Board,
        side: &mut Side,
        other: &Side,
        (moves_left, pair_steps): (Option<u32>, &[u8]),
    ) -> Result<Option<State>, Stop> {
        let in_time = moves_left
            .and_then(|moves| side.within.get(moves as usize))
            .copied();
        // Each pass is a function of its own, which keeps its lists in registers.
        let len = simd.vectorize(
            #[inline(always)]
            || {
                self.gather(
                    simd,
                    board,
                    side,
                    &in_time.map_or(board.free, |in_time| in_time[2]),
                )
            },
        );
        side.begin_layer(len)?;
        Ok(simd.vectorize(
            #[inline(always)]
            || {
                self.sift(simd, len, side, other, &|row| {
                    let is_far = |[firsts, seconds, _]: &[Bitboard; 3]| {
                        (board.has_first & !firsts.contains(row.first()))
                            | !seconds.contains(row.second())
                    };
                    match pair_steps.get(row.number()).zip(moves_left) {
                        Some((&steps, moves_left)) => u32::from(steps) > moves_left,
                        None => in_time.as_ref().is_some_and(is_far),
                    }
                })
            },
        ))
    }

    /// Gathers all that one step makes of the frontier, where the third piece ends on an `allowed` square.
    /// Returns the number of rows listed.
    #[inline(always)]
    fn gather<S: Simd>(
        &mut self,
        simd: S,
        board: &Board,
        side: &Side,
        allowed: &Bitboard,
    ) -> usize {
        let (gathered, allowed, mut len) = (&mut self.gathered[..], allowed.load(simd), 0);
        let (is_unlisted, list) = (
            &mut self.is_unlisted[..gathered.len()],
            &mut self.list[..gathered.len()],
        );
        let mut add = |row: Name, thirds: Lanes<S>| {
            let gathered = &mut gathered[row.number()];
            *gathered = (gathered.load(simd) | thirds).store();
            let is_new = std::mem::replace(&mut is_unlisted[row.number()], false);
            list[len] = row;
            len += usize::from(is_new);
        };
        for (&row, thirds) in side.rows.iter().zip(&side.thirds) {
            let ([firsts, seconds], thirds) = (board.moves(row), thirds.load(simd));
            let (first, second, next) = (row.first(), row.second(), thirds.dilate() & allowed);
            let [on_first, on_second] = [
                Bitboard::single(first).load(simd),
                Bitboard::single(second).load(simd),
            ];
            let are_apart = ((on_first | Bitboard::around(first).load(simd))
                & Bitboard::around(second).load(simd))
            .is_empty();
            // Most rows are of two pieces in corridors, too far apart to collide. Padding is harmless.
            if are_apart && firsts.count.max(seconds.count) <= 3 && board.has_first {
                let beside_second = [
                    next & !on_second,
                    next & !barred(simd, thirds, second, seconds.padded[1].second()),
                    next & !barred(simd, thirds, second, seconds.padded[2].second()),
                ];
                let seconds = [seconds.padded[0], seconds.padded[1], seconds.padded[2]];
                for (index, &to) in firsts.padded[..3].iter().enumerate() {
                    let taken = if index == 0 {
                        on_first
                    } else {
                        barred(simd, thirds, first, to.first())
                    };
                    for (other, beside) in seconds.into_iter().zip(beside_second) {
                        add(to + other, beside & !taken);
                    }
                }
                continue;
            }
            let mut beside_first = [next; 5];
            for (beside, to) in beside_first
                .iter_mut()
                .zip(firsts.all())
                .filter(|_| board.has_first)
            {
                *beside = next & !barred(simd, thirds, first, to.first());
            }
            for &to in seconds.all() {
                let taken = barred(simd, thirds, second, to.second());
                for (&other, &beside) in firsts.all().iter().zip(&beside_first) {
                    if are_apart || !board.collide(row, other + to) {
                        add(other + to, beside & !taken);
                    }
                }
            }
        }
        len
    }

    /// Empties the `len` rows that are listed. Their unvisited states become the side's frontier, but for rows that are late.
    #[inline(always)]
    fn sift<S: Simd>(
        &mut self,
        simd: S,
        len: usize,
        side: &mut Side,
        other: &Side,
        is_late: &impl Fn(Name) -> bool,
    ) -> Option<State> {
        let (gathered, pattern) = (&mut self.gathered[..], Marks::all_at(side.depth));
        let is_unlisted = &mut self.is_unlisted[..gathered.len()];
        for &row in &self.list[..len] {
            let new = std::mem::take(&mut gathered[row.number()]).load(simd)
                & !side.marks(&self.pool, row).visited(simd);
            is_unlisted[row.number()] = true;
            if !new.is_empty() && !is_late(row) {
                side.add(simd, &mut self.pool, row, new, &pattern);
            }
        }
        for (&row, thirds) in side.rows.iter().zip(&side.thirds) {
            let met = thirds.load(simd) & other.marks(&self.pool, row).visited(simd);
            if !met.is_empty() {
                return met
                    .store()
                    .squares()
                    .next()
                    .map(|third| [row.first(), row.second(), third]);
            }
        }
        None
    }
}
