//! The words for Iceberg's rule.

use super::narrator::{Caption, Narrator};
use super::words::{FileCut, RuleWords, sets_the_size, what_to_change};
use crate::spark::files::InputTree;
use crate::spark::plan::{
    BinClosing, BinId, BinsDecision, BinsFormula, BinsLimit, BinsTrace, Chunk, InputId,
    LEAST_ADAPTIVE_SIZE, Plan, SliceId, row_group_offsets,
};
use crate::spark::settings::{BadValue, Home, Key, Settings, SourcedValue, ValueSource};
use crate::support::text::{counted, grouped, size};

impl RuleWords for BinsTrace {
    fn formula_lines(&self, plan: &Plan) -> Vec<String> {
        let bins = &self.formula;
        let [target, open_cost, lookback, switch] =
            bins.terms().map(|(key, term)| sourced(key, term));
        let switch = if bins.is_target_given() {
            "adaptive-size off, as split-size is given".to_owned()
        } else {
            switch
        };
        let mut lines = vec![
            format!("{target}, {switch}"),
            format!("{open_cost}, {lookback}"),
        ];
        if let Some(adaptive) = bins.adaptive {
            lines.push(format!(
                "perTask = {} of data and deletes / {} wanted = {}",
                size(adaptive.scan_bytes),
                counted(adaptive.tasks, "task"),
                size(adaptive.per_task())
            ));
        }
        lines.push(self.formula_result(plan));
        lines
    }

    fn formula_result(&self, _plan: &Plan) -> String {
        let bins = &self.formula;
        let split_size = size(bins.split_size());
        match bins.adaptive {
            Some(adaptive) if bins.is_adapted() => format!(
                "splitSize = max({}, perTask {}) = {split_size}",
                size(LEAST_ADAPTIVE_SIZE.min(bins.target.value as u64)),
                size(adaptive.per_task())
            ),
            _ => format!("splitSize = split-size = {split_size}"),
        }
    }

    fn size_sentence(&self, _plan: &Plan) -> String {
        let formula = &self.formula;
        let split_size = formula.split_size();
        let source = match formula.adaptive {
            Some(_) if formula.is_adapted() && split_size == LEAST_ADAPTIVE_SIZE => {
                "the least adaptive size".to_owned()
            }
            Some(adaptive) if formula.is_adapted() => format!(
                "adaptive: {} ÷ {}",
                size(adaptive.scan_bytes),
                counted(adaptive.tasks, "task")
            ),
            _ => format!("split-size: {}", source_word(formula.target.source)),
        };
        format!(
            "A bin has room for {} ({source}); {} can stay open.",
            size(split_size),
            formula.lookback.value
        )
    }

    fn reason(&self, _plan: &Plan) -> String {
        let bins = &self.formula;
        let totals = &bins.totals;
        let noun = slice_noun(bins);
        if totals.count == 1 {
            return format!("there is only one {noun}");
        }
        let packing = format!(
            "{}, unsorted, fill bins of up to {}",
            counted(totals.count, noun),
            size(bins.split_size())
        );
        let open_cost = size(bins.open_cost.value as u64);
        match totals.at_open_cost {
            0 => packing,
            all if all == totals.count => {
                format!("{packing}, and each counts as at least {open_cost}")
            }
            some => format!(
                "{packing}, and the open cost ({open_cost}) outweighs {} of them",
                grouped(some)
            ),
        }
    }

    fn remarks(&self, plan: &Plan) -> Vec<String> {
        let bins = &self.formula;
        let totals = &bins.totals;
        let mut remarks = vec![];
        if totals.delete_weight > plan.inputs.bytes {
            remarks.push(format!(
            "Deletes outweigh the data: each {} bears all its file's deletes and their open costs, which adds {} to {}. Compacting the table removes them.",
            slice_noun(bins),
            size(totals.delete_weight),
            size(plan.inputs.bytes)
        ));
        }
        if totals.oversized > 0 && (plan.partition_count() as u64) < totals.most {
            remarks.push(format!(
            "A row group is never split, so a smaller split-size does nothing for those that are larger: {}, of up to {}.",
            grouped(totals.oversized),
            size(totals.largest_row_group)
        ));
        }
        remarks.push("No spark.sql.files key has any effect on Iceberg.".to_owned());
        remarks
    }

    fn setting_to_change(&self) -> Option<Key> {
        match self.limited_by.of_rule()? {
            BinsLimit::SplitSize => Some(Key::IcebergSplitSize),
            BinsLimit::RowGroups => None,
        }
    }

    fn what_to_change(&self, plan: &Plan, _settings: &Settings) -> String {
        what_to_change(plan, self.limited_by, |limit| match limit {
            BinsLimit::RowGroups => {
                "There is a partition for each row group, and Iceberg never splits one, \
                 so no smaller split-size gives more."
                    .to_owned()
            }
            BinsLimit::SplitSize if self.formula.is_adapted() => format!(
                "{} For another count, set the option split-size.",
                why_adapted(&self.formula)
            ),
            BinsLimit::SplitSize => sets_the_size(Key::IcebergSplitSize, plan),
        })
    }

    fn is_overruled(&self, _plan: &Plan, settings: &Settings, key: Key) -> bool {
        let bins = &self.formula;
        let is_given = |key| settings.get(key).is_some();
        // The adaptive size aims for the larger of the parallelism and the shuffle partitions.
        let is_outweighed_by = |other: Result<i64, BadValue>| {
            is_given(Key::IcebergParallelism)
                || other.is_ok_and(|tasks| bins.is_settled_from(tasks.max(1) as u64))
        };
        match key {
            Key::IcebergSessionSplitSize => is_given(Key::IcebergSplitSize),
            Key::IcebergAdaptive => bins.is_target_given(),
            Key::IcebergParallelism => bins.adaptive.is_none(),
            Key::Parallelism => is_outweighed_by(settings.shuffle_partitions()),
            Key::ShufflePartitions
            | Key::InitialShufflePartitions
            | Key::AdaptiveExecution
            | Key::CoalescePartitions => is_outweighed_by(settings.parallelism()),
            _ => false,
        }
    }

    fn cut_note(&self, plan: &Plan, file: &FileCut) -> String {
        let chunks = counted(file.chunks, "chunk");
        let split_size = size(self.formula.split_size());
        match logged_row_groups(plan, file.input) {
            Some([_]) => "one row group, which is never split".to_owned(),
            Some(offsets) if offsets.len() as u64 == file.chunks => {
                format!("{chunks}, one for each row group")
            }
            Some(offsets) => format!(
                "{} in {chunks}: neighbours in one bin are read as one",
                counted(offsets.len() as u64, "row group")
            ),
            None if file.chunks == 1 => format!("no larger than {split_size}, so not split"),
            None => format!("its row groups are not logged, so {chunks} of up to {split_size}"),
        }
    }

    fn log_line(
        &self,
        tree: &InputTree,
        _settings: &Settings,
        plan: &Plan,
        index: usize,
    ) -> String {
        match self.steps.at(index).decision {
            BinsDecision::Binned(slice, _) => binned_line(tree, plan, self, slice),
            BinsDecision::Closed(bin, closing) => closed_line(self, bin, closing),
        }
    }
}

/// What the plan's slices are to a user.
fn slice_noun(bins: &BinsFormula) -> &'static str {
    if bins.packs_only_row_groups() {
        "row group"
    } else {
        "chunk"
    }
}

/// One word for who set a value.
pub fn source_word(source: ValueSource) -> &'static str {
    match source {
        ValueSource::Given(key) if key.spec().home == Home::ReadOption => "option",
        ValueSource::Given(_) => "conf",
        ValueSource::Table(_) => "table",
        ValueSource::Default => "default",
        ValueSource::Adaptive => "adaptive",
    }
}

/// `split-size 128 MiB (default)`.
fn sourced(key: Key, term: SourcedValue) -> String {
    let source = source_word(term.source);
    format!("{} {} ({source})", key.label(), key.show(term.value))
}

fn why_adapted(bins: &BinsFormula) -> String {
    let tasks = bins.adaptive.map_or(0, |adaptive| adaptive.tasks);
    format!(
        "The target of {} would give fewer than {}, so the adaptive size ({}) replaced it.",
        size(bins.target.value as u64),
        counted(tasks, "task"),
        size(bins.split_size())
    )
}

fn logged_row_groups(plan: &Plan, input: InputId) -> Option<&[u64]> {
    row_group_offsets(plan.inputs.table.as_ref()?.file(input))
}

/// `row group 2 of `, to stand before a file's name. Empty for a slice that is all of its file.
fn slice_prefix(plan: &Plan, range: Chunk) -> String {
    if plan.is_whole_file(range) {
        return String::new();
    }
    if let Some(offsets) = logged_row_groups(plan, range.input) {
        let number = offsets.partition_point(|&offset| offset <= range.offset);
        return format!("row group {} of ", grouped(number as u64));
    }
    let number = plan.file_chunks(range.input).index_at(range.offset) + 1;
    format!("chunk {} of ", grouped(number as u64))
}

/// Bins count from 1, so that their numbers are not taken for those of partitions.
pub fn bin_name(bin: BinId) -> String {
    format!("bin {}", bin.index() + 1)
}

fn binned_line(tree: &InputTree, plan: &Plan, trace: &BinsTrace, id: SliceId) -> String {
    let slice = trace.slices[id];
    let weight = trace.weight_of(id, &plan.inputs);
    let mut amount = size(slice.length);
    if weight != slice.length {
        amount = format!("{amount}, weighs {}", size(weight));
    }
    let new = if trace.bins[slice.bin].first_slice == id {
        " (new)"
    } else {
        ""
    };
    format!(
        "{}{new} ← {amount}: {}{}",
        bin_name(slice.bin),
        slice_prefix(plan, slice.range()),
        tree.short_path(plan.file(trace.slices[id].range()))
    )
}

fn closed_line(trace: &BinsTrace, id: BinId, closing: BinClosing) -> String {
    let bin = trace.bins[id];
    let reason = match closing {
        BinClosing::Heaviest => format!(
            "the heaviest of {} open, and the lookback is {}",
            trace.formula.lookback.value + 1,
            trace.formula.lookback.value
        ),
        BinClosing::NothingLeft => "nothing is left".to_owned(),
    };
    format!(
        "P{} ← {}: weighs {}; {reason}",
        bin.partition,
        bin_name(id),
        size(bin.weight)
    )
}

pub fn caption(narrator: &Narrator, trace: &BinsTrace) -> Caption {
    let Some(step) = narrator.position.step_in(&trace.steps) else {
        return opening(&trace.formula);
    };
    match step.decision {
        BinsDecision::Binned(slice, _) => binned(narrator, trace, slice),
        BinsDecision::Closed(bin, closing) => closed(narrator, trace, bin, closing),
    }
}

fn opening(formula: &BinsFormula) -> Caption {
    let event = format!(
        "Iceberg takes {} in the order of the manifests, unsorted, and puts each in the oldest open bin that has room.",
        counted(formula.totals.count, slice_noun(formula))
    );
    let lesson = if formula.is_adapted() {
        format!(
            "The scan is small, so the adaptive size replaced the target of {}.",
            size(formula.target.value as u64)
        )
    } else {
        "Each bin becomes a partition.".to_owned()
    };
    Caption::new(
        event,
        format!("{lesson} No spark.sql.files key has any effect."),
    )
}

fn binned(narrator: &Narrator, trace: &BinsTrace, id: SliceId) -> Caption {
    let plan = narrator.position.plan;
    let slice = trace.slices[id];
    let name = slice_prefix(plan, slice.range()) + &narrator.path(trace.slices[id].range());
    let weight = size(trace.weight_of(id, &plan.inputs));
    let bin = bin_name(slice.bin);
    let event = if id.index() == 0 {
        format!("First is {name}, of weight {weight}. It opens {bin}.")
    } else if trace.bins[slice.bin].first_slice == id {
        format!("Next is {name}, of weight {weight}. No open bin has room, so it opens {bin}.")
    } else {
        format!("Next is {name}, of weight {weight}. The oldest bin with room is {bin}.")
    };
    Caption::new(event, lesson(narrator, trace, id))
}

fn lesson(narrator: &Narrator, trace: &BinsTrace, id: SliceId) -> String {
    let formula = &trace.formula;
    let plan = narrator.position.plan;
    let range = trace.slices[id].range();
    let Some(file) = plan
        .inputs
        .table
        .as_ref()
        .map(|table| table.files[range.input])
    else {
        return String::new();
    };
    let weight = trace.weight_of(id, &plan.inputs);
    let data = size(range.length);
    let deletes = counted(file.delete_count.into(), "delete file");
    let open_cost = size(formula.open_cost.value as u64);
    if file.delete_count > 0 && weight == formula.cost_to_open(file) {
        format!(
            "It has {data} of data, but the file and its {deletes} each cost {open_cost} to open (╱)."
        )
    } else if file.delete_count > 0 {
        format!(
            "It has {data} of data, and bears all of its file's deletes: {} in {deletes} (╱).",
            size(file.delete_bytes)
        )
    } else if weight > range.length {
        format!(
            "It has {data} of data, but nothing weighs less than file-open-cost (╱), the time to open a file."
        )
    } else if weight > formula.split_size() {
        "Why past the limit? A row group is never split, and a new bin takes anything.".to_owned()
    } else if narrator.position.chunk() != Some(range) {
        "Row groups that are neighbours in both a file and a bin are read as one chunk.".to_owned()
    } else {
        String::new()
    }
}

fn closed(narrator: &Narrator, trace: &BinsTrace, id: BinId, closing: BinClosing) -> Caption {
    let formula = &trace.formula;
    let position = narrator.position;
    let bin = trace.bins[id];
    let result = format!(
        "{} becomes P{}, with {} of data.",
        bin_name(id),
        bin.partition,
        size(position.plan.sizes()[bin.partition as usize])
    );
    match closing {
        BinClosing::Heaviest => Caption::new(
            format!(
                "Now {} are open, and the lookback is {}. So the heaviest closes: {result}",
                counted(formula.lookback.value as u64 + 1, "bin"),
                formula.lookback.value
            ),
            "A larger lookback keeps bins open for longer, so they end fuller.",
        ),
        BinClosing::NothingLeft if position.at() == position.last() => Caption::new(
            format!(
                "The last bin closes: {result} That makes {}.",
                counted(position.made() as u64, "partition")
            ),
            "",
        ),
        BinClosing::NothingLeft => Caption::new(
            format!("Nothing is left, so the bins close, the oldest first: {result}"),
            "",
        ),
    }
}
