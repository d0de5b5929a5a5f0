//! Pasted classes: their fields and their methods.

use complexity_syntax::Span;
use complexity_syntax::tree::{
    self, Class, Declaration, ExprKind, Function, FunctionRole, Pattern, Stmt, StmtKind, Storage,
    Type,
};
use complexity_syntax::walk::each_stmt;

use super::Lowerer;
use super::inline::Callable;
use super::object::{Object, ObjectId, Origin};
use super::scope::{GLOBAL, Meaning, SlotId};
use super::value::Value;

/// How many classes of one family are looked through, which also ends a circle of bases.
pub(super) const MAX_FAMILY: usize = 8;

pub(super) fn all_in(body: &[Stmt]) -> Vec<&Class> {
    let mut classes = Vec::new();
    each_stmt(body, &mut |stmt| {
        if let StmtKind::Class(class) = &stmt.kind {
            classes.push(&**class);
        }
    });
    classes
}

pub(super) fn functions_of(class: &Class) -> impl Iterator<Item = &Function> {
    class
        .members
        .iter()
        .filter_map(|member| match &member.kind {
            StmtKind::Function(function) => Some(&**function),
            _ => None,
        })
}

pub(super) fn fields_of(class: &Class) -> impl Iterator<Item = (&str, &Declaration, &Span)> {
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

impl<'a> Lowerer<'a> {
    pub(super) fn class_named(&self, name: &str) -> Option<&'a Class> {
        let own = || {
            self.enclosing()
                .find_map(|scope| self.scopes[scope].class)
                .filter(|_| name == "Self")
        };
        self.classes
            .iter()
            .copied()
            .find(|class| class.name == name)
            .or_else(own)
    }

    pub(super) fn class_of(&self, ty: &Type) -> Option<&'a Class> {
        match ty {
            Type::Named { name, .. } => self.class_named(name),
            Type::Array(_) | Type::Pointer(_) => None,
        }
    }

    /// The class, and then those of its bases that are pasted.
    pub(super) fn family(&self, class: &'a Class) -> Vec<&'a Class> {
        let mut family = vec![class];
        for at in 0..MAX_FAMILY {
            let bases = family.get(at).into_iter().flat_map(|member| &member.bases);
            family.extend(
                bases
                    .filter_map(|base| self.class_named(base))
                    .collect::<Vec<_>>(),
            );
        }
        family
    }

    fn field_declaration(&self, class: &'a Class, name: &str) -> Option<&'a Declaration> {
        let mut fields = self.family(class).into_iter().flat_map(fields_of);
        fields
            .find(|(own, ..)| *own == name)
            .map(|(_, field, _)| field)
    }

    pub(super) fn has_field(&self, class: &'a Class, name: &str) -> bool {
        self.field_declaration(class, name).is_some()
    }

    pub(super) fn has_collection_field(&self, class: &'a Class) -> bool {
        let mut types = self
            .family(class)
            .into_iter()
            .flat_map(fields_of)
            .filter_map(|(_, field, _)| field.ty.as_ref());
        types.any(|ty| matches!(ty, Type::Array(_)) || self.is_value_type(ty))
    }

    /// The methods of this name in the nearest class of the family that has any.
    pub(super) fn methods(
        &self,
        class: &'a Class,
        receiver: Option<ObjectId>,
        name: &str,
    ) -> Vec<Callable<'a>> {
        self.members(class, receiver, |function| {
            function.name == name && function.role != FunctionRole::Implicit
        })
    }

    pub(super) fn constructors(&self, class: &'a Class, object: ObjectId) -> Vec<Callable<'a>> {
        self.members(class, Some(object), |function| {
            function.role == FunctionRole::Constructor
        })
    }

    fn members(
        &self,
        class: &'a Class,
        receiver: Option<ObjectId>,
        is_wanted: impl Fn(&Function) -> bool,
    ) -> Vec<Callable<'a>> {
        let of = |class: &'a Class| {
            let callable = |function| Callable {
                function,
                scope: GLOBAL,
                class: Some(class),
                receiver,
            };
            functions_of(class)
                .filter(|function| is_wanted(function))
                .map(callable)
                .collect::<Vec<_>>()
        };
        self.family(class)
            .into_iter()
            .map(of)
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }

    /// What a bare name means inside a class of Java or C++.
    pub(super) fn member_meaning(
        &mut self,
        class: &'a Class,
        receiver: Option<ObjectId>,
        name: &str,
        span: &Span,
    ) -> Option<Meaning<'a>> {
        let class = receiver
            .and_then(|object| self.objects[object].class)
            .unwrap_or(class);
        match (self.field_declaration(class, name), receiver) {
            (Some(field), Some(object)) if field.storage != Storage::Static => {
                Some(Meaning::Slot(self.field(object, name, span)))
            }
            (Some(_), _) => None,
            (None, _) => Some(self.methods(class, receiver, name))
                .filter(|methods| !methods.is_empty())
                .map(Meaning::Functions),
        }
    }

    /// The class that `expr` names, if it names one.
    fn class_meant(&mut self, expr: &tree::Expr) -> Option<&'a Class> {
        let ExprKind::Name(name) = &expr.kind else {
            return None;
        };
        match self.meaning(name, &expr.span) {
            Some(Meaning::Slot(_) | Meaning::Import(_)) => None,
            _ => self.class_named(name),
        }
    }

    pub(super) fn static_field(&mut self, owner: &'a tree::Expr, name: &'a str) -> Option<SlotId> {
        let class = self.class_meant(owner)?;
        let is_field = self.methods(class, None, name).is_empty();
        is_field.then(|| self.in_scope(GLOBAL, |this| this.variable(name, &owner.span)))
    }

    pub(super) fn static_methods(
        &mut self,
        owner: &tree::Expr,
        name: &str,
    ) -> Option<Vec<Callable<'a>>> {
        let class = self.class_meant(owner)?;
        Some(self.methods(class, None, name)).filter(|methods| !methods.is_empty())
    }

    pub(super) fn is_field(&self, object: ObjectId) -> bool {
        let mut fields = self.objects.iter().flat_map(|owner| owner.fields.values());
        fields.any(|&slot| self.slots[slot].object == object)
    }

    pub(super) fn field(&mut self, owner: ObjectId, name: &str, span: &Span) -> SlotId {
        if let Some(&slot) = self.objects[owner].fields.get(name) {
            return slot;
        }
        let declared = self.objects[owner]
            .class
            .and_then(|class| self.field_declaration(class, name));
        if let Some(Declaration {
            pattern: Pattern::Name(name),
            storage: Storage::Static,
            ..
        }) = declared
        {
            return self.in_scope(GLOBAL, |this| this.variable(name, span));
        }
        let object = &self.objects[owner];
        let is_given = matches!(object.origin, Origin::Given | Origin::Read);
        let path = match &object.name[..] {
            "" | "this" => name.into(),
            owner => format!("{owner}.{name}"),
        };
        let origin = if is_given {
            Origin::Given
        } else {
            Origin::Made
        };
        let slot = self.new_slot(&path, origin, object.region, span);
        let number = self.slots[slot].number;
        self.program.variables[number].is_given = is_given;
        let Object {
            is_several,
            is_item,
            ..
        } = self.objects[owner];
        self.objects[self.slots[slot].object].is_stray = is_several || is_item;
        self.objects[owner].fields.insert(name.into(), slot);
        if let Some(field) = declared {
            self.fill(slot, field.ty.as_ref(), field.is_reference, None, span);
        }
        slot
    }

    /// Static fields are global variables, which are set where their class appears.
    pub(super) fn class_statement(&mut self, class: &'a Class) {
        let outer = self.scopes[self.scope].class.replace(class);
        for member in &class.members {
            match &member.kind {
                StmtKind::Declare(field) if field.storage != Storage::Static => {}
                StmtKind::Function(function) if function.role == FunctionRole::Implicit => {
                    self.implicit(class, function)
                }
                _ => {
                    self.uncounted(member);
                }
            }
        }
        self.scopes[self.scope].class = outer;
    }

    /// Code that runs without a call in the text can be left out only if it is one step.
    fn implicit(&mut self, class: &'a Class, function: &'a Function) {
        let receiver = self.given_instance(class, &function.span);
        let callable = Callable {
            function,
            scope: GLOBAL,
            class: Some(class),
            receiver: Some(receiver),
        };
        self.require_one_step(&Value::Function(vec![callable]), Vec::new(), &function.span);
    }
}
