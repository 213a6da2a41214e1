//! The arguments that name the files.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, ValueHint};

use crate::answer::analysis::ReaderChoice;
use crate::input::{
    Input, ListingFile, OpenInput, ReplicasWanted, Source, SourceRequest, StoreOptions,
};
use crate::spark::files::InputTree;
use crate::spark::settings::{Reader, Settings};

#[derive(Args, Clone)]
#[command(next_help_heading = "Input")]
pub struct InputArgs {
    /// Folders, files, globs or comma lists, as Spark takes them: local, or URLs on S3, GCS, Azure or HDFS. With --listing, parts of the listing
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<String>,
    /// A table's name, such as sales.orders, in the catalog that the Spark settings name: a Hive metastore, Glue or one of Iceberg's
    #[arg(long, value_name = "NAME", conflicts_with_all = ["paths", "listing", "demo"])]
    pub table: Option<String>,
    /// Read the output of hdfs fsck, hdfs dfs -ls, aws, gsutil, gcloud, az, dbutils.fs.ls or splitscope export; - is standard input
    #[arg(long, value_name = "FILE")]
    pub listing: Option<PathBuf>,
    /// Use the built-in sample listing; the explorer opens it as a lesson, step by step
    #[arg(long, conflicts_with = "listing")]
    pub demo: bool,
    /// Host names for a listing's addresses, in the form of /etc/hosts
    #[arg(long, value_name = "FILE", requires = "listing")]
    hosts: Option<PathBuf>,
    #[command(flatten)]
    pub stores: StoreArgs,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Stores")]
pub struct StoreArgs {
    /// On a cloud machine, ask its metadata address for credentials
    #[arg(long)]
    instance_credentials: bool,
    /// Send no credentials, as for a public bucket
    #[arg(long, conflicts_with = "instance_credentials")]
    anonymous: bool,
    /// On HDFS, get replicas from the NameNode's fsck page, and not with a request for each file
    #[arg(long)]
    fsck: bool,
}

impl StoreArgs {
    pub fn options(&self) -> StoreOptions {
        StoreOptions {
            asks_instance: self.instance_credentials,
            is_anonymous: self.anonymous,
            uses_fsck: self.fsck,
            replicas: ReplicasWanted::If(goes_by_blocks),
        }
    }

    fn arguments(&self) -> Vec<String> {
        let mut words = vec![];
        if self.instance_credentials {
            words.push("--instance-credentials".to_owned());
        }
        if self.anonymous {
            words.push("--anonymous".to_owned());
        }
        if self.fsck {
            words.push("--fsck".to_owned());
        }
        words
    }
}

impl InputArgs {
    /// Whether a path, a table, a listing or the demo is given.
    pub fn names_files(&self) -> bool {
        !self.paths.is_empty() || self.table.is_some() || self.listing_file().is_some()
    }

    /// What the input is now, for a command that reads it once.
    pub fn source(&self, request: &SourceRequest) -> Result<Source> {
        self.open(request)?.resolve()
    }

    pub fn open(&self, request: &SourceRequest) -> Result<OpenInput> {
        self.open_with(request, self.stores.options())
    }

    pub fn open_with(&self, request: &SourceRequest, options: StoreOptions) -> Result<OpenInput> {
        let input = self.input();
        check(&input)?;
        input.open(request, options)
    }

    fn input(&self) -> Input {
        if let Some(name) = &self.table {
            return Input::Table(name.clone());
        }
        match self.listing_file() {
            None => Input::Paths(self.paths.clone()),
            Some(file) => Input::Listing {
                file,
                select: self.paths.clone(),
                hosts: self.hosts.clone(),
            },
        }
    }

    fn listing_file(&self) -> Option<ListingFile> {
        if self.demo {
            return Some(ListingFile::Demo);
        }
        let path = self.listing.as_ref()?;
        if path == Path::new("-") {
            Some(ListingFile::StandardInput)
        } else {
            Some(ListingFile::Path(path.clone()))
        }
    }

    pub fn title(&self) -> String {
        self.input().title()
    }

    /// The arguments that name this input again.
    pub fn arguments(&self) -> Vec<String> {
        let mut words: Vec<String> = self.paths.iter().map(unlike_a_flag).collect();
        if let Some(name) = &self.table {
            words.extend(["--table".to_owned(), name.clone()]);
        }
        if let Some(path) = &self.listing {
            words.extend(["--listing".to_owned(), unlike_a_flag(path)]);
        }
        if let Some(path) = &self.hosts {
            words.extend(["--hosts".to_owned(), unlike_a_flag(path)]);
        }
        if self.demo {
            words.push("--demo".to_owned());
        }
        words.extend(self.stores.arguments());
        words
    }
}

fn check(input: &Input) -> Result<()> {
    match input {
        Input::Paths(paths) => {
            ensure!(
                !paths.is_empty(),
                "name a folder, or give --listing FILE or --demo"
            );
            ensure!(
                !paths.iter().any(|path| path == "-"),
                "to read a listing from standard input, write --listing -"
            );
        }
        Input::Table(_) => {}
        Input::Listing { file, .. } => ensure!(
            !matches!(file, ListingFile::StandardInput) || !std::io::stdin().is_terminal(),
            "--listing - reads a pipe; to paste a listing, run cat | splitscope --listing - and end with Ctrl-D"
        ),
    }
    Ok(())
}

/// Only the plan of an RDD reader or of Hive's depends on where the blocks lie.
fn goes_by_blocks(asked: &[Reader], tree: &InputTree, settings: &Settings) -> bool {
    let readers = ReaderChoice::of(asked, tree, settings).readers;
    readers.into_iter().any(Reader::has_input_format)
}

fn unlike_a_flag(path: impl AsRef<Path>) -> String {
    let path = path.as_ref().display().to_string();
    if path.starts_with('-') && path != "-" {
        format!("./{path}")
    } else {
        path
    }
}
