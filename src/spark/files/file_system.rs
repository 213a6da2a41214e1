//! The one table of file systems: what each tells Spark about its files.

use super::order::Order;
use crate::support::text::MIB;

/// What a file system answers to `getFileBlockLocations`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BlockHosts {
    /// The whole file is on `localhost`, however large it is.
    LocalhostForTheFile,
    /// Each block is on `localhost`, so `combineText` cuts at blocks.
    LocalhostForEachBlock,
    /// Each block has replicas on real nodes. Where a listing lacks them, they are simulated.
    Replicas,
}

#[derive(Debug, PartialEq)]
pub struct FileSystem {
    pub name: &'static str,
    schemes: &'static [&'static str],
    /// What `fs.SCHEME.impl` can name without changing the rest of this row.
    pub classes: &'static [&'static str],
    /// Its default.
    pub block_size: u64,
    /// The Hadoop key that changes the block size that it reports.
    pub block_size_key: Option<&'static str>,
    /// The most that the key can ask for.
    pub largest_block_size: i64,
    /// A form of that key for one bucket, whose name stands in place of the `*`.
    pub block_size_key_for_host: Option<&'static str>,
    pub order: Order,
    pub block_hosts: BlockHosts,
    /// Whether it gives a subfolder an empty list of blocks, on which `wholeTextFiles` and `binaryFiles` fail.
    pub gives_folders_no_blocks: bool,
}

impl FileSystem {
    /// What is assumed of a scheme that is not in the table: the defaults of Hadoop's `FileSystem` class.
    pub const UNKNOWN: Self = Self {
        name: "unknown file system",
        schemes: &[],
        classes: &[],
        block_size: 32 * MIB,
        block_size_key: None,
        largest_block_size: i64::MAX,
        block_size_key_for_host: None,
        order: Order::Bytes,
        block_hosts: BlockHosts::LocalhostForTheFile,
        gives_folders_no_blocks: false,
    };

    pub const LOCAL: Self = Self {
        name: "local",
        schemes: &["file"],
        classes: &["LocalFileSystem", "ProxyLocalFileSystem"],
        block_size_key: Some("fs.local.block.size"),
        order: Order::AsListed,
        ..Self::UNKNOWN
    };

    /// A listing written by hand or by a script, which names no file system.
    pub const DESCRIBED: Self = Self {
        name: "described files",
        block_size: 128 * MIB,
        order: Order::AsListed,
        ..Self::UNKNOWN
    };

    pub const HDFS: Self = Self {
        name: "HDFS",
        schemes: &["hdfs", "viewfs"],
        classes: &["DistributedFileSystem", "ViewFileSystem"],
        block_size: 128 * MIB,
        order: Order::SignedBytes,
        block_hosts: BlockHosts::Replicas,
        gives_folders_no_blocks: true,
        ..Self::UNKNOWN
    };

    /// `s3://` is S3A too, as on EMR from 7.10.
    pub const S3A: Self = Self {
        name: "S3",
        schemes: &["s3a", "s3"],
        classes: &["S3AFileSystem"],
        block_size_key: Some("fs.s3a.block.size"),
        block_size_key_for_host: Some("fs.s3a.bucket.*.block.size"),
        order: Order::KeysInPages,
        ..Self::UNKNOWN
    };

    pub fn of_scheme(scheme: &str) -> &'static Self {
        let is_it = |known: &&Self| known.schemes.contains(&scheme);
        FILE_SYSTEMS.iter().find(is_it).unwrap_or(&Self::UNKNOWN)
    }

    pub fn all() -> &'static [Self] {
        &FILE_SYSTEMS
    }

    /// Whether paths are only keys, so that one can be both a file and a folder.
    pub fn is_object_store(&self) -> bool {
        self.block_hosts != BlockHosts::Replicas && self.order != Order::AsListed
    }
}

static FILE_SYSTEMS: [FileSystem; 9] = [
    FileSystem::LOCAL,
    FileSystem::HDFS,
    FileSystem::S3A,
    FileSystem {
        name: "WebHDFS",
        schemes: &["webhdfs", "swebhdfs"],
        classes: &["WebHdfsFileSystem", "SWebHdfsFileSystem"],
        gives_folders_no_blocks: false,
        ..FileSystem::HDFS
    },
    FileSystem {
        name: "S3N",
        schemes: &["s3n"],
        classes: &["NativeS3FileSystem"],
        block_size: 64 * MIB,
        block_size_key: Some("fs.s3n.block.size"),
        order: Order::Keys,
        ..FileSystem::UNKNOWN
    },
    FileSystem {
        name: "GCS",
        schemes: &["gs"],
        classes: &["GoogleHadoopFileSystem"],
        block_size: 64 * MIB,
        block_size_key: Some("fs.gs.block.size"),
        order: Order::ShorterFirst,
        ..FileSystem::UNKNOWN
    },
    FileSystem {
        name: "ABFS",
        schemes: &["abfs", "abfss"],
        classes: &["AzureBlobFileSystem", "SecureAzureBlobFileSystem"],
        block_size: 256 * MIB,
        block_size_key: Some("fs.azure.block.size"),
        largest_block_size: 256 * MIB as i64,
        block_hosts: BlockHosts::LocalhostForEachBlock,
        ..FileSystem::UNKNOWN
    },
    FileSystem {
        name: "WASB",
        schemes: &["wasb", "wasbs"],
        classes: &["NativeAzureFileSystem", "NativeAzureFileSystem$Secure"],
        block_size: 512 * MIB,
        block_size_key: Some("fs.azure.block.size"),
        block_hosts: BlockHosts::LocalhostForEachBlock,
        ..FileSystem::UNKNOWN
    },
    FileSystem {
        name: "Ozone",
        schemes: &["ofs", "o3fs"],
        classes: &["RootedOzoneFileSystem", "OzoneFileSystem"],
        block_size: 256 * MIB,
        block_size_key: Some("ozone.scm.block.size"),
        order: Order::Keys,
        block_hosts: BlockHosts::Replicas,
        ..FileSystem::UNKNOWN
    },
];
