//! Reads `.scen` files.

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use halfway_model::prelude::*;
use halfway_model::{Cell, End, Grid, MapfPuzzle, PuzzleError};

use super::search::map_stem;
use crate::hint::Hint;
use crate::instance::{Wanted, too_many};
use crate::lines::{KeptLine, Line, Lines, PUZZLE_LINE};
use crate::lookalike::Format;
use crate::words::Word;
use crate::{InputError, ReadError};

/// Longer than any path, and short enough that all the rows can be kept for messages.
const MAX_ROW_BYTES: usize = 8 << 10;
const FIELDS: &str = "bucket, map, width, height, start x, start y, goal x, goal y and length";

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
    has_length: bool,
}

/// Two numbers, and where they stand in their line.
struct Pair {
    x: u64,
    y: u64,
    span: Range<usize>,
}

impl Pair {
    fn new(x: Word<'_>, y: Word<'_>, what: &str) -> Result<Self, InputError> {
        Ok(Self {
            x: x.number(what)?,
            y: y.number(what)?,
            span: x.span().start..y.span().end,
        })
    }

    fn cell(&self) -> Cell {
        Cell::clamped(
            self.x.try_into().unwrap_or(-1),
            self.y.try_into().unwrap_or(-1),
        )
    }
}

impl Scenario {
    /// Reads the first `agents` rows, or all of them.
    pub fn read(input: impl Read, agents: Option<usize>) -> Result<Self, ReadError> {
        let mut lines = Lines::new(input, PUZZLE_LINE);
        let read = Self::read_lines(&mut lines, Wanted::first(agents));
        Ok(read
            .map_err(|error| lines.mistaken(Format::Scenario, error))?
            .0)
    }

    /// Also says how many rows are left out, if they are to be counted.
    pub(crate) fn read_lines(
        lines: &mut Lines<impl Read>,
        mut wanted: Wanted,
    ) -> Result<(Self, usize), ReadError> {
        let (agents, mut left_out) = (wanted.agents, 0);
        let (mut rows, mut is_first) = (Vec::<Row>::new(), true);
        let is_full = |rows: &[Row]| !rows.is_empty() && agents.is_some_and(|it| it <= rows.len());
        while (wanted.counts_rest || !is_full(&rows))
            && let Some(line) = lines.next()?
        {
            let Some(word) = line
                .words()
                .next()
                .filter(|word| !word.text.starts_with('#'))
            else {
                continue;
            };
            if is_full(&rows) {
                left_out += 1;
                continue;
            }
            if std::mem::take(&mut is_first) && word.text.eq_ignore_ascii_case("version") {
                check_version(line)?;
                continue;
            }
            if rows.len() == MapfPuzzle::MAX_PIECES {
                return Err(too_many(|cause| line.error(cause)).into());
            }
            let row = Row::read(line, rows.len())?;
            (wanted.room.take(size_of::<Row>() + line.text.len())).map_err(|it| line.error(it))?;
            // A row that is one field short of the others may lack any field, and not only its length.
            if let Some(first) = rows
                .first()
                .filter(|first| first.has_length != row.has_length)
            {
                let (short, agent) = if row.has_length {
                    (first, 0)
                } else {
                    (&row, rows.len())
                };
                let cause = format!("agent {agent} needs nine fields like the others: {FIELDS}");
                return Err(short.line.as_line().error(cause).into());
            }
            rows.push(row);
        }
        match (rows.last(), agents) {
            (None, _) => Err(lines.error_at_end("the scenario has no agents")),
            (Some(last), Some(agents)) if agents != rows.len() => {
                let cause = format!(
                    "{agents} agents were asked for, but the scenario has {}",
                    rows.len()
                );
                Err(last.line.as_line().error(cause).into())
            }
            _ => Ok((Self { rows }, left_out)),
        }
    }

    /// The map file that the rows name. It is an error if they name different ones.
    pub fn map_name(&self) -> Result<&str, InputError> {
        let name = self.rows[0].map_name();
        match self
            .rows
            .iter()
            .enumerate()
            .find(|(_, row)| row.map_name() != name)
        {
            Some((agent, row)) => Err(row.error(
                &row.map,
                format!("agent {agent} names another map than agent 0 does"),
            )),
            None => Ok(name),
        }
    }

    /// An error at the map's name, for a caller that cannot find that file.
    pub fn error_at_map_name(&self, cause: &str) -> InputError {
        self.rows[0].error(&self.rows[0].map, cause.into())
    }

    /// A warning at the first row that states another size than that of `grid`. A size of 0 states none.
    pub fn size_warning(&self, grid: &Grid) -> Option<InputError> {
        let (width, height) = (grid.width().into(), grid.height().into());
        let row = self
            .rows
            .iter()
            .find(|row| ![(0, 0), (width, height)].contains(&(row.size.x, row.size.y)))?;
        let Pair { x, y, span } = &row.size;
        let cause = format!(
            "the scenario is for a map {x} wide and {y} high, but this map is {width} by {height}; the one that it names is {:?}",
            row.map_name()
        );
        let hint = ((*y, *x) == (width, height))
            .then_some("the width and the height seem to be exchanged");
        Some(row.error(span, cause).with_hint(hint))
    }

    /// The agents on `grid`, which need not be of the [size that the rows state](Self::size_warning).
    pub fn puzzle(&self, grid: Grid) -> Result<MapfPuzzle, InputError> {
        self.first_agents(self.rows.len(), &grid)
            .map_err(|error| self.explain(error, &grid))
    }

    fn first_agents(&self, count: usize, grid: &Grid) -> Result<MapfPuzzle, PuzzleError> {
        let cells = |end| {
            self.rows[..count]
                .iter()
                .map(|row| row.end(end).cell())
                .collect()
        };
        MapfPuzzle::new(grid.clone(), cells(End::Start), cells(End::Goal))
    }

    /// How to solve a scenario in which agent `repeat` shares a cell with an earlier one.
    fn hint_for_shared(&self, repeat: usize, grid: &Grid) -> Option<Hint> {
        // Starts are checked before goals, so there may be an earlier fault.
        let count = match self.first_agents(repeat, grid) {
            Ok(_) => repeat,
            Err(PuzzleError::Shared {
                pieces: [_, earlier],
                ..
            }) => earlier,
            Err(_) => return None,
        };
        Some(Hint::SingleAgent(count))
    }

    /// Whether the rows state the size of `grid` with its sides exchanged, as they then may every cell.
    fn fits_transposed(&self, grid: &Grid) -> bool {
        let Pair { x, y, .. } = self.rows[0].size;
        x != y && (y, x) == (grid.width().into(), grid.height().into())
    }

    fn explain(&self, error: PuzzleError, grid: &Grid) -> InputError {
        match error {
            PuzzleError::NotFree { piece, end, cell } => {
                let (row, place) = (
                    &self.rows[piece],
                    if grid.contains(cell) {
                        "is blocked"
                    } else {
                        "is off the map"
                    },
                );
                let Pair { x, y, span } = row.end(end);
                let swapping_frees = |row: &Row| {
                    [row.start.cell(), row.goal.cell()]
                        .iter()
                        .all(|cell| grid.is_free(cell.transposed()))
                };
                let hint = match self.rows.iter().all(swapping_frees) {
                    true => Some(
                        "swapping x and y would fix it, in every row: x is the column and y the row",
                    ),
                    false => grid.is_free(cell.transposed()).then_some(
                        "swapping x and y would fix this cell: x is the column and y the row",
                    ),
                };
                row.error(
                    span,
                    format!("the {end} of agent {piece}, ({x},{y}), {place}"),
                )
                .with_hint(hint)
            }
            PuzzleError::Shared {
                pieces: [first, second],
                end,
                cell,
            } => {
                let (row, first_line) = (&self.rows[second], self.rows[first].line.number);
                row.error(
                    &row.end(end).span,
                    format!("agent {second} has the same {end}, {cell}, as agent {first} on line {first_line}"),
                )
                .with_hint(self.hint_for_shared(second, grid))
            }
            _ => self.rows[0].line.as_line().error(error.to_string()),
        }
    }
}

/// What a front end also asks of it.
#[easy_ext::ext(ScenarioExt)]
pub impl Scenario {
    /// The agents on `grid`, which was read from `map_file` if that is known, and any signs that it
    /// is the wrong map.
    fn place(
        &self,
        grid: Grid,
        map_file: Option<&str>,
    ) -> Result<(MapfPuzzle, Vec<InputError>), InputError> {
        let other_name = map_file.zip(self.map_name().ok());
        let other_name = other_name.filter(|(used, named)| map_stem(used) != map_stem(named));
        let other_name = other_name.map(|(used, named)| {
            self.error_at_map_name(&format!(
                "{used} is not the map that the scenario names, {named:?}"
            ))
        });
        let doubts = Vec::from_iter(other_name.into_iter().chain(self.size_warning(&grid)));
        match self.first_agents(self.rows.len(), &grid) {
            Ok(puzzle) => Ok((puzzle, doubts)),
            // A wrong map is the likelier cause, so it leads, and no advice on the cell is given.
            Err(error @ PuzzleError::NotFree { .. })
                if let Some(doubt) = doubts.first()
                    && !self.fits_transposed(&grid) =>
            {
                let fault = self.explain(error, &grid);
                let hint = format!("on this map, {}", fault.cause());
                Err(doubt.clone().with_hint(Some(hint)))
            }
            Err(error) => Err(self.explain(error, &grid)),
        }
    }

    /// Looks for the map in and near the `folder` that holds the scenario.
    fn find_map(&self, folder: &Path) -> Result<PathBuf, InputError> {
        super::search::find_map(self.map_name()?, folder).map_err(|places| {
            self.error_at_map_name(&format!("this map is at none of {}", places.join(", ")))
                .with_hint(Some(Hint::GiveMap))
        })
    }
}

fn check_version(line: Line<'_>) -> Result<(), InputError> {
    match line.words().nth(1) {
        Some(version) if version.text.parse() == Ok(1.0) => Ok(()),
        _ => Err(line.error("expected `version 1`, the only version of scenarios")),
    }
}

impl Row {
    fn read(line: Line<'_>, agent: usize) -> Result<Self, InputError> {
        let line = Line {
            text: line.text.trim_end(),
            ..line
        };
        if line.text.len() > MAX_ROW_BYTES {
            return Err(line.error("this row is past the limit of 8 KiB for a row of a scenario"));
        }
        // The map's name may hold spaces, so it runs up to the first two numbers.
        let mut words: Vec<Word<'_>> = line.words().collect();
        let is_number = |word: &Word<'_>| word.text.bytes().all(|byte| byte.is_ascii_digit());
        let numbers_from = (2..words.len())
            .find(|&at| words[at..].iter().take(2).all(is_number))
            .unwrap_or(2);
        let comment = (numbers_from..words.len()).find(|&at| words[at].text.starts_with('#'));
        words.truncate(comment.unwrap_or(usize::MAX));
        let too_few = || {
            line.error(format!(
                "agent {agent} needs nine fields, or all but the last: {FIELDS}"
            ))
        };
        let Some(
            &[
                width,
                height,
                start_x,
                start_y,
                goal_x,
                goal_y,
                ref rest @ ..,
            ],
        ) = words.get(numbers_from..)
        else {
            return Err(too_few());
        };
        match rest {
            // With a number in the map's place, it is an earlier field that is missing.
            [] if numbers_from == 2 && is_number(&words[1]) => return Err(too_few()),
            [] | [_] => {}
            // The length has a decimal comma.
            [_, fraction] if line.text[..fraction.span().start].ends_with(',') => {}
            [.., last] => {
                return Err(last.error(format!("agent {agent} has more than nine fields")));
            }
        }
        Ok(Self {
            line: line.to_kept(),
            map: words[1].span().start..words[numbers_from - 1].span().end,
            size: Pair::new(width, height, &format!("the map's size for agent {agent}"))?,
            start: Pair::new(start_x, start_y, &format!("the start of agent {agent}"))?,
            goal: Pair::new(goal_x, goal_y, &format!("the goal of agent {agent}"))?,
            has_length: !rest.is_empty(),
        })
    }

    fn map_name(&self) -> &str {
        &self.line.as_line().text[self.map.clone()]
    }

    fn end(&self, end: End) -> &Pair {
        if end == End::Start {
            &self.start
        } else {
            &self.goal
        }
    }

    fn error(&self, span: &Range<usize>, cause: String) -> InputError {
        self.line.as_line().error_at(span.clone(), cause)
    }
}
