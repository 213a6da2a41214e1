//! The figures by which plans are compared, as text.

use strum::VariantArray;

use super::balance::Balance;
use crate::answer::explanation;
use crate::spark::plan::Stats;
use crate::support::text::{grouped, size};

#[derive(Clone, Copy, PartialEq, VariantArray)]
pub enum Figure {
    Partitions,
    TasksWithRows,
    EmptyTasks,
    MostRows,
    Smallest,
    Median,
    Largest,
    Skew,
    Waves,
}

impl Figure {
    pub fn label(self, has_rows: bool) -> &'static str {
        match self {
            Self::Partitions => "partitions",
            Self::TasksWithRows => "with rows",
            Self::EmptyTasks => "empty",
            Self::MostRows => "most rows",
            Self::Smallest => "smallest",
            Self::Median => "median",
            Self::Largest => "largest",
            Self::Skew if has_rows => "skew by rows",
            Self::Skew => "skew",
            Self::Waves => "waves",
        }
    }

    fn needs_rows(self) -> bool {
        matches!(
            self,
            Self::TasksWithRows | Self::EmptyTasks | Self::MostRows
        )
    }
}

/// Of one plan.
#[derive(Clone, Copy)]
pub struct Figures {
    /// `None` where there is no plan.
    pub stats: Option<Stats>,
    pub balance: Balance,
    pub cores: i64,
}

impl Figures {
    pub fn show(&self, figure: Figure) -> String {
        let Some(stats) = &self.stats else {
            return "-".to_owned();
        };
        match (figure, self.balance) {
            (Figure::Partitions, _) => grouped(stats.count as u64),
            (Figure::Smallest, _) => size(stats.min),
            (Figure::Median, _) => size(stats.median),
            (Figure::Largest, _) => size(stats.max),
            (Figure::Waves, _) => grouped(stats.waves(self.cores)),
            (Figure::TasksWithRows, Balance::Rows(rows)) => grouped(rows.stats.count as u64),
            (Figure::EmptyTasks, Balance::Rows(rows)) => grouped(rows.empty as u64),
            (Figure::MostRows, Balance::Rows(rows)) if rows.is_upper_bound => {
                format!("≤ {}", grouped(rows.stats.max))
            }
            (Figure::MostRows, Balance::Rows(rows)) => grouped(rows.stats.max),
            (Figure::Skew, Balance::Rows(rows)) => explanation::skew(&rows.all),
            (Figure::Skew, Balance::Bytes) => explanation::skew(stats),
            (_, Balance::Bytes | Balance::Unknown) => "unknown".to_owned(),
        }
    }
}

/// A table with a column for each of two plans.
pub fn side_by_side(
    left_heading: &str,
    left: &Figures,
    right_heading: &str,
    right: &Figures,
) -> Vec<Vec<String>> {
    let has_rows = left.balance.rows().is_some() || right.balance.rows().is_some();
    let cell = |figures: &Figures, figure: Figure| {
        let mut figures = *figures;
        // Skew by bytes must not pass for skew by rows.
        if has_rows && figures.balance == Balance::Bytes {
            figures.balance = Balance::Unknown;
        }
        figures.show(figure)
    };
    let headings = ["", left_heading, right_heading];
    let mut table = vec![headings.map(str::to_owned).to_vec()];
    for &figure in Figure::VARIANTS {
        if has_rows || !figure.needs_rows() {
            let label = figure.label(has_rows).to_owned();
            table.push(vec![label, cell(left, figure), cell(right, figure)]);
        }
    }
    table
}
