//! Sets aside the manifests that a clause rules out, before they are fetched.

use std::collections::BTreeMap;

use super::manifest_list::ListedManifest;
use super::manifests::partition_ranges;
use super::metadata::StoredField;
use super::model::{IcebergDetails, Manifest};
use super::select::{FileFilter, push_down};
use crate::input::tables::log_reader::{StatisticsWanted, TableRequest};
use crate::spark::files::MAX_ENTRIES;
use crate::spark::plan::TableRules;

/// So few take a moment to read, and give the size of the whole table.
const MOST_READ_ANYWAY: usize = 64;

/// Takes them out of `listed`, and notes them in `details`, which has the columns and the specs.
pub fn set_aside(
    listed: &mut Vec<ListedManifest>,
    specs: &BTreeMap<i64, Vec<StoredField>>,
    request: &TableRequest,
    details: &mut IcebergDetails,
) {
    let ruled_out = ruled_out(listed, specs, request, details).unwrap_or_default();
    if ruled_out.iter().flatten().count() <= MOST_READ_ANYWAY {
        return;
    }
    for (manifest, unread) in std::mem::take(listed).into_iter().zip(ruled_out) {
        let Some((ranges, files)) = unread else {
            listed.push(manifest);
            continue;
        };
        let all = if manifest.holds_deletes {
            &mut details.unread_deletes
        } else {
            &mut details.unread_data
        };
        all.manifests.push(ranges);
        all.files += files;
    }
}

/// For each manifest that need not be read, its ranges and how many files it has.
///
/// Whatever is wrong with the clause or the list rules nothing out here. Reading and planning report it.
fn ruled_out(
    listed: &[ListedManifest],
    specs: &BTreeMap<i64, Vec<StoredField>>,
    request: &TableRequest,
    details: &IcebergDetails,
) -> Option<Vec<Option<(Manifest, u64)>>> {
    if request.statistics != StatisticsWanted::ForThePlanAlone {
        return None;
    }
    let rules = TableRules::new(&request.settings).ok()?;
    let pushed = push_down(rules.clause.as_deref()?, details, &rules).ok()?;
    let filter = FileFilter::new(&pushed.predicate, details);
    let unless_kept = |listed: &ListedManifest| {
        let files = u64::try_from(listed.live_entries?).ok()?;
        let manifest = Manifest {
            spec_id: listed.spec_id,
            partition_ranges: partition_ranges(listed, specs.get(&listed.spec_id)?).ok()?,
            ..Manifest::default()
        };
        (files <= MAX_ENTRIES as u64 && !filter.keeps_manifest(&manifest))
            .then_some((manifest, files))
    };
    Some(listed.iter().map(unless_kept).collect())
}
