//! Splits a clause into words, by the rules of Spark's `SqlBaseLexer`.

use std::iter::Peekable;
use std::str::Chars;

/// The longer ones come first.
const SYMBOLS: [&str; 24] = [
    "<=>", "<=", ">=", "<>", "!=", "==", "||", "::", "->", "<", ">", "=", "!", "(", ")", "[", "]",
    ",", ".", "+", "-", "*", "/", "%",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// A name or a keyword.
    Word(String),
    /// A name in backticks.
    QuotedName(String),
    /// With any letters that give its type, as in `10L`.
    Number(String),
    /// A string, without its quotes and escapes.
    Text(String),
    Symbol(&'static str),
}

impl Token {
    /// Whether it is this keyword or symbol.
    pub fn is(&self, wanted: &str) -> bool {
        match self {
            Self::Word(word) => word.eq_ignore_ascii_case(wanted),
            Self::Symbol(symbol) => *symbol == wanted,
            _ => false,
        }
    }

    /// As an error names it.
    pub fn describe(&self) -> String {
        match self {
            Self::Word(text) | Self::Number(text) => text.clone(),
            Self::QuotedName(name) => format!("`{name}`"),
            Self::Text(text) => format!("'{text}'"),
            Self::Symbol(symbol) => (*symbol).to_owned(),
        }
    }
}

pub fn split(clause: &str) -> Result<Vec<Token>, String> {
    let mut tokens = vec![];
    let mut rest = skip_blanks(clause)?;
    while let Some(first) = rest.chars().next() {
        let (token, length) = if matches!(first, '\'' | '"' | '`') {
            quoted(rest, first)?
        } else if starts_number(rest, tokens.last()) {
            let length = number_length(rest);
            (Token::Number(rest[..length].to_owned()), length)
        } else if first.is_alphabetic() || first == '_' {
            let length = word_length(rest);
            (Token::Word(rest[..length].to_owned()), length)
        } else if let Some(symbol) = SYMBOLS.iter().find(|&symbol| rest.starts_with(symbol)) {
            (Token::Symbol(symbol), symbol.len())
        } else if "‘’“”".contains(first) {
            return Err(format!("{first} is a typographic quote; write ' instead"));
        } else {
            return Err(format!("splitscope cannot read {first} in a clause"));
        };
        tokens.push(token);
        rest = skip_blanks(&rest[length..])?;
    }
    Ok(tokens)
}

/// What follows any spaces and comments.
fn skip_blanks(mut text: &str) -> Result<&str, String> {
    loop {
        text = text.trim_start();
        if text.starts_with("--") {
            text = text.trim_start_matches(|c| c != '\n' && c != '\r');
        } else if let Some(comment) = text.strip_prefix("/*") {
            let (_, after) = comment.split_once("*/").ok_or("a /* is not closed")?;
            text = after;
        } else {
            return Ok(text);
        }
    }
}

fn starts_number(text: &str, before: Option<&Token>) -> bool {
    let starts_with_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    let follows_name = matches!(before, Some(Token::QuotedName(_)));
    starts_with_digit(text)
        || (!follows_name && text.strip_prefix('.').is_some_and(starts_with_digit))
}

fn word_length(text: &str) -> usize {
    text.find(|c: char| !c.is_alphanumeric() && c != '_')
        .unwrap_or(text.len())
}

fn number_length(text: &str) -> usize {
    let mut length = word_length(text);
    if text[length..].starts_with('.') {
        length += 1 + word_length(&text[length + 1..]);
    }
    let has_signed_exponent =
        text[..length].ends_with(['e', 'E']) && text[length..].starts_with(['+', '-']);
    if has_signed_exponent {
        length += 1 + word_length(&text[length + 1..]);
    }
    length
}

/// The token that starts with this quote, and its length in bytes.
fn quoted(text: &str, quote: char) -> Result<(Token, usize), String> {
    let mut contents = String::new();
    let mut chars = text[1..].chars().peekable();
    loop {
        let Some(c) = chars.next() else {
            return Err(format!("a {quote} is not closed"));
        };
        if c == quote && chars.peek() == Some(&quote) {
            // In a string, releases differ on whether this is one quote or nothing.
            if quote != '`' {
                return Err(format!("write \\{quote} for a quote inside a string"));
            }
            contents.extend(chars.next());
        } else if c == quote {
            break;
        } else if c == '\\' && quote != '`' {
            push_escape(&mut chars, &mut contents);
        } else {
            contents.push(c);
        }
    }
    let length = text.len() - chars.map(char::len_utf8).sum::<usize>();
    if quote == '`' {
        Ok((Token::QuotedName(contents), length))
    } else {
        Ok((Token::Text(contents), length))
    }
}

/// Mirrors `SparkParserUtils.unescapeSQLString`.
fn push_escape(chars: &mut Peekable<Chars>, contents: &mut String) {
    if let Some(c) = take_character_code(chars) {
        contents.push(c);
        return;
    }
    let Some(escaped) = chars.next() else { return };
    match escaped {
        '0' => contents.push('\0'),
        'b' => contents.push('\u{8}'),
        'n' => contents.push('\n'),
        'r' => contents.push('\r'),
        't' => contents.push('\t'),
        'Z' => contents.push('\u{1a}'),
        // These keep their backslash, for LIKE.
        '%' | '_' => contents.extend(['\\', escaped]),
        other => contents.push(other),
    }
}

/// After a backslash: `u` and four hex digits, `U` and eight, or three octal digits.
fn take_character_code(chars: &mut Peekable<Chars>) -> Option<char> {
    let mut ahead = chars.clone();
    let radix = if ahead.peek()?.is_ascii_digit() {
        8
    } else {
        16
    };
    let length = match ahead.next_if(char::is_ascii_alphabetic) {
        Some('u') => 4,
        Some('U') => 8,
        None if matches!(ahead.peek(), Some('0' | '1')) => 3,
        _ => return None,
    };
    let mut code = 0;
    for _ in 0..length {
        code = code * radix + ahead.next()?.to_digit(radix)?;
    }
    let character = char::from_u32(code)?;
    *chars = ahead;
    Some(character)
}
