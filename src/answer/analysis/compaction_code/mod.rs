//! The code that does what the compaction preview shows.

mod table_copy;

use crate::answer::explanation::KEEP_BUCKETS;
use crate::answer::small_files::{CompactionPreview, suffix_to_merge, visible_files};
use crate::answer::tune::spark_path_prefix;
use crate::input::rows::FileFormat;
use crate::input::tables::{CompactionSizes, format_of};
use crate::spark::files::{InputTree, TableKind, names};
use crate::spark::settings::{Key, Reader, Settings};
use crate::support::text::string_literal;

/// `READ` and `WRITE` stand for the calls that suit the files' format.
const COPY_FOLDERS: &str = r#"
Path = spark._jvm.org.apache.hadoop.fs.Path
conf = spark._jsc.hadoopConfiguration()
fs = Path(SOURCE).getFileSystem(conf)
if fs.exists(Path(COPY)):
    raise FileExistsError(COPY)

def compact(folder, into):
    entries = [e for e in fs.listStatus(folder) if re.match(r"[^._]|_.*=", e.getPath().getName())]
    small = [e for e in entries if e.isFile() and e.getLen() < SMALL and suffix(e.getPath()) == SUFFIX]
    count = max(1, math.ceil(sum(e.getLen() for e in small) / TARGET))
    paths = [re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", e.getPath().toString()) for e in small if e.getLen()]
    merged = set()
    if paths and count < len(small):
        rows = spark.read.READ.load(paths)
        rows.repartition(count).write.WRITE.save(into.toString())
        for part in [e.getPath() for e in fs.listStatus(into)]:
            if part.getName().startswith("part-") and SUFFIX not in ("", suffix(part)):
                fs.rename(part, part.suffix("." + SUFFIX))
        merged = {e.getPath().getName() for e in small}
    for e in entries:
        new = Path(into.toString() + "/" + e.getPath().getName())
        if e.isDirectory():
            compact(e.getPath(), new)
        elif e.getPath().getName() not in merged:
            spark._jvm.org.apache.hadoop.fs.FileUtil.copy(fs, e.getPath(), fs, new, False, conf)

def suffix(path):
    return path.getName().rpartition(".")[2] if "." in path.getName() else ""

compact(Path(SOURCE), Path(COPY))
"#;

/// The options that say how a CSV file is laid out. Others could hold a credential.
const CSV_OPTIONS: [&str; 5] = ["sep", "delimiter", "quote", "escape", "encoding"];

pub enum CompactionCode {
    PySpark(String),
    /// Why there is none, in whole sentences.
    None(String),
}

impl CompactionCode {
    pub fn of(tree: &InputTree, settings: &Settings, preview: &CompactionPreview) -> Self {
        let writer = CodeWriter {
            tree,
            settings,
            reader: preview.reader,
            small: settings.on(&tree.listing).small_size(),
            target: preview.target,
        };
        let code = match (preview.table, tree.catalog_table()) {
            (Some(kind), _) => writer.compact_table(kind),
            (None, Some(table)) => table_copy::code(table, tree.data.bytes, preview.target),
            (None, None) if preview.has_buckets => Err(KEEP_BUCKETS),
            (None, None) => writer.copy_folders(),
        };
        match code {
            Ok(_) if preview.total.after.files == preview.total.before.files => {
                Self::None("There is nothing to compact.".to_owned())
            }
            Ok(code) => Self::PySpark(code),
            Err(why) => Self::None(why.to_owned()),
        }
    }

    pub fn code(&self) -> Option<&str> {
        match self {
            Self::PySpark(code) => Some(code),
            Self::None(_) => None,
        }
    }
}

struct CodeWriter<'a> {
    tree: &'a InputTree,
    settings: &'a Settings,
    reader: Reader,
    small: u64,
    target: u64,
}

/// What follows `spark.read.` and `.write.`.
struct Calls {
    read: String,
    write: String,
    /// Whether values are parsed as CSV, which gives the same rows only with the right options.
    parses_csv: bool,
}

impl CodeWriter<'_> {
    fn url(&self) -> String {
        let path = self.tree.listing.folder_path(self.tree.base);
        spark_path_prefix(self.tree, self.settings) + &path
    }

    fn compact_table(&self, kind: TableKind) -> Result<String, &'static str> {
        let compaction = format_of(kind).compaction();
        let compaction = compaction.ok_or("There is no code here for these files.")?;
        if self.tree.table.is_none() {
            return Err("For its code, give the table's own folder, and no --api.");
        }
        let sizes = CompactionSizes {
            small: self.small,
            target: self.target,
        };
        let name = self.tree.listing.info.table_name.as_deref();
        Ok(compaction.code(&self.url(), name, sizes))
    }

    fn copy_folders(&self) -> Result<String, &'static str> {
        let base = self.tree.listing.folder_path(self.tree.base);
        if !self.tree.spec.is_exactly(&base) {
            return Err("For code that does this, name one folder, with no glob.");
        }
        let suffix = suffix_to_merge(self.tree, self.small);
        let Calls {
            read,
            write,
            parses_csv,
        } = self.calls(suffix)?;
        let mut caution = "";
        if parses_csv {
            caution = "# CSV is parsed and written again, so the options must be your job's: header, sep, quote, escape, multiLine.\n";
        }
        // Hive gives its files no suffix, and the same names with buckets or without.
        let bucket_caution = if suffix.is_empty() {
            "# Not for a Hive table that is CLUSTERED BY: the copy would lose its buckets.\n"
        } else {
            ""
        };
        let source = self.url();
        // Nothing lies beside a bucket's top, and a copy inside it would be read with the rest.
        let copy = if base == "/" {
            "NEW_FOLDER".to_owned()
        } else {
            format!("{source}-compacted")
        };
        let (before_read, rest) = COPY_FOLDERS.split_once("READ").unwrap_or_default();
        let (before_write, after_write) = rest.split_once("WRITE").unwrap_or_default();
        Ok(format!(
            "# Writes a copy of SOURCE with the small files of each folder merged. SOURCE stays as it is.\n\
             # The copy has the same rows, in another order. Compare the two before you switch to it.\n\
             # Names that Spark skips, such as _old.csv or .notes, are not copied.\n\
             {bucket_caution}{caution}import math, re\n\
             from pyspark.sql import SparkSession\n\
             spark = SparkSession.builder.getOrCreate()\n\
             SOURCE = {}\n\
             COPY = {}\n\
             SUFFIX, SMALL, TARGET = {}, {}, {}\n\
             {before_read}{read}{before_write}{write}{after_write}",
            string_literal(&source),
            string_literal(&copy),
            string_literal(suffix),
            self.small,
            self.target
        ))
    }

    fn calls(&self, suffix: &str) -> Result<Calls, &'static str> {
        let has_suffix = |&file: &_| names::suffix(self.tree.listing.name(file)) == suffix;
        let example = visible_files(self.tree).find(has_suffix);
        let by_suffix = example.map_or(FileFormat::Unknown, |file| self.tree.format_of(file));
        let reader = if by_suffix == FileFormat::Unknown {
            self.reader
        } else {
            by_suffix.dataframe_reader()
        };
        let format = reader.format().unwrap_or_default();
        if reader.records().are_in_groups() {
            return Ok(Calls {
                read: format!("format(\"{format}\").option(\"mergeSchema\", True)"),
                write: format!("format(\"{format}\")"),
                parses_csv: false,
            });
        }
        let is_on = |key| self.settings.get(key) == Some(1);
        let has_one_record_a_file = reader.records().are_whole_files()
            || reader == Reader::Xml
            || is_on(Key::WholeText)
            || (reader == Reader::Json && is_on(Key::MultiLine));
        if has_one_record_a_file {
            return Err(
                "Each of these files is read whole, so they cannot be joined. Write their contents as rows of Parquet files instead.",
            );
        }
        let mut calls = if reader == Reader::Csv {
            self.csv_calls()
        } else {
            Calls::of_lines()
        };
        match suffix {
            "gz" => calls.write += ".option(\"compression\", \"gzip\")",
            "bz2" => calls.write += ".option(\"compression\", \"bzip2\")",
            "deflate" | "lz4" | "snappy" => {
                calls.write = format!("{}.option(\"compression\", \"{suffix}\")", calls.write);
            }
            "zst" | "zstd" | "lzo" | "zip" | "xz" | "br" => {
                return Err(
                    "Not every Spark can write this compression, so there is no code for it.",
                );
            }
            _ => {}
        }
        Ok(calls)
    }

    /// With `enforceSchema` off, Spark fails on files whose first lines differ, and so drops no row as a header.
    fn csv_calls(&self) -> Calls {
        let given = self.settings.other_options();
        let option = |name: &str| {
            let mut options = given.iter();
            options
                .find(|(known, _)| known.eq_ignore_ascii_case(name))
                .map(|(_, value)| value.as_str())
        };
        let has_no_header =
            option("header").is_some_and(|value| value.eq_ignore_ascii_case("false"));
        let is_multi_line = self.settings.get(Key::MultiLine) == Some(1);
        if has_no_header && !is_multi_line {
            return Calls::of_lines();
        }
        let mut shared = vec![format!(
            "header={}",
            if has_no_header { "False" } else { "True" }
        )];
        for name in CSV_OPTIONS {
            shared.extend(option(name).map(|value| format!("{name}={}", string_literal(value))));
        }
        if is_multi_line {
            shared.push("multiLine=True".to_owned());
        }
        let shared = shared.join(", ");
        Calls {
            read: format!("format(\"csv\").options({shared}, enforceSchema=False)"),
            write: format!(
                "format(\"csv\").options({shared}, ignoreLeadingWhiteSpace=False, ignoreTrailingWhiteSpace=False)"
            ),
            parses_csv: true,
        }
    }
}

impl Calls {
    /// Lines are copied as they are, so no value is parsed and changed.
    fn of_lines() -> Self {
        Self {
            read: "format(\"text\")".to_owned(),
            write: "format(\"text\")".to_owned(),
            parses_csv: false,
        }
    }
}
