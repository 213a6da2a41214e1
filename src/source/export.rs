//! Writes a tree as our JSON listing, one file a line.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::json_format::{CommitLogRecord, FileRecord, OtherKind, OtherRecord, VERSION};
use crate::listing::{EntryId, EntryKind, InputTree, Listing, ListingFormat, Order};

pub fn write(tree: &InputTree, out: &mut impl Write) -> Result<()> {
    let (listing, info) = (&*tree.listing, &tree.listing.info);
    ensure!(
        !tree.roots().is_empty(),
        "the input path does not exist or matches nothing: {}",
        tree.spec.literal[0].text
    );
    let base = listing.folder(tree.base);
    ensure!(
        base.why_unlisted.is_none(),
        "cannot list {}",
        listing.absolute_path(base.entry)
    );

    // All that was seen below the base goes in, since a name beside the matches can change what Spark does.
    let (mut files, mut others) = (vec![], vec![]);
    listing.walk(tree.base, Order::AsListed, |id| {
        match listing.kind(id) {
            EntryKind::File => files.push(id),
            _ if listing
                .as_folder(id)
                .is_some_and(|folder| listing.has_children(folder)) => {}
            _ => others.push(id),
        }
        true
    });
    let path = |id| listing.path_from(tree.base, id);
    if info.format != ListingFormat::Local {
        files.sort_by_cached_key(|&id| path(id));
    }

    write!(out, "{{\n  \"version\": {VERSION}")?;
    field(out, "origin", &info.format)?;
    field(
        out,
        "root",
        &info
            .root
            .as_ref()
            .map(ToString::to_string)
            .unwrap_or_else(|| listing.absolute_path(base.entry)),
    )?;
    if !tree.spec.is_exactly(&listing.absolute_path(base.entry)) {
        field(
            out,
            "select",
            &super::json_format::SelectRecord::from(tree.spec.to_saved()),
        )?;
    }
    field(out, "block_size", &info.block_size())?;
    if info.open_files > 0 {
        field(out, "open_files", &info.open_files)?;
    }
    if !info.assumed.is_empty() {
        field(out, "assumed", &info.assumed)?;
    }
    if let Some(log) = info.commit_log.as_deref() {
        field(
            out,
            "commit_log",
            &log.clone().map_or_else(CommitLogRecord::Error, |files| {
                CommitLogRecord::Files(
                    files
                        .into_iter()
                        .map(|file| (file.path, file.size))
                        .collect(),
                )
            }),
        )?;
    }
    array(
        out,
        "files",
        files.iter().map(|&id| file_record(listing, id, path(id))),
    )?;
    if !others.is_empty() {
        let kind = |id| {
            OtherKind::of(
                listing.kind(id),
                listing
                    .as_folder(id)
                    .and_then(|folder| listing.folder(folder).why_unlisted.as_ref()),
            )
        };
        let record = |&id: &EntryId| OtherRecord {
            path: path(id),
            kind: kind(id),
            size: listing.size(id),
        };
        array(out, "others", others.iter().map(record))?;
    }
    if files.iter().any(|&id| listing.metadata(id).arrived != 0) {
        field(
            out,
            "modified",
            &files
                .iter()
                .map(|&id| listing.metadata(id).arrived)
                .collect::<Vec<_>>(),
        )?;
    }
    Ok(writeln!(out, "\n}}")?)
}

fn field(out: &mut impl Write, name: &str, value: &impl Serialize) -> std::io::Result<()> {
    write!(out, ",\n  \"{name}\": ")?;
    Ok(serde_json::to_writer(out, value)?)
}

fn array(
    out: &mut impl Write,
    name: &str,
    values: impl Iterator<Item = impl Serialize>,
) -> std::io::Result<()> {
    write!(out, ",\n  \"{name}\": [")?;
    for (index, value) in values.enumerate() {
        write!(out, "{}\n    ", if index > 0 { "," } else { "" })?;
        serde_json::to_writer(&mut *out, &value)?;
    }
    write!(out, "\n  ]")
}

fn file_record(listing: &Listing, id: EntryId, path: String) -> FileRecord<&str> {
    let (item, map, listed_size) = (
        listing.metadata(id),
        &*listing.blocks,
        listing.info.block_size(),
    );
    let mut record = FileRecord {
        path,
        size: item.size,
        block_size: None,
        block_lengths: None,
        blocks: None,
        unknown: BTreeMap::new(),
    };
    let Some(layout) = listing.layout(id) else {
        return record;
    };
    let ends = map.ends(layout);
    let block_size = layout
        .block_size
        .unwrap_or(listed_size)
        .max(ends.first().copied().unwrap_or(0));
    record.block_size = (block_size != listed_size).then_some(block_size);
    if layout.lists_replicas {
        let replicas = |block| {
            map.replicas(block)
                .iter()
                .map(|&site| map.topology.node_path(site))
                .collect()
        };
        record.blocks = Some(
            crate::ids::each(layout.blocks.clone())
                .map(replicas)
                .collect(),
        );
        let is_even = ends.len() as u64 == item.size.div_ceil(block_size)
            && (1..)
                .zip(ends)
                .all(|(count, &end)| end == item.size.min(block_size.saturating_mul(count)));
        let lengths = ends
            .iter()
            .scan(0, |start, &end| Some(end - std::mem::replace(start, end)));
        record.block_lengths = (!is_even).then(|| lengths.collect());
    }
    record
}
