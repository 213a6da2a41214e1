//! The columns of a batch of a checkpoint's rows, by their dotted paths. One that the file lacks is null in every row.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Context, Result, bail};
use arrow_array::cast::AsArray;
use arrow_array::types::{Int32Type, Int64Type};
use arrow_array::{Array, ArrayRef, Int64Array, StringViewArray, StructArray};
use arrow_schema::DataType;

/// Each column that is no struct, with the names that lead to it. It is null wherever a struct around it is.
pub struct Batch {
    pub rows: usize,
    pub columns: Vec<(Vec<String>, ArrayRef)>,
}

impl Batch {
    pub fn new(root: &StructArray) -> Self {
        let mut batch = Self {
            rows: root.len(),
            columns: vec![],
        };
        batch.add_fields(root, &[]);
        batch
    }

    fn add_fields(&mut self, parent: &StructArray, parent_path: &[String]) {
        let (fields, columns) = parent.flatten();
        for (field, column) in fields.iter().zip(columns) {
            let path = [parent_path, std::slice::from_ref(field.name())].concat();
            match column.as_struct_opt() {
                Some(inner) => self.add_fields(inner, &path),
                None => self.columns.push((path, column)),
            }
        }
    }

    /// `read` is not called for a column that has no values, whose type does not matter.
    fn column<T: Default>(&self, path: &str, read: impl Fn(&ArrayRef) -> Result<T>) -> Result<T> {
        let mut columns = self.columns.iter();
        match columns.find(|(names, _)| names.iter().eq(path.split('.'))) {
            Some((_, column)) if column.logical_null_count() < self.rows => {
                read(column).with_context(|| format!("its column {path} cannot be read"))
            }
            _ => Ok(T::default()),
        }
    }

    pub fn texts(&self, path: &str) -> Result<Texts> {
        self.column(path, Texts::of)
    }

    pub fn integers(&self, path: &str) -> Result<Integers> {
        self.column(path, Integers::of)
    }

    pub fn lists(&self, path: &str) -> Result<Lists> {
        self.column(path, |column| {
            let lists = column.as_list_opt::<i32>().context("it is no list")?;
            Ok(Lists {
                offsets: Offsets(lists.value_offsets().to_vec()),
                items: Texts::of(lists.values())?,
            })
        })
    }

    pub fn maps(&self, path: &str) -> Result<Maps> {
        self.column(path, |column| {
            let maps = column.as_map_opt().context("it is no map")?;
            Ok(Maps {
                offsets: Offsets(maps.value_offsets().to_vec()),
                keys: Texts::of(maps.keys())?,
                values: Texts::of(maps.values())?,
            })
        })
    }
}

#[derive(Default)]
pub struct Texts(Option<StringViewArray>);

impl Texts {
    fn of(column: &ArrayRef) -> Result<Self> {
        Ok(Self(match column.data_type() {
            DataType::Null => None,
            DataType::Utf8View => Some(column.as_string_view().clone()),
            DataType::BinaryView => Some(column.as_binary_view().clone().to_string_view()?),
            other => bail!("it has {other} where text should be"),
        }))
    }

    pub fn get(&self, row: usize) -> Option<&str> {
        let texts = self.0.as_ref()?;
        texts.is_valid(row).then(|| texts.value(row))
    }
}

#[derive(Default)]
pub struct Integers(Option<Int64Array>);

impl Integers {
    fn of(column: &ArrayRef) -> Result<Self> {
        Ok(Self(Some(match column.data_type() {
            DataType::Int64 => column.as_primitive::<Int64Type>().clone(),
            DataType::Int32 => column.as_primitive::<Int32Type>().unary(i64::from),
            other => bail!("it has {other} where a number should be"),
        })))
    }

    pub fn get(&self, row: usize) -> Option<i64> {
        let integers = self.0.as_ref()?;
        integers.is_valid(row).then(|| integers.value(row))
    }

    /// `None` for a negative number too.
    pub fn count(&self, row: usize) -> Option<u64> {
        self.get(row)?.try_into().ok()
    }
}

/// Where each row's items start, and where the last row's end.
#[derive(Default)]
struct Offsets(Vec<i32>);

impl Offsets {
    fn items_of(&self, row: usize) -> Range<usize> {
        match self.0.get(row..row + 2) {
            Some(&[start, end]) => start as usize..end as usize,
            _ => 0..0,
        }
    }
}

#[derive(Default)]
pub struct Lists {
    offsets: Offsets,
    items: Texts,
}

impl Lists {
    pub fn get(&self, row: usize) -> Vec<String> {
        let items = self.offsets.items_of(row);
        let texts = items.filter_map(|item| self.items.get(item));
        texts.map(str::to_owned).collect()
    }
}

#[derive(Default)]
pub struct Maps {
    offsets: Offsets,
    keys: Texts,
    values: Texts,
}

impl Maps {
    pub fn get(&self, row: usize) -> Result<BTreeMap<String, Option<String>>> {
        let mut map = BTreeMap::new();
        for (key, value) in self.pairs(row) {
            let key = key.context("a map has a null key")?;
            map.insert(key.to_owned(), value.map(str::to_owned));
        }
        Ok(map)
    }

    pub fn pairs(&self, row: usize) -> impl Iterator<Item = (Option<&str>, Option<&str>)> {
        let entries = self.offsets.items_of(row);
        entries.map(|entry| (self.keys.get(entry), self.values.get(entry)))
    }
}
