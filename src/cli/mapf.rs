//! `halfway mapf`.

use std::path::Path;
use std::time::Duration;

use crate::Plan;
use crate::format::paths;

use super::args::MapfArgs;
use super::case::Case;
use super::exit::Failure;
use super::input::Input;
use super::output::OutputFile;
use super::process::Process;
use super::report::{Answer, Reporter};
use super::scenario::{self, Loaded};
use super::solver::Solver;

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(60);

pub fn run(args: &MapfArgs, process: &'static Process) -> Result<(), Failure> {
    let (input, agents) = (
        Input::new(Some(&args.scenario)),
        args.agents.map(usize::from),
    );
    let Loaded { puzzle, map, names } = scenario::load(
        &input,
        args.map.as_deref(),
        agents,
        args.solving.resources.memory_limit,
        process,
    )?;

    let prints_paths = args.paths.as_deref() == Some(Path::new("-"));
    // Opened first, so that a bad path does not cost a whole search.
    let paths_file = args
        .paths
        .as_deref()
        .filter(|_| !prints_paths)
        .map(|path| OutputFile::create(path, process))
        .transpose()?;
    let reporter = Reporter {
        time_limit: args
            .solving
            .resources
            .time_limit
            .or(Some(DEFAULT_TIME_LIMIT)),
        gap: args.gap,
        answer: Answer::Summary,
        source: [("scenario", &*input.name)]
            .into_iter()
            .chain(map.as_deref().map(|map| ("map", map)))
            .collect(),
        names: &names,
        answers_on_stderr: prints_paths,
        ..Reporter::new(process, &args.solving, &input.name)
    };
    let mut case =
        Case::new(scenario::under_rules(puzzle, &args.rules)?.with_objective(args.objective));
    case.overrides.start_from = args
        .start_from
        .as_deref()
        .map(|path| read_plan(path, args, process))
        .transpose()?;
    let solution = Solver::new(&reporter).solve(1, &case, 1)?;
    let saved = match (paths_file, &solution.plan) {
        (Some(file), Some(plan)) => file
            .write(|output| paths::write(output, plan))
            .and_then(|()| file.put_in_place()),
        (Some(file), None) => {
            process.console.note(&format!(
                "there is no plan, so {} is not written",
                file.path.display()
            ));
            Ok(())
        }
        (None, Some(plan)) if prints_paths => process
            .console
            .write(|output| paths::write(output, plan))
            .map_err(Failure::Output),
        (None, _) => Ok(()),
    };
    saved.and(reporter.report(1, &case, &solution))
}

fn read_plan(path: &Path, args: &MapfArgs, process: &'static Process) -> Result<Plan, Failure> {
    let max_bytes = super::memory::for_input(args.solving.resources.memory_limit, 2);
    Input::new(Some(path)).read(process, max_bytes, |source| {
        crate::format::read_plan(source)
    })
}
