//! `halfway ghosts`.

use std::sync::mpsc::channel;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use halfway_format::InputError;
use halfway_format::frontend::TOO_MANY_CASES;
use halfway_format::ghosts::Reader;
use halfway_format::render::Notation;

use super::args::ContestArgs;
use super::batch;
use super::case::Case;
use super::exit::Failure;
use super::input::{Input, Source};
use super::process::Process;
use super::report::Reporter;

/// How long a pipe or a terminal that stays open after `0 0 0` is watched for more text.
const PATIENCE: Duration = Duration::from_millis(200);

pub fn run(args: &ContestArgs, process: &'static Process) -> Result<(), Failure> {
    let (strict, args) = (args.strict, &args.batch);
    let input = Input::new(args.file.as_deref());
    let reporter = Reporter {
        notation: Notation::Ghosts,
        ..Reporter::new(process, &args.solving, &input.name)
    };
    let mut reader = Some(Reader::new(input.open(process)?).strict(strict));
    let (unread, is_file) = (Arc::new(OnceLock::new()), input.is_plain_file());
    let found = Arc::clone(&unread);
    let mazes = std::iter::from_fn(move || {
        reader.as_mut()?.next().or_else(|| {
            _ = found.set(unread_text(reader.take()?, is_file)?);
            None
        })
    });
    let cases = mazes.enumerate().map(move |(earlier, maze)| {
        if strict && earlier == TOO_MANY_CASES.0 && maze.is_ok() {
            process.console.warn(TOO_MANY_CASES.1);
        }
        Case::read(maze)
    });
    batch::run(&input, Box::new(cases), &reporter)?;
    input.warn(unread.get(), process);
    Ok(())
}

/// `0 0 0` ends the run, so whoever typed it must not have to close the input too.
fn unread_text(mut reader: Reader<Source>, is_file: bool) -> Option<InputError> {
    if is_file {
        return reader.unread_text();
    }
    let (sender, receiver) = channel();
    let watch = move || _ = sender.send(reader.unread_text());
    std::thread::Builder::new().spawn(watch).ok()?;
    receiver.recv_timeout(PATIENCE).ok()?
}
