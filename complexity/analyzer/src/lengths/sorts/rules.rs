//! What each step says of the sorts of its operands and of its result.

use complexity_syntax::tree::Language;

use super::{Child, Evidence, Sorts};
use crate::inline::Flat;
use crate::library::{Kind, Operation, on_kind};
use crate::machine::code::{Action, Arithmetic, Operand, Primitive, Step, Var};

impl Sorts {
    pub(super) fn step(&mut self, step: &Step, flat: &Flat) {
        let (result, primitive, operands) = match &step.action {
            Action::Set(var, value) => return self.hold(*var, value),
            Action::Apply(result, primitive, operands) => (*result, *primitive, &operands[..]),
            _ => return,
        };
        let first = operands.first().unwrap_or(&Operand::Null);
        match primitive {
            Primitive::Append => {
                self.hold(result, first);
                self.combine(result, Arithmetic::Add, first, &operands[1]);
            }
            Primitive::Number(
                arithmetic @ (Arithmetic::Add | Arithmetic::Multiply | Arithmetic::Or),
            ) => {
                self.combine(result, arithmetic, first, &operands[1]);
            }
            Primitive::Number(Arithmetic::FloorRemainder)
                if self.kind(first) == Some(Kind::Text) =>
            {
                self.make(result, Kind::Text);
            }
            Primitive::Number(Arithmetic::Min | Arithmetic::Max) => {
                for each in operands.iter().filter_map(Operand::var) {
                    if self.kind_of(each).is_some() {
                        self.unite(result, each);
                    }
                }
            }
            Primitive::Number(_) | Primitive::Random => self.get_mut(result).has_number = true,
            Primitive::Library(operation) => {
                self.get_mut(result).is_literal |=
                    matches!(operation, Operation::Of(_)) && !flat.locals[result].is_filled;
                self.operation(result, operation, operands);
            }
            Primitive::Make | Primitive::Reserve => {
                self.make(
                    result,
                    flat.locals[result].shape.kind().unwrap_or(Kind::List),
                );
                let item = self.child_of(result, Child::Item);
                match operands.get(1) {
                    Some(value) => self.hold(item, value),
                    None => self.get_mut(result).is_stray = true,
                }
            }
            Primitive::Tuple => {
                self.make(result, Kind::List);
                self.get_mut(result).is_tuple = true;
                for (index, value) in (0..).zip(operands) {
                    let part = self.child_of(result, Child::Part(index));
                    self.hold(part, value);
                }
            }
            Primitive::Part => {
                if let [Operand::Var(whole), Operand::Whole(index)] = *operands {
                    let part = self.child_of(whole, Child::Part(index));
                    self.unite(result, part);
                }
            }
            Primitive::Items => match self.used(first) {
                Some(kind)
                    if kind.is_map()
                        && matches!(self.language, Language::Python | Language::Pseudocode) =>
                {
                    self.operation(result, Operation::Keys, operands);
                }
                Some(kind) if kind.is_map() => self.operation(result, Operation::Entries, operands),
                _ if self.is_walked_live(first) && !self.is_guess(first) => {
                    self.hold(result, first)
                }
                // A guess may yet turn out to be a map.
                _ => self.derive(result, first),
            },
            Primitive::Item => self.operation(result, Operation::First, operands),
            Primitive::View => self.operation(result, Operation::Slice, operands),
            Primitive::Restore => first
                .var()
                .into_iter()
                .for_each(|whole| self.share_items(whole, &operands[1])),
            Primitive::New => self.get_mut(result).is_record = true,
            Primitive::Load(field) | Primitive::Store(field) => {
                // JavaScript's objects are maps too.
                if let Some(map) = first
                    .var()
                    .filter(|_| self.kind(first).is_some_and(Kind::is_map))
                {
                    let item = self.child_of(map, Child::Item);
                    self.hold(item, operands.get(1).unwrap_or(&Operand::Var(result)));
                }
                if !self.fields.contains_key(&field) {
                    let sort = self.add();
                    self.sorts[sort].is_stray = true;
                    self.fields.insert(field, sort);
                }
                self.hold(
                    self.fields[&field],
                    operands.get(1).unwrap_or(&Operand::Var(result)),
                );
            }
            _ => self.get_mut(result).is_stray = true,
        }
    }

    /// The kind of something that is used as a collection: a list, if nothing says otherwise.
    fn used(&mut self, subject: &Operand) -> Option<Kind> {
        if let Operand::Var(var) = *subject {
            self.learn(var, Some((Evidence::Use, Kind::List)));
        }
        self.kind(subject)
    }

    /// `result` is a new collection of the kind of `source`, with some of its items.
    fn derive(&mut self, result: Var, source: &Operand) {
        self.learn(result, self.evidence(source));
        self.get_mut(result).is_tuple |= self.is_tuple(source);
        self.share_items(result, source);
    }

    fn combine(&mut self, result: Var, arithmetic: Arithmetic, a: &Operand, b: &Operand) {
        let is_string = |operand: &&Operand| self.kind(operand).is_some_and(Kind::is_string);
        let strings = [a, b]
            .into_iter()
            .filter(is_string)
            .filter_map(|each| self.evidence(each));
        if let Some(string) = strings.max() {
            return self.learn(result, Some(string));
        }
        let Some(model) = [b, a]
            .into_iter()
            .max_by_key(|each| self.evidence(each).map(|found| found.0))
        else {
            return;
        };
        match self.kind(model) {
            None => self.get_mut(result).has_number |= self.is_number(a) && self.is_number(b),
            Some(_) if self.language == Language::Java => self.make(result, Kind::Text),
            Some(kind) => {
                self.derive(result, model);
                let joins = arithmetic != Arithmetic::Multiply && !self.is_offset(a, b);
                for side in [a, b].into_iter().filter(|_| joins) {
                    if let (Operand::Var(var), false) = (side, self.is_number(side)) {
                        self.learn(*var, Some((Evidence::Use, kind)));
                        self.share_items(result, side);
                    }
                }
            }
        }
    }

    fn operation(&mut self, result: Var, operation: Operation, operands: &[Operand]) {
        use Operation::*;
        let subject = operands.first().unwrap_or(&Operand::Null);
        let string = if self.language == Language::Rust {
            Kind::Builder
        } else {
            Kind::Text
        };
        match operation {
            Of(kind) => {
                self.make(result, kind);
                for value in operands {
                    let item = self.child_of(result, Child::Item);
                    self.hold(item, value);
                }
                return;
            }
            Format | ToText | ToBinary => return self.make(result, string),
            Print | Compare | Math(_) | SizeOf => return self.get_mut(result).has_number = true,
            // Rust clones numbers too, and Python asks about single letters.
            Scan | Recase if self.kind(subject).is_none() => return,
            Copy if self.kind(subject).is_none() && self.language == Language::Rust => return,
            _ => {}
        }
        let kind = self.used(subject).unwrap_or(Kind::List);
        let owner = subject.var().unwrap_or(result);
        let item = |this: &mut Self| match (subject, operands.get(1)) {
            (Operand::Var(_), Some(&Operand::Whole(index @ 0..)))
                if operation == Get && this.is_tuple(subject) =>
            {
                this.child_of(owner, Child::Part(index))
            }
            (Operand::Var(_), _) => this.child_of(owner, Child::Item),
            _ => result,
        };
        match on_kind(operation, kind) {
            Get | First | Last | Pop | PopFront | HeapPop | RemoveAt | SetIfAbsent | Entry => {
                let item = item(self);
                self.unite(result, item);
                operands
                    .get(2)
                    .into_iter()
                    .for_each(|default| self.hold(item, default));
                if subject.var().is_none() && self.language == Language::Python {
                    self.make(result, Kind::Text);
                }
            }
            Remove if kind.is_map() => {
                let item = item(self);
                self.unite(result, item);
            }
            Set | InsertAt | Push | PushFront | HeapPush | Fill | Resize | Refill | Splice => {
                let skipped = match operation {
                    Push | PushFront | HeapPush | Fill => 1,
                    Splice => 3,
                    _ => 2,
                };
                // A string takes the letters of another, and a map the value of a pair.
                for value in operands.iter().skip(skipped).filter(|_| !kind.is_string()) {
                    let item = item(self);
                    match value.var().filter(|_| operation == Push && kind.is_map()) {
                        Some(pair) => {
                            let part = self.child_of(pair, Child::Part(1));
                            self.unite(item, part);
                        }
                        None => self.hold(item, value),
                    }
                }
                match operation {
                    Fill => self.hold(result, subject),
                    Splice => self.derive(result, subject),
                    _ => {}
                }
            }
            Extend => {
                if !kind.is_string() {
                    self.used(&operands[1]);
                    self.share_items(owner, &operands[1]);
                }
                self.hold(result, subject);
            }
            Reverse | Sort => self.hold(result, subject),
            Copy | Slice | Recase | Trim | Replace => self.derive(result, subject),
            Collect(made) => {
                self.make(result, made);
                if kind.is_map() != made.is_map() {
                    self.get_mut(result).is_stray = true;
                } else if !made.is_string() {
                    self.share_items(result, subject);
                }
            }
            Keys | Values | Entries => {
                self.make(result, Kind::Linked);
                let each = self.child_of(result, Child::Item);
                let value = match operation {
                    Entries => self.child_of(each, Child::Part(1)),
                    _ => each,
                };
                if operation == Keys && kind.is_map() {
                    self.get_mut(each).is_stray = true;
                } else {
                    let item = item(self);
                    self.unite(value, item);
                }
            }
            Split => {
                self.make(result, Kind::List);
                let word = self.child_of(result, Child::Item);
                self.make(word, Kind::Text);
            }
            Join => self.make(result, string),
            LowerBound | UpperBound | Neighbor | IndexOf if kind.is_unique() => {
                self.get_mut(result).is_stray = true;
            }
            _ => self.get_mut(result).has_number = true,
        }
    }
}
