//! What a rule works from.

use crate::spark::files::InputTree;
use crate::spark::plan::chunk::MAX_CHUNKS;
use crate::spark::plan::failure::{Failure, FailureKind, NoPlan};
use crate::spark::plan::input_files::{InputFiles, InputId};
use crate::spark::plan::kept_whole::Cutting;
use crate::spark::plan::placement::{FileBlocks, Placement};
use crate::spark::plan::stripe_source::StripeSource;
use crate::spark::settings::{Key, Reader, Settings};
use crate::support::cancel::Cancel;
use crate::support::text::grouped;

pub struct RuleInput<'a> {
    pub tree: &'a InputTree,
    pub reader: Reader,
    pub settings: &'a Settings,
    pub inputs: &'a InputFiles,
    pub placement: &'a Placement,
    pub cutting: Cutting,
    pub stripes: &'a dyn StripeSource,
    pub cancel: &'a Cancel,
}

impl RuleInput<'_> {
    #[inline]
    pub fn check_cancel(&self) -> Result<(), NoPlan> {
        if self.cancel.is_requested() {
            return Err(NoPlan::Cancelled);
        }
        Ok(())
    }

    #[inline]
    pub fn can_be_cut(&self, input: InputId) -> bool {
        self.cutting.kept_whole(self.inputs, input).is_none()
    }

    pub fn can_cut_any_file(&self) -> bool {
        self.inputs.files.indices().any(|id| self.can_be_cut(id))
    }

    #[inline]
    pub fn blocks(&self, input: InputId) -> FileBlocks<'_> {
        let file = self.inputs.files[input];
        self.placement
            .blocks_with_size(file, self.inputs.sizes[input])
    }

    /// Blocks that follow from a block size take time to visit, though no memory.
    pub fn check_block_count(&self) -> Result<(), NoPlan> {
        let blocks = self.inputs.bytes / self.placement.block_size.max(1) as u64;
        if !self.placement.has_even_blocks() || blocks <= MAX_CHUNKS {
            return Ok(());
        }
        let message = format!(
            "the files would have {} blocks, and the limit is {}",
            grouped(blocks),
            grouped(MAX_CHUNKS)
        );
        let failure = Failure::new(FailureKind::TooLarge, message, "Raise --block-size.");
        Err(failure.mended_by(Key::BlockSize).refused())
    }

    /// The bytes to read, plus the cost of so many opens by the setting `cost_key`.
    pub fn bytes_with_cost(&self, cost_key: Key, opens: usize) -> Result<i64, NoPlan> {
        let cost = self.settings.number(cost_key)?.checked_mul(opens as i64);
        let total = cost.and_then(|cost| cost.checked_add(self.inputs.bytes as i64));
        total.ok_or_else(|| {
            let message = "the sizes and open costs add up to 8 EiB or more";
            let remedy = format!("Lower {}.", cost_key.full_name());
            let failure = Failure::new(FailureKind::TooLarge, message, remedy);
            failure.mended_by(cost_key).refused()
        })
    }
}
