//! Times `halfway` in turn with other solvers of the two contest problems, as whole processes.
//!
//! `cargo bench --bench contest -- CASES --ghosts-bidirectional PROGRAM ...`

mod common;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Parser;
use common::{HALFWAY, Measurement, Result, measure, median};

/// Runs that take milliseconds are repeated this often in each round.
const QUICK_REPEATS: usize = 15;

#[derive(Parser)]
struct Args {
    /// A folder with ghosts/NAME.in and solitaire/NAME.in, and the answers in NAME.out
    cases: PathBuf,
    /// A one-way search for ghosts. Each peer reads standard input
    #[arg(long)]
    ghosts_bfs: Option<PathBuf>,
    /// A two-way search for ghosts
    #[arg(long)]
    ghosts_bidirectional: Option<PathBuf>,
    /// A two-way search for Solitaire
    #[arg(long)]
    solitaire: Option<PathBuf>,
    /// An earlier build of halfway, to time in turn with this one
    #[arg(long)]
    earlier: Option<PathBuf>,
    #[arg(long, default_value_t = 3)]
    rounds: usize,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let (one_way, two_way, solitaire) = (
        &args.ghosts_bfs,
        &args.ghosts_bidirectional,
        &args.solitaire,
    );
    let mut rows = Vec::new();
    for name in ["ghosts/trees", "ghosts/loops", "ghosts/corridors"] {
        rows.push((
            name,
            two_way,
            &["", "--json", "--algorithm bidirectional"][..],
        ));
        rows.push((name, one_way, &["--algorithm bfs"]));
    }
    rows.push((
        "solitaire/mixed",
        solitaire,
        &["", "--json", "--algorithm bidirectional"],
    ));
    rows.extend(["ghosts/four-ghosts", "ghosts/statement"].map(|name| (name, &None, &[""][..])));

    println!(
        "| Cases | Flags | CPU ms | Wall ms | Peak MB | CPU over earlier build's | Peer's CPU ms | Peer's peak MB | Ratio |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|--:|");
    for (name, peer, flag_sets) in rows {
        compare(&args, name, peer.as_deref(), flag_sets)?;
    }
    Ok(())
}

fn compare(args: &Args, name: &str, peer: Option<&Path>, flag_sets: &[&str]) -> Result<()> {
    let input = args.cases.join(name).with_extension("in");
    let expected = fs::read_to_string(input.with_extension("out"))?;
    let run = |command: &mut Command, is_bare: bool| -> Result<Measurement> {
        let mut run = measure(command.stdin(File::open(&input)?), &[0])?;
        let output = std::mem::take(&mut run.output);
        let agrees = if is_bare {
            output == expected
        } else {
            records_agree(&output, &expected)
        };
        if agrees {
            Ok(run)
        } else {
            Err(format!("{command:?} gave wrong answers on {name}").into())
        }
    };
    let mut peer_runs = Vec::new();
    let programs = Vec::from_iter(
        [Path::new(HALFWAY)]
            .into_iter()
            .chain(args.earlier.as_deref()),
    );
    let mut own_runs: Vec<[Vec<Measurement>; 2]> =
        flag_sets.iter().map(|_| Default::default()).collect();
    for _ in 0..args.rounds {
        peer_runs.extend(
            peer.map(|peer| run(&mut Command::new(peer), true))
                .transpose()?,
        );
        for (flags, runs) in flag_sets.iter().zip(&mut own_runs) {
            for _ in 0..if flags.contains("--algorithm") {
                1
            } else {
                QUICK_REPEATS
            } {
                for (program, runs) in programs.iter().zip(&mut *runs) {
                    let mut command = Command::new(program);
                    command
                        .args(name.split('/').take(1))
                        .args(["--threads", "1"])
                        .args(flags.split_whitespace());
                    runs.push(run(&mut command, *flags != "--json")?);
                }
            }
        }
    }
    let cpu = |runs: &[Measurement]| 1e3 * median(runs.iter().map(|run| run.cpu_seconds));
    let peak = |runs: &[Measurement]| median(runs.iter().map(|run| run.peak_megabytes));
    for (flags, [runs, earlier]) in flag_sets.iter().zip(&own_runs) {
        let change = if earlier.is_empty() {
            String::new()
        } else {
            format!("{:.2}", cpu(runs) / cpu(earlier))
        };
        let wall = 1e3 * median(runs.iter().map(|run| run.wall_seconds));
        let against = match peer {
            Some(_) => format!(
                "{:.0} | {:.1} | {:.1}",
                cpu(&peer_runs),
                peak(&peer_runs),
                cpu(&peer_runs) / cpu(runs)
            ),
            None => "| |".into(),
        };
        println!(
            "| {name} | {flags} | {:.1} | {wall:.1} | {:.1} | {change} | {against} |",
            cpu(runs),
            peak(runs)
        );
    }
    Ok(())
}

fn records_agree(records: &str, answers: &str) -> bool {
    let agrees = |(record, answer): (&str, &str)| {
        let record: serde_json::Value = serde_json::from_str(record).unwrap_or_default();
        match answer {
            "YES" => record["status"] == "optimal",
            "NO" => record["status"] == "over_max_moves",
            "-1" => record["status"] == "unsolvable",
            length => record["length"].as_u64() == length.parse().ok(),
        }
    };
    records.lines().count() == answers.lines().count()
        && records.lines().zip(answers.lines()).all(agrees)
}
