//! How a format stores its details in an export, and helpers for its records.

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::spark::files::table_log::Details;

/// Exports open for good, so what is stored has structs of its own, apart from the model.
pub trait DetailsExport: Sync {
    /// `None` for another format's details.
    fn store<'a>(&self, details: &'a Details) -> Option<Box<dyn erased_serde::Serialize + 'a>>;

    fn restore(
        &self,
        stored: &mut dyn erased_serde::Deserializer,
    ) -> Result<Details, erased_serde::Error>;

    /// An export is untrusted. After this, no index in the restored details is out of range.
    fn check(&self, details: &Details, file_count: usize) -> anyhow::Result<()>;
}

/// The stored form of one part of the model.
pub trait StoredForm: Serialize + DeserializeOwned {
    type Model: Clone;

    fn of(model: &Self::Model) -> Self;
    fn into_model(self) -> Self::Model;
}

/// A list that is converted an element at a time, so that a table's files are never held twice.
pub struct StoredList<'a, R: StoredForm>(Cow<'a, [R::Model]>);

impl<'a, R: StoredForm> StoredList<'a, R> {
    pub fn of(models: &'a [R::Model]) -> Self {
        Self(models.into())
    }

    pub fn into_models(self) -> Vec<R::Model> {
        self.0.into_owned()
    }
}

impl<R: StoredForm> Serialize for StoredList<'_, R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(R::of))
    }
}

impl<'de, R: StoredForm> Deserialize<'de> for StoredList<'_, R> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let elements = Vec::<Converted<R>>::deserialize(deserializer)?;
        Ok(Self(
            elements.into_iter().map(|element| element.0).collect(),
        ))
    }
}

struct Converted<R: StoredForm>(R::Model);

impl<'de, R: StoredForm> Deserialize<'de> for Converted<R> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(R::deserialize(deserializer)?.into_model()))
    }
}
