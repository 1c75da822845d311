//! Bytes to lines of text: the one place that knows encodings and line ends.
//!
//! Nothing is trimmed, since a space can be a cell. No read is made while a whole line is in hand,
//! so a reader can answer a case that is typed or piped before more input exists.

use std::io::{self, Read};
use std::ops::Range;

use super::{InputError, ReadError};

const READ_SIZE: usize = 64 << 10;

/// The longest line that a reader takes, and what the limit is called.
#[derive(Clone, Copy)]
pub(super) struct LineLimit {
    pub bytes: usize,
    pub name: &'static str,
}

pub(super) const PUZZLE_LINE: LineLimit = LineLimit { bytes: 1 << 20, name: "1 MiB for one line of a puzzle file" };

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
        InputError::within(self, span, cause)
    }

    /// An error that points at the whole line.
    pub fn error(self, cause: impl Into<String>) -> InputError {
        self.error_at(0..self.text.len(), cause)
    }

    pub fn to_kept(self) -> KeptLine {
        KeptLine { number: self.number, text: self.text.to_owned() }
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
        Line { number: self.number, text: &self.text }
    }

    pub fn copy_from(&mut self, line: Line<'_>) {
        self.number = line.number;
        line.text.clone_into(&mut self.text);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    /// UTF-8. A line that is not valid UTF-8 is read as Latin-1.
    Bytes,
    Utf16 {
        big_endian: bool,
    },
}

pub(super) struct Lines<R> {
    input: R,
    limit: LineLimit,
    /// Unknown until two bytes have come.
    encoding: Option<Encoding>,
    /// Bytes read but not yet decoded are `raw[..undecoded]`.
    raw: Vec<u8>,
    undecoded: usize,
    /// Decoded bytes; those before `consumed` have been returned.
    text: Vec<u8>,
    consumed: usize,
    /// The last line, where it needed mending.
    mended: String,
    after_carriage_return: bool,
    ended: bool,
    number: u64,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R, limit: LineLimit) -> Self {
        Self {
            input,
            limit,
            encoding: None,
            raw: vec![0; READ_SIZE],
            undecoded: 0,
            text: Vec::new(),
            consumed: 0,
            mended: String::new(),
            after_carriage_return: false,
            ended: false,
            number: 0,
        }
    }

    /// The number of the last line returned.
    pub fn number(&self) -> u64 {
        self.number
    }

    pub fn next(&mut self) -> Result<Option<Line<'_>>, ReadError> {
        let Some(span) = self.next_span()? else { return Ok(None) };
        self.number += 1;
        let bytes = &self.text[span];
        let text = match std::str::from_utf8(bytes) {
            Ok(text) if text.is_ascii() => text,
            decoded => {
                self.mended.clear();
                self.mended.try_reserve(bytes.len()).map_err(io::Error::other)?;
                match decoded {
                    Ok(text) => self.mended.extend(text.trim_start_matches('\u{feff}').chars().map(plain_space)),
                    Err(_) => self.mended.extend(bytes.iter().map(|&byte| plain_space(byte.into()))),
                }
                &self.mended
            }
        };
        // DOS editors end a file with Ctrl-Z.
        Ok(Some(Line { number: self.number, text: text.strip_suffix('\x1a').unwrap_or(text) }))
    }

    fn next_span(&mut self) -> Result<Option<Range<usize>>, ReadError> {
        let mut searched = 0;
        loop {
            if self.after_carriage_return && self.consumed < self.text.len() {
                self.after_carriage_return = false;
                self.consumed += usize::from(self.text[self.consumed] == b'\n');
            }
            let (start, pending) = (self.consumed, &self.text[self.consumed..]);
            let line_end = memchr::memchr2(b'\n', b'\r', &pending[searched..]).map(|offset| searched + offset);
            searched = line_end.unwrap_or(pending.len());
            if searched > self.limit.bytes {
                let beginning = String::from_utf8_lossy(&pending[..searched.min(512)]);
                let line = Line { number: self.number + 1, text: &beginning };
                return Err(line.error(format!("this line is past the limit of {}", self.limit.name)).into());
            }
            if line_end.is_some() || (self.ended && searched > 0) {
                self.after_carriage_return = pending.get(searched) == Some(&b'\r');
                self.consumed = self.text.len().min(start + searched + 1);
                return Ok(Some(start..start + searched));
            }
            if self.ended {
                return Ok(None);
            }
            self.read_more()?;
        }
    }

    fn read_more(&mut self) -> io::Result<()> {
        self.text.drain(..std::mem::take(&mut self.consumed));
        let count = match self.input.read(&mut self.raw[self.undecoded..]) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            result => result?,
        };
        self.ended = count == 0;
        self.undecoded += count;
        let raw = &self.raw[..self.undecoded];
        if self.encoding.is_none() && (raw.len() >= 2 || self.ended) {
            self.encoding = Some(match raw {
                [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => Encoding::Utf16 { big_endian: false },
                [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => Encoding::Utf16 { big_endian: true },
                _ => Encoding::Bytes,
            });
        }
        // Grown by quarters: doubling a line near its limit would ask for twice the limit.
        if self.text.capacity() - self.text.len() < 2 * raw.len() {
            self.text.try_reserve_exact((2 * raw.len()).max(self.text.len() / 4)).map_err(io::Error::other)?;
        }
        let decoded = match self.encoding {
            None => 0,
            Some(Encoding::Bytes) => {
                self.text.extend_from_slice(raw);
                raw.len()
            }
            Some(Encoding::Utf16 { big_endian }) => decode_utf16(raw, big_endian, self.ended, &mut self.text),
        };
        self.raw.copy_within(decoded..self.undecoded, 0);
        self.undecoded -= decoded;
        Ok(())
    }
}

/// Appends `raw` to `text` as UTF-8. Returns the bytes used: a character cut in two waits for more.
fn decode_utf16(raw: &[u8], big_endian: bool, ended: bool, text: &mut Vec<u8>) -> usize {
    let unit = |&pair: &[u8; 2]| if big_endian { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) };
    let (mut pairs, odd_byte) = raw.as_chunks();
    if let [whole @ .., last] = pairs
        && !ended
        && (0xd800..0xdc00).contains(&unit(last))
    {
        pairs = whole;
    }
    let cut_short = (ended && !odd_byte.is_empty()).then_some(char::REPLACEMENT_CHARACTER);
    let characters = char::decode_utf16(pairs.iter().map(unit)).map(|unit| unit.unwrap_or(char::REPLACEMENT_CHARACTER));
    for character in characters.chain(cut_short) {
        text.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
    }
    2 * pairs.len()
}

/// Web pages and word processors put these in place of spaces.
fn plain_space(character: char) -> char {
    if matches!(character, '\u{a0}' | '\u{2007}' | '\u{202f}') { ' ' } else { character }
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
            for (mark, last) in [("", ""), ("\u{feff}", line_end)] {
                let text = format!("{mark}a\u{a0}b {line_end}{line_end} \u{1f47b}{last}");
                let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
                for bytes in [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
                    assert_eq!(all_lines(&bytes[..]), ["a b ", "", " \u{1f47b}"]);
                    assert_eq!(all_lines(Trickle(&bytes)), ["a b ", "", " \u{1f47b}"]);
                }
            }
        }
    }

    #[test]
    fn latin_1_non_breaking_spaces_are_spaces() {
        assert_eq!(all_lines(&b"#\xa0#\n"[..]), ["# #"]);
    }

    #[test]
    fn an_endless_line_is_refused_at_the_limit() {
        let error = Lines::new(io::repeat(b'#'), PUZZLE_LINE).next().err().unwrap();
        assert_eq!(error.to_string(), "line 1: this line is past the limit of 1 MiB for one line of a puzzle file");
    }
}
