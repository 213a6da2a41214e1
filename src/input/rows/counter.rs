//! Finds a plan's rows in the way that suits its reader.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard};

use rayon::prelude::*;

use super::footer_limit::FooterLimit;
use super::footers::{FooterRequest, Footers, pool_of};
use super::line_format::LineFormat;
use super::lines::{FirstAndLast, OpenChunk, WINDOW, WINDOW_ON_A_STORE};
use super::listed_file::ListedFile;
use super::logged_rows;
use super::plan_rows::{PlanRows, RowCount, RowsUnknown};
use super::row_groups::GroupedFormat;
use super::row_index::RowIndex;
use crate::input::Progress;
use crate::input::stores::Store;
use crate::spark::files::{InputTree, Obstacle};
use crate::spark::plan::{Chunk, InputId, KeptWhole, Plan};
use crate::spark::settings::{Key, Reader, Settings};
use crate::support::cancel::Cancel;

/// How much may be read in order to count rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum CountMode {
    /// `--no-records`.
    Nothing,
    /// The footers of Parquet and ORC files.
    #[default]
    Footers,
    /// `--records`: whole text files and Avro files too.
    Everything,
}

impl CountMode {
    /// The least that gives a reader's rows.
    pub fn needed_for(reader: Reader) -> Self {
        if reader.records().are_columnar() {
            Self::Footers
        } else {
            Self::Everything
        }
    }
}

/// It is kept with a plan's input files. Readers of several formats can take the same files.
#[derive(Default)]
struct RowIndexes(Mutex<HashMap<GroupedFormat, Arc<RowIndex>>>);

impl RowIndexes {
    fn of(plan: &Plan) -> Arc<Self> {
        plan.inputs.derived.get(Self::default)
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<GroupedFormat, Arc<RowIndex>>> {
        self.0.lock().expect("nothing panics under this lock")
    }
}

/// The latest index of a plan's files. It may lack footers that this plan needs.
fn last_index_of(plan: &Plan) -> Option<Arc<RowIndex>> {
    let format = GroupedFormat::of(plan.reader)?;
    RowIndexes::of(plan).lock().get(&format).cloned()
}

/// The index of a plan's files if it needs no reading, as after a change of a size or a count.
pub(super) fn known_index(plan: &Plan) -> Option<Arc<RowIndex>> {
    last_index_of(plan).filter(|index| index.serves(plan))
}

/// Opens one source's files. It lasts while the files change, so that a new file costs one footer.
pub struct Contents {
    /// `None` where the files came as a listing.
    store: Option<Arc<dyn Store>>,
    pub(super) footers: Footers,
    pub footer_limit: FooterLimit,
}

impl Contents {
    pub fn new(store: Option<Arc<dyn Store>>) -> Self {
        Self {
            store,
            footers: Footers::default(),
            footer_limit: FooterLimit::default(),
        }
    }

    pub(super) fn store(&self) -> Result<&dyn Store, RowsUnknown> {
        self.store.as_deref().ok_or(RowsUnknown::OnlyListed)
    }

    /// Says, with no reading, whether [`Self::rows`] has anything to try.
    pub fn check_can_count(
        &self,
        reader: Reader,
        count_mode: CountMode,
    ) -> Result<(), RowsUnknown> {
        if count_mode < CountMode::needed_for(reader) {
            return Err(RowsUnknown::NotAskedFor);
        }
        self.check_has_contents(reader)
    }

    /// An exported table has no store, but its log still gives rows.
    fn check_has_contents(&self, reader: Reader) -> Result<(), RowsUnknown> {
        if reader.table_format().is_none() {
            self.store()?;
        }
        Ok(())
    }

    /// `progress` advances in files where a reader has row groups, and in bytes where it has lines.
    pub fn rows(
        &self,
        tree: &InputTree,
        settings: &Settings,
        plan: &Plan,
        progress: &Progress,
        cancel: &Cancel,
    ) -> Result<PlanRows, RowsUnknown> {
        if GroupedFormat::of(plan.reader).is_some() {
            return Ok(self
                .index(tree, plan, progress, cancel)?
                .rows_under(plan, settings));
        }
        let partitions = (0..plan.partition_count()).into_par_iter();
        let counts = match plan.all_kept_whole() {
            Some(KeptWhole::ByReader | KeptWhole::ByOption(Key::WholeText)) => {
                let one_for_each_file =
                    |partition| vec![Some(RowCount::exactly(1)); plan.chunks(partition).len()];
                partitions.map(one_for_each_file).collect()
            }
            Some(KeptWhole::ByOption(key)) => {
                return Err(RowsUnknown::OtherRecords(key.spec().name));
            }
            Some(
                KeptWhole::ByCodec(_) | KeptWhole::ByDeletionVectors | KeptWhole::ByBucketedScan,
            )
            | None => {
                let lines = LineCounter {
                    store: self.store()?,
                    tree,
                    plan,
                    format: LineFormat::of(plan.reader, tree, settings)?,
                    progress,
                    cancel,
                };
                lines.count_all()?
            }
        };
        Ok(PlanRows::of_chunks(counts, plan.filters_rows()))
    }

    /// The row groups that a plan's rows need. It reads only the footers that it has not seen.
    pub fn index(
        &self,
        tree: &InputTree,
        plan: &Plan,
        progress: &Progress,
        cancel: &Cancel,
    ) -> Result<Arc<RowIndex>, RowsUnknown> {
        match known_index(plan) {
            Some(index) => Ok(index),
            None => self.index_with(tree, plan, progress, cancel, |_| false),
        }
    }

    /// Also with the row groups of each file that `is_wanted`, though a table's log gives its rows.
    pub fn index_with(
        &self,
        tree: &InputTree,
        plan: &Plan,
        progress: &Progress,
        cancel: &Cancel,
        is_wanted: impl Fn(InputId) -> bool + Sync,
    ) -> Result<Arc<RowIndex>, RowsUnknown> {
        let has_all_wanted = |index: &Arc<RowIndex>| {
            let mut inputs = plan.inputs.files.indices();
            inputs.all(|input| index.was_opened(input) || !is_wanted(input))
        };
        if let Some(index) = known_index(plan).filter(has_all_wanted) {
            return Ok(index);
        }
        let Some(table) = &plan.inputs.table else {
            return self.make_index(tree, plan, progress, cancel, |_| true);
        };
        let mut needs_footer = logged_rows::need_footers(plan, table);
        // What was opened stays, so that changing a setting back and forth builds no new index.
        let last = last_index_of(plan);
        for (input, needs) in needs_footer.iter_mut_enumerated() {
            *needs |= is_wanted(input) || last.as_ref().is_some_and(|last| last.was_opened(input));
        }
        self.make_index(tree, plan, progress, cancel, |input| needs_footer[input])
    }

    fn make_index(
        &self,
        tree: &InputTree,
        plan: &Plan,
        progress: &Progress,
        cancel: &Cancel,
        is_wanted: impl Fn(InputId) -> bool + Sync,
    ) -> Result<Arc<RowIndex>, RowsUnknown> {
        self.check_has_contents(plan.reader)?;
        let request = FooterRequest {
            store: self.store.as_deref(),
            tree,
            format: GroupedFormat::of(plan.reader).ok_or(RowsUnknown::NotForThisReader)?,
            limit: &self.footer_limit,
            progress,
            cancel,
        };
        let files = self
            .footers
            .of(&request, &plan.inputs, is_wanted)
            .ok_or(RowsUnknown::Cancelled)?;
        let index = Arc::new(RowIndex::new(
            request.format,
            &tree.listing,
            &plan.inputs,
            files,
        ));
        let indexes = RowIndexes::of(plan);
        indexes.lock().insert(index.format, index.clone());
        Ok(index)
    }

    /// The starts of the first and last lines of a partition that is one chunk of text, if it reads any.
    pub fn first_and_last(
        &self,
        tree: &InputTree,
        plan: &Plan,
        partition: usize,
    ) -> Result<Option<FirstAndLast>, RowsUnknown> {
        let chunks: Vec<Chunk> = plan.chunks(partition).take(2).collect();
        match chunks[..] {
            [chunk] if chunk.length > 0 && !is_compressed(tree, plan, chunk) => {
                with_open(self.store()?, tree, plan, chunk, WINDOW, |open| {
                    open.first_and_last()
                })
            }
            _ => Ok(None),
        }
    }
}

struct LineCounter<'a> {
    store: &'a dyn Store,
    tree: &'a InputTree,
    plan: &'a Plan,
    format: LineFormat,
    progress: &'a Progress,
    cancel: &'a Cancel,
}

impl LineCounter<'_> {
    /// For each chunk of each partition. `None` for that of a compressed file.
    fn count_all(&self) -> Result<Vec<Vec<Option<RowCount>>>, RowsUnknown> {
        let partitions = (0..self.plan.partition_count()).into_par_iter();
        if !self.store.is_remote() {
            let counts = partitions.map_init(Vec::new, |buffer, partition| {
                let chunks = self.plan.chunks(partition);
                chunks
                    .map(|chunk| self.count(chunk, WINDOW, buffer))
                    .collect()
            });
            return counts.collect();
        }
        // The time goes in waiting for answers, so even the chunks of one partition are read at once.
        let counts = partitions.map(|partition| {
            let chunks: Vec<Chunk> = self.plan.chunks(partition).collect();
            let chunks = chunks.into_par_iter();
            let rows = chunks.map(|chunk| self.count(chunk, WINDOW_ON_A_STORE, &mut vec![]));
            rows.collect()
        });
        pool_of(self.store.parallel_reads()).install(|| counts.collect())
    }

    fn count(
        &self,
        chunk: Chunk,
        window: u64,
        buffer: &mut Vec<u8>,
    ) -> Result<Option<RowCount>, RowsUnknown> {
        if is_compressed(self.tree, self.plan, chunk) {
            return Ok(None);
        }
        // An empty file is not opened, since it may be a pipe.
        if chunk.length == 0 {
            return Ok(Some(RowCount::default()));
        }
        let counted = with_open(self.store, self.tree, self.plan, chunk, window, |open| {
            open.count_rows(self.format, buffer, self.progress, self.cancel)
        })?;
        let rows = counted.ok_or(RowsUnknown::OtherRecords("a line that holds a JSON array"))?;
        Ok(Some(RowCount::exactly(rows)))
    }
}

fn is_compressed(tree: &InputTree, plan: &Plan, chunk: Chunk) -> bool {
    tree.listing.traits(plan.file(chunk)).looks_compressed()
}

fn with_open<T>(
    store: &dyn Store,
    tree: &InputTree,
    plan: &Plan,
    chunk: Chunk,
    window: u64,
    read: impl FnOnce(&OpenChunk) -> io::Result<T>,
) -> Result<T, RowsUnknown> {
    let listed = ListedFile::new(store, &tree.listing, plan.file(chunk));
    let result = listed.open().and_then(|file| {
        read(&OpenChunk {
            file: &*file,
            file_size: plan.inputs.sizes[chunk.input],
            chunk,
            window,
        })
    });
    result.map_err(|error| {
        if error.kind() == io::ErrorKind::Interrupted {
            return RowsUnknown::Cancelled;
        }
        let path = tree.full_path(plan.file(chunk));
        match Obstacle::behind(&error).or_else(|| listed.change_since_listing()) {
            Some(obstacle) => RowsUnknown::Obstructed {
                input: chunk.input,
                path,
                obstacle,
            },
            None => RowsUnknown::Unreadable(format!("cannot read {path}: {error}")),
        }
    })
}
