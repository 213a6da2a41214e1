//! Iceberg's types as Spark sees them. Mirrors `TypeToSparkType`.

use crate::filter::DataType;
use crate::listing::table_log::iceberg::IcebergColumn;
use crate::plan::select::table::optimiser::TableColumn;

pub fn table_column(column: &IcebergColumn) -> TableColumn {
    let data_type = match column.type_name.as_str() {
        "timestamptz" => DataType::Timestamp,
        "timestamp" => DataType::TimestampNtz,
        "uuid" => DataType::String,
        "unknown" => DataType::Null,
        name => DataType::named(name),
    };
    TableColumn {
        name: column.name.clone(),
        data_type,
        type_name: column.type_name.clone(),
        is_required: column.is_required,
    }
}
