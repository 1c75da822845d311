//! What is wrong with an input, and where.

use std::ops::Range;
use std::{fmt, io};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::hint::{Dialect, Hint};
use super::lookalike::Format;

/// Bytes of the offending line that are kept on each side of the fault. Fewer are shown.
const CONTEXT: usize = 400;
/// A cause can quote a value of any length.
const MAX_CAUSE: usize = 1000;
const ENCODING_HINT: &str = "the likely cause is the file's encoding: save it as UTF-8, or as UTF-16 with a byte-order mark";

/// Why an input could not be read.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The bytes could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The text is not in the format.
    #[error(transparent)]
    Input(#[from] InputError),
}

halfway_search::debug_as_display!(ReadError);

/// A fault in the text of an input. It displays as one line, with its hints under `{:#}`;
/// [`report`](Self::report) shows more.
#[derive(Clone, PartialEq, Eq)]
pub struct InputError(Box<Details>);

halfway_search::debug_as_display!(InputError);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    line: u64,
    cause: String,
    /// Part of the line, and the bytes of it that are at fault.
    excerpt: Option<(String, Range<usize>)>,
    hints: Vec<Hint>,
}

impl InputError {
    /// A fault at a line that is not shown, such as the end of the input.
    pub(super) fn new(line: u64, cause: impl Into<String>) -> Self {
        let cause = cause
            .into()
            .chars()
            .take(MAX_CAUSE)
            .map(printable)
            .collect();
        Self(Box::new(Details {
            line,
            cause,
            excerpt: None,
            hints: Vec::new(),
        }))
    }

    /// Shows the line's `text`, in which the bytes `span` are at fault.
    pub(super) fn showing(mut self, text: &str, span: Range<usize>) -> Self {
        let start = text.floor_char_boundary(span.start);
        let end = text.ceil_char_boundary(span.end.clamp(start + 1, start + CONTEXT));
        let (from, to) = (
            text.floor_char_boundary(start.saturating_sub(CONTEXT)),
            text.floor_char_boundary(end + CONTEXT),
        );
        let [before, fault, after] = [from..start, start..end, end..to]
            .map(|part| String::from_iter(text[part].chars().map(printable)));
        self.0.excerpt = Some((
            format!("{before}{fault}{after}"),
            before.len()..before.len() + fault.len(),
        ));
        self.suspecting(&text[from..to])
    }

    /// Blames the encoding if `text` shows signs of it.
    pub(super) fn suspecting(self, text: &str) -> Self {
        // The first stands for bytes that are not UTF-8, and UTF-16 without its mark is full of the second.
        let is_spoilt = text.contains([char::REPLACEMENT_CHARACTER, '\0']);
        let is_news = !self.0.hints.contains(&ENCODING_HINT.into());
        self.with_hint((is_spoilt && is_news).then_some(ENCODING_HINT))
    }

    pub(super) fn with_hint(mut self, hint: Option<impl Into<Hint>>) -> Self {
        self.0.hints.extend(hint.map(Into::into));
        self
    }

    /// Says what the file is, if its `opening` shows that it is not in the `expected` format.
    pub(super) fn mistaken(self, expected: Format, opening: &str) -> Self {
        match Format::of_opening(opening).filter(|&format| format != expected) {
            Some(Format::Foreign(noun)) => {
                let cause = format!("this looks like {noun}, which halfway does not read");
                Self::new(1, cause)
            }
            format => self.with_hint(format.map(Hint::Lookalike)),
        }
    }

    pub(super) fn cause(&self) -> &str {
        &self.0.cause
    }

    /// The number of the line at fault, from 1.
    pub fn line(&self) -> u64 {
        self.0.line
    }

    /// Several lines for a person: the file and line, the cause, the offending text and any hint.
    pub fn report(&self, file: &str) -> String {
        self.report_in(file, &Dialect::COMMAND)
    }
}

/// What a front end also asks of it.
#[easy_ext::ext(InputErrorExt)]
pub impl InputError {
    /// The same, with hints in another program's words.
    fn report_in(&self, file: &str, dialect: &Dialect) -> String {
        let Details {
            line,
            cause,
            excerpt,
            hints,
        } = &*self.0;
        let snippet = excerpt.iter().map(|(text, span)| {
            Snippet::source(text)
                .line_start(*line as usize)
                .annotation(AnnotationKind::Primary.span(span.clone()))
        });
        let report = Group::with_title(
            Level::ERROR
                .no_name()
                .primary_title(format!("{file}:{line}: {cause}")),
        )
        .elements(snippet)
        .elements(
            hints
                .iter()
                .map(|hint| Level::HELP.message(hint.worded(dialect))),
        );
        Renderer::plain().render(&[report])
    }
}

/// Keeps the input's control characters away from the terminal.
fn printable(character: char) -> char {
    match character {
        '\t' => ' ',
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}: {}", self.0.line, self.0.cause)?;
        let hints = if formatter.alternate() {
            &self.0.hints[..]
        } else {
            &[]
        };
        hints
            .iter()
            .try_for_each(|hint| write!(formatter, "; {}", hint.worded(&Dialect::COMMAND)))
    }
}

impl std::error::Error for InputError {}
