//! `halfway jump`.

use std::sync::Arc;

use halfway::format::jump;

use crate::args::BatchArgs;
use crate::batch;
use crate::console::Console;
use crate::exit::Failure;
use crate::input::Input;
use crate::report::Reporter;

pub fn run(args: &BatchArgs, console: &Arc<Console>) -> Result<(), Failure> {
    let input = Input::new(args.file.as_deref());
    let puzzle = input.read(console, |source| jump::read(source))?.into();
    let reporter = Reporter::new(console, &args.solving, &input.name);
    reporter.report(1, &puzzle, &batch::solve_one(&puzzle, &reporter)?)
}
