//! A `where` clause that has been read.

use super::error::ClauseError;
use super::expression::Expression;
use super::sql_text::sql_text;
use super::syntax::{self, DoubledQuote};

const MAX_LENGTH: usize = 1_000_000;

#[derive(Debug, PartialEq)]
pub struct Clause {
    text: String,
    expression: Expression,
    /// Where a string has `''`, what the clause means to the releases that drop it.
    without_doubled_quotes: Option<Expression>,
}

impl Clause {
    pub fn parse(text: &str) -> Result<Self, ClauseError> {
        check_length(text).map_err(ClauseError::new)?;
        let text = text.trim_end_matches(|last: char| last == ';' || last.is_whitespace());
        let may_double_a_quote = text.contains("''") || text.contains("\"\"");
        Ok(Self {
            text: without_keyword(text.trim()).to_owned(),
            expression: syntax::parse(text, DoubledQuote::IsOneQuote)?,
            without_doubled_quotes: may_double_a_quote
                .then(|| syntax::parse(text, DoubledQuote::IsNothing))
                .transpose()?,
        })
    }

    pub fn of_expression(expression: Expression) -> Self {
        Self {
            text: sql_text(&expression),
            expression,
            without_doubled_quotes: None,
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
        Ok(Some(Self {
            text,
            expression,
            without_doubled_quotes: None,
        }))
    }

    pub fn expression(&self) -> &Expression {
        &self.expression
    }

    /// As a release reads it to which `''` in a string means this.
    pub fn expression_where(&self, doubled_quote: DoubledQuote) -> &Expression {
        match (doubled_quote, &self.without_doubled_quotes) {
            (DoubledQuote::IsNothing, Some(expression)) => expression,
            _ => &self.expression,
        }
    }

    /// As it was given, less any leading `WHERE` and closing `;`, which Spark's `where()` does not take.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn has_alternatives(&self) -> bool {
        self.expression.has_alternatives()
    }

    /// The columns that it names, each once, as it spells them.
    pub fn columns(&self) -> Vec<&str> {
        self.expression.columns()
    }

    /// Whether a name has several parts, as `e.day` and `address.city` have.
    pub fn has_qualified_name(&self) -> bool {
        self.expression
            .has(&|part| matches!(part, Expression::Column(name) if name.parts.len() > 1))
    }
}

fn check_length(text: &str) -> Result<(), String> {
    if text.len() > MAX_LENGTH {
        return Err("it is longer than 1,000,000 bytes, which is the limit".to_owned());
    }
    Ok(())
}

fn without_keyword(text: &str) -> &str {
    match text.split_once(char::is_whitespace) {
        Some((first, rest)) if first.eq_ignore_ascii_case("where") => rest.trim_start(),
        _ => text,
    }
}
