//! Fits text and paths into a number of terminal columns.

use std::collections::HashSet;
use std::sync::LazyLock;

use fancy_regex::Regex;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::quoting::printable;

/// The UUID that Spark, Delta and Iceberg put in a file's name.
static UUID: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}").expect("the pattern is valid")
});
/// So many digits of a UUID tell one write from another.
const SHORT_UUID: usize = 8;
/// What stands between the words of a file's name.
const SEPARATORS: [char; 3] = ['-', '_', '.'];

/// One way to shorten a column of paths.
type Step<'a> = &'a dyn Fn(&[String]) -> Vec<String>;

/// What is kept of a name such as `part-00042-UUID.c000.snappy.parquet`, besides its start and its last extension.
#[derive(Clone, Copy)]
enum Kept {
    /// `part-00042…parquet`
    Nothing,
    /// `part-00042-2bcb03c1…parquet`
    ShortUuid,
    /// `part-00042…c000.snappy.parquet`
    Ending,
    /// `part-00042-2bcb03c1…c000.snappy.parquet`
    Both,
}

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

/// Like [`fit`], but a UUID in the file's name gives way first, and then the middle: paths differ at both ends.
pub fn fit_path(path: &str, width: usize) -> String {
    let path = printable(path);
    if path.width() <= width || width < 3 {
        return fit(&path, width);
    }
    let [longer, path] = [Kept::ShortUuid, Kept::Nothing].map(|kept| without_uuid(&path, kept));
    if let Some(fitting) = [&longer, &path]
        .into_iter()
        .find(|own| own.width() <= width)
    {
        return fit(fitting, width);
    }
    let head = take_columns(path.chars(), (width - 1) / 2);
    let tail_backwards = take_columns(path.chars().rev(), width - 1 - head.width());
    let tail: String = tail_backwards.chars().rev().collect();
    fit(&format!("{head}…{tail}"), width)
}

/// The sentence with each word cut to `width` columns, so that a long file name does not push the rest out of view.
pub fn fit_words(sentence: &str, width: usize) -> String {
    let fit_word = |word: &str| fit_path(word, width).trim_end().to_owned();
    let words: Vec<String> = sentence.split(' ').map(fit_word).collect();
    words.join(" ")
}

/// A column of paths, each in at most `width` columns. While any is too long, one more thing gives way that does not
/// tell them apart.
pub fn fit_paths(paths: &[&str], width: usize) -> Vec<String> {
    let is_too_long = |path: &String| path.width() > width;
    let mut paths: Vec<String> = paths.iter().map(|path| printable(path).into()).collect();
    for step in [without_uuids, without_shared_folder, without_keys] {
        if paths.iter().any(is_too_long) {
            paths = step(&paths);
        }
    }
    // These cut into words, so a name that fits is left whole.
    let without_start = |paths: &[String]| without_shared_start(paths, width);
    let steps: [Step; 2] = [&without_shared_ending, &without_start];
    for step in steps {
        let shortened = step(&paths);
        for (path, shorter) in paths.iter_mut().zip(shortened) {
            if is_too_long(path) {
                *path = shorter;
            }
        }
    }
    cut_to_width(&paths, width)
}

/// Folders tell the most, so a path that has some is cut at its end, unless the ends tell more paths apart.
fn cut_to_width(paths: &[String], width: usize) -> Vec<String> {
    let cut_all = |cut: fn(&str, usize) -> String| -> Vec<String> {
        let cut_one = |path: &String| cut(path, width.min(path.width()));
        paths.iter().map(cut_one).collect()
    };
    let (at_end, in_middle) = (cut_all(fit), cut_all(fit_path));
    let has_folders = |path: &String| path.trim_start_matches("…/").contains('/');
    if paths.iter().any(has_folders) && distinct(&at_end) >= distinct(&in_middle) {
        at_end
    } else {
        in_middle
    }
}

fn distinct(paths: &[String]) -> usize {
    paths.iter().collect::<HashSet<_>>().len()
}

/// The folders with their trailing slash, and the name.
fn folders_and_name(path: &str) -> (&str, &str) {
    let last_slash = path.trim_end_matches('/').rfind('/');
    path.split_at(last_slash.map_or(0, |slash| slash + 1))
}

fn without_uuid(path: &str, kept: Kept) -> String {
    let (folders, name) = folders_and_name(path);
    let Ok(Some(uuid)) = UUID.find(name) else {
        return path.to_owned();
    };
    let mut start = name[..uuid.start()].trim_end_matches(SEPARATORS);
    if start.is_empty() || matches!(kept, Kept::ShortUuid | Kept::Both) {
        start = &name[..uuid.start() + SHORT_UUID];
    }
    let mut ending = name[uuid.end()..].trim_start_matches(SEPARATORS);
    if matches!(kept, Kept::Nothing | Kept::ShortUuid) {
        ending = ending.rsplit_once('.').map_or(ending, |(_, last)| last);
    }
    format!("{folders}{start}…{ending}")
}

/// The shortest form in which no two paths become the same.
fn without_uuids(paths: &[String]) -> Vec<String> {
    let form =
        |kept| -> Vec<String> { paths.iter().map(|path| without_uuid(path, kept)).collect() };
    let forms = [Kept::Nothing, Kept::ShortUuid, Kept::Ending, Kept::Both];
    let mut forms = forms.into_iter().map(form);
    let shortest = forms.find(|shorter| distinct(shorter) == distinct(paths));
    shortest.unwrap_or_else(|| paths.to_vec())
}

fn without_shared_folder(paths: &[String]) -> Vec<String> {
    let mut shared = paths.first().map_or("", String::as_str);
    for path in paths {
        shared = common_folder(shared, path.trim_end_matches('/'));
    }
    if paths.len() < 2 || shared.width() <= "…/".width() {
        return paths.to_vec();
    }
    let shorter = |path: &String| format!("…/{}", &path[shared.len()..]);
    paths.iter().map(shorter).collect()
}

/// `day=1/region=eu/a` as `1/eu/a`.
fn without_keys(paths: &[String]) -> Vec<String> {
    let shorter = |path: &String| {
        let (folders, name) = folders_and_name(path);
        let folders = folders.split_inclusive('/');
        let values =
            folders.map(|folder| folder.split_once('=').map_or(folder, |(_, value)| value));
        values.chain([name]).collect()
    };
    paths.iter().map(shorter).collect()
}

/// `a_1_final.csv` and `a_2_final.csv` as `a_1…` and `a_2…`.
fn without_shared_ending(paths: &[String]) -> Vec<String> {
    let Some(name) = first_of_differing_names(paths) else {
        return paths.to_vec();
    };
    let is_boundary = |sign| SEPARATORS.contains(&sign) || sign == '…';
    let mut endings = name.match_indices(is_boundary).map(|(at, _)| &name[at..]);
    let Some(shared) = endings.find(|ending| paths.iter().all(|path| path.ends_with(ending)))
    else {
        return paths.to_vec();
    };
    let shorter = |path: &String| format!("{}…", &path[..path.len() - shared.len()]);
    paths.iter().map(shorter).collect()
}

/// `export_eu_1` and `export_eu_2` as `exp…1` and `exp…2`, with as much of the start as fits.
fn without_shared_start(paths: &[String], width: usize) -> Vec<String> {
    let Some(name) = first_of_differing_names(paths) else {
        return paths.to_vec();
    };
    let parts = || paths.iter().map(|path| folders_and_name(path));
    let mut starts = name.rmatch_indices(SEPARATORS).map(|(at, _)| &name[..=at]);
    let Some(shared) = starts.find(|start| parts().all(|(_, name)| name.starts_with(start))) else {
        return paths.to_vec();
    };
    let longest = paths.iter().map(|path| path.width()).max().unwrap_or(0);
    let room = (width + shared.width()).saturating_sub(longest + 1);
    let kept = take_columns(shared.chars(), room);
    let shorter =
        |(folders, name): (&str, &str)| format!("{folders}{kept}…{}", &name[shared.len()..]);
    parts().map(shorter).collect()
}

/// `None` if the files all have one name, of which nothing would be left.
fn first_of_differing_names(paths: &[String]) -> Option<&str> {
    let mut names = paths.iter().map(|path| folders_and_name(path).1);
    let first = names.next()?;
    names.any(|name| name != first).then_some(first)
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

    const WRITE: &str = "2bcb03c1-93e4-4c1a-8f0e-5d2a7311158d";
    const OTHER_WRITE: &str = "77aa01fe-93e4-4c1a-8f0e-5d2a7311158d";

    fn spark_name(task: u32, write: &str, counter: u32) -> String {
        format!("day=14/part-{task:05}-{write}.c{counter:03}.snappy.parquet")
    }

    #[test]
    fn a_uuid_gives_way_before_the_folder_and_the_task() {
        let name = spark_name(42, WRITE, 0);
        assert_eq!(fit_path(&name, 34), "day=14/part-00042-2bcb03c1…parquet");
        assert_eq!(fit_path(&name, 25), "day=14/part-00042…parquet");
        assert_eq!(fit_path(&format!("{WRITE}.avro"), 13), "2bcb03c1…avro");
    }

    #[test]
    fn sparks_names_keep_the_part_that_differs() {
        let first = spark_name(0, WRITE, 0);
        for (other, shown) in [
            (spark_name(1, OTHER_WRITE, 0), "day=14/part-00001…parquet"),
            (
                spark_name(0, OTHER_WRITE, 0),
                "day=14/part-00000-77aa01fe…parquet",
            ),
            (
                spark_name(0, WRITE, 1),
                "day=14/part-00000…c001.snappy.parquet",
            ),
        ] {
            assert_eq!(fit_paths(&[&first, &other], 50)[1], shown);
            assert_eq!(fit_paths(&[&first, &other], 99)[1], other);
        }
    }

    #[test]
    fn long_paths_lose_the_folders_that_they_share() {
        let paths = [
            "year=2026/month=12/day=01/a.txt",
            "year=2026/month=12/day=02/a.txt",
        ];
        assert_eq!(fit_paths(&paths, 15), ["…/day=01/a.txt", "…/day=02/a.txt"]);
        assert_eq!(fit_paths(&paths, 31), paths);
    }

    #[test]
    fn key_folders_keep_their_values() {
        let paths = [
            "day=01/region=eu/part-0.parquet",
            "day=02/region=us/part-0.parquet",
        ];
        assert_eq!(fit_paths(&paths, 11), ["01/eu/part…", "02/us/part…"]);
    }

    #[test]
    fn a_name_that_fits_stays_whole_beside_long_ones() {
        let paths = [
            "a.log",
            "/data/a-long-name-0.log",
            "/data/a-long-name-1.log",
        ];
        assert_eq!(fit_paths(&paths, 9), ["a.log", "/dat…e-0…", "/dat…e-1…"]);
    }

    #[test]
    fn any_names_lose_the_ends_that_they_share() {
        let paths = [
            "export_prod_eu_0141_final_v2.json.gz",
            "export_prod_eu_0152_final_v2.json.gz",
        ];
        assert_eq!(fit_paths(&paths, 20)[0], "export_prod_eu_0141…");
        assert_eq!(fit_paths(&paths, 12), ["export…0141…", "export…0152…"]);
    }
}
