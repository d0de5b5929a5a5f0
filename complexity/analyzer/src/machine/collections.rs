//! The library in a run: each operation is carried out, and charged at the cost in the table.

use complexity_syntax::tree::Language;

use super::code::{Arithmetic, Primitive};
use super::editing::{Edited, edit, is_edit, of_numbers};
use super::inputs::Outside;
use super::numbers::compute;
use super::records::Records;
use super::run::Ending;
use super::value::{Collection, Key, Value};
use crate::library::{Cost, Kind, Operation, cost, grows_in_place, is_pointer, on_kind};

/// More steps than this in one charge could overflow a count.
const MAX_STEPS: i64 = 1 << 40;

pub(super) struct Library {
    language: Language,
    outside: Outside,
    records: Records,
    pub fuel: u64,
    /// The steps that the last operation took, beyond the one that any takes.
    pub charged: u64,
    /// The part of its items by which every heap gives the least first, if it is told an order.
    pub least_first_by: Option<usize>,
}

type Outcome = Result<Value, Ending>;

/// What an operation did, as far as its cost depends on it.
#[derive(Default)]
struct Done {
    result: Value,
    /// The position that it worked at, or where its search stopped.
    position: usize,
    /// How many items it was given, or made.
    items: usize,
}

impl Library {
    pub fn new(language: Language, outside: Outside, fuel: u64) -> Library {
        Library {
            language,
            outside,
            records: Records::default(),
            fuel,
            charged: 0,
            least_first_by: None,
        }
    }

    pub fn use_fuel(&mut self, fuel: u64) -> Result<(), Ending> {
        self.fuel = self.fuel.saturating_sub(fuel);
        if self.fuel == 0 {
            Err(Ending::OutOfFuel)
        } else {
            Ok(())
        }
    }

    /// Moving an item is a fraction of the work of an instruction.
    fn charge(&mut self, steps: usize) -> Result<(), Ending> {
        self.charged = self.charged.saturating_add(steps as u64);
        self.use_fuel(steps as u64 / 2)
    }

    pub fn apply(&mut self, primitive: Primitive, arguments: &[Value]) -> Outcome {
        let null = Value::Null;
        let [first, second, third] = [0, 1, 2].map(|index| arguments.get(index).unwrap_or(&null));
        let is_number = |value: &Value| !matches!(value, Value::Collection(_));
        match primitive {
            Primitive::Number(arithmetic) if is_number(first) && is_number(second) => {
                compute(arithmetic, first, second).ok_or(Ending::Failed)
            }
            Primitive::Number(arithmetic) => self.combine(arithmetic, first, second),
            Primitive::Append
                if first
                    .kind()
                    .is_some_and(|kind| grows_in_place(self.language, kind)) =>
            {
                self.operate(Operation::Extend, arguments)?;
                Ok(first.clone())
            }
            Primitive::Append => self.apply(Primitive::Number(Arithmetic::Add), arguments),
            Primitive::Library(operation) => self.operate(operation, arguments),
            Primitive::Make | Primitive::Reserve => {
                let (length, mut each) = (first.whole().max(0) as usize, 1);
                second.deep_copy(&mut each, 0);
                self.charge(length.saturating_mul(each))?;
                if primitive == Primitive::Reserve {
                    self.charged = 0;
                }
                let items = (0..length).map(|_| second.deep_copy(&mut 0, 0));
                Ok(Value::collection(Kind::List, items))
            }
            Primitive::Filtered(_) => Ok(Value::Null),
            Primitive::New => Ok(Value::Record(self.records.make())),
            Primitive::Load(field) => first.field(field).ok_or(Ending::Failed),
            Primitive::Store(field) => first.set_field(field, second).ok_or(Ending::Failed),
            Primitive::Read
            | Primitive::Unset
            | Primitive::Callback
            | Primitive::Positive
            | Primitive::MayEnd
            | Primitive::Unfollowed
            | Primitive::Uncosted => Err(Ending::Failed),
            Primitive::RequireWhole
                if arguments.iter().all(|each| matches!(each, Value::Whole(_))) =>
            {
                Ok(Value::Null)
            }
            Primitive::Steps
            | Primitive::RequireWhole
            | Primitive::WholeLog
            | Primitive::WholeRoot => match (primitive, first, second) {
                (Primitive::Steps, &Value::Whole(steps @ 0..MAX_STEPS), _) => {
                    self.charged = steps as u64;
                    Ok(Value::Null)
                }
                (Primitive::WholeLog, &Value::Whole(number), &Value::Whole(base)) => Ok(
                    Value::Whole(number.checked_ilog(base).map_or(-1, i64::from)),
                ),
                (
                    Primitive::WholeRoot,
                    &Value::Whole(number @ 0..),
                    &Value::Whole(degree @ 1..64),
                ) => Ok(Value::Whole(num_integer::nth_root(number, degree as u32))),
                _ => Err(Ending::Failed),
            },
            Primitive::Tuple => Ok(Value::collection(Kind::List, arguments.to_vec())),
            Primitive::Items => match first.kind() {
                Some(kind) if kind.is_map() && self.language != Language::Python => {
                    self.operate(Operation::Entries, arguments)
                }
                Some(kind) if kind.is_unique() => self.operate(Operation::Keys, arguments),
                _ => Ok(first.clone()),
            },
            Primitive::Item | Primitive::Part => Ok(match first {
                Value::Collection(all) => all
                    .borrow()
                    .items
                    .get(second.whole() as usize)
                    .cloned()
                    .unwrap_or_default(),
                other => other.clone(),
            }),
            Primitive::View => {
                let part = self.operate(
                    Operation::Slice,
                    &[first.clone(), second.clone(), third.clone()],
                );
                self.charged = 0;
                part
            }
            Primitive::Restore => {
                if let (Value::Collection(whole), Some(part)) = (first, second.items()) {
                    self.use_fuel(part.len() as u64)?;
                    whole
                        .borrow_mut()
                        .items
                        .iter_mut()
                        .zip(part)
                        .for_each(|(old, new)| *old = new);
                }
                Ok(Value::Null)
            }
            Primitive::Data if is_number(first) => Ok(first.clone()),
            Primitive::Data | Primitive::Keep => Ok(Value::Whole(0)),
            Primitive::External => Ok(Value::Whole(self.outside.next())),
            Primitive::Random => Ok(Value::Whole(
                self.outside.between(first.whole(), second.whole()),
            )),
        }
    }

    fn paid(&mut self, edited: Edited) -> Outcome {
        let (result, steps) = edited.ok_or(Ending::Failed)?;
        self.charge(steps).map(|()| result)
    }

    /// Arithmetic on a collection.
    fn combine(&mut self, arithmetic: Arithmetic, first: &Value, second: &Value) -> Outcome {
        let kind = first.kind().or(second.kind()).unwrap_or(Kind::List);
        let listed = |value: &Value| value.items().unwrap_or_else(|| vec![value.clone()]);
        match (arithmetic, first.len(), second.len()) {
            (Arithmetic::Add, Some(length), None) if is_pointer(self.language, kind) => self.apply(
                Primitive::View,
                &[first.clone(), second.clone(), Value::Whole(length as i64)],
            ),
            (Arithmetic::Add, a, b) => {
                self.charge(a.unwrap_or(1) + b.unwrap_or(1))?;
                // JavaScript's engines put off joining strings.
                if self.language == Language::JavaScript && kind.is_string() {
                    self.charged = 0;
                }
                Ok(Value::collection(
                    kind,
                    listed(first).into_iter().chain(listed(second)),
                ))
            }
            (Arithmetic::Multiply, None, Some(_)) => self.combine(arithmetic, second, first),
            (Arithmetic::Multiply, Some(length), None) => {
                let total = length.saturating_mul(second.whole().max(0) as usize);
                self.charge(total)?;
                Ok(Value::collection(
                    kind,
                    listed(first).into_iter().cycle().take(total),
                ))
            }
            (Arithmetic::Truncate | Arithmetic::ToReal, Some(digits), _) => {
                self.paid(compute(arithmetic, first, second).map(|number| (number, digits)))
            }
            _ => compute(arithmetic, first, second).ok_or(Ending::Failed),
        }
    }

    fn operate(&mut self, operation: Operation, arguments: &[Value]) -> Outcome {
        use Operation::*;
        let size = || arguments.iter().filter_map(Value::len).sum();
        let subject = match (operation, arguments.first()) {
            (Of(kind), _) => return Ok(Value::collection(kind, arguments.to_vec())),
            (Print, _) => return self.charge(size()).map(|()| Value::Null),
            (Format, _) => {
                self.charge(size())?;
                let pieces = arguments
                    .iter()
                    .map(|each| each.items().unwrap_or(vec![each.clone()]));
                return Ok(Value::collection(Kind::Text, pieces.flatten()));
            }
            (Compare, Some(first)) => {
                let (order, compared) = first.compare(&arguments[1], 0);
                self.charge(compared)?;
                let is_ordering = arguments.len() > 2;
                return Ok(Value::Whole(if is_ordering {
                    order as i64
                } else {
                    order.is_eq().into()
                }));
            }
            (Math(function), _) => return self.paid(of_numbers(function, arguments)),
            (ToBinary, Some(number)) => {
                let digits = format!("{:b}", number.whole().unsigned_abs());
                return self.paid(Some((Value::text(&digits), digits.len())));
            }
            (_, Some(Value::Collection(subject))) if is_edit(operation) => {
                let first = arguments.get(1).cloned().unwrap_or_default();
                let given = first.items().unwrap_or(vec![first]);
                // The operands may be the subject itself, which cannot be read while it is changed.
                let blank = Collection::empty(subject.borrow().kind);
                let mut taken = subject.replace(blank);
                let edited = edit(operation, &mut taken, &arguments[1..], &given);
                subject.replace(taken);
                return self.paid(edited);
            }
            (_, Some(Value::Collection(subject))) => subject,
            (Collect(kind), _) => return Ok(Value::collection(kind, [])),
            (ToText, Some(number)) => return Ok(Value::text(&number.whole().to_string())),
            (Length, Some(Value::Null)) => return Ok(Value::Whole(0)),
            (_, other) => return Ok(other.cloned().unwrap_or_default()),
        };
        let (kind, length) = (subject.borrow().kind, subject.borrow().len());
        let operation = on_kind(operation, kind);
        let given = match (operation, arguments.get(1)) {
            (Extend, Some(more)) => more.items().unwrap_or_else(|| vec![more.clone()]),
            _ => Vec::new(),
        };
        let done = self.carry_out(operation, &mut subject.borrow_mut(), &arguments[1..], given)?;
        let log = (usize::BITS - length.leading_zeros()) as usize;
        let after = length.saturating_sub(done.position);
        self.charge(match cost(self.language, operation, kind) {
            Cost::Constant | Cost::Amortised | Cost::Hashed => 0,
            Cost::Lazy => return self.use_fuel(length as u64).map(|()| done.result),
            Cost::Logarithmic => log,
            Cost::Linear | Cost::AtMostLinear => length,
            Cost::Linearithmic => length * log,
            Cost::Search => done.position,
            Cost::Shift => after,
            Cost::Seek => done.position.min(after),
            Cost::Result | Cost::Argument => done.items,
            Cost::Insertions => done.items * log,
            Cost::Digits | Cost::Unknown => return Err(Ending::Failed),
        })?;
        Ok(match operation {
            Fill | Reverse | Sort | Extend => arguments[0].clone(),
            _ => done.result,
        })
    }

    fn carry_out(
        &self,
        operation: Operation,
        subject: &mut Collection,
        rest: &[Value],
        given: Vec<Value>,
    ) -> Result<Done, Ending> {
        use Operation::*;
        let [first, second] = [0, 1].map(|index| rest.get(index).cloned().unwrap_or_default());
        let (length, mut done) = (subject.len(), Done::default());
        let counts_from_end = matches!(self.language, Language::Python) || operation == Slice;
        let index = |value: &Value| match value.whole() {
            back @ ..0 if counts_from_end => (back + length as i64).max(0) as usize,
            index => index as usize,
        };
        let whole = |count: usize| Value::Whole(count as i64);
        let list = |items: Vec<Value>| Value::collection(Kind::List, items);
        let takes_greatest = subject.kind != Kind::Heap
            || self.least_first_by.is_none()
                && matches!(self.language, Language::Cpp | Language::Rust);
        done.result = match operation {
            Length | Measure => whole(length),
            Extend => {
                done.items = given.len();
                given.into_iter().for_each(|item| subject.add(item));
                Value::Null
            }
            Push if let (Kind::Heap, Some(part)) = (subject.kind, self.least_first_by) => {
                let key = |item: &Value| item.items().and_then(|parts| parts.get(part).cloned());
                let key = |item: &Value| key(item).unwrap_or(item.clone());
                let place = subject
                    .items
                    .partition_point(|other| key(other).order(&key(&first)).is_le());
                subject.items.insert(place, first);
                Value::Whole(1)
            }
            Push => {
                subject.add(first);
                Value::Whole((subject.len() > length).into())
            }
            Clear => {
                subject.items.clear();
                subject.entries.clear();
                Value::Null
            }
            Copy | Recase | Trim | ToText | Collect(_) => {
                let kind = match operation {
                    Collect(kind) => kind,
                    ToText => Kind::Text,
                    _ => subject.kind,
                };
                let copy = Value::collection(kind, subject.listed());
                if let (Value::Collection(copy), true) =
                    (&copy, kind.is_map() && subject.kind.is_map())
                {
                    copy.borrow_mut().entries = subject.entries.clone();
                }
                copy
            }
            // They can be reached only one after another.
            Keys => Value::collection(Kind::Linked, subject.listed()),
            Values => list(
                subject
                    .items
                    .iter()
                    .chain(subject.entries.values())
                    .cloned()
                    .collect(),
            ),
            Entries => {
                let pairs = subject
                    .entries
                    .iter()
                    .map(|(key, value)| list(vec![key.0.clone(), value.clone()]));
                list(pairs.collect())
            }
            Scan => Value::Whole(1),
            Join => {
                let pieces = subject
                    .listed()
                    .map(|piece| piece.items().unwrap_or(vec![piece]));
                let text = Value::collection(Kind::Text, pieces.flatten());
                done.items = length + text.len().unwrap_or(0);
                text
            }
            _ if subject.is_keyed() => keyed(self.language, operation, subject, first, second),
            Get => {
                done.position = index(&first);
                match subject.items.get(done.position) {
                    Some(item) => item.clone(),
                    None => self.past_the_end(subject, done.position, second)?,
                }
            }
            Set => {
                done.position = index(&first);
                // A fixed array is taken to be as long as the code needs.
                if (length..=2 * length + 1).contains(&done.position) {
                    subject.items.resize(done.position + 1, Value::Whole(0));
                }
                subject
                    .items
                    .get_mut(done.position)
                    .into_iter()
                    .for_each(|old| *old = second.clone());
                Value::Null
            }
            Last if takes_greatest => subject.items.back().cloned().unwrap_or_default(),
            First | Last => subject.items.front().cloned().unwrap_or_default(),
            Pop if takes_greatest => subject.items.pop_back().unwrap_or_default(),
            Pop | PopFront | HeapPop => subject.items.pop_front().unwrap_or_default(),
            HeapPush => {
                subject.add_in_order(first);
                Value::Null
            }
            PushFront | InsertAt => {
                let (place, item) = if operation == InsertAt {
                    (index(&first), second)
                } else {
                    (0, first)
                };
                done.position = place.min(length);
                subject.items.insert(done.position, item);
                Value::Null
            }
            RemoveAt => {
                done.position = index(&first);
                subject.items.remove(done.position).ok_or(Ending::Failed)?
            }
            Contains | IndexOf | Remove => {
                let found = subject
                    .items
                    .iter()
                    .position(|item| item.order(&first).is_eq());
                done.position = found.map_or(length, |place| place + 1);
                found
                    .filter(|_| operation == Remove)
                    .map(|place| subject.items.remove(place));
                match operation {
                    IndexOf => found.map_or(Value::Whole(-1), whole),
                    _ => Value::Whole(found.is_some().into()),
                }
            }
            CountOf => whole(
                subject
                    .items
                    .iter()
                    .filter(|item| item.order(&first).is_eq())
                    .count(),
            ),
            BinarySearch | LowerBound => whole(
                subject
                    .items
                    .partition_point(|item| item.order(&first).is_lt()),
            ),
            UpperBound => whole(
                subject
                    .items
                    .partition_point(|item| item.order(&first).is_le()),
            ),
            Fill | Reverse | Sort | Heapify => {
                let items = subject.items.make_contiguous();
                match operation {
                    Fill => items.fill(first),
                    Reverse => items.reverse(),
                    // The keys are totally ordered, whatever the items are.
                    _ => items.sort_by(|a, b| leading(a).total_cmp(&leading(b))),
                }
                Value::Null
            }
            Slice => {
                let to = index(&second).min(length);
                let from = index(&first).min(to);
                done.items = to - from;
                Value::collection(subject.kind, subject.items.range(from..to).cloned())
            }
            Split if first.len() == Some(0) => list(subject.listed().collect()),
            Split => {
                let separator = if rest.is_empty() {
                    Value::Whole(b' '.into())
                } else {
                    first
                };
                let pieces = subject
                    .items
                    .make_contiguous()
                    .split(|item| item.order(&separator).is_eq());
                list(
                    pieces
                        .map(|piece| Value::collection(Kind::Text, piece.to_vec()))
                        .collect(),
                )
            }
            _ => return Err(Ending::Failed),
        };
        Ok(done)
    }

    fn past_the_end(&self, subject: &Collection, index: usize, default: Value) -> Outcome {
        let is_next = index == subject.len();
        match self.language {
            // Loops often stop at the `undefined` just before or after the items.
            Language::JavaScript if is_next || index == usize::MAX || !subject.is_input => {
                Ok(default)
            }
            // Textbooks count from 1, so the items go on for one more place.
            Language::Pseudocode if is_next && index >= 2 => {
                let [before, last] = [2, 1].map(|back| &subject.items[index - back]);
                Ok(match (before, last) {
                    (Value::Whole(a), Value::Whole(b)) => {
                        Value::Whole(b.saturating_add(b.saturating_sub(*a)))
                    }
                    _ => last.clone(),
                })
            }
            Language::Cpp | Language::CFamily if is_next => Ok(Value::Whole(0)),
            _ if subject.is_input => Err(Ending::Failed),
            _ => Ok(Value::Whole(0)),
        }
    }
}

/// What an item is sorted by: itself, or its first part.
fn leading(item: &Value) -> f64 {
    match item {
        Value::Collection(parts) => {
            let first = parts
                .try_borrow()
                .ok()
                .and_then(|parts| parts.items.front().cloned());
            first.map_or(0.0, |first| first.real())
        }
        number => number.real(),
    }
}

fn keyed(
    language: Language,
    operation: Operation,
    subject: &mut Collection,
    key: Value,
    value: Value,
) -> Value {
    use Operation::*;
    let (entries, key) = (&mut subject.entries, Key(key));
    let found = match operation {
        Get if language == Language::Cpp => {
            Some(entries.entry(key).or_insert(Value::Whole(0)).clone())
        }
        Get => entries.get(&key).cloned().or(Some(value)),
        Set => entries.insert(key, value),
        SetIfAbsent | Entry => Some(entries.entry(key).or_insert(value).clone()),
        Contains | CountOf => Some(Value::Whole(entries.contains_key(&key).into())),
        IndexOf => Some(Value::Whole(if entries.contains_key(&key) {
            0
        } else {
            -1
        })),
        Remove => entries.remove(&key),
        First => entries.first_key_value().map(|(key, _)| key.0.clone()),
        Last => entries.last_key_value().map(|(key, _)| key.0.clone()),
        PopFront => entries.pop_first().map(|(key, _)| key.0),
        Pop => entries.pop_last().map(|(key, _)| key.0),
        _ => entries.range(key..).next().map(|(key, _)| key.0.clone()),
    };
    found.unwrap_or_default()
}
