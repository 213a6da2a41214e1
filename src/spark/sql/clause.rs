//! A `where` clause that has been read.

use super::expression::Expression;
use super::parser;
use super::sql_text::sql_text;

const MAX_LENGTH: usize = 100_000;

#[derive(Debug, PartialEq)]
pub struct Clause {
    text: String,
    expression: Expression,
}

impl Clause {
    pub fn parse(text: &str) -> Result<Self, String> {
        check_length(text)?;
        let text = without_keyword(text.trim());
        Ok(Self {
            text: text.to_owned(),
            expression: parser::parse(text)?,
        })
    }

    pub fn of_expression(expression: Expression) -> Self {
        Self {
            text: sql_text(&expression),
            expression,
        }
    }

    /// Joins by `AND` clauses that need no brackets for it. `None` if there is none.
    pub fn all(clauses: &[Self]) -> Result<Option<Self>, String> {
        let texts: Vec<&str> = clauses.iter().map(Self::text).collect();
        let text = texts.join(" AND ");
        check_length(&text)?;
        let expression = match clauses {
            [] => return Ok(None),
            [only] => only.expression.clone(),
            _ => Expression::And(clauses.iter().map(Self::expression).cloned().collect()),
        };
        Ok(Some(Self { text, expression }))
    }

    pub fn expression(&self) -> &Expression {
        &self.expression
    }

    /// As it was given, less any leading `WHERE`, which Spark's `where()` does not take.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn has_alternatives(&self) -> bool {
        self.expression.has_alternatives()
    }

    /// The columns that it names, each once, as it spells them.
    pub fn columns(&self) -> Vec<&str> {
        let mut names = vec![];
        self.expression.push_columns(&mut names);
        let distinct: indexmap::IndexSet<&str> = names.into_iter().collect();
        distinct.into_iter().collect()
    }
}

fn check_length(text: &str) -> Result<(), String> {
    if text.len() > MAX_LENGTH {
        return Err("it is longer than 100,000 bytes, which is the limit".to_owned());
    }
    Ok(())
}

fn without_keyword(text: &str) -> &str {
    match text.split_once(char::is_whitespace) {
        Some((first, rest)) if first.eq_ignore_ascii_case("where") => rest.trim_start(),
        _ => text,
    }
}
