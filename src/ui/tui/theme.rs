//! Colours. No meaning rests on them alone, and the background is always the terminal's own.

use ratatui::style::{Color, Style};

use crate::answer::findings::Severity;

/// Indexes into the 256-colour palette, or none at all.
#[derive(Clone, Copy)]
pub struct Theme(Option<Palette>);

#[derive(Clone, Copy)]
struct Palette {
    accent: u8,
    good: u8,
    warning: u8,
    error: u8,
    faint: u8,
    partitions: [u8; 6],
}

impl Theme {
    /// Mid-tones, which have a contrast of at least 3:1 against both black and white.
    pub const AUTO: Self = Self(Some(Palette {
        accent: 32,
        good: 29,
        warning: 166,
        error: 197,
        faint: 244,
        partitions: [32, 166, 64, 133, 30, 168],
    }));
    pub const DARK: Self = Self(Some(Palette {
        accent: 75,
        good: 78,
        warning: 214,
        error: 203,
        faint: 246,
        partitions: [75, 215, 114, 177, 80, 211],
    }));
    pub const LIGHT: Self = Self(Some(Palette {
        accent: 25,
        good: 22,
        warning: 130,
        error: 160,
        faint: 241,
        partitions: [25, 130, 28, 91, 23, 125],
    }));
    /// Under `NO_COLOR` crossterm's empty colour codes also reset bold and reverse, so no colour may be asked for.
    pub const NONE: Self = Self(None);

    fn colour(self, pick: impl FnOnce(Palette) -> u8) -> Style {
        self.0.map_or(Style::new(), |palette| {
            Style::new().fg(Color::Indexed(pick(palette)))
        })
    }

    pub fn accent(self) -> Style {
        self.colour(|palette| palette.accent).bold()
    }

    pub fn good(self) -> Style {
        self.colour(|palette| palette.good)
    }

    pub fn faint(self) -> Style {
        if self.0.is_some() {
            self.colour(|palette| palette.faint)
        } else {
            Style::new().dim()
        }
    }

    pub fn warning(self) -> Style {
        self.colour(|palette| palette.warning)
    }

    pub fn error(self) -> Style {
        self.colour(|palette| palette.error).bold()
    }

    pub fn severity(self, severity: Severity) -> Style {
        match severity {
            Severity::Error => self.error(),
            Severity::Warning => self.warning(),
            Severity::Info => Style::new(),
        }
    }

    /// A partition has the same colour in every pane.
    pub fn partition(self, partition: usize) -> Style {
        self.colour(|palette| palette.partitions[partition % palette.partitions.len()])
    }
}
