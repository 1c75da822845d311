//! `halfway solitaire`.

use halfway_format::render::Notation;
use halfway_format::solitaire::Reader;

use super::args::ContestArgs;
use super::batch;
use super::case::Case;
use super::exit::Failure;
use super::input::Input;
use super::process::Process;
use super::report::{Answer, Reporter};

/// The judges' limit.
const DEFAULT_MAX_MOVES: u32 = 8;

pub fn run(args: &ContestArgs, process: &'static Process) -> Result<(), Failure> {
    let (strict, args) = (args.strict, &args.batch);
    let input = Input::new(args.file.as_deref());
    let reporter = Reporter {
        max_moves: args.solving.max_moves.or(Some(DEFAULT_MAX_MOVES)),
        answer: Answer::YesOrNo,
        notation: Notation::Solitaire,
        ..Reporter::new(process, &args.solving, &input.name)
    };
    let cases = Reader::new(input.open(process)?).strict(strict);
    batch::run(&input, Box::new(cases.map(Case::read)), &reporter)
}
