//! Cuts input into JSON objects: one a line, or pretty-printed over several.

use std::io::{self, Read};

use serde::de::DeserializeOwned;

use super::RECORD_LIMIT;
use crate::format::lines::{Line, Lines};
use crate::format::lookalike::Format;
use crate::format::{InputError, ReadError};

pub(super) struct Objects<R> {
    lines: Lines<R>,
    ended: bool,
}

/// The text of one object, and the number of its first line.
#[derive(Clone, Copy)]
pub(super) struct Object<'a> {
    text: &'a str,
    first_line: u64,
}

impl<R: Read> Objects<R> {
    pub fn new(input: R) -> Self {
        Self { lines: Lines::new(input, RECORD_LIMIT), ended: false }
    }

    /// Hands the next object to `read`. There is none after an error.
    pub fn next<T>(&mut self, read: impl FnOnce(Object<'_>) -> Result<T, InputError>) -> Option<Result<T, ReadError>> {
        let item = if self.ended { None } else { self.read_next(read).transpose() };
        self.ended = !matches!(item, Some(Ok(_)));
        item
    }

    fn read_next<T>(&mut self, read: impl FnOnce(Object<'_>) -> Result<T, InputError>) -> Result<Option<T>, ReadError> {
        let (mut text, first_line) = loop {
            let Some(line) = self.lines.next()? else { return Ok(None) };
            if line.is_blank() {
                continue;
            }
            if !line.text.trim_start().starts_with('{') {
                let error = line.error("expected a record, which is a JSON object");
                return Err(error.with_hint(Format::Record.redirection(line)).into());
            }
            // Only a line that breaks off as pretty-printers do is continued. Any other is judged
            // at once, since its writer may be waiting for the answer.
            if !line.text.trim_end().ends_with(['{', '[', ',', ':']) {
                return Ok(Some(read(Object { text: line.text, first_line: line.number })?));
            }
            break (line.text.to_owned(), line.number);
        };
        let mut depth = depth_change(&text);
        while depth > 0
            && let Some(line) = self.lines.next()?
        {
            if text.len() + line.text.len() >= RECORD_LIMIT.bytes {
                return Err(line.error(format!("this record is past the limit of {}", RECORD_LIMIT.name)).into());
            }
            if text.capacity() - text.len() <= line.text.len() {
                text.try_reserve_exact((line.text.len() + 1).max(text.len() / 4)).map_err(io::Error::other)?;
            }
            text.extend(["\n", line.text]);
            depth += depth_change(line.text);
        }
        Ok(Some(read(Object { text: &text, first_line })?))
    }
}

/// How many more braces a line opens than it closes. A JSON string never spans lines.
fn depth_change(line: &str) -> i64 {
    let (mut change, mut in_string, mut escaped) = (0, false, false);
    for byte in line.bytes() {
        match byte {
            b'"' if !escaped => in_string = !in_string,
            b'{' if !in_string => change += 1,
            b'}' if !in_string => change -= 1,
            _ => {}
        }
        escaped = byte == b'\\' && !escaped;
    }
    change
}

impl Object<'_> {
    pub fn parse<T: DeserializeOwned>(self) -> Result<T, InputError> {
        serde_json::from_str(self.text).map_err(|error| {
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            let cause = if error.is_eof() { "the record is cut short".into() } else { abridged(cause) };
            let column = error.column().saturating_sub(1);
            self.line(error.line().saturating_sub(1)).error_at(column..column + 1, cause)
        })
    }

    /// An error that points at the first mention of `key`.
    pub fn error_at_key(self, key: &str, cause: impl Into<String>) -> InputError {
        let quoted = format!("\"{key}\"");
        let found = self.text.split('\n').enumerate().find_map(|(index, line)| Some((index, line.find(&quoted)?)));
        let (index, column) = found.unwrap_or((0, 0));
        self.line(index).error_at(column..column + quoted.len(), abridged(&cause.into()))
    }

    fn line(&self, index: usize) -> Line<'_> {
        Line { number: self.first_line + index as u64, text: self.text.split('\n').nth(index).unwrap_or_default() }
    }
}

/// A cause can quote a value of any length.
fn abridged(cause: &str) -> String {
    cause.char_indices().nth(240).map_or_else(|| cause.to_owned(), |(end, _)| format!("{}...", &cause[..end]))
}
