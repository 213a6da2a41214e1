//! The casts that are written as functions: `try_cast`, casts to decimals, and `to_timestamp` with no pattern.

use super::signature::{ResultType, size_of};
use super::term::Term;
use super::typing::{Detail, Typed, Typer, Typing};
use super::{Call, Outcome, failure, unsupported};
use crate::spark::sql::cast::{SqlRules, cast, cast_to_decimal, check_cast, special_time};
use crate::spark::sql::error::FilterError;
use crate::spark::sql::value::{DataType, DecimalSize, Value};

/// The precision of a `DECIMAL` that states none.
const DEFAULT_PRECISION: i64 = 10;

/// The arguments are the value and, where they are written, the precision and the scale.
pub fn decimal_type(arguments: &[Typed], _: DataType, _: &SqlRules) -> Typing<ResultType> {
    let from = arguments[0].data_type;
    if !from.is_number() && !matches!(from, DataType::String | DataType::Null) {
        return Err(unsupported(format!(
            "a cast from {} to DECIMAL",
            from.name()
        )));
    }
    let written = |place: usize| match &arguments.get(place)?.term {
        Term::Constant(value) => value.as_integer(),
        _ => None,
    };
    let precision = written(1).unwrap_or(DEFAULT_PRECISION);
    let scale = written(2).unwrap_or(0);
    let size = DecimalSize::new(precision as u32, scale as u32)
        .ok_or_else(|| failure(format!("there is no type DECIMAL({precision},{scale})")))?;
    Ok((DataType::Decimal, Detail::Size(size)))
}

pub fn to_decimal(call: &Call) -> Outcome {
    let size = call.types.size.expect("its row gives a size");
    cast_to_decimal(&call.values[0], size, call.rules)
}

pub fn try_cast(mut arguments: Vec<Typed>, typer: &Typer) -> Typing {
    let to = arguments[1].data_type;
    arguments.truncate(1);
    without_failure(arguments, to, true, typer)
}

/// A cast as with ANSI mode off.
pub fn leniently(arguments: Vec<Typed>, to: DataType, typer: &Typer) -> Typing {
    without_failure(arguments, to, false, typer)
}

fn without_failure(mut given: Vec<Typed>, to: DataType, is_ansi: bool, typer: &Typer) -> Typing {
    let from = given[0].data_type;
    check_cast(from, to, &typer.rules.with_ansi(is_ansi))?;
    let text = given[0].constant_text();
    let is_special = text.is_some_and(|text| special_time(text, to, typer.rules).is_some());
    // Spark treats one that cannot fail as any other cast, which its optimiser can take away.
    if is_special || from == to || (from.has_date() && to.has_date()) {
        return typer.cast(given.remove(0), to);
    }
    given.push(Typed::constant(Value::Null, to));
    typer.apply(
        if is_ansi {
            "cast or null"
        } else {
            "lenient cast"
        },
        given,
    )
}

pub fn or_null(call: &Call, is_ansi: bool) -> Outcome {
    let (from, to) = (call.types.arguments[0], call.types.result);
    match cast(&call.evaluate(0)?, from, to, &call.rules.with_ansi(is_ansi)) {
        Err(FilterError::SparkFails(_)) => Ok(Value::Null),
        outcome => outcome,
    }
}

/// The `_ltz` or the `_ntz` form of a function, as `spark.sql.timestampType` chooses.
pub fn by_timestamp_type(name: &str, arguments: Vec<Typed>, typer: &Typer) -> Typing {
    let kind = match typer.rules.timestamp_type {
        DataType::TimestampNtz => "ntz",
        _ => "ltz",
    };
    typer.apply(&format!("{name}_{kind}"), arguments)
}

#[expect(clippy::unnecessary_wraps, reason = "the table wants this signature")]
pub fn timestamp_type(_: &[Typed], _: DataType, rules: &SqlRules) -> Typing<ResultType> {
    Ok((rules.timestamp_type, Detail::None))
}

/// Mirrors `ParseToTimestamp` with no format.
pub fn to_timestamp(mut arguments: Vec<Typed>, typer: &Typer) -> Typing {
    let argument = readable(arguments.remove(0), DataType::Timestamp, typer)?;
    typer.cast(argument, DataType::Timestamp)
}

pub fn try_to_timestamp(mut arguments: Vec<Typed>, typer: &Typer) -> Typing {
    let to = typer.rules.timestamp_type;
    leniently(vec![readable(arguments.remove(0), to, typer)?], to, typer)
}

/// A number stays one, and is then taken for seconds.
fn readable(argument: Typed, to: DataType, typer: &Typer) -> Typing {
    let from = argument.data_type;
    if from.has_date() || (from.is_number() && to == DataType::Timestamp) {
        return Ok(argument);
    }
    typer.cast(argument, DataType::String)
}

#[expect(
    clippy::needless_pass_by_value,
    reason = "the table wants this signature"
)]
pub fn type_name(arguments: Vec<Typed>, _: &Typer) -> Typing {
    let name = match arguments[0].data_type {
        DataType::Decimal => {
            let DecimalSize { precision, scale } = size_of(&arguments[0])?;
            format!("decimal({precision},{scale})")
        }
        DataType::Interval(_) | DataType::Time => {
            return Err(unsupported("typeof of an interval or a time"));
        }
        other => other.name().to_lowercase(),
    };
    Ok(Typed::constant(Value::String(name), DataType::String))
}
