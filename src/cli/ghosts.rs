//! `halfway ghosts`.

use crate::format::ghosts::{Reader, TOO_MANY_CASES};
use crate::render::Notation;

use super::args::ContestArgs;
use super::batch;
use super::case::Case;
use super::exit::Failure;
use super::input::Input;
use super::process::Process;
use super::report::Reporter;

pub fn run(args: &ContestArgs, process: &'static Process) -> Result<(), Failure> {
    let (strict, args) = (args.strict, &args.batch);
    let input = Input::new(args.file.as_deref());
    let reporter = Reporter {
        notation: Notation::Ghosts,
        ..Reporter::new(process, &args.solving, &input.name)
    };
    let mazes = Reader::new(input.open(process)?).strict(strict);
    let cases = mazes.enumerate().map(move |(earlier, maze)| {
        if strict && earlier == TOO_MANY_CASES.0 && maze.is_ok() {
            process.console.warn(TOO_MANY_CASES.1);
        }
        Case::read(maze)
    });
    batch::run(&input, Box::new(cases), &reporter)
}
