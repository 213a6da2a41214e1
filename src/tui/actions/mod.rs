//! What each event does to the state.

mod mouse;
mod prompt;

use crossterm::event::{Event as Input, KeyEvent, KeyEventKind, KeyModifiers};
use signal_hook::consts::{SIGCONT, SIGTSTP};
use strum::VariantArray;

use super::event::Event;
use super::keys::{self, Action, Motion};
use super::layout::Pane;
use super::state::{Overlay, Pinned, Question, State, row_keys};

use crate::settings::{DEFAULT_NODES, Key, Reader, Settings};
use crate::text::size;
use crate::tune::Language;

/// What only the event loop can do.
pub enum Effect {
    None,
    RequestSuspend,
    Suspend,
    Repaint,
    Fail(String),
    Quit(Option<i32>),
}

pub fn handle(state: &mut State, event: Event) -> Effect {
    match event {
        Event::Signal(SIGTSTP) => return Effect::Suspend,
        Event::Signal(SIGCONT) => return Effect::Repaint,
        Event::Signal(signal) => return Effect::Quit(Some(signal)),
        Event::Files(update) => {
            state.feed.receive(update);
            if let (None, Some(error)) = (&state.feed.analyzer, &state.feed.error) {
                return Effect::Fail(error.clone());
            }
        }
        Event::Input(Input::Key(key)) if key.kind != KeyEventKind::Release => {
            return press(state, key);
        }
        Event::Input(Input::Paste(text)) => prompt::paste(state, &text),
        Event::Input(Input::Mouse(event)) => mouse::handle(state, event),
        Event::Input(_) | Event::JobEnded => {}
    }
    Effect::None
}

fn press(state: &mut State, key: KeyEvent) -> Effect {
    let action = keys::action_for(key);
    let is_for_the_program = key.modifiers.contains(KeyModifiers::CONTROL)
        && matches!(
            action,
            Some(Action::Quit | Action::Suspend | Action::Repaint)
        );
    if state.view.prompt.is_some() && !is_for_the_program {
        prompt::press(state, key);
        return Effect::None;
    }
    state.view.message = None;
    action.map_or(Effect::None, |action| act(state, action))
}

fn act(state: &mut State, action: Action) -> Effect {
    let listing = state.feed.listing();
    let (view, request) = (&mut state.view, &mut state.request);
    let (key, settings) = (view.setting, &mut request.settings);
    match action {
        Action::Step { up } => settings.step(key, up, &listing),
        Action::SmallSize { up } => {
            settings.step(Key::SmallSize, up, &listing);
            view.say(format!(
                "A file below {} is small.",
                size(settings.on(&listing).small_size())
            ));
        }
        Action::Jump { up } => state.tuning.jumps.push_back((key, up)),
        Action::SelectSetting(by) => {
            view.setting = cycle(&row_keys(request.reader, settings), key, by)
        }
        Action::TypeValue => view.ask(Question::Value(key), String::new()),
        Action::Reset => settings.set(key, None),
        Action::ResetAll => Key::VARIANTS
            .iter()
            .for_each(|&key| settings.set(key, None)),
        Action::ToggleCluster => toggle_cluster(settings),
        Action::ToggleRecursion => settings.set_recursive(
            settings.get(request.reader.recursion_key()) != Some(1),
            crate::settings::SetBy::Tuning,
        ),
        Action::Reader(by) => {
            choose_reader(state, cycle(Reader::VARIANTS, state.request.reader, by))
        }
        Action::Focus(pane) => view.focus_on(pane),
        Action::NextPane(by) => view.focus_on(cycle(&Pane::ALL, view.focus, by)),
        Action::Move(motion) => go(state, motion),
        Action::Zoom => view.is_zoomed = !view.is_zoomed,
        Action::Filter => {
            view.focus_on(Pane::Files);
            view.ask(Question::Filter, request.filter.clone());
        }
        Action::Sort if view.focus == Pane::SmallFiles => {
            state.small_files.ranks_by_growth = !state.small_files.ranks_by_growth
        }
        Action::Sort => request.sort = request.sort.next(),
        Action::Window => view.say(format!(
            "The history covers {}.",
            state.small_files.next_window()
        )),
        Action::Records => {
            state.records.is_wanted =
                !state.records.is_wanted || request.reader != Reader::TextFile;
            view.focus_on(Pane::Partitions);
            if request.reader != Reader::TextFile {
                view.say("Lines are counted for textFile, which is now the reader.");
            }
            choose_reader(state, Reader::TextFile);
        }
        Action::Ask => view.ask(Question::Goal, String::new()),
        Action::Apply if state.tuning.goal.is_none() => {
            view.say("There is no advice yet: press a to ask for it.")
        }
        Action::Apply => state.tuning.applies_when_ready = true,
        Action::Pin => pin(state),
        Action::Snippet => {
            let shown = if let Some(Overlay::Snippet(language)) = view.overlay {
                Some(language)
            } else {
                None
            };
            view.show(Overlay::Snippet(
                shown.map_or(Language::PySpark, |language| {
                    cycle(&Language::ALL, language, 1)
                }),
            ));
        }
        Action::Freeze => state.feed.toggle_freeze(),
        Action::Help if view.overlay == Some(Overlay::Help) => view.overlay = None,
        Action::Help => view.show(Overlay::Help),
        Action::Back if view.overlay.is_some() => view.overlay = None,
        Action::Back if view.focus != view.home => view.focus_on(view.home),
        Action::Back if !request.filter.is_empty() => request.filter.clear(),
        Action::Back => view.is_zoomed = false,
        Action::Repaint => return Effect::Repaint,
        Action::Suspend => return Effect::RequestSuspend,
        Action::Quit => return Effect::Quit(None),
    }
    if !row_keys(state.request.reader, &state.request.settings).contains(&state.view.setting) {
        state.view.setting = state.request.reader.formula_keys()[0];
    }
    Effect::None
}

fn cycle<T: Copy + PartialEq>(all: &[T], current: T, by: isize) -> T {
    let place = all.iter().position(|&item| item == current).unwrap_or(0);
    all[(place as isize + by).rem_euclid(all.len() as isize) as usize]
}

fn go(state: &mut State, motion: Motion) {
    let (pane, view) = (state.view.focus, &mut state.view);
    match (pane, &state.scene) {
        _ if view.overlay.is_some() => view.overlay_scroll.go(motion, None),
        (Pane::Files | Pane::Chunks | Pane::Allocation | Pane::Partitions, Some(scene)) => {
            state.cursors.go(scene, pane, motion)
        }
        (Pane::Readers, _) => {
            let cursor = &mut view.scrolls[pane as usize];
            cursor.at = state.request.reader as usize;
            cursor.go(motion, Some(Reader::VARIANTS.len()));
            let reader = Reader::VARIANTS[cursor.at];
            choose_reader(state, reader);
        }
        _ => view.scrolls[pane as usize].go(motion, None),
    }
}

fn choose_reader(state: &mut State, reader: Reader) {
    state.request.reader = reader;
    if !reader.uses(state.view.setting)
        || !row_keys(reader, &state.request.settings).contains(&state.view.setting)
    {
        state.view.setting = reader.formula_keys()[0];
    }
}

fn toggle_cluster(settings: &mut Settings) {
    let turns_on = settings.get(Key::Nodes).is_none();
    settings.set(Key::Nodes, turns_on.then_some(DEFAULT_NODES));
    settings.set(
        Key::Racks,
        turns_on.then(|| settings.get(Key::Racks).unwrap_or(2)),
    );
}

fn pin(state: &mut State) {
    if state.tuning.pinned.take().is_some() {
        return state.view.say("Unpinned.");
    }
    match state
        .scene
        .as_ref()
        .and_then(|scene| Some((&scene.request, scene.outcome().planned()?)))
    {
        Some((request, planned)) => {
            state.tuning.pinned = Some(Pinned {
                reader: request.reader,
                settings: request.settings.clone(),
                stats: planned.stats,
            });
            state.view.focus_on(Pane::Tune);
        }
        None => state.view.say("There is no plan to pin."),
    }
}
