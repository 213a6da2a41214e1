//! `splitscope plan`.

use std::io::{self, Write};

use anyhow::{Result, bail, ensure};

use super::args::{PlanArgs, PlanFormat, Show};
use super::event_log::Start;
use super::exit::{Exit, complain};
use super::lake::{self, Subject};
use super::problems::Problems;
use super::progress::while_counting;
use crate::answer::analysis::{
    Analysis, Analyzer, CompactionCode, OtherFormats, Qualifier, ReaderBrief, ReaderChoice,
    ReaderComparison, ReaderResult, StageTime, compare,
};
use crate::answer::job::{CheckedScan, Files};
use crate::answer::small_files::{CompactionPreview, Diagnosis};
use crate::input::StatisticsWanted;
use crate::input::rows::{CountMode, FileRows, RowCounter, RowsUnknown};
use crate::spark::settings::{Reader, Settings};
use crate::support::cancel::Cancel;
use crate::support::clock;
use crate::support::output::is_stdout_terminal;
use crate::ui::report::prometheus::{self, Metrics, ScanState};
use crate::ui::report::{self, Form, Page, PlanReport, ReportDetail, SmallFileReport};

pub fn run(args: &PlanArgs, out: &mut impl Write) -> Result<Exit> {
    let question = &args.question;
    ensure!(
        !args.summary || args.format != PlanFormat::Csv,
        "CSV holds only the partitions, so --summary would leave nothing"
    );
    let has_room_for_write = args.format == PlanFormat::Json
        || (args.format.is_for_people() && !question.compares_all());
    ensure!(
        args.write.partition_by.is_none() || has_room_for_write,
        "the forecast of --partition-by is printed only as JSON, or as text or Markdown without --api all"
    );
    let given = args.write.added_to(question.given(args.rows.count_mode())?);
    let Start { given, files, scan } = if args.event_log.is_given() {
        question.lake.check_is_not_asked_beside("--event-log")?;
        args.event_log.start(given)?
    } else {
        let shows_a_plan = args.show.iter().any(|&what| what != Show::SmallFiles);
        let flag = shows_a_plan.then_some("--show partitions, chunks or log");
        match Subject::of(question, &given, statistics_wanted(args), flag)? {
            Subject::Lake(open) => return lake::plan(args, &open, out),
            Subject::Dataset(_, source) => Start::of(given, source)?,
        }
    };
    let Files { source, tree } = files;
    let settings = given.settings;
    let choice = ReaderChoice::of(&given.readers, &tree, &settings);
    let analyzer = Analyzer::new(tree, RowCounter::new(&source, args.rows.count_mode()));
    let plans = while_counting(&source, &analyzer.counter, &choice.readers, || {
        Plans::make(args, &analyzer, &choice.readers, &settings)
    });
    let analysis = &plans.analysis;
    let briefs = plans.briefs();

    if args.rows.count_mode() == CountMode::Everything {
        check_all_was_read(analysis)?;
    }

    let mut small_files = None;
    if args.show.contains(&Show::SmallFiles) {
        let reader = first_that_applies(&choice.readers, &settings);
        small_files = Some(survey_small_files(&analyzer, analysis, reader)?);
    }
    let now = clock::now();
    let report = PlanReport {
        title: &given.input.title(),
        scan: scan.as_deref(),
        times: scan
            .as_ref()
            .map_or(vec![], |scan| stage_times(scan, &analyzer, analysis)),
        requests: source.requests(),
        choice: &choice,
        analysis,
        comparison: plans.comparison.as_ref(),
        limits: &question.thresholds().check_briefs(&briefs, analysis, now),
        count_mode: args.rows.count_mode(),
        small_files,
        details: details(args),
    };
    let exit = write(&report, &problems(&report, &briefs), args.format, now, out)?;
    // The process ends next, which frees a large plan faster than dropping it.
    std::mem::forget(plans);
    std::mem::forget(analyzer);
    Ok(exit)
}

fn write(
    report: &PlanReport,
    problems: &Problems,
    format: PlanFormat,
    now: u32,
    out: &mut impl Write,
) -> io::Result<Exit> {
    let fill = |page: &mut Page| report::text::write(report, page);
    let written = match format {
        PlanFormat::Text => return problems.end_with_page(Form::Plain, out, fill),
        PlanFormat::Markdown => return problems.end_with_page(Form::Markdown, out, fill),
        PlanFormat::Json => report::json::write(report, out),
        PlanFormat::Csv => {
            let written = report::csv::write(report, is_stdout_terminal(), out);
            let written = written.and_then(|()| out.flush());
            say_what_csv_cannot(report);
            written
        }
        PlanFormat::Prometheus => prometheus::write(&metrics_of(report, now), out),
    };
    problems.end_after(written, out)
}

fn stage_times(
    scan: &CheckedScan,
    analyzer: &Analyzer,
    analysis: &Analysis,
) -> Vec<(Reader, StageTime)> {
    let time_of = |result: &ReaderResult| {
        let time = StageTime::with_compaction(
            &scan.check,
            &analyzer.planner,
            result.summary()?,
            &analysis.settings,
            &Cancel::default(),
        );
        Some((result.reader, time))
    };
    analysis.results().iter().filter_map(time_of).collect()
}

fn metrics_of<'a>(report: &PlanReport<'a>, now: u32) -> Metrics<'a> {
    let is_complete = report.analysis.counts.unread_folders == 0;
    Metrics {
        title: report.title,
        analysis: report.analysis,
        limits: report.limits,
        scan: ScanState {
            is_stale: false,
            last_good: is_complete.then_some(now),
        },
        now,
    }
}

fn statistics_wanted(args: &PlanArgs) -> StatisticsWanted {
    let asks_about_all_files = args.show.contains(&Show::SmallFiles)
        || args.format == PlanFormat::Prometheus
        || args.question.thresholds().limits_files();
    if asks_about_all_files {
        StatisticsWanted::ForTheClause
    } else {
        StatisticsWanted::ForThePlanAlone
    }
}

fn details(args: &PlanArgs) -> ReportDetail {
    let chunks = args.show.contains(&Show::Chunks);
    ReportDetail {
        is_summary: args.summary,
        partitions: chunks || args.show.contains(&Show::Partitions),
        chunks,
        log: args.show.contains(&Show::Log),
    }
}

struct Plans {
    analysis: Analysis,
    /// With `--api all`.
    comparison: Option<ReaderComparison>,
}

impl Plans {
    fn make(args: &PlanArgs, analyzer: &Analyzer, readers: &[Reader], settings: &Settings) -> Self {
        let cancel = &Cancel::default();
        if !args.question.compares_all() {
            return Self {
                analysis: analyzer.analyze(readers, settings, cancel),
                comparison: None,
            };
        }
        let details = details(args);
        let prints_partitions = !args.format.is_for_people()
            || args.rows.count_mode() == CountMode::Everything
            || details.partitions
            || details.log;
        if !prints_partitions {
            return Self {
                analysis: analyzer.analyze(&[], settings, cancel),
                comparison: Some(compare(analyzer, settings, OtherFormats::Plan, cancel)),
            };
        }
        let mut analysis = analyzer.analyze_all(settings, cancel);
        let comparison = Some(ReaderComparison::of(&mut analysis));
        Self {
            analysis,
            comparison,
        }
    }

    fn briefs(&self) -> Vec<ReaderBrief> {
        match &self.comparison {
            Some(comparison) => comparison.briefs.clone(),
            None => self
                .analysis
                .results()
                .iter()
                .map(ReaderBrief::of)
                .collect(),
        }
    }
}

/// Whoever asks for every row to be counted gets an error for a file that cannot be read.
fn check_all_was_read(analysis: &Analysis) -> Result<()> {
    for result in analysis.results() {
        let Some(summary) = result.summary() else {
            continue;
        };
        if let Err(RowsUnknown::Unreadable(error)) = &summary.rows {
            bail!("{error}");
        }
        let Some(index) = &summary.row_index else {
            continue;
        };
        for &input in &index.without_groups {
            if let FileRows::Unreadable(error) = index.file(input) {
                let path = analysis.tree.full_path(summary.plan.inputs.files[input]);
                bail!("cannot read {path}: {error}");
            }
        }
    }
    Ok(())
}

/// Under `--api all` with a `where` clause, the RDD readers come first and have no plan.
fn first_that_applies(readers: &[Reader], settings: &Settings) -> Reader {
    let applies = |reader: &Reader| settings.clause.is_none() || reader.is_dataframe();
    readers.iter().copied().find(applies).unwrap_or(readers[0])
}

fn survey_small_files(
    analyzer: &Analyzer,
    analysis: &Analysis,
    reader: Reader,
) -> Result<SmallFileReport> {
    let counts = analysis.counts.clone();
    let compaction = CompactionPreview::of(
        &analyzer.planner,
        reader,
        &analysis.settings,
        counts.ranked_folders(),
        &Cancel::default(),
    )?;
    let code = CompactionCode::of(&analysis.tree, &analysis.settings, &compaction);
    Ok(SmallFileReport {
        counts,
        diagnosis: Diagnosis::of(&analysis.tree, &analysis.settings),
        compaction,
        code,
    })
}

/// A table of partitions has no place for what they rest on, so that goes to standard error.
fn say_what_csv_cannot(report: &PlanReport) {
    if let Some(scan) = report.scan {
        complain(&scan.check.sentences().join(" "));
    }
    if let Some(note) = report.choice.note() {
        complain(&note);
    }
    let assumptions = report.analysis.assumptions();
    if !assumptions.is_empty() {
        complain(&format!("assumed: {}", assumptions.join(", ")));
    }
    for result in report.analysis.results() {
        let Some(summary) = result.summary() else {
            continue;
        };
        let mut notes: Vec<String> = summary.qualifiers.iter().map(Qualifier::full).collect();
        notes.extend(summary.filter_notes());
        if summary.rows.as_ref().is_ok_and(|rows| rows.is_upper_bound) {
            notes.push(
                "The records are counted before the filter, so each is an upper bound.".to_owned(),
            );
        }
        notes.extend(report.unknown_rows_note(summary));
        notes.extend(
            report
                .time_of(result.reader)
                .into_iter()
                .flat_map(StageTime::sentences),
        );
        for note in notes {
            complain(&format!("{}: {note}", result.headline()));
        }
    }
}

fn problems(report: &PlanReport, briefs: &[ReaderBrief]) -> Problems {
    // Under `all`, some readers are always for another format, and nobody means to run those.
    let unfit = report.comparison.map_or(&[][..], |all| &all.unfit);
    let without_filter = report.comparison.map_or(&[][..], |all| &all.without_filter);
    let mut problems = Problems::default();
    for brief in briefs {
        if without_filter.contains(&brief.reader) {
            continue;
        }
        if let Err(no_plan) = &brief.figures {
            problems.add_no_plan(brief.reader, no_plan);
        } else if let Some(finding) = brief.job_failure()
            && !unfit.contains(&brief.reader)
        {
            problems.add_job_failure(brief.reader, finding);
        }
    }
    problems.add_limits(report.limits.iter().filter(|check| {
        let is_unfit = check.reader.is_some_and(|reader| unfit.contains(&reader));
        check.is_exceeded() || !is_unfit
    }));
    problems
}
