//! AWS Glue's Data Catalog.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use http::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::catalog::{FetchedPartitions, Metastore};
use super::glue_filter::expression_for;
use super::hive_table::{HivePartition, HiveTable, database_and_name};
use super::paging::{Page, all_pages, check_count};
use super::properties::{CatalogProperties, hive_key};
use crate::input::remote::InFlight;
use crate::input::stores::http::{Request, Response};
use crate::input::stores::{Access, AwsService, is_refused_as, refusal};
use crate::spark::files::catalog_table::CatalogTable;
use crate::spark::settings::Settings;
use crate::support::cancel::Cancel;

/// The parts of a large table that are asked for at once. AWS's client for Hive takes as many.
const SEGMENTS: usize = 5;
const PARTITIONS_ON_A_PAGE: usize = 1000;
const NOT_FOUND: &str = "EntityNotFoundException";

#[derive(Clone)]
pub struct Glue {
    service: Arc<AwsService>,
    url: String,
    /// The account, if it is not the caller's.
    catalog_id: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Answer {
    table: Option<HiveTable>,
    table_list: Vec<HiveTable>,
    partitions: Vec<HivePartition>,
    next_token: Option<String>,
}

impl Glue {
    /// With the keys of `AWSGlueDataCatalogHiveClientFactory`.
    pub fn as_hives_client(access: &Access) -> Result<Self> {
        let key = |name| hive_key(&access.settings, name);
        let service = AwsService::new("glue", key("aws.region"), access)?;
        Self::new(
            service,
            key("aws.glue.endpoint").as_deref(),
            key("hive.metastore.glue.catalogid"),
        )
    }

    /// With the properties of Iceberg's `GlueCatalog`.
    pub fn as_icebergs_client(properties: &CatalogProperties, access: &Access) -> Result<Self> {
        if properties.get("client.assume-role.arn").is_some() {
            bail!(
                "splitscope cannot follow {}.client.assume-role.arn. Leave it empty, and name an AWS profile with that role_arn",
                properties.key
            );
        }
        let owned = |name| properties.get(name).map(str::to_owned);
        let service = AwsService::new("glue", owned("client.region"), access)?;
        Self::new(service, properties.get("glue.endpoint"), owned("glue.id"))
    }

    fn new(service: AwsService, endpoint: Option<&str>, id: Option<String>) -> Result<Self> {
        Ok(Self {
            url: service.url(endpoint)?,
            service: Arc::new(service),
            catalog_id: id,
        })
    }

    fn send(&self, action: &str, mut arguments: Value) -> Result<Response> {
        arguments["CatalogId"] = json!(self.catalog_id);
        drop_nulls(&mut arguments);
        let request = Request::get(format!("{}/", self.url))
            .with_body(Method::POST, arguments.to_string())
            .header("content-type", "application/x-amz-json-1.1")
            .header("x-amz-target", format!("AWSGlue.{action}"));
        Ok(self.service.send(&request)?)
    }

    fn partition_page(&self, arguments: &Value, token: Option<&str>) -> Result<Response> {
        let mut arguments = arguments.clone();
        arguments["NextToken"] = json!(token);
        self.send("GetPartitions", arguments)
    }

    fn partitions_in_segments(
        &self,
        arguments: &Value,
        cancel: &Cancel,
    ) -> Result<Vec<HivePartition>> {
        let mut in_flight = InFlight::new(SEGMENTS, cancel);
        for number in 0..SEGMENTS {
            let mut arguments = arguments.clone();
            arguments["Segment"] = json!({"SegmentNumber": number, "TotalSegments": SEGMENTS});
            let glue = self.clone();
            let cancel = cancel.clone();
            in_flight.add(move || {
                all_pages("partitions", &cancel, |token| {
                    let answer = read(&glue.partition_page(&arguments, token)?)?;
                    Ok(Page {
                        items: answer.partitions,
                        next_token: answer.next_token,
                    })
                })
            });
        }
        let mut partitions = vec![];
        while let Some(segment) = in_flight.next_answer()? {
            partitions.append(&mut segment?);
            check_count(partitions.len(), "partitions")?;
        }
        Ok(partitions)
    }
}

impl Metastore for Glue {
    fn title(&self) -> String {
        format!("Glue at {}", self.url)
    }

    fn table(&self, database: &str, name: &str) -> Result<Option<HiveTable>> {
        let response = self.send("GetTable", json!({"DatabaseName": database, "Name": name}))?;
        if is_refused_as(&response, NOT_FOUND) {
            return Ok(None);
        }
        let table = read(&response)?.table;
        Ok(Some(
            table.ok_or_else(|| response.unreadable("it has no table"))?,
        ))
    }

    fn table_names(&self, database: &str) -> Result<Vec<String>> {
        all_pages("tables", &Cancel::default(), |token| {
            let arguments = json!({"DatabaseName": database, "NextToken": token});
            let answer = read(&self.send("GetTables", arguments)?)?;
            Ok(Page {
                items: answer
                    .table_list
                    .into_iter()
                    .map(|table| table.name)
                    .collect(),
                next_token: answer.next_token,
            })
        })
    }

    fn partitions(
        &self,
        table: &CatalogTable,
        filter: Option<&Settings>,
        cancel: &Cancel,
    ) -> Result<FetchedPartitions> {
        let [database, name] = database_and_name(table);
        let clause = filter.and_then(|settings| settings.clause.as_deref());
        let expression = clause.and_then(|clause| expression_for(clause.expression(), &table.keys));
        let arguments = json!({
            "DatabaseName": database,
            "TableName": name,
            "Expression": expression,
            "ExcludeColumnSchema": true,
            "MaxResults": PARTITIONS_ON_A_PAGE,
        });
        let response = self.partition_page(&arguments, None)?;
        // Glue fails on some keys' names, and on a value that is not of its key's type.
        if expression.is_some() && is_refused_as(&response, "InvalidInputException") {
            return self.partitions(table, None, cancel);
        }
        let first = read(&response)?;
        let mut list = match first.next_token {
            None => first.partitions,
            Some(_) => self.partitions_in_segments(&arguments, cancel)?,
        };
        // Glue has no order of its own.
        list.sort_by(|one, other| one.values.cmp(&other.values));
        list.dedup_by(|one, other| one.values == other.values);
        Ok(FetchedPartitions {
            total: expression.is_none().then_some(list.len() as u64),
            has_all: expression.is_none(),
            list,
        })
    }

    fn requests(&self) -> u64 {
        self.service.requests()
    }
}

/// An unset field can come as null.
fn read(response: &Response) -> Result<Answer> {
    if !response.is_success() {
        return Err(refusal(response).into());
    }
    let mut json: Value = response.json()?;
    drop_nulls(&mut json);
    let answer = serde_json::from_value(json).ok();
    answer.with_context(|| response.unreadable("it is not the JSON that Glue sends"))
}

fn drop_nulls(json: &mut Value) {
    match json {
        Value::Object(fields) => {
            fields.retain(|_, value| !value.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
