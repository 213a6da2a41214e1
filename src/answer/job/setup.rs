//! The paths and settings with which a scan ran: those that the log gives, and those that had to be inferred.

use std::sync::Arc;

use super::scan::Scan;
use crate::input::Input;
use crate::spark::files::table_log::TableSnapshot;
use crate::spark::files::{FileSystem, InputTree, Location};
use crate::spark::settings::{
    Conversion, Home, Key, Reader, SetBy, Settings, Spelled, spelled_settings,
};
use crate::spark::sql::Clause;

/// However few executors have registered, Spark counts this many cores on a cluster.
const FEWEST_ON_A_CLUSTER: u32 = 2;

#[derive(Clone)]
pub struct Setup {
    /// No paths at all where it is unknown.
    pub input: Input,
    /// The error is a sentence that says why it is unknown, or has no rule.
    pub reader: Result<Reader, String>,
    pub settings: Settings,
    /// The filter, for people.
    pub filter: Option<String>,
    /// Its conditions that are not in the settings' clause.
    pub unread_conditions: Vec<String>,
    pub(super) may_keep_too_many_files: bool,
    /// Such as `minPartitions 4`.
    pub inferred: Vec<String>,
}

impl Setup {
    /// `base` says how stores are reached.
    pub(super) fn of(scan: &Scan, base: &Settings) -> Self {
        let mut settings = base.clone();
        settings.is_of_logged_job = true;
        settings.version = scan.version.clone().unwrap_or(base.version);
        for (name, value) in &scan.conf.entries {
            if !Key::from_conf(name).is_some_and(|key| is_idle(key, value, scan, &settings)) {
                settings.set_conf(name, value, SetBy::EventLog);
            }
        }
        if let Some(id) = scan.snapshot {
            settings.set_text(Key::VersionAsOf, &id.to_string(), SetBy::EventLog);
        }
        let mut setup = Self {
            input: Input::Paths(scan.paths.whole().unwrap_or_default()),
            reader: scan.reader.clone(),
            settings,
            filter: None,
            unread_conditions: vec![],
            may_keep_too_many_files: false,
            inferred: vec![],
        };
        if let Some(cores) = scan.cores {
            setup.set_cores(scan, cores);
        }
        setup.read_filter(scan, None);
        setup
    }

    pub fn has_input(&self) -> bool {
        self.input != Input::Paths(vec![])
    }

    /// Takes the reader that a catalog's table has, under the settings that make Spark read it as the job did.
    pub(super) fn take_table(&mut self, scan: &Scan, tree: &InputTree) {
        let Some(table) = tree.catalog_table() else {
            return;
        };
        let is_hives = scan.format == Scan::HIVE;
        if let Some(Conversion { key, .. }) = Conversion::of(table)
            && self.settings.is_on(key) == Ok(is_hives)
        {
            *self = self.inferring(key, &(!is_hives).to_string());
        }
        // Spark chooses by the rest of the query, and the plan shows what it chose.
        let is_plain = !scan.needs_catalog;
        if scan.is_bucketed && self.settings.is_on(Key::AutoBucketedScan) != Ok(is_plain) {
            *self = self.inferring(Key::AutoBucketedScan, &is_plain.to_string());
        }
        // Hive's reader asks only whether the master is local, so any cluster's stands in for the job's.
        if is_hives {
            let master = if scan.is_local { "local[*]" } else { "yarn" };
            self.settings.set_text(Key::Master, master, SetBy::Inferred);
        }
        let reader = Reader::of_catalog_table(table, &self.settings);
        self.reader = Ok(reader);
        // A log has the settings of every reader. Only a conversion could bring in another's.
        if Conversion::of(table).is_none() {
            let mut idle: Vec<Key> = self.settings.given_keys().collect();
            idle.retain(|&key| {
                !reader.uses(key) && self.settings.set_by(key) == Some(SetBy::EventLog)
            });
            for key in idle {
                self.settings.set(key, None);
            }
        }
    }

    pub(super) fn set_cores(&mut self, scan: &Scan, alive: u32) {
        let fewest = if scan.is_local {
            1
        } else {
            FEWEST_ON_A_CLUSTER
        };
        let cores = alive.max(fewest).to_string();
        self.settings.set_text(Key::Cores, &cores, SetBy::EventLog);
    }

    pub(super) fn read_filter(&mut self, scan: &Scan, table: Option<&TableSnapshot>) {
        let filter = scan.filter.read(table);
        let clause = filter.clause();
        self.filter = filter.text();
        self.may_keep_too_many_files = filter.may_keep_too_many_files || clause.is_err();
        self.unread_conditions.clone_from(&filter.unread);
        self.settings.clause = clause.unwrap_or_default().map(Arc::new);

        // The plan shows a timestamp in the session's time zone, which by default is the driver's.
        if let (true, None, Some(zone)) = (
            filter.has_timestamp(),
            self.settings.text(Key::TimeZone),
            &scan.conf.driver_time_zone,
        ) {
            self.settings.set_text(Key::TimeZone, zone, SetBy::EventLog);
        }
    }

    /// [`Self::filter`], if the clause is the whole of the job's own.
    pub fn short_text_of(&self, clause: &Clause) -> Option<&str> {
        let is_the_jobs = self.settings.clause.as_ref()?.text() == clause.text();
        if is_the_jobs && self.unread_conditions.is_empty() {
            self.filter.as_deref()
        } else {
            None
        }
    }

    /// Adds to the user's settings all that their flags leave open. A properties file holds defaults, which the job's
    /// own settings overrode.
    pub fn lay_under(&self, given: &mut Settings) {
        let is_flagged = |key| {
            matches!(
                given.set_by(key),
                Some(SetBy::Submit | SetBy::Conf | SetBy::ReadOption | SetBy::Flag)
            )
        };
        let flagged: Vec<Key> = given.given_keys().filter(|&key| is_flagged(key)).collect();
        let has_cluster = flagged.iter().any(|key| key.describes_cluster());
        let has_version = flagged.iter().any(|key| Key::TIME_TRAVEL.contains(key));
        for Spelled { key, value } in spelled_settings(&self.settings) {
            let is_overridden = flagged.contains(&key)
                || (has_cluster && matches!(key, Key::Cores | Key::Master))
                || (has_version && Key::TIME_TRAVEL.contains(&key));
            if let (false, Some(set_by)) = (is_overridden, self.settings.set_by(key)) {
                given.set_text(key, &value, set_by);
            }
        }
        for (name, value) in self.settings.other_conf() {
            if !given.other_conf().contains_key(name) {
                given.set_conf(name, value, SetBy::EventLog);
            }
        }
        given.is_of_logged_job = true;
        if given.clause.is_none() {
            given.clause.clone_from(&self.settings.clause);
        }
    }

    /// The same with a value that the log does not hold.
    pub(super) fn inferring(&self, key: Key, value: &str) -> Self {
        let mut setup = self.clone();
        setup.settings.set_text(key, value, SetBy::Inferred);
        let name = if key.spec().home == Home::Flag {
            key.label()
        } else {
            key.spec().name
        };
        setup.inferred.push(format!("{name}={value}"));
        setup
    }
}

/// A log has the settings of every reader and file system, and all of Hadoop's defaults.
fn is_idle(key: Key, value: &str, scan: &Scan, settings: &Settings) -> bool {
    let spec = key.spec();
    if scan.reader.as_ref().is_ok_and(|reader| !reader.uses(key)) {
        return true;
    }
    if key.is_store_block_size() {
        let path = scan.paths.named.first().map(|path| Location::parse(path));
        let scheme = path.and_then(|path| path.scheme);
        let file_system = FileSystem::of_scheme(scheme.as_deref().unwrap_or("file"));
        return file_system.block_size_key != Some(spec.name);
    }
    // A site file of this machine may have set it otherwise.
    if spec.home != Home::Hadoop || settings.set_by(key).is_some() {
        return false;
    }
    let mut defaults = [Some(0), spec.default, spec.neutral_value]
        .into_iter()
        .flatten();
    value.is_empty()
        || defaults.any(|default| key.spell(default) == value || default.to_string() == value)
}
