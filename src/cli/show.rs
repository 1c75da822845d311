//! `halfway show`.

use crate::{check, render};

use super::args::ShowArgs;
use super::exit::Failure;
use super::input::Input;
use super::output::OutputFile;
use super::process::Process;
use super::records;

pub fn run(args: &ShowArgs, process: &'static Process) -> Result<(), Failure> {
    let extension = args
        .output
        .extension()
        .unwrap_or_default()
        .to_ascii_lowercase();
    let is_page = match extension.to_str() {
        Some("html" | "htm") => true,
        Some("svg") => false,
        _ => {
            return Err(Failure::BadInput(format!(
                "{} must end in .html or .svg",
                args.output.display()
            )));
        }
    };
    let (input, mut read) = (Input::new(args.file.as_deref()), Ok(()));
    let mut records = records::read(&input, args.record, process)?.map_while(|record| {
        let (number, record) = record.map_err(|failure| read = Err(failure)).ok()?;
        if let Err(fault) = check::claim(&record.puzzle, &record.claim) {
            process
                .console
                .warn(&format!("record {number} is faulty: {fault}"));
        }
        Some(record)
    });
    let draft = records.next().map(|first| {
        let file = OutputFile::create(&args.output, process)?;
        file.write(|output| {
            if is_page {
                return render::write_html(output, std::iter::once(first).chain(&mut records));
            }
            if records.by_ref().count() > 0 {
                process
                    .console
                    .note("note: a picture shows only the first record; --record picks another");
            }
            render::write_svg(output, &first)
        })?;
        Ok::<_, Failure>(file)
    });
    drop(records);
    read?;
    draft
        .filter(|_| !process.signals.is_cancelled())
        .map_or(Ok(()), |file| file?.put_in_place())
}
