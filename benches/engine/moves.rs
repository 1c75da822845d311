//! Times searches for the fewest moves in turn with `bfs_bidirectional` of the `pathfinding` crate.

use std::cell::Cell;
use std::hint::black_box;
use std::time::Instant;

use halfway::Grid;
use halfway::search::Search;
use pathfinding::directed::bfs::bfs_bidirectional;

use crate::common::{Result, median};
use crate::puzzles::{Fifteen, Hashed, Jumps, Knight, Moves, Pancakes, SORTED};
use crate::{command, in_turn};

const LARGE: [&str; 6] = [
    "15-puzzle, near",
    "15-puzzle, far",
    "13 pancakes",
    "14 pancakes",
    "5 jumpers",
    "6 jumpers",
];

pub fn by_peer<M: Moves>(puzzle: &M, start: M::State, goal: M::State) -> Option<u32> {
    let moves = |&state: &M::State| puzzle.moves(state);
    bfs_bidirectional(&start, &goal, moves, moves).map(|path| path.len() as u32 - 1)
}

/// The length, and the states in the layers that were finished.
fn by_halfway<M: Moves>(
    puzzle: &M,
    start: M::State,
    goal: M::State,
    threads: usize,
) -> (Option<u32>, u64) {
    let (space, states) = (Hashed(puzzle), Cell::new(0));
    let mut search = Search::new(&space)
        .threads(threads)
        .on_progress(|progress| states.set(progress.states));
    (search.shortest([start], [goal]).length(), states.get())
}

/// The end of a seeded walk that never steps straight back.
fn scrambled<M: Moves>(puzzle: &M, start: M::State, steps: usize) -> M::State {
    let mut rng = fastrand::Rng::with_seed(1);
    let step = |(previous, state), _| {
        (
            state,
            rng.choice(Vec::from_iter(
                puzzle.moves(state).filter(|&next| next != previous),
            ))
            .unwrap_or(state),
        )
    };
    (0..steps).fold((start, start), step).1
}

pub fn one_large(name: &str, threads: usize) -> Result<()> {
    fn print<M: Moves>(puzzle: &M, start: M::State, goal: M::State, threads: usize) {
        let (length, states) = if threads == 0 {
            (by_peer(puzzle, start, goal), 0)
        } else {
            by_halfway(puzzle, start, goal, threads)
        };
        println!("{} {states}", length.map_or(-1, i64::from));
    }
    let tiles = |steps| {
        print(
            &Fifteen,
            scrambled(&Fifteen, SORTED, steps),
            SORTED,
            threads,
        )
    };
    let pancakes = |count, steps| {
        print(
            &Pancakes(count),
            scrambled(&Pancakes(count), SORTED, steps),
            SORTED,
            threads,
        )
    };
    let jumpers = |side: u16, start: u64| {
        let jumps = Jumps::new(&Grid::from_fn(side, side, |_| true), 4, false);
        print(
            &jumps,
            start,
            start.reverse_bits() >> (64 - side * side),
            threads,
        );
    };
    match LARGE
        .iter()
        .position(|known| *known == name)
        .ok_or("no such search")?
    {
        0 => tiles(66),
        1 => tiles(101),
        2 => pancakes(13, 1007),
        3 => pancakes(14, 1001),
        4 => jumpers(8, 0x0307),
        _ => jumpers(7, 0b111_0000111),
    }
    Ok(())
}

pub fn compare_large(rounds: usize) -> Result<()> {
    let this = std::env::current_exe()?;
    println!(
        "| Search | Million states | Peer s | Peer MB | Speed, 1 thread | Speed, 2 threads | Memory, 1 thread | Memory, 2 threads |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for name in LARGE {
        let [peer, one, two] = in_turn(
            ["0", "1", "2"].map(|threads| command(&this, &["one-large", name, threads])),
            rounds,
        )?;
        let states = one.words[1].parse::<f64>()? / 1e6;
        print!(
            "| {name} | {states:.1} | {:.2} | {:.0} ",
            peer.seconds, peer.megabytes
        );
        print!(
            "| {:.1}x | {:.1}x ",
            peer.seconds / one.seconds,
            peer.seconds / two.seconds
        );
        println!(
            "| {:.2} | {:.2} |",
            one.megabytes / peer.megabytes,
            two.megabytes / peer.megabytes
        );
    }
    Ok(())
}

pub fn compare_small() -> Result<()> {
    /// Goals vary, so that the branch predictor cannot learn one search by heart.
    fn row<M: Moves>(name: &str, puzzle: &M, start: M::State, goals: Vec<M::State>) -> Result<()> {
        let mut states = 0;
        for &goal in &goals {
            let (length, visited) = by_halfway(puzzle, start, goal, 1);
            states += visited;
            if length != by_peer(puzzle, start, goal) {
                return Err(format!("the lengths differ on {name}").into());
            }
        }
        let time = |search: &dyn Fn(M::State) -> Option<u32>| {
            let began = Instant::now();
            goals
                .iter()
                .for_each(|&goal| _ = black_box(search(black_box(goal))));
            began.elapsed().as_secs_f64() * 1e6 / goals.len() as f64
        };
        let own = |goal| {
            Search::new(&Hashed(puzzle))
                .shortest([start], [goal])
                .length()
        };
        let rounds = Vec::from_iter(
            (0..201).map(|_| (time(&|goal| by_peer(puzzle, start, goal)), time(&own))),
        );
        let (peer, own) = (
            median(rounds.iter().map(|round| round.0)),
            median(rounds.iter().map(|round| round.1)),
        );
        println!(
            "| {name} | {} | {peer:.1} | {own:.1} | {:.1}x |",
            states / goals.len() as u64,
            peer / own
        );
        Ok(())
    }
    fn walks<M: Moves>(name: &str, puzzle: &M, start: M::State, steps: usize) -> Result<()> {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut step = |state| {
            rng.choice(Vec::from_iter(puzzle.moves(state)))
                .unwrap_or(state)
        };
        let goals = (0..64)
            .map(|_| (0..steps).fold(start, |state, _| step(state)))
            .collect();
        row(&format!("{name}, walks of {steps}"), puzzle, start, goals)
    }
    println!("| Search | Mean states | Peer µs | halfway µs | Speed |\n|---|--:|--:|--:|--:|");
    [8, 16, 26]
        .into_iter()
        .try_for_each(|steps| walks("15-puzzle", &Fifteen, SORTED, steps))?;
    [4, 30, 150]
        .into_iter()
        .try_for_each(|steps| walks("Knight", &Knight, (0, 0), steps))?;
    walks("7 pancakes", &Pancakes(7), SORTED, 40)
}
