//! Calls of pasted code, and of code that is not shown.

use complexity_syntax::tree::{Argument, Expr, ExprKind, FunctionRole, Language, Type, Unary};

use super::Translator;
use super::lookup::base_of;
use super::places::Place;
use crate::library::{self, Kind, Operation};
use crate::machine::code::{Action, Operand, Primitive};
use crate::machine::shape::Shape;
use crate::program::is_size_name;

/// How the methods start that run a lambda of Java.
const JAVA_CALLS: [&str; 6] = ["accept", "apply", "call", "get", "run", "test"];

impl<'t> Translator<'t> {
    pub(super) fn call(
        &mut self,
        whole: &'t Expr,
        callee: &'t Expr,
        arguments: &'t [Argument],
        wanted: Option<Kind>,
    ) -> Operand {
        if let Some(call) = self.library_call(whole) {
            return self.operation(&call, wanted);
        }
        match &callee.kind {
            _ if is_super(callee) && matches!(callee.kind, ExprKind::Name(_)) => {
                self.call_base(None, arguments)
            }
            ExprKind::This if let Some(class) = self.class => {
                let this = self.this();
                self.call_one_of(&self.methods_of(class, None), Some(this), arguments)
            }
            ExprKind::Name(name) | ExprKind::Member(_, name)
                if ["make_unique", "make_shared"].contains(&&name[..])
                    && let Some(class) = self.text[whole.span.clone()].split(['<', '>']).nth(1)
                    && let Some(class) = self.class_named(class.trim()) =>
            {
                self.construct(class, arguments)
            }
            // Java has one set of names for variables and another for methods.
            ExprKind::Name(name)
                if self.find(name).is_none() || self.language == Language::Java =>
            {
                self.call_name(name, arguments)
            }
            ExprKind::Name(name)
                if let Some(id) = self.find(name).and_then(|var| self.note(var).closure)
                    && self.sources[&id].name.is_empty()
                    && self.routines_named(name).is_empty() =>
            {
                self.call_one_of(&[id], None, arguments)
            }
            ExprKind::Member(receiver, name) if is_super(receiver) => {
                self.call_base(Some(name), arguments)
            }
            ExprKind::Member(receiver, name) => self.call_method(receiver, name, arguments),
            _ => self.call_value(callee, arguments),
        }
    }

    fn call_value(&mut self, callee: &'t Expr, arguments: &'t [Argument]) -> Operand {
        let callee = self.value(callee);
        if arguments.iter().any(|argument| argument.name.is_some()) {
            return self.stop("which parameters get these arguments is not known");
        }
        let arguments = self.plain_values(arguments);
        self.invoke(callee, arguments)
    }

    fn plain_values(&mut self, arguments: &'t [Argument]) -> Vec<Operand> {
        arguments
            .iter()
            .map(|argument| self.value(&argument.value))
            .collect()
    }

    fn call_name(&mut self, name: &str, arguments: &'t [Argument]) -> Operand {
        let mut routines = self.routines_named(name);
        if routines.is_empty() && matches!(self.language, Language::Java | Language::CFamily) {
            routines = self.methods_named(None, name);
        }
        if let Some(class) = self.class_named(name) {
            self.construct(class, arguments)
        } else if !routines.is_empty() {
            self.call_one_of(&routines, None, arguments)
        } else if ["del", "delete"].contains(&name) {
            arguments
                .iter()
                .for_each(|argument| self.delete(&argument.value));
            Operand::Null
        } else if library::kind_named(self.language, name).is_some() {
            let ty = Type::Named {
                name: name.into(),
                arguments: Vec::new(),
            };
            self.new_object(&ty, arguments)
        } else if self.imports.contains_key(name) || name.ends_with('!') {
            self.unlisted(name, None, arguments)
        } else {
            self.external_call(name, arguments)
        }
    }

    /// `super.name(…)`, or with no name the base's constructor.
    fn call_base(&mut self, name: Option<&str>, arguments: &'t [Argument]) -> Operand {
        let base = self.class.and_then(|class| self.base_of(class));
        let (routines, this) = (
            base.map(|base| self.methods_of(base, name))
                .unwrap_or_default(),
            self.this(),
        );
        match routines[..] {
            [] => self.external_call("super", arguments),
            _ => self.call_one_of(&routines, Some(this), arguments),
        }
    }

    fn call_method(
        &mut self,
        receiver: &'t Expr,
        name: &str,
        arguments: &'t [Argument],
    ) -> Operand {
        if let Some(class) = self.class_meant(receiver) {
            // Python may hand over the receiver as the first argument.
            let has_this = matches!(
                arguments.first(),
                Some(Argument {
                    value: Expr {
                        kind: ExprKind::This,
                        ..
                    },
                    ..
                })
            );
            let routines = self.methods_of(class, Some(name));
            let is_method = routines
                .iter()
                .any(|id| self.sources[id].role != FunctionRole::Plain);
            return match routines[..] {
                // A variant of one of Rust's enums, which holds these values.
                [] if self.language == Language::Rust
                    && self.static_field(receiver, name).is_some() =>
                {
                    let parts = self.plain_values(arguments);
                    let held = self.apply(Primitive::Tuple, parts);
                    self.apply(Primitive::Data, vec![held])
                }
                [] => self.unlisted(name, None, arguments),
                _ => self.call_one_of(
                    &routines,
                    None,
                    &arguments[usize::from(has_this && is_method)..],
                ),
            };
        }
        // Namespaces and modules are flattened.
        let is_in_module = self.text[receiver.span.end..].starts_with("::")
            && self
                .path(receiver)
                .is_some_and(|path| !library::is_namespace(self.language, path[0]));
        if is_in_module && !self.routines_named(name).is_empty() {
            return self.call_name(name, arguments);
        }
        if self
            .path(receiver)
            .is_some_and(|path| library::is_namespace(self.language, path[0]))
        {
            return self.unlisted(name, None, arguments);
        }
        if let Some([class]) = self.path(receiver).as_deref()
            && name == "new"
            && library::makes_record(class)
        {
            return self.external_call(class, arguments);
        }
        let is_sequence = self.is_sequence(receiver);
        let object = self.materialised(receiver);
        let note = self.note_on(&object);
        let class = note.class.or(self.class_of(receiver));
        let methods = self.methods_named(class, name);
        let is_lambda = note.is_function
            || note.is_foreign
                && methods.is_empty()
                && !["get", "call"].iter().any(|start| name.starts_with(start));
        if self.language == Language::Java
            && is_lambda
            && JAVA_CALLS.iter().any(|start| name.starts_with(start))
        {
            let arguments = self.plain_values(arguments);
            return self.invoke(object, arguments);
        }
        match (name, arguments) {
            _ if !methods.is_empty() && !is_sequence && self.shape(&object).kind().is_none() => {
                let result = self.call_one_of(&methods, Some(object), arguments);
                if class.is_none()
                    && library::method(self.language, None, name, arguments.len()).is_some()
                {
                    self.note_ambiguity(name);
                }
                result
            }
            ("split_at" | "split_at_mut", [middle]) => {
                let (middle, length) = (
                    self.value(&middle.value),
                    self.library(Operation::Length, [&object]),
                );
                let parts = [(Operand::Whole(0), middle.clone()), (middle, length)];
                let parts = parts
                    .map(|(from, to)| self.apply(Primitive::View, vec![object.clone(), from, to]));
                self.apply(Primitive::Tuple, parts.into())
            }
            // A field that holds a function.
            _ if methods.is_empty() && class.is_some() && self.name_usage.fields.contains(name) => {
                let field = self.field(name);
                let (callee, arguments) = (
                    self.load(&Place::Field(object, field)),
                    self.plain_values(arguments),
                );
                self.invoke(callee, arguments)
            }
            // A number has no method that goes through anything.
            _ if matches!(self.shape(&object), Shape::Whole | Shape::Real) => {
                let values = self.plain_values(arguments);
                self.apply(Primitive::Data, [vec![object], values].concat())
            }
            _ => self.unlisted(name, Some(object), arguments),
        }
    }

    /// The last call may be of the library's method of this name.
    fn note_ambiguity(&mut self, name: &str) {
        let mut calls = self
            .steps
            .iter_mut()
            .filter_map(|step| match &mut step.action {
                Action::Call(call) => Some(call),
                _ => None,
            });
        if let Some(call) = calls.next_back() {
            call.ambiguity = Some(format!(
                "this may be the pasted `{name}` or the library's; declare the type of its receiver"
            ));
        }
    }

    /// Library code that is in no table, or a method of a class that is not shown.
    pub(super) fn unlisted(
        &mut self,
        name: &str,
        receiver: Option<Operand>,
        arguments: &'t [Argument],
    ) -> Operand {
        let handed = arguments
            .iter()
            .map(|argument| self.materialised(&argument.value));
        let handed = receiver.into_iter().chain(handed).collect();
        self.uncosted(&format!("the cost of `{name}` is not known"), handed)
    }

    pub(super) fn external_call(&mut self, name: &str, arguments: &'t [Argument]) -> Operand {
        let is_whole_collection = |argument: &Argument| match &argument.value.kind {
            // Textbooks give capitals to arrays, graphs and sets, and may never index them.
            ExprKind::Name(name) => {
                self.language == Language::Pseudocode
                    && name.starts_with(char::is_uppercase)
                    && !is_size_name(name)
            }
            _ => base_of(&argument.value).is_some_and(|(_, is_iterator)| is_iterator),
        };
        let may_be_imported = self
            .imports
            .get("*")
            .is_some_and(|path| !["math", "typing"].contains(&&path[0][..]));
        let is_collection = name.starts_with(char::is_uppercase)
            && library::is_unlisted_collection(self.language, name);
        let why = if arguments.iter().any(is_whole_collection) {
            Some("is passed a whole collection, and its code is not shown")
        } else {
            (may_be_imported || is_collection)
                .then_some("is not shown, and may be more than one step")
        };
        let value = |argument: &'t Argument| match &argument.value.kind {
            // `&a[i]` is most often one item.
            ExprKind::Unary(Unary::AddressOf, item) if matches!(item.kind, ExprKind::Index(..)) => {
                self.value(item)
            }
            _ => self.materialised(&argument.value),
        };
        let values = arguments.iter().map(value).collect();
        if let Some(why) = why {
            return self.uncosted(&format!("`{name}` {why}; paste it too"), values);
        }
        if self.language == Language::Pseudocode && !arguments.is_empty() {
            let reason =
                format!("`{name}` is not shown, and may change what it is given; paste it too");
            self.explained(Primitive::MayEnd, &reason, Vec::new());
        }
        let result = self.apply(Primitive::External, values);
        if let Operand::Var(var) = result {
            self.code.external.insert(var, name.into());
            self.note_mut(var).is_foreign =
                name.starts_with(char::is_uppercase) && self.language != Language::Pseudocode;
        }
        result
    }

    /// Python's `del`, and JavaScript's `delete`.
    fn delete(&mut self, target: &'t Expr) {
        match &target.kind {
            ExprKind::Index(..) if let Place::Cell(table, key) = self.place(target) => {
                if self.language == Language::Python {
                    self.library(Operation::RemoveAt, [&table, &key]);
                } else if self.shape(&table).kind().is_none_or(Kind::is_map) {
                    self.suggest(&table, Kind::HashMap);
                    self.on_property(Operation::Remove, [&table, &key]);
                }
            }
            ExprKind::Slice(..) => drop(self.place(target)),
            _ => {
                let value = self.value(target);
                self.release(value);
            }
        }
    }
}

/// `super`, or Python's `super()`.
fn is_super(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Call(callee, _) => is_super(callee),
        ExprKind::Name(name) => name == "super",
        _ => false,
    }
}
