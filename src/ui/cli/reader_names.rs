//! The values of `--api`.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::{Arg, Command};

use crate::spark::settings::Reader;

#[derive(Clone, Copy, PartialEq)]
pub enum ReaderName {
    One(Reader),
    /// Every reader that the release has.
    All,
}

/// What one `--api` names.
#[derive(Clone)]
pub struct ReaderNames(pub Vec<ReaderName>);

/// Takes one reader.
pub fn one_reader() -> impl TypedValueParser<Value = Reader> {
    Offering {
        parser: StringValueParser::new().try_map(|name| reader_named(&name)),
        offers_all: false,
    }
}

/// Takes readers with commas or spaces between them, and `all`.
pub fn several_readers() -> impl TypedValueParser<Value = ReaderNames> {
    Offering {
        parser: StringValueParser::new().try_map(|list| readers_named(&list)),
        offers_all: true,
    }
}

fn readers_named(list: &str) -> Result<ReaderNames, String> {
    let mut names = vec![];
    for word in list.split(',').flat_map(str::split_whitespace) {
        if word.eq_ignore_ascii_case("all") {
            names.push(ReaderName::All);
        } else {
            names.push(ReaderName::One(reader_named(word)?));
        }
    }
    if names.is_empty() {
        return Err("it names no reader".to_owned());
    }
    Ok(ReaderNames(names))
}

fn reader_named(name: &str) -> Result<Reader, String> {
    Reader::named(name).ok_or_else(|| format!("{name} is not one of {}", usual_names().join(", ")))
}

fn usual_names() -> Vec<&'static str> {
    Reader::all()
        .filter(|reader| reader.spec().is_planned)
        .map(Reader::name)
        .collect()
}

/// Offers the readers' usual names to the help and to completion, while the parser takes other spellings too.
#[derive(Clone)]
struct Offering<Parser> {
    parser: Parser,
    offers_all: bool,
}

impl<Parser: TypedValueParser> TypedValueParser for Offering<Parser> {
    type Value = Parser::Value;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<Self::Value, clap::Error> {
        self.parser.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let mut names = usual_names();
        if self.offers_all {
            names.push("all");
        }
        Some(Box::new(names.into_iter().map(PossibleValue::new)))
    }
}
