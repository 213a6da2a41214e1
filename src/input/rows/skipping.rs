//! The settings that decide which files a reader opens, and which it takes no rows from.

use crate::spark::settings::{Reader, Settings};

/// Whether the reader skips the rest of a file that it cannot read, where it would otherwise fail.
///
/// Mirrors `FileSourceOptions.ignoreCorruptFiles` and `HadoopRDD.ignoreCorruptFiles`.
pub fn ignores_corrupt_files(reader: Reader, settings: &Settings) -> bool {
    let conf = |name: &str| settings.other_conf().get(name).map(String::as_str);
    let given = if reader.is_hive() && settings.version.behaviour().hive_takes_sql_switches {
        conf("spark.sql.files.ignoreCorruptFiles")
    } else if !reader.has_input_format() {
        let option = settings.other_option("ignoreCorruptFiles");
        option.or(conf("spark.sql.files.ignoreCorruptFiles"))
    } else {
        conf("spark.files.ignoreCorruptFiles")
    };
    given.is_some_and(is_true)
}

/// Whether `read.parquet` reads every file's footer to infer the schema. Mirrors `ParquetOptions.mergeSchema`.
pub fn merges_schemas(settings: &Settings) -> bool {
    let key = "spark.sql.parquet.mergeSchema";
    let conf = settings.other_conf().get(key).map(String::as_str);
    settings
        .other_option("mergeSchema")
        .or(conf)
        .is_some_and(is_true)
}

/// Whether `read.avro` reads only the files whose names end in `.avro`. Mirrors `AvroOptions.ignoreExtension`.
pub fn avro_goes_by_suffix(settings: &Settings) -> bool {
    if let Some(ignores) = settings.other_option("ignoreExtension") {
        return ignores.eq_ignore_ascii_case("false");
    }
    let key = "spark.hadoop.avro.mapred.ignore.inputs.without.extension";
    let given = settings.other_conf().get(key);
    given.is_some_and(|value| is_true(value))
}

fn is_true(value: &str) -> bool {
    value.trim().eq_ignore_ascii_case("true")
}
