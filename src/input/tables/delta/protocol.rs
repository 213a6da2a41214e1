//! Whether a table needs anything of its readers that splitscope does not know.

use anyhow::{Result, ensure};
use serde::Deserialize;

const NEWEST_READER_VERSION: i64 = 3;

/// Each is either modelled or without effect on a plan. Compare `TableFeature.allSupportedFeaturesMap`.
const KNOWN_FEATURES: [&str; 13] = [
    "columnMapping",
    "deletionVectors",
    "geospatial",
    "geospatial-preview",
    "timestampNtz",
    "typeWidening",
    "typeWidening-preview",
    "v2Checkpoint",
    "vacuumProtocolCheck",
    "variantShredding",
    "variantShredding-preview",
    "variantType",
    "variantType-preview",
];

/// With these, a catalog takes the commits, and copies them to the log only later.
const CATALOG_FEATURES: [&str; 4] = [
    "catalogManaged",
    "catalogOwned-preview",
    "coordinatedCommits-preview",
    "managedCommit-preview",
];

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Protocol {
    pub min_reader_version: i64,
    pub reader_features: Option<Vec<String>>,
    pub writer_features: Option<Vec<String>>,
}

impl Protocol {
    pub fn check(&self) -> Result<()> {
        ensure!(
            (1..=NEWEST_READER_VERSION).contains(&self.min_reader_version),
            "it needs Delta's reader version {}, and splitscope knows versions 1 to {NEWEST_READER_VERSION}",
            self.min_reader_version
        );
        let features = self.reader_features.iter().flatten().map(String::as_str);
        let unknown: Vec<&str> = features
            .filter(|name| !KNOWN_FEATURES.contains(name) && !CATALOG_FEATURES.contains(name))
            .collect();
        ensure!(
            unknown.is_empty(),
            "splitscope does not know the Delta reader feature {}",
            unknown.join(", nor ")
        );
        Ok(())
    }

    pub fn catalog_feature(&self) -> Option<&str> {
        let features = self.reader_features.iter().chain(&self.writer_features);
        let mut names = features.flatten().map(String::as_str);
        names.find(|name| CATALOG_FEATURES.contains(name))
    }
}
