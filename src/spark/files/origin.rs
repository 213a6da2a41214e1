//! Where a listing came from, and what that says about the file system that it shows.

use anyhow::{Result, ensure};

use super::file_system::{BlockHosts, FileSystem};
use super::location::Location;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Origin {
    /// splitscope read the files' names on this machine.
    #[default]
    ThisMachine,
    /// splitscope read them on the store that `root`, a URL, names.
    Store { root: Location },
    /// They came in a tool's output or an export. `root` is the listed folder as that spells it.
    Imported {
        format: ListingFormat,
        root: Location,
    },
}

/// The tool that made a listing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ListingFormat {
    /// Written by hand or by a script.
    #[default]
    Described,
    /// An export of a folder on some machine, in that system's order.
    Local,
    Fsck,
    HdfsLs,
    /// `aws s3 ls` or `aws s3api`.
    S3,
    /// `gsutil` or `gcloud storage`.
    Gsutil,
    /// `az storage`.
    Azure,
    Dbutils,
}

impl ListingFormat {
    /// The one that its tool is for.
    fn file_system(self) -> &'static FileSystem {
        match self {
            Self::Described => &FileSystem::DESCRIBED,
            Self::Local => &FileSystem::LOCAL,
            Self::Fsck | Self::HdfsLs => &FileSystem::HDFS,
            Self::S3 => &FileSystem::S3A,
            Self::Gsutil => FileSystem::of_scheme("gs"),
            Self::Azure => FileSystem::of_scheme("abfss"),
            Self::Dbutils => &FileSystem::UNKNOWN,
        }
    }

    fn can_show(self, file_system: &FileSystem) -> bool {
        match self {
            Self::Described | Self::HdfsLs | Self::Dbutils => true,
            Self::Gsutil | Self::Local => file_system == self.file_system(),
            Self::Azure => file_system.block_hosts == BlockHosts::LocalhostForEachBlock,
            Self::Fsck => file_system.block_hosts == BlockHosts::Replicas,
            // Other stores speak the S3 protocol too.
            Self::S3 => *file_system != FileSystem::LOCAL && *file_system != FileSystem::HDFS,
        }
    }

    /// Whether its tool prints keys, and neither their bucket nor the folder that it was given.
    fn has_bare_keys(self) -> bool {
        match self {
            Self::S3 | Self::Azure => true,
            Self::Described
            | Self::Local
            | Self::Fsck
            | Self::HdfsLs
            | Self::Gsutil
            | Self::Dbutils => false,
        }
    }
}

impl Origin {
    /// Of what splitscope reads itself, at an absolute path or a URL.
    pub fn at(root: &Location) -> Self {
        match root.scheme {
            Some(_) => Self::Store { root: root.clone() },
            None => Self::ThisMachine,
        }
    }

    /// The listed folder. On this machine, the paths alone say where the files are.
    pub fn root(&self) -> Option<&Location> {
        match self {
            Self::ThisMachine => None,
            Self::Store { root } | Self::Imported { root, .. } => Some(root),
        }
    }

    /// Files of this machine that get a root are like an export of them.
    pub fn set_root(&mut self, new_root: Location) {
        match self {
            Self::ThisMachine => {
                *self = Self::Imported {
                    format: ListingFormat::Local,
                    root: new_root,
                };
            }
            Self::Store { root } | Self::Imported { root, .. } => *root = new_root,
        }
    }

    /// The format that an export of the listing names. For a store, it is that of a tool that could list it.
    pub fn format(&self) -> ListingFormat {
        match self {
            Self::ThisMachine => ListingFormat::Local,
            Self::Store { .. } if self.file_system().is_object_store() => ListingFormat::S3,
            Self::Store { .. } => ListingFormat::HdfsLs,
            Self::Imported { format, .. } => *format,
        }
    }

    pub fn is_this_machine(&self) -> bool {
        match self {
            Self::ThisMachine => true,
            Self::Store { .. } | Self::Imported { .. } => false,
        }
    }

    /// The URL of the store that splitscope read the files on, if it did.
    pub fn store_root(&self) -> Option<&Location> {
        match self {
            Self::Store { root } => Some(root),
            Self::ThisMachine | Self::Imported { .. } => None,
        }
    }

    /// The format and the root of an imported listing that names no scheme, and so leaves its store open.
    pub fn without_scheme(&self) -> Option<(ListingFormat, &Location)> {
        match self {
            Self::Imported { format, root } => root.scheme.is_none().then_some((*format, root)),
            Self::ThisMachine | Self::Store { .. } => None,
        }
    }

    /// The one that the root's scheme names, or else the one that the listing's tool is for.
    pub fn file_system(&self) -> &'static FileSystem {
        let of_scheme = |root: &Location| root.scheme.as_deref().map(FileSystem::of_scheme);
        match self {
            Self::ThisMachine => &FileSystem::LOCAL,
            Self::Store { root } => of_scheme(root).unwrap_or(&FileSystem::UNKNOWN),
            Self::Imported { format, root } => of_scheme(root).unwrap_or(format.file_system()),
        }
    }

    /// What Spark needs before an absolute path to find these files, given its `fs.defaultFS`. Words in capitals
    /// stand for what a listing does not say.
    pub fn spark_prefix(&self, default_file_system: Option<&Location>) -> String {
        match self {
            Self::ThisMachine => local_prefix(default_file_system),
            Self::Store { root } => root.prefix(),
            Self::Imported { root, .. } if root.scheme.is_some() => root.prefix(),
            Self::Imported { format, root } => match format {
                ListingFormat::S3 if root.path.is_empty() => "s3a://BUCKET/FOLDER".to_owned(),
                ListingFormat::S3 => "s3a://BUCKET".to_owned(),
                ListingFormat::Azure => "abfss://CONTAINER@ACCOUNT.dfs.core.windows.net".to_owned(),
                _ if root.path.is_empty() => "FOLDER".to_owned(),
                _ if !root.path.starts_with('/') => ".".to_owned(),
                ListingFormat::Local => local_prefix(default_file_system),
                ListingFormat::Described
                | ListingFormat::Fsck
                | ListingFormat::HdfsLs
                | ListingFormat::Gsutil
                | ListingFormat::Dbutils => default_file_system
                    .map(Location::prefix)
                    .unwrap_or_default(),
            },
        }
    }

    /// `aws` and `az` do not say what they listed, so the root is the deepest folder that holds every key.
    pub fn guessed_root(&self) -> Option<&str> {
        let (format, root) = self.without_scheme()?;
        (format.has_bare_keys() && !root.path.is_empty()).then_some(&root.path)
    }

    /// Takes a folder above a guessed root for the listed one, if the path starts there.
    pub fn widen_root_to(&mut self, path: &Location) {
        let Some(root) = self.guessed_root() else {
            return;
        };
        let folder = path.start_without_wildcards();
        let is_whole_bucket = folder.is_empty() && path.scheme.is_some();
        if is_whole_bucket || root.starts_with(&format!("{folder}/")) {
            self.set_root(Location {
                path: folder,
                ..Location::default()
            });
        }
    }

    /// Gives a root that has no scheme the scheme and the bucket or server that a path names.
    pub fn take_store_from(&mut self, path: &Location) -> Result<()> {
        let (Some((format, root)), Some(scheme)) = (self.without_scheme(), &path.scheme) else {
            return Ok(());
        };
        ensure!(
            format.can_show(FileSystem::of_scheme(scheme)),
            "{path} is outside the listing, whose file system is {}",
            format.file_system().name
        );
        self.set_root(Location {
            path: root.absolute_path(),
            ..path.clone()
        });
        Ok(())
    }
}

/// A path with no scheme would be looked for on the default file system.
fn local_prefix(default_file_system: Option<&Location>) -> String {
    match default_file_system.and_then(|default| default.scheme.as_deref()) {
        Some(scheme) if *FileSystem::of_scheme(scheme) != FileSystem::LOCAL => "file://".to_owned(),
        Some(_) | None => String::new(),
    }
}
