//! One screen as words and shapes. Lines and bars are shapes, so that they join whatever font the viewer has.

use vt100::{Cell, Color, Screen};

pub const CELL_WIDTH: usize = 8;
pub const CELL_HEIGHT: usize = 17;
pub const BACKGROUND: &str = "#15181e";
const FOREGROUND: &str = "#dcdfe4";
const BASELINE: usize = 13;
/// A bar leaves this much of its row empty, above and below.
const BAR_MARGIN: usize = 1;

/// How an element is painted, and in which colour.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Ink {
    Shape(String),
    Text(String),
    BoldText(String),
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Element {
    pub ink: Ink,
    /// Path data, or a `tspan`.
    pub markup: String,
    /// It lies on the ground of reversed text.
    pub is_in_front: bool,
}

#[derive(Clone, Copy)]
struct Glyph {
    symbol: char,
    x: usize,
    y: usize,
}

pub fn elements(screen: &Screen) -> Vec<Element> {
    let (rows, columns) = screen.size();
    let mut elements = vec![];
    for row in 0..rows.get() {
        let cell = |column| screen.cell(row, column).unwrap();
        let glyph = |&column: &u16| Glyph {
            symbol: cell(column).contents().chars().next().unwrap_or(' '),
            x: CELL_WIDTH * usize::from(column + 1),
            y: CELL_HEIGHT * usize::from(row) + CELL_HEIGHT / 2,
        };
        let all: Vec<u16> = (0..columns.get()).collect();
        for run in all.chunk_by(|&left, &right| look_alike(cell(left), cell(right))) {
            let glyphs: Vec<Glyph> = run.iter().map(glyph).collect();
            elements.extend(of_run(&glyphs, cell(run[0])));
        }
    }
    elements
}

fn look_alike(left: &Cell, right: &Cell) -> bool {
    left.fgcolor() == right.fgcolor()
        && left.bold() == right.bold()
        && left.inverse() == right.inverse()
}

fn colour(cell: &Cell) -> String {
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    match cell.fgcolor() {
        Color::Idx(index @ 16..232) => format!(
            "#{:02x}{:02x}{:02x}",
            level((index - 16) / 36),
            level((index - 16) / 6 % 6),
            level((index - 16) % 6)
        ),
        Color::Idx(index @ 232..) => format!("#{0:02x}{0:02x}{0:02x}", 8 + 10 * (index - 232)),
        _ => FOREGROUND.to_owned(),
    }
}

/// Neighbouring glyphs that all look like `style`.
fn of_run(glyphs: &[Glyph], style: &Cell) -> Vec<Element> {
    let mut elements = vec![];
    let fill = if style.inverse() {
        BACKGROUND.to_owned()
    } else {
        colour(style)
    };
    if style.inverse() {
        elements.push(Element {
            ink: Ink::Shape(colour(style)),
            markup: bar(glyphs[0], CELL_WIDTH * glyphs.len()),
            is_in_front: false,
        });
    }
    for group in glyphs.chunk_by(belong_together) {
        let (ink, markup) = match shape(group[0], group.len()) {
            Some(path) => (Ink::Shape(fill.clone()), path),
            None if group[0].symbol == ' ' => continue,
            None if style.bold() => (Ink::BoldText(fill.clone()), word(group)),
            None => (Ink::Text(fill.clone()), word(group)),
        };
        elements.push(Element {
            ink,
            markup,
            is_in_front: style.inverse(),
        });
    }
    elements
}

/// The letters of one word, or the glyphs of one line or bar.
fn belong_together(left: &Glyph, right: &Glyph) -> bool {
    let is_letter = |glyph: &Glyph| glyph.symbol != ' ' && shape(*glyph, 1).is_none();
    let is_one_line = left.symbol == right.symbol && "─━═█".contains(left.symbol);
    is_one_line || (is_letter(left) && is_letter(right))
}

/// Each word is placed, since viewers differ in the width of a font and in placing single letters.
fn word(letters: &[Glyph]) -> String {
    let text: String = letters.iter().map(|letter| letter.symbol).collect();
    format!(
        "<tspan x=\"{}\" y=\"{}\">{}</tspan>",
        letters[0].x,
        letters[0].y + BASELINE,
        text.replace('&', "&amp;").replace('<', "&lt;")
    )
}

fn rectangle(x: usize, y: usize, width: usize, height: usize) -> String {
    format!("M{x} {y}h{width}v{height}h-{width}z")
}

fn bar(start: Glyph, width: usize) -> String {
    rectangle(
        start.x,
        start.y + BAR_MARGIN,
        width,
        CELL_HEIGHT - 2 * BAR_MARGIN,
    )
}

/// The outline of a glyph, repeated `count` times. `None` for a letter.
fn shape(glyph: Glyph, count: usize) -> Option<String> {
    let Glyph { symbol, x, y } = glyph;
    let width = CELL_WIDTH * count;
    if let Some(eighths) = "▏▎▍▌▋▊▉█".chars().position(|bar| bar == symbol) {
        return Some(bar(glyph, (eighths + 1) * count));
    }
    match symbol {
        '═' => Some(rectangle(x, y + 6, width, 1) + &rectangle(x, y + 10, width, 1)),
        '┆' => Some(
            [1, 7, 13]
                .map(|down| rectangle(x + 4, y + down, 1, 3))
                .concat(),
        ),
        '─' => Some(rectangle(x, y + CELL_HEIGHT / 2, width, 1)),
        '━' => Some(rectangle(x, y + CELL_HEIGHT / 2, width, 2)),
        _ => junction(glyph),
    }
}

/// A part of a border, made of arms that run from the middle of the cell.
fn junction(Glyph { symbol, x, y }: Glyph) -> Option<String> {
    let weight = if "┃┏┓┗┛".contains(symbol) {
        2
    } else {
        1
    };
    let middle_x = x + CELL_WIDTH / 2;
    let middle_y = y + CELL_HEIGHT / 2;
    let left = rectangle(x, middle_y, CELL_WIDTH / 2 + weight, weight);
    let right = rectangle(middle_x, middle_y, CELL_WIDTH / 2, weight);
    let up = rectangle(middle_x, y, weight, CELL_HEIGHT / 2 + weight);
    let down = rectangle(middle_x, middle_y, weight, CELL_HEIGHT.div_ceil(2));
    match symbol {
        '│' | '┃' => Some(rectangle(middle_x, y, weight, CELL_HEIGHT)),
        '┌' | '┏' => Some(right + &down),
        '┐' | '┓' => Some(left + &down),
        '└' | '┗' => Some(right + &up),
        '┘' | '┛' => Some(left + &up),
        _ => None,
    }
}
