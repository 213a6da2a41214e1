//! Turns a bound or a partition value, as Iceberg stores it, into a value.
//!
//! Mirrors `Conversions.fromByteBuffer`.

use std::borrow::Cow;
use std::fmt::{self, Write};

use anyhow::{Context, Result};
use serde::de::{Deserialize, Deserializer, Visitor};

use super::model::ValueKind;
use crate::spark::sql::Value;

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

    pub fn decode(self, bytes: &[u8]) -> Result<Value<Cow<'_, str>>> {
        let value = match self {
            Self::Integer => signed(bytes.iter().rev()).map(Value::wide_integer),
            Self::Decimal => signed(bytes.iter()).map(Value::wide_integer),
            Self::Float => match bytes.try_into() {
                Ok(four) => Some(f32::from_le_bytes(four).into()),
                Err(_) => bytes.try_into().ok().map(f64::from_le_bytes),
            }
            .map(Value::Double),
            Self::Text => str::from_utf8(bytes)
                .ok()
                .map(|text| Value::String(text.into())),
            Self::Bytes => Some(Value::String(hexadecimal(bytes).into())),
        };
        value.context("it has a value that does not fit its column's type")
    }

    /// A partition value is in Avro's own encoding.
    pub fn decode_partition_value(self, stored: PartitionValue<'_>) -> Result<Value<Cow<'_, str>>> {
        Ok(match stored {
            PartitionValue::Null => Value::Null,
            PartitionValue::Integer(number) => Value::integer(number),
            PartitionValue::Float(number) => Value::Double(number),
            PartitionValue::Bytes(bytes) => self.decode(bytes)?,
        })
    }
}

/// Two's complement, from the highest byte down.
fn signed<'a>(mut bytes: impl Iterator<Item = &'a u8>) -> Option<i128> {
    let mut number = i128::from(bytes.next()?.cast_signed());
    for &byte in bytes {
        if !(i128::MIN >> 8..=i128::MAX >> 8).contains(&number) {
            return None;
        }
        number = number << 8 | i128::from(byte);
    }
    Some(number)
}

fn hexadecimal(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(2 * bytes.len());
    for byte in bytes {
        write!(text, "{byte:02x}").expect("a string takes any text");
    }
    text
}

/// A field of a file's partition, of whatever Avro type the manifest gives it.
#[derive(Clone, Copy)]
pub enum PartitionValue<'a> {
    Null,
    /// A boolean is 0 or 1.
    Integer(i64),
    Float(f64),
    Bytes(&'a [u8]),
}

impl<'de: 'a, 'a> Deserialize<'de> for PartitionValue<'a> {
    fn deserialize<D: Deserializer<'de>>(avro: D) -> Result<Self, D::Error> {
        avro.deserialize_any(PartitionValueVisitor)
    }
}

/// An untagged enum would do the same, but words an error for each variant that it tries, for each file.
struct PartitionValueVisitor;

impl<'de> Visitor<'de> for PartitionValueVisitor {
    type Value = PartitionValue<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a partition value")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(PartitionValue::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Self::Value, E> {
        Ok(PartitionValue::Integer(value.into()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(PartitionValue::Integer(number))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok(PartitionValue::Float(number))
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(PartitionValue::Bytes(text.as_bytes()))
    }

    fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
        Ok(PartitionValue::Bytes(bytes))
    }
}
