//! Java's regular expressions, as far as `fancy-regex` can be made to match the same.
//!
//! The two read some syntax differently, so a pattern is copied piece by piece, and a piece that is not known is refused.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::error::FilterError;

/// Java ends a line at each of these, which changes what `.` and `$` match.
const LINE_ENDS: [char; 5] = ['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'];
/// In Java these classes hold only ASCII.
const CLASSES: [(&str, &str); 12] = [
    ("d", "digit"),
    ("w", "word"),
    ("s", "space"),
    ("p{Alpha}", "alpha"),
    ("p{Digit}", "digit"),
    ("p{Alnum}", "alnum"),
    ("p{Upper}", "upper"),
    ("p{Lower}", "lower"),
    ("p{Punct}", "punct"),
    ("p{Space}", "space"),
    ("p{XDigit}", "xdigit"),
    ("p{ASCII}", "ascii"),
];

/// What both read alike: the start of a group, a count with what may follow it, and an escape that is no class.
static SHARED_SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x) ^(?:
          \( (?: \? (?: [:=!>] | <[=!] | <[a-zA-Z][a-zA-Z0-9]*> | -?[is]+[:)] ) )?
        | (?: [*+?] | \{ [0-9]{1,3} (?:,[0-9]{0,3})? \} ) [?+]?
        | \\ [bBAz]
    )";
    Regex::new(pattern).expect("the pattern is valid")
});
static SHARED_ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"^\\(?:[tnrf]|x[0-7][0-9a-fA-F]|u[0-9a-cA-C][0-9a-fA-F]{3}|[pP]\{(?:L[lu]?|Nd?)\})";
    Regex::new(pattern).expect("the pattern is valid")
});

#[derive(Debug)]
pub struct JavaRegex {
    pattern: String,
    regex: fancy_regex::Regex,
    /// It ignores case or seeks the edge of a word, which the two do alike only in ASCII.
    needs_ascii: bool,
}

/// One match.
pub struct Found<'a> {
    pub range: Range<usize>,
    /// The whole match is the first. One that took no part is empty.
    pub groups: Vec<&'a str>,
}

impl JavaRegex {
    pub fn new(pattern: &str) -> Result<Self, FilterError> {
        let mut translation = Translation {
            rest: pattern,
            ..Translation::default()
        };
        let regex = match translation.all() {
            Ok(()) => {
                fancy_regex::Regex::new(&translation.written).map_err(|_| refusal(pattern))?
            }
            Err(Fault::NotKnown) => return Err(refusal(pattern)),
            Err(Fault::Invalid(why)) => {
                let reason = format!("the regular expression '{pattern}' {why}");
                return Err(FilterError::SparkFails(reason));
            }
        };
        Ok(Self {
            pattern: pattern.to_owned(),
            regex,
            needs_ascii: translation.needs_ascii,
        })
    }

    /// At most so many matches, as Java's `Matcher.find` gives them in turn.
    pub fn find<'a>(&self, text: &'a str, most: usize) -> Result<Vec<Found<'a>>, FilterError> {
        let refusal = || {
            FilterError::Unsupported(format!(
                "the regular expression '{}' on '{text}'",
                self.pattern
            ))
        };
        if text.contains(LINE_ENDS)
            || (self.needs_ascii && !(text.is_ascii() && self.pattern.is_ascii()))
        {
            return Err(refusal());
        }
        let mut all = vec![];
        let mut start = 0;
        while all.len() < most && start <= text.len() {
            let captures = self.regex.captures_from_pos(text, start);
            let Some(captures) = captures.map_err(|_| refusal())? else {
                break;
            };
            let range = captures.get(0).map_or(0..0, |whole| whole.range());
            start = range.end;
            if range.is_empty() {
                let next = text[start..].chars().next();
                // Java would go on from the middle of a character that takes two of its own.
                if next.is_some_and(|c| c.len_utf16() > 1) {
                    return Err(refusal());
                }
                start += next.map_or(1, char::len_utf8);
            }
            let groups = captures
                .iter()
                .map(|group| group.map_or("", |group| &text[group.range()]));
            let groups = groups.collect();
            all.push(Found { range, groups });
        }
        Ok(all)
    }
}

fn refusal(pattern: &str) -> FilterError {
    FilterError::Unsupported(format!(
        "the regular expression '{pattern}' (keep to classes, groups, counts and lookarounds)"
    ))
}

enum Fault {
    /// Java rejects it too.
    Invalid(&'static str),
    NotKnown,
}

/// Writes a pattern of Java's in the syntax of `fancy-regex`.
#[derive(Default)]
struct Translation<'a> {
    rest: &'a str,
    written: String,
    needs_ascii: bool,
}

impl Translation<'_> {
    fn all(&mut self) -> Result<(), Fault> {
        let mut open_groups = 0_u32;
        let mut can_repeat = false;
        while let Some(first) = self.rest.chars().next() {
            let shared = SHARED_SYNTAX
                .find(self.rest)
                .map_or("", |piece| piece.as_str());
            match first {
                '*' | '+' | '?' if !can_repeat => return Err(Fault::Invalid("repeats nothing")),
                '{' if shared.is_empty() => return Err(Fault::Invalid("has a { that is no count")),
                '{' if !can_repeat => return Err(Fault::NotKnown),
                '(' if shared == "(" && self.rest.starts_with("(?") => return Err(Fault::NotKnown),
                '(' if !shared.ends_with(')') => open_groups += 1,
                ')' if open_groups == 0 => return Err(Fault::Invalid("has a ) too many")),
                ')' => open_groups -= 1,
                _ => {}
            }
            can_repeat = !"(|*+?{".contains(first);
            self.needs_ascii |= shared.contains(['i', 'b', 'B']) && !shared.ends_with('>');
            match first {
                _ if !shared.is_empty() => self.copy(shared.len()),
                ')' | '|' | '.' | '^' | '$' => self.copy(1),
                '[' => self.class()?,
                '\\' if self.rest.starts_with(r"\Q") => self.quotation(),
                _ => self.character(true)?,
            }
        }
        if open_groups > 0 {
            return Err(Fault::Invalid("lacks a )"));
        }
        Ok(())
    }

    fn copy(&mut self, bytes: usize) {
        self.written.push_str(&self.rest[..bytes]);
        self.rest = &self.rest[bytes..];
    }

    fn push_plain(&mut self, c: char) {
        let code = format!("{:X}", u32::from(c));
        self.written.extend([r"\x{", &code, "}"]);
    }

    fn quotation(&mut self) {
        let (quoted, rest) = self.rest[2..]
            .split_once(r"\E")
            .unwrap_or((&self.rest[2..], ""));
        quoted.chars().for_each(|c| self.push_plain(c));
        self.rest = rest;
    }

    /// One character as itself or escaped, or a class such as `\d`.
    fn character(&mut self, is_outside_class: bool) -> Result<(), Fault> {
        if let Some(escape) = SHARED_ESCAPE.find(self.rest) {
            self.copy(escape.len());
            return Ok(());
        }
        let escaped = self.rest.strip_prefix('\\');
        let mut chars = escaped.unwrap_or(self.rest).chars();
        let c = chars.next().ok_or(Fault::Invalid("ends too early"))?;
        self.rest = chars.as_str();
        if escaped.is_none() || !c.is_ascii_alphanumeric() {
            self.push_plain(c);
            return Ok(());
        }
        if is_outside_class
            && ('1'..='9').contains(&c)
            && !self.rest.starts_with(|c: char| c.is_ascii_digit())
        {
            self.written.extend(['\\', c]);
            return Ok(());
        }
        let named = CLASSES.iter().find_map(|(name, class)| {
            let rest = self.rest.strip_prefix(&name[1..])?;
            name.starts_with(c.to_ascii_lowercase())
                .then_some((class, rest))
        });
        let (class, rest) = named.ok_or(Fault::NotKnown)?;
        let negation = if c.is_ascii_uppercase() { "^" } else { "" };
        self.written.extend(["[", negation, "[:", class, ":]]"]);
        self.rest = rest;
        Ok(())
    }

    fn class(&mut self) -> Result<(), Fault> {
        self.copy(if self.rest.starts_with("[^") { 2 } else { 1 });
        loop {
            if self.rest.is_empty() {
                return Err(Fault::Invalid("lacks a ]"));
            }
            if self.rest.starts_with('[') || self.rest.starts_with("&&") {
                return Err(Fault::NotKnown);
            }
            self.character(false)?;
            let was_class = self.written.ends_with(']');
            if !was_class && self.rest.starts_with('-') && !self.rest[1..].starts_with([']', '[']) {
                self.copy(1);
                self.character(false)?;
            }
            if self.rest.starts_with(']') {
                self.copy(1);
                return Ok(());
            }
        }
    }
}
