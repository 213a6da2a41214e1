//! What no setting can do: why a goal is out of reach, and which large files keep a plan uneven.

use std::cmp::{Ordering, Reverse};

use crate::answer::explanation::{KEEP_BUCKETS, reads_buckets, why_kept_whole};
use crate::input::rows::GroupedFormat;
use crate::spark::files::InputTree;
use crate::spark::plan::{BinsLimit, InputId, KeptWhole, LimitedBy, Plan, Stats, Trace};
use crate::support::text::{counted, listed, size};

const MOST_NAMED: usize = 3;

/// `plan` is the nearest that was found, and `side` says whether it has too few partitions or too many.
pub fn explain(tree: &InputTree, plan: &Plan, side: Ordering, wanted: u64) -> String {
    if plan.limited_by() == LimitedBy::NoData {
        return "No data is read, so no setting changes the count.".to_owned();
    }
    let repartition = repartition(wanted);
    if plan.all_kept_whole() == Some(KeptWhole::ByBucketedScan) {
        return format!(
            "A bucketed scan has one task for each bucket, whatever the settings. {repartition}"
        );
    }
    if side.is_gt()
        && let Some(cause) = why_not_fewer(tree, plan, wanted)
    {
        return cause;
    }
    if let Some(cause) = why_not_more(plan, side, wanted) {
        return format!("{cause} Or {repartition}");
    }
    let reader = plan.reader.name();
    format!("With these file sizes, no value that was tried takes {reader} nearer. {repartition}")
}

/// Where the goal takes smaller chunks of files whose row groups are unknown.
pub fn without_smaller_chunks(wanted: u64) -> String {
    format!(
        "It takes smaller chunks, which are not advised without the rows. {}",
        repartition(wanted)
    )
}

/// Where too few tasks get rows, and no file stands out. `groups` is how many there are.
pub fn with_row_groups(format: GroupedFormat, groups: Option<u64>, wanted: u64) -> String {
    let group = format.group_name();
    let cause = match groups {
        Some(groups) if groups < wanted => format!("the files hold {}", counted(groups, group)),
        _ => {
            "no value that was tried comes nearer without adding empty tasks for nothing".to_owned()
        }
    };
    format!(
        "No setting splits a {group}, and {cause}. {}",
        repartition(wanted)
    )
}

fn repartition(wanted: u64) -> String {
    format!("repartition({wanted}) after reading gives any count, at the cost of a shuffle.")
}

fn files_with_data(plan: &Plan) -> u64 {
    plan.inputs.sized().filter(|&(_, size)| size > 0).count() as u64
}

fn why_not_fewer(tree: &InputTree, plan: &Plan, wanted: u64) -> Option<String> {
    let files = counted(files_with_data(plan), "file");
    if plan.partition_count() == 1 {
        return Some(format!(
            "All the data, {files}, is smaller than that, so one task takes it all, and the other cores stay idle."
        ));
    }
    if plan.reader.is_hive() && !plan.cuts_any_file() {
        return Some(format!(
            "Hive's reader never joins files, and it reads {files}. Compact them with the code from \
             `plan --show small-files`, or copy the rows into a Parquet table, or call coalesce({wanted})."
        ));
    }
    if !plan.reader.rule().joins_files() && !plan.cuts_any_file() {
        let remedy = if reads_buckets(tree, plan) {
            format!("or call coalesce({wanted}). {KEEP_BUCKETS}")
        } else {
            format!("or compact the files, or call coalesce({wanted}).")
        };
        return Some(format!(
            "textFile never joins files, and it reads {files}. wholeTextFiles, combineText and read.text do join \
             them; {remedy}"
        ));
    }
    None
}

fn why_not_more(plan: &Plan, side: Ordering, wanted: u64) -> Option<String> {
    if !side.is_lt() {
        return None;
    }
    let reader = plan.reader.name();
    let files = counted(files_with_data(plan), "file");
    let has_too_few_files =
        plan.limited_by() == LimitedBy::WholeFiles || wanted > files_with_data(plan);
    match plan.all_kept_whole() {
        Some(_) if !has_too_few_files => None,
        Some(KeptWhole::ByOption(key)) => Some(format!(
            "The option {} keeps files whole, and {reader} reads {files}. Turn it off if the records allow.",
            key.spec().name
        )),
        Some(KeptWhole::ByDeletionVectors) => Some(format!(
            "Deletion vectors keep files whole, and {reader} reads {files}. Delta 3.2 and later split them while \
             useMetadataRowIndex is on, and REORG TABLE … APPLY (PURGE) removes the vectors."
        )),
        Some(_) => Some(format!(
            "{reader} never splits a file, and it reads {files}. For text, textFile and read.text do."
        )),
        None if has_a_bin_for_each_row_group(plan) => Some(format!(
            "Iceberg never splits a row group, and the files hold {}. Rewrite them with smaller ones.",
            counted(plan.partition_count() as u64, "row group")
        )),
        None if plan.limited_by() == LimitedBy::OneByte => {
            Some("Each partition is already as small as it can be. Read more data.".to_owned())
        }
        None => compressed_files(plan, wanted),
    }
}

/// Only a file above a partition's share of the data stands in the way.
fn compressed_files(plan: &Plan, wanted: u64) -> Option<String> {
    let share = plan.inputs.bytes / wanted;
    let files = plan.inputs.sized();
    let too_large = files.filter(|&(input, size)| size > share && plan.kept_whole(input).is_some());
    let count = too_large.count() as u64;
    if count == 0 {
        return None;
    }
    Some(format!(
        "{} cannot be split. Store the data unpacked, or as .bz2, which can.",
        counted(count, "compressed file")
    ))
}

#[derive(Clone, Debug)]
pub struct LargeFile {
    pub path: String,
    pub size: u64,
}

#[derive(Clone, Debug)]
pub struct LastingSkew {
    /// The few largest, in falling order.
    pub largest: Vec<LargeFile>,
    /// How many more there are.
    pub others: usize,
    why_whole: String,
}

impl LastingSkew {
    pub(super) fn find(tree: &InputTree, plan: &Plan, stats: &Stats) -> Option<Self> {
        let even_share = plan.inputs.bytes.checked_div(stats.count as u64)?;
        let too_large = stats.median.saturating_mul(2).max(even_share);
        let sizes = &plan.inputs.sizes;
        let is_to_blame =
            |&input: &InputId| sizes[input] > too_large && plan.kept_whole(input).is_some();
        let mut inputs: Vec<InputId> = sizes.indices().filter(is_to_blame).collect();
        inputs.sort_by_key(|&input| Reverse(sizes[input]));

        let cause = plan.kept_whole(*inputs.first()?)?;
        let describe = |&input: &InputId| LargeFile {
            path: tree.short_path(plan.inputs.files[input]),
            size: sizes[input],
        };
        Some(Self {
            largest: inputs.iter().take(MOST_NAMED).map(describe).collect(),
            others: inputs.len().saturating_sub(MOST_NAMED),
            why_whole: why_kept_whole(plan.reader, cause),
        })
    }

    pub fn sentence(&self) -> String {
        let name = |file: &LargeFile| format!("{} ({})", file.path, size(file.size));
        let names: Vec<String> = self.largest.iter().map(name).collect();
        let them = if names.len() + self.others == 1 {
            "it"
        } else {
            "them"
        };
        format!(
            "No setting evens out {}, since {}. Write {them} as smaller files, or repartition after reading.",
            listed(names, self.others as u64),
            self.why_whole
        )
    }
}

fn has_a_bin_for_each_row_group(plan: &Plan) -> bool {
    matches!(&plan.trace, Trace::Bins(bins) if bins.limited_by == LimitedBy::Rule(BinsLimit::RowGroups))
}
