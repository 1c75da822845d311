//! `halfway export`.

use std::io::Write;

use halfway_format::export::Exporter;

use super::args::ExportArgs;
use super::exit::Failure;
use super::input::Input;
use super::process::Process;
use super::{memory, records};

pub fn run(args: &ExportArgs, process: &'static Process) -> Result<(), Failure> {
    let (input, console) = (Input::new(args.file.as_deref()), &process.console);
    let (mut exporter, mut exported, mut first_refusal) = (Exporter::new(args.kind), 0, None);
    let mut records = records::read(&input, args.record, memory::room(None), process)?;
    let read = records.try_for_each(|record| {
        let (number, record) = record?;
        exported += 1;
        if exported > 1 && !args.kind.holds_many() {
            return Ok(());
        }
        match exporter.add(&record) {
            Ok(text) => console.write(|output| output.write_all(text.as_bytes()))?,
            Err(error) => {
                let cause = format!(
                    "{}: record {number} cannot be exported: {error}",
                    input.name
                );
                // The other records of a long run are still wanted.
                first_refusal.get_or_insert((cause, 0)).1 += 1;
            }
        }
        Ok::<_, Failure>(())
    });
    console.write(|output| output.write_all(exporter.finish().as_bytes()))?;
    if exported > 1 && !args.kind.holds_many() {
        console.note("note: this kind of file holds only the first record; --record picks another");
    }
    read.and(match first_refusal {
        None => Ok(()),
        Some((cause, 1)) => Err(Failure::BadInput(cause)),
        Some((cause, count)) => Err(Failure::BadInput(format!(
            "{cause}; {count} records were left out in all"
        ))),
    })
}
