//! Finds a column that a `where` clause names, and that the schema which Spark infers is known to lack.
//!
//! Mirrors `ParquetUtils.inferSchema` and `OrcUtils.inferSchema`. Spark infers before it prunes.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use indexmap::IndexSet;
use rayon::prelude::*;

use super::footer_limit::FooterLimit;
use super::footers::{FileKey, FileKeys, pool_of};
use super::row_groups::GroupedFormat;
use super::schema::{Schema, SchemaField};
use super::skipping::merges_schemas;
use super::{orc, parquet};
use crate::input::stores::Store;
use crate::spark::files::{EntryId, InputTree};
use crate::spark::plan::{FileFate, Plan};
use crate::spark::settings::{Key, Reader, Settings};
use crate::spark::sql::{nearest_name, with_and_without_alias};
use crate::support::cancel::Cancel;

/// What Spark can resolve with no such column in the files.
const BUILT_IN: [&str; 4] = ["_metadata", "user", "session_user", "current_time"];
/// Spark takes Parquet's schema from these, where there are any.
const SUMMARY_FILES: [&str; 2] = ["_common_metadata", "_metadata"];

pub struct MissingColumn {
    /// As the clause spells it.
    pub name: String,
    /// The column or key that is most like it.
    pub nearest: Option<String>,
    /// The one file that gives the schema, where other files may have other columns.
    pub only_in: Option<EntryId>,
}

/// The schemas that have been read. Most files share theirs.
pub struct Schemas {
    store: Arc<dyn Store>,
    kept: Mutex<KeptSchemas>,
}

impl Schemas {
    pub fn on(store: Arc<dyn Store>) -> Self {
        let kept = Mutex::default();
        Self { store, kept }
    }

    /// Those of the first data file by path, from which Spark takes Parquet's schema.
    pub fn outermost_columns(&self, tree: &InputTree, reader: Reader) -> Option<Arc<[String]>> {
        GroupedFormat::of(reader)?;
        let files = tree.data_files().filter(|&id| tree.listing.size(id) > 0);
        let first = first_by_path(tree, &files.collect::<Vec<_>>())?;
        let schema = self.of(tree, reader, first, &FileKeys::of(&tree.listing))?;
        Some(schema.0.iter().map(|field| field.name.clone()).collect())
    }

    fn of(
        &self,
        tree: &InputTree,
        reader: Reader,
        file: EntryId,
        keys: &FileKeys,
    ) -> Option<Arc<Schema>> {
        let listing = &tree.listing;
        let format = GroupedFormat::of(reader)?;
        let key = keys.key(file, format);
        if let Some(known) = self.kept().by_file.get(&key) {
            return Some(known.clone());
        }
        let size = listing.size(file);
        // An empty file is not opened, since it may be a pipe.
        if size == 0 {
            return None;
        }
        let read = match format {
            GroupedFormat::Parquet => parquet::schema,
            GroupedFormat::Orc => orc::schema,
            GroupedFormat::Avro => return None,
        };
        let opened = self.store.open(&listing.absolute_path(file)).ok()?;
        let schema = read(&*opened, size, self.store.cheap_read_size()).ok()?;

        let mut kept = self.kept();
        // Keeps a long watch from growing without end.
        if kept.by_file.len() > 2 * tree.leaves.len() {
            *kept = KeptSchemas::default();
        }
        let (place, _) = kept.distinct.insert_full(Arc::new(schema));
        let shared = kept.distinct[place].clone();
        kept.by_file.insert(key, shared.clone());
        Some(shared)
    }

    fn kept(&self) -> MutexGuard<'_, KeptSchemas> {
        let kept = &self.kept;
        kept.lock().expect("nothing panics under this lock")
    }
}

#[derive(Default)]
struct KeptSchemas {
    distinct: IndexSet<Arc<Schema>>,
    by_file: HashMap<FileKey, Arc<Schema>>,
}

pub struct ColumnSearch<'a> {
    pub schemas: &'a Schemas,
    pub limit: &'a FooterLimit,
    pub tree: &'a InputTree,
    pub settings: &'a Settings,
    pub plan: &'a Plan,
    pub cancel: &'a Cancel,
}

impl ColumnSearch<'_> {
    /// `None` also where a footer that could have the column cannot be read.
    pub fn run(&self) -> Option<MissingColumn> {
        let effect = self.plan.inputs.filter_effect.as_ref()?;
        let is_built_in = |name: &str| {
            let first = name.split('.').next().unwrap_or(name);
            BUILT_IN.iter().any(|own| own.eq_ignore_ascii_case(first))
        };
        let mut names = effect.data_columns.clone();
        names.retain(|name| !is_built_in(name));
        if names.is_empty() || self.settings.is_of_logged_job || self.plan.inputs.table.is_some() {
            return None;
        }
        let keys = effect.partition_columns.iter().map(|key| SchemaField {
            name: key.name.clone(),
            fields: Some(Schema::default()),
        });
        let mut schemas = IndexSet::from([Arc::new(Schema(keys.collect()))]);

        let found = self.found_files();
        let sources = self.schema_sources(&found);
        let (&first, others) = sources.split_first()?;
        let file_keys = FileKeys::of(&self.tree.listing);
        schemas.insert(self.schema_of(first, &file_keys)?);
        let mut name = self.first_missing(&names, &schemas)?;
        if !others.is_empty() {
            schemas.extend(self.schemas_of(others, &file_keys)?);
            name = self.first_missing(&names, &schemas)?;
        }
        let known: Vec<String> = schemas
            .iter()
            .flat_map(|schema| schema.full_names())
            .collect();
        let nearest = match &effect.misspelt {
            Some(misspelt) if misspelt.name == name => Some(misspelt.meant.as_str()),
            _ => nearest_name(name, known.iter().map(String::as_str)).map(|nearest| nearest.name),
        };
        Some(MissingColumn {
            name: name.to_owned(),
            nearest: nearest.map(str::to_owned),
            only_in: (sources.len() == 1 && found.len() > 1).then_some(first),
        })
    }

    fn first_missing<'n>(
        &self,
        names: &'n [String],
        schemas: &IndexSet<Arc<Schema>>,
    ) -> Option<&'n str> {
        let is_case_sensitive = self.settings.get(Key::CaseSensitive) == Some(1);
        let resolves = |name: &str| {
            let mut all = schemas.iter();
            all.any(|schema| schema.resolves(name, is_case_sensitive))
        };
        // In `e.day`, `e` may be the name that the job gives to the DataFrame.
        let can_be_found = |name: &str| {
            for rest in with_and_without_alias(name) {
                if resolves(rest.split('.').next().unwrap_or(rest)) || resolves(rest) {
                    return resolves(rest);
                }
            }
            false
        };
        names
            .iter()
            .map(String::as_str)
            .find(|name| !can_be_found(name))
    }

    /// The data files that Spark lists, before it prunes.
    fn found_files(&self) -> Vec<EntryId> {
        let is_found = |id: &EntryId| {
            matches!(
                self.plan.inputs.fate(*id),
                FileFate::Read | FileFate::Pruned | FileFate::BesideKeys
            ) && self.tree.listing.size(*id) > 0
        };
        self.tree.leaves.iter().copied().filter(is_found).collect()
    }

    /// Every file from which Spark may take the schema.
    fn schema_sources(&self, found: &[EntryId]) -> Vec<EntryId> {
        let listing = &self.tree.listing;
        // ORC's comes from whichever file is listed first, and a copy of the folder may be listed in another order.
        if self.plan.reader == Reader::Orc {
            return found.to_vec();
        }
        // A file that is pruned was not held against the glob, so the first that passes is not known.
        let has_glob = self.settings.text(Key::PathGlobFilter).is_some();
        let mut sources = if has_glob || merges_schemas(self.settings) {
            found.to_vec()
        } else {
            Vec::from_iter(first_by_path(self.tree, found))
        };
        let is_summary = |id: &EntryId| {
            listing.traits(*id).is_hidden() && SUMMARY_FILES.contains(&listing.name(*id))
        };
        sources.extend(self.tree.leaves.iter().copied().filter(is_summary));
        sources
    }

    fn schemas_of(&self, files: &[EntryId], keys: &FileKeys) -> Option<Vec<Arc<Schema>>> {
        if !self.limit.allows(files.len()) {
            return None;
        }
        let read_all = || {
            files
                .par_iter()
                .map(|&file| self.schema_of(file, keys))
                .collect()
        };
        let mut schemas: Option<Vec<_>> =
            pool_of(self.schemas.store.parallel_reads()).install(read_all);
        schemas
            .as_mut()?
            .dedup_by(|one, other| Arc::ptr_eq(one, other));
        schemas
    }

    fn schema_of(&self, file: EntryId, keys: &FileKeys) -> Option<Arc<Schema>> {
        let is_wanted = !self.cancel.is_requested();
        is_wanted.then(|| self.schemas.of(self.tree, self.plan.reader, file, keys))?
    }
}

/// It builds a full path only for the first file of each run of files in one folder.
fn first_by_path(tree: &InputTree, files: &[EntryId]) -> Option<EntryId> {
    let listing = &tree.listing;
    let runs = files.chunk_by(|&one, &other| listing.parent(one) == listing.parent(other));
    let firsts = runs.filter_map(|run| run.iter().copied().min_by_key(|&id| listing.name(id)));
    firsts.min_by_key(|&id| listing.absolute_path(id))
}
