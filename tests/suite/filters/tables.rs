//! Functions, aliases and random parts in a clause on a table.
//!
//! The rules are those that the suites `everyday-delta` and `everyday-iceberg` hold against Spark.

use serde_json::{Value, json};

use crate::iceberg::tables::copy_of;
use crate::support::{Run, Scratch, items};

/// Four files, one for each of the days 1 to 4, with the ids 10 × day to 10 × day + 9. The first has no names.
fn delta_table() -> Scratch {
    let field = |name, data_type: Value| json!({"name": name, "type": data_type, "nullable": name != "id", "metadata": {}});
    let place = json!({"type": "struct", "fields": [field("day", json!("long"))]});
    let tags = json!({"type": "map", "keyType": "string", "valueType": "string", "valueContainsNull": true});
    let schema = json!({"type": "struct", "fields": [field("id", json!("long")), field("twin", json!("long")),
        field("name", json!("string")), field("place", place), field("tags", tags), field("day", json!("date"))]});
    let mut actions = vec![
        json!({"protocol": {"minReaderVersion": 1, "minWriterVersion": 2}}),
        json!({"metaData": {"id": "t", "format": {"provider": "parquet"}, "schemaString": schema.to_string(),
            "partitionColumns": ["day"], "configuration": {}}}),
    ];
    for day in 1..=4 {
        let name = (day > 1).then(|| format!("n{day}"));
        let bounds = |id| json!({"id": id, "twin": id, "name": name, "place": {"day": day}});
        let nulls = json!({"id": 0, "twin": 0, "name": if day > 1 { 0 } else { 10 }, "place": {"day": 0}, "tags": 0});
        let stats = json!({"numRecords": 10, "minValues": bounds(10 * day), "maxValues": bounds(10 * day + 9), "nullCount": nulls});
        actions.push(json!({"add": {"path": day.to_string(), "partitionValues": {"day": format!("2026-01-0{day}")},
            "size": 100, "modificationTime": 1, "dataChange": true, "stats": stats.to_string()}}));
    }
    let scratch = Scratch::new();
    let lines = actions.iter().map(Value::to_string).collect::<Vec<_>>();
    scratch.write(
        &format!("data/_delta_log/{:020}.json", 0),
        lines.join("\n") + "\n",
    );
    scratch
}

fn plan(scratch: &Scratch, version: &str, clause: &str) -> Run {
    let mut command = scratch.command("plan data --no-records --format json --now 2026-01-04");
    command.args(["--spark-version", version, "--where", clause]);
    Run::of(&mut command, b"")
}

fn days_read(scratch: &Scratch, clause: &str) -> Vec<u32> {
    let run = plan(scratch, "4.1", clause);
    assert_eq!(run.status, 0, "{clause}: {run:?}");
    let report = run.json();
    let partitions = items(&report["plans"][0]["partitions"]).iter();
    let chunks = partitions.flat_map(|partition| items(&partition["chunks"]));
    let name = |chunk: &Value| chunk["path"].as_str()?.rsplit('/').next()?.parse().ok();
    let mut days = chunks.map(|chunk| name(chunk).unwrap()).collect::<Vec<_>>();
    days.sort_unstable();
    days.dedup();
    days
}

#[test]
fn delta_works_out_constants_and_then_uses_what_it_can() {
    let scratch = delta_table();
    let all = &[1, 2, 3, 4][..];
    for (clause, days) in [
        ("day >= date_sub(current_date(), 1)", &[3, 4][..]),
        ("id < 4 * 5 + 1", &[1, 2]),
        ("CASE WHEN 'a' = 'b' THEN true ELSE id = 31 END", &[3]),
        ("dayofmonth(day) % 2 = 0", &[2, 4]),
        ("day = '2026-01-02' AND month(day) = 1", &[2]),
        ("twin + 1 < 21", all),
        ("coalesce(twin, 0) > 39", all),
        ("coalesce(id, 0) > 39", &[4]),
        ("try_cast(twin AS BIGINT) > 39", &[4]),
        ("my_function(name) = 1", all),
        ("trim(name) = 'x'", all),
        ("md5(name) = 'x'", &[2, 3, 4]),
        ("CAST(name AS DECIMAL(9, 2)) > 1", &[2, 3, 4]),
        ("startswith(name, 'n3')", &[3]),
        ("(soundex(name) = 'N' AND id < 20) OR id > 39", &[1, 4]),
        ("tags.kind = 'a' AND tags['size'] = 'b'", all),
        ("id = twin AND twin < 20", &[1]),
        ("id > 29 AND rand() < 0.1", &[3, 4]),
        ("(id > 29 AND rand() < 0.1) OR id > 39", all),
    ] {
        assert_eq!(days_read(&scratch, clause), days, "{clause}");
    }
}

#[test]
fn an_alias_is_told_from_a_struct_by_the_schema() {
    let scratch = delta_table();
    for (clause, days) in [
        ("e.day = '2026-01-02'", &[2][..]),
        ("lake.db.t.id > 29 AND t.twin < 40", &[3]),
        ("place.day = 3", &[3]),
        ("e.place.day = 3", &[3]),
        ("place['day'] = 3", &[3]),
    ] {
        assert_eq!(days_read(&scratch, clause), days, "{clause}");
    }
}

#[test]
fn what_could_change_the_files_is_refused_and_a_wrong_name_is_corrected() {
    let scratch = delta_table();
    for (version, clause, status, cause) in [
        ("4.1", "my_function(day) = 1", 2, "my_function"),
        ("4.1", "id > my_function(1)", 2, "my_function"),
        ("4.1", "day IN (SELECT day FROM holidays)", 2, "a subquery"),
        ("4.1", "twin + 0 < 20", 2, "write just twin"),
        ("4.1", "_metadata.file_size < 5", 2, "_metadata.file_size"),
        ("3.5", "id > 29 AND rand() < 0.1", 2, "by chance"),
        ("4.1", "e.nmae = 'x'", 1, "Did you mean name?"),
        ("4.1", "place.id = 1", 1, "no column place.id"),
    ] {
        let run = plan(&scratch, version, clause);
        assert!(
            run.status == status && run.stderr.contains(cause),
            "{clause}: {run:?}"
        );
    }
}

fn hidden_key(scratch: &Scratch, clause: &str) -> Option<String> {
    let report = plan(scratch, "4.1", clause).json();
    let mut findings = items(&report["plans"][0]["findings"]).iter();
    let finding = findings.find(|finding| finding["kind"] == "filter_hides_key")?;
    Some(finding["message"].as_str()?.to_owned())
}

#[test]
fn a_function_that_hides_a_key_from_iceberg_is_named_with_the_cure() {
    let scratch = copy_of("events");
    let message = hidden_key(&scratch, "trim(city) = 'Oslo'").unwrap();
    for part in ["by city", "inside trim()", "the whole table", "city = "] {
        assert!(message.contains(part), "{message}");
    }
    assert_eq!(hidden_key(&scratch, "city = initcap('oslo')"), None);
    assert_eq!(hidden_key(&delta_table(), "month(day) = 1"), None);
}

#[test]
fn a_date_that_a_time_must_not_have_keeps_the_files_of_null_times() {
    // Spark 3.5.10 and 4.1.4 read them, since they make an OR of this test and infer nothing from that.
    let scratch = copy_of("every_transform");
    let files_read = |clause| {
        plan(&scratch, "4.1", clause).json()["plans"][0]["read"]["files"]
            .as_u64()
            .unwrap()
    };
    let clause = "date(clock) <> DATE '1969-12-12'";
    assert_eq!(files_read(clause), files_read("true"));
    assert!(files_read("clock IS NOT NULL") < files_read(clause));
}
