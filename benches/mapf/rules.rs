//! The parts that go through `halfway solve`: the suite under other rules, and files of requests.

use std::fs;
use std::path::Path;

use halfway::Status;
use serde_json::{Value, json};

use crate::common::Result;
use crate::{Args, Run, run, solve, summarise};

const TIME_LIMIT: f64 = 5.0;

/// A key of the puzzle, and its value for so many agents.
type Rule = (&'static str, fn(usize) -> Value);

const RULES: [(&str, Rule); 4] = [
    ("Interchangeable", ("kinds", |agents| kinds(agents, 1))),
    ("Five kinds", ("kinds", |agents| kinds(agents, 5))),
    ("No rotation", ("rotation", |_| json!(false))),
    ("No following", ("following", |_| json!(false))),
];

fn kinds(agents: usize, count: usize) -> Value {
    (0..agents)
        .map(|agent| (agent % count).to_string())
        .collect()
}

pub fn suite(args: &Args) -> Result<()> {
    let mut puzzles = Vec::new();
    for row in fs::read_to_string(args.data.join("suite.tsv"))?
        .lines()
        .skip(1)
    {
        let [map, agents, ..] = Vec::from_iter(row.split('\t'))[..] else {
            return Err("a short row".into());
        };
        let scenario = args.data.join(format!("scen/{map}-random-1.scen"));
        let read = solve(
            args,
            &scenario,
            &["--agents", agents, "--max-moves", "0"],
            TIME_LIMIT,
        )?;
        puzzles.push((
            serde_json::from_str::<Value>(&read.output)?["puzzle"].take(),
            read.agents,
        ));
    }
    for (name, (key, value)) in RULES {
        let requests = puzzles.iter().map(|(puzzle, agents)| {
            let mut puzzle = puzzle.clone();
            puzzle[key] = value(*agents);
            json!({"puzzle": puzzle}).to_string()
        });
        report(args, name, requests)?;
    }
    Ok(())
}

pub fn requests(args: &Args) -> Result<()> {
    report(
        args,
        "Requests",
        fs::read_to_string(&args.data)?.lines().map(Into::into),
    )
}

fn report(args: &Args, name: &str, requests: impl Iterator<Item = String>) -> Result<()> {
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("request.json");
    let solve =
        |request| fs::write(&file, request).map(|()| run("solve", args, &file, &[], TIME_LIMIT))?;
    let runs = requests.map(solve).collect::<Result<Vec<_>>>()?;
    let (decided, open): (Vec<&Run>, Vec<&Run>) = (runs.iter())
        .partition(|run| matches!(run.claim.status, Status::Optimal | Status::Unsolvable));
    let slowest = |seconds: fn(&&Run) -> f64| decided.iter().map(seconds).fold(0.0, f64::max);
    println!(
        "{name}: {} of {} decided, the slowest in {:.2} s; slowest check {:.2} s; {} with no plan",
        decided.len(),
        runs.len(),
        slowest(|run| run.seconds),
        slowest(|run| run.check_seconds),
        open.iter().filter(|run| run.claim.length.is_none()).count(),
    );
    let ratio = |run: &&Run| Some(f64::from(run.claim.length?) / f64::from(run.claim.lower_bound?));
    if !open.is_empty() {
        summarise(
            "  Makespan over bound, where open",
            &Vec::from_iter(open.iter().filter_map(ratio)),
        );
    }
    Ok(())
}
