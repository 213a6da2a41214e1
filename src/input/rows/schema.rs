//! The names of the columns that a footer lists.

/// The fields of deeper structs are not looked at.
const MOST_LEVELS: usize = 16;

/// One type of a footer's schema. Both Parquet and ORC list the root first, and each type before its children.
#[derive(Default)]
pub struct SchemaNode {
    pub name: String,
    pub children: usize,
    /// Whether its children, if it has any, are its fields. Those of a list or a map are not.
    pub is_struct: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct SchemaField {
    pub name: String,
    /// `None` where any name may follow a dot, as the key of a map does.
    pub fields: Option<Schema>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Schema(pub Vec<SchemaField>);

impl Schema {
    /// Bounds the memory that a footer's schema can take.
    pub const MOST_NODES: usize = 1_000_000;

    /// `None` if the nodes form no tree.
    pub fn of(nodes: &[SchemaNode]) -> Option<Self> {
        let (root, mut rest) = nodes.split_first()?;
        Self::take_fields(root, &mut rest, 1)
    }

    fn take_fields(parent: &SchemaNode, rest: &mut &[SchemaNode], level: usize) -> Option<Self> {
        let mut all = vec![];
        for _ in 0..parent.children {
            let node = rest.split_off_first()?;
            let mut fields = None;
            if node.children == 0 || (node.is_struct && level < MOST_LEVELS) {
                fields = Some(Self::take_fields(node, rest, level + 1)?);
            } else {
                skip_descendants(node, rest)?;
            }
            let name = node.name.clone();
            all.push(SchemaField { name, fields });
        }
        Some(Self(all))
    }

    /// Whether `name`, such as `address.city`, can mean one of these fields. A field's own name may hold a dot.
    pub fn resolves(&self, name: &str, is_case_sensitive: bool) -> bool {
        let is_named = |field: &SchemaField, name: &str| {
            field.name == name
                || (!is_case_sensitive && field.name.to_lowercase() == name.to_lowercase())
        };
        let is_within = |field: &SchemaField, (dot, _): (usize, &str)| {
            let has_rest = |inner: &Self| inner.resolves(&name[dot + 1..], is_case_sensitive);
            is_named(field, &name[..dot]) && field.fields.as_ref().is_none_or(has_rest)
        };
        self.0.iter().any(|field| {
            is_named(field, name) || name.match_indices('.').any(|dot| is_within(field, dot))
        })
    }

    /// The fields at every level, each as `address.city`.
    pub fn full_names(&self) -> Vec<String> {
        let mut names = vec![];
        for field in &self.0 {
            names.push(field.name.clone());
            let inner = field.fields.iter().flat_map(Self::full_names);
            names.extend(inner.map(|inner| format!("{}.{inner}", field.name)));
        }
        names
    }
}

fn skip_descendants(node: &SchemaNode, rest: &mut &[SchemaNode]) -> Option<()> {
    let mut left = node.children;
    while left > 0 {
        left = (left - 1).checked_add(rest.split_off_first()?.children)?;
    }
    Some(())
}
