//! The statements of C, C++, Java and Rust.

use super::token::{Token, everything, span, split, split_once};
use super::{Form, Function, Language, MAX_DEPTH, Node, Tokens, too_deep};
use crate::program::Doubt;

const STARTS_STATEMENT: &str = "for while do if else return break continue let";

pub(super) fn is_rust(tokens: Tokens) -> bool {
    everything(tokens)
        .windows(2)
        .any(|pair| match pair[0].text() {
            ".." | "..=" => true,
            "let" | "fn" => pair[1].is_word(),
            "loop" => pair[1].inside('{').is_some(),
            "for" | "while" | "if" => {
                pair[1].inside('(').is_none()
                    && everything(tokens)
                        .iter()
                        .any(|token| token.inside('{').is_some())
            }
            _ => false,
        })
}

pub(super) fn parse(tokens: Tokens<'_>, language: Language) -> Result<Vec<Node<'_>>, Doubt> {
    Parser {
        rest: tokens,
        is_rust: language == Language::Rust,
        depth: 0,
    }
    .statements()
}

struct Parser<'a> {
    rest: Tokens<'a>,
    is_rust: bool,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn statements(mut self) -> Result<Vec<Node<'a>>, Doubt> {
        let mut nodes = Vec::new();
        while let Some(first) = self.rest.first() {
            nodes.push(self.statement(first)?);
        }
        Ok(nodes)
    }

    fn block(&self, inside: Tokens<'a>) -> Result<Vec<Node<'a>>, Doubt> {
        Parser {
            rest: inside,
            ..*self
        }
        .statements()
    }

    fn take(&mut self, count: usize) -> Tokens<'a> {
        let (taken, rest) = self.rest.split_at(count);
        self.rest = rest;
        taken
    }

    fn eat(&mut self, text: &str) -> Option<&'a Token> {
        self.rest
            .first()
            .is_some_and(|token| token.is(text))
            .then(|| &self.take(1)[0])
    }

    /// The statement that must come after `owner`.
    fn statement(&mut self, owner: &Token) -> Result<Node<'a>, Doubt> {
        if self.depth == MAX_DEPTH {
            return Err(too_deep(&owner.span));
        }
        self.depth += 1;
        let node = match self.rest {
            [] => Err(Doubt::new(
                &owner.span,
                format!(
                    "this `{}` has no body; add a statement, or {{ }}",
                    owner.text()
                ),
            )),
            [label, colon, ..] if label.is_word() && colon.is(":") => {
                self.take(2);
                self.unlabelled(Some(label.text()))
            }
            _ => self.unlabelled(None),
        };
        self.depth -= 1;
        node
    }

    fn unlabelled(&mut self, label: Option<&'a str>) -> Result<Node<'a>, Doubt> {
        let Some(first) = self.rest.first() else {
            return Ok(Node::Block(Vec::new()));
        };
        if let Some(inside) = first.inside('{') {
            self.take(1);
            return Ok(Node::Block(self.block(inside)?));
        }
        match first.text() {
            "for" | "while" | "do" => self.repetition(label),
            "loop" if self.is_rust => self.repetition(label),
            "if" => {
                self.take(1);
                let (test, _) = self.header(first)?;
                let then = self.statement(first)?;
                let otherwise = self
                    .eat("else")
                    .map_or(Ok(Node::Block(Vec::new())), |word| self.statement(word))?;
                Ok(Node::If(test, Box::new(then), Box::new(otherwise)))
            }
            "else" => Err(Doubt::new(
                &first.span,
                "this `else` follows no `if`; check the braces above it",
            )),
            "@" => {
                self.take(self.rest.len().min(2));
                Ok(Node::Block(Vec::new()))
            }
            _ => self.definition_or_simple(),
        }
    }

    /// The tokens after `keyword` that say how it runs, and where they end.
    fn header(&mut self, keyword: &Token) -> Result<(Tokens<'a>, usize), Doubt> {
        let name = keyword.text();
        if self.is_rust {
            let length = self
                .rest
                .iter()
                .position(|token| token.inside('{').is_some())
                .filter(|&length| length > 0);
            let header = self.take(length.ok_or_else(|| {
                Doubt::new(
                    &keyword.span,
                    format!("in Rust, `{name}` needs a header and then a body in braces"),
                )
            })?);
            return Ok((header, span(header).end));
        }
        let inside = self
            .rest
            .first()
            .and_then(|group| group.inside('('))
            .filter(|inside| !inside.is_empty());
        let complaint = format!(
            "`{name}` needs its header in parentheses, as in C, or a colon after it, as in Python; pseudocode is not read"
        );
        Ok((
            inside.ok_or_else(|| Doubt::new(&keyword.span, complaint))?,
            self.take(1)[0].span.end,
        ))
    }

    fn repetition(&mut self, label: Option<&'a str>) -> Result<Node<'a>, Doubt> {
        let keyword = &self.take(1)[0];
        if keyword.is("do") {
            let body = Box::new(self.statement(keyword)?);
            let closer = self.eat("while").ok_or_else(|| {
                Doubt::new(
                    &keyword.span,
                    "this `do` has no `while (…);` after its body",
                )
            })?;
            let (test, end) = self.header(closer)?;
            self.eat(";");
            return Ok(Node::Loop {
                header: closer.span.start..end,
                label,
                form: Form::DoWhile(test),
                body,
            });
        }
        let (inside, end) = if keyword.is("loop") {
            (&[][..], keyword.span.end)
        } else {
            self.header(keyword)?
        };
        let header = keyword.span.start..end;
        let form = match (
            &split(inside, ";")[..],
            split_once(inside, if self.is_rust { "in" } else { ":" }),
        ) {
            ([_], _) if !keyword.is("for") => Form::only_test(inside),
            (&[start, test, step], _) if keyword.is("for") => Form::For { start, test, step },
            ([_], Some((pattern @ [_, ..], sequence @ [_, ..]))) => {
                Form::Each { pattern, sequence }
            }
            _ if keyword.is("while") => {
                return Err(Doubt::new(
                    &header,
                    "a `while` takes one test and no semicolon; was this meant to be `for`?",
                ));
            }
            _ if self.is_rust => return Err(Doubt::new(&header, "write this as `for i in 0..n`")),
            _ => {
                return Err(Doubt::new(
                    &header,
                    "a `for` needs two semicolons, as in `for (i = 0; i < n; i++)`",
                ));
            }
        };
        Ok(Node::Loop {
            header,
            label,
            form,
            body: Box::new(self.statement(keyword)?),
        })
    }

    fn definition_or_simple(&mut self) -> Result<Node<'a>, Doubt> {
        let stop = self.rest.iter().position(|token| {
            token.is_any("; =") || token.is_any(STARTS_STATEMENT) || token.inside('{').is_some()
        });
        let Some((head, body)) =
            stop.and_then(|stop| Some((&self.rest[..stop], self.rest[stop].inside('{')?)))
        else {
            return self.simple();
        };
        let call = head.iter().position(|token| token.inside('(').is_some());
        let name = head
            .iter()
            .position(|token| token.is("fn"))
            .map(|at| at + 1)
            .or(call.filter(|&at| at >= 2).map(|at| at - 1));
        let node = if head[0].is_any("switch match try catch finally") {
            Node::Unsupported(Doubt::new(
                &head[0].span,
                format!("`{}` is not followed; write it with `if`", head[0].text()),
            ))
        } else if let Some((name, call)) = name
            .zip(call)
            .filter(|&(name, call)| name < call && head[name].is_word() && !head[name - 1].is("."))
        {
            Node::Function(Function {
                name: &head[name],
                parameters: head[call].children(),
                text: body,
                body: self.block(body)?,
            })
        } else if head
            .iter()
            .any(|token| token.is_any("class struct namespace impl mod unsafe"))
            && !self.is_rust_data(head)
        {
            Node::Block(self.block(body)?)
        } else {
            return self.simple();
        };
        self.take(head.len() + 1);
        Ok(node)
    }

    fn is_rust_data(&self, head: Tokens) -> bool {
        self.is_rust && head.iter().any(|token| token.is("struct"))
    }

    /// Runs to a semicolon, or to the end of a line where one is plainly missing.
    fn simple(&mut self) -> Result<Node<'a>, Doubt> {
        let rest = self.rest;
        let ends_before = |at: usize| {
            let is_new_line = at > 0
                && rest[at].indent.is_some()
                && (rest[at - 1].ends_operand() || rest[at - 1].is("..."));
            rest[at].is(";") || (is_new_line && (rest[at].is_word() || rest[at].is_any("++ --")))
        };
        let tokens = self.take(
            (0..rest.len())
                .find(|&at| ends_before(at))
                .unwrap_or(rest.len()),
        );
        // A misspelled `while (…)` must not pass for a call that lacks its semicolon.
        if let [name, group, next, ..] = rest
            && name.is_word()
            && !name.is_any("return throw let")
            && group.inside('(').is_some()
            && (next.inside('{').is_some() || next.is_any("++ --") || next.is_word())
            && !next.is("as")
            && (next.indent.is_none() || next.indent > name.indent || next.inside('{').is_some())
        {
            let complaint = format!(
                "`{}` has a body, but is not `for`, `while` or `if`; check its spelling, or add a semicolon",
                name.text()
            );
            return Err(Doubt::new(&name.span, complaint));
        }
        self.eat(";");
        Ok(Node::Simple(tokens))
    }
}
