//! Measures the size and speed of each store.

use std::cell::Cell;

use halfway::Grid;
use halfway::search::{Search, Space};

use crate::common::Result;
use crate::puzzles::{Hashed, Jumps, Ranked};
use crate::{command, in_turn};

/// Searches for a goal that is not there, keeping all that a path would need. Returns the states visited.
fn exhaust(space: &(impl Space<State = u64> + Sync), start: u64, threads: usize) -> u64 {
    let states = Cell::new(0);

    let _ = Search::new(space)
        .threads(threads)
        .on_progress(|progress| states.set(progress.states))
        .shortest_to([start], |_| false);
    states.get()
}

pub fn one_store(store: &str, columns: u16, rows: u16, pieces: u64, threads: usize) {
    let jumps = Jumps::new(&Grid::from_fn(columns, rows, |_| true), 4, false);
    let start = (1 << pieces) - 1;
    let states = match store {
        "hashed" => exhaust(&Hashed(&jumps), start, threads),
        _ => exhaust(&Ranked::new(&jumps, pieces), start, threads),
    };
    println!("{states}");
}

pub fn measure(rounds: usize) -> Result<()> {
    let this = std::env::current_exe()?;
    let run = |store, [columns, rows, pieces]: [&str; 3], threads| {
        command(&this, &["one-store", store, columns, rows, pieces, threads])
    };
    let [idle] = in_turn([run("hashed", ["2", "2", "1"], "1")], rounds)?;
    println!(
        "| Store | Million states | Bytes a state | Million states a second, 1 thread | 2 threads |\n|---|--:|--:|--:|--:|"
    );
    for store in ["hashed", "dense"] {
        for shape in [["11", "4", "5"], ["8", "6", "6"], ["10", "5", "7"]] {
            let [one, two] = in_turn(["1", "2"].map(|threads| run(store, shape, threads)), rounds)?;
            let states = one.words[0].parse::<f64>()? / 1e6;
            let bytes = (one.megabytes - idle.megabytes) / states;
            println!(
                "| {store} | {states:.1} | {bytes:.2} | {:.1} | {:.1} |",
                states / one.seconds,
                states / two.seconds
            );
        }
    }
    Ok(())
}
