//! Writes a dataset as our JSON listing, one file a line.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::json_format::{CommitLogRecord, FileRecord, OtherKind, OtherRecord, VERSION};
use crate::listing::{Dataset, EntryId, Kind, Listing, Order, Origin};

pub fn write(dataset: &Dataset, out: &mut impl Write) -> Result<()> {
    let (listing, facts) = (&*dataset.listing, &dataset.listing.facts);
    ensure!(
        !dataset.roots().is_empty(),
        "the input path does not exist or matches nothing: {}",
        dataset.spec.literal.text
    );
    let base = listing.folder(dataset.base);
    ensure!(
        base.fault.is_none(),
        "cannot list {}",
        listing.absolute_path(base.entry)
    );

    // All that was seen below the base goes in, since a name beside the matches can change what Spark does.
    let (mut files, mut others) = (vec![], vec![]);
    listing.walk(dataset.base, Order::AsListed, |id| {
        match listing.kind(id) {
            Kind::File => files.push(id),
            _ if listing
                .as_folder(id)
                .is_some_and(|folder| !listing.children(folder).is_empty()) => {}
            _ => others.push(id),
        }
        true
    });
    let path = |id| listing.path_from(dataset.base, id);
    if facts.origin != Origin::Local {
        files.sort_by_cached_key(|&id| path(id));
    }

    write!(out, "{{\n  \"version\": {VERSION}")?;
    field(out, "origin", &facts.origin)?;
    field(
        out,
        "root",
        &facts
            .root
            .clone()
            .unwrap_or_else(|| listing.absolute_path(base.entry)),
    )?;
    if !dataset.spec.is_exactly(&listing.absolute_path(base.entry)) {
        field(out, "select", &dataset.spec.to_saved())?;
    }
    field(out, "block_size", &facts.block_size())?;
    if facts.open_files > 0 {
        field(out, "open_files", &facts.open_files)?;
    }
    if !facts.assumed.is_empty() {
        field(out, "assumed", &facts.assumed)?;
    }
    if let Some(log) = facts.commit_log.as_deref() {
        field(
            out,
            "commit_log",
            &log.clone()
                .map_or_else(CommitLogRecord::Error, CommitLogRecord::Files),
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
                    .and_then(|folder| listing.folder(folder).fault.as_ref()),
            )
        };
        let record = |&id: &EntryId| OtherRecord {
            path: path(id),
            kind: kind(id),
            size: listing.size(id),
        };
        array(out, "others", others.iter().map(record))?;
    }
    if files.iter().any(|&id| listing.item(id).arrived != 0) {
        field(
            out,
            "modified",
            &files
                .iter()
                .map(|&id| listing.item(id).arrived)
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
        listing.item(id),
        &*listing.blocks,
        listing.facts.block_size(),
    );
    let mut record = FileRecord {
        path,
        size: item.size,
        block_size: None,
        block_lengths: None,
        blocks: None,
        unknown: BTreeMap::new(),
    };
    let Some(layout) = map.layout(item.layout) else {
        return record;
    };
    let ends = map.ends(layout);
    let block_size = layout
        .block_size
        .unwrap_or(listed_size)
        .max(ends.first().copied().unwrap_or(0));
    record.block_size = (block_size != listed_size).then_some(block_size);
    if !ends.is_empty() {
        let replicas = |block| {
            map.replicas(block)
                .iter()
                .map(|&site| map.topology.site_path(site))
                .collect()
        };
        record.blocks = Some(layout.blocks.clone().map(replicas).collect());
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
