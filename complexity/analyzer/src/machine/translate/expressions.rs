//! Expressions, apart from calls and tests.

use complexity_syntax::tree::{Binary, Collection, Expr, ExprKind, Language, Range, Type, Unary};

use super::Translator;
use super::conditions::is_comparison;
use super::places::{Item, has_spread};
use crate::library::{self, Kind, Operation};
use crate::machine::code::{Arithmetic, Operand, Primitive, Test};
use crate::machine::shape::Shape;

impl<'t> Translator<'t> {
    pub(super) fn value(&mut self, expr: &'t Expr) -> Operand {
        self.value_as(expr, None)
    }

    /// `wanted` is the kind of collection that the context asks for, if any.
    pub(super) fn value_as(&mut self, expr: &'t Expr, wanted: Option<Kind>) -> Operand {
        self.at(&expr.span, |this| this.evaluate(expr, wanted))
    }

    fn evaluate(&mut self, expr: &'t Expr, wanted: Option<Kind>) -> Operand {
        match &expr.kind {
            ExprKind::Whole(whole) => {
                i64::try_from(*whole).map_or(Operand::Real(*whole as f64), Operand::Whole)
            }
            ExprKind::Decimal(top, bottom) => Operand::Real(*top as f64 / *bottom as f64),
            ExprKind::Extreme(real) => Operand::Real(*real),
            ExprKind::Bool(truth) => Operand::Whole((*truth).into()),
            ExprKind::Null => Operand::Null,
            ExprKind::Char(letter) => Operand::Whole(u32::from(*letter).into()),
            ExprKind::Text(text) => match wanted {
                Some(kind @ Kind::Builder) => {
                    self.library(Operation::Collect(kind), [&Operand::Text(text[..].into())])
                }
                _ => Operand::Text(text[..].into()),
            },
            ExprKind::Template(parts) => {
                let parts = self.values(parts);
                self.apply(Primitive::Library(Operation::Format), parts)
            }
            ExprKind::Name(name) => self.name(name),
            ExprKind::This => Operand::Whole(1),
            ExprKind::Member(owner, name) => self.member(owner, name),
            ExprKind::Index(table, key) => {
                let (table, key) = (self.value(table), self.value(key));
                self.library(Operation::Get, [&table, &key])
            }
            ExprKind::Slice(whole, range) => self.slice(whole, range),
            ExprKind::Range(_) => self.stop("a range that is kept for later is not followed"),
            ExprKind::Call(callee, arguments) => self.call(expr, callee, arguments, wanted),
            ExprKind::New(ty, arguments) => self.new_object(ty, arguments),
            ExprKind::NewArray {
                item,
                lengths,
                fill,
            } => self.new_array(item.as_ref(), lengths, fill.as_deref()),
            ExprKind::List(items) => self.literal(wanted.unwrap_or(Kind::List), items),
            ExprKind::Set(items) => self.literal(Kind::HashSet, items),
            ExprKind::Tuple(items) if has_spread(items) => self.literal(Kind::List, items),
            ExprKind::Tuple(items) => {
                let items = self.values(items);
                self.apply(Primitive::Tuple, items)
            }
            ExprKind::Map(entries) => {
                let map = self.library(Operation::Of(Kind::HashMap), []);
                for (key, value) in entries {
                    let (key, value) = (self.value(key), self.value(value));
                    self.library(Operation::Set, [&map, &key, &value]);
                }
                map
            }
            ExprKind::Spread(_) => self.stop("spreading a collection here is not followed"),
            ExprKind::Comprehension(comprehension) => match comprehension.makes {
                Collection::List => self
                    .filtered(comprehension)
                    .unwrap_or_else(|| self.collected(expr, Kind::List)),
                Collection::Set => self.collected(expr, Kind::HashSet),
                Collection::Map => self.collected(expr, Kind::HashMap),
                Collection::Generator => {
                    self.stop("a generator that is kept for later is not followed")
                }
            },
            ExprKind::Closure(function) => self.closure(function),
            ExprKind::Unary(Unary::Not, _) | ExprKind::Matches(..) => self.logical(expr),
            ExprKind::Unary(operator, inner) => self.unary(*operator, inner),
            ExprKind::Binary(Binary::And | Binary::Or | Binary::OrIfNull, ..) => self.logical(expr),
            ExprKind::Binary(operator, ..) if is_comparison(*operator) => self.logical(expr),
            ExprKind::Binary(Binary::In, item, collection) => self.contains(item, collection),
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right),
            ExprKind::Assign {
                target,
                operator,
                value,
            } => self.assign(target, *operator, value),
            ExprKind::Step {
                target,
                by,
                is_prefix,
            } => {
                let place = self.place(target);
                let old = self.load(&place);
                let old = Operand::Var(self.saved(old));
                let new = self.offset(&old, (*by).into());
                self.store(&place, new.clone());
                if *is_prefix { new } else { old }
            }
            ExprKind::Conditional(test, then, otherwise) => {
                let result = self.temporary();
                let give = |this: &mut Self, expr| {
                    let value = this.value(expr);
                    this.set(result, value);
                };
                self.either(
                    |this, other| this.branch(test, false, other),
                    |this| give(this, then),
                    |this| give(this, otherwise),
                );
                Operand::Var(result)
            }
            ExprKind::Cast(ty, inner) => {
                let shape = Shape::declared(self.language, ty);
                let value = self.value_as(inner, shape.kind());
                match shape {
                    Shape::Whole => self.compute(Arithmetic::Truncate, [&value]),
                    Shape::Real => self.compute(Arithmetic::ToReal, [&value]),
                    _ => value,
                }
            }
            ExprKind::Sequence(parts) => self.values(parts).pop().unwrap_or(Operand::Null),
            ExprKind::Block(body) => {
                let result = self.saved(Operand::Null);
                self.statements_into(body, Some(result));
                Operand::Var(result)
            }
            ExprKind::Yield(_) => self.stop("generators are not followed"),
            ExprKind::Words => self.stop("this is in words, so its cost is not known"),
        }
    }

    pub(super) fn values(&mut self, all: &'t [Expr]) -> Vec<Operand> {
        all.iter().map(|expr| self.value(expr)).collect()
    }

    fn name(&mut self, name: &str) -> Operand {
        if let Some(var) = self.find(name) {
            return Operand::Var(var);
        }
        match (self.routines_named(name).first(), name) {
            (Some(&routine), _) => Operand::Routine(routine),
            (_, "INT_MAX" | "LLONG_MAX" | "LONG_MAX" | "Infinity" | "inf") => {
                Operand::Real(f64::INFINITY)
            }
            (_, "INT_MIN" | "LLONG_MIN" | "LONG_MIN") => Operand::Real(f64::NEG_INFINITY),
            (_, "None") => Operand::Null,
            (_, "endl") => Operand::Text("\n".into()),
            (_, "__name__") => Operand::Text("__main__".into()),
            _ => Operand::Var(self.named(name)),
        }
    }

    fn member(&mut self, owner: &'t Expr, name: &str) -> Operand {
        if self.has_fields(owner) {
            return Operand::Var(self.field(name));
        }
        if let ExprKind::Name(space) = &owner.kind
            && self.find(space).is_none()
            && (library::is_namespace(self.language, space) || space == "Ordering")
        {
            return match name {
                "MAX_VALUE" | "MAX" | "MAX_SAFE_INTEGER" | "inf" | "maxsize" => {
                    Operand::Real(f64::INFINITY)
                }
                "MIN_VALUE" | "MIN" | "MIN_SAFE_INTEGER" => Operand::Real(f64::NEG_INFINITY),
                "Less" => Operand::Whole(-1),
                "Equal" => Operand::Whole(0),
                "Greater" => Operand::Whole(1),
                "argv" => self.read_in(name, Shape::of_kind(Kind::List)),
                _ => self.apply(Primitive::Data, Vec::new()),
            };
        }
        let owner = self.value(owner);
        let position = ["first", "second"].iter().position(|&part| part == name);
        match position.or(name.parse().ok()) {
            Some(index) => self.apply(Primitive::Part, vec![owner, Operand::Whole(index as i64)]),
            None if ["length", "size", "rows"].contains(&name) => {
                self.library(Operation::Length, [&owner])
            }
            None => self.apply(Primitive::Data, vec![owner]),
        }
    }

    fn unary(&mut self, operator: Unary, inner: &'t Expr) -> Operand {
        let value = self.value(inner);
        match (operator, &value) {
            (Unary::Negate, Operand::Whole(whole)) => Operand::Whole(whole.saturating_neg()),
            (Unary::Negate, _) => self.compute(Arithmetic::Subtract, [&Operand::Whole(0), &value]),
            (Unary::Complement, _) => {
                self.compute(Arithmetic::Subtract, [&Operand::Whole(-1), &value])
            }
            (Unary::AddressOf, _) if self.shape(&value).kind().is_none() => {
                self.stop("a variable with a pointer to it is not followed")
            }
            (Unary::Dereference, _) => match &inner.kind {
                _ if self.language == Language::Rust => value,
                ExprKind::Name(name) if self.is_stand_in(name) => value,
                ExprKind::Call(..) => self.apply(Primitive::Data, vec![value]),
                _ => self.library(Operation::Get, [&value, &Operand::Whole(0)]),
            },
            (Unary::Propagate, _) => {
                self.jump_if(Test::IsNull(value.clone()), true, self.frame.end);
                value
            }
            _ => value,
        }
    }

    fn binary(&mut self, operator: Binary, left: &'t Expr, right: &'t Expr) -> Operand {
        if operator == Binary::Divide
            && [left, right].iter().all(|side| {
                self.library_call(side)
                    .is_some_and(|call| call.operation == Operation::SizeOf)
            })
        {
            return match self.items_in(left) {
                Operand::Whole(_) => self.stop("the size of this is not known"),
                items => items,
            };
        }
        let mut first = left;
        while let ExprKind::Binary(Binary::ShiftLeft | Binary::ShiftRight, inner, _) = &first.kind {
            first = inner;
        }
        let stream = matches!(&first.kind, ExprKind::Name(name) if ["cin", "cout", "cerr"].contains(&&name[..]));
        let a = if stream && std::ptr::eq(first, left) {
            Operand::Null
        } else {
            self.value(left)
        };
        if stream && operator == Binary::ShiftRight {
            self.read_into(right);
            return self.apply(Primitive::Unshown, Vec::new());
        }
        // The right side may change a variable that the left side has read.
        let is_inert = matches!(right.kind, ExprKind::Name(_) | ExprKind::Whole(_));
        let a = match a.var().filter(|_| !is_inert) {
            Some(_) => Operand::Var(self.saved(a)),
            None => a,
        };
        let b = self.value(right);
        match stream {
            true => self.library(Operation::Print, [&b]),
            false => self.operate(operator, &a, &b),
        }
    }

    pub(super) fn operate(&mut self, operator: Binary, a: &Operand, b: &Operand) -> Operand {
        use Language::*;
        let arithmetic = match (operator, self.language) {
            (Binary::Add, _) => Arithmetic::Add,
            (Binary::Subtract, _) => Arithmetic::Subtract,
            (Binary::Multiply, _) => Arithmetic::Multiply,
            (Binary::Divide, Python | JavaScript) => Arithmetic::Divide,
            (Binary::Divide, _) => Arithmetic::Quotient,
            (Binary::FloorDivide, _) => Arithmetic::FloorDivide,
            (Binary::Remainder, Python | Pseudocode) => Arithmetic::FloorRemainder,
            (Binary::Remainder, _) => Arithmetic::Remainder,
            (Binary::Power, _) if *b == Operand::Real(0.5) => {
                return self.compute(Arithmetic::Sqrt, [a]);
            }
            (Binary::Power, _) => Arithmetic::Power,
            (Binary::BitOr, JavaScript) if *b == Operand::Whole(0) => {
                return self.compute(Arithmetic::Truncate, [a]);
            }
            (Binary::BitAnd, _) => Arithmetic::And,
            (Binary::BitOr, _) => Arithmetic::Or,
            (Binary::BitXor, _) => Arithmetic::Xor,
            (Binary::ShiftLeft | Binary::ShiftRight, _) => {
                let scale = self.compute(Arithmetic::Power, [&Operand::Whole(2), b]);
                return match operator {
                    Binary::ShiftLeft => self.compute(Arithmetic::Multiply, [a, &scale]),
                    _ => self.compute(Arithmetic::FloorDivide, [a, &scale]),
                };
            }
            _ => return self.stop("this operator is not followed"),
        };
        self.compute(arithmetic, [a, b])
    }

    fn slice(&mut self, whole: &'t Expr, range: &'t Range) -> Operand {
        let whole = self.value(whole);
        let [from, to] = [&range.start, &range.end].map(|end| end.as_ref().map(|e| self.value(e)));
        let to = to.map(|to| {
            if range.includes_end {
                self.offset(&to, 1)
            } else {
                to
            }
        });
        match range.step.as_ref().map(|step| self.value(step)) {
            None | Some(Operand::Whole(1)) => {}
            Some(Operand::Whole(-1)) if from.is_none() && to.is_none() => {
                let copy = self.library(Operation::Copy, [&whole]);
                self.library(Operation::Reverse, [&copy]);
                return copy;
            }
            Some(_) => return self.stop("a slice with a step is not followed"),
        }
        let primitive = match self.language {
            Language::Rust => Primitive::View,
            Language::Pseudocode => {
                return self.stop("a part of an array as a value is not followed");
            }
            _ => Primitive::Library(Operation::Slice),
        };
        let to = to.unwrap_or_else(|| self.library(Operation::Length, [&whole]));
        self.apply(
            primitive,
            vec![whole, from.unwrap_or(Operand::Whole(0)), to],
        )
    }

    fn literal(&mut self, kind: Kind, items: &'t [Expr]) -> Operand {
        if !has_spread(items) && !kind.is_map() {
            let items = self.values(items);
            return self.apply(Primitive::Library(Operation::Of(kind)), items);
        }
        let made = self.library(Operation::Of(kind), []);
        for item in items {
            if let ExprKind::Spread(inner) = &item.kind {
                let more = self.materialised(inner);
                self.library(Operation::Extend, [&made, &more]);
            } else {
                let item = self.unpacked(item);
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
                self.library(Operation::Push, [collection, &item]);
            }
        }
    }

    fn new_array(
        &mut self,
        item: Option<&Type>,
        lengths: &'t [Expr],
        fill: Option<&'t Expr>,
    ) -> Operand {
        let lengths = self.values(lengths);
        let item = item.map(|ty| Shape::declared(self.language, ty));
        // C leaves the items as they were, unless it is given a value for them.
        let is_cleared = fill.is_some() || self.language != Language::Cpp;
        let mut made = match (fill, item.and_then(|shape| shape.kind())) {
            (Some(fill), _) => self.value(fill),
            (None, Some(kind)) if self.language == Language::Cpp => {
                self.library(Operation::Of(kind), [])
            }
            (None, Some(_)) => Operand::Null,
            (None, None) => Operand::Whole(0),
        };
        let primitive = if is_cleared {
            Primitive::Make
        } else {
            Primitive::Reserve
        };
        for length in lengths.into_iter().rev() {
            made = self.apply(primitive, vec![length, made]);
        }
        made
    }
}
