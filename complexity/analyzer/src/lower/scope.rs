//! What each name means at the place where it is used.

use std::collections::BTreeMap;

use complexity_syntax::Span;
use complexity_syntax::tree::{Class, ExprKind, Language, Pattern, Stmt, StmtKind, Storage};
use complexity_syntax::walk::{each_expr, each_stmt};

use super::inline::Callable;
use super::object::{ObjectId, Origin};
use super::value::Value;
use super::{Lowerer, Region};
use crate::program::{Expr, Var};

pub(super) type ScopeId = usize;
pub(super) type SlotId = usize;

pub(super) const GLOBAL: ScopeId = 0;

/// A variable or a field.
pub(super) struct Slot {
    pub number: Var,
    pub object: ObjectId,
    /// The region in which an assignment is sure to replace what it held.
    pub home: Region,
    /// Whether nothing has been put in it or read from it.
    pub is_new: bool,
    /// Whether its type rounds whatever is put in it.
    pub is_whole: bool,
    pub is_unsigned: bool,
    /// Whether its type is one like Java's `Integer`.
    pub is_boxed: bool,
    /// Whether a collection that is put in it is copied, as in C++.
    pub copies: bool,
}

#[derive(Clone)]
pub(super) enum Meaning<'a> {
    Slot(SlotId),
    Functions(Vec<Callable<'a>>),
    Class,
    /// A path into a library.
    Import(&'a [String]),
}

#[derive(Default)]
pub(super) struct Scope<'a> {
    names: BTreeMap<&'a str, Meaning<'a>>,
    parent: Option<ScopeId>,
    /// For the scope of a whole function, the region of its body.
    pub function: Option<Region>,
    pub class: Option<&'a Class>,
    pub receiver: Option<ObjectId>,
}

impl Scope<'_> {
    pub fn global() -> Self {
        Scope {
            function: Some(0),
            ..Scope::default()
        }
    }
}

impl<'a> Lowerer<'a> {
    /// Runs `fill` in a new scope inside `parent`.
    pub(super) fn in_scope<T>(&mut self, parent: ScopeId, fill: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(Scope {
            parent: Some(parent),
            ..Scope::default()
        });
        let outer = std::mem::replace(&mut self.scope, self.scopes.len() - 1);
        let result = fill(self);
        self.scope = outer;
        result
    }

    /// The scopes around the current place, innermost first.
    pub(super) fn enclosing(&self) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(self.scope), |&scope| self.scopes[scope].parent)
    }

    fn function_scope(&self) -> (ScopeId, Region) {
        let mut functions = self
            .enclosing()
            .filter_map(|scope| Some((scope, self.scopes[scope].function?)));
        functions.next().unwrap_or((GLOBAL, 0))
    }

    pub(super) fn define(&mut self, scope: ScopeId, name: &'a str, meaning: Meaning<'a>) {
        self.scopes[scope].names.insert(name, meaning);
    }

    /// Makes the functions and classes of a block known, since they may be used before they appear.
    pub(super) fn hoist(&mut self, body: &'a [Stmt]) {
        let scope = match self.has_function_scope() {
            true => self.function_scope().0,
            false => self.scope,
        };
        for stmt in body {
            if let StmtKind::Class(class) = &stmt.kind {
                self.define(scope, &class.name, Meaning::Class);
            } else if let StmtKind::Function(function) = &stmt.kind {
                let mut namesakes = match self.scopes[scope].names.get(&function.name[..]) {
                    Some(Meaning::Functions(others)) => others.clone(),
                    _ => Vec::new(),
                };
                namesakes.retain(|other| !std::ptr::eq(other.function, &**function));
                namesakes.push(Callable::plain(function, scope));
                self.define(scope, &function.name, Meaning::Functions(namesakes));
            }
        }
    }

    /// JavaScript's `var` belongs to its function from the start, wherever it stands.
    pub(super) fn hoist_variables(&mut self, body: &'a [Stmt]) {
        let (mut declared, mut inner) = (Vec::new(), Vec::new());
        each_stmt(body, &mut |stmt| match &stmt.kind {
            StmtKind::Declare(declaration)
                if let (Storage::Function, Pattern::Name(name)) =
                    (declaration.storage, &declaration.pattern) =>
            {
                declared.push((name, &stmt.span))
            }
            StmtKind::Function(_) => inner.push(&stmt.span),
            _ => {}
        });
        each_expr(body, &mut |expr| {
            inner.extend(matches!(expr.kind, ExprKind::Closure(_)).then_some(&expr.span))
        });
        for (name, span) in declared {
            if !inner.iter().any(|function| function.contains(&span.start)) {
                self.local(name, span);
            }
        }
    }

    pub(super) fn meaning(&mut self, name: &str, span: &Span) -> Option<Meaning<'a>> {
        let sees_members = matches!(
            self.language,
            Language::CFamily | Language::Cpp | Language::Java
        );
        for scope in self.enclosing().collect::<Vec<_>>() {
            let Scope {
                names,
                class,
                receiver,
                ..
            } = &self.scopes[scope];
            let (class, receiver) = (class.filter(|_| sees_members), *receiver);
            // Textbooks write one procedure's name in several ways, but `a` and `A` differ.
            let in_any_case = || {
                let is_same = |(other, meaning): &(&&str, &Meaning)| {
                    matches!(meaning, Meaning::Functions(_)) && other.eq_ignore_ascii_case(name)
                };
                names
                    .iter()
                    .filter(|_| self.language == Language::Pseudocode)
                    .find(is_same)
            };
            if let Some(meaning) = names.get(name).or_else(|| Some(in_any_case()?.1)) {
                return Some(meaning.clone());
            }
            if let Some(member) =
                class.and_then(|class| self.member_meaning(class, receiver, name, span))
            {
                return Some(member);
            }
        }
        let is_class = self.classes.iter().any(|class| class.name == name);
        is_class.then_some(Meaning::Class)
    }

    pub(super) fn new_slot(
        &mut self,
        name: &str,
        origin: Origin,
        home: Region,
        span: &Span,
    ) -> SlotId {
        let (number, object) = (self.new_variable(name), self.new_object(name, origin, span));
        self.objects[object].region = home;
        self.slots.push(Slot {
            number,
            object,
            home,
            is_new: true,
            is_whole: false,
            is_unsigned: false,
            is_boxed: false,
            copies: false,
        });
        self.slots.len() - 1
    }

    /// Makes a variable of the innermost block, which hides any other of that name.
    pub(super) fn declare(&mut self, name: &'a str, origin: Origin, span: &Span) -> SlotId {
        let slot = self.new_slot(name, origin, self.region, span);
        self.define(self.scope, name, Meaning::Slot(slot));
        slot
    }

    /// The variable of this name that belongs to the whole function, which is made if it is new.
    pub(super) fn local(&mut self, name: &'a str, span: &Span) -> SlotId {
        let (function, home) = self.function_scope();
        let inner = self.enclosing().take_while(|&scope| scope != function);
        let known = inner
            .chain([function])
            .find_map(|scope| self.scopes[scope].names.get(name));
        if let Some(&Meaning::Slot(slot)) = known {
            return slot;
        }
        let slot = self.new_slot(name, Origin::Made, home, span);
        self.define(function, name, Meaning::Slot(slot));
        slot
    }

    /// The variable that `name` means here. An undeclared name is global, and comes from outside.
    pub(super) fn variable(&mut self, name: &'a str, span: &Span) -> SlotId {
        if let Some(Meaning::Slot(slot)) = self.meaning(name, span) {
            return slot;
        }
        let slot = self.new_slot(name, Origin::Given, 0, span);
        self.program.variables[self.slots[slot].number].is_undeclared = true;
        self.program.variables[self.objects[self.slots[slot].object].length].is_undeclared = true;
        self.define(GLOBAL, name, Meaning::Slot(slot));
        slot
    }

    /// The variable that assigning to `name` sets.
    pub(super) fn target(&mut self, name: &'a str, span: &Span) -> SlotId {
        let is_local = match self.language {
            Language::Python => true,
            Language::Pseudocode => self.meaning(name, span).is_none(),
            _ => false,
        };
        if is_local {
            self.local(name, span)
        } else {
            self.variable(name, span)
        }
    }

    pub(super) fn read_slot(&mut self, slot: SlotId) -> Value<'a> {
        let slot = &mut self.slots[slot];
        slot.is_new = false;
        let held = self.objects[slot.object].held.clone();
        held.unwrap_or(Value::Object(Expr::Var(slot.number), slot.object))
    }

    /// The object that `this` means here, which comes from outside if no call has supplied one.
    pub(super) fn receiver(&mut self, span: &Span) -> ObjectId {
        let known = self
            .enclosing()
            .find_map(|scope| self.scopes[scope].receiver);
        known.unwrap_or_else(|| {
            let slot = self.variable("this", span);
            self.slots[slot].object
        })
    }
}
