//! Screens as one SVG that shows them in turn. It needs no script, so GitHub plays it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use vt100::Screen;

use super::frame::{self, BACKGROUND, CELL_HEIGHT, CELL_WIDTH, Element, Ink};

const SECONDS_A_SCREEN: usize = 5;

/// What several screens share is written once, which keeps the file small.
pub fn svg(screens: &[Screen], still: usize) -> String {
    let mut shown_on: BTreeMap<Element, Vec<bool>> = BTreeMap::new();
    for (index, screen) in screens.iter().enumerate() {
        for element in frame::elements(screen) {
            let shown = shown_on.entry(element);
            shown.or_insert_with(|| vec![false; screens.len()])[index] = true;
        }
    }
    let mut layers: BTreeMap<Layer, BTreeSet<Element>> = BTreeMap::new();
    for (element, shown) in shown_on {
        let layer = Layer {
            is_in_front: element.is_in_front,
            shown,
        };
        layers.entry(layer).or_default().insert(element);
    }

    let (rows, columns) = screens[0].size();
    let width = CELL_WIDTH * usize::from(columns.get() + 2);
    let height = CELL_HEIGHT * usize::from(rows.get() + 1);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" \
         height=\"{height}\" font-family=\"DejaVu Sans Mono,Menlo,Consolas,monospace\" font-size=\"13.25\">\n\
         <rect width=\"100%\" height=\"100%\" rx=\"8\" fill=\"{BACKGROUND}\"/>\n"
    );
    for (layer, elements) in layers {
        writeln!(svg, "{}{}</g>", layer.opening(still), painted(elements)).unwrap();
    }
    svg + "</svg>\n"
}

/// Elements that come and go together. Those in front sort last, and so are painted last.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Layer {
    is_in_front: bool,
    /// For each screen.
    shown: Vec<bool>,
}

impl Layer {
    fn opening(&self, still: usize) -> String {
        if !self.shown.contains(&false) {
            return "<g>".to_owned();
        }
        let opacity = |&is_shown: &bool| if is_shown { "1" } else { "0" };
        let values: Vec<&str> = self.shown.iter().map(opacity).collect();
        format!(
            "<g opacity=\"{}\"><animate attributeName=\"opacity\" values=\"{}\" calcMode=\"discrete\" dur=\"{}s\" \
             repeatCount=\"indefinite\"/>",
            values[still],
            values.join(";"),
            SECONDS_A_SCREEN * values.len()
        )
    }
}

fn painted(elements: BTreeSet<Element>) -> String {
    let mut by_ink: BTreeMap<Ink, String> = BTreeMap::new();
    for element in elements {
        by_ink
            .entry(element.ink)
            .or_default()
            .push_str(&element.markup);
    }
    let tag = |(ink, markup)| match ink {
        Ink::Shape(fill) => format!("<path fill=\"{fill}\" d=\"{markup}\"/>"),
        Ink::Text(fill) => format!("<text fill=\"{fill}\">{markup}</text>"),
        Ink::BoldText(fill) => {
            format!("<text fill=\"{fill}\" font-weight=\"bold\">{markup}</text>")
        }
    };
    by_ink.into_iter().map(tag).collect()
}
