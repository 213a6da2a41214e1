//! The words for Hive's reader. Within a folder they are those of `textFile`, except for ORC.

use super::cut::{self, MANY_PARTITIONS};
use super::narrator::{Caption, Narrator};
use super::words::{FileCut, RuleWords, first_chunk, what_to_change};
use crate::spark::files::InputTree;
use crate::spark::plan::{
    CutDecision, CutFormula, FolderSplits, HiveDecision, HiveTrace, LimitedBy, OrcSplit, Plan,
    SplitMethod, Step,
};
use crate::spark::settings::{Key, Settings};
use crate::support::text::{counted, signed_size, size};

impl RuleWords for HiveTrace {
    fn formula_lines(&self, plan: &Plan) -> Vec<String> {
        let mut lines = vec![];
        if let Some(folder) = self.largest_folder() {
            if self.folders.len() > 1 {
                let count = counted(self.folders.len() as u64, "folder");
                lines.push(format!("for the largest of {count}, each split by itself:"));
            }
            let bytes = size(folder.bytes);
            lines.push(match folder.method.formula() {
                Some(formula) => {
                    let goal = signed_size(formula.goal);
                    format!("goal = {bytes} / {} = {goal}", self.min_splits.max(1))
                }
                None => format!("{bytes} in {}", files_in(folder)),
            });
        }
        lines.push(self.formula_result(plan));
        lines
    }

    fn formula_result(&self, _plan: &Plan) -> String {
        match self.largest_folder().map(|folder| folder.method) {
            Some(SplitMethod::Ruler(formula)) => cut::formula_result(&formula),
            Some(SplitMethod::Stripes(sizes)) => format!(
                "split = stripes up to a block's end or split.maxsize {} (strategy ETL)",
                signed_size(sizes.max)
            ),
            Some(SplitMethod::Blocks) => "split = one block (strategy BI)".to_owned(),
            None => "no folder has a file".to_owned(),
        }
    }

    fn size_sentence(&self, plan: &Plan) -> String {
        let chunk = self.largest_folder().map(|folder| chunk_in(self, folder));
        match (chunk, self.folders.len()) {
            (None, _) => self.formula_result(plan),
            (Some(chunk), 1) => format!("A chunk is {chunk}."),
            (Some(chunk), _) => format!("In the largest folder, a chunk is {chunk}."),
        }
    }

    fn reason(&self, plan: &Plan) -> String {
        match self.largest_folder() {
            Some(folder) if plan.cuts_any_file() => format!(
                "Hive's reader splits each file on its own, and in {} a chunk is {}",
                if self.folders.len() > 1 {
                    "the largest folder"
                } else {
                    "this folder"
                },
                chunk_in(self, folder)
            ),
            _ => "no file is split and Hive's reader never joins files, so each is a partition"
                .to_owned(),
        }
    }

    fn setting_to_change(&self) -> Option<Key> {
        self.limited_by.of_rule()?;
        Some(match self.largest_folder()?.method {
            SplitMethod::Ruler(formula) if is_at_least_size(&formula) => Key::SplitMin,
            SplitMethod::Ruler(_) if self.min_splits == 0 => Key::BlockSize,
            SplitMethod::Ruler(_) => Key::JobMaps,
            SplitMethod::Stripes(_) | SplitMethod::Blocks => Key::SplitMax,
        })
    }

    fn what_to_change(&self, plan: &Plan, settings: &Settings) -> String {
        let for_more = what_to_change(plan, self.limited_by, |()| {
            let advice = match self.setting_to_change() {
                Some(Key::SplitMin)
                    if settings.get(Key::SplitMin) >= plan.size_limit().map(u64::cast_signed) =>
                {
                    "Lower split.minsize for more partitions."
                }
                Some(Key::SplitMin) => "No split of these files can be smaller.",
                Some(Key::BlockSize) => {
                    "Under a local master, only a smaller block size gives more partitions. For a cluster, give --master."
                }
                Some(Key::JobMaps) => {
                    "Raise mapreduce.job.maps, which counts for each folder, for more partitions."
                }
                _ if settings.text(Key::OrcSplitStrategy) == Some("BI") => {
                    "For more partitions, set hive.exec.orc.split.strategy to ETL and lower split.maxsize."
                }
                _ => "Lower split.maxsize for more partitions, up to one for each stripe.",
            };
            advice.to_owned()
        });
        if plan.cuts_any_file() || plan.partition_count() < MANY_PARTITIONS {
            return for_more;
        }
        format!(
            "For fewer partitions, compact the files or have Spark's own reader join them. {for_more}"
        )
    }

    fn is_overruled(&self, _plan: &Plan, _settings: &Settings, key: Key) -> bool {
        let cuts_nothing = matches!(self.limited_by, LimitedBy::NoData | LimitedBy::WholeFiles);
        match key {
            Key::JobMaps | Key::MinPartitions => cuts_nothing || self.min_splits == 0,
            Key::BlockSize | Key::SplitMin | Key::SplitMax => cuts_nothing,
            _ => false,
        }
    }

    fn cut_note(&self, plan: &Plan, file: &FileCut) -> String {
        match self.folder_of(file.input).method {
            SplitMethod::Ruler(formula) => cut::cut_note(plan, &formula, file),
            SplitMethod::Stripes(_) => format!("by stripes: {}", counted(file.chunks, "chunk")),
            SplitMethod::Blocks => format!("by blocks: {}", counted(file.chunks, "chunk")),
        }
    }

    fn log_line(
        &self,
        tree: &InputTree,
        _settings: &Settings,
        plan: &Plan,
        index: usize,
    ) -> String {
        match FolderStep::of(self, plan, self.steps.at(index)) {
            FolderStep::Ruler(step, formula) => cut::log_line(tree, plan, step, &formula),
            FolderStep::Orc(step, why) => cut::made_line(tree, plan, step, why_it_ends(why)),
        }
    }
}

fn files_in(folder: &FolderSplits) -> String {
    let count = folder.files.end.index() - folder.files.start.index();
    counted(count as u64, "file")
}

fn is_at_least_size(formula: &CutFormula) -> bool {
    formula.min_size > formula.goal.min(formula.block_size)
}

/// It completes "a chunk is".
fn chunk_in(trace: &HiveTrace, folder: &FolderSplits) -> String {
    let formula = match folder.method {
        SplitMethod::Ruler(formula) => formula,
        SplitMethod::Stripes(sizes) => {
            let most = signed_size(sizes.max);
            return format!("whole stripes, up to the end of a block or {most} (split.maxsize)");
        }
        SplitMethod::Blocks => return "one block, and no footer is read".to_owned(),
    };
    let source = if is_at_least_size(&formula) {
        "the least size of a split".to_owned()
    } else if formula.goal >= formula.block_size {
        "the block size".to_owned()
    } else if trace.min_splits > 1 {
        format!(
            "{} ÷ mapreduce.job.maps {}",
            size(folder.bytes),
            trace.min_splits
        )
    } else {
        "all that it holds".to_owned()
    };
    format!("{} ({source})", size(formula.largest_split()))
}

/// A step, in the terms of its folder's method.
enum FolderStep {
    Ruler(Step<CutDecision>, CutFormula),
    Orc(Step<HiveDecision>, OrcSplit),
}

impl FolderStep {
    fn of(trace: &HiveTrace, plan: &Plan, step: Step<HiveDecision>) -> Self {
        match step.decision {
            HiveDecision::Orc(why) => Self::Orc(step, why),
            HiveDecision::Ruler(decision) => {
                let method = trace.folder_of(first_chunk(plan, step).input).method;
                let formula = method.formula().expect("only a ruler takes such a step");
                let made_before = step.made_before;
                Self::Ruler(
                    Step {
                        made_before,
                        decision,
                    },
                    formula,
                )
            }
        }
    }
}

fn why_it_ends(why: OrcSplit) -> &'static str {
    match why {
        OrcSplit::Block => "that is one block",
        OrcSplit::NextStripeInOtherBlock => "the next stripe starts in another block",
        OrcSplit::ReachedMax => "its stripes reach split.maxsize",
        OrcSplit::LastStripe => "no stripe is left",
        OrcSplit::NoStripes => "the file has no stripes",
    }
}

pub fn caption(narrator: &Narrator, trace: &HiveTrace) -> Caption {
    let plan = narrator.position.plan;
    let Some(step) = narrator.position.step_in(&trace.steps) else {
        return Caption::new(
            "Hive's reader takes each partition's folder by itself, and splits one file after another. Each chunk is a partition.",
            "It never joins files, so even the smallest has a partition of its own. No spark.sql.files setting changes that.",
        );
    };
    match FolderStep::of(trace, plan, step) {
        FolderStep::Ruler(step, formula) => cut::step_caption(narrator, step, &formula),
        FolderStep::Orc(step, why) => {
            let chunk = first_chunk(plan, step);
            let event = format!(
                "P{} takes {} of {}, and ends there since {}.",
                step.made_before,
                size(chunk.length),
                narrator.path(chunk),
                why_it_ends(why)
            );
            let lesson = if why == OrcSplit::Block {
                "Where a folder has many small ORC files, Hive saves the time to read their footers. A local or S3 file is one block."
            } else {
                "Where a folder has few or large ORC files, Hive reads their footers and splits between stripes."
            };
            Caption::new(event, lesson)
        }
    }
}
