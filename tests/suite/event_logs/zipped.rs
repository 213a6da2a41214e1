//! The zip file that the History Server gives.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::samples::{scans, short_log, stored};
use crate::support::Scratch;

fn zip_of(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(vec![]));
    for (name, bytes) in members {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Sets the size that the zip's directory gives for each member.
fn claiming(size: u32, mut zip: Vec<u8>) -> Vec<u8> {
    let entries: Vec<_> = memchr::memmem::find_iter(&zip, b"PK\x01\x02").collect();
    for entry in entries {
        zip[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
    }
    zip
}

#[test]
fn a_zip_gives_what_the_log_in_it_does() {
    let scratch = Scratch::new();
    let log = short_log();
    scratch.write("log", &log);
    let plain = scans(&scratch);
    let middle = log.find(r#"{"Event":"SparkListenerTaskEnd"#).unwrap();
    let (first, second) = log.as_bytes().split_at(middle);
    for zip in [
        zip_of(&[("app-1", log.as_bytes())]),
        zip_of(&[
            ("app-1.lz4", &stored("codecs/log.lz4")),
            ("__MACOSX/._app-1.lz4", b"attributes"),
        ]),
        zip_of(&[
            ("eventlog_v2_app-1/events_10_app-1", second),
            ("eventlog_v2_app-1/appstatus_app-1", b""),
            ("eventlog_v2_app-1/events_9_app-1", first),
        ]),
    ] {
        scratch.write("log", zip);
        assert_eq!(scans(&scratch), plain);
    }
}

#[test]
fn a_zip_is_refused_by_its_cause() {
    let scratch = Scratch::new();
    let log = short_log();
    let log = log.as_bytes();
    let whole = zip_of(&[("app-1", log)]);
    let names: Vec<_> = (1..=10)
        .map(|number| format!("a/events_{number}_app"))
        .collect();
    let parts: Vec<_> = names
        .iter()
        .map(|name| (name.as_str(), &b"{}"[..]))
        .collect();
    for (zip, cause) in [
        (
            zip_of(&[("app-1_1", log), ("app-1_2", log)]),
            "holds 2 logs, such as app-1_1",
        ),
        (
            zip_of(&[("inner.zip", &whole)]),
            "inside a folder or another zip",
        ),
        (zip_of(&[("notes.txt", b"a,b\n")]), "notes.txt: line 1"),
        (
            whole[..whole.len() / 2].to_vec(),
            "not downloaded to its end",
        ),
        (
            claiming(4_000_000_000, zip_of(&parts)),
            "the limit is 32 GiB",
        ),
        (claiming(1_000, whole), "app-1: "),
    ] {
        scratch.write("log", zip);
        scratch.run("scans log").fails(2, cause);
    }
}
