//! Reads the text of a clause with `sqlparser`. No other folder knows of that crate.

mod dialect;
mod errors;
mod lexing;
mod translation;

use std::sync::LazyLock;

use regex::Regex;
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::Token;

use super::error::{ClauseError, Place};
use super::expression::Expression;
use dialect::SparkDialect;
use errors::{MAX_DEPTH, too_deep};
pub use lexing::DoubledQuote;

const BASE_STACK: usize = 8 << 20;
const STACK_FOR_EACH_BYTE: usize = 256;

/// `sqlparser` gives the place of an error only in its message.
static LIBRARY_MESSAGE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?s)^(?<cause>.*) at Line: (?<line>[0-9]+), Column: (?<column>[0-9]+)$";
    Regex::new(pattern).expect("the pattern is valid")
});

pub fn parse(text: &str, doubled_quote: DoubledQuote) -> Result<Expression, ClauseError> {
    // `sqlparser` nests a chain of operators as deep as it is long, and frees it by recursion.
    let stack = BASE_STACK + STACK_FOR_EACH_BYTE * text.len();
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(stack);
        let thread = builder
            .spawn_scoped(scope, || read(text, doubled_quote))
            .map_err(|error| ClauseError::new(format!("no thread could read it: {error}")))?;
        let read = thread.join();
        read.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn read(text: &str, doubled_quote: DoubledQuote) -> Result<Expression, ClauseError> {
    let tokens = lexing::tokens(text, doubled_quote)?;
    let mut parser = Parser::new(&SparkDialect)
        .with_recursion_limit(2 * MAX_DEPTH)
        .with_tokens_with_locations(tokens);
    let tree = whole_clause(&mut parser).map_err(|error| reworded(error, text))?;
    translation::translate(&tree)
}

fn whole_clause(parser: &mut Parser) -> Result<sqlparser::ast::Expr, ParserError> {
    let _ = parser.parse_keyword(Keyword::WHERE);
    let tree = parser.parse_expr()?;
    // Spark lets the whole have a name, to no effect.
    if parser.parse_keyword(Keyword::AS) {
        parser.parse_identifier()?;
    }
    let next = parser.peek_token_ref();
    if next.token != Token::EOF {
        return parser.expected_ref("AND, OR or the end", next);
    }
    Ok(tree)
}

fn reworded(error: ParserError, text: &str) -> ClauseError {
    let (ParserError::ParserError(message) | ParserError::TokenizerError(message)) = error else {
        return too_deep();
    };
    let located = LIBRARY_MESSAGE.captures(&message).and_then(|parts| {
        let place = Place {
            line: parts["line"].parse().ok()?,
            column: parts["column"].parse().ok()?,
        };
        Some((parts.name("cause")?.as_str(), place))
    });
    let (cause, place) = located.unwrap_or((&message, Place::after(text.trim_end())));
    let expectation = cause.strip_prefix("Expected: ");
    let message = match expectation.and_then(|rest| rest.split_once(", found: ")) {
        Some((wanted, found)) => {
            let wanted = match wanted {
                "an expression" => "a column or a value",
                _ if wanted.ends_with("after IS") => "NULL, TRUE, FALSE or DISTINCT FROM",
                _ => wanted,
            };
            if located.is_some() {
                format!("expected {wanted}, and found {found}")
            } else {
                format!("expected {wanted}, and the clause ends")
            }
        }
        None => "Spark SQL has no such operator".to_owned(),
    };
    ClauseError {
        message,
        place: Some(place),
    }
}
