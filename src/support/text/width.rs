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

/// The sentence with each word cut to `width` columns, so that a long file name does not push the rest out of view.
pub fn fit_words(sentence: &str, width: usize) -> String {
    let fit_word = |word: &str| fit_path(word, printable(word).width().min(width));
    let words: Vec<String> = sentence.split(' ').map(fit_word).collect();
    words.join(" ")
}

/// [`fit_path`] for a column of paths. Where they are too long, the folders that all of them share give way first,
/// and then the keys of `key=value` folders.
pub fn fit_paths(paths: &[String], width: usize) -> Vec<String> {
    let mut shared = paths.first().map_or("", String::as_str);
    for path in paths {
        shared = common_folder(shared, path.trim_end_matches('/'));
    }
    let is_too_long = paths.iter().any(|path| printable(path).width() > width);
    let drops_shared = is_too_long && paths.len() > 1 && shared.len() > "…/".width();
    let mut shorter = paths.to_vec();
    if drops_shared {
        for path in &mut shorter {
            path.replace_range(..shared.len(), "…/");
        }
    }
    let loses_folders = shorter.iter().any(|path| loses_folders(path, width));
    let to_width = |path: &String| match without_keys(path) {
        // The values tell such paths apart, so the file's name gives way.
        Some(values) if loses_folders => fit(&values, width),
        _ => fit_path(path, width),
    };
    shorter.iter().map(to_width).collect()
}

/// Whether [`fit_path`] would cut into the folders.
fn loses_folders(path: &str, width: usize) -> bool {
    let folders = path.rsplit_once('/').unwrap_or_default().0;
    printable(path).width() > width && printable(folders).width() >= width / 2
}

/// `day=1/region=eu/a` as `=1/=eu/a`. `None` if it has no such folder.
fn without_keys(path: &str) -> Option<String> {
    let (folders, name) = path.rsplit_once('/')?;
    if !folders.contains('=') {
        return None;
    }
    let value = |folder: &str| folder[folder.find('=').unwrap_or(0)..].to_owned();
    let values: Vec<String> = folders.split('/').map(value).collect();
    Some(format!("{}/{name}", values.join("/")))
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
    fn only_long_words_of_a_sentence_are_cut() {
        assert_eq!(
            fit_words("a.txt and part-00017.txt fail", 9),
            "a.txt and part….txt fail"
        );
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

    #[test]
    fn key_folders_keep_their_values() {
        let paths = [
            "day=01/region=eu/part-0.parquet".to_owned(),
            "day=02/region=us/part-0.parquet".to_owned(),
        ];
        assert_eq!(fit_paths(&paths, 13), ["=01/=eu/part…", "=02/=us/part…"]);
    }
}
