//! Turns a bound or a partition value, as Iceberg stores it, into the text that a snapshot keeps.
//!
//! Mirrors `Conversions.fromByteBuffer`.

use std::fmt;

use anyhow::{Context, Result};

use super::avro::Scalar;
use crate::listing::table_log::iceberg::ValueKind;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    /// Little-endian, in 1, 4 or 8 bytes. A column that was widened has both of the latter.
    Integer,
    /// Big-endian, in as many bytes as it needs.
    Decimal,
    Float,
    Text,
    Bytes,
}

pub enum StoredValue<'a> {
    Integer(i128),
    Float(f64),
    Text(&'a str),
    Bytes(&'a [u8]),
}

impl Encoding {
    pub fn of_type(name: &str) -> Self {
        match name {
            "boolean" | "int" | "long" | "date" => Self::Integer,
            "float" | "double" => Self::Float,
            "string" => Self::Text,
            _ if name.starts_with("time") => Self::Integer,
            _ if name.starts_with("decimal") => Self::Decimal,
            _ => Self::Bytes,
        }
    }

    /// For the partition values that a transform makes of such a column.
    pub fn after(self, transform: &str) -> Self {
        match transform.split('[').next() {
            Some("identity" | "truncate" | "void") => self,
            Some("bucket" | "year" | "month" | "day" | "hour") => Self::Integer,
            _ => Self::Bytes,
        }
    }

    pub fn kind(self) -> ValueKind {
        match self {
            Self::Integer | Self::Decimal => ValueKind::Integer,
            Self::Float => ValueKind::Float,
            Self::Text | Self::Bytes => ValueKind::Text,
        }
    }

    pub fn decode(self, bytes: &[u8]) -> Result<StoredValue<'_>> {
        let value = match self {
            Self::Integer => signed(bytes.iter().rev()),
            Self::Decimal => signed(bytes.iter()),
            Self::Float => match bytes.try_into() {
                Ok(four) => Some(f32::from_le_bytes(four).into()),
                Err(_) => bytes.try_into().ok().map(f64::from_le_bytes),
            }
            .map(StoredValue::Float),
            Self::Text => str::from_utf8(bytes).ok().map(StoredValue::Text),
            Self::Bytes => Some(StoredValue::Bytes(bytes)),
        };
        value.context("it has a value that does not fit its column's type")
    }

    /// A partition value is in Avro's own encoding.
    pub fn decode_scalar(self, scalar: Scalar<'_>) -> Result<Option<StoredValue<'_>>> {
        Ok(match scalar {
            Scalar::Null => None,
            Scalar::Integer(number) => Some(StoredValue::Integer(number.into())),
            Scalar::Float(number) => Some(StoredValue::Float(number)),
            Scalar::Bytes(bytes) => Some(self.decode(bytes)?),
        })
    }
}

/// Two's complement, from the highest byte down.
fn signed<'a>(mut bytes: impl Iterator<Item = &'a u8>) -> Option<StoredValue<'static>> {
    let mut number = i128::from(bytes.next()?.cast_signed());
    for &byte in bytes {
        if !(i128::MIN >> 8..=i128::MAX >> 8).contains(&number) {
            return None;
        }
        number = number << 8 | i128::from(byte);
    }
    Some(StoredValue::Integer(number))
}

impl fmt::Display for StoredValue<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Integer(number) => number.fmt(formatter),
            // This form has an exponent where the digits would be many.
            Self::Float(number) => write!(formatter, "{number:?}"),
            Self::Text(text) => formatter.write_str(text),
            Self::Bytes(bytes) => {
                for byte in *bytes {
                    write!(formatter, "{byte:02x}")?;
                }
                Ok(())
            }
        }
    }
}
