//! Files that have one thing in common, and the one finding that they make.

use super::finding::{Finding, FindingKind, Severity};
use super::tables::advice_for_table;
use crate::spark::files::{EntryId, FileTotals, InputTree, TableKind};
use crate::support::text::{counted, listed, size};

const MOST_EXAMPLES: usize = 3;
/// The room for file names in a finding. The names that Spark writes are so long that only one fits.
const MOST_BYTES_OF_NAMES: usize = 120;

#[derive(Clone, Default)]
pub(super) struct FileSet {
    pub totals: FileTotals,
    /// Whether it holds files that were not opened, and are taken to be like a sample of others.
    pub is_estimated: bool,
    examples: Vec<EntryId>,
    /// The format of the first table that holds any of them.
    table: Option<TableKind>,
}

/// What a finding says of its files.
pub(super) struct Wording<'a> {
    pub kind: FindingKind,
    pub severity: Severity,
    /// The rest of the sentence that starts with their names, with its full stop.
    pub what_happens: &'a str,
    /// A sentence, or nothing. It is never shown for the files of a table, which nobody may change by hand.
    pub remedy: &'a str,
}

impl FileSet {
    pub fn add(&mut self, tree: &InputTree, id: EntryId) {
        self.totals.add(tree.listing.size(id));
        if self.examples.len() < MOST_EXAMPLES {
            self.examples.push(id);
        }
        if self.table.is_none() {
            let table = tree.tables.table_of(&tree.listing, id);
            self.table = table.map(|table| table.format);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.examples.is_empty()
    }

    /// The word that agrees with one file, or the one that agrees with several.
    pub fn word(&self, for_one: &'static str, for_several: &'static str) -> &'static str {
        if self.totals.files == 1 {
            for_one
        } else {
            for_several
        }
    }

    /// `a.txt (1 KiB) WHAT HAPPENS. REMEDY.`, or `None` if there are no files.
    pub fn finding(&self, tree: &InputTree, wording: &Wording) -> Option<Finding> {
        let path = self.first_path(tree)?;
        let mut amount = size(self.totals.bytes);
        if self.totals.files > 1 {
            amount = format!("{}, {amount}", counted(self.totals.files, "file"));
        }
        if self.is_estimated {
            amount += ", estimated from the first bytes of a sample";
        }
        let mut message = format!("{} ({amount}) {}", self.names(tree), wording.what_happens);
        if !wording.remedy.is_empty() {
            message.push(' ');
            match self.table {
                Some(format) => message.push_str(&advice_for_table(format)),
                None => message.push_str(wording.remedy),
            }
        }
        let finding = Finding::new(wording.kind, wording.severity, message);
        Some(finding.at(path).touching(self.totals))
    }

    pub fn first_path(&self, tree: &InputTree) -> Option<String> {
        Some(tree.full_path(*self.examples.first()?))
    }

    /// `a`, `a and b`, or `a, b, c and 7 more`.
    pub fn names(&self, tree: &InputTree) -> String {
        let mut names: Vec<String> = self
            .examples
            .iter()
            .map(|&id| tree.short_path(id))
            .collect();
        while names.len() > 1 && names.concat().len() > MOST_BYTES_OF_NAMES {
            names.pop();
        }
        let unnamed = self.totals.files - names.len() as u64;
        listed(names, unnamed)
    }
}
