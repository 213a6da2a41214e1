//! A column that a clause can name, and the error where there is none of a name.

use super::cast::SqlRules;
use super::error::FilterError;
use super::names::{is_same_name, nearest_name};
use super::value::DataType;

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub name: String,
    pub data_type: DataType,
}

impl Column {
    pub fn is_named(&self, name: &str, rules: &SqlRules) -> bool {
        is_same_name(&self.name, name, rules)
    }
}

impl FilterError {
    pub fn no_such_column<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Self {
        Self::NoSuchColumn {
            name: name.to_owned(),
            nearest: nearest_name(name, known).map(|nearest| nearest.name.to_owned()),
        }
    }
}
