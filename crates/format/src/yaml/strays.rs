//! Passes over what an instance does not use, and notices obstacles there, which a plan would go through.

use super::cursor::Cursor;
use super::events::{Place, Token};
use crate::InputError;

/// A key this many edits from `obstacles` is taken for a misspelling.
const MAX_EDITS: usize = 2;

/// Keys that hold obstacles and were passed over, each with the anchors by which its value may yet be used.
#[derive(Default)]
pub(super) struct Strays(Vec<(String, Place, Vec<usize>)>);

impl Strays {
    /// Passes over the value of the unknown `key`, with a warning.
    pub fn pass_unknown(&mut self, cursor: &mut Cursor<'_>, key: &str) -> Result<(), InputError> {
        cursor.warn_of_key(key);
        self.pass_entry(cursor, key, cursor.key_place, &mut Vec::new())
            .map(drop)
    }

    pub fn pass(&mut self, cursor: &mut Cursor<'_>) -> Result<(), InputError> {
        self.pass_value(cursor, &mut Vec::new()).map(drop)
    }

    /// Refuses the first that no alias has brought to its right place.
    pub fn refuse(&self, cursor: &Cursor<'_>) -> Result<(), InputError> {
        let is_used = |&anchor: &usize| cursor.events.was_expanded(anchor);
        let Some((key, place, _)) = (self.0.iter()).find(|it| !it.2.iter().any(is_used)) else {
            return Ok(());
        };
        let lowered = key.to_lowercase();
        let (fault, hint) = if lowered.contains("dynamic") || lowered.contains("moving") {
            (
                "holds obstacles that move, which halfway does not plan round",
                "remove it to plan without them",
            )
        } else {
            (
                "is not read here, so a plan could go through its obstacles",
                "obstacles belong in one list, `obstacles`, inside `map`",
            )
        };
        let error = cursor.error_at(*place, format!("the key `{key:.80}` {fault}"));
        Err(error.with_hint(Some(hint)))
    }

    /// `anchors` are those of the values that this one is part of.
    fn pass_entry(
        &mut self,
        cursor: &mut Cursor<'_>,
        key: &str,
        place: Place,
        anchors: &mut Vec<usize>,
    ) -> Result<bool, InputError> {
        let own_anchor = cursor.next.anchor;
        // A count or a density is no obstacle.
        let is_number = matches!(&cursor.next.token, Token::Text(it) if it.parse::<f64>().is_ok());
        let is_filled = self.pass_value(cursor, anchors)?;
        if is_filled && !is_number && names_obstacles(key) {
            let anchors = Vec::from_iter(anchors.iter().copied().chain([own_anchor]));
            cursor.claim(128 + key.len() + size_of_val(&*anchors))?;
            self.0.push((key.into(), place, anchors));
        }
        Ok(is_filled)
    }

    /// Returns whether the value holds anything. The parser limits how deep this goes.
    fn pass_value(
        &mut self,
        cursor: &mut Cursor<'_>,
        anchors: &mut Vec<usize>,
    ) -> Result<bool, InputError> {
        let anchor = cursor.next.anchor;
        let has_keys = match cursor.take()? {
            Token::KeysStart => true,
            Token::ListStart => false,
            token => return Ok(!matches!(token, Token::Null(_))),
        };
        anchors.push(anchor);
        let mut is_filled = false;
        while !matches!(cursor.next.token, Token::End | Token::StreamEnd) {
            is_filled |= match cursor.next.token {
                Token::Text(_) if has_keys => {
                    let (place, key) = (cursor.next.place, cursor.string()?);
                    self.pass_entry(cursor, &key, place, anchors)?
                }
                _ if has_keys => cursor
                    .skip()
                    .and_then(|()| self.pass_value(cursor, anchors))?,
                _ => self.pass_value(cursor, anchors)?,
            };
        }
        anchors.pop();
        cursor.take().map(|_| is_filled)
    }
}

fn names_obstacles(key: &str) -> bool {
    let is_near =
        |word: &str| word.len() < 16 && strsim::osa_distance(word, "obstacles") <= MAX_EDITS;
    let key = key.to_lowercase();
    key.contains("obstacle") || key.split(['_', '-', ' ', '.']).any(is_near)
}
