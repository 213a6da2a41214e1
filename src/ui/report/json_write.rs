//! The forecast of `--partition-by`, as JSON.

use serde::Serialize;

use crate::answer::analysis::{OutputFiles, WriteForecast};

#[derive(Serialize)]
pub(super) struct WriteJson<'a> {
    partition_by: Vec<&'a str>,
    #[serde(flatten)]
    as_read: FilesJson,
    repartitioned: FilesJson,
    code: String,
    why: String,
    assumed: Vec<String>,
}

#[derive(Serialize)]
struct FilesJson {
    /// `None` unless it is exact.
    files: Option<u64>,
    least_files: u64,
    most_files: Option<u64>,
    sizes: Option<FileSizesJson>,
}

#[derive(Serialize)]
struct FileSizesJson {
    min: u64,
    median: u64,
    max: u64,
}

impl<'a> WriteJson<'a> {
    pub fn of(forecast: &'a WriteForecast) -> Self {
        let files_json = |files: &OutputFiles| FilesJson {
            files: forecast.exact(files),
            least_files: files.least,
            most_files: files.most,
            sizes: files.sizes.map(|sizes| FileSizesJson {
                min: sizes.min,
                median: sizes.median,
                max: sizes.max,
            }),
        };
        Self {
            partition_by: forecast.keys.iter().map(|key| key.name.as_str()).collect(),
            as_read: files_json(&forecast.as_read),
            repartitioned: files_json(&forecast.repartitioned),
            code: forecast.code(),
            why: forecast.why(),
            assumed: forecast.assumptions(),
        }
    }
}
