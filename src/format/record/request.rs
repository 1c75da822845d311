//! Reads requests: JSON objects that each have a record's `puzzle`.

use std::collections::BTreeMap;
use std::io::Read;
use std::time::Duration;

use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::objects::Objects;
use super::puzzle;
use super::version::{self, FORMAT};
use crate::format::lines::SizeLimit;
use crate::format::passage::Passage;
use crate::format::{InputError, ReadError};
use crate::model::{Algorithm, Puzzle};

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

/// One request to a solver.
#[derive(Debug)]
#[non_exhaustive]
pub struct Request {
    /// Its `id`, as JSON text. A bad request has it too, if it is JSON at all.
    pub id: Option<String>,
    /// What it asks, or what is wrong with it.
    pub task: Result<(Puzzle, Overrides), ReadError>,
}

/// The `options` of a request.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Overrides {
    /// Wall time.
    pub time_limit: Option<Duration>,
    /// The longest plan wanted.
    pub max_moves: Option<u32>,
    /// The seed of random choices.
    pub seed: Option<u64>,
    /// The method of search.
    pub algorithm: Option<Algorithm>,
    /// The other keys, which mean nothing.
    pub unknown: Vec<String>,
}

/// Reads as [`PuzzleReader`] does, and also takes each request's `id` and `options`.
pub struct RequestReader<R>(Objects<R>);

impl<R: Read> RequestReader<R> {
    /// A reader of `input`, which needs no buffering. With `keeps_going`, it reads on after a bad
    /// request; then only a line that is just `{` begins a request of several lines.
    pub fn new(input: R, keeps_going: bool) -> Self {
        let mut objects = Objects::new(input);
        objects.keeps_going = keeps_going;
        Self(objects)
    }

    /// Refuses a request whose text would take more than `bytes` of memory.
    #[must_use]
    pub fn within_memory(mut self, bytes: usize) -> Self {
        if bytes < self.0.lines.limit.bytes {
            self.0.lines.limit = SizeLimit { bytes, name: "memory, which counts the input too" };
        }
        self
    }
}

impl<R: Read> Iterator for RequestReader<R> {
    type Item = Request;

    fn next(&mut self) -> Option<Request> {
        let mut id = None;
        let task = self.0.next(|object| {
            let fields: RequestFields<'_> = version::parse(object)?;
            id = fields.id.map(on_one_line);
            Ok((fields.puzzle(object)?, fields.overrides(object)?))
        })?;
        Some(Request { id, task })
    }
}

/// Each value is parsed only later, so that the `id` is known whatever is wrong with the others.
#[derive(Deserialize)]
struct RequestFields<'a> {
    #[serde(borrow, default, deserialize_with = "even_null")]
    id: Option<&'a RawValue>,
    format: Option<&'a RawValue>,
    puzzle: Option<&'a RawValue>,
    options: Option<&'a RawValue>,
}

fn even_null<'de, D: Deserializer<'de>>(value: D) -> Result<Option<&'de RawValue>, D::Error> {
    Deserialize::deserialize(value).map(Some)
}

/// A JSON string never spans lines, so this changes no value.
pub(super) fn on_one_line(json: &RawValue) -> String {
    json.get().lines().map(str::trim_ascii).collect()
}

pub(super) fn read_puzzle(object: Passage<'_>) -> Result<Puzzle, InputError> {
    version::parse::<RequestFields<'_>>(object)?.puzzle(object)
}

impl<'a> RequestFields<'a> {
    fn puzzle(&self, object: Passage<'a>) -> Result<Puzzle, InputError> {
        version::check(object, self.format.map_or(Ok(FORMAT), |format| object.parse_part("format", format.get()))?)?;
        let missing = || object.error_at_key("rules", r#"the key `puzzle` is missing: write {"puzzle":{"rules":...}}"#);
        puzzle::read(object, self.puzzle.ok_or_else(missing)?)
    }

    fn overrides(&self, object: Passage<'a>) -> Result<Overrides, InputError> {
        let mut overrides = Overrides::default();
        let Some(options) = self.options else { return Ok(overrides) };
        for (key, value) in object.parse_part::<BTreeMap<String, Option<&RawValue>>>("options", options.get())? {
            let (path, Some(value)) = (format!("options.{key}"), value.map(RawValue::get)) else { continue };
            match &*key {
                "time_limit" => {
                    let seconds: f64 = object.parse_part(&path, value)?;
                    if seconds < 0.0 {
                        return Err(object.error(object.span_of(value), "`time_limit` must be 0 or more seconds"));
                    }
                    overrides.time_limit = Some(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
                }
                "max_moves" => overrides.max_moves = Some(object.parse_part(&path, value)?),
                "seed" => overrides.seed = Some(object.parse_part(&path, value)?),
                "algorithm" => {
                    let name: String = object.parse_part(&path, value)?;
                    overrides.algorithm = Some(object.choose(&key, &name, Algorithm::ALL, Algorithm::name)?);
                }
                _ => overrides.unknown.push(key),
            }
        }
        Ok(overrides)
    }
}
