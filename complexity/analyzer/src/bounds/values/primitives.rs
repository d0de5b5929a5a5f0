//! The machine's own operations on symbols: making, joining, slicing and taking apart.

use complexity_math::Growth;
use complexity_syntax::Span;
use complexity_syntax::tree::Language;

use super::slices::part;
use super::{Evaluator, Followed, Results, give_up};
use crate::bounds::symbolic::poly::Poly;
use crate::bounds::symbolic::state::{Items, State, SymbolicValue};
use crate::library::{Kind, Operation, cost, grows_in_place, is_pointer};
use crate::machine::code::{Arithmetic, Operand, Primitive};

impl Evaluator<'_> {
    pub fn apply(
        &mut self,
        primitive: Primitive,
        arguments: &[SymbolicValue],
        mut state: State,
        span: &Span,
    ) -> Followed<Results> {
        let [first, second] =
            [0, 1].map(|index| arguments.get(index).unwrap_or(&SymbolicValue::Null));
        let are_small = arguments.iter().all(SymbolicValue::is_small);
        let value = match (primitive, first) {
            (Primitive::Number(arithmetic), _) if are_small => {
                return Ok(self.compute(arithmetic, arguments, state));
            }
            (Primitive::Number(arithmetic), _) => {
                return self.combine(arithmetic, first, second, state, span);
            }
            (Primitive::Append, SymbolicValue::Object(list))
                if grows_in_place(self.code.language, self.objects[*list].kind) =>
            {
                return self.operate(Operation::Extend, arguments, state, span);
            }
            (Primitive::Append, _) => {
                return self.apply(Primitive::Number(Arithmetic::Add), arguments, state, span);
            }
            (Primitive::Library(operation), _) => {
                return self.operate(operation, arguments, state, span);
            }
            (Primitive::Make | Primitive::Reserve, _) => {
                let length = first.whole().cloned().unwrap_or_else(|| self.any_length());
                let steps = self
                    .symbols
                    .linear(&length)
                    .times(&self.bulk(&state, second));
                if primitive == Primitive::Make {
                    self.charge(&mut state, &steps, &steps, span);
                    self.library_if_expensive(span, &steps, "sets every item of the new array");
                }
                // Room that is not cleared holds nothing yet.
                let is_blank = primitive == Primitive::Reserve && second.is_small();
                let items = if is_blank {
                    Items::None
                } else {
                    self.as_item(&state, second)
                };
                let made = self.make(&mut state, Kind::List, length, items);
                self.count_marks(
                    &made,
                    if is_blank {
                        &SymbolicValue::Data
                    } else {
                        second
                    },
                    &mut state,
                );
                made
            }
            (Primitive::Filtered(orders), _) => {
                self.note_filter(orders, arguments, &mut state);
                SymbolicValue::Null
            }
            (Primitive::Data, SymbolicValue::Object(map)) if self.objects[*map].kind.is_map() => {
                SymbolicValue::Anything
            }
            (Primitive::New, _) => {
                SymbolicValue::Node(self.add_node(&mut state, Some(Poly::constant(1))))
            }
            (Primitive::Load(field), _) => return Ok(self.load(field, first, state)),
            (Primitive::Store(field), _) => return self.store(field, [first, second], state, span),
            (Primitive::Item, SymbolicValue::Object(list))
                if let Some(node) = self.read_node(&mut state, *list, span) =>
            {
                node
            }
            (Primitive::Items, SymbolicValue::Tuple(parts))
                if are_small && !first.nodes().is_empty() =>
            {
                let list = self.make(
                    &mut state,
                    Kind::List,
                    Poly::constant(parts.len() as i128),
                    Items::Data,
                );
                self.list_nodes(&mut state, self.objects.len() - 1, parts);
                return self.apply(primitive, &[list], state, span);
            }
            (Primitive::Items, SymbolicValue::Object(list))
                if state.heap.worklists.contains_key(list) =>
            {
                self.start_reading(&mut state, *list, span);
                first.clone()
            }
            (Primitive::Tuple, _) => SymbolicValue::Tuple(arguments.to_vec()),
            (Primitive::Part | Primitive::Item, SymbolicValue::Tuple(parts)) => part(parts, second),
            (Primitive::Part | Primitive::Item, SymbolicValue::Object(list)) => {
                self.item_at(&mut state, *list, second)
            }
            (Primitive::Items, SymbolicValue::Object(map)) if self.objects[*map].kind.is_map() => {
                let listing = if self.code.language == Language::Python {
                    Operation::Keys
                } else {
                    Operation::Entries
                };
                return self.operate(listing, arguments, state, span);
            }
            (
                Primitive::Items,
                SymbolicValue::Object(_) | SymbolicValue::Tuple(_) | SymbolicValue::Anything,
            ) => first.clone(),
            (Primitive::Items, _) => {
                let length = self.any_length();
                self.make(&mut state, Kind::List, length, Items::Data)
            }
            (Primitive::View, SymbolicValue::Object(list)) => {
                // C++ has no meaning for a range that goes past the end.
                if let (Some(to), Language::Cpp) = (arguments[2].whole(), self.code.language) {
                    state = self
                        .assuming(&state, &[&state.length(*list) - to])
                        .unwrap_or(state);
                }
                return Ok(self.slices(*list, &arguments[1..], state));
            }
            (Primitive::Restore, _) => {
                first
                    .objects()
                    .into_iter()
                    .for_each(|whole| self.disturb(whole, &mut state));
                SymbolicValue::Null
            }
            (Primitive::Keep | Primitive::External, _)
                if !arguments.iter().all(|each| self.is_short(&state, each)) =>
            {
                return give_up(
                    span,
                    "a whole collection is passed to something that is not supported",
                );
            }
            (Primitive::External, _) => self.any_whole(),
            (Primitive::Random, SymbolicValue::Whole(least)) if second.whole().is_some() => {
                SymbolicValue::Whole(self.within(
                    &mut state,
                    least,
                    second.whole().unwrap_or(least),
                ))
            }
            (_, SymbolicValue::Anything) => SymbolicValue::Anything,
            _ => SymbolicValue::Data,
        };
        Ok(vec![(state, value)])
    }

    /// Arithmetic where a collection may be involved.
    fn combine(
        &mut self,
        arithmetic: Arithmetic,
        a: &SymbolicValue,
        b: &SymbolicValue,
        mut state: State,
        span: &Span,
    ) -> Followed<Results> {
        let objects = [a.objects(), b.objects()].concat();
        let is_plain =
            |value: &SymbolicValue| matches!(value, SymbolicValue::Object(_)) || value.is_small();
        let Some(&object) = objects.first().filter(|_| is_plain(a) && is_plain(b)) else {
            let steps = self.symbols.linear(&self.any_length());
            self.charge(&mut state, &steps, &Growth::one(), span);
            return Ok(vec![(state, SymbolicValue::Anything)]);
        };
        let (kind, language) = (self.objects[object].kind, self.code.language);
        let items = objects.iter().fold(Items::None, |all, &each| {
            all.or(&state.items(each).repeated())
        });
        let (length, operation) = match (arithmetic, a, b) {
            (Arithmetic::Add, SymbolicValue::Object(_), SymbolicValue::Whole(_))
                if is_pointer(language, kind) =>
            {
                let end = SymbolicValue::Whole(state.length(object));
                return Ok(self.slices(object, &[b.clone(), end], state));
            }
            (Arithmetic::Add, ..) if !kind.is_unique() => (
                &self.width(&mut state, a) + &self.width(&mut state, b),
                Operation::Concat,
            ),
            (Arithmetic::Multiply, SymbolicValue::Object(_), count)
            | (Arithmetic::Multiply, count, SymbolicValue::Object(_)) => {
                let total = count
                    .whole()
                    .and_then(|count| count.times(&state.length(object)));
                (
                    total.unwrap_or_else(|| self.any_length()),
                    Operation::Repeat,
                )
            }
            (Arithmetic::Truncate | Arithmetic::ToReal, SymbolicValue::Object(_), _) => {
                let steps = self.bulk(&state, a);
                self.charge(&mut state, &steps, &Growth::one(), span);
                self.library_if_expensive(span, &steps, "reads each digit");
                return Ok(vec![(state, SymbolicValue::Data)]);
            }
            _ if self.is_short(&state, a) && self.is_short(&state, b) => {
                return Ok(vec![(state, SymbolicValue::Data)]);
            }
            _ => {
                return give_up(
                    span,
                    "the cost of this operator on a collection is not known",
                );
            }
        };
        let steps = self.symbols.linear(&length);
        // JavaScript's engines may put off joining strings.
        let is_put_off =
            language == Language::JavaScript && kind.is_string() && operation == Operation::Concat;
        self.charge(
            &mut state,
            &steps,
            &if is_put_off {
                Growth::one()
            } else {
                steps.clone()
            },
            span,
        );
        self.library_if_expensive(span, &steps, cost(language, operation, kind).described());
        let made = self.make(&mut state, kind, length, items);
        if operation == Operation::Repeat {
            self.count_marks(&made, &SymbolicValue::Data, &mut state);
        }
        self.spell_out(&[a.clone(), b.clone()]);
        Ok(vec![(state, made)])
    }
}

impl Evaluator<'_> {
    pub fn value(&mut self, operand: &Operand, state: &mut State) -> SymbolicValue {
        match operand {
            Operand::Var(var) => state.get(*var),
            Operand::Whole(whole) => {
                super::arithmetic::checked(Some(Poly::constant((*whole).into())))
            }
            Operand::Real(real) if let Some(far) = self.as_far_item(*real, state) => far,
            Operand::Real(real) => super::arithmetic::real(*real),
            Operand::Text(text) => {
                let length = Poly::constant(text.chars().count() as i128);
                self.make(state, Kind::Text, length, Items::Data)
            }
            Operand::Null => SymbolicValue::Null,
            Operand::Routine(routine) => SymbolicValue::Routine(*routine),
        }
    }
}
