//! What an expression changes, apart from giving its value. Nothing that it changes may be missed.

use super::assign::mentions_size;
use super::lower::Lowerer;
use super::number::At;
use super::token::{Kind as TokenKind, Token, everything, span, split, split_once};
use super::{Form, Language, Tokens};
use crate::program::{Doubt, Expr, Kind, Op, Role, Var, flatten};

const BRANCHES: &str = "&& || ? and or if lambda | ->";
/// Methods that leave the length of a container alone.
const KEEPS_LENGTH: &str = "get at set size length len charAt swap iter iter_mut into_iter chars bytes front back first last begin end contains \
    containsKey count index indexOf find equals compareTo substring substr isEmpty is_empty empty peek top clone copy keys values items sort \
    reverse fill toString toCharArray as_bytes startswith endswith lower upper to_vec join";
const HIDES_LOOP: &str = "for_each forEach stream fold range rangeClosed";

impl<'a> Lowerer<'a> {
    /// Emits the side effects of `tokens`, so that its value can be read afterwards.
    pub(super) fn effects(&mut self, tokens: Tokens<'a>) -> Result<(), Doubt> {
        let all = everything(tokens);
        if all.len() > 2000 || self.expression_depth > 40 {
            self.stop(&span(tokens), "this statement is too long to follow");
            return Ok(());
        }
        self.expression_depth += 1;
        let first_branch = all
            .iter()
            .find(|token| token.is_any(BRANCHES) || token.inside('{').is_some());
        let result = self.scan(
            tokens,
            ' ',
            &all,
            first_branch.map_or(usize::MAX, |token| token.span.start),
        );
        self.expression_depth -= 1;
        result
    }

    /// Whatever comes after the place `branch` may or may not run.
    fn scan(
        &mut self,
        tokens: Tokens<'a>,
        bracket: char,
        all: &[&Token],
        branch: usize,
    ) -> Result<(), Doubt> {
        // All the tokens of a macro share one place, so a tie is in doubt, unless it is the `{` itself.
        let is_before_branch = |token: &Token| {
            token.span.start < branch || token.span.start == branch && token.inside('{').is_some()
        };
        for (k, token) in tokens.iter().enumerate() {
            self.note_cost(&tokens[..k], token, &tokens[k + 1..]);
            let (before, after, is_sure) =
                (&tokens[..k], &tokens[k + 1..], is_before_branch(token));
            let is_method = before.last().is_some_and(|dot| dot.is_any(". -> ::"));
            let is_called = after
                .first()
                .is_some_and(|group| group.inside('(').is_some());
            let is_range = token
                .inside('(')
                .is_some_and(|inside| inside.iter().any(|mark| mark.is_any(".. ..=")))
                && after.first().is_some_and(|dot| dot.is("."));
            if let TokenKind::Group(bracket, inside) = &token.kind {
                let may_stop_early = before
                    .last()
                    .is_some_and(|name| name.is_any("any all next"));
                let is_lazy = *bracket == '(' && before.last().is_none_or(|name| !name.is_word());
                if self.language == Language::Python
                    && is_sure
                    && !may_stop_early
                    && !is_lazy
                    && split_once(inside, "for").is_some()
                {
                    self.comprehension(inside)?;
                } else if is_range && !after.get(1).is_some_and(|method| method.is("contains")) {
                    self.stop(
                        &token.span,
                        "this chain of iterators hides a loop; write it with `for`",
                    );
                } else {
                    self.scan(inside, *bracket, all, branch)?;
                }
                if let Some(name) = before
                    .last()
                    .filter(|name| name.is_word() && *bracket == '(')
                {
                    self.call_effects(name, inside, is_sure)?;
                }
            } else if token.is_any("for while do loop break continue return") && !is_method
                || (token.is_any(HIDES_LOOP) && is_called)
                || is_chain(token, after)
            {
                self.stop(&token.span, "a loop or jump inside an expression is not followed; write it as a statement of its own");
            } else if token.is_word() && !is_called && !is_method {
                let is_alone = all.iter().filter(|other| other.is(token.text())).count() == 1;
                if self.name_effects(token, before, after, bracket, is_sure && is_alone) {
                    return self.assignment(&tokens[k..]).map(drop);
                }
            }
        }
        Ok(())
    }

    /// Emits what happens to one name. Gives `true` if it starts an assignment that is left to do.
    fn name_effects(
        &mut self,
        name: &'a Token,
        before: Tokens,
        after: Tokens<'a>,
        bracket: char,
        is_plain: bool,
    ) -> bool {
        let is_part = after
            .first()
            .is_some_and(|next| next.is_any(". ->") || next.inside('[').is_some());
        let step = after
            .first()
            .into_iter()
            .chain(before.last().filter(|_| !is_part))
            .find(|mark| mark.is_any("++ --"));
        let is_named_argument = self.language != Language::CFamily
            && bracket == '('
            && after.first().is_some_and(|mark| mark.is("="));
        let is_pointee = matches!(before, [star] if star.is("*"));
        let is_assigned =
            after.first().is_some_and(Token::is_assignment) && !is_named_argument && !is_pointee;
        let is_borrowed = match before {
            [.., and, mutable] if and.is("&") && mutable.is("mut") => true,
            [rest @ .., and] => {
                and.is("&")
                    && self.language == Language::CFamily
                    && rest.last().is_none_or(|last| !last.ends_operand())
            }
            _ => false,
        };
        if is_assigned
            && before.is_empty()
            && split_once(after, ",").is_none()
            && after.len() < 200
            && (is_plain || bracket == ' ')
        {
            return true;
        }
        match step.filter(|_| self.language != Language::Python) {
            Some(step) if is_plain => drop(self.increment(name, step)),
            Some(_) => self.forget(name, "changes here in an order that is not followed"),
            None if is_assigned => self.forget(
                name,
                "is set inside an expression, in a way that is not followed",
            ),
            None if before.last().is_some_and(|mark| mark.is(">>"))
                && before.iter().any(|token| token.is("cin"))
                && !is_part =>
            {
                let var = self.variable(name.text());
                self.read_into(var, name);
            }
            None if is_borrowed && !is_part && bracket == '(' => {
                let var = self.variable(name.text());
                self.read_into(var, name);
                self.resize(var, name, false);
            }
            None if is_borrowed && !is_part => {
                let var = self.variable(name.text());
                self.spoil(var, name, "has a pointer to it, so it may change unseen");
            }
            None => {}
        }
        let (is_row, rest) = match after {
            [index, rest @ ..] if index.inside('[').is_some() => (true, rest),
            _ => (false, after),
        };
        let is_resized = matches!(rest, [dot, method, group, ..] if dot.is_any(". ->") && group.inside('(').is_some() && !method.is_any(KEEPS_LENGTH));
        if is_resized || before.last().is_some_and(|word| word.is("del")) {
            let var = self.variable(name.text());
            self.resize(var, name, is_row && is_resized);
        }
        false
    }

    pub(super) fn increment(&mut self, name: &Token, step: &Token) -> Var {
        let (var, op) = (
            self.variable(name.text()),
            if step.is("++") { Op::Add } else { Op::Sub },
        );
        self.emit(Kind::Assign(
            var,
            Expr::binary(op, Expr::Var(var), Expr::Number(1), &name.span),
        ));
        var
    }

    pub(super) fn forget(&mut self, name: &Token, why: &str) {
        let var = self.variable(name.text());
        self.emit(Kind::Assign(
            var,
            Expr::Opaque(Doubt::new(&name.span, format!("`{}` {why}", name.text()))),
        ));
    }

    /// Whether `var` could still stand for a size that the fragment is given.
    fn is_untouched(&self, var: Var) -> bool {
        let touches = |kind: &&Kind| matches!(kind, Kind::Assign(other, value) if value.reads().contains(&var) || (*other == var && *value != Expr::Number(0)));
        self.is_preamble && !flatten(self.emitted()).iter().any(touches)
    }

    /// A value from outside is a size if it comes before the loops, and otherwise unknown.
    pub(super) fn read_into(&mut self, var: Var, name: &Token) {
        if self.is_untouched(var) {
            self.unset(var);
        } else {
            let doubt = Doubt::new(
                &name.span,
                format!("`{}` is given a value here that is not known", name.text()),
            );
            self.emit(Kind::Assign(var, Expr::Opaque(doubt)));
        }
    }

    pub(super) fn length_variable(&mut self, container: Var, is_row: bool) -> Var {
        self.lengths
            .get(&(container, is_row))
            .copied()
            .unwrap_or_else(|| {
                let name = format!(
                    "the length of {}{}",
                    self.program.variables[container],
                    if is_row { "[0]" } else { "" }
                );
                let var = self.new_variable(&name);
                self.lengths.insert((container, is_row), var);
                var
            })
    }

    /// The length of `a` or of `a[0]`.
    pub(super) fn size_of(&mut self, container: Tokens) -> Option<Expr> {
        let is_zero = |index: &Token| {
            matches!(
                index.inside('['),
                Some([Token {
                    kind: TokenKind::Whole(0),
                    ..
                }])
            )
        };
        let name = container.first().filter(|name| {
            name.is_word() && container.len() <= 2 && container[1..].iter().all(is_zero)
        })?;
        let var = self.variable(name.text());
        Some(Expr::Var(self.length_variable(var, container.len() == 2)))
    }

    pub(super) fn resize(&mut self, container: Var, name: &Token, is_row: bool) {
        let length = self.length_variable(container, is_row);
        if !self.is_untouched(length) {
            let doubt = Doubt::new(
                &name.span,
                format!("the length of `{}` may change here", name.text()),
            );
            self.emit(Kind::Assign(length, Expr::Opaque(doubt)));
        }
    }

    /// Follows the length of `new int[n]`, `[0] * n`, `vec![0; n]`, `v(n)`, a list, and another name.
    pub(super) fn store_length(&mut self, container: Var, name: &Token, source: Tokens) {
        self.resize(container, name, true);
        let length = match source {
            [new, _, size, ..] if new.is("new") => size
                .inside('[')
                .filter(|size| !size.is_empty())
                .map(|size| self.whole(size)),
            [one, times, size]
                if times.is("*") && one.inside('[').is_some_and(|items| items.len() == 1) =>
            {
                Some(self.whole(std::slice::from_ref(size)))
            }
            [vec, _, items] if vec.is("vec") => {
                split_once(items.children(), ";").map(|(_, size)| self.whole(size))
            }
            [other] if other.is_word() => self.size_of(source),
            [arguments] if self.language == Language::CFamily && mentions_size(source) => arguments
                .inside('(')
                .map(|inside| self.whole(split(inside, ",")[0])),
            _ => None,
        };
        match length {
            Some(length) => {
                let (var, at) = (self.length_variable(container, false), At(span(source)));
                self.emit(Kind::Assign(var, at.op(Op::Max, length, Expr::Number(0))));
            }
            None if mentions_size(source) => {
                let (var, at) = (self.length_variable(container, false), At(span(source)));
                self.emit(Kind::Assign(
                    var,
                    at.floor(at.opaque("the length of this is not known")),
                ));
            }
            None => self.resize(container, name, false),
        }
    }

    /// Lowers `item for x in xs if test …` as the loops that it stands for.
    fn comprehension(&mut self, inside: Tokens<'a>) -> Result<(), Doubt> {
        let item = split(inside, "for")[0];
        // Its variables are its own.
        self.scopes.push(Default::default());
        self.clauses(item, &inside[item.len()..])?;
        self.scopes.pop();
        Ok(())
    }

    fn clauses(&mut self, item: Tokens<'a>, clauses: Tokens<'a>) -> Result<(), Doubt> {
        let Some((keyword, rest)) = clauses.split_first() else {
            self.effects(item)?;
            if !everything(item).iter().any(|token| token.is("for")) && !item.is_empty() {
                let site = self.site(span(item), Role::Work);
                self.emit(Kind::Count(site));
            }
            return Ok(());
        };
        let (clause, later) = rest.split_at(
            rest.iter()
                .position(|token| token.is_any("for if"))
                .unwrap_or(rest.len()),
        );
        let header = span(&clauses[..=clause.len()]);
        if keyword.is("if") {
            let (test, then) = (
                self.test(clause)?,
                self.collect(&header, |this| this.clauses(item, later))?,
            );
            self.emit(Kind::If(test, then, Vec::new()));
            return Ok(());
        }
        let (pattern, sequence) = split_once(clause, "in")
            .ok_or_else(|| Doubt::new(&header, "this `for` needs an `in`"))?;
        self.repetition(
            &header,
            None,
            &Form::Each { pattern, sequence },
            &mut |this| this.clauses(item, later),
        )
    }
}

/// Whether this is `.iter()` with more to follow.
fn is_chain(token: &Token, after: Tokens) -> bool {
    token.is_any("iter iter_mut into_iter") && after.get(1).is_some_and(|dot| dot.is("."))
}
