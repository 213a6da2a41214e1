//! The words of the command line, checked for secrets before anything can quote them.
//!
//! Output is scrubbed too, but by then a path may have been shortened, wrapped or sent to a store, and a mistyped
//! setting's value looks like any other word.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::support::output::{REDACTED, is_secret_name, without_secrets};

/// Their values are needed whole, for a store's credentials.
const SETTING_FLAGS: [&str; 2] = ["--conf", "--option"];
/// A URL in a clause is a value to compare with.
const CLAUSE_FLAG: &str = "--where";
/// Its value is needed whole too, and is never shown.
pub const SUBMIT_FLAG: &str = "--submit";

pub fn checked(mut words: Vec<OsString>) -> Result<Vec<OsString>> {
    let texts: Vec<String> = (words.iter())
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    let has_listing = (texts.iter()).any(|text| text == "--demo" || text.starts_with("--listing"));
    let mut rest = texts.iter().enumerate().peekable();
    while let Some((index, word)) = rest.next() {
        let (flag, value) = match word.split_once(['=', ' ']) {
            Some((flag, value)) => (flag, Some(value)),
            None => (word.as_str(), None),
        };
        if ![CLAUSE_FLAG, SUBMIT_FLAG].contains(&flag) && !SETTING_FLAGS.contains(&flag) {
            let kept = without_secrets(word);
            if kept != *word && !Path::new(word).exists() {
                ensure!(
                    !kept.contains(&format!("://{REDACTED}@")),
                    "a URL has keys and a later @, so its host is unclear. Remove the keys, which are never used"
                );
                words[index] = kept.as_ref().into();
            }
            continue;
        }
        ensure!(
            !word[flag.len()..].starts_with(' '),
            "{flag} and its value are quoted as one word; quote only the value"
        );
        let value = value.or_else(|| Some(rest.next()?.1));
        let next = rest.peek().map(|(_, next)| next.as_str());
        if let Some(line) = value.filter(|_| flag == SUBMIT_FLAG) {
            check_is_whole_command(line, next, has_listing)?;
        } else if let Some(setting) = value.filter(|_| flag != CLAUSE_FLAG) {
            let (key, value) = key_and_value(flag, setting)?;
            ensure!(
                !next.is_some_and(|next| is_stray(next, key, value, has_listing)),
                "the word after {flag} {key} names no file, and is not shown since it may be a secret. \
                 Write {flag} KEY=VALUE for each setting, with no space after = and quotes around a value with spaces"
            );
        }
    }
    Ok(words)
}

/// Quotes inside the command can end those around it, and the shell then cuts it into several words.
fn check_is_whole_command(line: &str, next: Option<&str>, has_listing: bool) -> Result<()> {
    let is_its_rest = |word: &str| {
        let first = word.split_whitespace().next().unwrap_or(word);
        !Path::new(word).exists() && is_stray(first, "secret", line, has_listing)
    };
    ensure!(
        line.contains(char::is_whitespace) && !next.is_some_and(is_its_rest),
        "--submit takes a whole command as one word, and the word after it is not shown since it may be a secret. \
         Put the command in quotes of a kind that it does not use, or write --submit \"$(cat FILE)\""
    );
    Ok(())
}

pub fn key_and_value<'a>(flag: &str, setting: &'a str) -> Result<(&'a str, &'a str)> {
    // The first `=` can be the padding of a secret that stands alone, or after a space or a colon.
    if let Some((key, value)) = setting.split_once('=')
        && is_key(key.trim())
        && (flag == "--option" || key.contains('.') || !value.trim_matches('=').is_empty())
    {
        return Ok((key, value));
    }
    let key = setting.split(|c| !is_in_key(c)).next().unwrap_or_default();
    if key.starts_with("spark.") || key.starts_with("fs.") {
        bail!("{flag} takes KEY=VALUE, and no = follows {key}");
    }
    bail!("{flag} takes KEY=VALUE. What was given is not shown, since it may be a secret");
}

/// A key can end in a host and its port.
fn is_key(text: &str) -> bool {
    let (name, port) = text.split_once(':').unwrap_or((text, "0"));
    !name.contains(char::is_whitespace) && port.parse::<u16>().is_ok()
}

fn is_in_key(c: char) -> bool {
    c.is_ascii_alphanumeric() || "._-".contains(c)
}

/// Whether the word after a setting is likelier its value, or another setting, than a flag or a path.
fn is_stray(word: &str, key: &str, value: &str, has_listing: bool) -> bool {
    let is_flag = word.strip_prefix("--").is_some_and(|flag| {
        let name = flag.split('=').next().unwrap_or_default();
        name.chars().all(|c| c.is_ascii_lowercase() || c == '-')
    });
    // The folder in which a glob starts, or the first path of a list.
    let start = word.split(['*', '?', '[', '{', ',']).next().unwrap_or(word);
    let folder = Path::new(start).parent().filter(|_| start != word);
    let is_local = [Path::new(word), Path::new(start)]
        .into_iter()
        .chain(folder)
        .any(Path::exists);
    if is_flag || matches!(word, "-h" | "-V") || is_local || word.contains(":/") {
        return false;
    }
    if value.is_empty() && is_secret_name(key) {
        return true;
    }
    let is_secret_setting = (word.split_once('='))
        .is_some_and(|(name, _)| name.chars().all(is_in_key) && is_secret_name(name));
    let may_be_path = has_listing || word.starts_with('/') || word.contains('*');
    !may_be_path && (value.is_empty() || is_secret_setting || is_secret_name(key))
}
