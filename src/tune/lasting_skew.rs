//! The files that make a plan uneven under any settings, since they are large and stay whole.

use std::cmp::Reverse;

use crate::explain::why_kept_whole;
use crate::listing::InputTree;
use crate::plan::{InputId, Plan, Stats};
use crate::text::{listed, size};

const MOST_NAMED: usize = 3;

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
