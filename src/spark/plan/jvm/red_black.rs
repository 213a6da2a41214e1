//! Red-black trees, as a crowded bucket of a Java `HashMap` becomes. Only insertion is needed.

use std::cmp::Ordering;

/// The key at the top of a tree, or `None` for an empty one.
pub type Root = Option<usize>;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Left,
    Right,
}

impl Side {
    fn other(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Links {
    parent: Option<usize>,
    left: Option<usize>,
    right: Option<usize>,
    is_red: bool,
}

/// Any number of trees over the keys `0..count`. A key is in at most one.
pub struct Forest {
    links: Vec<Links>,
}

impl Forest {
    pub fn new(key_count: usize) -> Self {
        Self {
            links: vec![Links::default(); key_count],
        }
    }

    /// Returns the key below which the new one was hung, before any rotation. `compare_with` compares the new key
    /// with another.
    pub fn insert(
        &mut self,
        root: &mut Root,
        key: usize,
        compare_with: impl Fn(usize) -> Ordering,
    ) -> Option<usize> {
        let mut parent = None;
        let mut side = Side::Left;
        let mut next = *root;
        while let Some(at) = next {
            side = if compare_with(at).is_gt() {
                Side::Right
            } else {
                Side::Left
            };
            parent = Some(at);
            next = self.child(at, side);
        }
        self.links[key] = Links {
            is_red: true,
            ..Links::default()
        };
        self.hang(root, parent, side, Some(key));
        self.rebalance(root, key);
        parent
    }

    /// Mends a red key below a red parent, by recolouring upwards or by one or two rotations.
    fn rebalance(&mut self, root: &mut Root, mut at: usize) {
        while let Some(mut parent) = self.links[at].parent
            && self.links[parent].is_red
            && let Some(grandparent) = self.links[parent].parent
        {
            let side = self.side_of(parent);
            self.links[grandparent].is_red = true;
            if let Some(uncle) = self.child(grandparent, side.other())
                && self.links[uncle].is_red
            {
                self.links[uncle].is_red = false;
                self.links[parent].is_red = false;
                at = grandparent;
                continue;
            }
            if self.side_of(at) != side {
                self.rotate_up(root, at, parent);
                parent = at;
            }
            self.links[parent].is_red = false;
            self.rotate_up(root, parent, grandparent);
            break;
        }
        if let Some(top) = *root {
            self.links[top].is_red = false;
        }
    }

    /// Puts a child in its parent's place, and the parent below it.
    fn rotate_up(&mut self, root: &mut Root, child: usize, parent: usize) {
        let side = self.side_of(child);
        let parents_side = self.side_of(parent);
        let grandparent = self.links[parent].parent;
        let inner_grandchild = self.child(child, side.other());
        self.hang(root, Some(parent), side, inner_grandchild);
        self.hang(root, grandparent, parents_side, Some(child));
        self.hang(root, Some(child), side.other(), Some(parent));
    }

    fn hang(&mut self, root: &mut Root, parent: Option<usize>, side: Side, child: Option<usize>) {
        match (parent, side) {
            (Some(parent), Side::Left) => self.links[parent].left = child,
            (Some(parent), Side::Right) => self.links[parent].right = child,
            (None, _) => *root = child,
        }
        if let Some(child) = child {
            self.links[child].parent = parent;
        }
    }

    fn child(&self, parent: usize, side: Side) -> Option<usize> {
        match side {
            Side::Left => self.links[parent].left,
            Side::Right => self.links[parent].right,
        }
    }

    fn side_of(&self, key: usize) -> Side {
        match self.links[key].parent {
            Some(parent) if self.links[parent].right == Some(key) => Side::Right,
            _ => Side::Left,
        }
    }
}
