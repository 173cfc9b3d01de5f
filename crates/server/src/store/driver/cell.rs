//! Values on their way to and from either database.

use std::str::FromStr;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::store::{Error, Result};
use manifestry_engine::model::{Attribution, Claims, Digest, DocumentKey, Name, Time};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cell {
    Null,
    Int(i64),
    Text(String),
    Bytes(Vec<u8>),
}

/// A row of cells from values of any type that converts to one.
macro_rules! cells {
    ($($value:expr),* $(,)?) => { vec![$($crate::store::driver::cell::Cell::from($value)),*] };
}
pub(crate) use cells;

macro_rules! convert {
    ($($type:ty: $value:ident => $cell:expr;)*) => {
        $(impl From<$type> for Cell {
            fn from($value: $type) -> Cell {
                $cell
            }
        })*
    };
}

convert! {
    bool: flag => Cell::Int(flag.into());
    u32: number => Cell::Int(number.into());
    u64: number => Cell::Int(number.try_into().unwrap_or(i64::MAX));
    usize: number => Cell::Int(number.try_into().unwrap_or(i64::MAX));
    String: text => Cell::Text(text);
    &str: text => Cell::Text(text.into());
    &Name: name => name.as_str().into();
    Digest: digest => digest.to_string().into();
    Time: time => time.to_string().into();
    Vec<u8>: bytes => Cell::Bytes(bytes);
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Cell {
        value.map_or(Cell::Null, Into::into)
    }
}

pub fn json(value: &impl Serialize) -> Cell {
    Cell::Text(json_text(value))
}

pub fn json_text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("stored types have only string keys")
}

/// The `namespace` column, which is empty rather than null so that it can be part of a key.
pub fn namespace(key: &DocumentKey) -> &str {
    key.namespace.as_ref().map_or("", Name::as_str)
}

/// The columns `kind`, `namespace` and `name`.
pub fn key(key: &DocumentKey) -> Vec<Cell> {
    cells![key.kind.as_str(), namespace(key), &key.name]
}

/// A result row, read from left to right.
pub struct Row(std::vec::IntoIter<Cell>);

impl Row {
    pub fn new(cells: Vec<Cell>) -> Row {
        Row(cells.into_iter())
    }

    /// The columns that have not been read.
    pub fn rest(&mut self) -> Vec<Cell> {
        self.0.by_ref().collect()
    }

    pub fn cells_mut(&mut self) -> &mut [Cell] {
        self.0.as_mut_slice()
    }

    /// Reads the next column with `read`, unless it is null.
    pub fn optional<T>(&mut self, read: impl FnOnce(&mut Row) -> Result<T>) -> Result<Option<T>> {
        if self.0.as_slice().first() == Some(&Cell::Null) {
            self.0.next();
            return Ok(None);
        }
        read(self).map(Some)
    }

    pub fn int<T: TryFrom<i64>>(&mut self) -> Result<T> {
        match self.0.next() {
            Some(Cell::Int(number)) => T::try_from(number).map_err(|_| expected("a number in range")),
            _ => Err(expected("a number")),
        }
    }

    pub fn flag(&mut self) -> Result<bool> {
        Ok(self.int::<i64>()? != 0)
    }

    pub fn text(&mut self) -> Result<String> {
        match self.0.next() {
            Some(Cell::Text(text)) => Ok(text),
            _ => Err(expected("text")),
        }
    }

    pub fn bytes(&mut self) -> Result<Vec<u8>> {
        match self.0.next() {
            Some(Cell::Bytes(bytes)) => Ok(bytes),
            _ => Err(expected("bytes")),
        }
    }

    pub fn parse<T: FromStr>(&mut self) -> Result<T> {
        self.text()?.parse().map_err(|_| expected(std::any::type_name::<T>()))
    }

    pub fn json<T: DeserializeOwned>(&mut self) -> Result<T> {
        serde_json::from_str(&self.text()?).map_err(|_| expected(std::any::type_name::<T>()))
    }

    pub fn name(&mut self) -> Result<Name> {
        Name::parse(&self.text()?).map_err(|_| expected("a name"))
    }

    /// Reads `kind`, `namespace` and `name`.
    pub fn key(&mut self) -> Result<DocumentKey> {
        let kind = self.parse()?;
        let namespace = Some(self.text()?).filter(|text| !text.is_empty());
        let namespace = namespace.map(|text| Name::parse(&text)).transpose().map_err(|_| expected("a namespace"))?;
        Ok(DocumentKey { kind, namespace, name: self.name()? })
    }

    /// Reads an event's `actor`, `message`, `author` and `source`.
    pub fn attribution(&mut self) -> Result<Attribution> {
        let actor = self.text()?;
        let mut claim = || self.optional(Row::text);
        Ok(Attribution {
            actor,
            claims: Claims { message: claim()?, author: claim()?, source: claim()?, withheld: false },
        })
    }
}

fn expected(what: &str) -> Error {
    Error::Corrupt(format!("a column should hold {what}"))
}
