//! The words of a command as it was pasted, and what a shell would still have to expand in them.

use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex::Regex;

/// A line of comment, a comment in backticks, and a backslash that ends a line. Pasting often adds blanks after that.
static NO_WORDS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^[ \t]*#.*\n|`#[^`\n]*`|\\[ \t]*(\n|\z)").expect("the pattern is valid")
});
/// A shell's variable or command, or a scheduler's template such as `{{ ds }}`.
static EXPANSION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)\$\{[#!]?(?<braced>\w*)[^}]*\}|\$(?<plain>\w+|[@*])|\$\(.*\)|`.*`|\{\{.*\}\}")
        .expect("the pattern is valid")
});

/// `is_flag` tells a word that is surely no part of a `$(…)`.
pub fn split(line: &str, is_flag: impl Fn(&str) -> bool) -> Result<Vec<String>> {
    let line = line.replace("\r\n", "\n").replace(['\r', '\u{a0}'], " ");
    let pieces = shlex::split(&NO_WORDS.replace_all(&line, "")).context("a quote is not closed")?;
    let mut words = vec![];
    let mut rest = &pieces[..];
    while !rest.is_empty() {
        // shlex cuts `$(date +%F)` at its blank, where a shell does not.
        let candidates = 1 + rest[1..].iter().take_while(|word| !is_flag(word)).count();
        let length = (1..=candidates).find(|&length| !is_open(&rest[..length].concat()));
        let (word, after) = rest.split_at(length.unwrap_or(1));
        words.push(word.join(" "));
        rest = after;
    }
    Ok(words)
}

/// Whether an expansion starts in the text and does not end there.
fn is_open(text: &str) -> bool {
    let count = |letter| text.matches(letter).count();
    (text.contains("$(") && count('(') > count(')'))
        || ((text.contains("${") || text.contains("{{")) && count('{') > count('}'))
        || count('`') % 2 == 1
}

/// The first expansion in the word, such as `$CORES`. A default or a command is left out, since it can hold a secret.
pub fn expansion_in(word: &str) -> Option<String> {
    let found = EXPANSION.captures(word)?;
    Some(match found.name("braced").or(found.name("plain")) {
        Some(name) => format!("${}", name.as_str()),
        None if found[0].starts_with('{') => "{{ … }}".to_owned(),
        None => "$(…)".to_owned(),
    })
}

/// The same, if the word is nothing else.
pub fn whole_expansion(word: &str) -> Option<String> {
    expansion_in(word).filter(|_| EXPANSION.replace_all(word, "").trim().is_empty())
}
