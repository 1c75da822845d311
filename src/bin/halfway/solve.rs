//! `halfway solve`.

use std::sync::Arc;

use halfway::format::record::PuzzleReader;

use crate::args::BatchArgs;
use crate::batch;
use crate::console::Console;
use crate::exit::Failure;
use crate::input::Input;
use crate::report::Reporter;

pub fn run(args: &BatchArgs, console: &Arc<Console>) -> Result<(), Failure> {
    let input = Input::new(args.file.as_deref());

    let reporter =
        Reporter { prints_records: !args.solving.plan, ..Reporter::new(console, &args.solving, &input.name) };
    batch::run(&input, |source| Box::new(PuzzleReader::new(source)), &reporter)
}
