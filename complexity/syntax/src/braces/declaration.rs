//! The declarations of C, C++ and Java: variables, and the way to everything else.

use super::types::{Marks, declared, is_built_in};
use crate::build::positional;
use crate::parser::Parser;
use crate::tree::{Declaration, Expr, ExprKind, Language, Pattern, Stmt, Storage, Type};
use crate::{MAX_DEPTH, Parsed};

const MODIFIERS: &str = "public private protected static final abstract native synchronized transient volatile \
    strictfp sealed default const constexpr consteval inline extern register virtual explicit friend mutable thread_local";

#[derive(Clone, Copy, Default)]
pub(super) struct Modifiers {
    pub is_static: bool,
    pub is_constant: bool,
    pub is_friend: bool,
}

impl Parser<'_> {
    /// Reads a declaration or a definition of any kind, if one is next.
    pub(super) fn typed_definition(&mut self, out: &mut Vec<Stmt>) -> Parsed<bool> {
        let start = self.at;
        if self.is("template") {
            self.modifiers()?;
        }
        if self.file_structure(out)? {
            return Ok(true);
        }
        self.at = start;
        let modifiers = self.modifiers()?;
        if self.is_at_class() {
            let ty = self.typed_class(start, out)?;
            if self.is_any("* &")
                || (self.peek().is_word()
                    && self.ahead(1).is_any("; , [ =")
                    && self.language != Language::Java)
            {
                self.declarators(&ty, modifiers, self.at, out)?;
            }
            return Ok(true);
        }
        if self.typed_function(modifiers, start, out)? {
            return Ok(true);
        }
        let has_modifiers = self.at > start;
        self.at = start;
        if self.variables(out)? {
            self.end_statement()?;
            return Ok(true);
        }
        if has_modifiers {
            self.modifiers()?;
            return Err(self.expected("a declaration"));
        }
        Ok(false)
    }

    /// Imports, namespaces and aliases.
    fn file_structure(&mut self, out: &mut Vec<Stmt>) -> Parsed<bool> {
        let next = self.ahead(1);
        match &self.peek().text[..] {
            "using" if self.ahead(2).is("=") => {
                self.at += 3;
                let ty = if self.is_at_class() {
                    Some(self.typed_class(self.at, out)?)
                } else {
                    self.whole_type()
                };
                let ty = ty.ok_or_else(|| self.expected("a type"))?;
                let is_function = self.is("(");
                while self.is("(") {
                    self.skip();
                }
                self.add_alias(&next.text, if is_function { Type::plain("fn") } else { ty });
            }
            "namespace" if self.ahead(2).is("=") => self.at += self.rest_of_line().len(),
            "import" | "package" | "using" if next.is_word() => {
                self.take();
                self.eat_any("static namespace");
                self.name()?;
                while self.eat_any(". :: ,") && (self.eat("*") || self.name().is_ok()) {}
            }
            "namespace" | "extern" if next.is("{") || self.ahead(2).is("{") => {
                self.at += if next.is("{") { 1 } else { 2 };
                out.append(&mut self.braces_block()?);
                return Ok(true);
            }
            "concept" if self.ahead(2).is("=") => {
                self.at += 3;
                self.skip_constraint()?;
            }
            "typedef" => self.type_definition(out)?,
            _ => return Ok(false),
        }
        self.end_statement()?;
        Ok(true)
    }

    fn type_definition(&mut self, out: &mut Vec<Stmt>) -> Parsed<()> {
        let start = self.at;
        self.take();
        let base = if self.is_at_class() {
            Some(self.typed_class(start, out)?)
        } else {
            self.base_type()
        };
        let base = base.ok_or_else(|| self.expected("a type"))?;
        while !self.is(";") {
            let mut ty = self.marks(base.clone()).ty;
            let name = self.declared_name(&mut ty)?;
            while self.is_any("[ (") && ty.parts() < MAX_DEPTH {
                self.skip();
                ty = Type::Array(Box::new(ty));
            }
            if let Pattern::Name(name) = name {
                self.add_alias(&name, ty);
            }
            if !self.eat(",") {
                break;
            }
        }
        Ok(())
    }

    /// Passes modifiers, annotations, attributes and generic parameters.
    pub(super) fn modifiers(&mut self) -> Parsed<Modifiers> {
        let mut found = Modifiers::default();
        loop {
            if self.is_any(MODIFIERS) && !self.ahead(1).is_any("= . ( ++ : , )") {
                found.is_static |= self.is("static");
                found.is_constant |= self.is_any("const final constexpr");
                found.is_friend |= self.is("friend");
                self.take();
            } else if self.is("@") && self.ahead(1).is_word() {
                self.at += 1;
                while !self.is("interface") && self.name().is_ok() && self.eat(".") {}
                if self.is("(") {
                    self.skip();
                }
            } else if self.is("[") && self.ahead(1).is("[") {
                self.skip();
            } else if self.is("<") || (self.ahead(1).is("<") && self.eat("template")) {
                self.skip_generics()?;
                if self.eat("requires") {
                    self.skip_constraint()?;
                }
            } else {
                return Ok(found);
            }
        }
    }

    /// Passes what C++ `requires` of a type, which never runs.
    pub(super) fn skip_constraint(&mut self) -> Parsed<()> {
        loop {
            if self.eat("requires") {
                if self.is("(") {
                    self.skip();
                }
                self.skip();
            } else if self.is("(") {
                self.skip();
            } else {
                self.base_type()
                    .ok_or_else(|| self.expected("a constraint"))?;
            }
            if !self.eat_any("&& || and or") {
                return Ok(());
            }
        }
    }

    /// Whether a type, a name and `=` are next, as in `if (int k = f())`.
    pub(super) fn is_at_initialised_variable(&mut self) -> bool {
        let start = self.at;
        let is_next = !self.is_script()
            && self.whole_type().is_some_and(|ty| self.is_known_type(&ty))
            && self.peek().is_word()
            && self.ahead(1).is("=");
        self.at = start;
        is_next
    }

    /// Reads variables up to their semicolon, if a declaration of them is next.
    pub(super) fn variables(&mut self, out: &mut Vec<Stmt>) -> Parsed<bool> {
        if self.is_script() {
            return self.script_variables(out);
        }
        let start = self.at;
        let modifiers = self.modifiers()?;
        let Some(base) = self.base_type().filter(|base| self.is_at_declarator(base)) else {
            self.at = start;
            return Ok(false);
        };
        self.declarators(&base, modifiers, start, out)?;
        Ok(true)
    }

    pub(super) fn is_at_declarator(&self, base: &Type) -> bool {
        let is_mark = |at: &usize| self.ahead(*at).is_any("* & && const restrict");
        let at = (0..MAX_DEPTH).take_while(is_mark).count();
        let (name, next) = (self.ahead(at), self.ahead(at + 1));
        match &name.text[..] {
            "[" => base.head() == "auto",
            "(" => {
                next.is("*") && self.after_brackets(at).is_any("( [") && self.is_known_type(base)
            }
            // `f(x) && g(x)` and `n * f(x)` declare nothing.
            _ if at > 0 && (self.is("&&") || next.is_any("( )")) && !self.is_known_type(base) => {
                false
            }
            _ => {
                name.is_word()
                    && !name.is_any("instanceof for while if else do return")
                    && (!name.is_any("and or") || is_built_in(base) || next.is("="))
                    && (!name.is("in") || next.is_any("= ; ,") || self.is_known_type(base))
                    && (!name.starts_line || self.is_known_type(base) || self.class.is_some())
                    && (next.is_any("= := ; , ( [ { : ) in }") || next.starts_line || next.is_end())
            }
        }
    }

    /// The names declared with one type. The first statement starts at `start`.
    pub(super) fn declarators(
        &mut self,
        base: &Type,
        modifiers: Modifiers,
        mut start: usize,
        out: &mut Vec<Stmt>,
    ) -> Parsed<()> {
        loop {
            let Marks {
                mut ty,
                is_reference,
            } = self.marks(base.clone());
            let pattern = self.declared_name(&mut ty)?;
            let value = self.initialiser(&mut ty, is_reference)?;
            // A field of so many bits.
            if self.is(":") && self.ahead(1).is_literal() && self.ahead(2).is_any("; ,") {
                self.at += 2;
            }
            let storage = if modifiers.is_static {
                Storage::Static
            } else {
                Storage::Block
            };
            let is_constant = modifiers.is_constant && !matches!(ty, Type::Pointer(_));
            let declaration = Declaration {
                pattern,
                ty: declared(ty),
                value,
                storage,
                is_constant,
                is_reference,
            };
            out.push(declaration.into_stmt(self.since(start)));
            if !self.eat(",") {
                return Ok(());
            }
            start = self.at;
        }
    }

    /// A name, `[a, b]`, or the `(*name)` of a pointer to a function or to rows, which changes `ty`.
    pub(super) fn declared_name(&mut self, ty: &mut Type) -> Parsed<Pattern> {
        if self.eat("[") {
            return Ok(Pattern::Items(
                self.list("]", |parser| Ok(Pattern::Name(parser.name()?.into())))?,
            ));
        }
        if !self.is("(") {
            return Ok(Pattern::Name(self.name()?.into()));
        }
        let name = self.tokens[self.at..self.peek().partner]
            .iter()
            .find(|token| token.is_word() && !token.is("const"));
        self.skip();
        *ty = if self.is("(") {
            Type::plain("fn")
        } else {
            Type::Pointer(Box::new(Type::Array(Box::new(ty.clone()))))
        };
        while self.is_any("( [") {
            self.skip();
        }
        Ok(name.map_or(Pattern::Ignore, |name| Pattern::Name(name.text.clone())))
    }

    /// The lengths and the value after a name. Each pair of brackets makes `ty` an array.
    fn initialiser(&mut self, ty: &mut Type, is_reference: bool) -> Parsed<Option<Expr>> {
        let (start, item) = (self.at - 1, ty.clone());
        let mut lengths = Vec::new();
        let mut is_sized = true;
        while ty.parts() < MAX_DEPTH && self.eat("[") {
            is_sized &= !self.is("]");
            lengths.append(&mut self.list("]", Self::expression)?);
            *ty = Type::Array(Box::new(ty.clone()));
        }
        let is_assigned = self.eat_any("= :=");
        let mut value = None;
        if is_assigned {
            value = Some(self.expression()?);
        } else if self.is_any("( {") && !self.peek().starts_line {
            value = Some(self.construction(ty, is_reference, start)?);
        }
        if lengths.is_empty() || !is_sized {
            return Ok(value);
        }
        // `{}` and `{0}` fill the array. A longer list is the array.
        let fill = match value {
            None => None,
            Some(list) if is_zeros(&list) => {
                Some(Box::new(Expr::new(ExprKind::Whole(0), &list.span)))
            }
            Some(list) if is_whole_array(&list, &lengths) => return Ok(Some(list)),
            Some(list) => Some(Box::new(first_item(list))),
        };
        Ok(Some(self.expr(
            ExprKind::NewArray {
                item: Some(item),
                lengths,
                fill,
            },
            start,
        )))
    }

    /// C++'s `(…)` or `{…}` after a name or a type.
    pub(super) fn construction(
        &mut self,
        ty: &Type,
        is_reference: bool,
        start: usize,
    ) -> Parsed<Expr> {
        let is_list = self.take().is("{");
        let mut values = self.list(if is_list { "}" } else { ")" }, Self::list_item)?;
        let is_plain = is_built_in(ty) || is_reference || ty.head() == "auto";
        let kind = match values.len() {
            0 if is_plain => ExprKind::Whole(0),
            1 if is_plain => return Ok(values.remove(0)),
            _ if is_list && !ty.head().starts_with(char::is_uppercase) => ExprKind::List(values),
            _ => ExprKind::New(ty.clone(), positional(values)),
        };
        Ok(self.expr(kind, start))
    }
}

fn is_zeros(list: &Expr) -> bool {
    match &list.kind {
        ExprKind::List(items) => items.len() <= 1 && items.iter().all(is_zeros),
        ExprKind::Text(text) => text.is_empty(),
        kind => matches!(
            kind,
            ExprKind::Whole(0) | ExprKind::Bool(false) | ExprKind::Null
        ),
    }
}

/// Whether `list` gives all of an array, or at least says more about it than one item would.
fn is_whole_array(list: &Expr, lengths: &[Expr]) -> bool {
    matches!(lengths[0].kind, ExprKind::Whole(_))
        || !matches!(&list.kind, ExprKind::List(items) if items.len() == 1)
}

fn first_item(list: Expr) -> Expr {
    match list.kind {
        ExprKind::List(mut items) if !items.is_empty() => items.remove(0),
        _ => list,
    }
}
