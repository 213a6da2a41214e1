//! `splitscope PATH`.

use std::io::{IsTerminal, Write, stdout};
use strum::VariantArray;

use anyhow::Result;

use super::args::{Explore, Plan, PlanFormat, ThemeName};
use super::{Status, plan};
use crate::settings::Reader;
use crate::text::shell_word;
use crate::tui::{self, LastState, Launch, Theme};

pub fn run(args: &Explore, out: &mut impl Write) -> Result<Status> {
    let question = &args.question;
    question.input.check_is_no_command()?;
    if !stdout().is_terminal() || std::env::var_os("TERM").is_some_and(|term| term == "dumb") {
        return plan::run(
            &Plan {
                format: PlanFormat::Text,
                show: vec![],
                records: args.records,
                question: question.clone(),
            },
            out,
        );
    }
    let theme = match args.theme {
        _ if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) => Theme::NONE,
        ThemeName::Auto => Theme::AUTO,
        ThemeName::Dark => Theme::DARK,
        ThemeName::Light => Theme::LIGHT,
        ThemeName::None => Theme::NONE,
    };
    let parting = tui::explore(Launch {
        title: question.input.title(),
        source: question.input.source()?,
        settings: question.settings()?,
        reader: question.readers()[0],
        compares: question.readers().len() == Reader::VARIANTS.len(),
        thresholds: question.thresholds(),
        counts_records: args.records,
        poll: args.poll,
        theme,
        uses_mouse: !args.no_mouse,
    })?;
    let written = write_parting(args, &parting, out);
    match parting.signal {
        // After a hang-up there is no terminal to write to.
        Some(signal) => Ok(Status::Signal(signal as u8)),
        None => Ok(written.map(|()| Status::Fine)?),
    }
}

fn write_parting(args: &Explore, parting: &LastState, out: &mut impl Write) -> std::io::Result<()> {
    if let Some(analysis) = &parting.analysis {
        let is_simulated = analysis.is_simulated();
        let headlines = analysis
            .outcomes
            .iter()
            .map(|outcome| outcome.headline())
            .chain(is_simulated.then(|| "simulated cluster".to_owned()));
        writeln!(out, "{}", headlines.collect::<Vec<_>>().join(" · "))?;
    }
    let mut words = [
        args.question.input.arguments(),
        crate::settings::to_arguments(&parting.settings),
        args.question.thresholds().arguments(),
    ]
    .concat();
    if parting.readers != Reader::HEADLINE {
        words.extend([
            "--api".to_owned(),
            parting
                .readers
                .iter()
                .map(|reader| reader.name())
                .collect::<Vec<_>>()
                .join(","),
        ]);
    }
    writeln!(
        out,
        "splitscope plan {}",
        words
            .iter()
            .map(|word| shell_word(word))
            .collect::<Vec<_>>()
            .join(" ")
    )?;
    out.flush()
}
