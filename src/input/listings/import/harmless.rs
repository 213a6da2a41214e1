//! Judges the lines that are no entries. Any line could be a tool's way to say that entries are lost, so only those
//! pass that are known to be harmless.

use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use regex::{Regex, RegexSet};

use crate::support::text::{fit, printable};

const HARMLESS: &[&str] = &[
    // Prompts, with whatever was typed at them: `[etl@edge ~]$`, `etl@edge:~$`, `bash-5.1#`, `PS C:\>`, `In [3]:`.
    r"^(\([^()]*\) )?(\[[^\]]*\] ?|[\w.-]+@[\w.-]+([: ].*?)?|[\w.-]+:\S+ [\w.-]+|\w*sh-[\d.]+|[~/]\S* ?)?[$#%❯](\s|$)",
    r"^(PS [^>]*|[A-Z]:\\[^>]*)>|^➜ |^In \[\d*\]:|^~(/\S*)?( on .*)?$",
    // The command without a prompt, as a notebook or `set -x` shows it.
    r"^(\++ |!|%sh )?(time |sudo (-u \S+ )?)?(\S*/)?((hdfs|hadoop) (dfs|fs|fsck) |aws (\S+ )*(s3 ls|s3api list-objects(-v2)?)( |$))",
    r"^(\++ |!|%sh )?(time )?(\S*/)?((gsutil|gcloud) (\S+ )*ls |az storage )",
    r"^(>>> |scala> )?(display\(|print\()?dbutils\.fs\.ls\(|^%fs ls |^Command took ",
    r"^%sh$",
    // Log lines below the level of an error, from log4j and from java.util.logging.
    r"^(\[?\d[\d/:,.TZ+ -]{7,}\]?\s+)?(\[[^\]]*\]\s+)?\[?(TRACE|DEBUG|INFO|WARN)\]?[\s:]",
    r"^\w{3} \d\d?, \d{4} \d\d?:\d\d:\d\d [AP]M [\w.$]+ [\w<>$]+$",
    // What Java, Hadoop's scripts and Python say as they start.
    r"^(SLF4J(\([IW]\))?: |log4j:WARN |(NOTE: )?Picked up \w+: |(OpenJDK|Java HotSpot).* VM warning: )",
    r"^WARNING: .*([Ii]llegal.(reflective.)?access|to the maintainers|has been replaced by|log4j\.properties)",
    r"^WARNING: .*(deprecated|[Rr]estricted method|has been called by|future release|native-access|incubator)",
    r"^(DEPRECATED: Use of this script|Instead use the hdfs command|Connecting to namenode via )",
    r"^The fsck switch -showprogress is deprecated",
    r"^\S+\.py:\d+: \w+Warning: |^warnings\.warn\(",
    // What az and gcloud say beside their answer.
    r"^(WARNING:$|(WARNING: )?There are no credentials provided in your command|It is recommended to provide --)",
    r"^(You also can add `--auth-mode|For more information about RBAC|In addition, setting the corresponding env)",
    r"^(Updates are available for some (Google )?Cloud |please run:$)",
    // What ssh, script, kubectl and time put around a command.
    r"^(Last login: |Warning: Permanently added |Script (started|done)|Defaulted container )",
    r"^(logout|exit|(Shared c|C)onnection to \S+ closed\.|(real|user|sys)\s+\d[\dm.,]*s?)$",
    // Rules and code fences.
    r"^(-{3,}|={3,}|```\w*)$",
];

/// The columns of an entry of any format, wherever in a line they stand.
const ENTRY_COLUMNS: &[&str] = &[
    r"\sbytes,\s.*\sblock\(s\)|\s<dir>$|blk_\S+\slen=\d",
    r"(^|\s)\d+\s+\d{4}-\d\d-\d\d\s+\d\d:\d\d\s\S*/",
    r"\d\d:\d\d:\d\d(\s{2,}\d+|\s\d{8,})\s\S|(^|\s)PRE\s.*/$",
    r"\d\d:\d\dZ\s+gs://|FileInfo\(",
];

const SHORTENED_COMMAND: &str =
    r"( -ls| fsck| s3 ls|(gsutil|storage) (\S+ )*(ls|list)) .*\|\s*(head|tail)\b";

/// The first lines of `aws s3api` and `az` in their other forms of output.
const NOT_JSON: &str = r"^(CONTENTS\t|\|\s+ListObjects(V2)?\s+\|$|Contents:$|ContentLength\s.*\sIsDirectory\s|- (container|contentLength): )";

/// Only such a line is quoted. Any other could be a secret, in a file that was given by mistake.
const ERROR_WORDS: &str =
    r"(?i)^-?ls: |error|exception|denied|failed|timeout|no such|not exist|unable to|could not";

const LONGEST_QUOTE: usize = 120;

struct Patterns {
    harmless: RegexSet,
    entry_columns: RegexSet,
    shortened_command: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| Patterns {
    harmless: RegexSet::new(HARMLESS).expect("the patterns are valid"),
    entry_columns: RegexSet::new(ENTRY_COLUMNS).expect("the patterns are valid"),
    shortened_command: Regex::new(SHORTENED_COMMAND).expect("the pattern is valid"),
});

/// Fails unless the line is known to be harmless.
pub fn check(line: &str) -> Result<()> {
    if line.is_empty() {
        return Ok(());
    }
    ensure!(
        !line.contains('\0'),
        "it is not text in UTF-8, or in UTF-16 with a byte-order mark"
    );
    let is_harmless = PATTERNS.harmless.is_match(line);
    ensure!(
        is_harmless || !line.contains('\u{a0}'),
        "this line has no-break spaces, as a copy from a web page or a chat has; save the listing to a file instead"
    );
    ensure!(
        !PATTERNS.entry_columns.is_match(line),
        "this looks like an entry, but its start is cut off or has other text before it"
    );
    ensure!(
        !PATTERNS.shortened_command.is_match(line),
        "this command keeps only part of the listing; run it again without head or tail"
    );
    if is_harmless {
        return Ok(());
    }
    ensure!(
        !line.contains("Next Marker:"),
        "az says that there are more pages; list again with az storage blob list --num-results '*'"
    );
    let not_json = Regex::new(NOT_JSON).expect("the pattern is valid");
    ensure!(
        !not_json.is_match(line),
        "this form of output is not read; list again with --output json"
    );
    ensure!(
        !line.contains("modificationTime"),
        "a table from dbutils.fs.ls must have the columns path, name, size and modificationTime, in this order"
    );
    let error_words = Regex::new(ERROR_WORDS).expect("the pattern is valid");
    if error_words.is_match(line) {
        bail!(
            "the listing is incomplete, since a command reports \"{}\"; list again, or remove the line if no entry is lost",
            fit(&printable(line), LONGEST_QUOTE).trim_end()
        );
    }
    bail!(
        "this is not an entry of a listing (from hdfs, aws, gsutil, gcloud, az or dbutils), and could mean that entries \
         are lost or wrapped; list again, or remove the line if they are not"
    )
}
