//! Opens the input, and turns what goes wrong with it into messages.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use halfway::format::ReadError;

use crate::console::Console;
use crate::exit::Failure;

/// A file or standard input, by name.
pub struct Input<'a> {
    path: Option<&'a Path>,
    pub name: String,
}

impl<'a> Input<'a> {
    pub fn new(path: Option<&'a Path>) -> Self {
        let path = path.filter(|path| *path != Path::new("-"));
        Self { path, name: path.map_or_else(|| "<stdin>".into(), |path| path.display().to_string()) }
    }

    /// Opens the input. A read may wait for ever, so each is preceded by `catch_up`, which must
    /// deal with all that was read before, and by a flush of the output. The input ends early if
    /// either fails.
    pub fn open<'r>(
        &self,
        console: &'r Console,
        catch_up: impl FnMut() -> bool + 'r,
    ) -> Result<Box<dyn Read + 'r>, Failure> {
        let source: Box<dyn Read> = match self.path {
            Some(path) => {
                Box::new(console.while_idle(|| File::open(path)).map_err(|error| self.failure(error.into()))?)
            }
            None => Box::new(io::stdin()),
        };
        Ok(Box::new(Prompt { source, console, catch_up }))
    }

    /// Reads an input that is one whole thing.
    pub fn read<T>(
        &self,
        console: &Console,
        read: impl FnOnce(&mut dyn Read) -> Result<T, ReadError>,
    ) -> Result<T, Failure> {
        read(&mut self.open(console, || !console.is_cancelled())?).map_err(|error| self.failure(error))
    }

    /// Where the files that this one names are looked for.
    pub fn folder(&self) -> &Path {
        self.path.and_then(Path::parent).unwrap_or(Path::new(""))
    }

    pub fn failure(&self, error: ReadError) -> Failure {
        Failure::BadInput(match error {
            ReadError::Input(error) => error.report(&self.name),
            error => format!("cannot read {}: {error}", self.name),
        })
    }
}

struct Prompt<'a, F> {
    source: Box<dyn Read>,
    console: &'a Console,
    catch_up: F,
}

impl<F: FnMut() -> bool> Read for Prompt<'_, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !(self.catch_up)() || self.console.flush().is_err() {
            return Err(io::Error::other("the run has ended"));
        }
        self.console.while_idle(|| self.source.read(buffer))
    }
}
