//! Opens the input, and turns what goes wrong with it into messages.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use halfway_format::{InputError, ReadError};
use same_file::Handle;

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

    /// Whether reading it never waits for another program or a person.
    pub fn is_plain_file(&self) -> bool {
        let metadata = match self.path {
            Some(path) => path.metadata(),
            None => Handle::stdin().and_then(|stdin| stdin.as_file().metadata()),
        };
        metadata.is_ok_and(|metadata| metadata.is_file())
    }

    pub fn open(&self, process: &'static Process) -> Result<Source, Failure> {
        let Some(path) = self.path else {
            process.claims().refuse(&self.name, Handle::stdin)?;
            return Ok(Box::new(process.patient(io::stdin())));
        };
        let file = process
            .wait_for_input(|| File::open(path))
            .map_err(|error| self.failure(error.into()))?;
        (process.claims()).refuse(&self.name, || Handle::from_file(file.try_clone()?))?;
        Ok(Box::new(process.patient(file)))
    }

    /// Reads an input that is one whole thing.
    pub fn read<T>(
        &self,
        process: &'static Process,
        read: impl FnOnce(Source) -> Result<T, ReadError>,
    ) -> Result<T, Failure> {
        read(self.open(process)?).map_err(|error| self.failure(error))
    }

    pub fn warn<'w>(&self, warnings: impl IntoIterator<Item = &'w InputError>, process: &Process) {
        (warnings.into_iter())
            .for_each(|warning| process.console.warn(&warning.report(&self.name)));
    }

    pub fn failure(&self, error: ReadError) -> Failure {
        Failure::BadInput(match error {
            ReadError::Input(error) => error.report(&self.name),
            error => format!("cannot read {}: {error}", self.name),
        })
    }
}
