//! Which pasted function a call means, and how each argument reaches its parameter.

use complexity_syntax::tree::{
    Argument, Expr, ExprKind, Function, FunctionRole, Language, Parameter, Pattern, Type, Unary,
};

use complexity_syntax::walk::each_expr;

use super::Translator;
use super::endings::is_generator;
use super::places::Place;
use super::routines::points_to_one;
use super::statements::is_assigned;
use crate::library::{Kind, Operation};
use crate::machine::code::{Action, Call, Operand, Primitive, RoutineId};
use crate::machine::shape::{Shape, is_handle};

/// How many calls deep a reference is followed, to see whether it is assigned to.
const MAX_HANDINGS: usize = 2;

impl<'t> Translator<'t> {
    /// Calls the one of the `routines` that takes these arguments. A method gets `this` if no other receiver.
    pub(super) fn call_one_of(
        &mut self,
        routines: &[RoutineId],
        receiver: Option<Operand>,
        arguments: &'t [Argument],
    ) -> Operand {
        let fits = |&&id: &&RoutineId| {
            let parameters = &self.sources[&id].parameters;
            let needed = parameters
                .iter()
                .filter(|one| one.default.is_none() && !one.is_variadic);
            arguments.len() >= needed.count()
                && (arguments.len() <= parameters.len()
                    || parameters.iter().any(|one| one.is_variadic))
        };
        let mut fitting = Vec::from_iter(routines.iter().filter(fits));
        if fitting.len() > 1 {
            fitting.retain(|id| self.has_types_for(self.sources[id], arguments));
        }
        // A file may hold several versions of one function, and each then calls itself.
        let current = self.frame.routine;
        let types = |id: RoutineId| self.sources[&id].parameters.iter().map(|each| &each.ty);
        let is_version = |&&id: &&RoutineId| {
            self.owner_of(id) == self.owner_of(current) && types(id).eq(types(current))
        };
        if fitting.contains(&&current) && fitting.iter().all(is_version) {
            fitting.retain(|&&id| id == current);
        }
        let id = match (&fitting[..], routines) {
            (&[&id], _) => id,
            ([], &[id]) if self.language == Language::JavaScript => id,
            _ => {
                return self
                    .stop("no one pasted function fits this call; check its name and arguments");
            }
        };
        let source = self.sources[&id];
        if is_generator(source) && !self.endings.is_used_up(&self.span) {
            self.stop("a generator is supported only where all its items are asked for");
        }
        let is_method = source.role != FunctionRole::Plain;
        let receiver = is_method.then(|| receiver.unwrap_or_else(|| self.this()));
        let (mut values, mut places) = (vec![Operand::Null; source.parameters.len()], Vec::new());
        let gathers = source.parameters.iter().position(|one| one.is_variadic);
        let mut rest = Vec::new();
        for (position, argument) in arguments.iter().enumerate() {
            let is_named = |one: &Parameter| matches!(&one.pattern, Pattern::Name(name) if Some(name) == argument.name.as_ref());
            let position = match argument.name {
                Some(_) => source.parameters.iter().position(is_named),
                None => {
                    Some(position).filter(|&position| position < gathers.unwrap_or(values.len()))
                }
            };
            let Some(position) = position else {
                rest.push(self.value(&argument.value));
                continue;
            };
            let (value, place) =
                self.argument(source, &source.parameters[position], &argument.value);
            places.extend(place.map(|place| (position, self.temporary(), place)));
            let keeps = matches!(value, Operand::Null | Operand::Routine(_));
            values[position] = if keeps {
                value
            } else {
                Operand::Var(self.saved(value))
            };
        }
        if let Some(position) = gathers {
            values[position] = match &rest[..] {
                // An array of Java stands for all the arguments.
                [array] if self.language == Language::Java && self.note_on(array).is_pointer => {
                    array.clone()
                }
                _ => self.apply(Primitive::Library(Operation::Of(Kind::List)), rest),
            };
        }
        let result = self.temporary();
        let outer = self.class;
        self.class = self.owner_of(id).or(outer);
        if source.returns.is_some() {
            self.note_type(result, source.returns.as_ref());
        }
        self.class = outer;
        self.emit(Action::Call(Call {
            result,
            callee: Operand::Routine(id),
            receiver,
            arguments: values,
            written_back: places
                .iter()
                .map(|&(position, var, _)| (position, var))
                .collect(),
            ambiguity: None,
        }));
        for (_, var, place) in places {
            self.store(&place, Operand::Var(var));
        }
        Operand::Var(result)
    }

    /// Whether no argument is seen to be a collection where a number is wanted, or the other way round.
    fn has_types_for(&self, function: &Function, arguments: &'t [Argument]) -> bool {
        function
            .parameters
            .iter()
            .zip(arguments)
            .all(|(parameter, argument)| {
                let wanted = parameter
                    .ty
                    .as_ref()
                    .map(|ty| Shape::declared(self.language, ty));
                let given = match argument.value.kind {
                    ExprKind::Whole(_) => Shape::Whole,
                    ExprKind::Text(_) => Shape::of_kind(Kind::Text),
                    _ => self.shape_of(&argument.value),
                };
                match (wanted.unwrap_or_default(), given) {
                    (Shape::Unknown, _) | (_, Shape::Unknown) => true,
                    (wanted, given) => {
                        wanted.kind().map(Kind::is_string) == given.kind().map(Kind::is_string)
                    }
                }
            })
    }

    /// Whether `function` may put another collection in `parameter`, itself or through so many calls.
    fn may_replace(&self, function: &Function, parameter: &Parameter, calls: usize) -> bool {
        let Pattern::Name(name) = &parameter.pattern else {
            return false;
        };
        let is_it = |argument: &Argument| matches!(&argument.value.kind, ExprKind::Name(other) if other == name);
        let mut is_replaced = is_assigned(&function.body, name);
        each_expr(&function.body, &mut |expr| {
            if let ExprKind::Call(callee, arguments) = &expr.kind
                && let ExprKind::Name(called) | ExprKind::Member(_, called) = &callee.kind
                && let Some(position) = arguments.iter().position(is_it)
            {
                let replaces = |id: &RoutineId| {
                    let (other, theirs) =
                        (self.sources[id], self.sources[id].parameters.get(position));
                    !std::ptr::eq(other, function)
                        && theirs.is_some_and(|theirs| {
                            theirs.is_reference && self.may_replace(other, theirs, calls - 1)
                        })
                };
                is_replaced = is_replaced
                    || called == "swap" && arguments.len() == 2
                    || calls > 0 && self.routines_named(called).iter().any(replaces);
            }
        });
        is_replaced
    }

    /// The value that a parameter gets, and the place that its last value goes back to.
    fn argument(
        &mut self,
        function: &Function,
        parameter: &Parameter,
        given: &'t Expr,
    ) -> (Operand, Option<Place>) {
        let shape = parameter
            .ty
            .as_ref()
            .map(|ty| Shape::declared(self.language, ty))
            .unwrap_or_default();
        let (is_lent, inner) = match &given.kind {
            ExprKind::Unary(Unary::AddressOf, inner) => (true, &**inner),
            _ => (
                parameter.is_reference && self.language != Language::Rust,
                given,
            ),
        };
        let is_pointer = points_to_one(function, parameter);
        let is_passed_on = is_pointer || self.language == Language::Rust && parameter.is_reference;
        let is_set = (is_lent || is_passed_on)
            && self.may_replace(function, parameter, MAX_HANDINGS)
            && !matches!(parameter.ty, Some(Type::Pointer(_) | Type::Array(_)));
        let is_record = parameter
            .ty
            .as_ref()
            .is_some_and(|ty| self.class_in(ty).is_some() || is_handle(ty));
        // `Node*& t` and `Node** t` may be made to point at another record.
        let is_link = match &parameter.ty {
            Some(Type::Pointer(pointee)) if is_handle(pointee) => is_pointer,
            ty => self.may_be_cpp() && parameter.is_reference && ty.as_ref().is_some_and(is_handle),
        };
        let is_single = (shape.kind().is_none() || is_pointer) && !is_record || is_set || is_link;
        let is_place = matches!(
            inner.kind,
            ExprKind::Name(_) | ExprKind::Index(..) | ExprKind::Member(..)
        );
        if (is_lent || is_passed_on) && is_single && is_place {
            let place = self.place(inner);
            return (self.load(&place), Some(place));
        }
        let is_offset =
            matches!(inner.kind, ExprKind::Index(..)) && !parameter.is_reference && !is_record;
        let value = self.value_as(if is_offset { given } else { inner }, shape.kind());
        let is_copied = self.language == Language::Cpp
            && matches!(parameter.ty, Some(Type::Named { .. }) | None)
            && !is_lent;
        let value = self.converted(value, &shape);
        let value = match shape.kind() {
            // A closure copies for itself, since the library may call it too.
            Some(_) if function.name.is_empty() => value,
            // What is behind a reference may be `const`, which `std::move` copies after all.
            Some(_) if is_copied && self.is_moved(inner) && !self.note_on(&value).is_reference => {
                value
            }
            Some(_) if is_copied && self.is_moved(inner) => {
                self.uncosted("this may move the collection, or copy it", vec![value])
            }
            Some(_) if is_copied => self.library(Operation::Copy, [&value]),
            _ => self.owned(inner, value, is_copied),
        };
        (value, None)
    }
}
