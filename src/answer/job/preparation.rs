//! The jobs that Spark runs before it can plan a scan.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;

use super::hints::Hint;
use super::names::{shown_path, split_at_keys};
use super::pruning::JoinPruning;
use super::scan::Scan;
use crate::input::event_log::{EventLog, StageKind, StageTotals};
use crate::support::text::{counted, grouped, size};

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub enum PreparationKind {
    Listing,
    /// It reads rows or footers to find a schema.
    Inference,
    /// A table format reads its own log, to find the files.
    TableLog,
}

impl PreparationKind {
    /// As JSON has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Listing => "listing",
            Self::Inference => "inference",
            Self::TableLog => "table_log",
        }
    }
}

/// All of one kind for one path, or else in one job.
pub struct Preparation {
    pub kind: PreparationKind,
    pub path: Option<String>,
    pub description: Option<Arc<str>>,
    /// Never empty.
    pub stages: Vec<PreparingStage>,
    /// For a listing: the deepest folders that it shows, and how many keys deep those lie.
    folders: Option<(u64, usize)>,
    /// For a listing of all of a table's folders: the most that one scan read.
    pub folders_read: Option<u64>,
}

pub struct PreparingStage {
    pub id: u32,
    pub tasks: u32,
    /// For a listing.
    pub paths: Option<u64>,
    pub totals: StageTotals,
}

impl Preparation {
    /// `listing /data/clicks`.
    pub fn title(&self) -> String {
        match (self.kind, &self.path) {
            (PreparationKind::Listing, path) => {
                format!("listing {}", path.as_deref().unwrap_or("files"))
            }
            (PreparationKind::Inference, Some(path)) => format!("inferring the schema of {path}"),
            (PreparationKind::Inference, None) => "inferring a schema".to_owned(),
            (PreparationKind::TableLog, path) => {
                format!(
                    "reading the log of {}",
                    path.as_deref().unwrap_or("a table")
                )
            }
        }
    }

    pub fn hint(&self) -> Option<Hint> {
        match self.kind {
            PreparationKind::Listing => Some(self.listing_hint()),
            PreparationKind::Inference => Some(self.inference_hint()),
            PreparationKind::TableLog => None,
        }
    }

    fn listing_hint(&self) -> Hint {
        if let (Some((listed, _)), Some(read)) = (self.folders, self.folders_read)
            && read <= listed / 2
        {
            let (listed, read) = (grouped(listed), grouped(read));
            let text = format!(
                "Spark lists all {listed} folders before the filter keeps {read}. Read only those, with the option \
                 basePath, or read through a catalog, which prunes first."
            );
            let summary = format!("lists all {listed} folders, and the filter keeps {read}");
            return Hint::new("lists_unread_folders", summary, text);
        }
        let paths = counted(self.sum(|stage| stage.paths.unwrap_or(0)), "path");
        let text = format!(
            "Spark listed {paths} before it could plan a scan. Fewer folders would spare that, \
             and so would a table format, which keeps its own list."
        );
        Hint::new("lists_many_paths", format!("lists {paths}"), text)
    }

    fn inference_hint(&self) -> Hint {
        let bytes = self.sum(|stage| stage.totals.bytes_read);
        if bytes == 0 {
            let text =
                "Spark read footers to find a schema. Give it with .schema(…) to spare that.";
            return Hint {
                // One footer is quickly read, so that task's time is its executor's start.
                is_worth_changing: self.sum(|stage| stage.tasks.into()) > 1,
                ..Hint::new("no_schema", "reads footers", text.to_owned())
            };
        }
        let bytes = size(bytes);
        let text = format!("Spark read {bytes} only to find a schema. Give it with .schema(…).");
        Hint::new(
            "no_schema",
            format!("reads {bytes} for want of a schema"),
            text,
        )
    }

    pub fn sum(&self, figure: impl Fn(&PreparingStage) -> u64) -> u64 {
        self.stages.iter().map(figure).fold(0, u64::saturating_add)
    }
}

/// What the plans say of the stages that are no scan of the job's, by their places in the log.
pub type PreparingReads = HashMap<usize, (PreparationKind, Option<String>)>;

pub fn preparation_of(log: &EventLog, reads: &PreparingReads) -> Vec<Preparation> {
    let mut all = IndexMap::new();
    let mut listed = HashSet::new();
    for (index, stage) in log.stages.iter().enumerate() {
        let mut listing = None;
        let (kind, path) = match (&stage.kind, reads.get(&index)) {
            (StageKind::Listing { paths, first }, _) => {
                let path = shown_path(first, &log.conf);
                let (root, below) = split_at_keys(&path);
                let is_of_folders = below.rsplit('/').next().unwrap_or_default().contains('=');
                // A job that opens a path twice lists the same folders again.
                let is_new = is_of_folders && listed.insert(first);
                listing = Some((*paths, is_new.then(|| below.split('/').count())));
                (PreparationKind::Listing, Some(root.to_owned()))
            }
            (_, Some(read)) => read.clone(),
            (StageKind::Inference, None) => (PreparationKind::Inference, None),
            (StageKind::Other, None) => continue,
        };
        let job = stage.description.clone().filter(|_| path.is_none());
        let preparation = all.entry((kind, path.clone(), job)).or_insert(Preparation {
            kind,
            path,
            description: stage.description.clone(),
            stages: vec![],
            folders: None,
            folders_read: None,
        });
        preparation.stages.push(PreparingStage {
            id: stage.id,
            tasks: stage.task_count,
            paths: listing.map(|(paths, _)| paths),
            totals: stage.totals,
        });
        if let Some((paths, Some(depth))) = listing {
            preparation.folders = match preparation.folders {
                Some((count, known)) if known == depth => {
                    Some((count.saturating_add(paths), depth))
                }
                Some((_, known)) if known > depth => preparation.folders,
                _ => Some((paths, depth)),
            };
        }
    }
    all.into_values().collect()
}

/// No event has a table's count of partitions, but a listing or a scan with no filter shows it for the other scans.
pub fn count_folders(scans: &mut [Scan], preparation: &mut [Preparation]) {
    let mut unpruned: HashMap<String, u64> = HashMap::new();
    for scan in scans.iter() {
        if let (true, Some(folders)) = (scan.pruning.reads_every_folder(), scan.pruning.folders)
            && scan
                .paths
                .whole()
                .is_some_and(|paths| paths == [scan.root()])
        {
            let most = unpruned.entry(scan.root().to_owned()).or_default();
            *most = folders.max(*most);
        }
    }
    let mut listings: HashMap<String, &mut Preparation> = preparation
        .iter_mut()
        .filter(|listing| listing.folders.is_some())
        .filter_map(|listing| Some((listing.path.clone()?, listing)))
        .collect();
    for scan in scans {
        let Some(read) = scan.pruning.folders else {
            continue;
        };
        let mut all = unpruned.get(scan.root()).copied();
        // A catalog has only the folders listed that the filter keeps, so its listing shows no more than its scan.
        if let Some(listing) = listings.get_mut(scan.root())
            && let Some((listed, depth)) = listing.folders
            && depth == scan.pruning.keys.len()
            && scan.table.is_none()
            && scan
                .paths
                .whole()
                .is_some_and(|paths| paths == [scan.root()])
        {
            all = all.or(Some(listed));
            if scan.pruning.by_join != JoinPruning::Applied {
                listing.folders_read = listing.folders_read.max(Some(read));
            }
        }
        scan.pruning.all_folders = all.filter(|&all| all >= read);
    }
}
