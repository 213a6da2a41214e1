//! Finds a table's current metadata file without its catalog.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};

use super::metadata::{MAX_METADATA_BYTES, Metadata};
use crate::input::stores::StoreEntry;
use crate::input::tables::folder::TableFolder;

const MAX_HINT_BYTES: u64 = 1 << 10;
/// How many files that could each be current are read to choose among them.
const MAX_RIVALS: usize = 8;
/// Mirrors the order in which `HadoopTableOperations.getMetadataFile` tries them.
const SUFFIXES: [&str; 3] = [".metadata.json", ".gz.metadata.json", ".metadata.json.gz"];
/// A metadata file is named by its version. Most of its folder is manifests and their lists, with other names.
const NAME_STARTS: [&str; 11] = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "v"];

/// The files that could be current. While these stay the same, so does the table.
#[derive(PartialEq)]
pub struct Candidates {
    /// The absolute path of their folder.
    folder: String,
    files: Vec<StoreEntry>,
    is_guess: bool,
}

pub struct Current {
    pub path: String,
    pub metadata: Metadata,
    pub guess: Option<String>,
}

impl Candidates {
    pub fn named(folder: &TableFolder, path: &str) -> Result<Self> {
        let file = folder.file(path)?;
        let file = file.with_context(|| format!("{} does not exist", folder.shown(path)))?;
        Ok(Self {
            folder: path.rsplit_once('/').unwrap_or_default().0.to_owned(),
            files: vec![file],
            is_guess: false,
        })
    }

    pub fn find(folder: &TableFolder) -> Result<Self> {
        // The hint is written after the file that it names, so it must be read before the listing.
        let hint = version_hint(folder);
        let listed = folder.list_starting_with("metadata", &NAME_STARTS)?;
        let of_hadoop = of_hadoop_table(folder, hint, &listed)?;
        // A table can have both kinds: once it is registered in a catalog, its `vN` files are left behind.
        let mut files = of_catalog_table(listed);
        let is_guess = !files.is_empty();
        files.extend(of_hadoop);
        Ok(Self {
            folder: folder.path_of("metadata"),
            files,
            is_guess,
        })
    }

    pub fn read(&self, folder: &TableFolder) -> Result<Current> {
        let mut rivals = vec![];
        for file in &self.files {
            let path = format!("{}/{}", self.folder, file.name);
            let bytes = folder.read(&path, file.size, MAX_METADATA_BYTES)?;
            let metadata = Metadata::parse(&file.name, &bytes);
            let metadata =
                metadata.with_context(|| format!("cannot read {}", folder.shown(&path)))?;
            rivals.push(Rival {
                name: &file.name,
                modified: file.modified,
                metadata,
            });
        }
        rivals.sort_by_key(|rival| (rival.metadata.last_updated_ms, rival.modified, rival.name));
        let Some(newest) = rivals.pop() else {
            bail!("{} holds no metadata file", folder.shown(&self.folder));
        };
        Ok(Current {
            path: format!("{}/{}", self.folder, newest.name),
            guess: self.is_guess.then(|| guess(&newest, &rivals)),
            metadata: newest.metadata,
        })
    }
}

struct Rival<'a> {
    name: &'a str,
    modified: i64,
    metadata: Metadata,
}

fn guess(taken: &Rival, others: &[Rival]) -> String {
    let is_other_table = |other: &&Rival| other.metadata.table_uuid != taken.metadata.table_uuid;
    let is_tied = |other: &&Rival| catalog_number(other.name) == catalog_number(taken.name);
    let is_hadoops = |other: &&Rival| catalog_number(other.name).is_none();
    let doubt = if let Some(other) = others.iter().find(is_other_table) {
        format!(
            ", though {} is of another table in the same folder",
            other.name
        )
    } else if let Some(other) = others.iter().find(is_tied) {
        format!(", though {} has the same number", other.name)
    } else if let Some(other) = others.iter().find(is_hadoops) {
        format!(
            ", though a job that loads the table by its path reads {}",
            other.name
        )
    } else {
        String::new()
    };
    format!(
        "current metadata {} (the newest{doubt}; only the catalog knows, so give a path for another)",
        taken.name
    )
}

/// Mirrors `HadoopTableOperations.refresh` and `findVersion`.
fn of_hadoop_table(
    folder: &TableFolder,
    hint: Option<u64>,
    files: &[StoreEntry],
) -> Result<Option<StoreEntry>> {
    let mut versions = BTreeMap::new();
    for suffix in SUFFIXES {
        for file in files {
            let number = file.name.strip_prefix('v');
            let number = number.and_then(|rest| rest.strip_suffix(suffix));
            if let Some(version) = number.and_then(|number| number.parse::<u32>().ok()) {
                versions.entry(u64::from(version)).or_insert(file);
            }
        }
    }
    let Some(&highest) = versions.keys().next_back() else {
        return Ok(None);
    };
    let mut version = hint.unwrap_or(highest);
    if !versions.contains_key(&version) {
        let path = folder.path_of(&format!("metadata/v{version}.metadata.json"));
        bail!(
            "{} is missing, though version-hint.text names it",
            folder.shown(&path)
        );
    }
    while versions.contains_key(&(version + 1)) {
        version += 1;
    }
    Ok(Some(versions[&version].clone()))
}

/// Iceberg does without a hint that it cannot read, whatever the cause.
fn version_hint(folder: &TableFolder) -> Option<u64> {
    let path = folder.path_of("metadata/version-hint.text");
    let size = folder.file(&path).ok()??.size;
    let bytes = folder.read(&path, size, MAX_HINT_BYTES).ok()?;
    let first_line = str::from_utf8(&bytes).ok()?.split(['\r', '\n']).next()?;
    let version: i32 = first_line.parse().ok()?;
    version.try_into().ok()
}

/// Those with the highest number, and the one written last, since a table that is made anew starts at 0 again.
fn of_catalog_table(mut files: Vec<StoreEntry>) -> Vec<StoreEntry> {
    files.retain(|file| catalog_number(&file.name).is_some());
    files.sort_by_cached_key(|file| (catalog_number(&file.name), file.name.clone()));
    let highest = files.last().and_then(|file| catalog_number(&file.name));
    let written_last = files.iter().max_by_key(|file| file.modified).cloned();
    files.retain(|file| {
        catalog_number(&file.name) == highest || Some(file) == written_last.as_ref()
    });
    files.sort_by_key(|file| std::cmp::Reverse(file.modified));
    files.truncate(MAX_RIVALS);
    files
}

/// 12 for `00012-UUID.metadata.json`. Mirrors `BaseMetastoreTableOperations.parseVersion`.
fn catalog_number(name: &str) -> Option<u64> {
    if !SUFFIXES.iter().any(|suffix| name.ends_with(suffix)) {
        return None;
    }
    name.split_once('-')?.0.parse().ok()
}
