//! Makes `sqlparser`'s tokens into those of Spark's `SqlBaseLexer`: its strings, numbers and a few operators.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use sqlparser::tokenizer::{Token, TokenWithSpan, Tokenizer};

use super::dialect::SparkDialect;
use super::errors::error_at;
use crate::spark::sql::error::ClauseError;

const NUMBER_SUFFIXES: [&str; 6] = ["L", "S", "Y", "F", "D", "BD"];

static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?xs) (?<units>(?:\\u[[:xdigit:]]{4})+) | \\U(?<hex>[[:xdigit:]]{8})
        | \\(?<octal>[01][0-7]{2}) | \\(?<letter>.) | '' | "" "#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// What `''` means inside a string.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DoubledQuote {
    IsOneQuote,
    /// It ends one string and starts the next, and the two are joined.
    IsNothing,
}

/// With no blanks or comments. Every string is a `SingleQuotedString`, with its escapes worked out.
pub fn tokens(text: &str, doubled_quote: DoubledQuote) -> Result<Vec<TokenWithSpan>, ClauseError> {
    let mut tokenizer = Tokenizer::new(&SparkDialect, text).with_unescape(false);
    let found = tokenizer.tokenize_with_location().map_err(|error| {
        let message = match &error.message {
            message if message.contains("comment") => "a /* is not closed",
            message if message.contains("delimiter") => "a ` is not closed",
            message if message.contains("string") => "a quote is not closed",
            _ => "Spark SQL has no such word",
        };
        error_at(error.location, message)
    })?;
    let mut tokens: Vec<TokenWithSpan> = vec![];
    for TokenWithSpan { token, span } in found {
        let token = match token {
            Token::Whitespace(_) => continue,
            Token::Char(quote @ ('‘' | '’' | '“' | '”')) => {
                let message = format!("{quote} is a typographic quote; write ' instead");
                return Err(error_at(span.start, message));
            }
            other => as_in_spark(other, doubled_quote),
        };
        if let Some(last) = tokens.last_mut()
            && join(&mut last.token, &token, last.span.end == span.start)
        {
            last.span.end = span.end;
        } else {
            tokens.push(TokenWithSpan { token, span });
        }
    }
    Ok(tokens)
}

fn as_in_spark(token: Token, doubled_quote: DoubledQuote) -> Token {
    match token {
        Token::SingleQuotedString(text) => {
            Token::SingleQuotedString(unescaped(&text, "'", doubled_quote))
        }
        Token::DoubleQuotedString(text) => {
            Token::SingleQuotedString(unescaped(&text, "\"", doubled_quote))
        }
        Token::SingleQuotedRawStringLiteral(text) | Token::DoubleQuotedRawStringLiteral(text) => {
            Token::SingleQuotedString(text)
        }
        Token::Word(mut word) if word.quote_style.is_some() => {
            word.value = word.value.replace("``", "`");
            Token::Word(word)
        }
        Token::Number(digits, true) => Token::Number(digits + "L", false),
        other => other,
    }
}

/// Makes `last` stand for both, if Spark takes the two for one.
fn join(last: &mut Token, next: &Token, do_touch: bool) -> bool {
    match (&mut *last, next) {
        (Token::SingleQuotedString(text), Token::SingleQuotedString(more)) => text.push_str(more),
        _ if !do_touch => return false,
        (Token::Number(digits, _), Token::Word(word)) if word.quote_style.is_none() => {
            let is_suffix = |suffix: &&str| suffix.eq_ignore_ascii_case(&word.value);
            let is_whole = digits.bytes().all(|byte| byte.is_ascii_digit());
            digits.push_str(&word.value);
            // A name may start with digits.
            if is_whole && !NUMBER_SUFFIXES.iter().any(is_suffix) {
                *last = Token::make_word(digits, None);
            }
        }
        (Token::Word(word), Token::SingleQuotedString(hex))
            if word.value.eq_ignore_ascii_case("x") =>
        {
            *last = Token::HexStringLiteral(hex.clone());
        }
        (Token::ExclamationMark, Token::Gt) => *last = Token::LtEq,
        (Token::ExclamationMark, Token::Lt) => *last = Token::GtEq,
        _ => return false,
    }
    true
}

/// Mirrors `SparkParserUtils.unescapeSQLString`.
fn unescaped(text: &str, quote: &str, doubled_quote: DoubledQuote) -> String {
    let meaning = |escape: &Captures| {
        let whole = &escape[0];
        let character = |name, radix| {
            let code = u32::from_str_radix(escape.name(name)?.as_str(), radix).ok()?;
            char::from_u32(code)
        };
        if let Some(character) = character("hex", 16).or_else(|| character("octal", 8)) {
            return character.to_string();
        }
        if escape.name("units").is_some() {
            let units = whole.split("\\u");
            let units = units.filter_map(|unit| u16::from_str_radix(unit, 16).ok());
            return String::from_utf16_lossy(&units.collect::<Vec<_>>());
        }
        let meaning = match escape.name("letter").map(|letter| letter.as_str()) {
            Some("0") => "\0",
            Some("b") => "\u{8}",
            Some("n") => "\n",
            Some("r") => "\r",
            Some("t") => "\t",
            Some("Z") => "\u{1a}",
            // These keep their backslash, for LIKE.
            Some("%" | "_") => whole,
            Some(other) => other,
            None if !whole.starts_with(quote) => whole,
            None if doubled_quote == DoubledQuote::IsOneQuote => quote,
            None => "",
        };
        meaning.to_owned()
    };
    if text.contains('\\') || text.contains(quote) {
        ESCAPE.replace_all(text, meaning).into_owned()
    } else {
        text.to_owned()
    }
}
