//! Keys and options that are not in splitscope's table. Their values can be secrets, so no finding shows one.

use super::finding::{Finding, FindingKind, Severity};
use super::key_spelling::{nearest_conf_key, nearest_option};
use crate::input::tables::{self, TableFormat};
use crate::spark::files::Listing;
use crate::spark::settings::{Effective, HADOOP_PREFIX, Home, Key, Reader, Settings};
use crate::support::text::signed_size;

/// A properties file can have thousands of lines with the same fault.
const MOST_FINDINGS: usize = 10;
/// Keys that name classes which can rewrite any DataFrame scan.
const PLUG_IN_KEYS: [&str; 2] = ["spark.sql.extensions", "spark.plugins"];

/// The findings that hold for every reader.
pub(super) fn find(listing: &Listing, settings: &Settings) -> Vec<Finding> {
    let effective = settings.on(listing);
    let of_keys = settings
        .own_other_conf()
        .filter_map(|(name, _)| check_key(name, effective));
    let of_options = settings
        .other_options()
        .keys()
        .filter_map(|name| check_option(name));
    let mut all = of_keys.chain(of_options);
    let mut findings: Vec<Finding> = all.by_ref().take(MOST_FINDINGS).collect();
    if all.next().is_some() {
        let message = format!(
            "More keys or options have no effect. Only the first {MOST_FINDINGS} are shown."
        );
        findings.push(Finding::new(
            FindingKind::SettingWithoutEffect,
            Severity::Info,
            message,
        ));
    }
    findings.extend(lost_to_byte_order_mark(settings));
    findings
}

/// Options such as `header` are for `spark.read`.
pub(super) fn options_of_rdd_reader(reader: Reader, settings: &Settings) -> Option<Finding> {
    if !reader.is_rdd() || settings.other_options().is_empty() {
        return None;
    }
    let message = format!(
        "--option has no effect on {}. For a DataFrame, give a reader such as --api read.csv.",
        reader.name()
    );
    Some(Finding::new(
        FindingKind::SettingWithoutEffect,
        Severity::Warning,
        message,
    ))
}

pub(super) fn plug_ins(reader: Reader, settings: &Settings) -> Vec<Finding> {
    if reader.is_rdd() {
        return vec![];
    }
    let mut findings = vec![];
    for name in PLUG_IN_KEYS {
        let Some(classes) = settings.other_conf().get(name) else {
            continue;
        };
        if !classes.split(',').map(str::trim).all(is_harmless_plug_in) {
            let message = format!(
                "{name} loads code that can change how files are read. The plan assumes that it changes nothing."
            );
            findings.push(Finding::new(
                FindingKind::PlugInAssumedIdle,
                Severity::Warning,
                message,
            ));
        }
    }
    findings
}

fn is_harmless_plug_in(class: &str) -> bool {
    let mut packages = tables::formats().flat_map(TableFormat::packages);
    class.is_empty() || packages.any(|package| class.starts_with(package))
}

fn lost_to_byte_order_mark(settings: &Settings) -> Option<Finding> {
    let name = settings.key_lost_to_byte_order_mark.as_ref()?;
    let message = format!(
        "{name} has no effect: the properties file starts with a byte-order mark, so spark-submit drops its first key. \
         Save the file as UTF-8 without the mark."
    );
    Some(Finding::new(
        FindingKind::ByteOrderMark,
        Severity::Warning,
        message,
    ))
}

fn check_key(name: &str, effective: Effective) -> Option<Finding> {
    let is_for_spark = name.starts_with("spark.");
    if !is_for_spark && let Some(key) = Key::from_hadoop(name) {
        let message = format!(
            "{name} has no effect: a Hadoop key reaches Spark only with its prefix. Write {}.",
            key.full_name()
        );
        return Some(Finding::new(
            FindingKind::MissingHadoopPrefix,
            Severity::Warning,
            message,
        ));
    }
    let without_prefix = name.strip_prefix(HADOOP_PREFIX).unwrap_or(name);
    if matches!(without_prefix, "dfs.blocksize" | "dfs.block.size") {
        let message = format!(
            "{name} has no effect on reading: a file keeps the block size that it was written with. \
             Imagine another with --block-size."
        );
        return Some(Finding::new(
            FindingKind::SettingWithoutEffect,
            Severity::Info,
            message,
        ));
    }
    if let Some(store) = store_of_block_size_key(name) {
        return block_size_not_in_table(name, store, effective);
    }
    let message = match nearest_conf_key(name) {
        Some(key) if key.spec().home == Home::ReadOption => {
            format!(
                "{name} has no effect as a key. Did you mean --option {}?",
                key.full_name()
            )
        }
        Some(key) => format!(
            "{name} is not a key that Spark knows, so it has no effect. Did you mean {}?",
            key.full_name()
        ),
        None if is_for_spark => return None,
        None => format!(
            "{name} has no effect: spark-submit drops every key that does not start with \"spark.\"."
        ),
    };
    Some(unknown_key(message))
}

/// The middle of `spark.hadoop.fs.STORE.block.size`. Every connector has such a key, and S3A has one for each bucket.
fn store_of_block_size_key(name: &str) -> Option<&str> {
    let hadoop_name = name.strip_prefix(HADOOP_PREFIX)?;
    hadoop_name.strip_prefix("fs.")?.strip_suffix(".block.size")
}

fn block_size_not_in_table(name: &str, store: &str, effective: Effective) -> Option<Finding> {
    // The planner follows the key of these files' bucket, and refuses any where it does not know the bucket.
    let is_for_a_bucket_of_this_store =
        effective.file_system().block_size_key_for_host.is_some() && store.contains(".bucket.");
    if is_for_a_bucket_of_this_store {
        return None;
    }
    if effective.scheme().as_deref() != Some(store) {
        let message =
            format!("{name} has no effect on these files, because it is for another file system.");
        return Some(Finding::new(
            FindingKind::SettingWithoutEffect,
            Severity::Info,
            message,
        ));
    }
    let message = format!(
        "{name} is for a connector that splitscope does not model, so the plan assumes blocks of {}. \
         If your cluster has that connector, give the same size as --block-size.",
        signed_size(effective.block_size())
    );
    Some(Finding::new(
        FindingKind::PlugInAssumedIdle,
        Severity::Warning,
        message,
    ))
}

fn check_option(name: &str) -> Option<Finding> {
    let sql_key = || Key::from_conf(&format!("spark.sql.files.{name}"));
    let message = match Key::from_conf(name)
        .or(Key::from_hadoop(name))
        .or_else(sql_key)
    {
        // Spark copies the options into the read's Hadoop settings, where this one does count.
        Some(Key::DefaultFileSystem) => return None,
        Some(key) => format!(
            "{name} has no effect as an option. Give it as --conf {}.",
            key.full_name()
        ),
        None => format!(
            "{name} is not an option that Spark knows, so it has no effect. Did you mean {}?",
            nearest_option(name)?.full_name()
        ),
    };
    Some(unknown_key(message))
}

fn unknown_key(message: String) -> Finding {
    Finding::new(FindingKind::UnknownKey, Severity::Warning, message)
}
