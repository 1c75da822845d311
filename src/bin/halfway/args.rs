//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use halfway::Algorithm;

const ALGORITHMS: [Algorithm; 3] = [Algorithm::Auto, Algorithm::Bfs, Algorithm::Bidirectional];

/// Provably shortest plans for pieces on a board
#[derive(Parser)]
#[command(version, after_help = "Example:\n  halfway ghosts examples/ghosts.txt --plan")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Fewest steps for ghosts that move at once through a maze (UVa 1601)
    ///
    /// Prints one line a case: the number of steps, or -1 if there is no plan.
    #[command(after_help = "Example:\n  halfway ghosts examples/ghosts.txt --plan")]
    Ghosts(BatchArgs),

    /// Whether four pieces on 8x8 can step and jump to their goal in 8 moves (POJ 1198)
    ///
    /// Prints one line a case: YES or NO.
    #[command(after_help = "Example:\n  halfway solitaire examples/solitaire.txt --plan")]
    Solitaire(BatchArgs),

    /// Least makespan for the agents of a MovingAI scenario, with a proved lower bound
    ///
    /// Prints one line: status, makespan, lower_bound, sum_of_costs, agents and seconds. At a limit
    /// or on Ctrl-C it gives the best plan so far.
    #[command(after_help = "Example:\n  halfway mapf examples/depot.scen --agents 20 --time-limit 5 --paths plan.txt")]
    Mapf(MapfArgs),

    /// Fewest moves for a step-and-jump puzzle, such as Halma or Chinese Checkers, drawn in TOML
    ///
    /// Prints the number of moves, or -1 if there is no plan. The file draws `start` and `goal` with
    /// `#` for no cell, `.` for an empty one and a letter for a piece. It may set `directions` to 4,
    /// 6 or 8, and `chains` to true.
    #[command(after_help = "Example:\n  halfway jump examples/checkers.toml --plan")]
    Jump(BatchArgs),

    /// Check that plans are legal; this does not check that no shorter plan exists
    ///
    /// Prints one verdict a record. A plan must be legal, join the starts to the goals and agree
    /// with its record's figures.
    #[command(after_help = "Example:\n  halfway ghosts examples/ghosts.txt --json | halfway verify")]
    Verify(VerifyArgs),
}

#[derive(Args)]
pub struct BatchArgs {
    /// The input; standard input if absent or `-`
    pub file: Option<PathBuf>,

    #[command(flatten)]
    pub solving: SolvingArgs,
}

#[derive(Args)]
pub struct MapfArgs {
    /// The scenario, a .scen file; `-` for standard input
    #[arg(value_name = "SCEN")]
    pub scenario: PathBuf,

    /// The map [default: the one named, beside the scenario or in maps/ or ../maps/ from there]
    #[arg(long)]
    pub map: Option<PathBuf>,

    /// Take the first N agents [default: all]
    #[arg(long, value_name = "N")]
    pub agents: Option<NonZeroUsize>,

    /// Also write the plan to FILE, as mapf-visualizer reads it
    #[arg(long, value_name = "FILE")]
    pub paths: Option<PathBuf>,

    #[command(flatten)]
    pub solving: SolvingArgs,
}

#[derive(Args)]
pub struct SolvingArgs {
    /// Also print the plan for a person to read
    #[arg(long)]
    pub plan: bool,

    /// Print one JSON record a case instead
    #[arg(long, conflicts_with = "plan")]
    pub json: bool,

    /// The tuned path, or plain one-way or two-way breadth-first search
    #[arg(long, default_value = "auto", value_parser = algorithm_parser())]
    pub algorithm: Algorithm,

    /// Return no longer plan [default: 8 for solitaire, else none]
    #[arg(long, value_name = "N")]
    pub max_moves: Option<u32>,

    /// Wall time for each case; fractions are allowed [default: 60 for mapf, else none]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub time_limit: Option<Duration>,

    /// Memory for the whole process, such as 512M or 4G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub memory_limit: Option<usize>,

    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,

    /// The seed of random choices; on one thread, a seed always gives the same plan
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,

    /// Print states, memory, time and the proof on standard error
    #[arg(long)]
    pub stats: bool,
}

#[derive(Args)]
pub struct VerifyArgs {
    /// The records, or with --scen the paths; standard input if absent or `-`
    pub file: Option<PathBuf>,

    /// Check a plan in mapf-visualizer's format, from any solver, against this scenario
    #[arg(long = "scen", value_name = "SCEN")]
    pub scenario: Option<PathBuf>,

    /// The scenario's map [default: as for `halfway mapf`]
    #[arg(long, requires = "scenario")]
    pub map: Option<PathBuf>,

    /// The plan is for the first N agents [default: as many as its first step has]
    #[arg(long, value_name = "N", requires = "scenario")]
    pub agents: Option<NonZeroUsize>,
}

fn algorithm_parser() -> impl TypedValueParser<Value = Algorithm> {
    PossibleValuesParser::new(ALGORITHMS.map(Algorithm::name))
        .map(|name| ALGORITHMS.into_iter().find(|algorithm| algorithm.name() == name).unwrap_or_default())
}

fn parse_seconds(text: &str) -> Result<Duration, String> {
    match text.parse::<f64>() {
        Ok(seconds) if seconds >= 0.0 => Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
        _ => Err("expected a number of seconds, such as 5 or 0.25".into()),
    }
}

fn parse_size(text: &str) -> Result<usize, String> {
    let (number, unit) = text.split_at(text.find(|mark: char| mark.is_ascii_alphabetic()).unwrap_or(text.len()));
    let unit = unit.to_ascii_uppercase();
    let prefix = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(&unit);
    match (number.trim().parse::<f64>(), ["", "K", "M", "G", "T"].iter().position(|known| *known == prefix)) {
        (Ok(number), Some(power)) if number > 0.0 => Ok((number * 1024f64.powi(power as i32)) as usize),
        _ => Err("expected a size above zero, such as 512M or 4G".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_powers_of_1024() {
        for (text, bytes) in [("512M", 512 << 20), ("1g", 1 << 30), ("1.5GiB", 3 << 29), ("64 KB", 65536), ("100", 100)]
        {
            assert_eq!(parse_size(text), Ok(bytes));
        }
        for text in ["", "M", "0", "-1G", "4X", "nan", "1e9"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn seconds_may_be_fractions_but_not_negative() {
        assert_eq!(parse_seconds("0.25"), Ok(Duration::from_millis(250)));
        assert_eq!(parse_seconds("1e99"), Ok(Duration::MAX));
        assert!(parse_seconds("-1").is_err() && parse_seconds("NaN").is_err());
    }
}
