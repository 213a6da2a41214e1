//! What to tell Spark so that it makes a plan: only what the reader uses, and only what differs from the defaults.

use crate::explain::cannot_change;
use crate::listing::{InputTree, ListingFormat};
use crate::plan::Plan;
use crate::settings::{Home, Key, Reader, Settings, Spelled, spelled_settings};
use crate::text::{counted, signed_size};
use strum::VariantArray;

pub struct SparkCall {
    pub reader: Reader,
    pub path: String,
    pub min_partitions: Option<i64>,
    pub conf: Vec<(Key, String)>,
    pub options: Vec<(String, String)>,
    /// What the count rests on that no line of code can set.
    pub assumptions: Vec<String>,
}

impl SparkCall {
    pub fn of(tree: &InputTree, settings: &Settings, plan: &Plan) -> Self {
        let reader = plan.reader;
        let listing = &*tree.listing;
        let (mut settings, mut assumptions) = (settings.clone(), vec![]);
        if !cannot_change(tree, &settings, plan, Key::Cores) {
            let is_capped_at_two = matches!(reader, Reader::TextFile | Reader::WholeTextFiles)
                && settings.cores() >= 2;
            match Some(settings.cores()).filter(|&cores| cores != settings.machine_cores) {
                _ if is_capped_at_two => {}
                Some(cores) => settings.set(Key::Parallelism, Some(cores)),
                None => assumptions.push(format!(
                    "Assumes {}, as on this machine.",
                    counted(settings.cores() as u64, "core")
                )),
            }
        }
        match (
            settings
                .get(Key::BlockSize)
                .filter(|_| reader.uses(Key::BlockSize)),
            settings.on(listing).block_size_key(),
        ) {
            (Some(size), Some(key)) => settings.set(key, Some(size)),
            (Some(size), None) => assumptions.push(format!(
                "Assumes files written with {} blocks.",
                signed_size(size)
            )),
            (None, _) => {}
        }
        if plan.placement.cluster().is_some() && !reader.is_dataframe() {
            assumptions.push(
                "Assumes the simulated cluster; real replicas can give another count.".to_owned(),
            );
        }
        if reader == Reader::CombineText && !settings.pools.is_empty() {
            assumptions.push(
                "Assumes pools, which only a subclass of CombineTextInputFormat can create."
                    .to_owned(),
            );
        }

        let min_partitions = settings
            .get(Key::MinPartitions)
            .filter(|_| reader.uses(Key::MinPartitions));
        let mut call = Self {
            reader,
            path: path(tree, reader),
            min_partitions,
            conf: vec![],
            options: vec![],
            assumptions,
        };
        // Spark's default needs saying only where it must override the user's file of defaults.
        let overrides_file: Vec<Key> = Key::VARIANTS
            .iter()
            .copied()
            .filter(|&key| settings.overrides_file(key))
            .collect();
        for &key in &overrides_file {
            settings.set(
                key,
                settings.on(listing).value(key).or(key.spec().neutral_value),
            );
        }
        let is_needed = |key: Key| {
            settings.text(key).is_some()
                || settings.get(key) != key.spec().default
                || overrides_file.contains(&key)
        };
        for Spelled { key, value } in spelled_settings(&settings).filter(|given| {
            reader.uses(given.key) && !given.key.describes_cluster() && is_needed(given.key)
        }) {
            match key.spec().home {
                Home::Flag => {}
                Home::Hadoop | Home::Spark => call.conf.push((key, value)),
                Home::ReadOption => call.options.push((key.full_name(), value)),
            }
        }
        call.options.extend(
            settings
                .other_options()
                .iter()
                .filter(|_| reader.is_dataframe())
                .map(|(name, value)| (name.clone(), value.clone())),
        );
        call
    }
}

/// Absolute, and with the scheme that the listing had. `BUCKET` and `FOLDER` stand for what it does not say.
fn path(tree: &InputTree, reader: Reader) -> String {
    let info = &tree.listing.info;
    let root = &info
        .root
        .as_ref()
        .map_or("/".to_owned(), ToString::to_string);
    let prefix = match root.strip_suffix(
        crate::listing::Location::parse(root)
            .absolute_path()
            .trim_end_matches('/'),
    ) {
        Some(prefix) if prefix.contains(':') => prefix.trim_end_matches('/'),
        _ if info.format == ListingFormat::S3 => {
            if root.is_empty() {
                "s3a://BUCKET/FOLDER"
            } else {
                "s3a://BUCKET"
            }
        }
        _ if root.is_empty() => "FOLDER",
        _ if root.starts_with('/') => "",
        _ => ".",
    };
    let parts = if reader.is_dataframe() {
        tree.spec.to_saved().dataframe
    } else {
        tree.spec.guarded_rdd_paths()
    };
    parts
        .iter()
        .map(|part| format!("{prefix}{part}"))
        .collect::<Vec<_>>()
        .join(",")
}
