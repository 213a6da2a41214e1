//! Where a plan's write goes. Only the text of its node says so, which each command words in its own way.
//!
//! That text also has the writer's options, which can hold secrets. Nothing but what is matched here is kept.

use std::sync::LazyLock;

use regex::Regex;

use super::log::WriteTarget;

/// The name of each node that writes holds one of these.
const COMMANDS: [&str; 9] = [
    "InsertInto",
    "AsSelect",
    "SaveIntoDataSource",
    "AppendData",
    "Overwrite",
    "ReplaceData",
    "WriteDelta",
    "WriteIntoDelta",
    "WriteToDataSource",
];

static PATH: LazyLock<Regex> = LazyLock::new(|| {
    one_of(&[
        r"^(\w+:/.*?), (?:true|false|\[|Map\()",
        r"DeltaTableV2\([^,]*,(\w+:/[^,]*),",
        r"[\[( ]path(?:=| -> )([^,\])]+)",
    ])
});
static TABLE: LazyLock<Regex> = LazyLock::new(|| {
    one_of(&[
        r"(?:^|, )((?:`[^`]+`\.)+`[^`]+`),",
        r"Write\(table=([^,]+),",
        r"^[\w.]*Catalog\w*@\w+, ([\w.`]+),",
        r"^\[[^\]]*\], [\w.]*Catalog\w*@\w+, ([\w.`]+),",
    ])
});
static KEYS: LazyLock<Regex> = LazyLock::new(|| {
    one_of(&[
        r", (?:true|false|\[[^\]]*\]), \[([^\[\]]+#\d+L?)\], ",
        r"__partition_columns(?:=| -> )\[([^\]]+)\]",
        r", \[(identity\([^\]]+)\], ",
    ])
});
static BUCKETS: LazyLock<Regex> =
    LazyLock::new(|| one_of(&[r", (\d+) buckets, bucket columns: \[([^\]]+)\]"]));
static MOST_ROWS: LazyLock<Regex> =
    LazyLock::new(|| one_of(&[r"(?i)maxRecordsPerFile(?:=| -> )(\d+)"]));

fn one_of(patterns: &[&str]) -> Regex {
    Regex::new(&patterns.join("|")).expect("it is valid")
}

pub fn is_write(node_name: &str) -> bool {
    COMMANDS.iter().any(|command| node_name.contains(command))
}

/// `arguments` is what follows the node's name.
pub fn target_in(arguments: &str) -> WriteTarget {
    let find = |pattern: &Regex| {
        let groups = pattern.captures(arguments)?;
        Some(groups.iter().skip(1).flatten().next()?.as_str())
    };
    let buckets = BUCKETS.captures(arguments);
    WriteTarget {
        path: find(&PATH).map(str::to_owned),
        table: find(&TABLE).map(|name| name.replace('`', "")),
        keys: find(&KEYS).map(columns_in).unwrap_or_default(),
        buckets: buckets.and_then(|found| Some((found[1].parse().ok()?, columns_in(&found[2])))),
        most_rows: find(&MOST_ROWS).and_then(|rows| rows.parse().ok()),
    }
}

/// From `a#1, b#2L`, `"a","b"` or `identity(a), identity(b)`. None, if one is a function of a column.
fn columns_in(list: &str) -> Vec<String> {
    let column = |logged: &str| {
        let logged = logged.trim().trim_start_matches("identity(");
        let name = logged.split('#').next()?.trim_matches(['"', '`', ')']);
        (!name.contains('(')).then(|| name.to_owned())
    };
    let columns: Option<Vec<String>> = list.split(',').map(column).collect();
    columns.unwrap_or_default()
}

impl WriteTarget {
    /// A command such as `CREATE TABLE … AS` writes through a query of its own, and each of the two knows a part.
    pub(super) fn complete_from(&mut self, outer: &Self) {
        self.path = self.path.take().or_else(|| outer.path.clone());
        self.table = self.table.take().or_else(|| outer.table.clone());
        self.most_rows = self.most_rows.or(outer.most_rows);
        if self.keys.is_empty() {
            self.keys.clone_from(&outer.keys);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_command_gives_its_path_table_and_keys() {
        for (arguments, path, table, keys) in [
            (
                "file:/a, b, false, [day#1, shop#2L], Parquet, [path=/a, b], Append, `c`.`d`.`t`, x, [id]",
                Some("file:/a, b"),
                Some("c.d.t"),
                "day shop",
            ),
            (
                "s3a://b/t, [day=1], false, Parquet, Map(path -> s3a://b/t), Append, [id]",
                Some("s3a://b/t"),
                None,
                "",
            ),
            (
                "`d`.`t`, a.LazySimpleSerDe, [day=None], false, false, [id, day], [day#9], Hive",
                None,
                Some("d.t"),
                "day",
            ),
            (
                r#"a.DeltaDataSource@7f, [__partition_columns=["a","b"], path=/t], Append"#,
                Some("/t"),
                None,
                "a b",
            ),
            (
                "a.SparkCatalog@22, db.t, [identity(shop), days(ts)], Project [id#1L]",
                None,
                Some("db.t"),
                "",
            ),
            (
                "a.Lambda@7d, IcebergWrite(table=ice.db.t, format=PARQUET)",
                None,
                Some("ice.db.t"),
                "",
            ),
        ] {
            let target = target_in(arguments);
            assert_eq!(target.path.as_deref(), path, "{arguments}");
            assert_eq!(target.table.as_deref(), table, "{arguments}");
            assert_eq!(target.keys.join(" "), keys, "{arguments}");
        }
    }
}
