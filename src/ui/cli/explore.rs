//! `splitscope PATH`.

use std::env;
use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::args::{ExploreArgs, ThemeName, check_is_no_command};
use super::event_log::{self, Given, OpenLog, Start};
use super::exit::Exit;
use super::lake::{OpenLake, Subject};
use super::plan;
use super::repeated_settings::{RepeatedSettings, note_on_variables};
use crate::answer::analysis::ReaderResult;
use crate::input::lake::Place;
use crate::input::{OpenInput, Source, StatisticsWanted};
use crate::spark::files::escape_glob;
use crate::spark::settings::{Key, Reader};
use crate::support::output::is_stdout_terminal;
use crate::support::text::shell_word;
use crate::ui::tui::{self, JobLaunch, LakeLaunch, LastAnswer, Launch, OpenedScan, Opening, Theme};

/// With these, the demo's files go through all three of Hadoop's passes.
const LESSON_READER: Reader = Reader::WholeTextFiles;
const LESSON_MIN_PARTITIONS: i64 = 4;

pub fn run(args: &ExploreArgs, out: &mut impl Write) -> Result<Exit> {
    check_is_no_command(&args.question.input)?;
    let is_dumb = env::var_os("TERM").is_some_and(|term| term == "dumb");
    if is_dumb || !is_stdout_terminal() {
        return plan::run(&args.as_plan(), out);
    }
    let given = args.write.added_to(args.question.given(args.count_mode())?);
    if args.event_log.is_given() {
        args.question
            .lake
            .check_is_not_asked_beside("--event-log")?;
    }
    let answer = if let Some(log) = args.event_log.open(&given)? {
        tui::explore_job(job_launch(args, log)?)?
    } else {
        match Subject::of(&args.question, &given, StatisticsWanted::All, None)? {
            Subject::Lake(open) => tui::explore_lake(lake_launch(args, given, *open))?,
            Subject::Dataset(input, source) => tui::explore(launch(args, given, input, source))?,
        }
    };
    let written = match &answer.explored {
        Some(explored) => write_last_answer(args, explored, answer.dataset.as_ref(), out),
        None => Ok(()),
    };
    // After a hang-up there is no terminal to write to, and that is no error.
    if let Some(signal) = answer.signal {
        return Ok(Exit::Signal(signal));
    }
    written?;
    Ok(Exit::Fine)
}

/// It opens on the whole job, unless `--scan` names a scan.
fn job_launch(args: &ExploreArgs, mut log: OpenLog) -> Result<JobLaunch> {
    let first = args.event_log.scan;
    let first = first.map(|number| event_log::index_of(&log.job, number));
    let first = first.transpose()?;
    log.checker.may_ask_catalog = true;
    log.checker.opened.statistics = StatisticsWanted::All;
    let title = log.title.clone();
    let job = log.job.clone();
    let log = Mutex::new(log);
    let own_args = args.clone();
    let open = move |index| {
        let mut log = log.lock().expect("a panic ends the program");
        let Start { given, files, scan } = log.start(index)?;
        let input = given.open(StatisticsWanted::All)?;
        let source = input.resolve()?;
        Ok(OpenedScan {
            launch: launch(&own_args, given, input, source),
            tree: files.tree,
            scan: scan.expect("it was started from a scan"),
        })
    };
    Ok(JobLaunch {
        title,
        job,
        first,
        open: Arc::new(open),
        theme: theme(args.theme),
        uses_mouse: !args.no_mouse,
    })
}

fn lake_launch(args: &ExploreArgs, given: Given, open: OpenLake) -> LakeLaunch {
    let lake = open.lake.clone();
    let own_args = args.clone();
    let open_dataset = move |place: &Place| {
        let request = given.request(StatisticsWanted::All);
        let input = lake.open(place, &request, given.input.stores.options())?;
        let source = input.resolve()?;
        Ok(Launch {
            title: place.name.clone(),
            ..launch(&own_args, given.clone(), input, source)
        })
    };
    LakeLaunch {
        title: open.title,
        lake: open.lake,
        question: open.question,
        limits: open.limits,
        open: Arc::new(open_dataset),
        poll: args.poll,
        theme: theme(args.theme),
        uses_mouse: !args.no_mouse,
    }
}

fn launch(args: &ExploreArgs, given: Given, input: OpenInput, source: Source) -> Launch {
    let question = &args.question;
    let mut launch = Launch {
        title: given.input.title(),
        source,
        input,
        settings: given.settings,
        reader: None,
        opening: Opening::Files,
        thresholds: question.thresholds(),
        count_mode: args.count_mode(),
        poll: args.poll,
        theme: theme(args.theme),
        uses_mouse: !args.no_mouse,
    };
    if question.compares_all() {
        launch.opening = Opening::ReaderComparison;
        return launch;
    }
    launch.reader = given.readers.first().copied();
    if question.input.demo {
        open_on_lesson(&mut launch);
    }
    launch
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
    dataset: Option<&Place>,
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
    let mut input = match &answer.scan {
        Some(scan) => event_log::at(&args.question.input, &scan.check.setup.input),
        None => args.question.input.clone(),
    };
    match dataset {
        Some(place) if place.is_in_catalog() => input.table = Some(place.path.clone()),
        Some(place) => input.paths = vec![escape_glob(&place.path)],
        None => {}
    }
    let mut words = input.arguments();
    let repeated = RepeatedSettings::of(&answer.settings, answer.scan.is_some());
    if let Some(note) = repeated.note() {
        writeln!(out, "{note}")?;
    }
    let needs_a_server = words
        .iter()
        .any(|word| word.contains("://") || word == "--table");
    if needs_a_server && let Some(note) = note_on_variables() {
        writeln!(out, "{note}")?;
    }
    words.extend(repeated.words);
    words.extend(args.question.thresholds().arguments());
    if !answer.has_default_readers {
        let names: Vec<&str> = answer.readers.iter().map(|reader| reader.name()).collect();
        words.extend(["--api".to_owned(), names.join(",")]);
    }
    let quoted: Vec<String> = words.iter().map(|word| shell_word(word)).collect();
    writeln!(out, "splitscope plan {}", quoted.join(" "))?;
    out.flush()
}
