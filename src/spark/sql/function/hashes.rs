//! The hashes by which jobs share out keys, as in `pmod(hash(key), 4) = 0`.

use super::{Call, Outcome, unsupported};
use crate::spark::murmur3::spark_hash;
use crate::spark::sql::value::{DataType, Value};

const SEED: u32 = 42;

/// Each argument's hash is the seed of the next, and a null changes nothing. Mirrors `Murmur3Hash`.
pub fn murmur3(call: &Call) -> Outcome {
    let mut hash = SEED;
    for (place, &data_type) in call.types.arguments.iter().enumerate() {
        let value = call.evaluate(place)?;
        if value.is_null() {
            continue;
        }
        let bytes = hashed_bytes(&value, data_type);
        let bytes = bytes.ok_or_else(|| unsupported(format!("hash of a {}", data_type.name())))?;
        hash = spark_hash(&bytes, hash);
    }
    Ok(Value::integer((hash as i32).into()))
}

/// What Spark hashes of a value. `None` for a decimal, which goes by its precision, and for rarer types.
pub fn hashed_bytes(value: &Value, data_type: DataType) -> Option<Vec<u8>> {
    Some(match (value, data_type) {
        (Value::Boolean(is_true), _) => i32::from(*is_true).to_le_bytes().to_vec(),
        (Value::Date(days), _) => days.to_le_bytes().to_vec(),
        (Value::Timestamp(micros), _) => micros.to_le_bytes().to_vec(),
        (Value::Exact(_), DataType::Integer { bits }) => {
            let width = bits.max(32) as usize / 8;
            value.as_integer()?.to_le_bytes()[..width].to_vec()
        }
        // Adding zero turns -0.0 into 0.0.
        (Value::Double(number), DataType::Float) => (*number as f32 + 0.0).to_le_bytes().to_vec(),
        (Value::Double(number), DataType::Double) => (number + 0.0).to_le_bytes().to_vec(),
        (Value::String(text), DataType::String) => text.as_bytes().to_vec(),
        _ => return None,
    })
}

pub fn crc32(call: &Call) -> Outcome {
    let mut crc = flate2::Crc::new();
    crc.update(call.text(0)?.as_bytes());
    Ok(Value::integer(crc.sum().into()))
}
