//! Settings that do nothing, or not what was meant.

use super::Finding;
use super::Severity::{Info, Warning};
use crate::listing::{Listing, ListingFormat};
use crate::settings::{HADOOP_PREFIX, Home, Key, Reader, Settings};
use strum::VariantArray;

/// Real keys that look like ours, and so must not be taken for misspellings.
const OTHER_REAL_KEYS: [&str; 4] = [
    "spark.sql.files.ignoreMissingFiles",
    "spark.files.ignoreCorruptFiles",
    "spark.hadoop.fs.s3.block.size",
    "spark.hadoop.fs.s3n.block.size",
];
/// Keys that load code which can change the plan.
const PLUG_INS: [&str; 2] = [
    "spark.hadoop.io.compression.codecs",
    "spark.hadoop.mapreduce.input.pathFilter.class",
];

pub fn find(listing: &Listing, reader: Reader, settings: &Settings) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Key::VARIANTS
        .iter()
        .filter_map(|&key| known_key(listing, reader, settings, key))
        .collect();
    findings.extend(
        settings
            .other_conf()
            .iter()
            .filter_map(|(name, value)| other_key(name, value)),
    );
    findings.extend(
        settings
            .other_options()
            .iter()
            .filter_map(|(name, _)| other_option(name)),
    );
    if !settings.pools.is_empty() && reader != Reader::CombineText {
        findings.push(no_effect(
            Info,
            "--pool",
            reader,
            "Only combineText has pools.",
        ));
    }
    findings
}

fn no_effect(severity: super::Severity, name: &str, reader: Reader, instead: &str) -> Finding {
    Finding::new(
        crate::findings::FindingKind::SettingWithoutEffect,
        severity,
        format!("{name} has no effect on {}. {instead}", reader.name()),
    )
}

fn known_key(listing: &Listing, reader: Reader, settings: &Settings, key: Key) -> Option<Finding> {
    let (name, info) = (key.full_name(), &listing.info);
    if let Some(bad) = settings
        .bad_value(key)
        .filter(|bad| bad.is_ignored() || !reader.uses(key))
    {
        let outcome = if bad.is_ignored() {
            "Hadoop ignores it"
        } else {
            "a reader that uses it fails"
        };
        return Some(Finding::new(
            crate::findings::FindingKind::BadValue,
            Warning,
            format!(
                "{name} is \"{}\", so {outcome}. Give it {}.",
                bad.text, bad.expected
            ),
        ));
    }
    settings
        .get(key)
        .filter(|&value| Some(value) != key.spec().default)?;
    let instead = match key {
        Key::Recursive | Key::RecursiveLookup if settings.is_recursive_for_all() => return None,
        Key::BlockSize if reader.uses(key) && settings.on(listing).has_fixed_blocks() => {
            "The listing records each file's blocks; --nodes imagines the files written again."
                .to_owned()
        }
        Key::Cores | Key::Parallelism | Key::BlockSize => return None,
        _ if key.describes_cluster() => return None,
        Key::Racks | Key::Replication | Key::Seed if settings.on(listing).cluster().is_none() => {
            "It shapes a simulated cluster: give --nodes too.".to_owned()
        }
        _ if key.is_store_block_size()
            && reader.uses(key)
            && settings.on(listing).block_size_key() != Some(key) =>
        {
            let place = if info.format == ListingFormat::Local
                && settings.on(listing).cluster().is_none()
            {
                "are local"
            } else {
                "are not on that file system"
            };
            format!("These files {place}; --block-size works for any.")
        }
        _ if reader.uses(key) => return None,
        Key::Recursive | Key::RecursiveLookup => {
            format!(
                "Use {}, or --recursive for both.",
                reader.recursion_key().full_name()
            )
        }
        _ => {
            let own: Vec<String> = reader
                .formula_keys()
                .iter()
                .take(3)
                .map(|key| crate::explain::short_name(*key))
                .collect();
            format!("This reader goes by {}.", own.join(", "))
        }
    };
    // A defaults file serves many jobs, and our own flags serve every reader at once.
    let is_aimed = settings.set_by(key) != Some(crate::settings::SetBy::PropertiesFile)
        && (key.spec().home != Home::Flag || reader.uses(key));
    Some(no_effect(
        if is_aimed { Warning } else { Info },
        &name,
        reader,
        &instead,
    ))
}

fn other_key(name: &str, value: &str) -> Option<Finding> {
    if let Some(key) = Key::from_hadoop(name) {
        let message = format!(
            "{name} has no effect: a Hadoop key reaches Spark only with its prefix. Write {}.",
            key.full_name()
        );
        return Some(Finding::new(
            crate::findings::FindingKind::MissingHadoopPrefix,
            Warning,
            message,
        ));
    }
    if PLUG_INS.contains(&name)
        && value
            .split(',')
            .any(|class| !class.trim().starts_with("org.apache.hadoop.io.compress."))
    {
        return Some(Finding::new(
            crate::findings::FindingKind::PlugInAssumedIdle,
            Warning,
            format!(
                "{name} loads code that splitscope cannot run. The plan assumes that it changes nothing."
            ),
        ));
    }
    if name.ends_with("dfs.blocksize") || name.ends_with("dfs.block.size") {
        let message = format!(
            "{name} has no effect on reading: a file keeps the block size that it was written with. Imagine another with --block-size."
        );
        return Some(Finding::new(
            crate::findings::FindingKind::SettingWithoutEffect,
            Info,
            message,
        ));
    }
    let known = Key::VARIANTS
        .iter()
        .filter(|key| key.spec().home != Home::Flag)
        .map(|key| key.full_name());
    let bare = name.strip_prefix(HADOOP_PREFIX).unwrap_or(name);
    let nearest = match Key::from_conf(bare) {
        Some(key) => Some(key.full_name()),
        None if OTHER_REAL_KEYS.contains(&name) => None,
        None => nearest(name, known),
    };
    let message = match nearest {
        Some(nearest) if Key::from_option(&nearest).is_some() => {
            format!("{name} has no effect as a key. Did you mean --option {nearest}?")
        }
        Some(nearest) => format!(
            "{name} is not a key that Spark knows, so it has no effect. Did you mean {nearest}?"
        ),
        None if name.starts_with("spark.") => return None,
        None => format!(
            "{name} has no effect: spark-submit drops a key that does not start with spark."
        ),
    };
    Some(Finding::new(
        crate::findings::FindingKind::UnknownKey,
        Warning,
        message,
    ))
}

fn other_option(name: &str) -> Option<Finding> {
    let message = match (Key::from_conf(name).or(Key::from_hadoop(name)), name) {
        (Some(key), _) => format!(
            "{name} has no effect as an option. Give it as --conf {}.",
            key.full_name()
        ),
        (None, "maxPartitionBytes" | "openCostInBytes") => {
            format!("{name} has no effect as an option. Give it as --conf spark.sql.files.{name}.")
        }
        (None, _) => {
            let options = Key::VARIANTS
                .iter()
                .filter(|key| key.spec().home == Home::ReadOption)
                .map(|key| key.full_name());
            format!(
                "{name} is not an option that Spark knows, so it has no effect. Did you mean {}?",
                nearest(name, options)?
            )
        }
    };
    Some(Finding::new(
        crate::findings::FindingKind::UnknownKey,
        Warning,
        message,
    ))
}

/// A known name within a few slips of the pen, with or without the Hadoop prefix, or one that ends like this one.
fn nearest(name: &str, known: impl Iterator<Item = String>) -> Option<String> {
    let bare = |name: &str| {
        name.strip_prefix(HADOOP_PREFIX)
            .unwrap_or(name)
            .to_lowercase()
    };
    let (typed, slips) = (bare(name), (name.len() / 6).clamp(1, 3));
    let distance = |candidate: &String| {
        let whole = strsim::osa_distance(&name.to_lowercase(), &candidate.to_lowercase());
        let is_tail = !name.starts_with("spark.") || name.starts_with(HADOOP_PREFIX);
        let tail = (is_tail && bare(candidate).ends_with(&format!(".{typed}"))).then_some(slips);
        whole
            .min(strsim::osa_distance(&typed, &bare(candidate)))
            .min(tail.unwrap_or(usize::MAX))
    };
    known
        .filter(|_| name.len() < 200)
        .min_by_key(distance)
        .filter(|candidate| distance(candidate) <= slips)
}
