//! The lines that `hdfs dfs -ls` prints, as `Ls.processPath` writes them.

use anyhow::{Context, Result, bail, ensure};

use crate::input::listings::import::words::{
    DATE, first_word, has_shape, seconds_since_1970, split_word, whole_number,
};

/// What each place of a mode such as `drwxr-xr-x+` can hold. Only a local `ls` prints `l`, `.` or `@`.
const MODE_LETTERS: [&str; 11] = [
    "d-l", "r-", "w-", "x-sS", "r-", "w-", "x-sS", "r-", "w-", "x-tT", "+.@",
];
const SHORTEST_MODE: usize = 10;

pub const FROM_LOCAL_LS: &str = "this is from a local ls -l, which does not show the order in which Spark gets the files; \
    give the folder as PATH, or run splitscope export PATH where the folder is";

pub fn starts_at(line: &str) -> bool {
    announced_count(line).is_some() || starts_with_mode(line) || is_total_of_local_ls(line)
}

/// The number in `Found 3 items`, which stands before each folder's entries unless `-R` is given.
pub fn announced_count(line: &str) -> Option<u64> {
    whole_number(line.strip_prefix("Found ")?.strip_suffix(" items")?)
}

pub fn is_total_of_local_ls(line: &str) -> bool {
    let blocks = line.strip_prefix("total ").unwrap_or_default();
    blocks.starts_with(|c: char| c.is_ascii_digit()) && !blocks.contains(' ')
}

pub fn starts_with_mode(line: &str) -> bool {
    let (word, rest) = split_word(line);
    let fits = |(letter, allowed): (char, &str)| allowed.contains(letter);
    let is_mode = (SHORTEST_MODE..=MODE_LETTERS.len()).contains(&word.len())
        && word.chars().zip(MODE_LETTERS).all(fits);
    let is_rule = word.bytes().all(|byte| byte == b'-') && whole_number(first_word(rest)).is_none();
    is_mode && !is_rule
}

pub struct Entry<'a> {
    pub path: &'a str,
    pub is_folder: bool,
    pub size: u64,
    pub modified: u32,
    /// Whether the columns are those of a local `ls -l`, which prints a count of links after a single space.
    pub looks_local: bool,
}

impl<'a> Entry<'a> {
    /// Owner and group may be absent or hold spaces, so the date is the landmark.
    pub fn parse(line: &'a str) -> Result<Self> {
        let (mode, after_mode) = split_word(line);
        let (replication, mut rest) = split_word(after_mode);
        let is_folder = mode.starts_with('d');
        ensure!(
            replication.is_empty() || replication == "-" || whole_number(replication).is_some(),
            "\"{replication}\" is not a replication factor"
        );
        let has_link_count = is_folder && whole_number(replication).is_some();
        let has_local_mode = mode.starts_with('l') || mode.ends_with(['.', '@']);
        ensure!(!has_link_count && !has_local_mode, FROM_LOCAL_LS);

        let mut size = "";
        while !rest.is_empty() {
            let (date, after_date) = split_word(rest);
            let (time, path) = split_word(after_date);
            if has_shape(date, DATE) && has_shape(time, "99:99") && !path.is_empty() {
                return Ok(Self {
                    path,
                    is_folder,
                    size: parse_size(size)?,
                    modified: seconds_since_1970(date, time).unwrap_or(0),
                    looks_local: after_mode.starts_with("1 ") && !path.contains(":/"),
                });
            }
            size = date;
            rest = after_date;
        }
        bail!("this entry is cut off, or not from hdfs dfs -ls: it has no date, time and path")
    }
}

fn parse_size(word_before_date: &str) -> Result<u64> {
    ensure!(
        !matches!(word_before_date, "K" | "M" | "G" | "T" | "P" | "E"),
        "the sizes are rounded; list again without -h: hdfs dfs -ls -R PATH"
    );
    whole_number(word_before_date)
        .with_context(|| format!("\"{word_before_date}\" is not a size in bytes"))
}
