//! Output files, which are replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::exit::Failure;
use super::process::Process;

pub struct OutputFile {
    pub path: PathBuf,
    file: File,
    /// The file being written, and the one that it will replace. A pipe or device has neither.
    staging: Option<(TempPath, PathBuf)>,
}

impl OutputFile {
    pub fn create(path: &Path, process: &Process) -> Result<Self, Failure> {
        let open = || {
            let existing = fs::metadata(path).ok();
            if existing
                .as_ref()
                .is_some_and(|metadata| !metadata.is_file())
            {
                return Ok(Self {
                    path: path.into(),
                    file: File::create(path)?,
                    staging: None,
                });
            }
            // A link stays a link.
            let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
            // Made as any new file is, and not for its owner alone.
            let draft = tempfile::Builder::new()
                .suffix(".part")
                .make_in(target.parent().unwrap_or(Path::new("")), |draft| {
                    File::create_new(draft)
                });
            let (file, draft) = draft?.into_parts();
            process.remove_at_exit(&draft);
            existing.map_or(Ok(()), |metadata| {
                file.set_permissions(metadata.permissions())
            })?;
            Ok(Self {
                path: path.into(),
                file,
                staging: Some((draft, target)),
            })
        };
        open().map_err(|error| failure(path, &error))
    }

    /// Writes the new contents, which take the old ones' place only in `put_in_place`.
    pub fn write(
        &self,
        write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let mut output = BufWriter::with_capacity(64 << 10, &self.file);
        write(&mut output)
            .and_then(|()| io::Write::flush(&mut output))
            .map_err(|error| failure(&self.path, &error))
    }

    pub fn put_in_place(self) -> Result<(), Failure> {
        let Some((draft, target)) = self.staging else {
            return Ok(());
        };
        // A disk may report that it is full only when asked to keep what it was given.
        self.file
            .sync_data()
            .and_then(|()| Ok(draft.persist(target)?))
            .map_err(|error| failure(&self.path, &error))
    }
}

fn failure(path: &Path, error: &io::Error) -> Failure {
    Failure::BadInput(format!("cannot write {}: {error}", path.display()))
}
