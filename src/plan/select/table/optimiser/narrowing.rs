//! Where a constant falls among the values of a column whose type may be narrower than its own.
//!
//! Mirrors `UnwrapCastInBinaryComparison`.

use super::condition::{Condition, Literal, Requirement};
use super::table_column::{DecimalType, TableColumn};
use crate::filter::{Comparison, DataType, Decimal, Value};

pub enum Narrowed {
    Exactly(Literal),
    /// Between this value and the next.
    JustAbove(Literal),
    BelowAll,
    AboveAll,
}

/// `None` where Spark leaves the cast on the column.
pub fn narrow(value: &Value, column: &TableColumn) -> Option<Narrowed> {
    let integer = |number: i128| Narrowed::Exactly(Literal::Integer(number));
    Some(match (value, column.data_type) {
        (Value::Exact(number), DataType::Integer { bits }) => {
            let (floor, is_exact) = floor_at_scale(*number, 0)?;
            within_bits(floor, is_exact, bits)
        }
        (Value::Double(number), DataType::Integer { bits }) => {
            within_bits(number.floor() as i128, number.fract() == 0.0, bits)
        }
        (Value::Exact(number), DataType::Decimal) => {
            let DecimalType { precision, scale } = DecimalType::of(column)?;
            let (floor, is_exact) = floor_at_scale(*number, scale)?;
            if floor.unsigned_abs() >= 10_u128.pow(precision) {
                return None;
            }
            Narrowed::at(Literal::Integer(floor), is_exact)
        }
        (Value::Double(number), DataType::Float) => {
            let mut floor = *number as f32;
            if f64::from(floor) > *number {
                floor = floor.next_down();
            }
            Narrowed::at(Literal::Float(floor.into()), f64::from(floor) >= *number)
        }
        (Value::Double(number), DataType::Double) => Narrowed::Exactly(Literal::Float(*number)),
        (Value::Boolean(is_true), _) => integer((*is_true).into()),
        (Value::Date(days), _) => integer((*days).into()),
        (Value::Timestamp(time) | Value::Time(time), _) => integer((*time).into()),
        (Value::String(text), _) => Narrowed::Exactly(Literal::Text(text.clone())),
        _ => return None,
    })
}

/// The digits at that scale, rounded down, and whether that lost nothing.
fn floor_at_scale(number: Decimal, scale: u32) -> Option<(i128, bool)> {
    if let Some(missing) = scale.checked_sub(number.scale) {
        return Some((number.digits.checked_mul(10_i128.pow(missing))?, true));
    }
    let divisor = 10_i128.checked_pow(number.scale - scale)?;
    Some((
        number.digits.div_euclid(divisor),
        number.digits % divisor == 0,
    ))
}

fn within_bits(floor: i128, is_exact: bool, bits: u32) -> Narrowed {
    let limit = 1_i128 << (bits - 1);
    if floor < -limit {
        Narrowed::BelowAll
    } else if floor >= limit {
        Narrowed::AboveAll
    } else {
        Narrowed::at(Literal::Integer(floor), is_exact)
    }
}

impl Narrowed {
    pub fn at(floor: Literal, is_exact: bool) -> Self {
        if is_exact {
            Self::Exactly(floor)
        } else {
            Self::JustAbove(floor)
        }
    }

    /// The test of a column against this constant.
    pub fn compared(self, column: usize, comparison: Comparison) -> Condition {
        use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        let requirement = match (self, comparison) {
            (Self::Exactly(literal), _) => Requirement::Compare(comparison, literal),
            (Self::JustAbove(floor), Less | LessOrEqual) => {
                Requirement::Compare(LessOrEqual, floor)
            }
            (Self::JustAbove(floor), Greater | GreaterOrEqual) => {
                Requirement::Compare(Greater, floor)
            }
            (_, NotEqual)
            | (Self::AboveAll, Less | LessOrEqual)
            | (Self::BelowAll, Greater | GreaterOrEqual) => Requirement::IsNotNull,
            (_, Equal) | (Self::AboveAll | Self::BelowAll, _) => return Condition::Constant(false),
        };
        Condition::Test(column, requirement)
    }
}
