//! Names the rows, and lists the moves of the two pieces that make one.

use crate::bitboard::squares::{Bitboard, Square};
use crate::bitboard::window::moves;

/// A row's name is the sum of a part for each piece. From the top, it holds the first piece's square, the
/// second's, and in 16 bits the row's number.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Name(u32);

impl Name {
    #[inline(always)]
    pub fn first(self) -> Square {
        (self.0 >> 24) as Square
    }

    #[inline(always)]
    pub fn second(self) -> Square {
        (self.0 >> 16) as Square
    }

    #[inline(always)]
    pub fn number(self) -> usize {
        usize::from(self.0 as u16)
    }
}

impl std::ops::Add for Name {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

/// One piece's moves from a square, as parts of names: the square itself, its free neighbours, and the square again as padding.
#[derive(Clone, Copy, Default)]
pub(super) struct Moves {
    pub padded: [Name; 5],
    pub count: u8,
}

impl Moves {
    #[inline(always)]
    pub fn all(&self) -> &[Name] {
        &self.padded[..self.count.into()]
    }
}

pub(super) struct Board {
    pub free: Bitboard,
    /// If not, there are two pieces, and the first stays on square 0 in name only.
    pub has_first: bool,
    pub rows: usize,
    /// Of the first piece and the second, by square.
    pub moves: [[Moves; 256]; 2],
}

impl Board {
    #[inline(always)]
    pub fn new(free: &Bitboard, has_first: bool) -> Self {
        let (mut ranks, mut count) = ([0; 256], 0);
        for square in free.squares() {
            ranks[usize::from(square)] = count;
            count += 1;
        }
        let rows = (count * if has_first { count } else { 1 }) as usize;
        let mut board = Self {
            free: *free,
            has_first,
            rows,
            moves: [[Moves::default(); 256]; 2],
        };
        for square in free.squares() {
            let (mut legal, mut len) = ([square; 6], 1);
            for to in &moves(square)[1..] {
                legal[len] = *to;
                len += usize::from((*to != square) & free.contains(*to));
            }
            legal[len] = square;
            for (piece, (shift, stride)) in [(24, count), (16, 1)]
                .into_iter()
                .enumerate()
                .skip(usize::from(!has_first))
            {
                let part = |index: usize| {
                    Name(
                        (u32::from(legal[index]) << shift)
                            + ranks[usize::from(legal[index])] * stride,
                    )
                };
                board.moves[piece][usize::from(square)] = Moves {
                    padded: std::array::from_fn(part),
                    count: len as u8,
                };
            }
        }
        board.moves[0][0].count = board.moves[0][0].count.max(1);
        board
    }

    /// The moves of a row's first piece and its second.
    #[inline(always)]
    pub fn moves(&self, row: Name) -> [&Moves; 2] {
        [
            &self.moves[0][usize::from(row.first())],
            &self.moves[1][usize::from(row.second())],
        ]
    }

    /// For each row, the steps that its two pieces need to `end` on their own, up to 255.
    pub fn steps_to(&self, end: Name) -> Vec<u8> {
        let (mut steps, mut queue, mut head) = (vec![u8::MAX; self.rows], vec![end], 0);
        steps[end.number()] = 0;
        while let Some(&row) = queue.get(head) {
            let ([firsts, seconds], next) = (self.moves(row), steps[row.number()] + 1);
            if next == u8::MAX {
                break;
            }
            for &first in firsts.all() {
                for to in seconds.all().iter().map(|&second| first + second) {
                    if steps[to.number()] == u8::MAX && !self.collide(row, to) {
                        steps[to.number()] = next;
                        queue.push(to);
                    }
                }
            }
            head += 1;
        }
        steps
    }

    /// Whether the two pieces of a row meet or exchange squares in a step to another.
    #[inline(always)]
    pub fn collide(&self, from: Name, to: Name) -> bool {
        self.has_first
            && (to.first() == to.second()
                || (to.first(), to.second()) == (from.second(), from.first()))
    }

    pub fn name(&self, first: Square, second: Square) -> Name {
        self.moves[0][usize::from(first)].padded[0] + self.moves[1][usize::from(second)].padded[0]
    }
}
