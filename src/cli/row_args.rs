//! The flags that say how much may be read in order to count rows.

use clap::Args;

use crate::contents::Effort;

#[derive(Args, Clone, Copy)]
pub struct RowArgs {
    /// Count the rows of text, CSV, JSON and Avro files too, which reads them whole; on a store, fetch every footer
    #[arg(long, overrides_with = "no_records")]
    records: bool,
    /// Count no rows, not even from Parquet and ORC footers
    #[arg(long, overrides_with = "records")]
    no_records: bool,
}

impl RowArgs {
    pub fn effort(self) -> Effort {
        if self.records {
            Effort::Everything
        } else if self.no_records {
            Effort::Nothing
        } else {
            Effort::Footers
        }
    }
}
