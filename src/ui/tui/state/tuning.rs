//! The sweep, the jumps, the advice and the pinned plan.

use std::collections::VecDeque;

use super::background::Background;
use super::choices::{Choices, Reading};
use super::job_queue::{JobQueue, Priority};
use super::scene::Scene;
use crate::answer::analysis::PlanSummary;
use crate::answer::tune::{Advice, Balance, Goal, Sweep, Tuner, next_change};
use crate::spark::plan::{NoPlan, Stats};
use crate::spark::settings::Key;
use crate::support::cancel::Cancel;
use crate::ui::tui::action::Direction;

/// A plan that is kept for comparing.
pub struct Pinned {
    pub reading: Reading,
    pub stats: Stats,
    pub balance: Balance,
}

impl Pinned {
    pub fn of(reading: Reading, summary: &PlanSummary) -> Self {
        Self {
            reading,
            stats: summary.stats,
            balance: Balance::of(&summary.plan, summary.rows.as_ref().ok()),
        }
    }
}

/// A move of one setting to the nearest value that changes the count.
#[derive(Clone, Copy, PartialEq)]
pub struct Jump {
    pub key: Key,
    pub direction: Direction,
}

/// Something to work out, starting from a reader and its settings.
#[derive(PartialEq)]
struct Task<T> {
    reading: Reading,
    wanted: T,
}

impl<T> Task<T> {
    fn new(choices: &Choices, wanted: T) -> Self {
        Self {
            reading: choices.reading(),
            wanted,
        }
    }
}

/// The setting on the charts' horizontal axis.
#[derive(Clone, Copy, PartialEq)]
struct SweptSetting {
    key: Key,
    advised: Option<i64>,
}

impl SweptSetting {
    /// A sweep stays near the current value. Where the advice lies beyond that, a second one reaches it.
    fn run(self, tuner: &Tuner) -> Sweep {
        let mut sweep = Sweep::of(tuner, self.key);
        if let Some(advised) = self.advised
            && !spans(&sweep, advised)
        {
            let wider = Sweep::around(tuner, self.key, advised);
            let current = sweep.current;
            sweep
                .points
                .retain(|point| Some(point.value) == current || !spans(&wider, point.value));
            sweep.points.extend(wider.points);
            sweep.unknown_rows = sweep.unknown_rows.or(wider.unknown_rows);
            sweep.points.sort_by_key(|point| point.value);
            sweep.points.dedup_by_key(|point| point.value);
        }
        sweep
    }
}

fn spans(sweep: &Sweep, value: i64) -> bool {
    match (sweep.points.first(), sweep.points.last()) {
        (Some(first), Some(last)) => (first.value..=last.value).contains(&value),
        _ => false,
    }
}

pub struct Tuning {
    sweep: Background<Task<SweptSetting>, Sweep>,
    advice: Background<Task<Goal>, Result<Advice, NoPlan>>,
    jump: Background<Task<Jump>, Option<i64>>,
    pub waiting_jumps: VecDeque<Jump>,
    pub goal: Option<Goal>,
    /// No advice for this goal has been shown yet.
    is_goal_new: bool,
    /// The key that applies the advice came before the advice did.
    pub applies_when_ready: bool,
    pub pinned: Option<Pinned>,
}

impl Tuning {
    pub fn new(queue: &JobQueue) -> Self {
        Self {
            sweep: Background::new(queue, Priority::Low),
            advice: Background::new(queue, Priority::Low),
            jump: Background::new(queue, Priority::High),
            waiting_jumps: VecDeque::new(),
            goal: None,
            is_goal_new: false,
            applies_when_ready: false,
            pinned: None,
        }
    }

    /// The sweep of this setting, though perhaps from its earlier value, so that the chart does not blink.
    pub fn sweep(&self, choices: &Choices, key: Key) -> Option<&Sweep> {
        let sweep = self.sweep.latest()?;
        (sweep.reader == choices.reader && sweep.key == key).then_some(sweep)
    }

    pub fn advice(&self, choices: &Choices) -> Option<&Result<Advice, NoPlan>> {
        self.advice.latest_for(&Task::new(choices, self.goal?))
    }

    pub fn collect(&mut self) {
        self.sweep.collect();
        self.advice.collect();
        self.jump.collect();
    }

    pub fn set_goal(&mut self, goal: Option<Goal>) {
        self.goal = goal;
        self.is_goal_new = true;
        self.applies_when_ready = false;
    }

    /// Once for each goal: the setting that the advice changes, so that the chart can show where.
    pub fn take_key_of_new_advice(&mut self, choices: &Choices) -> Option<Key> {
        if !self.is_goal_new {
            return None;
        }
        let advice = self.advice(choices)?.as_ref().ok();
        let key = advice.and_then(|advice| Some(advice.changes.first()?.key));
        self.is_goal_new = false;
        key
    }

    /// `key` is `None` while no chart is in view.
    pub fn advance_sweep(&mut self, scene: &Scene, choices: &Choices, key: Option<Key>) {
        let Some(key) = key else {
            self.sweep.stop();
            return;
        };
        let swept = SweptSetting {
            key,
            advised: self.advised_value(choices, key),
        };
        start(
            &mut self.sweep,
            scene,
            Task::new(choices, swept),
            with_own_plan(scene, move |tuner| swept.run(tuner)),
        );
    }

    fn advised_value(&self, choices: &Choices, key: Key) -> Option<i64> {
        let advice = self.advice(choices)?.as_ref().ok()?;
        Some(
            advice
                .changes
                .iter()
                .find(|change| change.key == key)?
                .value,
        )
    }

    /// Applies the advice if that was asked for, and then returns what to tell the user.
    pub fn advance_advice(
        &mut self,
        scene: &Scene,
        choices: &mut Choices,
        is_visible: bool,
    ) -> Option<String> {
        let message = self.apply_advice(choices);
        match self.goal {
            Some(goal) if is_visible || self.applies_when_ready => {
                start(
                    &mut self.advice,
                    scene,
                    Task::new(choices, goal),
                    with_own_plan(scene, move |tuner| Advice::find(tuner, goal)),
                );
            }
            _ => self.advice.stop(),
        }
        message
    }

    fn apply_advice(&mut self, choices: &mut Choices) -> Option<String> {
        if !self.applies_when_ready {
            return None;
        }
        let message = match self.advice(choices)? {
            Ok(advice) => {
                choices.settings = advice.settings.clone();
                format!("Applied. {}", advice.sentence())
            }
            Err(failure) => failure.sentence(choices.reader),
        };
        self.applies_when_ready = false;
        Some(message)
    }

    /// Makes the next waiting jump once its value is found. Returns what to tell the user if there is no such value.
    pub fn advance_jumps(&mut self, scene: &Scene, choices: &mut Choices) -> Option<String> {
        while let Some(&jump) = self.waiting_jumps.front() {
            let Some(&found) = self.jump.latest_for(&Task::new(choices, jump)) else {
                let own = scene.clone();
                let work = move |cancel: &Cancel| {
                    next_change(&own.tuner(cancel), jump.key, jump.direction.is_up())
                };
                start(&mut self.jump, scene, Task::new(choices, jump), work);
                return None;
            };
            self.jump.stop();
            self.waiting_jumps.pop_front();
            if found.is_none() {
                self.waiting_jumps.clear();
                let side = if jump.direction.is_up() {
                    "higher"
                } else {
                    "lower"
                };
                let label = jump.key.label();
                let reader = choices.reader.name();
                return Some(format!("No {side} {label} changes the count of {reader}."));
            }
            choices.settings.set(jump.key, found);
        }
        None
    }
}

/// Nothing starts until the scene has the task's reader and settings.
fn start<T: PartialEq, V: Send + 'static>(
    background: &mut Background<Task<T>, V>,
    scene: &Scene,
    task: Task<T>,
    work: impl FnOnce(&Cancel) -> V + Send + 'static,
) {
    if scene.choices.reading() != task.reading {
        background.cancel();
        return;
    }
    background.want(scene.revision, task, work);
}

/// For a job that can outlast the scene. It plans the chosen reader again, and so keeps none of the scene's plans in
/// memory.
fn with_own_plan<V, W: FnOnce(&Tuner) -> V>(
    scene: &Scene,
    work: W,
) -> impl FnOnce(&Cancel) -> V + use<V, W> {
    let analyzer = scene.analyzer.clone();
    let Reading { reader, settings } = scene.choices.reading();
    move |cancel| {
        let now = analyzer.plan(reader, &settings, cancel);
        let tuner = Tuner::new(&analyzer.planner, reader, &settings, now.as_ref(), cancel);
        work(&tuner.counting(&analyzer.counter, None))
    }
}
