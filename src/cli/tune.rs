//! `splitscope tune`.

use std::io::Write;
use std::sync::Arc;

use anyhow::Result;

use super::args::{Format, Tune};
use super::{Status, complain};
use crate::cancel::Cancel;
use crate::plan::NoPlan;
use crate::report::tune::Tuning;
use crate::source::Progress;
use crate::summary::{Analyzer, ReaderResult};
use crate::tune::{SparkCall, Sweep, advise};

pub fn run(args: &Tune, out: &mut impl Write) -> Result<Status> {
    let (reader, settings, cancel) = (args.api, args.settings.settings()?, &Cancel::default());
    let analyzer = Analyzer::new(Arc::new(args.input.source()?.load(&Progress::default())?));
    let (planner, tree, goal) = (
        &analyzer.planner,
        analyzer.tree(),
        args.partitions.or(args.size),
    );
    let fail = |failure: &NoPlan| {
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
    let ReaderResult {
        result, findings, ..
    } = analyzer.outcome(reader, advised, cancel);
    let call = match result {
        Ok(planned) => SparkCall::of(tree, advised, &planned.plan),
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
    let now = &analyzer.outcome(reader, &settings, cancel);
    let tuning = Tuning {
        title: &args.input.title(),
        tree,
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
