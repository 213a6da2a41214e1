//! The arguments that name the files.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::{Args, ValueHint};

use crate::settings::Reader;
use crate::source::{HostNames, Input, ListingFile, Source, SourceRequest, StoreOptions};
use crate::summary::ReaderChoice;

#[derive(Args, Clone)]
#[command(next_help_heading = "Input")]
pub struct InputArgs {
    /// Folders, files, globs or comma lists, as Spark takes them: local, or URLs on S3, GCS, Azure or HDFS. With --listing, parts of the listing
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<String>,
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
    /// Whether a path, a listing or the demo is given.
    pub fn names_files(&self) -> bool {
        !self.paths.is_empty() || self.listing_file().is_some()
    }

    /// What the input is now, for a command that reads it once.
    pub fn source(&self, request: &SourceRequest) -> Result<Source> {
        self.open(request)?.resolve()
    }

    pub fn open(&self, request: &SourceRequest) -> Result<Input> {
        let Some(file) = self.listing_file() else {
            return self.folders(request);
        };
        if matches!(file, ListingFile::StandardInput) && std::io::stdin().is_terminal() {
            bail!(
                "--listing - reads a pipe; to paste a listing, run cat | splitscope --listing - and end with Ctrl-D"
            );
        }
        let host_names = match &self.hosts {
            Some(path) => HostNames::read(path)?,
            None => HostNames::default(),
        };
        Ok(Input::Files(Source::Listing {
            file,
            select: self.paths.clone(),
            host_names,
        }))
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

    fn folders(&self, request: &SourceRequest) -> Result<Input> {
        ensure!(
            !self.paths.is_empty(),
            "name a folder, or give --listing FILE or --demo"
        );
        ensure!(
            !self.paths.iter().any(|path| path == "-"),
            "to read a listing from standard input, write --listing -"
        );
        let input = Input::open(&self.paths, request, self.stores.options())?;
        if let Source::Remote(remote) = input.files() {
            let asked = request.readers.to_vec();
            let settings = request.settings.clone();
            remote.ask_for_replicas_if(move |tree| {
                let readers = ReaderChoice::of(&asked, tree, &settings).readers;
                readers.into_iter().any(Reader::is_rdd)
            });
        }
        Ok(input)
    }

    /// `logs`, `demo`, or `logs in cluster.txt`.
    pub fn title(&self) -> String {
        // A shell makes thousands of paths of an unquoted glob.
        let paths = match &self.paths[..] {
            [first, _, _, _, ..] => format!("{first} and {} more", self.paths.len() - 1),
            few => few.join(" "),
        };
        let listing = match self.listing_file() {
            None => return paths,
            Some(ListingFile::Demo) => "demo".to_owned(),
            Some(ListingFile::StandardInput) => "piped listing".to_owned(),
            Some(ListingFile::Path(path)) => path.display().to_string(),
        };
        if self.paths.is_empty() {
            listing
        } else {
            format!("{paths} in {listing}")
        }
    }

    /// The arguments that name this input again.
    pub fn arguments(&self) -> Vec<String> {
        let mut words: Vec<String> = self.paths.iter().map(unlike_a_flag).collect();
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

fn unlike_a_flag(path: impl AsRef<Path>) -> String {
    let path = path.as_ref().display().to_string();
    if path.starts_with('-') && path != "-" {
        format!("./{path}")
    } else {
        path
    }
}
