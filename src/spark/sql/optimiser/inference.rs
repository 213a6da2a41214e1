//! The tests that Spark adds to a clause since they follow from it. Mirrors `InferFiltersFromConstraints`.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::rules::OptimiserRules;
use crate::spark::sql::error::FilterError;
use crate::spark::sql::expression::{ColumnName, Comparison, Expression};
use crate::spark::sql::like::LikePattern;
use crate::spark::sql::value::{DataType, Value};

/// The functions and operators that Spark knows to be null where any argument is. It does not know so of every such
/// function: `trim`, `round` and `date_trunc` are not here, nor is any of a job's own.
const NULL_INTOLERANT: &str = "\
    + - * / % & | ^ ~ [] abs acos acosh add_months array_contains array_distinct array_except array_intersect \
    array_max array_min array_position array_remove array_union arrays_overlap ascii asin asinh atan atan2 atanh \
    bigint bin binary bit_count bit_get bit_length boolean cbrt char char_length character_length chr contains conv \
    convert_timezone cos cosh cot crc32 csc date date_add date_diff date_format date_from_unix_date date_part \
    date_sub dateadd datediff datepart day dayname dayofmonth dayofweek dayofyear degrees div double element_at \
    encode endswith exp expm1 extract factorial find_in_set flatten float format_number from_base32 from_csv \
    from_json from_unixtime from_utc_timestamp from_xml get getbit hex hmac hour hypot initcap instr int \
    is_valid_utf8 is_valid_variant jaro_winkler_similarity last_day lcase left len length levenshtein ln log log10 \
    log1p log2 lower lpad make_date make_dt_interval make_interval make_timestamp make_timestamp_ltz \
    make_timestamp_ntz make_valid_utf8 make_ym_interval map_contains_key map_entries map_from_arrays \
    map_from_entries map_keys map_values md5 minute mod month monthname months_between negative next_day \
    octet_length overlay parse_json pmod positive pow power quarter quote radians regexp regexp_extract \
    regexp_extract_all regexp_instr regexp_like regexp_replace repeat replace reverse rint rlike rpad \
    schema_of_variant sec second sha sha1 sha2 shiftleft shiftright shiftrightunsigned sign signum sin sinh slice \
    smallint sort_array soundex space split split_part sqrt st_asbinary st_geomfromwkb st_setsrid st_srid startswith \
    str_to_map string substr substring substring_index tan tanh time_bucket timestamp timestamp_micros \
    timestamp_millis timestamp_nanos timestamp_seconds timestampadd timestampdiff tinyint to_base32 to_binary \
    to_char to_csv to_json to_number to_utc_timestamp to_varchar to_variant_object to_xml translate try_add try_cast \
    try_divide try_element_at try_make_interval try_make_timestamp try_make_timestamp_ltz try_make_timestamp_ntz \
    try_mod try_multiply try_parse_json try_parse_url try_subtract try_to_binary try_to_number try_url_decode \
    try_validate_utf8 try_variant_array_append try_variant_get try_variant_insert try_variant_set ucase unbase64 \
    unhex unix_date unix_micros unix_millis unix_seconds upper validate_utf8 variant_array_append variant_get \
    variant_insert variant_set variant_strip_nulls vector_cosine_similarity vector_inner_product vector_l2_distance \
    vector_norm vector_normalize weekday weekofyear width_bucket xpath xpath_boolean xpath_double xpath_float \
    xpath_int xpath_long xpath_number xpath_short xpath_string year";
/// It knows so of these from Spark 4.
const NULL_INTOLERANT_IN_SPARK_4: &str = "\
    aes_decrypt aes_encrypt base64 bitmap_bit_position bitmap_bucket_number bitmap_count json_array_length \
    json_object_keys luhn_check parse_url try_aes_decrypt url_decode url_encode";
/// It knows so of these where they have one argument.
const NULL_INTOLERANT_ALONE: &str =
    "ceil ceiling floor to_date to_timestamp to_timestamp_ltz to_timestamp_ntz";

/// The functions whose result differs from row to row, whatever their arguments.
const NON_DETERMINISTIC: [&str; 15] = [
    "input_file_block_length",
    "input_file_block_start",
    "input_file_name",
    "java_method",
    "monotonically_increasing_id",
    "rand",
    "randn",
    "random",
    "randstr",
    "reflect",
    "shuffle",
    "spark_partition_id",
    "try_reflect",
    "uniform",
    "uuid",
];

static ALWAYS_NULL_INTOLERANT: LazyLock<HashSet<&str>> =
    LazyLock::new(|| NULL_INTOLERANT.split(' ').collect());

/// Spark prunes by no condition with a random part, nor by one that it turns into a join.
pub fn can_prune(condition: &Expression) -> bool {
    !condition.has(&|part| match part {
        Expression::Call(name, _) => NON_DETERMINISTIC.contains(&name.as_str()),
        Expression::Subquery { is_join, .. } => *is_join,
        _ => false,
    })
}

pub fn is_constant(value: &Expression) -> bool {
    let needs_rows =
        |part: &Expression| matches!(part, Expression::Column(_) | Expression::Subquery { .. });
    !value.has(&needs_rows) && can_prune(value)
}

/// The operands in which a null makes the whole null, as far as Spark can tell.
pub fn null_intolerant_operands<'a>(
    value: &'a Expression,
    rules: &OptimiserRules,
) -> Vec<&'a Expression> {
    match value {
        Expression::Call(name, arguments) => {
            let is_among = |names: &str| names.split(' ').any(|known| known == name);
            let is_intolerant = name.starts_with("cast to ")
                || ALWAYS_NULL_INTOLERANT.contains(name.as_str())
                || (rules.sees_nulls_through_invoked_functions
                    && is_among(NULL_INTOLERANT_IN_SPARK_4))
                || (arguments.len() == 1 && is_among(NULL_INTOLERANT_ALONE));
            if is_intolerant {
                value.children()
            } else {
                vec![]
            }
        }
        // A list of one value is a comparison.
        Expression::In(subject, list)
            if list.iter().all(|one| *one == list[0] && is_constant(one)) =>
        {
            vec![subject, &list[0]]
        }
        Expression::Not(inner) if becomes_alternatives(inner) => vec![],
        Expression::Not(_)
        | Expression::Cast(..)
        | Expression::Compare(..)
        | Expression::Like(..) => value.children(),
        _ => vec![],
    }
}

/// `NOT LIKE 'a%z'` becomes an `OR` of three tests.
fn becomes_alternatives(negated: &Expression) -> bool {
    let Expression::Like(_, pattern) = negated else {
        return false;
    };
    let pattern = pattern
        .as_text()
        .and_then(|text| LikePattern::new(text).ok());
    pattern.is_some_and(|pattern| pattern.as_start_before_suffix().is_some())
}

/// The columns for which Spark adds `IS NOT NULL`. Mirrors `ConstraintHelper.constructIsNotNullConstraints`.
pub fn never_null<'a>(conjunct: &'a Expression, rules: &OptimiserRules) -> Vec<&'a ColumnName> {
    let mut pending = match conjunct {
        Expression::Or(branches) => return never_null_in_all(&Vec::from_iter(branches), rules),
        Expression::Not(inner) if conjunct.is_not_null_test() => inner.children(),
        _ => vec![conjunct],
    };
    let mut columns = vec![];
    while let Some(value) = pending.pop() {
        match value {
            Expression::Column(name) => columns.push(name),
            _ => pending.extend(null_intolerant_operands(value, rules)),
        }
    }
    columns
}

/// The same for the tests that all the branches of an `OR` share, which Spark lifts out of it.
pub fn never_null_in_all<'a>(
    branches: &[&'a Expression],
    rules: &OptimiserRules,
) -> Vec<&'a ColumnName> {
    let parts = branches.iter().map(|branch| match branch {
        Expression::And(parts) => &parts[..],
        _ => std::slice::from_ref(*branch),
    });
    let mut possible = parts.filter(|parts| !parts.contains(&Expression::boolean(false)));
    let mut common = Vec::from_iter(possible.next().unwrap_or_default());
    for parts in possible {
        common.retain(|part| parts.contains(part));
    }
    common
        .into_iter()
        .flat_map(|part| never_null(part, rules))
        .collect()
}

/// Follows the equations among the conditions that must all hold.
pub struct Equations<'a> {
    pub rules: &'a OptimiserRules<'a>,
    /// `None` for a data column beside `key=value` folders.
    pub type_of: &'a dyn Fn(&ColumnName) -> Option<DataType>,
}

impl Equations<'_> {
    /// Beside `v = 1`, makes `k = 1` of `k = v`, where `v` is a data column. Mirrors `ConstantPropagation`.
    pub fn put_in_values(&self, conjuncts: &mut [Expression]) {
        let mut done: Vec<ColumnName> = vec![];
        while let Some((column, value)) = conjuncts.iter().find_map(|part| self.fixed(part, &done))
        {
            for conjunct in conjuncts.iter_mut() {
                self.put_in(conjunct, &column, &value);
            }
            done.push(column);
        }
    }

    fn fixed(
        &self,
        conjunct: &Expression,
        done: &[ColumnName],
    ) -> Option<(ColumnName, Expression)> {
        let (column, value) = conjunct.as_equation()?;
        let is_new = (self.type_of)(column).is_none() && !done.contains(column);
        (is_new && is_constant(value)).then(|| (column.clone(), value.clone()))
    }

    fn put_in(&self, condition: &mut Expression, column: &ColumnName, value: &Expression) {
        if let Expression::And(parts) | Expression::Or(parts) = condition {
            for part in parts {
                self.put_in(part, column, value);
            }
        } else if self.rules.propagates_into(condition)
            && condition
                .has(&|part| matches!(part, Expression::Column(_)) && !self.is(part, column))
        {
            self.replace(condition, column, value);
        }
    }

    /// From `a = b` and a test of `a`, the same test of `b`. Mirrors `ConstraintHelper.inferAdditionalConstraints`.
    pub fn implied(&self, conjuncts: &[Expression]) -> Result<Vec<Expression>, FilterError> {
        let mut implied = vec![];
        for equation in conjuncts {
            let Expression::Compare(left, Comparison::Equal, right) = equation else {
                continue;
            };
            let (Expression::Column(left), Expression::Column(right)) = (&**left, &**right) else {
                continue;
            };
            // Spark does not follow the fields of structs.
            if left.parts.len() > 1 || right.parts.len() > 1 {
                continue;
            }
            for (from, to) in [(left, right), (right, left)] {
                let tests = conjuncts.iter().filter(|test| self.is_only_of(test, from));
                for test in tests.filter(|_| (self.type_of)(to).is_some()) {
                    self.check_types(test, from, to)?;
                    let mut test = test.clone();
                    self.replace(&mut test, from, &Expression::Column(to.clone()));
                    implied.push(test);
                }
            }
        }
        Ok(implied)
    }

    /// Whether it tests the column, in some part, against no other.
    fn is_only_of(&self, test: &Expression, column: &ColumnName) -> bool {
        match test {
            Expression::And(parts) | Expression::Or(parts) => {
                can_prune(test) && parts.iter().any(|part| self.is_only_of(part, column))
            }
            _ => {
                let is_another = |part: &Expression| {
                    matches!(part, Expression::Column(_)) && !self.is(part, column)
                };
                can_prune(test) && !is_constant(test) && !test.has(&is_another)
            }
        }
    }

    /// Between columns of different types there is a cast, through which Spark infers in one direction only. A data
    /// column is taken to have the type of the values that it is compared with.
    fn check_types(
        &self,
        test: &Expression,
        from: &ColumnName,
        to: &ColumnName,
    ) -> Result<(), FilterError> {
        let to_type = (self.type_of)(to);
        let is_of_another_kind = |part: &Expression| match part {
            Expression::Literal(Value::String(_), _) => to_type != Some(DataType::String),
            Expression::Literal(Value::Exact(_) | Value::Double(_), _) => {
                !to_type.is_some_and(DataType::is_number)
            }
            Expression::TypedText(_, data_type) => to_type != Some(*data_type),
            _ => false,
        };
        let have_one_type = match (self.type_of)(from) {
            None => !test.has(&is_of_another_kind),
            from_type => from_type == to_type,
        };
        if have_one_type {
            return Ok(());
        }
        let (from, to) = (&from.dotted, &to.dotted);
        let what =
            format!("a test of {from} beside {to} = {from}, where the two can differ in type");
        Err(FilterError::Unsupported(what))
    }

    fn is(&self, value: &Expression, column: &ColumnName) -> bool {
        matches!(value, Expression::Column(name) if self.rules.is_same_name(&name.dotted, &column.dotted))
    }

    fn replace(&self, expression: &mut Expression, column: &ColumnName, value: &Expression) {
        if self.is(expression, column) {
            *expression = value.clone();
            return;
        }
        for child in expression.children_mut() {
            self.replace(child, column, value);
        }
    }
}
