//! `halfway solitaire`.

use std::sync::Arc;

use halfway::Puzzle;
use halfway::format::solitaire::Reader;
use halfway::render::Notation;

use crate::args::BatchArgs;
use crate::batch;
use crate::console::Console;
use crate::exit::Failure;
use crate::input::Input;
use crate::report::{Answer, Reporter};

/// The judges' limit.
const DEFAULT_MAX_MOVES: u32 = 8;

pub fn run(args: &BatchArgs, console: &Arc<Console>) -> Result<(), Failure> {
    let input = Input::new(args.file.as_deref());
    let reporter = Reporter {
        max_moves: args.solving.max_moves.or(Some(DEFAULT_MAX_MOVES)),
        answer: Answer::YesOrNo,
        notation: Notation::Solitaire,
        ..Reporter::new(console, &args.solving, &input.name)
    };
    batch::run(&input, |source| Box::new(Reader::new(source).map(|case| case.map(Puzzle::from))), &reporter)
}
