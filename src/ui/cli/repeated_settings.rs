//! The settings of the command that repeats the explorer's answer: all that it needs, and no secret.

use std::path::Path;
use std::sync::LazyLock;

use crate::answer::tune::is_parsing_option;
use crate::input::conf::properties::spark_defaults;
use crate::spark::files::NameGlob;
use crate::spark::settings::{
    HADOOP_PREFIX, Home, Key, Moment, SetBy, Settings, SparkVersion, Spelled,
    is_block_size_for_a_host, spelled_settings,
};
use crate::support::output::is_secret_name;
use crate::support::text::{listed, printable};

/// As `--properties-file`, it keeps `spark-defaults.conf` from being read.
const EMPTY_FILE: &str = if cfg!(windows) { "NUL" } else { "/dev/null" };
const MOST_NAMED: usize = 8;

/// Keys outside splitscope's table that hold no secret, without `spark.hadoop.`. A `*` stands for any text, such as a
/// bucket's or an account's name. Any other key could be a credential.
const HARMLESS_KEYS: &[&str] = &[
    // These pick a server.
    "dfs.ha.namenodes.*",
    "dfs.http.policy",
    "dfs.namenode.*-address*",
    "dfs.nameservices",
    "fs.azure.abfs.endpoint*",
    "fs.azure.always.use.https*",
    "fs.azure.fns.account.service.type*",
    "fs.gs.*.url",
    "fs.gs.storage.service.path",
    "fs.s3a*.connection.ssl.enabled",
    "fs.s3a*.endpoint",
    "fs.s3a*.endpoint.fips",
    "fs.s3a*.endpoint.region",
    "fs.s3a*.path.style.access",
    "fs.s3a*.proxy.host",
    "fs.s3a*.proxy.port",
    "fs.s3a*.proxy.ssl.enabled",
    // These pick a catalog.
    "*hive.metastore.client.factory.class",
    "*hive.metastore.glue.catalogid",
    "*hive.metastore.uris",
    "aws.glue.endpoint",
    "aws.region",
    "spark.sql.catalog.*.{catalog-impl,client.region,default-namespace,defaultDatabase,io-impl,prefix,type,warehouse}",
    "spark.sql.catalog.*.{glue.endpoint,glue.id,oauth2-server-uri,s3.endpoint,s3.path-style-access,scope,uri}",
    "spark.sql.catalog.*.rest.{sigv4-enabled,signing-name,signing-region}",
    "spark.sql.catalogImplementation",
    "spark.sql.defaultCatalog",
    "spark.sql.hive.manageFilesourcePartitions",
    // These pick an identity.
    "*.auth.client.id",
    "*.auth.impersonation.service.account",
    "*.auth.service.account.email",
    "*.auth.service.account.json.keyfile",
    "*.auth.type",
    "*.auth.workload.identity.federation.credential.config.file",
    "fs.azure.account.auth.type*",
    "fs.azure.account.oauth.provider.type*",
    "fs.azure.account.oauth2.client.endpoint*",
    "fs.azure.account.oauth2.client.id*",
    "fs.azure.account.oauth2.msi.*",
    "fs.gs.project.id",
    "fs.gs.requester.pays.*",
    "fs.s3a*.assumed.role.arn",
    "fs.s3a*.assumed.role.session.name",
    "fs.s3a*.auth.profile.*",
    "fs.s3a*.credentials.provider",
    "fs.s3a*.requester.pays.enabled",
    // These change the rows or the findings.
    "avro.mapred.ignore.inputs.without.extension",
    "fs.*.impl",
    "mapreduce.input.linerecordreader.line.maxlength",
    "spark*.files.ignoreCorruptFiles",
    "spark*.files.ignoreMissingFiles",
    "spark.plugins",
    "spark.sql.extensions",
    "textinputformat.record.delimiter",
];

/// These pick a store's server, or name a file that can. A command that is pasted into another shell lacks them.
const SERVER_VARIABLES: [&str; 13] = [
    "AWS_CONFIG_FILE",
    "AWS_DEFAULT_PROFILE",
    "AWS_ENDPOINT_URL",
    "AWS_ENDPOINT_URL_GLUE",
    "AWS_ENDPOINT_URL_S3",
    "AWS_PROFILE",
    "AZURE_STORAGE_CONNECTION_STRING",
    "AZURE_STORAGE_ENDPOINT",
    "AZURE_STORAGE_SERVICE_ENDPOINT",
    "HADOOP_CONF_DIR",
    "KNOX_WEBHDFS_URL",
    "SPARK_CONF_DIR",
    "STORAGE_EMULATOR_HOST",
];

static HARMLESS: LazyLock<NameGlob> = LazyLock::new(|| {
    NameGlob::new(&format!("{{{}}}", HARMLESS_KEYS.join(","))).expect("the globs are valid")
});

#[derive(Default)]
pub struct RepeatedSettings {
    /// Arguments of `splitscope plan`.
    pub words: Vec<String>,
    left_out: Vec<String>,
}

impl RepeatedSettings {
    /// The command is for this machine, so it leaves to a file what that file sets.
    pub fn of(settings: &Settings, is_from_event_log: bool) -> Self {
        let mut repeated = Self::default();
        let file = settings.properties_file.as_deref();
        // A pipe cannot be read again, and no flag unsets what a file sets.
        let rereads_file =
            file.map_or(!is_from_event_log, Path::is_file) && !settings.has_unset_key_of_file();
        match file {
            Some(file) if rereads_file => {
                repeated.push("--properties-file", &file.to_string_lossy());
            }
            _ if !rereads_file && spark_defaults().is_some() => {
                repeated.push("--properties-file", EMPTY_FILE);
            }
            _ => {}
        }
        let needs_saying = |set_by: SetBy| match set_by {
            SetBy::SiteFile(_) => false,
            // `--submit` can read both files, where `--properties-file` replaces the defaults.
            SetBy::SparkDefaults if file.is_some() => true,
            _ => !(rereads_file && set_by.is_properties_file()),
        };
        repeated.add_known_keys(settings, needs_saying);
        for (name, value) in settings.other_conf() {
            if settings.other_set_by(name).is_some_and(needs_saying) {
                let is_harmless = is_block_size_for_a_host(name) || is_harmless(name, value);
                repeated.add_other("--conf", name, value, is_harmless);
            }
        }
        for (name, value) in settings.other_options() {
            let is_harmless = is_parsing_option(name) || is_harmless(name, value);
            repeated.add_other("--option", name, value, is_harmless);
        }
        for pool in settings.pools.iter() {
            repeated.push("--pool", pool);
        }
        if let Some(clause) = &settings.clause {
            repeated.push("--where", clause.text());
        }
        if let Moment::Given(time) = &settings.now {
            repeated.push("--now", time);
        }
        if let Some(keys) = &settings.partition_by {
            repeated.push("--partition-by", &keys.to_string());
        }
        if settings.version != SparkVersion::default() {
            repeated.push("--spark-version", settings.version.name());
        }
        if settings.is_recursive_for_all() {
            repeated.words.push("--recursive".to_owned());
        }
        repeated
    }

    /// A comment for a shell, which names what the command lacks. The likely credentials come first.
    pub fn note(&self) -> Option<String> {
        let mut names = self.left_out.clone();
        names.sort_by_key(|name| !is_secret_name(name));
        let unnamed = names.len().saturating_sub(MOST_NAMED);
        names.truncate(MOST_NAMED);
        let names = listed(names, unnamed as u64);
        (!names.is_empty()).then(|| {
            format!(
                "# Settings left out, since they could be secrets: {}",
                printable(&names)
            )
        })
    }

    fn add_known_keys(&mut self, settings: &Settings, needs_saying: impl Fn(SetBy) -> bool) {
        for Spelled { key, value } in spelled_settings(settings) {
            let is_implied = settings.is_recursive_for_all()
                && matches!(key, Key::Recursive | Key::RecursiveLookup);
            if is_implied || !settings.set_by(key).is_some_and(&needs_saying) {
                continue;
            }
            let entry = format!("{}={value}", key.full_name());
            match key.spec().home {
                Home::Flag => self.push(key.spec().name, &value),
                Home::Hadoop | Home::Spark => self.push("--conf", &entry),
                Home::ReadOption => self.push("--option", &entry),
            }
        }
    }

    fn add_other(&mut self, flag: &str, name: &str, value: &str, is_harmless: bool) {
        if is_harmless {
            self.push(flag, &format!("{name}={value}"));
        } else {
            self.left_out.push(name.to_owned());
        }
    }

    fn push(&mut self, flag: &str, value: &str) {
        // A value that starts with a dash would be taken for the next flag.
        if value.starts_with('-') {
            self.words.push(format!("{flag}={value}"));
        } else {
            self.words.extend([flag.to_owned(), value.to_owned()]);
        }
    }
}

/// A comment for a shell, for a command that names a URL. It gives no value, since some hold secrets.
pub fn note_on_variables() -> Option<String> {
    let is_set = |name: &&str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let names: Vec<String> = SERVER_VARIABLES
        .into_iter()
        .filter(is_set)
        .map(str::to_owned)
        .collect();
    (!names.is_empty()).then(|| {
        format!(
            "# Variables that it needs to reach the same server: {}",
            listed(names, 0)
        )
    })
}

fn is_harmless(name: &str, value: &str) -> bool {
    let variable = value
        .strip_prefix("${env.")
        .and_then(|rest| rest.strip_suffix('}'));
    if variable.is_some_and(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')) {
        return true;
    }
    // People put a key itself where its path belongs, and a password before a host with no scheme.
    let is_misused = (name.ends_with("file") && !Path::new(value).is_file())
        || (value.contains('@') && value.contains(':'))
        || value.contains('?');
    let name = name.strip_prefix(HADOOP_PREFIX).unwrap_or(name);
    let catalog = name.strip_prefix("spark.sql.catalog.");
    let is_class_of_catalog = catalog.is_some_and(|catalog| !catalog.contains('.'));
    !is_misused && (is_class_of_catalog || HARMLESS.matches(name))
}
