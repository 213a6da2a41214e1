//! A call to Spark as code to paste.

use strum::VariantArray;

use super::spark_call::{ConfEntry, SparkCall, TABLE_NAME};
use crate::spark::settings::{Call, Home, Reader};
use crate::support::text::{shell_word, string_literal};

#[derive(Clone, Copy, Debug, PartialEq, VariantArray)]
pub enum Language {
    PySpark,
    Scala,
    SparkSubmit,
    /// `ALTER TABLE`.
    Sql,
}

impl Language {
    pub fn name(self) -> &'static str {
        match self {
            Self::PySpark => "PySpark",
            Self::Scala => "Scala",
            Self::SparkSubmit => "spark-submit",
            Self::Sql => "SQL",
        }
    }
}

/// The words in which the two programming languages differ.
struct Dialect {
    comment: &'static str,
    import: &'static str,
    declare: &'static str,
    builder: &'static str,
    hadoop_configuration: &'static str,
    print: &'static str,
    partition_count: &'static str,
}

const PYTHON: Dialect = Dialect {
    comment: "#",
    import: "from pyspark.sql import SparkSession",
    declare: "",
    builder: "builder",
    hadoop_configuration: "_jsc.hadoopConfiguration()",
    print: "print",
    partition_count: "getNumPartitions()",
};

const SCALA: Dialect = Dialect {
    comment: "//",
    import: "import org.apache.spark.sql.SparkSession",
    declare: "val ",
    builder: "builder()",
    hadoop_configuration: "hadoopConfiguration",
    print: "println",
    partition_count: "getNumPartitions",
};

impl SparkCall {
    /// Those in which it has something to say.
    pub fn languages(&self) -> Vec<Language> {
        let mut languages = Language::VARIANTS.to_vec();
        languages
            .retain(|&language| language != Language::Sql || !self.table_properties.is_empty());
        languages
    }

    pub fn snippet(&self, language: Language) -> String {
        match language {
            Language::PySpark => self.program(&PYTHON, &self.read(language)),
            Language::Scala => self.program(&SCALA, &self.read(language)),
            Language::SparkSubmit => self.submit_flags(),
            Language::Sql => self.alter_table(),
        }
    }

    fn alter_table(&self) -> String {
        if self.table_properties.is_empty() {
            return "-- No table property needs to change.".to_owned();
        }
        let properties = self.table_properties.iter();
        let assignments: Vec<String> = properties
            .map(|property| format!("  '{}' = '{}'", property.name, property.value))
            .collect();
        let (name, naming) = match &self.table_name {
            Some(name) => (name.as_str(), String::new()),
            None => (TABLE_NAME, format!(" Replace {TABLE_NAME} with its name.")),
        };
        format!(
            "-- In place of the options, for every reader of the table.{naming}\n\
             ALTER TABLE {name} SET TBLPROPERTIES (\n{}\n)",
            assignments.join(",\n")
        )
    }

    fn submit_flags(&self) -> String {
        if self.conf.is_empty() && !self.table_properties.is_empty() {
            return "# No --conf is needed: the read takes options, or the table properties."
                .to_owned();
        }
        if self.conf.is_empty() {
            return "# No --conf is needed.".to_owned();
        }
        let flag = |ConfEntry { name, value, .. }: &ConfEntry| {
            format!("--conf {}", shell_word(&format!("{name}={value}")))
        };
        let flags: Vec<String> = self.conf.iter().map(flag).collect();
        flags.join(" \\\n")
    }

    fn program(&self, dialect: &Dialect, read: &str) -> String {
        let Dialect {
            comment,
            declare,
            builder,
            hadoop_configuration,
            print,
            partition_count,
            ..
        } = dialect;
        let (job_conf, session_conf): (Vec<_>, Vec<_>) =
            self.conf.iter().partition(|entry| is_for_one_job(entry));

        let mut lines = vec![];
        for text in &self.comments {
            lines.push(format!("{comment} {text}"));
        }
        if session_conf
            .iter()
            .any(|entry| !entry.name.starts_with("spark.sql."))
        {
            lines.push(format!(
                "{comment} Needs a new session: a running one keeps its settings."
            ));
        }
        lines.push(dialect.import.to_owned());
        let mut session = format!("{declare}spark = SparkSession.{builder}");
        for entry in session_conf {
            session += &setter("config", &entry.name, &entry.value);
        }
        if self.needs_hive_support {
            session += ".enableHiveSupport()";
        }
        lines.push(session + ".getOrCreate()");
        if !job_conf.is_empty() {
            lines.push(format!(
                "{comment} Also holds for later reads in this session."
            ));
        }
        for entry in job_conf {
            let set = setter("set", entry.key.spec().name, &entry.value);
            lines.push(format!("spark.sparkContext.{hadoop_configuration}{set}"));
        }
        if self.reader.is_dataframe() {
            lines.push(format!("{declare}df = {read}"));
            lines.push(format!("{print}(df.rdd.{partition_count})"));
        } else {
            lines.push(format!("{declare}rdd = {read}"));
            lines.push(format!("{print}(rdd.{partition_count})"));
        }
        lines.join("\n")
    }

    fn read(&self, language: Language) -> String {
        let mut reader = "spark.read".to_owned();
        for option in &self.options {
            reader += &setter("option", &option.name, &option.value);
        }
        let mut read = match (&self.table_name, self.reader.format()) {
            (Some(name), _) if self.options.is_empty() => {
                format!("spark.table({})", string_literal(name))
            }
            (Some(name), _) => format!("{reader}.table({})", string_literal(name)),
            (None, Some(format)) => self.read_paths(&reader, format, language),
            (None, None) => self.read_rdd(language),
        };
        if let Some(alias) = &self.alias {
            read = format!("{read}.alias({})", string_literal(alias));
        }
        match &self.filter {
            Some(clause) => format!("{read}.where({})", string_literal(clause)),
            None => read,
        }
    }

    fn read_rdd(&self, language: Language) -> String {
        let mut method = self.reader.name();
        let mut arguments = vec![string_literal(&self.paths.join(","))];
        if let Call::HadoopFile(classes) = self.reader.spec().call {
            method = "newAPIHadoopFile";
            for class in classes {
                arguments.push(match language {
                    Language::PySpark => string_literal(class),
                    _ => format!("classOf[{class}]"),
                });
            }
        }
        if let Some(count) = self.min_partitions {
            // PySpark takes 0 for "the default", where Scala takes it for 1.
            let count = if count == 0 { 1 } else { count };
            arguments.push(format!("minPartitions={count}"));
        }
        format!("spark.sparkContext.{method}({})", arguments.join(", "))
    }

    fn read_paths(&self, reader: &str, format: &str, language: Language) -> String {
        let is_python = language == Language::PySpark;
        // PySpark's text() would overwrite the wholetext option with its own default.
        let loses_options = self.reader == Reader::Text && is_python && !self.options.is_empty();
        let has_own_method = self.reader.spec().call == Call::ReadMethod && !loses_options;
        let paths: Vec<String> = self.paths.iter().map(|path| string_literal(path)).collect();
        let mut arguments = paths.join(", ");
        // In PySpark only parquet() takes several arguments. The others would take the second for a schema or a format.
        if is_python && paths.len() > 1 && self.reader != Reader::Parquet {
            arguments = format!("[{arguments}]");
        }
        if has_own_method {
            format!("{reader}.{format}({arguments})")
        } else {
            format!(
                "{reader}.format({}).load({arguments})",
                string_literal(format)
            )
        }
    }
}

/// A job's own Hadoop keys can be set in a running session, such as a notebook's. The others are read at its start.
fn is_for_one_job(entry: &ConfEntry) -> bool {
    let spec = entry.key.spec();
    spec.home == Home::Hadoop && spec.name.starts_with("mapreduce.")
}

/// `.method("name", "value")`.
fn setter(method: &str, name: &str, value: &str) -> String {
    format!(
        ".{method}({}, {})",
        string_literal(name),
        string_literal(value)
    )
}
