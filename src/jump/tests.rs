//! Holds every method to a naive search, on seeded random puzzles.

use std::collections::{BTreeMap, HashSet, VecDeque};

use fastrand::Rng;

use super::assignment::Assignment;
use super::layout::Layout;
use super::pattern_database::Levels;
use super::{position, solve_with};
use crate::board::simd::{Level, every_level};
use crate::limits::Budget;
use crate::{Algorithm, Cell, Directions, Effort, Grid, JumpPuzzle, Limits, Options, Status};

const DIRECTIONS: [Directions; 3] = [Directions::Four, Directions::Six, Directions::Eight];

type Position = BTreeMap<Cell, char>;

fn random_puzzle(rng: &mut Rng, grid: Grid, pieces: usize, kinds: u8) -> JumpPuzzle {
    let mut cells: Vec<Cell> = grid.free_cells().collect();
    let pieces = pieces.min(cells.len());
    let [starts, goals] = [(); 2].map(|()| {
        rng.shuffle(&mut cells);
        cells[..pieces].to_vec()
    });
    JumpPuzzle::new(
        grid,
        starts,
        goals,
        (0..pieces)
            .map(|_| char::from(b'a' + rng.u8(0..kinds)))
            .collect(),
    )
    .unwrap()
}

fn naive_destinations(puzzle: &JumpPuzzle, others: &Position, from: Cell) -> HashSet<Cell> {
    let is_empty = |cell: &Cell| puzzle.grid().is_free(*cell) && !others.contains_key(cell);
    let offsets = puzzle.directions().offsets();
    let mut landed = HashSet::new();
    let mut waiting = vec![from];
    while let Some(cell) = waiting.pop() {
        for &offset in offsets {
            let over = cell.offset(offset).filter(|over| others.contains_key(over));
            if let Some(landing) = over.and_then(|over| over.offset(offset)).filter(is_empty)
                && landed.insert(landing)
                && puzzle.chains()
            {
                waiting.push(landing);
            }
        }
    }
    landed.extend(
        offsets
            .iter()
            .filter_map(|&offset| from.offset(offset))
            .filter(is_empty),
    );
    landed
}

fn naive_length(puzzle: &JumpPuzzle) -> Option<u32> {
    let position = |cells: &[Cell]| -> Position {
        cells
            .iter()
            .copied()
            .zip(puzzle.kinds().iter().copied())
            .collect()
    };
    let (start, goal) = (position(puzzle.starts()), position(puzzle.goals()));
    let mut seen = HashSet::from([start.clone()]);
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((position, length)) = queue.pop_front() {
        if position == goal {
            return Some(length);
        }
        for (&from, &kind) in &position {
            let mut others = position.clone();
            others.remove(&from);
            for to in naive_destinations(puzzle, &others, from) {
                let mut next = others.clone();
                next.insert(to, kind);
                if seen.insert(next.clone()) {
                    queue.push_back((next, length + 1));
                }
            }
        }
    }
    None
}

/// Solves by every method, with and without a move bound, and returns whether there is a plan.
fn assert_methods_agree(puzzle: &JumpPuzzle, expected: Option<u32>, max_moves: u32) -> bool {
    let textbook =
        [Algorithm::Bfs, Algorithm::Bidirectional].map(|algorithm| (algorithm, Level::new()));
    for (algorithm, level) in every_level()
        .into_iter()
        .map(|level| (Algorithm::Auto, level))
        .chain(textbook)
    {
        let options = Options::new().algorithm(algorithm);
        let free = solve_with(puzzle, &options, level).unwrap();
        assert_eq!(
            (free.length(), free.lower_bound),
            (expected, expected),
            "{algorithm:?} {level:?} {puzzle:?}"
        );

        let within = expected.filter(|&length| length <= max_moves);
        let options = options.limits(Limits::new().max_moves(max_moves));
        assert_eq!(
            solve_with(puzzle, &options, level).unwrap().length(),
            within,
            "{algorithm:?} {puzzle:?}"
        );
        let any = solve_with(puzzle, &options.effort(Effort::AnyPlan), level).unwrap();
        assert_eq!(
            any.plan.is_some(),
            within.is_some(),
            "{algorithm:?} {level:?} {puzzle:?}"
        );
        assert_eq!(any.status == Status::OverMaxMoves, within.is_none());
        assert!(any.lower_bound.unwrap() <= expected.unwrap_or(u32::MAX));
    }
    expected.is_some()
}

#[test]
fn every_method_agrees_with_naive_search_under_all_rules() {
    let mut rng = Rng::with_seed(1);
    let mut solvable = 0;
    for _ in 0..600 {
        let walls = rng.u8(0..35);
        let grid = Grid::from_fn(rng.u16(1..=4), rng.u16(2..=4), |_| rng.u8(0..100) >= walls);
        let (pieces, kinds) = (rng.usize(0..=4), [1, 1, 2, 5][rng.usize(0..4)]);
        let directions = [
            Directions::Four,
            Directions::Four,
            Directions::Six,
            Directions::Eight,
        ][rng.usize(0..4)];
        let puzzle = random_puzzle(&mut rng, grid, pieces, kinds)
            .with_directions(directions)
            .with_chains(rng.bool());
        solvable += usize::from(assert_methods_agree(
            &puzzle,
            naive_length(&puzzle),
            rng.u32(0..8),
        ));
    }
    assert!((300..570).contains(&solvable), "{solvable} solvable");
}

#[test]
fn boards_of_several_words_agree_with_naive_search() {
    let mut rng = Rng::with_seed(2);
    for round in 0..24 {
        let grid = Grid::from_fn([9, 12, 16][round % 3], [9, 16][round % 2], |_| {
            rng.u8(0..100) >= 8
        });
        let puzzle = random_puzzle(&mut rng, grid, 2, [1, 2][round / 12]).with_chains(rng.bool());
        assert_methods_agree(&puzzle, naive_length(&puzzle), 12);
    }
}

#[test]
fn depth_first_search_agrees_with_its_reference_implementation_on_solitaire() {
    let mut rng = Rng::with_seed(3);
    let mut near_the_limit = 0;
    for round in 0..200 {
        let grid = Grid::from_fn(8, 8, |_| round % 2 == 0 || rng.u8(0..100) >= 10);
        let puzzle = random_puzzle(&mut rng, grid, 4, 1);
        let options = Options::new().limits(Limits::new().max_moves(10));
        let plain = super::solve(
            &puzzle,
            &options.clone().algorithm(Algorithm::Bidirectional),
        )
        .unwrap()
        .length();
        near_the_limit += usize::from(plain >= Some(7));
        for level in every_level() {
            assert_eq!(
                solve_with(&puzzle, &options, level).unwrap().length(),
                plain,
                "{level:?} {puzzle:?}"
            );
            let judged = Options::new()
                .limits(Limits::new().max_moves(8))
                .effort(Effort::AnyPlan);
            let is_yes = solve_with(&puzzle, &judged, level).unwrap().plan.is_some();
            assert_eq!(
                is_yes,
                plain.is_some_and(|length| length <= 8),
                "{level:?} {puzzle:?}"
            );
        }
    }
    assert!(near_the_limit > 20);
}

/// Places pieces so that turning the board over its diagonal, or half round, fixes or exchanges the ends.
#[test]
fn symmetric_puzzles_agree_with_naive_search() {
    let mut rng = Rng::with_seed(4);
    let (mut solvable, mut tried) = (0, 0);
    while tried < 300 {
        let side = rng.u16(2..=4);
        let transposed = |cell: Cell| Cell::new(cell.y, cell.x);
        let turned = |cell: Cell| Cell::new(side - 1 - cell.x, side - 1 - cell.y);
        let wall = Cell::new(rng.u16(0..side + 2), rng.u16(0..side));
        let orbit = |cell: Cell| {
            [
                cell,
                transposed(cell),
                turned(cell),
                turned(transposed(cell)),
            ]
        };
        let grid = Grid::from_fn(side, side, |cell| !orbit(cell).contains(&wall));
        let pieces = rng.usize(1..=2);
        let seed = random_puzzle(&mut rng, grid.clone(), pieces, 2);
        let (mut starts, mut goals, mut kinds) = (
            seed.starts().to_vec(),
            seed.goals().to_vec(),
            seed.kinds().to_vec(),
        );
        if rng.bool() {
            // Kinds are sometimes left unlike their images, which must then not be merged.
            for piece in 0..starts.len() {
                starts.push(transposed(starts[piece]));
                goals.push(transposed(goals[piece]));
                kinds.push(if rng.u8(0..4) == 0 { 'a' } else { kinds[piece] });
            }
        }
        if rng.bool() {
            goals = starts.iter().map(|&cell| turned(cell)).collect();
        }
        let Ok(puzzle) = JumpPuzzle::new(grid, starts, goals, kinds) else {
            continue;
        };
        let puzzle = puzzle
            .with_directions(DIRECTIONS[rng.usize(0..3)])
            .with_chains(rng.bool());
        solvable += usize::from(assert_methods_agree(
            &puzzle,
            naive_length(&puzzle),
            rng.u32(0..8),
        ));
        tried += 1;
    }
    assert!(solvable > 150, "{solvable} solvable");
}

#[test]
fn no_bound_passes_the_true_length() {
    let mut rng = Rng::with_seed(5);
    let mut exact = [0; 2];
    for _ in 0..800 {
        let grid = Grid::from_fn(rng.u16(1..=6), rng.u16(2..=4), |_| rng.u8(0..100) >= 10);
        let pieces = rng.usize(1..=3);
        let puzzle = random_puzzle(&mut rng, grid, pieces, 2)
            .with_directions(DIRECTIONS[rng.usize(0..3)])
            .with_chains(rng.bool());
        let (Some(length), Some(levels)) = (naive_length(&puzzle), Levels::new(&puzzle)) else {
            continue;
        };
        let layout = Layout::<1>::new(&puzzle);
        let [start, goal] = [puzzle.starts(), puzzle.goals()].map(|cells| {
            position::Position::<1, 1>::new(
                cells.iter().map(|&cell| (layout.number(cell).unwrap(), 1)),
            )
        });
        let by_levels = levels
            .table(goal.occupied(), &Budget::new(&Limits::new()))
            .unwrap()
            .moves(start.occupied());
        let by_assignment =
            (!puzzle.chains()).then(|| Assignment::new(&layout, &goal).unwrap().moves(&start));
        assert!(
            by_levels <= length && by_assignment <= Some(length),
            "{puzzle:?}"
        );
        exact[0] += u32::from(by_levels == length);
        exact[1] += u32::from(by_assignment == Some(length));
    }
    assert!(exact.iter().all(|&count| count > 50), "{exact:?}");
}

/// Large enough that the level bound is brought in.
#[test]
fn armies_that_cross_a_board_agree_with_the_plain_search() {
    let mut rng = Rng::with_seed(6);
    for round in 0..18 {
        let side = [6, 7, 9][round % 3];
        let grid = Grid::from_fn(side, side, |cell| {
            cell.x < 2 || cell.x >= side - 2 || rng.u8(0..100) >= 5
        });
        let mut corner: Vec<_> = grid
            .free_cells()
            .filter(|cell| cell.x < 2 && cell.y < 3)
            .collect();
        let [starts, goals] = [(); 2].map(|()| {
            rng.shuffle(&mut corner);
            corner[..if side == 9 { 3 } else { 4 }].to_vec()
        });
        let goals = if round % 2 == 0 { &starts } else { &goals }
            .iter()
            .map(|cell| Cell::new(side - 1 - cell.x, side - 1 - cell.y));
        let puzzle = JumpPuzzle::new(
            grid,
            starts.clone(),
            goals.collect(),
            vec!['o'; starts.len()],
        )
        .unwrap();
        let puzzle = puzzle
            .with_directions(DIRECTIONS[round / 6])
            .with_chains(round % 5 != 0);
        let length = |algorithm| {
            super::solve(&puzzle, &Options::new().algorithm(algorithm).threads(2))
                .unwrap()
                .length()
        };
        assert_eq!(
            length(Algorithm::Auto),
            length(Algorithm::Bidirectional),
            "{puzzle:?}"
        );
    }
}
