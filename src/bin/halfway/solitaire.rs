//! `halfway solitaire`.

use halfway::format::solitaire::Reader;
use halfway::render::Notation;

use crate::args::BatchArgs;
use crate::batch;
use crate::case::Case;
use crate::exit::Failure;
use crate::input::Input;
use crate::process::Process;
use crate::report::{Answer, Reporter};

/// The judges' limit.
const DEFAULT_MAX_MOVES: u32 = 8;

pub fn run(args: &BatchArgs, process: &'static Process) -> Result<(), Failure> {
    let input = Input::new(args.file.as_deref());
    let reporter = Reporter {
        max_moves: args.solving.max_moves.or(Some(DEFAULT_MAX_MOVES)),
        answer: Answer::YesOrNo,
        notation: Notation::Solitaire,
        ..Reporter::new(process, &args.solving, &input.name)
    };
    batch::run(
        &input,
        Box::new(Reader::new(input.open(process)?).map(Case::read)),
        &reporter,
    )
}
