//! The lines of the allocation log.

use super::formula::slop_ratio;
use crate::listing::InputTree;
use crate::plan::{Chunk, Closing, CombineFormula, CutRule, Decision, Formula, Place, Plan, Step};
use crate::settings::Settings;
use crate::text::{compared_sizes, counted, signed_size, size};

/// `node1, node2 +3`.
pub fn hosts(names: &[&str], most: usize) -> String {
    match names.len() {
        0 => "none".to_owned(),
        count if count <= most => names.join(", "),
        count => format!("{} +{}", names[..most].join(", "), count - most),
    }
}

pub fn step(tree: &InputTree, settings: &Settings, plan: &Plan, step: Step) -> String {
    let (mut chunks, bytes) = (plan.step_chunks(step), plan.step_bytes(step));
    let (count, partition) = (chunks.len(), step.made_before as usize);
    match (step.decision, plan.formula, chunks.next()) {
        (Decision::Pool(pool), ..) => settings
            .pools
            .get(usize::from(pool))
            .map_or("files in no pool".to_owned(), |glob| format!("pool {glob}")),
        (Decision::Dropped(_), _, Some(first)) => {
            let more = if count > 1 {
                format!(" +{}", count - 1)
            } else {
                String::new()
            };
            format!(
                "drop  {}{more}  0 B  empty splits are ignored",
                tree.short_path(plan.file(first))
            )
        }
        (Decision::Cut(rule), _, Some(chunk)) => cut(tree, plan, rule, chunk, partition),
        (Decision::Closed(place, closing), Formula::Combine(limits), _) => {
            format!(
                "{}  {}  → P{partition}",
                place_name(plan, place),
                comparison(bytes, &limits, place, Some(closing))
            )
        }
        (Decision::TooLittle(place, ..), Formula::Combine(limits), _) => {
            let outcome = if matches!(place, Place::Node(_)) {
                "handed back"
            } else {
                "to overflow"
            };
            format!(
                "{}  {}  {outcome}",
                place_name(plan, place),
                comparison(bytes, &limits, place, None)
            )
        }
        (Decision::Packed, Formula::Pack(pack), _) => {
            let used =
                (bytes as i64).saturating_add(pack.share.open_cost.saturating_mul(count as i64));
            let next = (partition + 1 < plan.partition_count())
                .then(|| plan.chunks(partition + 1).next())
                .flatten();
            let why = next.map_or("none left".to_owned(), |next| {
                format!(
                    "+ next {} > {}",
                    size(next.length),
                    signed_size(pack.packing_size())
                )
            });
            format!(
                "P{partition} ← {}: {} with open cost, {why}",
                counted(count as u64, "piece"),
                signed_size(used)
            )
        }
        _ => unreachable!("each rule records only its own decisions"),
    }
}

fn cut(tree: &InputTree, plan: &Plan, rule: CutRule, chunk: Chunk, partition: usize) -> String {
    let (file, choice) = (plan.file(chunk), plan.host_choice(partition));
    let Formula::Cut(formula) = plan.formula else {
        unreachable!("only textFile records cuts")
    };
    let ratio = || {
        slop_ratio(
            tree.listing.size(file) - chunk.offset,
            formula.split_size(plan.placement.block_size_of(file)),
        )
    };
    let reason = match rule {
        CutRule::Cut => format!("{} > 1.1, cut", ratio()),
        CutRule::Rest => format!(
            "{}, {}",
            ratio(),
            if chunk.offset == 0 { "whole" } else { "rest" }
        ),
        CutRule::KeptWhole => format!("{}, cannot be cut", size(chunk.length)),
        CutRule::Empty => "empty".to_owned(),
    };
    let topology = plan.placement.topology();
    let credit = |&crate::plan::HostShare { host, bytes }| {
        if choice.blocks > 1 {
            format!("{} {}", topology.host(host), size(bytes))
        } else {
            topology.host(host).to_owned()
        }
    };
    let credits: Vec<String> = choice.hosts.iter().map(credit).collect();
    let origin = if choice.blocks > 1 {
        format!(" of {} blocks", choice.blocks)
    } else {
        String::new()
    };
    let tie = if choice.is_tied {
        " (a tie: Spark picks by chance)"
    } else {
        ""
    };
    let place = if credits.is_empty() {
        "no host".to_owned()
    } else {
        credits.join(", ")
    };
    format!(
        "P{partition} ← {}  {reason}  on {place}{origin}{tie}",
        tree.short_path(file)
    )
}

fn place_name(plan: &Plan, place: Place) -> String {
    let topology = plan.placement.topology();
    match place {
        Place::Node(host) => format!("node  {:<7}", topology.host(host)),
        Place::Rack(rack) => format!("rack  {:<7}", topology.rack(rack)),
        Place::Leftovers => format!("{:<13}", "overflow"),
    }
}

fn comparison(
    bytes: u64,
    limits: &CombineFormula,
    place: Place,
    closing: Option<Closing>,
) -> String {
    let (name, minimum) = if matches!(place, Place::Node(_)) {
        ("minNode ", limits.per_node.size)
    } else {
        ("minRack ", limits.per_rack.size)
    };
    let against = |sign: &str, name: &str, limit: i64| {
        let (bytes, limit) = if limit < 0 {
            (size(bytes), signed_size(limit))
        } else {
            compared_sizes(bytes, limit as u64)
        };
        format!("{bytes:>8} {sign} {name}{limit}")
    };
    match closing {
        Some(Closing::Full) => against("≥", "", limits.max_size),
        Some(Closing::Minimum) => against("≥", name, minimum),
        Some(Closing::Rest) => format!("{:>8} is left", size(bytes)),
        None if minimum != 0 && (bytes as i64) < minimum => against("<", name, minimum),
        None if limits.max_size == 0 => format!("{:>8}, no maxSize", size(bytes)),
        None => against("<", "", limits.max_size),
    }
}
