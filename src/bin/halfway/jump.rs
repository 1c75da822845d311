//! `halfway jump`.

use halfway::format::jump;

use crate::args::BatchArgs;
use crate::case::Case;
use crate::exit::Failure;
use crate::input::Input;
use crate::process::Process;
use crate::report::Reporter;
use crate::solver::Solver;

pub fn run(args: &BatchArgs, process: &'static Process) -> Result<(), Failure> {
    let input = Input::new(args.file.as_deref());
    let case = Case::new(input.read(process, None, |source| jump::read(source))?);
    let reporter = Reporter::new(process, &args.solving, &input.name);
    reporter.report(1, &case, &Solver::new(&reporter).solve(1, &case, 1)?)
}
