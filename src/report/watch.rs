//! The lines of `splitscope watch`.

use std::io::{Result, Write};

use serde_json::{Value, json};

use super::json::{breaches, brief, write_line};
use super::text::line;
use crate::summary::{Analysis, Breach};
use crate::text::{counted, grouped, size};

/// What a line says, apart from its time.
#[derive(PartialEq)]
pub struct Status {
    text: String,
    json: Value,
}

impl Status {
    /// `polling` says why events are not relied on, if they are not.
    pub fn of(analysis: &Analysis, exceeded: &[Breach], polling: Option<&str>) -> Self {
        let (data, is_simulated) = (analysis.tree.data, analysis.is_simulated());
        let mut parts = vec![
            counted(data.files, "file"),
            size(data.bytes),
            format!("{} small", grouped(analysis.small.files)),
        ];
        parts.extend(
            analysis
                .outcomes
                .iter()
                .map(|outcome| match &outcome.result {
                    Ok(_) => outcome.headline(),
                    Err(failure) => format!("{}: {}", outcome.headline(), failure.message()),
                }),
        );
        parts.extend(is_simulated.then(|| "simulated cluster".to_owned()));
        parts.extend(polling.map(|why| format!("polling: {why}")));
        parts.extend(
            exceeded
                .iter()
                .map(|breach| format!("LIMIT {}", breach.message)),
        );
        let json = json!({
            "files": data.files,
            "bytes": data.bytes,
            "small_files": analysis.small.files,
            "plans": analysis.outcomes.iter().map(brief).collect::<Value>(),
            "limits_exceeded": breaches(exceeded),
            "simulated": is_simulated,
            "polling": polling,
        });
        Self {
            text: parts.join(" · "),
            json,
        }
    }

    pub fn write(&self, as_json: bool, out: &mut impl Write) -> Result<()> {
        let time = format!("{:.3}", jiff::Timestamp::now());
        if as_json {
            let mut json = self.json.clone();
            json.as_object_mut().into_iter().for_each(|fields| {
                drop(fields.shift_insert(0, "time".to_owned(), time.as_str().into()))
            });
            write_line(out, &json)?;
        } else {
            line(out, 0, &format!("{time}  {}", self.text))?;
        }
        out.flush()
    }
}
