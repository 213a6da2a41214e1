//! The settings that were given, spelled so that they can be given again.

use super::{Home, Key, Settings, SparkVersion};

pub struct Given {
    pub key: Key,
    pub value: String,
}

impl Settings {
    pub fn given(&self) -> impl Iterator<Item = Given> {
        Key::ALL.iter().filter_map(|&key| {
            let value = self
                .get(key)
                .map(|value| key.spell(value))
                .or_else(|| Some(self.bad_value(key)?.text.clone()))?;
            Some(Given { key, value })
        })
    }

    /// The arguments of `splitscope plan` that give these settings.
    pub fn arguments(&self) -> Vec<String> {
        let mut words = vec![];
        let mut push = |flag: &str, value: String| match value.starts_with('-') {
            true => words.push(format!("{flag}={value}")),
            false => words.extend([flag.to_owned(), value]),
        };
        let recursive = self.is_recursive_for_all();
        for Given { key, value } in self.given() {
            match key.spec().home {
                _ if recursive && matches!(key, Key::Recursive | Key::RecursiveLookup) => {}
                Home::Flag => push(key.spec().name, value),
                Home::Hadoop | Home::Spark => {
                    push("--conf", format!("{}={value}", key.full_name()))
                }
                Home::ReadOption => push("--option", format!("{}={value}", key.full_name())),
            }
        }
        // Other conf entries stay out: they may be credentials, and only the cores that they imply reach a plan.
        if let (None, Some(cores)) = (self.get(Key::Cores), self.stated_cores()) {
            push("--cores", cores.to_string());
        }
        for name in [super::PATH_GLOB_FILTER, super::BASE_PATH] {
            self.other_option(name)
                .into_iter()
                .for_each(|value| push("--option", format!("{name}={value}")));
        }
        self.pools
            .iter()
            .for_each(|pool| push("--pool", pool.clone()));
        if self.version != SparkVersion::default() {
            push("--spark-version", self.version.name().to_owned());
        }
        words.extend(recursive.then(|| "--recursive".to_owned()));
        words
    }
}
