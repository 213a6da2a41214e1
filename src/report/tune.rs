//! What `splitscope tune` prints.

use std::io::{Result, Write};

use serde_json::{Map, Value, json};

use super::json::{brief, findings, sizes, write_line};
use super::text::{heading, line};
use crate::explain;
use crate::findings::Finding;
use crate::listing::InputTree;
use crate::plan::Stats;
use crate::settings::{Key, Settings};
use crate::summary::{ReaderResult, before_and_after};
use crate::table::table;
use crate::text::{grouped, size};
use crate::tune::{Advice, Language, Point, SparkCall, Sweep};

pub struct Tuning<'a> {
    pub title: &'a str,
    pub tree: &'a InputTree,
    pub settings: &'a Settings,
    pub now: &'a ReaderResult,
    pub advice: Option<Advice>,
    pub sweep: Option<Sweep>,
    /// With the advice applied, if there is any.
    pub call: SparkCall,
    /// Those of the call's plan.
    pub findings: Vec<Finding>,
}

impl Tuning<'_> {
    fn powerless(&self) -> Vec<Key> {
        self.now
            .planned()
            .map(|planned| explain::powerless(self.tree, self.settings, &planned.plan))
            .unwrap_or_default()
    }

    pub fn write_text(&self, out: &mut impl Write) -> Result<()> {
        heading(out, self.title, self.tree, self.settings)?;
        writeln!(out, "\n{}", self.now.headline())?;
        line(
            out,
            2,
            &self.now.result.as_ref().map_or_else(
                |failure| failure.message().to_owned(),
                |planned| planned.binds.clone(),
            ),
        )?;
        explain::no_effect(&self.powerless())
            .iter()
            .try_for_each(|text| line(out, 2, text))?;
        if let Some(sweep) = &self.sweep {
            writeln!(out)?;
            table(&sweep_rows(sweep))
                .iter()
                .try_for_each(|row| line(out, 0, row))?;
        }
        if let Some(advice) = &self.advice {
            writeln!(out, "\n{}", advice.sentence())?;
            advice
                .shortfall
                .iter()
                .try_for_each(|shortfall| line(out, 2, shortfall))?;
            let cores = self.settings.cores();
            let now = self.now.planned().map(|planned| (planned.stats, cores));
            table(&before_and_after([
                ("now", now),
                ("advised", Some((advice.stats, cores))),
            ]))
            .iter()
            .try_for_each(|row| line(out, 2, row))?;
        }
        for (index, finding) in self
            .findings
            .iter()
            .filter(|finding| finding.matters_to_tuning())
            .enumerate()
        {
            if index == 0 {
                writeln!(out, "\nFindings")?;
            }
            line(
                out,
                2,
                &format!("{}: {}", finding.severity.name(), finding.message),
            )?;
        }
        Language::ALL.iter().try_for_each(|&language| {
            writeln!(
                out,
                "\n# {}\n{}",
                language.name(),
                self.call.snippet(language)
            )
        })
    }

    pub fn write_json(&self, out: &mut impl Write) -> Result<()> {
        let mut document = brief(self.now);
        document["binds"] = self
            .now
            .planned()
            .map(|planned| planned.binds.clone())
            .into();
        document["no_effect"] = self.powerless().into_iter().map(Key::full_name).collect();
        document["advice"] = self
            .advice
            .as_ref()
            .map(|advice| self.advice_json(advice))
            .into();
        if let Some(Sweep {
            key,
            current,
            points,
            ..
        }) = &self.sweep
        {
            let point = |Point { value, stats }: &Point| {
                let (count, sizes) = (stats.map(|stats| stats.count), stats.as_ref().map(sizes));
                json!({ "value": value, "partitions": count, "sizes": sizes })
            };
            let points: Value = points.iter().map(point).collect();
            document["sweep"] =
                json!({ "setting": key.full_name(), "current": current, "points": points });
        }
        document["findings"] = findings(&self.findings);
        let [pyspark, scala, spark_submit] =
            Language::ALL.map(|language| self.call.snippet(language));
        document["snippets"] =
            json!({ "pyspark": pyspark, "scala": scala, "spark_submit": spark_submit });
        write_line(out, &document)
    }

    fn advice_json(&self, advice: &Advice) -> Value {
        let pairs = |pairs: &mut dyn Iterator<Item = (String, String)>| {
            pairs
                .map(|(name, value)| (name, value.into()))
                .collect::<Map<_, _>>()
        };
        // A change back to a default is absent from the call, but a script needs it to override its own --conf.
        let changed = advice
            .changes
            .iter()
            .filter(|(key, _)| key.is_conf())
            .map(|&(key, value)| (key, key.spell(value)));
        json!({
            "min_partitions": advice.settings.min_partitions().ok().filter(|_| advice.reader.uses(Key::MinPartitions)),
            "conf": pairs(&mut self.call.conf.iter().cloned().chain(changed).map(|(key, value)| (key.full_name(), value))),
            "options": pairs(&mut self.call.options.iter().cloned()),
            "partitions": advice.stats.count,
            "sizes": sizes(&advice.stats),
            "reached": advice.shortfall.is_none(),
            "shortfall": advice.shortfall,
        })
    }
}

/// Values that give the same result share a row, so that the flat stretches show.
fn sweep_rows(sweep: &Sweep) -> Vec<Vec<String>> {
    let mut rows = vec![
        [sweep.key.label(), "partitions", "largest", "skew", ""]
            .map(str::to_owned)
            .to_vec(),
    ];
    for run in sweep.points.chunk_by(|a, b| a.stats == b.stats) {
        let (first, last) = (
            sweep.key.show(run[0].value),
            sweep.key.show(run[run.len() - 1].value),
        );
        let cell = |show: fn(&Stats) -> String| run[0].stats.as_ref().map_or("-".to_owned(), show);
        rows.push(vec![
            if run.len() == 1 {
                first
            } else {
                format!("{first} – {last}")
            },
            cell(|stats| grouped(stats.count as u64)),
            cell(|stats| size(stats.max)),
            cell(explain::skew),
            if run.iter().any(|point| Some(point.value) == sweep.current) {
                "← now"
            } else {
                ""
            }
            .to_owned(),
        ]);
    }
    rows
}
