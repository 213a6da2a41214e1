//! The code that copies a catalog's table into one with fewer files, and with the same format, keys and buckets.

use crate::spark::files::catalog_table::CatalogTable;
use crate::support::text::{sql_name, string_literal};

/// `bytes` is the size of all the table's files. The error says why there is no code.
pub fn code(table: &CatalogTable, bytes: u64, target: u64) -> Result<String, &'static str> {
    check_can_copy(table)?;
    let mut copy = table.name.clone();
    if let Some(last) = copy.last_mut() {
        *last += "_compacted";
    }
    let mut lines = vec![
        "# Copies SOURCE into the new table COPY, with the same format, partitions and buckets. SOURCE stays as it is.".to_owned(),
        "# It rewrites the large files too. Compare the two tables before you switch to the copy.".to_owned(),
        "from pyspark.sql import SparkSession, functions as F".to_owned(),
        "spark = SparkSession.builder.enableHiveSupport().getOrCreate()".to_owned(),
        format!("SOURCE = {}", string_literal(&sql_name(&table.name))),
        format!("COPY = {}", string_literal(&sql_name(&copy))),
        format!("BYTES, TARGET = {}, {target}", bytes.max(1)),
    ];
    let set = |key: &str, value: &str| format!("spark.conf.set(\"{key}\", {value})");
    if table.provider.is_none() && !table.keys.is_empty() {
        lines.push(set("hive.exec.dynamic.partition.mode", "\"nonstrict\""));
    }
    if table.provider.is_none() && table.buckets.is_some() {
        lines.push(set("hive.enforce.bucketing", "\"false\""));
        lines.push(set("hive.enforce.sorting", "\"false\""));
    }
    lines.push("spark.sql(f\"CREATE TABLE {COPY} LIKE {SOURCE}\")".to_owned());
    lines.push("rows = spark.table(SOURCE)".to_owned());
    let mut arguments = columns_of_one_file(table);
    if !arguments.is_empty() {
        lines.push(set(
            "spark.sql.files.maxRecordsPerFile",
            "max(1, rows.count() * TARGET // BYTES)",
        ));
    } else if table.buckets.is_some() {
        arguments.push("1".to_owned());
    } else {
        arguments.push(bytes.div_ceil(target).max(1).to_string());
    }
    lines.push(format!(
        "rows.repartition({}).write.insertInto(COPY)",
        arguments.join(", ")
    ));
    Ok(lines.join("\n") + "\n")
}

fn check_can_copy(table: &CatalogTable) -> Result<(), &'static str> {
    let has = |name: &str| {
        table.properties.contains_key(name) || table.storage.options.contains_key(name)
    };
    let tracked = table.tracked_partitions();
    if tracked.is_some_and(|tracked| tracked.narrowed.is_some()) {
        return Err("For code that compacts the table, leave --where out.");
    }
    if has("skip.header.line.count") || has("skip.footer.line.count") {
        return Err(
            "Spark would copy the lines that Hive skips in each file as rows, so compact this table with Hive.",
        );
    }
    if table.buckets.is_some()
        && table
            .properties
            .get("bucketing_version")
            .is_some_and(|version| version != "1")
    {
        return Err("Spark cannot write the buckets of Hive 3, so compact this table with Hive.");
    }
    Ok(())
}

/// A task writes a file for each partition and bucket that it has rows of, so each of those must go to one task.
fn columns_of_one_file(table: &CatalogTable) -> Vec<String> {
    let column = |name: &String| string_literal(&sql_name(std::slice::from_ref(name)));
    let mut columns: Vec<String> = table.keys.iter().map(|key| column(&key.name)).collect();
    // Hive's buckets go by a hash that SQL has no function for, so one task writes all those of a partition.
    if let Some(buckets) = table.buckets.as_ref().filter(|_| table.provider.is_some()) {
        let hashed: Vec<String> = buckets.columns.iter().map(column).collect();
        let count = buckets.count;
        columns.push(format!(
            "(F.hash({}) % {count} + {count}) % {count}",
            hashed.join(", ")
        ));
    }
    columns
}
