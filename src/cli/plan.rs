//! `splitscope plan`.

use std::io::{IsTerminal, Write, stdout};
use std::sync::Arc;

use anyhow::Result;

use super::args::{Plan, PlanFormat, Show};
use super::{Status, complain, unless_closed_pipe};
use crate::cancel::Cancel;
use crate::monitor::{Census, Compaction};
use crate::report::{self, Records, Report};
use crate::source::{Progress, records};
use crate::summary::{Analysis, Analyzer, ReaderResult};

pub fn run(args: &Plan, out: &mut impl Write) -> Result<Status> {
    let (question, cancel) = (&args.question, &Cancel::default());
    let (settings, readers) = (question.settings()?, question.readers());
    let analyzer = Analyzer::new(Arc::new(
        question.input.source()?.load(&Progress::default())?,
    ));
    let analysis = analyzer.analyze(&readers, &settings, cancel);
    let breaches = question.thresholds().breaches(&analysis, &readers);
    let records = analysis
        .outcomes
        .iter()
        .filter(|_| args.records)
        .map(|outcome| count_records(&analysis, outcome))
        .collect::<Result<Vec<_>>>()?;
    let small_files = args.show.contains(&Show::SmallFiles).then(|| {
        let census = Census::take(&analysis.tree, analysis.small_size(), crate::clock::now());
        Compaction::preview(
            &analyzer.planner,
            readers[0],
            &settings,
            census.ranked_folders(),
            cancel,
        )
        .map(|compaction| (census, compaction))
    });
    let report = Report {
        title: &question.input.title(),
        analysis: &analysis,
        breaches: &breaches,
        records: &records,
        small_files: small_files.transpose()?,
        shows_partitions: args.show.contains(&Show::Partitions)
            || args.show.contains(&Show::Chunks),
        shows_chunks: args.show.contains(&Show::Chunks),
        shows_log: args.show.contains(&Show::Log),
    };
    let written = match args.format {
        PlanFormat::Text => report::text::write(&report, out),
        PlanFormat::Json => report::json::write(&report, out),
        PlanFormat::Csv => report::csv::write(&report, stdout().is_terminal(), out),
    };
    unless_closed_pipe(written.and_then(|()| out.flush()))?;

    // A person at a terminal has just read these in the text; a log or a pipe has not.
    if args.format != PlanFormat::Text || !stdout().is_terminal() {
        analysis
            .failures()
            .for_each(|(reader, failure)| complain(&failure.sentence(reader)));
        breaches.iter().for_each(|breach| complain(&breach.message));
    }
    let failures = analysis.failures().map(|(_, failure)| Status::of(failure));
    let status = failures
        .chain(breaches.first().map(|_| Status::LimitExceeded))
        .max()
        .unwrap_or(Status::Fine);
    // The process ends next, which frees a large plan faster than dropping it.
    std::mem::forget((analysis, analyzer));
    Ok(status)
}

fn count_records(analysis: &Analysis, outcome: &ReaderResult) -> Result<Records> {
    Ok(
        match (
            records::why_unknown(&analysis.tree, outcome.reader, &analysis.settings),
            outcome.planned(),
        ) {
            (Some(why), _) => Err(why),
            (None, None) => Err("there is no plan"),
            (None, Some(planned)) => Ok(records::count(
                &analysis.tree,
                &planned.plan,
                &Progress::default(),
                &Cancel::default(),
            )?),
        },
    )
}
