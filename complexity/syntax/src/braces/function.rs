//! The functions, methods and constructors of C, C++ and Java.

use super::declaration::Modifiers;
use super::types::{BUILT_IN, Marks, declared};
use crate::build::positional;
use crate::parser::Parser;
use crate::tree::{
    Expr, ExprKind, Function, FunctionRole, Parameter, Pattern, Stmt, StmtKind, Type,
};
use crate::{Diagnostic, MAX_DEPTH, Parsed};

const AFTER_PARAMETERS: &str = "const noexcept override final mutable throws throw -> & &&";

/// What stands before a function's parameters.
struct Heading {
    returns: Option<Type>,
    /// The `Stack` of `void Stack::push`.
    owner: Option<String>,
    name: String,
    name_at: usize,
}

impl Parser<'_> {
    /// Reads a function or its prototype, if one is next.
    pub(super) fn typed_function(
        &mut self,
        modifiers: Modifiers,
        start: usize,
        out: &mut Vec<Stmt>,
    ) -> Parsed<bool> {
        let Some(heading) = self
            .guess(|parser| parser.heading(false))
            .or_else(|| self.guess(|parser| parser.heading(true)))
        else {
            return Ok(false);
        };
        let span = self.since(heading.name_at);
        let is_old_style = self.is_at_old_style_parameters();
        let mut parameters = self.typed_parameters()?;
        if is_old_style {
            self.old_style_types(&mut parameters)?;
        }
        let returns = self.after_parameters().or(heading.returns);
        if self.eat("requires") {
            self.skip_constraint()?;
        }
        let class = heading
            .owner
            .clone()
            .or(self.class.clone())
            .filter(|_| !modifiers.is_friend);
        let role = match &class {
            _ if heading.name.starts_with('~') || heading.name.starts_with("operator") => {
                FunctionRole::Implicit
            }
            Some(class) if *class == heading.name => FunctionRole::Constructor,
            Some(_) if !modifiers.is_static => FunctionRole::Method,
            _ => FunctionRole::Plain,
        };
        let mut body = if self.eat(":") {
            self.member_initialisers()?
        } else {
            Vec::new()
        };
        if !self.is("{") {
            // `= 0`, `= default` and `= delete` have no code either.
            if self.eat_any("= default") {
                self.skip();
            }
            self.end_statement()?;
            return Ok(true);
        }
        body.append(&mut self.function_body()?);
        let function = Function {
            returns: returns.and_then(declared),
            role,
            ..Function::plain(&heading.name, span, parameters, body)
        };
        let stmt = function.into_stmt(self.since(start));
        out.push(match heading.owner {
            Some(owner) => Stmt::class(owner, Vec::new(), vec![stmt], self.since(start)),
            None => stmt,
        });
        Ok(true)
    }

    /// What is declared in a body is no member of the class around it.
    pub(super) fn function_body(&mut self) -> Parsed<Vec<Stmt>> {
        let class = self.class.take();
        let body = self.nested(Self::braces_block);
        self.class = class;
        body
    }

    /// Stops at the `(` of the parameters, if this is a function and not a variable or a call.
    fn heading(&mut self, has_type: bool) -> Option<Heading> {
        let returns = if has_type {
            Some(self.whole_type()?)
        } else {
            None
        };
        while has_type && self.eat_any("static inline") {}
        let mut owner = None;
        while let Some(name) = self.guess(Self::qualifier) {
            owner = Some(name);
        }
        let name_at = self.at;
        let mut name = if self.eat("~") {
            "~".to_string()
        } else {
            String::new()
        };
        name += self.name().ok()?;
        if name == "operator" {
            name += &self.take().text;
            while !self.is("(") && self.at < name_at + 5 {
                name += &self.take().text;
            }
        }
        if !self.is("(") {
            return None;
        }
        let next = self.after_brackets(0);
        let class = owner.as_ref().or(self.class.as_ref());
        let is_special = class.is_some_and(|class| *class == name.trim_start_matches('~'))
            || name.starts_with("operator");
        let has_body = next.is_any("{ const noexcept override throws requires")
            || (next.is("->") && has_type)
            || (has_type && self.is_at_old_style_parameters());
        let is_function = match &returns {
            Some(ty) => {
                has_body || self.class.is_some() || ty.head() == "void" || self.is_at_parameters()
            }
            None if is_special => self.class.is_some() || has_body || next.is(":"),
            // Old C leaves out the type, and so do lecture notes.
            None => {
                next.is("{")
                    && !is_like_keyword(&name)
                    && self.token(name_at).starts_line
                    && self.holds_only_names()
            }
        };
        is_function.then_some(Heading {
            returns,
            owner,
            name,
            name_at,
        })
    }

    /// `Stack::` or `Stack<T>::`.
    fn qualifier(&mut self) -> Option<String> {
        let name = self.name().ok()?;
        if self.is("<") {
            self.type_arguments()?;
        }
        self.eat("::").then(|| name.into())
    }

    /// Whether these parentheses declare parameters, and do not hold a constructor's arguments.
    fn is_at_parameters(&mut self) -> bool {
        let start = self.at;
        self.take();
        let is_marked =
            self.is_any("const struct ) ...") || (self.is_any(BUILT_IN) && !self.ahead(1).is("("));
        let is_declared = self.base_type().is_some_and(|base| {
            let is_known = self.is_known_type(&base);
            let before = self.at;
            self.marks(base.clone());
            match (self.at > before, self.peek().is_word()) {
                (true, true) => is_known,
                (true, false) => self.is_any(", )"),
                (false, true) => !self.is_any("and or"),
                (false, false) => {
                    is_known && self.is_any(", )") && !base.head().starts_with(char::is_uppercase)
                }
            }
        });
        self.at = start;
        is_marked || is_declared
    }

    /// Whether `(a, n) int a[]; int n; {` is next, as C was first written.
    fn is_at_old_style_parameters(&self) -> bool {
        let after = &self.tokens[self.peek().partner + 1..];
        let mut types = after
            .iter()
            .take_while(|token| token.is_word() || token.is_any("; , * [ ]"));
        self.ahead(1).is_word()
            && self.holds_only_names()
            && after[0].is_word()
            && after
                .get(types.clone().count())
                .is_some_and(|next| next.is("{"))
            && types.clone().last().is_some_and(|last| last.is(";"))
            && types.any(|token| token.text == self.ahead(1).text)
    }

    fn old_style_types(&mut self, parameters: &mut [Parameter]) -> Parsed<()> {
        let mut declared = Vec::new();
        while self.variables(&mut declared)? {
            self.expect(";")?;
        }
        for stmt in declared {
            if let StmtKind::Declare(variable) = stmt.kind
                && let Pattern::Name(name) = &variable.pattern
            {
                let is_it = |each: &&mut Parameter| matches!(&each.pattern, Pattern::Name(own) if own == name);
                let parameter = parameters.iter_mut().find(is_it);
                parameter
                    .ok_or_else(|| {
                        Diagnostic::new(
                            &stmt.span,
                            "this is not a parameter; declare it inside the braces",
                        )
                    })?
                    .ty = variable.ty;
            }
        }
        Ok(())
    }

    fn holds_only_names(&self) -> bool {
        let inside = &self.tokens[self.at + 1..self.peek().partner];
        inside
            .iter()
            .all(|token| token.is_word() || token.is_any(", [ ] * &"))
    }

    pub(super) fn typed_parameters(&mut self) -> Parsed<Vec<Parameter>> {
        self.expect("(")?;
        if self.is("void") && self.ahead(1).is(")") {
            self.take();
        }
        self.list(")", Self::typed_parameter)
    }

    fn typed_parameter(&mut self) -> Parsed<Parameter> {
        let start = self.at;
        if self.eat("...") {
            return Ok(Parameter {
                is_variadic: true,
                ..Parameter::plain(Pattern::Ignore, self.since(start))
            });
        }
        self.modifiers()?;
        // A lone word is a name, as in a closure of Java's.
        let after_name = if self.ahead(1).is("[") && self.ahead(2).is("]") {
            3
        } else {
            1
        };
        if self.peek().is_word() && self.ahead(after_name).is_any(", )") && !self.is_any(BUILT_IN) {
            let pattern = Pattern::Name(self.peek().text.clone());
            self.at += after_name;
            return Ok(Parameter::plain(pattern, self.since(start)));
        }
        let base = self
            .base_type()
            .ok_or_else(|| self.expected("a parameter"))?;
        let Marks {
            mut ty,
            is_reference,
        } = self.marks(base);
        let is_variadic = self.eat("...");
        let pattern = if self.peek().is_word() || self.is("(") {
            self.declared_name(&mut ty)?
        } else {
            Pattern::Ignore
        };
        if is_variadic {
            ty = Type::Array(Box::new(ty));
        }
        while self.is("[") && ty.parts() < MAX_DEPTH {
            self.skip();
            ty = Type::Array(Box::new(ty));
        }
        let span = self.since(start);
        let default = if self.eat("=") {
            Some(self.expression()?)
        } else {
            None
        };
        Ok(Parameter {
            pattern,
            span,
            ty: declared(ty),
            default,
            is_reference,
            is_variadic,
        })
    }

    /// Passes `const`, `throws E` and the like, and gives the type after a `->`.
    pub(super) fn after_parameters(&mut self) -> Option<Type> {
        let mut returns = None;
        while self.is_any(AFTER_PARAMETERS) {
            match &self.take().text[..] {
                "->" => returns = self.whole_type(),
                "throws" => while self.base_type().is_some() && self.eat(",") {},
                _ if self.is("(") => self.skip(),
                _ => {}
            }
        }
        returns
    }

    /// C++'s `size(n), items(n, 0)`. What is not plainly one value is made by the field's type,
    /// which is found in the class's own declaration of it.
    fn member_initialisers(&mut self) -> Parsed<Vec<Stmt>> {
        let mut body = Vec::new();
        loop {
            let start = self.at;
            let name = self
                .base_type()
                .filter(|_| self.is_any("( {"))
                .ok_or_else(|| self.expected("a field and its value"))?;
            let field = Expr::new(ExprKind::This, &self.since(start)).dot(name.head());
            let stmt = match self.field_type(name.head()) {
                Some(ty) => field.assigned(None, self.construction(&ty, false, start)?),
                None => {
                    let closer = if self.take().is("(") { ")" } else { "}" };
                    let mut values = self.list(closer, Self::expression)?;
                    if values.len() == 1 && !self.is_known_type(&name) {
                        field.assigned(None, values.remove(0))
                    } else {
                        self.expr(ExprKind::New(name, positional(values)), start)
                    }
                }
            };
            body.push(
                Expr {
                    span: self.since(start),
                    ..stmt
                }
                .into_stmt(),
            );
            if !self.eat(",") {
                return Ok(body);
            }
        }
    }

    /// The type in a statement such as `vector<int> parent, rank;` that declares `field`.
    fn field_type(&mut self, field: &str) -> Option<Type> {
        let (here, tokens) = (self.at, self.tokens);
        let is_declared = |&at: &usize| tokens[at].is(field) && tokens[at + 1].is_any("; , = {");
        let found = (1..tokens.len() - 1)
            .filter(is_declared)
            .take(MAX_DEPTH)
            .find_map(|at| {
                let before = tokens[..at]
                    .iter()
                    .rposition(|token| token.is_any("; { } : ( )"))?;
                self.at = before + 1;
                let base = self
                    .base_type()
                    .filter(|base| !tokens[before].is("(") && self.is_at_declarator(base))?;
                Some(if tokens[at - 1].is_any("* &") {
                    Type::Pointer(Box::new(base))
                } else {
                    base
                })
            });
        self.at = here;
        found
    }
}

/// Whether it is a loop's keyword in another language, or one of C's with a slip in it.
fn is_like_keyword(name: &str) -> bool {
    let name = name.to_lowercase();
    let is_near = |keyword: &str| {
        let shared = keyword
            .chars()
            .filter(|&letter| name.contains(letter))
            .count();
        name.len().abs_diff(keyword.len()) <= 1
            && shared + usize::from(keyword.len() > 3) >= keyword.len()
    };
    [
        "for", "while", "switch", "repeat", "until", "foreach", "loop", "elif", "elseif",
    ]
    .into_iter()
    .any(is_near)
}
