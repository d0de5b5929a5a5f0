//! Calls: which code or which part of the library each one means.

use complexity_syntax::tree::{
    Argument, Binary, Expr, ExprKind, FunctionRole, Language, Type, Unary,
};

use super::Translator;
use super::routines::points_to_one;
use crate::library::{self, Kind, Operation};
use crate::machine::code::{Action, Call, Operand, Primitive, RoutineId};
use crate::machine::shape::Shape;

/// A call into the library, with its subject first.
pub(super) struct LibraryCall<'t> {
    pub operation: Operation,
    /// The kind of its subject, as far as the text shows.
    pub kind: Kind,
    pub name: &'t str,
    pub operands: Vec<&'t Expr>,
    /// Arguments with names, such as Python's `key=`.
    pub options: Vec<&'t Argument>,
    /// C++'s `sort(a, a + n)` works on a part of its subject, which ends here.
    pub end: Option<&'t Expr>,
}

impl<'t> Translator<'t> {
    pub(super) fn routines_named(&self, name: &str) -> Vec<RoutineId> {
        let is_same = |other: &str| {
            other == name
                || (self.language == Language::Pseudocode && other.eq_ignore_ascii_case(name))
        };
        let in_scope = |scope: &super::Scope| -> Vec<_> {
            let named = scope.routines.iter().filter(|(other, _)| is_same(other));
            named.map(|&(_, id)| id).collect()
        };
        let mut found = self.scopes.iter().rev().map(in_scope);
        found.find(|all| !all.is_empty()).unwrap_or_default()
    }

    fn methods_named(&self, name: &str) -> Vec<RoutineId> {
        let all = self.classes.values().flat_map(|class| &class.methods);
        all.filter(|(other, _)| other == name)
            .map(|&(_, id)| id)
            .collect()
    }

    /// The names of `a.b.c`, if it starts with something that is no variable.
    fn path(&self, expr: &'t Expr) -> Option<Vec<&'t str>> {
        match &expr.kind {
            ExprKind::Name(name) if self.find(name).is_some() => None,
            ExprKind::Name(name) => Some(match self.imports.get(&name[..]) {
                Some(path) => path.iter().map(String::as_str).collect(),
                None => vec![name],
            }),
            ExprKind::Member(owner, name) => {
                let mut path = self.path(owner)?;
                path.push(name);
                Some(path)
            }
            _ => None,
        }
    }

    /// The kind of collection that `expr` gives, if that shows without running it.
    fn kind_of(&self, expr: &'t Expr) -> Option<Kind> {
        self.shape_of(expr).kind().or_else(|| match &expr.kind {
            ExprKind::Text(_) => Some(Kind::Text),
            ExprKind::Range(_) => Some(Kind::Iterator),
            ExprKind::Call(..) => {
                let is_lazy = self
                    .library_call(expr)
                    .is_some_and(|call| self.is_lazy(&call));
                is_lazy.then_some(Kind::Iterator)
            }
            _ => None,
        })
    }

    fn shape_of(&self, expr: &Expr) -> Shape {
        let var = match &expr.kind {
            ExprKind::Name(name) => self.find(name),
            ExprKind::Member(owner, name) if self.has_fields(owner) => {
                self.fields.get(name).copied()
            }
            ExprKind::Index(table, _) => return self.shape_of(table).item(),
            _ => None,
        };
        var.map(|var| self.code.variables[var].shape.clone())
            .unwrap_or_default()
    }

    pub(super) fn is_lazy(&self, call: &LibraryCall) -> bool {
        library::cost(self.language, call.operation, call.kind) == library::Cost::Lazy
            || (call.operation == Operation::Same && call.kind == Kind::Iterator)
    }

    pub(super) fn library_call(&self, expr: &'t Expr) -> Option<LibraryCall<'t>> {
        let ExprKind::Call(callee, arguments) = &expr.kind else {
            return None;
        };
        let (plain, options): (Vec<_>, Vec<_>) = arguments.iter().partition(|a| a.name.is_none());
        let mut operands: Vec<_> = plain.into_iter().map(|argument| &argument.value).collect();
        let (ExprKind::Name(name) | ExprKind::Member(_, name)) = &callee.kind else {
            return None;
        };
        let mut call = LibraryCall {
            operation: Operation::Step,
            kind: Kind::List,
            name,
            operands: Vec::new(),
            options,
            end: None,
        };
        if let Some(path) = self.path(callee) {
            if path.len() == 1 && !self.routines_named(name).is_empty() {
                return None;
            }
            let mut ranged = operands.clone();
            let is_of_numbers = ["min", "max", "pow", "swap", "gcd", "printf"].contains(&&name[..]);
            if matches!(self.language, Language::Cpp | Language::CFamily) && !is_of_numbers {
                call.end = gather_range(&mut ranged);
            }
            if let Some(operation) = library::function(self.language, &path, ranged.len()) {
                if self.language == Language::Python
                    && matches!(
                        operation,
                        Operation::Map | Operation::Filter | Operation::Reduce
                    )
                    && ranged.len() > 1
                {
                    ranged.swap(0, 1);
                }
                let kind = ranged
                    .first()
                    .and_then(|subject| self.shape_of(subject).kind());
                (call.operation, call.kind) = (operation, kind.unwrap_or(Kind::List));
                call.operands = ranged;
                return Some(call);
            }
        }
        let ExprKind::Member(receiver, _) = &callee.kind else {
            return None;
        };
        if self.has_fields(receiver) {
            return None;
        }
        let known = self.kind_of(receiver);
        let lookup = |kind| library::method(self.language, kind, name, operands.len());
        let found = match known {
            // An array that JavaScript makes from a sequence has every method of an array.
            Some(Kind::Iterator) => lookup(known).or_else(|| lookup(Some(Kind::List))),
            Some(_) => lookup(known).or_else(|| lookup(Some(Kind::Optional))),
            None if !self.methods_named(name).is_empty() => None,
            None if name == "add" && self.language == Language::Python => lookup(None),
            None => lookup(Some(Kind::List)).or_else(|| lookup(None)),
        };
        (call.operation, call.kind) = found?;
        operands.insert(0, receiver);
        (call.operands, call.end) = (operands, None);
        Some(call)
    }

    pub(super) fn call(
        &mut self,
        whole: &'t Expr,
        callee: &'t Expr,
        arguments: &'t [Argument],
        wanted: Option<Kind>,
    ) -> Operand {
        if let Some(call) = self.library_call(whole) {
            return self.operation(whole, &call, wanted);
        }
        match &callee.kind {
            ExprKind::Name(name) if self.find(name).is_none() => {
                let routines = self.routines_named(name);
                if self.classes.contains_key(&name[..]) {
                    self.construct(name, arguments)
                } else if !routines.is_empty() {
                    self.call_one_of(&routines, arguments)
                } else if library::kind_named(self.language, name).is_some() {
                    let name = name.clone();
                    let ty = Type::Named {
                        name,
                        arguments: Vec::new(),
                    };
                    self.new_object(&ty, arguments)
                } else if self.imports.contains_key(&name[..]) || name.ends_with('!') {
                    self.stop(format!("the cost of `{name}` is not known"))
                } else {
                    self.unshown(name, arguments)
                }
            }
            ExprKind::Member(receiver, name) => {
                let methods = self.methods_named(name);
                let is_new = matches!(receiver.kind, ExprKind::New(..) | ExprKind::Call(..));
                if let ([middle], "split_at" | "split_at_mut", true) =
                    (arguments, &name[..], methods.is_empty())
                {
                    let (whole, middle) = (self.value(receiver), self.value(&middle.value));
                    let length = self.library(Operation::Length, [&whole]);
                    let parts = [(Operand::Whole(0), middle.clone()), (middle, length)];
                    let parts = parts.map(|(from, to)| {
                        self.apply(Primitive::View, vec![whole.clone(), from, to])
                    });
                    return self.apply(Primitive::Tuple, parts.into());
                }
                if methods.is_empty() {
                    return self.stop(format!("the cost of `{name}` is not known"));
                }
                let object = is_new
                    .then(|| self.value(receiver))
                    .and_then(|made| made.var());
                if !self.has_fields(receiver) && !object.is_some_and(|o| self.objects.contains(&o))
                {
                    return self.stop("a method is followed only on the one object of its class");
                }
                self.call_one_of(&methods, arguments)
            }
            _ => {
                let callee = self.value(callee);
                let arguments = arguments.iter().map(|a| self.value(&a.value)).collect();
                self.invoke(callee, arguments)
            }
        }
    }

    fn unshown(&mut self, name: &str, arguments: &'t [Argument]) -> Operand {
        // Textbooks give capitals to arrays, graphs and sets, and may never index them.
        let is_capital = |argument: &Argument| matches!(&argument.value.kind, ExprKind::Name(name) if name.starts_with(char::is_uppercase) && !crate::program::is_size_name(name));
        if self.language == Language::Pseudocode && arguments.iter().any(is_capital) {
            return self.stop(format!(
                "`{name}` is handed a whole collection, and its code is not shown; paste it too"
            ));
        }
        let remark = format!("`{name}` is not shown, so it costs O(1) and changes nothing.");
        self.code.remarks.insert(remark);
        let arguments = arguments.iter().map(|a| self.value(&a.value)).collect();
        self.apply(Primitive::Unshown, arguments)
    }

    fn call_one_of(&mut self, routines: &[RoutineId], arguments: &'t [Argument]) -> Operand {
        let fits = |&&id: &&RoutineId| {
            let counts = self.code.routines[id].required..=self.sources[&id].parameters.len();
            counts.contains(&arguments.len())
        };
        let [&id] = routines.iter().filter(fits).collect::<Vec<_>>()[..] else {
            return self.stop("no one function of this name takes this many arguments");
        };
        let source = self.sources[&id];
        let mut values = vec![Operand::Null; source.parameters.len()];
        let mut places = Vec::new();
        for (position, argument) in arguments.iter().enumerate() {
            let is_named = |parameter: &complexity_syntax::tree::Parameter| matches!(&parameter.pattern, complexity_syntax::tree::Pattern::Name(name) if Some(name) == argument.name.as_ref());
            let position = source
                .parameters
                .iter()
                .position(is_named)
                .unwrap_or(position);
            let parameter = &source.parameters[position];
            let shape = parameter
                .ty
                .as_ref()
                .map(|ty| Shape::declared(self.language, ty));
            let shape = shape.unwrap_or_default();
            let (is_lent, given) = match &argument.value.kind {
                ExprKind::Unary(Unary::AddressOf, inner) => (true, &**inner),
                _ => (
                    parameter.is_reference && self.language != Language::Rust,
                    &argument.value,
                ),
            };
            let is_passed_on = points_to_one(source, parameter)
                || (self.language == Language::Rust
                    && parameter.is_reference
                    && shape.kind().is_none());
            let is_single = shape.kind().is_none() || points_to_one(source, parameter);
            let is_place = matches!(given.kind, ExprKind::Name(_) | ExprKind::Index(..));
            let value = if (is_lent || is_passed_on) && is_single && is_place {
                let place = self.place(given);
                let value = self.load(&place);
                places.push((position, self.temporary(), place));
                value
            } else if is_lent
                && self.language != Language::Rust
                && matches!(given.kind, ExprKind::Index(..))
                && !parameter.is_reference
            {
                self.stop("a pointer into an array is not followed")
            } else {
                let value = self.value_as(given, shape.kind());
                let is_class = matches!(parameter.ty, Some(Type::Named { .. }));
                let is_copied = self.language == Language::Cpp && is_class && !is_lent;
                let value = self.converted(value, &shape);
                match is_copied && shape.kind().is_some() {
                    true => self.library(Operation::Copy, [&value]),
                    false => value,
                }
            };
            values[position] = Operand::Var(self.saved(value));
        }
        let result = self.temporary();
        if let Some(ty) = &source.returns {
            self.code.variables[result].shape = Shape::declared(self.language, ty);
        }
        self.emit(Action::Call(Call {
            result,
            callee: Operand::Routine(id),
            arguments: values,
            written_back: places
                .iter()
                .map(|&(position, var, _)| (position, var))
                .collect(),
        }));
        for (_, var, place) in places {
            self.store(&place, Operand::Var(var));
        }
        Operand::Var(result)
    }

    pub(super) fn construct(&mut self, name: &str, arguments: &'t [Argument]) -> Operand {
        let class = &self.classes[name];
        let (source, is_only_one) = (class.source, class.made <= 1);
        let is_constructor = |id: &RoutineId| self.sources[id].role == FunctionRole::Constructor;
        let methods = class.methods.iter().map(|&(_, id)| id);
        let constructors: Vec<_> = methods.filter(is_constructor).collect();
        if source
            .bases
            .iter()
            .any(|base| self.classes.contains_key(&base[..]))
        {
            return self.stop("a class that inherits code is not followed");
        }
        if self.making.contains(&&source.name[..]) {
            return self.stop("an object that holds another of its class is not followed");
        }
        self.making.push(&source.name);
        self.start_fields(source, true);
        self.making.pop();
        if constructors.is_empty() {
            for argument in arguments {
                let value = self.value(&argument.value);
                self.apply(Primitive::Keep, vec![value]);
            }
        } else {
            self.call_one_of(&constructors, arguments);
        }
        let object = self.saved(Operand::Whole(1));
        let has_methods = self.classes[name].methods.len() > constructors.len();
        if is_only_one && has_methods && (!constructors.is_empty() || arguments.is_empty()) {
            self.objects.insert(object);
        }
        Operand::Var(object)
    }

    pub(super) fn new_object(&mut self, ty: &Type, arguments: &'t [Argument]) -> Operand {
        let Type::Named { name, .. } = ty else {
            return self.stop("making this is not followed");
        };
        if self.classes.contains_key(&name[..]) {
            return self.construct(name, arguments);
        }
        let shape = Shape::declared(self.language, ty);
        let Some(kind) = shape.kind() else {
            return match library::kind_named(self.language, name) {
                Some(_) => self.apply(Primitive::Data, Vec::new()),
                None => self.unshown(name, arguments),
            };
        };
        let mut given: Vec<_> = arguments.iter().map(|argument| &argument.value).collect();
        if gather_range(&mut given).is_some() {
            return self.stop("a collection made from part of another is not followed");
        }
        let is_whole_range = given.len() < arguments.len();
        let values: Vec<_> = given.iter().map(|expr| self.materialised(expr)).collect();
        let is_java = matches!(self.language, Language::Java)
            || name.starts_with(char::is_uppercase) && self.language == Language::CFamily;
        let has_length = !is_java && matches!(kind, Kind::List | Kind::Builder | Kind::Deque);
        let made = match &values[..] {
            [] => self.library(Operation::Of(kind), []),
            [Operand::Routine(id)] if self.takes_one_step(*id) => {
                self.library(Operation::Of(kind), [])
            }
            [only] if is_whole_range || self.shape(only).kind().is_some() || !has_length => {
                self.library(Operation::Collect(kind), [only])
            }
            [length, rest @ ..] if has_length && rest.len() <= 1 => {
                let item = match (rest.first(), shape.item().kind()) {
                    (Some(item), _) => item.clone(),
                    (None, Some(inner)) => self.library(Operation::Of(inner), []),
                    (None, None) => Operand::Whole(0),
                };
                let list = self.apply(Primitive::Make, vec![length.clone(), item]);
                match kind {
                    Kind::List => list,
                    _ => self.library(Operation::Collect(kind), [&list]),
                }
            }
            _ => self.stop(format!("this way to make a `{name}` is not followed")),
        };
        made.var()
            .inspect(|&var| self.code.variables[var].shape = shape);
        made
    }
}

/// Makes C++'s `v.begin(), v.end()` or `a, a + n` one operand, and gives the `n` if there is one.
fn gather_range<'t>(operands: &mut Vec<&'t Expr>) -> Option<&'t Expr> {
    let called = |expr: &'t Expr, names: &[&str]| match &expr.kind {
        ExprKind::Call(callee, _) => match &callee.kind {
            ExprKind::Member(owner, name) if names.contains(&&name[..]) => Some(&**owner),
            _ => None,
        },
        _ => None,
    };
    let [first, second, ..] = operands[..] else {
        return None;
    };
    let start = called(first, &["begin", "cbegin", "rbegin"]);
    let end = match (&first.kind, &second.kind) {
        _ if start.is_some() && called(second, &["end", "cend", "rend"]).is_some() => None,
        (_, ExprKind::Binary(Binary::Add, base, length)) if start.is_some() => {
            called(base, &["begin"])?;
            Some(&**length)
        }
        (ExprKind::Name(name), ExprKind::Binary(Binary::Add, base, length)) if matches!(&base.kind, ExprKind::Name(other) if other == name) => {
            Some(&**length)
        }
        _ => return None,
    };
    operands.splice(..2, [start.unwrap_or(first)]);
    end
}
