//! No entry is lost in silence: a line is read, known to be harmless, or refused.

use super::inputs::{LS, S3, assumes, ls, piped, plan, sample};

#[track_caller]
fn assert_refused(listing: &str, cause: &str) {
    piped("plan", listing).fails(2, cause);
}

fn without_lines(text: &str, containing: &str) -> String {
    let kept = text.lines().filter(|line| !line.contains(containing));
    kept.collect::<Vec<_>>().join("\n")
}

#[test]
fn damaged_fsck_output_is_refused_with_its_line() {
    let fsck = sample("fsck-hadoop3-racks");
    let longer_block = fsck.replace("len=123 ", "len=124 ");
    assert_refused(&longer_block, "line 13 add up to 124 bytes");
    assert_refused(&without_lines(&fsck, "blk_1073800204"), "line 10: block 2");
    let without_blocks = without_lines(&fsck, "blk_");
    assert_refused(&without_blocks, "-files -blocks");
    let without_files = without_lines(&without_blocks, "/data/logs/");
    assert_refused(&without_files, "-files -blocks");
    assert_refused(&without_lines(&fsck, "_SUCCESS"), "counts 4 files");
    assert_refused(&fsck.replace("123 bytes", "12x bytes"), "line 13");
    let last_list = fsck.find("  [/rack2/192.0.2.11").unwrap();
    assert_refused(&fsck[..last_list], "line 14");
    let second_block = fsck.find("1. BP-").unwrap();
    assert_refused(&fsck[second_block..], "line 1: this looks like an entry");
}

#[test]
fn damaged_ls_output_is_refused_with_its_line() {
    let flat = sample("ls-flat-prompt");
    assert_refused(&flat.replace("98765432", "98,765,432"), "line 9");
    assert_refused(&flat.replace("-rw-rw-r--+", "rw-rw-r--+"), "line 9");
    assert_refused(&without_lines(&flat, "part-00003"), "line 3 announces");
    let repeated = flat.replace("part-00001", "part-00000");
    assert_refused(&repeated, "line 9: part-00000.csv is listed twice");
    assert_refused(&format!("{flat}{}", "x".repeat(70_000)), "64 KiB");
    assert_refused(&LS[1..], "line 1: this looks like an entry");
    let behind_prompt = format!("[etl@edge ~]$ {LS}");
    assert_refused(&behind_prompt, "line 1: this looks like an entry");
    let from_web_page = format!("{LS}{}", LS.replace(' ', "\u{a0}"));
    assert_refused(&from_web_page, "line 3: this line has no-break spaces");
    assert_refused(&LS.replace(".gz", ".g\nz"), "line 2: this is not an entry");
    let clash = ls(&["/d/a", "/d/a/", "/d/a/b"], 1);
    assert_refused(&clash, "both as a file and as a folder");
    let latin_1 = b"-rw-r--r-- 3 a b 1 2024-03-11 01:15 /caf\xe9";
    piped("plan", latin_1).fails(2, "not UTF-8");
}

#[test]
fn damaged_s3_output_is_refused_with_its_line() {
    let flat = sample("s3-flat-summarize");
    assert_refused(&flat.replace("734003200", "7340o3200"), "line 9");
    assert_refused(&without_lines(&flat, "part-00001"), "Total Objects");
    assert_refused(&format!("{S3}2024-03-07 08:"), "line 3: this entry is cut");
    assert_refused(&S3[5..], "line 1: this looks like an entry");
    assert_refused(&format!("> {S3}"), "line 1: this looks like an entry");
    let count = format!("{S3}2024-03-07 08:07:17 2 objects listed");
    assert_refused(&count, "line 3: this is either a log line");
}

#[test]
fn one_listing_is_of_one_tool_and_one_store() {
    assert_refused(&format!("{LS}{S3}"), "line 3: this is from aws s3 ls");
    assert_refused(&format!("{S3}{LS}"), "line 3: this is from hdfs dfs -ls");
    let fsck = sample("fsck-hadoop3-racks");
    assert_refused(&format!("{fsck}{LS}"), "from hdfs fsck; give one listing");
    for other in ["s3a://b/d/y", "gs://a/d/y", "/d/y"] {
        let two_stores = ls(&["s3a://a/d/x", other], 1);
        assert_refused(&two_stores, "line 2: it lists more than one file system");
    }
    assert_refused("\n", "it is empty");
}

#[test]
fn a_local_ls_is_not_taken_for_hdfs() {
    for listing in [
        "total 8\n",
        "-rw-r--r-- 1 etl etl 5 2026-01-01 00:00 /d/a.csv\n",
        "-rw-r--r--. 2 etl etl 5 Jan  1 00:00 a.csv\n",
        "drwxr-xr-x 12 etl etl 4096 2026-01-01 00:00 old\n",
    ] {
        assert_refused(listing, "line 1: this is from a local ls -l");
    }
}

/// One listing of each text format, in which a line may be put after the first.
fn listings() -> [String; 3] {
    let fsck = "/d <dir>\n/d/a 0 bytes, 0 block(s):  OK\nStatus: HEALTHY\n Total files:\t1\n";
    [LS, S3, fsck].map(str::to_owned)
}

#[test]
fn an_unknown_line_is_refused_wherever_it_stands() {
    for line in [
        "...",
        "Killed",
        "--More--",
        "[Output truncated]",
        "WARNING: 4,000 lines were skipped",
        "2024-03-05 10:15:02 ERROR fs.FsShell: giving up",
        "2024-03-07 08:07:17 12345 ERROR giving up",
        "Connection to edge closed by remote host.",
        "$ hdfs dfs -ls -R /d | head -2",
    ] {
        for clean in listings() {
            let (first, rest) = clean.split_once('\n').unwrap();
            let last_number = clean.lines().count() + 1;
            assert_refused(&format!("{line}\n{clean}"), "line 1: ");
            assert_refused(&format!("{first}\n{line}\n{rest}"), "line 2: ");
            assert_refused(&format!("{clean}{line}"), &format!("line {last_number}: "));
        }
    }
}

#[test]
fn only_an_error_is_quoted() {
    assert_refused("ls: `/dta': No such file or directory", "`/dta': No such");
    let run = piped("plan", "aws_secret_access_key = invented");
    run.fails(2, "line 1");
    assert!(!run.stderr.contains("invented"));
}

#[test]
fn harmless_lines_change_nothing() {
    let lines = [
        "[etl@edge ~]$ kinit",
        "(venv) etl@edge:~/my work$ ",
        "etl@laptop work % aws s3 ls --recursive s3://b/wh/",
        "bash-5.1# exit",
        "~/my.work\n❯ exit",
        "PS C:\\Users\\etl> aws s3 ls",
        "+ hdfs dfs -ls -R /data",
        "!aws --profile etl s3 ls s3://b/",
        "18/06/12 09:41:07 WARN util.NativeCodeLoader: Unable to load native-hadoop library",
        "2024-03-05 10:15:02,117 INFO impl.MetricsSystemImpl: s3a-file-system metrics system stopped.",
        "2024-03-05T10:15:02.117Z [main] DEBUG Shell: setsid exited",
        "2024-03-07 08:07:17 12345 INFO starting",
        "SLF4J: Class path contains multiple SLF4J bindings.",
        "WARNING: HADOOP_PREFIX has been replaced by HADOOP_HOME. Using value of HADOOP_PREFIX.",
        "WARNING: An illegal reflective access operation has occurred",
        "Picked up JAVA_TOOL_OPTIONS: -Xmx1g",
        "real\t0m2.3s",
        "logout\nConnection to edge closed.",
        "```",
    ];
    let noise = lines.join("\n");
    for clean in listings() {
        let (first, rest) = clean.split_once('\n').unwrap();
        let session = format!("{noise}\n{first}\n{noise}\n{rest}{noise}");
        assert_eq!(
            piped("export", session).json(),
            piped("export", clean).json()
        );
    }
}

#[test]
fn terminal_codes_change_nothing() {
    let coloured = LS
        .replace("-rw", "\x1b]0;edge\x07\x1b[1;32m-rw")
        .replace(".gz", ".\x1b[01;31m\x1b[Kgz\x1b(B\x1b[m");
    assert_eq!(piped("export", coloured).json(), piped("export", LS).json());
}

#[test]
fn what_a_listing_leaves_open_is_said() {
    let is_said = |listing: &str, words: &str| assumes(&plan("--recursive", listing), words);
    let fsck = sample("fsck-hadoop3-racks");
    assert!(is_said(
        &fsck[..fsck.find("Status:").unwrap()],
        "no summary"
    ));
    assert!(!is_said(&fsck, "no summary"));
    assert!(is_said(&ls(&["/d/a", "/d/old/"], 1), "empty subfolders"));
    assert!(!is_said(&ls(&["/d/old/", "/d/old/a"], 1), "empty"));
    assert!(is_said(&ls(&["/d/1/a", "/d/2/a"], 1), "whole root"));
    assert!(is_said(S3, "wh/t/raw/ was listed"));
}
