//! The operands of C, C++ and Java: casts, `new` and lists in braces.

use super::types::{BUILT_IN, LOWER_CASE, is_built_in};
use crate::build::positional;
use crate::operator::Level;
use crate::parser::Parser;
use crate::tree::{Argument, Expr, ExprKind, FunctionRole, Language, Stmt, StmtKind, Type};
use crate::{MAX_DEPTH, Parsed};

impl Parser<'_> {
    pub(crate) fn typed_operand(&mut self) -> Parsed<Option<ExprKind>> {
        if self.is("std") && self.ahead(1).is("::") {
            self.take();
        }
        self.eat("::");
        let (start, next) = (self.at, self.ahead(1));
        Ok(Some(match &self.peek().text[..] {
            _ if self.is_at_java_closure() => self.java_closure()?,
            "(" => self.cast_or_group()?,
            "{" => self.braced_list()?,
            // In a fold, this stands for the other arguments of a pack, whose number is fixed.
            "..." if self.language == Language::Cpp => {
                self.take();
                ExprKind::Whole(1)
            }
            "[" => self.cpp_closure()?,
            "new" if next.is_word() => self.typed_new()?,
            "switch" => {
                let switch = self.nested(Self::braces_switch)?;
                ExprKind::Block(vec![self.stmt(switch, start)])
            }
            "sizeof" if !next.is("(") => self.keyword_call(Level::Prefix)?,
            "delete"
                if self.language != Language::Java && (next.is_word() || next.is_any("[ *")) =>
            {
                let keyword = self.take();
                if self.is("[") {
                    self.skip();
                }
                Expr::named("delete", &keyword.span)
                    .called_with(vec![self.operand_above(Level::Prefix)?], &self.since(start))
                    .kind
            }
            _ if self.peek().is_word() => return self.type_as_operand(),
            _ => return Ok(None),
        }))
    }

    /// C may say where in an array an item goes. The places that it passes over hold 0.
    fn braced_list(&mut self) -> Parsed<ExprKind> {
        const FURTHEST_PLACE: i128 = 256;
        self.take();
        let placed = self.list("}", |parser| {
            let is_placed = parser.is("[") && parser.after_brackets(0).is("=");
            let place = parser
                .ahead(1)
                .whole()
                .filter(|_| is_placed && parser.ahead(2).is("]"));
            if is_placed {
                parser.skip();
                parser.take();
            }
            Ok((place, parser.list_item()?))
        })?;
        let mut items = Vec::new();
        for (place, item) in placed {
            let place = place.map_or(0, |place| place.min(FURTHEST_PLACE) as usize);
            items.resize(
                place.max(items.len()),
                Expr::new(ExprKind::Whole(0), &item.span),
            );
            items.push(item);
        }
        Ok(ExprKind::List(items))
    }

    /// An item in braces. C may say which field it is for.
    pub(super) fn list_item(&mut self) -> Parsed<Expr> {
        if self.is(".") && self.ahead(2).is("=") {
            self.at += 3;
        }
        self.expression()
    }

    /// `sizeof`, and macros that are not shown, take a type.
    pub(crate) fn argument_or_type(&mut self) -> Parsed<Expr> {
        let start = self.at;
        let is_plain_word = self.ahead(1).is_any(", )");
        let ty = self.guess(|parser| {
            parser
                .whole_type()
                .filter(|_| parser.is_any(", )") && !is_plain_word)
        });
        let is_type = |ty: &Type| {
            !matches!(ty, Type::Named { arguments, .. } if arguments.is_empty())
                || self.token(start).is_any(BUILT_IN)
                || self.token(start).is_any("struct const")
        };
        match ty.filter(is_type) {
            Some(ty) => Ok(Expr::named(
                if ty.head().is_empty() {
                    "pointer"
                } else {
                    ty.head()
                },
                &self.since(start),
            )),
            None => {
                self.at = start;
                self.expression()
            }
        }
    }

    /// `vector<int>(n)`, `int(x)`, `max<long>(a, b)`, `static_cast<int>(x)` or `int[]::new`.
    fn type_as_operand(&mut self) -> Parsed<Option<ExprKind>> {
        let (start, first) = (self.at, self.peek());
        let is_plain = first.is_any(BUILT_IN) || self.is_alias(&first.text);
        if is_plain || (self.ahead(1).is("[") && self.ahead(2).is("]")) {
            return match self
                .guess(|parser| parser.base_type().filter(|_| parser.is_any("( { :: .")))
            {
                Some(ty) if self.is_any("( {") => self.made_by(ty, start).map(Some),
                ty => Ok(ty.map(|_| ExprKind::Name(first.text.clone()))),
            };
        }
        let is_made = |next: &str| self.ahead(1).is(next) && self.language != Language::Java;
        if is_made("{") && self.ahead(1).touches
            || (is_made("(") && first.is_any("string vector pair"))
        {
            self.take();
            return self.made_by(Type::plain(&first.text), start).map(Some);
        }
        let arguments = self.guess(|parser| {
            parser.take();
            parser
                .is("<")
                .then(|| parser.type_arguments())?
                .filter(|_| parser.is_any("( :: {"))
        });
        let Some(mut arguments) = arguments else {
            return Ok(None);
        };
        if first.text.ends_with("_cast") && arguments.len() == 1 {
            self.expect("(")?;
            let value = self.expression()?;
            self.expect(")")?;
            return Ok(Some(ExprKind::Cast(arguments.remove(0), Box::new(value))));
        }
        let is_type = first.is_any(LOWER_CASE) || self.is_known_type(&Type::plain(&first.text));
        if self.is("{") || (self.is("(") && is_type) {
            return self
                .made_by(self.named_type(&first.text, arguments), start)
                .map(Some);
        }
        Ok(Some(ExprKind::Name(first.text.clone())))
    }

    pub(crate) fn made_by(&mut self, ty: Type, start: usize) -> Parsed<ExprKind> {
        let value = self.construction(&ty, false, start)?;
        Ok(if is_built_in(&ty) {
            ExprKind::Cast(ty, Box::new(value))
        } else {
            value.kind
        })
    }

    /// Whether Java's `(A & B)` is next, before a closure or a method that is given both types.
    fn is_at_intersection_cast(&self) -> bool {
        let end = self.peek().partner;
        let inside = &self.tokens[self.at + 1..end];
        let value = self.token(end + 1);
        let after = if value.is("(") {
            value.partner + 1
        } else {
            end + 2
        };
        self.language != Language::Cpp
            && inside.iter().any(|token| token.is("&"))
            && inside
                .iter()
                .all(|token| token.is_word() || token.is_any("& . < > , ?"))
            && self.ahead(1).is_word()
            && !self.ahead(1).is_any(BUILT_IN)
            && (value.is("(") || value.is_word())
            && self.token(after).is_any("-> ::")
    }

    fn cast_or_group(&mut self) -> Parsed<ExprKind> {
        if self.is_at_intersection_cast() {
            self.skip();
            return Ok(self.operand_above(Level::Prefix)?.kind);
        }
        self.take();
        let ty = self.guess(|parser| {
            let is_one_word = parser.ahead(1).is(")");
            let is_named_type = parser.is_any(BUILT_IN)
                || parser.is_alias(&parser.peek().text)
                || parser.is_any("struct const");
            let mut ty = parser.whole_type()?;
            if parser.is("(") && parser.ahead(1).is("*") && parser.ahead(2).is(")") {
                parser.declared_name(&mut ty).ok()?;
            }
            parser.expect(")").ok()?;
            let next = parser.peek();
            let is_before_value = (next.is_word() && !next.is_any("and or instanceof else")
                || next.is_literal()
                || next.is_any("! ~"))
                && !next.starts_line;
            let is_surely_type =
                is_named_type || (is_one_word && is_built_in(&ty)) || ty.head().is_empty();
            let starts_value =
                next.is_word() || next.is_literal() || next.is_any("( { - + * & ++ -- ! ~");
            (is_before_value
                || (is_surely_type && starts_value)
                || (next.is_any("( {") && parser.is_known_type(&ty)))
            .then_some(ty)
        });
        if let Some(ty) = ty {
            return Ok(ExprKind::Cast(
                ty,
                Box::new(self.operand_above(Level::Prefix)?),
            ));
        }
        let inside = self.comma_expression()?;
        self.expect(")")?;
        Ok(inside.kind)
    }

    fn typed_new(&mut self) -> Parsed<ExprKind> {
        let start = self.at;
        self.take();
        let mut ty = self.base_type().ok_or_else(|| self.expected("a type"))?;
        while self.is("*") && ty.parts() < MAX_DEPTH {
            ty = self.marks(ty).ty;
        }
        if matches!(ty, Type::Array(_)) && self.eat("{") {
            return Ok(ExprKind::List(self.list("}", Self::expression)?));
        }
        if self.is("[") {
            return self.new_array(ty);
        }
        let arguments = if self.eat("(") {
            self.arguments()?
        } else if self.eat("{") {
            return Ok(ExprKind::New(
                ty,
                positional(self.list("}", Self::list_item)?),
            ));
        } else {
            Vec::new()
        };
        if self.language != Language::Cpp && self.eat("{") {
            return self.anonymous_class(&ty, arguments, start);
        }
        Ok(ExprKind::New(ty, arguments))
    }

    fn new_array(&mut self, mut item: Type) -> Parsed<ExprKind> {
        let mut lengths = Vec::new();
        while item.parts() < MAX_DEPTH && self.eat("[") {
            if self.is("]") {
                item = Type::Array(Box::new(item));
            }
            lengths.append(&mut self.list("]", Self::expression)?);
        }
        let mut fill = None;
        if self.is_any("( {") && !self.peek().starts_line {
            let start = self.at;
            let closer = if self.take().is("(") { ")" } else { "}" };
            let mut items = self.list(closer, Self::expression)?;
            if items.len() > 1 {
                return Ok(ExprKind::List(items));
            }
            fill = Some(Box::new(
                items.pop().unwrap_or(self.expr(ExprKind::Whole(0), start)),
            ));
        }
        Ok(ExprKind::NewArray {
            item: Some(item),
            lengths,
            fill,
        })
    }

    /// One with a single method, such as a comparator, is a closure.
    fn anonymous_class(
        &mut self,
        base: &Type,
        arguments: Vec<Argument>,
        start: usize,
    ) -> Parsed<ExprKind> {
        let name = format!("{}${start}", base.head());
        let mut members = self.typed_members(&name)?;
        if let [
            Stmt {
                kind: StmtKind::Function(method),
                ..
            },
        ] = &mut members[..]
            && arguments.is_empty()
            && method.role == FunctionRole::Method
        {
            return Ok(ExprKind::closure(
                self.since(start),
                std::mem::take(&mut method.parameters),
                std::mem::take(&mut method.body),
            ));
        }
        let object = self.expr(ExprKind::New(Type::plain(&name), arguments), start);
        let class = Stmt::class(name, vec![base.head().into()], members, self.since(start));
        Ok(ExprKind::Block(vec![class, object.into_stmt()]))
    }
}
