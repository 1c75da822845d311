//! Splits a line into words and reads whole numbers from them.

use std::ops::Range;

use super::InputError;
use super::lines::Line;

/// A run of characters between spaces, tabs, commas or semicolons.
#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    line: Line<'a>,
    start: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    #[inline]
    pub fn words(self) -> impl Iterator<Item = Word<'a>> + Clone {
        Words { line: self, end: 0 }
    }
}

#[derive(Clone)]
struct Words<'a> {
    line: Line<'a>,
    /// Of the last word.
    end: usize,
}

impl<'a> Iterator for Words<'a> {
    type Item = Word<'a>;

    /// Inlined, since most words are a digit or two, and a call would cost as much.
    #[inline(always)]
    fn next(&mut self) -> Option<Word<'a>> {
        let is_separator = |byte: &u8| matches!(byte, b' ' | b'\t' | b',' | b';' | b'\x0c');
        let (line, bytes) = (self.line, self.line.text.as_bytes());
        let start = self.end
            + bytes[self.end..]
                .iter()
                .position(|byte| !is_separator(byte))?;
        self.end = bytes[start..]
            .iter()
            .position(is_separator)
            .map_or(bytes.len(), |length| start + length);
        Some(Word {
            line,
            start,
            text: &line.text[start..self.end],
        })
    }
}

impl Word<'_> {
    pub fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn error(self, cause: impl Into<String>) -> InputError {
        self.line.error_at(self.span(), cause)
    }

    /// The word as a whole number. One too large for any limit reads as `u64::MAX`.
    #[inline(always)]
    pub fn number(self, what: &str) -> Result<u64, InputError> {
        let append = |number: u64, digit: u8| {
            digit.is_ascii_digit().then(|| {
                number
                    .saturating_mul(10)
                    .saturating_add((digit - b'0').into())
            })
        };
        let number = self.text.bytes().try_fold(0, append);
        number.ok_or_else(|| self.not_a_number(what))
    }

    #[cold]
    fn not_a_number(self, what: &str) -> InputError {
        self.error(format!(
            "expected {what}, a whole number, but found `{}`",
            self.abridged()
        ))
    }

    /// The word as a whole number of at most `limit`, which `limit_name` describes.
    pub fn number_within(
        self,
        what: &str,
        limit: u16,
        limit_name: &str,
    ) -> Result<u16, InputError> {
        let number = u16::try_from(self.number(what)?)
            .ok()
            .filter(|&number| number <= limit);
        number.ok_or_else(|| {
            self.error(format!(
                "{what} is {}, past the limit of {limit_name}",
                self.abridged()
            ))
        })
    }

    /// The word, cut short enough to quote.
    pub fn abridged(self) -> String {
        match self.text.char_indices().nth(24) {
            Some((end, _)) => format!("{}...", &self.text[..end]),
            None => self.text.to_owned(),
        }
    }
}
