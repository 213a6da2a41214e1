//! A call to Spark as code to paste.

use std::fmt::Write;

use super::SparkCall;
use crate::settings::{Home, Key, Reader};
use crate::text::{is_unprintable, shell_word};

const COMBINE_CLASSES: [&str; 3] = [
    "org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat",
    "org.apache.hadoop.io.LongWritable",
    "org.apache.hadoop.io.Text",
];

#[derive(Clone, Copy, Debug, PartialEq, strum::VariantArray)]
pub enum Language {
    PySpark,
    Scala,
    SparkSubmit,
}

impl Language {
    pub const ALL: [Self; 3] = [Self::PySpark, Self::Scala, Self::SparkSubmit];

    pub fn name(self) -> &'static str {
        match self {
            Self::PySpark => "PySpark",
            Self::Scala => "Scala",
            Self::SparkSubmit => "spark-submit",
        }
    }
}

/// A string literal that Python and Scala read alike.
fn literal(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => quoted.extend(c.escape_default()),
            _ if is_unprintable(c) => drop(write!(quoted, "\\u{:04x}", u32::from(c))),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

/// A job's own Hadoop keys can be set in a running session, such as a notebook's. The others are read at its start.
fn is_job_key(key: Key) -> bool {
    key.spec().home == Home::Hadoop && key.spec().name.starts_with("mapreduce.")
}

impl SparkCall {
    pub fn snippet(&self, language: Language) -> String {
        match language {
            Language::PySpark => self.program(true),
            Language::Scala => self.program(false),
            Language::SparkSubmit => self.submit_flags(),
        }
    }

    fn submit_flags(&self) -> String {
        let flags: Vec<String> = self
            .conf
            .iter()
            .map(|(key, value)| {
                format!(
                    "--conf {}",
                    shell_word(&format!("{}={value}", key.full_name()))
                )
            })
            .collect();
        if flags.is_empty() {
            "# No --conf is needed.".to_owned()
        } else {
            flags.join(" \\\n")
        }
    }

    fn program(&self, is_python: bool) -> String {
        let (comment, binding) = if is_python { ("#", "") } else { ("//", "val ") };
        let mut lines: Vec<String> = self
            .assumptions
            .iter()
            .map(|assumption| format!("{comment} {assumption}"))
            .collect();
        let (job_keys, session_keys): (Vec<_>, Vec<_>) =
            self.conf.iter().partition(|(key, _)| is_job_key(*key));
        if session_keys
            .iter()
            .any(|(key, _)| !key.spec().name.starts_with("spark.sql."))
        {
            lines.push(format!(
                "{comment} Needs a new session: a running one keeps its settings."
            ));
        }
        lines.push(
            if is_python {
                "from pyspark.sql import SparkSession"
            } else {
                "import org.apache.spark.sql.SparkSession"
            }
            .to_owned(),
        );
        let config: String = session_keys
            .iter()
            .map(|(key, value)| {
                format!(".config({}, {})", literal(&key.full_name()), literal(value))
            })
            .collect();
        lines.push(format!(
            "{binding}spark = SparkSession.builder{}{config}.getOrCreate()",
            if is_python { "" } else { "()" }
        ));
        let hadoop = if is_python {
            "_jsc.hadoopConfiguration()"
        } else {
            "hadoopConfiguration"
        };
        lines.extend(
            (!job_keys.is_empty())
                .then(|| format!("{comment} Also holds for later reads in this session.")),
        );
        lines.extend(job_keys.iter().map(|(key, value)| {
            format!(
                "spark.sparkContext.{hadoop}.set({}, {})",
                literal(key.spec().name),
                literal(value)
            )
        }));
        lines.push(format!("{binding}{}", self.read(is_python)));
        let rdd = if self.reader.is_dataframe() {
            "df.rdd"
        } else {
            "rdd"
        };
        lines.push(if is_python {
            format!("print({rdd}.getNumPartitions())")
        } else {
            format!("println({rdd}.getNumPartitions)")
        });
        lines.join("\n")
    }

    fn read(&self, is_python: bool) -> String {
        let (path, name) = (literal(&self.path), self.reader.name());
        match self.reader {
            Reader::CombineText => {
                let classes = COMBINE_CLASSES.map(|class| {
                    if is_python {
                        literal(class)
                    } else {
                        format!("classOf[{class}]")
                    }
                });
                format!(
                    "rdd = spark.sparkContext.newAPIHadoopFile({path}, {})",
                    classes.join(", ")
                )
            }
            reader if reader.is_dataframe() => {
                let options: String = self
                    .options
                    .iter()
                    .map(|(name, value)| format!(".option({}, {})", literal(name), literal(value)))
                    .collect();
                // PySpark's text() would overwrite the wholetext option with its own default.
                let call = if is_python && reader == Reader::Text && !options.is_empty() {
                    "format(\"text\").load"
                } else {
                    &name["read.".len()..]
                };
                format!("df = spark.read{options}.{call}({path})")
            }
            _ => {
                // PySpark takes 0 for "the default", where Scala takes it for 1.
                let count = self
                    .min_partitions
                    .map(|count| format!(", minPartitions={}", if count == 0 { 1 } else { count }));
                format!(
                    "rdd = spark.sparkContext.{name}({path}{})",
                    count.unwrap_or_default()
                )
            }
        }
    }
}
