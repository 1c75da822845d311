//! `halfway ghosts`.

use std::sync::Arc;

use halfway::Puzzle;
use halfway::format::ghosts::Reader;
use halfway::render::Notation;

use crate::args::BatchArgs;
use crate::batch;
use crate::console::Console;
use crate::exit::Failure;
use crate::input::Input;
use crate::report::Reporter;

pub fn run(args: &BatchArgs, console: &Arc<Console>) -> Result<(), Failure> {
    let input = Input::new(args.file.as_deref());
    let reporter = Reporter { notation: Notation::Ghosts, ..Reporter::new(console, &args.solving, &input.name) };
    batch::run(&input, |source| Box::new(Reader::new(source).map(|case| case.map(Puzzle::from))), &reporter)
}
