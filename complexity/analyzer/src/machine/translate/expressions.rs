//! Expressions, apart from calls and tests.

use complexity_syntax::tree::{Binary, Collection, Expr, ExprKind, Language, Unary};
use complexity_syntax::walk::each_part;

use super::conditions::is_comparison;
use super::places::{has_spread, position_of};
use super::{MAX_DEPTH, Translator};
use crate::library::{self, Kind, Operation};
use crate::machine::code::{Action, Arithmetic, Operand, Primitive, Test};
use crate::machine::shape::{NARROW, Shape, is_among};

impl<'t> Translator<'t> {
    pub(super) fn value(&mut self, expr: &'t Expr) -> Operand {
        self.value_as(expr, None)
    }

    /// `wanted` is the kind of collection that the context asks for, if any.
    pub(super) fn value_as(&mut self, expr: &'t Expr, wanted: Option<Kind>) -> Operand {
        let mut value = Operand::Null;
        self.nested(expr, |this| value = this.evaluate(expr, wanted));
        self.note_spelling(expr, &value);
        value
    }

    /// Runs `build` at the place of `expr`, unless that is too deep inside other expressions.
    pub(super) fn nested(&mut self, expr: &'t Expr, build: impl FnOnce(&mut Self)) {
        self.depth += 1;
        self.at(&expr.span, |this| match this.depth {
            0..MAX_DEPTH => build(this),
            _ => drop(this.stop("this expression is too long to analyse")),
        });
        self.depth -= 1;
    }

    fn evaluate(&mut self, expr: &'t Expr, wanted: Option<Kind>) -> Operand {
        if let Some(shape) = self.reading(expr) {
            return self.read_in("", shape);
        }
        if let ExprKind::Text(text) = &expr.kind {
            self.check_format(text);
        }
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
                self.check_format(&self.text[expr.span.clone()]);
                let parts = self.values(parts);
                self.apply(Primitive::Library(Operation::Format), parts)
            }
            ExprKind::Name(_) if !std::ptr::eq(self.resolved(expr), expr) => {
                self.value(self.resolved(expr))
            }
            ExprKind::Name(name) => self.name(name),
            ExprKind::This => self.this(),
            ExprKind::Member(owner, name) => self.member(owner, name),
            ExprKind::Index(table, key) => {
                let wrapped = self.wrapped_table(table);
                let table = wrapped.unwrap_or_else(|| self.materialised(table));
                let key = self.value(key);
                self.library(Operation::Get, [&table, &key])
            }
            ExprKind::Slice(whole, range) => self.slice(whole, range),
            ExprKind::Range(_) => self.stop("a range that is kept for later is not supported"),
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
                    if let ExprKind::Spread(more) = &key.kind {
                        let more = self.value(more);
                        self.library(Operation::Extend, [&map, &more]);
                        continue;
                    }
                    let (key, value) = (self.value(key), self.value(value));
                    self.library(Operation::Set, [&map, &key, &value]);
                }
                map
            }
            ExprKind::Spread(_) => self.stop("spreading a collection here is not supported"),
            ExprKind::Comprehension(comprehension) => match comprehension.makes {
                Collection::List => self
                    .filtered(comprehension)
                    .unwrap_or_else(|| self.collected(expr, Kind::List)),
                Collection::Set => self.collected(expr, Kind::HashSet),
                Collection::Map => self.collected(expr, Kind::HashMap),
                Collection::Generator => {
                    self.stop("a generator that is kept for later is not supported")
                }
            },
            ExprKind::Closure(function) => self.closure(function),
            ExprKind::Unary(Unary::Not, _) | ExprKind::Matches(..) => self.logical(expr),
            ExprKind::Unary(Unary::AddressOf, _) if self.aims_cursor(expr) => Operand::Null,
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
                    _ if is_among(ty, NARROW) && self.language != Language::Python => {
                        self.apply(Primitive::Data, vec![value])
                    }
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
            ExprKind::Yield(value) => self.yielded(value.as_deref()),
            ExprKind::Words => self.uncosted(
                "this is in English, so its cost is not known; write it as code",
                Vec::new(),
            ),
        }
    }

    pub(super) fn values(&mut self, all: &'t [Expr]) -> Vec<Operand> {
        all.iter().map(|expr| self.value(expr)).collect()
    }

    /// `value`, as it is before `later` has its effects.
    pub(super) fn before(&mut self, value: Operand, later: &'t Expr) -> Operand {
        let mut is_inert = true;
        each_part(later, &mut |part| {
            is_inert &= match part.kind {
                ExprKind::Call(..) => self.library_call(part).is_some(),
                ExprKind::Assign { .. } | ExprKind::Step { .. } | ExprKind::Block(_) => false,
                _ => true,
            }
        });
        if is_inert || value.var().is_none() {
            value
        } else {
            Operand::Var(self.saved(value))
        }
    }

    fn name(&mut self, name: &str) -> Operand {
        if let Some(var) = self.find(name) {
            if self.note(var).kept.is_some() || self.note(var).stepper.is_some() {
                return self.stop("a sequence that is kept for later is not supported");
            }
            let place = self.place_of(var);
            return self.load(&place);
        }
        match (self.routines_named(name).first(), name) {
            (Some(&routine), _) => Operand::Routine(routine),
            (_, "INT_MAX" | "LLONG_MAX" | "LONG_MAX" | "Infinity" | "inf") => {
                Operand::Real(f64::INFINITY)
            }
            (_, "INT_MIN" | "LLONG_MIN" | "LONG_MIN") => Operand::Real(f64::NEG_INFINITY),
            (_, "None") => Operand::Null,
            (_, "EOF") => Operand::Whole(-1),
            (_, "endl") => Operand::Text("\n".into()),
            (_, "__name__") => Operand::Text("__main__".into()),
            _ if self.imports.contains_key(name) || self.class_named(name).is_some() => {
                self.apply(Primitive::Data, Vec::new())
            }
            _ => Operand::Var(self.named(name)),
        }
    }

    fn member(&mut self, owner: &'t Expr, name: &str) -> Operand {
        if let Some(class) = self.class_meant(owner)
            && let [method] = self.methods_of(class, Some(name))[..]
        {
            return Operand::Routine(method);
        }
        if self.class_meant(owner).is_none()
            && self.path(owner).is_some_and(|path| {
                library::is_namespace(self.language, path[0]) || path == ["Ordering"]
            })
        {
            return match name {
                "MAX_VALUE" | "MAX" | "MAX_SAFE_INTEGER" | "inf" | "maxsize" => {
                    Operand::Real(f64::INFINITY)
                }
                "MIN_VALUE" | "MIN" | "MIN_SAFE_INTEGER" => Operand::Real(f64::NEG_INFINITY),
                "BITS" if let Some(path) = self.path(owner) => {
                    Operand::Whole(path[path.len() - 1][1..].parse().unwrap_or(64))
                }
                "Less" => Operand::Whole(-1),
                "Equal" => Operand::Whole(0),
                "Greater" => Operand::Whole(1),
                "argv" => self.read_in(name, Shape::of_kind(Kind::List)),
                _ => self.apply(Primitive::Data, Vec::new()),
            };
        }
        let is_record = self.class_of(owner).is_some() || matches!(owner.kind, ExprKind::This);
        if let Some(index) = position_of(name).filter(|_| !is_record) {
            let owner = self.value(owner);
            return self.apply(Primitive::Part, vec![owner, Operand::Whole(index as i64)]);
        }
        let place = self.member_place(owner, name);
        self.load(&place)
    }

    fn unary(&mut self, operator: Unary, inner: &'t Expr) -> Operand {
        match (operator, &inner.kind) {
            (Unary::Complement, ExprKind::Unary(Unary::Complement, number)) => {
                let number = self.value(number);
                return self.compute(Arithmetic::Truncate, [&number]);
            }
            (Unary::Dereference, _) if let Some(cell) = self.cell_at(inner) => {
                return self.load(&cell);
            }
            (Unary::AddressOf, ExprKind::Index(array, index)) if self.may_be_cpp() => {
                self.unfollowed("a pointer into an array is not supported");
                let (array, from) = (self.value(array), self.value(index));
                let to = self.library(Operation::Length, [&array]);
                return self.apply(Primitive::View, vec![array, from, to]);
            }
            _ => {}
        }
        let value = self.value(inner);
        match (operator, &value) {
            (Unary::Negate, Operand::Whole(whole)) => Operand::Whole(whole.saturating_neg()),
            (Unary::Negate, _) => self.compute(Arithmetic::Subtract, [&Operand::Whole(0), &value]),
            (Unary::Complement, _) => {
                self.compute(Arithmetic::Subtract, [&Operand::Whole(-1), &value])
            }
            // A node of a class that is not shown.
            (Unary::AddressOf, _)
                if self.language == Language::Rust && self.note_on(&value).is_foreign =>
            {
                value
            }
            (Unary::AddressOf, _)
                if self.shape(&value).kind().is_none() && self.note_on(&value).class.is_none() =>
            {
                let pointer = match self.variable_of(inner).or(value.var()) {
                    Some(var) => {
                        self.distrust(var, "has a pointer to it, so it may change through that")
                    }
                    None => value.clone(),
                };
                if self.language == Language::Rust {
                    value
                } else {
                    pointer
                }
            }
            (Unary::Dereference, _) => match &inner.kind {
                _ if self.language == Language::Rust => value,
                ExprKind::This => value,
                ExprKind::Name(name) if self.is_stand_in(name) => value,
                ExprKind::Call(..) => self.apply(Primitive::Data, vec![value]),
                _ => self.library(Operation::Get, [&value, &Operand::Whole(0)]),
            },
            (Unary::Propagate, _) => {
                self.either(
                    |this, present| this.jump_if(Test::IsNull(value.clone()), false, present),
                    |this| this.emit(Action::Jump(this.frame.end)),
                    |_| {},
                );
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
            let (items, each) = (self.items_in(left, true), self.library_call(right));
            let is_of_item = each.is_some_and(|call| {
                call.operands
                    .iter()
                    .all(|item| self.variable_of(item).is_none())
            });
            return match items {
                Operand::Var(_) if is_of_item => items,
                _ => self.unfollowed("the size of this is not known"),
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
            return self.reading_succeeds(1);
        }
        if stream
            && let Some(call) = self.library_call(right).filter(|call| call.name == "setw")
            && let [width] = call.operands[..]
        {
            let width = self.value(width);
            self.at(&right.span, |this| {
                this.compute(Arithmetic::Multiply, [&Operand::Text(" ".into()), &width])
            });
            return Operand::Null;
        }
        let a = self.before(a, right);
        let b = self.value(right);
        match stream {
            true => self.at(&right.span, |this| this.library(Operation::Print, [&b])),
            false if operator == Binary::Add && self.is_moved(left) => {
                match self.note_on(&a).is_reference {
                    true => self.uncosted("this may move the string, or copy it", vec![a]),
                    false => self.apply(Primitive::Append, vec![a, b]),
                }
            }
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
                if operator == Binary::ShiftLeft
                    && matches!(self.language, Java | JavaScript | Rust)
                {
                    self.explained(
                        Primitive::MayEnd,
                        "a shift drops the highest bits, which may end the loop",
                        Vec::new(),
                    );
                }
                let scale = self.compute(Arithmetic::Power, [&Operand::Whole(2), b]);
                return match operator {
                    Binary::ShiftLeft => self.compute(Arithmetic::Multiply, [a, &scale]),
                    _ => self.compute(Arithmetic::FloorDivide, [a, &scale]),
                };
            }
            _ => return self.uncosted("this operator is not supported", vec![a.clone()]),
        };
        self.compute(arithmetic, [a, b])
    }
}
