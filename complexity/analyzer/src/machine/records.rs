//! The nodes of lists and trees in a run, and the lists and trees that are given to it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use super::code::Var;
use super::inputs::{Family, Items};
use super::linked::Structures;
use super::value::Value;

#[derive(Debug)]
pub(crate) struct Record {
    /// Tells it from any other in the same run.
    pub serial: usize,
    pub fields: RefCell<BTreeMap<Var, Value>>,
}

/// Makes records, and frees them in the end, even if they point at each other.
#[derive(Default)]
pub(crate) struct Records {
    all: Vec<Weak<Record>>,
    first_serial: usize,
}

impl Drop for Record {
    /// Frees a long list without a frame for each node.
    fn drop(&mut self) {
        let mut pending = Vec::from_iter(self.fields.take().into_values());
        while let Some(value) = pending.pop() {
            if let Value::Record(next) = value
                && let Some(next) = Rc::into_inner(next)
            {
                pending.extend(next.fields.take().into_values());
            }
        }
    }
}

impl Drop for Records {
    fn drop(&mut self) {
        for record in self.all.iter().filter_map(Weak::upgrade) {
            record.fields.take();
        }
    }
}

impl Value {
    /// `None` unless it is a record.
    pub(super) fn field(&self, field: Var) -> Option<Value> {
        let Value::Record(record) = self else {
            return None;
        };
        Some(
            record
                .fields
                .borrow()
                .get(&field)
                .cloned()
                .unwrap_or_default(),
        )
    }

    /// Gives null, or `None` unless it is a record.
    pub(super) fn set_field(&self, field: Var, value: &Value) -> Option<Value> {
        let Value::Record(record) = self else {
            return None;
        };
        let old = record.fields.borrow_mut().insert(field, value.clone());
        drop(old);
        Some(Value::Null)
    }
}

impl Records {
    /// For inputs, whose serial numbers must differ from those that the run gives out.
    pub fn for_inputs() -> Records {
        Records {
            all: Vec::new(),
            first_serial: usize::MAX / 2,
        }
    }

    pub fn make(&mut self) -> Rc<Record> {
        let record = Rc::new(Record {
            serial: self.first_serial + self.all.len(),
            fields: RefCell::default(),
        });
        self.all.push(Rc::downgrade(&record));
        record
    }

    /// The list or the tree that `var` holds, as its nodes with the first at the top.
    ///
    /// A list has the items in their order. A tree is the search tree that they build, or a
    /// complete one if they repeat. A pointer that is no link leads back up.
    pub fn structure(
        &mut self,
        (structures, var): (&Structures, Var),
        items: &[i64],
        family: Family,
    ) -> Vec<Value> {
        let Some(sort) = structures.sort(var) else {
            return Vec::new();
        };
        let links = &sort.links;
        let mut nodes: Vec<Rc<Record>> = Vec::new();
        for (place, &item) in items.iter().enumerate() {
            let above =
                (place > 0 && !links.is_empty()).then(|| match (links.len(), family.items) {
                    (1, _) | (_, Items::Reversed) => (place - 1, links[0]),
                    (count, Items::Sorted) => (place - 1, links[count - 1]),
                    (count, Items::Shuffled) => search(&nodes, items, [links[0], links[count - 1]]),
                    (count, _) => ((place - 1) / count, links[(place - 1) % count]),
                });
            let node = self.make();
            for &field in sort.fields.iter().filter(|field| !links.contains(field)) {
                let value = match above {
                    _ if !structures.holds_node(field) => Value::Whole(item),
                    Some((parent, _)) => Value::Record(nodes[parent].clone()),
                    None => Value::Null,
                };
                node.fields.borrow_mut().insert(field, value);
            }
            if let Some((parent, link)) = above {
                let child = Value::Record(node.clone());
                nodes[parent].fields.borrow_mut().insert(link, child);
            }
            nodes.push(node);
        }
        nodes.into_iter().map(Value::Record).collect()
    }
}

/// The node, and the link of it, below which the next item belongs in a search tree.
fn search(nodes: &[Rc<Record>], items: &[i64], links: [Var; 2]) -> (usize, Var) {
    let mut place = 0;
    loop {
        let link = links[usize::from(items[nodes.len()] >= items[place])];
        match nodes[place].fields.borrow().get(&link) {
            Some(Value::Record(child)) => place = child.serial - nodes[0].serial,
            _ => return (place, link),
        }
    }
}

/// The keys of a complete binary search tree, level by level, from those keys in rising order.
pub(crate) fn level_order(sorted: &[i64]) -> Vec<i64> {
    fn fill(keys: &mut [i64], place: usize, sorted: &mut impl Iterator<Item = i64>) {
        if place < keys.len() {
            fill(keys, 2 * place + 1, sorted);
            keys[place] = sorted.next().unwrap_or_default();
            fill(keys, 2 * place + 2, sorted);
        }
    }
    let mut keys = sorted.to_vec();
    fill(&mut keys, 0, &mut sorted.iter().copied());
    keys
}
