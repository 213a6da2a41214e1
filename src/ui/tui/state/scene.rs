//! All that one frame shows of the files and their plan. Its parts always belong together.

use std::sync::Arc;

use super::choices::Choices;
use super::file_rows::FileList;
use super::pictures::Pictures;
use crate::answer::analysis::{Analysis, Analyzer, ReaderChoice, ReaderResult};
use crate::answer::explanation::cannot_change;
use crate::answer::tune::{SparkCall, Tuner};
use crate::input::rows::RowsUnknown;
use crate::spark::files::InputTree;
use crate::spark::plan::{FileFate, Placement, Plan};
use crate::spark::settings::{Key, Reader};
use crate::support::cancel::Cancel;

/// What to do where a plan's footers have not all been read.
#[derive(Clone, Copy, PartialEq)]
pub enum MissingRows {
    /// The plan is shown without them.
    Follow,
    /// The plan waits for them.
    ReadFirst,
}

#[derive(Clone)]
pub struct Scene {
    /// Of the files.
    pub revision: u64,
    pub choices: Choices,
    /// The readers that suit these files.
    pub default_readers: Vec<Reader>,
    pub analyzer: Arc<Analyzer>,
    pub analysis: Arc<Analysis>,
    /// Where the blocks lie. It is known even where there is no plan.
    pub placement: Placement,
    pub pictures: Arc<Pictures>,
    pub rows: Arc<FileList>,
    /// How many of the folded files the chosen reader takes for data.
    pub folded_files_read: usize,
}

impl Scene {
    /// Not for the screen's thread. `earlier` is a scene of the same files, and shares whatever of it still holds.
    pub fn build(
        revision: u64,
        analyzer: Arc<Analyzer>,
        mut choices: Choices,
        earlier: Option<&Scene>,
        missing_rows: MissingRows,
        cancel: &Cancel,
    ) -> Self {
        let tree = analyzer.tree();
        let default_readers = match earlier {
            // A setting can change the reader of a catalog's table.
            Some(earlier)
                if earlier.choices.settings.names_columns() == choices.settings.names_columns()
                    && tree.catalog_table().is_none() =>
            {
                earlier.default_readers.clone()
            }
            _ => ReaderChoice::of(&[], tree, &choices.settings).readers,
        };
        if choices.reader_follows_files {
            choices.reader = default_readers[0];
        }
        let readers = readers_to_plan(choices.reader, &default_readers);
        let settings = &choices.settings;
        let reads_footers = missing_rows == MissingRows::ReadFirst;
        let prepare = |plan: &Plan| {
            plan.prepare_look_ups();
            if reads_footers && plan.reader == choices.reader {
                analyzer.counter.read_footers(tree, plan, cancel);
            }
        };
        let analysis = match earlier {
            Some(earlier)
                if earlier.choices.settings == *settings
                    && earlier.readers() == readers
                    && !(reads_footers && awaits_rows(&earlier.analysis, choices.reader)) =>
            {
                earlier.analysis.clone()
            }
            _ => Arc::new(analyzer.analyze_with(&readers, settings, cancel, prepare)),
        };
        let order = settings.on(&tree.listing).order();
        let rows = match earlier {
            Some(earlier) if earlier.rows.is_for(order, &choices.list) => earlier.rows.clone(),
            _ => Arc::new(FileList::new(tree, order, choices.list.clone())),
        };
        let mut scene = Self {
            revision,
            placement: analyzer.planner.placement(settings),
            choices,
            default_readers,
            analyzer,
            analysis,
            pictures: Arc::default(),
            rows,
            folded_files_read: 0,
        };
        scene.pictures = match (earlier, scene.result().summary()) {
            (Some(earlier), _) if earlier.has_plan_of(&scene) => earlier.pictures.clone(),
            (_, Some(summary)) => Arc::new(Pictures::of(summary, scene.cores(), cancel)),
            (_, None) => Arc::default(),
        };
        scene.folded_files_read = scene.count_folded_files_read();
        scene
    }

    fn has_plan_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.analysis, &other.analysis) && self.choices.reader == other.choices.reader
    }

    fn count_folded_files_read(&self) -> usize {
        let Some(plan) = self.plan() else { return 0 };
        let folded = self.rows.folded.files.iter();
        folded
            .filter(|&&id| plan.inputs.fate(id) == FileFate::Read)
            .count()
    }

    pub fn tree(&self) -> &InputTree {
        &self.analysis.tree
    }

    pub fn cores(&self) -> i64 {
        self.choices.settings.cores()
    }

    fn readers(&self) -> Vec<Reader> {
        readers_to_plan(self.choices.reader, &self.default_readers)
    }

    /// The results in the headline. Whoever has chosen a DataFrame reader does not care that another one fails.
    pub fn shown_results(&self) -> impl Iterator<Item = &ReaderResult> {
        let chosen = self.choices.reader;
        self.analysis
            .results()
            .iter()
            .filter(move |own| own.reader == chosen || own.summary().is_some() || chosen.is_rdd())
    }

    pub fn shown_readers(&self) -> Vec<Reader> {
        self.shown_results().map(|result| result.reader).collect()
    }

    /// The chosen reader's.
    pub fn result(&self) -> &ReaderResult {
        let result = self.analysis.result_of(self.choices.reader);
        result.expect("the chosen reader is always planned")
    }

    pub fn plan(&self) -> Option<&Plan> {
        Some(&self.result().summary()?.plan)
    }

    pub fn awaits_rows(&self) -> bool {
        awaits_rows(&self.analysis, self.choices.reader)
    }

    /// Whether pane 4 quotes a partition's first and last lines. Only in `textFile` is a partition one run of lines.
    pub fn has_outer_lines(&self) -> bool {
        let counter = &self.analyzer.counter;
        let reader = self.choices.reader;
        reader == Reader::TextFile
            && counter
                .contents
                .check_can_count(reader, counter.count_mode)
                .is_ok()
    }

    /// Whether no value of a setting, changed alone, would change the chosen reader's result.
    pub fn is_unaffected_by(&self, key: Key) -> bool {
        match self.plan() {
            Some(plan) => cannot_change(self.tree(), &self.choices.settings, plan, key),
            None => !self.choices.reader.uses(key),
        }
    }

    pub fn step_count(&self) -> usize {
        self.plan().map_or(0, Plan::step_count)
    }

    /// For a jump, which a key waits for. It starts from the plan on screen, to save planning that again.
    pub fn tuner<'a>(&'a self, cancel: &'a Cancel) -> Tuner<'a> {
        let summary = self.result().result.as_ref();
        let now = summary.map(|summary| &summary.plan);
        let Choices {
            reader, settings, ..
        } = &self.choices;
        Tuner::new(&self.analyzer.planner, *reader, settings, now, cancel)
            .counting(&self.analyzer.counter, None)
    }

    pub fn spark_call(&self) -> Option<SparkCall> {
        let plan = self.plan()?;
        Some(SparkCall::of(self.tree(), &self.choices.settings, plan))
    }
}

fn awaits_rows(analysis: &Analysis, reader: Reader) -> bool {
    let summary = analysis.result_of(reader).and_then(ReaderResult::summary);
    summary.is_some_and(|summary| matches!(summary.rows, Err(RowsUnknown::NotYet)))
}

/// The readers that suit the files stay in the headline, beside the chosen one.
fn readers_to_plan(chosen: Reader, default_readers: &[Reader]) -> Vec<Reader> {
    let mut readers = default_readers.to_vec();
    if !readers.contains(&chosen) {
        readers.push(chosen);
    }
    readers
}
