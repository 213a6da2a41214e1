//! `${other.key}` and `${env.NAME:-default}` in a value. Mirrors `Configuration.substituteVars`.

use std::env;
use std::sync::LazyLock;

use regex::Regex;

const MOST_REPLACEMENTS: usize = 20;
/// Keeps values that name each other from filling the memory.
const LONGEST_RESULT: usize = 64 << 10;

static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{([^}$ ]+)\}").expect("the pattern is valid"));

/// It stops at the first variable that has no value here, such as one of Java's system properties.
pub fn replaced(text: &str, look_up: impl Fn(&str) -> Option<String>) -> String {
    let mut text = text.to_owned();
    for _ in 0..MOST_REPLACEMENTS {
        let Some(variable) = VARIABLE.captures(&text) else {
            break;
        };
        let name = &variable[1];
        let value = match name.strip_prefix("env.") {
            Some(name) => from_environment(name),
            None => look_up(name),
        };
        match value {
            Some(value) if text.len() + value.len() <= LONGEST_RESULT => {
                text.replace_range(variable.get_match().range(), &value);
            }
            _ => break,
        }
    }
    text
}

/// As in a shell, `NAME-default` stands in for an unset variable, and `NAME:-default` for an empty one too.
fn from_environment(expression: &str) -> Option<String> {
    let Some((name, default)) = expression.split_once('-') else {
        return env::var(expression).ok();
    };
    let value = match name.strip_suffix(':') {
        Some(name) => env::var(name).ok().filter(|value| !value.is_empty()),
        None => env::var(name).ok(),
    };
    value.or_else(|| Some(default.to_owned()))
}
