//! JSON lists, of which a reader refuses one as soon as it passes its limit.

use std::collections::BTreeMap;
use std::fmt;

use halfway_model::prelude::*;
use halfway_model::solving::Rows;
use halfway_model::{Cell, MapfPuzzle, PuzzleError};
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(expecting = "a cell, which is [x, y]")]
pub(super) struct Xy<Number = u16>(Number, Number);

#[derive(Serialize)]
pub(super) struct Short<T, const MAX: usize>(pub Vec<T>);

/// An object whose keys are kinds of piece, none of them twice.
#[derive(Serialize)]
pub(super) struct ByKind<T>(pub BTreeMap<char, T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for ByKind<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(BTreeMap::new()))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for ByKind<T> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object with a key for each kind")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some((kind, value)) = entries.next_entry::<char, T>()? {
            if !kind.is_ascii_alphanumeric() {
                return Err(de::Error::custom(PuzzleError::BadKind(kind)));
            }
            if self.0.insert(kind, value).is_some() {
                return Err(de::Error::custom(format!(
                    "the kind {kind:?} is given twice"
                )));
            }
        }
        Ok(self)
    }
}

/// An item for each piece.
pub(super) type Pieces<T> = Short<T, { MapfPuzzle::MAX_PIECES }>;

impl Pieces<Xy> {
    pub fn of(cells: &[Cell]) -> Self {
        Self(cells.iter().map(|cell| Xy(cell.x, cell.y)).collect())
    }

    pub fn cells(self) -> Vec<Cell> {
        self.0.into_iter().map(|Xy(x, y)| Cell::new(x, y)).collect()
    }
}

impl<'de, T: Deserialize<'de>, const MAX: usize> Deserialize<'de> for Short<T, MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Vec::new()))
    }
}

impl<'de, T: Deserialize<'de>, const MAX: usize> Visitor<'de> for Short<T, MAX> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element()? {
            if self.0.len() == MAX {
                let limit = if MAX == MapfPuzzle::MAX_PIECES {
                    "10000 pieces"
                } else {
                    "2048 x 2048 for a board"
                };
                return Err(de::Error::custom(format!(
                    "this list is past the limit of {limit}"
                )));
            }
            self.0.push(item);
        }
        Ok(self)
    }
}

/// Lists of `[x, y]`, read into their compact form and written from it.
pub(super) struct RowsField<R = Rows>(pub R);

impl Serialize for RowsField<&Rows> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct Row<'a>(&'a [Cell]);

        impl Serialize for Row<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_seq(self.0.iter().map(|cell| (cell.x, cell.y)))
            }
        }
        serializer.collect_seq(self.0.iter().map(Row))
    }
}

impl<'de> Deserialize<'de> for RowsField {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Rows::default()))
    }
}

impl<'de> Visitor<'de> for RowsField {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list of lists of [x, y]")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut rows: A) -> Result<Self, A::Error> {
        while let Some(row) = rows.next_element::<Pieces<Xy<i64>>>()? {
            self.0.try_reserve(row.0.len()).or(Err(de::Error::custom(
                "there is not enough memory for this plan",
            )))?;
            self.0
                .push(row.0.into_iter().map(|Xy(x, y)| Cell::clamped(x, y)));
        }
        Ok(self)
    }
}
