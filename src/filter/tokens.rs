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
    let mut rest = clause.trim_start();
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
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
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
        'u' => {
            let digits: String = chars.clone().take(4).collect();
            if let Some(c) = u32::from_str_radix(&digits, 16)
                .ok()
                .and_then(char::from_u32)
            {
                contents.push(c);
                chars.nth(3);
            } else {
                contents.push('u');
            }
        }
        other => contents.push(other),
    }
}
