//! A class that wraps one collection, and whose `[]` only passes the index on to it.

use complexity_syntax::tree::{Expr, ExprKind, Function, Pattern, Stmt, StmtKind, Unary};
use complexity_syntax::walk::each_expr;

use super::Translator;
use super::places::Place;
use super::routines::made_class;
use crate::machine::code::{Operand, Var};

/// What Rust, Python and C++ call the methods behind `[]`.
const INDEX_METHODS: [&str; 4] = ["index", "index_mut", "__getitem__", "operator[]"];

/// The field, if all that the method does is `return self.field[index]`.
fn field_behind(method: &Function) -> Option<&str> {
    let (
        [
            Stmt {
                kind: StmtKind::Return(Some(value)),
                ..
            },
        ],
        [index],
    ) = (&method.body[..], &method.parameters[..])
    else {
        return None;
    };
    let value = match &value.kind {
        ExprKind::Unary(Unary::Borrow | Unary::AddressOf, inner) => inner,
        _ => value,
    };
    let (ExprKind::Index(table, key), Pattern::Name(index)) = (&value.kind, &index.pattern) else {
        return None;
    };
    match (&table.kind, &key.kind) {
        (ExprKind::Member(owner, field), ExprKind::Name(key))
            if matches!(owner.kind, ExprKind::This) && key == index =>
        {
            Some(field)
        }
        _ => None,
    }
}

impl<'t> Translator<'t> {
    fn wrapped_field(&self, class: &'t str) -> Option<&'t str> {
        let members = self.classes.get(class)?.source.members.iter();
        let mut fields = members.filter_map(|member| match &member.kind {
            StmtKind::Function(method) if INDEX_METHODS.contains(&&method.name[..]) => {
                Some(field_behind(method))
            }
            _ => None,
        });
        let first = fields.next()?;
        first.filter(|_| fields.all(|other| other == first))
    }

    /// The collection that `object[…]` means, if `object` is of such a class.
    pub(super) fn wrapped_table(&mut self, object: &'t Expr) -> Option<Operand> {
        let field = self.wrapped_field(self.class_of(object)?)?;
        let place = Place::Field(self.value(object), self.field(field));
        Some(self.load(&place))
    }

    /// A function that is given one such object, and makes no other, works on the only one there is.
    pub(super) fn note_sole_wrapper(&mut self, function: &'t Function, parameter: Var) {
        let class = self.note(parameter).class;
        let Some(class) = class.filter(|&class| self.wrapped_field(class).is_some()) else {
            return;
        };
        let types = function
            .parameters
            .iter()
            .filter_map(|each| each.ty.as_ref());
        let mut objects = types.filter(|ty| self.class_in(ty) == Some(class)).count();
        each_expr(&function.body, &mut |expr| {
            objects += usize::from(made_class(expr) == Some(class))
        });
        self.code.variables[parameter].is_sole |= objects == 1 && self.class != Some(class);
    }
}
