//! Times the search engine and `halfway jump` in turn with the `pathfinding` crate.
//!
//! `cargo bench --bench engine -- large|costs|small|stores` or `cargo bench --bench engine -- jump FILE...`
//!
//! Each large search runs in a process of its own, so that its peak memory can be read.

#[path = "../common/mod.rs"]
mod common;
mod costs;
mod jump;
mod moves;
mod priced;
mod puzzles;
mod stores;

use std::path::{Path, PathBuf};
use std::process::Command;

use clap::{Parser, Subcommand};
use common::{Measurement, Result, measure, median};

#[derive(Parser)]
struct Args {
    #[command(subcommand)]
    part: Part,
    #[arg(long, global = true, default_value_t = 3)]
    rounds: usize,
    /// Passed by `cargo bench`
    #[arg(long, global = true, hide = true)]
    bench: bool,
}

#[derive(Subcommand)]
enum Part {
    /// Hashed searches of a million states or more
    Large,
    /// Searches by cost of a million states or more
    Costs,
    /// Searches of under a thousand states
    Small,
    /// The size and speed of each store
    Stores,
    /// The command on puzzles of like pieces and up to 128 cells
    Jump { files: Vec<PathBuf> },
    /// One of the large searches, by the peer if `threads` is 0
    #[command(hide = true)]
    OneLarge { name: String, threads: usize },
    #[command(hide = true)]
    OneStore {
        store: String,
        columns: u16,
        rows: u16,
        pieces: u64,
        threads: usize,
    },
    #[command(hide = true)]
    OneByCost { row: usize, solver: usize },
    #[command(hide = true)]
    PeerJump { file: PathBuf },
}

fn main() -> Result<()> {
    let Args { part, rounds, .. } = Args::parse();
    match part {
        Part::Large => moves::compare_large(rounds),
        Part::Costs => costs::compare_large(rounds),
        Part::OneByCost { row, solver } => costs::one_large(row, solver),
        Part::Small => moves::compare_small().and_then(|()| costs::compare_small()),
        Part::Stores => stores::measure(rounds),
        Part::Jump { files } => jump::compare(&files, rounds),
        Part::OneLarge { name, threads } => moves::one_large(&name, threads),
        Part::OneStore {
            store,
            columns,
            rows,
            pieces,
            threads,
        } => {
            stores::one_store(&store, columns, rows, pieces, threads);
            Ok(())
        }
        Part::PeerJump { file } => jump::one_by_peer(&file),
    }
}

/// The medians of several runs of one command.
struct Summary {
    words: Vec<String>,
    seconds: f64,
    megabytes: f64,
}

/// Runs the commands in turn, `rounds` times. The first word that each prints must be the same.
fn in_turn<const N: usize>(mut commands: [Command; N], rounds: usize) -> Result<[Summary; N]> {
    let mut runs: [Vec<Measurement>; N] = std::array::from_fn(|_| Vec::new());
    for _ in 0..rounds.max(1) {
        for (command, runs) in commands.iter_mut().zip(&mut runs) {
            runs.push(measure(command, &[0])?);
        }
    }
    let answers = Vec::from_iter(
        runs.iter()
            .flatten()
            .map(|run| run.output.split_whitespace().next()),
    );
    if answers.iter().any(|answer| *answer != answers[0]) {
        return Err(format!("the answers of {commands:?} differ: {answers:?}").into());
    }
    Ok(runs.map(|runs| Summary {
        words: runs[0]
            .output
            .split_whitespace()
            .map(String::from)
            .collect(),
        seconds: median(runs.iter().map(|run| run.wall_seconds)),
        megabytes: median(runs.iter().map(|run| run.peak_megabytes)),
    }))
}

fn command(program: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(args);
    command
}
