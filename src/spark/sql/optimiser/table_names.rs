//! Finds each name of a clause among a table's columns.

use super::narrowing::TypedColumn;
use super::rules::OptimiserRules;
use crate::spark::sql::coerce::widens_exactly;
use crate::spark::sql::error::FilterError;
use crate::spark::sql::expression::{ColumnName, Expression};
use crate::spark::sql::names::{MOST_QUALIFIERS, strip_alias, with_and_without_alias};
use crate::spark::sql::value::DataType;

const METADATA_COLUMNS: [&str; 8] = [
    "_metadata",
    "_file",
    "_pos",
    "_spec_id",
    "_partition",
    "_deleted",
    "_row_id",
    "_last_updated_sequence_number",
];

pub struct TableNames<'a> {
    pub columns: &'a [TypedColumn],
    pub rules: &'a OptimiserRules<'a>,
}

impl TableNames<'_> {
    /// Leaves only names of the table's columns, and gives their indexes in the clause's order.
    pub fn resolve(&self, expression: &mut Expression) -> Result<Vec<usize>, FilterError> {
        strip_alias(expression, self.rules.sql, |parts| {
            self.qualifiers_of(parts)
        })?;
        self.settle_by_types(expression);
        let mut named = vec![];
        for name in expression.columns() {
            let column = self.index_of(name).ok_or_else(|| self.unknown(name))?;
            if !named.contains(&column) {
                named.push(column);
            }
        }
        Ok(named)
    }

    pub fn index_of(&self, name: &str) -> Option<usize> {
        let mut columns = self.columns.iter();
        columns.position(|column| self.rules.is_same_name(&column.name, name))
    }

    fn type_name_of(&self, parts: &[String]) -> Option<&str> {
        Some(&self.columns[self.index_of(&parts.join("."))?].type_name)
    }

    /// How many of the parts name a column. The rest are then keys of a map, or fields in an array.
    fn column_length(&self, parts: &[String]) -> Option<usize> {
        (1..=parts.len()).find(|&length| match self.type_name_of(&parts[..length]) {
            Some("list" | "array" | "map" | "variant") => true,
            found => found.is_some() && length == parts.len(),
        })
    }

    fn qualifiers_of(&self, parts: &[String]) -> usize {
        if parts.len() == 1 || is_metadata_column(&parts[0]) {
            return 0;
        }
        for count in 0..parts.len().min(MOST_QUALIFIERS + 1) {
            let rest = &parts[count..];
            if self.column_length(rest).is_some() || self.type_name_of(&rest[..1]) == Some("struct")
            {
                return count;
            }
        }
        0
    }

    /// `address['city']` is the struct's field, and `prices.eu` a subscript of the map. A `try_cast` that
    /// cannot fail is a cast.
    fn settle_by_types(&self, expression: &mut Expression) {
        for child in expression.children_mut() {
            self.settle_by_types(child);
        }
        match &*expression {
            Expression::Column(name) if name.parts.len() > 1 => {
                let length = self.column_length(&name.parts).unwrap_or(name.parts.len());
                let (own, keys) = name.parts.split_at(length);
                let column = Expression::Column(ColumnName::new(own.to_vec()));
                *expression = keys.iter().fold(column, |value, key| {
                    Expression::Call("[]".to_owned(), vec![value, Expression::string(key)])
                });
            }
            Expression::Call(function, arguments) if function == "[]" => {
                if let [Expression::Column(name), key] = &arguments[..]
                    && let Some(field) = key.as_text()
                    && self.type_name_of(&name.parts) == Some("struct")
                {
                    *expression = Expression::Column(name.with_field(field));
                }
            }
            Expression::Call(function, arguments) if function == "try_cast" => {
                if let [cast @ Expression::Cast(inner, to)] = &arguments[..]
                    && let Expression::Column(name) = &**inner
                    && let Some(column) = self.index_of(&name.dotted)
                    && cannot_fail(self.columns[column].data_type, *to)
                {
                    *expression = cast.clone();
                }
            }
            _ => {}
        }
    }

    fn unknown(&self, name: &str) -> FilterError {
        let mut outermost = with_and_without_alias(name).filter_map(|rest| rest.split('.').next());
        if outermost.any(is_metadata_column) {
            return FilterError::Unsupported(format!("the metadata column {name}"));
        }
        let known = self.columns.iter().map(|column| column.name.as_str());
        FilterError::no_such_column(name, known)
    }
}

fn cannot_fail(from: DataType, to: DataType) -> bool {
    from == to || widens_exactly(from, to) || (from.has_date() && to.has_date())
}

fn is_metadata_column(name: &str) -> bool {
    METADATA_COLUMNS
        .iter()
        .any(|own| own.eq_ignore_ascii_case(name))
}
