//! Cuts input into JSON objects: one a line, or pretty-printed over several.

use std::io::{self, Read};

use serde::Deserialize;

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

/// Each byte, and whether it lies within a string. A JSON string never spans lines.
fn marked_bytes(text: &str) -> impl Iterator<Item = (u8, bool)> {
    let (mut in_string, mut escaped) = (false, false);
    text.bytes().map(move |byte| {
        in_string ^= byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        (byte, in_string)
    })
}

/// How many more braces a line opens than it closes.
fn depth_change(line: &str) -> i64 {
    let outside = marked_bytes(line).filter(|&(_, in_string)| !in_string);
    outside.map(|(byte, _)| i64::from(byte == b'{') - i64::from(byte == b'}')).sum()
}

/// The parser copies strings, quotes them in errors and stacks up brackets, and ends the process if
/// memory runs out for that. So for a huge object, the memory is asked for first.
fn has_room_to_parse(text: &str) -> bool {
    if text.len() < 8 << 20 {
        return true;
    }
    let (mut in_strings, mut depth, mut deepest) = (0, 0usize, 0);
    for (byte, in_string) in marked_bytes(text) {
        match byte {
            _ if in_string => in_strings += 1,
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    let mut room = Vec::<u8>::new();
    let has_room = room.try_reserve_exact((in_strings + deepest).saturating_mul(8)).is_ok();
    // Or the unused allocation would be optimised away, and always succeed.
    std::hint::black_box(room);
    has_room
}

impl<'a> Object<'a> {
    pub fn parse<T: Deserialize<'a>>(self) -> Result<T, InputError> {
        if !has_room_to_parse(self.text) {
            return Err(self.line(0).error("there is not enough memory for the strings or the nesting of this record"));
        }
        serde_json::from_str(self.text).map_err(|error| {
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            let cause = if error.is_eof() { "the record is cut short".into() } else { abridged(cause) };
            let cause = cause.replace("a tuple of size 2", "a cell, which is [x, y]");
            let column = error.column().saturating_sub(1);
            self.line(error.line().saturating_sub(1)).error_at(column..column + 1, cause)
        })
    }

    pub fn mentions(self, key: &str) -> bool {
        self.text.contains(&format!("\"{key}\""))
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
