//! All that is printed of a lake, in whichever format.

use crate::answer::analysis::LimitCheck;
use crate::answer::lake::Survey;
use crate::spark::settings::Settings;

pub struct LakeReport<'a> {
    /// The path or the database, as the user gave it.
    pub title: &'a str,
    pub survey: &'a Survey,
    pub settings: &'a Settings,
    pub limits: &'a [LimitCheck],
    /// How many were sent to stores.
    pub requests: Option<u64>,
    /// With `--show small-files`.
    pub shows_small_files: bool,
    pub now: u32,
}
