//! What a plan rests on: where the files are, what is known of them, and what is simulated or assumed.

use std::collections::HashSet;
use std::net::IpAddr;

use crate::input::tables::format_of;
use crate::spark::files::table_log::TableSnapshot;
use crate::spark::files::{BlockHosts, FileSystem, InputTree, Listing, ListingFormat, ListingInfo};
use crate::spark::settings::{Cores, CoresSource, Key, SetBy, Settings};
use crate::support::text::{counted, fit_path, printable, signed_size, size};

/// In columns.
const LONGEST_ROOT: usize = 40;

pub struct Provenance {
    /// `local`, `S3`, or `HDFS, 4 nodes in 2 racks (simulated)`.
    pub place: String,
    pub known: Vec<String>,
    pub is_of_table: bool,
    pub assumed: Vec<String>,
}

impl Provenance {
    pub fn of(tree: &InputTree, settings: &Settings) -> Self {
        let mut provenance = Self::without_cores(tree, settings);
        let cores = Self::assumed_cores(&tree.listing, settings);
        provenance.assumed.extend(cores.map(cores_and_their_source));
        provenance
    }

    /// For an answer that the cores cannot change.
    pub fn without_cores(tree: &InputTree, settings: &Settings) -> Self {
        let listing = &tree.listing;
        let mut provenance = Self {
            place: place(listing, settings),
            known: vec![],
            is_of_table: tree.table.is_some(),
            assumed: vec![],
        };
        if let Some(table) = &tree.table {
            provenance.add_table(&table.snapshot);
        } else if !listing.info.origin.is_this_machine() {
            provenance.add_root(&listing.info);
            provenance.assumed.extend_from_slice(&listing.info.assumed);
            provenance.add_unknown_scheme(listing, settings);
            provenance.add_block_size(listing, settings);
        }
        provenance.add_replicas(listing, settings);
        provenance.add_machine_settings(listing, settings);
        provenance
    }

    /// The cores, unless the user stated them or Spark would run on the machine that has the files.
    pub fn assumed_cores(listing: &Listing, settings: &Settings) -> Option<Cores> {
        let cores = settings.checked_cores().ok()?;
        let is_known = match cores.source {
            CoresSource::Stated => true,
            CoresSource::ThisMachine => *settings.on(listing).file_system() == FileSystem::LOCAL,
            _ => false,
        };
        (!is_known).then_some(cores)
    }

    fn add_table(&mut self, snapshot: &TableSnapshot) {
        let version = &snapshot.version;
        let format = snapshot.format();
        self.place = format!("{} table, {}", format.name(), self.place);
        let noun = format_of(format).version_noun();
        let mut state = version
            .id
            .map_or(format!("no {noun} yet"), |id| format!("{noun} {id}"));
        if let Some(time) = version.committed_at() {
            state = format!("{state} of {}", time.strftime("%F %T%.3f UTC"));
        }
        self.known.push(state);
        self.assumed.extend(version.guess.clone());
    }

    fn add_root(&mut self, info: &ListingInfo) {
        let sizes = if info.has_own_order() {
            "sizes and order"
        } else {
            "sizes"
        };
        let root = info.root_or_empty().to_string();
        let root = fit_path(&root, LONGEST_ROOT);
        let root = root.trim_end();
        if root.is_empty() {
            self.known.push(sizes.to_owned());
        } else if info.origin.guessed_root().is_some() {
            self.known.push(sizes.to_owned());
            self.assumed
                .push(format!("{root}/ was listed (else give PATH)"));
        } else {
            self.known.push(format!("{sizes} in {root}"));
        }
    }

    fn add_unknown_scheme(&mut self, listing: &Listing, settings: &Settings) {
        let effective = settings.on(listing);
        if *effective.file_system() != FileSystem::UNKNOWN {
            return;
        }
        let scheme = effective.scheme().unwrap_or_default();
        self.assumed.push(format!(
            "the unknown scheme {scheme}:// lists in name order and has no replicas"
        ));
    }

    fn add_block_size(&mut self, listing: &Listing, settings: &Settings) {
        let info = &listing.info;
        let effective = settings.on(listing);
        let block_size = if effective.has_fixed_blocks() {
            info.block_size() as i64
        } else {
            effective.block_size()
        };
        let is_listed = info.block_size == Some(block_size as u64);
        let blocks = format!("{} blocks", signed_size(block_size));
        // A store has no blocks, and reports the size that its key gives.
        let is_given = |key: Key| settings.get(key).is_some();
        let is_set_by_key = !is_given(Key::BlockSize)
            && effective.file_system().block_hosts != BlockHosts::Replicas
            && (effective.block_size_key().is_some_and(is_given)
                || effective.block_size_conf_for_host().is_some());
        if is_listed || is_set_by_key {
            self.known.push(blocks);
        } else {
            self.assumed.push(blocks);
        }
    }

    /// Nothing on the command line shows these settings.
    fn add_machine_settings(&mut self, listing: &Listing, settings: &Settings) {
        let own_block_size_key = settings.on(listing).block_size_key();
        for key in settings.given_keys() {
            let is_for_another_store = key.is_store_block_size() && Some(key) != own_block_size_key;
            let Some(file @ (SetBy::SiteFile(_) | SetBy::SparkDefaults)) = settings.set_by(key)
            else {
                continue;
            };
            let value = match (settings.get(key), settings.text(key)) {
                (Some(number), _) if Some(number) != key.spec().default => key.show(number),
                (_, Some(text)) if file == SetBy::SparkDefaults => printable(text).into_owned(),
                _ => continue,
            };
            if !is_for_another_store {
                self.known
                    .push(format!("{} {value} (from {})", key.label(), file.name()));
            }
        }
    }

    fn add_replicas(&mut self, listing: &Listing, settings: &Settings) {
        if has_unasked_replicas(listing, settings) {
            self.assumed
                .push("replicas (simulated; only RDD readers need the real ones)".to_owned());
            return;
        }
        if settings.on(listing).cluster().is_some() {
            self.assumed.push("replicas (simulated)".to_owned());
            return;
        }
        if !listing.blocks.topology.listed_nodes().is_empty() {
            self.known.push("replicas".to_owned());
        }
        if listing.info.origin.format() == ListingFormat::Fsck {
            self.add_gaps_in_fsck(listing);
        }
    }

    fn add_gaps_in_fsck(&mut self, listing: &Listing) {
        let topology = &listing.blocks.topology;
        let nodes = topology.listed_nodes();
        let hosts = nodes.iter().map(|node| topology.host(node.host));
        let unnamed = hosts.filter(|host| host.parse::<IpAddr>().is_ok()).count();
        if unnamed > 0 {
            let how_many = if unnamed == nodes.len() {
                "no --hosts mapping for them".to_owned()
            } else {
                format!("{unnamed} not in --hosts")
            };
            self.assumed
                .push(format!("IP addresses as host names ({how_many})"));
        }
        if !nodes.is_empty() && topology.rack_count() == 1 {
            self.assumed.push("one rack".to_owned());
        }
    }

    /// `5 files · 160 MiB · local`.
    pub fn overview(&self, tree: &InputTree) -> String {
        let unread_files = tree.unread_files();
        let files = counted(tree.data.files + unread_files, "file");
        let bytes = match unread_files {
            0 => size(tree.data.bytes),
            _ => "total size not read".to_owned(),
        };
        format!("{files} · {bytes} · {}", self.place)
    }

    /// One line if it fits in `width` columns. None for a plain local folder, where all is known.
    pub fn lines(&self, width: usize) -> Vec<String> {
        let mut lines = vec![];
        if !self.known.is_empty() {
            lines.push(format!("known: {}", self.known.join(", ")));
        }
        if !self.assumed.is_empty() {
            lines.push(format!("assumed: {}", self.assumed.join(", ")));
        }
        let joined = lines.join(" · ");
        if lines.len() > 1 && joined.chars().count() <= width {
            return vec![joined];
        }
        lines
    }
}

/// On a live cluster, whose real nodes a simulated number of them would misstate.
fn has_unasked_replicas(listing: &Listing, settings: &Settings) -> bool {
    listing.info.origin.store_root().is_some()
        && settings.get(Key::Nodes).is_none()
        && settings.on(listing).cluster().is_some()
}

fn place(listing: &Listing, settings: &Settings) -> String {
    let effective = settings.on(listing);
    let file_system = effective.file_system();
    if has_unasked_replicas(listing, settings) {
        return file_system.name.to_owned();
    }
    let listed_nodes = listing.blocks.topology.listed_nodes();
    let nodes = if let Some(cluster) = effective.cluster() {
        let nodes = nodes_in_racks(cluster.nodes.into(), cluster.racks.into());
        format!("{nodes} (simulated)")
    } else if listed_nodes.is_empty() {
        return file_system.name.to_owned();
    } else {
        let racks: HashSet<_> = listed_nodes.iter().map(|node| node.rack).collect();
        nodes_in_racks(listed_nodes.len(), racks.len())
    };
    if *file_system == FileSystem::DESCRIBED {
        return nodes;
    }
    format!("{}, {nodes}", file_system.name)
}

fn nodes_in_racks(nodes: usize, racks: usize) -> String {
    let nodes = counted(nodes as u64, "node");
    format!("{nodes} in {}", counted(racks as u64, "rack"))
}

fn cores_and_their_source(cores: Cores) -> String {
    let count = counted(cores.count as u64, "core");
    let source = match cores.source {
        CoresSource::Stated => return count,
        CoresSource::ThisMachine => "this machine's".to_owned(),
        CoresSource::AllOfTheWorkers => "this machine's, in place of the workers'".to_owned(),
        CoresSource::CoresMax => "spark.cores.max, if that many are free".to_owned(),
        CoresSource::Executors { count, cores_each } => {
            format!("{}, once all have started", executors(count, cores_each))
        }
        CoresSource::DynamicAllocation {
            first_executors,
            cores_each,
            most_executors,
        } => {
            let first = executors(first_executors, cores_each);
            let limit = match most_executors {
                Some(most) => format!(", up to {}", counted(most as u64, "executor")),
                None => String::new(),
            };
            format!("dynamic allocation starts with {first} and then varies{limit}")
        }
    };
    format!("{count} ({source})")
}

fn executors(count: i64, cores_each: i64) -> String {
    if count == 0 {
        return "no executors".to_owned();
    }
    let cores = counted(cores_each as u64, "core");
    format!("{} of {cores}", counted(count as u64, "executor"))
}
