//! Walks the YAML parser's events, so that a map of a million obstacles is never held as a tree.
//!
//! Serde's derives over this parser would be shorter, but they add a tenth to the time of a release build.

use std::borrow::Cow;
use std::collections::HashMap;

use granit_parser::{Event, Marker, Parser, ScalarStyle, StrInput};

use crate::format::InputError;
use crate::format::passage::Passage;

/// Two numbers, and where they stand.
pub(super) type Pair = ([i64; 2], Marker);

pub(super) struct Cursor<'a> {
    text: Passage<'a>,
    parser: Parser<'a, StrInput<'a>>,
    /// The next event, and where it stands.
    event: Event<'a>,
    pub place: Marker,
    /// By anchor. Python writes an alias wherever it has used one list twice.
    pairs: HashMap<usize, [i64; 2]>,
}

impl<'a> Cursor<'a> {
    /// A cursor at the first document's value.
    pub fn new(text: Passage<'a>) -> Result<Self, InputError> {
        let mut parser = Parser::new_from_str(text.text);
        let (event, _) = parser
            .next_event()
            .and_then(Result::ok)
            .ok_or_else(|| text.error(0..1, "this is not YAML"))?;
        let mut cursor = Self {
            text,
            parser,
            event,
            place: Marker::default(),
            pairs: HashMap::new(),
        };
        while matches!(
            cursor.event,
            Event::StreamStart { .. } | Event::DocumentStart { .. }
        ) {
            cursor.take()?;
        }
        Ok(cursor)
    }

    pub fn error_at(&self, place: Marker, cause: impl Into<String>) -> InputError {
        let line = self
            .text
            .lines()
            .take(place.line())
            .last()
            .unwrap_or(self.text.opening());
        let at = line
            .text
            .char_indices()
            .nth(place.col())
            .map_or(0, |(at, _)| at);
        line.error_at(at..at + 1, cause)
    }

    /// Calls `read` with each key, for it to take the value.
    pub fn keys(
        &mut self,
        mut read: impl FnMut(&mut Self, &str) -> Result<(), InputError>,
    ) -> Result<(), InputError> {
        self.expect(
            matches!(self.event, Event::MappingStart { .. }),
            "keys with values",
        )?;
        let mut seen = std::collections::HashSet::new();
        while !matches!(self.event, Event::MappingEnd { .. }) {
            let (place, key) = (self.place, self.string()?);
            if key == "<<" || !seen.insert(key.clone()) {
                let fault = if key == "<<" {
                    "merges others in, which is not supported"
                } else {
                    "is given twice"
                };
                return Err(self.error_at(place, format!("the key `{key:.80}` {fault}")));
            }
            read(self, &key)?;
        }
        self.take().map(drop)
    }

    /// Calls `read` to take each item of a list, which may be left empty.
    pub fn items(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Result<(), InputError>,
    ) -> Result<(), InputError> {
        let is_null = |value: &str| ["", "~", "null", "Null", "NULL"].contains(&value);
        if !matches!(&self.event, Event::Scalar { value, style: ScalarStyle::Plain { .. }, .. } if is_null(value))
        {
            self.expect(matches!(self.event, Event::SequenceStart { .. }), "a list")?;
            while !matches!(self.event, Event::SequenceEnd { .. }) {
                read(self)?;
            }
        }
        self.take().map(drop)
    }

    pub fn pair(&mut self) -> Result<Pair, InputError> {
        const EXPECTED: &str = "two whole numbers, such as [3, 0]";
        let place = self.place;
        let pair = match self.take()? {
            Event::Alias { anchor_id, .. } => self.pairs.get(&anchor_id).copied(),
            Event::SequenceStart { anchor_id, .. } => {
                match [self.take()?, self.take()?, self.take()?] {
                    [
                        Event::Scalar { value: x, .. },
                        Event::Scalar { value: y, .. },
                        Event::SequenceEnd { .. },
                    ] => {
                        let pair = x.parse().ok().zip(y.parse().ok()).map(<[i64; 2]>::from);
                        self.pairs
                            .extend(pair.filter(|_| anchor_id > 0).map(|pair| (anchor_id, pair)));
                        pair
                    }
                    _ => None,
                }
            }
            _ => None,
        };
        Ok((
            pair.ok_or_else(|| self.error_at(place, format!("expected {EXPECTED}")))?,
            place,
        ))
    }

    pub fn string(&mut self) -> Result<Cow<'a, str>, InputError> {
        let place = self.place;
        match self.take()? {
            Event::Scalar { value, .. } => Ok(value),
            _ => Err(self.error_at(place, "expected a name")),
        }
    }

    /// Passes over a value of any kind.
    pub fn skip(&mut self) -> Result<(), InputError> {
        let mut depth = 0;
        loop {
            match self.take()? {
                Event::SequenceStart { .. } | Event::MappingStart { .. } => depth += 1,
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => depth -= 1,
                _ => {}
            }
            if depth <= 0 {
                return Ok(());
            }
        }
    }

    /// Checks that no other document follows.
    pub fn finish(&mut self) -> Result<(), InputError> {
        self.take()?;
        self.expect(
            matches!(self.event, Event::StreamEnd { .. }),
            "one document, but here is another",
        )
    }

    fn expect(&mut self, is_expected: bool, what: &str) -> Result<(), InputError> {
        if is_expected {
            self.take().map(drop)
        } else {
            Err(self.error_at(self.place, format!("expected {what}")))
        }
    }

    fn take(&mut self) -> Result<Event<'a>, InputError> {
        let Some(next) = self.parser.next_event() else {
            return Ok(self.event.clone());
        };
        let (event, span) = next.map_err(|error| {
            self.error_at(
                *error.marker(),
                format!("this is not YAML: {}", error.info()),
            )
        })?;
        self.place = span.start;
        Ok(std::mem::replace(&mut self.event, event))
    }
}
