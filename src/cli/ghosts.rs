//! `halfway ghosts`.

use crate::format::ghosts::Reader;
use crate::render::Notation;

use super::args::BatchArgs;
use super::batch;
use super::case::Case;
use super::exit::Failure;
use super::input::Input;
use super::process::Process;
use super::report::Reporter;

pub fn run(args: &BatchArgs, process: &'static Process) -> Result<(), Failure> {
    let input = Input::new(args.file.as_deref());
    let reporter = Reporter {
        notation: Notation::Ghosts,
        ..Reporter::new(process, &args.solving, &input.name)
    };
    batch::run(
        &input,
        Box::new(Reader::new(input.open(process)?).map(Case::read)),
        &reporter,
    )
}
