//! Checks the records of `files` and `others`, and adds them to the draft.

use anyhow::{Context, Result, bail, ensure};

use crate::input::listings::format::{FileRecord, OtherRecord, even_block_ends};
use crate::input::listings::import::draft::{Draft, DraftEntryId};
use crate::spark::cluster::NodeId;
use crate::spark::files::{EntryKind, Layout, Metadata};
use crate::support::ids;

/// The optional fields whose loss would change a plan.
const FIELDS_THAT_MATTER: [&str; 8] = [
    "block_size",
    "block_lengths",
    "blocks",
    "damaged_blocks",
    "origin",
    "others",
    "select",
    "tables_above",
];

/// A file's layout, which waits for the listing's block size: that field may come after the files.
pub struct PendingLayout {
    pub entry: DraftEntryId,
    pub layout: Layout,
    /// If not, all blocks but the last have the block size.
    pub has_lengths: bool,
}

impl PendingLayout {
    pub fn fill_in_lengths(&self, usual_block_size: u64, draft: &mut Draft) -> Result<()> {
        if self.has_lengths || self.layout.blocks.is_empty() {
            return Ok(());
        }
        let size = draft.size(self.entry);
        let block_size = self.layout.block_size.unwrap_or(usual_block_size);
        let blocks = ids::each(self.layout.blocks.clone());
        let needed = size.div_ceil(block_size);
        ensure!(
            blocks.len() as u64 == needed,
            "{}: {size} bytes make {needed} blocks of {block_size}, and the listing shows {}",
            draft.name(self.entry),
            blocks.len()
        );
        for (block, end) in blocks.zip(even_block_ends(size, block_size)) {
            draft.blocks.set_end(block, end);
        }
        Ok(())
    }
}

#[derive(Default)]
pub struct Files {
    pub entries: Vec<DraftEntryId>,
    pub layouts: Vec<PendingLayout>,
}

impl Files {
    pub fn add(&mut self, file: &FileRecord<String>, draft: &mut Draft) -> Result<()> {
        check_relative(&file.path)?;
        for name in file.unknown_fields.keys() {
            check_spelling(name)?;
        }
        let metadata = Metadata {
            size: file.size,
            ..Metadata::default()
        };
        let entry = draft.add_file(&file.path, metadata)?;
        self.entries.push(entry);

        let layout = add_blocks(file, draft)?;
        if !layout.blocks.is_empty() || layout.block_size.is_some() {
            self.layouts.push(PendingLayout {
                entry,
                layout,
                has_lengths: file.block_lengths.is_some(),
            });
        }
        Ok(())
    }
}

fn add_blocks(file: &FileRecord<String>, draft: &mut Draft) -> Result<Layout> {
    let count = checked_block_count(file)?;
    let first = draft.blocks.next_block();
    let mut end = 0;
    let mut nodes = vec![];
    for index in 0..count {
        if let Some(lengths) = &file.block_lengths {
            end += lengths[index];
        }
        nodes.clear();
        if let Some(blocks) = &file.blocks {
            for replica in &blocks[index] {
                nodes.push(node_at(replica, draft)?);
            }
        }
        draft.blocks.push_block(end, &nodes);
    }
    for &index in &file.damaged_blocks {
        ensure!(
            index < count,
            "{}: damaged_blocks names block {index}, which is not listed",
            file.path
        );
        draft.blocks.mark_damaged(first + index);
    }
    Ok(Layout {
        block_size: file.block_size,
        blocks: first..draft.blocks.next_block(),
        lists_replicas: file.blocks.is_some() && count > 0,
    })
}

fn checked_block_count(file: &FileRecord<String>) -> Result<usize> {
    let FileRecord { path, size, .. } = file;
    ensure!(file.block_size != Some(0), "{path}: block_size is 0");
    ensure!(
        i64::try_from(file.block_size.unwrap_or(0)).is_ok(),
        "{path}: block_size must be below 8 EiB"
    );
    let count = match (&file.blocks, &file.block_lengths) {
        (Some(blocks), _) => blocks.len(),
        (None, Some(lengths)) => lengths.len(),
        (None, None) => return Ok(0),
    };
    ensure!(
        (count == 0) == (*size == 0),
        "{path}: {count} blocks for {size} bytes"
    );
    if let Some(lengths) = &file.block_lengths {
        let total: u128 = lengths.iter().copied().map(u128::from).sum();
        ensure!(
            lengths.len() == count && total == u128::from(*size),
            "{path}: block_lengths do not fit its blocks and size"
        );
    }
    Ok(count)
}

/// The node at a path such as `/rack1/node1`.
pub fn node_at(path: &str, draft: &mut Draft) -> Result<NodeId> {
    let (rack, host) = path
        .rsplit_once('/')
        .with_context(|| format!("the replica \"{path}\" is not of the form /RACK/HOST"))?;
    draft.node(rack, host)
}

pub fn add_other(other: &OtherRecord, draft: &mut Draft) -> Result<()> {
    let kind = other.kind.entry_kind();
    if kind == EntryKind::DoubleSlash {
        return draft.add_key(&other.path, other.size.unwrap_or(0), 0, false);
    }
    check_relative(&other.path)?;
    if kind == EntryKind::Folder {
        return draft.add_folder(&other.path, other.kind.why_unlisted());
    }
    let metadata = Metadata {
        kind,
        size: other.size.unwrap_or(0),
        ..Metadata::default()
    };
    draft.add_file(&other.path, metadata)?;
    Ok(())
}

/// A script may add fields of its own. But a slip in one of ours would change the plan in silence.
pub fn check_spelling(unknown_field: &str) -> Result<()> {
    let lower_case = unknown_field.to_lowercase();
    for known in FIELDS_THAT_MATTER {
        if known != unknown_field && strsim::osa_distance(&lower_case, known) <= 1 {
            bail!("\"{unknown_field}\" is not a field of a listing; write \"{known}\"");
        }
    }
    Ok(())
}

fn check_relative(path: &str) -> Result<()> {
    let mut names = path.strip_prefix("./").unwrap_or(path).split('/');
    ensure!(
        names.all(|name| !matches!(name, "" | "." | "..")),
        "\"{path}\" is not a plain path relative to the listed folder"
    );
    Ok(())
}
