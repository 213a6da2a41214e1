//! What is known about the files' whereabouts, and what is simulated or assumed.

use std::collections::HashSet;
use std::net::IpAddr;

use crate::listing::{InputTree, ListingFormat};
use crate::settings::{Key, Settings};
use crate::text::{counted, fit_path, signed_size, size};

const LONGEST_ROOT: usize = 40;

pub struct Provenance {
    /// `local`, or `4 nodes in 2 racks (simulated)`.
    pub place: String,
    pub known: Vec<String>,
    pub assumed: Vec<String>,
}

impl Provenance {
    pub fn of(tree: &InputTree, settings: &Settings) -> Self {
        let (listing, info) = (&tree.listing, &tree.listing.info);
        let (topology, cluster) = (&listing.blocks.topology, settings.on(listing).cluster());
        let sites = topology.listed_nodes();
        let spread = |nodes: usize, racks: usize| {
            format!(
                "{} in {}",
                counted(nodes as u64, "node"),
                counted(racks as u64, "rack")
            )
        };
        let place = match (cluster, info.format) {
            (Some(cluster), _) => format!(
                "{} (simulated)",
                spread(cluster.nodes.into(), cluster.racks.into())
            ),
            _ if !sites.is_empty() => spread(
                sites.len(),
                sites
                    .iter()
                    .map(|site| site.rack)
                    .collect::<HashSet<_>>()
                    .len(),
            ),
            (_, ListingFormat::Local) => "local".to_owned(),
            (_, ListingFormat::S3) => "S3".to_owned(),
            _ => "no replicas listed".to_owned(),
        };
        let (mut known, mut assumed) = (vec![], vec![]);
        if !info.is_scanned() {
            let sizes = if info.format == ListingFormat::Local {
                "sizes and order"
            } else {
                "sizes"
            };
            let root = info
                .root
                .as_ref()
                .map(ToString::to_string)
                .filter(|root| !root.is_empty());
            let root = root.map(|root| fit_path(&root, LONGEST_ROOT).trim_end().to_owned());
            match root {
                Some(root) if info.guessed_root().is_some() => {
                    known.push(sizes.to_owned());
                    assumed.push(format!("{root}/ was listed (else give PATH)"));
                }
                root => {
                    known.push(root.map_or(sizes.to_owned(), |root| format!("{sizes} in {root}")))
                }
            }
            assumed.extend(info.assumed.iter().cloned());
            let block_size = if settings.on(listing).has_fixed_blocks() {
                info.block_size() as i64
            } else {
                settings.on(listing).block_size()
            };
            let is_listed = info.block_size == Some(block_size as u64)
                && matches!(info.format, ListingFormat::Fsck | ListingFormat::Described);
            if is_listed { &mut known } else { &mut assumed }
                .push(format!("{} blocks", signed_size(block_size)));
            if cluster.is_some() {
                assumed.push("replicas (simulated)".to_owned());
            } else if !sites.is_empty() {
                known.push("replicas".to_owned());
            }
            if cluster.is_none() && info.format == ListingFormat::Fsck {
                let unnamed = sites
                    .iter()
                    .filter(|site| topology.host(site.host).parse::<IpAddr>().is_ok())
                    .count();
                let how_many = if unnamed == sites.len() {
                    "no --hosts mapping for them".to_owned()
                } else {
                    format!("{unnamed} not in --hosts")
                };
                assumed.extend(
                    (unnamed > 0).then(|| format!("IP addresses as host names ({how_many})")),
                );
                let has_no_racks = !sites.is_empty() && topology.rack_count() == 1;
                assumed.extend(has_no_racks.then(|| "one rack".to_owned()));
                let unlocated = listing.files_without_blocks();
                assumed.extend(
                    (unlocated > 0).then(|| format!("{} on localhost", counted(unlocated, "file"))),
                );
            }
        }
        if settings
            .checked_cores()
            .is_ok_and(|cores| cores.source == crate::settings::CoresSource::AllOfTheWorkers)
            && settings.get(Key::Parallelism).is_none()
        {
            assumed.push(format!(
                "{} on the cluster (give --cores)",
                counted(settings.cores() as u64, "core")
            ));
        }
        Self {
            place,
            known,
            assumed,
        }
    }

    /// `5 files · 160 MiB · local`.
    pub fn overview(&self, tree: &InputTree) -> String {
        format!(
            "{} · {} · {}",
            counted(tree.data.files, "file"),
            size(tree.data.bytes),
            self.place
        )
    }

    /// One line if it fits in `width` columns. None for a plain local folder, where all is known.
    pub fn lines(&self, width: usize) -> Vec<String> {
        let parts = [("known", &self.known), ("assumed", &self.assumed)]
            .into_iter()
            .filter(|(_, items)| !items.is_empty());
        let parts: Vec<String> = parts
            .map(|(label, items)| format!("{label}: {}", items.join(", ")))
            .collect();
        let joined = parts.join(" · ");
        if parts.len() > 1 && joined.chars().count() <= width {
            vec![joined]
        } else {
            parts
        }
    }
}
