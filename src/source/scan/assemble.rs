//! Turns the visited tree into a listing.

use std::sync::Arc;

use anyhow::Result;

use super::visit::{Contents, Node};
use crate::listing::{Builder, Facts, Item, Kind, Listing, TOP};

pub fn listing(top: Node, earlier: Option<&Listing>) -> Result<Listing> {
    let mut builder = Builder::new(Facts::scanned(), Arc::default());
    let mut pending = vec![(TOP, top)];
    while let Some((folder, Node { contents, subfolders })) = pending.pop() {
        let (mut subfolders, first_added) = (subfolders.into_iter(), pending.len());
        let mut push = |name: &str, item: Item| -> Result<()> {
            let node = if item.kind == Kind::Folder { subfolders.next() } else { None };
            if !matches!(node, Some(Node { contents: Contents::Gone, .. })) {
                pending.extend(builder.push(folder, name, item)?.zip(node));
            }
            Ok(())
        };
        match (contents, earlier) {
            (Contents::Kept(kept), Some(earlier)) => {
                earlier.children(kept).try_for_each(|id| push(earlier.name(id), earlier.item(id)))?
            }
            // Each batch is freed as it is copied.
            (Contents::Read(batches), _) => {
                batches
                    .into_iter()
                    .try_for_each(|batch| batch.iter().try_for_each(|(name, found)| push(name, found.item)))?;
            }
            (Contents::Unknown(fault), _) => builder.set_fault(folder, Some(fault)),
            _ => {}
        }
        pending[first_added..].reverse();
    }
    Ok(builder.finish())
}
