//! The order in which a Java `HashMap` gives back its string keys, which is Hadoop's order of visiting.
//!
//! Buckets go in rising order, and a bucket in order of insertion, until it holds nine keys. Java then makes it a
//! red-black tree, whose shape shows in the order. On a thousand numbered hosts that happens now and then.

const CROWDED: usize = 9;
const SMALLEST_TREE: usize = 7;
const SMALLEST_TABLE_WITH_TREES: usize = 64;

/// The indexes of `keys`, which are distinct and in order of insertion.
pub fn hash_map_order(keys: &[&str]) -> Vec<usize> {
    let spread = |hash: u32| (hash ^ (hash >> 16)) as i32;
    let hash = |key: &str| {
        spread(key.encode_utf16().fold(0, |hash: u32, unit| {
            hash.wrapping_mul(31).wrapping_add(unit.into())
        }))
    };
    let mut forest = Forest {
        nodes: keys
            .iter()
            .map(|key| Node {
                hash: hash(key),
                key,
                links: Links::default(),
            })
            .collect(),
    };
    let mut table = vec![Bucket::default(); 16];
    for key in 0..keys.len() {
        let capacity = table.len();
        let bucket = &mut table[forest.nodes[key].hash as usize % capacity];
        if bucket.root.is_some() {
            let parent = forest.insert(&mut bucket.root, key);
            let after_parent = bucket
                .keys
                .iter()
                .position(|&known| Some(known) == parent)
                .map_or(0, |place| place + 1);
            bucket.keys.insert(after_parent, key);
            bucket.move_root_to_front();
        } else {
            bucket.keys.push(key);
            match bucket.keys.len() {
                CROWDED.. if capacity < SMALLEST_TABLE_WITH_TREES => table = forest.double(table),
                CROWDED.. => forest.plant(bucket),
                _ => {}
            }
        }
        if key + 1 > table.len() / 4 * 3 {
            table = forest.double(table);
        }
    }
    table.into_iter().flat_map(|bucket| bucket.keys).collect()
}

#[derive(Clone, Default)]
struct Bucket {
    keys: Vec<usize>,
    root: Option<usize>,
}

impl Bucket {
    fn move_root_to_front(&mut self) {
        if let Some(place) = self.keys.iter().position(|&key| Some(key) == self.root) {
            self.keys[..=place].rotate_right(1);
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Links {
    parent: Option<usize>,
    children: [Option<usize>; 2],
    is_red: bool,
}

struct Node<'a> {
    hash: i32,
    key: &'a str,
    links: Links,
}

struct Forest<'a> {
    nodes: Vec<Node<'a>>,
}

impl Forest<'_> {
    fn double(&mut self, table: Vec<Bucket>) -> Vec<Bucket> {
        let capacity = table.len();
        let mut doubled = vec![Bucket::default(); 2 * capacity];
        for (index, old) in table.into_iter().enumerate() {
            let (high, low): (Vec<_>, Vec<_>) = old
                .keys
                .iter()
                .partition(|&&key| self.nodes[key].hash as usize & capacity != 0);
            for (place, keys) in [(index, low), (index + capacity, high)] {
                let bucket = &mut doubled[place];
                bucket.keys = keys;
                match bucket.keys.len() {
                    length if old.root.is_none() || length < SMALLEST_TREE => {}
                    length if length == old.keys.len() => bucket.root = old.root,
                    _ => self.plant(bucket),
                }
            }
        }
        doubled
    }

    fn plant(&mut self, bucket: &mut Bucket) {
        for &key in &bucket.keys {
            self.insert(&mut bucket.root, key);
        }
        bucket.move_root_to_front();
    }

    /// Returns the key below which it was hung, before any rotation.
    fn insert(&mut self, root: &mut Option<usize>, key: usize) -> Option<usize> {
        let (mut parent, mut side, mut next) = (None, 0, *root);
        while let Some(at) = next {
            let (new, old) = (&self.nodes[key], &self.nodes[at]);
            side = usize::from(
                new.hash
                    .cmp(&old.hash)
                    .then_with(|| new.key.encode_utf16().cmp(old.key.encode_utf16()))
                    .is_gt(),
            );
            (parent, next) = (Some(at), old.links.children[side]);
        }
        *self.links(key) = Links {
            is_red: true,
            ..Links::default()
        };
        self.hang(root, parent, side, Some(key));
        self.rebalance(root, key);
        parent
    }

    fn rebalance(&mut self, root: &mut Option<usize>, mut at: usize) {
        while let Some(mut parent) = self
            .links(at)
            .parent
            .filter(|&parent| self.nodes[parent].links.is_red)
            && let Some(grandparent) = self.links(parent).parent
        {
            let side = self.side_of(parent);
            self.links(grandparent).is_red = true;
            match self.links(grandparent).children[1 - side]
                .filter(|&uncle| self.nodes[uncle].links.is_red)
            {
                Some(uncle) => {
                    self.links(uncle).is_red = false;
                    self.links(parent).is_red = false;
                    at = grandparent;
                }
                None => {
                    if self.side_of(at) != side {
                        self.lift(root, at, parent);
                        parent = at;
                    }
                    self.links(parent).is_red = false;
                    self.lift(root, parent, grandparent);
                    break;
                }
            }
        }
        if let Some(root) = *root {
            self.links(root).is_red = false;
        }
    }

    /// Rotates a child into its parent's place.
    fn lift(&mut self, root: &mut Option<usize>, child: usize, parent: usize) {
        let (side, parent_side, above) = (
            self.side_of(child),
            self.side_of(parent),
            self.links(parent).parent,
        );
        let inner = self.links(child).children[1 - side];
        self.hang(root, Some(parent), side, inner);
        self.hang(root, above, parent_side, Some(child));
        self.hang(root, Some(child), 1 - side, Some(parent));
    }

    fn hang(
        &mut self,
        root: &mut Option<usize>,
        parent: Option<usize>,
        side: usize,
        child: Option<usize>,
    ) {
        match parent {
            Some(parent) => self.links(parent).children[side] = child,
            None => *root = child,
        }
        if let Some(child) = child {
            self.links(child).parent = parent;
        }
    }

    fn side_of(&self, key: usize) -> usize {
        usize::from(
            self.nodes[key]
                .links
                .parent
                .is_some_and(|parent| self.nodes[parent].links.children[1] == Some(key)),
        )
    }

    fn links(&mut self, key: usize) -> &mut Links {
        &mut self.nodes[key].links
    }
}
