//! Judges the lines that are no entries. Most are prompts and logs, but some show that entries are lost.

use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use regex::RegexSet;

use super::Line;
use crate::listing::names;

/// The columns of an entry of any format, wherever in a line they stand.
static ENTRY_COLUMNS: LazyLock<RegexSet> = LazyLock::new(|| {
    let patterns = [
        r"\sbytes,\s.*\sblock\(s\)|\s<dir>$|blk_\S+\slen=\d",
        r"(^|\s)\d+\s+\d{4}-\d\d-\d\d\s+\d\d:\d\d\s\S*/",
        r"\d\d:\d\d:\d\d(\s{2,}\d+|\s\d{8,})\s\S|(^|\s)PRE\s.*/$",
    ];
    RegexSet::new(patterns).expect("the patterns are valid")
});

/// How the lines begin with which Hadoop, Java, the AWS CLI and a shell end a command early.
const FAILURES: [&str; 13] = [
    "ls: ",
    "-ls: ",
    "Exception in thread ",
    "java.lang.OutOfMemoryError",
    "An error occurred",
    "Read timeout on endpoint",
    "Connect timeout on endpoint",
    "Could not connect to the endpoint",
    "Connection was closed before",
    "Unable to locate credentials",
    "Traceback (most recent call last)",
    "Killed",
    "^C",
];
const LOCAL_LS_FAILURE: &str = "ls: cannot ";
const ELLIPSES: [&str; 4] = ["...", "…", "[...]", "[…]"];
/// Few terminals are narrower, so a shorter entry was not wrapped.
const NARROWEST_TERMINAL: usize = 72;

#[derive(Default)]
pub struct Noise {
    has_entries: bool,
    widest_entry: usize,
    /// The last entry's line, if it may have filled a terminal, and whether it ends in a dot.
    full_line: Option<(u64, bool)>,
    /// A lone word after a full line. Unless an entry follows, it may be a prompt, a count or `logout`.
    lone_word: Option<u64>,
    early_failure: Option<String>,
    has_text: bool,
    is_binary: bool,
}

impl Noise {
    /// `ends_in_name` says that nothing else would show if the entry's end were missing.
    pub fn note_entry(&mut self, line: &Line, ends_in_name: bool) -> Result<()> {
        self.lone_word.map_or(Ok(()), wrapped)?;
        let width = if ends_in_name {
            line.text.chars().count()
        } else {
            0
        };
        (self.has_entries, self.widest_entry) = (true, self.widest_entry.max(width));
        self.full_line = (width >= self.widest_entry.max(NARROWEST_TERMINAL))
            .then(|| (line.number, line.text.ends_with('.')));
        Ok(())
    }

    pub fn check(&mut self, line: &Line) -> Result<()> {
        let text = &*line.text;
        if text.is_empty() {
            return Ok(());
        }
        (self.has_text, self.is_binary) = (true, self.is_binary || text.contains('\0'));
        if ENTRY_COLUMNS.is_match(text) {
            ensure!(
                !text.contains('\u{a0}'),
                "this entry has no-break spaces, as a copy from a web page or a chat has"
            );
            bail!("this looks like an entry, but its start is cut off or has other text before it");
        }
        if FAILURES.iter().any(|failure| text.starts_with(failure))
            && !text.starts_with(LOCAL_LS_FAILURE)
        {
            ensure!(
                !self.has_entries,
                "the listing is incomplete, since the command failed: {text}"
            );
            // A second try may follow.
            self.early_failure = Some(text.to_owned());
        }
        match self.full_line {
            _ if !is_piece_of_a_name(text) => self.lone_word = None,
            Some((number, ends_in_dot)) if number + 1 == line.number => {
                let has_suffix = names::suffix(text).starts_with(char::is_alphabetic);
                if ends_in_dot || has_suffix {
                    return wrapped(line.number);
                }
                self.lone_word = Some(line.number);
            }
            _ => {}
        }
        ensure!(
            self.widest_entry == 0 || !ELLIPSES.contains(&text),
            "entries are left out here"
        );
        Ok(())
    }

    /// Why a text with no entries is refused.
    pub fn why_no_listing(self) -> String {
        match self.early_failure {
            Some(failure) => format!("the command that should have made it failed: {failure}"),
            None if !self.has_text => {
                "it is empty: the folder has no files, or the command that lists it failed".into()
            }
            None if self.is_binary => "it is not text in UTF-8, or in UTF-16 with a byte-order mark".into(),
            None => {
                "this is not a listing: no line is an entry from hdfs fsck -files -blocks, hdfs dfs -ls or aws s3 ls, \
                     and it is not splitscope's JSON"
                    .into()
            }
        }
    }
}

fn is_piece_of_a_name(text: &str) -> bool {
    let is_prompt = text.starts_with('~') || text.ends_with(['$', '#', '%', '>', ']']);
    !is_prompt && !text.contains(char::is_whitespace) && text.contains(char::is_alphanumeric)
}

fn wrapped(number: u64) -> Result<()> {
    bail!(
        "the entry on line {} seems to be wrapped onto line {number}: join them, or remove a stray line",
        number - 1
    )
}
