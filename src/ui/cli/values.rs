//! Parsers for the values of flags.

use std::ffi::OsStr;
use std::time::Duration;

use clap::builder::{EnumValueParser, PossibleValue, TypedValueParser};
use clap::{Arg, Command, ValueEnum};
use strum::VariantArray;

use crate::spark::settings::{Key, parse_count};

/// By its full name, or by its end: `split.minsize`, `cores`.
pub fn setting(name: &str) -> Result<Key, String> {
    let name = name.trim().trim_start_matches('-').to_ascii_lowercase();
    let mut by_own_name = vec![];
    let mut by_label = vec![];
    let mut by_end = vec![];
    for &key in Key::VARIANTS {
        let full_name = key.full_name().to_ascii_lowercase();
        if full_name.trim_start_matches('-') == name {
            by_own_name.push(key);
        } else if key.label().eq_ignore_ascii_case(&name) {
            by_label.push(key);
        } else if full_name.ends_with(&format!(".{name}")) {
            by_end.push(key);
        }
    }
    // `cores` is a flag's whole name, and also the end of `spark.executor.cores`.
    let keys = [by_own_name, by_label, by_end]
        .into_iter()
        .find(|keys| !keys.is_empty())
        .unwrap_or_default();
    match keys[..] {
        [key] => Ok(key),
        [] => Err(
            "splitscope knows no such setting; try min-partitions, split.minsize or spark.sql.files.maxPartitionBytes"
                .to_owned(),
        ),
        _ => {
            let names: Vec<String> = keys.into_iter().map(Key::full_name).collect();
            Err(format!("it could be {}", names.join(" or ")))
        }
    }
}

pub fn count(text: &str) -> Result<u64, String> {
    u64::try_from(parse_count(text)?).map_err(|_| "it must be 0 or more".to_owned())
}

pub fn positive_number(text: &str) -> Result<f64, &'static str> {
    match text.trim().parse::<f64>() {
        Ok(number) if number.is_finite() && number > 0.0 => Ok(number),
        _ => Err("expected a number above 0"),
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.trim().parse() {
        Ok(seconds) if (0.05..=86_400.0).contains(&seconds) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("expected a number of seconds from 0.05 to 86400"),
    }
}

/// With 0 for never.
pub fn seconds_or_never(text: &str) -> Result<Duration, &'static str> {
    if text.trim().parse() == Ok(0.0) {
        return Ok(Duration::ZERO);
    }
    seconds(text).map_err(|_| "expected 0, or a number of seconds from 0.05 to 86400")
}

/// A bare port is one on loopback.
pub fn address(text: &str) -> Result<String, &'static str> {
    let text = text.trim();
    match text.rsplit_once(':').unwrap_or(("127.0.0.1", text)) {
        (host, port) if !host.is_empty() && port.parse::<u16>().is_ok() => {
            Ok(format!("{host}:{port}"))
        }
        _ => Err(
            "expected a port such as 9464 for this machine alone, or HOST:PORT such as 0.0.0.0:9464",
        ),
    }
}

/// For a value in a list, where people put a space after the comma.
pub fn trimmed_enum<E: ValueEnum + Send + Sync + 'static>() -> impl TypedValueParser<Value = E> {
    Trimmed(EnumValueParser::new())
}

#[derive(Clone)]
struct Trimmed<Parser>(Parser);

impl<Parser: TypedValueParser> TypedValueParser for Trimmed<Parser> {
    type Value = Parser::Value;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<Self::Value, clap::Error> {
        let value = value.to_string_lossy();
        self.0.parse_ref(command, arg, OsStr::new(value.trim()))
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        self.0.possible_values()
    }
}
