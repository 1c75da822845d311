//! Breadth-first search over bitboards of the pieces. Bare, it is the textbook method; the tuned
//! path adds the board's symmetries and the assignment bound.

use super::assignment::Assignment;
use super::cell_set::CellSet;
use super::layout::Layout;
use super::position::Position;
use super::ranking::Combinations;
use super::symmetry::Symmetries;
use crate::board::Cell;
use crate::model::{Algorithm, Finding, JumpPuzzle, Options, Plan, Proof};
use crate::search::{Budget, Ranking, Sink, Space};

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
    let layout = Layout::<WORDS>::new(puzzle);
    let codes = puzzle.kinds().iter().map(|kind| kinds.partition_point(|other| other <= kind));
    let position =
        |cells: &[Cell]| Position::new(cells.iter().filter_map(|&cell| layout.number(cell)).zip(codes.clone()));
    let ends @ [start, goal] = [puzzle.starts(), puzzle.goals()].map(position);
    let ranking = Combinations::<PLANES>::new(layout.cells.len(), &start);
    let mut space = Jumps { layout, ranking, symmetries: Symmetries::default(), bounds: None };
    if options.algorithm == Algorithm::Auto {
        let [to_start, to_goal] = ends.map(|end| Assignment::new(&space.layout, &end));
        // Not even a chain gets past a wall.
        if to_goal.moves(&start) == u32::MAX {
            return Finding::bound(None, Proof::Walls);
        }
        space.bounds = (!puzzle.chains()).then_some(Bounds { to_start, to_goal });
        space.symmetries = Symmetries::find(&space.layout, puzzle.directions(), ends);
    }
    Finding::of_search(options.search(&space, budget).shortest([start], [goal]), |path| space.plan(puzzle, &path))
}

struct Jumps<const WORDS: usize, const PLANES: usize> {
    layout: Layout<WORDS>,
    ranking: Option<Combinations<PLANES>>,
    symmetries: Symmetries<WORDS>,
    bounds: Option<Bounds>,
}

struct Bounds {
    to_start: Assignment,
    to_goal: Assignment,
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

    fn ranking(&self) -> Option<&impl Ranking<Self::State>> {
        self.ranking.as_ref()
    }

    fn moves_to_goal(&self, position: &Self::State) -> u32 {
        self.bounds.as_ref().map_or(0, |bounds| bounds.to_goal.moves(position))
    }

    fn moves_from_start(&self, position: &Self::State) -> u32 {
        self.bounds.as_ref().map_or(0, |bounds| bounds.to_start.moves(position))
    }

    #[inline(always)]
    fn canonical(&self, position: Self::State) -> Self::State {
        self.symmetries.merging.iter().fold(position, |least, symmetry| least.min(symmetry.image(&position)))
    }

    fn mirror(&self, position: &Self::State) -> Option<Self::State> {
        self.symmetries.mirror.as_ref().map(|mirror| mirror.image(position))
    }
}

impl<const WORDS: usize, const PLANES: usize> Jumps<WORDS, PLANES> {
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
