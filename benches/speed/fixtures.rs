//! The inputs, made once under `target/tmp`. Those that are only listed are sparse: they take inodes, but no space.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::python::parquet_files;
use crate::support::columnar::{group, write_parquet};

/// `make` runs only if an earlier run has not left the result.
fn made(name: &str, make: impl FnOnce(&Path)) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    if !path.exists() {
        eprintln!("making {}", path.display());
        let partial = path.with_extension("partial");
        make(&partial);
        fs::rename(partial, &path).unwrap();
    }
    path
}

/// From 1 byte to 1 MiB, in no order.
fn size(number: u64) -> u64 {
    1 + (number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 44)
}

fn fill(folder: &Path, numbers: std::ops::Range<u64>) {
    fs::create_dir_all(folder).unwrap();
    for number in numbers {
        let file = File::create(folder.join(format!("part-{number:07}.txt"))).unwrap();
        file.set_len(size(number)).unwrap();
    }
}

pub fn flat(files: u64) -> PathBuf {
    let folder = made(&format!("flat-{files}"), |folder| fill(folder, 0..files));
    toggle_extra_file(&folder, false);
    folder
}

/// A hundred files to a folder.
pub fn tree(files: u64) -> PathBuf {
    made(&format!("tree-{files}"), |root| {
        for index in 0..files / 100 {
            let folder = root.join(format!("day={}/hour={}", index / 24, index % 24));
            fill(&folder, index * 100..(index + 1) * 100);
        }
    })
}

/// Written by pyarrow, with eight columns and one or two row groups.
pub fn parquet(files: u64) -> PathBuf {
    made(&format!("parquet-{files}"), |folder| {
        parquet_files("write", folder, files);
    })
}

/// Hard links to a fiftieth as many real files, to spare the disk.
pub fn linked_parquet(files: u64) -> PathBuf {
    let real_files = files / 50;
    let real = parquet(real_files);
    let name = |number: u64| format!("part-{number:07}.snappy.parquet");
    made(&format!("linked-parquet-{files}"), |folder| {
        fs::create_dir_all(folder).unwrap();
        for number in 0..files {
            let original = real.join(name(number % real_files));
            fs::hard_link(original, folder.join(name(number))).unwrap();
        }
    })
}

pub fn grouped_parquet(files: u64, groups: u64) -> PathBuf {
    made(&format!("parquet-{files}-of-{groups}"), |folder| {
        let path = |number: u64| folder.join(format!("part-{number:07}.parquet"));
        write_parquet(path(0), &vec![group(100, 10); groups as usize]);
        for number in 1..files {
            fs::hard_link(path(0), path(number)).unwrap();
        }
    })
}

pub fn toggle_extra_file(folder: &Path, is_there: bool) {
    let path = folder.join("extra.txt");
    if is_there {
        fs::write(path, "line\n").unwrap();
    } else if path.exists() {
        fs::remove_file(path).unwrap();
    }
}

fn written(
    name: &str,
    lines: u64,
    write: impl Fn(&mut BufWriter<File>, u64) -> std::io::Result<()>,
) -> PathBuf {
    made(name, |path| {
        let mut out = BufWriter::new(File::create(path).unwrap());
        for number in 0..lines {
            write(&mut out, number).unwrap();
        }
        out.flush().unwrap();
    })
}

pub fn lines() -> PathBuf {
    written("lines", 12_500_000, |out, number| {
        writeln!(out, "{number:079}")
    })
}

/// Three replicas a block, on 200 nodes in 10 racks.
pub fn fsck(files: u64) -> PathBuf {
    written(&format!("fsck-{files}"), files, |out, number| {
        let replicas = [0, 7, 17]
            .map(|shift| (size(number) + shift) % 200)
            .map(|node| format!("/rack{}/192.0.2.{node}:9866", node % 10));
        writeln!(
            out,
            "/data/day={}/part-{number:07}.txt {} bytes, replicated: replication=3, 1 block(s):  OK",
            number / 1000,
            size(number)
        )?;
        writeln!(
            out,
            "0. BP-1-192.0.2.250-1:blk_{number}_1 len={} Live_repl=3  [{}]\n",
            size(number),
            replicas.join(", ")
        )
    })
}
