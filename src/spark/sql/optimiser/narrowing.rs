//! Where a constant falls among the values of a column whose type may be narrower than its own.
//!
//! Mirrors `UnwrapCastInBinaryComparison`.

use crate::spark::sql::column::Column;
use crate::spark::sql::expression::Comparison;
use crate::spark::sql::predicate::{Check, Predicate};
use crate::spark::sql::value::{DataType, Decimal, Value};

/// A column of a table, with all that the optimiser goes by.
pub struct TypedColumn {
    /// A field of a struct is joined to it by a dot.
    pub name: String,
    pub data_type: DataType,
    /// The format's own name for the type, such as `decimal(9, 2)`, `uuid` or `map`.
    pub type_name: String,
    pub is_required: bool,
}

impl TypedColumn {
    pub fn for_binding(&self) -> Column {
        Column {
            name: self.name.clone(),
            data_type: self.data_type,
        }
    }

    /// Whether it is a decimal that Spark takes to fit an integer of so many bits. Mirrors `DecimalType.isTighterThan`.
    pub(super) fn is_decimal_within(&self, bits: u32) -> bool {
        let most_digits = match bits {
            8 => 2,
            16 => 4,
            32 => 9,
            _ => 19,
        };
        matches!(self.precision_and_scale(), Some((precision, 0)) if precision <= most_digits)
    }

    /// From a name such as `decimal(9, 2)`.
    pub fn precision_and_scale(&self) -> Option<(u32, u32)> {
        let arguments = self.type_name.strip_prefix("decimal(")?;
        let (precision, scale) = arguments.strip_suffix(')')?.split_once(',')?;
        let precision: u32 = precision.trim().parse().ok()?;
        let scale = scale.trim().parse().ok()?;
        (precision.max(scale) <= Decimal::MAX_PRECISION).then_some((precision, scale))
    }
}

pub enum Narrowed {
    Exactly(Value),
    /// Between this value and the next.
    JustAbove(Value),
    BelowAll,
    AboveAll,
}

/// `None` where Spark leaves the cast on the column.
pub fn narrow(value: &Value, column: &TypedColumn) -> Option<Narrowed> {
    Some(match (value, column.data_type) {
        (Value::Exact(number), DataType::Integer { bits }) => {
            let (floor, is_exact) = floor_at_scale(*number, 0)?;
            within_bits(floor, is_exact, bits)
        }
        (Value::Double(number), DataType::Integer { bits }) => {
            within_bits(number.floor() as i128, number.fract() == 0.0, bits)
        }
        (Value::Exact(number), DataType::Decimal) => {
            let (precision, scale) = column.precision_and_scale()?;
            let (digits, is_exact) = floor_at_scale(*number, scale)?;
            if digits.unsigned_abs() >= 10_u128.pow(precision) {
                return None;
            }
            Narrowed::at(Value::Exact(Decimal { digits, scale }), is_exact)
        }
        (Value::Double(number), DataType::Float) => {
            let mut floor = *number as f32;
            if f64::from(floor) > *number {
                floor = floor.next_down();
            }
            Narrowed::at(Value::Double(floor.into()), f64::from(floor) >= *number)
        }
        (Value::Double(_), DataType::Double)
        | (
            Value::Boolean(_)
            | Value::Date(_)
            | Value::Timestamp(_)
            | Value::Time(_)
            | Value::String(_),
            _,
        ) => Narrowed::Exactly(value.clone()),
        (Value::Null | Value::Exact(_) | Value::Double(_), _) => return None,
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
        Narrowed::at(Value::wide_integer(floor), is_exact)
    }
}

impl Narrowed {
    pub fn at(floor: Value, is_exact: bool) -> Self {
        if is_exact {
            Self::Exactly(floor)
        } else {
            Self::JustAbove(floor)
        }
    }

    /// The test of a column against this constant.
    pub fn compared(self, column: usize, comparison: Comparison) -> Predicate {
        use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        let check = match (self, comparison) {
            (Self::Exactly(value), _) => Check::Compare(comparison, value),
            (Self::JustAbove(floor), Less | LessOrEqual) => Check::Compare(LessOrEqual, floor),
            (Self::JustAbove(floor), Greater | GreaterOrEqual) => Check::Compare(Greater, floor),
            (_, NotEqual)
            | (Self::AboveAll, Less | LessOrEqual)
            | (Self::BelowAll, Greater | GreaterOrEqual) => Check::IsNotNull,
            (_, Equal) | (Self::AboveAll | Self::BelowAll, _) => return Predicate::Constant(false),
        };
        Predicate::OnColumn(column, check)
    }
}
