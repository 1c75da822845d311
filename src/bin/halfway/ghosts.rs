//! `halfway ghosts`.

use halfway::format::ghosts::Reader;
use halfway::render::Notation;

use crate::args::BatchArgs;
use crate::batch;
use crate::case::Case;
use crate::exit::Failure;
use crate::input::Input;
use crate::process::Process;
use crate::report::Reporter;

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
