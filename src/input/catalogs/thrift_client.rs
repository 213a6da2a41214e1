//! Calls a Thrift server over its binary protocol, and gives the answer as a tree of values.

use std::io::{BufReader, Write};

use thrift::protocol::{
    TBinaryInputProtocol, TBinaryOutputProtocol, TFieldIdentifier, TInputProtocol, TListIdentifier,
    TMessageIdentifier, TMessageType, TOutputProtocol, TType,
};
use thrift::{Error, ProtocolErrorKind, TConfiguration, new_protocol_error};

use crate::input::stores::http::Socket;

const LONGEST_ANSWER: u64 = 256 << 20;
const LONGEST_TEXT: usize = 16 << 20;
/// A value can take one byte on the wire and thirty in memory.
const MOST_VALUES: usize = 10_000_000;
const MOST_LEVELS: usize = 32;

/// Arguments and answers. Asking a value for what it is not gives nothing, as Thrift does for an unset field.
#[derive(Default)]
pub enum Value {
    Text(String),
    /// An answer's integers of every width.
    Number(i64),
    /// An argument's `i16`.
    Short(i16),
    List(Vec<Value>),
    Map(Vec<(Value, Value)>),
    /// The fields, by their numbers.
    Struct(Vec<(i16, Value)>),
    #[default]
    Other,
}

impl Value {
    pub fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }

    /// Numbers its fields from 1.
    pub fn record(fields: impl IntoIterator<Item = Self>) -> Self {
        Self::Struct((1..=i16::MAX).zip(fields).collect())
    }

    pub fn take(&mut self, field: i16) -> Self {
        let Self::Struct(fields) = self else {
            return Self::Other;
        };
        let found = fields.iter_mut().find(|(number, _)| *number == field);
        found.map_or(Self::Other, |(_, value)| std::mem::take(value))
    }

    pub fn into_text(self) -> String {
        match self {
            Self::Text(text) => text,
            _ => String::new(),
        }
    }

    pub fn into_number(self) -> i64 {
        match self {
            Self::Number(number) => number,
            _ => 0,
        }
    }

    pub fn into_list<T>(self, convert: impl FnMut(Self) -> T) -> Vec<T> {
        match self {
            Self::List(items) => items.into_iter().map(convert).collect(),
            _ => vec![],
        }
    }

    pub fn into_text_pairs(self) -> impl Iterator<Item = (String, String)> {
        let pairs = match self {
            Self::Map(pairs) => pairs,
            _ => vec![],
        };
        let pairs = pairs.into_iter();
        pairs.map(|(name, value)| (name.into_text(), value.into_text()))
    }

    fn wire_type(&self) -> TType {
        match self {
            Self::Text(_) => TType::String,
            Self::Number(_) => TType::I64,
            Self::Short(_) => TType::I16,
            Self::List(_) => TType::List,
            Self::Map(_) => TType::Map,
            Self::Struct(_) => TType::Struct,
            Self::Other => TType::Void,
        }
    }

    fn write(&self, out: &mut impl TOutputProtocol) -> thrift::Result<()> {
        match self {
            Self::Text(text) => out.write_string(text),
            Self::Short(number) => out.write_i16(*number),
            Self::List(items) => {
                let of_items = items.first().map_or(TType::String, Self::wire_type);
                out.write_list_begin(&TListIdentifier::new(of_items, items.len() as i32))?;
                items.iter().try_for_each(|item| item.write(out))
            }
            Self::Struct(fields) => {
                for (number, value) in fields {
                    out.write_field_begin(&TFieldIdentifier::new("", value.wire_type(), *number))?;
                    value.write(out)?;
                }
                out.write_field_stop()
            }
            Self::Number(_) | Self::Map(_) | Self::Other => unreachable!("no call takes one"),
        }
    }
}

/// Gives the struct whose field 0 is the result, and whose other fields are the exceptions that the method declares.
pub fn call(socket: &mut Socket, method: &str, arguments: &Value) -> thrift::Result<Value> {
    let mut message = vec![];
    let mut out = TBinaryOutputProtocol::new(&mut message, true);
    out.write_message_begin(&TMessageIdentifier::new(method, TMessageType::Call, 1))?;
    arguments.write(&mut out)?;
    socket.start_exchange(LONGEST_ANSWER);
    socket.write_all(&message)?;

    let limits = TConfiguration::builder().max_string_size(Some(LONGEST_TEXT));
    let mut reader = AnswerReader {
        input: TBinaryInputProtocol::with_config(BufReader::new(socket), true, limits.build()?),
        values: 0,
    };
    let head = reader.input.read_message_begin()?;
    if head.message_type == TMessageType::Exception {
        let error = Error::read_application_error_from_in_protocol(&mut reader.input)?;
        return Err(error.into());
    }
    if head.message_type != TMessageType::Reply || head.name != method {
        return Err(invalid("it answers another question"));
    }
    reader.read(TType::Struct, 0)
}

struct AnswerReader<Protocol> {
    input: Protocol,
    values: usize,
}

impl<Protocol: TInputProtocol> AnswerReader<Protocol> {
    fn read(&mut self, wire_type: TType, level: usize) -> thrift::Result<Value> {
        self.values += 1;
        if self.values > MOST_VALUES || level > MOST_LEVELS {
            return Err(invalid(
                "it has more than 10,000,000 values or 32 levels, which is the limit",
            ));
        }
        let level = level + 1;
        Ok(match wire_type {
            TType::String => Value::Text(self.input.read_string()?),
            TType::I32 => Value::Number(self.input.read_i32()?.into()),
            TType::I64 => Value::Number(self.input.read_i64()?),
            TType::List => {
                let list = self.input.read_list_begin()?;
                let items = (0..list.size).map(|_| self.read(list.element_type, level));
                Value::List(items.collect::<thrift::Result<_>>()?)
            }
            TType::Map => {
                let map = self.input.read_map_begin()?;
                let mut pairs = vec![];
                for _ in 0..map.size {
                    let name = self.read(map.key_type.unwrap_or(TType::Void), level)?;
                    let value = self.read(map.value_type.unwrap_or(TType::Void), level)?;
                    pairs.push((name, value));
                }
                Value::Map(pairs)
            }
            TType::Struct => {
                let mut fields = vec![];
                loop {
                    let field = self.input.read_field_begin()?;
                    if field.field_type == TType::Stop {
                        break Value::Struct(fields);
                    }
                    fields.push((field.id.unwrap_or(0), self.read(field.field_type, level)?));
                }
            }
            other => {
                self.input.skip(other)?;
                Value::Other
            }
        })
    }
}

fn invalid(why: &str) -> Error {
    new_protocol_error(ProtocolErrorKind::InvalidData, why)
}
