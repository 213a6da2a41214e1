//! What a DataFrame reader does before its scan: it lists the folders, and infers a schema unless it is given one.

use index_vec::{IndexVec, index_vec};

use super::rules::ListingRules;
use crate::spark::files::{FolderId, InputTree, OnNameClash};
use crate::spark::plan::finished::Plan;
use crate::spark::plan::input_files::FileFate;
use crate::spark::settings::{Key, Records, Settings};

pub struct Preparation {
    /// `None` where a streaming job's log names the files.
    pub listing: Option<FolderListing>,
    pub inference: Option<Inference>,
}

#[derive(Default)]
pub struct FolderListing {
    pub folders: u64,
    /// Whether it gets all keys below the path in one listing, and not folder by folder.
    pub is_flat: bool,
    pub jobs: u64,
    /// Of all those jobs.
    pub tasks: u64,
}

/// What Spark reads to infer a schema. No filter prunes it.
#[derive(Clone, Copy, PartialEq)]
pub enum Inference {
    EveryByte,
    FirstLine,
    EveryFooter,
    OneFile,
}

impl Preparation {
    /// `None` for a reader that finds its files in another way.
    pub fn of(tree: &InputTree, plan: &Plan, settings: &Settings) -> Option<Self> {
        if !plan.reader.lists_folders() || tree.catalog_table().is_some() {
            return None;
        }
        let rules = ListingRules::new(plan.reader, settings, tree).ok()?;
        let goes_by_log = tree.listing.info.commit_log.is_some()
            && tree.spec.single_plain_path().is_some()
            && settings.is_on(Key::IgnoreStreamingLog) == Ok(false);
        let list = || FolderListing::of(tree, plan, settings, rules.lists_flat());
        Some(Self {
            listing: (!goes_by_log).then(list),
            inference: Inference::of(plan.reader.records(), settings),
        })
    }
}

/// The tasks of the job in which Spark lists so many paths. `None` if the driver lists them itself.
pub fn listing_tasks(paths: u64, settings: &Settings) -> Option<u64> {
    let number = |key| settings.number(key).unwrap_or(0).max(0) as u64;
    (paths > number(Key::ListingThreshold)).then(|| paths.min(number(Key::ListingParallelism)))
}

impl FolderListing {
    /// Mirrors `HadoopFSUtils.parallelListLeafFiles`. A task lists all that lies below its paths by itself.
    fn of(tree: &InputTree, plan: &Plan, settings: &Settings, is_flat: bool) -> Self {
        let listing = &tree.listing;
        let mut subfolders: IndexVec<FolderId, Vec<FolderId>> =
            index_vec![vec![]; listing.folder_count()];
        for folder in listing.folder_ids().skip(1) {
            let fate = plan.inputs.fate(listing.folder(folder).entry);
            if !matches!(fate, FileFate::Hidden | FileFate::Copying) {
                subfolders[listing.parent_folder(folder)].push(folder);
            }
        }
        let patterns = tree.spec.dataframe.iter();
        let matches = patterns.flat_map(|pattern| tree.matches(pattern, OnNameClash::TakeFolder));
        let roots: Vec<_> = matches.flatten().collect();

        let mut found = Self {
            is_flat,
            ..Self::default()
        };
        let are_on_driver = !is_flat && found.stays_on_driver(roots.len(), settings);
        let root_folders = roots.iter().filter_map(|&root| listing.as_folder(root));
        let mut waiting: Vec<_> = root_folders.map(|root| (root, are_on_driver)).collect();
        while let Some((folder, is_on_driver)) = waiting.pop() {
            found.folders += 1;
            let below = &subfolders[folder];
            let are_on_driver = is_on_driver && found.stays_on_driver(below.len(), settings);
            waiting.extend(below.iter().map(|&folder| (folder, are_on_driver)));
        }
        found
    }

    /// Counts a job, unless the driver lists so many paths itself.
    fn stays_on_driver(&mut self, paths: usize, settings: &Settings) -> bool {
        let Some(tasks) = listing_tasks(paths as u64, settings) else {
            return true;
        };
        self.jobs += 1;
        self.tasks += tasks;
        false
    }
}

impl Inference {
    /// Mirrors each format's `inferSchema`.
    fn of(records: Records, settings: &Settings) -> Option<Self> {
        let is_true = |text: &str| text.trim().eq_ignore_ascii_case("true");
        let option = |name| settings.other_option(name).map(is_true);
        let of_footers = |conf: &str| {
            let in_session = settings.other_conf().get(conf).map(|text| is_true(text));
            match option("mergeSchema").or(in_session) {
                Some(true) => Self::EveryFooter,
                _ => Self::OneFile,
            }
        };
        match records {
            Records::Json | Records::Xml => Some(Self::EveryByte),
            Records::Csv if option("inferSchema") == Some(true) => Some(Self::EveryByte),
            Records::Csv => Some(Self::FirstLine),
            Records::Parquet => Some(of_footers("spark.sql.parquet.mergeSchema")),
            Records::Orc => Some(of_footers("spark.sql.orc.mergeSchema")),
            Records::Avro => Some(Self::OneFile),
            Records::WholeBytes | Records::WholeText | Records::Lines | Records::Unknown => None,
        }
    }
}
