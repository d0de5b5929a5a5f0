//! A tree on one line, in one notation for all languages, with every operation in parentheses.

use crate::tree::*;

pub fn body(body: &[Stmt]) -> String {
    join(body, "; ", stmt)
}

fn join<T>(items: &[T], gap: &str, show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(gap)
}

fn maybe<T>(before: &str, item: &Option<T>, show: impl Fn(&T) -> String) -> String {
    item.as_ref()
        .map_or(String::new(), |item| format!("{before}{}", show(item)))
}

fn part(keyword: &str, statements: &[Stmt]) -> String {
    if statements.is_empty() {
        String::new()
    } else {
        format!(" {keyword} {{{}}}", body(statements))
    }
}

fn stmt(stmt: &Stmt) -> String {
    match &stmt.kind {
        StmtKind::Expr(value) => expr(value),
        StmtKind::Declare(declared) => declaration(declared),
        StmtKind::Block {
            label,
            body: inside,
        } => format!(
            "{}{{{}}}",
            maybe("", label, |label| format!("{label}: ")),
            body(inside)
        ),
        StmtKind::If {
            test,
            then,
            otherwise,
        } => format!(
            "if {} {{{}}}{}",
            expr(test),
            body(then),
            part("else", otherwise)
        ),
        StmtKind::Loop(repeated) => {
            let header = match &repeated.form {
                LoopForm::While { start, test, step } => format!(
                    "for [{}|{}|{}]",
                    body(start),
                    maybe("", test, expr),
                    body(step)
                ),
                LoopForm::DoWhile(test) => format!("dowhile {}", expr(test)),
                LoopForm::Each { item, sequence } => {
                    format!("each {} in {}", pattern(&item.pattern), expr(sequence))
                }
            };
            let label = maybe("", &repeated.label, |label| format!("{label}: "));
            format!(
                "{label}{header} {{{}}}{}",
                body(&repeated.body),
                part("else", &repeated.otherwise)
            )
        }
        StmtKind::Switch { subject, arms, .. } => {
            let arm = |arm: &Arm| {
                let arrow = if arm.falls_through { ":" } else { " =>" };
                format!(
                    "case {}{}{arrow} {{{}}}",
                    join(&arm.patterns, "|", pattern),
                    maybe(" if ", &arm.guard, expr),
                    body(&arm.body)
                )
            };
            format!("switch {} {}", expr(subject), join(arms, " ", arm))
        }
        StmtKind::Break(label) => format!("break{}", maybe(" ", label, String::clone)),
        StmtKind::Continue(label) => format!("continue{}", maybe(" ", label, String::clone)),
        StmtKind::Return(value) => format!("return{}", maybe(" ", value, expr)),
        StmtKind::Throw(value) => format!("throw{}", maybe(" ", value, expr)),
        StmtKind::Try {
            body: tried,
            handlers,
            finally,
        } => {
            let handler = |handler: &Handler| {
                format!(
                    " catch{} {{{}}}",
                    maybe(" ", &handler.name, String::clone),
                    body(&handler.body)
                )
            };
            format!(
                "try {{{}}}{}{}",
                body(tried),
                join(handlers, "", handler),
                part("finally", finally)
            )
        }
        StmtKind::Goto(label) => format!("goto {label}"),
        StmtKind::Label(label) => format!("{label}:"),
        StmtKind::Function(defined) => function(defined),
        StmtKind::Class(class) => format!(
            "class {}{} {{{}}}",
            class.name,
            join(&class.bases, "", |base| format!(":{base}")),
            body(&class.members)
        ),
        StmtKind::Outer(names) => format!("outer {}", names.join(", ")),
        StmtKind::Import { name, path } => format!("import {} as {name}", path.join(".")),
        StmtKind::Words => "WORDS".into(),
        StmtKind::Elided => "…".into(),
    }
}

fn declaration(declared: &Declaration) -> String {
    let keyword = match declared.storage {
        Storage::Block if declared.is_constant => "const",
        Storage::Block => "let",
        Storage::Function => "var",
        Storage::Static => "static",
    };
    let mark = if declared.is_reference { "&" } else { "" };
    format!(
        "{keyword} {mark}{}{}{}",
        pattern(&declared.pattern),
        maybe(": ", &declared.ty, ty),
        maybe(" = ", &declared.value, expr)
    )
}

fn function(function: &Function) -> String {
    let parameter = |each: &Parameter| {
        let mark = if each.is_variadic {
            "..."
        } else if each.is_reference {
            "&"
        } else {
            ""
        };
        format!(
            "{mark}{}{}{}",
            pattern(&each.pattern),
            maybe(": ", &each.ty, ty),
            maybe(" = ", &each.default, expr)
        )
    };
    let role = match function.role {
        FunctionRole::Plain => "fn",
        FunctionRole::Method => "method",
        FunctionRole::Constructor => "constructor",
        FunctionRole::Implicit => "implicit",
    };
    let decorators = join(&function.decorators, "", |decorator| {
        format!("@{} ", expr(decorator))
    });
    format!(
        "{decorators}{role} {}({}) {{{}}}",
        function.name,
        join(&function.parameters, ", ", parameter),
        body(&function.body)
    )
}

fn ty(shown: &Type) -> String {
    match shown {
        Type::Named { name, arguments } if arguments.is_empty() => name.clone(),
        Type::Named { name, arguments } => format!("{name}<{}>", join(arguments, ", ", ty)),
        Type::Array(item) => format!("{}[]", ty(item)),
        Type::Pointer(item) => format!("{}*", ty(item)),
    }
}

fn pattern(shown: &Pattern) -> String {
    match shown {
        Pattern::Name(name) => name.clone(),
        Pattern::Ignore => "_".into(),
        Pattern::Items(items) => format!("({})", join(items, ", ", pattern)),
        Pattern::Rest(name) => format!("...{}", maybe("", name, String::clone)),
        Pattern::Record { name, fields } => format!(
            "{name}{{{}}}",
            join(fields, ", ", |(name, field)| format!(
                "{name}: {}",
                pattern(field)
            ))
        ),
        Pattern::Value(value) => expr(value),
        Pattern::Either(choices) => join(choices, "|", pattern),
    }
}

fn range(range: &Range) -> String {
    let dots = if range.includes_end { "..=" } else { ".." };
    format!(
        "{}{dots}{}{}",
        maybe("", &range.start, expr),
        maybe("", &range.end, expr),
        maybe(" by ", &range.step, expr)
    )
}

fn operator(operator: &Binary) -> String {
    let mark = match operator {
        Binary::Add => "+",
        Binary::Subtract => "-",
        Binary::Multiply => "*",
        Binary::Divide => "/",
        Binary::FloorDivide => "//",
        Binary::Remainder => "%",
        Binary::Power => "**",
        Binary::ShiftLeft => "<<",
        Binary::ShiftRight => ">>",
        Binary::And => "&&",
        Binary::Or => "||",
        Binary::Equal => "==",
        Binary::NotEqual => "!=",
        Binary::Less => "<",
        Binary::LessOrEqual => "<=",
        Binary::Greater => ">",
        Binary::GreaterOrEqual => ">=",
        other => return format!("{other:?}"),
    };
    mark.into()
}

fn expr(shown: &Expr) -> String {
    let all = |items: &[Expr]| join(items, ", ", expr);
    let argument =
        |each: &Argument| maybe("", &each.name, |name| format!("{name}=")) + &expr(&each.value);
    match &shown.kind {
        ExprKind::Whole(number) => number.to_string(),
        ExprKind::Decimal(top, bottom) => format!("{top}÷{bottom}"),
        ExprKind::Extreme(number) => format!("{number:e}"),
        ExprKind::Bool(truth) => truth.to_string(),
        ExprKind::Null => "null".into(),
        ExprKind::Char(letter) => format!("{letter:?}"),
        ExprKind::Text(text) => format!("{text:?}"),
        ExprKind::Template(pieces) => format!("template({})", all(pieces)),
        ExprKind::Name(name) => name.clone(),
        ExprKind::This => "this".into(),
        ExprKind::Member(owner, name) => format!("{}.{name}", expr(owner)),
        ExprKind::Index(owner, index) => format!("{}[{}]", expr(owner), expr(index)),
        ExprKind::Slice(owner, part) => format!("{}[{}]", expr(owner), range(part)),
        ExprKind::Range(whole) => format!("({})", range(whole)),
        ExprKind::Call(callee, arguments) => {
            format!("{}({})", expr(callee), join(arguments, ", ", argument))
        }
        ExprKind::New(made, arguments) => {
            format!("new {}({})", ty(made), join(arguments, ", ", argument))
        }
        ExprKind::NewArray { lengths, fill, .. } => format!(
            "array[{}]{}",
            all(lengths),
            maybe(" of ", fill, |fill| expr(fill))
        ),
        ExprKind::List(items) => format!("[{}]", all(items)),
        ExprKind::Tuple(items) => format!("tuple({})", all(items)),
        ExprKind::Set(items) => format!("set{{{}}}", all(items)),
        ExprKind::Map(entries) => format!(
            "map{{{}}}",
            join(entries, ", ", |(key, value)| format!(
                "{}: {}",
                expr(key),
                expr(value)
            ))
        ),
        ExprKind::Spread(inner) => format!("...{}", expr(inner)),
        ExprKind::Comprehension(made) => {
            let clause = |clause: &Clause| match clause {
                Clause::For {
                    pattern: names,
                    sequence,
                    ..
                } => format!(" for {} in {}", pattern(names), expr(sequence)),
                Clause::If(test) => format!(" if {}", expr(test)),
            };
            format!(
                "{:?}<{}{}>",
                made.makes,
                expr(&made.item),
                join(&made.clauses, "", clause)
            )
        }
        ExprKind::Closure(closure) => function(closure),
        ExprKind::Unary(Unary::Negate, inner) => format!("(-{})", expr(inner)),
        ExprKind::Unary(applied, inner) => format!("{applied:?}({})", expr(inner)),
        ExprKind::Binary(applied, left, right) => {
            format!("({} {} {})", expr(left), operator(applied), expr(right))
        }
        ExprKind::Assign {
            target,
            operator: applied,
            value,
        } => format!(
            "{} {}= {}",
            expr(target),
            maybe("", applied, operator),
            expr(value)
        ),
        ExprKind::Step {
            target,
            by,
            is_prefix,
        } => {
            let mark = if *by > 0 { "++" } else { "--" };
            if *is_prefix {
                format!("{mark}{}", expr(target))
            } else {
                format!("{}{mark}", expr(target))
            }
        }
        ExprKind::Conditional(test, then, otherwise) => {
            format!("({} ? {} : {})", expr(test), expr(then), expr(otherwise))
        }
        ExprKind::Cast(to, value) => format!("({} as {})", expr(value), ty(to)),
        ExprKind::Sequence(parts) => format!("({})", all(parts)),
        ExprKind::Matches(subject, matched) => {
            format!("({} matches {})", expr(subject), pattern(matched))
        }
        ExprKind::Block(inside) => format!("value{{{}}}", body(inside)),
        ExprKind::Yield(value) => format!("yield{}", maybe(" ", value, |value| expr(value))),
        ExprKind::Words => "WORDS".into(),
    }
}
