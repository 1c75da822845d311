//! Reads files, with the command's messages.

use std::fs::File;
use std::io::Read;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use halfway::cli;
use halfway::format::{self, ReadError, ghosts, jump, movingai, record, solitaire, yaml};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::job::{self, bad_input};
use crate::puzzle::{Origin, Puzzle};
use crate::record::Record;
use crate::rows::{Rows, pack};

/// A file's path, and its content if Python has read that already.
#[derive(FromPyObject)]
pub struct Input(PathBuf, Option<Vec<u8>>);

impl Input {
    fn name(&self) -> String {
        self.0.display().to_string()
    }

    fn role(&self, role: &str) -> (String, String) {
        (role.into(), self.name())
    }

    fn read<T>(&self, read: impl FnOnce(&mut dyn Read) -> Result<T, ReadError>) -> PyResult<T> {
        let outcome = match &self.1 {
            Some(content) => read(&mut &content[..]),
            None => File::open(&self.0)
                .map_err(ReadError::from)
                .and_then(|mut file| read(&mut file)),
        };
        outcome.map_err(|error| match error {
            ReadError::Input(error) => bad_input(in_keywords(&error.report(&self.name()))),
            // The number picks the subclass, such as `FileNotFoundError`.
            ReadError::Io(error) if error.raw_os_error().is_some() => {
                let cause = error
                    .to_string()
                    .split(" (os error")
                    .next()
                    .map(String::from);
                PyOSError::new_err((error.raw_os_error(), cause, self.name()))
            }
            error => bad_input(format!("cannot read {}: {error}", self.name())),
        })
    }
}

/// A message's advice, with Python's keywords for the command's flags.
fn in_keywords(message: &str) -> String {
    message
        .replace("`--agents ", "`agents=")
        .replace("`halfway mapf SCEN --map`", "`map=`")
        .replace("with --map", "with `map=`")
        .replace("--map ", "map=")
}

fn agents_in(text: Option<&str>) -> PyResult<Option<usize>> {
    let parse = |text| {
        cli::parse_count(text).map_err(|cause| bad_input(format!("agents={text:.80}: {cause}")))
    };
    Ok(text.map(parse).transpose()?.map(NonZeroUsize::get))
}

/// The puzzle, and any warnings.
#[pyfunction]
pub fn read_movingai(
    py: Python<'_>,
    input: Input,
    map: Option<Input>,
    agents: Option<&str>,
) -> PyResult<(Puzzle, Vec<String>)> {
    let agents = agents_in(agents)?;
    job::run(py, move || {
        let scenario = input.read(|source| movingai::Scenario::read(source, agents))?;
        let folder = input.0.parent().unwrap_or(Path::new(""));
        let refused = |message: String| bad_input(in_keywords(&message));
        let map = match map {
            Some(map) => map,
            None => Input(
                scenario
                    .find_map(folder)
                    .map_err(|error| refused(error.report(&input.name())))?,
                None,
            ),
        };
        let (grid, path) = (
            map.read(|source| movingai::read_map(source))?,
            map.1.is_none().then_some(&*map.0),
        );
        let (puzzle, doubts) = scenario
            .place(grid, path.and_then(Path::to_str))
            .map_err(|error| refused(error.report(&input.name())))?;
        let origin = (
            None,
            None,
            vec![input.role("scenario"), map.role("map")],
            Vec::new(),
        );
        Ok((
            Puzzle::new(puzzle, origin),
            doubts
                .iter()
                .map(|doubt| in_keywords(&doubt.report(&input.name())))
                .collect(),
        ))
    })
}

#[pyfunction]
pub fn read_map(py: Python<'_>, input: Input) -> PyResult<String> {
    job::run(py, move || {
        input.read(|source| Ok(movingai::read_map(source)?.to_string()))
    })
}

/// Every puzzle of a file that needs no other file.
#[pyfunction]
pub fn read_puzzles(
    py: Python<'_>,
    input: Input,
    format: String,
    agents: Option<&str>,
) -> PyResult<Vec<Puzzle>> {
    let agents = agents_in(agents)?;
    job::run(py, move || {
        let origin =
            |case, role, names| -> Origin { (Some(case), None, vec![input.role(role)], names) };
        let numbered = |puzzles: &mut dyn Iterator<Item = Result<halfway::Puzzle, ReadError>>| {
            (1..)
                .zip(puzzles)
                .map(|(case, puzzle)| Ok(Puzzle::new(puzzle?, origin(case, "file", Vec::new()))))
                .collect()
        };
        input.read(|source| match &*format {
            "ghosts" => numbered(&mut ghosts::Reader::new(source).map(|it| Ok(it?.into()))),
            "solitaire" => numbered(&mut solitaire::Reader::new(source).map(|it| Ok(it?.into()))),
            "jump" => numbered(&mut std::iter::once(Ok(jump::read(source)?.into()))),
            "jump_start" => numbered(&mut std::iter::once(Ok(jump::read_start(source)?.into()))),
            "yaml" => yaml::read(source, agents)
                .map(|it| vec![Puzzle::new(it.puzzle, origin(1, "scenario", it.names))]),
            _ => (1..)
                .zip(record::RequestReader::new(source, false))
                .map(|(case, request)| {
                    let origin = (Some(case), request.id, vec![input.role("file")], Vec::new());
                    Ok(Puzzle::new(request.task?.0, origin))
                })
                .collect(),
        })
    })
}

#[pyfunction]
pub fn read_records(py: Python<'_>, input: Input) -> PyResult<Vec<Record>> {
    job::run(py, move || {
        input.read(|source| {
            record::Reader::new(source)
                .map(|it| Ok(it?.into()))
                .collect()
        })
    })
}

#[pyfunction]
pub fn read_plan(py: Python<'_>, input: Input) -> PyResult<Rows> {
    job::run(py, move || {
        input.read(|source| Ok(pack(format::read_plan(source)?.positions())))
    })
}
