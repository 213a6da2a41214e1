//! Keeps a file's name mere text, in a terminal, in code and in a shell command.

use std::borrow::Cow;
use std::fmt::Write;

/// Whether a terminal would act on the character, or let it hide or reorder its neighbours.
pub fn is_unprintable(c: char) -> bool {
    let has_no_width = matches!(c, '\u{200b}' | '\u{feff}');
    let ends_a_line = matches!(c, '\u{2028}' | '\u{2029}');
    let sets_direction = matches!(
        c,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    );
    c.is_control() || has_no_width || ends_a_line || sets_direction
}

/// The text with each unprintable character written as an escape.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::new();
    for c in text.chars() {
        if is_unprintable(c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    Cow::Owned(escaped)
}

/// A string literal that Python and Scala read alike.
pub fn string_literal(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        if matches!(c, '"' | '\\' | '\n' | '\r' | '\t') {
            quoted.extend(c.escape_default());
        } else if is_unprintable(c) {
            let _ = write!(quoted, "\\u{:04x}", u32::from(c));
        } else {
            quoted.push(c);
        }
    }
    quoted + "\""
}

/// One word of a shell command, on one line whatever it holds.
pub fn shell_word(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-./=:@+,".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    if !word.contains(is_unprintable) {
        // A clause with a date in it is hard to read between single quotes.
        if word.contains('\'') && !word.contains(['"', '$', '`', '\\', '!']) {
            return format!("\"{word}\"");
        }
        return format!("'{}'", word.replace('\'', r"'\''"));
    }
    let mut quoted = String::from("$'");
    for c in word.chars() {
        if is_unprintable(c) || c == '\'' || c == '\\' {
            for byte in c.encode_utf8(&mut [0; 4]).bytes() {
                // Writing to a string cannot fail.
                let _ = write!(quoted, "\\{byte:03o}");
            }
        } else {
            quoted.push(c);
        }
    }
    quoted + "'"
}

/// A name in Spark SQL, with backticks around each part that needs them.
pub fn sql_name(parts: &[String]) -> String {
    let spell = |part: &String| {
        let is_plain = part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if is_plain && part.contains(|c: char| !c.is_ascii_digit()) {
            part.clone()
        } else {
            format!("`{}`", part.replace('`', "``"))
        }
    };
    parts.iter().map(spell).collect::<Vec<_>>().join(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_and_direction_characters_are_escaped() {
        assert_eq!(
            printable("a\n\u{1b}[2J\u{202e}数"),
            r"a\n\u{1b}[2J\u{202e}数"
        );
    }

    #[test]
    fn shell_words_stay_one_word_on_one_line() {
        assert_eq!(shell_word("it's $HOME"), r"'it'\''s $HOME'");
        assert_eq!(shell_word("day = '1'"), r#""day = '1'""#);
        assert_eq!(shell_word("a\n'b"), r"$'a\012\047b'");
    }
}
