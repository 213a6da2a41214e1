//! A table's name as Spark takes it: parts between dots, in backticks where they need them.

use anyhow::{Result, anyhow};
use sqlparser::dialect::DatabricksDialect;
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

/// What [`parts_of`] takes apart again.
pub use crate::support::text::sql_name as joined;

/// Never empty, and no part is.
pub fn parts_of(name: &str) -> Result<Vec<String>> {
    let wrong = || {
        anyhow!(
            "\"{name}\" is not a name like sales.orders. Put a part with other characters in backticks"
        )
    };
    // To a parser of SQL, `sales.2026_orders` holds a number.
    let parts = if name.split('.').all(is_plain) {
        name.split('.').map(str::to_owned).collect()
    } else {
        quoted_parts(name).ok_or_else(wrong)?
    };
    if parts.iter().any(String::is_empty) {
        return Err(wrong());
    }
    Ok(parts)
}

fn quoted_parts(name: &str) -> Option<Vec<String>> {
    let mut parser = Parser::new(&DatabricksDialect).try_with_sql(name).ok()?;
    let parts = parser.parse_multipart_identifier().ok()?;
    let is_whole = parser.peek_token().token == Token::EOF;
    is_whole.then(|| parts.into_iter().map(|part| part.value).collect())
}

fn is_plain(part: &str) -> bool {
    !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_taken_apart_and_spelled_again() {
        for (name, parts) in [
            ("orders", &["orders"][..]),
            ("sales.2026_orders", &["sales", "2026_orders"]),
            ("prod.`a.b`.`it``s`", &["prod", "a.b", "it`s"]),
        ] {
            let parsed = parts_of(name).unwrap();
            assert_eq!(parsed, parts);
            assert_eq!(joined(&parsed), name);
        }
        for wrong in ["", "sales.", "a..b", "a-b.c", "`a", "a.``", "s3://lake/t"] {
            assert!(parts_of(wrong).is_err(), "{wrong}");
        }
    }
}
