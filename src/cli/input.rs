//! Opens the input, and turns what goes wrong with it into messages.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::format::ReadError;

use super::exit::Failure;
use super::process::Process;

pub type Source = Box<dyn Read + Send>;

/// A file or standard input, by name.
pub struct Input<'a> {
    pub path: Option<&'a Path>,
    pub name: String,
}

impl<'a> Input<'a> {
    pub fn new(path: Option<&'a Path>) -> Self {
        let path = path.filter(|path| *path != Path::new("-"));
        Self {
            path,
            name: path.map_or_else(|| "<stdin>".into(), |path| path.display().to_string()),
        }
    }

    pub fn open(&self, process: &'static Process) -> Result<Source, Failure> {
        let Some(path) = self.path else {
            return Ok(Box::new(process.patient(io::stdin())));
        };
        let file = process
            .wait_for_input(|| File::open(path))
            .map_err(|error| self.failure(error.into()))?;
        Ok(Box::new(process.patient(file)))
    }

    /// Reads an input that is one whole thing, of at most `max_bytes`.
    pub fn read<T>(
        &self,
        process: &'static Process,
        max_bytes: Option<usize>,
        read: impl FnOnce(&mut dyn Read) -> Result<T, ReadError>,
    ) -> Result<T, Failure> {
        let mut source = self
            .open(process)?
            .take(max_bytes.map_or(u64::MAX, |bytes| bytes as u64 + 1));
        let whole = read(&mut source).map_err(|error| self.failure(error));
        if source.limit() == 0 {
            return Err(Failure::BadInput(format!(
                "{} is too large to read within --memory-limit",
                self.name
            )));
        }
        whole
    }

    pub fn failure(&self, error: ReadError) -> Failure {
        Failure::BadInput(match error {
            ReadError::Input(error) => error.report(&self.name),
            error => format!("cannot read {}: {error}", self.name),
        })
    }
}
