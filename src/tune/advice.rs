//! The settings whose plan comes nearest to a goal.

use super::search::Search;
use super::{Goal, out_of_reach};
use crate::cancel::Cancel;
use crate::plan::{MAX_CHUNKS, NoPlan, Planner, Stats};
use crate::settings::{Key, Reader, Settings};
use crate::text::grouped;

#[derive(Clone, Debug)]
pub struct Advice {
    pub reader: Reader,
    pub goal: Goal,
    pub settings: Settings,
    pub changes: Vec<(Key, i64)>,
    pub stats: Stats,
    /// Why the goal is out of reach, and what would reach it.
    pub shortfall: Option<String>,
}

impl Advice {
    pub fn notes(&self) -> Vec<String> {
        self.shortfall.iter().cloned().collect()
    }

    /// `For 8 partitions, set minPartitions to 8: that gives 8.`
    pub fn sentence(&self) -> String {
        let changes: Vec<String> = self
            .changes
            .iter()
            .map(|&(key, value)| {
                format!(
                    "{} to {}",
                    crate::explain::short_name(key),
                    key.spell(value)
                )
            })
            .collect();
        let action = if changes.is_empty() {
            "keep the settings".to_owned()
        } else {
            format!("set {}", changes.join(" and "))
        };
        let (goal, count) = (self.goal, grouped(self.stats.count as u64));
        match self.shortfall {
            None => format!("For {goal}, {action}: that gives {count}."),
            Some(_) => {
                format!("Out of reach: {goal}. For the nearest, {action}: that gives {count}.")
            }
        }
    }
}

pub fn advise(
    planner: &Planner,
    reader: Reader,
    settings: &Settings,
    goal: Goal,
    cancel: &Cancel,
) -> Result<Advice, NoPlan> {
    let total_bytes = planner
        .plan(reader, settings, cancel)
        .map_or(planner.tree.data.bytes, |plan| plan.inputs.bytes);
    let wanted = goal.partitions_for(total_bytes);
    if wanted > MAX_CHUNKS {
        let message = format!(
            "{goal} would be {} partitions, and the planner's limit is {}",
            grouped(wanted),
            grouped(MAX_CHUNKS)
        );
        return Err(crate::plan::Failure::new(
            crate::plan::FailureKind::TooLarge,
            message,
            "Ask for a larger size.",
        )
        .refused());
    }
    let changes = Search::new(planner, reader, settings, goal, total_bytes, cancel).run();
    let advised = settings.with_all(&changes);
    let plan = planner.plan(reader, &advised, cancel)?;
    let (miss, side) = goal.measure(plan.sizes());
    let shortfall = (miss > goal.tolerance() || plan.partition_count() == 0)
        .then(|| out_of_reach::explain(&plan, side, wanted));
    Ok(Advice {
        reader,
        goal,
        settings: advised,
        changes,
        stats: Stats::of(plan.sizes()),
        shortfall,
    })
}
