//! The files that statistics rule out.
//!
//! Mirrors `DataFiltersBuilder.constructDataFilters` and `DataSkippingReader.verifyStatsForFilter`.

use std::borrow::Cow;

use crate::input::tables::delta::model::{DeltaColumn, DeltaDetails, FileStatistics};
use crate::spark::sql::bounds::{Bound, Match, overlaps};
use crate::spark::sql::{
    self, Bounds, Check, DataType, FilterError, Predicate, SqlRules, Value, ValueRef,
};

/// Delta cuts a timestamp's maximum down to this many microseconds, and so adds as many back.
const MILLISECOND: i64 = 1_000;

/// The part of a predicate that Delta holds against statistics. `None` if there is no such part.
pub fn usable_part(
    predicate: &Predicate,
    details: &DeltaDetails,
) -> Result<Option<Predicate>, FilterError> {
    for (index, _) in predicate.column_checks() {
        let column = &details.columns[index];
        if column.is_indexed && !details.statistics_columns.contains(&index) {
            let what = format!("{}, whose statistics were not read", column.name);
            return Err(FilterError::Unsupported(what));
        }
    }
    let usable = predicate.with_leaves_replaced(&|leaf| match leaf {
        Predicate::OnColumn(column, check) if is_usable(check, &details.columns[*column]) => {
            leaf.clone()
        }
        _ => Predicate::Constant(true),
    });
    Ok(Some(usable).filter(|usable| *usable != Predicate::Constant(true)))
}

fn is_usable(check: &Check, column: &DeltaColumn) -> bool {
    if !column.is_indexed || matches!(&*column.type_name, "array" | "map") {
        return false;
    }
    let data_type = column.data_type();
    match check {
        Check::IsNull | Check::IsNotNull => true,
        Check::Compare(..) | Check::In(_) | Check::StartsWith(_) => {
            data_type.is_number() || data_type.has_date() || data_type == DataType::String
        }
        Check::NotIn(_)
        | Check::NotStartsWith(_)
        | Check::CompareWith(..)
        | Check::Like(_)
        | Check::NotLike(_) => false,
    }
}

/// Finds each column's bounds among a file's statistics.
pub struct StatisticsColumns<'a> {
    /// For each column of the table, its place among the statistics.
    places: Vec<Option<usize>>,
    types: Vec<DataType>,
    rules: &'a SqlRules,
}

impl<'a> StatisticsColumns<'a> {
    pub fn new(details: &DeltaDetails, rules: &'a SqlRules) -> Self {
        let mut places = vec![None; details.columns.len()];
        for (place, &column) in details.statistics_columns.iter().enumerate() {
            places[column] = Some(place);
        }
        Self {
            places,
            types: details.columns.iter().map(DeltaColumn::data_type).collect(),
            rules,
        }
    }

    pub fn bounds<'f>(
        &self,
        column: usize,
        statistics: &'f FileStatistics,
        rows: Option<u64>,
    ) -> FileBounds<'f> {
        let logged = self.places[column].map(|place| statistics.column(place));
        let logged = logged.unwrap_or_default();
        FileBounds {
            min: self.typed(logged.min, column),
            max: self.typed(logged.max, column),
            nulls: logged.nulls,
            rows,
        }
    }

    /// A bound that only the session can read, such as a timestamp with no offset, is still text.
    fn typed<'f>(&self, bound: ValueRef<'f>, column: usize) -> Value<Cow<'f, str>> {
        let data_type = self.types[column];
        if matches!(bound, Value::String(_)) && data_type != DataType::String {
            let cast = sql::cast(&bound.owned(), DataType::String, data_type, self.rules);
            return cast
                .unwrap_or_default()
                .map_text(|text| text.clone().into());
        }
        bound.map_text(|&text| text.into())
    }
}

/// What the log says of one column in one file.
pub struct FileBounds<'a> {
    min: Value<Cow<'a, str>>,
    max: Value<Cow<'a, str>>,
    nulls: Option<u64>,
    rows: Option<u64>,
}

impl FileBounds<'_> {
    /// Delta trusts no bound without both counts.
    fn bound<'a>(&self, value: ValueRef<'a>) -> Bound<'a> {
        match (self.nulls.zip(self.rows), value) {
            // A column that is all null needs no bounds.
            (Some((nulls, rows)), Value::Null) if nulls == rows => Bound::Absent(Match::RuledOut),
            (None, _) | (_, Value::Null) => Bound::Absent(Match::LacksStatistics),
            (Some(_), value) => Bound::At(value),
        }
    }
}

impl Bounds for FileBounds<'_> {
    fn has_null(&self) -> Match {
        let has_null = self.nulls.map(|nulls| nulls > 0);
        has_null.map_or(Match::LacksStatistics, Match::of)
    }

    fn has_value(&self) -> Match {
        let has_value = self.nulls.zip(self.rows).map(|(nulls, rows)| nulls < rows);
        has_value.map_or(Match::LacksStatistics, Match::of)
    }

    fn lower(&self) -> Bound<'_> {
        self.bound(self.min.borrowed())
    }

    fn upper(&self) -> Bound<'_> {
        self.bound(match self.max.borrowed() {
            Value::Timestamp(time) => Value::Timestamp(time.saturating_add(MILLISECOND)),
            other => other,
        })
    }

    /// Delta tests the list as one range, from its least value to its greatest.
    fn has_one_of(&self, values: &[Value]) -> Match {
        let ends = values.first().zip(values.last());
        ends.map_or(Match::RuledOut, |(least, greatest)| {
            overlaps(self, least, greatest)
        })
    }
}
