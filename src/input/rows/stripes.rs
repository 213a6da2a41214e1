//! Gives the planner the stripes of ORC files, from the same footers that give their rows.

use index_vec::IndexVec;

use super::counter::Contents;
use super::footer_limit::FooterLimit;
use super::footers::FooterRequest;
use super::row_groups::{FileRows, GroupedFormat};
use crate::input::Progress;
use crate::spark::plan::{FileStripes, InputId, StripeRequest, StripeSource};

impl StripeSource for Contents {
    fn of(&self, request: &StripeRequest) -> Option<IndexVec<InputId, FileStripes>> {
        let for_footers = FooterRequest {
            store: self.store().ok(),
            tree: request.tree,
            format: GroupedFormat::Orc,
            // Without every footer there is no plan.
            limit: &FooterLimit::default(),
            progress: &Progress::default(),
            cancel: request.cancel,
        };
        let is_wanted = |input| request.is_wanted[input];
        let footers = self.footers.of(&for_footers, request.inputs, is_wanted)?;
        let stripes = footers.iter().map(|footer| stripes_of(footer.rows()));
        Some(stripes.collect())
    }
}

fn stripes_of(rows: FileRows) -> FileStripes {
    match rows {
        FileRows::Groups(stripes) => {
            let ranges =
                stripes.map(|stripe| stripe.start..stripe.start.saturating_add(stripe.length));
            FileStripes::Known(ranges.collect())
        }
        FileRows::Damaged(why) => FileStripes::Damaged(why),
        FileRows::Hidden(why) => FileStripes::Unknown(why.to_owned()),
        FileRows::Unreadable(error) => FileStripes::Unknown(error),
        FileRows::Obstructed(obstacle) => FileStripes::Unknown(obstacle.to_string()),
        FileRows::NotOpened => FileStripes::Unknown(String::new()),
    }
}
