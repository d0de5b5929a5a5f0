//! The operations that make one stream from another, without walking it.

use std::rc::Rc;

use complexity_syntax::tree::Language;

use super::Call;
use crate::library::{Kind, Operation};
use crate::lower::number::At;
use crate::lower::stream::{Counted, Element, Stage, Stream};
use crate::lower::value::{ONE, Value, ZERO};
use crate::lower::{Lowerer, POSITION};
use crate::program::{Expr, Op};

impl<'a> Lowerer<'a> {
    pub(super) fn chain(&mut self, call: &Call<'a>) -> Value<'a> {
        use Operation::*;
        let is_javascript = self.language == Language::JavaScript;
        if is_javascript && matches!(call.operation, Map | Filter | FlatMap | Flatten) {
            return self.mapped_at_once(call, Kind::List);
        }
        let Some(stream) = self.chained(call) else {
            return self.unfollowed(
                &call.span,
                "this step of a chain of iterators is not followed here; write it with `for`",
            );
        };
        let is_view = matches!(
            call.operation,
            Range | RangeInclusive | Keys | Values | Entries
        );
        let stream = Value::Stream(Rc::new(if is_view {
            stream
        } else {
            stream.once(self.loop_depth)
        }));
        // `Object.keys` and its kin make arrays.
        if is_javascript && !call.is_method {
            let array = self.gather(stream, Kind::List, &call.span);
            return self.value_of(array, &call.span);
        }
        stream
    }

    fn chained(&mut self, call: &Call<'a>) -> Option<Stream<'a>> {
        use Operation::*;
        let (at, span) = (call.at(), &call.span);
        let numbers: Vec<Expr> = call
            .values
            .iter()
            .map(|value| self.whole_of(value, span))
            .collect();
        match (call.operation, &numbers[..]) {
            (Range, [end]) => return Some(self.counting(ZERO, Some(end.clone()), ONE)),
            (Range, [start, end, step @ ..]) => {
                return Some(self.counting(
                    start.clone(),
                    Some(end.clone()),
                    step.first().cloned().unwrap_or(ONE),
                ));
            }
            (RangeInclusive, [start, last]) => {
                return Some(self.counting(
                    start.clone(),
                    Some(at.op(Op::Add, last.clone(), ONE)),
                    ONE,
                ));
            }
            (Range | RangeInclusive, _) => return None,
            (Keys | Values | Entries, _) => {
                let (map, _) = self.subject(call);
                let element = match call.operation {
                    Keys => Element::Key(map),
                    Values => Element::Item(map),
                    // Java's entries are objects, whose methods give what is in them.
                    _ if matches!(self.language, Language::Java | Language::CFamily) => {
                        Element::Key(map)
                    }
                    _ => Element::Tuple(vec![Element::Key(map), Element::Item(map)]),
                };
                return Some(self.view(map, element));
            }
            _ => {}
        }
        let mut stream = self.stream_of(call.value(0), span);
        let plain = stream.plain().cloned();
        let amount = numbers.get(1).cloned().map(|amount| self.keep(amount));
        let counted = match call.operation {
            Iterate => return Some(stream),
            Map | Filter | FilterMap | FlatMap | Flatten => {
                stream.stages.extend(stages(call));
                return Some(stream);
            }
            Enumerate => {
                let first = call
                    .option("start")
                    .map(|start| self.whole_of(&start, span))
                    .or(amount)
                    .unwrap_or(ZERO);
                let Some(mut counted) = plain.and_then(|plain| plain.numbered(&at)) else {
                    stream.stages.push(Stage::Enumerate(first));
                    return Some(stream);
                };
                let index = Element::Number(at.op(Op::Add, first, Expr::Var(POSITION)));
                counted.element = Element::Tuple(vec![index, counted.element]);
                counted
            }
            Zip => self.zipped(plain?, call)?,
            Reversed => reversed(stream.mapped()?.clone(), &at)?,
            // The items that are skipped are still mapped, which matters only if they are many.
            Skip if matches!(amount, Some(Expr::Number(_))) => {
                thinned(stream.mapped()?.clone(), Skip, amount?, &at)?
            }
            Take => thinned(stream.mapped()?.clone(), Take, amount?, &at)?,
            // Only a range and a slice can jump; the others go through what they skip.
            Skip | StepBy
                if !matches!(amount, Some(Expr::Number(_)))
                    && !self.can_jump(&plain.as_ref()?.element) =>
            {
                return None;
            }
            Skip | StepBy => thinned(plain?, call.operation, amount?, &at)?,
            _ => {
                let (
                    Counted {
                        element: Element::Item(owner),
                        end,
                        ..
                    },
                    size,
                ) = (plain?, amount?)
                else {
                    return None;
                };
                let (length, is_window) = (end?, call.operation == Windows);
                let rest = at.op(Op::Sub, length.clone(), Expr::Var(POSITION));
                match is_window {
                    true => Counted::up_to(
                        at.op(Op::Add, at.op(Op::Sub, length, size.clone()), ONE),
                        Element::Part(owner, size),
                    ),
                    false => Counted {
                        step: size.clone(),
                        ..Counted::up_to(length, Element::Part(owner, at.op(Op::Min, size, rest)))
                    },
                }
            }
        };
        Some(stream.with_counter(counted))
    }

    fn can_jump(&self, element: &Element) -> bool {
        match element {
            Element::Number(_) => true,
            Element::Item(owner) | Element::Part(owner, _) => {
                self.objects[*owner].kind == Some(Kind::List)
            }
            Element::Key(_) => false,
            Element::Tuple(parts) => parts.iter().all(|part| self.can_jump(part)),
        }
    }

    fn zipped(&mut self, first: Counted, call: &Call<'a>) -> Option<Counted> {
        let at = call.at();
        let mut all = vec![first.numbered(&at)?];
        for other in &call.values[1..] {
            let stream = self.stream_of(other.clone(), &call.span);
            self.use_up(&stream, &call.span);
            all.push(stream.plain()?.clone().numbered(&at)?);
        }
        let ends = all.iter().filter_map(|counted| counted.end.clone());
        Some(Counted {
            start: ZERO,
            end: ends.reduce(|a, b| at.op(Op::Min, a, b)),
            step: ONE,
            element: Element::Tuple(all.into_iter().map(|counted| counted.element).collect()),
        })
    }

    /// Walks the subject, and hands `body` what a callback takes: in JavaScript, the index too.
    pub(super) fn each_item(
        &mut self,
        call: &Call<'a>,
        body: &mut dyn FnMut(&mut Self, Vec<Value<'a>>),
    ) -> Option<Expr> {
        let mut stream = self.stream_of(call.value(0), &call.span);
        let numbered = stream
            .plain()
            .filter(|_| self.language == Language::JavaScript)
            .and_then(|plain| plain.clone().numbered(&call.at()));
        let has_index = numbered.is_some();
        if let Some(mut counted) = numbered {
            counted.element =
                Element::Tuple(vec![counted.element, Element::Number(Expr::Var(POSITION))]);
            counted.end = counted.end.map(|end| self.keep(end));
            stream = stream.with_counter(counted);
        }
        self.walk(&stream, &call.span, None, &mut |this, value| match value {
            Value::Tuple(mut arguments) if has_index => {
                arguments.push(call.value(0));
                body(this, arguments)
            }
            item => body(this, vec![item]),
        })
    }

    /// JavaScript's `map`, `filter`, `flat` and `Array.from`, which make a whole array.
    pub(super) fn mapped_at_once(&mut self, call: &Call<'a>, kind: Kind) -> Value<'a> {
        let span = &call.span;
        let result = self.made(kind, ZERO, span);
        self.objects[result].fixed_length = None;
        let push = |this: &mut Self, item| {
            this.apply_effect(result, Operation::Push, span);
            this.put_item(result, item, span);
        };
        let count = self.each_item(call, &mut |this, arguments| {
            let item = arguments[0].clone();
            let outcome = this.apply(&call.value(1), arguments, span);
            match call.operation {
                Operation::Filter => {
                    let passes = this.truth_of(&outcome, span);
                    this.when(passes, |this| push(this, item));
                }
                Operation::FlatMap | Operation::Flatten => this.extend(result, outcome, span),
                _ => push(this, outcome),
            }
        });
        let is_one_for_one = matches!(call.operation, Operation::Map | Operation::Collect(_));
        let result = self.with_count(result, count.filter(|_| is_one_for_one), span);
        self.value_of(result, span)
    }
}

fn stages<'a>(call: &Call<'a>) -> Vec<Stage<'a>> {
    match call.operation {
        Operation::Map => vec![Stage::Map(call.value(1))],
        Operation::Filter => vec![Stage::Filter(call.value(1))],
        Operation::FilterMap => vec![Stage::Map(call.value(1)), Stage::Present],
        Operation::FlatMap => vec![Stage::Map(call.value(1)), Stage::Flatten],
        _ => vec![Stage::Flatten],
    }
}

fn reversed(counted: Counted, at: &At) -> Option<Counted> {
    let Expr::Number(step) = counted.step else {
        return None;
    };
    let toward = Expr::Number(step.signum());
    let reach = at.op(
        Op::Sub,
        at.op(Op::Sub, counted.end?, toward.clone()),
        counted.start.clone(),
    );
    let whole_steps = at.op(Op::FloorDiv, reach, counted.step.clone());
    Some(Counted {
        start: at.op(
            Op::Add,
            counted.start.clone(),
            at.op(Op::Mul, whole_steps, counted.step),
        ),
        end: Some(at.op(Op::Sub, counted.start, toward)),
        step: Expr::Number(-step),
        element: counted.element,
    })
}

/// `skip`, `take` or `step_by`.
fn thinned(counted: Counted, operation: Operation, amount: Expr, at: &At) -> Option<Counted> {
    let stride = match counted.step {
        Expr::Number(-1) => at.minus(amount),
        _ => at.op(Op::Mul, counted.step.clone(), amount),
    };
    let further = at.op(Op::Add, counted.start.clone(), stride.clone());
    Some(match (operation, &counted.step) {
        (Operation::StepBy, _) => Counted {
            step: stride,
            ..counted
        },
        (Operation::Skip, _) => Counted {
            start: further,
            ..counted
        },
        (_, &Expr::Number(step)) => {
            let nearer = if step > 0 { Op::Min } else { Op::Max };
            let end = counted
                .end
                .map_or(further.clone(), |end| at.op(nearer, end, further));
            Counted {
                end: Some(end),
                ..counted
            }
        }
        _ => return None,
    })
}
