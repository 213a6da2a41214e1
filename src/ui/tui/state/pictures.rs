//! What pane 3's picture and pane 4's timeline are drawn from.

use std::sync::OnceLock;

use crate::answer::analysis::PlanSummary;
use crate::answer::stepping::{Schedule, Stepping};
use crate::support::cancel::Cancel;

/// Up to this many chunks, the pictures are prepared with the plan, so that no frame lacks them.
const FEW_CHUNKS: usize = 20_000;

/// Those of a large plan cost time and memory, so each is prepared only once it is in view.
#[derive(Default)]
pub struct Pictures {
    pub stepping: OnceLock<Stepping>,
    pub schedule: OnceLock<Timeline>,
}

pub struct Timeline {
    pub schedule: Schedule,
    /// Each task's rows, if the schedule was made from those and not from the sizes.
    pub rows: Option<Vec<u64>>,
}

impl Timeline {
    fn of(summary: &PlanSummary, cores: i64) -> Self {
        let rows = rows_of_all_tasks(summary);
        let weights = rows.as_deref().unwrap_or(summary.plan.sizes());
        Self {
            schedule: Schedule::new(weights, cores as u64),
            rows,
        }
    }
}

fn rows_of_all_tasks(summary: &PlanSummary) -> Option<Vec<u64>> {
    let rows = summary.rows.as_ref().ok()?;
    // Footers can claim more rows than a sum can hold.
    if rows.total.most == u64::MAX {
        return None;
    }
    let counts = rows.by_partition.iter();
    counts.map(|&count| Some(count?.most)).collect()
}

#[derive(Clone, Copy, PartialEq)]
pub enum PictureKind {
    Stepping,
    Schedule,
}

impl Pictures {
    pub fn of(summary: &PlanSummary, cores: i64, cancel: &Cancel) -> Self {
        let pictures = Self::default();
        if summary.plan.chunk_count() <= FEW_CHUNKS {
            pictures.prepare(PictureKind::Stepping, summary, cores, cancel);
            pictures.prepare(PictureKind::Schedule, summary, cores, cancel);
        }
        pictures
    }

    pub fn has(&self, kind: PictureKind) -> bool {
        match kind {
            PictureKind::Stepping => self.stepping.get().is_some(),
            PictureKind::Schedule => self.schedule.get().is_some(),
        }
    }

    /// Not for the screen's thread.
    pub fn prepare(&self, kind: PictureKind, summary: &PlanSummary, cores: i64, cancel: &Cancel) {
        match kind {
            PictureKind::Stepping => {
                if let Some(stepping) = Stepping::prepare(&summary.plan, cancel) {
                    self.stepping.get_or_init(|| stepping);
                }
            }
            PictureKind::Schedule => {
                self.schedule.get_or_init(|| Timeline::of(summary, cores));
            }
        }
    }
}
