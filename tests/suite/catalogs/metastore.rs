//! A stand-in for Hive's metastore, with one database, `sales`. It writes Thrift's bytes itself.

use std::collections::BTreeMap;
use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;

use serde_json::json;
use thrift::protocol::{TBinaryInputProtocol, TInputProtocol, TType};

const STRING: u8 = 11;
const STRUCT: u8 = 12;
const MAP: u8 = 13;
const LIST: u8 = 15;

#[derive(Clone, Default)]
pub struct MockTable {
    pub kind: &'static str,
    pub location: String,
    pub parameters: BTreeMap<String, String>,
    pub options: BTreeMap<String, String>,
    /// Each value of the key `day`, with its folder.
    pub days: BTreeMap<String, String>,
}

impl MockTable {
    /// As Spark stores `CREATE TABLE (id BIGINT) USING provider PARTITIONED BY (day STRING)`.
    pub fn of_spark(provider: &str, location: &str) -> Self {
        let fields = json!([{"name": "id", "type": "long"}, {"name": "day", "type": "string"}]);
        let schema = json!({"type": "struct", "fields": fields}).to_string();
        let (start, end) = schema.split_at(20);
        let parameters = [
            ("spark.sql.sources.provider", provider),
            ("spark.sql.partitionProvider", "catalog"),
            ("spark.sql.sources.schema.part.0", start),
            ("spark.sql.sources.schema.part.1", end),
            ("spark.sql.sources.schema.partCol.0", "day"),
        ];
        Self {
            kind: "EXTERNAL_TABLE",
            location: "file:/warehouse/orders-__PLACEHOLDER__".to_owned(),
            parameters: parameters
                .map(|(name, value)| (name.into(), value.into()))
                .into(),
            options: [("path".to_owned(), location.to_owned())].into(),
            days: BTreeMap::new(),
        }
    }

    pub fn of_iceberg(metadata_file: &str) -> Self {
        let parameters = [
            ("table_type", "ICEBERG"),
            ("metadata_location", metadata_file),
        ];
        Self {
            kind: "EXTERNAL_TABLE",
            parameters: parameters
                .map(|(name, value)| (name.into(), value.into()))
                .into(),
            ..Self::default()
        }
    }

    pub fn add_day(&mut self, day: &str) {
        let folder = format!("{}/day={day}", self.options["path"]);
        self.days.insert(day.to_owned(), folder);
    }
}

/// What becomes of every answer.
#[derive(Clone, Default)]
pub enum Trouble {
    #[default]
    None,
    /// The connection ends after half of the answer to this method.
    CutOff(&'static str),
    /// As a server that wants SASL does.
    HangUp,
    Silence,
    /// This is the result.
    Result(u8, Vec<u8>),
}

#[derive(Default)]
pub struct State {
    pub tables: BTreeMap<String, MockTable>,
    pub trouble: Trouble,
    /// It has no `get_table`.
    pub is_hive_4: bool,
    /// The names in each call for partitions.
    pub batches: Vec<Vec<String>>,
}

pub struct MockMetastore {
    pub uri: String,
    state: Arc<Mutex<State>>,
}

impl MockMetastore {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let uri = format!("thrift://{}", listener.local_addr().unwrap());
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let state = shared.clone();
                thread::spawn(move || while serve(&stream, &state).is_some() {});
            }
        });
        Self { uri, state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn put(&self, name: &str, table: MockTable) {
        self.state().tables.insert(name.to_owned(), table);
    }

    pub fn change(&self, name: &str, change: impl FnOnce(&mut MockTable)) {
        change(self.state().tables.get_mut(name).unwrap());
    }

    pub fn conf(&self) -> String {
        format!("--conf spark.hadoop.hive.metastore.uris={}", self.uri)
    }

    /// The arguments that plan `sales.orders` as JSON.
    pub fn plan(&self) -> String {
        format!("plan --table sales.orders --format json {}", self.conf())
    }
}

/// One call. `None` ends the connection.
fn serve(mut stream: &TcpStream, state: &Mutex<State>) -> Option<()> {
    let mut input = TBinaryInputProtocol::new(stream, true);
    let method = input.read_message_begin().ok()?.name;
    let mut words = vec![];
    read_words(&mut input, TType::Struct, &mut words).ok()?;
    let mut state = state.lock().unwrap();
    let (kind, body) = match &state.trouble {
        Trouble::HangUp => return None,
        Trouble::Silence => return Some(()),
        Trouble::Result(wire_type, bytes) => (2, record(&[(0, *wire_type, bytes.clone())])),
        Trouble::None | Trouble::CutOff(_) => match answer(&mut state, &method, &words) {
            Some(field) => (2, record(&[field])),
            None => (
                3,
                record(&[(1, STRING, text("Invalid method name")), (2, 8, number(1))]),
            ),
        },
    };
    let message = [vec![0x80, 1, 0, kind], text(&method), number(1), body].concat();
    if matches!(state.trouble, Trouble::CutOff(cut) if cut == method) {
        stream.write_all(&message[..message.len() / 2]).ok()?;
        return None;
    }
    stream.write_all(&message).ok()
}

/// Every string in the arguments, in order.
fn read_words(
    input: &mut impl TInputProtocol,
    kind: TType,
    words: &mut Vec<String>,
) -> thrift::Result<()> {
    match kind {
        TType::String => words.push(input.read_string()?),
        TType::List => {
            let list = input.read_list_begin()?;
            for _ in 0..list.size {
                read_words(input, list.element_type, words)?;
            }
        }
        TType::Struct => loop {
            match input.read_field_begin()?.field_type {
                TType::Stop => break,
                field => read_words(input, field, words)?,
            }
        },
        other => input.skip(other)?,
    }
    Ok(())
}

/// A field's number, its type and its bytes.
type Field = (i16, u8, Vec<u8>);

/// `None` for a method that it does not have.
fn answer(state: &mut State, method: &str, words: &[String]) -> Option<Field> {
    let no_such_object = |field| Some((field, STRUCT, record(&[(1, STRING, text("not found"))])));
    match method {
        "get_table" if state.is_hive_4 => return None,
        "get_database" if words[0] == "sales" => return Some((0, STRUCT, record(&[]))),
        "get_database" => return no_such_object(1),
        "get_all_tables" => {
            return Some((
                0,
                LIST,
                list(STRING, state.tables.keys().map(|name| text(name))),
            ));
        }
        _ => {}
    }
    let Some(table) = state.tables.get(&words[1]).filter(|_| words[0] == "sales") else {
        return no_such_object(2);
    };
    let name_of = |day: &str| format!("day={}", day.replace('/', "%2F"));
    match method {
        "get_table" => Some((0, STRUCT, table_record(&words[1], table))),
        "get_table_req" => Some((
            0,
            STRUCT,
            record(&[(1, STRUCT, table_record(&words[1], table))]),
        )),
        "get_partition_names" => Some((
            0,
            LIST,
            list(STRING, table.days.keys().map(|day| text(&name_of(day)))),
        )),
        "get_partitions_by_names" => {
            let wanted = table
                .days
                .iter()
                .filter(|(day, _)| words[2..].contains(&name_of(day)));
            let partitions = wanted.map(|(day, folder)| {
                record(&[
                    (1, LIST, list(STRING, [text(day)])),
                    (6, STRUCT, descriptor(folder, table)),
                ])
            });
            let bytes = list(STRUCT, partitions);
            state.batches.push(words[2..].to_vec());
            Some((0, LIST, bytes))
        }
        _ => None,
    }
}

fn table_record(name: &str, table: &MockTable) -> Vec<u8> {
    let key = record(&[(1, STRING, text("day")), (2, STRING, text("string"))]);
    record(&[
        (1, STRING, text(name)),
        (7, STRUCT, descriptor(&table.location, table)),
        (8, LIST, list(STRUCT, [key])),
        (9, MAP, map(&table.parameters)),
        (12, STRING, text(table.kind)),
    ])
}

fn descriptor(location: &str, table: &MockTable) -> Vec<u8> {
    let serde = record(&[(3, MAP, map(&table.options))]);
    record(&[(2, STRING, text(location)), (7, STRUCT, serde)])
}

pub fn number(value: usize) -> Vec<u8> {
    (value as i32).to_be_bytes().into()
}

fn text(value: &str) -> Vec<u8> {
    [number(value.len()), value.into()].concat()
}

fn record(fields: &[Field]) -> Vec<u8> {
    let field = |(id, kind, bytes): &Field| [&[*kind][..], &id.to_be_bytes(), bytes].concat();
    fields.iter().flat_map(field).chain([0]).collect()
}

fn list(kind: u8, items: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    let items: Vec<Vec<u8>> = items.into_iter().collect();
    [vec![kind], number(items.len()), items.concat()].concat()
}

fn map(pairs: &BTreeMap<String, String>) -> Vec<u8> {
    let bytes = pairs
        .iter()
        .flat_map(|(name, value)| [text(name), text(value)].concat());
    [vec![STRING, STRING], number(pairs.len()), bytes.collect()].concat()
}
