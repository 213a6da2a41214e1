//! The output of `hdfs dfs -ls [-R]`.

use anyhow::{Context, Result, bail, ensure};

use super::words::{CommonFolder, DATE, has_shape, seconds, split_word, whole_number};
use super::{Draft, Line, TextFormat};
use crate::listing::{Facts, Fault, Item, Listing, Origin};

#[derive(Default)]
pub struct HdfsLs {
    common: CommonFolder,
    /// Only a listing without `-R` has `Found N items`.
    is_flat: bool,
    /// The line of the last `Found N items`, and how many of its entries are still to come.
    promised: (u64, u64),
}

pub fn starts_at(line: &str) -> bool {
    found_count(line).is_some() || is_permissions(split_word(line).0, 10)
}

fn found_count(line: &str) -> Option<u64> {
    whole_number(line.strip_prefix("Found ")?.strip_suffix(" items")?)
}

/// Whether the word is a mode such as `drwxr-xr-x+`, or at least `shortest` letters of one.
fn is_permissions(word: &str, shortest: usize) -> bool {
    const LETTERS: [&str; 11] = ["d-", "r-", "w-", "x-sS", "r-", "w-", "x-sS", "r-", "w-", "x-tT", "+"];
    let is_rule = word.len() != 10 && word.bytes().all(|byte| byte == b'-');
    (shortest..=11).contains(&word.len())
        && !is_rule
        && word.chars().zip(LETTERS).all(|(c, allowed)| allowed.contains(c))
}

impl TextFormat for HdfsLs {
    fn read_line(&mut self, line: &Line, draft: &mut Draft) -> Result<()> {
        if let Some(count) = found_count(&line.text) {
            self.check_promise()?;
            (self.is_flat, self.promised) = (true, (line.number, count));
            return Ok(());
        }
        ensure!(!line.text.starts_with("ls: "), "the listing is incomplete, since the command failed: {}", line.text);
        let (permissions, rest) = split_word(&line.text);
        if !is_permissions(permissions, if rest.is_empty() { 2 } else { 10 })
            || line.text.bytes().all(|byte| byte == b'-')
        {
            ensure!(!has_date_and_path(&line.text), "this looks like an entry, but does not start with permissions");
            return Ok(());
        }
        line.check_encoding()?;
        let (size, arrived, path) = columns(rest)?;
        self.promised.1 = self.promised.1.saturating_sub(1);
        self.common.include(path);
        if permissions.starts_with('d') {
            draft.add_folder(path, self.is_flat.then_some(Fault::NotListed))
        } else {
            draft.add(path, Item { size, arrived, ..Item::default() }).map(drop)
        }
    }

    fn finish(&mut self, draft: Draft) -> Result<Listing> {
        self.check_promise()?;
        let root = self.common.root();
        let origin = match root.split_once(':').map(|(scheme, _)| scheme) {
            Some("s3" | "s3a" | "s3n") => Origin::S3,
            // Without -R the entries are sorted, so the folder's own order is not known.
            Some("file") if !self.is_flat => Origin::Local,
            _ => Origin::HdfsLs,
        };
        draft.finish(root, Facts { origin, root: Some(root.to_owned()), ..Facts::default() })
    }
}

impl HdfsLs {
    fn check_promise(&self) -> Result<()> {
        let (line, missing) = self.promised;
        ensure!(missing == 0, "line {line} announces {missing} more items than follow it: the listing is cut off");
        Ok(())
    }
}

/// Whether a size, a date, a time to the minute and more follow each other.
fn has_date_and_path(line: &str) -> bool {
    let words: Vec<&str> = line.split_ascii_whitespace().collect();
    words
        .windows(4)
        .any(|words| whole_number(words[0]).is_some() && has_shape(words[1], DATE) && has_shape(words[2], "99:99"))
}

/// The size, the time and the path. Owner and group may be absent or hold spaces, so the date is the landmark.
fn columns(after_permissions: &str) -> Result<(u64, u32, &str)> {
    let (replication, mut rest) = split_word(after_permissions);
    let mut before = "";
    while !rest.is_empty() {
        let (word, after) = split_word(rest);
        let (time, path) = split_word(after);
        if has_shape(word, DATE) && has_shape(time, "99:99") && !path.is_empty() {
            if matches!(before, "K" | "M" | "G" | "T" | "P" | "E") {
                bail!("the sizes are rounded; list again without -h: hdfs dfs -ls -R PATH");
            }
            ensure!(
                replication == "-" || whole_number(replication).is_some(),
                "\"{replication}\" is not a replication factor"
            );
            let size = whole_number(before).with_context(|| format!("\"{before}\" is not a size in bytes"))?;
            return Ok((size, seconds(word, time), path));
        }
        (before, rest) = (word, after);
    }
    bail!("this entry is cut off, or not from hdfs dfs -ls: it has no date, time and path")
}
