//! The files of a job's scans. A job often reads the same ones again, so each folder or table's log is read once for all.

use std::sync::Arc;

use anyhow::{Result, anyhow};

use crate::input::rows::{CountMode, RowCounter};
use crate::input::{Input, Progress, Source, SourceRequest, StatisticsWanted};
use crate::spark::files::{InputTree, TableKind};
use crate::spark::plan::Planner;
use crate::spark::settings::{Home, Key, Reader, SetBy, Settings, Spelled, spelled_settings};
use crate::spark::sql::Clause;

/// Enough for all that one scan tries: a table now and as it was, or a few guesses at a path.
const MOST_KEPT: usize = 4;

/// Opens the files that a log leads to, or those that the user gave in their place.
pub type OpenFiles = Box<dyn Fn(&Input, &SourceRequest) -> Result<Source> + Send>;

#[derive(Clone)]
pub struct Files {
    pub source: Source,
    pub tree: Arc<InputTree>,
}

/// Files, with what has been worked out from them.
pub(super) struct Loaded {
    pub files: Files,
    pub planner: Planner,
    pub counter: RowCounter,
}

/// All that a listing can depend on.
struct Request {
    input: Input,
    table: Option<TableKind>,
    /// Only an RDD reader asks a store where the blocks lie.
    has_rdd_reader: bool,
    extent: Extent,
    options: Vec<(Key, String)>,
}

/// Which of a table's statistics and partitions are read.
#[derive(Clone, PartialEq)]
enum Extent {
    All,
    OnlyFor(Option<Arc<Clause>>),
}

struct Kept {
    request: Request,
    /// A failure is kept too, so that a store that is down is not waited for again.
    outcome: Result<Arc<Loaded>, String>,
}

pub struct OpenedFiles {
    open: OpenFiles,
    count_mode: CountMode,
    /// Whether [`Self::open`] gives the user's files, whatever the paths.
    pub(super) are_given: bool,
    pub statistics: StatisticsWanted,
    /// Lists the files of a source.
    pub list: fn(&Source) -> Result<InputTree>,
    /// The most recently used comes first.
    kept: Vec<Kept>,
}

impl OpenedFiles {
    pub(super) fn new(open: OpenFiles, count_mode: CountMode, are_given: bool) -> Self {
        Self {
            open,
            count_mode,
            are_given,
            statistics: StatisticsWanted::ForTheClause,
            list: |source| source.load(&Progress::default()),
            kept: vec![],
        }
    }

    pub fn files(
        &mut self,
        input: &Input,
        readers: &[Reader],
        settings: &Settings,
    ) -> Result<Files> {
        Ok(self.load(input, readers, settings)?.files.clone())
    }

    pub(super) fn load(
        &mut self,
        input: &Input,
        readers: &[Reader],
        settings: &Settings,
    ) -> Result<Arc<Loaded>> {
        let mut request = self.request(input, readers, settings);
        let place = self.kept.iter().position(|kept| kept.serves(&request));
        let kept = if let Some(place) = place {
            self.kept.remove(place)
        } else {
            let source = match self.table_at_past_version(&mut request, settings) {
                Some(source) => Ok(source),
                None => self.open_anew(&mut request, readers, settings),
            };
            let outcome = source.and_then(|source| self.read(source));
            Kept {
                request,
                outcome: outcome.map_err(|error| format!("{error:#}")),
            }
        };
        let outcome = kept.outcome.clone();
        self.kept.insert(0, kept);
        self.kept.truncate(MOST_KEPT);
        outcome.map_err(|error| anyhow!(error))
    }

    fn request(&self, input: &Input, readers: &[Reader], settings: &Settings) -> Request {
        let table = match readers {
            [only] => only.table_format(),
            _ => None,
        };
        let mut request = Request {
            input: Input::Paths(vec![]),
            table,
            has_rdd_reader: readers.iter().any(|reader| reader.is_rdd()),
            extent: Extent::All,
            options: vec![],
        };
        if !self.are_given {
            request.input = input.clone();
        }
        if table.is_some() {
            let is_option = |own: &Spelled| own.key.spec().home == Home::ReadOption;
            let options = spelled_settings(settings).filter(is_option);
            request.options = options.map(|own| (own.key, own.value)).collect();
        }
        // The user's own files may be a table by name too.
        if table.is_some() || self.are_given || matches!(input, Input::Table(_)) {
            request.extent = Extent::OnlyFor(settings.clause.clone());
        }
        request
    }

    /// A table that is open already goes on to another version without reading its log from the start.
    fn table_at_past_version(&self, request: &mut Request, settings: &Settings) -> Option<Source> {
        let is_the_jobs = |&(key, _): &(Key, String)| {
            let set_by = settings.set_by(key);
            Key::TIME_TRAVEL.contains(&key)
                && matches!(set_by, Some(SetBy::EventLog | SetBy::Inferred))
        };
        if request.options.is_empty() || !request.options.iter().all(is_the_jobs) {
            return None;
        }
        let mut of_table = self.kept.iter().filter(|kept| kept.request.covers(request));
        let (kept, source) = of_table.find_map(|kept| {
            let source = &kept.outcome.as_ref().ok()?.files.source;
            Some((kept, source.at_past_version(settings)?))
        })?;
        request.extent.clone_from(&kept.request.extent);
        Some(source)
    }

    fn open_anew(
        &self,
        request: &mut Request,
        readers: &[Reader],
        settings: &Settings,
    ) -> Result<Source> {
        // Where one filter follows another, the log is read for all that may still come.
        let earlier = self.kept.iter();
        let has_many_filters = earlier.filter(|kept| kept.request.is_at(request)).count() > 1;
        let mut statistics = self.statistics;
        if has_many_filters || statistics == StatisticsWanted::All {
            statistics = StatisticsWanted::All;
            request.extent = Extent::All;
        }
        let source_request = SourceRequest {
            settings,
            readers,
            statistics,
        };
        (self.open)(&request.input, &source_request)
    }

    fn read(&self, source: Source) -> Result<Arc<Loaded>> {
        let tree = Arc::new((self.list)(&source)?);
        let counter = RowCounter::new(&source, self.count_mode);
        Ok(Arc::new(Loaded {
            planner: Planner::new(tree.clone()).with_stripes(counter.contents.clone()),
            counter,
            files: Files { source, tree },
        }))
    }
}

impl Request {
    fn is_at(&self, other: &Self) -> bool {
        self.input == other.input && self.table == other.table
    }

    /// Whether it reads all that `other` needs, though perhaps of another version.
    fn covers(&self, other: &Self) -> bool {
        self.is_at(other) && (self.extent == Extent::All || self.extent == other.extent)
    }
}

impl Kept {
    fn serves(&self, request: &Request) -> bool {
        let own = &self.request;
        match self.outcome.as_ref().map(|loaded| &loaded.files.source) {
            // A piped listing can be read only once.
            Ok(Source::Listing { .. }) => true,
            Ok(Source::Remote(_)) if request.has_rdd_reader && !own.has_rdd_reader => false,
            Ok(Source::Folder(_) | Source::Remote(_)) => own.is_at(request),
            _ => own.covers(request) && own.options == request.options,
        }
    }
}
