//! `halfway verify`.

use std::io::Write;

use halfway::check;
use halfway::format::record::{Reader, Record};

use crate::args::VerifyArgs;
use crate::console::Console;
use crate::exit::{Exit, Failure};
use crate::input::Input;

pub fn run(args: &VerifyArgs, console: &Console) -> Result<(), Failure> {
    let input = Input::new(args.file.as_deref());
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
            (Err(fault), _) => {
                console.record(Exit::FaultFound);
                format!("FAULT: {fault}")
            }
        };
        console.write(|output| writeln!(output, "record {count}: {verdict}"))?;
    }
    if count == 0 { Err(Failure::BadInput(format!("{} holds no records", input.name))) } else { Ok(()) }
}
