//! The estimated time of a logged scan's stage under a plan, and after compaction.

use super::reader_result::PlanSummary;
use crate::answer::job::{Estimate, ScanCheck, duration};
use crate::answer::small_files::time_if_compacted;
use crate::spark::plan::Planner;
use crate::spark::settings::Settings;
use crate::support::cancel::Cancel;

pub struct StageTime {
    /// The error is a clause that says why there is none.
    pub estimate: Result<Estimate, &'static str>,
    pub if_compacted: Option<Estimate>,
}

impl StageTime {
    pub fn of(
        check: &ScanCheck,
        planner: &Planner,
        summary: &PlanSummary,
        settings: &Settings,
    ) -> Self {
        let plan = &summary.plan;
        let estimate = check
            .timing
            .as_ref()
            .map_err(|why| *why)
            .and_then(|timing| {
                let projection = timing.project(Some(&planner.tree), plan);
                projection.estimate(plan, summary.row_index.as_deref(), settings)
            });
        Self {
            estimate,
            if_compacted: None,
        }
    }

    /// The same with [`Self::if_compacted`], which takes another plan of all the files.
    pub fn with_compaction(
        check: &ScanCheck,
        planner: &Planner,
        summary: &PlanSummary,
        settings: &Settings,
        cancel: &Cancel,
    ) -> Self {
        let mut time = Self::of(check, planner, summary, settings);
        if let Ok(timing) = &check.timing {
            time.if_compacted = time_if_compacted(planner, &summary.plan, settings, timing, cancel);
        }
        time
    }

    /// Each range, with what makes it wide.
    pub fn sentences(&self) -> Vec<String> {
        let estimate = match &self.estimate {
            Ok(estimate) => estimate,
            Err(why) => return vec![format!("The stage's time cannot be estimated: {why}.")],
        };
        let mut sentences = vec![format!(
            "Estimated time of the stage: {}. In the job it took {}.",
            estimate.range_on_cores(),
            duration(estimate.measured)
        )];
        sentences.extend(
            estimate
                .doubts
                .iter()
                .map(|doubt| doubt.sentence().to_owned()),
        );
        if let Some(compacted) = &self.if_compacted {
            let range = compacted.range();
            sentences.push(format!(
                "Estimated with the small files compacted: {range}."
            ));
            let doubts = compacted.doubts.iter();
            let further = doubts.filter(|doubt| doubt.widens() && !estimate.doubts.contains(doubt));
            sentences.extend(further.map(|doubt| doubt.sentence().to_owned()));
        }
        sentences
    }
}
