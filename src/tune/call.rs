//! What to tell Spark so that it makes a plan: only what the reader uses, and only what differs from the defaults.

use crate::explain::cannot_change;
use crate::listing::{Dataset, Origin, root_path};
use crate::plan::Plan;
use crate::settings::{Given, Home, Key, Reader, Settings};
use crate::text::{counted, signed_size};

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
    pub fn of(dataset: &Dataset, settings: &Settings, plan: &Plan) -> Self {
        let (reader, facts) = (plan.reader, &dataset.listing.facts);
        let (mut settings, mut assumptions) = (settings.clone(), vec![]);
        if !cannot_change(dataset, &settings, plan, Key::Cores) {
            let is_capped_at_two = matches!(reader, Reader::TextFile | Reader::WholeTextFiles)
                && settings.cores() >= 2;
            match settings
                .stated_cores()
                .filter(|&cores| cores != settings.machine_cores)
            {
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
            settings.block_size_key(facts),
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
            path: path(dataset, reader),
            min_partitions,
            conf: vec![],
            options: vec![],
            assumptions,
        };
        // Spark's default needs saying only where it must override the user's file of defaults.
        let overrides_file: Vec<Key> = Key::ALL
            .iter()
            .copied()
            .filter(|&key| settings.is_as_in_file(key) == Some(false))
            .collect();
        for &key in &overrides_file {
            settings.set(key, settings.effective(key, facts).or(key.neutral_value()));
        }
        let is_needed =
            |key: Key| settings.get(key) != key.spec().default || overrides_file.contains(&key);
        for Given { key, value } in settings
            .given()
            .filter(|given| reader.uses(given.key) && is_needed(given.key))
        {
            match key.spec().home {
                Home::Flag => {}
                Home::Hadoop | Home::Spark => call.conf.push((key, value)),
                Home::ReadOption => call.options.push((key.full_name(), value)),
            }
        }
        call.options.extend(
            settings
                .other_options
                .iter()
                .filter(|_| reader.is_dataframe())
                .cloned(),
        );
        call
    }
}

/// Absolute, and with the scheme that the listing had. `BUCKET` and `FOLDER` stand for what it does not say.
fn path(dataset: &Dataset, reader: Reader) -> String {
    let facts = &dataset.listing.facts;
    let root = facts.root.as_deref().unwrap_or("/");
    let prefix = match root.strip_suffix(root_path(root).trim_end_matches('/')) {
        Some(prefix) if prefix.contains(':') => prefix.trim_end_matches('/'),
        _ if facts.origin == Origin::S3 => {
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
        vec![dataset.spec.whole.text.clone()]
    } else {
        dataset.spec.guarded_parts()
    };
    parts
        .iter()
        .map(|part| format!("{prefix}{part}"))
        .collect::<Vec<_>>()
        .join(",")
}
