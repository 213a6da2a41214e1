//! Every function and operator that splitscope evaluates: its names, its types, and the release that brought it.
//!
//! Of the rows of one name, the first that takes the arguments is used. A test holds `docs/filters.md` to this table.

use std::collections::HashMap;
use std::f64::consts;
use std::sync::LazyLock;

use super::Body::{self, Alias, Lazy, Strict};
use super::call::Language;
use super::signature::Gives::{self, Argument, ArrayOf, By, Common, Type};
use super::signature::Param::{
    self, Alike, Any, Array, Bits, Clock, Compared, Dated, DatedOrText, Days, Integral, Interval,
    Number, Numeric, Only, Operand, Optional, Parsable, Repeated, Sorted, To, Written,
};
use super::{
    Function, arithmetic, arrays, casts, conditions, dates, hashes, intervals, math, regexes,
    strings, swapped, time_text,
};
use crate::spark::sql::calendar::Civil;
use crate::spark::sql::cast::Release;
use crate::spark::sql::expression::Comparison;
use crate::spark::sql::numbers::Rounding;
use crate::spark::sql::value::{DataType, IntervalKind, Value};

pub static FAMILIES: [(&str, &[Function]); 9] = [
    ("The present", PRESENT),
    ("Dates and times", DATES),
    ("Intervals", INTERVALS),
    ("Strings", STRINGS),
    ("Regular expressions", REGEXES),
    ("Numbers", NUMBERS),
    ("Conditionals", CONDITIONALS),
    ("Arrays", ARRAYS),
    ("Casts", CASTS),
];

const BOOLEAN: DataType = DataType::Boolean;
const INT: DataType = DataType::INT;
const BIGINT: DataType = DataType::BIGINT;
const DOUBLE: DataType = DataType::Double;
const STRING: DataType = DataType::String;
const DATE: DataType = DataType::Date;
const TIMESTAMP: DataType = DataType::Timestamp;
const NTZ: DataType = DataType::TimestampNtz;
const MONTHS: DataType = DataType::Interval(IntervalKind::Months);
const DAYS: DataType = DataType::Interval(IntervalKind::Days);
const DAY_TIME: DataType = DataType::Interval(IntervalKind::DayTime);
const CALENDAR: DataType = DataType::Interval(IntervalKind::Calendar);

const TEXT: Param = To(STRING);
const N: Param = To(INT);
const X: Param = To(DOUBLE);
const CONDITION: Param = Only(BOOLEAN);
const REGEX: Param = Written(Language::Regex);
const PATTERN: Param = Written(Language::TimePattern);
const ZONE: Param = Written(Language::Zone);
/// The type of what an [`Alias`] stands for.
const ITS_OWN: Gives = Type(DataType::Null);

#[rustfmt::skip]
pub static PRESENT: &[Function] = &[
    row("current_date", &[], Type(DATE), Strict(dates::present)),
    row("curdate", &[], Type(DATE), Strict(dates::present)).since(3, 4),
    row("current_timestamp now", &[], Type(TIMESTAMP), Strict(dates::present)),
    row("localtimestamp", &[], Type(NTZ), Strict(dates::present)).since(3, 4),
    row("unix_timestamp", &[], Type(BIGINT), Strict(dates::present)),
];

#[rustfmt::skip]
static DATES: &[Function] = &[
    row("year", &[To(DATE)], Type(INT), Strict(|call| dates::part(call, Civil::year))),
    row("quarter", &[To(DATE)], Type(INT), Strict(|call| dates::part(call, |date| (date.month() + 2) / 3))),
    row("month", &[To(DATE)], Type(INT), Strict(|call| dates::part(call, Civil::month))),
    row("day dayofmonth", &[To(DATE)], Type(INT), Strict(|call| dates::part(call, Civil::day))),
    row("dayofyear", &[To(DATE)], Type(INT), Strict(|call| dates::part(call, Civil::day_of_year))),
    row("dayofweek", &[To(DATE)], Type(INT), Strict(|call| dates::part(call, |date| date.weekday().to_sunday_one_offset()))),
    row("weekday", &[To(DATE)], Type(INT), Strict(|call| dates::part(call, |date| date.weekday().to_monday_zero_offset()))),
    row("weekofyear", &[To(DATE)], Type(INT), Strict(|call| dates::part(call, |date| date.iso_week().1))),
    row("hour", &[Clock], Type(INT), Strict(|call| dates::part(call, |at| at.time().hour()))),
    row("minute", &[Clock], Type(INT), Strict(|call| dates::part(call, |at| at.time().minute()))),
    row("second", &[Clock], Type(INT), Strict(|call| dates::part(call, |at| at.time().second()))),
    row("dayname", &[To(DATE)], Type(STRING), Strict(|call| time_text::name(call, "%a"))).since(4, 0),
    row("monthname", &[To(DATE)], Type(STRING), Strict(|call| time_text::name(call, "%b"))).since(4, 0),
    row("extract date_part", &[Only(STRING), Any], ITS_OWN, Alias(dates::extract)),
    row("datepart", &[Only(STRING), Any], ITS_OWN, Alias(dates::extract)).since(3, 4),
    row("extract yearofweek", &[To(DATE)], Type(INT), Strict(|call| dates::part(call, |date| date.iso_week().0))).internal(),
    row("extract dow_iso", &[To(DATE)], Type(INT), Strict(|call| dates::part(call, |date| date.weekday().to_monday_one_offset()))).internal(),
    row("extract second", &[Clock], By(dates::seconds_type), Strict(dates::seconds_with_fraction)).internal(),

    row("date_add", &[To(DATE), Days], Type(DATE), Strict(dates::add_days)),
    row("date_add", &[To(DATE), Only(STRING)], Type(DATE), Alias(|given, typer| dates::by_written_days("date_add", given, typer))),
    row("dateadd", &[Any, Any], Type(DATE), Alias(|given, typer| typer.apply("date_add", given))).since(3, 4),
    row("date_sub", &[To(DATE), Days], Type(DATE), Strict(dates::subtract_days)),
    row("date_sub", &[To(DATE), Only(STRING)], Type(DATE), Alias(|given, typer| dates::by_written_days("date_sub", given, typer))),
    row("datediff", &[To(DATE), To(DATE)], Type(INT), Strict(dates::days_between)),
    row("date_diff", &[To(DATE), To(DATE)], Type(INT), Strict(dates::days_between)).since(3, 4),
    row("add_months", &[To(DATE), N], Type(DATE), Strict(dates::add_months)),
    row("months_between", &[To(TIMESTAMP), To(TIMESTAMP), Optional, To(BOOLEAN)], Type(DOUBLE), Strict(dates::months_between)),
    row("timestampadd", &[Only(STRING), To(BIGINT), Clock], Argument(2), Strict(intervals::add_units)),
    row("timestampdiff", &[Only(STRING), To(TIMESTAMP), To(TIMESTAMP)], Type(BIGINT), Strict(intervals::units_between)),
    row("last_day", &[To(DATE)], Type(DATE), Strict(dates::last_day)),
    row("next_day", &[To(DATE), TEXT], Type(DATE), Strict(dates::next_day)),
    row("trunc", &[To(DATE), TEXT], Type(DATE), Strict(dates::truncate_date)),
    row("date_trunc", &[TEXT, To(TIMESTAMP)], Type(TIMESTAMP), Strict(dates::truncate_timestamp)),

    row("make_date", &[N, N, N], Type(DATE), Strict(dates::make_date)),
    row("make_timestamp", &[N, N, N, N, N, Any, Optional, Any], Type(TIMESTAMP), Alias(|given, typer| casts::by_timestamp_type("make_timestamp", given, typer))),
    row("make_timestamp_ltz", &[N, N, N, N, N, Number, Optional, ZONE], Type(TIMESTAMP), Strict(dates::make_timestamp)).since(3, 4),
    row("make_timestamp_ntz", &[N, N, N, N, N, Number], Type(NTZ), Strict(dates::make_timestamp)).since(3, 4),
    row("try_make_timestamp", &[N, N, N, N, N, Any, Optional, Any], Type(TIMESTAMP), Alias(|given, typer| casts::by_timestamp_type("try_make_timestamp", given, typer))).since(4, 0),
    row("try_make_timestamp_ltz", &[N, N, N, N, N, Number, Optional, ZONE], Type(TIMESTAMP), Strict(dates::try_make_timestamp)).since(4, 0),
    row("try_make_timestamp_ntz", &[N, N, N, N, N, Number], Type(NTZ), Strict(dates::try_make_timestamp)).since(4, 0),
    row("date_from_unix_date", &[N], Type(DATE), Strict(|call| dates::date(call.integer(0)?))),
    row("unix_date", &[Only(DATE)], Type(INT), Strict(|call| call.days(0).map(Value::integer))),
    row("timestamp_seconds", &[Numeric], Type(TIMESTAMP), Strict(dates::of_seconds)),
    row("timestamp_millis", &[Integral], Type(TIMESTAMP), Strict(|call| dates::of_units(call, 1_000))),
    row("timestamp_micros", &[Integral], Type(TIMESTAMP), Strict(|call| dates::of_units(call, 1))),
    row("unix_seconds", &[Only(TIMESTAMP)], Type(BIGINT), Strict(|call| dates::in_units(call, 1_000_000))),
    row("unix_millis", &[Only(TIMESTAMP)], Type(BIGINT), Strict(|call| dates::in_units(call, 1_000))),
    row("unix_micros", &[Only(TIMESTAMP)], Type(BIGINT), Strict(|call| dates::in_units(call, 1))),

    row("from_utc_timestamp", &[To(TIMESTAMP), ZONE], Type(TIMESTAMP), Strict(dates::from_utc)),
    row("to_utc_timestamp", &[To(TIMESTAMP), ZONE], Type(TIMESTAMP), Strict(dates::to_utc)),
    row("convert_timezone", &[ZONE, To(NTZ)], Type(NTZ), Strict(dates::convert_zone)).since(3, 4),
    row("convert_timezone", &[ZONE, ZONE, To(NTZ)], Type(NTZ), Strict(dates::convert_zone)).since(3, 4),

    row("date_format", &[To(TIMESTAMP), PATTERN], Type(STRING), Strict(time_text::format)),
    row("to_char", &[Any, Any], Type(STRING), Alias(time_text::to_char)).since(3, 4),
    row("to_varchar", &[Any, Any], Type(STRING), Alias(time_text::to_char)).since(3, 5),
    row("from_unixtime", &[To(BIGINT), Optional, PATTERN], Type(STRING), Strict(time_text::format_seconds)),
    row("unix_timestamp to_unix_timestamp", &[DatedOrText, Optional, PATTERN], Type(BIGINT), Strict(time_text::parse_seconds)),
    row("to_date", &[Parsable], Type(DATE), Body::Cast(DATE)),
    row("to_date", &[Parsable, PATTERN], Type(DATE), Strict(time_text::parse)),
    row("try_to_date", &[Parsable], Type(DATE), Alias(|given, typer| casts::leniently(given, DATE, typer))).since(4, 1),
    row("try_to_date", &[Parsable, PATTERN], Type(DATE), Strict(|call| call.leniently(time_text::parse))).since(4, 1),
    row("to_timestamp", &[Any, Optional, Any], Type(TIMESTAMP), Alias(|given, typer| casts::by_timestamp_type("to_timestamp", given, typer))),
    row("to_timestamp_ltz", &[DatedOrText, PATTERN], Type(TIMESTAMP), Strict(time_text::parse)).since(3, 4),
    row("to_timestamp_ltz", &[Any], Type(TIMESTAMP), Alias(casts::to_timestamp)).since(3, 4),
    row("to_timestamp_ntz", &[Parsable], Type(NTZ), Body::Cast(NTZ)).since(3, 4),
    row("to_timestamp_ntz", &[Parsable, PATTERN], Type(NTZ), Strict(time_text::parse)).since(3, 4),
    row("try_to_timestamp", &[Any], Type(TIMESTAMP), Alias(casts::try_to_timestamp)).since(3, 4),
    row("try_to_timestamp", &[DatedOrText, PATTERN], By(casts::timestamp_type), Strict(|call| call.leniently(time_text::parse))).since(3, 4),
];

#[rustfmt::skip]
static INTERVALS: &[Function] = &[
    row("interval", &[Repeated(&[Only(STRING)])], ITS_OWN, Alias(intervals::literal)).internal(),
    row("make_ym_interval", &[Optional, N, N], Type(MONTHS), Strict(intervals::of_years)),
    row("make_dt_interval", &[Optional, N, N, N, Number], Type(DAY_TIME), Strict(intervals::of_days)),
    row("make_interval", &[Optional, N, N, N, N, N, N, Number], Type(CALENDAR), Strict(intervals::of_all_units)),
    row("try_make_interval", &[N, Optional, N, N, N, N, N, Number], Type(CALENDAR), Strict(intervals::of_all_units)).since(4, 0),
    row("extract from interval", &[Only(STRING), Interval], By(intervals::part_type), Strict(intervals::part)).internal(),

    row("+", &[Only(DATE), Days], Type(DATE), Strict(dates::add_days)).internal(),
    row("+", &[Days, Only(DATE)], Type(DATE), Alias(|given, typer| swapped("+", given, typer))).internal(),
    row("+", &[Dated, Interval], By(intervals::shifted_type), Strict(|call| intervals::shift(call, 1))).internal(),
    row("+", &[Only(STRING), Interval], Type(STRING), Alias(|given, typer| intervals::shift_text("+", given, typer))).internal(),
    row("+", &[Interval, Dated], ITS_OWN, Alias(|given, typer| swapped("+", given, typer))).internal(),
    row("+", &[Interval, Only(STRING)], ITS_OWN, Alias(|given, typer| swapped("+", given, typer))).internal(),
    row("+", &[Interval, Interval], By(intervals::sum_type), Strict(|call| intervals::sum(call, 1))).internal(),
    row("-", &[Only(DATE), Days], Type(DATE), Strict(dates::subtract_days)).internal(),
    row("-", &[Dated, Interval], By(intervals::shifted_type), Strict(|call| intervals::shift(call, -1))).internal(),
    row("-", &[Only(STRING), Interval], Type(STRING), Alias(|given, typer| intervals::shift_text("-", given, typer))).internal(),
    row("-", &[Only(DATE), Only(DATE)], Type(DAYS), Strict(intervals::between)).internal(),
    row("-", &[Only(STRING), Dated], ITS_OWN, Alias(intervals::between_with_text)).internal(),
    row("-", &[Dated, Only(STRING)], ITS_OWN, Alias(intervals::between_with_text)).internal(),
    row("-", &[Dated, Dated], Type(DAY_TIME), Strict(intervals::between)).internal(),
    row("-", &[Interval, Interval], By(intervals::sum_type), Strict(|call| intervals::sum(call, -1))).internal(),
    row("*", &[Interval, Number], By(intervals::product_type), Strict(intervals::product)).internal(),
    row("*", &[Number, Interval], ITS_OWN, Alias(|given, typer| swapped("*", given, typer))).internal(),
    row("/", &[Interval, Number], By(intervals::product_type), Strict(intervals::quotient)).internal(),
    row("negative", &[Interval], Argument(0), Strict(intervals::negative)).internal(),
];

#[rustfmt::skip]
static STRINGS: &[Function] = &[
    row("upper ucase", &[TEXT], Type(STRING), Strict(|call| strings::map(call, str::to_uppercase))),
    row("lower lcase", &[TEXT], Type(STRING), Strict(|call| strings::map(call, str::to_lowercase))),
    row("initcap", &[TEXT], Type(STRING), Strict(strings::initcap)),
    row("reverse", &[TEXT], Type(STRING), Strict(|call| strings::map(call, |text| text.chars().rev().collect()))),
    row("soundex", &[Only(STRING)], Type(STRING), Strict(|call| strings::map(call, strings::soundex))),
    row("length char_length character_length", &[TEXT], Type(INT), Strict(|call| strings::measure(call, |text| text.chars().count()))),
    row("len", &[TEXT], Type(INT), Alias(|given, typer| typer.apply("length", given))).since(3, 4),
    row("octet_length", &[TEXT], Type(INT), Strict(|call| strings::measure(call, str::len))),
    row("bit_length", &[TEXT], Type(INT), Strict(|call| strings::measure(call, |text| text.len() * 8))),
    row("ascii", &[TEXT], Type(INT), Strict(|call| strings::measure(call, |text| text.chars().next().map_or(0, |c| c as usize)))),
    row("char chr", &[To(BIGINT)], Type(STRING), Strict(strings::character)),
    row("substring substr", &[TEXT, N, Optional, N], Type(STRING), Strict(strings::substring)),
    row("left", &[TEXT, N], Type(STRING), Strict(strings::left)),
    row("right", &[TEXT, N], Type(STRING), Strict(strings::right)),
    row("substring_index", &[TEXT, TEXT, N], Type(STRING), Strict(strings::substring_index)),
    row("split_part", &[TEXT, TEXT, N], Type(STRING), Strict(strings::split_part)),
    row("concat", &[Repeated(&[TEXT])], Type(STRING), Strict(strings::concat)),
    row("||", &[TEXT, TEXT], Type(STRING), Alias(|given, typer| typer.apply("concat", given))).internal(),
    row("concat_ws", &[TEXT, Repeated(&[TEXT])], Type(STRING), Lazy(strings::concat_ws)),
    row("elt", &[N, TEXT, Repeated(&[TEXT])], Type(STRING), Lazy(strings::elt)),
    row("lpad", &[TEXT, N, Optional, TEXT], Type(STRING), Strict(|call| strings::pad(call, strings::Side::Start))),
    row("rpad", &[TEXT, N, Optional, TEXT], Type(STRING), Strict(|call| strings::pad(call, strings::Side::End))),
    row("trim", &[TEXT, Optional, TEXT], Type(STRING), Strict(|call| strings::trim(call, None))),
    row("ltrim", &[TEXT, Optional, TEXT], Type(STRING), Strict(|call| strings::trim(call, Some(strings::Side::Start)))),
    row("rtrim", &[TEXT, Optional, TEXT], Type(STRING), Strict(|call| strings::trim(call, Some(strings::Side::End)))),
    row("btrim", &[TEXT, Optional, TEXT], Type(STRING), Alias(|given, typer| swapped("trim", given, typer))),
    row("repeat", &[TEXT, N], Type(STRING), Strict(|call| strings::repeat(call.text(0)?, call.integer(1)?))),
    row("space", &[N], Type(STRING), Strict(|call| strings::repeat(" ", call.integer(0)?))),
    row("replace", &[TEXT, TEXT, Optional, TEXT], Type(STRING), Strict(strings::replace)),
    row("translate", &[TEXT, TEXT, TEXT], Type(STRING), Strict(strings::translate)),
    row("overlay", &[TEXT, TEXT, N, Optional, N], Type(STRING), Strict(strings::overlay)),
    row("instr", &[TEXT, TEXT], Type(INT), Strict(strings::instr)),
    row("locate position", &[TEXT, TEXT, Optional, N], Type(INT), Lazy(strings::locate)),
    row("find_in_set", &[TEXT, TEXT], Type(INT), Strict(strings::find_in_set)),
    row("contains", &[TEXT, TEXT], Type(BOOLEAN), Strict(|call| strings::test(call, |text, part| text.contains(part)))),
    row("startswith", &[TEXT, TEXT], Type(BOOLEAN), Strict(|call| strings::test(call, |text, part| text.starts_with(part)))),
    row("endswith", &[TEXT, TEXT], Type(BOOLEAN), Strict(|call| strings::test(call, |text, part| text.ends_with(part)))),
    row("levenshtein", &[TEXT, TEXT], Type(INT), Strict(strings::levenshtein)),
    row("luhn_check", &[TEXT], Type(BOOLEAN), Strict(strings::luhn_check)).since(3, 5),
    row("base64", &[Only(STRING)], Type(STRING), Strict(strings::base64)),
    row("mask", &[Only(STRING)], Type(STRING), Strict(strings::mask)).since(3, 4),
    row("format_string printf", &[TEXT, Repeated(&[Any])], Type(STRING), Lazy(strings::format_string)),
    row("format_number", &[Number, Days], Type(STRING), Strict(math::format_number)),
];

#[rustfmt::skip]
static REGEXES: &[Function] = &[
    row("rlike regexp regexp_like", &[TEXT, REGEX], Type(BOOLEAN), Strict(regexes::is_found)),
    row("regexp_extract", &[TEXT, REGEX, Optional, N], Type(STRING), Strict(regexes::extract)),
    row("regexp_extract_all", &[TEXT, REGEX, Optional, N], ArrayOf(STRING), Body::Array(regexes::extract_all)),
    row("regexp_replace", &[TEXT, REGEX, TEXT, Optional, N], By(regexes::replaced_type), Strict(regexes::replace)),
    row("regexp_count", &[TEXT, REGEX], Type(INT), Strict(regexes::count)).since(3, 4),
    row("regexp_instr", &[TEXT, REGEX], Type(INT), Strict(regexes::position)).since(3, 4),
    row("regexp_substr", &[TEXT, REGEX], Type(STRING), Strict(regexes::substring)).since(3, 4),
    row("split", &[TEXT, REGEX, Optional, N], ArrayOf(STRING), Body::Array(regexes::split)),
];

#[rustfmt::skip]
static NUMBERS: &[Function] = &[
    row("+", &[Operand, Operand], By(arithmetic::sum_type), Strict(arithmetic::add)).internal(),
    row("-", &[Operand, Operand], By(arithmetic::sum_type), Strict(arithmetic::subtract)).internal(),
    row("*", &[Operand, Operand], By(arithmetic::product_type), Strict(arithmetic::multiply)).internal(),
    row("/", &[Operand, Operand], By(arithmetic::quotient_type), Strict(arithmetic::divide)).internal(),
    row("%", &[Operand, Operand], By(arithmetic::remainder_type), Strict(arithmetic::remainder)).internal(),
    row("mod", &[Operand, Operand], By(arithmetic::remainder_type), Strict(arithmetic::remainder)),
    row("pmod", &[Operand, Operand], By(arithmetic::remainder_type), Strict(arithmetic::positive_remainder)),
    row("div", &[Operand, Operand], By(arithmetic::whole_quotient_type), Strict(arithmetic::divide_whole)),
    // Releases differ on whether these catch a string that is no number.
    row("try_add try_subtract try_multiply try_divide", &[Only(STRING), Any], ITS_OWN, Alias(arithmetic::refuse_string)),
    row("try_add try_subtract try_multiply try_divide", &[Any, Only(STRING)], ITS_OWN, Alias(arithmetic::refuse_string)),
    row("try_add", &[Operand, Operand], By(arithmetic::sum_type), Strict(|call| call.attempt(arithmetic::add))),
    row("try_add", &[Any, Any], ITS_OWN, Alias(|given, typer| arithmetic::of_dates("+", given, typer))),
    row("try_subtract", &[Operand, Operand], By(arithmetic::sum_type), Strict(|call| call.attempt(arithmetic::subtract))),
    row("try_subtract", &[Any, Any], ITS_OWN, Alias(|given, typer| arithmetic::of_dates("-", given, typer))),
    row("try_multiply", &[Operand, Operand], By(arithmetic::product_type), Strict(|call| call.attempt(arithmetic::multiply))),
    row("try_divide", &[Operand, Operand], By(arithmetic::quotient_type), Strict(|call| call.attempt(arithmetic::divide))),
    row("try_mod", &[Only(STRING), Any], ITS_OWN, Alias(arithmetic::refuse_string)).since(4, 0),
    row("try_mod", &[Any, Only(STRING)], ITS_OWN, Alias(arithmetic::refuse_string)).since(4, 0),
    row("try_mod", &[Operand, Operand], By(arithmetic::remainder_type), Strict(|call| call.attempt(arithmetic::remainder))).since(4, 0),
    row("negative", &[Number], Argument(0), Strict(arithmetic::negative)),
    row("positive", &[Number], Argument(0), Strict(|call| Ok(call.values[0].clone()))),
    row("abs", &[Number], Argument(0), Strict(arithmetic::absolute)),

    row("&", &[Operand, Operand], By(arithmetic::integer_type), Strict(|call| arithmetic::bitwise(call, |a, b| a & b))).internal(),
    row("|", &[Operand, Operand], By(arithmetic::integer_type), Strict(|call| arithmetic::bitwise(call, |a, b| a | b))).internal(),
    row("^", &[Operand, Operand], By(arithmetic::integer_type), Strict(|call| arithmetic::bitwise(call, |a, b| a ^ b))).internal(),
    row("~", &[Integral], Argument(0), Strict(|call| Ok(Value::integer(!call.integer(0)?)))).internal(),
    row("shiftleft", &[Bits, N], Argument(0), Strict(|call| arithmetic::shift(call, |number, by, _| number << by))),
    row("shiftright", &[Bits, N], Argument(0), Strict(|call| arithmetic::shift(call, |number, by, _| number >> by))),
    row("shiftrightunsigned", &[Bits, N], Argument(0), Strict(|call| arithmetic::shift(call, |number, by, bits| number.rem_euclid(1 << bits) >> by))),

    row("round", &[Number, Optional, N], By(math::rounded_type), Strict(|call| math::round(call, Rounding::HalfUp))),
    row("bround", &[Number, Optional, N], By(math::rounded_type), Strict(|call| math::round(call, Rounding::HalfEven))),
    row("floor", &[Number], By(math::whole_type), Strict(|call| math::whole(call, Rounding::Floor))),
    row("floor", &[Number, Only(INT)], By(math::rounded_decimal_type), Strict(|call| math::round(call, Rounding::Floor))),
    row("ceil ceiling", &[Number], By(math::whole_type), Strict(|call| math::whole(call, Rounding::Ceiling))),
    row("ceil ceiling", &[Number, Only(INT)], By(math::rounded_decimal_type), Strict(|call| math::round(call, Rounding::Ceiling))),
    row("rint", &[X], Type(DOUBLE), Strict(|call| math::unary(call, f64::round_ties_even))),
    row("sign signum", &[X], Type(DOUBLE), Strict(|call| math::unary(call, |x| if x == 0.0 { x } else { x.signum() }))),
    row("factorial", &[N], Type(BIGINT), Strict(math::factorial)),
    row("width_bucket", &[X, X, X, To(BIGINT)], Type(BIGINT), Strict(math::width_bucket)),
    row("bin", &[To(BIGINT)], Type(STRING), Strict(|call| Ok(Value::String(format!("{:b}", call.integer(0)?))))),
    row("hex", &[Any], Type(STRING), Strict(math::hex)),
    row("conv", &[TEXT, N, N], Type(STRING), Strict(math::convert_base)),

    row("e", &[], Type(DOUBLE), Strict(|_| Ok(Value::Double(consts::E)))),
    row("pi", &[], Type(DOUBLE), Strict(|_| Ok(Value::Double(consts::PI)))),
    row("sqrt", &[X], Type(DOUBLE), Strict(|call| math::unary(call, f64::sqrt))),
    row("cbrt", &[X], Type(DOUBLE), Strict(|call| math::unary(call, libm::cbrt))),
    row("pow power", &[X, X], Type(DOUBLE), Strict(|call| math::binary(call, math::power))),
    row("hypot", &[X, X], Type(DOUBLE), Strict(|call| math::binary(call, libm::hypot))),
    row("exp", &[X], Type(DOUBLE), Strict(|call| math::unary(call, libm::exp))),
    row("expm1", &[X], Type(DOUBLE), Strict(|call| math::unary(call, libm::expm1))),
    row("ln log", &[X], Type(DOUBLE), Strict(|call| math::above(call, 0.0, libm::log))),
    row("log", &[X, X], Type(DOUBLE), Strict(math::logarithm)),
    row("log10", &[X], Type(DOUBLE), Strict(|call| math::above(call, 0.0, libm::log10))),
    row("log2", &[X], Type(DOUBLE), Strict(|call| math::above(call, 0.0, |x| libm::log(x) / consts::LN_2))),
    row("log1p", &[X], Type(DOUBLE), Strict(|call| math::above(call, -1.0, libm::log1p))),
    row("degrees", &[X], Type(DOUBLE), Strict(|call| math::unary(call, f64::to_degrees))),
    row("radians", &[X], Type(DOUBLE), Strict(|call| math::unary(call, f64::to_radians))),
    row("sin", &[X], Type(DOUBLE), Strict(|call| math::unary(call, libm::sin))),
    row("cos", &[X], Type(DOUBLE), Strict(|call| math::unary(call, libm::cos))),
    row("tan", &[X], Type(DOUBLE), Strict(|call| math::unary(call, libm::tan))),
    row("cot", &[X], Type(DOUBLE), Strict(|call| math::unary(call, |x| 1.0 / libm::tan(x)))),
    row("sec", &[X], Type(DOUBLE), Strict(|call| math::unary(call, |x| 1.0 / libm::cos(x)))),
    row("csc", &[X], Type(DOUBLE), Strict(|call| math::unary(call, |x| 1.0 / libm::sin(x)))),
    row("asin", &[X], Type(DOUBLE), Strict(|call| math::unary(call, libm::asin))),
    row("acos", &[X], Type(DOUBLE), Strict(|call| math::unary(call, libm::acos))),
    row("atan", &[X], Type(DOUBLE), Strict(|call| math::unary(call, libm::atan))),
    row("atan2", &[X, X], Type(DOUBLE), Strict(|call| math::binary(call, |y, x| libm::atan2(y + 0.0, x + 0.0)))),
    row("sinh", &[X], Type(DOUBLE), Strict(|call| math::unary(call, libm::sinh))),
    row("cosh", &[X], Type(DOUBLE), Strict(|call| math::unary(call, libm::cosh))),
    row("tanh", &[X], Type(DOUBLE), Strict(|call| math::unary(call, libm::tanh))),
    row("asinh", &[X], Type(DOUBLE), Strict(|call| math::unary(call, libm::asinh))),
    row("acosh", &[X], Type(DOUBLE), Strict(|call| math::unary(call, libm::acosh))),
    row("atanh", &[X], Type(DOUBLE), Strict(|call| math::unary(call, libm::atanh))),
    row("hash", &[Any, Repeated(&[Any])], Type(INT), Lazy(hashes::murmur3)),
    row("crc32", &[Only(STRING)], Type(BIGINT), Strict(hashes::crc32)),
    row("greatest", &[Sorted, Sorted, Repeated(&[Sorted])], Common, Lazy(|call| conditions::extreme(call, Comparison::Greater))),
    row("least", &[Sorted, Sorted, Repeated(&[Sorted])], Common, Lazy(|call| conditions::extreme(call, Comparison::Less))),
    row("isnan", &[X], Type(BOOLEAN), Lazy(|call| Ok(Value::Boolean(call.evaluate(0)?.is_nan())))),
];

#[rustfmt::skip]
static CONDITIONALS: &[Function] = &[
    row("when", &[Repeated(&[CONDITION, Alike]), Alike], Common, Lazy(conditions::case)).internal(),
    row("if", &[CONDITION, Alike, Alike], Common, Lazy(conditions::case)),
    row("coalesce", &[Alike, Repeated(&[Alike])], Common, Lazy(conditions::coalesce)),
    row("nvl ifnull", &[Alike, Alike], Common, Lazy(conditions::coalesce)),
    row("nvl2", &[Any, Alike, Alike], Common, Lazy(conditions::nvl2)),
    row("nanvl", &[Only(DataType::Float), Only(DataType::Float)], Argument(0), Lazy(conditions::nanvl)),
    row("nanvl", &[X, X], Type(DOUBLE), Lazy(conditions::nanvl)),
    row("nullif", &[Any, Any], By(conditions::nullif_type), Lazy(conditions::nullif)),
    row("nullifzero", &[Any], ITS_OWN, Alias(|given, typer| conditions::with_zero("nullif", given, typer))).since(4, 0),
    row("zeroifnull", &[Any], ITS_OWN, Alias(|given, typer| conditions::with_zero("coalesce", given, typer))).since(4, 0),
    row("decode", &[Any, Any, Alike, Repeated(&[Any, Alike])], Common, Lazy(conditions::decode)),
    row("decode", &[Any, Any, Alike, Repeated(&[Any, Alike]), Alike], Common, Lazy(conditions::decode)),
    row("equal_null", &[Compared, Compared], Type(BOOLEAN), Lazy(conditions::are_same)).since(3, 4),

    row("<=>", &[Compared, Compared], Type(BOOLEAN), Lazy(conditions::are_same)).internal(),
    row("=", &[Compared, Compared], Type(BOOLEAN), Strict(|call| conditions::compare(call, Comparison::Equal))).internal(),
    row("<>", &[Compared, Compared], Type(BOOLEAN), Strict(|call| conditions::compare(call, Comparison::NotEqual))).internal(),
    row("<", &[Compared, Compared], Type(BOOLEAN), Strict(|call| conditions::compare(call, Comparison::Less))).internal(),
    row("<=", &[Compared, Compared], Type(BOOLEAN), Strict(|call| conditions::compare(call, Comparison::LessOrEqual))).internal(),
    row(">", &[Compared, Compared], Type(BOOLEAN), Strict(|call| conditions::compare(call, Comparison::Greater))).internal(),
    row(">=", &[Compared, Compared], Type(BOOLEAN), Strict(|call| conditions::compare(call, Comparison::GreaterOrEqual))).internal(),
    row("and", &[Repeated(&[To(BOOLEAN)])], Type(BOOLEAN), Lazy(|call| conditions::joined(call, false))).internal(),
    row("or", &[Repeated(&[To(BOOLEAN)])], Type(BOOLEAN), Lazy(|call| conditions::joined(call, true))).internal(),
    row("not", &[To(BOOLEAN)], Type(BOOLEAN), Strict(|call| Ok(Value::Boolean(call.values[0] == Value::Boolean(false))))).internal(),
    row("isnull", &[Any], Type(BOOLEAN), Lazy(|call| Ok(Value::Boolean(call.evaluate(0)?.is_null())))).internal(),
    row("in", &[Alike, Repeated(&[Alike])], Type(BOOLEAN), Lazy(conditions::is_among)).internal(),
    row("in tuples", &[Repeated(&[Any])], Type(BOOLEAN), Lazy(conditions::is_among_tuples)).internal(),
    row("like", &[TEXT, Written(Language::Like)], Type(BOOLEAN), Strict(|call| call.is_like(call.text(0)?, 1).map(Value::Boolean))).internal(),
];

#[rustfmt::skip]
static ARRAYS: &[Function] = &[
    row("array", &[Alike, Repeated(&[Alike])], By(arrays::array_type), Body::Array(arrays::array)),
    row("sequence", &[Alike, Alike, Optional, Integral], By(arrays::array_type), Body::Array(arrays::sequence)),
    row("sequence", &[Alike, Alike, Interval], By(arrays::array_type), Body::Array(arrays::sequence)),
    row("[]", &[Array, Days], By(arrays::element_type), Strict(arrays::subscript)).internal(),
    row("get", &[Array, Days], By(arrays::element_type), Strict(|call| call.leniently(arrays::subscript))).since(3, 4),
    row("element_at", &[Array, Days], By(arrays::element_type), Strict(arrays::element_at)),
    row("try_element_at", &[Array, Days], By(arrays::element_type), Strict(|call| call.leniently(arrays::element_at))),
    row("size cardinality", &[Array], Type(INT), Lazy(arrays::size)),
    row("array_size", &[Array], Type(INT), Strict(|call| call.attempt(arrays::size))),
    row("array_contains", &[Array, Any], By(arrays::search_type), Strict(arrays::contains)),
    row("array_join", &[Array, TEXT], Type(STRING), Strict(arrays::join)),
];

#[rustfmt::skip]
static CASTS: &[Function] = &[
    cast("boolean", BOOLEAN),
    cast("tinyint", DataType::Integer { bits: 8 }),
    cast("smallint", DataType::Integer { bits: 16 }),
    cast("int", INT),
    cast("bigint", BIGINT),
    cast("float", DataType::Float),
    cast("double", DOUBLE),
    cast("string", STRING),
    cast("date", DATE),
    cast("timestamp", TIMESTAMP),
    cast("time", DataType::Time).since(4, 1).internal(),
    row("decimal", &[Any], ITS_OWN, Alias(|given, typer| typer.apply("cast to decimal", given))),
    row("cast to decimal", &[Any, Optional, Only(INT), Only(INT)], By(casts::decimal_type), Strict(casts::to_decimal)).internal(),
    row("try_cast to decimal", &[Any, Optional, Only(INT), Only(INT)], By(casts::decimal_type), Strict(|call| call.attempt(casts::to_decimal))).internal(),
    // The second argument is a null of the wanted type.
    row("try_cast", &[Any, Any], ITS_OWN, Alias(casts::try_cast)),
    row("cast or null", &[Any, Any], Argument(1), Lazy(|call| casts::or_null(call, true))).internal(),
    row("lenient cast", &[Any, Any], Argument(1), Lazy(|call| casts::or_null(call, false))).internal(),
    row("typeof", &[Any], Type(STRING), Alias(casts::type_name)),
];

const fn row(names: &'static str, takes: &'static [Param], gives: Gives, body: Body) -> Function {
    Function {
        names,
        takes,
        gives,
        body,
        since: Release::OLDEST,
        is_internal: false,
    }
}

/// Not every type's name is such a function: `char` is another. Mirrors the `castAlias` entries of `FunctionRegistry`.
const fn cast(name: &'static str, to: DataType) -> Function {
    row(name, &[Any], Type(to), Body::Cast(to))
}

impl Function {
    const fn since(mut self, major: u8, minor: u8) -> Self {
        self.since = Release { major, minor };
        self
    }

    const fn internal(mut self) -> Self {
        self.is_internal = true;
        self
    }
}

pub fn rows_named(name: &str) -> &'static [&'static Function] {
    static BY_NAME: LazyLock<HashMap<&str, Vec<&Function>>> = LazyLock::new(|| {
        let mut by_name: HashMap<&str, Vec<&Function>> = HashMap::new();
        for row in FAMILIES.iter().flat_map(|(_, rows)| *rows) {
            for name in row.names() {
                by_name.entry(name).or_default().push(row);
            }
        }
        by_name
    });
    BY_NAME.get(name).map_or(&[], Vec::as_slice)
}
