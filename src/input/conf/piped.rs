//! Settings as a JSON object on standard input, where other users of the machine cannot see them.

use std::collections::BTreeMap;
use std::io;
use std::sync::LazyLock;

use anyhow::{Result, anyhow};

use crate::input::decode;
use crate::spark::settings::{SetBy, Settings};

/// Standard input can be read only once.
static PIPED: LazyLock<Result<BTreeMap<String, String>>> = LazyLock::new(|| {
    let bytes = decode::read_small(decode::utf8(io::stdin()))?;
    // The parser's own message could quote a secret.
    serde_json::from_slice(&bytes).map_err(|error| {
        anyhow!(
            "expected a JSON object whose values are strings, but see line {}, column {}",
            error.line(),
            error.column()
        )
    })
});

pub fn apply(settings: &mut Settings) -> Result<()> {
    let piped = PIPED.as_ref();
    let piped = piped.map_err(|error| anyhow!("the settings on standard input: {error:#}"))?;
    for (name, value) in piped {
        settings.set_conf(name, value, SetBy::Conf);
    }
    Ok(())
}
