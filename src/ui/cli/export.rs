//! `splitscope export`.

use std::io::Write;

use anyhow::Result;

use super::args::ExportArgs;
use super::event_log::check_names_no_log;
use super::progress::{load_with_progress, resolve_with_progress};
use crate::input::listings::export;
use crate::input::{ReplicasWanted, SourceRequest, StatisticsWanted, StoreOptions};
use crate::spark::settings::{Settings, SparkVersion};

pub fn run(args: &ExportArgs, out: &mut impl Write) -> Result<()> {
    check_names_no_log(&args.input, args.reader.is_some())?;
    args.check_has_no_clause()?;
    let mut settings = Settings::new(SparkVersion::default(), 1);
    args.conf.apply(&mut settings)?;
    let request = SourceRequest {
        settings: &settings,
        readers: args.reader.as_slice(),
        statistics: StatisticsWanted::All,
    };
    // Any reader may be planned on the export.
    let options = StoreOptions {
        replicas: ReplicasWanted::Always,
        ..args.input.stores.options()
    };
    let input = args.input.open_with(&request, options)?;
    let source = resolve_with_progress(&input)?;
    export::write(&load_with_progress(&source)?, out)?;
    Ok(())
}
