//! How one command counts rows: in which files, and with how much reading.

use std::sync::{Arc, Mutex, MutexGuard};

use super::counter::{Contents, CountMode, known_index};
use super::missing_column::{ColumnSearch, MissingColumn, Schemas};
use super::plan_rows::{PlanRows, RowsUnknown};
use super::row_groups::GroupedFormat;
use super::row_index::RowIndex;
use crate::input::{Progress, Source};
use crate::spark::files::InputTree;
use crate::spark::plan::{FileColumns, Plan};
use crate::spark::settings::{Reader, Settings};
use crate::support::cancel::Cancel;
use crate::support::memo::Memo;

/// The latest count of lines, or the latest failure. Rows from footers are kept in a row index instead.
struct CountedAhead {
    reader: Reader,
    settings: Settings,
    rows: Result<PlanRows, RowsUnknown>,
}

/// Clones share the footers that have been read.
#[derive(Clone)]
pub struct RowCounter {
    pub contents: Arc<Contents>,
    schemas: Option<Arc<Schemas>>,
    pub count_mode: CountMode,
    pub progress: Progress,
    /// `Some` for a counter that never waits for a file.
    ahead: Option<Arc<Mutex<Option<CountedAhead>>>>,
}

impl RowCounter {
    pub fn new(source: &Source, count_mode: CountMode) -> Self {
        let contents = Contents::new(source.store());
        if source.is_remote() && count_mode < CountMode::Everything {
            contents.footer_limit.turn_on();
        }
        Self {
            contents: Arc::new(contents),
            schemas: source.store().map(Schemas::on).map(Arc::new),
            count_mode,
            ahead: None,
            progress: Progress::default(),
        }
    }

    /// One that opens no file.
    pub fn off() -> Self {
        Self {
            contents: Arc::new(Contents::new(None)),
            schemas: None,
            count_mode: CountMode::Nothing,
            ahead: None,
            progress: Progress::default(),
        }
    }

    /// A counter for one tree, whose [`Self::rows`] never waits for a file. It gives [`RowsUnknown::NotYet`] until
    /// [`Self::count_ahead`] has done the reading.
    #[must_use]
    pub fn without_waiting(&self) -> Self {
        Self {
            ahead: Some(Arc::default()),
            ..self.clone()
        }
    }

    fn ahead(&self) -> Option<MutexGuard<'_, Option<CountedAhead>>> {
        let ahead = self.ahead.as_ref()?;
        Some(ahead.lock().expect("nothing panics under this lock"))
    }

    pub fn count_ahead(
        &self,
        tree: &InputTree,
        settings: &Settings,
        plan: &Plan,
        progress: &Progress,
        cancel: &Cancel,
    ) {
        let rows = self.contents.rows(tree, settings, plan, progress, cancel);
        if cancel.is_requested() || known_index(plan).is_some() {
            return;
        }
        if let Some(mut ahead) = self.ahead() {
            *ahead = Some(CountedAhead {
                reader: plan.reader,
                settings: settings.clone(),
                rows,
            });
        }
    }

    /// Reads the footers that a plan's rows need, if the mode counts them, so that [`Self::rows`] has them.
    pub fn read_footers(&self, tree: &InputTree, plan: &Plan, cancel: &Cancel) {
        let contents = &self.contents;
        if contents
            .check_can_count(plan.reader, self.count_mode)
            .is_ok()
        {
            // Without an index the rows stay unknown, and `count_ahead` finds out why.
            drop(contents.index(tree, plan, &Progress::default(), cancel));
        }
    }

    /// Those of a plan's files, if the mode counts them.
    pub fn row_groups(
        &self,
        tree: &InputTree,
        plan: &Plan,
        cancel: &Cancel,
    ) -> Option<Arc<RowIndex>> {
        GroupedFormat::of(plan.reader)?;
        let contents = &self.contents;
        contents
            .check_can_count(plan.reader, self.count_mode)
            .ok()?;
        contents.index(tree, plan, &self.progress, cancel).ok()
    }

    /// For a planner of this tree. It opens one file, when it is first asked.
    pub fn file_columns(&self, tree: Arc<InputTree>) -> FileColumns {
        let may_open_files = self.count_mode != CountMode::Nothing;
        let schemas = self.schemas.clone().filter(|_| may_open_files);
        let columns = Memo::default();
        Arc::new(move |reader| {
            columns.get(reader, || {
                schemas.as_ref()?.outermost_columns(&tree, reader)
            })
        })
    }

    /// A column of the `where` clause that neither the footers nor the folders have, where that is known.
    pub fn missing_column(
        &self,
        tree: &InputTree,
        settings: &Settings,
        plan: &Plan,
        cancel: &Cancel,
    ) -> Option<MissingColumn> {
        let search = ColumnSearch {
            schemas: self.schemas.as_deref()?,
            limit: &self.contents.footer_limit,
            tree,
            settings,
            plan,
            cancel,
        };
        search.run()
    }

    pub fn rows(
        &self,
        tree: &InputTree,
        settings: &Settings,
        plan: &Plan,
        cancel: &Cancel,
    ) -> Result<PlanRows, RowsUnknown> {
        self.contents
            .check_can_count(plan.reader, self.count_mode)?;
        if let Some(index) = known_index(plan) {
            return Ok(index.rows_under(plan, settings));
        }
        if let Some(ahead) = self.ahead() {
            return match &*ahead {
                Some(last) if last.reader == plan.reader && last.settings == *settings => {
                    last.rows.clone()
                }
                _ => Err(RowsUnknown::NotYet),
            };
        }
        self.contents
            .rows(tree, settings, plan, &self.progress, cancel)
    }
}
