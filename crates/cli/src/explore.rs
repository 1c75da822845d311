//! `halfway explore`.

use std::io::Write;

use halfway_format as format;
use halfway_jump as jump;
use halfway_model::{JumpPuzzle, Options};

use super::args::ExploreArgs;
use super::exit::{Exit, Failure};
use super::input::Input;
use super::process::Process;
use super::report::stopped;
use super::resources::search_once;

pub fn run(args: &ExploreArgs, process: &'static Process) -> Result<(), Failure> {
    let input = Input::new(args.file.as_deref());
    let puzzle = super::jump::read(&input, false, &args.resources, process)?;
    let print = if args.farthest {
        print_farthest
    } else {
        print_layers
    };
    search_once(&args.resources, args.max_moves, process, |options| {
        print(&puzzle, &options, process)
    })
}

fn print_layers(puzzle: &JumpPuzzle, options: &Options, process: &Process) -> Result<(), Failure> {
    let census = jump::explore(puzzle, options);
    process.console.write(|output| {
        let mut layers = census.layers.iter().enumerate();
        layers.try_for_each(|(distance, positions)| writeln!(output, "{distance} {positions}"))
    })?;
    if let Some(stop) = census.stopped {
        process.record(Exit::Unproved);
        process.console.note(&format!(
            "{}; each line is exact, but there may be more",
            stopped(stop)
        ));
    }
    Ok(())
}

fn print_farthest(
    puzzle: &JumpPuzzle,
    options: &Options,
    process: &Process,
) -> Result<(), Failure> {
    match jump::farthest(puzzle, options) {
        Ok((puzzle, moves)) => process.console.write(|output| {
            writeln!(output, "# The fewest moves: {moves}.")?;
            format::jump::write(output, &puzzle)
        })?,
        Err(stop) => {
            process.record(Exit::NoPlan);
            process.console.note(&format!(
                "{}; the farthest position is not known",
                stopped(stop)
            ));
        }
    }
    Ok(())
}
