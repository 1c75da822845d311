//! Writes records. Everything but the source is numbers and fixed words, which need no escaping.

use std::io::{self, Write};

use super::{FORMAT, RECORD_LIMIT};
use crate::board::Cell;
use crate::model::{Puzzle, Rows, Solution, Stats};

/// The text of the widest cell and its comma, `[2047,2047],`.
const MAX_CELL_BYTES: usize = 12;

/// Writes the record of case number `case`, and a newline. `source` names the input files, as pairs
/// of a role and a name.
///
/// A record that would pass the readers' limit of 512 MiB is an error, and nothing is written.
pub fn write(
    mut output: impl Write,
    case: u64,
    puzzle: &Puzzle,
    solution: &Solution,
    source: &[(&str, &str)],
) -> io::Result<()> {
    let most_plan_bytes = solution.plan.as_ref().map_or(0, |plan| plan.positions.cell_count() * MAX_CELL_BYTES);
    if most_plan_bytes > RECORD_LIMIT.bytes / 2 {
        write_object(&mut Quota(RECORD_LIMIT.bytes), case, puzzle, solution, source)?;
    }
    write_object(&mut output, case, puzzle, solution, source)?;
    output.write_all(b"\n")
}

fn write_object(
    output: &mut impl Write,
    case: u64,
    puzzle: &Puzzle,
    solution: &Solution,
    source: &[(&str, &str)],
) -> io::Result<()> {
    write!(output, r#"{{"format":{FORMAT},"case":{case},"puzzle":"#)?;
    write_puzzle(output, puzzle)?;
    write_field(output, "status", &solution.status.name())?;
    write_field(output, "length", &solution.length())?;
    write_field(output, "lower_bound", &solution.lower_bound)?;
    if let (Puzzle::Mapf(_), Some(plan)) = (puzzle, &solution.plan) {
        write_field(output, "sum_of_costs", &plan.sum_of_costs())?;
    }
    write_rows(output, "plan", solution.plan.as_ref().map(|plan| &plan.positions))?;
    if matches!(puzzle, Puzzle::Jump(puzzle) if puzzle.chains()) {
        write_rows(output, "hops", solution.plan.as_ref().and_then(|plan| plan.hops.as_ref()))?;
    }
    write_stats(output, &solution.stats)?;
    output.write_all(br#","source":"#)?;
    serde::Serializer::collect_map(&mut serde_json::Serializer::new(&mut *output), source.iter().copied())?;
    output.write_all(b"}")
}

fn write_puzzle(output: &mut impl Write, puzzle: &Puzzle) -> io::Result<()> {
    match puzzle {
        Puzzle::Mapf(_) => output.write_all(br#"{"rules":"mapf""#)?,
        Puzzle::Jump(puzzle) => {
            output.write_all(br#"{"rules":"jump""#)?;
            write_field(output, "directions", &puzzle.directions().count())?;
            write_field(output, "chains", &puzzle.chains())?;
            write_field(output, "kinds", &puzzle.kinds())?;
        }
    }
    let grid = puzzle.grid();
    write_field(output, "board", &(0..grid.height()).map(|y| grid.drawn_row(y)).collect::<Vec<_>>())?;
    for (key, cells) in [("starts", puzzle.starts()), ("goals", puzzle.goals())] {
        write_key(output, key)?;
        write_cells(output, cells)?;
    }
    output.write_all(b"}")
}

fn write_stats(output: &mut impl Write, stats: &Stats) -> io::Result<()> {
    write!(output, r#","stats":{{"algorithm":"{}""#, stats.algorithm.name())?;
    write_field(output, "states", &stats.states)?;
    let times = [
        ("seconds", Some(stats.time)),
        ("first_plan_seconds", stats.first_plan_time),
        ("proved_seconds", stats.proved_time),
    ];
    for (key, time) in times {
        if let Some(time) = time {
            write_key(output, key)?;
            write!(output, "{}.{:06}", time.as_secs(), time.subsec_micros())?;
        }
    }
    write_field(output, "memory_bytes", &stats.memory)?;
    write_field(output, "version", &env!("CARGO_PKG_VERSION"))?;
    write_field(output, "seed", &stats.seed)?;
    write_field(output, "threads", &stats.threads)?;
    output.write_all(b"}")
}

fn write_rows(output: &mut impl Write, key: &str, rows: Option<&Rows>) -> io::Result<()> {
    write_key(output, key)?;
    let Some(rows) = rows else { return output.write_all(b"null") };
    output.write_all(b"[")?;
    for (index, row) in rows.iter().enumerate() {
        if index > 0 {
            output.write_all(b",")?;
        }
        write_cells(output, row)?;
    }
    output.write_all(b"]")
}

fn write_cells(output: &mut impl Write, cells: &[Cell]) -> io::Result<()> {
    let pairs = cells.iter().map(|cell| (cell.x, cell.y));
    Ok(serde::Serializer::collect_seq(&mut serde_json::Serializer::new(output), pairs)?)
}

fn write_field(output: &mut impl Write, key: &str, value: &impl serde::Serialize) -> io::Result<()> {
    write_key(output, key)?;
    Ok(serde_json::to_writer(output, value)?)
}

fn write_key(output: &mut impl Write, key: &str) -> io::Result<()> {
    [",\"", key, "\":"].into_iter().try_for_each(|part| output.write_all(part.as_bytes()))
}

/// Discards what is written, and fails once it has taken more than this many bytes.
struct Quota(usize);

impl Write for Quota {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let over = || io::Error::other(format!("the plan is past the limit of {}", RECORD_LIMIT.name));
        self.0 = self.0.checked_sub(bytes.len()).ok_or_else(over)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
