//! A stage's estimated time, and its words.

use crate::support::text::counted;

/// No two runs take the same time, so each end of a range is moved out by this share.
const MARGIN: f64 = 0.1;

#[derive(Clone, Debug, Default)]
pub struct Estimate {
    /// In milliseconds.
    pub least: u64,
    pub most: u64,
    pub cores: u64,
    /// The share of all cores' time in which they have a task.
    pub busy_share: f64,
    /// What the stage took in the job.
    pub measured: u64,
    pub doubts: Vec<Doubt>,
}

/// What the run cannot tell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    SavingOfFewer,
    CostOfMore,
    UnknownRowGroups,
    IdleCores,
    OtherFiles,
    MoreCores,
}

impl Doubt {
    /// As JSON has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::SavingOfFewer => "saving_of_fewer",
            Self::CostOfMore => "cost_of_more",
            Self::UnknownRowGroups => "unknown_row_groups",
            Self::IdleCores => "idle_cores",
            Self::OtherFiles => "other_files",
            Self::MoreCores => "more_cores",
        }
    }

    /// The others are assumptions, which the range does not cover.
    pub fn widens(self) -> bool {
        !matches!(self, Self::OtherFiles | Self::MoreCores)
    }

    pub fn sentence(self) -> &'static str {
        match self {
            Self::SavingOfFewer => {
                "The range is wide, since this run cannot tell the cost of starting a task or opening a file from that of \
                 reading its data. The low end holds if the data was the smaller part."
            }
            Self::CostOfMore => {
                "The range is wide, since this run does not show all that one more task or chunk costs."
            }
            Self::UnknownRowGroups => {
                "The range is wide, since the row groups are unknown. If they are large, smaller chunks only add empty tasks."
            }
            Self::IdleCores => {
                "The range is wide, since for a part of the run, cores were missing, idle, or busy with other or failed tasks. \
                 The high end holds if that happens again."
            }
            Self::OtherFiles => {
                "Files that cannot be matched to the job's tasks are taken to cost the run's average for each byte."
            }
            Self::MoreCores => "It assumes that the storage keeps up with more cores.",
        }
    }
}

impl Estimate {
    #[must_use]
    pub(super) fn with_margin(mut self) -> Self {
        self.least = (self.least as f64 * (1.0 - MARGIN)).round() as u64;
        self.most = (self.most as f64 * (1.0 + MARGIN)).round() as u64;
        self
    }

    pub fn middle(&self) -> u64 {
        self.least.midpoint(self.most)
    }

    /// `about 1.2–1.6 s`, or `about 40 s–2.5 min`.
    pub fn range(&self) -> String {
        let (least, least_unit) = rounded(self.least, f64::floor);
        let (most, unit) = rounded(self.most, f64::ceil);
        if least_unit == unit {
            format!("about {least}–{most} {unit}")
        } else {
            format!("about {least} {least_unit}–{most} {unit}")
        }
    }

    /// `about 1.2–1.6 s on 8 cores`.
    pub fn range_on_cores(&self) -> String {
        format!("{} on {}", self.range(), counted(self.cores, "core"))
    }
}

/// To two digits, since more would claim too much.
fn rounded(milliseconds: u64, round: fn(f64) -> f64) -> (f64, &'static str) {
    let (unit, name) = match milliseconds {
        0..1_000 => (1.0, "ms"),
        1_000..100_000 => (1e3, "s"),
        100_000..6_000_000 => (6e4, "min"),
        _ => (3.6e6, "h"),
    };
    let time = milliseconds as f64;
    let number = match time / unit {
        ..10.0 if unit > 1.0 => round(time * 10.0 / unit) / 10.0,
        ..100.0 => round(time / unit),
        _ => round(time / unit / 10.0) * 10.0,
    };
    (number, name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_is_rounded_outwards_to_two_digits() {
        for (least, most, words) in [
            (7, 342, "about 7–350 ms"),
            (849, 1210, "about 840 ms–1.3 s"),
            (40_900, 149_000, "about 40 s–2.5 min"),
            (7_200_000, 40_000_000, "about 2–12 h"),
            (18_000, 22_000, "about 18–22 s"),
        ] {
            let estimate = Estimate {
                least,
                most,
                ..Estimate::default()
            };
            assert_eq!(estimate.range(), words);
        }
    }
}
