//! The `source` and the `stats` of a record: notes on a run, which no reader depends on.

use serde_json::value::RawValue;
use serde_json::{Map, Value};

/// A longer note is none of this crate's, and is passed over.
const MAX_NOTE_BYTES: usize = 4 << 20;

pub(super) fn read_note(note: Option<&RawValue>) -> Map<String, Value> {
    let note = note.filter(|note| note.get().len() <= MAX_NOTE_BYTES);
    note.and_then(|note| serde_json::from_str(note.get()).ok())
        .unwrap_or_default()
}

/// Where a puzzle came from.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// As pairs of a role and a name.
    pub files: Vec<(String, String)>,
    /// Of the pieces, if the input gave them.
    pub names: Vec<String>,
}

impl Source {
    pub(super) fn read(note: Option<&RawValue>) -> Self {
        let mut note = read_note(note);
        let names = (note.remove("names")).and_then(|names| serde_json::from_value(names).ok());
        let file = |(role, name): (String, Value)| Some((role, name.as_str()?.into()));
        Self {
            files: note.into_iter().filter_map(file).collect(),
            names: names.unwrap_or_default(),
        }
    }
}
