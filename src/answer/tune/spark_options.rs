//! The options of a DataFrame reader that a snippet repeats.

use super::spark_paths;
use crate::spark::files::InputTree;
use crate::spark::settings::{Home, Key, Reader, Settings, Spelled, spelled_settings};

/// Stands for the `rowTag` that the XML reader requires, where none was given.
const ROW_TAG_PLACEHOLDER: &str = "ROW";

/// Spark copies a reader's options into Hadoop's settings, so any other could be a credential.
const PARSING_OPTIONS: &str = "\
    allowBackslashEscapingAnyCharacter allowComments allowNonNumericNumbers allowNumericLeadingZeros \
    allowSingleQuotes allowUnquotedControlChars allowUnquotedFieldNames attributePrefix avroSchema \
    charToEscapeQuoteEscaping charset columnNameOfCorruptRecord comment compression dateFormat datetimeRebaseMode \
    delimiter dropFieldIfAllNull emptyValue enableDateTimeParsingFallback encoding enforceSchema escape \
    excludeAttribute header ignoreCorruptFiles ignoreExtension ignoreLeadingWhiteSpace ignoreMissingFiles \
    ignoreNamespace ignoreSurroundingSpaces ignoreTrailingWhiteSpace inferSchema int96RebaseMode lineSep locale \
    maxCharsPerColumn maxColumns mergeSchema mode nanValue negativeInf nullValue positionalFieldMatching positiveInf \
    preferDate prefersDecimal primitivesAsString quote rowTag samplingRatio sep singleVariantColumn timeZone \
    timestampFormat timestampNTZFormat unescapedQuoteHandling valueTag wildcardColName";

pub struct ReadOption {
    pub name: String,
    pub value: String,
}

#[derive(Default)]
pub struct ReadOptions {
    pub options: Vec<ReadOption>,
    /// What the user must add or change.
    pub comments: Vec<String>,
}

impl ReadOptions {
    pub fn of(tree: &InputTree, settings: &Settings, reader: Reader) -> Self {
        let mut result = Self::default();
        let is_hive_table = tree
            .catalog_table()
            .is_some_and(|table| table.provider.is_none());
        if reader.is_rdd() || is_hive_table {
            return result;
        }
        for Spelled { key, mut value } in spelled_settings(settings) {
            if key.spec().home != Home::ReadOption || !reader.uses(key) {
                continue;
            }
            if key == Key::BasePath {
                value = spark_paths::prefix(tree, settings) + &tree.spec.resolve(&value);
            }
            result.add(&key.full_name(), &value);
        }
        let mut has_left_out = false;
        for (name, value) in settings.other_options() {
            if is_parsing_option(name) {
                result.add(name, value);
            } else {
                has_left_out = true;
            }
        }
        if has_left_out {
            let comment =
                "Add your other options. They are left out since they could hold credentials.";
            result.comments.push(comment.to_owned());
        }
        if reader == Reader::Xml
            && tree.catalog_table().is_none()
            && settings.other_option("rowTag").is_none()
        {
            result.add("rowTag", ROW_TAG_PLACEHOLDER);
            let comment = format!("Replace {ROW_TAG_PLACEHOLDER} with the tag of one record.");
            result.comments.push(comment);
        }
        result
    }

    fn add(&mut self, name: &str, value: &str) {
        self.options.push(ReadOption {
            name: name.to_owned(),
            value: value.to_owned(),
        });
    }
}

pub fn is_parsing_option(name: &str) -> bool {
    let mut known = PARSING_OPTIONS.split_whitespace();
    known.any(|option| option.eq_ignore_ascii_case(name))
}
