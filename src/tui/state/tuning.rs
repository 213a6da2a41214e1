//! The sweep, the jumps, the advice and the pinned plan.

use std::collections::VecDeque;
use std::sync::mpsc::Sender;

use super::{Job, Request, Scene};
use crate::plan::{NoPlan, Stats};
use crate::settings::{Key, Reader, Settings};
use crate::tui::event::Event;
use crate::tune::{Advice, Goal, Sweep, advise, next_change};

pub struct Pinned {
    pub reader: Reader,
    pub settings: Settings,
    pub stats: Stats,
}

pub struct Tuning {
    pub sweep: Job<(Reader, Settings, Key), Sweep>,
    advice: Job<(Reader, Settings, Goal), Result<Advice, NoPlan>>,
    jump: Job<(Reader, Settings, Key, bool), Option<i64>>,
    /// The setting and the direction of each jump that is still to be made.
    pub jumps: VecDeque<(Key, bool)>,
    pub goal: Option<Goal>,
    /// The apply key came before the advice did.
    pub applies_when_ready: bool,
    pub pinned: Option<Pinned>,
}

impl Tuning {
    pub fn new(wake: &Sender<Event>) -> Self {
        let (sweep, advice, jump) = (Job::new(wake), Job::new(wake), Job::new(wake));
        Self {
            sweep,
            advice,
            jump,
            jumps: VecDeque::new(),
            goal: None,
            applies_when_ready: false,
            pinned: None,
        }
    }

    /// May change the request's settings. Returns a message for the user, if there is one.
    pub fn advance(
        &mut self,
        scene: &Scene,
        request: &mut Request,
        key: Key,
        is_visible: bool,
    ) -> Option<String> {
        self.sweep.collect();
        self.advice.collect();
        self.jump.collect();
        let message = self
            .make_jumps(scene, request)
            .or_else(|| self.apply(request));
        let (reader, settings) = (request.reader, &request.settings);
        let parts = || (scene.analyzer.clone(), settings.clone());
        if is_visible {
            let (analyzer, own) = parts();
            self.sweep.want(
                scene.revision,
                (reader, settings.clone(), key),
                move |cancel| Sweep::run(&analyzer.planner, reader, &own, key, cancel),
            );
        } else {
            self.sweep.stop();
        }
        match self.goal.filter(|_| is_visible || self.applies_when_ready) {
            Some(goal) => {
                let (analyzer, own) = parts();
                self.advice.want(
                    scene.revision,
                    (reader, settings.clone(), goal),
                    move |cancel| advise(&analyzer.planner, reader, &own, goal, cancel),
                );
            }
            None => self.advice.stop(),
        }
        message
    }

    pub fn advice(&self, request: &Request) -> Option<&Result<Advice, NoPlan>> {
        self.advice
            .latest_for(&(request.reader, request.settings.clone(), self.goal?))
    }

    fn apply(&mut self, request: &mut Request) -> Option<String> {
        let advice = self
            .advice(request)
            .filter(|_| self.applies_when_ready)?
            .clone();
        self.applies_when_ready = false;
        Some(advice.map_or_else(
            |failure| failure.sentence(request.reader),
            |advice| {
                request.settings = advice.settings.clone();
                format!("Applied. {}", advice.sentence())
            },
        ))
    }

    fn make_jumps(&mut self, scene: &Scene, request: &mut Request) -> Option<String> {
        while let Some(&(key, up)) = self.jumps.front() {
            let (reader, analyzer, settings) = (
                request.reader,
                scene.analyzer.clone(),
                request.settings.clone(),
            );
            let parameters = (reader, settings.clone(), key, up);
            let Some(&found) = self.jump.latest_for(&parameters) else {
                self.jump.want(scene.revision, parameters, move |cancel| {
                    next_change(&analyzer.planner, reader, &settings, key, up, cancel)
                });
                return None;
            };
            self.jump.stop();
            self.jumps.pop_front();
            if found.is_none() {
                self.jumps.clear();
                return Some(format!(
                    "No {} {} changes the count of {}.",
                    if up { "higher" } else { "lower" },
                    key.label(),
                    reader.name()
                ));
            }
            request.settings.set(key, found);
        }
        None
    }
}
