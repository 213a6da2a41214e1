//! Files whose names tell no format, as Hive's do not.

use crate::support::Scratch;
use crate::support::columnar::{group, write_parquet};

const ORC: &[u8] = b"ORC\x11\x00\x00\x0a\x06";
const SEQUENCE: &[u8] =
    b"SEQ\x06\x19org.apache.hadoop.io.Text\x19org.apache.hadoop.io.Text\x00\x00";

fn hive_folder(contents: &[u8], files: usize) -> Scratch {
    let scratch = Scratch::new();
    for number in 0..files {
        scratch.write(&format!("data/{number:06}_0"), contents);
    }
    scratch
}

fn chosen_reader(scratch: &Scratch) -> String {
    let report = scratch.plan("data --no-records");
    report["plans"][0]["api"].as_str().unwrap().to_owned()
}

#[test]
fn the_first_bytes_choose_the_reader() {
    let cases: [(&[u8], &str); 5] = [
        (b"PAR1\x15\x00\x15\x14", "read.parquet"),
        (ORC, "read.orc"),
        (b"Obj\x01\x04\x16avro.schema", "read.avro"),
        (SEQUENCE, "read.binaryFile"),
        (b"RCF\x01\x00\x00\x00\x00\x01", "read.binaryFile"),
    ];
    for (contents, reader) in cases {
        assert_eq!(chosen_reader(&hive_folder(contents, 20)), reader);
    }
}

#[test]
fn text_that_starts_with_a_formats_mark_stays_text() {
    let texts: [&[u8]; 6] = [
        b"ORC",
        b"ORCHARD,1\nORC",
        b"ORC\x01a\x02b\n",
        b"PAR1,2\nPAR1",
        b"Obj\x01name\n",
        b"SEQ\x011\n",
    ];
    for text in texts {
        assert_eq!(chosen_reader(&hive_folder(text, 2)), "textFile");
    }
}

#[test]
fn notes_and_unfinished_work_do_not_hide_the_data() {
    let scratch = Scratch::new();
    write_parquet(scratch.path("data/part-00000-1.c000"), &[group(1000, 7)]);
    scratch.write("data/README", "notes\n");
    for number in 0..20 {
        scratch.write(&format!("data/_temporary/{number}"), "text\n");
    }
    assert_eq!(chosen_reader(&scratch), "read.parquet");
}

#[test]
fn findings_name_the_format() {
    let scratch = hive_folder(SEQUENCE, 2);
    let run = scratch.run("plan data --api textFile");
    run.prints("look like SequenceFile");
    scratch.run("plan data").prints("SequenceFile");

    let scratch = hive_folder(ORC, 1);
    scratch.file("data/a.parquet", 100);
    let run = scratch.run("plan data --api parquet --no-records");
    run.fails(1, "cannot read ORC");
}

#[test]
fn a_count_that_rests_on_a_sample_says_so() {
    let call = "plan data --api textFile";
    let all_opened = hive_folder(ORC, 5).run(call);
    all_opened.prints("(5 files, 40 B) look like ORC");
    let some_opened = hive_folder(ORC, 6).run(call);
    some_opened.prints("(6 files, 48 B, estimated from the first bytes of a sample)");
}

#[cfg(feature = "network")]
#[test]
fn a_store_is_asked_for_a_few_files_only() {
    use crate::support::cloud::MockStore;
    use crate::support::{BINARY, Run, words};

    let mock = MockStore::s3();
    for number in 0..200 {
        mock.put(&format!("t/{number:06}_0"), ORC);
    }
    let mut command = std::process::Command::new(BINARY);
    let arguments = words("plan s3a://lake/t --no-records --cores 2 --format json");
    let report = Run::of(mock.configure(command.args(arguments)), b"").json();
    assert_eq!(report["plans"][0]["api"], "read.orc");
    let received = mock.server.received();
    let reads = received
        .iter()
        .filter(|request| !request.header("range").is_empty());
    assert_eq!(reads.count(), 5);
}
