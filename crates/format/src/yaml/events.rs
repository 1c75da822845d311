//! The YAML parser's events, with aliases expanded on demand and all that is kept counted.

use std::borrow::Cow;
use std::ops::Range;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, StrInput};

use crate::room::Room;

/// An anchor's name in the parser's tree, and its entry here.
const ANCHOR_BYTES: usize = 128;
/// Aliases may repeat this many events, which is enough for the most agents to share a few dozen each.
const MAX_REPEATS: usize = 1 << 24;

#[derive(Clone, PartialEq)]
pub(super) enum Token<'a> {
    Text(Cow<'a, str>),
    /// Nothing, `~` or `null`, as it is written.
    Null(Cow<'a, str>),
    ListStart,
    KeysStart,
    /// Of a list, of keys or of a document.
    End,
    Alias(usize),
    DocumentStart,
    StreamEnd,
}

/// A line from 1, and a character within it from 0.
#[derive(Clone, Copy, Default)]
pub(super) struct Place(pub u32, pub u32);

/// The place and the cause.
pub(super) type Failure = (Place, String);

#[derive(Clone)]
pub(super) struct Item<'a> {
    pub token: Token<'a>,
    pub place: Place,
    /// That of the value which begins here; 0 for none.
    pub anchor: usize,
}

#[derive(Clone, Default)]
struct Anchored {
    /// In `Events::kept`. Empty until the value has ended, so that no alias can expand within itself.
    items: Range<usize>,
    is_used: bool,
}

pub(super) struct Events<'a> {
    parser: Parser<'a, StrInput<'a>>,
    pub room: Room,
    /// The items of all values that have an anchor.
    kept: Vec<Item<'a>>,
    /// By anchor, which the parser numbers from 1.
    anchored: Vec<Anchored>,
    /// For each list or set of keys that is open, its anchor and its start in `kept`.
    open: Vec<(usize, usize)>,
    /// What is left of each alias that is being expanded, the innermost last.
    repeating: Vec<Range<usize>>,
    repeats: usize,
}

impl<'a> Events<'a> {
    pub fn new(text: &'a str, room: Room) -> Self {
        Self {
            parser: Parser::new_from_str(text),
            room,
            kept: Vec::new(),
            anchored: Vec::new(),
            open: Vec::new(),
            repeating: Vec::new(),
            repeats: 0,
        }
    }

    pub fn next(&mut self) -> Result<Item<'a>, Failure> {
        while let Some(rest) = self.repeating.last_mut() {
            match rest.next() {
                Some(index) => return Ok(self.kept[index].clone()),
                None => _ = self.repeating.pop(),
            }
        }
        let item = self.parse()?;
        self.keep(&item).map_err(|cause| (item.place, cause))?;
        Ok(item)
    }

    /// Has the value of `anchor` come next.
    pub fn expand(&mut self, anchor: usize) -> Result<(), &'static str> {
        let value = (self.anchored.get_mut(anchor)).filter(|value| !value.items.is_empty());
        let value = value.ok_or("this alias stands within the value that it names")?;
        value.is_used = true;
        self.repeats += value.items.len();
        if self.repeats > MAX_REPEATS {
            return Err("here the aliases are past the limit of 16 million repeated values");
        }
        self.repeating.push(value.items.clone());
        Ok(())
    }

    pub fn was_expanded(&self, anchor: usize) -> bool {
        self.anchored.get(anchor).is_some_and(|value| value.is_used)
    }

    fn parse(&mut self) -> Result<Item<'a>, Failure> {
        let place_of = |at: &granit_parser::Marker| Place(at.line() as u32, at.col() as u32);
        loop {
            let (event, span) = match self.parser.next_event() {
                None => (None, None),
                Some(Ok((event, span))) => (Some(event), Some(span)),
                Some(Err(error)) => {
                    let cause = match error.kind() {
                        ErrorKind::RecursionLimitExceeded => {
                            "here the nesting is past the limit of 255 levels".into()
                        }
                        _ => format!("this is not YAML: {}", error.info()),
                    };
                    return Err((place_of(error.marker()), cause));
                }
            };
            let anchor = event.as_ref().and_then(Event::anchor_id).unwrap_or(0);
            let token = match event {
                Some(Event::Scalar {
                    value,
                    style: ScalarStyle::Plain { .. },
                    ..
                }) if ["", "~", "null", "Null", "NULL"].contains(&&*value) => Token::Null(value),
                Some(Event::Scalar { value, .. }) => Token::Text(value),
                Some(Event::SequenceStart { .. }) => Token::ListStart,
                Some(Event::MappingStart { .. }) => Token::KeysStart,
                Some(Event::Alias { anchor_id, .. }) => Token::Alias(anchor_id),
                Some(Event::DocumentStart { .. }) => Token::DocumentStart,
                Some(
                    Event::SequenceEnd { .. }
                    | Event::MappingEnd { .. }
                    | Event::DocumentEnd { .. },
                ) => Token::End,
                Some(Event::StreamEnd { .. }) | None => Token::StreamEnd,
                Some(_) => continue,
            };
            let place = span.map(|span| place_of(&span.start)).unwrap_or_default();
            return Ok(Item {
                token,
                place,
                anchor,
            });
        }
    }

    /// Keeps `item` if it is part of a value with an anchor.
    fn keep(&mut self, item: &Item<'a>) -> Result<(), String> {
        let start = self.kept.len();
        if item.anchor > 0 {
            self.room.take(ANCHOR_BYTES)?;
            let anchors = self.anchored.len().max(item.anchor + 1);
            self.anchored.resize(anchors, Anchored::default());
        }
        if item.anchor > 0 || self.open.iter().any(|&(anchor, _)| anchor > 0) {
            let text = match &item.token {
                Token::Text(Cow::Owned(text)) => text.len() + 32,
                _ => 0,
            };
            self.room.take(size_of::<Item<'_>>() + text)?;
            self.kept.push(item.clone());
        }
        let ended = match item.token {
            Token::ListStart | Token::KeysStart => {
                self.open.push((item.anchor, start));
                None
            }
            Token::End => self.open.pop(),
            _ => Some((item.anchor, start)),
        };
        if let Some((anchor @ 1.., start)) = ended {
            self.anchored[anchor].items = start..self.kept.len();
        }
        Ok(())
    }
}
