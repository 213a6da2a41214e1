//! What a count of partitions does not tell about the rows. splitscope opens no file for it.

use super::Finding;
use super::Severity::Info;
use crate::listing::{FolderId, InputTree};
use crate::plan::Plan;
use crate::settings::{Key, Reader, Settings};

pub fn find(tree: &InputTree, settings: &Settings, plan: &Plan) -> impl Iterator<Item = Finding> {
    unseen_contents(plan)
        .into_iter()
        .chain(lost_key_columns(tree, settings, plan.reader))
}

fn lost_key_columns(tree: &InputTree, settings: &Settings, reader: Reader) -> Option<Finding> {
    let listing = &tree.listing;
    let is_key = |&id: &FolderId| {
        listing.folder_name(id).contains('=')
            && listing
                .ancestors(id)
                .skip(1)
                .any(|above| above == tree.base)
    };
    let looks_up = reader.is_dataframe() && settings.get(Key::RecursiveLookup) == Some(1);
    let folder = listing.folder_ids().take_while(|_| looks_up).find(is_key)?;
    let message = format!(
        "With recursiveFileLookup, folders such as {} give no columns. Without it, Spark reads key=value folders too.",
        listing.folder_name(folder)
    );
    Some(Finding::new(
        crate::findings::FindingKind::KeyColumnsLost,
        Info,
        message,
    ))
}

fn unseen_contents(plan: &Plan) -> Option<Finding> {
    let (kind, message) = match plan.reader {
        Reader::Csv | Reader::Json | Reader::Parquet | Reader::Orc
            if plan.inputs.files.is_empty() =>
        {
            (
                crate::findings::FindingKind::SchemaAssumed,
                "The plan assumes that a schema is given: with no file to infer one from, Spark fails.",
            )
        }
        Reader::Parquet | Reader::Orc if plan.cuts_any_file() => (
            crate::findings::FindingKind::CutBelowRowGroup,
            "Files are cut by bytes, but a row group or stripe goes whole to one piece. Pieces smaller than those leave \
             partitions without rows; repartition after reading spreads the rows.",
        ),
        _ => return None,
    };
    Some(Finding::new(kind, Info, message.to_owned()))
}
