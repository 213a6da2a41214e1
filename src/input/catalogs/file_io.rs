//! Reaches a table's store as Iceberg's `FileIO` would: by the catalog's properties, and with what the catalog grants.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::properties::CatalogProperties;
use crate::input::stores::given::{first_variable, hadoop_key};
use crate::input::stores::{self, Access, LocalStore, Store};
use crate::spark::files::Location;
use crate::spark::settings::{HADOOP_PREFIX, SetBy, Settings};

/// The properties that a REST catalog sends with a table. They never leave this process but for that table's store.
pub type Granted = BTreeMap<String, String>;

/// Iceberg's names, and what follows `fs.s3a.` in Hadoop's. The three are one credential, and are never mixed.
const S3_KEYS: [(&str, &str); 3] = [
    ("s3.access-key-id", "access.key"),
    ("s3.secret-access-key", "secret.key"),
    ("s3.session-token", "session.token"),
];
const S3_ADDRESS: [(&str, &str); 3] = [
    ("s3.endpoint", "endpoint"),
    ("s3.path-style-access", "path.style.access"),
    ("client.region", "endpoint.region"),
];

pub fn connect(
    location: &Location,
    properties: &CatalogProperties,
    granted: &Granted,
    access: &Access,
) -> Result<Arc<dyn Store>> {
    let Some(scheme) = location.scheme.as_deref() else {
        return Ok(Arc::new(LocalStore));
    };
    let mut access = access.clone();
    let settings = &mut access.settings;
    for (name, value) in properties.below("hadoop.") {
        set(settings, name, value);
    }
    // Such a value would be filled in from our own environment.
    let granted = |name: &str| {
        let value = granted.get(name).map(String::as_str);
        value.filter(|value| !value.contains("${"))
    };
    let host = location.host().unwrap_or_default();
    match scheme {
        "s3" | "s3a" | "s3n" => set_s3(settings, host, properties, granted)?,
        "abfs" | "abfss" | "wasb" | "wasbs" => {
            let account = host.split('.').next().unwrap_or_default();
            let names = [host, account].map(|name| format!("adls.sas-token.{name}"));
            let token = |name: &String| granted(name).or_else(|| properties.get(name));
            if let Some(token) = names.iter().find_map(token) {
                set(
                    settings,
                    &format!("fs.azure.account.auth.type.{host}"),
                    "SAS",
                );
                set(settings, &format!("fs.azure.sas.fixed.token.{host}"), token);
            }
        }
        _ => {}
    }
    stores::connect(location, &access)
}

fn set_s3<'a>(
    settings: &mut Settings,
    bucket: &str,
    properties: &'a CatalogProperties,
    granted: impl Fn(&str) -> Option<&'a str>,
) -> Result<()> {
    let names_of = |name: &str| {
        [
            format!("fs.s3a.{name}"),
            format!("fs.s3a.bucket.{bucket}.{name}"),
        ]
    };
    let set_both = |settings: &mut Settings, name: &str, value: &str| {
        for name in names_of(name) {
            set(settings, &name, value);
        }
    };
    let (key_id, _) = S3_KEYS[0];
    let has_granted_keys = granted(key_id).is_some();
    if has_granted_keys || properties.get(key_id).is_some() {
        set_both(settings, "aws.credentials.provider", "");
        for (of_iceberg, of_hadoop) in S3_KEYS {
            let value = if has_granted_keys {
                granted(of_iceberg)
            } else {
                properties.get(of_iceberg)
            };
            set_both(settings, of_hadoop, value.unwrap_or_default());
        }
    }
    // The user's own credentials go to no server that only the catalog names.
    for (of_iceberg, of_hadoop) in S3_ADDRESS {
        let of_catalog = granted(of_iceberg).filter(|_| has_granted_keys);
        if let Some(value) = properties.get(of_iceberg).or(of_catalog) {
            set_both(settings, of_hadoop, value);
        }
    }
    let is_set = |name: &String| hadoop_key(settings, name).is_some();
    let has_endpoint = names_of("endpoint").iter().any(is_set)
        || first_variable(&["AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3"]).is_some();
    if let Some(endpoint) = granted("s3.endpoint") {
        ensure!(
            has_endpoint,
            "the catalog says that the table's store is at {endpoint}, and gives no keys for it. \
             To send your own there, give that address as {}.s3.endpoint",
            properties.key
        );
    }
    Ok(())
}

fn set(settings: &mut Settings, name: &str, value: &str) {
    settings.set_conf(&format!("{HADOOP_PREFIX}{name}"), value, SetBy::Conf);
}
