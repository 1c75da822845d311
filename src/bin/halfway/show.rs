//! `halfway show`.

use halfway::format::record::Reader;
use halfway::{check, render};

use crate::args::ShowArgs;
use crate::console::Console;
use crate::exit::Failure;
use crate::input::Input;
use crate::output::OutputFile;

pub fn run(args: &ShowArgs, console: &Console) -> Result<(), Failure> {
    let extension = args.output.extension().unwrap_or_default().to_ascii_lowercase();
    let is_page = match extension.to_str() {
        Some("html" | "htm") => true,
        Some("svg") => false,
        _ => return Err(Failure::BadInput(format!("{} must end in .html or .svg", args.output.display()))),
    };
    let input = Input::new(args.file.as_deref());
    let mut bad_input = None;
    let numbered = (1..).zip(Reader::new(input.open(console, || !console.is_cancelled())?));
    let mut records = numbered
        .map_while(|(number, record)| Some((number, record.map_err(|error| bad_input = Some(error)).ok()?)))
        .filter(|(number, _)| args.record.is_none_or(|wanted| *number == wanted))
        .map(|(number, record)| {
            if let Err(fault) = check::claim(&record.puzzle, &record.claim) {
                console.note(&format!("warning: record {number} is faulty: {fault}"));
            }
            record
        });
    let draft = records.next().map(|first| {
        let file = OutputFile::create(&args.output, console)?;
        file.write(|output| {
            if is_page {
                return render::write_html(output, std::iter::once(first).chain(&mut records));
            }
            if records.by_ref().count() > 0 {
                console.note("note: a picture shows only the first record; --record picks another");
            }
            render::write_svg(output, &first)
        })?;
        Ok(file)
    });
    drop(records);
    match (bad_input, draft, args.record) {
        _ if console.is_cancelled() => Ok(()),
        (Some(error), ..) => Err(input.failure(error)),
        (None, Some(file), _) => file.and_then(OutputFile::put_in_place),
        (None, None, None) => Err(Failure::BadInput(format!("{} holds no records", input.name))),
        (None, None, Some(number)) => Err(Failure::BadInput(format!("{} holds no record {number}", input.name))),
    }
}
