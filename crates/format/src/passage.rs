//! Several lines of text that a parser takes at once, in which faults are named by their bytes.

use std::io::Read;
use std::ops::Range;

use super::lines::{Line, Lines, SizeLimit, append};
use super::{InputError, ReadError};

/// The text of a whole file, with `\n` after each line.
pub(super) fn read_file(input: impl Read, limit: SizeLimit) -> Result<String, ReadError> {
    let (mut lines, mut text) = (Lines::new(input, limit), String::new());
    while let Some(line) = lines.next()? {
        add_line(&mut text, line, limit)?;
    }
    Ok(text)
}

pub(super) fn add_line(
    text: &mut String,
    line: Line<'_>,
    limit: SizeLimit,
) -> Result<(), ReadError> {
    if text.len() + line.text.len() > limit.bytes {
        return Err(line
            .error(format!("here the text is past the limit of {}", limit.name))
            .into());
    }
    Ok(append(text, line.text).and_then(|()| append(text, "\n"))?)
}

#[derive(Clone, Copy)]
pub(super) struct Passage<'a> {
    pub text: &'a str,
    pub first_line: u64,
}

impl<'a> Passage<'a> {
    pub fn file(text: &'a str) -> Self {
        Self {
            text,
            first_line: 1,
        }
    }

    pub fn lines(self) -> impl Iterator<Item = Line<'a>> {
        (self.first_line..)
            .zip(self.text.lines())
            .map(|(number, text)| Line { number, text })
    }

    /// The first line that is not blank.
    pub fn opening(self) -> Line<'a> {
        self.lines().find(|line| !line.is_blank()).unwrap_or(Line {
            number: self.first_line,
            text: "",
        })
    }

    /// The bytes that `part`, a slice of this text, takes up.
    pub fn span_of(self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    pub fn error(self, span: Range<usize>, cause: impl Into<String>) -> InputError {
        let at = span.start.min(self.text.len().saturating_sub(1));
        let before = &self.text.as_bytes()[..at];
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        let number = self.first_line + memchr::memchr_iter(b'\n', before).count() as u64;
        let line = Line {
            number,
            text: self.text[line_start..].lines().next().unwrap_or_default(),
        };
        let error = line.error_at(at - line_start..span.end.saturating_sub(line_start), cause);
        // A spoilt line may mislead the parser only further on.
        let earlier = self.text[..line_start]
            .lines()
            .filter_map(|line| line.split('#').next());
        earlier.fold(error, InputError::suspecting)
    }
}
