//! `splitscope tune`.

use std::io::Write;

use anyhow::{Result, bail, ensure};

use super::args::{TuneArgs, TuneFormat};
use super::event_log::{Given, Start};
use super::exit::{Exit, complain};
use super::problems::Problems;
use crate::answer::analysis::{Analyzer, ReaderChoice, ReaderResult, StageTime};
use crate::answer::job::Files;
use crate::answer::tune::{Advice, Fastest, SparkCall, Sweep, Tuner, estimates_along};
use crate::input::rows::RowCounter;
use crate::spark::plan::NoPlan;
use crate::spark::settings::{Key, Reader, Settings, Unit};
use crate::support::cancel::Cancel;
use crate::ui::report::tune::{TuneOutcome, TuneReport, TuneTimes};
use crate::ui::report::{Form, Page};

pub fn run(args: &TuneArgs, out: &mut impl Write) -> Result<Exit> {
    let Start { given, files, scan } = args.event_log.start(Given {
        input: args.input.clone(),
        settings: args.settings.settings()?,
        has_spark_version: args.settings.spark_version.is_some(),
        readers: Vec::from_iter(args.reader),
        count_mode: args.rows.count_mode(),
    })?;
    let Files { source, tree } = files;
    let settings = given.settings;
    if let Some(key) = args.sweep {
        check_can_sweep(key, &settings)?;
    }
    let choice = ReaderChoice::of(&given.readers, &tree, &settings);
    let reader = choice.readers[0];
    let analyzer = Analyzer::new(tree, RowCounter::new(&source, args.rows.count_mode()));
    let cancel = &Cancel::default();

    let now = analyzer.result_of(reader, &settings, cancel);
    let plan_now = now.result.as_ref().map(|summary| &summary.plan);
    // No setting lets an RDD take a clause.
    if let Err(no_plan) = plan_now
        && reader.is_rdd()
        && settings.clause.is_some()
    {
        return Ok(give_up(reader, no_plan));
    }
    let rows_now = now.summary().and_then(|summary| summary.rows.as_ref().ok());
    let tuner = Tuner::new(&analyzer.planner, reader, &settings, plan_now, cancel)
        .counting(&analyzer.counter, rows_now);
    let goal = args.partitions.or(args.size).or(args.rows_each);
    let timing = scan
        .as_ref()
        .and_then(|scan| scan.check.timing.as_ref().ok());
    let fastest = match (timing, plan_now, goal, args.sweep) {
        (Some(timing), Ok(plan), None, None) => Fastest::find(&tuner, plan, timing),
        _ => None,
    };
    let outcome = match (goal, &fastest, plan_now) {
        (_, Some(Fastest::Advice(advice)), _) => Ok(TuneOutcome::Advice(advice.clone())),
        (Some(goal), ..) => Advice::find(&tuner, goal)
            .map(Box::new)
            .map(TuneOutcome::Advice),
        (None, _, Ok(_)) => Ok(TuneOutcome::Sweep(match args.sweep {
            Some(key) => Sweep::of(&tuner, key),
            None => Sweep::of_default_key(&tuner),
        })),
        (None, _, Err(no_plan)) => Err(no_plan.clone()),
    };
    let outcome = match outcome {
        Ok(outcome) => outcome,
        // The reader has a plan, so the fault lies with the target.
        Err(no_plan) if plan_now.is_ok() && args.rows_each.is_some() => {
            bail!("{}", no_plan.cause_and_remedy())
        }
        Err(no_plan) => return Ok(give_up(reader, &no_plan)),
    };

    let mut tuned_settings = &settings;
    let mut changed = None;
    if let TuneOutcome::Advice(advice) = &outcome
        && !advice.changes.is_empty()
    {
        tuned_settings = &advice.settings;
        changed = Some(analyzer.result_of(advice.reader, tuned_settings, cancel));
    }
    let after = changed.as_ref().unwrap_or(&now);
    let call = match &after.result {
        Ok(summary) => SparkCall::of(analyzer.tree(), tuned_settings, &summary.plan),
        Err(no_plan) => return Ok(give_up(reader, no_plan)),
    };

    let time_of = |result: &ReaderResult, settings| {
        Some(StageTime::of(
            &scan.as_ref()?.check,
            &analyzer.planner,
            result.summary()?,
            settings,
        ))
    };
    let times = TuneTimes {
        now: time_of(&now, &settings),
        after: time_of(after, tuned_settings).and_then(|time| time.estimate.ok()),
        along_sweep: match (&outcome, timing) {
            (TuneOutcome::Sweep(sweep), Some(timing)) => estimates_along(sweep, &tuner, timing),
            _ => vec![],
        },
        fastest,
    };
    let report = TuneReport {
        times,
        title: &given.input.title(),
        scan: scan.as_deref(),
        requests: source.requests(),
        tree: analyzer.tree(),
        settings: &settings,
        choice: &choice,
        now: &now,
        outcome: &outcome,
        after,
        call: &call,
        languages: &args.code,
    };
    write(&report, args.format, out)
}

fn write(report: &TuneReport, format: TuneFormat, out: &mut impl Write) -> Result<Exit> {
    let mut problems = Problems::default();
    if let Some(finding) = report.after.job_failure() {
        problems.add_job_failure(report.after.reader, finding);
    }
    let fill = |page: &mut Page| report.write_page(page);
    Ok(match format {
        TuneFormat::Text => problems.end_with_page(Form::Plain, out, fill)?,
        TuneFormat::Markdown => problems.end_with_page(Form::Markdown, out, fill)?,
        TuneFormat::Json => problems.end_after(report.write_json(out), out)?,
    })
}

fn check_can_sweep(key: Key, settings: &Settings) -> Result<()> {
    let name = key.full_name();
    ensure!(
        key.spec().unit != Unit::Text,
        "{name} takes no number, so it cannot be swept"
    );
    ensure!(
        settings.release_has(key),
        "Spark {} has no {name}, which came with Spark {}",
        settings.version.name(),
        key.spec().first_version.name()
    );
    Ok(())
}

fn give_up(reader: Reader, no_plan: &NoPlan) -> Exit {
    complain(&no_plan.sentence(reader));
    Exit::of(no_plan)
}
