//! `halfway solve`.

use halfway_format::record::RequestReader;

use super::args::SolveArgs;
use super::case::Case;
use super::exit::Failure;
use super::input::Input;
use super::process::Process;
use super::report::Reporter;
use super::{batch, memory};

pub fn run(args: &SolveArgs, process: &'static Process) -> Result<(), Failure> {
    let (input, solving) = (Input::new(args.batch.file.as_deref()), &args.batch.solving);
    let reporter = Reporter {
        prints_records: !solving.plan,
        keeps_going: args.keep_going,
        gap: args.gap,
        ..Reporter::new(process, solving, &input.name)
    };
    let room = memory::room(solving.resources.memory_limit);
    let requests = RequestReader::new(input.open(process)?, args.keep_going)
        .resuming(args.resume)
        .within_memory(room.0);
    batch::run(&input, Box::new(requests.map(Case::requested)), &reporter)
}
