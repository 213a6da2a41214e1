//! Our own JSON listing. Files are taken one at a time, so a large listing is never held twice.

use std::fmt;
use std::io::BufRead;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::Draft;
use super::lines::Lines;
use crate::listing::{EntryKind, Layout, Listing, ListingInfo, Metadata};
use crate::source::json_format::{CommitLogRecord, FileRecord, OtherRecord, VERSION};

pub fn read(mut reader: impl BufRead, draft: Draft) -> Result<Listing> {
    let info = ListingInfo {
        root: Some(crate::listing::Location::default()),
        ..ListingInfo::default()
    };
    let mut document = Document {
        draft,
        info,
        files: None,
        modified: vec![],
        even_files: vec![],
    };
    serde::Deserializer::deserialize_map(
        &mut serde_json::Deserializer::from_reader(&mut reader),
        &mut document,
    )
    .context("its JSON cannot be read")?;
    let mut rest = Lines::new(reader);
    while let Some(line) = rest.next()? {
        ensure!(
            !line.text.starts_with(['{', '}', ',', '"']),
            "more JSON follows the listing's closing brace"
        );
    }
    document.finish()
}

struct Document<'a> {
    draft: Draft<'a>,
    info: ListingInfo,
    /// The draft's index of each file.
    files: Option<Vec<u32>>,
    modified: Vec<u32>,
    /// The files whose blocks all have the block size, by number. That size may come after them.
    even_files: Vec<u32>,
}

impl Document<'_> {
    fn add_file(&mut self, file: FileRecord<String>) -> Result<()> {
        check_relative(&file.path)?;
        file.unknown
            .keys()
            .try_for_each(|unknown| check_spelling(unknown))?;
        ensure!(file.block_size != Some(0), "{}: block_size is 0", file.path);
        let (blocks, start) = (
            file.blocks.as_deref().unwrap_or_default(),
            self.draft.blocks.next_block(),
        );
        ensure!(
            file.blocks.is_none() || blocks.is_empty() == (file.size == 0),
            "{}: {} blocks for {} bytes",
            file.path,
            blocks.len(),
            file.size
        );
        let mut end = 0_u64;
        for (index, replicas) in blocks.iter().enumerate() {
            let sites = replicas
                .iter()
                .map(|replica| self.draft.site(replica))
                .collect::<Result<Vec<_>>>()?;
            end = end.saturating_add(
                file.block_lengths
                    .as_ref()
                    .and_then(|lengths| lengths.get(index))
                    .copied()
                    .unwrap_or(0),
            );
            self.draft.blocks.push_block(end, &sites);
        }
        let files = self.files.get_or_insert_default();
        match &file.block_lengths {
            Some(lengths) => ensure!(
                lengths.len() == blocks.len() && end == file.size,
                "{}: block_lengths do not fit its blocks and size",
                file.path
            ),
            None if !blocks.is_empty() => self.even_files.push(files.len() as u32),
            None => {}
        }
        let mut item = Metadata {
            size: file.size,
            ..Metadata::default()
        };
        if !blocks.is_empty() || file.block_size.is_some() {
            item.layout = Some(self.draft.blocks.push_layout(Layout {
                block_size: file.block_size,
                blocks: start..self.draft.blocks.next_block(),
                lists_replicas: !blocks.is_empty(),
            }));
        }
        files.push(self.draft.add(&file.path, item)? as u32);
        Ok(())
    }

    fn add_other(&mut self, other: OtherRecord) -> Result<()> {
        check_relative(&other.path)?;
        match other.kind.meaning() {
            (EntryKind::Folder, fault) => self.draft.add_folder(&other.path, fault),
            (kind, _) => self
                .draft
                .add(
                    &other.path,
                    Metadata {
                        kind,
                        size: other.size,
                        ..Metadata::default()
                    },
                )
                .map(drop),
        }
    }

    fn finish(mut self) -> Result<Listing> {
        let files = self
            .files
            .context("this JSON is not a listing: it has no \"files\"")?;
        ensure!(
            self.info
                .block_size
                .is_none_or(|size| (1..=i64::MAX as u64).contains(&size)),
            "block_size must be above 0 and below 8 EiB"
        );
        ensure!(
            self.modified.is_empty() || self.modified.len() == files.len(),
            "\"modified\" must have one time for each file"
        );
        files
            .iter()
            .zip(self.modified)
            .for_each(|(&index, time)| self.draft.item(index as usize).arrived = time);
        for number in self.even_files {
            let index = files[number as usize];
            let Metadata { size, layout, .. } = *self.draft.item(index as usize);
            let Some(Layout {
                block_size, blocks, ..
            }) = layout.map(|layout| self.draft.blocks.layout(layout).clone())
            else {
                continue;
            };
            let block_size = block_size.unwrap_or(self.info.block_size());
            let blocks = crate::ids::each(blocks);
            let (listed, needed) = (blocks.len(), size.div_ceil(block_size));
            if listed as u64 != needed {
                bail!(
                    "{}: {size} bytes make {needed} blocks of {block_size}, and the listing shows {listed}",
                    self.draft.name(index)
                );
            }
            (1..).zip(blocks).for_each(|(count, block)| {
                self.draft
                    .blocks
                    .set_end(block, size.min(block_size.saturating_mul(count)))
            });
        }
        self.draft.finish("", self.info)
    }
}

/// A script may add fields of its own. A slip in one of our optional ones would change the plan in silence.
fn check_spelling(unknown: &str) -> Result<()> {
    let is_meant = |known: &&str| {
        *known != unknown && strsim::osa_distance(&unknown.to_lowercase(), known) <= 1
    };
    match [
        "block_size",
        "block_lengths",
        "blocks",
        "origin",
        "others",
        "select",
    ]
    .into_iter()
    .find(is_meant)
    {
        Some(known) => bail!("\"{unknown}\" is not a field of a listing; write \"{known}\""),
        None => Ok(()),
    }
}

fn check_relative(path: &str) -> Result<()> {
    let names = path.strip_prefix("./").unwrap_or(path).split('/');
    ensure!(
        names
            .into_iter()
            .all(|name| !matches!(name, "" | "." | "..")),
        "\"{path}\" is not a plain path relative to the listed folder"
    );
    Ok(())
}

impl<'de> Visitor<'de> for &mut Document<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a listing")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "version" => {
                    let version: u32 = map.next_value()?;
                    if !(1..=VERSION).contains(&version) {
                        return Err(de::Error::custom(format!(
                            "it has format version {version}, and this splitscope reads up to version {VERSION}"
                        )));
                    }
                }
                "origin" => self.info.format = map.next_value()?,
                "root" => {
                    self.info.root = Some(crate::listing::Location::parse(
                        &map.next_value::<String>()?,
                    ))
                }
                "select" => {
                    self.info.select = map
                        .next_value::<Option<crate::source::json_format::SelectRecord>>()?
                        .map(Into::into)
                }
                "block_size" => self.info.block_size = map.next_value()?,
                "open_files" => self.info.open_files = map.next_value()?,
                "modified" => self.modified = map.next_value()?,
                "commit_log" => {
                    self.info.commit_log = Some(Arc::new(match map.next_value()? {
                        CommitLogRecord::Files(files) => Ok(files
                            .into_iter()
                            .map(|(path, size)| crate::listing::CommittedFile { path, size })
                            .collect()),
                        CommitLogRecord::Error(error) => Err(error),
                    }));
                }
                "files" => {
                    self.files.get_or_insert_default();
                    map.next_value_seed(ForEach::new(|file| self.add_file(file)))?;
                }
                "others" => map.next_value_seed(ForEach::new(|other| self.add_other(other)))?,
                "assumed" => self.info.assumed = map.next_value()?,
                unknown => {
                    check_spelling(unknown).map_err(de::Error::custom)?;
                    map.next_value::<IgnoredAny>()?;
                }
            }
        }
        Ok(())
    }
}

/// Hands each element of an array to a function.
struct ForEach<'a, T>(Box<dyn FnMut(T) -> Result<()> + 'a>);

impl<'a, T> ForEach<'a, T> {
    fn new(take: impl FnMut(T) -> Result<()> + 'a) -> Self {
        Self(Box::new(take))
    }
}

impl<'de, T: de::Deserialize<'de>> DeserializeSeed<'de> for ForEach<'_, T> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, T: de::Deserialize<'de>> Visitor<'de> for ForEach<'_, T> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array of entries")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut elements: A) -> Result<(), A::Error> {
        while let Some(element) = elements.next_element()? {
            (self.0)(element).map_err(de::Error::custom)?;
        }
        Ok(())
    }
}
