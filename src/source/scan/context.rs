//! What a scan is asked to do.

use super::changes::Changes;
use super::scanned::Scanned;
use crate::cancel::Cancel;
use crate::listing::PathSpec;
use crate::platform::Identity;
use crate::source::progress::Progress;

/// Takes a folder's path and identity.
type FolderObserver<'a> = dyn Fn(&str, Identity) + Sync + 'a;

pub struct Scan<'a> {
    pub spec: &'a PathSpec,
    pub earlier: Option<Earlier<'a>>,
    /// Given if more scans will follow. It is called for each folder just before it is listed.
    pub watch_folder: Option<&'a FolderObserver<'a>>,
    pub progress: &'a Progress,
    pub cancel: &'a Cancel,
}

#[derive(Clone, Copy)]
pub struct Earlier<'a> {
    pub scanned: &'a Scanned,
    /// What has happened since.
    pub changes: &'a Changes,
}
