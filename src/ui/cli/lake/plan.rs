//! `splitscope plan` on a lake.

use std::io::Write;

use anyhow::Result;

use super::choice::OpenLake;
use crate::answer::lake::Survey;
use crate::input::Progress;
use crate::support::clock;
use crate::support::output::{is_stdout_terminal, with_status_line};
use crate::support::text::counted;
use crate::ui::cli::args::{PlanArgs, PlanFormat, Show};
use crate::ui::cli::exit::Exit;
use crate::ui::cli::problems::Problems;
use crate::ui::report::lake::{self, LakeReport};
use crate::ui::report::prometheus::ScanState;
use crate::ui::report::{Form, Page};

pub fn plan(args: &PlanArgs, open: &OpenLake, out: &mut impl Write) -> Result<Exit> {
    let survey = &survey_with_progress(open)?;
    let now = clock::now();
    let limits = &open.limits.check(survey, now);
    let report = &LakeReport {
        title: &open.title,
        survey,
        settings: &open.question.settings,
        limits,
        requests: open.lake.requests(),
        shows_small_files: args.show.contains(&Show::SmallFiles),
        now,
    };
    let mut problems = Problems::default();
    problems.add_limits(limits.iter());
    let fill = |page: &mut Page| lake::text::write(report, page);
    let written = match args.format {
        PlanFormat::Text => return Ok(problems.end_with_page(Form::Plain, out, fill)?),
        PlanFormat::Markdown => return Ok(problems.end_with_page(Form::Markdown, out, fill)?),
        PlanFormat::Json => lake::json::write(report, out),
        PlanFormat::Csv => lake::csv::write(report, is_stdout_terminal(), out),
        PlanFormat::Prometheus => {
            let scan = ScanState {
                is_stale: false,
                last_good: (survey.totals.unread_folders == 0).then_some(now),
            };
            lake::metrics::write(report, &open.lake.top().path, scan, out)
        }
    };
    Ok(problems.end_after(written, out)?)
}

fn survey_with_progress(open: &OpenLake) -> Result<Survey> {
    let datasets = Progress::default();
    let status = {
        let datasets = datasets.clone();
        let lake = open.lake.clone();
        move || {
            let mut counts = vec![counted(datasets.get(), "dataset")];
            counts.extend(lake.requests().map(|requests| counted(requests, "request")));
            let mut sentences = vec![format!("Reading: {}", counts.join(", "))];
            sentences.extend(lake.waiting());
            sentences.join(". ")
        }
    };
    let rounds = open.question.rounds(&open.lake);
    let read = with_status_line(status, || rounds.once(&datasets))?;
    Ok(Survey::of(read))
}
