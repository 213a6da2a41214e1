//! The tables of a catalog that splitscope does not plan, and the readers that are not a table's own.

use crate::spark::files::Location;
use crate::spark::files::catalog_table::{CatalogTable, CatalogTableKind, Storage};
use crate::spark::plan::failure::{Failure, FailureKind, NoPlan};
use crate::spark::settings::{Conversion, Key, Reader, Settings, spelled_settings};

const READ_BY_PATH: &str = "To count a plain read of its files, give its folder as PATH.";

/// What rules a table out under any settings, in whole sentences.
pub fn why_table_is_refused(table: &CatalogTable) -> Option<String> {
    Some(check_kind(table).err()?.cause_and_remedy())
}

pub fn check_is_planned(
    reader: Reader,
    table: &CatalogTable,
    settings: &Settings,
) -> Result<(), NoPlan> {
    check_kind(table)?;
    if let Some(conversion) = Conversion::of(table) {
        settings.read(conversion.key)?;
    }
    let own = Reader::of_catalog_table(table, settings);
    if reader != own {
        let message = format!("Spark reads {} with {}", table.dotted_name(), own.name());
        let remedy = "Leave --api out, or give the table's folder as PATH.";
        return Err(Failure::new(FailureKind::NotListed, message, remedy).refused());
    }
    check_options_agree(table, settings)?;
    let narrowed = table
        .tracked_partitions()
        .and_then(|all| all.narrowed.as_ref());
    let clause = settings.clause.as_ref().map(|clause| clause.text());
    if let Some(narrowed) = narrowed
        && clause != Some(&narrowed.clause)
    {
        let message = format!(
            "only the partitions that {} keeps were fetched",
            narrowed.clause
        );
        let remedy = "Start again with the other filter.";
        return Err(Failure::new(FailureKind::NotListed, message, remedy).refused());
    }
    Ok(())
}

/// Mirrors `DataSourceUtils.generateDatasourceOptions`.
fn check_options_agree(table: &CatalogTable, settings: &Settings) -> Result<(), NoPlan> {
    if table.provider.is_none() {
        return Ok(());
    }
    for (name, own) in &table.storage.options {
        let spelled =
            spelled_settings(settings).find(|one| Some(one.key) == Key::from_option(name));
        let known = spelled.as_ref().map(|one| one.value.as_str());
        let given = known.or(settings.other_option(name));
        if given.is_some_and(|given| !given.eq_ignore_ascii_case(own)) {
            let message = format!(
                "{} has another value for the option {name}",
                table.dotted_name()
            );
            let failure = Failure::new(
                FailureKind::ConflictingOptions,
                message,
                "Leave the option out.",
            );
            return Err(failure.in_spark());
        }
    }
    Ok(())
}

fn check_kind(table: &CatalogTable) -> Result<(), NoPlan> {
    let name = table.dotted_name();
    let property = |key: &str| table.properties.get(key);
    if table.kind == CatalogTableKind::View {
        let remedy = "Plan each table that it reads, with the filter that applies to that.";
        return Err(not_modelled(format!("{name} is a view"), remedy));
    }
    if property("transactional").is_some_and(|text| text.eq_ignore_ascii_case("true")) {
        let message = format!(
            "{name} is a transactional (ACID) Hive table, which Spark reads correctly only through a connector"
        );
        return Err(not_modelled(message, READ_BY_PATH));
    }
    if let Some(provider) = &table.provider {
        return match Reader::of_provider(provider) {
            Some(_) => Ok(()),
            None => Err(unknown(table, "provider", provider)),
        };
    }
    if let Some(class) = property("storage_handler") {
        return Err(unknown(table, "storage handler", class));
    }
    if Conversion::of(table).is_none() {
        hive_reader(table, &table.storage)?;
    }
    Ok(())
}

/// Hive's reader for the table itself, or for one of its partitions.
pub(super) fn hive_reader(table: &CatalogTable, storage: &Storage) -> Result<Reader, NoPlan> {
    Reader::of_input_format(storage)
        .ok_or_else(|| unknown(table, "input format", &storage.input_format))
}

fn unknown(table: &CatalogTable, what: &str, class: &str) -> NoPlan {
    let name = table.dotted_name();
    let message = match class {
        "" => format!("the catalog names no {what} for {name}"),
        _ => format!("{name} has the {what} {class}, whose tasks splitscope does not model"),
    };
    not_modelled(message, READ_BY_PATH)
}

pub(super) fn not_modelled(message: String, remedy: &str) -> NoPlan {
    Failure::new(FailureKind::NotModelled, message, remedy).refused()
}

pub fn folder_is_gone(location: &Location, remedy: &str) -> NoPlan {
    let message = format!("the catalog names a folder that does not exist: {location}");
    let failure = Failure::new(FailureKind::PathNotFound, message, remedy);
    failure.at(location.to_string()).in_spark()
}
