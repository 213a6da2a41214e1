//! Our JSON listing as scripts write it, well or badly.

use std::io::{self, Cursor, Read};

use serde_json::json;
use splitscope::input::listings::import;
use splitscope::input::{HostNames, Progress};

use super::inputs::{of_each_chunk, piped, plan};

#[test]
fn a_listing_needs_only_files_and_takes_its_fields_in_any_order() {
    let listing = r#"{"files": [{"path": "a", "size": 15, "owner": "etl", "blocks": [["/r/m"], ["/r/n"]]}],
        "made_by": {"script": 1}, "block_size": 10}"#;
    let report = plan("--api textFile", listing);
    assert_eq!(of_each_chunk(&report, "length"), json!([10, 5]));
}

#[test]
fn a_slip_in_a_field_is_refused() {
    piped("plan", r#"{"blocksize": 9, "files": []}"#).fails(2, "write \"block_size\"");
    for (field, cause) in [
        (r#""block": [["/r/n"]]"#, "write \"blocks\""),
        (r#""block_lengths": [1, 1]"#, "do not fit"),
        (r#""damaged_blocks": [0]"#, "not listed"),
    ] {
        let listing = format!(r#"{{"files": [{{"path": "a", "size": 1, {field}}}]}}"#);
        piped("plan", listing).fails(2, cause);
    }
}

/// The same text over and over.
struct Repeated(Cursor<String>);

impl Read for Repeated {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.0.position() == self.0.get_ref().len() as u64 {
            self.0.set_position(0);
        }
        self.0.read(buffer)
    }
}

#[track_caller]
fn assert_endless_text_is_refused(start: &str, repeated: &str, cause: &str) {
    let rest = Repeated(Cursor::new(repeated.repeat(1000)));
    let endless = start.as_bytes().chain(rest);
    let result = import::read(endless, &HostNames::default(), &Progress::default());
    let error = format!("{:#}", result.err().unwrap());
    assert!(error.contains(cause), "{start}: {error}");
}

#[test]
fn json_that_never_ends_is_refused() {
    let file = r#"{"path": "a", "size": 1},"#;
    assert_endless_text_is_refused(r#"{"files": ["#, file, "listed twice");
    assert_endless_text_is_refused(r#"{"files": [], "modified": ["#, "1,", "for each file");
    assert_endless_text_is_refused("[", "1,", "64 KiB");
    for (start, repeated) in [
        (r#"{"root": ""#, "a"),
        (r#"{"ours": ["#, "1000000000,"),
        (r#"{"files": [{"blocks": ["#, r#"["/rack1/node1"],"#),
        (r#"{"others": ["#, r#"{"path":"a","kind":"empty-folder"},"#),
        (r#"{"commit_log": {"files": ["#, r#"["/data/a.csv", 1],"#),
    ] {
        assert_endless_text_is_refused(start, repeated, "more than 8 MiB");
    }
}
