//! Reads records.

use std::fmt;
use std::io::Read;

use serde::Deserialize;
use serde::de::{self, Deserializer, SeqAccess, Visitor};

use super::FORMAT;
use super::objects::{Object, Objects};
use crate::board::{Cell, Grid};
use crate::format::{InputError, ReadError};
use crate::model::{Claim, Directions, JumpPuzzle, MapfPuzzle, Plan, Puzzle, Rows, Status};

/// A record as it was read. The puzzle is valid; the claim is for [`check::claim`](crate::check::claim).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The number of the case in its input file, if the record gives it.
    pub case: Option<u64>,
    /// The puzzle.
    pub puzzle: Puzzle,
    /// What the record says about the puzzle.
    pub claim: Claim,
}

/// Reads records, one a line or pretty-printed, to the end of the input.
pub struct Reader<R> {
    objects: Objects<R>,
    ended: bool,
}

impl<R: Read> Reader<R> {
    /// A reader of `input`, which needs no buffering.
    pub fn new(input: R) -> Self {
        Self { objects: Objects::new(input), ended: false }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let record = if self.ended { None } else { self.objects.next(read_record).transpose() };
        self.ended = !matches!(record, Some(Ok(_)));
        record
    }
}

fn read_record(object: Object<'_>) -> Result<Record, InputError> {
    // A later format may differ anywhere, so its number explains a failure better than the failure.
    let fields: RecordFields = object.parse().or_else(|error| check_format_of(object).and(Err(error)))?;
    check_format(object, fields.format)?;
    let status = Status::ALL.into_iter().find(|status| status.name() == fields.status).ok_or_else(|| {
        let known = Status::ALL.map(Status::name).join(", ");
        object.error_at_key("status", format!("the status {:?} is none of {known}", fields.status))
    })?;
    let plan = fields.plan.map(|positions| Plan { positions: positions.0, hops: fields.hops.map(|hops| hops.0) });
    let RecordFields { case, length, lower_bound, sum_of_costs, .. } = fields;
    let puzzle = fields.puzzle.into_puzzle(object)?;
    Ok(Record { case, puzzle, claim: Claim { status, plan, length, lower_bound, sum_of_costs } })
}

fn check_format_of(object: Object<'_>) -> Result<(), InputError> {
    #[derive(Deserialize)]
    struct Version {
        format: u64,
    }
    object.parse().map_or(Ok(()), |Version { format }| check_format(object, format))
}

fn check_format(object: Object<'_>, format: u64) -> Result<(), InputError> {
    match format {
        1..=FORMAT => Ok(()),
        _ => {
            Err(object
                .error_at_key("format", format!("this is format {format}, but this version reads format {FORMAT}")))
        }
    }
}

#[derive(Deserialize)]
struct RecordFields {
    format: u64,
    case: Option<u64>,
    puzzle: PuzzleFields,
    status: String,
    length: Option<u32>,
    lower_bound: Option<u32>,
    sum_of_costs: Option<u64>,
    plan: Option<RowsField>,
    hops: Option<RowsField>,
}

/// An unknown key here might be a rule, so it is refused.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a puzzle, which is a JSON object")]
struct PuzzleFields {
    rules: String,
    board: Vec<String>,
    starts: Vec<(u16, u16)>,
    goals: Vec<(u16, u16)>,
    directions: Option<u32>,
    chains: Option<bool>,
    kinds: Option<Vec<char>>,
}

impl PuzzleFields {
    fn into_puzzle(self, object: Object<'_>) -> Result<Puzzle, InputError> {
        let cells = |pairs: &[(u16, u16)]| pairs.iter().map(|&(x, y)| Cell::new(x, y)).collect();
        let (grid, starts, goals) = (self.grid(object)?, cells(&self.starts), cells(&self.goals));
        let puzzle = match &*self.rules {
            "mapf" => {
                let jump_keys = [
                    ("directions", self.directions.is_some()),
                    ("chains", self.chains.is_some()),
                    ("kinds", self.kinds.is_some()),
                ];
                if let Some((key, _)) = jump_keys.into_iter().find(|&(_, present)| present) {
                    return Err(
                        object.error_at_key(key, format!("the key `{key}` is unknown under the rules \"mapf\""))
                    );
                }
                MapfPuzzle::new(grid, starts, goals).map(Puzzle::from)
            }
            "jump" => {
                let kinds =
                    self.kinds.ok_or_else(|| object.error_at_key("rules", "the rules \"jump\" need `kinds`"))?;
                let directions = Directions::from_count(self.directions.unwrap_or(4))
                    .ok_or_else(|| object.error_at_key("directions", "`directions` must be 4, 6 or 8"))?;
                JumpPuzzle::new(grid, starts, goals, kinds)
                    .map(|puzzle| puzzle.with_directions(directions).with_chains(self.chains.unwrap_or(false)).into())
            }
            rules => return Err(object.error_at_key("rules", format!("the rules {rules:?} are neither mapf nor jump"))),
        };
        puzzle.map_err(|error| object.error_at_key("puzzle", error.to_string()))
    }

    fn grid(&self, object: Object<'_>) -> Result<Grid, InputError> {
        let error = |cause: String| Err(object.error_at_key("board", cause));
        let (width, height) = (self.board.first().map_or(0, String::len), self.board.len());
        if width.max(height) > MapfPuzzle::MAX_SIDE.into() {
            return error(format!("the board is {width} x {height}, past the limit of 2048 x 2048 for a board"));
        }
        for (y, row) in self.board.iter().enumerate() {
            if let Some(mark) = row.chars().find(|mark| !matches!(mark, '#' | '.')) {
                return error(format!("row {y} of the board holds {mark:?}, but a board holds only `#` and `.`"));
            }
            if row.len() != width {
                return error(format!("row {y} of the board has {} cells, but row 0 has {width}", row.len()));
            }
        }
        if width == 0 { error("the board is empty".into()) } else { Ok(Grid::from_rows(&self.board)) }
    }
}

/// Lists of `[x, y]`, read straight into their compact form.
struct RowsField(Rows);

impl<'de> Deserialize<'de> for RowsField {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Rows::default()))
    }
}

impl<'de> Visitor<'de> for RowsField {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list of lists of [x, y]")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut rows: A) -> Result<Self, A::Error> {
        while let Some(row) = rows.next_element::<Vec<(i64, i64)>>()? {
            if row.len() > MapfPuzzle::MAX_PIECES {
                return Err(de::Error::custom("this position is past the limit of 10000 pieces"));
            }
            self.0.push(row.into_iter().map(|(x, y)| Cell::clamped(x, y)));
        }
        Ok(self)
    }
}
