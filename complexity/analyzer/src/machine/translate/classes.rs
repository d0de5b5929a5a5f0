//! Pasted classes: their fields, their methods and the making of their objects.

use complexity_syntax::Span;
use complexity_syntax::tree::{
    Argument, Class, Declaration, Expr, ExprKind, FunctionRole, Language, Pattern, Stmt, StmtKind,
    Storage, Type,
};

use super::places::Place;
use super::{Scope, Translator};
use crate::library;
use crate::machine::code::{Operand, Primitive, RoutineId, TOP, Var};
use crate::machine::shape::{Shape, WRAPPERS, is_among};

/// How many classes of one family are looked through, which also ends a circle of bases.
const MAX_FAMILY: usize = 8;

pub(super) struct ClassInfo<'t> {
    pub source: &'t Class,
    methods: Vec<(String, RoutineId)>,
    /// How many places in the text make one.
    pub made: usize,
}

fn fields_of(class: &Class) -> impl Iterator<Item = (&str, &Declaration, &Span)> {
    class
        .members
        .iter()
        .filter_map(|member| match &member.kind {
            StmtKind::Declare(field) if let Pattern::Name(name) = &field.pattern => {
                Some((&name[..], &**field, &member.span))
            }
            _ => None,
        })
}

/// Whether the class has one of it for all its objects.
fn is_static(field: &Declaration) -> bool {
    field.storage == Storage::Static
        || field.is_constant
            && matches!(
                field.value,
                Some(Expr {
                    kind: ExprKind::Whole(_),
                    ..
                })
            )
}

impl<'t> Translator<'t> {
    pub(super) fn hoist_class(&mut self, source: &'t Class) {
        let mut methods = Vec::new();
        for member in &source.members {
            match &member.kind {
                StmtKind::Function(method) => {
                    methods.push((method.name.clone(), self.announce(method)))
                }
                StmtKind::Class(inner) => self.hoist_class(inner),
                _ => {}
            }
        }
        self.classes.insert(
            &source.name,
            ClassInfo {
                source,
                methods,
                made: 0,
            },
        );
    }

    /// Gives the fields their types, once every class of a block is known.
    pub(super) fn declare_fields(&mut self, body: &'t [Stmt]) {
        for stmt in body {
            let StmtKind::Class(class) = &stmt.kind else {
                continue;
            };
            self.declare_fields(&class.members);
            for (name, field, span) in fields_of(class) {
                let var = if is_static(field) {
                    let var = self.variable(name, TOP);
                    self.statics.insert(name.into(), var);
                    self.code.variables[var].is_undeclared = true;
                    var
                } else {
                    self.field(name)
                };
                self.code.variables[var].is_constant = field.is_constant;
                self.at(span, |this| this.note_type(var, field.ty.as_ref()));
            }
        }
    }

    /// The variable that names a field of any record.
    pub(super) fn field(&mut self, name: &str) -> Var {
        if !self.fields.contains_key(name) {
            let var = self.variable(name, TOP);
            let variable = &mut self.code.variables[var];
            (variable.is_shared, variable.is_field) = (true, true);
            self.fields.insert(name.into(), var);
        }
        self.fields[name]
    }

    /// The object that `this` means here, which comes from outside if there is no method around.
    pub(super) fn this(&mut self) -> Operand {
        let var = self.receiver.unwrap_or_else(|| self.named("this"));
        self.code.variables[var].is_sole = true;
        Operand::Var(var)
    }

    pub(super) fn class_named(&self, name: &str) -> Option<&'t str> {
        let own = self.class.filter(|_| name == "Self");
        self.classes
            .get_key_value(name)
            .map(|(&name, _)| name)
            .or(own)
    }

    /// The class that `expr` names.
    pub(super) fn class_meant(&self, expr: &Expr) -> Option<&'t str> {
        match &expr.kind {
            ExprKind::Name(name) if self.find(name).is_none() => self.class_named(name),
            _ => None,
        }
    }

    pub(super) fn class_in(&self, ty: &Type) -> Option<&'t str> {
        match ty {
            Type::Pointer(pointee) => self.class_named(pointee.head()),
            _ => self.class_named(ty.head()),
        }
    }

    /// The first pasted class that `ty` mentions, at any depth.
    pub(super) fn class_inside(&self, ty: &Type) -> Option<&'t str> {
        match ty {
            Type::Array(item) | Type::Pointer(item) => self.class_inside(item),
            Type::Named { name, arguments } => (self.class_named(name))
                .or_else(|| arguments.iter().find_map(|each| self.class_inside(each))),
        }
    }

    /// The class that `expr` gives an object of, if that shows without running it.
    pub(super) fn class_of(&self, expr: &Expr) -> Option<&'t str> {
        match &expr.kind {
            ExprKind::This => self.class,
            ExprKind::New(ty, _) => self.class_in(ty),
            ExprKind::Call(callee, _) => self.class_meant(callee),
            _ => self.note(self.variable_of(expr)?).class,
        }
    }

    /// The number of a constant of some enum.
    pub(super) fn variant_named(&self, name: &str) -> Option<i64> {
        let all = self
            .classes
            .values()
            .flat_map(|class| fields_of(class.source));
        let mut namesakes = all.filter(|(other, field, _)| *other == name && field.ty.is_none());
        match (&namesakes.next()?.1.value.as_ref()?.kind, namesakes.next()) {
            (ExprKind::Whole(number), None) => i64::try_from(*number).ok(),
            _ => None,
        }
    }

    pub(super) fn static_field(&self, owner: &Expr, name: &str) -> Option<Var> {
        let is_of_class = self.class_meant(owner).is_some();
        let var = self.statics.get(name).copied();
        var.filter(|_| {
            is_of_class || self.class_of(owner).is_some() && !self.fields.contains_key(name)
        })
    }

    /// The class, and then those of its bases that are pasted.
    fn family(&self, class: &'t str) -> Vec<&ClassInfo<'t>> {
        let mut family = vec![&self.classes[class]];
        for at in 0..MAX_FAMILY {
            let bases = family
                .get(at)
                .into_iter()
                .flat_map(|member| &member.source.bases);
            family.extend(
                bases
                    .filter_map(|base| self.classes.get(&base[..]))
                    .collect::<Vec<_>>(),
            );
        }
        family
    }

    pub(super) fn owner_of(&self, method: RoutineId) -> Option<&'t str> {
        let mut classes = self.classes.iter();
        classes
            .find(|(_, class)| class.methods.iter().any(|&(_, id)| id == method))
            .map(|(&name, _)| name)
    }

    pub(super) fn base_of(&self, class: &'t str) -> Option<&'t str> {
        self.family(class).get(1).map(|base| &base.source.name[..])
    }

    /// The fields that each object of `class` has.
    pub(super) fn own_fields(&self, class: &'t str) -> Vec<Var> {
        let fields = self
            .family(class)
            .into_iter()
            .flat_map(|member| fields_of(member.source));
        fields
            .filter(|(_, field, _)| !is_static(field))
            .map(|(name, ..)| self.fields[name])
            .collect()
    }

    /// Whether `ty`, inside its wrappers, is a class with a field of that same class.
    pub(super) fn is_linked(&self, ty: &Type) -> bool {
        fn innermost(ty: &Type) -> &str {
            match ty {
                Type::Pointer(inner) => innermost(inner),
                Type::Named { arguments, .. }
                    if is_among(ty, WRAPPERS) && !arguments.is_empty() =>
                {
                    innermost(&arguments[0])
                }
                _ => ty.head(),
            }
        }
        self.class_named(innermost(ty)).is_some_and(|class| {
            let mut types =
                fields_of(self.classes[class].source).filter_map(|(_, field, _)| field.ty.as_ref());
            types.any(|ty| [class, "Self"].contains(&innermost(ty)))
        })
    }

    pub(super) fn has_collection_field(&self, class: &'t str) -> bool {
        let fields = self
            .family(class)
            .into_iter()
            .flat_map(|member| fields_of(member.source));
        let mut types = fields.filter_map(|(_, field, _)| field.ty.as_ref());
        types.any(|ty| {
            !matches!(ty, Type::Pointer(_)) && Shape::declared(self.language, ty).kind().is_some()
        })
    }

    /// Those of the nearest class in the family that has any. With no name, they are the constructors.
    pub(super) fn methods_of(&self, class: &'t str, name: Option<&str>) -> Vec<RoutineId> {
        let is_wanted = |(other, id): &&(String, RoutineId)| match self.sources[id].role {
            FunctionRole::Constructor => name.is_none_or(|name| name == other),
            FunctionRole::Implicit => false,
            FunctionRole::Plain | FunctionRole::Method => name == Some(other),
        };
        let of = |member: &ClassInfo| {
            member
                .methods
                .iter()
                .filter(is_wanted)
                .map(|&(_, id)| id)
                .collect::<Vec<_>>()
        };
        self.family(class)
            .into_iter()
            .map(of)
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }

    /// The methods that a call may mean, on an object of this class or of one that extends it.
    pub(super) fn methods_named(&self, class: Option<&'t str>, name: &str) -> Vec<RoutineId> {
        let may_be = |&&other: &&&'t str| {
            class.is_none_or(|class| {
                self.family(other)
                    .iter()
                    .any(|member| member.source.name == class)
            })
        };
        let mut classes: Vec<_> = self.classes.keys().filter(may_be).collect();
        // Where every object is made by a call, only the classes that are made have any.
        let is_made = |class: &&&str| self.classes[**class].made > 0;
        if class.is_some()
            && !matches!(self.language, Language::Cpp | Language::Rust)
            && classes.iter().any(is_made)
        {
            classes.retain(is_made);
        }
        let mut all: Vec<_> = classes
            .into_iter()
            .flat_map(|class| self.methods_of(class, Some(name)))
            .collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    /// In Java and C++ a class's members need no `this` before them.
    pub(super) fn within_class(&mut self, class: &'t Class, build: impl FnOnce(&mut Self)) {
        let mut scope = Scope::default();
        if matches!(
            self.language,
            Language::Java | Language::Cpp | Language::CFamily
        ) {
            for member in self.family(&class.name).into_iter().rev() {
                for (name, _) in &member.methods {
                    let all = self.methods_named(Some(&class.name), name);
                    scope.routines.retain(|(other, _)| other != name);
                    scope
                        .routines
                        .extend(all.into_iter().map(|id| (name.clone(), id)));
                }
                for (name, field, _) in fields_of(member.source) {
                    let all = if is_static(field) {
                        &self.statics
                    } else {
                        &self.fields
                    };
                    scope
                        .variables
                        .extend(all.get(name).map(|&var| (name.into(), var)));
                }
            }
        }
        self.scopes.push(scope);
        let outer = self.class.replace(&class.name);
        build(self);
        self.class = outer;
        self.scopes.pop();
    }

    /// Sets the static fields, and checks the code that runs without a call by its name.
    pub(super) fn class_statement(&mut self, class: &'t Class) {
        self.within_class(class, |this| {
            for member in &class.members {
                match &member.kind {
                    StmtKind::Declare(field)
                        if let (Pattern::Name(name), Some(value)) =
                            (&field.pattern, &field.value) =>
                    {
                        if is_static(field) {
                            let place = Place::Var(this.statics[name]);
                            this.at(&member.span, |this| this.initialise(&place, field));
                        } else if this.class_of(value).is_none() {
                            let place = Place::Field(Operand::Null, this.field(name));
                            let steps = this.gathered(|this| {
                                this.at(&member.span, |this| this.initialise(&place, field))
                            });
                            this.code.field_starts.extend(steps);
                        }
                    }
                    StmtKind::Declare(_) => {}
                    _ => this.uncounted(member),
                }
            }
        });
    }

    pub(super) fn construct(&mut self, class: &'t str, arguments: &'t [Argument]) -> Operand {
        let family: Vec<&'t Class> = self
            .family(class)
            .iter()
            .map(|member| member.source)
            .collect();
        let mut bases = family.iter().flat_map(|member| &member.bases);
        if bases.any(|base| library::kind_named(self.language, base).is_some()) {
            return self.stop("a class that extends a library's collection is not supported");
        }
        if self.making.contains(&class) || self.code.sites > super::MAX_STEPS {
            return self.stop("an object that holds another of its class is not supported");
        }
        let object = self.apply(Primitive::New, Vec::new());
        let receiver = Some(self.saved(object.clone()));
        let outer = std::mem::replace(&mut self.receiver, receiver);
        self.making.push(class);
        for &member in family.iter().rev() {
            self.within_class(member, |this| {
                for (name, field, span) in
                    fields_of(member).filter(|(_, field, _)| !is_static(field))
                {
                    let place = Place::Field(this.this(), this.field(name));
                    this.at(span, |this| this.initialise(&place, field));
                }
            });
        }
        self.making.pop();
        self.receiver = outer;

        let constructors = self.methods_of(class, None);
        let info = &self.classes[class];
        let is_sole = info.made <= 1 && info.methods.len() > constructors.len();
        if let Operand::Var(var) = object {
            self.code.variables[var].is_sole = is_sole;
            self.note_mut(var).class = Some(class);
        }
        if constructors.is_empty() {
            // A struct or a record takes the values of its fields, by name or in order.
            let names = fields_of(family[0])
                .map(|(name, ..)| name)
                .chain(std::iter::repeat(""));
            for (argument, in_order) in arguments.iter().zip(names) {
                let value = self.value(&argument.value);
                let field = self.field(argument.name.as_deref().unwrap_or(in_order));
                self.store(&Place::Field(object.clone(), field), value);
            }
            return object;
        }
        // Java and C++ may run a base's constructor with no call in the text.
        if let Some(base) = self
            .base_of(class)
            .filter(|_| !matches!(self.language, Language::Python | Language::JavaScript))
        {
            for id in self.methods_of(base, None) {
                if self.code.routines[id].required == 0 {
                    self.apply(
                        Primitive::Callback,
                        vec![Operand::Routine(id), Operand::Null],
                    );
                }
            }
        }
        self.call_one_of(&constructors, Some(object.clone()), arguments);
        object
    }
}
