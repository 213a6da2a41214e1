//! `splitscope scans`.

use std::io::Write;
use std::sync::Arc;
use std::thread::ScopedJoinHandle;

use anyhow::Result;

use super::args::{ScansArgs, ScansFormat};
use super::event_log;
use super::progress::load_with_progress;
use crate::answer::job::{self, CheckedScan, Checker, Job, OpenFiles};
use crate::input::Progress;
use crate::spark::settings::{Settings, SparkVersion};
use crate::support::output::{is_stdout_terminal, with_status_line};
use crate::support::text::{counted, grouped};
use crate::ui::report::scans::{ComparisonReport, Extent, ScansReport};
use crate::ui::report::{Form, Page};

/// As text, a streaming job's thousands of scans would bury the slow ones.
const SHOWN_SCANS: usize = 10;
/// How many folders or tables are listed at once. Each is whole in memory meanwhile.
const AT_ONCE_ON_A_STORE: usize = 16;

pub fn run(args: &ScansArgs, out: &mut impl Write) -> Result<()> {
    let mut given = Settings::new(SparkVersion::default(), 1);
    args.conf.apply_beside_event_log(&mut given)?;
    let options = args.stores.options();
    let job = Arc::new(event_log::read_job(&args.log, &given, options)?);
    if let Some(old_log) = &args.against {
        let old = event_log::read_job(old_log, &given, options)?;
        return write_changes(args, old_log, [&old, &job], out);
    }
    let is_for_people = matches!(args.format, ScansFormat::Text | ScansFormat::Markdown);
    let mut indexes: Vec<usize> = match args.scan {
        Some(number) => vec![event_log::index_of(&job, number)?],
        None if args.all || !is_for_people => (0..job.scans.len()).collect(),
        None => (0..job.scans.len().min(SHOWN_SCANS)).collect(),
    };
    indexes.sort_by_cached_key(|&index| Checker::order_of(&job.scans[index]));
    let mut scans = check_all(args, &given, &job, &indexes);
    scans.sort_by_key(|checked| checked.index);

    let report = ScansReport {
        title: &args.log,
        job: &job,
        steps: &job::steps_of(&job),
        scans: &scans,
        extent: match args.scan {
            Some(_) => Extent::Scans,
            None if args.all => Extent::All,
            None => Extent::Slowest,
        },
    };
    match args.format {
        ScansFormat::Text => report.write_page(&mut Page::new(Form::Plain, out))?,
        ScansFormat::Markdown => report.write_page(&mut Page::new(Form::Markdown, out))?,
        ScansFormat::Json => report.write_json(out)?,
        ScansFormat::Csv => report.write_csv(is_stdout_terminal(), out)?,
    }
    Ok(())
}

/// `indexes` are in [`Checker::order_of`].
fn check_all(
    args: &ScansArgs,
    given: &Settings,
    job: &Arc<Job>,
    indexes: &[usize],
) -> Vec<CheckedScan> {
    let have_same_files =
        |&one: &usize, &other: &usize| Checker::have_same_files(&job.scans[one], &job.scans[other]);
    let groups: Vec<&[usize]> = indexes.chunk_by(have_same_files).collect();
    let waits_for_stores = args.all && job.scans.iter().any(|scan| scan.paths.are_remote());
    if !waits_for_stores || groups.len() < 2 {
        let mut checker = new_checker(args, given);
        checker.opened.list = load_with_progress;
        return indexes
            .iter()
            .map(|&index| check(&mut checker, job, index))
            .collect();
    }

    let progress = Progress::default();
    let check_groups = |groups: &[&[usize]]| -> Vec<CheckedScan> {
        let mut checker = new_checker(args, given);
        let scans = groups
            .concat()
            .into_iter()
            .map(|index| check(&mut checker, job, index));
        scans.inspect(|_| _ = progress.add(1)).collect()
    };
    let status = {
        let progress = progress.clone();
        let all = counted(indexes.len() as u64, "scan");
        move || {
            format!(
                "Listing the files of {all}: {} done",
                grouped(progress.get())
            )
        }
    };
    with_status_line(status, || {
        std::thread::scope(|scope| {
            let shares = groups.chunks(groups.len().div_ceil(AT_ONCE_ON_A_STORE));
            let threads: Vec<_> = shares
                .map(|share| scope.spawn(|| check_groups(share)))
                .collect();
            let results = threads.into_iter().map(ScopedJoinHandle::join);
            results
                .flat_map(|scans| scans.expect("checking does not panic"))
                .collect()
        })
    })
}

fn new_checker(args: &ScansArgs, given: &Settings) -> Checker {
    let options = args.stores.options();
    let open: OpenFiles = Box::new(move |input, request| input.open(request, options)?.resolve());
    let mut checker = Checker::new(open, given, args.rows.count_mode(), false);
    checker.may_ask_catalog = args.all || args.scan.is_some();
    checker
}

fn check(checker: &mut Checker, job: &Arc<Job>, index: usize) -> CheckedScan {
    let scan = &job.scans[index];
    let check = if checker.would_go_remote(scan) && !checker.may_ask_catalog {
        let number = scan.number;
        let reason =
            format!("Its store was not contacted. --scan {number} or --all lists the files there.");
        checker.skip(scan, &reason)
    } else {
        checker.check(scan)
    };
    let job = job.clone();
    CheckedScan { job, index, check }
}

/// The two logs say it all, so no file is listed.
fn write_changes(
    args: &ScansArgs,
    old_log: &str,
    jobs: [&Job; 2],
    out: &mut impl Write,
) -> Result<()> {
    let [old, new] = jobs.map(job::steps_of);
    let report = ComparisonReport {
        titles: [old_log, &args.log],
        jobs,
        changes: &job::changes(&old, &new),
        shows_all: args.all,
    };
    match args.format {
        ScansFormat::Text => report.write_page(&mut Page::new(Form::Plain, out))?,
        ScansFormat::Markdown => report.write_page(&mut Page::new(Form::Markdown, out))?,
        ScansFormat::Json => report.write_json(out)?,
        ScansFormat::Csv => report.write_csv(is_stdout_terminal(), out)?,
    }
    Ok(())
}
