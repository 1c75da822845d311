//! Reads records.

use std::collections::BTreeMap;
use std::io::Read;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::FORMAT;
use super::lists::RowsField;
use super::objects::{Object, Objects};
use super::puzzle::PuzzleFields;
use crate::format::{InputError, ReadError};
use crate::model::{Claim, Plan, Puzzle, Solution, Status};

/// A longer `source` is no list of file names, and is passed over.
const MAX_SOURCE_BYTES: usize = 16 << 10;

/// A puzzle and what is said of it. The puzzle is valid; the claim is for [`check::claim`](crate::check::claim).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The number of the case in its input file, if the record gives it.
    pub case: Option<u64>,
    /// The input files that the record names, as pairs of a role and a name.
    pub source: Vec<(String, String)>,
    /// The puzzle.
    pub puzzle: Puzzle,
    /// What the record says about the puzzle.
    pub claim: Claim,
}

impl Record {
    /// The record of a solver's answer, with no case number and no source.
    pub fn new(puzzle: impl Into<Puzzle>, solution: Solution) -> Self {
        Self { case: None, source: Vec::new(), puzzle: puzzle.into(), claim: solution.into() }
    }
}

/// Reads records, one a line or pretty-printed, to the end of the input.
pub struct Reader<R>(Objects<R>);

impl<R: Read> Reader<R> {
    /// A reader of `input`, which needs no buffering.
    pub fn new(input: R) -> Self {
        Self(Objects::new(input))
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next(read_record)
    }
}

/// Reads JSON objects that each have a record's `puzzle`, such as whole records. It ignores their other keys, but for `format`.
pub struct PuzzleReader<R>(Objects<R>);

impl<R: Read> PuzzleReader<R> {
    /// A reader of `input`, which needs no buffering.
    pub fn new(input: R) -> Self {
        Self(Objects::new(input))
    }
}

impl<R: Read> Iterator for PuzzleReader<R> {
    type Item = Result<Puzzle, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next(read_puzzle)
    }
}

fn read_puzzle(object: Object<'_>) -> Result<Puzzle, InputError> {
    #[derive(Deserialize)]
    struct Request {
        format: Option<u64>,
        puzzle: Option<PuzzleFields>,
    }
    let Request { format, puzzle } = parse(object)?;
    check_format(object, format.unwrap_or(FORMAT))?;
    let missing = || object.error_at_key("rules", r#"the key `puzzle` is missing: write {"puzzle":{"rules":...}}"#);
    puzzle.ok_or_else(missing)?.into_puzzle(object)
}

/// A later format may differ anywhere, so its number explains a failure better than the failure does.
fn parse<'a, T: Deserialize<'a>>(object: Object<'a>) -> Result<T, InputError> {
    object.parse().or_else(|error| check_format_of(object).and(Err(error)))
}

fn read_record(object: Object<'_>) -> Result<Record, InputError> {
    let is_request = || read_puzzle(object).is_ok() && !object.mentions("status");
    let hint = || is_request().then_some("this is a puzzle with no answer yet, which `halfway solve` reads");
    let fields: RecordFields<'_> = parse(object).map_err(|error| error.with_hint(hint()))?;
    check_format(object, fields.format)?;
    let status = Status::ALL.into_iter().find(|status| status.name() == fields.status).ok_or_else(|| {
        let known = Status::ALL.map(Status::name).join(", ");
        object.error_at_key("status", format!("the status {:?} is none of {known}", fields.status))
    })?;
    let plan = fields.plan.map(|positions| Plan { positions: positions.0, hops: fields.hops.map(|hops| hops.0) });
    let RecordFields { case, length, lower_bound, sum_of_costs, .. } = fields;
    let puzzle = fields.puzzle.into_puzzle(object)?;
    let source = fields.source.filter(|source| source.get().len() <= MAX_SOURCE_BYTES);
    let source: BTreeMap<String, Value> =
        source.and_then(|source| serde_json::from_str(source.get()).ok()).unwrap_or_default();
    let source = source.into_iter().filter_map(|(role, name)| Some((role, name.as_str()?.into()))).collect();
    Ok(Record { case, source, puzzle, claim: Claim { status, plan, length, lower_bound, sum_of_costs } })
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
struct RecordFields<'a> {
    format: u64,
    case: Option<u64>,
    puzzle: PuzzleFields,
    status: String,
    length: Option<u32>,
    lower_bound: Option<u32>,
    sum_of_costs: Option<u64>,
    plan: Option<RowsField>,
    hops: Option<RowsField>,
    #[serde(borrow)]
    source: Option<&'a RawValue>,
}
