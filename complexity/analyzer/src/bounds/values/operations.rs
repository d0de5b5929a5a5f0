//! The library on symbols: what each operation gives.

use complexity_syntax::Span;
use complexity_syntax::tree::Language;

use super::slices::part;
use super::{Evaluator, Followed, Method, Results, give_up};
use crate::bounds::symbolic::poly::Poly;
use crate::bounds::symbolic::state::{ITEM_WIDTH, Items, ObjectId, State, SymbolicValue, Width};
use crate::bounds::symbolic::symbols::{Definition, WHOLE_PROGRAM};
use crate::library::{Effect, Kind, Operation, on_kind};
use crate::machine::is_edit;

impl Evaluator<'_> {
    pub fn operate(
        &mut self,
        operation: Operation,
        arguments: &[SymbolicValue],
        mut state: State,
        span: &Span,
    ) -> Followed<Results> {
        use Operation::*;
        let value = match (operation, arguments.first().unwrap_or(&SymbolicValue::Null)) {
            (Of(kind), _) => {
                let count = Poly::constant(arguments.len() as i128);
                let is_exact = !kind.is_unique() || arguments.len() < 2;
                let length = if is_exact {
                    count
                } else {
                    self.within(&mut state, &Poly::constant(1), &count)
                };
                let made = self.make(&mut state, kind, length, Items::None);
                let list = self.objects.len() - 1;
                self.objects[list].is_literal = true;
                arguments
                    .iter()
                    .for_each(|item| self.put(&mut state, list, item));
                self.list_nodes(&mut state, list, arguments);
                made
            }
            (Print | Format | ToText, _) => {
                let steps = self
                    .symbols
                    .fastest(arguments.iter().map(|each| self.bulk(&state, each)));
                self.charge(&mut state, &steps, &steps, span);
                self.library_if_expensive(
                    span,
                    &steps,
                    "takes one step for each item that it writes",
                );
                if operation == Print {
                    return Ok(vec![(state, SymbolicValue::Null)]);
                }
                let length = arguments.iter().fold(Poly::default(), |all, each| {
                    &all + &self.width(&mut state, each)
                });
                let text = self.make(&mut state, Kind::Text, length, Items::Data);
                self.spell_out(arguments);
                text
            }
            (Compare, first) => {
                self.charge_comparison(&mut state, first, &arguments[1], span);
                SymbolicValue::Data
            }
            (Math(function), _) => self.of_numbers(function, arguments, &mut state, span)?,
            (ToBinary, number) => self.in_binary(number, &mut state, span),
            (Extend, SymbolicValue::Object(list))
                if arguments[1..] == [SymbolicValue::Data]
                    && !self.objects[*list].kind.is_string() =>
            {
                return give_up(span, "how many items this adds is not known");
            }
            (_, SymbolicValue::Object(subject)) => {
                return self.on_object(operation, *subject, &arguments[1..], state, span);
            }
            (Length, SymbolicValue::Tuple(parts)) => SymbolicValue::constant(parts.len() as i128),
            (Get, SymbolicValue::Tuple(parts)) => part(parts, &arguments[1]),
            (Contains, tuple @ SymbolicValue::Tuple(_)) if tuple.is_small() => SymbolicValue::Data,
            (Scan | Recase | Copy, item) if item.is_small() => SymbolicValue::Data,
            // Java's `new ArrayList<>(n)` only makes room.
            (Collect(kind), SymbolicValue::Whole(_) | SymbolicValue::Null) => {
                self.make(&mut state, kind, Poly::default(), Items::None)
            }
            (_, subject) => {
                let is_grown = operation.effect(Kind::List) != Effect::Keeps;
                if is_grown {
                    return give_up(span, "this changes a collection that is not supported");
                }
                let (length, items) = (
                    self.any_length(),
                    if subject.is_small() {
                        Items::Data
                    } else {
                        Items::Anything
                    },
                );
                self.make(&mut state, Kind::List, length, items);
                return self.on_object(
                    operation,
                    self.objects.len() - 1,
                    &arguments[1..],
                    state,
                    span,
                );
            }
        };
        Ok(vec![(state, value)])
    }

    fn on_object(
        &mut self,
        operation: Operation,
        subject: ObjectId,
        rest: &[SymbolicValue],
        state: State,
        span: &Span,
    ) -> Followed<Results> {
        use Operation::*;
        let (kind, length) = (self.objects[subject].kind, state.length(subject));
        let operation = on_kind(operation, kind);
        if is_edit(operation) {
            let mut state = state;
            let result = self.edit(operation, subject, rest, &mut state, span)?;
            return Ok(vec![(state, result)]);
        }
        let mut results = Vec::new();
        let known = state.contents[&subject]
            .keys
            .zip(rest.first().and_then(SymbolicValue::whole).cloned());
        let cases = match operation {
            Slice => self.slices(subject, rest, state),
            First | Last | Pop | PopFront | HeapPop | RemoveAt => {
                let mut cases = Vec::new();
                for (state, has_item) in self.split(&state, &length.plus(-1)) {
                    match (has_item, self.code.language) {
                        (true, _) => cases.push((state, SymbolicValue::Null)),
                        // To take from an empty collection ends the program.
                        (false, Language::Python | Language::Cpp) => {}
                        (false, _) => results.push((state, SymbolicValue::Null)),
                    }
                }
                cases
            }
            Get if self.method.trusts_indices() && !kind.is_unique() => {
                let index = rest[0].whole();
                let mut inside = index.map_or(Vec::new(), |index| self.inside(index, &length));
                if index.is_some_and(|index| self.has_own_limit(index, &length, &state)) {
                    inside.pop();
                }
                self.assuming(&state, &inside)
                    .map(|state| (state, SymbolicValue::Null))
                    .into_iter()
                    .collect()
            }
            Contains if known.is_some() => {
                let ((first, last), key) = known.unwrap_or_default();
                results.extend(
                    self.assuming(&state, &[key.plus(-first), (-&key).plus(last)])
                        .map(|state| (state, SymbolicValue::constant(1))),
                );
                let outside = [key.plus(-last - 1), (-&key).plus(first - 1)].into_iter();
                outside
                    .filter_map(|fact| Some((self.assuming(&state, &[fact])?, SymbolicValue::Null)))
                    .collect()
            }
            // To find that an item is not there, a search must pass every one.
            Contains if kind == Kind::List && length.as_constant().is_none() => {
                let mut absent = state.clone();
                self.charge_operation(
                    operation,
                    subject,
                    rest,
                    &SymbolicValue::Data,
                    &mut absent,
                    span,
                )?;
                let all = self.symbols.linear(&length);
                absent.spend(&all, &all);
                results.push((absent, SymbolicValue::constant(0)));
                let found = self.assuming(&state, &[length.plus(-1)]);
                Vec::from_iter(found.map(|state| (state, SymbolicValue::constant(1))))
            }
            _ => vec![(state, SymbolicValue::Null)],
        };
        for (mut state, part) in cases {
            let value = match operation {
                Slice => part,
                Contains if part != SymbolicValue::Null => part,
                _ => self.result(operation, subject, rest, &mut state),
            };
            let value = self.through_worklist(operation, (subject, rest), value, &mut state);
            self.charge_operation(operation, subject, rest, &value, &mut state, span)?;
            self.affect(operation, subject, rest, &mut state, span)?;
            results.push((state, value));
        }
        Ok(results)
    }

    /// Whether the code keeps `index` below some size, so that the array's length is not needed.
    fn has_own_limit(&self, index: &Poly, length: &Poly, state: &State) -> bool {
        let growth = || self.symbols.growth(&state.facts, WHOLE_PROGRAM);
        self.method == Method::TrustingFreeIndices
            && length.as_constant().is_none()
            && growth().above(&self.symbols.linear(index)).is_some()
    }

    /// What holds of an index that the language lets a program read, or get away with.
    pub fn inside(&self, index: &Poly, length: &Poly) -> Vec<Poly> {
        let room = length - index;
        match self.code.language {
            Language::Python => vec![index + length, room.plus(-1)],
            Language::Java | Language::Rust => vec![index.clone(), room.plus(-1)],
            _ => vec![index.plus(1), room],
        }
    }

    fn result(
        &mut self,
        operation: Operation,
        subject: ObjectId,
        rest: &[SymbolicValue],
        state: &mut State,
    ) -> SymbolicValue {
        use Operation::*;
        let (kind, length, items) = (
            self.objects[subject].kind,
            state.length(subject),
            state.items(subject),
        );
        let cell = rest.first().and_then(|key| self.cell(subject, key));
        let zero = Poly::default();
        match operation {
            // A number has about as many digits as its logarithm.
            Length if !self.objects[subject].spelled.is_empty() => {
                match &self.objects[subject].spelled[..] {
                    [number] if length.as_symbol().is_some() => SymbolicValue::Whole(
                        Poly::of(self.symbols.defined(Definition::Log(number.clone()))).plus(1),
                    ),
                    _ => SymbolicValue::Whole(self.any_length()),
                }
            }
            Length | Measure => SymbolicValue::Whole(length),
            Get | SetIfAbsent | Entry => {
                rest.get(1)
                    .into_iter()
                    .for_each(|default| self.put(state, subject, default));
                self.item(state, subject, cell)
            }
            First | Last | Pop | PopFront | HeapPop | RemoveAt | Remove => {
                match self.item(state, subject, None) {
                    // It is surely there, which Rust goes on to ask.
                    SymbolicValue::Data
                        if self.code.language == Language::Rust
                            && operation != Remove
                            && !self.code.structures.are_used =>
                    {
                        self.any_whole()
                    }
                    item => item,
                }
            }
            Contains | CountOf if kind.is_unique() => {
                cell.map_or(SymbolicValue::Data, SymbolicValue::Cell)
            }
            IndexOf if kind.is_unique() => cell.map_or(SymbolicValue::Data, SymbolicValue::Cell),
            IndexOf => {
                SymbolicValue::Whole(self.within(state, &Poly::constant(-1), &length.plus(-1)))
            }
            CountOf | LowerBound | UpperBound if !kind.is_unique() => {
                SymbolicValue::Whole(self.within(state, &zero, &length))
            }
            Fill | Reverse | Sort | Extend => SymbolicValue::Object(subject),
            Copy | Recase | Values => self.make(
                state,
                if operation == Values {
                    Kind::List
                } else {
                    kind
                },
                length,
                items,
            ),
            Keys | Entries if kind.is_map() && items.is_uneven() => {
                let items = if operation == Keys {
                    Items::Data
                } else {
                    items
                };
                let (list, made) = (
                    self.objects.len(),
                    self.make(state, Kind::List, length, items),
                );
                self.objects[list].listing = Some((operation, subject));
                made
            }
            Keys => self.make(state, Kind::Linked, length, Items::Data),
            Entries => {
                let pairs = if matches!(items, Items::None | Items::Data) {
                    Items::Data
                } else {
                    Items::Anything
                };
                self.make(state, Kind::List, length, pairs)
            }
            Collect(made) if !made.is_unique() || kind.is_unique() => {
                self.make(state, made, length, items)
            }
            Collect(made) => {
                let length = self.within(state, &zero, &length);
                self.make(state, made, length, items)
            }
            Split if matches!(rest, [SymbolicValue::Object(by)] if state.length(*by) == zero) => {
                self.make(state, Kind::List, length, Items::Data)
            }
            Trim | Split => {
                let length = self.within(state, &zero, &length.plus(1));
                self.make(
                    state,
                    if operation == Trim { kind } else { Kind::List },
                    length,
                    Items::Data,
                )
            }
            Join => {
                let each = match items {
                    Items::None | Items::Data => Some(Poly::constant(ITEM_WIDTH)),
                    Items::Rows(_, Width::AtMost(most), _) => Some(Poly::constant(most)),
                    Items::Rows(_, Width::Exactly(width), _) => Some(width),
                    Items::Rows(..) | Items::Anything => None,
                };
                let separator = rest
                    .first()
                    .map_or(Poly::constant(1), |by| self.width(state, by));
                let length = match each.and_then(|each| (&each + &separator).times(&length)) {
                    Some(most) => self.within(state, &zero, &most),
                    None => self.any_length(),
                };
                self.make(state, Kind::Text, length, Items::Data)
            }
            _ => SymbolicValue::Data,
        }
    }
}
