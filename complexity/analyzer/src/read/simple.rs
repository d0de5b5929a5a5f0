//! Tells apart the statements with no body: jumps, assignments and plain work.

use super::Tokens;
use super::lower::{END, Lowerer};
use super::token::{Kind as TokenKind, Token, span};
use crate::program::{Doubt, Kind};

impl<'a> Lowerer<'a> {
    pub(super) fn simple(&mut self, tokens: Tokens<'a>) -> Result<(), Doubt> {
        let Some((first, rest)) = tokens.split_first() else {
            return Ok(());
        };
        let is_call = rest.iter().any(|token| token.inside('(').is_some());
        let is_statement = |words| {
            first.is_any(words)
                && rest.first().is_none_or(|next| {
                    !next.is_assignment() && !next.is_any(". ++ --") && next.inside('[').is_none()
                })
        };
        if first.is_any("break continue") {
            let exits = self.loops.iter().rfind(|exits| {
                rest.first()
                    .is_none_or(|name| exits.name == Some(name.text()))
            });
            let exits = exits.ok_or_else(|| {
                Doubt::new(
                    &span(tokens),
                    format!(
                        "this `{}` names no loop around it; check the braces",
                        first.text()
                    ),
                )
            })?;
            self.emit(Kind::Jump(if first.is("break") {
                exits.on_break
            } else {
                exits.on_continue
            }));
        } else if first.is("return") {
            self.effects(rest)?;
            self.emit(Kind::Jump(
                self.calls.last().map_or(END, |&(_, label)| label),
            ));
        } else if first.is_any("throw raise")
            || (is_call
                && tokens
                    .iter()
                    .take(3)
                    .any(|token| token.is_any("exit abort panic")))
        {
            self.emit(Kind::Jump(END));
        } else if first.is("goto") {
            self.stop(&span(tokens), "`goto` is not followed; write it as a loop");
        } else if is_statement("global nonlocal") {
            for name in rest.iter().filter(|name| name.is_word()) {
                let var = self.variable(name.text());
                self.scopes
                    .last_mut()
                    .map(|scope| scope.insert(name.text().into(), var));
            }
        } else if !is_statement("import from using package use typedef pass") {
            self.check_is_code(tokens)?;
            if let Some(role) = self.assignments(tokens)? {
                let site = self.site(span(tokens), role);
                self.emit(Kind::Count(site));
            }
        }
        Ok(())
    }

    /// Refuses words that would otherwise pass for work, and might describe a loop.
    fn check_is_code(&self, tokens: Tokens) -> Result<(), Doubt> {
        let is_atom =
            |token: &Token| !matches!(token.kind, TokenKind::Mark(_) | TokenKind::Group(..));
        let is_pseudocode = tokens[0]
            .text()
            .to_lowercase()
            .split(' ')
            .any(|word| ["repeat", "until", "foreach", "loop"].contains(&word))
            && tokens.get(1).is_none_or(is_atom);
        let stray_number = tokens.windows(2).find(|pair| {
            let has_number = pair
                .iter()
                .any(|token| matches!(token.kind, TokenKind::Whole(_)));
            has_number
                && pair.iter().all(|token| {
                    is_atom(token)
                        && !token.is_any(
                            "if else and or not in is as for yield assert print lambda match",
                        )
                })
        });
        let semicolon = tokens
            .iter()
            .filter_map(|token| token.inside('('))
            .flatten()
            .find(|token| token.is(";"));
        let keyword = tokens
            .iter()
            .find(|token| token.is_any("for while do"))
            .filter(|_| !tokens[0].is("let"));
        if let Some(keyword) = keyword {
            return Err(Doubt::new(
                &keyword.span,
                "this loop starts in the middle of a statement; check what comes before it",
            ));
        }
        if is_pseudocode || stray_number.is_some() || semicolon.is_some() {
            return Err(Doubt::new(
                &span(tokens),
                "this is not a statement of C, C++, Java, Rust or Python; retype it, or make it a comment",
            ));
        }
        Ok(())
    }
}
