//! New collections: literals, arrays, slices and the library's constructors.

use complexity_syntax::tree::{Argument, Binary, Expr, ExprKind, Language, Range, Type};

use super::Translator;
use super::lookup::base_of;
use super::places::{Item, has_spread};
use crate::library::{self, Kind, Operation};
use crate::machine::code::{Arithmetic, Operand, Primitive};
use crate::machine::shape::Shape;
use crate::program::is_size_name;

impl<'t> Translator<'t> {
    /// Pseudocode's `print A[1..n]`, which prints each item from one index to the other.
    pub(super) fn print_part(&mut self, whole: &'t Expr, range: &'t Range) -> Operand {
        let (Some(from), Some(to), None) = (&range.start, &range.end, &range.step) else {
            return self.slice(whole, range);
        };
        let [whole, from, to] = [whole, from, to].map(|part| self.value(part));
        let gap = self.compute(Arithmetic::Subtract, [&to, &from]);
        let count = self.offset(&gap, range.includes_end.into());
        self.count_to(count, &mut |this, place| {
            let place = this.packed(place);
            let index = this.compute(Arithmetic::Add, [&from, &place]);
            let item = this.library(Operation::Get, [&whole, &index]);
            this.library(Operation::Print, [&item]);
        });
        Operand::Null
    }

    pub(super) fn slice(&mut self, whole: &'t Expr, range: &'t Range) -> Operand {
        let whole = self.materialised(whole);
        let [from, to, step] =
            [&range.start, &range.end, &range.step].map(|end| end.as_ref().map(|e| self.value(e)));
        let is_all = from.is_none() && to.is_none();
        let from = from.unwrap_or(Operand::Whole(0));
        let to = match to {
            Some(to) if range.includes_end => self.offset(&to, 1),
            Some(to) => to,
            None => self.library(Operation::Length, [&whole]),
        };
        match step {
            None | Some(Operand::Whole(1)) if self.language == Language::Python => {
                self.library(Operation::Slice, [&whole, &from, &to])
            }
            None | Some(Operand::Whole(1)) => {
                if self.language == Language::Pseudocode {
                    self.unfollowed("a part of an array as a value is not supported");
                }
                self.apply(Primitive::View, vec![whole, from, to])
            }
            Some(Operand::Whole(-1)) if is_all => {
                let copy = self.library(Operation::Slice, [&whole, &from, &to]);
                self.library(Operation::Reverse, [&copy]);
                copy
            }
            Some(Operand::Whole(step)) if step > 0 || is_all && step < 0 => {
                self.unfollowed("a slice with a step is not supported");
                let part = self.apply(Primitive::View, vec![whole.clone(), from, to]);
                let length = self.library(Operation::Length, [&part]);
                let rounded_up = self.offset(&length, step.saturating_abs() - 1);
                let count = self.compute(
                    Arithmetic::FloorDivide,
                    [&rounded_up, &Operand::Whole(step.saturating_abs())],
                );
                self.library(Operation::Slice, [&whole, &Operand::Whole(0), &count])
            }
            Some(_) => {
                let end = self.unfollowed("how long a slice with this step is depends on the data");
                self.library(Operation::Slice, [&whole, &Operand::Whole(0), &end])
            }
        }
    }

    /// A new collection, for the loop that comes next to fill.
    pub(super) fn new_to_fill(&mut self, kind: Kind) -> Operand {
        let made = self.library(Operation::Of(kind), []);
        made.var()
            .inspect(|&var| self.code.variables[var].is_filled = true);
        made
    }

    pub(super) fn literal(&mut self, kind: Kind, items: &'t [Expr]) -> Operand {
        if !has_spread(items) && !kind.is_map() {
            let mut value = |item| {
                let value = self.value(item);
                self.owned(item, value, self.language == Language::Cpp)
            };
            let items = items.iter().map(&mut value).collect();
            return self.apply(Primitive::Library(Operation::Of(kind)), items);
        }
        let made = self.library(Operation::Of(kind), []);
        for item in items {
            if let ExprKind::Spread(inner) = &item.kind {
                let more = self.materialised(inner);
                // This shows that it is a collection, which `Extend` alone does not.
                self.library(Operation::Length, [&more]);
                self.at(&item.span, |this| {
                    this.library(Operation::Extend, [&made, &more])
                });
            } else {
                let item = if kind.is_map() {
                    self.unpacked(item)
                } else {
                    self.value(item).into()
                };
                self.add_to(&made, kind, item);
            }
        }
        made
    }

    pub(super) fn add_to(&mut self, collection: &Operand, kind: Kind, item: Item) {
        match item {
            Item::Several(pair) if kind.is_map() && pair.len() == 2 => {
                let (key, value) = (self.packed(pair[0].clone()), self.packed(pair[1].clone()));
                self.library(Operation::Set, [collection, &key, &value]);
            }
            item => {
                let item = self.packed(item);
                self.library(
                    if kind.is_string() {
                        Operation::Extend
                    } else {
                        Operation::Push
                    },
                    [collection, &item],
                );
            }
        }
    }

    pub(super) fn new_array(
        &mut self,
        item: Option<&Type>,
        lengths: &'t [Expr],
        fill: Option<&'t Expr>,
    ) -> Operand {
        let lengths = self.values(lengths);
        let is_cpp = self.language == Language::Cpp;
        let class = item
            .filter(|ty| is_cpp && !matches!(ty, Type::Pointer(_)))
            .and_then(|ty| self.class_in(ty));
        if class.is_some_and(|class| {
            self.has_collection_field(class) || !self.methods_of(class, None).is_empty()
        }) {
            self.uncosted(
                "this runs a constructor for each item, which is not supported",
                Vec::new(),
            );
        }
        let kind = item
            .filter(|ty| !is_cpp || matches!(ty, Type::Named { .. }))
            .and_then(|ty| Shape::declared(self.language, ty).kind());
        // C leaves the items as they were, unless it is given a value for them.
        let is_cleared = fill.is_some()
            || kind.is_some()
            || !self.may_be_cpp()
            || !is_cpp && self.text[self.span.clone()].starts_with("new");
        let mut made = match (fill, kind) {
            (Some(fill), _) => self.value(fill),
            (None, Some(kind)) if is_cpp => self.library(Operation::Of(kind), []),
            (None, Some(_)) => Operand::Null,
            (None, None) => Operand::Whole(0),
        };
        let primitive = if is_cleared {
            Primitive::Make
        } else {
            Primitive::Reserve
        };
        for (level, length) in lengths.into_iter().rev().enumerate() {
            made = self.apply(primitive, vec![length, made]);
            if let (0, true, Some(var)) = (
                level,
                is_cpp && item.is_some_and(|ty| ty.head() == "char"),
                made.var(),
            ) {
                self.code.variables[var].declared = Shape::of_kind(Kind::Text);
            }
        }
        made
    }

    pub(super) fn new_object(&mut self, ty: &Type, arguments: &'t [Argument]) -> Operand {
        let Type::Named { name, .. } = ty else {
            return self.stop("making this is not supported");
        };
        if let Some(class) = self.class_named(name) {
            return self.construct(class, arguments);
        }
        let shape = Shape::declared(self.language, ty);
        let Some(kind) = shape.kind() else {
            return match (&shape, arguments, library::kind_named(self.language, name)) {
                (Shape::Whole | Shape::Real, [only], _) => {
                    let value = self.value(&only.value);
                    self.converted(value, &shape)
                }
                (_, _, Some(_)) => self.apply(Primitive::Data, Vec::new()),
                _ if !self.routines_named(name).is_empty() => {
                    self.call_one_of(&self.routines_named(name), None, arguments)
                }
                // A template's parameter stands for the type of one item.
                (_, [] | [_], _) if name.len() == 1 && self.language == Language::Cpp => {
                    let values = arguments
                        .iter()
                        .map(|each| self.value(&each.value))
                        .collect();
                    self.apply(Primitive::Data, values)
                }
                _ => self.external_call(name, arguments),
            };
        };
        let is_order = |expr: &&'t Expr| {
            matches!(expr.kind, ExprKind::Closure(_))
                || kind == Kind::Heap && matches!(expr.kind, ExprKind::Map(_))
                || matches!(&expr.kind, ExprKind::Name(name) if self.find(name).is_none() && !self.routines_named(name).is_empty())
                || self
                    .variable_of(expr)
                    .is_some_and(|var| self.note(var).is_function || self.note(var).is_foreign)
                || (kind == Kind::Heap || kind.is_tree())
                    && self
                        .library_call(expr)
                        .is_some_and(|call| call.operation == Operation::Step)
        };
        let (orders, mut given): (Vec<_>, Vec<_>) = arguments
            .iter()
            .map(|argument| &argument.value)
            .partition(is_order);
        orders
            .into_iter()
            .for_each(|order| self.hand_over(order, &Operand::Null));
        let is_range = given
            .first()
            .and_then(|first| base_of(first))
            .is_some_and(|(base, is_iterator)| is_iterator || self.shape_of(base).kind().is_some());
        let made = match if is_range {
            self.join_ends(&mut given)
        } else {
            None
        } {
            Some(ends) => {
                let whole = self.value(given[0]);
                let [from, to] = ends.map(|end| self.offset_of(end));
                let part = self.apply(Primitive::View, vec![whole, from, to]);
                self.library(Operation::Collect(kind), [&part])
            }
            None => self.new_collection(name, &shape, &given),
        };
        self.typed(made, shape)
    }

    /// In C++ and JavaScript a number is a length. In Java it is only room.
    fn new_collection(&mut self, name: &str, shape: &Shape, given: &[&'t Expr]) -> Operand {
        let kind = shape.kind().unwrap_or(Kind::List);
        let is_java = self.language == Language::Java
            || name.starts_with(char::is_uppercase) && self.language == Language::CFamily;
        let has_length = !is_java
            && self.language != Language::Python
            && matches!(
                kind,
                Kind::List | Kind::Builder | Kind::Deque | Kind::Linked
            );
        let is_count = |expr: &'t Expr| match &expr.kind {
            ExprKind::Name(name) if is_size_name(name) => true,
            ExprKind::Whole(_) | ExprKind::Binary(..) => {
                !kind.is_string()
                    || kind == Kind::Builder
                        && !matches!(expr.kind, ExprKind::Binary(Binary::Add, ..))
            }
            ExprKind::Member(_, name) if name == "length" => true,
            _ => {
                self.shape_of(expr) == Shape::Whole
                    || self
                        .library_call(expr)
                        .is_some_and(|call| call.operation == Operation::Length)
            }
        };
        let is_room = !has_length && given.first().is_some_and(|first| is_count(first));
        let values: Vec<_> = given.iter().map(|expr| self.materialised(expr)).collect();
        match &values[..] {
            [] => self.library(Operation::Of(kind), []),
            [count, ..] if is_room => {
                if !kind.is_unique() {
                    self.apply(Primitive::Make, vec![count.clone(), Operand::Whole(0)]);
                }
                self.library(Operation::Of(kind), [])
            }
            [only] if self.shape(only).kind().is_some() || !has_length => {
                self.library(Operation::Collect(kind), [only])
            }
            [_, _, ..] if self.language == Language::JavaScript => {
                self.apply(Primitive::Library(Operation::Of(kind)), values)
            }
            [length, rest @ ..]
                if has_length && rest.len() <= 1 && self.shape(length).kind().is_none() =>
            {
                let item = match (rest.first(), shape.item().kind()) {
                    (Some(item), _) => item.clone(),
                    (None, Some(inner)) => self.library(Operation::Of(inner), []),
                    (None, None) => Operand::Whole(0),
                };
                let list = self.apply(Primitive::Make, vec![length.clone(), item]);
                if kind == Kind::List {
                    list
                } else {
                    self.library(Operation::Collect(kind), [&list])
                }
            }
            [whole, ..] if kind.is_string() => {
                let end = self.unfollowed("how much of it this takes is not known");
                let length = self.library(Operation::Length, [whole]);
                let end = self.compute(Arithmetic::Min, [&end, &length]);
                let part = self.apply(Primitive::View, vec![whole.clone(), Operand::Whole(0), end]);
                self.library(Operation::Collect(kind), [&part])
            }
            _ => self.uncosted(
                &format!("this way to make a `{name}` is not supported"),
                Vec::new(),
            ),
        }
    }

    /// JavaScript's `Array.from({ length: n }, make)`.
    pub(super) fn array_of_length(
        &mut self,
        entries: &'t [(Expr, Expr)],
        make: Option<&'t Expr>,
    ) -> Operand {
        let [(_, length)] = entries else {
            return self.stop("this use of `from` is not supported");
        };
        let length = self.value(length);
        let made = self.new_to_fill(Kind::List);
        self.count_to(length, &mut |this, index| {
            let item = make.map(|make| this.called_back(make, vec![Operand::Null.into(), index]));
            this.add_to(&made, Kind::List, item.unwrap_or(Operand::Null).into());
        });
        made
    }

    /// A number of bytes as a number of items.
    pub(super) fn items_in(&mut self, bytes: &'t Expr, counts_rows: bool) -> Operand {
        match &bytes.kind {
            ExprKind::Binary(Binary::Multiply, a, b) => {
                let (a, b) = (self.items_in(a, counts_rows), self.items_in(b, counts_rows));
                self.compute(Arithmetic::Multiply, [&a, &b])
            }
            _ => match self
                .library_call(bytes)
                .filter(|call| call.name == "sizeof")
            {
                Some(call) => match call.operands[..] {
                    [
                        array @ Expr {
                            kind: ExprKind::Name(name),
                            ..
                        },
                    ] if self.find(name).is_some() || counts_rows => {
                        let array = self.value(array);
                        match self.shape(&array) {
                            Shape::Whole | Shape::Real => Operand::Whole(1),
                            Shape::Collection(_, row) if row.kind().is_some() && !counts_rows => {
                                self.library(Operation::SizeOf, [&array])
                            }
                            _ => self.library(Operation::Length, [&array]),
                        }
                    }
                    _ => Operand::Whole(1),
                },
                None => self.value(bytes),
            },
        }
    }

    pub(super) fn allocation(&mut self, operation: Operation, sizes: &[&'t Expr]) -> Operand {
        let factors: Vec<_> = sizes
            .iter()
            .map(|size| self.items_in(size, false))
            .collect();
        let length = factors
            .into_iter()
            .reduce(|a, b| self.compute(Arithmetic::Multiply, [&a, &b]))
            .unwrap_or(Operand::Whole(0));
        let is_cleared = operation == Operation::AllocateZeroed;
        let primitive = if is_cleared {
            Primitive::Make
        } else {
            Primitive::Reserve
        };
        self.apply(primitive, vec![length, Operand::Whole(0)])
    }

    /// `memset`, `memcpy` and `System.arraycopy`, as the loops that they are.
    pub(super) fn block_of_memory(
        &mut self,
        name: &str,
        subject: &'t Expr,
        rest: &[&'t Expr],
    ) -> Operand {
        let zero = Operand::Whole(0);
        let subject = self.value(subject);
        let (source, from, target, to, count) = match *rest {
            [source, bytes] => (
                self.value(source),
                zero.clone(),
                subject,
                zero,
                self.items_in(bytes, false),
            ),
            [from, target, to, count] => (
                subject,
                self.value(from),
                self.value(target),
                self.value(to),
                self.value(count),
            ),
            _ => return self.stop(format!("this use of `{name}` is not supported")),
        };
        if name == "memset" && self.shape(&target).item().kind().is_some() {
            self.unfollowed("`memset` on rows of a table is not supported");
        }
        self.count_to(count, &mut |this, index| {
            let index = this.packed(index);
            let [from, to] =
                [&from, &to].map(|start| this.compute(Arithmetic::Add, [start, &index]));
            let item = match name {
                "memset" => source.clone(),
                _ => this.library(Operation::Get, [&source, &from]),
            };
            this.library(Operation::Set, [&target, &to, &item]);
        });
        Operand::Null
    }
}
