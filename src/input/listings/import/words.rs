//! The words, numbers, dates and paths of which the text formats are made.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use crate::support::text::common_folder;

/// A shape, for [`has_shape`].
pub const DATE: &str = "9999-99-99";

/// The first word, and what follows the one space after it.
pub fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_ascii_start();
    text.split_once([' ', '\t']).unwrap_or((text, ""))
}

pub fn first_word(text: &str) -> &str {
    let (word, _) = split_word(text);
    word
}

/// Whether the text has this shape, in which `9` stands for any digit.
pub fn has_shape(text: &str, shape: &str) -> bool {
    text.len() == shape.len() && is_start_of_shape(text, shape)
}

/// Whether the text has this shape as far as the text goes.
pub fn is_start_of_shape(text: &str, shape: &str) -> bool {
    let fits = |(byte, wanted): (u8, u8)| match wanted {
        b'9' => byte.is_ascii_digit(),
        _ => byte == wanted,
    };
    text.len() <= shape.len() && text.bytes().zip(shape.bytes()).all(fits)
}

/// Digits and nothing else.
pub fn whole_number(text: &str) -> Option<u64> {
    if text.starts_with('+') {
        return None;
    }
    text.parse().ok()
}

/// Seconds since 1970. The tools print local time and no zone, so this machine's is assumed.
pub fn seconds_since_1970(date: &str, time: &str) -> Option<u32> {
    let civil = DateTime::from_parts(date.parse().ok()?, time.parse().ok()?);
    let timestamp = TimeZone::system().to_timestamp(civil).ok()?;
    timestamp.as_second().try_into().ok()
}

/// The longest folder that holds every path that it was shown.
#[derive(Default)]
pub struct CommonFolder(Option<String>);

impl CommonFolder {
    /// A path that ends in `/` can be the common folder itself.
    pub fn include(&mut self, path: &str) {
        let folder = self.0.get_or_insert_with(|| path.to_owned());
        folder.truncate(common_folder(folder, path).len());
    }

    pub fn include_folder(&mut self, path: &str) {
        self.include(&format!("{}/", path.trim_end_matches('/')));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Without a slash at its end, unless it is `/`.
    pub fn path(&self) -> &str {
        match self.0.as_deref().unwrap_or_default() {
            "/" => "/",
            folder => folder.strip_suffix('/').unwrap_or(folder),
        }
    }
}
