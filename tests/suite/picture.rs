//! The README's picture is the real program's screen. `UPDATE_PICTURE=1 cargo test picture` draws it again.

use std::fmt::Write;

use vt100::{Cell, Color};

const COLUMNS: u16 = 124;
const ROWS: u16 = 36;
const CELL: (usize, usize) = (8, 17);
const BACKGROUND: &str = "#15181e";

#[test]
fn the_picture_is_current() {
    let mut terminal = crate::support::terminal::Terminal::explore(
        &std::env::temp_dir(),
        "--demo --cores 2 --min-partitions 4 --api wholeTextFiles --theme dark",
        COLUMNS,
        ROWS,
    );
    terminal.sees("Asked for 4").settled();
    let (drawn, path) = (
        svg(&terminal.screen()),
        crate::project_file("assets/explorer.svg"),
    );
    if std::env::var_os("UPDATE_PICTURE").is_some() {
        std::fs::write(&path, &drawn).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == drawn,
        "the screen has changed: run UPDATE_PICTURE=1 cargo test picture"
    );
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
        _ => "#dcdfe4".to_owned(),
    }
}

/// Lines and bars are drawn as shapes, so that they join whatever font the viewer has.
fn shape(glyph: char, x: usize, y: usize) -> Option<String> {
    let (width, height) = CELL;
    let block = |dx: usize, dy: usize, width: usize, height: usize| {
        format!("M{} {}h{width}v{height}h-{width}z", x + dx, y + dy)
    };
    if let Some(eighths) = "▏▎▍▌▋▊▉█".chars().position(|bar| bar == glyph) {
        return Some(block(0, 2, eighths + 1, height - 4));
    }
    let arms = ["lr", "ud", "rd", "ld", "ru", "lu", "udr", "udl"];
    let (index, weight) = [("─│┌┐└┘├┤", 1), ("━┃┏┓┗┛", 2)]
        .iter()
        .find_map(|(set, weight)| Some((set.chars().position(|line| line == glyph)?, *weight)))?;
    let arm = |direction| match direction {
        'l' => block(0, height / 2, width / 2 + weight, weight),
        'r' => block(width / 2, height / 2, width / 2, weight),
        'u' => block(width / 2, 0, weight, height / 2 + weight),
        _ => block(width / 2, height / 2, weight, height.div_ceil(2)),
    };
    Some(arms[index].chars().map(arm).collect())
}

fn svg(screen: &vt100::Screen) -> String {
    let (width, height) = (
        CELL.0 * usize::from(COLUMNS + 2),
        CELL.1 * usize::from(ROWS + 1),
    );
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" height=\"{height}\" \
         font-family=\"DejaVu Sans Mono,Menlo,Consolas,monospace\" font-size=\"13.25\">\n<rect width=\"100%\" height=\"100%\" rx=\"8\" fill=\"{BACKGROUND}\"/>\n"
    );
    for row in 0..ROWS {
        let cells: Vec<(usize, &Cell)> = (0..COLUMNS)
            .map(|column| {
                (
                    CELL.0 * usize::from(column + 1),
                    screen.cell(row, column).unwrap(),
                )
            })
            .collect();
        let y = CELL.1 * usize::from(row) + CELL.1 / 2;
        for run in cells.chunk_by(|(_, a), (_, b)| {
            (a.fgcolor(), a.bold(), a.inverse()) == (b.fgcolor(), b.bold(), b.inverse())
        }) {
            let ((start, style), mut fill) = (run[0], colour(run[0].1));
            if style.inverse() {
                write!(
                    svg,
                    "<rect x=\"{start}\" y=\"{y}\" width=\"{}\" height=\"{}\" fill=\"{fill}\"/>",
                    CELL.0 * run.len(),
                    CELL.1
                )
                .unwrap();
                fill = BACKGROUND.to_owned();
            }
            let glyphs = run
                .iter()
                .filter_map(|(x, cell)| Some((*x, cell.contents().chars().find(|&c| c != ' ')?)));
            let (shapes, letters): (Vec<_>, Vec<_>) =
                glyphs.partition(|&(x, glyph)| shape(glyph, x, y).is_some());
            let path: String = shapes
                .into_iter()
                .filter_map(|(x, glyph)| shape(glyph, x, y))
                .collect();
            // Each word is placed, since viewers differ in the width of a font and in placing single letters.
            let word = |word: &[(usize, char)]| {
                let text: String = word.iter().map(|&(_, letter)| letter).collect();
                format!(
                    "<tspan x=\"{}\">{}</tspan>",
                    word[0].0,
                    text.replace('&', "&amp;").replace('<', "&lt;")
                )
            };
            let text: String = letters
                .chunk_by(|a, b| a.0 + CELL.0 == b.0)
                .map(word)
                .collect();
            if !path.is_empty() {
                write!(svg, "<path fill=\"{fill}\" d=\"{path}\"/>").unwrap();
            }
            if !text.is_empty() {
                let weight = if style.bold() {
                    " font-weight=\"bold\""
                } else {
                    ""
                };
                write!(
                    svg,
                    "<text y=\"{}\" fill=\"{fill}\"{weight}>{text}</text>",
                    y + 13
                )
                .unwrap();
            }
        }
        svg.push('\n');
    }
    svg + "</svg>\n"
}
