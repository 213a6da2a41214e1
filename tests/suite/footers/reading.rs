//! Which chunk gets a group, and how often a footer is read.

use std::fs::File;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, UNIX_EPOCH};

use splitscope::input::rows::{Contents, RowGroup};
use splitscope::input::stores::{LocalStore, Store, StoreEntry, StoreFile};
use splitscope::input::{Pace, Progress};
use splitscope::spark::files::InputTree;
use splitscope::spark::plan::Planner;
use splitscope::spark::settings::{Reader, SetBy, Settings, SparkVersion};
use splitscope::support::cancel::Cancel;

use super::samples::{Codec, avro, orc, parquet};
use crate::generate::plan;
use crate::support::Scratch;
use crate::support::columnar::{group, write_encrypted_parquet, write_parquet};

#[derive(Default)]
struct CountingStore {
    opened: AtomicUsize,
}

impl Store for CountingStore {
    fn list(&self, folder: &str, after: &str) -> io::Result<Vec<StoreEntry>> {
        LocalStore.list(folder, after)
    }

    fn entry(&self, path: &str) -> io::Result<Option<StoreEntry>> {
        LocalStore.entry(path)
    }

    fn open(&self, path: &str) -> io::Result<Box<dyn StoreFile>> {
        self.opened.fetch_add(1, Ordering::Relaxed);
        LocalStore.open(path)
    }

    fn parallel_reads(&self) -> usize {
        2
    }

    fn cheap_read_size(&self) -> u64 {
        64
    }
}

struct Folder {
    scratch: Scratch,
    reader: Reader,
    settings: Settings,
    store: Arc<CountingStore>,
    contents: Contents,
}

impl Folder {
    fn new(reader: Reader) -> Self {
        let store = Arc::new(CountingStore::default());
        Self {
            scratch: Scratch::new(),
            reader,
            settings: Settings::new(SparkVersion::V4_3, 1),
            contents: Contents::new(Some(store.clone())),
            store,
        }
    }

    fn cut_at(&mut self, bytes: u64) {
        let name = "spark.sql.files.maxPartitionBytes";
        self.settings
            .set_conf(name, &bytes.to_string(), SetBy::Conf);
    }

    fn rows(&self) -> Vec<Option<u64>> {
        let tree = self.scratch.source("data").load(&Progress::default());
        self.rows_in(Arc::new(tree.unwrap()))
    }

    fn rows_in(&self, tree: Arc<InputTree>) -> Vec<Option<u64>> {
        let planner = Planner::new(tree);
        let plan = plan(&planner, self.reader, &self.settings).unwrap();
        let progress = Progress::default();
        let cancel = Cancel::default();
        let rows = self
            .contents
            .rows(&planner.tree, &self.settings, &plan, &progress, &cancel);
        let counts = rows.unwrap().by_partition.into_iter();
        counts.map(|count| count?.exact()).collect()
    }

    fn opened(&self) -> usize {
        self.store.opened.load(Ordering::Relaxed)
    }
}

#[test]
fn a_row_group_goes_to_the_chunk_that_holds_its_middle() {
    let mut folder = Folder::new(Reader::Parquet);
    // The middles are at 999, 3,000 and 4,104.
    let groups = [group(1990, 1), group(2012, 20), group(196, 300)];
    folder.scratch.write("data/a", parquet(&groups));
    folder.cut_at(1000);
    assert_eq!(folder.rows(), [1, 0, 0, 20, 300].map(Some));
}

#[test]
fn a_stripe_goes_to_the_chunk_that_holds_its_start() {
    let mut folder = Folder::new(Reader::Orc);
    // They start at 3, 999 and 3,000.
    let stripes = [group(996, 1), group(2001, 20), group(1500, 300)];
    folder.scratch.write("data/a", orc(&stripes, Codec::Zlib));
    folder.cut_at(1000);
    assert_eq!(folder.rows(), [21, 0, 0, 300, 0].map(Some));
}

#[test]
fn an_avro_block_goes_to_the_chunk_in_which_the_marker_before_it_starts() {
    let mut folder = Folder::new(Reader::Avro);
    // The markers start at 5, 49, 100 and 128.
    let blocks = [group(26, 1), group(33, 20), group(10, 40)];
    folder.scratch.write("data/a", avro(&blocks));
    folder.cut_at(50);
    assert_eq!(folder.rows(), [21, 0, 40].map(Some));
}

#[test]
fn an_encrypted_footer_leaves_only_its_own_partition_unknown() {
    let mut folder = Folder::new(Reader::Parquet);
    write_encrypted_parquet(folder.scratch.path("data/a"), 500);
    write_parquet(folder.scratch.path("data/b"), &[group(100, 7)]);
    folder.cut_at(1000);
    assert_eq!(folder.rows(), [None, Some(7)]);
}

#[test]
fn a_damaged_file_gives_no_rows_only_under_ignore_corrupt_files() {
    for reader in [Reader::Parquet, Reader::Orc, Reader::Avro] {
        for junk in ["ORC", "Obj\x01\x02", "hello, this is junk"] {
            let mut folder = Folder::new(reader);
            folder.scratch.write("data/a", junk);
            assert_eq!(folder.rows(), [None]);
            folder.settings.set_option("ignoreCorruptFiles", "true");
            assert_eq!(folder.rows(), [Some(0)]);
        }
    }
}

#[test]
fn a_damaged_avro_block_does_not_mean_no_rows() {
    let mut folder = Folder::new(Reader::Avro);
    let mut file = avro(&[group(10, 1), group(10, 20)]);
    *file.last_mut().unwrap() ^= 1;
    folder.scratch.write("data/a", file);
    folder.settings.set_option("ignoreCorruptFiles", "true");
    assert_eq!(folder.rows(), [None]);
}

#[test]
fn avro_can_be_told_to_go_by_suffix() {
    let mut folder = Folder::new(Reader::Avro);
    folder.scratch.write("data/a.avro", avro(&[group(10, 1)]));
    folder.scratch.write("data/b.dat", avro(&[group(10, 20)]));
    assert_eq!(folder.rows(), [Some(21)]);
    folder.settings.set_option("ignoreExtension", "false");
    assert_eq!(folder.rows(), [Some(1)]);
}

#[test]
fn turning_a_setting_reads_nothing_and_a_new_file_reads_one() {
    let mut folder = Folder::new(Reader::Parquet);
    let file = parquet(&[group(100, 7)]);
    for name in ["data/a", "data/b", "data/c"] {
        folder.scratch.write(name, &file);
    }
    assert_eq!(folder.rows(), [Some(21)]);
    assert_eq!(folder.opened(), 3);
    folder.cut_at(1000);
    assert_eq!(folder.rows(), [Some(7); 3]);
    assert_eq!(folder.opened(), 3);
    folder.scratch.write("data/d", &file);
    assert_eq!(folder.rows(), [Some(7); 4]);
    assert_eq!(folder.opened(), 4);
}

#[test]
fn a_watched_file_that_is_replaced_at_the_same_size_is_read_again() {
    let folder = Folder::new(Reader::Parquet);
    let replace = |rows| {
        write_parquet(folder.scratch.path("next"), &[group(100, rows)]);
        let file = File::open(folder.scratch.path("next")).unwrap();
        // Every version is from the same second.
        let time = UNIX_EPOCH + Duration::from_millis(rows);
        file.set_modified(time).unwrap();
        folder.scratch.rename("next", "data/a");
    };
    replace(1);
    let pace = Pace {
        quiet: Duration::from_millis(10),
        patience: Duration::from_secs(1),
        poll: None,
    };
    let source = folder.scratch.source("data");
    let stop = Cancel::default();
    let stop_in_thread = stop.clone();
    let (sender, updates) = mpsc::channel();
    std::thread::spawn(move || {
        source.follow(pace, &Progress::default(), &stop_in_thread, |update| {
            sender.send(update).ok();
        });
    });
    for rows in 1..=4 {
        let update = updates.recv_timeout(Duration::from_secs(30)).unwrap();
        assert_eq!(folder.rows_in(update.tree.unwrap()), [Some(rows)]);
        replace(rows + 1);
    }
    stop.request();
}

#[test]
fn a_row_group_takes_at_most_32_bytes() {
    assert!(size_of::<RowGroup>() <= 32);
}
