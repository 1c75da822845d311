//! What one end of the search holds: its frontier as rows, and its visited states as marks.

use fearless_simd::Simd;
use halfway_search::limits::{Budget, Lease, Stop};

use super::board::{Board, Name};
use crate::bitboard::squares::{Bitboard, Lanes, Square};
use crate::bitboard::window::moves;
use crate::problem::{Move, Rules};

/// The squares of the three pieces.
pub(super) type State = [Square; 3];

/// A row's visited states, as two bits each: their depth modulo 3, from 1 to 3, or 0.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Marks([Bitboard; 2]);

impl Marks {
    #[inline(always)]
    pub fn visited<S: Simd>(&self, simd: S) -> Lanes<S> {
        self.0[0].load(simd) | self.0[1].load(simd)
    }

    /// The marks of a row whose every state is at `depth`.
    #[inline(always)]
    pub fn all_at(depth: u32) -> Self {
        Self([0, 1].map(|bit| {
            Bitboard(
                [if (depth % 3 + 1) >> bit & 1 == 1 {
                    u16::MAX
                } else {
                    0
                }; 16],
            )
        }))
    }

    fn is_at(&self, third: Square, depth: u32) -> bool {
        u32::from(self.0[0].contains(third)) + 2 * u32::from(self.0[1].contains(third))
            == depth % 3 + 1
    }
}

/// The marks of both sides. Rows get theirs when first reached, since fresh memory is what a short
/// search pays for. Place 0 stays empty, for rows not reached.
pub(super) type Pool = Vec<Marks>;

/// One end's half of the search.
pub(super) struct Side {
    pub depth: u32,
    /// The frontier: its rows, and the third piece's squares in each.
    pub rows: Vec<Name>,
    pub thirds: Vec<Bitboard>,
    /// Each row's place in the pool.
    places: Vec<u32>,
    /// For each number of steps, where each piece is at most that far from the other end.
    pub within: Vec<[Bitboard; 3]>,
    lease: Lease,
}

impl Side {
    #[inline(always)]
    pub fn new<S: Simd>(
        simd: S,
        board: &Board,
        pool: &mut Pool,
        [[first, second, third], to]: [State; 2],
        horizon: Option<u32>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut lease = budget.empty_lease();
        let places = lease.zeroed(board.rows)?;
        let mut side = Self {
            depth: 0,
            rows: Vec::new(),
            thirds: Vec::new(),
            places,
            within: Vec::new(),
            lease,
        };
        side.add(
            simd,
            pool,
            board.name(first, second),
            Bitboard::single(third).load(simd),
            &Marks::all_at(0),
        );
        let mut near = to.map(|square| *Bitboard::single(square));
        // No distance is as long as the window has squares.
        for _ in 0..horizon.unwrap_or(0).min(256) {
            side.within.push(near);
            for squares in &mut near {
                *squares = (squares.load(simd).dilate() & board.free.load(simd)).store();
            }
        }
        Ok(side)
    }

    #[inline(always)]
    pub fn marks<'a>(&self, pool: &'a [Marks], row: Name) -> &'a Marks {
        &pool[self.places[row.number()] as usize]
    }

    /// Empties the frontier, and makes room for the next to have so many `rows`.
    #[inline(always)]
    pub fn begin_layer(&mut self, rows: usize) -> Result<(), Stop> {
        self.depth += 1;
        self.rows.clear();
        self.thirds.clear();
        self.lease.reserve(&mut self.rows, rows)?;
        self.lease.reserve(&mut self.thirds, rows)
    }

    /// Puts a row's `new` states in the frontier, and marks them as `pattern` does.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        simd: S,
        pool: &mut Pool,
        row: Name,
        new: Lanes<S>,
        pattern: &Marks,
    ) {
        let place = &mut self.places[row.number()];
        let [low, high] = [new & pattern.0[0].load(simd), new & pattern.0[1].load(simd)];
        if *place == 0 {
            *place = pool.len() as u32;
            pool.push(Marks([low.store(), high.store()]));
        } else {
            let Marks(bits) = &mut pool[*place as usize];
            *bits = [
                (bits[0].load(simd) | low).store(),
                (bits[1].load(simd) | high).store(),
            ];
        }
        self.rows.push(row);
        self.thirds.push(new.store());
    }

    /// The states from `state`, which is in the frontier, back to this side's end.
    pub fn retrace(&self, board: &Board, pool: &[Marks], state: State) -> Vec<State> {
        let mut path = vec![state];
        for depth in (0..self.depth).rev() {
            let from = path[path.len() - 1];
            let is_legal = |to: &State| {
                let step = |piece: usize| Move {
                    from: from[piece].into(),
                    to: to[piece].into(),
                };
                let pairs = &[(1, 2), (0, 1), (0, 2)][..if board.has_first { 3 } else { 1 }];
                pairs
                    .iter()
                    .all(|&(a, b)| !Rules::STANDARD.conflict(step(a), step(b)))
            };
            let [firsts, seconds] = board.moves(board.name(from[0], from[1]));
            let parent = firsts.all().iter().find_map(|&first| {
                seconds.all().iter().find_map(|&second| {
                    let marks = self.marks(pool, first + second);
                    let thirds = moves(from[2])
                        .into_iter()
                        .filter(|&third| marks.is_at(third, depth));
                    thirds
                        .map(|third| [first.first(), second.second(), third])
                        .find(is_legal)
                })
            });
            // Every marked state has a parent. Were one lost, the checker would refuse the plan.
            path.push(parent.unwrap_or(from));
        }
        path
    }
}
