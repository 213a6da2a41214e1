//! The `hash` of Spark SQL, which decides a value's bucket. Mirrors `Murmur3HashFunction` and `Murmur3_x86_32`.

use super::murmur3::{finalize, mix};
use crate::spark::sql::{DataType, TypedColumn, Value};

const SEED: u32 = 42;
/// A decimal of up to so many digits is hashed as a `long`.
const DIGITS_IN_LONG: u32 = 18;

/// `None` for a type whose values are not hashed as splitscope holds them.
pub fn spark_hash(value: &Value, column: &TypedColumn) -> Option<i32> {
    let bytes = match (value, column.data_type) {
        (Value::Null, _) => return Some(SEED.cast_signed()),
        (Value::Boolean(is_true), _) => i32::from(*is_true).to_le_bytes().to_vec(),
        (Value::Date(days), _) => days.to_le_bytes().to_vec(),
        (Value::Timestamp(micros), _) => micros.to_le_bytes().to_vec(),
        (Value::Exact(_), DataType::Integer { bits }) => {
            let width = bits.max(32) as usize / 8;
            value.as_integer()?.to_le_bytes()[..width].to_vec()
        }
        (Value::Exact(number), DataType::Decimal) => {
            let (precision, scale) = column.precision_and_scale()?;
            let digits = match scale.checked_sub(number.scale) {
                Some(missing) => number.digits.checked_mul(10_i128.pow(missing))?,
                None => number.digits / 10_i128.pow(number.scale - scale),
            };
            if precision <= DIGITS_IN_LONG {
                i64::try_from(digits).ok()?.to_le_bytes().to_vec()
            } else {
                shortest_bytes(digits)
            }
        }
        // Adding zero turns -0.0 into 0.0.
        (Value::Double(number), DataType::Float) => (*number as f32 + 0.0).to_le_bytes().to_vec(),
        (Value::Double(number), DataType::Double) => (number + 0.0).to_le_bytes().to_vec(),
        (Value::String(text), DataType::String) if !column.type_name.starts_with("char") => {
            text.as_bytes().to_vec()
        }
        _ => return None,
    };
    // Unlike the standard Murmur3, it mixes in each of the last bytes as a signed word.
    let (words, tail) = bytes.as_chunks();
    let words = words.iter().map(|&word| u32::from_le_bytes(word));
    let tail = tail
        .iter()
        .map(|&byte| i32::from(byte.cast_signed()).cast_unsigned());
    Some(finalize(words.chain(tail).fold(SEED, mix), bytes.len()).cast_signed())
}

/// Mirrors `BigInteger.toByteArray`.
fn shortest_bytes(number: i128) -> Vec<u8> {
    let sign_bits = number.leading_zeros().max(number.leading_ones()) as usize;
    number.to_be_bytes()[(sign_bits - 1) / 8..].to_vec()
}
