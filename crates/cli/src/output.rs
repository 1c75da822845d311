//! The one rule for the files that a command writes: nothing of the user's is lost.
//!
//! - No output may be an input, by any name. Outputs are claimed first, and each input is held against them.
//! - A file is written as a draft, which takes its place only once it is whole. It keeps its links,
//!   its owner and its permissions, and is left alone if it is read-only.
//! - A pipe, a device or a descriptor such as `/dev/stdout` is added to.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use super::exit::Failure;
use super::process::Process;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// The plain files that the command will write, by name.
pub struct Claims(Vec<(Handle, String)>);

impl Claims {
    pub fn new() -> Self {
        let mut claims = Self(Vec::new());
        claims.add(Handle::stdout(), "standard output");
        claims
    }

    fn add(&mut self, file: io::Result<Handle>, name: &str) {
        // A terminal is both input and output, and no harm is done.
        let is_plain = |file: &Handle| file.as_file().metadata().is_ok_and(|it| it.is_file());
        (self.0).extend(file.ok().filter(is_plain).map(|file| (file, name.into())));
    }

    pub fn refuse(
        &self,
        name: &str,
        input: impl FnOnce() -> io::Result<Handle>,
    ) -> Result<(), Failure> {
        let input = (!self.0.is_empty()).then(input).and_then(Result::ok);
        match self.0.iter().find(|(it, _)| Some(it) == input.as_ref()) {
            Some((_, output)) => Err(Failure::BadInput(format!(
                "{output} is the same file as the input {name}; write to another file"
            ))),
            None => Ok(()),
        }
    }
}

pub struct OutputFile {
    pub name: String,
    destination: Destination,
    process: &'static Process,
}

enum Destination {
    /// Written in turn with whatever else goes there.
    Stdout,
    Stderr,
    Stream(File),
    /// Where any links lead. It need not exist.
    File(PathBuf),
}

impl OutputFile {
    /// Must come before any input is opened. It fails now if it can, so that a bad path does not cost a search.
    pub fn claim(path: &Path, process: &'static Process) -> Result<Self, Failure> {
        let name = path.display().to_string();
        if path.is_file() {
            process.claims().add(Handle::from_path(path), &name);
        }
        let destination = Destination::of(path).map_err(|error| failure(&name, &error))?;
        Ok(Self {
            name,
            destination,
            process,
        })
    }

    pub fn is_stdout(&self) -> bool {
        matches!(self.destination, Destination::Stdout)
    }

    /// Has `write` make the contents. If it fails, a file stays as it was.
    pub fn write(
        &self,
        write: impl FnOnce(&mut dyn Write) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let buffered = |output: &mut dyn Write| {
            let mut output = BufWriter::with_capacity(64 << 10, output);
            write(&mut output)?;
            Ok(output.flush()?)
        };
        let written = match &self.destination {
            Destination::Stdout => buffered(&mut &self.process.console),
            Destination::Stderr => buffered(&mut io::stderr()),
            Destination::Stream(file) => buffered(&mut &*file),
            Destination::File(target) => {
                draft_for(target)
                    .map_err(Failure::Output)
                    .and_then(|draft| {
                        self.process.remove_at_exit(draft.path());
                        buffered(&mut draft.as_file())?;
                        Ok(self.process.unbroken(|| put_in_place(draft, target))?)
                    })
            }
        };
        written.map_err(|error| match error {
            Failure::Output(error) if !self.is_stdout() => failure(&self.name, &error),
            error => error,
        })
    }
}

impl Destination {
    fn of(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Stdout);
        }
        let (target, is_descriptor) = follow_links(path)?;
        let existing = fs::metadata(path).ok();
        let is_plain = existing.as_ref().is_none_or(Metadata::is_file);
        // Opening a named pipe to compare it would wait for its other end.
        if existing.is_some() && (is_plain || is_descriptor) {
            let is = |stream: io::Result<Handle>| {
                stream.is_ok_and(|stream| is_same(stream.as_file(), path))
            };
            if is(Handle::stdout()) {
                return Ok(Self::Stdout);
            } else if is(Handle::stderr()) {
                return Ok(Self::Stderr);
            }
        }
        if is_descriptor || !is_plain {
            return File::options().append(true).open(path).map(Self::Stream);
        }
        if let Some(existing) = existing {
            // The system would let its administrator write it.
            if existing.permissions().readonly() {
                return Err(io::Error::other("it is read-only"));
            }
            File::options().write(true).open(&target)?;
        }
        draft_for(&target).map(|_| Self::File(target))
    }
}

#[cfg(unix)]
fn is_same(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |file: io::Result<Metadata>| file.map(|it| (it.dev(), it.ino())).ok();
    identity(file.metadata()) == identity(fs::metadata(path))
}

#[cfg(not(unix))]
fn is_same(file: &File, path: &Path) -> bool {
    file.try_clone().and_then(Handle::from_file).ok() == Handle::from_path(path).ok()
}

/// Where `path` leads, even if nothing is there yet; and whether that is a descriptor of this process.
fn follow_links(path: &Path) -> io::Result<(PathBuf, bool)> {
    let (mut path, descriptors) = (std::path::absolute(path)?, fs::canonicalize("/dev/fd").ok());
    for _ in 0..MAX_LINKS {
        let folder = path.parent().unwrap_or(&path);
        let is_descriptor = Some(fs::canonicalize(folder)?) == descriptors;
        match fs::read_link(&path) {
            Ok(onward) if !is_descriptor => path = folder.join(onward),
            _ => return Ok((path, is_descriptor)),
        }
    }
    Err(io::Error::other("its links lead in a circle"))
}

/// Beside `target`. If that exists, it can be written over even from elsewhere.
fn draft_for(target: &Path) -> io::Result<NamedTempFile> {
    if target
        .as_os_str()
        .to_string_lossy()
        .ends_with(std::path::is_separator)
    {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    // Made as any new file is, and not for its owner alone.
    let create = |draft: &Path| File::create_new(draft);
    let folder = target.parent().unwrap_or(target);
    match tempfile::Builder::new()
        .suffix(".part")
        .make_in(folder, create)
    {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied && target.exists() => {
            NamedTempFile::new()
        }
        draft => {
            let draft = draft?;
            if let Ok(existing) = fs::metadata(target) {
                draft.as_file().set_permissions(existing.permissions())?;
            }
            Ok(draft)
        }
    }
}

fn put_in_place(draft: NamedTempFile, target: &Path) -> io::Result<()> {
    // A disk may report that it is full only when asked to keep what it was given.
    draft.as_file().sync_data()?;
    let existing = fs::metadata(target).ok();
    if existing.is_some_and(|existing| !can_stand_for(draft.as_file(), &existing)) {
        return write_over(draft.as_file(), target);
    }
    match draft.persist(target) {
        // Such as a file that is mounted into a container by itself.
        Err(refusal) if target.exists() => write_over(refusal.file.as_file(), target),
        renamed => Ok(renamed.map(drop)?),
    }
}

/// Whether renaming `draft` would split no hard link and change no owner.
#[cfg(unix)]
fn can_stand_for(draft: &File, existing: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    existing.nlink() == 1 && fchown(draft, Some(existing.uid()), Some(existing.gid())).is_ok()
}

/// Here the links of a file cannot be counted.
#[cfg(not(unix))]
fn can_stand_for(_: &File, _: &Metadata) -> bool {
    false
}

/// The part that needs more of the disk goes first, so that a full disk leaves the old contents whole.
fn write_over(mut draft: &File, target: &Path) -> io::Result<()> {
    let mut file = File::options().write(true).open(target)?;
    let (old, new) = (file.metadata()?.len(), draft.metadata()?.len());
    let mut copy = |file: &mut File, from: u64, to: u64| {
        draft.seek(SeekFrom::Start(from))?;
        file.seek(SeekFrom::Start(from))?;
        io::copy(&mut draft.take(to.saturating_sub(from)), file)?;
        file.sync_data()
    };
    copy(&mut file, old, new).inspect_err(|_| _ = file.set_len(old))?;
    copy(&mut file, 0, old.min(new))?;
    file.set_len(new)
}

fn failure(name: &str, error: &io::Error) -> Failure {
    Failure::BadInput(format!("cannot write {name}: {error}"))
}
