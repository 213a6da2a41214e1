//! Braces that hold a slash cannot be matched name by name, so each choice in them becomes a path of its own.
//!
//! Mirrors Hadoop's `GlobExpander.expand`.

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
