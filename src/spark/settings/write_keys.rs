//! The columns by which a write is partitioned, as `--partition-by` and the explorer take them.

use std::fmt;

use super::typed::parse_count;

const MOST_KEYS: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct WriteKey {
    pub name: String,
    /// How many values the user says that it has, as in `shop:240`. It counts only where the input does not tell.
    pub value_count: Option<u64>,
}

/// The arguments of `DataFrameWriter.partitionBy`. There is at least one.
#[derive(Clone, Debug, PartialEq)]
pub struct WriteKeys(Vec<WriteKey>);

impl WriteKeys {
    /// Takes `day,shop:240`, and also `"day", "shop"` as it stands in code.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut keys: Vec<WriteKey> = vec![];
        for part in text.split(',') {
            if keys.len() == MOST_KEYS {
                return Err(format!("more than {MOST_KEYS} keys, which is the limit"));
            }
            let key = WriteKey::parse(part)?;
            if keys
                .iter()
                .any(|known| known.name.eq_ignore_ascii_case(&key.name))
            {
                return Err(format!("{} is named twice", key.name));
            }
            keys.push(key);
        }
        Ok(Self(keys))
    }

    pub fn iter(&self) -> impl Iterator<Item = &WriteKey> {
        self.0.iter()
    }
}

impl WriteKey {
    fn parse(text: &str) -> Result<Self, String> {
        let (name, value_count) = match text.rsplit_once(':') {
            Some((name, count)) => {
                let count = parse_count(count).ok().filter(|&count| count > 0);
                let count =
                    count.ok_or("a key's number of values must be above 0, as in shop:240")?;
                (name, Some(count.cast_unsigned()))
            }
            None => (text, None),
        };
        let name = name.trim().trim_matches(['"', '\'', '`']);
        // `shop:1,000` would otherwise be a shop of one value, and a column named 000.
        if name.chars().all(|letter| letter.is_ascii_digit()) {
            return Err(
                "name the columns with commas between them, as in day,shop:1000".to_owned(),
            );
        }
        if name.contains(['(', ')']) {
            return Err(format!(
                "partitionBy takes names of columns, and {name} is an expression"
            ));
        }
        let name = name.to_owned();
        Ok(Self { name, value_count })
    }
}

/// As [`WriteKeys::parse`] reads it.
impl fmt::Display for WriteKeys {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let spell = |key: &WriteKey| match key.value_count {
            Some(count) => format!("{}:{count}", key.name),
            None => key.name.clone(),
        };
        let keys: Vec<String> = self.iter().map(spell).collect();
        formatter.write_str(&keys.join(","))
    }
}
