//! What each key's action does.

use std::time::Instant;

use strum::VariantArray;

use super::moving::go;
use crate::answer::tune::Language;
use crate::input::rows::CountMode;
use crate::spark::settings::{DEFAULT_NODES, Key, Reader, SetBy, Settings, Unit};
use crate::spark::sql::Clause;
use crate::support::text::size;
use crate::ui::tui::action::{Action, Direction};
use crate::ui::tui::cursor::Motion;
use crate::ui::tui::layout::Pane;
use crate::ui::tui::state::{
    Explorer, Jump, Overlay, Pinned, Playback, Prompt, PromptFor, Scene, Sort, View, table_term,
};

/// How many racks the key for a simulated cluster gives it. With one, the pass over the racks would show nothing.
const SIMULATED_RACKS: i64 = 2;

/// What only the event loop can do.
pub enum LoopCommand {
    /// Ctrl-Z was pressed, and the signal that it stands for is still to be sent.
    RequestSuspend,
    Suspend,
    Repaint,
    PickScan,
    LeaveDataset,
    Fail(String),
    Quit {
        signal: Option<u8>,
    },
}

pub fn perform(explorer: &mut Explorer, action: Action) -> Option<LoopCommand> {
    let view = &mut explorer.view;
    let choices = &mut explorer.choices;
    let key = view.setting;
    match action {
        Action::Adjust(direction) => {
            adjust(explorer, key, direction);
            explorer.view.awaits_adjusted_plan = explorer.is_stale();
        }
        Action::AdjustSmallSize(direction) => adjust_small_size(explorer, direction),
        Action::Jump(direction) => explorer
            .tuning
            .waiting_jumps
            .push_back(Jump { key, direction }),
        Action::SelectSetting(direction) => {
            explorer.view.setting = direction.neighbour(&explorer.header_keys(), key);
        }
        Action::Enter => enter(explorer),
        Action::Reset if key.chooses_version() => say_is_fixed(view, key),
        Action::Reset => choices.settings.set(key, None),
        Action::ResetAll => reset_all(&mut choices.settings),
        Action::AllSettings => view.toggle(Overlay::AllSettings),
        Action::ToggleCluster => toggle_cluster(&mut choices.settings),
        Action::ToggleRecursion => {
            let is_on = choices.settings.get(choices.reader.recursion_key()) == Some(1);
            choices.settings.set_recursive(!is_on, SetBy::Tuning);
        }
        Action::ChooseReader(direction) => choose_reader(explorer, direction),
        Action::Focus(pane) => view.focus_on(pane),
        Action::FocusNeighbour(direction) => {
            view.focus_on(direction.neighbour(Pane::VARIANTS, view.focus));
        }
        Action::Move(motion) => go(explorer, motion),
        Action::Play => play_or_pause(explorer),
        Action::ToggleLog => {
            view.shows_log = !view.shows_log;
            view.focus_on(Pane::Allocation);
        }
        Action::Zoom => view.is_zoomed = !view.is_zoomed,
        Action::Filter => {
            view.focus_on(Pane::Files);
            view.prompt = Some(Prompt::new(PromptFor::Filter, &choices.list.filter));
        }
        Action::Sort if view.focus == Pane::SmallFiles => {
            explorer.small_files.ranks_by_growth = !explorer.small_files.ranks_by_growth;
        }
        Action::Sort => {
            choices.list.sort = Direction::Next.neighbour(Sort::VARIANTS, choices.list.sort);
        }
        Action::NextTimeSpan => {
            let span = explorer.history.choose_next_span();
            view.say(format!("The history covers {}.", span.name()));
        }
        Action::CountRows => toggle_counting(explorer),
        Action::EditClause => {
            let text = choices.settings.clause.as_deref().map_or("", Clause::text);
            view.prompt = Some(Prompt::new(PromptFor::Clause, text));
        }
        Action::ForecastWrite => {
            let keys = choices.settings.partition_by.as_ref();
            let text = keys.map(ToString::to_string).unwrap_or_default();
            view.prompt = Some(Prompt::new(PromptFor::WriteKeys, &text));
        }
        Action::AskForGoal => view.prompt = Some(Prompt::new(PromptFor::Goal, "")),
        Action::ApplyAdvice if explorer.tuning.goal.is_none() => {
            view.say("There is no advice yet: press a to ask for it.");
        }
        Action::ApplyAdvice => explorer.tuning.applies_when_ready = true,
        Action::Pin => pin_or_unpin(explorer),
        Action::Snippet => show_next_snippet(explorer),
        Action::RealTasks | Action::PickScan if explorer.scan.is_none() => {
            view.say("To see a job's scans and real tasks, start with --event-log LOG.");
        }
        Action::RealTasks => view.toggle(Overlay::RealTasks),
        Action::PickScan => return Some(LoopCommand::PickScan),
        Action::Freeze => explorer.feed.set_frozen(!explorer.feed.is_frozen),
        Action::Help => view.toggle(Overlay::Help),
        Action::Back => return go_back(explorer),
        Action::Repaint => return Some(LoopCommand::Repaint),
        Action::Suspend => return Some(LoopCommand::RequestSuspend),
        Action::Quit => return Some(LoopCommand::Quit { signal: None }),
    }
    None
}

/// The files come either from a table's log or from a listing, and each serves only its own readers.
fn choose_reader(explorer: &mut Explorer, direction: Direction) {
    let current = explorer.choices.reader;
    if explorer.feed.listing().info.catalog_table.is_some() {
        explorer.choices.reader_follows_files = true;
        let message = "The table decides its reader. For another, start with its folder as PATH.";
        explorer.view.say(message.to_owned());
        return;
    }
    if let Some(table) = &explorer.feed.listing().info.table
        && let Some(own) = Reader::of_table(table.snapshot.format())
    {
        if current == own {
            let name = own.name();
            let message = format!("Only {name} goes by the log. For another, start with --api.");
            explorer.view.say(message);
        } else {
            explorer.choose_reader(own);
        }
        return;
    }
    explorer.choose_reader(direction.neighbour(Reader::OF_FILES, current));
}

/// The log is read once, for the version that these options pick.
fn say_is_fixed(view: &mut View, key: Key) {
    view.say(format!(
        "{} is fixed at launch: give it with --option.",
        key.label()
    ));
}

fn adjust(explorer: &mut Explorer, key: Key, direction: Direction) {
    if key.chooses_version() {
        say_is_fixed(&mut explorer.view, key);
        return;
    }
    if key.spec().unit == Unit::Text {
        explorer
            .view
            .say(format!("{} is text: press Enter to type it.", key.label()));
        return;
    }
    let listing = explorer.feed.listing();
    let settings = &mut explorer.choices.settings;
    let plan = explorer.scene.as_ref().and_then(Scene::plan);
    // The step starts from the value on screen, which the table or its adaptive size may have set.
    if let Some(term) = table_term(settings, plan, key) {
        settings.set(key, Some(term.value));
    }
    settings.step(key, direction.is_up(), &listing);
}

fn adjust_small_size(explorer: &mut Explorer, direction: Direction) {
    adjust(explorer, Key::SmallSize, direction);
    let small_size = explorer
        .choices
        .settings
        .on(&explorer.feed.listing())
        .small_size();
    explorer
        .view
        .say(format!("A file below {} is small.", size(small_size)));
}

fn enter(explorer: &mut Explorer) {
    let view = &mut explorer.view;
    let scene = explorer.scene.as_ref();
    let is_on_fold = scene.is_some_and(|scene| explorer.cursors.is_on_fold(scene));
    match (view.overlay, view.focus) {
        (None, Pane::Allocation) if view.shows_log => view.shows_log = false,
        (None, Pane::Files) if is_on_fold => {
            explorer.choices.list.is_unfolded = !explorer.choices.list.is_unfolded;
        }
        _ if view.setting.chooses_version() => say_is_fixed(view, view.setting),
        _ => view.prompt = Some(Prompt::new(PromptFor::Value(view.setting), "")),
    }
}

fn reset_all(settings: &mut Settings) {
    for &key in Key::VARIANTS {
        if !key.chooses_version() {
            settings.set(key, None);
        }
    }
}

fn toggle_cluster(settings: &mut Settings) {
    if settings.get(Key::Nodes).is_some() {
        settings.set(Key::Nodes, None);
        settings.set(Key::Racks, None);
    } else {
        let racks = settings.get(Key::Racks).unwrap_or(SIMULATED_RACKS);
        settings.set(Key::Nodes, Some(DEFAULT_NODES));
        settings.set(Key::Racks, Some(racks));
    }
}

/// At the last step, it plays from the start.
fn play_or_pause(explorer: &mut Explorer) {
    if explorer.playback.take().is_some() {
        return;
    }
    let Some(scene) = &explorer.scene else { return };
    explorer.view.focus_on(Pane::Allocation);
    let motion = if explorer.cursors.steps_taken < scene.step_count() {
        Motion::Lines(1)
    } else {
        Motion::First
    };
    explorer.cursors.move_in_picture(scene, motion);
    explorer.playback = Some(Playback::new(scene.step_count(), Instant::now()));
}

fn toggle_counting(explorer: &mut Explorer) {
    explorer.view.focus_on(Pane::Partitions);
    let reader = explorer.choices.reader;
    let counter = explorer.feed.counter();
    let needed = CountMode::needed_for(reader);
    if let Err(why) = counter.contents.check_can_count(reader, needed) {
        explorer.view.say(format!("Rows are unknown: {why}."));
        return;
    }
    let limit = &counter.contents.footer_limit;
    let count_mode = if counter.count_mode < needed {
        needed
    } else if reader.records().are_columnar() && limit.holds_back() {
        limit.lift();
        counter.count_mode
    } else if needed == CountMode::Everything {
        CountMode::Footers
    } else {
        CountMode::Nothing
    };
    explorer.feed.set_count_mode(count_mode);
}

fn pin_or_unpin(explorer: &mut Explorer) {
    if explorer.tuning.pinned.take().is_some() {
        explorer.view.say("Unpinned.");
    } else if let Some(scene) = &explorer.scene
        && let Some(summary) = scene.result().summary()
    {
        explorer.tuning.pinned = Some(Pinned::of(scene.choices.reading(), summary));
        explorer.view.focus_on(Pane::Tune);
    } else {
        explorer.view.say("There is no plan to pin.");
    }
}

fn show_next_snippet(explorer: &mut Explorer) {
    let view = &mut explorer.view;
    if view.focus == Pane::SmallFiles {
        view.toggle(Overlay::CompactionCode);
        return;
    }
    let call = explorer.scene.as_ref().and_then(Scene::spark_call);
    let languages = call.map_or(vec![Language::PySpark], |call| call.languages());
    let language = match view.overlay {
        Some(Overlay::Snippet(shown)) => Direction::Next.neighbour(&languages, shown),
        _ => Language::PySpark,
    };
    view.open(Overlay::Snippet(language));
}

/// Undoes one thing at a time, the topmost first.
fn go_back(explorer: &mut Explorer) -> Option<LoopCommand> {
    let view = &mut explorer.view;
    let filter = &mut explorer.choices.list.filter;
    if view.overlay.is_some() {
        view.overlay = None;
    } else if explorer.playback.is_some() {
        explorer.playback = None;
    } else if view.focus != view.home {
        view.focus_on(view.home);
    } else if !filter.is_empty() {
        filter.clear();
    } else if view.is_zoomed {
        view.is_zoomed = false;
    } else if explorer.scan.is_some() {
        return Some(LoopCommand::PickScan);
    } else if explorer.is_in_lake {
        return Some(LoopCommand::LeaveDataset);
    }
    None
}
