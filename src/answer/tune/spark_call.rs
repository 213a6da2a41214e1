//! What to tell Spark so that it makes a plan: only what the reader uses, and only what differs from the defaults.

use strum::VariantArray;

use super::spark_options::{ReadOption, ReadOptions};
use super::spark_paths;
use crate::answer::explanation::cannot_change;
use crate::spark::files::InputTree;
use crate::spark::files::table_log::ListedTable;
use crate::spark::plan::{Plan, table_columns};
use crate::spark::settings::{Key, MaxSizeFrom, Reader, Rule, SetBy, Settings};
use crate::spark::sql::{Clause, is_same_name, table_qualifier};
use crate::support::text::{counted, signed_size, sql_name};

/// Stands for the name of a table in its catalog, which its files do not give.
pub(super) const TABLE_NAME: &str = "CATALOG.DB.TABLE";

pub struct ConfEntry {
    pub key: Key,
    /// As `--conf` takes it: the key's full name, or its form for one bucket.
    pub name: String,
    pub value: String,
}

pub struct SparkCall {
    pub reader: Reader,
    pub paths: Vec<String>,
    /// As SQL spells it, for a table that was asked for by name. It then stands in for the paths.
    pub table_name: Option<String>,
    /// Whether the name is one of Hive's metastore.
    pub needs_hive_support: bool,
    pub min_partitions: Option<i64>,
    pub conf: Vec<ConfEntry>,
    pub options: Vec<ReadOption>,
    /// What an Iceberg table can be given in place of the options and of its `--conf` keys.
    pub table_properties: Vec<TableProperty>,
    /// The `where` clause of a DataFrame read.
    pub filter: Option<String>,
    /// The `o` of a clause on `o.day`, which Spark resolves only on a DataFrame of that name.
    pub alias: Option<String>,
    /// What no line of code can set, and what the user must fill in.
    pub comments: Vec<String>,
}

impl SparkCall {
    pub fn of(tree: &InputTree, settings: &Settings, plan: &Plan) -> Self {
        let reader = plan.reader;
        let ReadOptions { options, comments } = ReadOptions::of(tree, settings, reader);
        let in_metastore = tree.catalog_table().map(|table| &table.name);
        let name = in_metastore.or(tree.listing.info.table_name.as_ref());
        let mut call = Self {
            reader,
            table_name: name.map(|parts| sql_name(parts)),
            needs_hive_support: in_metastore.is_some(),
            paths: spark_paths::of(tree, settings, plan),
            min_partitions: None,
            conf: vec![],
            options,
            table_properties: table_properties(reader, settings),
            filter: None,
            alias: None,
            comments,
        };
        if reader.is_dataframe()
            && let Some(clause) = &settings.clause
        {
            call.filter = Some(clause.text().to_owned());
            call.add_alias(
                clause,
                name.map_or(&[], |parts| parts),
                tree,
                settings,
                plan,
            );
        }
        if reader.uses(Key::MinPartitions) {
            call.min_partitions = settings.get(Key::MinPartitions);
        }
        call.add_given_conf(settings);
        if reader.uses(Key::BlockSize) {
            call.add_block_size(tree, settings);
        }
        if reader.is_hive() {
            call.assume_master(tree, settings);
        } else if !cannot_change(tree, settings, plan, Key::Parallelism) {
            call.add_stand_in_for_cores(settings);
        }
        if reader.rule().goes_by_replicas() && plan.placement.cluster().is_some() {
            call.comment("Assumes the simulated cluster; real replicas can give another count.");
        }
        if reader == Reader::CombineText && !settings.pools.is_empty() {
            call.comment(
                "Assumes pools, which only a subclass of CombineTextInputFormat can create.",
            );
        }
        if reader == Reader::Avro {
            call.comment("Needs the spark-avro package.");
        }
        if let Some(table) = &tree.table {
            call.name_table(table, &spark_paths::prefix(tree, settings));
        }
        call
    }

    /// `own_name` is the table's in its catalog, and empty for a read of paths.
    fn add_alias(
        &mut self,
        clause: &Clause,
        own_name: &[String],
        tree: &InputTree,
        settings: &Settings,
        plan: &Plan,
    ) {
        let Ok(rules) = settings.sql_rules() else {
            return;
        };
        let columns = table_columns(tree).unwrap_or_else(|| columns_of_folder(plan));
        let can_have_structs = self.reader.can_have_structs();
        let qualifier = table_qualifier(clause.expression(), &columns, can_have_structs, &rules);
        let Some((alias, namespace)) = qualifier.split_last() else {
            return;
        };
        let mut pairs = qualifier.iter().rev().zip(own_name.iter().rev());
        if !own_name.is_empty() && pairs.all(|(one, other)| is_same_name(one, other, &rules)) {
            return;
        }
        self.alias = Some(alias.clone());
        if !namespace.is_empty() {
            self.comment("An alias has one part, so take the database off the names in where().");
        }
    }

    /// A table's path is no glob, so nothing in it is escaped.
    fn name_table(&mut self, table: &ListedTable, prefix: &str) {
        let format = table.snapshot.format().name();
        self.comment(&format!("Needs a session that is set up for {format}."));
        if table.snapshot.version.guess.is_some() && self.table_name.is_none() {
            self.paths = vec![TABLE_NAME.to_owned()];
            self.comment(&format!("Replace {TABLE_NAME} with the table's name."));
        } else {
            self.paths = vec![format!("{prefix}{}", table.root)];
        }
    }

    fn assume_master(&mut self, tree: &InputTree, settings: &Settings) {
        if settings.on(&tree.listing).has_local_master() {
            self.comment(
                "Assumes a local master. On a cluster, Hive's reader can make more splits.",
            );
        } else {
            self.comment(
                "Assumes a cluster. Under a local master, Hive's reader can make fewer splits.",
            );
        }
    }

    fn add_given_conf(&mut self, settings: &Settings) {
        for &key in Key::VARIANTS {
            // The paths, the block size and the cores each have a step of their own.
            let has_own_step = matches!(key, Key::DefaultFileSystem | Key::Parallelism)
                || key.is_store_block_size()
                || key.describes_cluster();
            let needs_no_saying = settings.is_from_site_file(key) && !settings.overrides_file(key);
            if has_own_step
                || needs_no_saying
                || !key.is_conf()
                || !self.reader.uses(key)
                || !settings.release_has(key)
            {
                continue;
            }
            if let Some(text) = settings.text(key) {
                self.set(key, key.full_name(), text.to_owned());
            } else if let Some(value) = number_to_state(settings, key) {
                self.set_number(key, value);
            }
        }
    }

    fn add_block_size(&mut self, tree: &InputTree, settings: &Settings) {
        let effective = settings.on(&tree.listing);
        let size = effective.block_size();
        let is_given_by_flag = settings.get(Key::BlockSize).is_some();
        match effective.block_size_key() {
            Some(key) if size <= effective.file_system().largest_block_size => {
                if let Some(name) = effective.block_size_conf_for_host() {
                    self.set(key, name, key.spell(size));
                } else if is_given_by_flag
                    || settings.get(key).is_some()
                    || settings.overrides_file(key)
                {
                    self.set_number(key, size);
                }
            }
            _ if is_given_by_flag => {
                let size = signed_size(size);
                self.comment(&format!("Assumes files written with {size} blocks."));
            }
            _ => {}
        }
    }

    /// `spark.default.parallelism` also sizes every RDD shuffle, so an argument or a narrower key is used if one will do.
    fn add_stand_in_for_cores(&mut self, settings: &Settings) {
        let Ok(parallelism) = settings.parallelism() else {
            return;
        };
        let is_given =
            settings.get(Key::Parallelism).is_some() || settings.overrides_file(Key::Parallelism);
        let cores = counted(parallelism.max(0) as u64, "core");
        let is_this_machine = !is_given && parallelism == settings.machine_cores;
        match self.reader.rule() {
            Rule::Cut | Rule::Combine(MaxSizeFrom::MinPartitions) => {
                // minPartitions defaults to 2 on any larger cluster.
                if parallelism < 2 {
                    self.min_partitions = Some(parallelism);
                }
            }
            Rule::Combine(MaxSizeFrom::SplitMax) => {}
            Rule::Bins => {
                // The adaptive size takes the larger of the two.
                let shuffle_partitions = settings.shuffle_partitions().unwrap_or(1);
                if is_given || parallelism > shuffle_partitions {
                    self.set_number(Key::Parallelism, parallelism);
                } else {
                    self.assume_at_most(shuffle_partitions);
                }
            }
            Rule::Pack | Rule::Combine(MaxSizeFrom::SharePerCore) if is_this_machine => {
                let source = match settings.set_by(Key::Cores) {
                    Some(SetBy::EventLog) => "in the event log",
                    _ => "on this machine",
                };
                self.comment(&format!("Assumes {cores}, as {source}."));
            }
            Rule::Pack => {
                self.set_number(Key::SqlMinPartitions, parallelism);
                self.comment(&format!(
                    "minPartitionNum only stands in for {cores}. With those, leave it out."
                ));
            }
            Rule::Combine(MaxSizeFrom::SharePerCore) => {
                // binaryFiles takes the larger of its argument and the parallelism, so the argument can only raise it.
                let tasks = parallelism.max(self.min_partitions.unwrap_or(0));
                if is_given || tasks < settings.machine_cores {
                    self.set_number(Key::Parallelism, parallelism);
                } else {
                    self.min_partitions = Some(tasks);
                    self.assume_at_most(tasks);
                }
            }
        }
    }

    fn assume_at_most(&mut self, cores: i64) {
        let cores = counted(cores as u64, "core");
        self.comment(&format!("Assumes at most {cores}."));
    }

    fn set_number(&mut self, key: Key, value: i64) {
        self.set(key, key.full_name(), key.spell(value));
    }

    fn set(&mut self, key: Key, name: String, value: String) {
        self.conf.retain(|entry| entry.key != key);
        self.conf.push(ConfEntry { key, name, value });
    }

    fn comment(&mut self, text: &str) {
        self.comments.push(text.to_owned());
    }
}

/// The keys, and the files' outermost columns as far as the plan has read them.
fn columns_of_folder(plan: &Plan) -> Vec<&str> {
    let Some(effect) = &plan.inputs.filter_effect else {
        return vec![];
    };
    let keys = effect.partition_columns.iter().map(|key| &key.name);
    let in_files = effect.file_columns.as_deref().unwrap_or_default();
    keys.chain(in_files).map(String::as_str).collect()
}

/// Spark's default needs saying only where it must override a table's property or the user's properties file.
fn number_to_state(settings: &Settings, key: Key) -> Option<i64> {
    let spec = key.spec();
    let given = settings.get(key);
    if spec.table_property.is_some() {
        return given;
    }
    // Whoever is advised to turn conversion on has turned it off somewhere.
    let is_conversion = matches!(key, Key::ConvertParquet | Key::ConvertOrc);
    if is_conversion && settings.set_by(key) == Some(SetBy::Tuning) {
        return given;
    }
    if !settings.overrides_file(key) {
        return given.filter(|&value| Some(value) != spec.default);
    }
    let unset = match key {
        Key::SqlMinPartitions => settings.min_partition_num().ok(),
        Key::LeafParallelism => settings.parallelism().ok(),
        _ => spec.default.or(spec.neutral_value),
    };
    given.or(unset)
}

/// It makes an Iceberg table plan, for every reader, as it does under some settings.
pub struct TableProperty {
    pub name: &'static str,
    pub value: String,
}

/// One for each given setting that a property can stand in for.
fn table_properties(reader: Reader, settings: &Settings) -> Vec<TableProperty> {
    let given = |key: Key| {
        settings
            .get(key)
            .or_else(|| settings.get(key.session_key()?))
    };
    let mut properties = vec![];
    for &key in Key::VARIANTS {
        // The option split-size turns the adaptive size off, and the property for the target does not.
        let value = if key == Key::IcebergAdaptive && given(Key::IcebergSplitSize).is_some() {
            Some(0)
        } else {
            given(key)
        };
        if let (Some(name), Some(value)) = (key.spec().table_property, value)
            && reader.uses(key)
        {
            let value = key.spell(value);
            properties.push(TableProperty { name, value });
        }
    }
    properties
}
