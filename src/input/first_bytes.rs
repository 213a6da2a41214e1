//! Reads the first bytes of a few files whose names tell no format.

use std::io;

use crate::input::stores::Store;
use crate::spark::files::{EntryId, FileFormat, FormatSample, InputTree};

/// On a store, each is a request.
const MOST_FILES: usize = 5;
/// How many names are looked at in each stretch of the listing, so that the work does not grow with the files.
const MOST_NAMES: usize = 1000;
const MOST_BYTES: u64 = 4 << 10;

/// The tree, with its [`FormatSample`].
pub fn sampled(mut tree: InputTree, store: &dyn Store) -> InputTree {
    let files = spread_sample(&tree);
    let read = |&file: &EntryId| read_format(&tree, file, store);
    let results: Vec<io::Result<FileFormat>> = if store.is_remote() {
        std::thread::scope(|scope| {
            let reads = files.iter().map(|file| scope.spawn(move || read(file)));
            let reads: Vec<_> = reads.collect();
            reads
                .into_iter()
                .map(|read| read.join().expect("a read does not panic"))
                .collect()
        })
    } else {
        files.iter().map(read).collect()
    };
    let mut formats = vec![];
    let mut last_error = None;
    for (file, result) in files.into_iter().zip(results) {
        match result {
            Ok(format) => formats.push((file, format)),
            Err(error) => last_error = Some(error.to_string()),
        }
    }
    let why_unread = last_error.filter(|_| formats.is_empty());
    tree.format_sample = FormatSample::new(formats);
    tree.format_sample.why_unread = why_unread;
    tree
}

/// From all over the listing, since a table's older folders can be of another format.
fn spread_sample(tree: &InputTree) -> Vec<EntryId> {
    let step_through = |count: usize| count.div_ceil(MOST_FILES).max(1);
    let stretches = tree.leaves.chunks(step_through(tree.leaves.len()));
    let looked_at = stretches.flat_map(|stretch| stretch.iter().copied().take(MOST_NAMES));
    let candidates: Vec<EntryId> = looked_at.filter(|&id| is_worth_opening(tree, id)).collect();
    let step = step_through(candidates.len());
    candidates.into_iter().step_by(step).collect()
}

fn is_worth_opening(tree: &InputTree, id: EntryId) -> bool {
    let listing = &tree.listing;
    let is_in_hidden_folder = || {
        let above = listing.ancestors(listing.parent(id));
        let mut below_base = above.take_while(|&folder| folder != tree.base);
        below_base.any(|folder| tree.is_skipped_folder(folder))
    };
    // An empty file tells nothing, and may be a pipe.
    tree.is_data_file(id)
        && listing.size(id) > 0
        && !listing.traits(id).is_hidden()
        && FileFormat::by_name(listing, id).is_none()
        && !is_in_hidden_folder()
}

fn read_format(tree: &InputTree, file: EntryId, store: &dyn Store) -> io::Result<FileFormat> {
    let listing = &tree.listing;
    let size = listing.size(file);
    let opened = store.open_listed(&listing.absolute_path(file), size)?;
    let start = opened.read_range(0, size.min(MOST_BYTES))?;
    Ok(FileFormat::of_first_bytes(&start))
}
