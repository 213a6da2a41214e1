//! Numbers and names as people read them. Every name that reaches a terminal passes through [`printable`].

use std::borrow::Cow;
use std::fmt::Write;

use humansize::{BINARY, format_size};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;

pub fn size(bytes: u64) -> String {
    format_size(bytes, BINARY.decimal_places(1))
}

/// Spark takes negative sizes in several settings.
pub fn signed_size(bytes: i64) -> String {
    format!(
        "{}{}",
        if bytes < 0 { "-" } else { "" },
        size(bytes.unsigned_abs())
    )
}

pub fn exact_size(bytes: u64) -> String {
    format!("{} B", grouped(bytes))
}

/// Two sizes that a rule compares, in exact bytes where rounding would make them look equal.
pub fn compared_sizes(left: u64, right: u64) -> (String, String) {
    let rounded = (size(left), size(right));
    let alike = rounded.0.replace(".0 ", " ") == rounded.1.replace(".0 ", " ");
    if alike && left != right {
        (exact_size(left), exact_size(right))
    } else {
        rounded
    }
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

pub fn plural(count: u64) -> &'static str {
    if count == 1 { "" } else { "s" }
}

/// `1 file`, `2,000 files`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), plural(count))
}

/// Whether a terminal would act on the character, or let it hide or reorder its neighbours.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::new();
    for c in text.chars() {
        if is_unprintable(c) {
            escaped.extend(c.escape_default())
        } else {
            escaped.push(c)
        }
    }
    Cow::Owned(escaped)
}

/// One word of a shell command, on one line whatever it holds.
pub fn shell_word(word: &str) -> String {
    if !word.is_empty()
        && word
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_-./=:@+,".contains(c))
    {
        return word.to_owned();
    }
    if !word.contains(is_unprintable) {
        return format!("'{}'", word.replace('\'', r"'\''"));
    }
    let mut quoted = String::from("$'");
    for c in word.chars() {
        if is_unprintable(c) || c == '\'' || c == '\\' {
            for byte in c.encode_utf8(&mut [0; 4]).bytes() {
                let _ = write!(quoted, "\\{byte:03o}");
            }
        } else {
            quoted.push(c);
        }
    }
    quoted + "'"
}

/// Printable text of exactly `width` columns: padded, or cut at the end.
pub fn fit(text: &str, width: usize) -> String {
    let text = printable(text);
    let shown = if text.width() > width && width > 0 {
        take_columns(text.chars(), width - 1).chain(['…']).collect()
    } else {
        take_columns(text.chars(), width).collect::<String>()
    };
    format!("{shown}{}", " ".repeat(width.saturating_sub(shown.width())))
}

/// Like [`fit`], but cut in the middle: paths differ at both ends.
pub fn fit_path(path: &str, width: usize) -> String {
    let path = printable(path);
    if path.width() <= width || width < 3 {
        return fit(&path, width);
    }
    let head: String = take_columns(path.chars(), (width - 1) / 2).collect();
    let tail: Vec<char> = take_columns(path.chars().rev(), width - 1 - head.width()).collect();
    fit(
        &format!("{head}…{}", tail.iter().rev().collect::<String>()),
        width,
    )
}

/// [`fit_path`] for a column of paths. Where they are too long, the folders that all of them share give way first.
pub fn fit_paths(paths: &[String], width: usize) -> Vec<String> {
    let is_too_long = paths.len() > 1 && paths.iter().any(|path| printable(path).width() > width);
    let shared = paths
        .iter()
        .fold(paths.first().map_or("", String::as_str), |shared, path| {
            common_folder(shared, path.trim_end_matches('/'))
        });
    let shorten = |path: &String| match is_too_long && shared.len() > "…/".chars().count() {
        true => fit_path(&format!("…/{}", &path[shared.len()..]), width),
        false => fit_path(path, width),
    };
    paths.iter().map(shorten).collect()
}

/// The longest folder that holds both, with its trailing slash.
pub fn common_folder<'a>(folder: &'a str, path: &str) -> &'a str {
    let shared = folder
        .bytes()
        .zip(path.bytes())
        .take_while(|(a, b)| a == b)
        .count();
    &folder[..folder.as_bytes()[..shared]
        .iter()
        .rposition(|&byte| byte == b'/')
        .map_or(0, |slash| slash + 1)]
}

fn take_columns(
    chars: impl Iterator<Item = char>,
    mut columns: usize,
) -> impl Iterator<Item = char> {
    chars.take_while(move |c| {
        columns
            .checked_sub(c.width().unwrap_or(0))
            .map(|left| columns = left)
            .is_some()
    })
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
    fn sizes_that_round_alike_are_shown_exactly() {
        assert_eq!(
            compared_sizes(40 * MIB - 1, 40 * MIB),
            ("41,943,039 B".into(), "41,943,040 B".into())
        );
        assert_eq!(
            compared_sizes(15 * MIB, 40 * MIB),
            ("15 MiB".into(), "40 MiB".into())
        );
    }

    #[test]
    fn wide_characters_fill_their_columns_exactly() {
        assert_eq!(fit("数据数据", 6), "数据… ");
        assert_eq!(fit_path("day=1/part-00017.txt", 11), "day=1…7.txt");
        assert_eq!(fit("abc", 0), "");
    }

    #[test]
    fn long_paths_keep_what_tells_them_apart() {
        let paths = [
            "year=2026/month=12/day=01/a.txt",
            "year=2026/month=12/day=02/a.txt",
        ]
        .map(str::to_owned);
        assert_eq!(
            fit_paths(&paths, 15),
            ["…/day=01/a.txt ", "…/day=02/a.txt "]
        );
        assert_eq!(fit_paths(&paths, 31), paths);
    }

    #[test]
    fn shell_words_stay_one_word_on_one_line() {
        assert_eq!(shell_word("it's $HOME"), r"'it'\''s $HOME'");
        assert_eq!(shell_word("a\n'b"), r"$'a\012\047b'");
    }
}
