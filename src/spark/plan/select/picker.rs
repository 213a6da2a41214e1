//! Records which files a reader reads or skips. The RDD readers and the DataFrame readers share it.

use std::sync::Arc;

use index_vec::{IndexVec, index_vec};

use super::rules::ListingRules;
use crate::spark::files::{
    EntryId, EntryKind, FolderId, InputTree, MatchError, OnNameClash, Pattern, escape_glob,
};
use crate::spark::plan::catalog_inputs::CatalogInputs;
use crate::spark::plan::chunk::MAX_CHUNKS;
use crate::spark::plan::failure::{Failure, FailureKind, NoPlan, check_listed};
use crate::spark::plan::filter_effect::FilterEffect;
use crate::spark::plan::input_files::{FileFate, FolderKeys, InputFiles, InputId};
use crate::spark::plan::table_inputs::TableInputs;
use crate::spark::settings::Reader;
use crate::support::text::{grouped, shell_word};

pub struct Picker<'a> {
    pub tree: &'a InputTree,
    pub rules: &'a ListingRules,
    picked: InputFiles,
}

impl<'a> Picker<'a> {
    pub fn new(tree: &'a InputTree, rules: &'a ListingRules) -> Self {
        let picked = InputFiles {
            fates: index_vec![FileFate::NotMatched; tree.listing.entry_count()],
            ..InputFiles::default()
        };
        Self {
            tree,
            rules,
            picked,
        }
    }

    pub fn into_fates(self) -> IndexVec<EntryId, FileFate> {
        self.picked.fates
    }

    /// Goes on from what another picker has skipped.
    pub fn start_from(&mut self, fates: &IndexVec<EntryId, FileFate>) {
        self.picked.fates.clone_from(fates);
    }

    pub fn read(&mut self, file: EntryId) {
        self.picked.files.push(file);
        self.picked.fates[file] = FileFate::Read;
    }

    /// [`Self::read`] for a file that an RDD reader's path matched itself.
    pub fn read_match(&mut self, file: EntryId) {
        let input = self.picked.files.next_idx();
        self.picked.matched_directly.push(input);
        self.read(file);
    }

    /// A folder's fate passes to everything in it that has none of its own.
    pub fn skip(&mut self, id: EntryId, why: FileFate) {
        if self.picked.fates[id] != FileFate::Read {
            self.picked.fates[id] = why;
        }
    }

    /// A subfolder that an RDD reader does not enter.
    pub fn pass_by(&mut self, subfolder: EntryId) {
        self.picked.subfolders.push(subfolder);
        self.skip(subfolder, FileFate::InSubfolder);
    }

    pub fn note_filter_effect(&mut self, effect: FilterEffect) {
        self.picked.filter_effect = Some(effect);
    }

    pub fn note_folder_keys(&mut self, keys: FolderKeys) {
        self.picked.folder_keys = keys;
    }

    pub fn note_table(&mut self, table: TableInputs) {
        self.picked.table = Some(table);
    }

    pub fn note_catalog(&mut self, catalog: CatalogInputs) {
        self.picked.catalog = Some(catalog);
    }

    /// The id that the next file to be read gets.
    pub fn next_input(&self) -> InputId {
        self.picked.files.next_idx()
    }

    pub fn filter_effect(&self) -> Option<&FilterEffect> {
        self.picked.filter_effect.as_ref()
    }

    /// Skips, after all, each file for which `why` has a reason.
    pub fn take_back(&mut self, mut why: impl FnMut(EntryId) -> Option<FileFate>) {
        let InputFiles { files, fates, .. } = &mut self.picked;
        files.retain(|&id| {
            fates[id] = why(id).unwrap_or(FileFate::Read);
            fates[id] == FileFate::Read
        });
    }

    pub fn drop_everything(&mut self) {
        for file in self.picked.files.drain(..) {
            self.picked.fates[file] = FileFate::NotMatched;
        }
        self.picked.subfolders.clear();
        self.picked.matched_directly.clear();
    }

    pub fn check_count(&self) -> Result<(), NoPlan> {
        if self.picked.files.len() as u64 > MAX_CHUNKS {
            return Err(too_many_matches());
        }
        Ok(())
    }

    /// Walks a folder in the file system's order. `visit` says whether to enter a subfolder, whose contents must
    /// then be known.
    pub fn walk(
        &mut self,
        folder: FolderId,
        mut visit: impl FnMut(&mut Self, EntryId) -> bool,
    ) -> Result<(), NoPlan> {
        let tree = self.tree;
        let mut result = check_listed(tree, folder);
        tree.listing.walk(folder, self.rules.order, |id| {
            let is_visible = match tree.listing.kind(id) {
                EntryKind::File | EntryKind::Folder => true,
                EntryKind::DoubleSlash => self.rules.lists_flat(),
                EntryKind::BrokenLink | EntryKind::NotUtf8 | EntryKind::OldMarker => false,
            };
            let enters = is_visible && visit(self, id);
            if enters
                && result.is_ok()
                && let Some(subfolder) = tree.listing.as_folder(id)
            {
                result = check_listed(tree, subfolder);
            }
            enters
        });
        result
    }

    pub fn matches(
        &self,
        pattern: &Pattern,
        on_clash: OnNameClash,
    ) -> Result<Vec<EntryId>, NoPlan> {
        let failure = match self.tree.matches(pattern, on_clash) {
            Ok(found) => return Ok(found),
            Err(MatchError::TooMany) => return Err(too_many_matches()),
            Err(MatchError::Unlisted(folder)) => {
                check_listed(self.tree, folder)?;
                return Ok(vec![]);
            }
            Err(MatchError::Illegal(message)) => {
                let remedy = self.remedy_for_literal(pattern);
                let remedy = remedy.unwrap_or("Correct the path.".to_owned());
                Failure::new(FailureKind::IllegalGlob, message, remedy)
            }
            Err(MatchError::Colon(name)) => Failure::new(
                FailureKind::ColonInGlob,
                format!(
                    "Hadoop's path matching takes the name {name} for a URI, because of its colon"
                ),
                "Rename it without the colon.",
            ),
        };
        Err(failure.in_spark())
    }

    /// On a store, with its scheme and bucket.
    pub fn shown(&self, pattern: &Pattern) -> String {
        match self.tree.listing.info.origin.store_root() {
            Some(root) if pattern.text.starts_with('/') => root.prefix() + &pattern.text,
            _ => pattern.text.clone(),
        }
    }

    pub fn not_found(&self, pattern: &Pattern) -> NoPlan {
        let what = if self.tree.spec.has_wildcard(pattern) {
            "matches nothing"
        } else {
            "does not exist"
        };
        let message = format!("the input path {what}: {}", self.shown(pattern));
        let remedy = self.remedy_for_literal(pattern);
        let remedy = remedy.unwrap_or_else(|| match self.tree.spec.table_name_hint() {
            Some(hint) => format!("Check the path. {hint}."),
            None => "Check the path.".to_owned(),
        });
        let failure = Failure::new(FailureKind::PathNotFound, message, remedy);
        failure.at(pattern.text.clone()).in_spark()
    }

    /// Where something has the very name that was given, how to make Spark see that.
    fn remedy_for_literal(&self, failed: &Pattern) -> Option<String> {
        let literal = match &self.tree.spec.literal[..] {
            [only] => &only.text,
            _ => &failed.text,
        };
        let id = self.tree.listing.find(literal)?;
        if self.tree.listing.kind(id) == EntryKind::BrokenLink {
            return Some("It is a broken link: mend its target.".to_owned());
        }
        Some(format!(
            "{literal} exists, but Spark takes that for a list or a glob: write {}.",
            shell_word(&escape_glob(literal))
        ))
    }

    pub fn finish(mut self) -> Result<InputFiles, NoPlan> {
        self.pass_fates_down();
        let listing = &self.tree.listing;
        let mut picked = self.picked;
        let codec_of = |&id: &EntryId| {
            if listing.traits(id).looks_compressed() {
                self.rules.codecs.for_name(listing.name(id))
            } else {
                None
            }
        };
        picked.codecs = picked.files.iter().map(codec_of).collect();
        // Of Hive's input formats, only that of text goes by a file's suffix.
        for folder in picked.catalog.iter().flat_map(|all| &all.hive_folders) {
            if folder.reader != Reader::HiveText {
                picked.codecs[folder.files.clone()].raw.fill(None);
            }
        }
        picked.sizes = Arc::new(picked.files.iter().map(|&id| listing.size(id)).collect());
        // The listing's own total fits, but a file can be read many times.
        let bytes: u128 = picked.sizes.iter().map(|&size| u128::from(size)).sum();
        if i64::try_from(bytes).is_err() {
            let message = "the files add up to 8 EiB or more";
            return Err(
                Failure::new(FailureKind::TooLarge, message, "Name fewer files.").refused(),
            );
        }
        picked.bytes = bytes as u64;
        Ok(picked)
    }

    fn pass_fates_down(&mut self) {
        let listing = &self.tree.listing;
        let fates = &mut self.picked.fates;
        for id in listing.entry_ids() {
            if fates[id] != FileFate::NotMatched {
                continue;
            }
            let parents_fate = fates[listing.folder(listing.parent(id)).entry];
            fates[id] = match listing.kind(id) {
                EntryKind::BrokenLink => FileFate::BrokenLink,
                EntryKind::NotUtf8 => FileFate::NotUtf8,
                EntryKind::OldMarker => FileFate::OldMarker,
                EntryKind::DoubleSlash => FileFate::DoubleSlash,
                _ if parents_fate == FileFate::Hidden => FileFate::InHiddenFolder,
                _ => parents_fate,
            };
        }
    }
}

fn too_many_matches() -> NoPlan {
    let message = format!(
        "the path expands to more than {} files, which is the limit",
        grouped(MAX_CHUNKS)
    );
    Failure::new(FailureKind::TooLarge, message, "Name fewer files.").refused()
}
