//! Hive's metastore. The numbers of the fields are those of `hive_metastore.thrift`.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, anyhow, bail, ensure};
use http::Uri;
use thrift::{ApplicationErrorKind, TransportErrorKind};

use super::catalog::{FetchedPartitions, Metastore, only_kept};
use super::hive_table::{
    HiveColumn, HivePartition, HiveTable, SerdeInfo, SortColumn, StorageDescriptor,
    database_and_name,
};
use super::paging::check_count;
use super::properties::hive_key;
use super::thrift_client::{self, Value};
use crate::input::remote::InFlight;
use crate::input::stores::Access;
use crate::input::stores::http::Socket;
use crate::spark::files::catalog_table::CatalogTable;
use crate::spark::plan::partitions_kept;
use crate::spark::settings::Settings;
use crate::spark::sql::unescape_path_name;
use crate::support::cancel::Cancel;
use crate::support::text::fit;

const DEFAULT_PORT: u16 = 9083;
/// Hive's own client asks for as many at a time.
const PARTITIONS_IN_A_CALL: usize = 300;
/// A metastore has about ten connections to its database, for all of its users.
const PARALLEL_CALLS: usize = 4;
const LONGEST_REASON: usize = 400;

const INSTEAD: &str =
    "Run DESCRIBE FORMATTED on the table in Spark, and give its Location as the path";
/// Ways to speak to a metastore that splitscope lacks: the key, its value, and what that asks for.
const NOT_SPOKEN: [(&str, &str, &str); 6] = [
    ("sasl.enabled", "true", "Kerberos"),
    ("use.SSL", "true", "TLS"),
    ("thrift.framed.transport.enabled", "true", "Thrift's frames"),
    (
        "thrift.compact.protocol.enabled",
        "true",
        "Thrift's compact protocol",
    ),
    ("client.transport.mode", "http", "Thrift over HTTP"),
    ("service.discovery.mode", "zookeeper", "ZooKeeper"),
];

#[derive(Clone)]
pub struct HiveMetastore(Arc<Servers>);

struct Servers {
    /// Hosts and ports. The first that takes a connection is used.
    addresses: Vec<(String, u16)>,
    access: Access,
    /// A new connection costs the server more than most questions do.
    idle: Mutex<Vec<Socket>>,
    requests: AtomicU64,
}

/// Why a call gave no result.
enum Refusal {
    /// One of the exceptions that the method declares, by its number.
    Declared {
        field: i16,
        message: String,
    },
    UnknownMethod,
}

impl HiveMetastore {
    pub fn new(uris: &str, access: &Access) -> Result<Self> {
        for (name, value, way) in NOT_SPOKEN {
            let key = format!("hive.metastore.{name}");
            let given = hive_key(&access.settings, &key);
            ensure!(
                !given.is_some_and(|given| given.eq_ignore_ascii_case(value)),
                "the metastore wants {way} ({key}), which splitscope does not speak. {INSTEAD}"
            );
        }
        Ok(Self(Arc::new(Servers {
            addresses: uris.split(',').map(address).collect::<Result<_>>()?,
            access: access.clone(),
            idle: Mutex::default(),
            requests: AtomicU64::new(0),
        })))
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Socket>> {
        self.0.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn connect(&self) -> Result<Socket> {
        let mut reasons = vec![];
        for (host, port) in &self.0.addresses {
            match Socket::connect(host, *port, &self.0.access) {
                Ok(socket) => return Ok(socket),
                Err(error) => reasons.push(error.to_string()),
            }
        }
        reasons.dedup();
        bail!("cannot reach {}: {}", self.title(), reasons.join("; "))
    }

    fn try_call(&self, method: &str, arguments: &Value) -> Result<Result<Value, Refusal>> {
        self.0.requests.fetch_add(1, Ordering::Relaxed);
        let kept = std::iter::from_fn(|| self.idle().pop()).find(Socket::is_open);
        let mut socket = kept.map_or_else(|| self.connect(), Ok)?;
        let answer = match thrift_client::call(&mut socket, method, arguments) {
            Ok(answer) => answer,
            Err(thrift::Error::Application(error))
                if error.kind == ApplicationErrorKind::UnknownMethod =>
            {
                return Ok(Err(Refusal::UnknownMethod));
            }
            Err(error) => return Err(self.failure(error, &socket)),
        };
        self.idle().push(socket);
        let Value::Struct(mut fields) = answer else {
            unreachable!("an answer is read as a struct");
        };
        match fields.pop() {
            Some((0, result)) => Ok(Ok(result)),
            Some((field, mut exception)) => Ok(Err(Refusal::Declared {
                field,
                message: exception.take(1).into_text(),
            })),
            None => bail!("{} gave an empty answer to {method}", self.title()),
        }
    }

    fn call(&self, method: &str, arguments: &Value) -> Result<Value> {
        let outcome = self.try_call(method, arguments)?;
        outcome.map_err(|refusal| self.refused(method, refusal))
    }

    fn refused(&self, method: &str, refusal: Refusal) -> anyhow::Error {
        let reason = match refusal {
            Refusal::Declared { message, .. } => first_line(&message),
            Refusal::UnknownMethod => "it has no such method".to_owned(),
        };
        anyhow!("{} refuses {method}: {reason}", self.title())
    }

    fn failure(&self, error: thrift::Error, socket: &Socket) -> anyhow::Error {
        let title = self.title();
        let maybe_secured =
            format!("If it wants Kerberos or TLS, which splitscope does not speak: {INSTEAD}");
        match error {
            thrift::Error::Transport(error) if error.kind == TransportErrorKind::TimedOut => {
                anyhow!("no whole answer from {title}: {}", error.message)
            }
            thrift::Error::Transport(_) if socket.bytes_received() == 0 => {
                anyhow!("{title} hung up without an answer. {maybe_secured}")
            }
            thrift::Error::Transport(error) if error.kind == TransportErrorKind::EndOfFile => {
                anyhow!("{title} hung up in the middle of an answer")
            }
            thrift::Error::Transport(error) => {
                anyhow!("no whole answer from {title}: {}", error.message)
            }
            thrift::Error::Protocol(error)
                if error.kind == thrift::ProtocolErrorKind::BadVersion =>
            {
                anyhow!("{title} does not answer in plain Thrift. {maybe_secured}")
            }
            thrift::Error::Protocol(error) => {
                anyhow!("the answer of {title} cannot be read: {}", error.message)
            }
            thrift::Error::Application(error) => {
                anyhow!("{title} fails: {}", first_line(&error.message))
            }
            thrift::Error::User(error) => anyhow!("{title} fails: {error}"),
        }
    }

    fn partitions_named(
        &self,
        table: &CatalogTable,
        names: &[String],
        cancel: &Cancel,
    ) -> Result<Vec<HivePartition>> {
        let mut in_flight = InFlight::new(PARALLEL_CALLS, cancel);
        for (place, batch) in names.chunks(PARTITIONS_IN_A_CALL).enumerate() {
            let names = Value::List(batch.iter().map(|name| Value::text(name)).collect());
            let arguments = about(table, names);
            let metastore = self.clone();
            in_flight.add(move || {
                let answer = metastore.call("get_partitions_by_names", &arguments);
                (place, answer.map(|list| list.into_list(partition)))
            });
        }
        let mut batches = vec![];
        let mut count = 0;
        while let Some((place, batch)) = in_flight.next_answer()? {
            let batch = batch?;
            count += batch.len();
            check_count(count, "partitions")?;
            batches.push((place, batch));
        }
        batches.sort_by_key(|(place, _)| *place);
        Ok(batches.into_iter().flat_map(|(_, batch)| batch).collect())
    }
}

impl Metastore for HiveMetastore {
    fn title(&self) -> String {
        let addresses = self.0.addresses.iter();
        let uris: Vec<String> = addresses
            .map(|(host, port)| format!("thrift://{host}:{port}"))
            .collect();
        format!("the metastore {}", uris.join(","))
    }

    fn table(&self, database: &str, name: &str) -> Result<Option<HiveTable>> {
        const NO_SUCH_OBJECT: i16 = 2;
        let names = Value::record([Value::text(database), Value::text(name)]);
        // Hive 4 has only the newer method, and Hive before 2.3 only the older.
        let outcome = match self.try_call("get_table", &names)? {
            Err(Refusal::UnknownMethod) => {
                let outcome = self.try_call("get_table_req", &Value::record([names]))?;
                outcome.map(|mut result| result.take(1))
            }
            outcome => outcome,
        };
        match outcome {
            Ok(found) => Ok(Some(table(found))),
            Err(Refusal::Declared {
                field: NO_SUCH_OBJECT,
                ..
            }) => Ok(None),
            Err(refusal) => Err(self.refused("get_table", refusal)),
        }
    }

    fn table_names(&self, database: &str) -> Result<Vec<String>> {
        let arguments = Value::record([Value::text(database)]);
        // To the second question, a database that does not exist is an empty one.
        if let Err(Refusal::Declared { field: 1, .. }) =
            self.try_call("get_database", &arguments)?
        {
            bail!("there is no database {database} in {}", self.title());
        }
        let names = self.call("get_all_tables", &arguments)?;
        Ok(names.into_list(Value::into_text))
    }

    /// The names are cheap, and hold the values. So any clause is evaluated here, as Spark would.
    fn partitions(
        &self,
        table: &CatalogTable,
        filter: Option<&Settings>,
        cancel: &Cancel,
    ) -> Result<FetchedPartitions> {
        const ALL: Value = Value::Short(-1);
        let names = self.call("get_partition_names", &about(table, ALL))?;
        let mut names = names.into_list(Value::into_text);
        let total = names.len();
        if let Some(kept) = filter.and_then(|settings| kept_by(settings, table, &names)) {
            names = only_kept(names, kept);
        }
        check_count(names.len(), "partitions")?;
        Ok(FetchedPartitions {
            list: self.partitions_named(table, &names, cancel)?,
            has_all: names.len() == total,
            total: Some(total as u64),
        })
    }

    fn requests(&self) -> u64 {
        self.0.requests.load(Ordering::Relaxed)
    }
}

fn address(uri: &str) -> Result<(String, u16)> {
    let uri = uri.trim().parse::<Uri>().ok();
    let uri = uri.filter(|uri| uri.scheme_str() == Some("thrift"));
    let address = uri.and_then(|uri| {
        let port = uri.port_u16().unwrap_or(DEFAULT_PORT);
        Some((uri.host()?.to_owned(), port))
    });
    address.context("a metastore's address must be like thrift://HOST:9083")
}

/// `None` if the clause cannot be evaluated, which the plan will say.
fn kept_by(settings: &Settings, table: &CatalogTable, names: &[String]) -> Option<Vec<bool>> {
    let values_in = |name: &String| {
        let value = |folder: &str| Some(unescape_path_name(folder.split_once('=')?.1));
        let values: Vec<String> = name.split('/').map(value).collect::<Option<_>>()?;
        (values.len() == table.keys.len()).then_some(values)
    };
    let rows: Vec<Vec<String>> = names.iter().map(values_in).collect::<Option<_>>()?;
    partitions_kept(table, rows.iter().map(Vec::as_slice), settings).ok()
}

/// The arguments of a question about a table.
fn about(table: &CatalogTable, last: Value) -> Value {
    let names = database_and_name(table).map(Value::text);
    Value::record(names.into_iter().chain([last]))
}

/// A stack trace can follow.
fn first_line(message: &str) -> String {
    fit(message.lines().next().unwrap_or_default(), LONGEST_REASON)
}

fn table(mut value: Value) -> HiveTable {
    HiveTable {
        name: value.take(1).into_text(),
        storage_descriptor: storage_descriptor(value.take(7)),
        partition_keys: value.take(8).into_list(column),
        parameters: value.take(9).into_text_pairs().collect(),
        table_type: value.take(12).into_text(),
    }
}

fn partition(mut value: Value) -> HivePartition {
    let mut descriptor = value.take(6);
    // Each repeats the table's columns, which can be thousands.
    descriptor.take(1);
    HivePartition {
        values: value.take(1).into_list(Value::into_text),
        storage_descriptor: storage_descriptor(descriptor),
    }
}

fn storage_descriptor(mut value: Value) -> StorageDescriptor {
    let mut serde = value.take(7);
    StorageDescriptor {
        columns: value.take(1).into_list(column),
        location: value.take(2).into_text(),
        input_format: value.take(3).into_text(),
        number_of_buckets: value.take(6).into_number(),
        serde_info: SerdeInfo {
            serialization_library: serde.take(2).into_text(),
            parameters: serde.take(3).into_text_pairs().collect(),
        },
        bucket_columns: value.take(8).into_list(Value::into_text),
        sort_columns: value.take(9).into_list(|mut order| SortColumn {
            column: order.take(1).into_text(),
            sort_order: order.take(2).into_number(),
        }),
    }
}

fn column(mut value: Value) -> HiveColumn {
    HiveColumn {
        name: value.take(1).into_text(),
        r#type: value.take(2).into_text(),
    }
}
