//! A column in `--where` that the files lack. Where a test says that the query fails, it does on Spark 3.5.10 and 4.3.0.

use super::samples::{Codec, bytes_field, number_field, orc_tail};
use crate::support::columnar::Column::{Long, Map, Struct};
use crate::support::columnar::parquet_of_columns;
use crate::support::{Run, Scratch};

fn query(scratch: &Scratch, clause: &str, flags: &str) -> Run {
    scratch.run(&format!("plan data --cores 2 --where \"{clause}\" {flags}"))
}

#[track_caller]
fn passes(scratch: &Scratch, clause: &str, flags: &str) {
    let run = query(scratch, clause, flags);
    assert_eq!(run.status, 0, "{clause}: {}", run.stderr);
}

/// By path, `dt=1-` comes first: a hyphen sorts before a slash.
fn with_three_schemas() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("data/dt=1/x.parquet", parquet_of_columns(&[Long("late")]));
    scratch.write("data/dt=10/x.parquet", parquet_of_columns(&[Long("id")]));
    scratch.write("data/dt=1-/x.parquet", parquet_of_columns(&[Long("price")]));
    scratch
}

#[test]
fn the_error_names_the_column_and_the_nearest_column_or_key() {
    let scratch = with_three_schemas();
    query(&scratch, "date > 1", "").fails(1, "--where names date, which is neither");
    query(&scratch, "dtt > 1", "").fails(1, "Did you mean dt?");
    query(&scratch, "false AND prize > 1", "").fails(1, "Did you mean price?");
}

#[test]
fn parquets_schema_is_that_of_the_first_file_by_path_even_if_it_is_pruned() {
    let scratch = with_three_schemas();
    passes(&scratch, "dt = '10' AND price = 1", "");
    query(&scratch, "dt = '10' AND id = 1", "").fails(1, "dt=1-/x.parquet, from which");
}

#[test]
fn merging_or_a_summary_file_brings_other_columns() {
    let scratch = with_three_schemas();
    for flags in [
        "--option mergeSchema=true",
        "--conf spark.sql.parquet.mergeSchema=true",
    ] {
        passes(&scratch, "dt = '10' AND late = 1 AND price = 1", flags);
        query(&scratch, "other = 1", flags).fails(1, "nor a column of the files");
    }
    let summary = parquet_of_columns(&[Long("other")]);
    scratch.write("data/_common_metadata", summary);
    passes(&scratch, "other = 1", "");
}

#[test]
fn nothing_is_said_where_a_footer_that_may_have_the_column_is_not_read() {
    let scratch = with_three_schemas();
    passes(&scratch, "other = 1", "--no-records");
    scratch.write("data/dt=2/x.parquet", "PAR1 encrypted PARE");
    passes(&scratch, "other = 1", "--option mergeSchema=true");
}

/// `struct<m: map<long, long>, s: struct<x: long>, p.q: long>`.
fn nested_orc() -> Vec<u8> {
    let column_type = |kind, children: &[u8], names: &[&str]| {
        let mut fields = [number_field(1, kind), bytes_field(2, children)].concat();
        fields.extend(
            names
                .iter()
                .flat_map(|name| bytes_field(3, name.as_bytes())),
        );
        bytes_field(4, &fields)
    };
    let long = || column_type(4, &[], &[]);
    let types = [
        column_type(12, &[1, 4, 6], &["m", "s", "p.q"]),
        column_type(11, &[2, 3], &[]),
        long(),
        long(),
        column_type(12, &[5], &["x"]),
        long(),
        long(),
    ];
    [b"ORC".to_vec(), orc_tail(&types.concat(), Codec::Zlib)].concat()
}

#[test]
fn the_footer_tells_a_struct_from_an_alias() {
    let scratch = Scratch::new();
    for folder in ["zip=1", "zip=2"] {
        let contents = parquet_of_columns(&[Struct("place", &[Long("zip")])]);
        scratch.write(&format!("data/{folder}/a.parquet"), contents);
    }
    let folders_read = |arguments: &str| {
        let report = scratch.plan(&format!("data --where {arguments}"));
        let is_assumed = report.to_string().contains("filter_alias_assumed");
        (
            report["plans"][0]["filter"]["folders_read"].as_u64(),
            is_assumed,
        )
    };
    assert_eq!(folders_read("e.zip=1"), (Some(1), false));
    assert_eq!(folders_read("place.zip=1"), (Some(2), false));
    assert_eq!(folders_read("e.place.zip=1"), (Some(2), false));
    assert_eq!(folders_read("e.zip=1 --no-records"), (Some(1), true));
}

#[test]
fn names_are_resolved_as_spark_resolves_them() {
    let parquet = parquet_of_columns(&[Map("m"), Struct("s", &[Long("x")]), Long("p.q")]);
    for (name, contents) in [("data/a.parquet", parquet), ("data/a.orc", nested_orc())] {
        let scratch = Scratch::new();
        scratch.write(name, contents);
        let known = "S.x = 1 AND s IS NOT NULL AND m.any = 1 AND `p.q` = 1 AND _metadata.file_block_start > 1";
        passes(&scratch, known, "");
        passes(&scratch, "alias.s.x = 1", "");
        query(&scratch, "s.y = 1", "").fails(1, "Did you mean s.x?");
        query(&scratch, "x = 1", "").fails(1, "names x,");
        query(&scratch, "S.x = 1", "--conf spark.sql.caseSensitive=true").fails(1, "names S.x,");
    }
}
