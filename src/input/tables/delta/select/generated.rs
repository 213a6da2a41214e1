//! The tests of partition columns that Delta derives from a test of the column that they are generated from.
//!
//! Mirrors `GeneratedColumn.generatePartitionFilters` and each `OptimizablePartitionExpression`.

use std::cmp::Ordering;
use std::sync::LazyLock;

use regex::Regex;

use crate::input::tables::delta::model::DeltaDetails;
use crate::spark::sql::{
    self, Check, Civil, Clause, Column, Comparison, DataType, FilterError, Predicate, SqlRules,
    Term, Value,
};

static DATE_FORMAT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"^\s*(?i:date_format)\s*\([^,()]+,\s*['"](?<format>[^'"]*)['"]\s*\)\s*$"#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// A partition passes if its values in `columns`, taken in turn, compare so with `values`.
pub struct DerivedTest {
    /// The data column whose test it is derived from.
    pub source: usize,
    columns: Vec<usize>,
    /// `None` if they must all be null.
    wanted: Option<(Comparison, Vec<Value>)>,
}

impl DerivedTest {
    pub fn columns(&self) -> &[usize] {
        &self.columns
    }

    /// `row` has a value for each column of the table.
    pub fn passes(&self, row: &[Value]) -> bool {
        let Some((comparison, values)) = &self.wanted else {
            return self
                .columns
                .iter()
                .all(|&column| row[column] == Value::Null);
        };
        for (&column, value) in self.columns.iter().zip(values) {
            match row[column].compare(value) {
                // Delta keeps a null partition, but not where it joins a year with a month.
                None => return self.columns.len() == 1,
                Some(Ordering::Equal) => {}
                Some(ordering) => return comparison.holds(ordering),
            }
        }
        comparison.holds(Ordering::Equal)
    }
}

enum Generation {
    Identity,
    /// Its value never falls as that of its source rises.
    Rising(Term),
    /// Only equal sources are known to give equal values.
    Scattering(Term),
    /// `date_format`, with the format of what follows the year.
    Formatted(&'static str),
    /// The year, the month, the day or the hour.
    DatePart(&'static str, Term),
}

struct Generated {
    column: usize,
    generation: Generation,
}

pub struct Deriver<'a> {
    pub details: &'a DeltaDetails,
    pub columns: &'a [Column],
    pub rules: &'a SqlRules,
}

impl Deriver<'_> {
    /// For a test that the outermost `AND` joins.
    pub fn derive(&self, source: usize, check: &Check) -> Result<Vec<DerivedTest>, FilterError> {
        let compared = match check {
            Check::IsNull => None,
            Check::Compare(comparison, value) if *comparison != Comparison::NotEqual => {
                Some((*comparison, value))
            }
            _ => return Ok(vec![]),
        };
        let mut generated = vec![];
        for &column in &self.details.partition_columns {
            if let Some(generation) = self.generation(column, source)? {
                generated.push(Generated { column, generation });
            }
        }
        let mut tests = vec![];
        for key in keys(&generated) {
            let mut wanted = None;
            if let Some((comparison, value)) = &compared {
                let Some(comparison) = key[0].generation.loosened(*comparison) else {
                    continue;
                };
                let values = key
                    .iter()
                    .map(|part| self.apply(&part.generation, source, value));
                wanted = Some((comparison, values.collect::<Result<_, _>>()?));
            }
            tests.push(DerivedTest {
                source,
                columns: key.iter().map(|part| part.column).collect(),
                wanted,
            });
        }
        Ok(tests)
    }

    /// Whether Delta can prune by a test of this column.
    pub fn is_source(&self, source: usize) -> bool {
        let mut partition_columns = self.details.partition_columns.iter();
        partition_columns.any(|&column| matches!(self.generation(column, source), Ok(Some(_))))
    }

    /// `None` unless the column is generated from `source` in a way that Delta knows.
    fn generation(&self, column: usize, source: usize) -> Result<Option<Generation>, FilterError> {
        let Some(text) = &self.details.columns[column].generated_as else {
            return Ok(None);
        };
        let unsupported = || {
            let name = &self.columns[column].name;
            FilterError::Unsupported(format!("the generated partition column {name} ({text})"))
        };
        let clause = Clause::parse(&format!("({text}) IS NULL")).map_err(|_| unsupported())?;
        if !matches!(clause.columns()[..], [only] if self.columns[source].is_named(only, self.rules))
        {
            return Ok(None);
        }
        let source_type = self.columns[source].data_type;
        if let Some(call) = DATE_FORMAT.captures(text) {
            return Ok(match (&call["format"], source_type) {
                ("yyyy-MM", DataType::Date | DataType::Timestamp) => {
                    Some(Generation::Formatted("-%m"))
                }
                ("yyyy-MM-dd", DataType::Timestamp) => Some(Generation::Formatted("-%m-%d")),
                ("yyyy-MM-dd-HH", DataType::Timestamp) => Some(Generation::Formatted("-%m-%d-%H")),
                _ => None,
            });
        }
        match sql::bind(clause.expression(), self.columns, self.rules) {
            // Of the other functions, Delta knows `trunc` and `date_trunc`, and `date_format` however it is spelled.
            _ if ["trunc", "date_format", "extract", "date_part"]
                .iter()
                .any(|name| text.to_lowercase().contains(name)) =>
            {
                Err(unsupported())
            }
            Ok(Predicate::Test(is_null)) => Ok(Generation::of(is_null.subject, source_type)),
            _ => Ok(None),
        }
    }

    fn apply(
        &self,
        generation: &Generation,
        source: usize,
        value: &Value,
    ) -> Result<Value, FilterError> {
        match generation {
            Generation::Identity => Ok(value.clone()),
            Generation::Rising(term)
            | Generation::Scattering(term)
            | Generation::DatePart(_, term) => {
                let mut row = vec![Value::Null; source];
                row.push(value.clone());
                term.evaluate(&row, self.rules)
            }
            Generation::Formatted(format) => {
                let source_type = self.columns[source].data_type;
                if let Value::Timestamp(time) =
                    sql::cast(value, source_type, DataType::Timestamp, self.rules)?
                {
                    let civil = Civil::of_instant(time, &self.rules.time_zone);
                    return Ok(Value::String(civil.format(format)));
                }
                Ok(Value::Null)
            }
        }
    }
}

impl Generation {
    fn of(term: Term, source_type: DataType) -> Option<Self> {
        let is_source = |term: &Term| matches!(term, Term::Column(_));
        let is_date_of_source = |term: &Term| matches!(term, Term::Cast { inner, from: DataType::Timestamp, to: DataType::Date } if is_source(inner));
        let Term::Call {
            function,
            arguments,
            ..
        } = &term
        else {
            if is_source(&term) {
                return Some(Self::Identity);
            }
            return is_date_of_source(&term).then_some(Self::Rising(term));
        };
        match (function.name(), &arguments[..]) {
            ("year" | "hour", [only]) if is_source(only) => {
                Some(Self::DatePart(function.name(), term))
            }
            ("year" | "month" | "day", [only]) if is_date_of_source(only) => {
                Some(Self::DatePart(function.name(), term))
            }
            ("substring", [Term::Column(_), Term::Constant(start), Term::Constant(_)])
                if source_type == DataType::String =>
            {
                if matches!(start.as_integer(), Some(0 | 1)) {
                    Some(Self::Rising(term))
                } else {
                    Some(Self::Scattering(term))
                }
            }
            _ => None,
        }
    }

    /// What is known of the generated value where its source compares so.
    fn loosened(&self, comparison: Comparison) -> Option<Comparison> {
        match (self, comparison) {
            (Self::Identity, _) | (_, Comparison::Equal) => Some(comparison),
            (Self::Scattering(_), _) => None,
            (_, Comparison::Less | Comparison::LessOrEqual) => Some(Comparison::LessOrEqual),
            _ => Some(Comparison::GreaterOrEqual),
        }
    }
}

/// Each column is a key by itself, but the parts of a date form one. Mirrors `mergePartitionExpressionsIfPossible`.
fn keys(generated: &[Generated]) -> Vec<Vec<&Generated>> {
    let mut keys = vec![];
    for column in generated {
        if !matches!(column.generation, Generation::DatePart(..)) {
            keys.push(vec![column]);
        }
    }
    let parts = ["year", "month", "day", "hour"].map(|wanted| {
        let mut columns = generated.iter();
        columns.find(|column| matches!(column.generation, Generation::DatePart(function, _) if function == wanted))
    });
    let mut date: Vec<&Generated> = parts.iter().map_while(|part| *part).collect();
    // After a gap, as with an hour and no day, only the year counts.
    if date.len() < parts.iter().flatten().count() {
        date.truncate(1);
    }
    if !date.is_empty() {
        keys.push(date);
    }
    keys
}
