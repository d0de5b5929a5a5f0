//! The values of a run.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use super::code::RoutineId;
use super::ledger::Charge;
use super::records::Record;
use crate::library::Kind;

/// Collections that nest deeper, as one that holds itself does, are compared and copied no further.
const MAX_DEPTH: usize = 4;

#[derive(Clone, Debug, Default)]
pub(crate) enum Value {
    #[default]
    Null,
    /// Also a truth value or a character. One that overflows becomes real.
    Whole(i64),
    Real(f64),
    Collection(Rc<RefCell<Collection>>),
    /// A node of a list or a tree.
    Record(Rc<Record>),
    Routine(RoutineId),
}

#[derive(Debug)]
pub(crate) struct Collection {
    pub kind: Kind,
    /// In a heap, from the least to the greatest.
    pub items: VecDeque<Value>,
    /// The contents of a set or a map.
    pub entries: BTreeMap<Key, Value>,
    /// A read past the end of an input shows that the input does not fit the code.
    pub is_input: bool,
    /// What it counts for, in a run that measures memory.
    pub charge: Option<Charge>,
}

/// A value as it is ordered in a set or a map.
#[derive(Clone, Debug)]
pub(crate) struct Key(pub Value);

impl Collection {
    pub fn empty(kind: Kind) -> Collection {
        Collection {
            kind,
            items: VecDeque::new(),
            entries: BTreeMap::new(),
            is_input: false,
            charge: None,
        }
    }

    pub fn is_keyed(&self) -> bool {
        self.kind.is_unique()
    }

    pub fn len(&self) -> usize {
        self.items.len() + self.entries.len()
    }

    /// Its items, or its keys.
    pub fn listed(&self) -> impl Iterator<Item = Value> {
        let keys = self.entries.keys().map(|key| key.0.clone());
        self.items.iter().cloned().chain(keys)
    }

    pub fn add(&mut self, item: Value) {
        if self.is_keyed() {
            let pair = item
                .items()
                .filter(|pair| self.kind.is_map() && pair.len() == 2);
            let (key, value) =
                pair.map_or((item, Value::Whole(1)), |p| (p[0].clone(), p[1].clone()));
            self.entries.entry(Key(key)).or_insert(value);
        } else if matches!(self.kind, Kind::Heap | Kind::TreeBag) {
            self.add_in_order(item);
        } else {
            self.items.push_back(item);
        }
    }

    pub fn add_in_order(&mut self, item: Value) {
        let place = self
            .items
            .partition_point(|other| other.order(&item).is_le());
        self.items.insert(place, item);
    }
}

impl Drop for Collection {
    /// Frees a long chain of collections inside collections without a frame for each.
    fn drop(&mut self) {
        let mut pending = Vec::new();
        self.release(&mut pending);
        while let Some(inner) = pending.pop() {
            if let Some(inner) = Rc::into_inner(inner) {
                inner.into_inner().release(&mut pending);
            }
        }
    }
}

impl Collection {
    fn release(&mut self, pending: &mut Vec<Rc<RefCell<Collection>>>) {
        let values = std::mem::take(&mut self.entries).into_values();
        for value in self.items.drain(..).chain(values) {
            if let Value::Collection(inner) = value {
                pending.push(inner);
            }
        }
    }
}

impl Value {
    pub fn collection(kind: Kind, items: impl IntoIterator<Item = Value>) -> Value {
        let mut made = Collection::empty(kind);
        items.into_iter().for_each(|item| made.add(item));
        Value::Collection(Rc::new(RefCell::new(made)))
    }

    pub fn text(text: &str) -> Value {
        let letters = text
            .chars()
            .map(|letter| Value::Whole(u32::from(letter).into()));
        Value::collection(Kind::Text, letters)
    }

    pub fn kind(&self) -> Option<Kind> {
        match self {
            Value::Collection(inner) => inner.try_borrow().ok().map(|inner| inner.kind),
            _ => None,
        }
    }

    pub fn len(&self) -> Option<usize> {
        match self {
            Value::Collection(inner) => inner.try_borrow().ok().map(|inner| inner.len()),
            _ => None,
        }
    }

    pub fn items(&self) -> Option<Vec<Value>> {
        match self {
            Value::Collection(inner) => Some(inner.try_borrow().ok()?.listed().collect()),
            _ => None,
        }
    }

    /// A string of one character counts as that character.
    pub fn real(&self) -> f64 {
        match self {
            Value::Whole(whole) => *whole as f64,
            Value::Real(real) => *real,
            Value::Collection(inner) => match inner.try_borrow() {
                Ok(text) if text.kind.is_string() && text.len() == 1 => match text.items[0] {
                    Value::Whole(letter) => letter as f64,
                    _ => f64::NAN,
                },
                _ => f64::NAN,
            },
            Value::Null | Value::Record(_) | Value::Routine(_) => f64::NAN,
        }
    }

    pub fn whole(&self) -> i64 {
        match self {
            Value::Whole(whole) => *whole,
            other => other.real() as i64,
        }
    }

    pub fn is_true(&self) -> bool {
        match self {
            Value::Null => false,
            Value::Collection(_) => self.len() != Some(0),
            Value::Record(_) | Value::Routine(_) => true,
            number => number.real() != 0.0,
        }
    }

    /// A total order, and how many items had to be compared to find it.
    pub fn compare(&self, other: &Value, depth: usize) -> (Ordering, usize) {
        let (a, b) = match (self, other) {
            (Value::Whole(a), Value::Whole(b)) => return (a.cmp(b), 0),
            (Value::Record(a), Value::Record(b)) => return (a.serial.cmp(&b.serial), 0),
            (Value::Record(_), _) => return (Ordering::Greater, 0),
            (_, Value::Record(_)) => return (Ordering::Less, 0),
            (Value::Collection(a), Value::Collection(b)) => (a.try_borrow(), b.try_borrow()),
            _ => {
                let (a, b) = (self.real(), other.real());
                return (a.partial_cmp(&b).unwrap_or(a.is_nan().cmp(&b.is_nan())), 0);
            }
        };
        let (Ok(a), Ok(b), ..MAX_DEPTH) = (a, b, depth) else {
            return (Ordering::Equal, 0);
        };
        let mut compared = 0;
        for (mine, theirs) in a.listed().zip(b.listed()) {
            let (order, inner) = mine.compare(&theirs, depth + 1);
            compared += 1 + inner;
            if order.is_ne() {
                return (order, compared);
            }
        }
        (a.len().cmp(&b.len()), compared)
    }

    pub fn order(&self, other: &Value) -> Ordering {
        self.compare(other, 0).0
    }

    /// A copy that shares no collection with it. Adds the number of items in it to `count`.
    pub fn deep_copy(&self, count: &mut usize, depth: usize) -> Value {
        let (Value::Collection(inner), ..MAX_DEPTH) = (self, depth) else {
            return self.clone();
        };
        let inner = inner.borrow();
        *count += inner.len();
        let copy = Collection {
            kind: inner.kind,
            items: inner
                .items
                .iter()
                .map(|item| item.deep_copy(count, depth + 1))
                .collect(),
            entries: inner.entries.clone(),
            is_input: false,
            charge: None,
        };
        Value::Collection(Rc::new(RefCell::new(copy)))
    }
}

impl Ord for Key {
    fn cmp(&self, other: &Key) -> Ordering {
        self.0.order(&other.0)
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Key) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Key) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Key {}
