//! `halfway verify`.

use std::io::Write;
use std::time::Duration;

use crate::format::paths;
use crate::format::record::Record;
use crate::{Limits, Objective, Status, check};

use super::args::VerifyArgs;
use super::exit::{Exit, Failure};
use super::input::Input;
use super::process::Process;
use super::{memory, records, scenario};

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(60);

pub fn run(args: &VerifyArgs, process: &'static Process) -> Result<(), Failure> {
    let input = Input::new(args.file.as_deref());
    match &args.scenario {
        Some(scenario) => check_paths(&input, &Input::new(Some(scenario)), args, process),
        None => check_records(&input, args, process),
    }
}

fn check_paths(
    input: &Input<'_>,
    scenario: &Input<'_>,
    args: &VerifyArgs,
    process: &'static Process,
) -> Result<(), Failure> {
    let mut plan = input.read(process, None, |source| paths::read(source))?;
    let agents = args
        .agents
        .map(usize::from)
        .or(plan.positions().next().map(<[_]>::len));
    let puzzle = scenario::load(scenario, args.map.as_deref(), agents, None, process)?.puzzle;
    let puzzle = scenario::under_rules(puzzle, &args.rules)?;
    let agents = puzzle.starts().len();
    plan.trim_final_waits();
    let verdict = match check::plan(&puzzle.into(), &plan) {
        Ok(()) => format!(
            "ok: agents={agents} makespan={} sum_of_costs={}",
            plan.length(),
            plan.sum_of_costs()
        ),
        Err(fault) => fault_found(&fault, process),
    };
    Ok(process
        .console
        .write(|output| writeln!(output, "{verdict}"))?)
}

fn fault_found(fault: &check::Fault, process: &'static Process) -> String {
    process.record(Exit::FaultFound);
    format!("FAULT: {fault}")
}

fn check_records(
    input: &Input<'_>,
    args: &VerifyArgs,
    process: &'static Process,
) -> Result<(), Failure> {
    let limits = args.proofs.then(|| {
        let limits = Limits::new()
            .time(args.time_limit.unwrap_or(DEFAULT_TIME_LIMIT))
            .cancel(process.signals.cancel());
        limits.memory(
            memory::for_solvers(args.memory_limit, 1, &process.console).unwrap_or(usize::MAX),
        )
    });
    for record in records::read(input, None, process)? {
        let (number, record) = record?;
        let plan = match record.claim.length {
            Some(length) => format!("a legal plan of length {length}"),
            None => format!("no plan: its status is {}", record.claim.status),
        };
        let legality = check::claim(&record.puzzle, &record.claim);
        let verdict =
            match legality.map(|()| limits.as_ref().map(|limits| check_proofs(&record, limits))) {
                Err(fault) => fault_found(&fault, process),
                Ok(None) if record.claim.plan.is_none() => plan,
                Ok(None) => format!("ok: {plan}"),
                Ok(Some(Ok(()))) => format!("ok: {plan}; the proof shows {}", claimed(&record)),
                Ok(Some(Err(cause))) => {
                    process.record(Exit::FaultFound);
                    format!("UNPROVED: {cause}")
                }
            };
        process
            .console
            .write(|output| writeln!(output, "record {number}: {verdict}"))?;
    }
    Ok(())
}

fn check_proofs(record: &Record, limits: &Limits) -> Result<(), String> {
    match &record.certificate {
        None => Err("there is no proof; solve with --proof".into()),
        Some(Err(error)) => Err(format!("there is no proof that can be read: {error}")),
        Some(Ok(certificate)) => {
            check::certificate(&record.puzzle, &record.claim, certificate, limits)
                .map_err(|error| error.to_string())
        }
    }
}

fn claimed(Record { claim, puzzle, .. }: &Record) -> String {
    let horizon = claim
        .sum_horizon
        .filter(|_| puzzle.objective() == Objective::SumOfCosts || claim.status != Status::Optimal);
    let among = horizon.map_or_else(String::new, |steps| {
        format!(" among plans of at most {steps} steps")
    });
    match (claim.status, claim.lower_bound) {
        (Status::Optimal, _) => format!("that it is optimal{among}"),
        (_, Some(bound)) => {
            let sum = claim
                .sum_lower_bound
                .map(|bound| format!(", and {bound} on the sum{among}"));
            format!("the lower bound {bound}{}", sum.unwrap_or_default())
        }
        (_, None) => "that none exists".into(),
    }
}
