//! Names in a sentence.

use super::numbers::grouped;

/// `a`, `a and b`, or with some `unnamed`, `a, b and 7 more`.
pub fn listed(mut names: Vec<String>, unnamed: u64) -> String {
    if unnamed > 0 {
        names.push(format!("{} more", grouped(unnamed)));
    }
    let last = names.pop().unwrap_or_default();
    if names.is_empty() {
        last
    } else {
        format!("{} and {last}", names.join(", "))
    }
}
