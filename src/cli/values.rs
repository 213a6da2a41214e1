//! Parsers for the values of flags.

use std::time::Duration;
use strum::VariantArray;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::settings::{Key, Reader};

pub fn value_of(key: Key) -> impl Fn(&str) -> Result<i64, String> + Clone {
    move |text| key.parse(text)
}

pub fn reader() -> impl TypedValueParser<Value = Reader> {
    PossibleValuesParser::new(Reader::VARIANTS.iter().map(|reader| reader.name()))
        .try_map(|name| Reader::named(&name).ok_or("no such reader"))
}

/// By its full name, or by its end: `split.minsize`, `cores`.
pub fn setting(name: &str) -> Result<Key, String> {
    let is_named = |key: &&Key| {
        let full = key.full_name();
        full.trim_start_matches('-') == name
            || full.ends_with(&format!(".{name}"))
            || key.label() == name
    };
    match Key::VARIANTS.iter().filter(is_named).collect::<Vec<_>>()[..] {
        [&key] => Ok(key),
        [] => Err(
            "splitscope knows no such setting; try min-partitions, split.minsize or spark.sql.files.maxPartitionBytes"
                .to_owned(),
        ),
        ref keys => {
            Err(format!("it could be {}", keys.iter().map(|key| key.full_name()).collect::<Vec<_>>().join(" or ")))
        }
    }
}

pub fn conf_entry(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(key, value)| (key.to_owned(), value.to_owned()))
        .ok_or("expected KEY=VALUE")
}

pub fn positive_number(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && *number > 0.0)
        .ok_or("expected a number above 0")
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .parse()
        .ok()
        .filter(|seconds| (0.05..=86_400.0).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("expected a number of seconds from 0.05 to 86400")
}
