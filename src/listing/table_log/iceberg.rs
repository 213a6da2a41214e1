//! What only Iceberg's rules need.

use serde::{Deserialize, Serialize};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct IcebergDetails {}
