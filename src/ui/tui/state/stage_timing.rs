//! The estimated time of the logged scan's stage under the plan on screen, made in the background.

use std::sync::Arc;

use super::background::Background;
use super::choices::Reading;
use super::job_queue::{JobQueue, Priority};
use super::scene::Scene;
use crate::answer::analysis::StageTime;
use crate::answer::job::CheckedScan;
use crate::support::cancel::Cancel;

pub struct StageTiming {
    /// `None` where there is no plan.
    time: Background<Reading, Option<StageTime>>,
}

impl StageTiming {
    pub fn new(queue: &JobQueue) -> Self {
        Self {
            time: Background::new(queue, Priority::Low),
        }
    }

    pub fn collect(&mut self) {
        self.time.collect();
    }

    /// It waits for the row groups, which decide where the work goes.
    pub fn advance(&mut self, scene: &Scene, scan: Option<&Arc<CheckedScan>>) {
        let Some(scan) = scan.filter(|_| !scene.awaits_rows()).cloned() else {
            return;
        };
        let own = scene.clone();
        let work = move |cancel: &Cancel| {
            Some(StageTime::with_compaction(
                &scan.check,
                &own.analyzer.planner,
                own.result().summary()?,
                &own.choices.settings,
                cancel,
            ))
        };
        self.time
            .want(scene.revision, scene.choices.reading(), work);
    }

    pub fn of(&self, scene: &Scene) -> Option<&StageTime> {
        self.time.latest_for(&scene.choices.reading())?.as_ref()
    }
}
