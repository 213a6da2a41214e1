//! The settings whose plan comes nearest to a goal.

use super::change::Change;
use super::goal::Goal;
use super::lasting_skew::LastingSkew;
use super::score::{Score, Scorer};
use super::tuner::Tuner;
use super::{out_of_reach, rounding, search};
use crate::cancel::Cancel;
use crate::explain::short_name;
use crate::plan::{Failure, FailureKind, MAX_CHUNKS, NoPlan, Planner, Stats};
use crate::settings::{Reader, Settings};
use crate::text::grouped;

#[derive(Clone, Debug)]
pub struct Advice {
    pub reader: Reader,
    pub goal: Goal,
    /// With the changes made.
    pub settings: Settings,
    pub changes: Vec<Change>,
    pub stats: Stats,
    /// Why the goal is out of reach, and what would reach it.
    pub shortfall: Option<String>,
    pub lasting_skew: Option<LastingSkew>,
}

/// For a caller that has not planned the current settings.
pub fn advise(
    planner: &Planner,
    reader: Reader,
    settings: &Settings,
    goal: Goal,
    cancel: &Cancel,
) -> Result<Advice, NoPlan> {
    let now = planner.plan(reader, settings, cancel);
    let tuner = Tuner::new(planner, reader, settings, now.as_ref(), cancel);
    Advice::find(&tuner, goal)
}

impl Advice {
    pub fn find(tuner: &Tuner, goal: Goal) -> Result<Self, NoPlan> {
        let tree = &tuner.planner.tree;
        let total_bytes = tuner.now.map_or(tree.data.bytes, |plan| plan.inputs.bytes);
        check_within_limit(goal, total_bytes)?;

        let mut scorer = Scorer::new(tuner, goal);
        let changes = match search::best_changes(&mut scorer, total_bytes) {
            Some(found) => rounding::simplify(&mut scorer, found),
            None => vec![],
        };
        if tuner.cancel.is_requested() {
            return Err(NoPlan::Cancelled);
        }
        tuner.run(&changes, |plan| {
            let score = Score::of(plan, goal);
            let wanted = goal.partitions_for(total_bytes);
            let shortfall = || out_of_reach::explain(plan, score.side, wanted);
            Self {
                reader: tuner.reader,
                goal,
                settings: Change::apply_all(&changes, tuner.settings),
                changes: changes.clone(),
                stats: score.stats,
                shortfall: (!score.meets_goal()).then(shortfall),
                lasting_skew: LastingSkew::find(tree, plan, &score.stats),
            }
        })
    }

    /// `For 8 partitions, set minPartitions to 8: that gives 8.`
    pub fn sentence(&self) -> String {
        let goal = self.goal;
        let action = self.action();
        let count = grouped(self.stats.count as u64);
        if self.shortfall.is_some() {
            return format!("Out of reach: {goal}. For the nearest, {action}: that gives {count}.");
        }
        format!("For {goal}, {action}: that gives {count}.")
    }

    fn action(&self) -> String {
        if self.changes.is_empty() {
            return "keep the settings".to_owned();
        }
        let spell = |&Change { key, value }| format!("{} to {}", short_name(key), key.spell(value));
        let changes: Vec<String> = self.changes.iter().map(spell).collect();
        format!("set {}", changes.join(" and "))
    }

    /// What to show under [`Self::sentence`]: what no setting can do.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = vec![];
        notes.extend(self.shortfall.clone());
        notes.extend(self.lasting_skew.as_ref().map(LastingSkew::sentence));
        notes
    }
}

fn check_within_limit(goal: Goal, total_bytes: u64) -> Result<(), NoPlan> {
    let wanted = goal.partitions_for(total_bytes);
    if wanted <= MAX_CHUNKS {
        return Ok(());
    }
    let message = format!(
        "{goal} would be {} partitions, and the planner's limit is {}",
        grouped(wanted),
        grouped(MAX_CHUNKS)
    );
    Err(Failure::new(FailureKind::TooLarge, message, "Ask for a larger size.").refused())
}
