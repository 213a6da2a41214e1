//! Pasted listings, and export.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use strum::VariantArray;

use proptest::prelude::*;
use serde_json::{Value, json};
use splitscope::listing::InputTree;
use splitscope::plan::Planner;
use splitscope::settings::{Reader, Settings, SparkVersion};
use splitscope::source::{Progress, Source, export};

use crate::generate::{self, seeded, shape, tree};
use crate::project_file;
use crate::support::{MIB, Run, Scratch, counts, items};

fn samples() -> Vec<PathBuf> {
    let mut all: Vec<_> = fs::read_dir(project_file("tests/listings"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    all.retain(|path| path.extension().is_some_and(|suffix| suffix == "txt"));
    all.sort();
    assert_eq!(all.len(), 14);
    all
}

fn sample(name: &str) -> String {
    fs::read_to_string(project_file(&format!("tests/listings/{name}.txt"))).unwrap()
}

fn piped(arguments: &str, listing: impl AsRef<[u8]>) -> Run {
    let scratch = Scratch::new();
    Run::of(
        &mut scratch.command(&format!("{arguments} --listing -")),
        listing.as_ref(),
    )
}

fn exported(tree: &InputTree) -> Vec<u8> {
    let mut bytes = vec![];
    export::write(tree, &mut bytes).unwrap();
    bytes
}

fn assert_export_keeps_every_plan(original: Arc<InputTree>, settings: &Settings) {
    let [before, after] = [original.clone(), tree(&exported(&original)).unwrap()].map(Planner::new);
    for &reader in Reader::VARIANTS {
        assert_eq!(
            shape(&before, reader, settings),
            shape(&after, reader, settings),
            "{reader:?}"
        );
    }
}

#[test]
fn every_sample_gives_its_expected_result() {
    for path in samples() {
        let run = piped("export", fs::read(&path).unwrap());
        match fs::read_to_string(path.with_extension("json")) {
            Ok(expected) => {
                let (expected, found): (Value, _) =
                    (serde_json::from_str(&expected).unwrap(), run.json());
                assert_eq!(
                    (&found["root"], &found["files"]),
                    (&expected["root"], &expected["files"]),
                    "{path:?}"
                );
            }
            Err(_) => run.fails(
                2,
                fs::read_to_string(path.with_extension("refused"))
                    .unwrap()
                    .trim(),
            ),
        }
    }
}

#[test]
fn listings_as_people_save_them_give_the_clean_result() {
    let json = fs::read_to_string(project_file("assets/demo.json")).unwrap();
    for clean in [
        sample("fsck-hadoop3-racks"),
        sample("ls-flat-prompt"),
        sample("s3-flat-summarize"),
        json,
    ] {
        let expected = piped("export", &clean).json();
        let marked = format!("\u{feff}{clean}");
        for saved in [
            clean.replace('\n', "\r\n").into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            clean.replace('\n', "   \n    ").into_bytes(),
            clean.trim_end().into(),
            format!("$ list /data\n2024-03-05 10:15:02 WARN slow\n-----\n{clean}\n$ exit\n")
                .into_bytes(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.into_bytes(),
        ] {
            assert_eq!(piped("export", saved).json(), expected);
        }
    }
}

#[test]
fn damaged_entries_are_errors_with_their_line() {
    let (fsck, ls, s3) = (
        sample("fsck-hadoop3-racks"),
        sample("ls-flat-prompt"),
        sample("s3-flat-summarize"),
    );
    let without = |text: &str, piece: &str| {
        text.lines()
            .filter(|line| !line.contains(piece))
            .collect::<Vec<_>>()
            .join("\n")
    };
    for (listing, cause) in [
        (
            fsck.replace("len=123 ", "len=124 "),
            "line 13 add up to 124 bytes",
        ),
        (without(&fsck, "blk_1073800204"), "line 10: block 2"),
        (without(&fsck, "blk_"), "-files -blocks"),
        (
            without(&without(&fsck, "/data/logs/"), "blk_"),
            "-files -blocks",
        ),
        (without(&fsck, "_SUCCESS"), "counts 4 files"),
        (fsck.replace("123 bytes", "12x bytes"), "line 13"),
        (
            fsck[..fsck.find("  [/rack2/192.0.2.11").unwrap()].to_owned(),
            "line 14",
        ),
        (ls.replace("98765432", "98,765,432"), "line 9"),
        (ls.replace("-rw-rw-r--+", "rw-rw-r--+"), "line 9"),
        (without(&ls, "part-00003"), "line 3 announces"),
        (
            ls.replace("part-00001", "part-00000"),
            "line 9: part-00000.csv is listed twice",
        ),
        (
            format!("{ls}\nls: Permission denied: user=etl"),
            "Permission denied",
        ),
        (s3.replace("734003200", "7340o3200"), "line 9"),
        (without(&s3, "part-00001"), "Total Objects"),
        (
            format!("{}\n2024-03-07 08:", without(&s3, "Total")),
            "cut off",
        ),
        (format!("{ls}{}", "x".repeat(70_000)), "longer than 64 KiB"),
    ] {
        piped("plan", listing).fails(2, cause);
    }
    piped("plan", b"-rw-r--r-- 3 a b 1 2024-03-11 01:15 /caf\xe9").fails(2, "not UTF-8");
}

const LS: &str = "-rw-r--r--   3 etl hadoop  200000000 2024-03-11 01:15 /data/logs/2024/events/part-00000-c000.csv.gz
-rw-r--r--   3 etl hadoop  300000000 2024-03-11 01:15 /data/logs/2024/events/part-00001-c000.csv.gz
";
const S3: &str = "2024-03-07 08:07:17   50000000 wh/t/raw/a.csv\n2024-03-07 08:07:17   60000000 wh/t/raw/b.csv\n";

#[test]
fn no_entry_is_lost_among_the_noise() {
    let fsck = sample("fsck-hadoop3-racks");
    for (listing, cause) in [
        (LS[1..].to_owned(), "line 1: this looks like an entry"),
        (
            format!("[etl@edge ~]$ {LS}"),
            "line 1: this looks like an entry",
        ),
        (S3[5..].to_owned(), "line 1: this looks like an entry"),
        (format!("> {S3}"), "line 1: this looks like an entry"),
        (
            fsck[fsck.find("1. BP-").unwrap()..].to_owned(),
            "line 1: this looks like an entry",
        ),
        (
            format!("{LS}{}", LS.replace(' ', "\u{a0}")),
            "line 3: this entry has no-break spaces",
        ),
        (format!("{LS}{S3}"), "line 3: this is from aws s3 ls"),
        (format!("{S3}{LS}"), "line 3: this is from hdfs dfs -ls"),
        (format!("{fsck}{LS}"), "from hdfs fsck; give one listing"),
        (
            format!("{S3}2024-03-07 08:07:17 2 objects listed"),
            "line 3: this is either a log line",
        ),
        (
            LS.replace("c000.csv.gz", "c0\n00.csv.gz"),
            "line 1 seems to be wrapped",
        ),
        (LS.replace(".gz", ".g\nz"), "line 1 seems to be wrapped"),
        (
            LS.lines().next().unwrap().replace(".gz", ".\ngz"),
            "line 1 seems to be wrapped",
        ),
        (
            format!("{S3}\nRead timeout on endpoint URL: \"x\""),
            "line 4: the listing is incomplete",
        ),
        (
            format!("{LS}Exception in thread \"main\" java.lang.OutOfMemoryError"),
            "line 3: the listing is incomplete",
        ),
        (
            LS.replacen('\n', "\n...\n", 1),
            "line 2: entries are left out",
        ),
        (
            LS.replacen(" /", " s3a://a/", 1)
                .replacen(" /", " s3a://b/", 1),
            "more than one file system",
        ),
        (
            "ls: `/dta': No such file or directory".to_owned(),
            "No such file",
        ),
        ("\n".to_owned(), "it is empty"),
        (
            r#"{"blocksize": 9, "files": []}"#.to_owned(),
            "write \"block_size\"",
        ),
        (
            r#"{"files": [{"path": "a", "size": 1, "block": [["/r/n"]]}]}"#.to_owned(),
            "write \"blocks\"",
        ),
    ] {
        piped("plan", listing).fails(2, cause);
    }
    for around in [
        "11",
        "real\t0m2.3s",
        "~/my.work\n❯ exit",
        "---------- Welcome ----------",
        "  501  2024-03-11 10:15  kinit",
        "2024-03-11 10:15:02  2024-03-11 20:15:02  krbtgt/EXAMPLE.ORG",
        "ls: cannot access 'nope': No such file or directory",
    ] {
        for clean in [LS, S3] {
            assert_eq!(
                piped("export", format!("{around}\n{clean}{around}")).json(),
                piped("export", clean).json()
            );
        }
    }
    let log = "2024-03-07 08:07:17 12345 INFO starting\n";
    for noisy in [
        format!("{log}{LS}{log}"),
        format!("ls: `/dta': No such file\n{LS}logout\n"),
        format!("```\n{LS}```"),
        LS.replace("-rw", "\x1b[1;32m-rw")
            .replace('\n', "\x1b[0m\n"),
    ] {
        assert_eq!(piped("export", noisy).json(), piped("export", LS).json());
    }
}

#[test]
fn what_a_listing_leaves_open_is_said() {
    let (fsck, assumed) = (sample("fsck-hadoop3-racks"), |listing: &str| {
        piped("plan --format json", piped("export", listing).stdout).json()["assumed"].to_string()
    });
    assert!(
        assumed(&fsck[..fsck.find("Status:").unwrap()]).contains("no summary")
            && !assumed(&fsck).contains("no summary")
    );
    let folder = "drwxr-xr-x - etl hadoop 0 2024-03-11 01:15 /data/logs/2024/events";
    let beside = format!("{LS}{folder}/old");
    assert!(
        assumed(&beside).contains("empty subfolders")
            && !assumed(&format!("{folder}\n{LS}")).contains("empty")
    );
    assert!(assumed(S3).contains("wh/t/raw/ was listed"));
}

#[test]
fn a_path_names_the_listed_folder_above_all_s3_keys() {
    for path in ["s3://bucket/wh/t/", "wh/t", "/wh/t"] {
        piped(&format!("plan {path}"), S3).fails(1, "raw is a subfolder");
    }
    for path in ["", "'wh/t/*'", "'*.csv'", "wh --recursive"] {
        assert_eq!(
            piped(&format!("plan {path} --format json"), S3).json()["plans"][0]["read"]["files"],
            2,
            "{path}"
        );
    }
}

#[test]
fn the_formula_has_the_block_size_that_the_listing_records() {
    piped(
        "plan day=1 --block-size 64m --min-partitions 1",
        sample("fsck-hadoop3-racks"),
    )
    .prints("known: sizes in /data/logs, 128 MiB blocks")
    .prints("block 128 MiB)) = 128 MiB");
}

#[test]
fn each_source_behaves_as_its_file_system() {
    let plan = |arguments: &str, listing: &str| {
        piped(
            &format!("plan {arguments} --api textFile --min-partitions 1 --format json"),
            listing,
        )
        .json()
    };
    let first_hosts = |report: &Value| report["plans"][0]["partitions"][0]["hosts"].clone();
    // 700 MiB in 32 MiB blocks.
    let s3 = plan("part-00000.csv", &sample("s3-flat-summarize"));
    assert_eq!(
        (counts(&s3), first_hosts(&s3)),
        (vec![Some(22)], json!(["localhost"]))
    );
    // 300 MiB in 128 MiB blocks.
    let ls = plan("", "-rw-r--r-- 3 a b 314572800 2024-03-11 01:15 /d/a");
    assert_eq!(
        (
            counts(&ls),
            &ls["simulated"],
            items(&first_hosts(&ls)).len()
        ),
        (vec![Some(3)], &json!(true), 3)
    );
    // 150 MiB in the 64 MiB blocks that the lengths show.
    let fsck = plan("'orders 2014.csv'", &sample("fsck-bare-addresses-crlf"));
    assert_eq!(
        (counts(&fsck), first_hosts(&fsck)),
        (
            vec![Some(3)],
            json!(["192.0.2.22", "192.0.2.23", "192.0.2.21"])
        )
    );
}

#[test]
fn a_path_selects_inside_a_listing() {
    let fsck = sample("fsck-hadoop3-racks");
    for (path, files) in [
        ("day=1", 2),
        ("/data/logs/day=1/", 2),
        ("hdfs://nn/data/logs/day=2", 1),
        ("'*/part-0*'", 2),
        ("day=1,day=2", 3),
    ] {
        assert_eq!(
            piped(&format!("plan {path} --format json"), &fsck).json()["plans"][0]["read"]["files"],
            files,
            "{path}"
        );
    }
    piped("plan", &fsck).fails(1, "Not a file");
    piped("plan /data", &fsck).fails(2, "outside the listing");
    piped("plan --recursive", sample("ls-flat-prompt"))
        .fails(2, "does not show what is in archive");
}

#[test]
fn a_hosts_file_names_the_nodes() {
    let scratch = Scratch::new();
    scratch.write("fsck.txt", sample("fsck-hadoop3-racks"));
    scratch
        .write("hosts", "# cluster\r\n192.0.2.11\tdn11.example.org dn11 # first\r\n192.0.2.2 dn2\r\n::1 localhost\r\n");
    let hosts = &scratch.plan("day=1/part-1.txt --listing fsck.txt --hosts hosts")["plans"][0]["partitions"]
        [0]["hosts"];
    assert_eq!(hosts, &json!(["dn11.example.org", "dn2", "192.0.2.13"]));
    scratch
        .run("plan --listing fsck.txt --hosts hosts")
        .prints("4 not in --hosts");
    scratch
        .run("plan --listing fsck.txt")
        .prints("no --hosts mapping");
    scratch.write("hosts", "dn2 192.0.2.2\n");
    scratch
        .run("plan --listing fsck.txt --hosts hosts")
        .fails(2, "line 1");
}

#[test]
fn uneven_and_mixed_blocks_survive_export() {
    let block = |index, length| {
        format!(
            "{index}. BP-1:blk_1_1 len={length} Live_repl=1  [/r/192.0.2.{}:9866]\n",
            index + 1
        )
    };
    let fsck = format!(
        "/d <dir>\n/d/a 60 bytes, 3 block(s):  OK\n{}{}{}/d/b 50 bytes, 2 block(s):  OK\n{}{}",
        block(0, 30),
        block(1, 5),
        block(2, 25),
        block(0, 40),
        block(1, 10)
    );
    let original = tree(fsck.as_bytes()).unwrap();
    let settings = Settings::new(SparkVersion::V4_3, 1);
    let lengths = |reader| {
        shape(&Planner::new(original.clone()), reader, &settings)
            .unwrap()
            .iter()
            .flat_map(|(chunks, _)| chunks.iter().map(|chunk| chunk.2))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        [lengths(Reader::TextFile), lengths(Reader::CombineText)],
        [vec![30, 30, 40, 10], vec![30, 5, 25, 40, 10]]
    );
    assert_export_keeps_every_plan(original, &settings);
}

/// These files are as a release wrote them, and must never be changed.
#[test]
fn stored_listings_of_version_1_still_open() {
    let plan = |name: &str, arguments: &str| {
        piped(
            &format!("plan {arguments} --cores 2 --format json"),
            fs::read(project_file("tests/stored").join(name)).unwrap(),
        )
        .json()
    };
    let local = plan("v1-local.json", "--api wholeTextFiles --min-partitions 1");
    let paths: Value = items(&local["plans"][0]["partitions"][0]["chunks"])
        .iter()
        .map(|chunk| chunk["path"].clone())
        .collect();
    assert_eq!(
        (paths, &local["bytes"]),
        (
            json!(["z.txt", "a b.txt.gz", "m.txt"]),
            &json!(116 * MIB + 3)
        )
    );
    assert_eq!(counts(&plan("v1-local.json", "--api textFile")), [None]);
    assert_eq!(
        counts(&plan("v1-local.json", "--api textFile --recursive")),
        [Some(6)]
    );
    assert_eq!(
        plan("v1-assumed.json", "")["assumed"][0],
        "no more files (no summary)"
    );
    let fsck = plan("v1-fsck.json", "--api textFile --min-partitions 1");
    assert_eq!(
        (counts(&fsck), &fsck["plans"][0]["partitions"][3]["hosts"]),
        (
            vec![Some(4)],
            &json!(["192.0.2.11", "192.0.2.2", "192.0.2.13"])
        )
    );
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn an_exported_folder_keeps_every_plan(
        files in generate::files(&["", "", "sub/", "k=1/", "_t/", "sub/deep/"]),
        path in prop::sample::select(&["data", "data", "data/*", "data/*/*.txt", "data/sub,data/k=1", "data/f0*"][..]),
        has_oddities: bool,
        settings in generate::settings(),
    ) {
        let scratch = Scratch::with(&files.iter().map(|(name, size)| (name.as_str(), *size)).collect::<Vec<_>>());
        if has_oddities {
            scratch.folder("data/void");
            scratch.link("data/broken", "gone");
            scratch.file("data/a:b", 1);
        }
        let path = path.replace("data", scratch.path("data").to_str().unwrap());
        let original = Source::folders(std::slice::from_ref(&path)).unwrap().load(&Progress::default()).unwrap();
        if !original.roots().is_empty() {
            assert_export_keeps_every_plan(Arc::new(original), &settings);
        }
    }

    #[test]
    fn an_exported_listing_keeps_every_plan(listing in generate::listing(&["", "a/", "a-b/"]), path in prop::sample::select(samples()), settings in generate::settings()) {
        assert_export_keeps_every_plan(tree(listing.to_string().as_bytes()).unwrap(), &settings);
        if let Ok(sample) = tree(&fs::read(path).unwrap()) {
            let mut coarse = Settings::new(SparkVersion::V4_3, settings.cores());
            coarse.set_recursive(true, splitscope::settings::SetBy::Flag);
            assert_export_keeps_every_plan(sample, &coarse);
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn cut_and_mutated_listings_give_a_plan_or_an_error(
        path in prop::sample::select([samples(), vec![project_file("assets/demo.json"), project_file("tests/stored/v1-local.json")]].concat()),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..12_usize, "|[0-9]{1,20}|[ /:.,\\[\\]\n\"-]|é|\\x00"), 0..4),
        cut in prop::option::of(any::<prop::sample::Index>()),
    ) {
        let mut bytes = fs::read(path).unwrap();
        for (place, removed, inserted) in edits {
            let start = place.index(bytes.len());
            bytes.splice(start..bytes.len().min(start + removed), inserted.bytes());
        }
        bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len())));
        match tree(&bytes) {
            Ok(read) => {
                // Splits of a sixteenth keep a huge size from making a huge plan.
                let mut settings = Settings::new(SparkVersion::V4_3, 2).with(splitscope::settings::Key::SplitMin, 1 + read.data.bytes as i64 / 16);
                settings.set_recursive(true, splitscope::settings::SetBy::Flag);
                for reader in Reader::HEADLINE {
                    let planned: Option<u64> = shape(&Planner::new(read.clone()), reader, &settings).map(|shape| shape.iter().flat_map(|(chunks, _)| chunks).map(|chunk| chunk.2).sum());
                    prop_assert!(planned.is_none_or(|bytes| bytes <= read.data.bytes));
                }
            }
            Err(error) => prop_assert!(!error.to_string().is_empty()),
        }
    }
}
