//! A column of a table, with all that the optimiser goes by.

use crate::filter::{Column, DataType};

const MAX_PRECISION: u32 = 38;

pub struct TableColumn {
    /// A field of a struct is joined to it by a dot.
    pub name: String,
    pub data_type: DataType,
    /// The format's own name for the type, such as `decimal(9, 2)`, `uuid` or `map`.
    pub type_name: String,
    pub is_required: bool,
}

impl TableColumn {
    pub fn for_binding(&self) -> Column {
        Column {
            name: self.name.clone(),
            data_type: self.data_type,
        }
    }
}

pub struct DecimalType {
    pub precision: u32,
    pub scale: u32,
}

impl DecimalType {
    /// From a name such as `decimal(9, 2)`.
    pub fn of(column: &TableColumn) -> Option<Self> {
        let arguments = column.type_name.strip_prefix("decimal(")?;
        let (precision, scale) = arguments.strip_suffix(')')?.split_once(',')?;
        let precision = precision.trim().parse().ok()?;
        let scale = scale.trim().parse().ok()?;
        (precision <= MAX_PRECISION && scale <= MAX_PRECISION).then_some(Self { precision, scale })
    }
}
