//! Plans as mapf-visualizer reads them: one line a step, such as `0:(0,0),(2,0),`.

use std::io::{self, Read, Write};

use super::lines::{Line, Lines, PUZZLE_LINE};
use super::{InputError, ReadError};
use crate::board::Cell;
use crate::model::Plan;

/// As many cells as 512 MiB of the shortest, `(0,0),`, would be.
const MAX_CELLS: usize = (512 << 20) / 6;

/// Writes a line for each position of `plan`.
pub fn write(mut output: impl Write, plan: &Plan) -> io::Result<()> {
    for (step, position) in plan.positions().enumerate() {
        write!(output, "{step}:")?;
        position.iter().try_for_each(|cell| write!(output, "{cell},"))?;
        writeln!(output)?;
    }
    Ok(())
}

/// Reads a plan from any solver. Lines without `:(` are skipped, and the others must count their
/// steps from 0. The plan is unchecked, and keeps any waits at its end.
pub fn read(input: impl Read) -> Result<Plan, ReadError> {
    let mut lines = Lines::new(input, PUZZLE_LINE);
    let mut plan = Plan::default();
    let mut position = Vec::new();
    while let Some(line) = lines.next()? {
        let Some(colon) = line.text.find(":(") else { continue };
        let step = plan.positions.len();
        if line.text[..colon].trim().parse() != Ok(step) {
            return Err(line.error_at(0..colon, format!("expected step {step}: steps count 0, 1, 2, ...")).into());
        }
        read_cells(line, colon + 1, &mut position)?;
        if plan.positions.cell_count() + position.len() > MAX_CELLS {
            return Err(line.error("this plan is past the limit of 512 MiB for one record").into());
        }
        plan.positions.try_reserve(position.len()).map_err(io::Error::other)?;
        plan.positions.push(position.drain(..));
    }
    if plan.positions.len() == 0 {
        return Err(
            InputError::new(lines.number().max(1), "there are no steps, which look like `0:(0,0),(2,0),`").into()
        );
    }
    Ok(plan)
}

fn read_cells(line: Line<'_>, first: usize, cells: &mut Vec<Cell>) -> Result<(), InputError> {
    let mut rest = &line.text[first..];
    while !rest.is_empty() {
        let at = line.text.len() - rest.len();
        let (cell, after) =
            split_cell(rest).ok_or_else(|| line.error_at(at..at + 1, "expected a cell, such as `(3,0)`"))?;
        cells.push(cell);
        rest = after.trim_start_matches([',', ';', ' ', '\t']);
    }
    Ok(())
}

fn split_cell(text: &str) -> Option<(Cell, &str)> {
    let (pair, rest) = text.strip_prefix('(')?.split_once(')')?;
    let (x, y) = pair.split_once([',', ';', '\t'])?;
    Some((Cell::clamped(x.trim().parse().ok()?, y.trim().parse().ok()?), rest))
}
