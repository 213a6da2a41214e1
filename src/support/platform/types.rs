//! What every system reports, in one form.

use std::time::{SystemTime, UNIX_EPOCH};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileKind {
    File,
    Folder,
    Link,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FileStatus {
    pub kind: FileKind,
    /// 0 for a folder.
    pub size: u64,
    pub mark: FileMark,
}

/// What a file keeps when it is renamed. It is small, since a watcher holds one for every file.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FileMark {
    /// The low bits of the inode number, which a new file may inherit from a deleted one.
    pub number: u32,
    pub modified: FileTime,
}

/// The time since 1970. Earlier times count as 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct FileTime {
    pub seconds: u32,
    pub nanoseconds: u32,
}

impl From<SystemTime> for FileTime {
    fn from(time: SystemTime) -> Self {
        let since = time.duration_since(UNIX_EPOCH).unwrap_or_default();
        Self {
            seconds: since.as_secs().try_into().unwrap_or(u32::MAX),
            nanoseconds: since.subsec_nanos(),
        }
    }
}

/// Equal for two paths that lead to the same folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Identity(pub(super) u128);

/// Enough to tell that a path now leads to something else, or that its file has another size or other permissions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    pub identity: Identity,
    pub(super) mode: u64,
    pub(super) size: u64,
}

/// What the system asks of the program.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(windows, expect(dead_code, reason = "Windows suspends no program"))]
pub enum Signal {
    Suspend,
    Continue,
    /// With the signal's number, which goes into the exit status.
    End(u8),
}

impl Signal {
    /// The terminal has closed. This is SIGHUP, which has this number on every Unix.
    pub const HANG_UP: Self = Self::End(1);
}
