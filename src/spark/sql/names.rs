//! The names in a clause: which column `e.day` means, and which one a mistyped name was meant to be.

use super::cast::SqlRules;
use super::error::FilterError;
use super::expression::{ColumnName, Expression};

/// As in `catalog.db.table.column`.
pub const MOST_QUALIFIERS: usize = 3;
/// Shorter names are not checked for typing errors, since any two of them are nearly alike.
const SHORTEST_TO_MISSPELL: usize = 3;
/// From this length, a name is recognised through two typing errors.
const LONG_NAME: usize = 8;

pub fn is_same_name(one: &str, other: &str, rules: &SqlRules) -> bool {
    if rules.is_case_sensitive {
        one == other
    } else if one.is_ascii() && other.is_ascii() {
        one.eq_ignore_ascii_case(other)
    } else {
        one.to_lowercase() == other.to_lowercase()
    }
}

/// Takes the table's name or alias off the columns, and gives it. `qualifiers_of` says how many of a name's parts
/// stand before the column itself, or 0 if it cannot tell.
pub fn strip_alias(
    expression: &mut Expression,
    rules: &SqlRules,
    qualifiers_of: impl Fn(&[String]) -> usize,
) -> Result<Option<String>, FilterError> {
    let starts_with = |parts: &[String], start: &[String]| {
        let mut pairs = parts.iter().zip(start);
        parts.len() >= start.len() && pairs.all(|(one, other)| is_same_name(one, other, rules))
    };
    let mut found: Vec<Vec<String>> = vec![];
    expression.for_each_name(&mut |name| {
        let qualifier = &name.parts[..qualifiers_of(&name.parts)];
        if !qualifier.is_empty() && !found.iter().any(|known| known == qualifier) {
            found.push(qualifier.to_vec());
        }
    });
    found.sort_by_key(Vec::len);
    // `db.t` is another name for `t`, while beside `e.day` the `e.address` of `e.address.day` is a struct.
    let mut aliases: Vec<Vec<String>> = vec![];
    for qualifier in found {
        if aliases.iter().any(|alias| starts_with(&qualifier, alias)) {
            continue;
        }
        if let Some(shorter) = aliases.last()
            && !starts_with(&qualifier[qualifier.len() - shorter.len()..], shorter)
        {
            let (one, other) = (shorter.join("."), qualifier.join("."));
            let what = format!("a clause on the columns of two tables, {one} and {other}");
            return Err(FilterError::Unsupported(what));
        }
        aliases.push(qualifier);
    }
    expression.for_each_name(&mut |name| {
        let parts = &name.parts;
        let mut longest_first = aliases.iter().rev();
        let is_before_it = |alias: &&Vec<_>| parts.len() > alias.len() && starts_with(parts, alias);
        if let Some(alias) = longest_first.find(is_before_it) {
            *name = ColumnName::new(parts[alias.len()..].to_vec());
        }
    });
    Ok(aliases.last().map(|alias| alias.join(".")))
}

/// The longest name that the clause gives its table, as the `o` of `o.day`. `columns` are the outermost ones that are
/// known. Where there can be no struct, whatever stands before a name's last part is the table's.
pub fn table_qualifier(
    expression: &Expression,
    columns: &[&str],
    can_have_structs: bool,
    rules: &SqlRules,
) -> Vec<String> {
    let is_column = |part: &String| {
        let mut known = columns.iter().chain(&["_metadata"]);
        known.any(|column| is_same_name(column, part, rules))
    };
    let mut longest = vec![];
    expression.clone().for_each_name(&mut |name| {
        let last = name.parts.len().saturating_sub(1);
        let mut parts = name.parts.iter().take(MOST_QUALIFIERS + 1);
        let otherwise = if can_have_structs { 0 } else { last };
        let count = parts.position(is_column).unwrap_or(otherwise);
        if count > longest.len() {
            longest = name.parts[..count].to_vec();
        }
    });
    longest
}

/// `name`, and what is left of it after each of the qualifiers that it can have.
pub fn with_and_without_alias(name: &str) -> impl Iterator<Item = &str> {
    let without_first = |rest: &&str| rest.find('.').map(|dot| name.len() - rest.len() + dot + 1);
    std::iter::successors(Some(name), move |rest| Some(&name[without_first(rest)?..]))
        .take(MOST_QUALIFIERS + 1)
}

/// The known name that is most like an unknown one.
pub struct Nearest<'a> {
    pub name: &'a str,
    /// They are so alike that the one is probably a slip for the other.
    pub is_typo: bool,
}

pub fn nearest_name<'a>(
    unknown: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<Nearest<'a>> {
    let unknown = unknown.to_lowercase();
    let distance_to = |name: &str| {
        let name = name.to_lowercase();
        let readings = with_and_without_alias(&unknown);
        let distances = readings.map(|reading| strsim::osa_distance(reading, &name));
        distances.min().unwrap_or_default()
    };
    let rank = |name: &&str| (distance_to(name), strsim::osa_distance(&unknown, name));
    let name = known.into_iter().min_by_key(rank)?;
    let own_name = unknown.rsplit('.').next().unwrap_or_default();
    let allowed_typos = match own_name.len().min(name.len()) {
        ..SHORTEST_TO_MISSPELL => 0,
        SHORTEST_TO_MISSPELL..LONG_NAME => 1,
        LONG_NAME.. => 2,
    };
    // A struct's field may well have the very name of a column.
    let is_field = unknown.contains('.') && own_name == name.to_lowercase();
    Some(Nearest {
        name,
        is_typo: !is_field && distance_to(name) <= allowed_typos,
    })
}
