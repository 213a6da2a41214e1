//! Many values in little room: a column of partition values or of bounds.

use super::value::{Decimal, Value, ValueRef};

/// What a slot's word holds.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Null,
    Boolean,
    Integer,
    /// An index of `decimals`.
    Decimal,
    Double,
    Date,
    Timestamp,
    Time,
    /// The start in `text` in its high half, and the length in its low half.
    String,
}

/// A slot takes nine bytes, beside the text of a string or the digits of a decimal. One that was never set is null.
#[derive(Clone, Debug, Default)]
pub struct ValueArray {
    kinds: Vec<Kind>,
    words: Vec<u64>,
    text: String,
    decimals: Vec<Decimal>,
}

impl ValueArray {
    pub fn get(&self, slot: usize) -> ValueRef<'_> {
        let Some(kind) = self.kinds.get(slot) else {
            return Value::Null;
        };
        let word = self.words[slot];
        match kind {
            Kind::Null => Value::Null,
            Kind::Boolean => Value::Boolean(word != 0),
            Kind::Integer => Value::integer(word as i64),
            Kind::Decimal => Value::Exact(self.decimals[word as usize]),
            Kind::Double => Value::Double(f64::from_bits(word)),
            Kind::Date => Value::Date(word as i32),
            Kind::Timestamp => Value::Timestamp(word as i64),
            Kind::Time => Value::Time(word as i64),
            Kind::String => {
                let start = (word >> u32::BITS) as usize;
                let length = word as u32 as usize;
                Value::String(&self.text[start..start + length])
            }
        }
    }

    /// Slots can be set in any order, and the array grows to hold them. A string that would take its text past 4 GiB
    /// is left out.
    pub fn set(&mut self, slot: usize, value: ValueRef) {
        if slot >= self.kinds.len() {
            if value.is_null() {
                return;
            }
            self.kinds.resize(slot + 1, Kind::Null);
            self.words.resize(slot + 1, 0);
        }
        (self.kinds[slot], self.words[slot]) = self.encode(value);
    }

    fn encode(&mut self, value: ValueRef) -> (Kind, u64) {
        match value {
            Value::Null => (Kind::Null, 0),
            Value::Boolean(is_true) => (Kind::Boolean, is_true.into()),
            Value::Exact(number) => {
                if let Some(integer) = value.as_integer() {
                    return (Kind::Integer, integer as u64);
                }
                self.decimals.push(number);
                (Kind::Decimal, self.decimals.len() as u64 - 1)
            }
            // NaN has many patterns of bits, which must all count as one value.
            Value::Double(number) if number.is_nan() => (Kind::Double, f64::NAN.to_bits()),
            Value::Double(number) => (Kind::Double, number.to_bits()),
            Value::Date(days) => (Kind::Date, days as u64),
            Value::Timestamp(time) => (Kind::Timestamp, time as u64),
            Value::Time(time) => (Kind::Time, time as u64),
            Value::String(text) => {
                let start = self.text.len();
                if u32::try_from(start + text.len()).is_err() {
                    return (Kind::Null, 0);
                }
                self.text.push_str(text);
                let word = (start as u64) << u32::BITS | text.len() as u64;
                (Kind::String, word)
            }
        }
    }

    /// Whether no slot was ever given a value.
    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    /// Up to the last slot that was given a value.
    pub fn values(&self) -> impl Iterator<Item = ValueRef<'_>> {
        (0..self.kinds.len()).map(|slot| self.get(slot))
    }

    pub fn shrink_to_fit(&mut self) {
        self.kinds.shrink_to_fit();
        self.words.shrink_to_fit();
        self.text.shrink_to_fit();
        self.decimals.shrink_to_fit();
    }
}

impl PartialEq for ValueArray {
    fn eq(&self, other: &Self) -> bool {
        let mut slots = 0..self.kinds.len().max(other.kinds.len());
        slots.all(|slot| self.get(slot).is_identical_to(&other.get(slot)))
    }
}

impl<Text: AsRef<str>> FromIterator<Value<Text>> for ValueArray {
    fn from_iter<Values: IntoIterator<Item = Value<Text>>>(values: Values) -> Self {
        let mut array = Self::default();
        for (slot, value) in values.into_iter().enumerate() {
            array.set(slot, value.borrowed());
        }
        array
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_value_comes_back_as_it_was_set() {
        let values = [
            Value::String(""),
            Value::Boolean(true),
            Value::integer(i64::MIN),
            Value::wide_integer(i128::from(i64::MAX) + 1),
            Value::Exact(Decimal::parse("-1.50").unwrap()),
            Value::Null,
            Value::Double(-0.0),
            Value::Double(-f64::NAN),
            Value::Date(-1),
            Value::Timestamp(i64::MIN),
            Value::Time(1),
            Value::String("é\t"),
        ];
        let mut array = ValueArray::default();
        for (slot, value) in values.into_iter().enumerate().rev() {
            array.set(slot, value);
        }
        for (slot, value) in values.iter().enumerate() {
            assert!(array.get(slot).is_identical_to(value), "{value:?}");
        }
        assert!(array.get(values.len()).is_null());
        assert_eq!(array, values.into_iter().collect());
    }
}
