//! `halfway verify`.

use std::io::Write;

use halfway::check;
use halfway::format::paths;
use halfway::format::record::Record;

use crate::args::VerifyArgs;
use crate::exit::{Exit, Failure};
use crate::input::Input;
use crate::process::Process;
use crate::{records, scenario};

pub fn run(args: &VerifyArgs, process: &'static Process) -> Result<(), Failure> {
    let input = Input::new(args.file.as_deref());
    match &args.scenario {
        Some(scenario) => check_paths(&input, &Input::new(Some(scenario)), args, process),
        None => check_records(&input, process),
    }
}

fn check_paths(
    input: &Input<'_>,
    scenario: &Input<'_>,
    args: &VerifyArgs,
    process: &'static Process,
) -> Result<(), Failure> {
    let mut plan = input.read(process, None, |source| paths::read(source))?;
    let agents = args.agents.map(usize::from).or(plan.positions().next().map(<[_]>::len));
    let puzzle = scenario::load(scenario, args.map.as_deref(), agents, None, process)?.puzzle;
    let agents = puzzle.starts().len();
    plan.trim_final_waits();
    let verdict = match check::plan(&puzzle.into(), &plan) {
        Ok(()) => format!("ok: agents={agents} makespan={} sum_of_costs={}", plan.length(), plan.sum_of_costs()),
        Err(fault) => fault_found(&fault, process),
    };
    Ok(process.console.write(|output| writeln!(output, "{verdict}"))?)
}

fn fault_found(fault: &check::Fault, process: &'static Process) -> String {
    process.record(Exit::FaultFound);
    format!("FAULT: {fault}")
}

fn check_records(input: &Input<'_>, process: &'static Process) -> Result<(), Failure> {
    for record in records::read(input, None, process)? {
        let (number, Record { puzzle, claim, .. }) = record?;
        let verdict = match (check::claim(&puzzle, &claim), claim.length) {
            (Ok(()), Some(length)) => format!("ok: a legal plan of length {length}"),
            (Ok(()), None) => format!("no plan: its status is {}", claim.status),
            (Err(fault), _) => fault_found(&fault, process),
        };
        process.console.write(|output| writeln!(output, "record {number}: {verdict}"))?;
    }
    Ok(())
}
