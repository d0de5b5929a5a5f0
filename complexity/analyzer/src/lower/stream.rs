//! Streams: ranges, views of collections, generators and the chains built on them.
//!
//! A stream costs nothing until it is walked, and then it is a loop with a hidden counter.

use std::cell::Cell;
use std::rc::Rc;

use complexity_syntax::tree::{self, Comprehension, Language};
use complexity_syntax::{Doubt, Span};

use super::number::At;
use super::object::ObjectId;
use super::scope::ScopeId;
use super::value::{ONE, Value, ZERO};
use super::{Lowerer, POSITION};
use crate::library::Kind;
use crate::program::{Expr, Op};

#[derive(Clone)]
pub(super) struct Stream<'a> {
    pub source: Source<'a>,
    pub stages: Vec<Stage<'a>>,
    /// For one that can be walked only once: how many loops it was made in, and whether it was.
    pub single_use: Option<(usize, Rc<Cell<bool>>)>,
}

#[derive(Clone)]
pub(super) enum Source<'a> {
    Counted(Counted),
    Clauses(&'a Comprehension, ScopeId),
}

/// A counter that goes from `start` toward `end`, and gives one element at each value.
#[derive(Clone)]
pub(super) struct Counted {
    pub start: Expr,
    /// One past the last, or `None` if there is no last.
    pub end: Option<Expr>,
    pub step: Expr,
    pub element: Element,
}

/// In its expressions, [`POSITION`] is the counter.
#[derive(Clone)]
pub(super) enum Element {
    Number(Expr),
    Item(ObjectId),
    Key(ObjectId),
    /// A stretch of a collection, of this length.
    Part(ObjectId, Expr),
    Tuple(Vec<Element>),
}

/// What is done to each element on its way.
#[derive(Clone)]
pub(super) enum Stage<'a> {
    Map(Value<'a>),
    Filter(Value<'a>),
    /// Keeps the optional values that are there.
    Present,
    Flatten,
    /// Pairs it with how many came before, plus this.
    Enumerate(Expr),
}

impl Element {
    pub fn substitute(&mut self, counter: &Expr) {
        match self {
            Element::Number(expr) | Element::Part(_, expr) => expr.substitute(POSITION, counter),
            Element::Tuple(parts) => parts.iter_mut().for_each(|part| part.substitute(counter)),
            Element::Item(_) | Element::Key(_) => {}
        }
    }

    pub fn starts_with_counter(&self) -> bool {
        match self {
            Element::Number(expr) => *expr == Expr::Var(POSITION),
            Element::Tuple(parts) => parts.first().is_some_and(Element::starts_with_counter),
            Element::Item(_) | Element::Key(_) | Element::Part(..) => false,
        }
    }
}

impl Counted {
    pub fn up_to(end: Expr, element: Element) -> Counted {
        Counted {
            start: ZERO,
            end: Some(end),
            step: ONE,
            element,
        }
    }

    /// How many elements it has, if that is finite and its step is a known number.
    pub fn count(&self, at: &At) -> Option<Expr> {
        let (start, end) = (self.start.clone(), self.end.clone()?);
        let (reach, stride) = match self.step {
            Expr::Number(step @ 1..) => (at.op(Op::Sub, end, start), step),
            Expr::Number(step @ ..=-1) => (at.op(Op::Sub, start, end), -step),
            _ => return None,
        };
        let rounded_up = at.op(Op::Add, reach, Expr::Number(stride - 1));
        Some(at.natural(at.op(Op::FloorDiv, rounded_up, Expr::Number(stride))))
    }

    /// The same elements, with a counter that goes 0, 1, 2, ….
    pub fn numbered(mut self, at: &At) -> Option<Counted> {
        if self.start == ZERO && self.step == ONE {
            return Some(self);
        }
        let end = match self.end {
            Some(_) => Some(self.count(at)?),
            None => None,
        };
        let offset = at.op(Op::Mul, Expr::Var(POSITION), self.step);
        self.element.substitute(&at.op(Op::Add, self.start, offset));
        Some(Counted {
            start: ZERO,
            end,
            step: ONE,
            element: self.element,
        })
    }
}

impl<'a> Stream<'a> {
    pub fn of(counted: Counted) -> Stream<'a> {
        Stream {
            source: Source::Counted(counted),
            stages: Vec::new(),
            single_use: None,
        }
    }

    pub fn of_clauses(
        comprehension: &'a Comprehension,
        scope: ScopeId,
        loop_depth: usize,
    ) -> Stream<'a> {
        Stream {
            source: Source::Clauses(comprehension, scope),
            stages: Vec::new(),
            single_use: Some((loop_depth, Rc::default())),
        }
    }

    /// The same stream as an iterator, which a walk uses up.
    pub fn once(mut self, loop_depth: usize) -> Stream<'a> {
        self.single_use.get_or_insert((loop_depth, Rc::default()));
        self
    }

    /// Its counter, if each value of that gives one element and runs no code.
    pub fn plain(&self) -> Option<&Counted> {
        self.mapped().filter(|_| self.stages.is_empty())
    }

    /// Whether each stage gives one element for one, whatever came before it.
    pub fn only_maps(&self) -> bool {
        self.stages
            .iter()
            .all(|stage| matches!(stage, Stage::Map(_)))
    }

    /// Its counter, if each value of that gives one element.
    pub fn mapped(&self) -> Option<&Counted> {
        match &self.source {
            Source::Counted(counted) if self.only_maps() => Some(counted),
            Source::Counted(_) | Source::Clauses(..) => None,
        }
    }

    pub fn with_counter(&self, counted: Counted) -> Stream<'a> {
        Stream {
            source: Source::Counted(counted),
            ..self.clone()
        }
    }
}

impl<'a> Lowerer<'a> {
    pub(super) fn range(&mut self, range: &'a tree::Range, span: &Span) -> Stream<'a> {
        let [start, end, step] = [&range.start, &range.end, &range.step]
            .map(|part| part.as_ref().map(|part| self.bound(part)));
        let step = step.unwrap_or(ONE);
        let at = At::new(span);
        let toward = match step {
            Expr::Number(step) => Expr::Number(step.signum()),
            _ => Expr::choose(at.op(Op::Less, ZERO, step.clone()), ONE, Expr::Number(-1)),
        };
        let end = end.map(|end| {
            if range.includes_end {
                at.op(Op::Add, end, toward)
            } else {
                end
            }
        });
        self.counting(start.unwrap_or(ZERO), end, step)
    }

    /// Pseudocode's `for i = 1 to n/2` stops at the last whole number.
    fn bound(&mut self, expr: &'a tree::Expr) -> Expr {
        let value = self.value(expr);
        let number = self.number_of(&value, &expr.span);
        At::new(&expr.span).floor(number)
    }

    /// The numbers from `start`, whose bounds are read once.
    pub(super) fn counting(&mut self, start: Expr, end: Option<Expr>, step: Expr) -> Stream<'a> {
        Stream::of(Counted {
            start: self.keep(start),
            end: end.map(|end| self.keep(end)),
            step: self.keep(step),
            element: Element::Number(Expr::Var(POSITION)),
        })
    }

    /// What a `for` loop over `value` goes through.
    pub(super) fn stream_of(&mut self, value: Value<'a>, span: &Span) -> Stream<'a> {
        if let Value::Stream(stream) = value {
            return Rc::unwrap_or_clone(stream);
        }
        let object = self.object_of(value, span);
        if self.objects[object].class.is_some() {
            self.stop(
                span,
                "going through an object of a pasted class is not followed",
            );
        }
        let element = match self.as_collection(object).is_map() {
            true if self.has_function_scope() => Element::Key(object),
            true => Element::Tuple(vec![Element::Key(object), Element::Item(object)]),
            false => Element::Item(object),
        };
        self.view(object, element)
    }

    pub(super) fn view(&mut self, object: ObjectId, element: Element) -> Stream<'a> {
        // These walk a list to its end as it is now, not as it was.
        let is_live = matches!(self.language, Language::Python | Language::JavaScript)
            && self.as_collection(object) == Kind::List;
        let end = if is_live {
            self.length(object)
        } else {
            self.keep(self.length(object))
        };
        Stream::of(Counted::up_to(end, element))
    }

    pub(super) fn element_value(&mut self, element: &Element, span: &Span) -> Value<'a> {
        match element {
            Element::Number(number) => Value::whole(number.clone()),
            Element::Item(owner) => self.item_value(*owner, span),
            Element::Key(_) => Value::Data(Doubt::new(
                span,
                "this is a key of the data, so the count depends on more than its size",
            )),
            Element::Part(owner, length) => {
                let part = self.part_of(*owner, length.clone(), span);
                self.value_of(part, span)
            }
            Element::Tuple(parts) => Value::Tuple(
                parts
                    .iter()
                    .map(|part| self.element_value(part, span))
                    .collect(),
            ),
        }
    }
}
