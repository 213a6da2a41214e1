//! What pane 3's picture and pane 4's timeline are drawn from.

use std::sync::OnceLock;

use crate::cancel::Cancel;
use crate::plan::Plan;
use crate::replay::{Replay, Schedule};

/// Up to this many chunks, the pictures are prepared with the plan, so that no frame lacks them.
const FEW_CHUNKS: usize = 20_000;

/// Those of a large plan cost time and memory, so each is prepared only once it is in view.
#[derive(Default)]
pub struct Pictures {
    pub replay: OnceLock<Replay>,
    pub schedule: OnceLock<Schedule>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PictureKind {
    Replay,
    Schedule,
}

impl Pictures {
    pub fn of(plan: &Plan, cores: i64, cancel: &Cancel) -> Self {
        let pictures = Self::default();
        if plan.chunk_count() <= FEW_CHUNKS {
            pictures.prepare(PictureKind::Replay, plan, cores, cancel);
            pictures.prepare(PictureKind::Schedule, plan, cores, cancel);
        }
        pictures
    }

    pub fn has(&self, kind: PictureKind) -> bool {
        match kind {
            PictureKind::Replay => self.replay.get().is_some(),
            PictureKind::Schedule => self.schedule.get().is_some(),
        }
    }

    /// Not for the screen's thread.
    pub fn prepare(&self, kind: PictureKind, plan: &Plan, cores: i64, cancel: &Cancel) {
        match kind {
            PictureKind::Replay => {
                if let Some(replay) = Replay::prepare(plan, cancel) {
                    self.replay.get_or_init(|| replay);
                }
            }
            PictureKind::Schedule => {
                self.schedule
                    .get_or_init(|| Schedule::new(plan.sizes(), cores as u64));
            }
        }
    }
}
