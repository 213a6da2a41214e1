//! Glue, with the shapes of botocore's model of it.

use serde_json::{Value, json};

use super::{assert_plans_as, iceberg_metadata, lengths, run_with, text_of};
use crate::support::cloud::{Fault, Received, Reply, SECRET, Server};
use crate::support::{Run, Scratch};

const AS_HIVE: &str = "--table sales.orders --conf spark.hadoop.hive.metastore.client.factory.class=\
    com.amazonaws.glue.catalog.metastore.AWSGlueDataCatalogHiveClientFactory";
const DAYS: u64 = 12;

/// Each day has a file of as many bytes. A page holds one partition, and no filter is evaluated.
fn glue() -> (Scratch, Server) {
    let scratch = Scratch::new();
    for day in 1..=DAYS {
        scratch.file(&format!("data/day={day}/a"), day);
    }
    let location = text_of(&scratch, "data");
    let server = Server::start(move |request| answer(&location, request));
    (scratch, server)
}

fn answer(location: &str, request: &Received) -> Reply {
    let asked: Value = serde_json::from_str(&request.body).unwrap();
    let descriptor = |location: &str| {
        json!({
            "Location": location,
            "Columns": [{"Name": "id", "Type": "bigint"}],
            "InputFormat": "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
            "SerdeInfo": {"SerializationLibrary": "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe"},
            "NumberOfBuckets": -1,
            "BucketColumns": null,
        })
    };
    let body = match (request.header("x-amz-target"), asked["Name"].as_str()) {
        ("AWSGlue.GetTable", Some("orders")) => json!({"Table": {
            "Name": "orders",
            "StorageDescriptor": descriptor(location),
            "PartitionKeys": [{"Name": "day", "Type": "int"}],
        }}),
        ("AWSGlue.GetTable", Some("events")) => json!({"Table": {
            "Name": "events",
            "Parameters": {"table_type": "ICEBERG", "metadata_location": iceberg_metadata(2)},
        }}),
        ("AWSGlue.GetPartitions", _) => {
            let step = asked["Segment"]["TotalSegments"].as_u64().unwrap_or(1);
            let first = 1 + asked["Segment"]["SegmentNumber"].as_u64().unwrap_or(0);
            let day = asked["NextToken"]
                .as_str()
                .map_or(first, |token| token.parse().unwrap());
            let folder = format!("{location}/day={day}");
            json!({
                "Partitions": [{"Values": [day.to_string()], "StorageDescriptor": descriptor(&folder)}],
                "NextToken": (day + step <= DAYS).then(|| (day + step).to_string()),
            })
        }
        _ => return refusal("EntityNotFoundException"),
    };
    Reply::new(200, body.to_string())
}

fn refusal(code: &str) -> Reply {
    Reply::new(400, json!({"__type": code, "Message": "No."}).to_string())
}

fn plan(scratch: &Scratch, server: &Server, arguments: &str) -> Run {
    let variables = [
        ("AWS_ENDPOINT_URL_GLUE", server.url()),
        ("AWS_REGION", "eu-west-2".to_owned()),
        ("AWS_ACCESS_KEY_ID", "invented".to_owned()),
        ("AWS_SECRET_ACCESS_KEY", SECRET.to_owned()),
    ];
    run_with(
        scratch,
        &variables,
        &format!("plan --format json --no-records {arguments}"),
    )
}

fn arguments_of(request: &Received) -> Value {
    serde_json::from_str(&request.body).unwrap()
}

#[test]
fn every_page_of_every_segment_is_read_with_signed_requests() {
    let (scratch, server) = glue();
    let arguments =
        format!("{AS_HIVE} --conf spark.hadoop.hive.metastore.glue.catalogid=123456789012");
    assert_eq!(
        lengths(&plan(&scratch, &server, &arguments)),
        (1..=DAYS).collect::<Vec<_>>()
    );
    for request in server.received() {
        assert!(
            request
                .header("authorization")
                .contains("/eu-west-2/glue/aws4_request")
        );
        assert_eq!(arguments_of(&request)["CatalogId"], "123456789012");
    }
}

#[test]
fn glue_is_given_the_filter_and_asked_again_if_it_cannot_take_it() {
    let (scratch, server) = glue();
    server.inject([Fault::None, Fault::Reply(refusal("InvalidInputException"))]);
    let planned = plan(
        &scratch,
        &server,
        &format!("{AS_HIVE} --where 'day > 10 AND id = 1'"),
    );
    assert_eq!(lengths(&planned), [11, 12]);
    let received = server.received();
    assert_eq!(arguments_of(&received[1])["Expression"], "day > 10");
    assert_eq!(arguments_of(&received[2]).get("Expression"), None);
}

#[test]
fn icebergs_glue_catalog_gives_the_current_metadata() {
    let (scratch, server) = glue();
    let catalog = "--conf spark.sql.catalog.aws=org.apache.iceberg.spark.SparkCatalog \
        --conf spark.sql.catalog.aws.catalog-impl=org.apache.iceberg.aws.glue.GlueCatalog";
    let planned = plan(
        &scratch,
        &server,
        &format!("--table aws.sales.events {catalog}"),
    );
    assert_plans_as(&scratch, &planned, &iceberg_metadata(2));
    plan(
        &scratch,
        &server,
        &format!("--table aws.sales.other {catalog}"),
    )
    .fails(2, "there is no table sales.other in Glue");
}

#[test]
fn a_refusal_and_pages_without_end_are_errors() {
    let (scratch, server) = glue();
    server.inject([Fault::Reply(refusal("AccessDeniedException"))]);
    plan(&scratch, &server, AS_HIVE).fails(2, "AccessDeniedException: No");
    server.inject([Fault::None]);
    server.keep_failing(Fault::Reply(Reply::new(200, r#"{"NextToken": "again"}"#)));
    plan(&scratch, &server, AS_HIVE).fails(2, "the same page of partitions again");
}

#[test]
fn without_credentials_nothing_is_sent() {
    let (scratch, server) = glue();
    let arguments = format!(
        "plan {AS_HIVE} --conf spark.hadoop.aws.region=eu-west-2 --conf spark.hadoop.aws.glue.endpoint={}",
        server.url()
    );
    run_with(&scratch, &[], &arguments).fails(2, "no credentials for glue were found");
    assert_eq!(server.requests(), 0);
}
