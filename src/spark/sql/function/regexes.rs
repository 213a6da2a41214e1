//! The functions that take a regular expression. Mirrors Spark's `regexpExpressions`.

use super::call::check_length;
use super::signature::ResultType;
use super::term::Term;
use super::typing::{Detail, Typed, Typing};
use super::{Call, Outcome, failure, unsupported};
use crate::spark::sql::cast::SqlRules;
use crate::spark::sql::java_regex::Found;
use crate::spark::sql::value::{DataType, Value};

/// At most so many matches in the first argument of the pattern in the second.
fn matches<'a>(call: &'a Call, most: usize) -> Outcome<Vec<Found<'a>>> {
    let text = call.text(0)?;
    call.with_regex(1, |regex| regex.find(text, most))
}

pub fn is_found(call: &Call) -> Outcome {
    Ok(Value::Boolean(!matches(call, 1)?.is_empty()))
}

pub fn count(call: &Call) -> Outcome {
    Ok(Value::integer(matches(call, usize::MAX)?.len() as i64))
}

pub fn position(call: &Call) -> Outcome {
    let text = call.text(0)?;
    let position = |found: &Found| text[..found.range.start].encode_utf16().count() as i64 + 1;
    Ok(Value::integer(
        matches(call, 1)?.first().map_or(0, position),
    ))
}

pub fn substring(call: &Call) -> Outcome {
    let found = matches(call, 1)?;
    let text = found.first().map(|found| found.groups[0]);
    let text = text.filter(|text| !text.is_empty());
    Ok(text.map_or(Value::Null, |text| Value::String(text.to_owned())))
}

/// Spark looks at the group's number only once there is a match.
fn group(found: &Found, number: i64) -> Outcome {
    let text = usize::try_from(number)
        .ok()
        .and_then(|place| found.groups.get(place));
    let missing = || failure(format!("its regular expression has no group {number}"));
    Ok(Value::String((*text.ok_or_else(missing)?).to_owned()))
}

pub fn extract(call: &Call) -> Outcome {
    match matches(call, 1)?.first() {
        Some(found) => group(found, call.integer_or(2, 1)?),
        None => Ok(Value::String(String::new())),
    }
}

pub fn extract_all(call: &Call) -> Outcome<Option<Vec<Value>>> {
    let number = call.integer_or(2, 1)?;
    let all = matches(call, usize::MAX)?;
    let groups = all.iter().map(|found| group(found, number));
    groups.collect::<Outcome<_>>().map(Some)
}

pub fn replaced_type(arguments: &[Typed], _: DataType, _: &SqlRules) -> Typing<ResultType> {
    let is_bad = |start: &Typed| match &start.term {
        Term::Constant(position) => position.as_integer().is_some_and(|position| position < 1),
        term => !term.is_constant(),
    };
    if arguments.get(3).is_some_and(is_bad) {
        return Err(failure(
            "the position of regexp_replace must be a constant above 0",
        ));
    }
    Ok((DataType::String, Detail::None))
}

pub fn replace(call: &Call) -> Outcome {
    let (text, replacement) = (call.text(0)?, call.text(2)?);
    let start = match call.integer_or(3, 1)? {
        1 => 0,
        position if position > text.len() as i64 => {
            return call.with_regex(1, |_| Ok(call.values[0].clone()));
        }
        // Java's matcher then sees nothing before the position, and counts in UTF-16.
        position if text.is_ascii() => position as usize - 1,
        _ => return Err(unsupported("regexp_replace from a position, beyond ASCII")),
    };
    let (mut replaced, rest) = (text[..start].to_owned(), &text[start..]);
    let mut copied = 0;
    for found in call.with_regex(1, |regex| regex.find(rest, usize::MAX))? {
        replaced.push_str(&rest[copied..found.range.start]);
        push_replacement(&mut replaced, replacement, &found)?;
        copied = found.range.end;
    }
    Ok(Value::String(replaced + &rest[copied..]))
}

/// `$1` is a group, and a backslash makes the next character plain. Mirrors Java's `Matcher.appendReplacement`.
fn push_replacement(text: &mut String, replacement: &str, found: &Found) -> Outcome<()> {
    let malformed = || failure(format!("the replacement '{replacement}' is malformed"));
    let mut chars = replacement.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\\' => text.push(chars.next().ok_or_else(malformed)?),
            '$' if chars.peek() == Some(&'{') => {
                return Err(unsupported(
                    "a group by its name in a replacement (write $1)",
                ));
            }
            '$' => {
                let digit = |c: &char| c.to_digit(10).map(|digit| digit as usize);
                let mut number = chars
                    .next()
                    .as_ref()
                    .and_then(digit)
                    .ok_or_else(malformed)?;
                while let Some(longer) = chars.peek().and_then(digit).map(|next| number * 10 + next)
                    && longer < found.groups.len()
                {
                    number = longer;
                    chars.next();
                }
                text.push_str(found.groups.get(number).ok_or_else(malformed)?);
            }
            _ => text.push(c),
        }
        check_length(text.len())?;
    }
    Ok(())
}

/// Mirrors Java's `Pattern.split`, with empty parts at the end kept.
pub fn split(call: &Call) -> Outcome<Option<Vec<Value>>> {
    let text = call.text(0)?;
    if call.text(1)?.is_empty() {
        return Err(unsupported("split by an empty pattern (use substring)"));
    }
    let limit = usize::try_from(call.integer_or(2, 0)?).unwrap_or(0);
    let cuts = matches(call, usize::MAX)?;
    let cuts = cuts.iter().filter(|found| found.range.end > 0);
    let mut parts = vec![];
    let mut start = 0;
    for cut in cuts.take(limit.wrapping_sub(1)) {
        parts.push(Value::String(text[start..cut.range.start].to_owned()));
        start = cut.range.end;
    }
    parts.push(Value::String(text[start..].to_owned()));
    Ok(Some(parts))
}
