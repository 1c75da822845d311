//! Bytes to lines of text: the one place that knows encodings and line ends.
//!
//! Nothing is trimmed, since a space can be a cell. No read is made while a whole line is in hand,
//! so a reader can answer a case that is typed or piped before more input exists.

use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::lookalike::{Format, OPENING_BYTES};
use super::{InputError, ReadError};

const READ_SIZE: usize = 32 << 10;
/// Web pages and word processors put these in place of spaces.
const HARD_SPACES: [char; 3] = ['\u{a0}', '\u{2007}', '\u{202f}'];

/// The most text that a reader takes, and what that limit is called.
#[derive(Clone, Copy)]
pub(super) struct SizeLimit {
    pub bytes: usize,
    pub name: &'static str,
}

pub(super) const PUZZLE_LINE: SizeLimit = SizeLimit {
    bytes: 1 << 20,
    name: "1 MiB for one line of a puzzle file",
};

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// From 1.
    pub number: u64,
    pub text: &'a str,
}

impl Line<'_> {
    pub fn is_blank(self) -> bool {
        self.text.trim_start().is_empty()
    }

    /// An error that points at the bytes `span`.
    pub fn error_at(self, span: Range<usize>, cause: impl Into<String>) -> InputError {
        InputError::new(self.number, cause).showing(self.text, span)
    }

    /// An error that points at the whole line.
    pub fn error(self, cause: impl Into<String>) -> InputError {
        self.error_at(0..self.text.len(), cause)
    }

    pub fn to_kept(self) -> KeptLine {
        KeptLine {
            number: self.number,
            text: self.text.to_owned(),
        }
    }
}

/// A copy of a line, for an error that only later lines can reveal.
#[derive(Default)]
pub(super) struct KeptLine {
    pub number: u64,
    text: String,
}

impl KeptLine {
    pub fn as_line(&self) -> Line<'_> {
        Line {
            number: self.number,
            text: &self.text,
        }
    }

    pub fn copy_from(&mut self, line: Line<'_>) {
        self.number = line.number;
        line.text.clone_into(&mut self.text);
    }
}

pub(super) struct Lines<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    pub limit: SizeLimit,
    last: KeptLine,
    /// The byte that ended the last line; `None` if that line was refused before its end.
    last_end: Option<u8>,
    /// Whether the last line is to be returned again.
    is_put_back: bool,
    /// The first text that was decoded, by which a file in another format is recognised.
    opening: String,
}

impl<R: Read> Lines<R> {
    /// UTF-8, unless a byte-order mark says UTF-16. Bytes that are neither become U+FFFD.
    pub fn new(input: R, limit: SizeLimit) -> Self {
        let text = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding_rs::UTF_8))
            .bom_override(true)
            .build(input);
        let input = BufReader::with_capacity(READ_SIZE, text);
        Self {
            input,
            limit,
            last: KeptLine::default(),
            last_end: Some(b'\n'),
            is_put_back: false,
            opening: String::new(),
        }
    }

    /// The line last returned.
    pub fn last(&self) -> Line<'_> {
        let text = self.last.text.trim_start_matches('\u{feff}');
        // DOS editors end a file with Ctrl-Z.
        Line {
            number: self.last.number,
            text: text.strip_suffix('\x1a').unwrap_or(text),
        }
    }

    /// An error at the end of the input.
    pub fn error_at_end(&self, cause: impl Into<String>) -> ReadError {
        InputError::new(self.last.number.max(1), cause).into()
    }

    pub fn opening(&self) -> &str {
        &self.opening
    }

    /// Adds to `error` what the file is, if it is not in the `expected` format.
    pub fn mistaken(&mut self, expected: Format, error: ReadError) -> ReadError {
        let ReadError::Input(error) = error else {
            return error;
        };
        // The decoder's first read is of only three bytes, and `{` alone tells too little.
        while self.opening.len() <= 3 && self.opening.starts_with('{') {
            if !matches!(self.advance(), Ok(true)) {
                break;
            }
        }
        error.mistaken(expected, &self.opening).into()
    }

    /// Has the last line come next, for another reader to take.
    pub fn put_back(&mut self) {
        self.is_put_back = true;
    }

    /// The next line, with plain spaces for hard ones.
    pub fn next(&mut self) -> Result<Option<Line<'_>>, ReadError> {
        Ok(self.advance()?.then(|| {
            self.soften_spaces();
            self.last()
        }))
    }

    /// Returns whether the last line had any hard spaces.
    pub fn soften_spaces(&mut self) -> bool {
        let has_any = !self.last.text.is_ascii() && self.last.text.contains(HARD_SPACES);
        if has_any {
            self.last.text = self.last.text.replace(HARD_SPACES, " ");
        }
        has_any
    }

    /// Frees the last line, if it is a long one.
    pub fn release(&mut self) {
        self.last.text.clear();
        self.last.text.shrink_to(READ_SIZE);
    }

    /// Reads a line as it stands. Returns whether there was one.
    pub fn advance(&mut self) -> Result<bool, ReadError> {
        if std::mem::take(&mut self.is_put_back) {
            return Ok(true);
        }
        let text = &mut self.last.text;
        text.clear();
        let mut is_skipping = self.last_end.is_none();
        loop {
            let is_fresh = self.input.buffer().is_empty();
            let ready = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                ready => ready?,
            };
            if is_fresh && self.opening.len() < OPENING_BYTES {
                let first = &ready[..ready.len().min(OPENING_BYTES)];
                self.opening.push_str(&String::from_utf8_lossy(first));
            }
            let length = memchr::memchr2(b'\n', b'\r', ready).unwrap_or(ready.len());
            let end = ready.get(length).copied();
            let is_second_half = length == 0 && (self.last_end, end) == (Some(b'\r'), Some(b'\n'));
            if !is_skipping {
                // The decoder hands over whole characters.
                append(
                    text,
                    std::str::from_utf8(&ready[..length]).map_err(io::Error::other)?,
                )?;
            }
            let has_ended = ready.is_empty();
            self.input.consume(length + usize::from(end.is_some()));
            self.last_end = end;
            if has_ended && text.is_empty() {
                return Ok(false);
            }
            if is_skipping || is_second_half {
                is_skipping = end.is_none();
            } else if end.is_some() || has_ended || text.len() > self.limit.bytes {
                break;
            }
        }
        self.last.number += 1;
        if text.len() > self.limit.bytes {
            return Err(self
                .last()
                .error(format!(
                    "this line is past the limit of {}",
                    self.limit.name
                ))
                .into());
        }
        Ok(true)
    }
}

/// Grows by quarters: doubling a text near its limit would ask for twice the limit.
pub(super) fn append(text: &mut String, more: &str) -> io::Result<()> {
    if text.capacity() - text.len() < more.len() {
        text.try_reserve_exact(more.len().max(text.len() / 4))
            .map_err(io::Error::other)?;
    }
    text.push_str(more);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives one byte a read, so that every boundary falls inside something.
    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }

    fn all_lines(input: impl Read) -> Vec<String> {
        let mut lines = Lines::new(input, PUZZLE_LINE);
        std::iter::from_fn(|| lines.next().unwrap().map(|line| line.text.to_owned())).collect()
    }

    #[test]
    fn every_encoding_and_line_end_gives_the_same_lines() {
        for line_end in ["\n", "\r\n", "\r"] {
            for last in ["", line_end] {
                let plain = format!("a\u{a0}b {line_end}{line_end} \u{1f47b}{last}");
                let marked = format!("\u{feff}{plain}");
                let utf16 = |bytes: fn(u16) -> [u8; 2]| {
                    marked.encode_utf16().flat_map(bytes).collect::<Vec<_>>()
                };
                for bytes in [
                    utf16(u16::to_le_bytes),
                    utf16(u16::to_be_bytes),
                    plain.into(),
                    marked.into(),
                ] {
                    assert_eq!(all_lines(&bytes[..]), ["a b ", "", " \u{1f47b}"]);
                    assert_eq!(all_lines(Trickle(&bytes)), ["a b ", "", " \u{1f47b}"]);
                }
            }
        }
    }

    #[test]
    fn an_endless_line_is_refused_at_the_limit() {
        let error = Lines::new(io::repeat(b'#'), PUZZLE_LINE)
            .next()
            .err()
            .unwrap();
        assert_eq!(
            error.to_string(),
            "line 1: this line is past the limit of 1 MiB for one line of a puzzle file"
        );
    }

    #[test]
    fn reading_goes_on_after_a_line_that_is_too_long() {
        for length in [11, 100_000] {
            let text = format!("{}\r\nnext\n", "#".repeat(length));
            let mut lines = Lines::new(
                text.as_bytes(),
                SizeLimit {
                    bytes: 10,
                    name: "ten",
                },
            );
            assert!(lines.next().is_err());
            assert_eq!(
                lines.next().unwrap().map(|line| (line.number, line.text)),
                Some((2, "next"))
            );
        }
    }
}
