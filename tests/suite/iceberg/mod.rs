//! Small Iceberg tables that Spark and PyIceberg wrote. `tests/conformance/iceberg_recorded.py` makes them.

mod damage;
mod metadata;
mod replay;
mod tables;
