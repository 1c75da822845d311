//! Holds every method to a naive search, on seeded random puzzles.

use std::collections::{BTreeMap, HashSet, VecDeque};

use fastrand::Rng;

use super::solve_with;
use crate::board::simd::{Level, every_level};
use crate::{Algorithm, Cell, Directions, Effort, Grid, JumpPuzzle, Limits, Options, Status};

type Position = BTreeMap<Cell, char>;

fn random_puzzle(rng: &mut Rng, grid: Grid, pieces: usize, kinds: u8) -> JumpPuzzle {
    let mut cells: Vec<Cell> = grid.free_cells().collect();
    let pieces = pieces.min(cells.len());
    let [starts, goals] = [(); 2].map(|()| {
        rng.shuffle(&mut cells);
        cells[..pieces].to_vec()
    });
    JumpPuzzle::new(grid, starts, goals, (0..pieces).map(|_| char::from(b'a' + rng.u8(0..kinds))).collect()).unwrap()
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
    landed.extend(offsets.iter().filter_map(|&offset| from.offset(offset)).filter(is_empty));
    landed
}

fn naive_length(puzzle: &JumpPuzzle) -> Option<u32> {
    let position = |cells: &[Cell]| -> Position { cells.iter().copied().zip(puzzle.kinds().iter().copied()).collect() };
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
    let textbook = [Algorithm::Bfs, Algorithm::Bidirectional].map(|algorithm| (algorithm, Level::new()));
    for (algorithm, level) in every_level().into_iter().map(|level| (Algorithm::Auto, level)).chain(textbook) {
        let options = Options::new().algorithm(algorithm);
        let free = solve_with(puzzle, &options, level).unwrap();
        assert_eq!((free.length(), free.lower_bound), (expected, expected), "{algorithm:?} {level:?} {puzzle:?}");

        let within = expected.filter(|&length| length <= max_moves);
        let options = options.limits(Limits::new().max_moves(max_moves));
        assert_eq!(solve_with(puzzle, &options, level).unwrap().length(), within, "{algorithm:?} {puzzle:?}");
        let any = solve_with(puzzle, &options.effort(Effort::AnyPlan), level).unwrap();
        assert_eq!(any.plan.is_some(), within.is_some(), "{algorithm:?} {level:?} {puzzle:?}");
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
        let directions = [Directions::Four, Directions::Four, Directions::Six, Directions::Eight][rng.usize(0..4)];
        let puzzle = random_puzzle(&mut rng, grid, pieces, kinds).with_directions(directions).with_chains(rng.bool());
        solvable += usize::from(assert_methods_agree(&puzzle, naive_length(&puzzle), rng.u32(0..8)));
    }
    assert!((300..570).contains(&solvable), "{solvable} solvable");
}

#[test]
fn boards_of_several_words_agree_with_naive_search() {
    let mut rng = Rng::with_seed(2);
    for round in 0..24 {
        let grid = Grid::from_fn([9, 12, 16][round % 3], [9, 16][round % 2], |_| rng.u8(0..100) >= 8);
        let puzzle = random_puzzle(&mut rng, grid, 2, [1, 2][round / 12]).with_chains(rng.bool());
        assert_methods_agree(&puzzle, naive_length(&puzzle), 12);
    }
}

#[test]
fn depth_first_search_agrees_with_its_plain_twin_on_solitaire() {
    let mut rng = Rng::with_seed(3);
    let mut near_the_limit = 0;
    for round in 0..200 {
        let grid = Grid::from_fn(8, 8, |_| round % 2 == 0 || rng.u8(0..100) >= 10);
        let puzzle = random_puzzle(&mut rng, grid, 4, 1);
        let options = Options::new().limits(Limits::new().max_moves(10));
        let plain = super::solve(&puzzle, &options.clone().algorithm(Algorithm::Bidirectional)).unwrap().length();
        near_the_limit += usize::from(plain >= Some(7));
        for level in every_level() {
            assert_eq!(solve_with(&puzzle, &options, level).unwrap().length(), plain, "{level:?} {puzzle:?}");
            let judged = Options::new().limits(Limits::new().max_moves(8)).effort(Effort::AnyPlan);
            let is_yes = solve_with(&puzzle, &judged, level).unwrap().plan.is_some();
            assert_eq!(is_yes, plain.is_some_and(|length| length <= 8), "{level:?} {puzzle:?}");
        }
    }
    assert!(near_the_limit > 20);
}
