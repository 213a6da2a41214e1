//! A path that names something, but not to Spark.

use super::{Finding, Group, Severity};
use crate::listing::{EntryKind, InputTree, Order, escape_glob};
use crate::settings::Reader;
use crate::text::shell_word;

pub fn find(tree: &InputTree, reader: Reader) -> Option<Finding> {
    let (listing, spec) = (&tree.listing, &tree.spec);
    let literal = &spec.literal[0].text;
    let is_split = spec.rdd.len() > spec.literal.len();
    let patterns = if reader.is_dataframe() {
        &spec.dataframe
    } else {
        &spec.rdd
    };
    if !is_split && escape_glob(literal) == *literal {
        return None;
    }
    let Some(meant) = listing
        .find(literal)
        .filter(|&id| listing.kind(id) != EntryKind::BrokenLink)
    else {
        let message = "DataFrame readers take a comma as part of the name. Use braces, {a,b}, or pass the paths one by one.";
        return (is_split && reader.is_dataframe()).then(|| {
            Finding::new(
                crate::findings::FindingKind::CommaInPath,
                Severity::Warning,
                message.to_owned(),
            )
        });
    };
    if patterns.iter().any(|pattern| {
        tree.matches(pattern, crate::listing::OnNameClash::TakeFolder)
            .is_ok_and(|found| found.contains(&meant))
    }) {
        return None;
    }

    let mut group = Group::default();
    let mut add = |id| {
        if tree.is_data_file(id) {
            group.add(id, listing.size(id));
        }
        true
    };
    add(meant);
    listing
        .as_folder(meant)
        .into_iter()
        .for_each(|folder| listing.walk(folder, Order::AsListed, &mut add));
    let (kind, how) = if is_split && !reader.is_dataframe() {
        (
            crate::findings::FindingKind::CommaInPath,
            "splits it at the comma",
        )
    } else {
        (
            crate::findings::FindingKind::GlobInPath,
            "takes it for a glob",
        )
    };
    let message = format!(
        "{literal} exists, with {}, but Spark {how} and so misses it. Rename it, or write {}.",
        group.tally,
        shell_word(&escape_glob(literal))
    );
    Some(Finding {
        kind,
        severity: Severity::Warning,
        path: Some(tree.full_path(meant)),
        message,
        touched: group.tally,
    })
}
