//! `halfway verify`.

use std::io::Write;

use halfway::check;
use halfway::format::paths;
use halfway::format::record::{Reader, Record};

use crate::args::VerifyArgs;
use crate::console::Console;
use crate::exit::{Exit, Failure};
use crate::input::Input;
use crate::scenario;

pub fn run(args: &VerifyArgs, console: &Console) -> Result<(), Failure> {
    let input = Input::new(args.file.as_deref());
    match &args.scenario {
        Some(scenario) => check_paths(&input, &Input::new(Some(scenario)), args, console),
        None => check_records(&input, console),
    }
}

fn check_paths(input: &Input<'_>, scenario: &Input<'_>, args: &VerifyArgs, console: &Console) -> Result<(), Failure> {
    let mut plan = input.read(console, |source| paths::read(source))?;
    let agents = args.agents.map(usize::from).or(plan.positions().next().map(<[_]>::len));
    let (puzzle, _) = scenario::load(scenario, args.map.as_deref(), agents, console)?;
    let agents = puzzle.starts().len();
    plan.trim_final_waits();
    let verdict = match check::plan(&puzzle.into(), &plan) {
        Ok(()) => format!("ok: agents={agents} makespan={} sum_of_costs={}", plan.length(), plan.sum_of_costs()),
        Err(fault) => fault_found(&fault, console),
    };
    Ok(console.write(|output| writeln!(output, "{verdict}"))?)
}

fn fault_found(fault: &check::Fault, console: &Console) -> String {
    console.record(Exit::FaultFound);
    format!("FAULT: {fault}")
}

fn check_records(input: &Input<'_>, console: &Console) -> Result<(), Failure> {
    let mut count = 0u64;
    for record in Reader::new(input.open(console, || !console.is_cancelled())?) {
        if console.is_cancelled() {
            return Ok(());
        }
        let Record { puzzle, claim, .. } = record.map_err(|error| input.failure(error))?;
        count += 1;
        let verdict = match (check::claim(&puzzle, &claim), claim.length) {
            (Ok(()), Some(length)) => format!("ok: a legal plan of length {length}"),
            (Ok(()), None) => format!("no plan: its status is {}", claim.status),
            (Err(fault), _) => fault_found(&fault, console),
        };
        console.write(|output| writeln!(output, "record {count}: {verdict}"))?;
    }
    if count == 0 { Err(Failure::BadInput(format!("{} holds no records", input.name))) } else { Ok(()) }
}
