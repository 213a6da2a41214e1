//! The overlay that lists every setting with its value, its default and who set it.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;

use crate::spark::files::Listing;
use crate::spark::settings::{Home, Key, Reader, SetBy, Settings, ValueSource};
use crate::ui::tui::cursor::Cursor;
use crate::ui::tui::state::{Scene, all_keys, table_term, value_text};
use crate::ui::tui::theme::Theme;
use crate::ui::tui::widgets::{
    Content, ListRow, RowMark, TableColumn, WindowedTable, padded, put, split_bottom, wrapped,
};

const COLUMNS: [TableColumn; 5] = [
    TableColumn::text("setting").shrinking_to(23),
    TableColumn::text("value").shrinking_to(10),
    TableColumn::text("default"),
    TableColumn::text("set by"),
    TableColumn::path("key").shrinking_to(20).optional(1),
];
/// A blank line, the selected setting's key, and what it can do here.
const DETAIL_ROWS: usize = 3;
const LEAST_TABLE_ROWS: u16 = 3;

pub struct Props<'a> {
    pub reader: Reader,
    pub settings: &'a Settings,
    pub listing: &'a Listing,
    /// It tells which settings make a difference. `None` until the first scan is planned.
    pub scene: Option<&'a Scene>,
    pub selected: Key,
    pub theme: Theme,
}

pub fn draw(frame: &mut Frame, area: Rect, props: &Props, cursor: &mut Cursor) {
    let details = details(props, padded(area).width);
    let [list, bottom] = split_bottom(area, details.len().max(DETAIL_ROWS), LEAST_TABLE_ROWS);
    put(frame, padded(bottom), details);

    let keys = all_keys(props.reader, props.settings);
    cursor.at = keys
        .iter()
        .position(|&key| key == props.selected)
        .unwrap_or(0);
    let table = WindowedTable {
        columns: &COLUMNS,
        row_count: keys.len(),
        cursor,
        has_focus: true,
        theme: props.theme,
    };
    table.draw(frame, list, |index| row(props, keys[index]));
}

fn row(props: &Props, key: Key) -> ListRow {
    let mut unset = props.settings.clone();
    unset.set(key, None);
    let style = if why_no_effect(props, key).is_some() {
        props.theme.faint()
    } else {
        Style::new()
    };
    let label = if is_about_simulation(key) {
        format!("{} (simulated)", key.label())
    } else {
        key.label().to_owned()
    };
    let plan = props.scene.and_then(Scene::plan);
    let source = table_term(props.settings, plan, key).map(|term| term.source);
    let texts = [
        label,
        value_text(props.settings, props.listing, plan, key),
        value_text(&unset, props.listing, plan, key),
        who_set(props.settings, source, key).to_owned(),
        key.full_name(),
    ];
    let cells = texts.map(|text| Content::Text(text, style));
    ListRow::new(RowMark::selected_if(key == props.selected), cells.into())
}

/// These settings describe the simulated cluster. A listing's real nodes and racks are in the header.
fn is_about_simulation(key: Key) -> bool {
    matches!(key, Key::Nodes | Key::Racks | Key::Replication | Key::Seed)
}

fn who_set(settings: &Settings, source: Option<ValueSource>, key: Key) -> &'static str {
    let set_by = match source {
        Some(ValueSource::Table(_)) => return "the table",
        Some(ValueSource::Adaptive) => return "adaptive size",
        Some(ValueSource::Given(given)) => settings.set_by(given),
        Some(ValueSource::Default) | None => settings.set_by(key),
    };
    set_by.map_or("", SetBy::name)
}

fn details(props: &Props, width: u16) -> Vec<Line<'static>> {
    let key = props.selected;
    let name = key.full_name();
    let mut spelling = match key.spec().home {
        Home::Flag => name,
        Home::Hadoop | Home::Spark => format!("--conf {name}"),
        Home::ReadOption => format!("--option {name}"),
    };
    if let Some(property) = key.spec().table_property {
        spelling = format!("{spelling}, or the table's {property}");
    }
    let effect = match why_no_effect(props, key) {
        Some(why) => why,
        None if key.chooses_version() => {
            "It picks the table's version, and is fixed at launch.".to_owned()
        }
        None if key == Key::Nodes => {
            "It puts the files on a simulated cluster of this many nodes.".to_owned()
        }
        None => format!("It can change the partitions of {}.", props.reader.name()),
    };
    let mut lines = vec![Line::default()];
    lines.extend(wrapped(&spelling, width, props.theme.accent()));
    lines.extend(wrapped(&effect, width, Style::new()));
    lines
}

fn why_no_effect(props: &Props, key: Key) -> Option<String> {
    let reader = props.reader.name();
    if !props.settings.release_has(key) {
        let first = key.spec().first_version.name();
        return Some(format!("Spark has it from {first} on."));
    }
    if matches!(key, Key::SmallSize | Key::CompactSize) {
        return Some("It changes only what is said of small files.".to_owned());
    }
    let is_simulated = props.settings.on(props.listing).cluster().is_some();
    if is_about_simulation(key) && key != Key::Nodes && !is_simulated {
        return Some("It describes a simulated cluster, not these files. n starts one.".to_owned());
    }
    let has_no_effect = match props.scene {
        Some(scene) => scene.is_unaffected_by(key),
        None => !props.reader.uses(key),
    };
    if !has_no_effect {
        None
    } else if props.reader.uses(key) {
        Some(format!(
            "With these files and settings, it makes no difference to {reader}."
        ))
    } else {
        Some(format!("{reader} does not use it."))
    }
}
