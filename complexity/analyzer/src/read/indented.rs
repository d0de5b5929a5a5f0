//! The statements of Python.

use super::token::{span, split, split_once};
use super::{Form, Function, MAX_DEPTH, Node, Tokens, too_deep};
use crate::program::Doubt;

pub(super) fn parse(tokens: Tokens<'_>) -> Result<Vec<Node<'_>>, Doubt> {
    suite(tokens, 0)
}

/// Takes the first line, and the lines indented under it.
fn take_statement<'a>(rest: &mut Tokens<'a>) -> (Tokens<'a>, Tokens<'a>) {
    let indent = rest[0].indent;
    let until = |stops: &dyn Fn(usize) -> bool| {
        (1..rest.len())
            .find(|&at| rest[at].indent.is_some_and(stops))
            .unwrap_or(rest.len())
    };
    let (line_end, end) = (until(&|_| true), until(&|other| Some(other) <= indent));
    let parts = (&rest[..line_end], &rest[line_end..end]);
    *rest = &rest[end..];
    parts
}

fn suite(mut rest: Tokens<'_>, depth: usize) -> Result<Vec<Node<'_>>, Doubt> {
    let mut nodes = Vec::new();
    let indent = rest.first().and_then(|first| first.indent);
    while let Some(first) = rest.first() {
        if first.indent != indent && depth > 0 {
            return Err(Doubt::new(
                &first.span,
                "this line is indented to match no line above it; line it up",
            ));
        }
        if first.is_any("elif else") {
            return Err(Doubt::new(
                &first.span,
                "this follows no `if`; check its indentation",
            ));
        }
        nodes.push(statement(&mut rest, depth)?);
    }
    Ok(nodes)
}

fn statement<'a>(rest: &mut Tokens<'a>, depth: usize) -> Result<Node<'a>, Doubt> {
    let (line, under) = take_statement(rest);
    let (keyword, name) = (&line[0], line[0].text());
    if depth == MAX_DEPTH {
        return Err(too_deep(&keyword.span));
    }
    let simple = |line: Tokens<'a>| {
        split(line, ";")
            .into_iter()
            .map(Node::Simple)
            .collect::<Vec<_>>()
    };
    let unexpected = |tokens: Tokens| {
        Doubt::new(
            &tokens[0].span,
            "this line is indented, but the line above opens no block; check that line",
        )
    };
    let is_compound = keyword.is_any("for while if elif else def class with try except finally")
        || (keyword.is("match") && !under.is_empty());
    if !is_compound {
        return if under.is_empty() {
            Ok(Node::Block(simple(line)))
        } else {
            Err(unexpected(under))
        };
    }
    let (head, inline) = split_once(&line[1..], ":").ok_or_else(|| {
        Doubt::new(
            &span(line),
            format!("this `{name}` needs a colon at the end"),
        )
    })?;
    let header = span(&line[..=head.len()]);
    if keyword.is_any("try except finally match") {
        return Ok(Node::Unsupported(Doubt::new(
            &keyword.span,
            format!("`{name}` is not followed; write it with `if`"),
        )));
    }
    let body = match (inline, under) {
        // A comment may stand for the body, but not if the paste has only lost its indentation.
        ([], [])
            if rest
                .first()
                .is_some_and(|next| next.indent == keyword.indent) =>
        {
            return Err(Doubt::new(
                &header,
                "nothing is indented under this line; indent its body, or write `pass`",
            ));
        }
        ([], _) => suite(under, depth + 1)?,
        (_, []) => simple(inline),
        _ => return Err(unexpected(under)),
    };
    let has_else = rest
        .first()
        .is_some_and(|next| next.is_any("elif else") && next.indent == keyword.indent);
    let form = match (name, head) {
        ("if" | "elif", [_, ..]) => {
            let otherwise = if has_else {
                statement(rest, depth + 1)?
            } else {
                Node::Block(Vec::new())
            };
            return Ok(Node::If(
                head,
                Box::new(Node::Block(body)),
                Box::new(otherwise),
            ));
        }
        ("def", [name, parameters, ..]) => {
            let text = if under.is_empty() { inline } else { under };
            return Ok(Node::Function(Function {
                name,
                parameters: parameters.children(),
                text,
                body,
            }));
        }
        ("else" | "class" | "with", _) => return Ok(Node::Block(body)),
        ("while", [_, ..]) => Form::only_test(head),
        ("for", _) => match split_once(head, "in") {
            Some((pattern @ [_, ..], sequence @ [_, ..])) => Form::Each { pattern, sequence },
            _ => {
                return Err(Doubt::new(
                    &header,
                    "write this as `for i in range(n):`; pseudocode is not read",
                ));
            }
        },
        _ => {
            return Err(Doubt::new(
                &header,
                format!("something is missing after `{name}`"),
            ));
        }
    };
    if has_else {
        take_statement(rest);
        return Ok(Node::Unsupported(Doubt::new(
            &header,
            "a loop with an `else` is not followed",
        )));
    }
    Ok(Node::Loop {
        header,
        label: None,
        form,
        body: Box::new(Node::Block(body)),
    })
}
