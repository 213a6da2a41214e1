//! The rule behind a step of a combining reader. Each step tells the one that is most likely to puzzle at that point.

use crate::answer::explanation::rules::narrator::{Narrator, place_name};
use crate::answer::stepping::Moment;
use crate::spark::plan::{Closing, CombineDecision, CombineFormula, CombineStep, Place, Shortfall};
use crate::support::text::{counted, size};

/// An example is looked for among this many of a step's chunks.
const CHUNKS_SEARCHED: usize = 20;

pub fn of_step(
    narrator: &Narrator,
    moment: &Moment,
    step: CombineStep,
    formula: &CombineFormula,
) -> String {
    let lesson = match step.place() {
        Some(place @ Place::Node(_)) => of_node(narrator, moment, step, place, formula),
        Some(place @ Place::Rack(_)) => Some(of_rack(narrator, moment, step, place)),
        Some(Place::Leftovers) => Some(of_leftovers(narrator, step)),
        None => None,
    };
    lesson.unwrap_or_default()
}

fn of_node(
    narrator: &Narrator,
    moment: &Moment,
    step: CombineStep,
    place: Place,
    formula: &CombineFormula,
) -> Option<String> {
    let name = place_name(narrator.position.plan, place);
    if let CombineDecision::TooLittle(_, Shortfall::NodeHasOne, _) = step.decision {
        return Some(format!(
            "That reaches minsize.per.node, but the minimum counts only for a node with no partition, and {name} has one."
        ));
    }
    if let CombineDecision::Closed(_, Closing::Minimum) = step.decision {
        return Some("A minimum lets a node keep what it has. The partition is smaller, but its task reads locally.".to_owned());
    }
    if moment.node_count() == 1 && step.partition().is_none() {
        return Some("There is no other node, so the rack is next to try.".to_owned());
    }
    if moment.node_count() == 1 {
        return past_the_maximum(narrator, step, formula);
    }
    if moment.begins_pass() {
        return Some(format!(
            "Why is {name} first? Hadoop visits nodes in a fixed order that comes from a hash of their names, not by size or rack."
        ));
    }
    let round = moment.visit_count(place);
    if round > 1 {
        return Some(format!(
            "Why {name} again? This is round {round}. A node that filled a partition gets another turn; one that fell \
             short does not."
        ));
    }
    if step.partition().is_none() {
        return taken_by_others(moment, place, name).or_else(|| first_block(narrator, step, name));
    }
    // The first partition is the one at which to say why it passes the maximum.
    if moment.free(place) > 0 && step.made_before > 0 {
        return Some(format!(
            "A node makes one partition a turn, to spread the tasks. The rest of {name} waits for the next round."
        ));
    }
    past_the_maximum(narrator, step, formula).or_else(|| first_block(narrator, step, name))
}

fn past_the_maximum(
    narrator: &Narrator,
    step: CombineStep,
    formula: &CombineFormula,
) -> Option<String> {
    let bytes = narrator.position.plan.step_bytes(step);
    if formula.max_size <= 0 || bytes <= formula.max_size as u64 {
        return None;
    }
    Some(format!(
        "Why more than {}? Hadoop adds a whole {}, and only then checks whether the partition is full.",
        size(formula.max_size as u64),
        narrator.noun()
    ))
}

fn taken_by_others(moment: &Moment, place: Place, name: &str) -> Option<String> {
    let at_start = moment.free_at_start(place);
    if at_start == moment.free(place) {
        return None;
    }
    Some(format!(
        "{name} began with {}, but nodes before it took the rest through their own copies. So the order matters.",
        size(at_start)
    ))
}

fn first_block(narrator: &Narrator, step: CombineStep, name: &str) -> Option<String> {
    let plan = narrator.position.plan;
    for chunk in plan.step_chunks(step).take(CHUNKS_SEARCHED) {
        let blocks = plan.placement.blocks(plan.file(chunk)).count();
        if blocks > 1 && chunk.length == plan.inputs.sizes[chunk.input] {
            return Some(format!(
                "A whole file counts, in full, only on the nodes with its first block. {} has {}, and {name} holds the first.",
                narrator.path(chunk),
                counted(blocks, "block")
            ));
        }
    }
    None
}

fn of_rack(narrator: &Narrator, moment: &Moment, step: CombineStep, place: Place) -> String {
    let name = place_name(narrator.position.plan, place);
    let noun = narrator.noun();
    let round = moment.visit_count(place);
    if moment.begins_pass() {
        "No node can make another partition, so the racks take turns, also in hash order."
            .to_owned()
    } else if round > 1 {
        format!(
            "Why {name} again? This is round {round}. A rack that filled a partition gets another turn."
        )
    } else if let Some(rival) = rival_of(moment, step, place) {
        let rival = place_name(narrator.position.plan, rival);
        format!(
            "A rack has the {noun}s of all its nodes. {rival} had enough too, but {name} comes first."
        )
    } else if step.partition().is_some() {
        format!(
            "A rack has the free {noun}s of all its nodes, so it can fill a partition that none of them could."
        )
    } else {
        format!(
            "Unlike a node, a rack does not leave its {noun}s free: a rack that comes later cannot have them."
        )
    }
}

/// A rack that had the bytes for this partition, and is left with too few.
fn rival_of(moment: &Moment, step: CombineStep, place: Place) -> Option<Place> {
    step.partition()?;
    let bytes = moment.position.plan.step_bytes(step);
    let mut racks = moment.racks().iter().map(|rack| Place::Rack(rack.id));
    racks.find(|&other| {
        other != place && moment.free_before(other) >= bytes && moment.free(other) < bytes
    })
}

fn of_leftovers(narrator: &Narrator, step: CombineStep) -> String {
    let position = narrator.position;
    if !matches!(step.decision, CombineDecision::Closed(_, Closing::Rest)) {
        return "The leftovers are taken in the order in which the racks left them, wherever they lie."
            .to_owned();
    }
    let lesson = "The last partition takes what remains, however small and wherever it lies.";
    if position.at() < position.last() {
        return lesson.to_owned();
    }
    format!(
        "{lesson} That makes {}.",
        counted(position.made() as u64, "partition")
    )
}
