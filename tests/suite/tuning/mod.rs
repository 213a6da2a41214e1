//! Explanations, advice, sweeps and snippets. `tests/conformance/end-to-end` runs snippets in PySpark, and
//! `table-snippets` beside it those for tables.

mod advice;
mod explanations;
mod rows;
mod snippets;
mod sweeps;
mod tables;
