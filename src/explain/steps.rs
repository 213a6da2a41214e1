//! The lines of the allocation log: one for each step of a plan.

use super::formula::slop_ratio;
use super::iceberg;
use crate::listing::InputTree;
use crate::plan::{
    Chunk, Closing, CombineFormula, CutFormula, CutRule, Decision, Formula, HostShare, PackFormula,
    Place, Plan, Shortfall, Step,
};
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
    match (step.decision, plan.formula) {
        (Decision::Pool(pool), _) => match settings.pools.get(usize::from(pool)) {
            Some(glob) => format!("pool {glob}"),
            None => "files in no pool".to_owned(),
        },
        (Decision::Dropped(_), _) => dropped(tree, plan, step),
        (Decision::Cut(rule), Formula::Cut(formula)) => cut(tree, plan, step, rule, &formula),
        (Decision::Closed(place, closing), Formula::Combine(limits)) => {
            closed(plan, step, place, closing, &limits)
        }
        (Decision::TooLittle(place, shortfall, _), Formula::Combine(limits)) => {
            too_little(plan, step, place, shortfall, &limits)
        }
        (Decision::Packed, Formula::Pack(formula)) => packed(plan, step, &formula),
        (Decision::Binned(slice), _) => iceberg::binned(tree, plan, slice),
        (Decision::BinClosed(bin, closing), Formula::Bins(bins)) => {
            iceberg::bin_closed(plan, bin, closing, &bins)
        }
        _ => unreachable!("each rule records only its own decisions"),
    }
}

fn first_chunk(plan: &Plan, step: Step) -> Chunk {
    let first = plan.step_chunks(step).next();
    first.expect("only the start of a pool has no chunk")
}

fn dropped(tree: &InputTree, plan: &Plan, step: Step) -> String {
    let path = tree.short_path(plan.file(first_chunk(plan, step)));
    let files = match plan.step_chunks(step).len() - 1 {
        0 => path,
        more => format!("{path} and {}", counted(more as u64, "more file")),
    };
    format!("no partition for {files}: ignoreEmptySplits drops an empty one")
}

fn cut(tree: &InputTree, plan: &Plan, step: Step, rule: CutRule, formula: &CutFormula) -> String {
    let chunk = first_chunk(plan, step);
    let file = plan.file(chunk);
    let left = plan.inputs.sizes[chunk.input] - chunk.offset;
    let split_size = formula.split_size(plan.placement.block_size_of(file));
    let reason = match rule {
        CutRule::Cut => format!("{} > 1.1, so one chunk", slop_ratio(left, split_size)),
        CutRule::Rest if chunk.offset == 0 => {
            format!("{} ≤ 1.1, so the whole file", slop_ratio(left, split_size))
        }
        CutRule::Rest => format!("{} ≤ 1.1, so the rest", slop_ratio(left, split_size)),
        CutRule::KeptWhole => format!("{}, cannot be split", size(left)),
        CutRule::Empty => "empty".to_owned(),
    };
    let partition = step.made_before as usize;
    format!(
        "P{partition} ← {}  {reason}  on {}",
        tree.short_path(file),
        chosen_hosts(plan, partition)
    )
}

/// Where a chunk lies in several blocks, each host is given with the bytes of it that it holds.
fn chosen_hosts(plan: &Plan, partition: usize) -> String {
    let choice = plan.host_choice(partition);
    if choice.hosts.is_empty() {
        return "no host".to_owned();
    }
    let describe = |share: &HostShare| {
        let name = plan.placement.topology().host(share.host);
        if choice.blocks > 1 {
            format!("{name} {}", size(share.bytes))
        } else {
            name.to_owned()
        }
    };
    let shares: Vec<String> = choice.hosts.iter().map(describe).collect();
    let mut parts = vec![shares.join(", ")];
    if choice.blocks > 1 {
        parts.push(format!("of {} blocks", choice.blocks));
    }
    if choice.is_tied {
        parts.push("(a tie: Spark picks by chance)".to_owned());
    }
    parts.join(" ")
}

fn closed(
    plan: &Plan,
    step: Step,
    place: Place,
    closing: Closing,
    limits: &CombineFormula,
) -> String {
    let bytes = plan.step_bytes(step);
    let reason = match closing {
        Closing::Full => compared(bytes, "reaches", limits.max_size),
        Closing::Minimum => compared(bytes, "reaches the minimum of", minimum_at(place, limits)),
        Closing::Rest => format!("{:>9} is all that is left", size(bytes)),
    };
    format!(
        "{}  {reason}  → P{}",
        place_name(plan, place),
        step.made_before
    )
}

fn too_little(
    plan: &Plan,
    step: Step,
    place: Place,
    shortfall: Shortfall,
    limits: &CombineFormula,
) -> String {
    let bytes = plan.step_bytes(step);
    let mut reason = match shortfall {
        Shortfall::BelowMinimum => compared(
            bytes,
            "is short of the minimum of",
            minimum_at(place, limits),
        ),
        _ if limits.max_size == 0 => format!("{:>9} has no maximum to reach", size(bytes)),
        _ => compared(bytes, "is short of", limits.max_size),
    };
    if shortfall == Shortfall::NodeHasOne {
        reason += " (the minimum counts only for a node's first partition)";
    }
    let outcome = match place {
        Place::Node(_) => "stays free",
        Place::Rack(_) | Place::Leftovers => "joins the leftovers",
    };
    format!("{}  {reason}, so it {outcome}", place_name(plan, place))
}

fn place_name(plan: &Plan, place: Place) -> String {
    let topology = plan.placement.topology();
    match place {
        Place::Node(host) => format!("node  {:<7}", topology.host(host)),
        Place::Rack(rack) => format!("rack  {:<7}", topology.rack(rack)),
        Place::Leftovers => format!("{:<13}", "leftovers"),
    }
}

fn minimum_at(place: Place, limits: &CombineFormula) -> i64 {
    match place {
        Place::Node(_) => limits.per_node.size,
        Place::Rack(_) | Place::Leftovers => limits.per_rack.size,
    }
}

fn compared(bytes: u64, verb: &str, limit: i64) -> String {
    let (bytes, limit) = match u64::try_from(limit) {
        Ok(limit) => compared_sizes(bytes, limit),
        Err(_) => (size(bytes), signed_size(limit)),
    };
    format!("{bytes:>9} {verb} {limit}")
}

fn packed(plan: &Plan, step: Step, formula: &PackFormula) -> String {
    let partition = step.made_before as usize;
    let count = plan.step_chunks(step).len();
    let open_cost = formula.share.open_cost.saturating_mul(count as i64);
    let used = open_cost.saturating_add_unsigned(plan.step_bytes(step));
    let reason = match plan.steps().get(partition + 1) {
        Some(next) => format!(
            "the next {} would pass {}",
            size(first_chunk(plan, next).length),
            signed_size(formula.packing_size())
        ),
        None => "nothing is left".to_owned(),
    };
    format!(
        "P{partition} ← {}: {} with open cost; {reason}",
        counted(count as u64, "chunk"),
        signed_size(used)
    )
}
