//! Reads the fields of the JSON object, in whatever order they come.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{BufReader, Read};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, IgnoredAny, MapAccess, VariantAccess, Visitor,
};

use super::bounded::{Allowance, BoundedReader, EachElement};
use super::entries::{self, Files};
use super::version_1;
use crate::input::listings::catalog_record::CatalogFields;
use crate::input::listings::format::{
    MAX_TABLE_BYTES, OriginRecord, OtherRecord, SelectRecord, TableAboveRecord, VERSION,
};
use crate::input::listings::import::draft::Draft;
use crate::input::listings::import::harmless;
use crate::input::listings::import::lines::Lines;
use crate::input::tables::export::StoredSnapshot;
use crate::input::tables::live_files;
use crate::spark::files::{
    CommitLog, CommittedFile, Listing, ListingFormat, ListingInfo, Location, Origin, SavedPaths,
};

const ONE_TIME_FOR_EACH_FILE: &str = "\"modified\" must have one time for each file";

pub fn read(reader: impl Read, mut draft: Draft) -> Result<Listing> {
    let allowance = Allowance::default();
    let mut reader = BufReader::new(BoundedReader {
        reader,
        allowance: &allowance,
    });
    draft.line = 0;
    let mut fields = ListingFields {
        draft,
        allowance: &allowance,
        version: VERSION,
        info: ListingInfo::imported(ListingFormat::Described, Location::default()),
        files: None,
        modified: vec![],
        table: None,
        travel: BTreeMap::new(),
        catalog: CatalogFields::default(),
    };
    serde_json::Deserializer::from_reader(&mut reader)
        .deserialize_map(&mut fields)
        .context("its JSON cannot be read")?;
    check_rest(reader)?;
    fields.finish()
}

fn check_rest(reader: impl Read) -> Result<()> {
    let mut lines = Lines::new(reader);
    while let Some(line) = lines.read_line()? {
        ensure!(
            !line.text.starts_with(['{', '}', ',', '"']),
            "more JSON follows the listing's closing brace"
        );
        harmless::check(&line.text).context("a line after the listing's closing brace")?;
    }
    Ok(())
}

struct ListingFields<'a, 'b> {
    draft: Draft<'a>,
    allowance: &'b Allowance,
    version: u32,
    info: ListingInfo,
    files: Option<Files>,
    modified: Vec<u32>,
    table: Option<StoredSnapshot>,
    travel: BTreeMap<String, String>,
    catalog: CatalogFields,
}

impl<'de> Visitor<'de> for &mut ListingFields<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a listing")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(name) = map.next_key::<String>()? {
            self.read_field(&name, &mut map)?;
        }
        Ok(())
    }
}

impl ListingFields<'_, '_> {
    fn read_field<'de, A: MapAccess<'de>>(
        &mut self,
        name: &str,
        map: &mut A,
    ) -> Result<(), A::Error> {
        let info = &mut self.info;
        match name {
            "version" => {
                self.version = map.next_value()?;
                check_version(self.version).map_err(de::Error::custom)?;
            }
            "origin" => {
                info.origin = Origin::Imported {
                    format: map.next_value::<OriginRecord>()?.into(),
                    root: info.root_or_empty(),
                };
            }
            "root" => {
                let root: String = map.next_value()?;
                info.origin.set_root(Location::parse(&root));
            }
            "select" => {
                let record: Option<SelectRecord> = map.next_value()?;
                info.select = record.map(SavedPaths::from);
            }
            "block_size" => info.block_size = map.next_value()?,
            "open_files" => info.open_files = map.next_value()?,
            "assumed" => info.assumed = map.next_value()?,
            "tables_above" => {
                let records: Vec<TableAboveRecord> = map.next_value()?;
                let tables = records.into_iter().map(TableAboveRecord::into_model);
                info.tables_above = tables.collect::<Result<_>>().map_err(de::Error::custom)?;
            }
            "commit_log" => {
                let log = map.next_value_seed(CommitLogSeed(self.allowance))?;
                info.commit_log = Some(Arc::new(log));
            }
            // Earlier versions passed over fields of these names.
            "table" if self.version >= 3 => {
                self.allowance.grant(MAX_TABLE_BYTES);
                self.table = map.next_value()?;
                self.allowance.renew();
            }
            "table_options" if self.version >= 3 => self.travel = map.next_value()?,
            "table_name" if self.version >= 4 => self.catalog.name = map.next_value()?,
            "catalog_table" if self.version >= 4 => {
                self.allowance.renew();
                self.catalog.table = map.next_value()?;
            }
            "partitions" if self.catalog.table.is_some() => {
                self.catalog.partitions = Some(self.read_array(map)?);
            }
            "forgotten_folders" if self.catalog.table.is_some() => {
                self.catalog.forgotten_folders = Some(self.read_array(map)?);
            }
            "nodes" => self.read_nodes(map)?,
            "files" => self.read_files(map)?,
            "others" => self.read_others(map)?,
            "modified" => self.read_modified(map)?,
            unknown => {
                entries::check_spelling(unknown).map_err(de::Error::custom)?;
                map.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }

    fn read_array<'de, A: MapAccess<'de>, T: Deserialize<'de>>(
        &self,
        map: &mut A,
    ) -> Result<Vec<T>, A::Error> {
        let mut elements = vec![];
        self.allowance.grant(MAX_TABLE_BYTES);
        map.next_value_seed(EachElement::new(|element| {
            elements.push(element);
            Ok(())
        }))?;
        self.allowance.renew();
        Ok(elements)
    }

    fn read_nodes<'de, A: MapAccess<'de>>(&mut self, map: &mut A) -> Result<(), A::Error> {
        map.next_value_seed(EachElement::new(|path: String| {
            entries::node_at(&path, &mut self.draft)?;
            Ok(())
        }))
    }

    fn read_files<'de, A: MapAccess<'de>>(&mut self, map: &mut A) -> Result<(), A::Error> {
        let files = self.files.get_or_insert_default();
        map.next_value_seed(EachElement::new(|file| {
            self.allowance.renew();
            files.add(&file, &mut self.draft)
        }))
    }

    fn read_others<'de, A: MapAccess<'de>>(&mut self, map: &mut A) -> Result<(), A::Error> {
        let mut last_path = String::new();
        map.next_value_seed(EachElement::new(|other: OtherRecord| {
            entries::add_other(&other, &mut self.draft)?;
            if other.path != last_path {
                self.allowance.renew();
                last_path = other.path;
            }
            Ok(())
        }))
    }

    fn read_modified<'de, A: MapAccess<'de>>(&mut self, map: &mut A) -> Result<(), A::Error> {
        let file_count = self.files.as_ref().map(|files| files.entries.len());
        self.modified.clear();
        map.next_value_seed(EachElement::new(|time| {
            ensure!(
                file_count != Some(self.modified.len()),
                ONE_TIME_FOR_EACH_FILE
            );
            self.allowance.renew();
            self.modified.push(time);
            Ok(())
        }))
    }

    fn finish(mut self) -> Result<Listing> {
        if let Some(table) = self.table {
            let table = table.checked()?;
            self.info.table_name = self.catalog.name;
            let root = self.info.root_or_empty().absolute_path();
            return live_files::of(table, self.info, &root, self.travel);
        }
        self.info.catalog_table = self.catalog.into_table()?.map(Arc::new);
        let mut files = self
            .files
            .context("this JSON is not a listing: it has no \"files\"")?;
        let block_size = self.info.block_size();
        ensure!(
            block_size > 0 && i64::try_from(block_size).is_ok(),
            "block_size must be above 0 and below 8 EiB"
        );
        ensure!(
            self.modified.is_empty() || self.modified.len() == files.entries.len(),
            ONE_TIME_FOR_EACH_FILE
        );
        for (&entry, time) in files.entries.iter().zip(self.modified) {
            self.draft.set_modified(entry, time);
        }
        for pending in &files.layouts {
            pending.fill_in_lengths(block_size, &mut self.draft)?;
        }
        if self.version == 1 {
            version_1::migrate(&mut self.info, &mut files.layouts, &self.draft.blocks);
        }
        for pending in files.layouts {
            self.draft.set_layout(pending.entry, pending.layout);
        }
        self.draft.finish("", self.info)
    }
}

fn check_version(version: u32) -> Result<()> {
    ensure!(
        (1..=VERSION).contains(&version),
        "it has format version {version}, and this splitscope reads up to version {VERSION}"
    );
    Ok(())
}

#[derive(Deserialize)]
#[serde(variant_identifier, rename_all = "lowercase")]
enum Outcome {
    Files,
    Error,
}

/// Reads the field `commit_log`, which can name as many files as the listing has.
struct CommitLogSeed<'a>(pub &'a Allowance);

impl<'de> DeserializeSeed<'de> for CommitLogSeed<'_> {
    type Value = CommitLog;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<CommitLog, D::Error> {
        deserializer.deserialize_enum("commit_log", &["files", "error"], self)
    }
}

impl<'de> Visitor<'de> for CommitLogSeed<'_> {
    type Value = CommitLog;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the files of a commit log, or an error")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, log: A) -> Result<CommitLog, A::Error> {
        let (outcome, content) = log.variant()?;
        if let Outcome::Error = outcome {
            return Ok(Err(content.newtype_variant()?));
        }
        let mut files: Vec<CommittedFile> = vec![];
        content.newtype_variant_seed(EachElement::new(|(path, size): (String, u64)| {
            if files.last().is_none_or(|last| last.path != path) {
                self.0.renew();
            }
            files.push(CommittedFile { path, size });
            Ok(())
        }))?;
        Ok(Ok(files))
    }
}
