//! Explanations, advice, sweeps and snippets. `tests/conformance/end-to-end` runs snippets in PySpark.

mod advice;
mod explanations;
mod snippets;
mod sweeps;
