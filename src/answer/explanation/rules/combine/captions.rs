//! What each step of a combining reader did.

use super::lessons;
use crate::answer::explanation::rules::narrator::{Caption, Compared, Narrator, place_name};
use crate::answer::stepping::Moment;
use crate::spark::cluster::RackId;
use crate::spark::plan::{Closing, CombineDecision, CombineFormula, CombineStep, Place, Shortfall};
use crate::spark::settings::Key;
use crate::support::text::{counted, size};

pub fn caption(narrator: &Narrator, moment: &Moment) -> Caption {
    let formula = &moment.trace.formula;
    let Some(step) = moment.step() else {
        return opening(narrator, moment, formula);
    };
    let event = match step.decision {
        CombineDecision::Pool(pool) => return pool_begins(narrator, pool),
        CombineDecision::Dropped(_) => return narrator.dropped(step),
        CombineDecision::Closed(place, closing) => {
            closed(narrator, step, place, closing, formula) + &lost_copies(narrator, moment)
        }
        CombineDecision::TooLittle(place, shortfall, _) => {
            too_little(narrator, step, place, shortfall, formula)
        }
    };
    Caption::new(event, lessons::of_step(narrator, moment, step, formula))
}

fn opening(narrator: &Narrator, moment: &Moment, formula: &CombineFormula) -> Caption {
    let noun = narrator.noun();
    let files = counted(narrator.position.plan.inputs.files.len() as u64, "file");
    let mut event = if noun == "file" {
        format!("Spark reads {files}, and has Hadoop group them into partitions.")
    } else {
        format!(
            "Hadoop divides {files} into chunks, block by block where it can, and groups those."
        )
    };
    if !narrator.settings.pools.is_empty() {
        event += " It takes one pool at a time; these bars are the first.";
    }
    let has_limit =
        formula.max_size != 0 || formula.per_node.size != 0 || formula.per_rack.size != 0;
    let lesson = if !has_limit {
        "It tries each node, then each rack, then the leftovers. But with no maximum and no minimum, nothing closes \
             a partition, so everything ends in the leftovers as one.".to_owned()
    } else if moment.node_count() <= 1 {
        format!(
            "It would keep each partition on one node, but here all {noun}s count as lying on the same one. So it \
             takes them in order, and closes a partition whenever one is full."
        )
    } else {
        format!(
            "To keep reads local it tries each node, then each rack, then the leftovers. A bar is a node's free \
             {noun}s, those in no partition yet, and [═] is one. A {noun} with copies is in several bars."
        )
    };
    Caption::new(event, lesson)
}

fn pool_begins(narrator: &Narrator, pool: u16) -> Caption {
    let event = match narrator.settings.pools.get(usize::from(pool)) {
        Some(glob) => format!("The pool {glob} begins. The bars now count only its files."),
        None => {
            "The files that are in no pool come last. The bars now count only those.".to_owned()
        }
    };
    let lesson =
        "No partition mixes pools, so each has its own passes over nodes, racks and leftovers.";
    Caption::new(event, lesson)
}

fn minimum_name(place: Place) -> &'static str {
    match place {
        Place::Node(_) => Key::MinPerNode.label(),
        Place::Rack(_) | Place::Leftovers => Key::MinPerRack.label(),
    }
}

fn closed(
    narrator: &Narrator,
    step: CombineStep,
    place: Place,
    closing: Closing,
    formula: &CombineFormula,
) -> String {
    let plan = narrator.position.plan;
    let bytes = plan.step_bytes(step);
    let chunks = narrator.chunks_of(step);
    let partition = step.made_before;
    let taking = match place {
        Place::Leftovers => format!("From the leftovers Hadoop takes {chunks}"),
        Place::Node(_) | Place::Rack(_) => format!("{} takes {chunks}", place_name(plan, place)),
    };
    match closing {
        Closing::Full => {
            let Compared { size, limit } = Compared::new(bytes, formula.max_size);
            format!("{taking}: {size}. That reaches {limit}, so it becomes P{partition}.")
        }
        Closing::Minimum => {
            let Compared { size, limit } = Compared::new(bytes, formula.minimum_at(place));
            format!(
                "{taking}: {size}, all that it has. That is not full, but reaches {} ({limit}), so it becomes \
                 P{partition}.",
                minimum_name(place)
            )
        }
        Closing::Rest => format!(
            "{taking}: {}. Nothing else is left, so that becomes P{partition}.",
            size(bytes)
        ),
    }
}

/// A sentence with a space before it, or nothing.
fn lost_copies(narrator: &Narrator, moment: &Moment) -> String {
    let position = narrator.position;
    let hosts = moment.nodes_that_lost_copies();
    if hosts.is_empty() || !matches!(moment.place(), Some(Place::Node(_))) {
        return String::new();
    }
    let names = hosts
        .iter()
        .map(|&host| place_name(position.plan, Place::Node(host)).to_owned());
    let nodes = narrator.list(names, "node");
    format!(" The copies (×) on {nodes} are no longer free.")
}

fn too_little(
    narrator: &Narrator,
    step: CombineStep,
    place: Place,
    shortfall: Shortfall,
    formula: &CombineFormula,
) -> String {
    let plan = narrator.position.plan;
    let bytes = plan.step_bytes(step);
    let name = place_name(plan, place);
    let chunks = narrator.chunks_of(step);
    let outcome = match (place, plan.step_chunks(step).len()) {
        (Place::Node(_), 1) => "It stays free for others.",
        (Place::Node(_), _) => "They stay free for others.",
        (_, 1) => "It joins the leftovers.",
        (_, _) => "They join the leftovers.",
    };
    if bytes == 0 && place == Place::Rack(RackId::DEFAULT) {
        return format!(
            "An empty file has no block and so no node. Hadoop puts {chunks} in a made-up rack, {name}. {outcome}"
        );
    }
    let reason = match shortfall {
        Shortfall::BelowMinimum => {
            let Compared { size, limit } = Compared::new(bytes, formula.minimum_at(place));
            format!("{size}, less than {} ({limit})", minimum_name(place))
        }
        _ if formula.max_size == 0 => {
            format!("{}, but nothing is full without a maximum", size(bytes))
        }
        Shortfall::BelowMaximum | Shortfall::NodeHasOne => {
            let Compared { size, limit } = Compared::new(bytes, formula.max_size);
            format!("{size}, short of {limit}")
        }
    };
    format!("{name} has {chunks} free: {reason}. {outcome}")
}
