//! Output files, which are replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use crate::console::Console;
use crate::exit::Failure;

pub struct OutputFile {
    path: PathBuf,
    file: File,
    /// The file being written, and the one that it will replace. A pipe or device has neither.
    staging: Option<(PathBuf, PathBuf)>,
}

impl OutputFile {
    pub fn create(path: &Path, console: &Console) -> Result<Self, Failure> {
        let open = || {
            let existing = fs::metadata(path).ok();
            if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
                return Ok(Self { path: path.into(), file: File::create(path)?, staging: None });
            }
            // A link stays a link.
            let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
            let mut draft = target.clone().into_os_string();
            draft.push(format!(".{}.part", std::process::id()));
            console.remove_at_exit(draft.as_ref());
            let output =
                Self { path: path.into(), file: File::create_new(&draft)?, staging: Some((draft.into(), target)) };
            existing.map_or(Ok(()), |metadata| output.file.set_permissions(metadata.permissions()))?;
            Ok(output)
        };
        open().map_err(|error| failure(path, &error))
    }

    pub fn name(&self) -> impl std::fmt::Display {
        self.path.display()
    }

    /// Writes the new contents, which take the old ones' place only in `put_in_place`.
    pub fn write(&self, write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> Result<(), Failure> {
        let mut output = BufWriter::with_capacity(64 << 10, &self.file);
        write(&mut output).and_then(|()| io::Write::flush(&mut output)).map_err(|error| failure(&self.path, &error))
    }

    pub fn put_in_place(self) -> Result<(), Failure> {
        // A disk may report that it is full only when asked to keep what it was given.
        let replace =
            |(draft, target): &(PathBuf, PathBuf)| self.file.sync_data().and_then(|()| fs::rename(draft, target));
        self.staging.iter().try_for_each(replace).map_err(|error| failure(&self.path, &error))
    }
}

impl Drop for OutputFile {
    fn drop(&mut self) {
        if let Some((draft, _)) = &self.staging {
            // It is gone already if it was put in place.
            let _ = fs::remove_file(draft);
        }
    }
}

fn failure(path: &Path, error: &io::Error) -> Failure {
    Failure::BadInput(format!("cannot write {}: {error}", path.display()))
}
