//! Hands each event to whatever takes it.

use crossterm::event::{Event as TerminalEvent, KeyEvent, KeyEventKind, KeyModifiers};

use super::perform::{LoopCommand, perform};
use super::{moving, typing};
use crate::input::Update;
use crate::support::platform::Signal;
use crate::ui::tui::action::Action;
use crate::ui::tui::event::Event;
use crate::ui::tui::keys::action_for;
use crate::ui::tui::state::Explorer;

pub fn handle(explorer: &mut Explorer, event: Event) -> Option<LoopCommand> {
    match event {
        Event::Signal(signal) => Some(on_signal(signal)),
        Event::Files(update) => receive_files(explorer, update),
        Event::Input(TerminalEvent::Key(key)) if key.kind != KeyEventKind::Release => {
            press(explorer, key)
        }
        Event::Input(TerminalEvent::Paste(text)) => {
            typing::paste(explorer, &text);
            None
        }
        Event::Input(TerminalEvent::Mouse(event)) => {
            moving::handle_mouse(explorer, event);
            None
        }
        Event::Input(_) | Event::WorkEnded => None,
    }
}

pub fn on_signal(signal: Signal) -> LoopCommand {
    match signal {
        Signal::Suspend => LoopCommand::Suspend,
        Signal::Continue => LoopCommand::Repaint,
        Signal::End(signal) => LoopCommand::Quit {
            signal: Some(signal),
        },
    }
}

/// An error ends the program only if there are no earlier files to show.
fn receive_files(explorer: &mut Explorer, update: Update) -> Option<LoopCommand> {
    explorer.feed.receive(update);
    if explorer.feed.analyzer.is_some() {
        return None;
    }
    explorer.feed.error.clone().map(LoopCommand::Fail)
}

fn press(explorer: &mut Explorer, key: KeyEvent) -> Option<LoopCommand> {
    let action = action_for(key);
    let works_in_a_prompt = key.modifiers.contains(KeyModifiers::CONTROL)
        && matches!(
            action,
            Some(Action::Quit | Action::Suspend | Action::Repaint)
        );
    if explorer.view.prompt.is_some() && !works_in_a_prompt {
        typing::press(explorer, key);
        return None;
    }
    explorer.view.message = None;
    perform(explorer, action?)
}
