//! What the files and the names of their folders say about how to read them.

use index_vec::{IndexVec, index_vec};
use strum::VariantArray;

use crate::listing::{FileFormat, FileTotals, FolderId, InputTree};

/// What holds for most of the data files.
#[derive(Clone, Copy)]
pub struct UsualFile {
    pub format: FileFormat,
    /// Whether they lie in `key=value` folders below the paths that were given.
    pub is_in_key_folder: bool,
}

impl UsualFile {
    pub fn of(tree: &InputTree) -> Self {
        let listing = &tree.listing;
        let folder_kinds = folder_kinds(tree);
        let mut all = FileTotals::default();
        let mut in_key_folders = FileTotals::default();
        let mut by_format = [FileTotals::default(); FileFormat::VARIANTS.len()];
        for file in tree.data_files() {
            let traits = listing.traits(file);
            let folder_kind = folder_kinds[listing.parent(file)];
            if traits.is_hidden() || folder_kind == FolderKind::Hidden {
                continue;
            }
            let size = listing.size(file);
            all.add(size);
            by_format[tree.format_of(file) as usize].add(size);
            if folder_kind == FolderKind::Keyed {
                in_key_folders.add(size);
            }
        }

        let mut format = FileFormat::Unknown;
        for &other in FileFormat::VARIANTS {
            if share(by_format[other as usize], all) > share(by_format[format as usize], all) {
                format = other;
            }
        }
        Self {
            format,
            is_in_key_folder: share(in_key_folders, all) > 0.5,
        }
    }
}

/// From 0 to 1. Files and bytes count alike, so that neither a few notes nor one huge stray outweighs the data.
fn share(part: FileTotals, all: FileTotals) -> f64 {
    let of_files = part.files as f64 / all.files.max(1) as f64;
    if all.bytes == 0 {
        return of_files;
    }
    of_files.midpoint(part.bytes as f64 / all.bytes as f64)
}

#[derive(Clone, Copy, PartialEq)]
enum FolderKind {
    /// No path names it or a folder above it.
    Outside,
    Plain,
    /// It is, or lies in, a `key=value` folder.
    Keyed,
    /// It is, or lies in, a folder that every reader skips.
    Hidden,
}

fn folder_kinds(tree: &InputTree) -> IndexVec<FolderId, FolderKind> {
    let listing = &tree.listing;
    let mut kinds = index_vec![FolderKind::Outside; listing.folder_count()];
    for folder in tree.roots().iter().filter_map(|&id| listing.as_folder(id)) {
        kinds[folder] = FolderKind::Plain;
    }
    for folder in listing.folder_ids().skip(1) {
        let name = listing.folder_name(folder);
        kinds[folder] = match kinds[listing.parent_folder(folder)] {
            FolderKind::Outside => continue,
            FolderKind::Hidden => FolderKind::Hidden,
            _ if tree.is_skipped_folder(folder) => FolderKind::Hidden,
            _ if name.contains('=') => FolderKind::Keyed,
            parents_kind => parents_kind,
        };
    }
    kinds
}
