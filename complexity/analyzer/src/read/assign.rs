//! Declarations and assignments.

use super::expression::{FLOAT_TYPES, WHOLE_TYPES};
use super::lower::Lowerer;
use super::number::{At, Number};
use super::token::{Kind as TokenKind, Token, everything, span, split, split_once};
use super::{Language, Tokens};
use crate::program::{Doubt, Expr, Kind, Role, Var};

const READS_INPUT: &str =
    "input nextInt nextLong parseInt parse atoi stoi readInt read_line readline";
pub(super) const SIZE_NAMES: &str = "n m N M";

impl<'a> Lowerer<'a> {
    /// Lowers a statement or a part of a `for`. Gives `None` if it only declares.
    pub(super) fn assignments(&mut self, tokens: Tokens<'a>) -> Result<Option<Role>, Doubt> {
        if self.language != Language::CFamily {
            return self.binding(tokens);
        }
        let (kind, declarators) = tokens.split_at(type_length(tokens));
        let mut roles = Vec::new();
        for part in split(declarators, ",")
            .into_iter()
            .filter(|part| !part.is_empty())
        {
            roles.extend(if kind.is_empty() {
                Some(self.assignment(part)?)
            } else {
                self.declarator(kind, part)?
            });
        }
        let is_work = roles.contains(&Role::Work);
        Ok(roles
            .pop()
            .map(|last| if is_work { Role::Work } else { last }))
    }

    pub(super) fn declare_as(&mut self, name: &Token, kind: Tokens) -> Var {
        let (var, has) = (self.declare(name.text()), |words| {
            kind.iter().any(|token| token.is_any(words))
        });
        let is_container = has("< * Vec") || kind.iter().any(|token| token.inside('[').is_some());
        if has(FLOAT_TYPES) && !is_container {
            self.spoil(
                var,
                name,
                "is a floating-point number, whose rounding is not followed",
            );
        } else if has("char byte u8 i8") && !is_container {
            self.spoil(var, name, "is so narrow that overflow cannot be ignored");
        } else if has(WHOLE_TYPES) {
            self.declared_whole.insert(var);
        }
        if has("unsigned size_t uint32_t uint64_t") {
            self.unsigned.insert(var);
        }
        var
    }

    pub(super) fn spoil(&mut self, var: Var, name: &Token, why: &str) {
        self.spoiled
            .entry(var)
            .or_insert_with(|| Doubt::new(&name.span, format!("`{}` {why}", name.text())));
    }

    fn declarator(&mut self, kind: Tokens, part: Tokens<'a>) -> Result<Option<Role>, Doubt> {
        let Some(at) = part.iter().position(Token::is_word) else {
            return Ok(None);
        };
        let (name, after) = (&part[at], &part[at + 1..]);
        let initial = match (split_once(after, "="), after) {
            (Some((_, value)), _) => value,
            (None, [group])
                if group.inside('[').is_none()
                    && kind
                        .iter()
                        .all(|word| word.is_any(WHOLE_TYPES) || word.is_any("auto const")) =>
            {
                group.children()
            }
            (None, _) => after,
        };
        if let ([alias], true) = (initial, part[0].is("&")) {
            let var = self.variable(alias.text());
            self.spoil(var, alias, "has a reference to it, so it may change unseen");
        }
        self.effects(initial)?;
        let value = self.value(initial);
        let var = self.declare_as(name, kind);
        if part[0].is("&") || kind.iter().any(|word| word.is("static")) && !self.is_preamble {
            self.spoil(
                var,
                name,
                "is not a plain local variable, so it may change unseen",
            );
        }
        if after.is_empty() {
            return Ok(None);
        }
        self.store(var, name, value, initial);
        Ok(Some(Role::Sets(var)))
    }

    /// A statement of Python or Rust, either of which may set several names at once.
    fn binding(&mut self, tokens: Tokens<'a>) -> Result<Option<Role>, Doubt> {
        let is_let = self.language == Language::Rust
            && tokens
                .first()
                .is_some_and(|first| first.is_any("let const static"));
        let Some((left, right)) = split_once(&tokens[usize::from(is_let)..], "=") else {
            if is_let && let Some(name) = tokens[1..].iter().find(|name| !name.is("mut")) {
                self.declare_as(name, tokens);
            }
            return if is_let || tokens.is_empty() {
                Ok(None)
            } else {
                self.assignment(tokens).map(Some)
            };
        };
        let (left, kind) = split_once(left, ":").unwrap_or((left, &[]));
        let items = |side: Tokens<'a>| {
            split(
                if let [group] = side {
                    group.inside('(').unwrap_or(side)
                } else {
                    side
                },
                ",",
            )
        };
        let (targets, sources) = (items(left), items(right));
        if targets.len() == 1 && !is_let && kind.is_empty() {
            return self.assignment(tokens).map(Some);
        }
        self.effects(right)?;
        let mut values = Vec::new();
        for k in 0..targets.len() {
            let source = if targets.len() == sources.len() {
                sources[k]
            } else {
                right
            };
            let value = if targets.len() == sources.len() {
                self.value(source)
            } else {
                At(span(right)).opaque("this is unpacked from data")
            };
            values.push(match value {
                Number::Whole(value)
                    if targets.len() > 1 && !matches!(value, Expr::Opaque(_) | Expr::Number(_)) =>
                {
                    (Number::Whole(self.keep(value)), source)
                }
                value => (value, source),
            });
        }
        let mut role = Role::Work;
        for (target, (value, source)) in targets.into_iter().zip(values) {
            let names: Vec<_> = everything(target)
                .into_iter()
                .filter(|name| name.is_word() && !name.is("mut"))
                .collect();
            let is_element = !is_let && target.len() > 1 && !target[0].is("*");
            for name in names.iter().filter(|_| !is_element) {
                let var = if is_let {
                    self.declare_as(name, kind)
                } else {
                    self.target(name.text())
                };
                self.store(
                    var,
                    name,
                    if names.len() == 1 {
                        value.clone()
                    } else {
                        At(span(right)).opaque("this is unpacked from data")
                    },
                    source,
                );
                role = Role::Sets(var);
            }
        }
        Ok(Some(role))
    }

    /// The value as it is now, whatever is assigned later.
    pub(super) fn keep(&mut self, value: Expr) -> Expr {
        if let Expr::Number(_) = value {
            return value;
        }
        let var = self.new_variable("");
        self.emit(Kind::Assign(var, value));
        Expr::Var(var)
    }

    pub(super) fn assignment(&mut self, tokens: Tokens<'a>) -> Result<Role, Doubt> {
        match tokens {
            [name, mark, source @ ..] if name.is_word() && mark.is_assignment() => {
                if source
                    .last()
                    .is_none_or(|last| !last.ends_operand() && !last.is_any("... ? ,"))
                {
                    return Err(Doubt::new(
                        &span(tokens),
                        "this assignment stops short of its value; retype it",
                    ));
                }
                let (at, operator) = (At(span(tokens)), mark.text().trim_end_matches(['=', ':']));
                if source.len() > 200 {
                    self.effects(tokens)?;
                    return Ok(Role::Work);
                }
                self.effects(source)?;
                let mut value = self.value(source);
                if !operator.is_empty() {
                    let old = Number::Whole(Expr::Var(self.variable(name.text())));
                    value = self
                        .operate(operator, old, value, &at)
                        .unwrap_or_else(|| at.opaque("bit operations like this are not followed"));
                }
                let var = self.target(name.text());
                self.store(
                    var,
                    name,
                    value,
                    if operator.is_empty() { source } else { tokens },
                );
                Ok(Role::Sets(var))
            }
            [name, step] | [step, name]
                if name.is_word() && step.is_any("++ --") && self.language != Language::Python =>
            {
                Ok(Role::Sets(self.increment(name, step)))
            }
            [_, step] if step.is_any("++ --") && self.language == Language::Python => {
                Err(Doubt::new(
                    &step.span,
                    "Python has no such operator; write `+= 1` or `-= 1`",
                ))
            }
            _ => self.effects(tokens).map(|()| Role::Work),
        }
    }

    /// Sets a variable, and its length in case it is a container.
    fn store(&mut self, var: Var, name: &Token, value: Number, source: Tokens) {
        let at = At(span(source));
        let value = match value {
            Number::Whole(value) => value,
            real if self.declared_whole.contains(&var) => at.truncated(real),
            _ => at.floor(at.opaque(&format!(
                "this makes `{}` a floating-point number, whose rounding is not followed",
                name.text()
            ))),
        };
        let is_input = (name.is_any(SIZE_NAMES) && !mentions_size(source))
            || everything(source)
                .iter()
                .any(|token| token.is_any(READS_INPUT));
        let is_real = everything(source).iter().any(|token| {
            token.is_any("/ sqrt log") || matches!(token.kind, TokenKind::Decimal(..))
        });
        if matches!(value, Expr::Opaque(_)) && is_input && !is_real {
            self.read_into(var, name);
        } else {
            self.emit(Kind::Assign(var, value));
        }
        self.store_length(var, name, source);
    }
}

/// Something made from a size must not be taken for a size of its own.
pub(super) fn mentions_size(tokens: Tokens) -> bool {
    everything(tokens)
        .iter()
        .any(|token| token.is_any(SIZE_NAMES))
}

/// How many tokens at the start of a C-family statement are the type of a declaration.
fn type_length(tokens: Tokens) -> usize {
    let (mut end, mut angles) = (0, 0);
    for (at, token) in tokens.iter().enumerate() {
        let is_brackets = token.inside('[').is_some_and(<[_]>::is_empty);
        match token.text() {
            "<" => angles += 1,
            ">" | ">>" | ">>>" => angles -= token.text().len() as isize,
            _ if angles > 0 || token.is_any(":: * &") || is_brackets => {}
            _ if token.is_word() && at > 0 && !tokens[at - 1].is("::") => end = at,
            _ if token.is_word() => {}
            _ => break,
        }
        if angles < 0 || !tokens[0].is_word() || tokens[0].is_any("delete new assert") {
            return 0;
        }
    }
    while end > 0 && tokens[end - 1].is_any("* &") {
        end -= 1;
    }
    end
}
