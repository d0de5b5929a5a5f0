//! Finds what a call means: pasted code, the library, or code that is not shown.

use complexity_syntax::Span;
use complexity_syntax::tree::{self, Argument, ExprKind, Language, Unary};

use super::Lowerer;
use super::builtin::Call;
use super::class::functions_of;
use super::expression::is_spread;
use super::inline::{Callable, Passed};
use super::object::{ObjectId, Origin};
use super::scope::{Meaning, SlotId};
use super::value::Value;
use crate::library::{self, Kind, Operation};

/// How the methods start that run a lambda of Java.
const JAVA_CALLS: [&str; 6] = ["accept", "apply", "call", "get", "run", "test"];

impl<'a> Lowerer<'a> {
    pub(super) fn call(
        &mut self,
        callee: &'a tree::Expr,
        arguments: &'a [Argument],
        span: &Span,
    ) -> Value<'a> {
        if let Some(value) = self.call_of_pasted_name(callee, arguments, span) {
            return value;
        }
        if let Some(path) = self.library_path(callee) {
            let is_library = path.len() == 1
                || library::is_namespace(self.language, path[0])
                || self.is_imported(callee)
                || library::function(self.language, &path, arguments.len()).is_some();
            if is_library {
                return self.call_function(&path, callee, arguments, span);
            }
        }
        // A variable that holds no pasted function is the library's namesake, or a callback.
        if let ExprKind::Name(name) = &callee.kind {
            return self.call_function(&[name], callee, arguments, span);
        }
        let ExprKind::Member(receiver, name) = &callee.kind else {
            let callee = self.value(callee);
            let arguments = self.arguments(arguments);
            return match &callee {
                Value::Function(namesakes) => self.call_pasted(namesakes, arguments, span),
                _ => self.unfollowed(span, "which function this calls is not known"),
            };
        };
        if is_super(receiver) {
            return self.call_base(Some(name), arguments, span);
        }
        // `(*p).f()` is `p->f()`.
        let receiver = match &receiver.kind {
            ExprKind::Unary(Unary::Dereference, pointer)
                if self.is_pointer_to_collection(pointer) =>
            {
                self.value(pointer)
            }
            _ => self.value(receiver),
        };
        if name == "cloned" {
            self.clone_items(&receiver, span);
        }
        if let Value::Function(namesakes) = &receiver
            && self.language == Language::Java
            && JAVA_CALLS.iter().any(|call| name.starts_with(call))
        {
            let arguments = self.arguments(arguments);
            return self.call_pasted(namesakes, arguments, span);
        }
        self.call_method(receiver, name, arguments, span)
    }

    pub(super) fn arguments(&mut self, arguments: &'a [Argument]) -> Vec<Passed<'a>> {
        let values = self.values(arguments.iter().map(|argument| &argument.value));
        let passed = |(argument, value): (&'a Argument, Value<'a>)| Passed {
            name: argument.name.as_deref(),
            slot: matches!(value, Value::Object(..))
                .then(|| self.named_slot(&argument.value))
                .flatten(),
            value,
            span: argument.value.span.clone(),
        };
        arguments.iter().zip(values).map(passed).collect()
    }

    fn call_of_pasted_name(
        &mut self,
        callee: &'a tree::Expr,
        arguments: &'a [Argument],
        span: &Span,
    ) -> Option<Value<'a>> {
        let namesakes = match &callee.kind {
            ExprKind::Name(name) if name == "super" => {
                return Some(self.call_base(None, arguments, span));
            }
            ExprKind::This => {
                let object = self.receiver(span);
                self.constructors(self.objects[object].class?, object)
            }
            ExprKind::Name(name) => match self.meaning(name, span) {
                Some(Meaning::Functions(namesakes)) => namesakes,
                Some(Meaning::Slot(slot))
                    if let Some(Value::Function(held)) =
                        &self.objects[self.slots[slot].object].held =>
                {
                    held.clone()
                }
                Some(Meaning::Import(_)) => return None,
                _ if let Some(class) = self.class_named(name) => {
                    let arguments = self.arguments(arguments);
                    return Some(self.construct(class, arguments, span));
                }
                // Java has one set of names for variables and another for methods.
                _ if matches!(self.language, Language::Java | Language::CFamily) => {
                    self.any_methods(name, None)
                }
                _ => return None,
            },
            // Namespaces and modules are flattened.
            ExprKind::Member(owner, name)
                if self.text[owner.span.end..].starts_with("::")
                    && self
                        .library_path(owner)
                        .is_some_and(|path| !library::is_namespace(self.language, path[0]))
                    && let Some(Meaning::Functions(namesakes)) = self.meaning(name, span) =>
            {
                namesakes
            }
            ExprKind::Member(owner, name) => self.static_methods(owner, name)?,
            _ => return None,
        };
        if namesakes.is_empty() {
            return None;
        }
        if let Some(spread) = arguments.iter().find(|argument| is_spread(&argument.value)) {
            self.stop(
                &spread.value.span,
                "which parameters these items go to is not followed",
            );
        }
        let arguments = self.arguments(arguments);
        Some(self.call_pasted(&namesakes, arguments, span))
    }

    fn is_pointer_to_collection(&mut self, pointer: &'a tree::Expr) -> bool {
        let object = self
            .named_slot(pointer)
            .map(|slot| &self.objects[self.slots[slot].object]);
        object
            .is_some_and(|object| object.kind.is_some_and(Kind::is_collection) && !object.is_guess)
    }

    /// Whether Java's `remove` would take this for an item, and not for an index.
    fn is_boxed(&mut self, argument: &'a tree::Expr) -> bool {
        match &argument.kind {
            ExprKind::Cast(ty, _) | ExprKind::New(ty, _) => {
                ty.head().starts_with(char::is_uppercase)
            }
            _ => self
                .named_slot(argument)
                .is_some_and(|slot| self.slots[slot].is_boxed),
        }
    }

    /// The methods of this name in every pasted class.
    fn any_methods(&self, name: &str, receiver: Option<ObjectId>) -> Vec<Callable<'a>> {
        let has_it =
            |class: &&&'a tree::Class| functions_of(class).any(|function| function.name == name);
        self.classes
            .iter()
            .filter(has_it)
            .flat_map(|class| self.methods(class, receiver, name))
            .collect()
    }

    /// `super.name(…)`, or with no name the base's constructor.
    fn call_base(
        &mut self,
        name: Option<&str>,
        arguments: &'a [Argument],
        span: &Span,
    ) -> Value<'a> {
        let (object, arguments) = (self.receiver(span), self.arguments(arguments));
        let class = self.enclosing().find_map(|scope| self.scopes[scope].class);
        let base = class.and_then(|class| self.family(class).get(1).copied());
        let namesakes = base.map_or(Vec::new(), |base| match name {
            Some(name) => self.methods(base, Some(object), name),
            None => self.constructors(base, object),
        });
        match namesakes[..] {
            [] => self.call_unshown("super", arguments, span),
            _ => self.call_pasted(&namesakes, arguments, span),
        }
    }

    /// The names in `a.b.c`, if `a` is an import or nothing that the text defines.
    pub(super) fn library_path(&mut self, expr: &'a tree::Expr) -> Option<Vec<&'a str>> {
        match &expr.kind {
            ExprKind::Name(name) => match self.meaning(name, &expr.span) {
                Some(Meaning::Import(path)) => Some(path.iter().map(String::as_str).collect()),
                None => Some(vec![name]),
                Some(Meaning::Slot(_) | Meaning::Functions(_) | Meaning::Class) => None,
            },
            ExprKind::Member(owner, name) => {
                let mut path = self.library_path(owner)?;
                path.push(name);
                Some(path)
            }
            _ => None,
        }
    }

    fn is_imported(&mut self, expr: &tree::Expr) -> bool {
        match &expr.kind {
            ExprKind::Member(owner, _) => self.is_imported(owner),
            ExprKind::Name(name) => {
                matches!(self.meaning(name, &expr.span), Some(Meaning::Import(_)))
            }
            _ => false,
        }
    }

    fn call_function(
        &mut self,
        path: &[&str],
        callee: &'a tree::Expr,
        arguments: &'a [Argument],
        span: &Span,
    ) -> Value<'a> {
        let count = arguments
            .iter()
            .filter(|argument| argument.name.is_none())
            .count();
        match (
            library::function(self.language, path, count),
            path,
            arguments,
        ) {
            (Some(Operation::ReadInto), ..) => return self.read_into(arguments, span),
            (Some(Operation::Swap), _, [a, b]) => {
                return self.swap_places(&a.value, &b.value, span);
            }
            (_, ["del" | "delete"], _) => {
                arguments
                    .iter()
                    .for_each(|argument| self.delete(&argument.value));
                return Value::Null;
            }
            _ => {}
        }
        let mut passed = self.arguments(arguments);
        self.join_range(path, arguments, &mut passed, span);
        let count = passed
            .iter()
            .filter(|argument| argument.name.is_none())
            .count();
        let name = path.join(".");
        match library::function(self.language, path, count) {
            Some(operation) => self.perform(Call::function(
                with_spread(operation, arguments),
                passed,
                span,
            )),
            None if path.len() > 1 || self.is_imported(callee) => {
                self.call_unlisted(&name, passed, span)
            }
            None if self.language == Language::JavaScript && name == "Array" => {
                self.new_collection(Kind::List, false, passed, span)
            }
            None => match self.meaning(&name, span) {
                Some(Meaning::Slot(slot)) if !self.is_from_outside(slot) => {
                    let held = self.objects[self.slots[slot].object].name.clone();
                    self.call_by_name(if held == name { "" } else { &held }, passed, span)
                }
                _ => self.call_unshown(&name, passed, span),
            },
        }
    }

    fn is_from_outside(&self, slot: SlotId) -> bool {
        let variable = &self.program.variables[self.slots[slot].number];
        variable.is_given || variable.is_undeclared
    }

    /// Calls a function that was handed over by its name, such as the `int` of `map(int, words)`.
    pub(super) fn call_by_name(
        &mut self,
        name: &str,
        arguments: Vec<Passed<'a>>,
        span: &Span,
    ) -> Value<'a> {
        let path: Vec<&str> = name.split('.').collect();
        match library::function(self.language, &path, arguments.len()) {
            Some(operation) => self.perform(Call::function(operation, arguments, span)),
            None if name.is_empty() => {
                self.unfollowed(span, "which function this calls is not known")
            }
            None if path.len() > 1 => self.call_unlisted(name, arguments, span),
            None => self.call_unshown(name, arguments, span),
        }
    }

    fn call_method(
        &mut self,
        receiver: Value<'a>,
        name: &'a str,
        arguments: &'a [Argument],
        span: &Span,
    ) -> Value<'a> {
        let count = arguments
            .iter()
            .filter(|argument| argument.name.is_none())
            .count();
        let listed = |this: &Self, kind| library::method(this.language, kind, name, count);
        let object = match receiver {
            Value::Object(_, object) => Some(object),
            Value::Optional(_, value) if listed(self, Some(Kind::Optional)).is_none() => {
                return self.call_method(*value, name, arguments, span);
            }
            _ => None,
        };
        let kind = self.kind_of(&receiver);
        let is_sure = kind.is_some() && object.is_none_or(|object| !self.objects[object].is_guess);
        if !is_sure && let Some(namesakes) = self.pasted_methods(object, name) {
            if object.is_none_or(|object| self.objects[object].class.is_none())
                && listed(self, None).is_some()
            {
                self.stop(span, format!("this may be the pasted `{name}` or the library's; declare the type of its receiver"));
            }
            let arguments = self.arguments(arguments);
            return self.call_pasted(&namesakes, arguments, span);
        }
        let has_class = object.is_some_and(|object| self.objects[object].class.is_some());
        let found = kind
            .and_then(|kind| listed(self, Some(kind)))
            .or_else(|| {
                listed(self, None).filter(|_| !is_sure || matches!(receiver, Value::Input(_)))
            })
            .filter(|_| !has_class)
            .or_else(|| listed(self, Some(Kind::Optional)));
        let Some((operation, assumed)) = found else {
            let is_data = object.is_some_and(|object| self.is_untyped_parameter(object));
            let mut passed = self.arguments(arguments);
            passed.extend(Passed::all(vec![receiver], span));
            return match kind.is_some_and(|kind| kind != Kind::Device)
                || is_data
                || has_class && listed(self, None).is_some()
            {
                true => self.call_unlisted(name, passed, span),
                false => self.call_unshown(name, passed, span),
            };
        };
        if operation == Operation::ReadInto {
            return self.read_into(arguments, span);
        }
        let operation = match (operation, arguments) {
            (Operation::RemoveAt, [only]) if self.is_boxed(&only.value) => Operation::Remove,
            _ => operation,
        };
        if let Some(object) = object.filter(|_| kind != Some(assumed) && assumed.is_collection()) {
            self.learn_kind(object, assumed, true);
        }
        let passed = self.arguments(arguments);
        self.perform(Call::method(
            with_spread(operation, arguments),
            receiver,
            passed,
            span,
        ))
    }

    /// The pasted methods that a call on `object` may mean, or the function in its field.
    fn pasted_methods(
        &mut self,
        object: Option<ObjectId>,
        name: &str,
    ) -> Option<Vec<Callable<'a>>> {
        let field = object.and_then(|object| self.objects[object].fields.get(name));
        if let Some(Value::Function(held)) =
            field.and_then(|&slot| self.objects[self.slots[slot].object].held.as_ref())
        {
            return Some(held.clone());
        }
        let is_exact = |&object: &ObjectId| {
            self.objects[object].name == "this"
                || self.objects[object].origin == Origin::Made && !self.objects[object].is_several
        };
        let class = object.and_then(|object| self.objects[object].class);
        let mut namesakes = class.map_or(Vec::new(), |class| self.methods(class, object, name));
        if namesakes.is_empty() || !object.as_ref().is_some_and(is_exact) {
            // It may be of any class that has the method, or that extends its own.
            let may_be = |one: &Callable<'a>| match (class, one.class) {
                (Some(class), Some(other)) => {
                    !std::ptr::eq(class, other)
                        && self
                            .family(other)
                            .iter()
                            .any(|base| std::ptr::eq(*base, class))
                }
                _ => true,
            };
            namesakes.extend(self.any_methods(name, object).into_iter().filter(may_be));
        }
        Some(namesakes).filter(|namesakes| !namesakes.is_empty())
    }
}

/// What `operation` is when items are spread into its arguments, which makes them one list here.
fn with_spread(operation: Operation, arguments: &[Argument]) -> Operation {
    match (operation, arguments) {
        _ if !arguments.iter().any(|argument| is_spread(&argument.value)) => operation,
        (Operation::Push, [_]) => Operation::Extend,
        (Operation::Min | Operation::Max, [_]) | (Operation::Print | Operation::Format, _) => {
            operation
        }
        _ => Operation::Unmodelled,
    }
}

/// `super`, or Python's `super()`.
fn is_super(expr: &tree::Expr) -> bool {
    match &expr.kind {
        ExprKind::Call(callee, _) => is_super(callee),
        ExprKind::Name(name) => name == "super",
        _ => false,
    }
}
