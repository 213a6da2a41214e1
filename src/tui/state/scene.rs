//! All that one frame shows of the files and their plan. Its parts always belong together.

use std::sync::Arc;

use super::choices::Choices;
use super::file_rows::FileRows;
use super::pictures::Pictures;
use crate::cancel::Cancel;
use crate::explain::cannot_change;
use crate::listing::InputTree;
use crate::plan::{FileFate, Placement, Plan};
use crate::settings::{Key, Reader};
use crate::summary::{Analysis, Analyzer, ReaderChoice, ReaderResult};
use crate::tune::SparkCall;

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
    pub rows: Arc<FileRows>,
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
        cancel: &Cancel,
    ) -> Self {
        let tree = analyzer.tree();
        let default_readers = match earlier {
            Some(earlier) => earlier.default_readers.clone(),
            None => ReaderChoice::new(&[], tree, choices.settings.version).readers,
        };
        if choices.reader_follows_files {
            choices.reader = default_readers[0];
        }
        let readers = readers_to_plan(choices.reader, &default_readers);
        let settings = &choices.settings;
        let analysis = match earlier {
            Some(earlier)
                if earlier.choices.settings == *settings && earlier.readers() == readers =>
            {
                earlier.analysis.clone()
            }
            _ => {
                Arc::new(analyzer.analyze_with(&readers, settings, cancel, Plan::prepare_look_ups))
            }
        };
        let order = settings.on(&tree.listing).order();
        let rows = match earlier {
            Some(earlier) if earlier.rows.is_for(order, &choices.list) => earlier.rows.clone(),
            _ => Arc::new(FileRows::new(tree, order, choices.list.clone())),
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
        scene.pictures = match (earlier, scene.plan()) {
            (Some(earlier), _) if earlier.has_plan_of(&scene) => earlier.pictures.clone(),
            (_, Some(plan)) => Arc::new(Pictures::of(plan, scene.cores(), cancel)),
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

    /// Whether no value of a setting, changed alone, would change the chosen reader's result.
    pub fn is_unaffected_by(&self, key: Key) -> bool {
        match self.plan() {
            Some(plan) => cannot_change(self.tree(), &self.choices.settings, plan, key),
            None => !self.choices.reader.uses(key),
        }
    }

    pub fn step_count(&self) -> usize {
        self.plan().map_or(0, |plan| plan.steps().len())
    }

    pub fn spark_call(&self) -> Option<SparkCall> {
        let plan = self.plan()?;
        Some(SparkCall::of(self.tree(), &self.choices.settings, plan))
    }
}

/// The readers that suit the files stay in the headline, beside the chosen one.
fn readers_to_plan(chosen: Reader, default_readers: &[Reader]) -> Vec<Reader> {
    let mut readers = default_readers.to_vec();
    if !readers.contains(&chosen) {
        readers.push(chosen);
    }
    readers
}
