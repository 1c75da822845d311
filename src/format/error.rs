//! What is wrong with an input, and where.

use std::fmt;
use std::io;
use std::ops::Range;

use super::lines::Line;

/// Characters of the offending line that are shown on each side of the fault.
const CONTEXT: usize = 60;

/// Why an input could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The bytes could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The text is not in the format.
    #[error(transparent)]
    Input(#[from] InputError),
}

/// A fault in the text of an input. It displays as one line; [`report`](Self::report) shows more.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    line: u64,
    cause: String,
    /// Part of the line, and the columns of it that are at fault.
    excerpt: Option<(String, Range<usize>)>,
    hint: Option<String>,
}

impl InputError {
    /// A fault at a line that cannot be shown, such as the end of the input.
    pub(super) fn new(line: u64, cause: impl Into<String>) -> Self {
        Self(Box::new(Details { line, cause: cause.into(), excerpt: None, hint: None }))
    }

    /// A fault in the bytes `span` of `line`.
    pub(super) fn within(line: Line<'_>, span: Range<usize>, cause: impl Into<String>) -> Self {
        let boundary =
            |at: usize| (0..=at.min(line.text.len())).rfind(|&at| line.text.is_char_boundary(at)).unwrap_or(0);
        let (before, rest) = line.text.split_at(boundary(span.start));
        let shown_from = before.char_indices().rev().nth(CONTEXT - 1).map_or(0, |(at, _)| at);
        let mut text = String::from(if shown_from > 0 { "..." } else { "" });
        text.extend(before[shown_from..].chars().map(printable));
        let first = text.chars().count();
        let width = rest.char_indices().take(CONTEXT).take_while(|&(at, _)| at < span.len()).count();
        text.extend(rest.chars().take(2 * CONTEXT).map(printable));
        if rest.chars().nth(2 * CONTEXT).is_some() {
            text.push_str("...");
        }
        let mut error = Self::new(line.number, cause);
        error.0.excerpt = Some((text, first..first + width.max(1)));
        error
    }

    pub(super) fn with_hint(mut self, hint: Option<impl Into<String>>) -> Self {
        self.0.hint = hint.map(Into::into).or(self.0.hint);
        self
    }

    /// The number of the line at fault, from 1.
    pub fn line(&self) -> u64 {
        self.0.line
    }

    /// Several lines for a person: the file and line, the cause, the offending text and any hint.
    pub fn report(&self, file: &str) -> String {
        let Details { line, cause, excerpt, hint } = &*self.0;
        let cause: String = cause.chars().map(printable).collect();
        let mut report = format!("{file}:{line}: {cause}");
        let margin = " ".repeat(line.to_string().len());
        if let Some((text, span)) = excerpt {
            report += &format!("\n {line} | {text}\n {margin} | {}{}", " ".repeat(span.start), "^".repeat(span.len()));
        }
        if let Some(hint) = hint {
            report += &format!("\n {margin} = {hint}");
        }
        report
    }
}

/// Keeps the input's control characters away from the terminal, one column for one.
fn printable(character: char) -> char {
    match character {
        '\t' => ' ',
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}: {}", self.0.line, self.0.cause)
    }
}

impl std::error::Error for InputError {}
