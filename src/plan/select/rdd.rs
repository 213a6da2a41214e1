//! The files of an RDD reader, in the order that one listing thread gives.

use super::{Picking, Verdict};
use crate::listing::{FolderId, Kind};
use crate::plan::Failure;

pub fn pick(picking: &mut Picking, ignores_missing: bool) -> Result<(), Failure> {
    let (listing, spec) = (&picking.dataset.listing, &picking.dataset.spec);
    let mut missing = None;
    for pattern in &spec.parts {
        let (hidden, visible): (Vec<_>, Vec<_>) = picking
            .matches(pattern)?
            .into_iter()
            .partition(|&id| listing.traits(id).is_hidden());
        if visible.is_empty() && missing.is_none() {
            missing = Some(match hidden.first() {
                None => picking.missing(pattern),
                Some(&id) => Failure::in_spark(
                    format!(
                        "the input path {} names only hidden entries, such as {}",
                        pattern.text,
                        listing.name(id)
                    ),
                    "RDD readers skip names that start with _ or a dot: rename it.",
                )
                .at(pattern.text.clone()),
            });
        }
        hidden
            .into_iter()
            .for_each(|id| picking.skip(id, Verdict::Hidden));
        for id in visible {
            match listing.as_folder(id) {
                Some(folder) => pick_in(picking, folder)?,
                None => picking.read(id),
            }
            picking.check_count()?;
        }
    }
    match missing {
        Some(failure) if !ignores_missing => return Err(failure),
        // One missing path empties the whole list.
        Some(_) => {
            picking
                .files
                .drain(..)
                .for_each(|id| picking.verdicts[id as usize] = Verdict::NotMatched);
            picking.subfolders.clear();
        }
        None => {}
    }
    Ok(())
}

fn pick_in(picking: &mut Picking, folder: FolderId) -> Result<(), Failure> {
    let (dataset, request) = (picking.dataset, picking.request);
    let mut known = Failure::check_known(dataset, folder);
    dataset.listing.walk(folder, request.order, |id| {
        match (dataset.listing.kind(id), dataset.listing.as_folder(id)) {
            (Kind::BrokenLink | Kind::NotUtf8, _) => {}
            _ if dataset.listing.traits(id).is_hidden() => picking.skip(id, Verdict::Hidden),
            (_, None) => picking.read(id),
            (_, Some(subfolder)) if request.is_recursive => {
                if known.is_ok() {
                    known = Failure::check_known(dataset, subfolder);
                }
                return true;
            }
            (_, Some(_)) => {
                picking.subfolders.push(id);
                picking.skip(id, Verdict::InSubfolder);
            }
        }
        false
    });
    known
}
