//! Loops over a range or a container, as a hidden counter that the body cannot change.

use super::lower::Lowerer;
use super::number::At;
use super::token::{everything, span, split, split_once};
use super::{Language, Tokens};
use crate::program::{Doubt, Expr, Kind, Op};

const ZERO: Expr = Expr::Number(0);
const ONE: Expr = Expr::Number(1);

/// The parts of a loop over a sequence.
pub(super) struct Walk {
    pub test: Expr,
    /// Sets the loop's variables for one pass.
    pub bindings: Vec<Kind>,
    pub advance: Kind,
}

struct Sequence {
    start: Expr,
    /// One past the last, or `None` if there is no last.
    end: Option<Expr>,
    step: Expr,
    /// Whether the first name in the pattern takes the counter's value, rather than data.
    gives_counter: bool,
}

impl Sequence {
    fn upward(start: Expr, end: Option<Expr>, gives_counter: bool) -> Sequence {
        Sequence {
            start,
            end,
            step: ONE,
            gives_counter,
        }
    }

    fn reversed(self, at: &At) -> Option<Sequence> {
        let Expr::Number(step) = self.step else {
            return None;
        };
        let toward = Expr::Number(step.signum());
        let reach = at.op(
            Op::Sub,
            at.op(Op::Sub, self.end?, toward.clone()),
            self.start.clone(),
        );
        let last = at.op(
            Op::Add,
            self.start.clone(),
            at.op(
                Op::Mul,
                at.op(Op::FloorDiv, reach, self.step.clone()),
                self.step,
            ),
        );
        Some(Sequence {
            start: last,
            end: Some(at.op(Op::Sub, self.start, toward)),
            step: Expr::Number(-step),
            ..self
        })
    }

    fn enumerated(self) -> Option<Sequence> {
        (self.start == ZERO && self.step == ONE).then_some(Sequence {
            gives_counter: true,
            ..self
        })
    }
}

impl<'a> Lowerer<'a> {
    /// Emits what comes before the loop.
    pub(super) fn start_walk(
        &mut self,
        pattern: Tokens,
        source: Tokens<'a>,
    ) -> Result<Walk, Doubt> {
        let at = At(span(source));
        let all = everything(source);
        let has_effects = all.iter().any(|token| {
            token.is_any("for ++ -- :=")
                || self
                    .functions
                    .iter()
                    .any(|function| function.name.is(token.text()))
        });
        let sequence = if has_effects || all.len() > 200 {
            None
        } else {
            self.sequence(source, &at)
        };
        let Sequence {
            start,
            end,
            step,
            gives_counter,
        } = sequence.unwrap_or_else(|| {
            Sequence::upward(
                ZERO,
                Some(at.floor(at.opaque("how many items this holds is not known"))),
                false,
            )
        });
        let mut names: Vec<_> = everything(pattern)
            .into_iter()
            .filter(|name| name.is_word() && !name.is("mut"))
            .collect();
        if self.language == Language::CFamily && pattern.last().is_some_and(|last| last.is_word()) {
            names.drain(..names.len() - 1);
        }
        let counter = self.new_variable(
            names
                .first()
                .filter(|name| gives_counter && !name.is("_"))
                .map_or("", |name| name.text()),
        );
        self.emit(Kind::Assign(counter, start));
        let (end, step) = (end.map(|end| self.keep(end)), self.keep(step));
        if !matches!(step, Expr::Number(step) if step != 0) {
            let crash = Kind::Stop(Doubt::new(
                &at.0,
                "the step of this range can be 0, which stops the program with an error",
            ));
            self.emit(Kind::If(step.clone(), Vec::new(), vec![crash.into()]));
        }
        let test = end.map_or(ONE, |end| {
            let (below, above) = (
                at.op(Op::Less, Expr::Var(counter), end.clone()),
                at.op(Op::Less, end, Expr::Var(counter)),
            );
            Expr::choose(at.op(Op::Less, ZERO, step.clone()), below, above)
        });
        let mut bindings = Vec::new();
        for (k, name) in names.into_iter().enumerate() {
            let var = if self.language == Language::Python {
                self.target(name.text())
            } else {
                self.declare(name.text())
            };
            let data = Expr::Opaque(Doubt::new(
                &name.span,
                format!(
                    "`{}` is an item of the data, so the count depends on more than its size",
                    name.text()
                ),
            ));
            for is_row in [false, true] {
                bindings.push(Kind::Assign(
                    self.length_variable(var, is_row),
                    data.clone(),
                ));
            }
            bindings.push(Kind::Assign(
                var,
                if k == 0 && gives_counter {
                    Expr::Var(counter)
                } else {
                    data
                },
            ));
        }
        // Python walks a list to its end as it is now, not as it was.
        let test = match self
            .size_of(source)
            .filter(|_| self.language == Language::Python)
        {
            Some(length) => at.op(Op::Less, Expr::Var(counter), length),
            None => test,
        };
        Ok(Walk {
            test,
            bindings,
            advance: Kind::Assign(counter, at.op(Op::Add, Expr::Var(counter), step)),
        })
    }

    fn sequence(&mut self, source: Tokens, at: &At) -> Option<Sequence> {
        if let Some((start, end)) = split_once(source, "..") {
            return Some(Sequence::upward(
                self.whole(start),
                (!end.is_empty()).then(|| self.whole(end)),
                true,
            ));
        }
        if let Some((start, last)) = split_once(source, "..=") {
            return Some(Sequence::upward(
                self.whole(start),
                Some(at.op(Op::Add, self.whole(last), ONE)),
                true,
            ));
        }
        match source {
            [borrow, rest @ ..] if borrow.is_any("& mut") => self.sequence(rest, at),
            [group] if group.inside('[').is_some() || split(group.children(), ",").len() > 1 => {
                let items = split(group.children(), ",")
                    .into_iter()
                    .filter(|item| !item.is_empty());
                let is_plain = !group.children().iter().any(|token| token.is_any("; *"));
                is_plain.then(|| {
                    Sequence::upward(ZERO, Some(Expr::Number(items.count() as i128)), false)
                })
            }
            [group] if group.inside('(').is_some() => self.sequence(group.children(), at),
            [name, group] if group.inside('(').is_some() => {
                match (name.text(), &split(group.children(), ",")[..]) {
                    ("range" | "xrange", [end]) => {
                        Some(Sequence::upward(ZERO, Some(self.whole(end)), true))
                    }
                    ("range" | "xrange", [start, end]) => Some(Sequence::upward(
                        self.whole(start),
                        Some(self.whole(end)),
                        true,
                    )),
                    ("range" | "xrange", [start, end, step]) => Some(Sequence {
                        step: self.whole(step),
                        ..Sequence::upward(self.whole(start), Some(self.whole(end)), true)
                    }),
                    ("reversed", [inner]) => self.sequence(inner, at)?.reversed(at),
                    ("enumerate", [inner]) => self.sequence(inner, at)?.enumerated(),
                    ("list", [inner]) => self.sequence(inner, at),
                    _ => None,
                }
            }
            [owner @ .., dot, method, group] if dot.is(".") && group.inside('(').is_some() => {
                let inner = self.sequence(owner, at)?;
                let amount = self.whole(group.children());
                let offset = at.op(
                    Op::Add,
                    inner.start.clone(),
                    at.op(Op::Mul, amount.clone(), inner.step.clone()),
                );
                match method.text() {
                    "iter" | "iter_mut" | "into_iter" | "copied" | "cloned" | "chars" | "bytes"
                    | "toCharArray" | "keys" | "values" | "items" => Some(inner),
                    "rev" => inner.reversed(at),
                    "enumerate" => inner.enumerated(),
                    "step_by" => Some(Sequence {
                        step: if inner.step == Expr::Number(-1) {
                            at.minus(amount)
                        } else {
                            at.op(Op::Mul, inner.step, amount)
                        },
                        ..inner
                    }),
                    "skip" => Some(Sequence {
                        start: offset,
                        ..inner
                    }),
                    "take" if inner.step == ONE => Some(Sequence {
                        end: Some(
                            inner
                                .end
                                .map_or(offset.clone(), |end| at.op(Op::Min, end, offset)),
                        ),
                        ..inner
                    }),
                    _ => None,
                }
            }
            [name, index] if index.children().iter().any(|token| token.is_any(": ..")) => {
                self.slice(std::slice::from_ref(name), index.children(), at)
            }
            _ => Some(Sequence::upward(ZERO, Some(self.size_of(source)?), false)),
        }
    }

    /// `a[i:j]` or `a[i..j]`. In Python, a negative index counts from the end.
    fn slice(&mut self, container: Tokens, bounds: Tokens, at: &At) -> Option<Sequence> {
        let length = self.size_of(container)?;
        let [from, to] = bounds
            .split(|token| token.is_any(": .."))
            .collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let mut place = |tokens: Tokens| {
            let index = self.whole(tokens);
            let from_end = at.op(Op::Max, at.op(Op::Add, length.clone(), index.clone()), ZERO);
            Expr::choose(
                at.op(Op::Less, index.clone(), ZERO),
                from_end,
                at.op(Op::Min, index, length.clone()),
            )
        };
        let (from, to) = (
            if from.is_empty() { ZERO } else { place(from) },
            if to.is_empty() {
                length.clone()
            } else {
                place(to)
            },
        );
        Some(Sequence::upward(
            ZERO,
            Some(at.op(Op::Sub, to, from)),
            false,
        ))
    }
}
