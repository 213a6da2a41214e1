//! The settings whose plan comes nearest to a goal.

use super::balance::{Balance, TaskRows, UnknownRows};
use super::goal::Goal;
use super::out_of_reach::{self, LastingSkew};
use super::row_groups::LargeGroups;
use super::score::{Counted, Score};
use super::scorer::Scorer;
use super::tuner::{Change, Tuner};
use super::{rounding, search};
use crate::answer::explanation::short_name;
use crate::input::rows::{GroupedFormat, PlanRows};
use crate::spark::plan::{Failure, FailureKind, MAX_CHUNKS, NoPlan, Plan, Stats};
use crate::spark::settings::{Conversion, Home, Key, Reader, Settings};
use crate::support::text::{counted, grouped};

#[derive(Clone, Debug)]
pub struct Advice {
    pub reader: Reader,
    pub goal: Goal,
    /// With the changes made.
    pub settings: Settings,
    pub changes: Vec<Change>,
    pub stats: Stats,
    pub balance: Balance,
    /// Why the goal is out of reach, and what would reach it.
    pub shortfall: Option<String>,
    pub lasting_skew: Option<LastingSkew>,
    /// The files that `shortfall` names.
    pub large_groups: Option<LargeGroups>,
    /// Only where it matters: Parquet or ORC files are cut, or the goal would cut them.
    pub unknown_rows: Option<UnknownRows>,
    /// Whether a change would leave the session's other reads with fewer, larger partitions.
    coarsens_other_reads: bool,
}

impl Advice {
    pub fn find(tuner: &Tuner, goal: Goal) -> Result<Self, NoPlan> {
        let advice = Self::search(tuner, goal).map(|advice| advice.or_converted(tuner));
        if tuner.cancel.is_requested() {
            return Err(NoPlan::Cancelled);
        }
        advice
    }

    /// Someone chose Hive's reader, so Spark's own is advised only if that comes nearer to a goal that Hive's misses.
    fn or_converted(self, tuner: &Tuner) -> Self {
        let is_better = |converted: &Self| match (&converted.shortfall, self.goal) {
            (None, _) => true,
            (Some(_), Goal::Partitions(wanted)) => {
                let miss = |advice: &Self| wanted.abs_diff(advice.stats.count as u64);
                miss(converted) < miss(&self)
            }
            (Some(_), _) => converted.stats.count < self.stats.count,
        };
        let converted = self
            .shortfall
            .as_ref()
            .and_then(|_| Self::with_conversion(tuner, self.goal));
        converted.filter(is_better).unwrap_or(self)
    }

    fn with_conversion(tuner: &Tuner, goal: Goal) -> Option<Self> {
        let table = tuner.planner.tree.catalog_table()?;
        let Conversion { reader, key } =
            Conversion::of(table).filter(|_| tuner.reader.is_hive())?;
        let settings = tuner.settings.with(key, 1);
        let plan = tuner.planner.plan(reader, &settings, tuner.cancel).ok()?;
        let mut advice = Self::search(&tuner.for_reader(reader, &settings, &plan), goal).ok()?;
        advice.changes.insert(0, Change::new(key, 1));
        Some(advice)
    }

    fn search(tuner: &Tuner, goal: Goal) -> Result<Self, NoPlan> {
        let own_count;
        let rows_now = match (tuner.rows_now, tuner.now) {
            (Some(rows), _) if rows.unknown == 0 => Some(rows),
            (_, Ok(plan)) => {
                own_count = tuner.count(plan);
                if let (Goal::Rows(_), Err(unknown)) = (goal, &own_count) {
                    return Err(needs_rows(unknown));
                }
                own_count.as_ref().ok()
            }
            (_, Err(no_plan)) if matches!(goal, Goal::Rows(_)) => return Err(no_plan.clone()),
            (_, Err(_)) => None,
        };
        let tree = &tuner.planner.tree;
        let total_bytes = tuner.now.map_or(tree.data.bytes, |plan| plan.inputs.bytes);
        let total_rows = rows_now.map_or(0, |rows| rows.total.most);
        let wanted = goal.partitions_for(total_bytes, total_rows);
        check_within_limit(goal, wanted)?;

        // Lines are too slow to count for each trial, so the search takes them to be of the average length.
        let searched_goal = match goal {
            Goal::Rows(rows) if GroupedFormat::of(tuner.reader).is_none() => {
                let bytes = total_bytes as f64 * rows as f64 / total_rows.max(1) as f64;
                Goal::Size((bytes as u64).clamp(1, 1 << 60))
            }
            _ => goal,
        };
        let mut scorer = Scorer::new(tuner, searched_goal, wanted);
        let changes = match search::best_changes(&mut scorer, total_bytes) {
            Some(found) => rounding::simplify(&mut scorer, found),
            None => vec![],
        };
        let found = Found {
            scorer: &scorer,
            goal,
            rows_now,
        };
        let advice = tuner.run(&changes, |plan| found.advice(plan, &changes))?;
        found.unless_wasteful(advice)
    }

    /// `For 8 partitions, set minPartitions to 8: that gives 8.`
    pub fn sentence(&self) -> String {
        let goal = self.goal;
        let action = self.action();
        let result = self.result();
        if self.shortfall.is_some() {
            // Say that only tasks with rows count, since Spark could reach the count with empty ones.
            let with_rows = match (goal, self.balance) {
                (Goal::Partitions(wanted), Balance::Rows(rows))
                    if (rows.stats.count as u64) < wanted =>
                {
                    " with rows"
                }
                _ => "",
            };
            return format!(
                "Out of reach: {goal}{with_rows}. For the nearest, {action}: that gives {result}."
            );
        }
        format!("For {goal}, {action}: that gives {result}.")
    }

    fn result(&self) -> String {
        let count = match self.balance {
            Balance::Rows(rows) if rows.empty > 0 => format!(
                "{} with rows and {} empty",
                grouped(rows.stats.count as u64),
                grouped(rows.empty as u64)
            ),
            _ => grouped(self.stats.count as u64),
        };
        match (self.goal, self.balance) {
            // The count alone would hide that the slowest task is no shorter.
            (Goal::Rows(_), Balance::Rows(rows)) => {
                format!(
                    "{count}, the largest with {}",
                    counted(rows.stats.max, "row")
                )
            }
            _ => count,
        }
    }

    pub(super) fn action(&self) -> String {
        if self.changes.is_empty() {
            return "keep the settings".to_owned();
        }
        let spell = |&Change { key, value }| {
            let setting = format!("{} to {}", short_name(key), key.spell(value));
            match key.spec().home {
                // Iceberg takes only plain bytes, which are hard to read.
                Home::ReadOption if value >= 1024 => {
                    format!("the option {setting} ({})", key.show(value))
                }
                Home::ReadOption => format!("the option {setting}"),
                _ => setting,
            }
        };
        let changes: Vec<String> = self.changes.iter().map(spell).collect();
        format!("set {}", changes.join(" and "))
    }

    fn exceeds_advised_maximum(&self) -> bool {
        let count = self.stats.count as i64;
        let mut changes = self.changes.iter();
        changes.any(|change| change.key == Key::SqlMaxPartitions && change.value < count)
    }

    /// What to show under [`Self::sentence`]: what would surprise in it, and what no setting can do.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = vec![];
        if self.exceeds_advised_maximum() {
            notes.push("Spark takes maxPartitionNum as a hint, and can exceed it.".to_owned());
        }
        notes.extend(self.shortfall.clone());
        notes.extend(self.lasting_skew.as_ref().map(LastingSkew::sentence));
        notes.extend(self.unknown_rows.as_ref().map(UnknownRows::sentence));
        if self.coarsens_other_reads {
            notes.push(
                "This holds for the whole session, whose other reads can get fewer, larger partitions too."
                    .to_owned(),
            );
        }
        notes
    }
}

/// What is known once the search has ended.
struct Found<'a> {
    scorer: &'a Scorer<'a>,
    goal: Goal,
    rows_now: Option<&'a PlanRows>,
}

impl Found<'_> {
    fn advice(&self, plan: &Plan, changes: &[Change]) -> Advice {
        let tuner = self.scorer.tuner;
        let tree = &tuner.planner.tree;
        let own_count;
        let rows = if changes.is_empty() {
            self.rows_now
        } else {
            own_count = tuner.count(plan);
            own_count.as_ref().ok()
        };
        let index = tuner.index(plan);
        let counted = rows.map(|rows| Counted {
            rows,
            index: index.as_deref(),
            before: None,
        });
        let score = Score::of(plan, counted, self.goal);
        let mut advice = Advice {
            reader: tuner.reader,
            goal: self.goal,
            settings: Change::apply_all(changes, tuner.settings),
            changes: changes.to_vec(),
            stats: score.stats,
            balance: Balance::of(plan, rows),
            shortfall: None,
            lasting_skew: LastingSkew::find(tree, plan, &score.stats),
            large_groups: None,
            unknown_rows: None,
            coarsens_other_reads: changes.iter().any(|&change| coarsens_reads(tuner, change)),
        };
        let is_held_back =
            !score.meets_goal() && score.side.is_lt() && self.scorer.has_refused_smaller_chunks;
        if is_held_back || advice.balance == Balance::Unknown {
            advice.unknown_rows = tuner.unknown_row_groups(plan);
        }
        if score.meets_goal() {
            return advice;
        }

        let has_too_many = matches!(self.goal, Goal::Partitions(_)) && score.side.is_gt();
        if !has_too_many
            && plan.all_kept_whole().is_none()
            && let (Some(rows), Some(index)) = (rows, &index)
        {
            advice.large_groups = LargeGroups::find(tree, plan, index, self.goal, rows.total.most);
        }
        let wanted = self.scorer.wanted;
        advice.shortfall = Some(match (&advice.large_groups, &index) {
            _ if plan.all_kept_whole().is_some() => {
                out_of_reach::explain(tree, plan, score.side, wanted)
            }
            (Some(large_groups), _) => large_groups.sentence(),
            _ if is_held_back => out_of_reach::without_smaller_chunks(wanted),
            (_, Some(index)) if rows.is_some() && score.side.is_lt() && plan.inputs.bytes > 0 => {
                let groups = self.scorer.most_tasks_with_rows;
                out_of_reach::with_row_groups(index.format, groups, wanted)
            }
            _ => out_of_reach::explain(tree, plan, score.side, wanted),
        });
        advice
    }

    /// The search does not count lines, so only now can it turn out that long ones leave the new tasks empty.
    fn unless_wasteful(&self, advice: Advice) -> Result<Advice, NoPlan> {
        let before = self.rows_now.and_then(TaskRows::of);
        let (Some(before), Some(after)) = (before, advice.balance.rows()) else {
            return Ok(advice);
        };
        if !after.adds_empty_tasks_for_nothing(&before) {
            return Ok(advice);
        }
        let mut kept = self.scorer.tuner.run(&[], |plan| self.advice(plan, &[]))?;
        if kept.shortfall.is_some() {
            kept.shortfall = Some(format!(
                "No setting splits a line. Smaller chunks would leave {} of {} empty, and the largest about as it is.",
                grouped(after.empty as u64),
                counted(advice.stats.count as u64, "task")
            ));
        }
        Ok(kept)
    }
}

fn coarsens_reads(tuner: &Tuner, Change { key, value }: Change) -> bool {
    let now = tuner.current(key);
    match key {
        Key::SqlMaxBytes | Key::FilesMaxBytes => now.is_none_or(|now| value > now),
        Key::SqlMinPartitions | Key::SqlMaxPartitions => now.is_none_or(|now| value < now),
        _ => false,
    }
}

fn needs_rows(unknown: &UnknownRows) -> NoPlan {
    let message = format!(
        "a target in rows needs the rows, which are unknown: {}",
        unknown.cause
    );
    Failure::new(FailureKind::BadValue, message, unknown.remedy).refused()
}

fn check_within_limit(goal: Goal, wanted: u64) -> Result<(), NoPlan> {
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
