//! `tune` for programs.

use std::collections::BTreeMap;
use std::io::{Result, Write};

use serde::Serialize;

use super::contents::{TuneOutcome, TuneReport};
use crate::explain::Provenance;
use crate::report::json_line::write_line;
use crate::report::json_parts::{BriefJson, FindingJson, QualifierJson, SizesJson};
use crate::settings::Key;
use crate::tune::{Advice, Language, LargeFile, Point, Sweep};

#[derive(Serialize)]
struct TuneJson<'a> {
    #[serde(flatten)]
    brief: BriefJson,
    binds: Option<&'a str>,
    no_effect: Vec<String>,
    advice: Option<AdviceJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sweep: Option<SweepJson>,
    findings: Vec<FindingJson>,
    snippets: SnippetsJson,
    assumed: Vec<String>,
    qualifiers: Vec<QualifierJson>,
}

#[derive(Serialize)]
struct AdviceJson<'a> {
    min_partitions: Option<i64>,
    conf: BTreeMap<String, String>,
    options: BTreeMap<String, String>,
    partitions: usize,
    sizes: SizesJson,
    reached: bool,
    shortfall: Option<&'a str>,
    skewed_by: Vec<FileJson<'a>>,
    qualifiers: Vec<QualifierJson>,
}

#[derive(Serialize)]
struct FileJson<'a> {
    path: &'a str,
    size: u64,
}

impl<'a> FileJson<'a> {
    fn of(file: &'a LargeFile) -> Self {
        Self {
            path: &file.path,
            size: file.size,
        }
    }
}

#[derive(Serialize)]
struct SweepJson {
    setting: String,
    current: Option<i64>,
    points: Vec<PointJson>,
}

impl SweepJson {
    fn of(sweep: &Sweep) -> Self {
        Self {
            setting: sweep.key.full_name(),
            current: sweep.current,
            points: sweep.points.iter().map(PointJson::of).collect(),
        }
    }
}

#[derive(Serialize)]
struct PointJson {
    value: i64,
    partitions: Option<usize>,
    sizes: Option<SizesJson>,
}

impl PointJson {
    fn of(point: &Point) -> Self {
        Self {
            value: point.value,
            partitions: point.stats.map(|stats| stats.count),
            sizes: point.stats.as_ref().map(SizesJson::of),
        }
    }
}

#[derive(Serialize)]
struct SnippetsJson {
    pyspark: String,
    scala: String,
    spark_submit: String,
}

impl TuneReport<'_> {
    pub fn write_json(&self, out: &mut impl Write) -> Result<()> {
        let (advice, sweep) = match self.outcome {
            TuneOutcome::Advice(advice) => (Some(self.advice_json(advice)), None),
            TuneOutcome::Sweep(sweep) => (None, Some(SweepJson::of(sweep))),
        };
        let no_effect = self.keys_with_no_effect();
        let document = TuneJson {
            brief: BriefJson::of(self.now),
            binds: self
                .now
                .summary()
                .map(|summary| summary.what_to_change.as_str()),
            no_effect: no_effect.into_iter().map(Key::full_name).collect(),
            advice,
            sweep,
            findings: FindingJson::all(&self.after.findings),
            snippets: SnippetsJson {
                pyspark: self.call.snippet(Language::PySpark),
                scala: self.call.snippet(Language::Scala),
                spark_submit: self.call.snippet(Language::SparkSubmit),
            },
            assumed: Provenance::of(self.tree, self.settings).assumed,
            qualifiers: QualifierJson::all(self.now.qualifiers()),
        };
        write_line(out, &document)
    }

    fn advice_json<'a>(&self, advice: &'a Advice) -> AdviceJson<'a> {
        let mut conf = BTreeMap::new();
        for entry in &self.call.conf {
            conf.insert(entry.name.clone(), entry.value.clone());
        }
        // A change back to a default is absent from the call, but a script needs it to override its own --conf.
        for change in advice.changes.iter().filter(|change| change.key.is_conf()) {
            conf.insert(change.key.full_name(), change.key.spell(change.value));
        }
        let mut options = BTreeMap::new();
        for option in &self.call.options {
            options.insert(option.name.clone(), option.value.clone());
        }
        let mut min_partitions = self.call.min_partitions;
        if min_partitions.is_none() && advice.reader.uses(Key::MinPartitions) {
            min_partitions = advice.settings.min_partitions().ok();
        }
        let large_files = advice.lasting_skew.iter().flat_map(|skew| &skew.largest);
        AdviceJson {
            min_partitions,
            conf,
            options,
            partitions: advice.stats.count,
            sizes: SizesJson::of(&advice.stats),
            reached: advice.shortfall.is_none(),
            shortfall: advice.shortfall.as_deref(),
            skewed_by: large_files.map(FileJson::of).collect(),
            qualifiers: QualifierJson::all(self.after.qualifiers()),
        }
    }
}
