//! `.scen` files.

use std::io::{self, Read, Write};
use std::ops::Range;

use crate::board::{Cell, Grid, Ruler};
use crate::format::lines::{KeptLine, Line, Lines, PUZZLE_LINE};
use crate::format::lookalike::Format;
use crate::format::words::Word;
use crate::format::{InputError, ReadError};
use crate::model::{End, MapfPuzzle, PuzzleError};

/// Longer than any path, and short enough that all the rows can be kept for messages.
const MAX_ROW_BYTES: usize = 8 << 10;

/// Writes a scenario for the map file `map_name`. An agent's length is its distance in four
/// directions, or 0 if it cannot arrive, and its bucket is a quarter of that. Where the agents times
/// the map's area pass 2^30, measuring would take minutes, and the length disregards walls.
pub fn write_scenario(mut output: impl Write, map_name: &str, puzzle: &MapfPuzzle) -> io::Result<()> {
    if map_name.trim().is_empty() || map_name.contains(char::is_control) {
        return Err(io::Error::new(
            io::ErrorKind::InvalidInput,
            format!("a scenario cannot name the map {map_name:?}"),
        ));
    }
    let (mut ruler, width, height) = (Ruler::new(puzzle.grid()), puzzle.grid().width(), puzzle.grid().height());
    let is_measured = puzzle.grid().area().saturating_mul(puzzle.starts().len()) <= 1 << 30;
    writeln!(output, "version 1")?;
    for (&start, &goal) in puzzle.starts().iter().zip(puzzle.goals()) {
        let length = if is_measured { ruler.steps(start, goal).unwrap_or(0) } else { start.manhattan(goal) };
        let cells = format!("{}\t{}\t{}\t{}", start.x, start.y, goal.x, goal.y);
        // One write for each row, so that output which is cut off ends with a whole one.
        output.write_all(
            format!("{}\t{map_name}\t{width}\t{height}\t{cells}\t{length}.00000000\n", length / 4).as_bytes(),
        )?;
    }
    Ok(())
}

/// The rows of a scenario, not yet held against their map. Agents are numbered from 0.
pub struct Scenario {
    /// Never empty.
    rows: Vec<Row>,
}

struct Row {
    line: KeptLine,
    map: Range<usize>,
    size: Pair,
    start: Pair,
    goal: Pair,
}

/// Two numbers, and where they stand in their line.
struct Pair {
    x: u64,
    y: u64,
    span: Range<usize>,
}

impl Pair {
    fn new(x: Word<'_>, y: Word<'_>, what: &str) -> Result<Self, InputError> {
        Ok(Self { x: x.number(what)?, y: y.number(what)?, span: x.span().start..y.span().end })
    }

    fn cell(&self) -> Cell {
        Cell::clamped(self.x.try_into().unwrap_or(-1), self.y.try_into().unwrap_or(-1))
    }
}

impl Scenario {
    /// Reads the first `agents` rows, or all of them.
    pub fn read(input: impl Read, agents: Option<usize>) -> Result<Self, ReadError> {
        let mut lines = Lines::new(input, PUZZLE_LINE);
        let (mut rows, mut has_version) = (Vec::new(), false);
        while (rows.is_empty() || Some(rows.len()) < agents || agents.is_none())
            && let Some(line) = lines.next()?
        {
            if line.words().next().is_none() {
                continue;
            }
            if !std::mem::replace(&mut has_version, true) {
                check_version(line)?;
            } else if rows.len() == MapfPuzzle::MAX_PIECES {
                let cause = format!("this agent is past the limit of {} pieces for mapf", MapfPuzzle::MAX_PIECES);
                return Err(line.error(cause).into());
            } else {
                rows.push(Row::read(line, rows.len())?);
            }
        }
        match (rows.last(), agents) {
            (None, _) => Err(InputError::new(lines.number().max(1), "the scenario has no agents").into()),
            (Some(last), Some(agents)) if agents != rows.len() => {
                let cause = format!("{agents} agents were asked for, but the scenario has {}", rows.len());
                Err(last.line.as_line().error(cause).into())
            }
            _ => Ok(Self { rows }),
        }
    }

    /// The map file that the rows name. It is an error if they name different ones.
    pub fn map_name(&self) -> Result<&str, InputError> {
        let name = self.rows[0].map_name();
        match self.rows.iter().enumerate().find(|(_, row)| row.map_name() != name) {
            Some((agent, row)) => {
                Err(row.error(&row.map, format!("agent {agent} names another map than agent 0 does")))
            }
            None => Ok(name),
        }
    }

    /// An error at the map's name, for a caller that cannot find that file.
    pub fn error_at_map_name(&self, cause: &str) -> InputError {
        self.rows[0].error(&self.rows[0].map, cause.into())
    }

    /// The agents on `grid`.
    pub fn puzzle(&self, grid: Grid) -> Result<MapfPuzzle, InputError> {
        let size = (grid.width().into(), grid.height().into());
        if let Some((agent, row)) = self.rows.iter().enumerate().find(|(_, row)| (row.size.x, row.size.y) != size) {
            let Pair { x, y, span } = &row.size;
            let cause =
                format!("agent {agent} is for a map {x} wide and {y} high, but this map is {} by {}", size.0, size.1);
            let hint = ((*y, *x) == size).then_some("swapping the width and the height would fix it");
            return Err(row.error(span, cause).with_hint(hint));
        }
        let cells = |end| self.rows.iter().map(|row| row.end(end).cell()).collect();
        MapfPuzzle::new(grid.clone(), cells(End::Start), cells(End::Goal)).map_err(|error| self.explain(error, &grid))
    }

    fn explain(&self, error: PuzzleError, grid: &Grid) -> InputError {
        match error {
            PuzzleError::NotFree { piece, end, cell } => {
                let (row, place) =
                    (&self.rows[piece], if grid.contains(cell) { "is blocked" } else { "is off the map" });
                let Pair { x, y, span } = row.end(end);
                let swapping_frees = |row: &Row| {
                    [row.start.cell(), row.goal.cell()].iter().all(|cell| grid.is_free(Cell::new(cell.y, cell.x)))
                };
                let hint = match self.rows.iter().all(swapping_frees) {
                    true => Some("swapping x and y would fix it, in every row: x is the column and y the row"),
                    false => grid
                        .is_free(Cell::new(cell.y, cell.x))
                        .then_some("swapping x and y would fix this cell: x is the column and y the row"),
                };
                row.error(span, format!("the {end} of agent {piece}, ({x},{y}), {place}")).with_hint(hint)
            }
            PuzzleError::Shared { pieces: [first, second], end, cell } => {
                let (row, first_line) = (&self.rows[second], self.rows[first].line.number);
                row.error(
                    &row.end(end).span,
                    format!("agent {second} has the same {end}, {cell}, as agent {first} on line {first_line}"),
                )
            }
            _ => self.rows[0].line.as_line().error(error.to_string()),
        }
    }
}

fn check_version(line: Line<'_>) -> Result<(), InputError> {
    let mut words = line.words().map(|word| word.text);
    match (words.next(), words.next()) {
        (Some(key), Some(version)) if key.eq_ignore_ascii_case("version") && version.parse() == Ok(1.0) => Ok(()),
        _ => Err(line
            .error("expected `version 1`, a scenario's first line")
            .with_hint(Format::Scenario.redirection(line))),
    }
}

impl Row {
    fn read(line: Line<'_>, agent: usize) -> Result<Self, InputError> {
        let line = Line { text: line.text.trim_end(), ..line };
        if line.text.len() > MAX_ROW_BYTES {
            return Err(line.error("this row is past the limit of 8 KiB for a row of a scenario"));
        }
        // The map's name may hold spaces, so it runs up to the first two numbers.
        let words: Vec<Word<'_>> = line.words().collect();
        let is_number = |word: &Word<'_>| word.text.bytes().all(|byte| byte.is_ascii_digit());
        let numbers_from = (2..words.len()).find(|&at| words[at..].iter().take(2).all(is_number)).unwrap_or(2);
        // The length is ignored, but its place shows that no field before it is missing.
        let Some(&[width, height, start_x, start_y, goal_x, goal_y, _, ref surplus @ ..]) = words.get(numbers_from..)
        else {
            let fields = "bucket, map, width, height, start x, start y, goal x, goal y and length";
            return Err(line.error(format!("agent {agent} needs nine fields: {fields}")));
        };
        // One more word is the fraction of a length written with a decimal comma.
        if let Some(word) = surplus
            .iter()
            .enumerate()
            .find(|(index, word)| *index > 0 || !line.text[..word.span().start].ends_with(','))
        {
            return Err(word.1.error(format!("agent {agent} has more than nine fields")));
        }
        Ok(Self {
            line: line.to_kept(),
            map: words[1].span().start..words[numbers_from - 1].span().end,
            size: Pair::new(width, height, &format!("the map's size for agent {agent}"))?,
            start: Pair::new(start_x, start_y, &format!("the start of agent {agent}"))?,
            goal: Pair::new(goal_x, goal_y, &format!("the goal of agent {agent}"))?,
        })
    }

    fn map_name(&self) -> &str {
        &self.line.as_line().text[self.map.clone()]
    }

    fn end(&self, end: End) -> &Pair {
        if end == End::Start { &self.start } else { &self.goal }
    }

    fn error(&self, span: &Range<usize>, cause: String) -> InputError {
        self.line.as_line().error_at(span.clone(), cause)
    }
}
