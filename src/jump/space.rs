//! The textbook method: breadth-first search over bitboards of the pieces.

use std::hash::{Hash, Hasher};

use super::cell_set::CellSet;
use super::layout::Layout;
use crate::board::Cell;
use crate::model::{Finding, JumpPuzzle, Options, Plan};
use crate::search::{Budget, Sink, Space};

/// Searches with the narrowest state that holds the puzzle.
pub(super) fn solve(puzzle: &JumpPuzzle, options: &Options, budget: &Budget) -> Finding {
    let mut kinds = puzzle.kinds().to_vec();
    kinds.sort_unstable();
    kinds.dedup();
    let solve = match (puzzle.grid().free_count(), kinds.len()) {
        (..=64, ..=1) => solve_sized::<1, 1>,
        (..=128, ..=1) => solve_sized::<2, 1>,
        (_, ..=1) => solve_sized::<4, 1>,
        (..=64, ..=3) => solve_sized::<1, 2>,
        (_, ..=3) => solve_sized::<4, 2>,
        (..=64, _) => solve_sized::<1, 6>,
        _ => solve_sized::<4, 6>,
    };
    solve(puzzle, &kinds, options, budget)
}

fn solve_sized<const WORDS: usize, const PLANES: usize>(
    puzzle: &JumpPuzzle,
    kinds: &[char],
    options: &Options,
    budget: &Budget,
) -> Finding {
    let space = Jumps::<WORDS, PLANES> { layout: Layout::new(puzzle) };
    let codes: Vec<usize> = puzzle.kinds().iter().map(|kind| kinds.partition_point(|other| other <= kind)).collect();
    let (start, goal) = (space.position(puzzle.starts(), &codes), space.position(puzzle.goals(), &codes));
    Finding::of_search(options.search(&space, budget).shortest([start], [goal]), |path| space.plan(puzzle, &path))
}

/// Each kind has a code from 1 up. Plane `k` holds the cells of the pieces whose code has bit `k`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Position<const WORDS: usize, const PLANES: usize>([CellSet<WORDS>; PLANES]);

impl<const WORDS: usize, const PLANES: usize> Position<WORDS, PLANES> {
    #[inline(always)]
    fn occupied(&self) -> CellSet<WORDS> {
        self.0.iter().fold(CellSet::EMPTY, |all, &plane| all | plane)
    }

    #[inline(always)]
    fn after_move(&self, from: usize, to: usize) -> Self {
        let change = CellSet::single(from) | CellSet::single(to);
        Self(self.0.map(|plane| if PLANES == 1 || plane.contains(from) { plane ^ change } else { plane }))
    }
}

impl<const WORDS: usize, const PLANES: usize> Hash for Position<WORDS, PLANES> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|plane| plane.hash(hasher));
    }
}

struct Jumps<const WORDS: usize, const PLANES: usize> {
    layout: Layout<WORDS>,
}

impl<const WORDS: usize, const PLANES: usize> Space for Jumps<WORDS, PLANES> {
    type State = Position<WORDS, PLANES>;
    const REVERSIBLE: bool = true;

    #[inline(always)]
    fn successors(&self, position: &Self::State, next: &mut impl Sink<Self::State>) {
        let occupied = position.occupied();
        for from in occupied {
            let destinations = self.layout.destinations(from, occupied ^ CellSet::single(from));
            next.push_all(destinations.map(|to| position.after_move(from, to)));
        }
    }
}

impl<const WORDS: usize, const PLANES: usize> Jumps<WORDS, PLANES> {
    fn position(&self, cells: &[Cell], codes: &[usize]) -> Position<WORDS, PLANES> {
        Position(std::array::from_fn(|plane| {
            let in_plane = cells.iter().zip(codes).filter(|&(_, code)| code >> plane & 1 == 1);
            in_plane.filter_map(|(&cell, _)| self.layout.number(cell)).collect()
        }))
    }

    /// Positions do not tell pieces of one kind apart, so each is followed from its start.
    fn plan(&self, puzzle: &JumpPuzzle, path: &[Position<WORDS, PLANES>]) -> Plan {
        let mut cells = puzzle.starts().to_vec();
        let (mut positions, mut hops) = (vec![cells.clone()], Vec::new());
        for pair in path.windows(2) {
            let (before, after) = (pair[0].occupied(), pair[1].occupied());
            for (from, to) in (before & !after).zip(after & !before) {
                let (origin, destination) = (self.layout.cells[from], self.layout.cells[to]);
                cells.iter_mut().filter(|cell| **cell == origin).for_each(|cell| *cell = destination);
                hops.extend(puzzle.chains().then(|| self.layout.hops(from, to, before & after)));
            }
            positions.push(cells.clone());
        }
        if puzzle.chains() { Plan::new(positions).with_hops(hops) } else { Plan::new(positions) }
    }
}
