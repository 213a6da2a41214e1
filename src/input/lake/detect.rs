//! Tells a lake from a plain folder, with a bounded number of glances.

use super::folders::Folders;
use super::layout::{Layout, table_in};
use crate::input::remote::InFlight;
use crate::spark::files::child_path;
use crate::support::cancel::Cancel;

const MOST_LEVELS: usize = 8;
const FEW_NOTES: usize = 10;
/// How many folders of one level are looked into. On a store, each is a request.
const FOLDERS_ON_A_STORE: usize = 16;
const FOLDERS_ON_THIS_MACHINE: usize = 256;

/// The datasets that were seen so far.
#[derive(Default)]
struct Sightings {
    tables: usize,
    marked: usize,
    unmarked: usize,
}

impl Sightings {
    /// Mere subfolders of files make no lake.
    fn show_a_lake(&self) -> bool {
        self.tables + self.marked >= 2 || (self.tables > 0 && self.unmarked > 0)
    }
}

impl Folders {
    /// Whether they plainly hold several datasets. A folder that cannot be read does not, and its listing says why.
    pub fn hold_many_datasets(&self) -> bool {
        let Some(mut level) = self.subfolders_of_root() else {
            return false;
        };
        let width = if self.store.is_remote() {
            FOLDERS_ON_A_STORE
        } else {
            FOLDERS_ON_THIS_MACHINE
        };
        let cancel = Cancel::default();
        let mut sightings = Sightings::default();
        for _ in 0..MOST_LEVELS {
            level.sort();
            let mut in_flight = InFlight::new(self.store.parallel_reads(), &cancel);
            let step = level.len().div_ceil(width).max(1);
            for folder in std::mem::take(&mut level).into_iter().step_by(step) {
                let store = self.store.clone();
                in_flight.add(move || (Layout::of(&*store, &folder), folder));
            }
            while let Ok(Some((layout, folder))) = in_flight.next_answer() {
                let Ok(layout) = layout else { continue };
                match &layout {
                    Layout::Table(_) | Layout::Transactional => sightings.tables += 1,
                    Layout::Plain { is_marked: true } => sightings.marked += 1,
                    Layout::Plain { is_marked: false } => sightings.unmarked += 1,
                    Layout::Parent { subfolders, .. } => {
                        level.extend(paths_of(&folder, subfolders));
                    }
                    Layout::NoData => {}
                }
                self.remember(folder, layout);
            }
            if sightings.show_a_lake() {
                return true;
            }
        }
        false
    }

    /// `None` where the root is a dataset itself. That takes one request.
    fn subfolders_of_root(&self) -> Option<Vec<String>> {
        let root = &self.root.path;
        let glance = self.store.glance(root).ok()?;
        let layout = Layout::unless_table(&*self.store, root, &glance).ok()?;
        let Layout::Parent { subfolders, files } = &layout else {
            return None;
        };
        // A lake may have a few notes at its top.
        let has_own_data = *files > subfolders.len().max(FEW_NOTES);
        if has_own_data || table_in(&*self.store, root, &glance).ok()?.is_some() {
            return None;
        }
        let paths = paths_of(root, subfolders).collect();
        self.remember(root.clone(), layout);
        Some(paths)
    }
}

fn paths_of(folder: &str, names: &[String]) -> impl Iterator<Item = String> {
    names.iter().map(move |name| child_path(folder, name))
}
