//! Small pieces that the text formats share.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use crate::text::common_folder;

/// The first word, and what follows the one space after it.
pub fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_ascii_start();
    text.split_once([' ', '\t']).unwrap_or((text, ""))
}

/// Whether the text has this shape, in which `9` stands for any digit.
pub fn has_shape(text: &str, shape: &str) -> bool {
    text.len() == shape.len() && starts_like(text, shape)
}

/// Whether the text is this shape, or its beginning.
pub fn starts_like(text: &str, shape: &str) -> bool {
    text.len() <= shape.len()
        && text.bytes().zip(shape.bytes()).all(|(byte, wanted)| {
            if wanted == b'9' {
                byte.is_ascii_digit()
            } else {
                byte == wanted
            }
        })
}

pub const DATE: &str = "9999-99-99";

pub fn whole_number(text: &str) -> Option<u64> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

/// Seconds since 1970, or 0. The tools print local time and no zone, so this machine's is assumed.
pub fn seconds(date: &str, time: &str) -> u32 {
    let parse = || Some(DateTime::from_parts(date.parse().ok()?, time.parse().ok()?));
    let stamp = parse().and_then(|civil| TimeZone::system().to_timestamp(civil).ok());
    stamp
        .and_then(|stamp| stamp.as_second().try_into().ok())
        .unwrap_or(0)
}

/// Tracks the longest folder that holds every path it is shown.
#[derive(Default)]
pub struct CommonFolder(Option<String>);

impl CommonFolder {
    pub fn include(&mut self, path: &str) {
        let folder = self.0.get_or_insert_with(|| path.to_owned());
        folder.truncate(common_folder(folder, path).len());
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Without a trailing slash, unless it is the top of a file system.
    pub fn root(&self) -> &str {
        let folder = self.0.as_deref().unwrap_or_default();
        if folder == "/" {
            folder
        } else {
            folder.strip_suffix('/').unwrap_or(folder)
        }
    }
}
