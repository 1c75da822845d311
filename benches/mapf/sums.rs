//! The parts for the sum of costs. A *delay* is a sum of costs less the sum of the distances.

use std::fs;

use halfway::Status;

use crate::chart::Chart;
use crate::common::Result;
use crate::{Args, Run, shown, solve, summarise};

const PLANNERS: [&str; 3] = ["LG-LaCAM", "LaCAM3", "TACKLE"];
const PROVER: &str = "CBSH2-RTC";

/// Solves each row of a table that begins with a map, a scenario and a number of agents.
fn each_row(
    args: &Args,
    table: &str,
    mut visit: impl FnMut(&str, &[Option<f64>], Run) -> Result<()>,
) -> Result<()> {
    for row in fs::read_to_string(args.data.join(table))?.lines().skip(1) {
        let fields = Vec::from_iter(row.split('\t'));
        let [map, scenario, agents, ref figures @ ..] = fields[..] else {
            return Err("a short row".into());
        };
        if agents.parse::<usize>()? <= args.most_agents {
            let scenario = args.data.join(format!("scen/{map}-{scenario}.scen"));
            let run = solve(
                args,
                &scenario,
                &["--agents", agents, "--objective", "sum-of-costs"],
                args.seconds,
            )?;
            visit(
                map,
                &Vec::from_iter(figures.iter().map(|figure| figure.parse().ok())),
                run,
            )?;
        }
    }
    Ok(())
}

pub fn plans(args: &Args) -> Result<()> {
    let (mut ratios, mut higher, mut peak) = (Vec::new(), 0, 0f64);
    println!(
        "| Map | Agents | Delay | Best peer's | Ratio | Bound | {PROVER}'s |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    each_row(args, "sum-of-costs.tsv", |map, figures, run| {
        let [Some(distances), ref sums @ .., their_bound] = figures[..] else {
            return Err("a short row".into());
        };
        let theirs = sums
            .iter()
            .flatten()
            .fold(f64::INFINITY, |best, sum| best.min(sum - distances));
        let [delay, bound] = [run.claim.sum_of_costs, run.claim.sum_lower_bound]
            .map(|sum| sum.map_or(f64::INFINITY, |sum| sum as f64 - distances));
        let (agents, ratio, their_delay) = (
            run.agents,
            delay / theirs,
            their_bound.map(|sum| sum - distances),
        );
        println!(
            "| {map} | {agents} | {delay} | {theirs} | {ratio:.2} | {bound} | {} |",
            shown(their_delay)
        );
        if let Some(file) = args
            .chart
            .as_ref()
            .filter(|_| ratios.len() == args.chart_row)
        {
            let names = PLANNERS
                .map(|name| format!("{name}'s plan"))
                .into_iter()
                .chain([format!("{PROVER}'s bound")]);
            let peers = names
                .zip(&figures[1..])
                .filter_map(|(name, &sum)| Some((name, sum?)))
                .collect();
            let title = format!("Sum of costs: {map}, {agents} agents");
            fs::write(
                file,
                Chart {
                    title,
                    history: run.history,
                    peers,
                    least: distances,
                    seconds: args.seconds,
                }
                .svg(),
            )?;
        }
        ratios.push(ratio);
        higher += usize::from(bound > their_delay.unwrap_or(0.0));
        peak = peak.max(run.peak_megabytes);
        Ok(())
    })?;
    println!();
    summarise("Delay over the best peer's", &ratios);
    println!("Bounds above both {PROVER}'s and the distances: {higher}\nPeak MB: {peak:.0}");
    Ok(())
}

pub fn proofs(args: &Args) -> Result<()> {
    let (mut rows, mut proved, mut slowest_check) = (0, 0, 0f64);
    println!("| Map | Agents | Sum | Bound | Proved s | {PROVER} s |\n|---|--:|--:|--:|--:|--:|");
    each_row(args, "least-sums.tsv", |map, figures, run| {
        let [least, their_seconds] = figures[..] else {
            return Err("a short row".into());
        };
        let (sum, bound) = (run.claim.sum_of_costs, run.claim.sum_lower_bound);
        if least.is_some_and(|least| {
            bound > Some(least as u64) || sum.is_some_and(|sum| sum < least as u64)
        }) {
            return Err(format!(
                "{map}, {} agents: the known optimum is outside the bounds",
                run.agents
            )
            .into());
        }
        let [ours, theirs] = [run.proved_seconds, their_seconds].map(shown);
        println!(
            "| {map} | {} | {} | {} | {ours} | {theirs} |",
            run.agents,
            shown(sum),
            shown(bound)
        );
        rows += 1;
        proved += usize::from(run.claim.status == Status::Optimal);
        slowest_check = slowest_check.max(run.check_seconds);
        Ok(())
    })?;
    println!(
        "\nProved optimal: {proved} of {rows}\nSlowest check of a proof: {slowest_check:.3} s"
    );
    Ok(())
}
