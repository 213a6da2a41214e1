//! Explanations, advice, sweeps and snippets. `tests/conformance/end-to-end` runs snippets in PySpark.

mod advice;
mod explanations;
mod rows;
mod snippets;
mod sweeps;
