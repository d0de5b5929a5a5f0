//! The lists and trees that a trial run is given, and the words for them.

use crate::bounds::control_dependence::ControlDependence;
use crate::bounds::proof::Proof;
use crate::entry::Entry;
use crate::machine::Value;
use crate::machine::code::{Code, Var};
use crate::machine::inputs::{Family, Items, Key};
use crate::machine::records::{Records, level_order};

/// The inputs that are nodes.
pub(crate) struct Linked {
    /// Those that are whole lists or trees: the sizes, or else the first.
    pub whole: Vec<Var>,
    /// The others, each of which is where the family's key says.
    pub others: Vec<Var>,
    pub has_tree: bool,
    /// Whether the lengths of the whole ones are all sizes.
    is_measured: bool,
}

impl Linked {
    pub fn of(code: &Code, entry: &Entry, proof: &Proof) -> Linked {
        let inputs = entry.inputs.iter().copied();
        let nodes = inputs.filter(|&var| code.structures.holds_node(var));
        let is_size = |var: &Var| proof.sizes.iter().any(|size| size.input == *var);
        let (mut whole, mut others): (Vec<_>, Vec<_>) = nodes.partition(is_size);
        let is_measured = !whole.is_empty() || others.is_empty();
        if whole.is_empty() && !others.is_empty() {
            whole.push(others.remove(0));
        }
        Linked {
            has_tree: whole.iter().any(|&var| code.structures.is_tree(var)),
            whole,
            others,
            is_measured,
        }
    }

    /// Whether the sizes say all there is to say of their shapes.
    pub fn is_fixed(&self) -> bool {
        self.is_measured && self.others.is_empty() && !self.has_tree
    }

    /// The fields of their nodes whose items the time may depend on.
    pub fn steering_fields(&self, code: &Code, control_dependence: &ControlDependence) -> Vec<Var> {
        let sorts = self
            .whole
            .iter()
            .filter_map(|&var| code.structures.sort(var));
        let fields = sorts.flat_map(|sort| sort.fields.iter().copied());
        fields
            .filter(|&field| !code.structures.holds_node(field) && control_dependence.steers(field))
            .collect()
    }

    /// Each of them with its value, which lasts as long as the `records` do.
    pub fn inputs(
        &self,
        code: &Code,
        family: Family,
        records: &mut Records,
        size_of: impl Fn(Var) -> usize,
    ) -> Vec<(Var, Value)> {
        let mut make =
            |var: Var, items: &[i64]| records.structure((&code.structures, var), items, family);
        let items = |var: Var, ordinal: usize| {
            let is_balanced = matches!(family.items, Items::MedianFirst | Items::MedianLast);
            let mut items = family.items(size_of(var), ordinal, ordinal + 1 == self.whole.len());
            if is_balanced && code.structures.is_tree(var) {
                items.sort_unstable();
                items = level_order(&items);
            }
            items
        };
        let (mut inputs, mut first) = (Vec::new(), None);
        for (ordinal, &var) in self.whole.iter().enumerate() {
            let nodes = make(var, &items(var, ordinal));
            inputs.push((var, nodes.first().cloned()));
            first.get_or_insert((var, nodes));
        }
        if let Some((first, nodes)) = &first {
            for &var in &self.others {
                let node = match family.key {
                    Key::First => nodes.first().cloned(),
                    Key::Middle(0) => nodes.last().cloned(),
                    Key::Middle(_) => nodes.get(nodes.len() / 2).cloned(),
                    Key::Length => make(var, &items(*first, 0)).into_iter().next(),
                    _ => make(var, &[family.key(nodes.len() as u64, 0).whole()]).pop(),
                };
                inputs.push((var, node));
            }
        }
        let or_null = |(var, node): (Var, Option<Value>)| (var, node.unwrap_or_default());
        inputs.into_iter().map(or_null).collect()
    }

    /// Adds to the `words` for a family the shape of the tree, and where the `others` are.
    pub fn described(&self, family: Family, mut words: String, others: Option<String>) -> String {
        let shape = self.has_tree.then_some(match family.items {
            Items::Sorted => "the tree is a path to the right",
            Items::Reversed => "the tree is a path to the left",
            Items::Shuffled => "the tree has a random shape",
            _ => "the tree is balanced",
        });
        let items = family.described(true, false, None, None);
        if let Some(shape) = shape {
            let keys = match family.items {
                Items::Sorted
                | Items::Reversed
                | Items::Shuffled
                | Items::MedianFirst
                | Items::MedianLast => " with the keys of a search tree".into(),
                _ => format!(", and {items}"),
            };
            words = match words.strip_prefix(&items) {
                Some(rest) => format!("{shape}{keys}{rest}"),
                None if words.is_empty() => shape.into(),
                None => format!("{shape}, and {words}"),
            };
        }
        match others.map(|names| self.place(family.key, &names)) {
            Some(place) if words.is_empty() => place,
            Some(place) => format!("{words}, and {place}"),
            None => words,
        }
    }

    /// Where the other nodes are, which go by these `names`.
    fn place(&self, key: Key, names: &str) -> String {
        let whole = if self.has_tree { "tree" } else { "list" };
        match key {
            Key::First => format!("{names} is the first node"),
            Key::Middle(0) => format!("{names} is the last node"),
            Key::Middle(_) => format!("{names} is the middle node"),
            Key::Length => format!("{names} is a copy of the {whole}"),
            Key::Above | Key::Golden => format!("{names} is a new node with a large key"),
            _ => format!("{names} is a new node with a small key"),
        }
    }
}
