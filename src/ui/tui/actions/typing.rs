//! Typing a value, a filter, a where clause, a write's keys or a goal.

use std::sync::Arc;

use crossterm::event::{KeyCode, KeyEvent};

use crate::answer::tune::Goal;
use crate::spark::settings::{Key, SetBy, Settings, Unit, WriteKeys};
use crate::spark::sql::Clause;
use crate::ui::tui::layout::Pane;
use crate::ui::tui::state::{Explorer, Overlay, PromptFor};

pub fn press(explorer: &mut Explorer, key: KeyEvent) {
    let Some(prompt) = &mut explorer.view.prompt else {
        return;
    };
    match key.code {
        KeyCode::Enter => submit(explorer),
        KeyCode::Esc => {
            prompt.editor.reset();
            filter_as_typed(explorer);
            explorer.view.prompt = None;
        }
        _ => {
            prompt.press(key);
            filter_as_typed(explorer);
        }
    }
}

pub fn paste(explorer: &mut Explorer, text: &str) {
    if let Some(prompt) = &mut explorer.view.prompt {
        prompt.paste(text);
        filter_as_typed(explorer);
    }
}

fn filter_as_typed(explorer: &mut Explorer) {
    if let Some(prompt) = &explorer.view.prompt
        && prompt.purpose == PromptFor::Filter
    {
        explorer.choices.list.filter = prompt.editor.value().to_owned();
    }
}

/// An answer that cannot be taken keeps the prompt open, with the reason.
fn submit(explorer: &mut Explorer) {
    let Some(mut prompt) = explorer.view.prompt.take() else {
        return;
    };
    let answer = prompt.editor.value().trim();
    let taken = match prompt.purpose {
        PromptFor::Filter => Ok(()),
        PromptFor::Value(key) => set_value(&mut explorer.choices.settings, key, answer),
        PromptFor::Clause => set_clause(&mut explorer.choices.settings, answer),
        PromptFor::WriteKeys => set_write_keys(explorer, answer),
        PromptFor::Goal => set_goal(explorer, answer),
    };
    if let Err(error) = taken {
        prompt.error = Some(error);
        explorer.view.prompt = Some(prompt);
    }
}

/// An empty answer resets the setting.
fn set_value(settings: &mut Settings, key: Key, answer: &str) -> Result<(), String> {
    if answer.is_empty() {
        settings.set(key, None);
    } else if key.spec().unit == Unit::Text {
        settings.set_text(key, answer, SetBy::Tuning);
    } else {
        settings.set(key, Some(key.parse(answer)?));
    }
    Ok(())
}

/// An empty answer drops the clause.
fn set_clause(settings: &mut Settings, answer: &str) -> Result<(), String> {
    if answer.is_empty() {
        settings.clause = None;
        return Ok(());
    }
    let clause = Clause::parse(answer).map_err(|why| format!("Cannot read the clause: {why}."))?;
    settings.clause = Some(Arc::new(clause));
    Ok(())
}

/// An empty answer drops the forecast.
fn set_write_keys(explorer: &mut Explorer, answer: &str) -> Result<(), String> {
    if answer.is_empty() {
        explorer.choices.settings.partition_by = None;
        explorer.view.overlay = None;
        return Ok(());
    }
    let keys = WriteKeys::parse(answer).map_err(|why| format!("Cannot read the keys: {why}."))?;
    explorer.choices.settings.partition_by = Some(Arc::new(keys));
    explorer.view.open(Overlay::WriteForecast);
    Ok(())
}

/// An empty answer drops the goal.
fn set_goal(explorer: &mut Explorer, answer: &str) -> Result<(), String> {
    let goal = if answer.is_empty() {
        None
    } else {
        Some(Goal::parse(answer)?)
    };
    explorer.tuning.set_goal(goal);
    explorer.view.focus_on(Pane::Tune);
    Ok(())
}
