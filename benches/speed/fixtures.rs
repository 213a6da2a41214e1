//! The inputs, made once under `target/tmp`. Those that are only listed are sparse: they take inodes, but no space.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::python::parquet_files;
use crate::support::columnar::{group, write_parquet};

const TEXT: &str = ".txt";
const PARQUET: &str = ".snappy.parquet";

/// `make` runs only if an earlier run has not left the result.
pub fn made(name: &str, make: impl FnOnce(&Path)) -> PathBuf {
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

/// As Spark names its output, with one UUID for each job of 200 files: 67 bytes for Parquet, and 56 for text.
fn part_name(number: u64, suffix: &str) -> String {
    let job = number / 200 + 1;
    let high = job.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let low = job.wrapping_mul(0xc2b2_ae3d_27d4_eb4f);
    let mut uuid = format!("{high:016x}{low:016x}");
    for place in [8, 13, 18, 23] {
        uuid.insert(place, '-');
    }
    format!("part-{:05}-{uuid}-c000{suffix}", number % 200)
}

pub fn fill(folder: &Path, numbers: std::ops::Range<u64>) {
    fs::create_dir_all(folder).unwrap();
    for number in numbers {
        let file = File::create(folder.join(part_name(number, TEXT))).unwrap();
        file.set_len(size(number)).unwrap();
    }
}

pub fn flat(files: u64) -> PathBuf {
    let folder = made(&format!("parts-{files}"), |folder| fill(folder, 0..files));
    remove_arrivals(&folder);
    folder
}

/// The folders `k=0`, `k=1` and so on, with one file each.
pub fn keyed(folders: u64) -> PathBuf {
    made(&format!("parts-keyed-{folders}"), |root| {
        for key in 0..folders {
            fill(&root.join(format!("k={key}")), key..key + 1);
        }
    })
}

/// A hundred files to a folder.
pub fn tree(files: u64) -> PathBuf {
    made(&format!("parts-tree-{files}"), |root| {
        for index in 0..files / 100 {
            let folder = root.join(format!("day={}/hour={}", index / 24, index % 24));
            fill(&folder, index * 100..(index + 1) * 100);
        }
    })
}

/// Hard links, to spare the disk, to files that pyarrow wrote with eight columns and one or two row groups.
pub fn linked_parquet(files: u64) -> PathBuf {
    const REAL_FILES: u64 = 20_000;
    let real = made(&format!("parquet-{REAL_FILES}"), |folder| {
        parquet_files("write", folder, REAL_FILES);
    });
    let folder = made(&format!("linked-parts-{files}"), |folder| {
        fs::create_dir_all(folder).unwrap();
        for number in 0..files {
            let original = real.join(format!("part-{:07}{PARQUET}", number % REAL_FILES));
            fs::hard_link(original, folder.join(part_name(number, PARQUET))).unwrap();
        }
    });
    remove_arrivals(&folder);
    folder
}

/// Adds files to a fixture, and removes them in the end.
pub struct Arrivals<'a> {
    folder: &'a Path,
    original: PathBuf,
    pub count: u64,
}

impl<'a> Arrivals<'a> {
    pub fn to(folder: &'a Path) -> Self {
        let original = fs::read_dir(folder).unwrap().next().unwrap();
        Self {
            folder,
            original: original.unwrap().path(),
            count: 0,
        }
    }

    pub fn add(&mut self) {
        fs::hard_link(&self.original, arrival(self.folder, self.count)).unwrap();
        self.count += 1;
    }
}

impl Drop for Arrivals<'_> {
    fn drop(&mut self) {
        remove_arrivals(self.folder);
    }
}

fn arrival(folder: &Path, count: u64) -> PathBuf {
    const PAST_EVERY_FIXTURE: u64 = 1 << 32;
    folder.join(part_name(PAST_EVERY_FIXTURE + count, PARQUET))
}

/// A run that was interrupted leaves some behind.
fn remove_arrivals(folder: &Path) {
    let mut count = 0;
    while fs::remove_file(arrival(folder, count)).is_ok() {
        count += 1;
    }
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
    written(&format!("fsck-parts-{files}"), files, |out, number| {
        let replicas = [0, 7, 17]
            .map(|shift| (size(number) + shift) % 200)
            .map(|node| format!("/rack{}/192.0.2.{node}:9866", node % 10));
        writeln!(
            out,
            "/data/day={}/{} {} bytes, replicated: replication=3, 1 block(s):  OK",
            number / 1000,
            part_name(number, TEXT),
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
