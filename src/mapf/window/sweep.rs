//! Two-way breadth-first search for three pieces, a whole set of states at a time.
//!
//! A *row* is a square for each of the first two pieces, with the set of squares for the third.
//! A *plane* is all the rows with one first square. Two pieces are searched as the second and the
//! third, with a first that is off the board. `joint` is the plain twin of this search.
//!
//! A step moves the third piece by one dilation, then the second, then the first: 3 + 3 unions in a
//! corridor, not 9. That forgets where each piece came from, which matters only to the rule against
//! exchanges, and so only in rows where two pieces touch. Those *tangled* rows go move by move.

use std::ops::Range;

use fearless_simd::Simd;

use super::{Piece, Routes, barred, moves};
use crate::board::{Bitboard, Lanes, Square};
use crate::search::{Budget, Lease, Stop};

pub(super) const MAX_PIECES: usize = 3;

/// A square, or `OFF_BOARD`.
type First = usize;
const OFF_BOARD: First = 256;
const FIRSTS: usize = OFF_BOARD + 1;

/// One state: the squares of the three pieces.
type State = (First, Square, Square);

/// A shortest plan within `deadline`, if there is one. `pieces` has two or three, those with least
/// time to spare first, so that the rows are few and their sets large. Raises `bound` as it goes.
#[inline(always)]
pub(super) fn search<S: Simd>(
    simd: S,
    free: &Bitboard,
    pieces: &[Piece],
    deadline: Option<u32>,
    bound: &mut u32,
    budget: &Budget,
) -> Result<Option<Routes>, Stop> {
    let (first, [second, third]) = match pieces {
        [first @ .., second, third] => (first.first(), [second, third]),
        _ => return Ok(None),
    };
    let board = Board::new(free);
    let start = (first.map_or(OFF_BOARD, |piece| piece.start.into()), second.start, third.start);
    let goal = (first.map_or(OFF_BOARD, |piece| piece.goal.into()), second.goal, third.goal);
    let mut sides = [
        Side::new(simd, &board, start, goal, deadline, budget)?,
        Side::new(simd, &board, goal, start, deadline, budget)?,
    ];
    let mut scratch = Scratch::new(budget);
    let mut meter = budget.meter();
    loop {
        let [forward, backward] = &mut sides;
        let covered = forward.depth + backward.depth;
        *bound = (*bound).max(covered + 1);
        let (own, other) =
            if backward.rows.len() < forward.rows.len() { (backward, forward) } else { (forward, backward) };
        if own.rows.is_empty() || Some(covered) == deadline {
            return Ok(None);
        }
        meter.spend(8 * own.rows.len() as u64)?;
        budget.count_states(own.rows.len() as u64);
        scratch.move_second_and_third(simd, &board, own)?;
        let moves_left = deadline.map(|deadline| deadline - own.depth - 1);
        if let Some(meeting) = scratch.move_first(simd, &board, own, other, moves_left)? {
            let mut path = sides[0].retrace(&board, meeting);
            path.reverse();
            path.extend(sides[1].retrace(&board, meeting).into_iter().skip(1));
            let position = |(first_square, second_square, third_square): State| {
                let mut squares = [0; super::MAX_PIECES];
                first.iter().for_each(|piece| squares[piece.number] = first_square as Square);
                (squares[second.number], squares[third.number]) = (second_square, third_square);
                squares
            };
            return Ok(Some(path.into_iter().map(position).collect()));
        }
    }
}

/// The free squares, with their moves.
struct Board {
    free: Bitboard,
    count: usize,
    /// Each free square's number among them.
    ranks: [u8; 256],
    /// The square itself, its free neighbours, and the square again as padding.
    moves: [[Square; 5]; 256],
    move_counts: [u8; 256],
}

impl Board {
    fn new(free: &Bitboard) -> Self {
        let mut board = Self { free: *free, count: 0, ranks: [0; 256], moves: [[0; 5]; 256], move_counts: [0; 256] };
        for square in free.squares() {
            let (mut legal, mut count) = ([square; 5], 1);
            for to in moves(square).into_iter().filter(|&to| to != square && free.contains(to)) {
                legal[count] = to;
                count += 1;
            }
            let index = usize::from(square);
            (board.ranks[index], board.moves[index], board.move_counts[index]) =
                (board.count as u8, legal, count as u8);
            board.count += 1;
        }
        board
    }

    #[inline(always)]
    fn moves(&self, square: Square) -> &[Square] {
        &self.moves[usize::from(square)][..self.move_counts[usize::from(square)].into()]
    }

    #[inline(always)]
    fn first_moves(&self, first: First) -> impl Iterator<Item = First> {
        let on_board = Square::try_from(first).map_or(&[][..], |square| self.moves(square));
        on_board.iter().map(|&square| square.into()).chain((first == OFF_BOARD).then_some(first))
    }
}

#[derive(Clone, Copy)]
struct Row {
    second: Square,
    thirds: Bitboard,
}

struct Plane {
    first: First,
    rows: Range<usize>,
}

/// A row's visited states, as two bits each: their depth modulo 3, from 1 to 3, or 0.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Marks([Bitboard; 2]);

impl Marks {
    #[inline(always)]
    fn visited<S: Simd>(&self, simd: S) -> Lanes<S> {
        self.0[0].load(simd) | self.0[1].load(simd)
    }

    /// Masks that turn a set of new states at `depth` into their two bits.
    #[inline(always)]
    fn masks(depth: u32) -> [Bitboard; 2] {
        [0, 1].map(|bit| Bitboard([if (depth % 3 + 1) >> bit & 1 == 1 { u16::MAX } else { 0 }; 16]))
    }

    fn is_at(&self, third: Square, depth: u32) -> bool {
        u32::from(self.0[0].contains(third)) + 2 * u32::from(self.0[1].contains(third)) == depth % 3 + 1
    }
}

/// One end's half of the search.
struct Side {
    depth: u32,
    /// The frontier.
    planes: Vec<Plane>,
    rows: Vec<Row>,
    /// The second squares of the frontier, by first square.
    seconds: Vec<Bitboard>,
    /// A plane of marks is added when it is first reached, and begins at `offsets[first]`.
    marks: Vec<Marks>,
    offsets: [Option<u32>; FIRSTS],
    /// For each number of steps, where each piece is at most that far from the other end.
    within: Vec<[Bitboard; 3]>,
    lease: Lease,
}

impl Side {
    #[inline(always)]
    fn new<S: Simd>(
        simd: S,
        board: &Board,
        from: State,
        to: State,
        deadline: Option<u32>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (first, second, third) = from;
        let mut lease = budget.empty_lease();
        let planes = if first == OFF_BOARD { 1 } else { board.count };
        let mut side = Self {
            depth: 0,
            planes: vec![Plane { first, rows: 0..1 }],
            rows: vec![Row { second, thirds: *Bitboard::single(third) }],
            seconds: vec![Bitboard::EMPTY; FIRSTS],
            marks: lease.vec(planes * board.count)?,
            offsets: [None; FIRSTS],
            within: Vec::new(),
            lease,
        };
        side.seconds[first].insert(second);
        side.plane_of_marks(board, first)[usize::from(board.ranks[usize::from(second)])].0[0].insert(third);
        let mut near = [to.0 as Square, to.1, to.2].map(|square| *Bitboard::single(square));
        // No distance is as long as the number of squares.
        for _ in 0..deadline.unwrap_or(0).min(board.count as u32) {
            side.within.push(near);
            for squares in &mut near {
                *squares = (squares.load(simd).dilate() & board.free.load(simd)).store();
            }
        }
        Ok(side)
    }

    #[inline(always)]
    fn plane_of_marks(&mut self, board: &Board, first: First) -> &mut [Marks] {
        let offset = *self.offsets[first].get_or_insert_with(|| {
            let offset = self.marks.len();
            self.marks.resize(offset + board.count, Marks::default());
            offset as u32
        });
        &mut self.marks[offset as usize..][..board.count]
    }

    #[inline(always)]
    fn marks(&self, board: &Board, first: First, second: Square) -> Option<&Marks> {
        self.marks.get(self.offsets[first]? as usize + usize::from(board.ranks[usize::from(second)]))
    }

    /// The states from `state`, which is in the frontier, back to this side's end.
    fn retrace(&self, board: &Board, mut state: State) -> Vec<State> {
        let mut path = vec![state];
        for depth in (0..self.depth).rev() {
            let (first, second, third) = state;
            let exchange = |from: [First; 2], to: [First; 2]| from == [to[1], to[0]];
            // Marked states have no two pieces on one square, so only exchanges need excluding.
            let parent = board.first_moves(first).find_map(|to_first| {
                board.moves(second).iter().find_map(|&to_second| {
                    let marks = self.marks(board, to_first, to_second)?;
                    let mut marked = board.moves(third).iter().filter(|&&to_third| marks.is_at(to_third, depth));
                    let to_third = marked.find(|&&to_third| {
                        let (from, to) =
                            ([first, second.into(), third.into()], [to_first, to_second.into(), to_third.into()]);
                        [(0, 1), (0, 2), (1, 2)].iter().all(|&(a, b)| !exchange([from[a], from[b]], [to[a], to[b]]))
                    })?;
                    Some((to_first, to_second, *to_third))
                })
            });
            // Every marked state has a parent. Were one lost, the checker would refuse the plan.
            state = parent.unwrap_or(state);
            path.push(state);
        }
        path
    }
}

/// A frontier in the middle of a step.
struct Scratch {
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
    fn new(budget: &Budget) -> Self {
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
        let count = if board.move_counts[usize::from(second)] <= 3 { 3 } else { 5 };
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
    fn move_second_and_third<S: Simd>(&mut self, simd: S, board: &Board, side: &mut Side) -> Result<(), Stop> {
        self.firsts.drain(..).for_each(|first| self.planes[first] = Default::default());
        self.moved.clear();
        self.tangled.clear();
        for Plane { first, rows } in side.planes.drain(..) {
            self.lease.reserve(&mut self.moved, board.count)?;
            self.lease.reserve(&mut self.tangled, rows.len())?;
            let (first_moved, first_tangled) = (self.moved.len(), self.tangled.len());
            let around_first = Square::try_from(first).map_or(&Bitboard::EMPTY, Bitboard::around).load(simd);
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
            let reached =
                (std::mem::take(&mut side.seconds[first]).load(simd).dilate() & board.free.load(simd)).store();
            for second in reached.squares() {
                self.moved.push(Row { second, thirds: std::mem::take(&mut self.line[usize::from(second)]) });
            }
            self.planes[first] = (first_moved..self.moved.len(), first_tangled..self.tangled.len(), reached);
            self.firsts.push(first);
        }
        side.rows.clear();
        Ok(())
    }

    /// Ends the step, making the side's new frontier. Returns a state in which it meets the other's.
    #[inline(always)]
    fn move_first<S: Simd>(
        &mut self,
        simd: S,
        board: &Board,
        side: &mut Side,
        other: &Side,
        moves_left: Option<u32>,
    ) -> Result<Option<State>, Stop> {
        side.depth += 1;
        let in_time = moves_left.and_then(|moves| side.within.get(moves as usize)).copied().unwrap_or([board.free; 3]);
        let mut firsts = Bitboard::EMPTY;
        self.firsts.iter().flat_map(|&first| Square::try_from(first)).for_each(|square| firsts.insert(square));
        let on_board = (firsts.load(simd).dilate() & in_time[0].load(simd)).store().squares().map(First::from);
        for first in on_board.chain((self.firsts[0] == OFF_BOARD).then_some(OFF_BOARD)) {
            let reached = self.gather(simd, board, first);
            self.keep_new(simd, board, side, first, &reached, &in_time)?;
            let shared = (side.seconds[first].load(simd) & other.seconds[first].load(simd)).store();
            if shared.load(simd).is_empty() {
                continue;
            }
            for second in shared.squares() {
                if let (Some(own), Some(theirs)) = (side.marks(board, first, second), other.marks(board, first, second))
                    && let Some(third) = (own.visited(simd) & theirs.visited(simd)).store().squares().next()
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
                let (second, thirds) = (self.tangled[index].second, self.tangled[index].thirds.load(simd));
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
        let vacant = !Square::try_from(first).map_or(&Bitboard::EMPTY, Bitboard::single).load(simd);
        let allowed_seconds = seconds_in_time.load(simd) & vacant;
        let allowed_thirds = thirds_in_time.load(simd) & vacant;
        for second in (reached.load(simd) & !allowed_seconds).store().squares() {
            self.line[usize::from(second)] = Bitboard::EMPTY;
        }
        let mut rows = std::mem::take(&mut side.rows);
        side.lease.reserve(&mut rows, board.count)?;
        let first_row = rows.len();
        let masks = Marks::masks(side.depth);
        let plane = side.plane_of_marks(board, first);
        let mut seconds = Bitboard::EMPTY.load(simd);
        for second in (reached.load(simd) & allowed_seconds).store().squares() {
            let marks = &mut plane[usize::from(board.ranks[usize::from(second)])];
            let square = Bitboard::single(second).load(simd);
            let gathered = std::mem::take(&mut self.line[usize::from(second)]).load(simd);
            let new = gathered & allowed_thirds & !(square | marks.visited(simd));
            if !new.is_empty() {
                for (bits, mask) in marks.0.iter_mut().zip(&masks) {
                    *bits = (bits.load(simd) | new & mask.load(simd)).store();
                }
                rows.push(Row { second, thirds: new.store() });
                seconds = seconds | square;
            }
        }
        if rows.len() > first_row {
            side.planes.push(Plane { first, rows: first_row..rows.len() });
            side.seconds[first] = seconds.store();
        }
        side.rows = rows;
        Ok(())
    }
}
