//! Breadth-first search over the positions of the pieces. Bare, it is the textbook method; the tuned
//! path adds the board's symmetries and a lower bound.

use std::marker::PhantomData;

use super::assignment::Assignment;
use super::bound::Bound;
use super::cell_set::CellSet;
use super::layout::Layout;
use super::packing::{CellList, Packing};
use super::pattern_database::Levels;
use super::position::Position;
use super::ranking::Combinations;
use super::symmetry::Symmetries;
use crate::board::Cell;
use crate::limits::Budget;
use crate::model::{Algorithm, Finding, JumpPuzzle, Options, Plan, Proof};
use crate::search::{Ranking, Sink, Space};

/// Searches with a narrow state that holds the puzzle.
pub(super) fn solve(puzzle: &JumpPuzzle, options: &Options, budget: &Budget) -> Finding {
    let kinds = puzzle.distinct_kinds();
    let are_few = puzzle.starts().len() <= CellList::MAX_PIECES;
    let solve = match (puzzle.grid().free_count(), kinds.len()) {
        (..=64, ..=1) => solve_as::<1, 1, Position<1, 1>>,
        (..=128, ..=1) if are_few => solve_as::<2, 1, CellList>,
        (_, ..=1) if are_few => solve_as::<4, 1, CellList>,
        (..=128, ..=1) => solve_as::<2, 1, Position<2, 1>>,
        (..=64, ..=3) => solve_as::<1, 2, Position<1, 2>>,
        (_, ..=3) => solve_as::<4, 2, Position<4, 2>>,
        (..=64, _) => solve_as::<1, 6, Position<1, 6>>,
        _ => solve_as::<4, 6, Position<4, 6>>,
    };
    solve(puzzle, &kinds, options, budget)
}

fn solve_as<const WORDS: usize, const PLANES: usize, State: Packing<WORDS, PLANES>>(
    puzzle: &JumpPuzzle,
    kinds: &[char],
    options: &Options,
    budget: &Budget,
) -> Finding {
    let layout = Layout::new(puzzle);
    let codes = puzzle
        .kinds()
        .iter()
        .map(|kind| kinds.partition_point(|other| other <= kind));
    let position = |cells: &[Cell]| {
        Position::new(
            cells
                .iter()
                .filter_map(|&cell| layout.number(cell))
                .zip(codes.clone()),
        )
    };
    let ends @ [start, goal] = [puzzle.starts(), puzzle.goals()].map(position);
    let ranking = Combinations::new(layout.cells.len(), &start);
    let levels = (options.algorithm == Algorithm::Auto && puzzle.chains())
        .then(|| Levels::new(puzzle))
        .flatten();
    let mut space = Jumps {
        layout,
        ranking,
        symmetries: Symmetries::default(),
        to_start: None,
        to_goal: None,
        state: PhantomData,
    };
    if options.algorithm == Algorithm::Auto {
        if start
            .kinds()
            .zip(goal.kinds())
            .any(|(pieces, goals)| space.layout.walls_part(pieces, goals))
        {
            return Finding::bound(None, Proof::Walls);
        }
        space.symmetries = Symmetries::find(&space.layout, puzzle.directions(), ends);
        // On a crowded board, pieces wait on each other far more than the bound can know.
        if !puzzle.chains() && 2 * puzzle.starts().len() <= space.layout.cells.len() {
            [space.to_start, space.to_goal] =
                ends.map(|end| Assignment::new(&space.layout, &end).map(Bound::Assignment));
        }
    }
    let search = |space: &Jumps<'_, WORDS, PLANES, State>, budget: &Budget| {
        let outcome = options
            .search(space, budget)
            .shortest([State::pack(start)], [State::pack(goal)]);
        Finding::of_search(outcome.map(|state| state.unpack().occupied()), |path| {
            plan_of(&path, puzzle, &space.layout)
        })
    };
    let Some(levels) = &levels else {
        return search(&space, budget);
    };
    // The level bound's tables are made only once a search without them has cost as much.
    let mut unaided = Finding::bound(Some(0), Proof::Search);
    let ended = budget.for_work(levels.work(), |budget| {
        unaided = search(&space, budget);
        unaided.stopped.map_or(Ok(()), Err)
    });
    if ended == Ok(Some(())) || budget.check().is_err() {
        return unaided;
    }
    let bound_to =
        |end: Position<WORDS, PLANES>| levels.table(end.occupied(), budget).ok().map(Bound::Levels);
    space.to_goal = bound_to(goal);
    space.to_start = if space.symmetries.mirror.is_none() {
        bound_to(start)
    } else {
        None
    };
    let aided = search(&space, budget);
    Finding {
        lower_bound: aided
            .lower_bound
            .map(|bound| bound.max(unaided.lower_bound.unwrap_or(0))),
        ..aided
    }
}

struct Jumps<'a, const WORDS: usize, const PLANES: usize, State> {
    layout: Layout<WORDS>,
    ranking: Option<Combinations<WORDS, PLANES>>,
    symmetries: Symmetries,
    to_start: Option<Bound<'a>>,
    to_goal: Option<Bound<'a>>,
    state: PhantomData<State>,
}

impl<const WORDS: usize, const PLANES: usize, State: Packing<WORDS, PLANES>>
    Jumps<'_, WORDS, PLANES, State>
{
    /// Pushes the positions one move away, less those that `bound` puts out of reach.
    fn neighbours(&self, state: State, bound: Option<&Bound<'_>>, sink: &mut impl Sink<State>) {
        let position = state.unpack();
        let occupied = position.occupied();
        let destinations = |from| {
            self.layout
                .destinations(from, occupied ^ CellSet::single(from))
        };
        match bound.and_then(|bound| Some((bound, sink.moves_left()?))) {
            None => {
                occupied.for_each(|from| sink.push_all(destinations(from).map(state.mover(from))))
            }
            Some((bound, moves_left)) => bound.for_each_piece(
                &position,
                moves_left,
                &destinations,
                &mut |from, in_reach| {
                    sink.push_all(in_reach.map(state.mover(from)));
                },
            ),
        }
    }
}

impl<const WORDS: usize, const PLANES: usize, State: Packing<WORDS, PLANES>> Space
    for Jumps<'_, WORDS, PLANES, State>
{
    type State = State;
    const REVERSIBLE: bool = true;

    fn successors(&self, &state: &State, next: &mut impl Sink<State>) {
        self.neighbours(state, self.to_goal.as_ref(), next);
    }

    fn predecessors(&self, &state: &State, previous: &mut impl Sink<State>) {
        self.neighbours(state, self.to_start.as_ref(), previous);
    }

    fn ranking(&self) -> Option<&impl Ranking<State>> {
        self.ranking.as_ref()
    }

    fn moves_to_goal(&self, state: &State) -> u32 {
        self.to_goal
            .as_ref()
            .map_or(0, |bound| bound.moves(&state.unpack()))
    }

    fn moves_from_start(&self, state: &State) -> u32 {
        self.to_start
            .as_ref()
            .map_or(0, |bound| bound.moves(&state.unpack()))
    }

    #[inline(always)]
    fn canonical(&self, state: State) -> State {
        self.symmetries
            .merging
            .iter()
            .fold(state, |least, symmetry| least.min(state.mapped(symmetry)))
    }

    fn mirror(&self, state: &State) -> Option<State> {
        self.symmetries
            .mirror
            .as_ref()
            .map(|mirror| state.mapped(mirror))
    }
}

/// `path` lists the occupied cells. It does not tell pieces apart, so each is followed from its start.
fn plan_of<const WORDS: usize>(
    path: &[CellSet<WORDS>],
    puzzle: &JumpPuzzle,
    layout: &Layout<WORDS>,
) -> Plan {
    let mut cells = puzzle.starts().to_vec();
    let (mut positions, mut hops) = (vec![cells.clone()], Vec::new());
    for (&before, &after) in path.iter().zip(&path[1..]) {
        for (from, to) in (before & !after).zip(after & !before) {
            let (origin, destination) = (layout.cells[from], layout.cells[to]);
            cells
                .iter_mut()
                .filter(|cell| **cell == origin)
                .for_each(|cell| *cell = destination);
            hops.extend(
                puzzle
                    .chains()
                    .then(|| layout.hops(from, to, before & after)),
            );
        }
        positions.push(cells.clone());
    }
    if puzzle.chains() {
        Plan::new(positions).with_hops(hops)
    } else {
        Plan::new(positions)
    }
}
