//! `halfway jump`.

use std::io::Write;

use halfway_format::frontend::read_jump;
use halfway_jump as jump;
use halfway_model::JumpPuzzle;
use halfway_search::NoPath;

use super::args::{JumpArgs, ResourceArgs, SolvingArgs};
use super::case::Case;
use super::exit::{Exit, Failure};
use super::input::Input;
use super::memory;
use super::process::Process;
use super::report::{Reporter, stopped};
use super::resources::search_once;
use super::solver::Solver;

pub fn run(args: &JumpArgs, process: &'static Process) -> Result<(), Failure> {
    let (input, solving) = (Input::new(args.batch.file.as_deref()), &args.batch.solving);
    let puzzle = read(&input, true, &solving.resources, process)?;
    if args.count {
        return count(&puzzle, solving, process);
    }
    let (case, reporter) = (
        Case::new(puzzle),
        Reporter::new(process, solving, &input.name),
    );
    reporter.report(1, &case, &Solver::new(&reporter).solve(1, &case, 1)?)
}

/// Reads a puzzle, and warns if its gap seems to be drawn as a piece.
pub fn read(
    input: &Input<'_>,
    has_goal: bool,
    resources: &ResourceArgs,
    process: &'static Process,
) -> Result<JumpPuzzle, Failure> {
    let room = memory::room(resources.memory_limit);
    let puzzle = input.read(process, |it| read_jump(it, has_goal, room))?;
    if puzzle.kinds().contains(&'0') && puzzle.grid().free_cells().count() == puzzle.starts().len()
    {
        process
            .console
            .warn("no cell is empty, so nothing can move: `0` is a piece, and `.` an empty cell");
    }
    Ok(puzzle)
}

fn count(
    puzzle: &JumpPuzzle,
    args: &SolvingArgs,
    process: &'static Process,
) -> Result<(), Failure> {
    let counted = search_once(&args.resources, args.max_moves, process, |options| {
        jump::count(puzzle, &options.algorithm(args.algorithm))
    });
    process.console.write(|output| match &counted {
        Ok((moves, plans)) => writeln!(output, "{moves} {plans}"),
        Err(NoPath::Unsolvable) => writeln!(output, "-1 0"),
        Err(NoPath::OverMaxMoves { .. }) => {
            writeln!(output, ">{} 0", args.max_moves.unwrap_or_default())
        }
        Err(_) => writeln!(output, "? ?"),
    })?;
    if let Err(NoPath::Stopped {
        reason,
        lower_bound,
    }) = counted
    {
        process.record(Exit::NoPlan);
        process.console.note(&format!(
            "{}; lower bound {lower_bound}, and no count",
            stopped(reason)
        ));
    }
    Ok(())
}
