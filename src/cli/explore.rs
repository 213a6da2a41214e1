//! `splitscope PATH`.

use std::env;
use std::io::{self, IsTerminal, Write, stdout};

use anyhow::Result;

use super::args::{ExploreArgs, ThemeName, check_is_no_command};
use super::exit::Exit;
use super::plan;
use crate::settings::{Key, Reader, to_arguments};
use crate::source::StatisticsWanted;
use crate::summary::ReaderResult;
use crate::text::shell_word;
use crate::tui::{self, LastAnswer, Launch, Opening, Theme};

/// With these, the demo's files go through all three of Hadoop's passes.
const LESSON_READER: Reader = Reader::WholeTextFiles;
const LESSON_MIN_PARTITIONS: i64 = 4;

pub fn run(args: &ExploreArgs, out: &mut impl Write) -> Result<Exit> {
    check_is_no_command(&args.question.input)?;
    let is_dumb = env::var_os("TERM").is_some_and(|term| term == "dumb");
    if is_dumb || !stdout().is_terminal() {
        return plan::run(&args.as_plan(), out);
    }
    let answer = tui::explore(launch(args)?)?;
    let written = write_last_answer(args, &answer, out);
    // After a hang-up there is no terminal to write to, and that is no error.
    if let Some(signal) = answer.signal {
        return Ok(Exit::Signal(signal));
    }
    written?;
    Ok(Exit::Fine)
}

fn launch(args: &ExploreArgs) -> Result<Launch> {
    let question = &args.question;
    let settings = question.settings()?;
    let mut launch = Launch {
        title: question.input.title(),
        source: question.source(&settings, StatisticsWanted::All)?,
        settings,
        reader: None,
        opening: Opening::Files,
        thresholds: question.thresholds(),
        effort: args.effort(),
        poll: args.poll,
        theme: theme(args.theme),
        uses_mouse: !args.no_mouse,
    };
    if question.compares_all() {
        launch.opening = Opening::Comparison;
        return Ok(launch);
    }
    launch.reader = question.asked_readers().first().copied();
    if question.input.demo {
        open_on_lesson(&mut launch);
    }
    Ok(launch)
}

/// What the user gave stands.
fn open_on_lesson(launch: &mut Launch) {
    launch.opening = Opening::Lesson;
    let reader = *launch.reader.get_or_insert(LESSON_READER);
    if reader == LESSON_READER && launch.settings.get(Key::MinPartitions).is_none() {
        launch
            .settings
            .set_from_flag(Key::MinPartitions, LESSON_MIN_PARTITIONS);
    }
}

fn theme(name: ThemeName) -> Theme {
    if env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
        return Theme::NONE;
    }
    match name {
        ThemeName::Auto => Theme::AUTO,
        ThemeName::Dark => Theme::DARK,
        ThemeName::Light => Theme::LIGHT,
        ThemeName::None => Theme::NONE,
    }
}

/// The headline, and the command that gives it again.
fn write_last_answer(
    args: &ExploreArgs,
    answer: &LastAnswer,
    out: &mut impl Write,
) -> io::Result<()> {
    if let Some(analysis) = &answer.analysis {
        let results = answer
            .readers
            .iter()
            .filter_map(|&reader| analysis.result_of(reader));
        let mut parts: Vec<String> = results.map(ReaderResult::qualified_headline).collect();
        if analysis.is_simulated() {
            parts.push("simulated cluster".to_owned());
        }
        writeln!(out, "{}", parts.join(" · "))?;
    }
    let mut words = args.question.input.arguments();
    words.extend(to_arguments(&answer.settings));
    words.extend(args.question.thresholds().arguments());
    if !answer.has_default_readers {
        let names: Vec<&str> = answer.readers.iter().map(|reader| reader.name()).collect();
        words.extend(["--api".to_owned(), names.join(",")]);
    }
    let quoted: Vec<String> = words.iter().map(|word| shell_word(word)).collect();
    writeln!(out, "splitscope plan {}", quoted.join(" "))?;
    out.flush()
}
