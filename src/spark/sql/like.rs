//! The pattern of a `LIKE`. Mirrors `StringUtils.escapeLikeRegex`.

use regex::Regex;

use super::error::FilterError;

#[derive(Clone, Debug)]
pub struct LikePattern {
    regex: Regex,
    /// What stands before the first wildcard.
    plain_start: String,
    /// From the first wildcard on.
    rest: String,
}

impl PartialEq for LikePattern {
    fn eq(&self, other: &Self) -> bool {
        self.regex.as_str() == other.regex.as_str()
    }
}

impl LikePattern {
    pub(super) fn new(pattern: &str) -> Result<Self, FilterError> {
        let mut expression = String::from("(?s)^");
        let mut plain_start = String::new();
        let mut rest = String::new();
        let mut chars = pattern.chars();
        while let Some(mut c) = chars.next() {
            if c == '%' || c == '_' {
                expression.push_str(if c == '%' { ".*" } else { "." });
                rest.push(c);
                continue;
            }
            if c == '\\' {
                c = chars
                    .next()
                    .filter(|c| "%_\\".contains(*c))
                    .ok_or_else(|| {
                        let reason =
                            format!("in the pattern '{pattern}', a \\ may only precede %, _ or \\");
                        FilterError::SparkFails(reason)
                    })?;
            }
            expression.push_str(&regex::escape(&c.to_string()));
            if rest.is_empty() {
                plain_start.push(c);
            } else {
                rest.extend(['\\', c]);
            }
        }
        let regex = Regex::new(&(expression + "$"))
            .map_err(|_| FilterError::Unsupported("so long a LIKE pattern".to_owned()))?;
        Ok(Self {
            regex,
            plain_start,
            rest,
        })
    }

    pub(super) fn matches(&self, text: &str) -> bool {
        self.regex.is_match(text)
    }

    /// `abc` for `abc%`, which Spark turns into `startsWith`. Mirrors `LikeSimplification`, as does the next.
    pub(super) fn as_prefix(&self) -> Option<&str> {
        (self.rest == "%" && !self.plain_start.is_empty()).then_some(&self.plain_start)
    }

    /// `abc` for `abc%xyz` with no escape in it, which Spark turns into `startsWith`, `endsWith` and a length.
    pub(super) fn as_start_before_suffix(&self) -> Option<&str> {
        let suffix = self.rest.strip_prefix('%')?;
        let is_plain = |text: &str| !text.is_empty() && !text.contains(['%', '_']);
        let has_backslash = self.plain_start.contains('\\') || suffix.contains(r"\\");
        (is_plain(&self.plain_start) && is_plain(suffix) && !has_backslash)
            .then_some(&self.plain_start)
    }

    /// The text of a pattern with no wildcard, which Spark turns into `=`.
    pub(super) fn as_plain_text(&self) -> Option<&str> {
        self.rest.is_empty().then_some(&self.plain_start)
    }
}
