//! Numbers and names as people read them. Every name that reaches a terminal passes through [`printable`].

mod columns;
mod lists;
mod numbers;
mod quoting;
mod width;

pub use columns::aligned_columns;
pub use lists::listed;
pub use numbers::{
    GIB, KIB, MIB, compared_sizes, counted, exact_size, grouped, plural, signed_size, size,
    time_ago,
};
pub use quoting::{is_unprintable, printable, shell_word, sql_name, string_literal};
pub use width::{common_folder, fit, fit_path, fit_paths, fit_words};
