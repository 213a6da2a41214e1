//! The checks on the settings that come before any file is looked at.

use super::codec;
use super::failure::{Failure, FailureKind, NoPlan};
use super::select;
use crate::spark::files::table_log::ListedTable;
use crate::spark::files::{FileSystem, InputTree, Listing, names};
use crate::spark::settings::{HADOOP_PREFIX, Key, Reader, Settings, Support};

/// Fails where Spark would stop at a setting, and refuses a setting whose effect splitscope does not model.
pub fn check_settings(
    reader: Reader,
    settings: &Settings,
    listing: &Listing,
) -> Result<(), NoPlan> {
    settings.checked_cores()?;
    check_release_has(reader, settings)?;
    if let Some(table) = &listing.info.table {
        check_is_asked_version(reader, settings, table)?;
    }
    for key in settings.given_keys() {
        if key.spec().support == Support::Refused && reader.uses(key) {
            check_is_default(settings, key)?;
        }
    }
    if reader.uses(Key::Codecs) {
        codec::check_classes_are_known(settings)?;
    }
    // A catalog's table is read by the first implementation, whatever the list says.
    if listing.info.catalog_table.is_none() {
        check_uses_v1_source(reader, settings)?;
    }
    check_file_system_is_usual(settings, listing)?;
    // A file system reads its block size when it is opened, so a bad one fails every reader.
    settings.on(listing).checked_block_size()?;
    if reader.uses(Key::BlockSize) && settings.get(Key::BlockSize).is_none() {
        check_bucket_is_known(settings, listing)?;
    }
    if reader.has_input_format() {
        settings.read(Key::IgnoreEmptySplits)?;
        settings.read(Key::ListingThreads)?;
    }
    Ok(())
}

/// An RDD has no columns, so a plan that left the clause out would answer another question.
pub fn check_takes_clause(reader: Reader, settings: &Settings) -> Result<(), NoPlan> {
    if settings.clause.is_none() || reader.is_dataframe() {
        return Ok(());
    }
    let message = format!(
        "--where does not apply to {}, since an RDD has no columns",
        reader.name()
    );
    let remedy = "Choose a DataFrame reader such as read.text, or name the folders in the path.";
    Err(Failure::new(FailureKind::BadFilter, message, remedy).refused())
}

/// A table's reader needs its log, and any other reader needs the folder's own listing.
pub fn check_reader_fits(
    reader: Reader,
    tree: &InputTree,
    settings: &Settings,
) -> Result<(), NoPlan> {
    if let Some(table) = tree.catalog_table() {
        return select::check_is_planned(reader, table, settings);
    }
    if reader.table_format() == tree.logged_format() {
        return tree
            .table
            .as_ref()
            .map_or(Ok(()), |table| check_is_whole_table(tree, table));
    }
    let Some(format) = reader.table_format() else {
        let message = "the files were taken from the table's log, and the folder was not listed";
        let remedy = format!(
            "Run splitscope on the folder with --api {} alone.",
            reader.name()
        );
        return Err(Failure::new(FailureKind::NotListed, message, remedy).refused());
    };
    let name = format.name();
    if !reader.spec().is_planned {
        let message = format!(
            "a {name} table chooses its own files and tasks, and splitscope does not model that"
        );
        let remedy =
            "To count a plain read of all its files, replaced ones too, name a reader with --api.";
        return Err(Failure::new(FailureKind::NotModelled, message, remedy).refused());
    }
    if tree.tables.has(format) {
        let message = format!("the log of the {name} table was not read");
        let remedy = format!(
            "Give the table's own folder or URL as the only PATH, with --api {} alone.",
            reader.name()
        );
        return Err(Failure::new(FailureKind::NotListed, message, remedy).refused());
    }
    let message = format!(
        "the path is no {name} table: it has no {} folder with a log in it",
        format.marker_folder()
    );
    let remedy = "Name the table's own folder, or choose another reader with --api.";
    Err(Failure::new(FailureKind::NotATable, message, remedy).in_spark())
}

fn check_is_whole_table(tree: &InputTree, table: &ListedTable) -> Result<(), NoPlan> {
    if tree.spec.is_exactly(&table.root) {
        return Ok(());
    }
    let remedy = "Leave PATH out, and choose files with --where.";
    Err(Failure::new(
        FailureKind::NotListed,
        "a table is read whole, and PATH names only a part of it",
        remedy,
    )
    .refused())
}

/// An export holds one version of a table, whatever the options now ask for.
fn check_is_asked_version(
    reader: Reader,
    settings: &Settings,
    table: &ListedTable,
) -> Result<(), NoPlan> {
    let id = table.snapshot.version.id.map(|id| id.to_string());
    for key in Key::TIME_TRAVEL {
        let Some(text) = settings.text(key) else {
            continue;
        };
        let name = key.full_name();
        let names_the_id =
            matches!(key, Key::VersionAsOf | Key::SnapshotId) && id.as_deref() == Some(text);
        if reader.uses(key)
            && !names_the_id
            && table.travel.get(&name).is_none_or(|asked| asked != text)
        {
            let message = format!(
                "the listing holds one version of the table, and was not made with {name}={text}"
            );
            let remedy = "Give that option to export, or plan the table itself.";
            return Err(Failure::new(FailureKind::NotListed, message, remedy)
                .mended_by(key)
                .refused());
        }
    }
    Ok(())
}

fn check_release_has(reader: Reader, settings: &Settings) -> Result<(), NoPlan> {
    if reader.spec().first_version <= settings.version {
        return Ok(());
    }
    let message = format!("Spark {} has no such reader", settings.version.name());
    let remedy = format!("It came with Spark {}.", reader.spec().first_version.name());
    Err(Failure::new(FailureKind::NoSuchReader, message, remedy).in_spark())
}

fn check_is_default(settings: &Settings, key: Key) -> Result<(), NoPlan> {
    if settings.text(key).is_none() && settings.read(key)? == key.spec().default {
        return Ok(());
    }
    Err(not_modelled(&key.full_name()).mended_by(key).refused())
}

fn not_modelled(name: &str) -> Failure {
    let message = format!("{name} changes Spark's plan in a way that splitscope does not model");
    Failure::new(FailureKind::NotModelled, message, "Plan without it.")
}

/// A format that the list leaves out is read by `FileScan`, which sorts the chunks of each folder apart.
fn check_uses_v1_source(reader: Reader, settings: &Settings) -> Result<(), NoPlan> {
    let (Some(format), Some(list)) = (reader.format(), settings.text(Key::V1Sources)) else {
        return Ok(());
    };
    let mut listed = list.split(',').map(str::trim);
    if !reader.spec().has_v2_source || listed.any(|name| name.eq_ignore_ascii_case(format)) {
        return Ok(());
    }
    let name = format!("Leaving {format} out of {}", Key::V1Sources.full_name());
    Err(not_modelled(&name).mended_by(Key::V1Sources).refused())
}

/// Another class for the files' scheme has its own order and block size.
fn check_file_system_is_usual(settings: &Settings, listing: &Listing) -> Result<(), NoPlan> {
    let Some(scheme) = settings.on(listing).scheme() else {
        return Ok(());
    };
    let file_system = FileSystem::of_scheme(&scheme);
    let class_key = format!("{HADOOP_PREFIX}fs.{scheme}.impl");
    if let Some(class) = settings.other_conf().get(&class_key)
        && *file_system != FileSystem::UNKNOWN
        && !file_system.classes.contains(&names::suffix(class.trim()))
    {
        return Err(not_modelled(&class_key).refused());
    }
    // Only some releases of Azure's connector take a block size for one account.
    let Some(block_size_key) = file_system.block_size_key else {
        return Ok(());
    };
    let for_an_account = format!("{HADOOP_PREFIX}{block_size_key}.");
    let mut given = settings.other_conf().keys();
    match given.find(|name| name.starts_with(&for_an_account)) {
        Some(name) => Err(not_modelled(name).refused()),
        None => Ok(()),
    }
}

fn check_bucket_is_known(settings: &Settings, listing: &Listing) -> Result<(), NoPlan> {
    let effective = settings.on(listing);
    let Some(name) = effective.block_size_conf_for_unknown_host() else {
        return Ok(());
    };
    let message = format!("{name} is for one bucket, and the listing does not say which it shows");
    let remedy = "Give the listed folder's URL as PATH.";
    Err(Failure::new(FailureKind::UnknownBucket, message, remedy).refused())
}
