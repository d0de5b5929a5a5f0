//! The functions of a text, which of them call which, and whether its program reads any input.
//!
//! This goes by the names in the tree, so it also sees into code whose cost is not followed.

use std::collections::BTreeSet;

use complexity_syntax::Span;
use complexity_syntax::tree::{
    Class, Expr, ExprKind, Function, FunctionRole, Language, Parameter, Pattern, Stmt, StmtKind,
    Tree,
};
use complexity_syntax::walk::{each_expr, each_part, each_stmt};

use crate::library;
use crate::program::is_size_name;

/// The names by which a program gets at its input.
const READERS: &str = "input raw_input stdin argv args cin scanf getline getchar gets fgets Scanner \
    readline readLine read_line readFileSync nextInt nextLong nextLine prompt read Read READ";

pub(crate) struct Outline {
    /// In the order of the text. A function inside another is part of that one.
    pub functions: Vec<Named>,
    /// The function that the program starts in.
    pub main: Option<usize>,
    /// The top level, with `main`.
    pub program: Part,
}

pub(crate) struct Named {
    pub name: String,
    /// As in [`Function::span`].
    pub span: Span,
    pub is_in_class: bool,
    /// Whether it takes nothing, reads nothing, and so only tries out other functions on fixed data.
    pub is_demo: bool,
    /// Whether its name says that it is a test, a benchmark or the like.
    pub is_test: bool,
    pub part: Part,
}

/// What one function does, or the top level. Functions are known by their places in the outline.
#[derive(Clone, Default)]
pub(crate) struct Part {
    /// What it calls, at any depth.
    pub calls: BTreeSet<usize>,
    /// What it calls on anything but data that are written out, at any depth.
    pub uses: BTreeSet<usize>,
    /// What it calls from inside its own loops.
    pub calls_in_loops: BTreeSet<usize>,
    /// The headers of those loops.
    pub loops: Vec<Span>,
    /// How deep they nest.
    pub loop_depth: usize,
    /// Whether it reads input, itself or through a call.
    pub reads: bool,
}

struct Source<'t> {
    name: &'t str,
    function: &'t Function,
    class: Option<&'t Class>,
    /// The whole definition.
    whole: &'t Span,
}

impl Outline {
    pub fn of(tree: &Tree) -> Outline {
        let sources = sources(tree);
        let main = sources
            .iter()
            .position(|each| each.name.eq_ignore_ascii_case("main"));
        let own = |at: usize| {
            part(
                tree.language,
                &sources,
                Some(at),
                &sources[at].function.body,
                &|_| true,
            )
        };
        let direct: Vec<Part> = (0..sources.len()).map(own).collect();
        let closed = |mut part: Part| {
            let mut waiting = Vec::from_iter(part.calls.iter().copied());
            while let Some(next) = waiting.pop() {
                part.reads |= direct[next].reads;
                waiting.extend(
                    direct[next]
                        .calls
                        .iter()
                        .filter(|&&id| part.calls.insert(id)),
                );
            }
            let mut waiting = Vec::from_iter(part.uses.iter().copied());
            while let Some(next) = waiting.pop() {
                waiting.extend(direct[next].uses.iter().filter(|&&id| part.uses.insert(id)));
            }
            part
        };
        let is_in_program = |span: &Span| {
            let holder = sources
                .iter()
                .position(|each| each.whole.contains(&span.start));
            holder.is_none() || holder == main
        };
        let named = |(source, part): (&Source, &Part)| {
            let part = closed(part.clone());
            let is_test = library::sounds_like_demo(source.name);
            Named {
                name: source.name.into(),
                span: source.function.span.clone(),
                is_in_class: source.class.is_some(),
                is_demo: source.function.parameters.is_empty()
                    && !part.reads
                    && (is_test || source.function.role == FunctionRole::Plain)
                    && (!part.calls.is_empty()
                        || is_test && part.loop_depth == 0 && sources.len() > 1),
                is_test,
                part,
            }
        };
        Outline {
            functions: sources.iter().zip(&direct).map(named).collect(),
            program: closed(part(
                tree.language,
                &sources,
                main,
                &tree.body,
                &is_in_program,
            )),
            main,
        }
    }
}

fn sources(tree: &Tree) -> Vec<Source<'_>> {
    let (mut all, mut classes): (Vec<Source>, Vec<&Class>) = Default::default();
    each_stmt(&tree.body, &mut |stmt| {
        if let StmtKind::Class(class) = &stmt.kind {
            classes.push(class);
        }
        if let Some((name, function)) = defined_by(stmt)
            && !all
                .iter()
                .any(|outer| outer.whole.contains(&function.span.start))
        {
            let holds = |class: &&Class| {
                class
                    .members
                    .iter()
                    .any(|member| std::ptr::eq(member, stmt))
            };
            all.push(Source {
                name,
                function,
                class: classes.iter().copied().find(holds),
                whole: &stmt.span,
            });
        }
    });
    all.sort_by_key(|source| source.function.span.start);
    all
}

/// A function, or a closure that is a statement's whole value.
fn defined_by(stmt: &Stmt) -> Option<(&str, &Function)> {
    let (name, value) = match &stmt.kind {
        StmtKind::Function(function) => return Some((&function.name, function)),
        StmtKind::Declare(variable) if let Pattern::Name(name) = &variable.pattern => {
            (&name[..], variable.value.as_ref()?)
        }
        StmtKind::Expr(Expr {
            kind: ExprKind::Assign { target, value, .. },
            ..
        }) => (last_name(target)?, &**value),
        StmtKind::Expr(value) => ("", value),
        _ => return None,
    };
    match &value.kind {
        ExprKind::Closure(function) => Some((name, function)),
        _ => None,
    }
}

fn last_name(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        ExprKind::Name(name) | ExprKind::Member(_, name) => Some(name),
        _ => None,
    }
}

/// What the statements of `body` for which `is_own` holds do themselves.
fn part(
    language: Language,
    sources: &[Source],
    caller: Option<usize>,
    body: &[Stmt],
    is_own: &dyn Fn(&Span) -> bool,
) -> Part {
    let (mut part, mut loops) = (Part::default(), Vec::new());
    each_stmt(body, &mut |stmt| {
        if let StmtKind::Loop(repeated) = &stmt.kind
            && is_own(&stmt.span)
        {
            part.loops.push(repeated.header.clone());
            loops.push(&stmt.span);
        }
    });
    let depth = |span: &Span| {
        loops
            .iter()
            .filter(|around| around.contains(&span.start))
            .count()
    };
    part.loop_depth = loops.iter().map(|span| depth(span)).max().unwrap_or(0);
    let class = caller.and_then(|at| sources[at].class);
    let is_size =
        |each: &Parameter| matches!(&each.pattern, Pattern::Name(name) if is_size_name(name));
    part.reads = caller.map(|at| &sources[at]).is_some_and(|source| {
        source.name.eq_ignore_ascii_case("main") && source.function.parameters.iter().any(is_size)
    });
    each_expr(body, &mut |expr| {
        if !is_own(&expr.span) {
            return;
        }
        let called = called_by(language, sources, class, expr);
        part.calls_in_loops
            .extend(called.iter().filter(|_| depth(&expr.span) > 0));
        part.uses
            .extend(called.iter().filter(|_| !is_on_fixed_data(expr)));
        part.calls.extend(called);
        let name = match &expr.kind {
            ExprKind::New(ty, _) => Some(ty.head()),
            // `input` is also a common name for a sample.
            ExprKind::Name(name) if name == "input" => None,
            ExprKind::Call(callee, _) => last_name(callee),
            _ => last_name(expr),
        };
        part.reads |=
            name.is_some_and(|name| READERS.split_whitespace().any(|reader| reader == name));
    });
    part
}

/// Whether `call` has arguments, and all of them are written out, as in `pairs(3)`.
fn is_on_fixed_data(call: &Expr) -> bool {
    let (ExprKind::Call(_, arguments) | ExprKind::New(_, arguments)) = &call.kind else {
        return false;
    };
    let mut is_fixed = !arguments.is_empty();
    for argument in arguments {
        each_part(&argument.value, &mut |part| {
            use ExprKind::*;
            is_fixed &= matches!(
                part.kind,
                Whole(2..) | Text(_) | List(_) | Unary(..) | Binary(..)
            );
            is_fixed &= !matches!(&part.kind, List(items) if items.is_empty());
            is_fixed &= !matches!(&part.kind, Text(text) if text.is_empty());
        });
    }
    is_fixed
}

/// The functions that `expr` may call, if it is in a method of `class`.
fn called_by(
    language: Language,
    sources: &[Source],
    class: Option<&Class>,
    expr: &Expr,
) -> Vec<usize> {
    let (name, count) = match &expr.kind {
        ExprKind::New(ty, arguments) => (ty.head(), arguments.len()),
        ExprKind::Call(callee, arguments) if let Some(name) = last_name(callee) => {
            let is_class = |owner: &Expr| {
                let is_named = |source: &Source| {
                    source
                        .class
                        .is_some_and(|class| Some(&class.name[..]) == last_name(owner))
                };
                matches!(owner.kind, ExprKind::This) || sources.iter().any(is_named)
            };
            // `items.add(x)` is the library's, even in a class that has an `add`.
            if let ExprKind::Member(owner, _) = &callee.kind
                && !is_class(owner)
                && (library::method(language, None, name, arguments.len()).is_some()
                    || last_name(owner).is_some_and(|space| library::is_namespace(language, space)))
            {
                return Vec::new();
            }
            (name, arguments.len())
        }
        _ => return Vec::new(),
    };
    let is_called = |source: &Source| match (source.function.role, source.class) {
        (FunctionRole::Constructor, Some(class)) => class.name == name,
        _ => {
            source.name == name
                || language == Language::Pseudocode && source.name.eq_ignore_ascii_case(name)
        }
    };
    let mut found = Vec::from_iter((0..sources.len()).filter(|&at| is_called(&sources[at])));
    let mut prefer = |is_likelier: &dyn Fn(&Source) -> bool| {
        if found.iter().any(|&at| is_likelier(&sources[at])) {
            found.retain(|&at| is_likelier(&sources[at]));
        }
    };
    prefer(&|source| source.function.parameters.len() == count);
    prefer(&|source| source.class.map(|own| &own.name) == class.map(|class| &class.name));
    found
}
