//! Scores changes against one goal, and plans none of them twice.

use std::collections::BTreeMap;

use super::balance::TaskRows;
use super::goal::Goal;
use super::row_groups::{self, LargeGroups};
use super::score::{Counted, Score};
use super::tuner::{Change, Tuner};
use crate::spark::plan::Plan;
use crate::spark::settings::Key;

/// Changes that give a plan, and its score.
#[derive(Clone)]
pub struct Candidate {
    pub changes: Vec<Change>,
    pub score: Score,
}

pub struct Scorer<'a> {
    pub tuner: &'a Tuner<'a>,
    pub goal: Goal,
    /// About how many partitions the goal takes.
    pub wanted: u64,
    /// The number of row groups, where it is known. Above `wanted`, it may be too low.
    pub most_tasks_with_rows: Option<u64>,
    /// Whether a plan was passed over for its smaller chunks of files whose row groups are unknown.
    pub has_refused_smaller_chunks: bool,
    /// Whether some row group is too large for the size or the number of rows that is wanted.
    has_too_large_group: bool,
    before: Option<TaskRows>,
    known: BTreeMap<Vec<Change>, Option<Score>>,
}

impl<'a> Scorer<'a> {
    pub fn new(tuner: &'a Tuner<'a>, goal: Goal, wanted: u64) -> Self {
        let mut scorer = Self {
            tuner,
            goal,
            wanted,
            most_tasks_with_rows: None,
            has_refused_smaller_chunks: false,
            has_too_large_group: false,
            before: None,
            known: BTreeMap::new(),
        };
        if let Ok(plan) = tuner.now
            && let Some(index) = row_groups::index_for(tuner, plan, goal, wanted)
            && let Some(rows) = tuner.rows_from(Some(&index), plan)
        {
            scorer.before = TaskRows::of(&rows);
            // A table's log gives the rows even of files that cannot be opened.
            if plan.inputs.table.is_none() || index.without_groups.is_empty() {
                scorer.most_tasks_with_rows = Some(row_groups::count(plan, &index));
            }
            let tree = &tuner.planner.tree;
            scorer.has_too_large_group = !matches!(goal, Goal::Partitions(_))
                && LargeGroups::find(tree, plan, &index, goal, rows.total.most).is_some();
        }
        scorer
    }

    /// `None` where there is no plan, or none that may be advised.
    pub fn score(&mut self, changes: &[Change]) -> Option<Score> {
        let tuner = self.tuner;
        let changes = tuner.real_changes(changes);
        if let Some(&score) = self.known.get(&changes) {
            return score;
        }
        let score = tuner.run(&changes, |plan| self.score_plan(plan));
        let score = score.ok().flatten();
        self.known.insert(changes, score);
        score
    }

    fn score_plan(&mut self, plan: &Plan) -> Option<Score> {
        let index = self.tuner.index(plan);
        let rows = self.tuner.rows_from(index.as_deref(), plan);
        let needs_rows = matches!(self.goal, Goal::Rows(_))
            || (plan.cuts_across_row_groups() && self.has_smaller_chunks(plan));
        if rows.is_none() && needs_rows {
            self.has_refused_smaller_chunks = true;
            return None;
        }
        let counted = rows.as_ref().map(|rows| Counted {
            rows,
            index: index.as_deref(),
            before: self.before,
        });
        let mut score = Score::of(plan, counted, self.goal);
        score.is_blocked = self.has_too_large_group && !score.meets_goal();
        Some(score)
    }

    /// Than the plan now, or than Spark's default if there is none.
    fn has_smaller_chunks(&self, plan: &Plan) -> bool {
        let limit_now = match self.tuner.now {
            Ok(now) => now.size_limit(),
            Err(_) => Key::SqlMaxBytes.spec().default.map(|bytes| bytes as u64),
        };
        plan.size_limit() < limit_now
    }
}
