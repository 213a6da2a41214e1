//! What each step of a DataFrame reader did.

use super::narrator::{Caption, Compared, Narrator};
use crate::plan::{PackFormula, Step};
use crate::text::{counted, signed_size, size};

pub fn caption(narrator: &Narrator, formula: &PackFormula) -> Caption {
    let position = narrator.position;
    let Some(step) = position.step() else {
        return opening(narrator, formula);
    };
    let plan = position.plan;
    let bytes = plan.step_bytes(step);
    let count = plan.step_chunks(step).len();
    let open_cost = formula.share.open_cost.saturating_mul(count as i64);
    let taking = format!(
        "P{} takes {}: {}, plus {} of open cost.",
        step.made_before,
        narrator.chunks_of(step),
        size(bytes),
        signed_size(open_cost)
    );
    let next = plan.steps().get(position.at());
    let Some(next) = next.and_then(|next| plan.step_chunks(next).next()) else {
        let total = counted(position.made() as u64, "partition");
        let event = format!("{taking} Nothing is left, so that makes {total}.");
        return Caption::new(event, lesson(narrator, step, formula));
    };
    let with_next = (bytes + next.length).saturating_add_signed(open_cost);
    let Compared { size: sum, limit } = Compared::new(with_next, formula.packing_size());
    let event = format!(
        "{taking} Adding {} ({}) would make {sum}, more than {limit}, so that starts the next partition.",
        narrator.name(next),
        size(next.length)
    );
    Caption::new(event, lesson(narrator, step, formula))
}

fn opening(narrator: &Narrator, formula: &PackFormula) -> Caption {
    let sorting = if narrator.position.plan.cuts_any_file() {
        format!(
            "Spark splits files into chunks of at most {}, lines them up, largest first,",
            signed_size(formula.max_split())
        )
    } else {
        "Spark lines up the files, largest first,".to_owned()
    };
    let event = format!("{sorting} and fills one partition at a time.");
    let lesson = match formula.repacked {
        Some(repacked) => format!(
            "Filling to {} made {}, more than maxPartitionNum. So Spark starts over with room for {}, as shown here.",
            signed_size(formula.max_split()),
            counted(repacked.first_count as u64, "partition"),
            signed_size(repacked.size)
        ),
        None => open_cost_lesson(narrator, formula),
    };
    Caption::new(event, lesson)
}

fn open_cost_lesson(narrator: &Narrator, formula: &PackFormula) -> String {
    format!(
        "Each {} also uses up {} of room (╱, openCostInBytes). That is no data: it stands for the time to open a file.",
        narrator.noun(),
        signed_size(formula.share.open_cost)
    )
}

fn lesson(narrator: &Narrator, step: Step, formula: &PackFormula) -> String {
    let position = narrator.position;
    let plan = position.plan;
    let count = plan.step_chunks(step).len();
    if count == 1 && plan.step_bytes(step) as i64 > formula.packing_size() {
        "Why past the limit? This file cannot be split, and an empty partition takes anything."
            .to_owned()
    } else if count > 1 && formula.share.open_cost != 0 {
        open_cost_lesson(narrator, formula)
    } else if position.at() < position.last() {
        "Spark does not look further for something that fits, and never returns to a partition."
            .to_owned()
    } else {
        String::new()
    }
}
