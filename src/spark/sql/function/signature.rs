//! Finds the row of the table that takes a call's arguments, and casts them as Spark's analyser does.
//!
//! Mirrors `ImplicitTypeCasts`, `FunctionArgumentConversion` and `ResolveBinaryArithmetic`.

use super::call::{CallTypes, Compiled, Language, too_many_digits};
use super::term::Term;
use super::typing::{Detail, Typed, Typer, Typing};
use super::{Body, Function, failure, refusals, table, unsupported};
use crate::spark::sql::cast::SqlRules;
use crate::spark::sql::coerce;
use crate::spark::sql::error::FilterError;
use crate::spark::sql::value::{DataType, DecimalSize, Value};

/// What an argument can be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Param {
    /// It is cast to this type, where Spark does so unasked.
    To(DataType),
    /// It has this type already.
    Only(DataType),
    /// A string, or what becomes one.
    Written(Language),
    /// An integer that is no BIGINT.
    Days,
    /// A timestamp of either kind. A date or a string becomes one.
    Clock,
    /// A date or a timestamp of either kind, as it is.
    Dated,
    /// The same, or a string.
    DatedOrText,
    /// The same, or what becomes a string.
    Parsable,
    Interval,
    /// It keeps its type. A string becomes a double.
    Number,
    /// A number already.
    Numeric,
    /// An integer already.
    Integral,
    /// An INT or a BIGINT.
    Bits,
    /// A side of an operator. Both are brought to one type of number.
    Operand,
    /// A side of a comparison.
    Compared,
    /// All such arguments are brought to one type.
    Alike,
    /// The same, but a string does not mix with other types.
    Sorted,
    Array,
    Any,
    /// The arguments after this mark can be left out.
    Optional,
    /// These come any number of times.
    Repeated(&'static [Self]),
}

/// The type of a result.
#[derive(Clone, Copy)]
pub(super) enum Gives {
    Type(DataType),
    /// That of the argument in this place.
    Argument(usize),
    /// That to which its [`Param::Alike`] or [`Param::Sorted`] arguments were brought.
    Common,
    ArrayOf(DataType),
    /// It follows from the arguments, and from their common type if they have one.
    By(fn(&[Typed], DataType, &SqlRules) -> Typing<ResultType>),
}

pub(super) type ResultType = (DataType, Detail);

/// Whether a clause can call this name at all.
pub fn check_name(name: &str, rules: &SqlRules) -> Typing<()> {
    let since = table::rows_named(name).iter().map(|row| row.since).min();
    match since {
        None => Err(refusals::of_name(name)),
        Some(since) if since > rules.release => {
            Err(failure(format!("{name} is new in Spark {since}")))
        }
        Some(_) => Ok(()),
    }
}

pub fn resolve(name: &str, arguments: Vec<Typed>, typer: &Typer) -> Typing {
    let mut rows_of_this_count = 0;
    for &row in table::rows_named(name) {
        let Some(params) = params_for(row.takes, arguments.len()) else {
            continue;
        };
        rows_of_this_count += 1;
        let mut pairs = params.iter().zip(&arguments);
        if pairs.all(|(param, argument)| param.takes(argument)) {
            return bound(row, &params, arguments, typer);
        }
    }
    let given = type_names(&arguments);
    let is_plain = |argument: &Typed| {
        let data_type = argument.data_type;
        data_type.is_number()
            || data_type.has_date()
            || data_type == DataType::Boolean
            || (data_type == DataType::String && rows_of_this_count == 1)
    };
    // Spark has forms for other types and counts that the table lacks.
    Err(
        if rows_of_this_count > 0 && arguments.iter().all(is_plain) {
            failure(format!("{name} does not take ({given})"))
        } else {
            unsupported(format!("{name} of ({given})"))
        },
    )
}

fn type_names<'a>(arguments: impl IntoIterator<Item = &'a Typed>) -> String {
    let names: Vec<&str> = arguments.into_iter().map(Typed::type_name).collect();
    names.join(", ")
}

/// One for each of so many arguments. `None` if the row takes more or fewer.
fn params_for(takes: &[Param], count: usize) -> Option<Vec<Param>> {
    let mut params = vec![];
    for (place, &param) in takes.iter().enumerate() {
        match param {
            Param::Optional => {
                let optional = takes[place + 1..].get(..count.checked_sub(place)?)?;
                return Some([&params, optional].concat());
            }
            Param::Repeated(group) => {
                let times = count.checked_sub(takes.len() - 1)? / group.len();
                params.extend(group.repeat(times));
            }
            _ => params.push(param),
        }
    }
    (params.len() == count).then_some(params)
}

impl Param {
    fn takes(self, argument: &Typed) -> bool {
        use DataType::{Boolean, Integer, Interval, Null, Other, String, Time};
        let given = argument.data_type;
        let is_loose = matches!(given, String | Null);
        match self {
            Self::To(String) | Self::Written(_) | Self::Parsable => {
                !matches!(given, Other | Time | Interval(_))
            }
            Self::To(Boolean) => matches!(given, Boolean | Null),
            Self::To(wanted) if wanted.has_date() => is_loose || given.has_date(),
            Self::Clock | Self::DatedOrText => is_loose || given.has_date(),
            Self::To(_) | Self::Number | Self::Operand | Self::Bits => {
                is_loose || given.is_number()
            }
            Self::Only(wanted) => given == wanted,
            Self::Days => matches!(given, Integer { bits: ..=32 } | Null),
            Self::Numeric => given.is_number(),
            Self::Integral => matches!(given, Integer { .. }),
            Self::Dated => given.has_date(),
            Self::Interval => matches!(given, Interval(_)),
            Self::Array => matches!(argument.detail, Detail::Elements(_)),
            Self::Compared | Self::Alike | Self::Sorted | Self::Any => given != Other,
            Self::Optional | Self::Repeated(_) => false,
        }
    }

    fn is_shared(self) -> bool {
        matches!(
            self,
            Self::Operand | Self::Compared | Self::Alike | Self::Sorted
        )
    }

    fn fit(self, argument: Typed, common: DataType, typer: &Typer) -> Typing {
        let given = argument.data_type;
        let wanted = match self {
            _ if self.is_shared() => return typer.widened(argument, common),
            Self::Written(language) => {
                return Ok(compiled(typer.cast(argument, DataType::String)?, language));
            }
            Self::To(wanted) | Self::Only(wanted) => wanted,
            Self::Bits if given != DataType::BIGINT => DataType::INT,
            Self::Clock if given != DataType::TimestampNtz => DataType::Timestamp,
            Self::Parsable if !given.has_date() => DataType::String,
            Self::Number if !given.is_number() => DataType::Double,
            _ => return Ok(argument),
        };
        typer.cast(argument, wanted)
    }
}

/// A bad pattern stays text, and so fails only where a row needs it.
fn compiled(mut argument: Typed, language: Language) -> Typed {
    let text = argument.constant_text();
    if let Some(Ok(compiled)) = text.map(|text| Compiled::new(text, language)) {
        argument.term = Term::Compiled(compiled);
    }
    argument
}

fn bound(row: &'static Function, params: &[Param], given: Vec<Typed>, typer: &Typer) -> Typing {
    let common = common_type(row, params, &given, typer.rules)?;
    let fitted = params.iter().zip(given);
    let fitted = fitted.map(|(param, argument)| param.fit(argument, common, typer));
    let mut arguments = fitted.collect::<Typing<Vec<_>>>()?;
    match row.body {
        Body::Alias(rewrite) => return rewrite(arguments, typer),
        Body::Cast(to) => return typer.cast(arguments.remove(0), to),
        _ => {}
    }
    let (data_type, detail) = match row.gives {
        Gives::Type(data_type) => (data_type, Detail::None),
        Gives::Argument(place) => type_of(&arguments[place]),
        Gives::Common if common == DataType::Decimal => (
            common,
            Detail::Size(common_size(shared(params, &arguments))?),
        ),
        Gives::Common => (common, Detail::None),
        Gives::ArrayOf(element) => (DataType::Other, Detail::Elements(element)),
        Gives::By(rule) => rule(&arguments, common, typer.rules)?,
    };
    let call_types = CallTypes {
        arguments: arguments.iter().map(|one| one.data_type).collect(),
        result: data_type,
        size: match detail {
            Detail::Size(size) => Some(size),
            _ => None,
        },
    };
    let terms = arguments
        .into_iter()
        .map(|argument| argument.term)
        .collect();
    Ok(Typed {
        term: call_of(row, terms, call_types, typer),
        data_type,
        detail,
    })
}

fn call_of(
    function: &'static Function,
    terms: Vec<Term>,
    call_types: CallTypes,
    typer: &Typer,
) -> Term {
    let failing = terms.iter().find(|term| matches!(term, Term::Failing(_)));
    // Spark leaves a constant that fails for the row that needs it only under these.
    let has_branches = matches!(
        function.name(),
        "when" | "if" | "coalesce" | "nvl" | "nvl2" | "nanvl" | "decode"
    );
    // Mirrors `NullPropagation`, which comes before any constant is worked out.
    let null = Term::Constant(Value::Null);
    if failing.is_some() && function.is_strict() && terms.contains(&null) {
        return null;
    }
    if let Some(failing) = failing
        && !has_branches
        && !terms.iter().all(Term::is_constant)
    {
        return failing.clone();
    }
    let call = Term::Call {
        function,
        arguments: terms,
        types: call_types,
    };
    match function.body {
        Body::Array(_) => call,
        _ => typer.folded(call),
    }
}

pub(super) fn type_of(argument: &Typed) -> ResultType {
    match argument.data_type {
        DataType::Decimal => (DataType::Decimal, argument.detail),
        other => (other, Detail::None),
    }
}

fn shared<'a>(params: &'a [Param], arguments: &'a [Typed]) -> impl Iterator<Item = &'a Typed> {
    let pairs = params.iter().zip(arguments);
    pairs.filter_map(|(param, argument)| param.is_shared().then_some(argument))
}

/// The type to which the arguments that must be alike are brought. Null if there are none.
fn common_type(
    row: &Function,
    params: &[Param],
    arguments: &[Typed],
    rules: &SqlRules,
) -> Typing<DataType> {
    let types: Vec<DataType> = shared(params, arguments).map(|one| one.data_type).collect();
    let common = match (params.iter().find(|param| param.is_shared()), &types[..]) {
        (Some(Param::Compared), &[left, right]) => {
            return coerce::for_comparison(left, right, rules);
        }
        // For a division each side becomes a double directly, and no integer loses digits as a float.
        (Some(Param::Operand), _)
            if matches!(row.name(), "/" | "try_divide") && types.contains(&DataType::Float) =>
        {
            Ok(DataType::Double)
        }
        (Some(Param::Operand), &[left, right]) => coerce::for_arithmetic(left, right, rules),
        (Some(Param::Sorted), _) => coerce::for_sorting(&types, rules),
        _ => coerce::for_branches(&types, rules),
    };
    common.map_err(|error| match error {
        FilterError::SparkFails(_) => {
            let name = if row.name() == "when" {
                "CASE"
            } else {
                row.name()
            };
            let types = type_names(shared(params, arguments));
            failure(format!("{name} finds no one type for ({types})"))
        }
        other => other,
    })
}

/// The size that an exact number has beside a decimal. Mirrors `DecimalPrecision`.
pub(super) fn size_of(number: &Typed) -> Typing<DecimalSize> {
    match (number.detail, number.data_type) {
        (Detail::Size(size), _) => Ok(size),
        (_, DataType::Integer { bits }) => Ok(DecimalSize::of_integer(bits)),
        _ => Err(unsupported(
            "arithmetic on a decimal of unknown precision (cast it, as to DECIMAL(38,0))",
        )),
    }
}

pub(super) fn sized(whole_digits: u32, scale: u32) -> Typing<DecimalSize> {
    DecimalSize::new(whole_digits + scale, scale).ok_or_else(too_many_digits)
}

/// Mirrors `DecimalPrecision.widerDecimalType`. Here an integer counts by its type, and not by its digits.
fn common_size<'a>(numbers: impl Iterator<Item = &'a Typed>) -> Typing<DecimalSize> {
    let (mut whole_digits, mut scale) = (0, 0);
    for number in numbers {
        let size = match (&number.term, number.data_type) {
            (_, DataType::Integer { bits }) => DecimalSize::of_integer(bits),
            (Term::Constant(value), _) if value.is_null() && number.detail == Detail::None => {
                continue;
            }
            _ => size_of(number)?,
        };
        whole_digits = whole_digits.max(size.whole_digits());
        scale = scale.max(size.scale);
    }
    sized(whole_digits, scale)
}
