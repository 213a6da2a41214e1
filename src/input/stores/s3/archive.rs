//! Objects that must be restored before they can be read, and the setting that leaves them out of listings.

use anyhow::{Result, bail};

use super::options::Options;
use crate::input::stores::http::Response;
use crate::input::stores::objects::{element, error_code};
use crate::spark::files::Obstacle;

/// `GLACIER_IR` is read like any other class.
const ARCHIVE_CLASSES: [&str; 2] = ["GLACIER", "DEEP_ARCHIVE"];
/// A listing does not say which of its objects are in an archive tier. Only a read does.
const TIERED_CLASS: &str = "INTELLIGENT_TIERING";

/// The class, if it is an archive's.
pub fn archive_class(class: &str) -> Option<&'static str> {
    ARCHIVE_CLASSES.into_iter().find(|&known| known == class)
}

/// If a read was refused because the object is archived.
pub fn obstacle_in(refusal: &Response) -> Option<Obstacle> {
    if error_code(refusal) != "InvalidObjectState" {
        return None;
    }
    let class = match element(refusal, "StorageClass") {
        Some(TIERED_CLASS) => Some(TIERED_CLASS),
        class => class.and_then(archive_class),
    };
    Some(Obstacle::Archived(class.unwrap_or("InvalidObjectState")))
}

/// Which objects of the archive classes S3A lists, on Amazon EMR from 7.2.
#[derive(Clone, Copy)]
pub enum ListedArchives {
    All,
    Restored,
    None,
}

impl ListedArchives {
    pub fn of(options: &Options) -> Result<Self> {
        let given = options.key("glacier.read.restored.objects");
        Ok(match given.map(|value| value.to_uppercase()).as_deref() {
            None | Some("READ_ALL") => Self::All,
            Some("READ_RESTORED_GLACIER_OBJECTS") => Self::Restored,
            Some("SKIP_ALL_GLACIER") => Self::None,
            Some(_) => bail!(
                "fs.s3a.glacier.read.restored.objects must be READ_ALL, SKIP_ALL_GLACIER or READ_RESTORED_GLACIER_OBJECTS"
            ),
        })
    }

    pub fn skips(self, is_restored: bool) -> bool {
        match self {
            Self::All => false,
            Self::Restored => !is_restored,
            Self::None => true,
        }
    }
}
