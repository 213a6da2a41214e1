//! The words for a bucketed scan.

use super::narrator::{Caption, Narrator};
use super::words::{FileCut, RuleWords};
use crate::spark::files::InputTree;
use crate::spark::plan::{BucketsTrace, Plan};
use crate::spark::settings::{Key, Settings};
use crate::support::text::{counted, size};

impl RuleWords for BucketsTrace {
    fn formula_lines(&self, plan: &Plan) -> Vec<String> {
        vec![self.formula_result(plan)]
    }

    fn formula_result(&self, plan: &Plan) -> String {
        format!("partitions = buckets = {}", plan.partition_count())
    }

    fn size_sentence(&self, _plan: &Plan) -> String {
        "A partition is one bucket, whatever its size.".to_owned()
    }

    fn reason(&self, plan: &Plan) -> String {
        let reason = "a bucketed scan has one for each bucket, with whole files";
        match plan.sizes().iter().filter(|&&bytes| bytes == 0).count() {
            0 => reason.to_owned(),
            empty => format!("{reason}, and that leaves {empty} empty"),
        }
    }

    fn setting_to_change(&self) -> Option<Key> {
        None
    }

    fn what_to_change(&self, _plan: &Plan, _settings: &Settings) -> String {
        "For another count, write the table with other buckets, or set spark.sql.sources.bucketing.enabled to false \
         and pay for a shuffle."
            .to_owned()
    }

    fn is_overruled(&self, plan: &Plan, _settings: &Settings, key: Key) -> bool {
        plan.reader.formula_keys().contains(&key)
    }

    fn cut_note(&self, _plan: &Plan, _file: &FileCut) -> String {
        "not split".to_owned()
    }

    fn log_line(
        &self,
        _tree: &InputTree,
        _settings: &Settings,
        plan: &Plan,
        index: usize,
    ) -> String {
        let files = counted(plan.chunks(index).len() as u64, "file");
        format!(
            "P{index} ← bucket {index}: {files}, {}",
            size(plan.sizes()[index])
        )
    }
}

pub fn caption(narrator: &Narrator) -> Caption {
    let position = narrator.position;
    let Some(step) = position.step() else {
        return Caption::new(
            "Spark reads each file's bucket from its name, and makes one partition for each bucket.",
            "Equal values of the bucket columns are then in one partition, so a join or a grouping on them needs no shuffle.",
        );
    };
    let bucket = step.made_before;
    if position.chunk().is_none() {
        return Caption::new(
            format!("No file of bucket {bucket} is read, so P{bucket} is empty."),
            "An empty bucket is still a task.",
        );
    }
    let event = format!(
        "P{bucket} takes bucket {bucket}: {}, {} in all.",
        narrator.chunks_of(step),
        size(position.plan.step_bytes(step))
    );
    Caption::new(event, "No file is split, and no size limits a bucket.")
}
