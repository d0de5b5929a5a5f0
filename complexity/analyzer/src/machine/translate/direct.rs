//! The library's operations that need only the values of their operands.

use complexity_syntax::tree::{Binary, Expr, ExprKind, Language};

use super::Translator;
use super::lookup::{LibraryCall, base_of};
use super::places::{Item, Place};
use crate::library::{Kind, Math, Operation};
use crate::machine::code::{Arithmetic, Operand, Primitive, Test};
use crate::machine::shape::Shape;

impl<'t> Translator<'t> {
    /// An operation on the values of its operands.
    pub(super) fn direct(&mut self, call: &LibraryCall<'t>) -> Operand {
        use Operation::*;
        let is_device = call.kind == Kind::Device;
        let mut values = Vec::new();
        for (at, operand) in call
            .operands
            .iter()
            .enumerate()
            .skip(usize::from(is_device))
        {
            values.push(match &operand.kind {
                _ if at == 0 && call.ends.is_some() => self.value(operand),
                // A map's keys are looked up in the map.
                _ if at == 0
                    && matches!(call.operation, Contains | Remove)
                    && self.language != Language::JavaScript
                    && let Some(view) = self
                        .library_call(self.resolved(operand))
                        .filter(|view| view.operation == Keys) =>
                {
                    self.value(view.operands[0])
                }
                ExprKind::Spread(inner) if matches!(call.operation, Print | Push | Format) => {
                    self.materialised(inner)
                }
                ExprKind::Slice(whole, range)
                    if call.operation == Print && self.language == Language::Pseudocode =>
                {
                    self.print_part(whole, range)
                }
                _ => self.materialised(operand),
            });
        }
        self.note_receiver(call.name, values.first());
        if let (true, Some(subject)) = (call.is_guess, values.first()) {
            self.suggest(subject, call.kind);
        }
        if matches!(call.operation, Print | Format) {
            for option in &call.options {
                values.push(self.value(&option.value));
            }
            values = values
                .into_iter()
                .map(|value| self.printed(value))
                .collect();
        }
        let is_spread = call
            .operands
            .iter()
            .any(|each| matches!(each.kind, ExprKind::Spread(_)));
        let (zero, is_queue) = (Operand::Whole(0), call.kind == Kind::Queue);
        match (call.operation, &values[..]) {
            (Math(math), _) => self.math(math, &values),
            (Min | Max, [first, rest @ ..]) if !call.options.is_empty() => {
                let best = self.saved(first.clone());
                for next in rest {
                    self.block(|this, kept| {
                        let is_better = this.apply(Primitive::Data, Vec::new());
                        this.jump_if(Test::IsTrue(is_better), false, kept);
                        this.set(best, next.clone());
                    });
                }
                Operand::Var(best)
            }
            (Min | Max, [first, rest @ ..]) => {
                let arithmetic = if call.operation == Min {
                    Arithmetic::Min
                } else {
                    Arithmetic::Max
                };
                rest.iter().fold(first.clone(), |best, next| {
                    self.compute(arithmetic, [&best, next])
                })
            }
            (IsEmpty, [subject]) => {
                let length = self.library(Length, [subject]);
                self.truth(|this, failed| this.jump_if(Test::Less(zero, length), true, failed))
            }
            (IsPresent | IsAbsent, [subject]) => self.truth(|this, failed| {
                this.jump_if(
                    Test::IsNull(subject.clone()),
                    call.operation == IsPresent,
                    failed,
                );
            }),
            (OrElse, [subject, default]) => {
                let result = self.saved(subject.clone());
                self.block(|this, present| {
                    this.jump_if(Test::IsNull(subject.clone()), false, present);
                    this.set(result, default.clone());
                });
                Operand::Var(result)
            }
            (ToWhole, [subject, ..]) => self.compute(Arithmetic::Truncate, [subject]),
            (ToBinary, [number, _]) => self.library(ToBinary, [number]),
            (ToReal, [Operand::Text(text)]) => Operand::Real(text.parse().unwrap_or(0.0)),
            (ToReal, [subject]) => self.compute(Arithmetic::ToReal, [subject]),
            (Step, [a, b]) if ["cmp", "compareTo", "compare"].contains(&call.name) => {
                self.library(Compare, [a, b, &zero])
            }
            (Step, [a, b]) if call.name == "equals" => self.library(Compare, [a, b]),
            (Step, [subject, room]) if call.name == "reserve" && self.frame.loop_depth > 0 => {
                // Each call may move every item.
                self.uncosted(
                    "`reserve` in a loop may move every item each time",
                    Vec::new(),
                );
                self.apply(Primitive::Data, vec![subject.clone(), room.clone()])
            }
            (Step, [subject, room]) if call.name == "reserve" => {
                self.set_aside(subject.clone(), room.clone())
            }
            (Step, _) if call.name.contains("assert") => {
                self.explained(
                    Primitive::MayEnd,
                    "this assertion may fail, which would end the loop",
                    Vec::new(),
                );
                self.apply(Primitive::Data, values)
            }
            (Step, [value]) if ["free", "delete", "drop"].contains(&call.name) => {
                self.release(value.clone())
            }
            (Step, _) => self.apply(Primitive::Data, values),
            (Random, [low, high]) if call.name != "uniform" => {
                let high = self.offset(high, -i64::from(call.name == "randrange"));
                self.apply(Primitive::Random, vec![low.clone(), high])
            }
            (Random, []) if call.name == "rand" => self.apply(
                Primitive::Random,
                vec![zero, Operand::Whole(i32::MAX.into())],
            ),
            (Random, _) => self.apply(Primitive::External, Vec::new()),
            (Begin, [subject]) => {
                self.suggest(subject, Kind::List);
                zero
            }
            (End, [subject]) => self.library(Length, [subject]),
            (Swap, [subject, i, j]) => {
                let [a, b] = [i, j].map(|index| Place::Cell(subject.clone(), index.clone()));
                self.swap(&a, &b);
                Operand::Null
            }
            (Pop, [subject]) if is_queue => self.library(PopFront, [subject]),
            (Pop, [subject, ..]) => self.library(Pop, [subject]),
            (Peek, [subject]) => self.library(if is_queue { First } else { Last }, [subject]),
            (Push, [subject, first, ..])
                if call.name.starts_with("emplace")
                    && self.shape(subject).item().kind().is_some()
                    && self.shape(first).kind().is_none() =>
            {
                self.uncosted(
                    "making a row in place has no known cost",
                    vec![subject.clone()],
                )
            }
            // Java prints an array's address, and not its items.
            (Print, _) if self.language == Language::Java => {
                values.retain(|value| !self.note_on(value).is_pointer);
                self.apply(Primitive::Library(Print), values)
            }
            (Print, [text, ..])
                if call.name.starts_with("write")
                    && self.shape(text).kind() == Some(Kind::Builder) =>
            {
                let more = self.apply(Primitive::Library(Format), values[1..].to_vec());
                self.library(Extend, [text, &more])
            }
            (Format, [Operand::Text(format), rest @ ..])
                if self.language == Language::Python
                    && format.matches('{').count() > rest.len()
                    && rest.iter().any(|each| self.shape(each).kind().is_some()) =>
            {
                self.stop("a format that uses one argument twice is not supported")
            }
            (Of(_), _) if call.name.starts_with("make_") => {
                let parts = values
                    .iter()
                    .map(|part| self.copy_of(part.clone().into()))
                    .collect();
                self.packed(Item::Several(parts))
            }
            (Of(kind), [array]) if self.note_on(array).is_pointer => match call.name {
                "asList" => array.clone(),
                _ => self.library(Collect(kind), [array]),
            },
            (RemoveAt, [subject, item])
                if self.language != Language::Python && self.is_boxed(call.operands[1], item) =>
            {
                self.library(Remove, [subject, item])
            }
            (RemoveAt | RemoveRange, [subject, from, count @ ..])
                if self.language == Language::Cpp
                    && self.shape(subject).kind() == Some(Kind::Builder)
                    && base_of(call.operands[1]).is_none_or(|(_, is_iterator)| !is_iterator) =>
            {
                let count = count
                    .first()
                    .cloned()
                    .unwrap_or_else(|| self.library(Length, [subject]));
                self.library(Splice, [subject, from, &count])
            }
            (RemoveRange, [subject, from, to]) => {
                let count = self.compute(Arithmetic::Subtract, [to, from]);
                self.library(Splice, [subject, from, &count])
            }
            (Remove, [subject, key, _]) => self.library(Remove, [subject, key]),
            (SetIfAbsent, [subject, key]) => {
                self.library(SetIfAbsent, [subject, key, &Operand::Null])
            }
            (SetIfAbsent, [subject, key, function @ Operand::Routine(_)]) => {
                self.apply(Primitive::Callback, vec![function.clone(), Operand::Null]);
                let value = self.invoke(function.clone(), vec![key.clone()]);
                self.library(SetIfAbsent, [subject, key, &value])
            }
            (
                Contains | IndexOf | LastIndexOf | HasAffix | Split | Trim | Recase | Rearrange
                | Heapify,
                [subject, rest @ ..],
            ) if call.ends.is_none() && !is_primitive(call.operation, values.len()) => {
                // A source of random numbers, or the letters to strip, change no cost.
                if !matches!(call.operation, Rearrange | Trim | Recase) {
                    self.unfollowed("what the further arguments do to this call is not known");
                }
                let kept = rest
                    .iter()
                    .take(usize::from(is_primitive(call.operation, 2)));
                self.apply(
                    Primitive::Library(call.operation),
                    [subject].into_iter().chain(kept).cloned().collect(),
                )
            }
            (Fill, [subject, from, to, item]) => {
                let count = self.compute(Arithmetic::Subtract, [to, from]);
                self.count_to(count, &mut |this, index| {
                    let index = this.packed(index);
                    let index = this.compute(Arithmetic::Add, [from, &index]);
                    this.library(Set, [subject, &index, item]);
                });
                Operand::Null
            }
            (Merge, [map, key, value, function]) if self.shape(value).kind().is_none() => {
                if let Operand::Routine(_) = function {
                    self.apply(Primitive::Callback, vec![function.clone(), Operand::Null]);
                }
                let old = self.library(Get, [map, key, &zero]);
                let new = self.apply(Primitive::Data, vec![old, value.clone()]);
                self.library(Set, [map, key, &new])
            }
            (Push, [subject, more]) if is_spread => self.library(Extend, [subject, more]),
            (Push, [subject, _, _, ..]) if self.language == Language::Cpp => {
                let item = self.apply(Primitive::Tuple, values[1..].to_vec());
                self.library(Push, [subject, &item])
            }
            (Push, [subject, items @ ..]) => items.iter().fold(Operand::Null, |_, item| {
                let item = match self.language {
                    Language::Cpp => self.copy_of(item.clone().into()),
                    _ => Item::One(item.clone()),
                };
                let item = self.packed(item);
                self.library(Push, [subject, &item])
            }),
            (Splice, [subject, at, Operand::Whole(1)]) => self.library(RemoveAt, [subject, at]),
            (Splice, [subject, at, Operand::Whole(0), item]) => {
                self.library(InsertAt, [subject, at, item])
            }
            (Splice, [subject, at]) => {
                let all = self.library(Length, [subject]);
                self.library(Splice, [subject, at, &all])
            }
            (Splice, [_, _, _, ..]) => self.apply(Primitive::Library(Splice), values),
            (Slice | Substring, [subject, ends @ ..]) if ends.len() <= 2 => {
                let from = ends.first().unwrap_or(&zero);
                let to = match ends.get(1) {
                    Some(count) if call.operation == Substring => {
                        self.compute(Arithmetic::Add, [from, count])
                    }
                    Some(to) => to.clone(),
                    None => self.library(Length, [subject]),
                };
                self.library(Slice, [subject, from, &to])
            }
            (CopyOf, [subject, length]) => {
                let copy = self.apply(Primitive::Make, vec![length.clone(), zero]);
                self.apply(Primitive::Restore, vec![copy.clone(), subject.clone()]);
                copy
            }
            (Concat, [only]) => self.library(Copy, [only]),
            (Concat, [first, rest @ ..]) => rest.iter().fold(first.clone(), |all, next| {
                self.compute(Arithmetic::Add, [&all, next])
            }),
            (Set | InsertAt, [subject, key, item])
                if call.kind.is_string() || self.language == Language::JavaScript =>
            {
                self.library(call.operation, [subject, key, item]);
                subject.clone()
            }
            (Repeat, [subject, count]) => self.compute(Arithmetic::Multiply, [subject, count]),
            (JoinWith, [separator, pieces]) => self.library(Join, [pieces, separator]),
            (Compare, [a, b, ..]) if call.name.starts_with("assert") => {
                self.explained(
                    Primitive::MayEnd,
                    "this assertion may fail, which would end the loop",
                    Vec::new(),
                );
                self.library(Compare, [a, b])
            }
            (Compare, [a, b]) if call.name.contains("cmp") || call.name.starts_with("compare") => {
                self.library(Compare, [a, b, &zero])
            }
            (Collect(kind), [subject, ..]) if call.name == "toArray" => {
                self.library(Collect(kind), [subject])
            }
            (operation, _) if is_primitive(operation, values.len()) => {
                let subject = values.first().cloned().unwrap_or(Operand::Null);
                self.on_part(call, &subject, |this, part| {
                    values
                        .first_mut()
                        .into_iter()
                        .for_each(|subject| *subject = part.clone());
                    this.apply(Primitive::Library(operation), values)
                })
            }
            _ => self.uncosted(&format!("the cost of `{}` is not known", call.name), values),
        }
    }

    pub(super) fn math(&mut self, math: Math, values: &[Operand]) -> Operand {
        let value = self.function_of_numbers(math, values);
        // Outside Python these give floating-point numbers, so a quotient of one is not rounded.
        let is_real = matches!(math, Math::Pow | Math::Floor | Math::Ceil)
            && matches!(
                self.language,
                Language::CFamily | Language::Cpp | Language::Java
            );
        if let (true, Some(var)) = (is_real, value.var()) {
            self.code.variables[var].declared = Shape::Real;
        }
        value
    }

    /// Whether Java's `remove` would take this for an item, and not for an index.
    fn is_boxed(&self, argument: &'t Expr, value: &Operand) -> bool {
        let note = self.note_on(value);
        match &argument.kind {
            ExprKind::Cast(ty, _) | ExprKind::New(ty, _) => {
                ty.head().starts_with(char::is_uppercase)
            }
            _ => {
                note.is_boxed
                    || note.is_foreign
                    || note.class.is_some()
                    || self.shape(value).kind().is_some()
                    || self
                        .library_call(argument)
                        .is_some_and(|call| call.name == "valueOf")
            }
        }
    }

    /// An object with a `toString` is printed as what that gives.
    fn printed(&mut self, value: Operand) -> Operand {
        let methods = self
            .note_on(&value)
            .class
            .map(|class| self.methods_named(Some(class), "toString"));
        match methods.filter(|methods| !methods.is_empty()) {
            Some(methods) => self.call_one_of(&methods, Some(value), &[]),
            None => value,
        }
    }

    fn function_of_numbers(&mut self, math: Math, values: &[Operand]) -> Operand {
        use Arithmetic::*;
        let real = |base| Operand::Real(base);
        match (math, values) {
            (Math::Abs, [x]) => self.compute(Abs, [x]),
            (Math::Sqrt, [x]) => self.compute(Sqrt, [x]),
            (Math::Cbrt, [x]) => {
                let third = self.compute(Divide, [&real(1.0), &real(3.0)]);
                self.compute(Power, [x, &third])
            }
            (Math::ModularPow | Math::Gcd | Math::Factorial, _) => {
                self.apply(Primitive::Library(Operation::Math(math)), values.to_vec())
            }

            (Math::Floor, [x]) => self.compute(Floor, [x]),
            (Math::Ceil, [x]) => self.compute(Ceil, [x]),
            (Math::Log, [x]) => self.compute(Log, [x, &real(std::f64::consts::E)]),
            (Math::Log, [x, base @ Operand::Whole(2..)]) => self.compute(Log, [x, base]),
            (Math::Log, [_, _]) => self.unfollowed("the base of this logarithm is not fixed"),
            (Math::Log2, [x]) => self.compute(Log, [x, &real(2.0)]),
            (Math::Log10, [x]) => self.compute(Log, [x, &real(10.0)]),
            (Math::WholeSqrt | Math::WholeLog2, [_]) => {
                let real = self.math(
                    if math == Math::WholeSqrt {
                        Math::Sqrt
                    } else {
                        Math::Log2
                    },
                    values,
                );
                self.compute(Floor, [&real])
            }
            (Math::Pow, [x, y]) => self.operate(Binary::Power, x, y),
            (Math::FloorDiv, [x, y]) => self.compute(FloorDivide, [x, y]),
            (Math::CeilDiv, [x, y]) => {
                let exact = self.compute(Divide, [x, y]);
                self.compute(Ceil, [&exact])
            }
            (Math::DivMod, [x, y]) => {
                let parts = [FloorDivide, FloorRemainder].map(|part| self.compute(part, [x, y]));
                self.apply(Primitive::Tuple, parts.into())
            }
            (Math::FloorMod, [x, y]) => self.compute(FloorRemainder, [x, y]),
            (Math::AbsDiff, [x, y]) => {
                let difference = self.compute(Subtract, [x, y]);
                self.compute(Abs, [&difference])
            }
            (Math::Midpoint, [x, y]) => {
                let sum = self.compute(Add, [x, y]);
                self.compute(Quotient, [&sum, &Operand::Whole(2)])
            }
            (Math::SaturatingSub, [x, y]) => {
                let difference = self.compute(Subtract, [x, y]);
                self.compute(Max, [&difference, &Operand::Whole(0)])
            }
            _ => self.stop("the cost of this function of numbers is not known"),
        }
    }
}

/// Whether this is a primitive of the code, with this many operands.
fn is_primitive(operation: Operation, operands: usize) -> bool {
    use Operation::*;
    match operation {
        Of(_) | Print | Format => true,
        Length | First | Last | PopFront | Clear | Reverse | HeapPop | Heapify | Copy | Recase
        | Trim | Scan | ToText | ToBinary | Collect(_) | Measure | Rearrange => operands == 1,
        PushFront | RemoveAt | Extend | Fill | HeapPush | Contains | IndexOf | LastIndexOf
        | CountOf | BinarySearch | LowerBound | UpperBound | Neighbor | Compare | HasAffix
        | Entry | Remove | Overwrite | Catenate => operands == 2,
        Set | InsertAt | SetIfAbsent | Replace | Refill => operands == 3,
        Get | Resize => (2..=3).contains(&operands),
        Join | Split => (1..=2).contains(&operands),
        _ => false,
    }
}
