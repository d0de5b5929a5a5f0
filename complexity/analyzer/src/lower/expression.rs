//! Expressions: each emits its effects and its costs, and gives what is known of its value.

use std::rc::Rc;

use complexity_syntax::tree::{self, ExprKind, Language, Stmt, StmtKind, Unary};
use complexity_syntax::{Doubt, Span};

use super::inline::Callable;
use super::number::{At, Number};
use super::object::{ObjectId, Origin};
use super::scope::Meaning;
use super::value::{ONE, Value, ZERO, not_arithmetic};
use super::{Lowerer, MAX_DEPTH, MAX_EXPRESSIONS};
use crate::library::{self, Kind, Operation};
use crate::program::{self, Expr, Op, assigned};

impl<'a> Lowerer<'a> {
    pub(super) fn value(&mut self, expr: &'a tree::Expr) -> Value<'a> {
        self.expressions += 1;
        if self.expressions > MAX_EXPRESSIONS {
            self.refuse(
                &expr.span,
                "the code is over the limit on work by here; paste only the part to count",
            );
        }
        if self.refusal.is_some() || self.depth >= MAX_DEPTH {
            self.stop(&expr.span, "this expression is too long to follow");
            return Value::Null;
        }
        self.depth += 1;
        let value = self.evaluate(expr);
        self.depth -= 1;
        value
    }

    pub(super) fn whole(&mut self, expr: &'a tree::Expr) -> Expr {
        let value = self.value(expr);
        self.whole_of(&value, &expr.span)
    }

    pub(super) fn test(&mut self, expr: &'a tree::Expr) -> Expr {
        let value = self.value(expr);
        self.truth_of(&value, &expr.span)
    }

    pub(super) fn object(&mut self, expr: &'a tree::Expr) -> ObjectId {
        let value = self.value(expr);
        self.collection_of(value, &expr.span)
    }

    /// The values of `exprs` in order, each as it was before the later ones had their effects.
    pub(super) fn values(
        &mut self,
        exprs: impl IntoIterator<Item = &'a tree::Expr>,
    ) -> Vec<Value<'a>> {
        let mut values: Vec<Value> = Vec::new();
        for expr in exprs {
            let (start, variables) = (self.out.len(), self.program.variables.len());
            let value = self.value(expr);
            let changed = assigned(&self.out[start..]);
            for &var in changed
                .range(..variables)
                .filter(|_| !values.is_empty())
                .collect::<Vec<_>>()
            {
                let before = self.new_variable("");
                self.out
                    .insert(start, program::Kind::Assign(before, Expr::Var(var)).into());
                values
                    .iter_mut()
                    .for_each(|earlier| earlier.substitute(var, &Expr::Var(before)));
            }
            values.push(value);
        }
        values
    }

    fn evaluate(&mut self, expr: &'a tree::Expr) -> Value<'a> {
        let span = &expr.span;
        match &expr.kind {
            ExprKind::Whole(number) => Value::whole(Expr::Number(*number)),
            ExprKind::Decimal(top, bottom) => {
                Value::Number(Number::Fraction(Expr::Number(*top), Expr::Number(*bottom)))
            }
            ExprKind::Extreme(_) => {
                Value::scalar(span, "this number is too large or too fine to follow")
            }
            ExprKind::Bool(truth) => Value::whole(Expr::Number((*truth).into())),
            ExprKind::Null => Value::Null,
            ExprKind::Char(letter) => Value::whole(Expr::Number(u32::from(*letter).into())),
            ExprKind::Text(text) => self.text_literal(text, span),
            ExprKind::Template(parts) => {
                self.check_format(&self.text[span.clone()], span);
                let parts = self.values(parts);
                self.format(&parts, span)
            }
            ExprKind::Name(name) => self.name(name, span),
            ExprKind::This => {
                let receiver = self.receiver(span);
                self.value_of(receiver, span)
            }
            ExprKind::Member(owner, name) => self.member(expr, owner, name),
            ExprKind::Index(owner, index) => self.index(owner, index, span),
            ExprKind::Slice(owner, range) => self.slice(owner, range, span),
            ExprKind::Range(range) => Value::Stream(Rc::new(self.range(range, span))),
            ExprKind::Call(callee, arguments) => self.call(callee, arguments, span),
            ExprKind::New(ty, arguments) => self.instantiate(ty, arguments, span),
            ExprKind::NewArray {
                item,
                lengths,
                fill,
            } => self.new_array(item.as_ref(), lengths, fill.as_deref(), span),
            ExprKind::List(items) => self.literal(Kind::List, items, span),
            ExprKind::Set(items) => self.literal(Kind::HashSet, items, span),
            ExprKind::Tuple(items) if items.iter().any(is_spread) => {
                self.literal(Kind::List, items, span)
            }
            ExprKind::Tuple(items) => Value::Tuple(self.values(items)),
            ExprKind::Map(entries) => self.map_literal(entries, span),
            ExprKind::Spread(source) => {
                let source = self.value(source);
                let items = self.gather(source, Kind::List, span);
                self.value_of(items, span)
            }
            ExprKind::Comprehension(comprehension) => self.comprehension(comprehension, span),
            ExprKind::Closure(function) => {
                Value::Function(vec![Callable::plain(function, self.scope)])
            }
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand, span),
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, span),
            ExprKind::Assign {
                target,
                operator,
                value,
            } => self.assignment(target, *operator, value, span).0,
            ExprKind::Step {
                target,
                by,
                is_prefix,
            } => self.step(target, *by, *is_prefix, span).0,
            ExprKind::Conditional(test, then, otherwise) => {
                let test = self.test(test);
                self.either(
                    test,
                    |this| this.value(then),
                    |this| this.value(otherwise),
                    span,
                )
            }
            ExprKind::Cast(ty, value) => {
                let value = self.value(value);
                self.cast(ty, value, span)
            }
            ExprKind::Sequence(parts) => self.values(parts).pop().unwrap_or(Value::Null),
            ExprKind::Matches(subject, pattern) => {
                let subject = self.value(subject);
                Value::whole(self.bind(pattern, subject, span))
            }
            ExprKind::Block(body) => self.scoped(|this| this.block_value(body, span)),
            ExprKind::Yield(_) => self.unfollowed(
                span,
                "a generator runs in step with its caller, which is not followed",
            ),
            ExprKind::Words => {
                self.unknown_cost(
                    span,
                    "this is in plain words, so its cost is not known; write it as code",
                );
                Value::Data(Doubt::new(
                    span,
                    "this is in plain words, so its value is not known",
                ))
            }
        }
    }

    /// Stops the counting here, and gives a value that nothing will use.
    pub(super) fn unfollowed(&mut self, span: &Span, reason: impl Into<String>) -> Value<'a> {
        self.program.has_unread_step = true;
        self.stop_counting(span, reason)
    }

    /// The same for code that is understood, so that it may yet be bounded.
    pub(super) fn stop_counting(&mut self, span: &Span, reason: impl Into<String>) -> Value<'a> {
        let doubt = Doubt::new(span, reason);
        self.emit(program::Kind::Stop(doubt.clone()));
        Value::Data(doubt)
    }

    fn name(&mut self, name: &'a str, span: &Span) -> Value<'a> {
        match self.meaning(name, span) {
            Some(Meaning::Functions(functions)) => Value::Function(functions),
            Some(Meaning::Class) => Value::Data(not_arithmetic(span)),
            Some(Meaning::Import(path)) => {
                self.library_constant(path.last().map_or(name, |last| last), span)
            }
            None if ["INT_MAX", "INT_MIN", "LLONG_MAX", "Infinity", "EOF"].contains(&name) => {
                self.library_constant(name, span)
            }
            Some(Meaning::Slot(_)) | None => {
                let slot = self.variable(name, span);
                self.read_slot(slot)
            }
        }
    }

    /// Something of a library that is named but not called: a constant, or a function to hand on.
    fn library_constant(&mut self, name: &str, span: &Span) -> Value<'a> {
        match name {
            "argv" | "stdin" => Value::Input(None),
            _ => {
                let object = self.unknown_object(Doubt::new(
                    span,
                    format!("the value of `{name}` is not followed"),
                ));
                self.objects[object].name = self.text[span.clone()].replace("::", ".");
                self.value_of(object, span)
            }
        }
    }

    fn member(&mut self, whole: &'a tree::Expr, owner: &'a tree::Expr, name: &'a str) -> Value<'a> {
        let span = &whole.span;
        if let Some(slot) = self.static_field(owner, name) {
            return self.read_slot(slot);
        }
        if let Some(methods) = self.static_methods(owner, name) {
            return Value::Function(methods);
        }
        if self
            .library_path(whole)
            .is_some_and(|path| library::is_namespace(self.language, path[0]))
        {
            return self.library_constant(name, span);
        }
        let value = self.value(owner);
        if let Value::Tuple(parts) = &value
            && let Some(part) = name.parse().ok().and_then(|at: usize| parts.get(at))
        {
            return part.clone();
        }
        let object = self.collection_of(value, &owner.span);
        if let Some(class) = self.objects[object].class {
            let methods = self.methods(class, Some(object), name);
            if !methods.is_empty() && !self.has_field(class, name) {
                return Value::Function(methods);
            }
        }
        let kind = self.objects[object].kind;
        let is_length = match name {
            "length" | "Length" => self.objects[object].class.is_none(),
            "size" => kind.is_some_and(Kind::is_collection),
            _ => false,
        };
        if is_length {
            self.as_collection(object);
            Value::whole(self.length(object))
        } else if kind.is_some_and(Kind::is_collection) && !self.objects[object].is_guess {
            Value::Data(Doubt::new(span, "this reads a part of the data"))
        } else {
            let slot = self.field(object, name, span);
            self.read_slot(slot)
        }
    }

    fn index(&mut self, owner: &'a tree::Expr, index: &'a tree::Expr, span: &Span) -> Value<'a> {
        let owner = match self.value(owner) {
            Value::Input(_) => {
                self.value(index);
                return Value::Input(None);
            }
            value => self.collection_of(value, &owner.span),
        };
        let (kind, index) = (self.as_collection(owner), self.value(index));
        self.pay_for_key(span, Operation::Get, owner, &index);
        // C++'s maps and Python's `defaultdict` add a key that is only read.
        if kind.is_map()
            && self.objects[owner].origin == Origin::Made
            && self.language != Language::Rust
        {
            self.apply_effect(owner, Operation::Set, span);
        }
        self.item_value(owner, span)
    }

    fn unary(&mut self, operator: Unary, operand: &'a tree::Expr, span: &Span) -> Value<'a> {
        let at = At::new(span);
        if let (Unary::Complement, ExprKind::Unary(Unary::Complement, inner)) =
            (operator, &operand.kind)
        {
            let value = self.value(inner);
            return Value::whole(at.truncated(self.number_of(&value, span)));
        }
        if let (Unary::AddressOf, ExprKind::Index(owner, index), true) =
            (operator, &operand.kind, self.may_be_cpp())
            && name_of(owner).is_some()
        {
            let owner = self.object(owner);
            self.as_collection(owner);
            return Value::Cursor(owner, self.whole(index));
        }
        let value = self.value(operand);
        if matches!(operator, Unary::Negate | Unary::Complement) && self.is_collection(&value) {
            self.unknown_cost(span, "this operator has no known cost on a collection");
        }
        match operator {
            Unary::Negate => Value::Number(at.arithmetic(
                Op::Sub,
                Number::Whole(ZERO),
                self.number_of(&value, span),
            )),
            Unary::Not => Value::whole(self.truth_of(&value, span).negated()),
            Unary::Complement => {
                Value::whole(at.op(Op::Sub, at.minus(self.whole_of(&value, span)), ONE))
            }
            Unary::AddressOf => {
                if let Value::Object(Expr::Var(var), _) = value {
                    let name = &self.program.variables[var].name;
                    let reason = format!("`{name}` has a pointer to it, so it may change unseen");
                    self.distrust(var, Doubt::new(&operand.span, reason));
                }
                match value {
                    Value::Object(_, object) => self.value_of(object, span),
                    // Whatever walks it through the reference uses it up.
                    Value::Stream(stream) => {
                        Value::Stream(Rc::new(Rc::unwrap_or_clone(stream).once(0)))
                    }
                    value => value,
                }
            }
            Unary::Borrow => value,
            Unary::Dereference if self.language == Language::Rust => value,
            Unary::Dereference => match value {
                Value::Object(_, object) if !self.is_collection(&value) => {
                    self.value_of(object, span)
                }
                _ => Value::Data(Doubt::new(
                    span,
                    "this is read through a pointer, so its value is not known",
                )),
            },
            Unary::Propagate => {
                let (fails, value) = match value {
                    Value::Optional(is_there, value) => (is_there.negated(), *value),
                    Value::Input(_) if self.loop_depth == 0 => return value,
                    value => (
                        Expr::opaque(span, "whether this fails depends on the data"),
                        value,
                    ),
                };
                self.when(fails, |this| this.leave_function(Some(Value::Null), span));
                value
            }
        }
    }

    /// The value of one of two branches, only one of which has its effects.
    pub(super) fn either(
        &mut self,
        test: Expr,
        then: impl FnOnce(&mut Self) -> Value<'a>,
        otherwise: impl FnOnce(&mut Self) -> Value<'a>,
        span: &Span,
    ) -> Value<'a> {
        let (mut first, a) = self.collect(then);
        let (mut second, b) = self.collect(otherwise);
        if let (true, Value::Number(_), Value::Number(_)) =
            (first.is_empty() && second.is_empty(), &a, &b)
        {
            return Value::whole(Expr::choose(
                test,
                self.whole_of(&a, span),
                self.whole_of(&b, span),
            ));
        }
        let result = self.result_slot(span);
        first.extend(self.collect(|this| this.store(result, a, span)).0);
        second.extend(self.collect(|this| this.store(result, b, span)).0);
        self.emit(program::Kind::If(test, first, second));
        self.read_slot(result)
    }

    fn block_value(&mut self, body: &'a [Stmt], span: &Span) -> Value<'a> {
        self.hoist(body);
        let Some((last, earlier)) = body.split_last() else {
            return Value::Null;
        };
        earlier.iter().for_each(|stmt| self.statement(stmt));
        if let StmtKind::Expr(value) = &last.kind {
            return self.value(value);
        }
        self.statement(last);
        Value::Data(Doubt::new(span, "the value of this block is not followed"))
    }
}

/// The `a` of `a` or of `this.a`.
pub(super) fn name_of(expr: &tree::Expr) -> Option<&str> {
    match &expr.kind {
        ExprKind::Name(name) | ExprKind::Member(_, name) => Some(name),
        _ => None,
    }
}

pub(super) fn is_spread(expr: &tree::Expr) -> bool {
    matches!(expr.kind, ExprKind::Spread(_))
}
