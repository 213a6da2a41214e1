//! Every reader side by side, the same in the explorer and in the text report.

use std::hash::{DefaultHasher, Hash, Hasher};

use strum::VariantArray;

use super::analyzer::Analyzer;
use super::reader_choice::{UsualFile, readers_for};
use super::reader_result::{ReaderBrief, ReaderResult};
use super::results::Analysis;
use crate::answer::explanation::Evenness;
use crate::answer::findings::Finding;
use crate::input::rows::FileFormat;
use crate::spark::files::InputTree;
use crate::spark::plan::Plan;
use crate::spark::settings::{Reader, Settings};
use crate::support::cancel::Cancel;
use crate::support::text::{grouped, size};

/// What a comparison does with a reader that is for another format.
#[derive(Clone, Copy, PartialEq)]
pub enum OtherFormats {
    /// It gets a brief, for the exit status and the limits.
    Plan,
    OnlyName,
}

/// Plans the readers that the release has, with one plan in memory at a time.
pub fn compare(
    analyzer: &Analyzer,
    settings: &Settings,
    other_formats: OtherFormats,
    cancel: &Cancel,
) -> ReaderComparison {
    let mut comparison = ReaderComparison::new(analyzer.tree(), settings);
    let format = comparison.format;
    for reader in readers_for(analyzer.tree(), settings) {
        if cancel.is_requested() {
            break;
        }
        if format.suits(reader) || other_formats == OtherFormats::Plan {
            comparison.add(&mut analyzer.compared_result_of(reader, format, settings, cancel));
        } else {
            comparison.leave_out(reader);
        }
    }
    comparison
}

pub struct ReaderComparison {
    /// One for each different plan or failure.
    pub rows: Vec<ComparisonRow>,
    /// The readers that cannot read these files, and so are in no row.
    pub unfit: Vec<Reader>,
    /// The RDD readers where there is a `where` clause. They are in no row either.
    pub without_filter: Vec<Reader>,
    /// Of every reader that was planned, fit or not.
    pub briefs: Vec<ReaderBrief>,
    /// What the `where` clause did, which is alike for the readers that take it.
    pub filter_notes: Vec<String>,
    pub cores: i64,
    format: FileFormat,
    has_clause: bool,
    is_of_table: bool,
}

impl ReaderComparison {
    /// Of plans that are made already. It lowers their findings as [`compare`] does.
    pub fn of(analysis: &mut Analysis) -> Self {
        let mut comparison = Self::new(&analysis.tree, &analysis.settings);
        for result in &mut analysis.results {
            comparison.add(result);
        }
        comparison
    }

    fn new(tree: &InputTree, settings: &Settings) -> Self {
        Self {
            rows: vec![],
            unfit: vec![],
            without_filter: vec![],
            has_clause: settings.clause.is_some(),
            is_of_table: tree.table.is_some(),
            briefs: vec![],
            filter_notes: vec![],
            cores: settings.cores(),
            format: UsualFile::of(tree).format,
        }
    }

    fn add(&mut self, result: &mut ReaderResult) {
        result.excuse_if_unsuited();
        let brief = ReaderBrief::of(result);
        self.briefs.push(brief.clone());
        if self.lacks_filter(result.reader) || !self.can_read(result) {
            self.leave_out(result.reader);
            return;
        }
        if let Some(summary) = result.summary()
            && self.filter_notes.is_empty()
        {
            self.filter_notes = summary.filter_notes();
        }
        let new_row = ComparisonRow {
            readers: vec![result.reader],
            brief,
            cores: self.cores,
            partitions_hash: result.summary().map(|summary| hash_of(&summary.plan)),
        };
        match self.rows.iter_mut().find(|row| row.says_the_same(&new_row)) {
            Some(row) => row.readers.push(result.reader),
            None => self.rows.push(new_row),
        }
    }

    fn lacks_filter(&self, reader: Reader) -> bool {
        self.has_clause && reader.is_rdd()
    }

    fn leave_out(&mut self, reader: Reader) {
        if self.lacks_filter(reader) {
            self.without_filter.push(reader);
        } else {
            self.unfit.push(reader);
        }
    }

    fn can_read(&self, result: &ReaderResult) -> bool {
        let mut findings = result.findings.iter();
        self.format.suits(result.reader) && !findings.any(Finding::says_reader_is_unsuited)
    }

    pub fn row_of(&self, reader: Reader) -> Option<usize> {
        let has_reader = |row: &ComparisonRow| row.readers.contains(&reader);
        self.rows.iter().position(has_reader)
    }

    /// The readers whose skew is not by bytes.
    pub fn skew_note(&self) -> Option<String> {
        let mut by_rows = vec![];
        let mut unknown = vec![];
        for row in &self.rows {
            match row.brief.figures.as_ref().map(|figures| figures.evenness) {
                Ok(Evenness::ByRows(_)) => by_rows.extend(&row.readers),
                Ok(Evenness::Unknown) => unknown.extend(&row.readers),
                Ok(Evenness::ByBytes(_)) | Err(_) => {}
            }
        }
        let mut sentences = vec![];
        if !by_rows.is_empty() {
            sentences.push(format!("Skew is by rows for {}.", names_of(&by_rows)));
        }
        if !unknown.is_empty() {
            let names = names_of(&unknown);
            sentences.push(format!(
                "Files are split and their rows are unknown for {names}."
            ));
        }
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    /// Which readers are in no row, and why.
    pub fn unfit_note(&self) -> Option<String> {
        let mut sentences = vec![];
        if !self.unfit.is_empty() {
            sentences.push(format!("Not for these files: {}.", names_of(&self.unfit)));
        }
        if self.is_of_table {
            sentences.push(
                "Only the table's own reader goes by its log. To see what a reader of the folder would get, start with --api read.parquet."
                    .to_owned(),
            );
        }
        if !self.without_filter.is_empty() {
            sentences.push("--where does not apply to RDD readers.".to_owned());
        }
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }
}

/// The readers that give one plan, or that fail alike.
pub struct ComparisonRow {
    pub readers: Vec<Reader>,
    /// That of the first reader.
    pub brief: ReaderBrief,
    cores: i64,
    partitions_hash: Option<u64>,
}

impl ComparisonRow {
    /// `read.text, csv, json`.
    pub fn label(&self) -> String {
        names_of(&self.readers)
    }

    /// `None` where there is no plan.
    pub fn cell(&self, column: ReaderColumn) -> Option<String> {
        let figures = self.brief.figures.as_ref().ok()?;
        let stats = &figures.stats;
        let left_out = figures.left_out;
        Some(match column {
            ReaderColumn::Partitions if self.brief.job_failure().is_some() => {
                format!("! {}", grouped(stats.count as u64))
            }
            ReaderColumn::Partitions => grouped(stats.count as u64),
            ReaderColumn::Files => grouped(figures.read.files),
            ReaderColumn::Bytes => size(figures.read.bytes),
            ReaderColumn::LeftOut if left_out.files == 0 => "0".to_owned(),
            ReaderColumn::LeftOut => {
                format!("{} ({})", grouped(left_out.files), size(left_out.bytes))
            }
            ReaderColumn::Largest => size(stats.max),
            ReaderColumn::Skew => figures.evenness.cell(),
            ReaderColumn::Waves => grouped(stats.waves(self.cores)),
        })
    }

    fn says_the_same(&self, other: &Self) -> bool {
        let has_same_cell = |&column: &ReaderColumn| self.cell(column) == other.cell(column);
        self.partitions_hash == other.partitions_hash
            && self.brief.figures.as_ref().err() == other.brief.figures.as_ref().err()
            && self.brief.qualifiers() == other.brief.qualifiers()
            && ReaderColumn::VARIANTS.iter().all(has_same_cell)
    }
}

/// The figures that follow the readers' names.
#[derive(Clone, Copy, Debug, PartialEq, VariantArray)]
pub enum ReaderColumn {
    Partitions,
    Files,
    Bytes,
    LeftOut,
    Largest,
    Skew,
    Waves,
}

impl ReaderColumn {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Partitions => "partitions",
            Self::Files => "files",
            Self::Bytes => "bytes",
            Self::LeftOut => "left out",
            Self::Largest => "largest",
            Self::Skew => "skew",
            Self::Waves => "waves",
        }
    }
}

/// Equal for plans whose partitions hold the same chunks in the same order.
fn hash_of(plan: &Plan) -> u64 {
    let mut hasher = DefaultHasher::new();
    for partition in 0..plan.partition_count() {
        plan.chunks(partition).len().hash(&mut hasher);
        for chunk in plan.chunks(partition) {
            plan.file(chunk).hash(&mut hasher);
            chunk.offset.hash(&mut hasher);
            chunk.length.hash(&mut hasher);
        }
    }
    hasher.finish()
}

/// Only the first DataFrame reader keeps its `read.`.
fn names_of(readers: &[Reader]) -> String {
    let mut names = vec![];
    let mut follows_dataframe = false;
    for reader in readers {
        match reader.format() {
            Some(format) if follows_dataframe => names.push(format),
            _ => names.push(reader.name()),
        }
        follows_dataframe = reader.is_dataframe();
    }
    names.join(", ")
}
