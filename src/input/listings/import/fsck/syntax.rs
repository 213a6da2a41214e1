//! The lines that fsck prints for a file and its blocks.

use anyhow::{Context, Result};

use crate::input::listings::import::words::{split_word, whole_number};
use crate::spark::cluster::DEFAULT_RACK;

pub const COMMAND: &str = "hdfs fsck PATH -files -blocks -racks -openforwrite";
pub const FIRST_LINE: &str = "FSCK started by ";

pub fn starts_at(line: &str) -> bool {
    let is_entry = || line.ends_with(" <dir>") || FileLine::parse(line).is_some();
    line.starts_with(FIRST_LINE)
        || is_about_corrupt_files_only(line)
        || (line.starts_with('/') && is_entry())
}

/// Whether the line is from `-list-corruptfileblocks`.
pub fn is_about_corrupt_files_only(line: &str) -> bool {
    line.starts_with("The list of corrupt ")
        || (line.starts_with("The filesystem under path") && line.contains("' has "))
}

/// Whether the line gives fsck's verdict on a file or a block, which the block lines show as well.
pub fn is_remark(line: &str) -> bool {
    const STARTS: [&str; 5] = [
        "Under replicated ",
        "Replica placement policy is violated",
        "Under Construction Block:",
        "MISSING ",
        "CORRUPT ",
    ];
    let is_verdict = |text: &str| STARTS.iter().any(|start| text.starts_with(start));
    if line.starts_with('/') {
        let mut after_colons = line.split(": ").skip(1);
        return after_colons.any(|text| is_verdict(text.trim_start()));
    }
    line == "OK" || is_verdict(line)
}

/// The block that `PATH: CORRUPT blockpool BP-1 block blk_7` names. No replica of it can be read.
pub fn corrupt_block(line: &str) -> Option<&str> {
    let (_, after_path) = line.rsplit_once(": CORRUPT blockpool ")?;
    let (_, id) = after_path.split_once(" block blk_")?;
    Some(id)
}

/// How an erasure-coded file is spread: cell by cell, over the data blocks of one group after another.
#[derive(Clone, Copy)]
pub struct Striping {
    pub data_blocks: u64,
    pub cell_size: u64,
}

impl Striping {
    /// From a name such as `RS-6-3-1024k`. Mirrors `ErasureCodingPolicy.composePolicyName`.
    fn of_policy(name: &str) -> Option<Self> {
        let mut parts = name.strip_suffix('k')?.rsplit('-');
        let cell_size = whole_number(parts.next()?)?.checked_mul(1024)?;
        let _parity_blocks = parts.next()?;
        let data_blocks = whole_number(parts.next()?)?;
        let stripe_size = cell_size.checked_mul(data_blocks)?;
        (stripe_size > 0).then_some(Self {
            data_blocks,
            cell_size,
        })
    }
}

/// `/d/a 123 bytes, replicated: replication=2, 1 block(s):  OK`
pub struct FileLine<'a> {
    pub path: &'a str,
    pub size: u64,
    pub block_count: u64,
    pub is_open: bool,
    pub striping: Option<Striping>,
}

impl<'a> FileLine<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let (start, verdict) = line.rsplit_once(" block(s)")?;
        let is_open = verdict.starts_with(", OPENFORWRITE:");
        if !is_open && !verdict.starts_with(':') {
            return None;
        }
        let (path_and_size, details) = start.rsplit_once(" bytes, ")?;
        let (path, size) = path_and_size.rsplit_once(' ')?;
        let mut striping = None;
        if let Some(policy) = details.strip_prefix("erasure-coded: policy=") {
            striping = Some(Striping::of_policy(policy.split(',').next()?)?);
        }
        Some(Self {
            path,
            size: whole_number(size)?,
            block_count: whole_number(details.rsplit(' ').next()?)?,
            is_open,
            striping,
        })
    }
}

/// `0. BP-1:blk_7_1001 len=123 Live_repl=2  [/rack1/192.0.2.1:9866, /rack2/192.0.2.2:9866]`
pub struct BlockLine<'a> {
    pub index: u64,
    /// What follows `blk_`, without the generation stamp.
    pub id: &'a str,
    pub length: u64,
    pub is_missing: bool,
    /// What stands between the brackets.
    replicas: Option<&'a str>,
    /// What Hadoop 2 prints in braces for a block that is being written.
    write_state: &'a str,
}

impl<'a> BlockLine<'a> {
    /// Whether the line is meant as one, even if it is cut off.
    pub fn starts_at(line: &str) -> bool {
        let (number, rest) = split_word(line);
        let has_number = number.strip_suffix('.').and_then(whole_number).is_some();
        has_number && (rest.starts_with(['B', 'b']) || rest.is_empty())
    }

    pub fn parse(line: &'a str) -> Option<Self> {
        let (index, rest) = line.split_once(". ")?;
        let (name, rest) = rest.split_once(" len=")?;
        let (name, write_state) = name.split_once('{').unwrap_or((name, ""));
        let (_, id_and_stamp) = name.split_once("blk_")?;
        let (length, rest) = split_word(rest);
        let after_missing = rest.strip_prefix("MISSING!");
        let is_missing = after_missing.is_some();

        // A missing block group still has a count and a list, of the blocks that are left.
        let (count, list) = split_word(after_missing.unwrap_or(rest));
        if !is_missing || !count.is_empty() {
            let (_, number) = count.split_once("repl=")?;
            whole_number(number)?;
        }
        let list = list.trim_ascii_start();
        let mut replicas = None;
        if !list.is_empty() {
            if list.matches('[').count() != list.matches(']').count() {
                return None;
            }
            replicas = Some(list.strip_prefix('[')?.strip_suffix(']')?);
        }
        Some(Self {
            index: whole_number(index)?,
            id: id_and_stamp.split('_').next()?,
            length: whole_number(length)?,
            is_missing,
            replicas,
            write_state,
        })
    }

    pub fn lists_replicas(&self) -> bool {
        self.replicas.is_some()
    }

    pub fn replicas(&self) -> impl Iterator<Item = Result<Replica<'a>>> {
        let texts = self.replicas.unwrap_or_default().split_terminator(", ");
        texts.map(|text| {
            Replica::parse(text).with_context(|| format!("\"{text}\" is not a replica's address"))
        })
    }

    /// The addresses to which Hadoop 2 is writing the block, from `ReplicaUC[[DISK]DS-1:NORMAL:192.0.2.1:50010|RBW]`.
    pub fn addresses_being_written(&self) -> impl Iterator<Item = &'a str> {
        self.write_state.split(", ").filter_map(|replica| {
            let (node, _state) = replica.split_once('|')?;
            without_port(node)?.rsplit([':', '[']).next()
        })
    }
}

pub struct Replica<'a> {
    pub rack: &'a str,
    pub address: &'a str,
    pub address_and_port: &'a str,
    /// Only `-replicaDetails` shows this and the next.
    pub is_corrupt: bool,
    pub is_in_maintenance: bool,
}

impl<'a> Replica<'a> {
    /// From `/rack/IP:PORT`, `IP:PORT` or `DatanodeInfoWithStorage[IP:PORT,…]`. In a block group `blk_ID:` stands
    /// before it, and `(ud=DOMAIN)` and `(STATE)` can follow. Mirrors `NamenodeFsck.getReplicaInfo`.
    fn parse(text: &'a str) -> Option<Self> {
        let mut node = text;
        if node.starts_with("blk_") {
            (_, node) = node.split_once(':')?;
        }
        while node.ends_with(')') {
            (node, _) = node.rsplit_once('(')?;
        }
        if let Some(storage) = node.strip_prefix("DatanodeInfoWithStorage[") {
            node = storage.split(',').next()?;
        }
        let (rack, address_and_port) = node.rsplit_once('/').unwrap_or((DEFAULT_RACK, node));
        Some(Self {
            rack,
            address: without_port(address_and_port)?,
            address_and_port,
            is_corrupt: text.ends_with("(CORRUPT)"),
            is_in_maintenance: text.ends_with("(IN MAINTENANCE)"),
        })
    }
}

fn without_port(node: &str) -> Option<&str> {
    let (address, port) = node.rsplit_once(':')?;
    whole_number(port)?;
    Some(address)
}
