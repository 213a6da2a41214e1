//! The `hash` of Spark SQL, which decides a value's bucket. Mirrors `Murmur3HashFunction`.

use crate::spark::murmur3;
use crate::spark::sql::{DataType, TypedColumn, Value, hashed_bytes};

const SEED: u32 = 42;
/// A decimal of up to so many digits is hashed as a `long`.
const DIGITS_IN_LONG: u32 = 18;

/// `None` for a type whose values are not hashed as splitscope holds them.
pub fn spark_hash(value: &Value, column: &TypedColumn) -> Option<i32> {
    let bytes = match (value, column.data_type) {
        (Value::Null, _) => return Some(SEED.cast_signed()),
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
        _ if column.type_name.starts_with("char") => return None,
        _ => hashed_bytes(value, column.data_type)?,
    };
    Some(murmur3::spark_hash(&bytes, SEED).cast_signed())
}

/// Mirrors `BigInteger.toByteArray`.
fn shortest_bytes(number: i128) -> Vec<u8> {
    let sign_bits = number.leading_zeros().max(number.leading_ones()) as usize;
    number.to_be_bytes()[(sign_bits - 1) / 8..].to_vec()
}
