//! Hadoop's glob syntax for one name. It is not the shell's: braces nest, `[^a]` negates, and dots are not special.

use regex::Regex;

const SPECIAL: [char; 7] = ['\\', '*', '?', '[', ']', '{', '}'];

#[derive(Clone, Debug)]
pub struct NameGlob(Regex);

impl NameGlob {
    pub fn new(glob: &str) -> Result<Self, String> {
        let illegal = |why: &str| format!("Illegal file pattern \"{glob}\": {why}");
        let regex = translate(glob).map_err(illegal)?;
        Regex::new(&format!("(?s)^(?:{regex})$"))
            .map(Self)
            .map_err(|_| illegal("a range or an escape in it is not valid"))
    }

    pub fn matches(&self, name: &str) -> bool {
        self.0.is_match(name)
    }
}

fn translate(glob: &str) -> Result<String, &'static str> {
    let (mut regex, mut in_set, mut groups) = (String::new(), false, 0);
    let mut chars = glob.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\\' => match chars.next().ok_or("it ends in a backslash")? {
                // Hadoop hands an escape to its regex engine, so `\d` is a digit.
                class @ ('d' | 's' | 'w') => regex.push_str(match class {
                    'd' => "[0-9]",
                    's' => r"[\t\n\f\r ]",
                    _ => "[0-9A-Za-z_]",
                }),
                letter if letter.is_ascii_alphanumeric() => regex.extend(['\\', letter]),
                other => regex.push_str(&regex::escape(other.encode_utf8(&mut [0; 4]))),
            },
            '*' => regex.push_str(".*"),
            '?' => regex.push('.'),
            '[' if in_set => return Err("a [ is not closed"),
            '[' => {
                in_set = true;
                regex.push_str(
                    if chars.next_if(|next| matches!(next, '!' | '^')).is_some() {
                        "[^"
                    } else {
                        "["
                    },
                );
            }
            ']' => {
                in_set = false;
                regex.push(']');
            }
            '-' if in_set => regex.push('-'),
            '{' => {
                groups += 1;
                regex.push_str("(?:");
            }
            ',' if groups > 0 => regex.push('|'),
            '}' if groups > 0 => {
                groups -= 1;
                regex.push(')');
            }
            other => regex.push_str(&regex::escape(other.encode_utf8(&mut [0; 4]))),
        }
    }
    match (in_set, groups) {
        (true, _) => Err("a [ is not closed"),
        (_, 1..) => Err("a { is not closed"),
        _ => Ok(regex),
    }
}

/// Spark's test for whether a DataFrame reader's path is a glob.
pub fn has_glob_syntax(text: &str) -> bool {
    text.contains(SPECIAL)
}

/// The name that a glob without wildcards stands for.
pub fn as_plain_name(glob: &str) -> Option<String> {
    let (mut name, mut chars) = (String::new(), glob.chars());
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
        match c {
            ',' => glob.push_str(r"{\,}"),
            _ if SPECIAL.contains(&c) => glob.extend(['\\', c]),
            _ => glob.push(c),
        }
    }
    glob
}

/// Braces that hold a slash cannot be matched name by name, so each choice in them becomes a path of its own.
/// `None` if there are more than `limit`.
pub fn expand_braces(glob: &str, limit: usize) -> Option<Vec<String>> {
    let (mut done, mut pending) = (vec![], vec![glob.to_owned()]);
    while let Some(glob) = pending.pop() {
        match first_group_with_slash(&glob) {
            None => done.push(glob),
            Some(marks) => {
                let (before, after) = (&glob[..marks[0]], &glob[marks[marks.len() - 1] + 1..]);
                // Hadoop drops one level of backslashes inside the choices.
                let choices = marks
                    .windows(2)
                    .rev()
                    .map(|pair| unescape(&glob[pair[0] + 1..pair[1]]));
                pending.extend(choices.map(|choice| format!("{before}{choice}{after}")));
            }
        }
        if done.len() + pending.len() > limit {
            return None;
        }
    }
    Some(done)
}

fn unescape(text: &str) -> String {
    let mut chars = text.chars();
    std::iter::from_fn(|| {
        chars
            .next()
            .and_then(|c| if c == '\\' { chars.next() } else { Some(c) })
    })
    .collect()
}

/// The positions of the group's opening brace, its own commas and its closing brace.
fn first_group_with_slash(glob: &str) -> Option<Vec<usize>> {
    let (mut marks, mut depth, mut has_slash) = (vec![], 0, false);
    let mut chars = glob.char_indices();
    while let Some((at, c)) = chars.next() {
        match (c, depth) {
            ('\\', _) => drop(chars.next()),
            ('{', 0) => (marks, depth) = (vec![at], 1),
            ('{', _) => depth += 1,
            (',', 1) => marks.push(at),
            ('}', 1) if has_slash => return Some([marks, vec![at]].concat()),
            ('}', 1..) => depth -= 1,
            ('/', 1..) => has_slash = true,
            _ => {}
        }
    }
    None
}
