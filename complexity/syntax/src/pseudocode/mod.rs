//! Textbook pseudocode: how its statements are grouped.
//!
//! A body may be indented, closed by words such as `end for`, between `begin` and `end`, or in
//! braces. Where these disagree or are all missing, the text is refused.

mod heading;
mod loops;
mod operand;
mod step;

use super::Parsed;
use super::parser::Parser;
use super::token::Token;
use super::tree::{Stmt, StmtKind};
use crate::Diagnostic;

const CLOSERS: &str =
    "end endfor endwhile endif endloop end-for end-while end-if od fi done wend next Next NEXT";
const ELSE: &str = "else elseif elsif elif otherwise";

/// What a closing word closes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Closes {
    Loop,
    If,
    Function,
    /// A bare `end`.
    Anything,
}

/// The start of a statement that has a body.
#[derive(Clone, Copy)]
struct Opener<'a> {
    keyword: &'a Token,
    /// A line that is indented further is in the body.
    column: usize,
    kind: Closes,
}

struct Body {
    statements: Vec<Stmt>,
    ending: Ending,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    /// It had its own brackets: `begin` and `end`, or braces.
    Bracketed,
    /// The layout shows its end, and a closing word may repeat that.
    ByLayout,
    /// Only a closing word can show its end.
    ByWord,
}

impl<'a> Parser<'a> {
    pub(super) fn pseudocode_file(&mut self) -> Parsed<Vec<Stmt>> {
        self.find_headings_with_ends();
        let mut body = Vec::new();
        while !self.peek().is_end() {
            match self.closer() {
                // The whole text may end with a word that nothing opened.
                Some((Closes::Anything | Closes::Function, length))
                    if self.ahead(length + 1).is_end() =>
                {
                    self.at += length + 1
                }
                None if !self.is_any("until") && !self.is_any(ELSE) => {
                    self.pseudocode_statement(&mut body)?
                }
                _ => {
                    return Err(
                        self.complaint("this belongs to nothing above it; check its indentation")
                    );
                }
            }
            self.skip_separators();
        }
        Ok(body)
    }

    fn skip_separators(&mut self) {
        while self.eat_any("\n ;") {}
    }

    /// If closing words are next: what they close, and how many tokens they take.
    fn closer(&self) -> Option<(Closes, usize)> {
        let (word, next) = (self.peek().text.to_lowercase(), self.ahead(1));
        let (named, mut length) = match &word[..] {
            _ if next.is_any("← = [ += -= ++ --") => return None,
            "end" if next.is("{") && self.ahead(3).is("}") => (&self.ahead(2).text[..], 4),
            "end" if next.is("of") => (&self.ahead(2).text[..], 3),
            "end" if next.is_word() && !next.is_any("else until end") => (&next.text[..], 2),
            "end" => ("", 1),
            "next" if next.ends_line() || (next.is_word() && self.ahead(2).ends_line()) => {
                ("for", 1 + usize::from(next.is_word()))
            }
            "od" | "done" | "wend" => ("while", 1),
            "fi" => ("if", 1),
            "endfor" | "endwhile" | "endif" | "endloop" | "endfunction" | "endprocedure"
            | "endalgorithm" | "end-for" | "end-while" | "end-if" => {
                (word[3..].trim_start_matches('-'), 1)
            }
            _ => return None,
        };
        while self.ahead(length).is_any(". loop each") {
            length += 1;
        }
        let kind = match named {
            "" => Closes::Anything,
            "for" | "foreach" | "while" | "loop" | "repeat" | "do" => Closes::Loop,
            "if" | "else" => Closes::If,
            _ => Closes::Function,
        };
        Some((kind, length))
    }

    fn is_after_statements(&self) -> bool {
        self.peek().is_end()
            || self.is_any("} until")
            || self.is_any(ELSE)
            || self.closer().is_some()
    }

    fn pseudocode_statement(&mut self, out: &mut Vec<Stmt>) -> Parsed<()> {
        self.nested(|parser| {
            let (start, keyword) = (parser.at, parser.peek());
            let opener = |kind| Opener {
                keyword,
                column: keyword.column,
                kind,
            };
            let kind = match &keyword.text[..] {
                "begin" | "{" if !parser.ahead(1).is_any("← =") => {
                    StmtKind::block(parser.bracketed()?)
                }
                "if" => parser.pseudocode_if(opener(Closes::If))?,
                "for" | "foreach" | "while" | "repeat" | "do" | "loop" => match parser.phrase() {
                    Some(phrase) => phrase,
                    None => parser.pseudocode_loop(opener(Closes::Loop))?,
                },
                _ if parser.is_at_heading() => {
                    parser.pseudocode_function(opener(Closes::Function))?
                }
                _ => return parser.step(out),
            };
            out.push(parser.stmt(kind, start));
            Ok(())
        })
    }

    /// The statements after `begin` or `{`, and the partner of that.
    fn bracketed(&mut self) -> Parsed<Vec<Stmt>> {
        let opener = self.take();
        let statements = self.statements_while(|_| true)?;
        match self.closer() {
            Some((_, length)) if opener.is("begin") => self.at += length,
            _ if opener.is("{") && self.eat("}") => {}
            _ => {
                return Err(Diagnostic::new(
                    &opener.span,
                    "this is never closed; add its `end`",
                ));
            }
        }
        Ok(statements)
    }

    /// Reads statements for as long as their first tokens belong.
    fn statements_while(&mut self, belongs: impl Fn(&Token) -> bool) -> Parsed<Vec<Stmt>> {
        let mut statements = Vec::new();
        self.skip_separators();
        while !self.is_after_statements() && belongs(self.peek()) {
            self.pseudocode_statement(&mut statements)?;
            self.skip_separators();
        }
        Ok(statements)
    }

    /// What follows a header.
    fn pseudocode_body(&mut self, opener: Opener) -> Parsed<Body> {
        // Some books start the next line with the `do` or the `then`.
        if self.is("\n")
            && self.ahead(1).is_any("do then")
            && self.ahead(1).column >= opener.column
            && !self.is_do_while(self.at + 1)
        {
            self.take();
        }
        while self.eat_any("do then : ,") {}
        let header_end = self.previous();
        let is_inline = !self.eat("\n");
        let first = self.peek();
        if self.is_any("begin {") && !self.ahead(1).is_any("← =") {
            return Ok(Body {
                statements: self.bracketed()?,
                ending: Ending::Bracketed,
            });
        }
        if is_inline {
            // After `for …  do a ← 1; b ← 2`, both are in the body. Pascal would say otherwise.
            let is_pascal = self.contexts("begin") > 0;
            let belongs = |token: &Token| {
                std::ptr::eq(token, first)
                    || if token.starts_line {
                        token.column > opener.column
                    } else {
                        !is_pascal
                    }
            };
            return Ok(Body {
                statements: self.statements_while(belongs)?,
                ending: Ending::ByLayout,
            });
        }
        let is_indented = first.column > opener.column;
        let has_closers = CLOSERS.split(' ').any(|word| self.contexts(word) > 0);
        if !is_indented
            && !has_closers
            && opener.kind != Closes::Function
            && !self.is_after_statements()
        {
            return self.only_statement(opener);
        }
        let mut statements =
            self.statements_while(|token| !is_indented || token.column > opener.column)?;
        if statements.is_empty() {
            statements.extend(self.work_in_comment(header_end, first));
        }
        let ending = if is_indented || statements.is_empty() {
            Ending::ByLayout
        } else {
            Ending::ByWord
        };
        Ok(Body { statements, ending })
    }

    /// A body that nothing marks is clear only if it is all that is left, but for a last `return`.
    fn only_statement(&mut self, opener: Opener) -> Parsed<Body> {
        let mut statements = Vec::new();
        let can_return_after = opener.kind == Closes::Loop || self.is_any("return break");
        self.pseudocode_statement(&mut statements)?;
        self.skip_separators();
        let is_last_line = self.ahead(self.rest_of_line().len() + 1).is_end();
        let is_clear =
            self.peek().is_end() || (can_return_after && self.is("return") && is_last_line);
        Ok(Body {
            statements,
            ending: if is_clear {
                Ending::ByLayout
            } else {
                Ending::ByWord
            },
        })
    }

    /// Reads the words that close `opener`, if they are there.
    fn close(&mut self, opener: Opener, ending: Ending) -> Parsed<()> {
        let start = self.at;
        self.skip_separators();
        let (here, closer) = (self.peek(), self.closer());
        let is_own = |kind| match ending {
            Ending::ByWord => kind == opener.kind || kind == Closes::Anything,
            _ if kind == opener.kind => {
                !here.starts_line || here.column >= opener.column || !opener.keyword.starts_line
            }
            Ending::ByLayout => {
                kind == Closes::Anything
                    && (here.column >= opener.column && here.starts_line || self.is_unclaimed_end())
            }
            Ending::Bracketed => false,
        };
        match closer {
            Some((kind, length)) if is_own(kind) => self.at += length,
            _ if ending == Ending::ByWord && opener.kind != Closes::Function => {
                let name = &opener.keyword.text;
                let advice = format!(
                    "nothing shows where this `{name}` ends; indent its body, or close it with `end {name}`"
                );
                return Err(Diagnostic::new(&opener.keyword.span, advice));
            }
            _ => self.at = start,
        }
        Ok(())
    }

    /// An `end` in the middle of a line closes that line's statement, unless a `begin` wants it.
    fn is_unclaimed_end(&self) -> bool {
        !self.peek().starts_line && self.contexts("begin") == 0
    }

    fn pseudocode_if(&mut self, opener: Opener<'a>) -> Parsed<StmtKind> {
        self.take();
        let test = self.test();
        let Body {
            statements: then,
            mut ending,
        } = self.pseudocode_body(opener)?;
        let (start, mut otherwise) = (self.at, Vec::new());
        self.skip_separators();
        let keyword = self.peek();
        let is_own = !keyword.starts_line
            || keyword.column >= opener.column
            || ending == Ending::ByWord
            || self.is_only_open_if(opener);
        if !self.is_any(ELSE) || !is_own {
            self.at = start;
        } else if !keyword.is_any("else otherwise")
            || (self.ahead(1).is("if") && !self.continues_under(self.at + 1))
        {
            self.eat_any("else otherwise");
            let start = self.at;
            let column = if keyword.starts_line {
                keyword.column
            } else {
                opener.column
            };
            let rest = self.nested(|parser| {
                parser.pseudocode_if(Opener {
                    column: column.min(opener.column),
                    ..opener
                })
            })?;
            return Ok(StmtKind::If {
                test,
                then,
                otherwise: vec![self.stmt(rest, start)],
            });
        } else {
            self.take();
            let column = if keyword.starts_line {
                keyword.column
            } else {
                opener.column
            };
            Body {
                statements: otherwise,
                ending,
            } = self.pseudocode_body(Opener { column, ..opener })?;
        }
        self.close(opener, ending)?;
        Ok(StmtKind::If {
            test,
            then,
            otherwise,
        })
    }

    /// Whether the `if` follows a `do` on its line, so that an `else` further left is still its own.
    fn is_only_open_if(&self, opener: Opener) -> bool {
        let before = self
            .tokens
            .iter()
            .take_while(|token| !std::ptr::eq(*token, opener.keyword));
        let line_start = before.filter(|token| token.starts_line).last();
        !opener.keyword.starts_line
            && line_start.is_some_and(|first| first.is("do") && first.column < self.peek().column)
    }

    /// Whether a later line of the `else` lines up under the `if` at `at`, which is then only the
    /// first statement of that `else`.
    fn continues_under(&self, at: usize) -> bool {
        let column = self.token(at).column;
        let mut lines = self.tokens[at..]
            .iter()
            .filter(|token| token.starts_line)
            .peekable();
        lines.peek().is_some_and(|first| first.column > column)
            && lines
                .find(|token| token.column <= column)
                .is_some_and(|token| token.column == column)
    }
}
