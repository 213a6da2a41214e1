//! Hadoop's glob syntax. It is not the shell's: braces nest, `[^a]` negates, and dots are not special.
//!
//! Mirrors Hadoop's `GlobPattern`, which also turns the glob for one name into a regular expression.

use std::sync::Mutex;

use regex::Regex;
use regex_automata::hybrid::dfa::{Cache, DFA, OverlappingState};
use regex_automata::{Anchored, Input, MatchKind};

const SPECIAL: [char; 7] = ['\\', '*', '?', '[', ']', '{', '}'];
/// Room for the states of thousands of globs. It is taken only as names call for it.
const SET_CACHE_BYTES: usize = 128 << 20;

#[derive(Clone, Debug)]
pub struct NameGlob(Regex);

impl NameGlob {
    /// The error is the one that Hadoop raises.
    pub fn new(glob: &str) -> Result<Self, String> {
        let illegal = |why: &str| format!("Illegal file pattern \"{glob}\": {why}");
        let expression = translate(glob).map_err(illegal)?;
        match Regex::new(&format!("(?s)^(?:{expression})$")) {
            Ok(regex) => Ok(Self(regex)),
            Err(_) => Err(illegal("a range or an escape in it is not valid")),
        }
    }

    pub fn matches(&self, name: &str) -> bool {
        self.0.is_match(name)
    }
}

/// Many globs that are tried on a name in one pass, so that the time does not grow with globs × names.
#[derive(Debug)]
pub struct GlobSet {
    automaton: DFA,
    cache: Mutex<Cache>,
}

impl GlobSet {
    pub fn new(globs: &[NameGlob]) -> Result<Self, String> {
        let expressions: Vec<&str> = globs.iter().map(|glob| glob.0.as_str()).collect();
        let config = DFA::config()
            .match_kind(MatchKind::All)
            .cache_capacity(SET_CACHE_BYTES)
            .skip_cache_capacity_check(true);
        let automaton = DFA::builder()
            .configure(config)
            .build_many(&expressions)
            .map_err(|_| "a glob has an escape that splitscope cannot match".to_owned())?;
        let cache = Mutex::new(automaton.create_cache());
        Ok(Self { automaton, cache })
    }

    /// Calls `on_match` with the index of each glob that matches, in no fixed order.
    pub fn find(&self, name: &str, mut on_match: impl FnMut(usize)) {
        let mut cache = self.cache.lock().expect("nothing panics under this lock");
        let input = Input::new(name).anchored(Anchored::Yes);
        let mut state = OverlappingState::start();
        loop {
            self.automaton
                .try_search_overlapping_fwd(&mut cache, &input, &mut state)
                .expect("the automaton is not set up to give up");
            let Some(found) = state.get_match() else {
                return;
            };
            on_match(found.pattern().as_usize());
        }
    }

    /// The index of the first glob that matches.
    pub fn first_match(&self, name: &str) -> Option<usize> {
        let mut first = None;
        self.find(name, |index| {
            first = Some(index.min(first.unwrap_or(index)));
        });
        first
    }
}

fn translate(glob: &str) -> Result<String, &'static str> {
    let mut regex = String::new();
    let mut is_in_set = false;
    let mut open_groups = 0;
    let mut chars = glob.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\\' => push_escape(chars.next().ok_or("it ends in a backslash")?, &mut regex),
            '*' => regex.push_str(".*"),
            '?' => regex.push('.'),
            '[' if is_in_set => return Err("a [ is not closed"),
            '[' => {
                is_in_set = true;
                regex.push('[');
                if chars.next_if(|next| matches!(next, '!' | '^')).is_some() {
                    regex.push('^');
                }
            }
            ']' => {
                is_in_set = false;
                regex.push(']');
            }
            '-' if is_in_set => regex.push('-'),
            '{' => {
                open_groups += 1;
                regex.push_str("(?:");
            }
            ',' if open_groups > 0 => regex.push('|'),
            '}' if open_groups > 0 => {
                open_groups -= 1;
                regex.push(')');
            }
            other => push_literal(other, &mut regex),
        }
    }
    if is_in_set {
        return Err("a [ is not closed");
    }
    if open_groups > 0 {
        return Err("a { is not closed");
    }
    Ok(regex)
}

/// Hadoop hands an escape to its regex engine, so `\d` is a digit. That engine's classes are ASCII only.
fn push_escape(escaped: char, regex: &mut String) {
    match escaped {
        'd' => regex.push_str("[0-9]"),
        's' => regex.push_str(r"[\t\n\f\r ]"),
        'w' => regex.push_str("[0-9A-Za-z_]"),
        'b' => regex.push_str(r"(?-u:\b)"),
        'B' => regex.push_str(r"(?-u:\B)"),
        letter if letter.is_ascii_alphanumeric() => regex.extend(['\\', letter]),
        other => push_literal(other, regex),
    }
}

fn push_literal(c: char, regex: &mut String) {
    regex.push_str(&regex::escape(c.encode_utf8(&mut [0; 4])));
}

/// Whether a DataFrame reader takes a path for a glob. Mirrors `SparkHadoopUtil.isGlobPath`.
pub fn has_glob_syntax(text: &str) -> bool {
    text.contains(SPECIAL)
}

/// The name that a glob without wildcards stands for.
pub fn as_plain_name(glob: &str) -> Option<String> {
    let mut name = String::new();
    let mut chars = glob.chars();
    while let Some(c) = chars.next() {
        match c {
            '*' | '?' | '[' | '{' => return None,
            '\\' => name.push(chars.next()?),
            _ => name.push(c),
        }
    }
    Some(name)
}

/// A glob that matches just this path, for every reader. A comma goes in braces, since a backslash does not guard it.
pub fn escape_glob(path: &str) -> String {
    let mut glob = String::new();
    for c in path.chars() {
        if c == ',' {
            glob.push_str(r"{\,}");
        } else if SPECIAL.contains(&c) {
            glob.extend(['\\', c]);
        } else {
            glob.push(c);
        }
    }
    glob
}

/// Braces that hold a slash cannot be matched name by name, so each choice in them becomes a path of its own.
/// Mirrors Hadoop's `GlobExpander.expand`.
///
/// `None` if there would be more than `limit` paths.
pub fn expand_braces(glob: &str, limit: usize) -> Option<Vec<String>> {
    let mut done = vec![];
    let mut pending = vec![glob.to_owned()];
    while let Some(glob) = pending.pop() {
        if let Some(group) = first_group_with_slash(&glob) {
            // `pending` is a stack, so the last choice goes in first.
            for choice in group.choices.iter().rev() {
                let choice = drop_backslashes(choice);
                pending.push(format!("{}{choice}{}", group.before, group.after));
            }
        } else {
            done.push(glob);
        }
        if done.len() + pending.len() > limit {
            return None;
        }
    }
    Some(done)
}

/// `before{choice,choice}after`.
struct Group<'a> {
    before: &'a str,
    choices: Vec<&'a str>,
    after: &'a str,
}

fn first_group_with_slash(glob: &str) -> Option<Group<'_>> {
    let mut depth = 0;
    let mut has_slash = false;
    let mut opening = 0;
    let mut choice_start = 0;
    let mut choices = vec![];
    let mut chars = glob.char_indices();
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => {
                chars.next();
            }
            '{' => {
                if depth == 0 {
                    opening = at;
                    choice_start = at + 1;
                    choices.clear();
                }
                depth += 1;
            }
            ',' if depth == 1 => {
                choices.push(&glob[choice_start..at]);
                choice_start = at + 1;
            }
            '}' if depth == 1 && has_slash => {
                choices.push(&glob[choice_start..at]);
                return Some(Group {
                    before: &glob[..opening],
                    choices,
                    after: &glob[at + 1..],
                });
            }
            '}' if depth > 0 => depth -= 1,
            '/' if depth > 0 => has_slash = true,
            _ => {}
        }
    }
    None
}

/// Hadoop drops one level of backslashes inside the choices.
fn drop_backslashes(text: &str) -> String {
    let mut plain = String::new();
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        if c == '\\' {
            plain.extend(chars.next());
        } else {
            plain.push(c);
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_finds_every_glob_that_matches() {
        let globs = ["*.gz", "a*", "?.{gz,txt}", "b"].map(|glob| NameGlob::new(glob).unwrap());
        let set = GlobSet::new(&globs).unwrap();
        let mut found = vec![];
        set.find("a.gz", |index| found.push(index));
        found.sort_unstable();
        assert_eq!(found, [0, 1, 2]);
        assert_eq!(set.first_match("é.txt"), Some(2));
        assert_eq!(set.first_match("bb"), None);
    }
}
