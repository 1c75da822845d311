//! What every target does with what its reader returns.

use std::time::Duration;

use halfway::format::export::{Exporter, Kind};
use halfway::format::{ReadError, record};
use halfway::{Limits, Options, Puzzle, check, render};

/// An error must be fit to print. A puzzle must be solved without a fault, into a record that
/// reads back as the same puzzle, verifies and can be drawn.
pub fn exercise(read: Result<impl Into<Puzzle>, ReadError>) {
    let Some(puzzle) = accept(read).map(Into::into) else {
        return;
    };
    let options = Options::new().limits(limits());
    let solution = halfway::solve(&puzzle, &options).expect("the solver's plan is legal");
    let mut line = Vec::new();
    let mut writer = record::Writer::new(1);
    writer.proof = true;
    writer
        .write(&mut line, &puzzle, &solution)
        .expect("memory can be written");
    let record = record::Reader::new(&line[..])
        .next()
        .expect("there is a record")
        .expect("it can be read");
    assert_eq!(record.puzzle, puzzle);
    check::claim(&puzzle, &record.claim).expect("it verifies");
    assert!(!matches!(
        check_proof(&record),
        Some(Err(check::Unproved::TooWeak(_)))
    ));
    draw(record);
}

fn limits() -> Limits {
    Limits::new()
        .time(Duration::from_millis(5))
        .memory(64 << 20)
}

/// `None` if the record has no proof that can be read.
pub fn check_proof(record: &record::Record) -> Option<Result<(), check::Unproved>> {
    let certificate = record.certificate.as_ref()?.as_ref().ok()?;
    Some(check::certificate(
        &record.puzzle,
        &record.claim,
        certificate,
        &limits(),
    ))
}

/// The value, or else a check that the message keeps control characters from the terminal.
pub fn accept<T>(read: Result<T, ReadError>) -> Option<T> {
    if let Err(ReadError::Input(error)) = &read {
        assert!(
            !error
                .report("file")
                .contains(|mark: char| mark.is_control() && mark != '\n')
        );
    }
    read.ok()
}

/// The exports and both pictures check the record as `verify` does. No text may end a script early.
pub fn draw(record: record::Record) {
    Kind::ALL
        .iter()
        .for_each(|&kind| _ = Exporter::new(kind).add(&record));
    render::write_svg(std::io::sink(), &record).expect("a sink can be written");
    let mut page = Vec::new();
    render::write_html(&mut page, [record]).expect("memory can be written");
    assert_eq!(
        String::from_utf8(page)
            .expect("the page is UTF-8")
            .matches("</script")
            .count(),
        2
    );
}
