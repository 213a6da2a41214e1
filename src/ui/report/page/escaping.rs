//! Keeps names mere text in Markdown, by setting each word that could mean something as code.
//!
//! A backslash would not do: GitHub finds mentions, references, emoji and formulas after it has read the escapes.

use std::sync::LazyLock;

use regex::Regex;

use crate::support::output::scrubbed;
use crate::support::text::printable;

/// Words are parted by single spaces. Any others belong to a name, and only code keeps them.
static WORD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:^ +)?[^ ]+(?: {2,}[^ ]+)*(?: +$)?|^ +$"));

static MEANS_SOMETHING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x)
        [\\`*\[\]&|~@\#$\x20]
        | <[^=] | <=.                                  # a tag
        | (?:^|[^[:alnum:]])_ | _(?:$|[^[:alnum:]])    # emphasis, which cannot start inside a word
        | :. | (?i:www\.)                              # a link or an emoji
        | (?i:gh-)[0-9] | (?-u:\b)[[:xdigit:]]{7,40}(?-u:\b) # an issue or a commit
        | ^\(?--[a-z]                                  # a flag, whose dashes some renderers join
        ",
    )
});

/// A quote, a list or a rule.
static STARTS_A_BLOCK: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:>|[-+]+$|[0-9]+[.)]$)"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// For a heading, a paragraph or an item of a list.
pub(super) fn block_text(text: &str) -> String {
    escaped(text, true)
}

pub(super) fn cell_text(text: &str) -> String {
    // A bar ends a cell even inside code.
    escaped(text, false).replace('|', r"\|")
}

fn escaped(text: &str, starts_block: bool) -> String {
    // Once it is marked up, a secret might no longer be known by its form.
    let text = printable(text);
    let text = scrubbed(text.as_bytes());
    let text = String::from_utf8_lossy(&text);
    let mut words = vec![];
    for word in WORD.find_iter(&text).map(|found| found.as_str()) {
        let before_punctuation = word.trim_end_matches(['.', ',', ':', ';']);
        if starts_block && words.is_empty() && STARTS_A_BLOCK.is_match(word) {
            words.push(code_span(word));
        } else if !MEANS_SOMETHING.is_match(word) {
            words.push(word.to_owned());
        } else if before_punctuation.is_empty() {
            words.push(code_span(word));
        } else {
            words.push(code_span(before_punctuation) + &word[before_punctuation.len()..]);
        }
    }
    words.join(" ")
}

fn code_span(text: &str) -> String {
    let backticks = backticks_around(text, 1);
    // Markdown takes a space off each end, unless there is nothing else.
    let edges = ['`', ' '];
    let is_padded =
        (text.starts_with(edges) || text.ends_with(edges)) && text.contains(|c| c != ' ');
    let padding = if is_padded { " " } else { "" };
    format!("{backticks}{padding}{text}{padding}{backticks}")
}

/// More of them than stand together anywhere in the text.
pub(super) fn backticks_around(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_words_stay_as_they_are() {
        let text = "read.csv: 50 MiB / 40 MiB > 1.1, x <= 2 < 3 (by_day/k=1), skew 2.5× → 数.";
        assert_eq!(block_text(text), text);
    }

    #[test]
    fn a_word_that_could_mean_something_is_code() {
        let words = r"a|b *a* _a_ a_ <b> [x](y) @name #12 GH-12 $x$ ~a~ &amp;a a\b :smile:a www.a.org
            https://a.org me@a.org deadbeef --all";
        for word in words.split_whitespace() {
            assert_eq!(block_text(&format!("in {word}.")), format!("in `{word}`."));
        }
    }

    #[test]
    fn code_holds_backticks_spaces_and_line_ends() {
        assert_eq!(block_text("a``b `c"), "```a``b``` `` `c ``");
        assert_eq!(block_text("a  b c"), "`a  b` c");
        assert_eq!(block_text("    a b "), "`     a ` ` b  `");
        assert_eq!(block_text("a\n# b"), r"`a\n#` b");
        assert_eq!(cell_text("a|b"), r"`a\|b`");
    }

    #[test]
    fn a_name_starts_no_block() {
        for start in ["-", "+", "---", ">", "1.", "2)"] {
            assert_eq!(block_text(&format!("{start} a")), format!("`{start}` a"));
        }
    }

    #[test]
    fn a_secret_with_a_bar_is_taken_out() {
        assert_eq!(cell_text("s3a://id:p|w@lake/d"), "`s3a://REDACTED@lake/d`");
    }
}
