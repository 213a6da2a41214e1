//! Finds the catalog of a name in the user's settings, as Spark does. No other is ever contacted.

use anyhow::{Context, Result, bail, ensure};

use super::catalog::{Catalog, IcebergCatalog, IcebergInMetastore};
use super::clients::{self, Server};
use super::hadoop::HadoopCatalog;
use super::name::{joined, parts_of};
use super::properties::{CatalogProperties, catalog_key, hive_key, spark_key};
use crate::input::remote::StoreOptions;
use crate::input::stores::Access;
use crate::input::stores::given::{class_name, is_true};
use crate::spark::settings::Settings;

const SESSION: &str = "spark_catalog";
const METASTORE_URIS: &str = "hive.metastore.uris";
const NONE_IS_SET: &str = "no catalog is set. For a Hive metastore, give \
    --conf spark.hadoop.hive.metastore.uris=thrift://HOST:9083, or set SPARK_CONF_DIR or HADOOP_CONF_DIR to the folder \
    with hive-site.xml. For Glue, give --conf spark.hadoop.hive.metastore.client.factory.class=\
    com.amazonaws.glue.catalog.metastore.AWSGlueDataCatalogHiveClientFactory. For an Iceberg catalog, give the job's \
    spark.sql.catalog.NAME settings, and start the table's name with NAME";

/// A name, taken apart. Mirrors `LookupCatalog.CatalogAndIdentifier`.
pub struct ResolvedName {
    pub catalog: String,
    /// What the catalog is asked for.
    pub parts: Vec<String>,
}

impl ResolvedName {
    pub fn of_table(name: &str, settings: &Settings) -> Result<Self> {
        let parts = parts_of(name)?;
        if parts.len() > 1 {
            return Ok(Self::of_parts(parts, settings));
        }
        let catalog = default_catalog(settings);
        let mut namespace = default_namespace(&catalog, settings);
        namespace.extend(parts);
        Ok(Self {
            catalog,
            parts: namespace,
        })
    }

    fn of_parts(mut parts: Vec<String>, settings: &Settings) -> Self {
        let catalog = if parts[0].eq_ignore_ascii_case(SESSION) {
            parts.remove(0).to_lowercase()
        } else if spark_key(settings, &catalog_key(&parts[0])).is_some() {
            parts.remove(0)
        } else {
            default_catalog(settings)
        };
        Self { catalog, parts }
    }

    /// The parts of a name that means the same under these settings.
    pub fn whole(&self, settings: &Settings) -> Vec<String> {
        let first_is_a_catalog = self
            .parts
            .first()
            .is_some_and(|first| spark_key(settings, &catalog_key(first)).is_some());
        let is_implied =
            self.catalog == SESSION && default_catalog(settings) == SESSION && !first_is_a_catalog;
        let catalog = (!is_implied).then(|| self.catalog.clone());
        catalog.into_iter().chain(self.parts.clone()).collect()
    }
}

fn default_catalog(settings: &Settings) -> String {
    spark_key(settings, "spark.sql.defaultCatalog").unwrap_or_else(|| SESSION.to_owned())
}

fn default_namespace(catalog: &str, settings: &Settings) -> Vec<String> {
    let properties = CatalogProperties::of(catalog, settings);
    if catalog == SESSION {
        let database = properties.get("defaultDatabase");
        return vec![database.unwrap_or("default").to_owned()];
    }
    let namespace = properties.get("default-namespace").into_iter();
    let levels = namespace.flat_map(|namespace| namespace.split('.'));
    levels.map(str::to_owned).collect()
}

/// Whether the settings name a catalog in which to look for this table. It sends no request.
pub fn is_named_in(name: &str, settings: &Settings) -> bool {
    let name = ResolvedName::of_table(name, settings);
    name.is_ok_and(|name| Choice::of(&name.catalog, settings).is_ok())
}

/// The whole names of the tables in a database, sorted. Views can be among them.
pub fn tables_in(
    database: &str,
    settings: &Settings,
    options: StoreOptions,
) -> Result<Vec<String>> {
    let namespace = ResolvedName::of_parts(parts_of(database)?, settings);
    let catalog = connect(&namespace.catalog, &options.access(settings))?;
    let mut names = catalog.table_names(&namespace.parts)?;
    names.sort();
    let start = namespace.whole(settings);
    let whole_name = |name| joined(&[&start[..], &[name]].concat());
    Ok(names.into_iter().map(whole_name).collect())
}

enum IcebergKind {
    InMetastore(Server),
    Rest,
    Hadoop,
}

/// What the settings say that a catalog is.
struct Choice {
    iceberg: Option<IcebergKind>,
    session: Option<Server>,
    properties: CatalogProperties,
}

impl Choice {
    fn of(catalog: &str, settings: &Settings) -> Result<Self> {
        let properties = CatalogProperties::of(catalog, settings);
        let key = &properties.key;
        let class = spark_key(settings, key).filter(|class| class != "builtin");
        let is_session = catalog == SESSION;
        let (mut iceberg, session) = match class.as_deref().map(class_name) {
            Some("SparkCatalog") if is_icebergs(class.as_deref()) => {
                (Some(iceberg_kind(&properties, settings)?), None)
            }
            Some("SparkSessionCatalog") => (
                Some(iceberg_kind(&properties, settings)?),
                session_server(settings).ok(),
            ),
            // These leave the tables to Spark's own catalog.
            None | Some("DeltaCatalog" | "HoodieCatalog") if is_session => {
                (None, Some(session_server(settings)?))
            }
            None => bail!("spark.sql.defaultCatalog names {catalog}, and {key} is not set"),
            Some(other) => bail!(
                "{key} is a {other}, which splitscope cannot ask. Give the table's path instead"
            ),
        };
        // The session's metastore tells of Iceberg's tables too.
        if matches!(&iceberg, Some(IcebergKind::InMetastore(server)) if Some(server) == session.as_ref())
        {
            iceberg = None;
        }
        Ok(Self {
            iceberg,
            session,
            properties,
        })
    }
}

/// Paimon has a class of the same name.
fn is_icebergs(class: Option<&str>) -> bool {
    class.is_some_and(|class| class.contains("iceberg"))
}

fn session_server(settings: &Settings) -> Result<Server> {
    ensure!(
        spark_key(settings, "spark.sql.catalogImplementation").as_deref() != Some("in-memory"),
        "spark.sql.catalogImplementation is in-memory, so the tables exist only inside the job. Give the table's path"
    );
    if names_glue(settings) {
        return Ok(Server::GlueAsHive);
    }
    let addresses = hive_key(settings, METASTORE_URIS);
    Ok(Server::Hive(addresses.context(NONE_IS_SET)?))
}

fn names_glue(settings: &Settings) -> bool {
    let factories = [
        "hive.metastore.client.factory.class",
        "hive.imetastoreclient.factory.class",
    ];
    let is_glue = |key| hive_key(settings, key).is_some_and(|class| class.contains("Glue"));
    let on_databricks = spark_key(
        settings,
        "spark.databricks.hive.metastore.glueCatalog.enabled",
    );
    factories.into_iter().any(is_glue) || is_true(on_databricks) == Some(true)
}

/// Mirrors `CatalogUtil.buildIcebergCatalog`.
fn iceberg_kind(properties: &CatalogProperties, settings: &Settings) -> Result<IcebergKind> {
    let key = &properties.key;
    let kind = match properties.get("catalog-impl") {
        Some(class) => class_name(class).trim_end_matches("Catalog"),
        None => properties.get("type").unwrap_or("hive"),
    };
    Ok(match kind.to_lowercase().as_str() {
        "rest" => IcebergKind::Rest,
        "hadoop" => IcebergKind::Hadoop,
        "glue" => IcebergKind::InMetastore(Server::Glue),
        "hive" => IcebergKind::InMetastore(match properties.get("uri") {
            Some(addresses) => Server::Hive(addresses.to_owned()),
            None if names_glue(settings) => Server::GlueAsHive,
            None => Server::Hive(hive_key(settings, METASTORE_URIS).with_context(|| {
                format!(
                    "{key} is a Hive catalog, and neither {key}.uri nor {METASTORE_URIS} is set"
                )
            })?),
        }),
        _ => bail!(
            "{key} is of the type {kind}, and splitscope asks only Iceberg's REST, Hive, Glue and Hadoop catalogs. \
             Give the path of the table's current metadata file instead"
        ),
    })
}

pub fn connect(catalog: &str, access: &Access) -> Result<Catalog> {
    let Choice {
        iceberg,
        session,
        properties,
    } = Choice::of(catalog, &access.settings)?;
    let connect_iceberg = |kind| -> Result<Box<dyn IcebergCatalog>> {
        Ok(match kind {
            IcebergKind::Hadoop => Box::new(HadoopCatalog::new(&properties, access)?),
            IcebergKind::Rest => clients::rest(&properties, access)?,
            IcebergKind::InMetastore(server) => Box::new(IcebergInMetastore {
                metastore: clients::metastore(server, &properties, access)?,
                settings: access.settings.clone(),
                has_fallback: session.is_some(),
            }),
        })
    };
    let iceberg = iceberg.map(connect_iceberg).transpose()?;
    let session = session.map(|server| clients::metastore(server, &properties, access));
    Ok(Catalog {
        iceberg,
        session: session.transpose()?,
        properties,
    })
}
