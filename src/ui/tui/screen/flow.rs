//! Lays short phrases out in lines, as words are, and notes where each clickable one lands.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::ui::tui::state::{ClickArea, Clickable};

/// Text that is never broken over two lines.
pub struct Phrase {
    /// The blanks before it, unless it starts a line.
    pub gap: usize,
    pub text: Span<'static>,
    pub on_click: Option<Clickable>,
}

impl Phrase {
    pub fn new(gap: usize, text: Span<'static>) -> Self {
        Self {
            gap,
            text,
            on_click: None,
        }
    }

    pub fn clickable(mut self, meaning: Clickable) -> Self {
        self.on_click = Some(meaning);
        self
    }
}

/// Lines from the top of the screen down.
#[derive(Default)]
pub struct Flow {
    pub lines: Vec<Line<'static>>,
    pub click_areas: Vec<ClickArea>,
}

impl Flow {
    /// How many lines the phrases would take.
    pub fn height_of(phrases: &[Phrase], width: usize) -> usize {
        let mut flow = Self::default();
        flow.add(phrases, width);
        flow.lines.len()
    }

    /// Starts a new line, and as many more as the phrases need. Each line begins with a blank.
    pub fn add(&mut self, phrases: &[Phrase], width: usize) {
        let mut line = Line::raw(" ");
        for (index, phrase) in phrases.iter().enumerate() {
            if index > 0 {
                if line.width() + phrase.gap + phrase.text.width() > width {
                    self.lines
                        .push(std::mem::replace(&mut line, Line::raw(" ")));
                } else {
                    line.push_span(" ".repeat(phrase.gap));
                }
            }
            if let Some(meaning) = phrase.on_click {
                let area = Rect {
                    x: line.width() as u16,
                    y: self.lines.len() as u16,
                    width: phrase.text.width() as u16,
                    height: 1,
                };
                self.click_areas.push(ClickArea { area, meaning });
            }
            line.push_span(phrase.text.clone());
        }
        self.lines.push(line);
    }
}
