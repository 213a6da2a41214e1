//! Text files as editors and shells save them.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// UTF-8 without a byte-order mark, from UTF-8 or from UTF-16 with one.
pub fn utf8(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes)
}

/// The most that a hosts file or a properties file may hold.
const MAX_SMALL_FILE: u64 = 16 << 20;

pub fn small_text_file(path: &std::path::Path) -> anyhow::Result<String> {
    let mut bytes = vec![];
    utf8(std::fs::File::open(path)?)
        .take(MAX_SMALL_FILE + 1)
        .read_to_end(&mut bytes)?;
    anyhow::ensure!(
        bytes.len() as u64 <= MAX_SMALL_FILE,
        "it is larger than 16 MiB, which is the limit"
    );
    anyhow::ensure!(
        !bytes.contains(&0),
        "it is not text in UTF-8, or in UTF-16 with a byte-order mark"
    );
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
