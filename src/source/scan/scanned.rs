//! What a scan gives, and the next scan starts from.

use std::collections::HashMap;
use std::sync::Arc;

use crate::listing::Listing;
use crate::platform::Stamp;

/// The paths that were looked up by name, and what was there. No watch covers them, since their folder is not listed.
pub type Anchors = HashMap<String, Option<Stamp>>;

pub struct Scanned {
    pub listing: Arc<Listing>,
    pub anchors: Anchors,
    /// Since the scan before, a file was written over. Even at the same size, its rows may differ.
    pub has_rewrites: bool,
    /// Whether it met a link whose target no watch covers: one to a file, to nothing, or to a folder that another
    /// link leads to.
    pub has_silent_links: bool,
}
