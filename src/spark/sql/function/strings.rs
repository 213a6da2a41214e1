//! The functions of strings. Positions count characters, and start at 1. Mirrors `UTF8String`.

use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use regex::Regex;

use super::arrays::place_from_one;
use super::call::check_length;
use super::{Call, Outcome, failure, unsupported};
use crate::spark::sql::value::{DataType, Value};

/// Bounds the work of `levenshtein`, which grows with the product of the lengths.
const MAX_COMPARED_BYTES: usize = 1_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Start,
    End,
}

pub fn map(call: &Call, function: fn(&str) -> String) -> Outcome {
    Ok(Value::String(function(call.text(0)?)))
}

pub fn measure(call: &Call, function: fn(&str) -> usize) -> Outcome {
    Ok(Value::integer(function(call.text(0)?) as i64))
}

pub fn test(call: &Call, function: fn(&str, &str) -> bool) -> Outcome {
    Ok(Value::Boolean(function(call.text(0)?, call.text(1)?)))
}

/// A word starts after a space. Releases differ on the title case of other letters than ASCII's.
pub fn initcap(call: &Call) -> Outcome {
    let text = call.text(0)?;
    if !text.is_ascii() {
        return Err(unsupported(
            "initcap beyond ASCII (use lower on both sides)",
        ));
    }
    let mut words = text.to_ascii_lowercase();
    let starts = text.match_indices(' ').map(|(place, _)| place + 1);
    for start in std::iter::once(0).chain(starts) {
        if let Some(first) = words.get_mut(start..=start) {
            first.make_ascii_uppercase();
        }
    }
    Ok(Value::String(words))
}

pub fn soundex(text: &str) -> String {
    // For A to Z. A 0 parts two equal codes, and a 7 does not.
    const CODES: &[u8; 26] = b"01230127022455012623017202";
    let code = |letter: u8| CODES[usize::from(letter.to_ascii_uppercase() - b'A')];
    let Some(first) = text.bytes().next().filter(u8::is_ascii_alphabetic) else {
        return text.to_owned();
    };
    let mut sound = String::from(char::from(first.to_ascii_uppercase()));
    let mut last = code(first);
    for byte in text.bytes().skip(1) {
        let next = if byte.is_ascii_alphabetic() {
            code(byte)
        } else {
            b'0'
        };
        if next != b'7' {
            if next != b'0' && next != last {
                sound.push(next.into());
            }
            last = next;
        }
    }
    format!("{sound:0<4.4}")
}

/// Only the lowest byte counts, and a negative code gives no character.
pub fn character(call: &Call) -> Outcome {
    let code = call.integer(0)?;
    let character = (code >= 0).then_some(char::from(code as u8));
    Ok(Value::String(character.into_iter().collect()))
}

/// A negative position counts from the end. Mirrors `UTF8String.substringSQL`.
fn part(text: &str, position: i64, length: i64) -> String {
    let start = if position < 0 {
        text.chars().count() as i64 + position
    } else {
        (position - 1).max(0)
    };
    let chars = text.chars().take((start + length).max(0) as usize);
    chars.skip(start.max(0) as usize).collect()
}

const TO_THE_END: i64 = i32::MAX as i64;

pub fn substring(call: &Call) -> Outcome {
    let length = call.integer_or(2, TO_THE_END)?;
    Ok(Value::String(part(call.text(0)?, call.integer(1)?, length)))
}

pub fn left(call: &Call) -> Outcome {
    Ok(Value::String(part(call.text(0)?, 1, call.integer(1)?)))
}

pub fn right(call: &Call) -> Outcome {
    let length = call.integer(1)?;
    let kept = if length > 0 { TO_THE_END } else { 0 };
    Ok(Value::String(part(call.text(0)?, -length, kept)))
}

pub fn overlay(call: &Call) -> Outcome {
    let (text, inset, position) = (call.text(0)?, call.text(1)?, call.integer(2)?);
    let length = match call.integer_or(3, -1)? {
        length @ 0.. => length,
        _ => inset.chars().count() as i64,
    };
    let wrapped = |number: i64| i64::from(number as i32);
    let before = part(text, 1, wrapped(position - 1));
    let after = part(text, wrapped(position + length), TO_THE_END);
    Ok(Value::String(before + inset + &after))
}

/// Where the delimiter starts. Its occurrences can overlap.
fn occurrences<'a>(text: &'a str, part: &'a str) -> impl DoubleEndedIterator<Item = usize> {
    let places = text.char_indices().map(|(place, _)| place);
    places.filter(move |&place| text[place..].starts_with(part))
}

pub fn substring_index(call: &Call) -> Outcome {
    let (text, delimiter, count) = (call.text(0)?, call.text(1)?, call.integer(2)?);
    let mut places = occurrences(text, delimiter);
    let kept = if count == 0 || delimiter.is_empty() {
        Some("")
    } else if count > 0 {
        places.nth(count as usize - 1).map(|end| &text[..end])
    } else {
        let place = places.nth_back(count.unsigned_abs() as usize - 1);
        place.map(|place| &text[place + delimiter.len()..])
    };
    Ok(Value::String(kept.unwrap_or(text).to_owned()))
}

pub fn split_part(call: &Call) -> Outcome {
    let parts: Vec<&str> = match (call.text(0)?, call.text(1)?) {
        (text, "") => vec![text],
        (text, delimiter) => text.split(delimiter).collect(),
    };
    let place = place_from_one(call.integer(2)?, parts.len() as i64)?;
    let part = usize::try_from(place)
        .ok()
        .and_then(|place| parts.get(place));
    Ok(Value::String(part.copied().unwrap_or_default().to_owned()))
}

/// Nulls are left out.
pub fn joined(values: &[Value], separator: &str) -> Outcome {
    let mut parts = vec![];
    for value in values {
        match value {
            Value::String(text) => parts.push(&**text),
            Value::Null => {}
            _ => return Err(unsupported("a join of an array that does not hold strings")),
        }
    }
    check_length(parts.len() * separator.len())?;
    Ok(Value::String(parts.join(separator)))
}

pub fn concat(call: &Call) -> Outcome {
    joined(&call.values, "")
}

pub fn concat_ws(call: &Call) -> Outcome {
    let values = (0..call.count()).map(|place| call.evaluate(place));
    match &values.collect::<Outcome<Vec<_>>>()?[..] {
        [Value::String(separator), parts @ ..] => joined(parts, separator),
        _ => Ok(Value::Null),
    }
}

pub fn elt(call: &Call) -> Outcome {
    match call.evaluate(0)?.as_integer() {
        None => Ok(Value::Null),
        Some(place) if (1..call.count() as i64).contains(&place) => call.evaluate(place as usize),
        Some(place) => call
            .rules
            .null_or_failure(|| format!("elt has no choice {place}")),
    }
}

/// A text that is too long is cut.
pub fn pad(call: &Call, side: Side) -> Outcome {
    let length = call.integer(1)?.max(0) as usize;
    check_length(length)?;
    let text: String = call.text(0)?.chars().take(length).collect();
    let filler = call.text_or(2, " ")?.chars().cycle();
    let filler: String = filler.take(length - text.chars().count()).collect();
    Ok(Value::String(match side {
        Side::Start => filler + &text,
        Side::End => text + &filler,
    }))
}

/// The characters to take off come before the text, and are the space alone if they are not given.
pub fn trim(call: &Call, side: Option<Side>) -> Outcome {
    let text = call.text(call.count() - 1)?;
    let unwanted = if call.count() == 2 {
        call.text(0)?
    } else {
        " "
    };
    let is_unwanted = |c| unwanted.contains(c);
    let trimmed = match side {
        Some(Side::Start) => text.trim_start_matches(is_unwanted),
        Some(Side::End) => text.trim_end_matches(is_unwanted),
        None => text.trim_matches(is_unwanted),
    };
    Ok(Value::String(trimmed.to_owned()))
}

pub fn repeat(text: &str, times: i64) -> Outcome {
    let times = times.max(0) as usize;
    check_length(text.len().saturating_mul(times))?;
    Ok(Value::String(text.repeat(times)))
}

pub fn replace(call: &Call) -> Outcome {
    let (text, old, new) = (call.text(0)?, call.text(1)?, call.text_or(2, "")?);
    if old.is_empty() {
        return Ok(call.values[0].clone());
    }
    check_length(text.matches(old).count().saturating_mul(new.len()))?;
    Ok(Value::String(text.replace(old, new)))
}

pub fn translate(call: &Call) -> Outcome {
    let (from, to) = (call.text(1)?, call.text(2)?);
    let translated = |c| match from.chars().position(|own| own == c) {
        Some(place) => to.chars().nth(place).filter(|&new| new != '\0'),
        None => Some(c),
    };
    Ok(Value::String(
        call.text(0)?.chars().filter_map(translated).collect(),
    ))
}

/// 0 if it is not there. An empty part is always at 1.
fn position(text: &str, part: &str, start: i64) -> Value {
    let places = text.char_indices().zip(1..);
    let mut places = places.skip_while(|&(_, position)| position < start);
    let found = places.find(|&((place, _), _)| text[place..].starts_with(part));
    Value::integer(match found {
        _ if start < 1 => 0,
        _ if part.is_empty() => 1,
        Some((_, position)) => position,
        None => 0,
    })
}

pub fn instr(call: &Call) -> Outcome {
    Ok(position(call.text(0)?, call.text(1)?, 1))
}

/// A null start gives 0, as in Hive.
pub fn locate(call: &Call) -> Outcome {
    let start = if call.count() > 2 {
        call.evaluate(2)?.as_integer()
    } else {
        Some(1)
    };
    let Some(start) = start else {
        return Ok(Value::integer(0));
    };
    Ok(match (call.evaluate(0)?, call.evaluate(1)?) {
        (Value::String(part), Value::String(text)) => position(&text, &part, start),
        _ => Value::Null,
    })
}

pub fn find_in_set(call: &Call) -> Outcome {
    let sought = call.text(0)?;
    let place = call.text(1)?.split(',').position(|member| member == sought);
    Ok(Value::integer(place.map_or(0, |place| place as i64 + 1)))
}

pub fn levenshtein(call: &Call) -> Outcome {
    let (one, other) = (call.text(0)?, call.text(1)?);
    if one.len().max(other.len()) > MAX_COMPARED_BYTES {
        return Err(unsupported("levenshtein of more than 1,000 bytes"));
    }
    Ok(Value::integer(strsim::levenshtein(one, other) as i64))
}

pub fn luhn_check(call: &Call) -> Outcome {
    let weighted = |(c, place): (char, u32)| {
        let digit = c.to_digit(10)? * (1 + place % 2);
        Some(digit / 10 + digit % 10)
    };
    let text = call.text(0)?;
    let sum: Option<u32> = text.chars().rev().zip(0..).map(weighted).sum();
    Ok(Value::Boolean(
        !text.is_empty() && sum.is_some_and(|sum| sum % 10 == 0),
    ))
}

pub fn base64(call: &Call) -> Outcome {
    // Releases differ on whether a longer one is broken into lines.
    const LINE_LENGTH: usize = 76;
    let encoded = BASE64_STANDARD.encode(call.text(0)?);
    if encoded.len() > LINE_LENGTH {
        return Err(unsupported("base64 of more than 57 bytes"));
    }
    Ok(Value::String(encoded))
}

pub fn mask(call: &Call) -> Outcome {
    let masked = |c: char| match c {
        'A'..='Z' => Ok('X'),
        'a'..='z' => Ok('x'),
        '0'..='9' => Ok('n'),
        _ if c.is_ascii() => Ok(c),
        _ => Err(unsupported("mask beyond ASCII")),
    };
    let chars = call.text(0)?.chars().map(masked);
    chars.collect::<Outcome<_>>().map(Value::String)
}

/// `%s` and `%d` of Java's `Formatter`, with a width.
pub fn format_string(call: &Call) -> Outcome {
    static SPECIFIER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"%(?:%|(?:([-0]?)([1-9][0-9]?))?([sd]))?").expect("the pattern is valid")
    });
    let Value::String(format) = call.evaluate(0)? else {
        return Ok(Value::Null);
    };
    let refusal = || {
        unsupported(format!(
            "the format '{format}' for such values (use concat and lpad)"
        ))
    };
    let (mut text, mut copied, mut place) = (String::new(), 0, 0);
    for specifier in SPECIFIER.captures_iter(&format) {
        let whole = specifier.get_match();
        text.push_str(&format[copied..whole.start()]);
        copied = whole.end();
        let [flag, width, kind] =
            [1, 2, 3].map(|group| specifier.get(group).map_or("", |part| part.as_str()));
        if kind.is_empty() {
            text.push_str(whole.as_str().get(1..2).ok_or_else(refusal)?);
            continue;
        }
        place += 1;
        let missing = || failure(format!("the format '{format}' lacks a value"));
        let data_type = *call.types.arguments.get(place).ok_or_else(missing)?;
        let width: usize = width.parse().unwrap_or(0);
        let plain = match (call.evaluate(place)?, data_type, kind, flag) {
            (_, _, "s", "0") => return Err(refusal()),
            (Value::Null, ..) => "null".to_owned(),
            (Value::Exact(number), DataType::Integer { .. }, _, "0") => {
                format!("{:0width$}", number.digits)
            }
            (Value::Exact(number), DataType::Integer { .. }, ..) => number.to_string(),
            (Value::String(text), _, "s", _) if text.is_ascii() || width == 0 => text,
            (Value::String(_), _, "d", _) => {
                return Err(failure(format!(
                    "the format '{format}' has %d for a string"
                )));
            }
            _ => return Err(refusal()),
        };
        let padded = if flag == "-" {
            format!("{plain:<width$}")
        } else {
            format!("{plain:>width$}")
        };
        text.push_str(&padded);
    }
    Ok(Value::String(text + &format[copied..]))
}
