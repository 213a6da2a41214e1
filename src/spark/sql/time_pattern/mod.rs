//! Java's patterns for dates and times, such as `yyyy-MM-dd`, as Spark restricts them.
//!
//! Mirrors `DateTimeFormatterHelper` and Java's `DateTimeFormatterBuilder.appendPattern`, in the locale `en-US`.

mod format;
mod legacy;
mod parse;

use std::fmt;
use std::sync::LazyLock;

use super::error::FilterError;

/// Keeps a hostile pattern from exhausting the stack.
const MAX_SECTION_DEPTH: usize = 20;

#[derive(Debug)]
pub struct TimePattern {
    text: String,
    parts: Vec<Part>,
}

#[derive(Debug)]
enum Part {
    Literal(char),
    /// A letter, and how often it is repeated.
    Field(char, usize),
    /// What stands in square brackets.
    Optional(Vec<Self>),
}

impl TimePattern {
    pub fn new(text: &str) -> Result<Self, FilterError> {
        let mut pattern = Self {
            text: text.to_owned(),
            parts: vec![],
        };
        pattern.parts = pattern.section(&mut text.chars().peekable(), 0)?;
        Ok(pattern)
    }

    /// That of a function that is given none.
    pub fn standard() -> &'static Self {
        static STANDARD: LazyLock<TimePattern> = LazyLock::new(|| {
            TimePattern::new("yyyy-MM-dd HH:mm:ss").expect("the pattern is valid")
        });
        &STANDARD
    }

    fn section(
        &self,
        chars: &mut std::iter::Peekable<std::str::Chars>,
        depth: usize,
    ) -> Result<Vec<Part>, FilterError> {
        let mut parts = vec![];
        while let Some(c) = chars.next() {
            match c {
                '[' if depth == MAX_SECTION_DEPTH => return Err(self.refusal("its many brackets")),
                '[' => parts.push(Part::Optional(self.section(chars, depth + 1)?)),
                ']' if depth > 0 => break,
                '\'' if chars.next_if_eq(&'\'').is_some() => parts.push(Part::Literal('\'')),
                '\'' => loop {
                    match chars.next() {
                        Some('\'') if chars.next_if_eq(&'\'').is_none() => break,
                        Some(quoted) => parts.push(Part::Literal(quoted)),
                        None => return Err(self.refusal("a quote that is not closed")),
                    }
                },
                // The marks that Java reserves are kept as fields, which no formatter takes.
                'a'..='z' | 'A'..='Z' | ']' | '{' | '}' | '#' => {
                    let repeats = std::iter::from_fn(|| chars.next_if_eq(&c)).count();
                    parts.push(Part::Field(c, repeats + 1));
                }
                _ => parts.push(Part::Literal(c)),
            }
        }
        Ok(parts)
    }

    /// Each letter with its count, also those in brackets.
    fn fields(&self) -> Vec<(char, usize)> {
        fn push(parts: &[Part], fields: &mut Vec<(char, usize)>) {
            for part in parts {
                match part {
                    Part::Literal(_) => {}
                    Part::Field(letter, count) => fields.push((*letter, *count)),
                    Part::Optional(inner) => push(inner, fields),
                }
            }
        }
        let mut fields = vec![];
        push(&self.parts, &mut fields);
        fields
    }

    /// Whether Spark 3 and later take the pattern. A bad one fails the query also outside ANSI mode.
    fn check(&self, is_for_parsing: bool) -> Result<(), FilterError> {
        for (letter, count) in self.fields() {
            let is_valid = match letter {
                'E' | 'F' | 'Q' | 'q' if is_for_parsing => false,
                'a' | 'F' => count == 1,
                'd' | 'H' | 'h' | 'K' | 'k' | 'm' | 's' => count <= 2,
                'D' => count <= 3,
                'G' | 'M' | 'L' | 'E' | 'Q' | 'q' | 'z' => count <= 4,
                'X' | 'x' | 'Z' => count <= 5,
                'y' => count <= 6,
                'S' => count <= 9,
                'V' => count == 2,
                'O' => count == 1 || count == 4,
                'g' => return Err(self.refusal("g")),
                _ => false,
            };
            if !is_valid {
                let field = letter.to_string().repeat(count);
                let hint = match letter {
                    'Y' => " (the year is yyyy)",
                    'w' | 'W' | 'u' | 'e' | 'c' => " (use weekofyear or dayofweek)",
                    _ => "",
                };
                let reason = format!("Spark does not take {field} in the pattern '{self}'{hint}");
                return Err(FilterError::SparkFails(reason));
            }
        }
        Ok(())
    }

    fn refusal(&self, what: &str) -> FilterError {
        FilterError::Unsupported(format!("{what} in the pattern '{self}'"))
    }
}

impl fmt::Display for TimePattern {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}
