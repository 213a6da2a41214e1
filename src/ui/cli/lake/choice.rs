//! Decides whether what the user named is a lake or one dataset.

use std::sync::Arc;

use anyhow::{Context, Result};

use crate::answer::lake::{LakeLimits, LakeQuestion};
use crate::input::lake::Lake;
use crate::input::rows::CountMode;
use crate::input::{OpenInput, ReplicasWanted, Source, StatisticsWanted};
use crate::spark::settings::Key;
use crate::ui::cli::event_log::{Given, check_names_no_log};
use crate::ui::cli::progress::resolve_with_progress;
use crate::ui::cli::question_args::QuestionArgs;

/// Whoever sets one of these means to read the folder as a whole.
const KEYS_OF_ONE_READ: [Key; 4] = [
    Key::Recursive,
    Key::IgnoreSubfolders,
    Key::RecursiveLookup,
    Key::BasePath,
];

pub enum Subject {
    Lake(Box<OpenLake>),
    Dataset(OpenInput, Source),
}

pub struct OpenLake {
    /// The path or the database, as the user gave it.
    pub title: String,
    pub lake: Arc<Lake>,
    pub question: LakeQuestion,
    pub limits: LakeLimits,
}

impl Subject {
    /// `own_flag` is one of the command's own that asks about a single read, if any was given.
    pub fn of(
        args: &QuestionArgs,
        given: &Given,
        statistics: StatisticsWanted,
        own_flag: Option<&str>,
    ) -> Result<Self> {
        let settings = &given.settings;
        let flag_of_one_read = own_flag.or_else(|| flag_of_one_read(given));
        if let Some(flag) = flag_of_one_read {
            args.lake.check_is_not_asked_beside(flag)?;
        }
        let question = LakeQuestion {
            settings: settings.clone(),
            thresholds: args.thresholds(),
            count_mode: given.count_mode,
        };
        let mut options = given.input.stores.options();
        if !question.needs_plans() {
            options.replicas = ReplicasWanted::If(|_, _, _| false);
        }
        let found = |title, lake| {
            let limits = LakeLimits {
                thresholds: question.thresholds,
                include_total: !args.lake.is_asked(),
            };
            Ok(Self::Lake(Box::new(OpenLake {
                title,
                lake: Arc::new(lake),
                question,
                limits,
            })))
        };
        if let Some(database) = &args.lake.database {
            return found(
                database.clone(),
                Lake::in_database(database, settings, options),
            );
        }
        check_names_no_log(&given.input, !given.readers.is_empty())?;
        let input = given.open(statistics)?;
        if args.lake.is_asked() {
            let lake = Lake::in_folder(input.files(), settings, options);
            return found(
                given.input.title(),
                lake.context("--datasets takes one folder or bucket")?,
            );
        }
        let reads_as_a_whole = flag_of_one_read.is_some()
            || given.count_mode == CountMode::Everything
            || settings
                .given_keys()
                .any(|key| KEYS_OF_ONE_READ.contains(&key));
        let lake = Lake::in_folder(input.files(), settings, options).filter(|_| !reads_as_a_whole);
        // On a store each question is a wait, so both are asked at once. A table is never a lake.
        let (source, lake) = std::thread::scope(|scope| {
            let lake = scope.spawn(|| lake.filter(Lake::holds_many_datasets));
            (
                resolve_with_progress(&input),
                lake.join().expect("a glance does not panic"),
            )
        });
        match (source?, lake) {
            (Source::Folder(_) | Source::Remote(_), Some(lake)) => found(given.input.title(), lake),
            (source, _) => Ok(Self::Dataset(input, source)),
        }
    }
}

fn flag_of_one_read(given: &Given) -> Option<&'static str> {
    let settings = &given.settings;
    let travels = Key::TIME_TRAVEL
        .into_iter()
        .any(|key| settings.text(key).is_some());
    let flags = [
        ("--api", !given.readers.is_empty()),
        ("--where", settings.clause.is_some()),
        ("--partition-by", settings.partition_by.is_some()),
        ("time travel", travels),
    ];
    flags
        .into_iter()
        .find_map(|(flag, is_given)| is_given.then_some(flag))
}
