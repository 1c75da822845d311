//! `halfway ghosts`.

use crate::format::ghosts::Reader;
use crate::render::Notation;

use super::args::ContestArgs;
use super::batch;
use super::case::Case;
use super::exit::Failure;
use super::input::Input;
use super::process::Process;
use super::report::Reporter;

/// The statement allows no more in one file. Each case can still keep its promises, so this is only a warning.
const MAX_CASES: usize = 10;

pub fn run(args: &ContestArgs, process: &'static Process) -> Result<(), Failure> {
    let (strict, args) = (args.strict, &args.batch);
    let input = Input::new(args.file.as_deref());
    let reporter = Reporter {
        notation: Notation::Ghosts,
        ..Reporter::new(process, &args.solving, &input.name)
    };
    let mazes = Reader::new(input.open(process)?).strict(strict);
    let cases = mazes.enumerate().map(move |(earlier, maze)| {
        if strict && earlier == MAX_CASES && maze.is_ok() {
            let warning = format!("the statement promises at most {MAX_CASES} cases in one file");
            process.console.warn(&warning);
        }
        Case::read(maze)
    });
    batch::run(&input, Box::new(cases), &reporter)
}
