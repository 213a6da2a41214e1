//! Fits text and paths into a number of terminal columns.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::quoting::printable;

/// Printable text of exactly `width` columns: padded, or cut at the end.
pub fn fit(text: &str, width: usize) -> String {
    let text = printable(text);
    let mut shown;
    if text.width() > width && width > 0 {
        shown = take_columns(text.chars(), width - 1);
        shown.push('…');
    } else {
        shown = take_columns(text.chars(), width);
    }
    let padding = " ".repeat(width.saturating_sub(shown.width()));
    shown + &padding
}

/// Like [`fit`], but cut in the middle: paths differ at both ends.
pub fn fit_path(path: &str, width: usize) -> String {
    let path = printable(path);
    if path.width() <= width || width < 3 {
        return fit(&path, width);
    }
    let head = take_columns(path.chars(), (width - 1) / 2);
    let tail_backwards = take_columns(path.chars().rev(), width - 1 - head.width());
    let tail: String = tail_backwards.chars().rev().collect();
    fit(&format!("{head}…{tail}"), width)
}

/// [`fit_path`] for a column of paths. Where they are too long, the folders that all of them share give way first.
pub fn fit_paths(paths: &[String], width: usize) -> Vec<String> {
    let mut shared = paths.first().map_or("", String::as_str);
    for path in paths {
        shared = common_folder(shared, path.trim_end_matches('/'));
    }
    let is_too_long = paths.iter().any(|path| printable(path).width() > width);
    let drops_shared = is_too_long && paths.len() > 1 && shared.len() > "…/".width();
    let shorten = |path: &String| {
        if drops_shared {
            fit_path(&format!("…/{}", &path[shared.len()..]), width)
        } else {
            fit_path(path, width)
        }
    };
    paths.iter().map(shorten).collect()
}

/// The longest folder that holds both, with its trailing slash.
pub fn common_folder<'a>(folder: &'a str, path: &str) -> &'a str {
    let pairs = folder.bytes().zip(path.bytes());
    let shared = &folder.as_bytes()[..pairs.take_while(|(a, b)| a == b).count()];
    match shared.iter().rposition(|&byte| byte == b'/') {
        Some(slash) => &folder[..=slash],
        None => "",
    }
}

/// As many characters as fit in so many columns.
fn take_columns(chars: impl Iterator<Item = char>, columns: usize) -> String {
    let mut taken = String::new();
    let mut used = 0;
    for c in chars {
        used += c.width().unwrap_or(0);
        if used > columns {
            break;
        }
        taken.push(c);
    }
    taken
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_characters_fill_their_columns_exactly() {
        assert_eq!(fit("数据数据", 6), "数据… ");
        assert_eq!(fit_path("day=1/part-00017.txt", 11), "day=1…7.txt");
        assert_eq!(fit("abc", 0), "");
    }

    #[test]
    fn long_paths_keep_what_tells_them_apart() {
        let paths = [
            "year=2026/month=12/day=01/a.txt".to_owned(),
            "year=2026/month=12/day=02/a.txt".to_owned(),
        ];
        assert_eq!(
            fit_paths(&paths, 15),
            ["…/day=01/a.txt ", "…/day=02/a.txt "]
        );
        assert_eq!(fit_paths(&paths, 31), paths);
    }
}
