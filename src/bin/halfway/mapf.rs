//! `halfway mapf`.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use halfway::format::paths;

use crate::args::MapfArgs;
use crate::console::Console;
use crate::exit::Failure;
use crate::input::Input;
use crate::output::OutputFile;
use crate::report::{Answer, Reporter};
use crate::{batch, scenario};

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(60);

pub fn run(args: &MapfArgs, console: &Arc<Console>) -> Result<(), Failure> {
    let input = Input::new(Some(&args.scenario));
    let (puzzle, map_name) = scenario::load(&input, args.map.as_deref(), args.agents.map(usize::from), console)?;

    let prints_paths = args.paths.as_deref() == Some(Path::new("-"));
    // Opened first, so that a bad path does not cost a whole search.
    let paths_file =
        args.paths.as_deref().filter(|_| !prints_paths).map(|path| OutputFile::create(path, console)).transpose()?;
    let reporter = Reporter {
        time_limit: args.solving.time_limit.or(Some(DEFAULT_TIME_LIMIT)),
        answer: Answer::Summary,
        source: vec![("scenario", &input.name), ("map", &map_name)],
        ..Reporter::new(console, &args.solving, &input.name)
    };
    let puzzle = puzzle.into();
    let solution = batch::solve_one(&puzzle, &reporter)?;
    let saved = match (paths_file, &solution.plan) {
        (Some(file), Some(plan)) => file.write(|output| paths::write(output, plan)).and_then(|()| file.put_in_place()),
        (Some(file), None) => {
            console.note(&format!("there is no plan, so {} is not written", file.name()));
            Ok(())
        }
        (None, Some(plan)) if prints_paths => {
            console.write(|output| paths::write(output, plan)).map_err(Failure::Output)
        }
        (None, _) => Ok(()),
    };
    saved.and(reporter.report(1, &puzzle, &solution))
}
