//! From parsed flags to a source, settings and readers.

use std::io::IsTerminal;
use strum::VariantArray;

use anyhow::{Result, bail, ensure};
use clap::CommandFactory;

use super::args::Cli;
use super::flags::{Input, Question, SettingArgs};
use crate::listing::NameGlob;
use crate::settings::{Key, Reader, SetBy, Settings};
use crate::source::{HostNames, ListingFile, Source, properties};
use crate::summary::Thresholds;

const MAX_POOLS: usize = 1_000;

impl Input {
    pub fn source(&self) -> Result<Source> {
        let file = match (&self.listing, self.paths.first()) {
            _ if self.demo => ListingFile::Demo,
            (Some(path), _) if path.as_os_str() == "-" => {
                ensure!(
                    !std::io::stdin().is_terminal(),
                    "--listing - reads a pipe; to paste a listing, run cat | splitscope --listing - and end with Ctrl-D"
                );
                ListingFile::StandardInput
            }
            (Some(path), _) => ListingFile::Path(path.clone()),
            (None, Some(path)) if path == "-" => {
                bail!("to read a listing from standard input, write --listing -")
            }
            (None, Some(_)) => return Source::folders(&self.paths),
            (None, None) => bail!("name a folder, or give --listing FILE or --demo"),
        };
        let host_names = self
            .hosts
            .as_deref()
            .map(HostNames::read)
            .transpose()?
            .unwrap_or_default();
        Ok(Source::Listing {
            file,
            select: self.paths.clone(),
            host_names,
        })
    }

    /// Without a command, a path may be one that is misplaced or misspelt.
    pub fn check_is_no_command(&self) -> Result<()> {
        let Some(path) = self.paths.first() else {
            return Ok(());
        };
        for name in Cli::command()
            .get_subcommands()
            .map(|command| command.get_name())
        {
            ensure!(
                name != path,
                "the command {name} must come first. For a folder of that name, write ./{name}"
            );
            let is_misspelt = self.paths.len() > 1 && strsim::osa_distance(name, path) == 1;
            ensure!(
                !is_misspelt,
                "{path} is not a command. Did you mean {name}?"
            );
        }
        Ok(())
    }

    pub fn title(&self) -> String {
        let listing = match &self.listing {
            _ if self.demo => Some("demo".to_owned()),
            Some(path) if path.as_os_str() == "-" => Some("piped listing".to_owned()),
            path => path.as_ref().map(|path| path.display().to_string()),
        };
        [
            (!self.paths.is_empty()).then(|| self.paths.join(" ")),
            listing,
        ]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" in ")
    }

    /// The arguments that name this input again.
    pub fn arguments(&self) -> Vec<String> {
        let unlike_a_flag = |path: String| {
            if path.starts_with('-') && path != "-" {
                format!("./{path}")
            } else {
                path
            }
        };
        let mut words = Vec::from_iter(self.paths.iter().cloned().map(unlike_a_flag));
        for (flag, path) in [("--listing", &self.listing), ("--hosts", &self.hosts)] {
            words.extend(
                path.iter()
                    .flat_map(|path| [flag.to_owned(), unlike_a_flag(path.display().to_string())]),
            );
        }
        words.extend(self.demo.then(|| "--demo".to_owned()));
        words
    }
}

impl SettingArgs {
    pub fn settings(&self) -> Result<Settings> {
        let machine_cores =
            std::thread::available_parallelism().map_or(1, |cores| cores.get() as i64);
        let mut settings = Settings::new(self.spark_version, machine_cores);
        if let Some(path) = &self.properties_file {
            properties::apply(path, &mut settings)?;
        }
        self.conf
            .iter()
            .for_each(|(name, value)| settings.set_conf(name, value, SetBy::Conf));
        self.option
            .iter()
            .for_each(|(name, value)| settings.set_option(name, value));
        for (key, value) in [
            (Key::MinPartitions, self.min_partitions),
            (Key::Cores, self.cores),
            (Key::BlockSize, self.block_size),
            (Key::Nodes, self.nodes),
            (Key::Racks, self.racks),
            (Key::Replication, self.replication),
            (Key::Seed, self.seed),
        ] {
            if let Some(value) = value {
                settings.set_from_flag(key, value);
            }
        }
        if self.recursive {
            settings.set_recursive(true, SetBy::Flag);
        }
        ensure!(
            self.pool.len() <= MAX_POOLS,
            "more than {MAX_POOLS} pools, which is the limit"
        );
        self.pool.iter().try_for_each(|pool| {
            NameGlob::new(pool)
                .map(drop)
                .map_err(|error| anyhow::anyhow!("--pool: {error}"))
        })?;
        settings.pools = self.pool.clone().into();
        Ok(settings)
    }
}

impl Question {
    pub fn settings(&self) -> Result<Settings> {
        let mut settings = self.settings.settings()?;
        settings.set(Key::SmallSize, self.monitor.small_size);
        settings.set(Key::CompactSize, self.monitor.compact_size);
        Ok(settings)
    }

    pub fn readers(&self) -> Vec<Reader> {
        let mut readers = vec![];
        for reader in self.api.iter().flat_map(|name| {
            Reader::named(name).map_or(Reader::VARIANTS.to_vec(), |reader| vec![reader])
        }) {
            if !readers.contains(&reader) {
                readers.push(reader);
            }
        }
        if readers.is_empty() {
            Reader::HEADLINE.to_vec()
        } else {
            readers
        }
    }

    pub fn thresholds(&self) -> Thresholds {
        Thresholds {
            max_partitions: self.monitor.max_partitions,
            max_small_files: self.monitor.max_small_files,
            max_skew: self.monitor.max_skew,
        }
    }
}
