//! What `gsutil`, `gcloud`, `aws s3api`, `az` and `dbutils.fs.ls` print.

use serde_json::{Value, json};

use super::inputs::{partitions, piped, plan, sample};

const SAMPLES: [&str; 9] = [
    "gsutil-recursive",
    "gcloud-flat",
    "s3api-prefix",
    "az-blob-list",
    "az-blob-table",
    "az-file-list",
    "dbutils-python",
    "dbutils-scala",
    "dbutils-table",
];

#[track_caller]
fn assert_refused(listing: &str, cause: &str) {
    piped("plan", listing).fails(2, cause);
}

fn blobs(count: usize) -> Vec<Value> {
    let blob = |number| json!({"name": format!("d/{number}"), "properties": {"contentLength": 1}});
    (0..count).map(blob).collect()
}

#[test]
fn an_export_opens_as_the_same_listing() {
    for name in SAMPLES {
        let exported = piped("export", sample(name)).stdout;
        assert_eq!(piped("export", &exported).stdout, exported, "{name}");
        let plans = |listing: &str| plan("--api textFile --recursive", listing)["plans"].clone();
        assert_eq!(plans(&exported), plans(&sample(name)), "{name}");
    }
}

#[test]
fn a_listing_with_an_end_is_refused_wherever_it_is_cut_off() {
    for name in [
        "s3api-prefix",
        "az-file-list",
        "dbutils-python",
        "dbutils-scala",
    ] {
        let whole = sample(name);
        let whole = whole.trim_end().as_bytes();
        for end in 0..whole.len() {
            assert!(
                crate::generate::tree(&whole[..end]).is_err(),
                "{name} {end}"
            );
        }
    }
    let gsutil = sample("gsutil-recursive");
    let (without_total, _) = gsutil.split_once("TOTAL").unwrap();
    assert_refused(without_total, "no TOTAL line");
    let lines = gsutil.lines().filter(|line| !line.contains("part 10"));
    assert_refused(
        &lines.collect::<Vec<_>>().join("\n"),
        "give 2 objects and 1200 bytes",
    );
    let python = sample("dbutils-python");
    assert_refused(
        &python.replace(")]", "),\n ...]"),
        "line 4: the list is cut off",
    );
    assert_refused(
        python.split_once('\n').unwrap().1,
        "line 1: the list is cut off",
    );
}

#[test]
fn pages_that_are_left_are_an_error() {
    let contents = r#""Contents": [{"Key": "d/a", "Size": 1}]"#;
    assert_refused(
        &format!(r#"{{"IsTruncated": true, {contents}}}"#),
        "more pages",
    );
    assert_refused(
        &format!(r#"{{{contents}, "StartAfter": "d/0"}}"#),
        "earlier keys",
    );
    let few = json!(blobs(2));
    assert_refused(
        &format!("WARNING: Next Marker:\nWARNING: 2!88!MDAw\n{few}"),
        "more pages",
    );
    assert_refused(&format!("{few}\nWARNING: Next Marker:\n"), "more pages");

    let mut page = blobs(5_000);
    assert_refused(&json!(page).to_string(), "exactly 5,000 entries");
    page.push(json!({"nextMarker": "2!88!MDAw"}));
    assert_refused(&json!(page).to_string(), "more pages");
    page[5_000] = json!({"nextMarker": null});
    let report = plan("--api textFile", json!(page).to_string());
    assert_eq!(partitions(&report).len(), 5_000);

    let rows: Vec<String> = (0..1_000)
        .map(|name| format!("dbfs:/d/{name}\t{name}\t1"))
        .collect();
    assert_refused(
        &format!("path\tname\tsize\n{}", rows.join("\n")),
        "exactly 1000 rows",
    );
}

#[test]
fn output_without_exact_sizes_of_live_files_says_how_to_list_again() {
    for (listing, remedy) in [
        ("gs://b/d/a.csv\n", "with -l"),
        ("  1.5 GiB  2026-01-01T00:00:00Z  gs://b/a\n", "without -h"),
        ("  1.50GiB  2026-01-01T00:00:00Z  gs://b/a\n", "without -h"),
        (
            "  5  2026-01-01T00:00:00Z  gs://b/a#17  metageneration=1\n",
            "without -a",
        ),
        ("gs://b/d/:\ngs://c/d/:\n", "give one listing"),
        (
            "CONTENTS\t\"9b\"\td/a\t2026-01-01T00:00:00+00:00\t5\tSTANDARD\n",
            "--output json",
        ),
        (r#"[{"name": "d/a"}]"#, "without --query"),
        ("[]", "it is empty"),
    ] {
        assert_refused(listing, remedy);
    }
}

#[test]
fn a_folder_that_was_not_entered_is_not_taken_for_empty() {
    let flat_paths = json!([
        {"name": "d/a", "isDirectory": false, "contentLength": 5},
        {"name": "d/old", "isDirectory": true, "contentLength": 0},
    ]);
    let flat_blobs = json!([blobs(1)[0], {"name": "d/old/"}]);
    let flat_keys =
        json!({"Contents": [{"Key": "d/a", "Size": 5}], "CommonPrefixes": [{"Prefix": "d/old/"}]});
    let read_all = "plan --api textFile --recursive --format json";
    for listing in [
        flat_paths.to_string(),
        flat_blobs.to_string(),
        format!(
            "[{}, {}]",
            flat_keys["Contents"][0], flat_keys["CommonPrefixes"][0]
        ),
        sample("gcloud-flat"),
        sample("dbutils-python"),
    ] {
        let run = piped(read_all, &listing);
        assert_eq!(run.status, 2, "{listing}");
        assert!(run.stdout.contains("old"), "{run:?}");
    }
    assert_eq!(piped(read_all, sample("az-file-list")).status, 0);
}

#[test]
fn a_printed_list_can_be_one_line_of_any_length() {
    let entry = |name| format!("FileInfo(path='dbfs:/d/{name}', name='{name}', size=1)");
    let entries: Vec<String> = (0..9_000).map(entry).collect();
    let report = plan("--api textFile", format!("[{}]", entries.join(", ")));
    assert_eq!(partitions(&report).len(), 9_000);
}

#[test]
fn a_path_says_which_of_azure_s_connectors_reads_the_blobs() {
    let blobs = sample("az-blob-list");
    let count = |path: &str| partitions(&plan(&format!("{path} --api textFile"), &blobs)).len();
    // 300,000,000 bytes are more than 1.1 blocks of 256 MiB, and less than one of 512 MiB.
    assert_eq!(count("a.csv"), 2);
    assert_eq!(
        count("wasbs://lake@a.blob.core.windows.net/events/a.csv"),
        1
    );
}
