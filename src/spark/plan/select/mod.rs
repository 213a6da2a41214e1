//! Which files a reader reads, in which order, and why it skips the others.

mod catalog;
mod dataframe;
mod key_folders;
mod logged;
mod picker;
mod preparation;
mod pruning;
mod rdd;
mod rules;

pub use catalog::{check_is_planned, partitions_kept, why_table_is_refused};
pub use dataframe::FileIndexes;
pub use preparation::{FolderListing, Inference, Preparation, listing_tasks};
pub use rdd::{has_several_listings, in_thread_order};
pub use rules::ListingRules;

use super::failure::NoPlan;
use super::input_files::InputFiles;
use crate::spark::files::InputTree;
use picker::Picker;
use rules::Family;

pub fn pick(
    tree: &InputTree,
    rules: &ListingRules,
    known: &FileIndexes,
) -> Result<InputFiles, NoPlan> {
    let mut picker = Picker::new(tree, rules);
    match &rules.family {
        Family::Table(table_rules) => {
            let table = tree
                .table
                .as_ref()
                .expect("the reader was checked against the tree");
            logged::pick(&mut picker, table, table_rules)?;
        }
        Family::Catalog(catalog_rules) => {
            let table = tree
                .catalog_table()
                .expect("the rules were made for the tree");
            catalog::pick(&mut picker, table, catalog_rules, known)?;
        }
        Family::Rdd { ignores_missing } => rdd::pick(&mut picker, *ignores_missing)?,
        Family::DataFrame(options) => dataframe::pick(&mut picker, options, known)?,
    }
    picker.finish()
}
