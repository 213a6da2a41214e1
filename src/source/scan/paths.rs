//! Absolute paths as a listing spells them.

pub fn join(folder: &str, name: &str) -> String {
    [folder.trim_end_matches('/'), name].join("/")
}
