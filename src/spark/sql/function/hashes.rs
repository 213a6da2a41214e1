//! The hashes by which jobs share out keys, as in `pmod(hash(key), 4) = 0`.

use super::{Call, Outcome, unsupported};
use crate::spark::murmur3::spark_hash;
use crate::spark::sql::value::{DataType, Value};

const SEED: u32 = 42;

/// Each argument's hash is the seed of the next, and a null changes nothing. Mirrors `Murmur3Hash`.
pub fn murmur3(call: &Call) -> Outcome {
    let mut hash = SEED;
    for (place, &data_type) in call.types.arguments.iter().enumerate() {
        let bytes = match (call.evaluate(place)?, data_type) {
            (Value::Null, _) => continue,
            (Value::Exact(number), DataType::BIGINT) => {
                (number.digits as i64).to_le_bytes().to_vec()
            }
            (Value::Exact(number), DataType::Integer { .. }) => {
                (number.digits as i32).to_le_bytes().to_vec()
            }
            (Value::Boolean(is_true), _) => i32::from(is_true).to_le_bytes().to_vec(),
            (Value::Date(days), _) => days.to_le_bytes().to_vec(),
            (Value::Timestamp(instant), _) => instant.to_le_bytes().to_vec(),
            (Value::String(text), _) => text.into_bytes(),
            _ => return Err(unsupported(format!("hash of a {}", data_type.name()))),
        };
        hash = spark_hash(&bytes, hash);
    }
    Ok(Value::integer((hash as i32).into()))
}

pub fn crc32(call: &Call) -> Outcome {
    let mut crc = flate2::Crc::new();
    crc.update(call.text(0)?.as_bytes());
    Ok(Value::integer(crc.sum().into()))
}
