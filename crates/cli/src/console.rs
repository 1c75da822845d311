//! Standard output and error. Output is buffered for speed, and no write runs into the progress line.

use std::io::{self, BufWriter, Write};
use std::sync::Mutex;

use super::lock::lock;
use super::progress::ProgressLine;

pub type Output = BufWriter<Box<dyn Write + Send>>;

pub struct Console {
    output: Mutex<Output>,
    /// `None` unless standard error is a terminal.
    pub progress: Option<ProgressLine>,
}

impl Console {
    pub fn new() -> Self {
        Self {
            output: Mutex::new(BufWriter::with_capacity(64 << 10, Box::new(io::stdout()))),
            progress: ProgressLine::new(),
        }
    }

    /// Runs `write` with standard output to itself.
    pub fn write<T>(&self, write: impl FnOnce(&mut Output) -> T) -> T {
        let mut output = lock(&self.output);
        self.progress.iter().for_each(ProgressLine::erase);
        write(&mut output)
    }

    pub fn flush(&self) -> io::Result<()> {
        self.write(Write::flush)
    }

    /// Writes a line to standard error, after the results before it.
    pub fn note(&self, message: &str) {
        self.write(|output| {
            let _ = output.flush();
            let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
        });
    }

    pub fn warn(&self, message: &str) {
        self.note(&format!("warning: {message}"));
    }

    /// Brings the terminal up to date while a long case runs. It never waits for a writer.
    pub fn refresh(&self) {
        if let Ok(mut output) = self.output.try_lock() {
            // A failure stays in the buffer, for the next write to find.
            let _ = output.flush();
            self.progress.iter().for_each(ProgressLine::draw);
        }
    }
}

/// For a writer that may warn between its writes.
impl Write for &Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Console::write(self, |output| output.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Console::flush(self)
    }
}
