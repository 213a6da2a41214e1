//! `splitscope tune`.

use std::io::Write;
use std::sync::Arc;

use anyhow::Result;

use super::args::{Format, Tune};
use super::{Status, complain};
use crate::cancel::Cancel;
use crate::plan::Failure;
use crate::report::tune::Tuning;
use crate::source::Progress;
use crate::summary::{Analyst, Outcome};
use crate::tune::{SparkCall, Sweep, advise};

pub fn run(args: &Tune, out: &mut impl Write) -> Result<Status> {
    let (reader, settings, cancel) = (args.api, args.settings.settings()?, &Cancel::default());
    let analyst = Analyst::new(Arc::new(args.input.source()?.load(&Progress::default())?));
    let (planner, dataset, goal) = (
        &analyst.planner,
        analyst.dataset(),
        args.partitions.or(args.size),
    );
    let fail = |failure: &Failure| {
        complain(&failure.sentence(reader));
        Ok(Status::of(failure))
    };
    let advice = match goal
        .map(|goal| advise(planner, reader, &settings, goal, cancel))
        .transpose()
    {
        Ok(advice) => advice,
        Err(failure) => return fail(&failure),
    };
    let advised = advice.as_ref().map_or(&settings, |advice| &advice.settings);
    let Outcome {
        result, findings, ..
    } = analyst.outcome(reader, advised, cancel);
    let call = match result {
        Ok(planned) => SparkCall::of(dataset, advised, &planned.plan),
        Err(failure) => return fail(&failure),
    };
    let sweep = goal.is_none().then(|| {
        Sweep::run(
            planner,
            reader,
            &settings,
            args.sweep.unwrap_or(reader.formula_keys()[0]),
            cancel,
        )
    });
    let now = &analyst.outcome(reader, &settings, cancel);
    let tuning = Tuning {
        title: &args.input.title(),
        dataset,
        settings: &settings,
        now,
        advice,
        sweep,
        call,
        findings,
    };
    match args.format {
        Format::Text => tuning.write_text(out)?,
        Format::Json => tuning.write_json(out)?,
    }
    Ok(Status::Fine)
}
