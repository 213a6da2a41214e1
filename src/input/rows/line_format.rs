//! Which lines of a text file are rows to a reader.

use super::plan_rows::RowsUnknown;
use crate::spark::files::InputTree;
use crate::spark::settings::{Reader, Records, Settings};

/// With any of these, a row is no longer a line that ends in LF, CR or CRLF.
const OTHER_LINES_BY_CONF: [&str; 2] = [
    "spark.hadoop.textinputformat.record.delimiter",
    "spark.hadoop.mapreduce.input.linerecordreader.line.maxlength",
];
const OTHER_LINES_BY_OPTION: [&str; 3] = [
    "lineSep",
    "textinputformat.record.delimiter",
    "mapreduce.input.linerecordreader.line.maxlength",
];
const OTHER_LINES_BY_PROPERTY: [&str; 3] = [
    "skip.header.line.count",
    "skip.footer.line.count",
    "textinputformat.record.delimiter",
];

#[derive(Clone, Copy, Default)]
pub struct LineFormat {
    pub skips_blank_lines: bool,
    /// A line that starts with this byte is no row.
    pub comment: Option<u8>,
    /// The first row of each file names the columns.
    pub has_header: bool,
    /// Only spaces and tabs are blank, and an array on a line gives a row for each element.
    pub is_json: bool,
}

impl LineFormat {
    pub fn is_blank(self, byte: u8) -> bool {
        if self.is_json {
            byte == b' ' || byte == b'\t'
        } else {
            byte <= b' '
        }
    }

    /// Mirrors `CSVExprUtils.filterCommentAndEmpty` and `extractHeader`, and `JacksonParser.parse` on a blank line.
    pub fn of(reader: Reader, tree: &InputTree, settings: &Settings) -> Result<Self, RowsUnknown> {
        if let Some(table) = tree.catalog_table().filter(|_| reader.is_hive()) {
            let has = |name: &&str| {
                table.properties.contains_key(*name) || table.storage.options.contains_key(*name)
            };
            if let Some(name) = OTHER_LINES_BY_PROPERTY.into_iter().find(has) {
                return Err(RowsUnknown::OtherRecords(name));
            }
        }
        let settings = &settings.for_tree(tree);
        check_lines_end_as_usual(reader, settings)?;
        match reader.records() {
            Records::Lines => Ok(Self::default()),
            Records::Json | Records::Csv if drops_malformed_rows(settings) => {
                Err(RowsUnknown::OtherRecords("the mode DROPMALFORMED"))
            }
            Records::Json => Ok(Self {
                is_json: true,
                skips_blank_lines: true,
                ..Self::default()
            }),
            Records::Csv => {
                let header = settings.other_option("header").unwrap_or_default();
                let comment = match settings.other_option("comment").map(str::as_bytes) {
                    None | Some([]) => None,
                    Some(&[byte]) => Some(byte),
                    Some(_) => return Err(RowsUnknown::OtherRecords("the option comment")),
                };
                Ok(Self {
                    skips_blank_lines: true,
                    comment,
                    has_header: header.eq_ignore_ascii_case("true"),
                    is_json: false,
                })
            }
            Records::WholeBytes
            | Records::WholeText
            | Records::Xml
            | Records::Parquet
            | Records::Orc
            | Records::Avro
            | Records::Unknown => Err(RowsUnknown::NotForThisReader),
        }
    }
}

fn drops_malformed_rows(settings: &Settings) -> bool {
    let mode = settings.other_option("mode").unwrap_or_default();
    mode.eq_ignore_ascii_case("DROPMALFORMED")
}

fn check_lines_end_as_usual(reader: Reader, settings: &Settings) -> Result<(), RowsUnknown> {
    for name in OTHER_LINES_BY_CONF {
        if settings.other_conf().contains_key(name) {
            return Err(RowsUnknown::OtherRecords(name));
        }
    }
    if reader.has_input_format() {
        return Ok(());
    }
    for name in OTHER_LINES_BY_OPTION {
        if settings.other_option(name).is_some() {
            return Err(RowsUnknown::OtherRecords(name));
        }
    }
    for name in ["encoding", "charset"] {
        let encoding = settings.other_option(name).unwrap_or_default();
        if encoding.contains("16") || encoding.contains("32") {
            return Err(RowsUnknown::OtherRecords(name));
        }
    }
    Ok(())
}
