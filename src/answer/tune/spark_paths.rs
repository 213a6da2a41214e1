//! The paths to give Spark, so that it reads the files that were planned from wherever it runs.

use crate::spark::files::{InputTree, ListingFormat, Location, Origin, escape_glob};
use crate::spark::plan::Plan;
use crate::spark::settings::{Key, Settings};

/// One for each argument of a DataFrame reader. An RDD reader takes them joined by commas.
pub fn of(tree: &InputTree, settings: &Settings, plan: &Plan) -> Vec<String> {
    let paths = if let Some(file) = only_listed_file(tree, plan) {
        vec![escape_glob(&file)]
    } else if plan.reader.is_dataframe() {
        tree.spec.to_saved().dataframe
    } else {
        tree.spec.guarded_rdd_paths()
    };
    let prefix = prefix(tree, settings);
    paths.iter().map(|path| format!("{prefix}{path}")).collect()
}

/// `hdfs dfs -ls` prints the same line for a file as for a folder that holds only that file. The folder may have more.
fn only_listed_file(tree: &InputTree, plan: &Plan) -> Option<String> {
    let listing = &tree.listing;
    let [file] = tree.leaves[..] else {
        return None;
    };
    let is_all_that_was_listed = match &listing.info.origin {
        Origin::ThisMachine | Origin::Store { .. } => false,
        Origin::Imported { format, root } => {
            *format == ListingFormat::HdfsLs
                && tree.spec.is_exactly(&root.absolute_path())
                && listing.parent(file) == tree.base
        }
    };
    (is_all_that_was_listed && plan.inputs.files.len() == 1).then(|| listing.absolute_path(file))
}

/// What goes before an absolute path.
pub fn prefix(tree: &InputTree, settings: &Settings) -> String {
    let default_file_system = settings.text(Key::DefaultFileSystem).map(Location::parse);
    tree.listing
        .info
        .origin
        .spark_prefix(default_file_system.as_ref())
}
