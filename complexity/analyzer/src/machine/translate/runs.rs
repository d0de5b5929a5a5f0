//! Sequences whose items each follow from a counter: ranges, collections and some views of them.

use complexity_syntax::tree::{Binary, Expr, ExprKind, Language, Unary};
use complexity_syntax::walk::each_part;

use super::Translator;
use super::declarations::is_view;
use super::lookup::LibraryCall;
use super::places::Item;
use super::streams::Body;
use crate::library::{Kind, Operation};
use crate::machine::code::{Arithmetic, Mark, Operand, Primitive, Test};
use crate::machine::shape::Shape;

/// A counter that goes from `start`, up to or down to just before `end`.
pub(super) struct Run {
    start: Operand,
    end: Limit,
    /// Never below 0.
    stride: Operand,
    is_falling: bool,
    element: Element,
}

enum Limit {
    Never,
    At(Operand),
    /// The length of this, which is read again on each pass, as the body may change it.
    Length(Operand),
}

/// What a run gives at each value of its counter.
enum Element {
    Counter,
    Item(Operand),
    /// The same, after the counter plus this.
    Numbered(Operand, Box<Element>),
    /// The items of this from the counter on, so many at most.
    Part(Operand, Operand),
}

const ONE: Operand = Operand::Whole(1);

/// The start, the end and the step of a range, and whether it has its end.
type Ends<'t> = ([Option<&'t Expr>; 3], bool);

impl<'t> Translator<'t> {
    fn ends(&self, sequence: &'t Expr) -> Option<Ends<'t>> {
        if let ExprKind::Range(range) = &sequence.kind {
            return Some((
                [&range.start, &range.end, &range.step].map(Option::as_ref),
                range.includes_end,
            ));
        }
        let call = self.library_call(sequence)?;
        match (call.operation, &call.operands[..]) {
            (Operation::Range, &[end]) => Some(([None, Some(end), None], false)),
            (Operation::Range | Operation::RangeInclusive, &[start, end, ref step @ ..]) => Some((
                [Some(start), Some(end), step.first().copied()],
                call.operation == Operation::RangeInclusive,
            )),
            _ => None,
        }
    }

    /// `sequence` without what only borrows it or goes through it as it is.
    pub(super) fn bare(&self, sequence: &'t Expr) -> &'t Expr {
        let sequence = self.resolved(sequence);
        match (&sequence.kind, self.library_call(sequence)) {
            (ExprKind::Unary(Unary::Borrow | Unary::AddressOf, inner), _) => self.bare(inner),
            (_, Some(call))
                if matches!(call.operation, Operation::Iterate | Operation::Same)
                    && self.is_lazy(&call)
                    && (call.name != "cloned" || self.has_numbers(call.operands[0])) =>
            {
                self.bare(call.operands[0])
            }
            _ => sequence,
        }
    }

    /// Whether `sequence` is a call on a collection whose items are declared as numbers.
    fn has_numbers(&self, sequence: &'t Expr) -> bool {
        let subject = self
            .library_call(sequence)
            .and_then(|call| call.operands.first().copied());
        subject.is_some_and(|subject| {
            matches!(self.shape_of(subject).item(), Shape::Whole | Shape::Real)
        })
    }

    /// The collection or the view of a map whose items are just those of `sequence`.
    pub(super) fn underlying(&self, sequence: &'t Expr) -> Option<&'t Expr> {
        let sequence = self.bare(sequence);
        let is_view = self
            .library_call(sequence)
            .is_some_and(|call| is_view(call.operation));
        (is_view || !self.is_sequence(sequence)).then_some(sequence)
    }

    /// `None` unless `sequence` is a run, and otherwise whether its counter goes up by 1.
    pub(super) fn is_unit_run(&self, sequence: &'t Expr) -> Option<bool> {
        use Operation::*;
        let sequence = self.bare(sequence);
        if let Some(([_, _, step], _)) = self.ends(sequence) {
            return Some(step.is_none());
        }
        let Some(call) = self
            .library_call(sequence)
            .filter(|_| self.underlying(sequence).is_none())
        else {
            return self.underlying(sequence).map(|_| true);
        };
        let is_unit = self.is_unit_run(call.operands.first()?)?;
        // Only a range and a slice can jump; the others go through what they skip.
        let can_jump = || {
            let kind = self
                .underlying(call.operands[0])
                .and_then(|source| self.kind_of(source));
            kind.is_none_or(|kind| kind == Kind::List)
                || matches!(call.operands[1].kind, ExprKind::Whole(_))
        };
        match (call.operation, call.operands.len()) {
            (Enumerate, _) => is_unit.then_some(true),
            (Reversed, 1) => Some(false),
            (Take, 2) => Some(is_unit),
            (Skip, 2) => can_jump().then_some(is_unit),
            (StepBy, 2) => can_jump().then_some(false),
            (Windows | Chunks, 2) => Some(call.operation == Windows),
            _ => None,
        }
    }

    /// A sequence for which [`Self::is_unit_run`] gives something.
    pub(super) fn run(&mut self, sequence: &'t Expr) -> Run {
        let sequence = self.bare(sequence);
        if let Some(ends) = self.ends(sequence) {
            return self.range(ends);
        }
        match self
            .library_call(sequence)
            .filter(|_| self.underlying(sequence).is_none())
        {
            Some(call) => self.adapted_run(&call),
            None => {
                let collection = match &sequence.kind {
                    // A textbook lists each member of a set once.
                    ExprKind::Set(items) if self.language == Language::Pseudocode => {
                        self.literal(Kind::List, items)
                    }
                    _ => self.value(sequence),
                };
                self.over(&collection)
            }
        }
    }

    pub(super) fn over(&mut self, collection: &Operand) -> Run {
        let items = self.apply(Primitive::Items, vec![collection.clone()]);
        Run {
            start: Operand::Whole(0),
            end: Limit::Length(items.clone()),
            stride: ONE,
            is_falling: false,
            element: Element::Item(items),
        }
    }

    fn range(&mut self, ([start, end, step], includes_end): Ends<'t>) -> Run {
        let start = start.map_or(Operand::Whole(0), |start| self.bound(start));
        let end = end.map(|end| self.bound(end));
        let (stride, is_falling) = match step.map(|step| &step.kind) {
            Some(ExprKind::Unary(Unary::Negate, stride)) => (self.value(stride), true),
            Some(&ExprKind::Whole(step @ ..0)) => {
                (Operand::Whole(step.unsigned_abs() as i64), true)
            }
            _ => (step.map_or(ONE, |step| self.value(step)), false),
        };
        let past = i64::from(includes_end) * if is_falling { -1 } else { 1 };
        Run {
            start,
            end: end.map_or(Limit::Never, |end| Limit::At(self.offset(&end, past))),
            stride: self.as_stride(stride),
            is_falling,
            element: Element::Counter,
        }
    }

    /// Pseudocode's `for i = 1 to n/2` stops at the last whole number.
    fn bound(&mut self, expr: &'t Expr) -> Operand {
        let (value, mut may_be_real) = (self.value(expr), false);
        each_part(expr, &mut |part| {
            may_be_real |= matches!(
                part.kind,
                ExprKind::Binary(Binary::Divide | Binary::Power, ..) | ExprKind::Decimal(..)
            ) || self
                .library_call(part)
                .is_some_and(|call| matches!(call.operation, Operation::Math(_)));
        });
        if may_be_real && self.language == Language::Pseudocode {
            self.compute(Arithmetic::Floor, [&value])
        } else {
            value
        }
    }

    fn as_stride(&mut self, stride: Operand) -> Operand {
        if let Operand::Whole(1..) = stride {
            return stride;
        }
        self.apply(Primitive::Positive, vec![stride.clone()]);
        Operand::Var(self.saved(stride))
    }

    fn end_of(&mut self, run: &Run) -> Option<Operand> {
        match &run.end {
            Limit::Never => None,
            Limit::At(end) => Some(end.clone()),
            Limit::Length(items) => Some(self.library(Operation::Length, [items])),
        }
    }

    /// The counter of `run` after this many steps.
    fn after(&mut self, run: &Run, steps: &Operand) -> Operand {
        let distance = if run.stride == ONE {
            steps.clone()
        } else {
            self.compute(Arithmetic::Multiply, [&run.stride, steps])
        };
        self.compute(
            if run.is_falling {
                Arithmetic::Subtract
            } else {
                Arithmetic::Add
            },
            [&run.start, &distance],
        )
    }

    fn adapted_run(&mut self, call: &LibraryCall<'t>) -> Run {
        use Operation::*;
        let mut run = self.run(call.operands[0]);
        let amount = call
            .operands
            .get(1)
            .copied()
            .or(call.options.first().map(|named| &named.value));
        let amount = amount.map_or(Operand::Whole(0), |amount| self.value(amount));
        match (call.operation, &run.element) {
            (Enumerate, _) => {
                let is_counter = amount == run.start && amount == Operand::Whole(0);
                let offset = if is_counter {
                    amount
                } else {
                    self.compute(Arithmetic::Subtract, [&amount, &run.start])
                };
                run.element = Element::Numbered(offset, Box::new(run.element));
            }
            (Reversed, _) => self.reverse(&mut run),
            (Skip, _) => run.start = self.after(&run, &amount),
            (Take, _) => {
                let (further, nearer) = (
                    self.after(&run, &amount),
                    if run.is_falling {
                        Arithmetic::Max
                    } else {
                        Arithmetic::Min
                    },
                );
                run.end = Limit::At(match self.end_of(&run) {
                    Some(end) => self.compute(nearer, [&end, &further]),
                    None => further,
                });
            }
            (StepBy, _) => {
                let stride = if run.stride == ONE {
                    amount
                } else {
                    self.compute(Arithmetic::Multiply, [&run.stride, &amount])
                };
                run.stride = self.as_stride(stride);
            }
            (_, Element::Item(items)) => {
                let (items, width) = (items.clone(), self.as_stride(amount));
                if call.operation == Windows {
                    let length = self.library(Length, [&items]);
                    let last = self.compute(Arithmetic::Subtract, [&length, &width]);
                    run.end = Limit::At(self.offset(&last, 1));
                } else {
                    run.stride = width.clone();
                }
                run.element = Element::Part(items, width);
            }
            _ => drop(self.stop(format!("this use of `{}` is not supported", call.name))),
        }
        run
    }

    pub(super) fn reverse(&mut self, run: &mut Run) {
        let Some(end) = self.end_of(run) else {
            return drop(self.stop("this range has no end"));
        };
        let back = if run.is_falling { 1 } else { -1 };
        let mut last = self.offset(&end, back);
        if run.stride != ONE {
            let ends = if run.is_falling {
                [&run.start, &last]
            } else {
                [&last, &run.start]
            };
            let reach = self.compute(Arithmetic::Subtract, ends);
            let steps = self.compute(Arithmetic::FloorDivide, [&reach, &run.stride]);
            last = self.after(run, &steps);
        }
        run.end = Limit::At(self.offset(&run.start, back));
        (run.start, run.is_falling) = (last, !run.is_falling);
    }

    fn element(&mut self, element: &Element, counter: &Operand, is_cut: bool) -> Item {
        match element {
            Element::Counter => counter.clone().into(),
            Element::Item(items) => self
                .apply(Primitive::Item, vec![items.clone(), counter.clone()])
                .into(),
            Element::Numbered(offset, inner) => {
                let index = match offset {
                    Operand::Whole(0) => counter.clone(),
                    _ => self.compute(Arithmetic::Add, [counter, offset]),
                };
                Item::Several(vec![index.into(), self.element(inner, counter, is_cut)])
            }
            Element::Part(items, width) => {
                let mut to = self.compute(Arithmetic::Add, [counter, width]);
                if is_cut {
                    let length = self.library(Operation::Length, [items]);
                    to = self.compute(Arithmetic::Min, [&to, &length]);
                }
                self.apply(Primitive::View, vec![items.clone(), counter.clone(), to])
                    .into()
            }
        }
    }

    /// Goes through the `runs` side by side, until one ends. `body` gets a tuple if there are several.
    pub(super) fn go_through(&mut self, runs: Vec<Run>, body: Body<'_, 't>) {
        let mut step = |run: &Run| match run.stride {
            _ if !run.is_falling => run.stride.clone(),
            Operand::Whole(stride) => Operand::Whole(-stride),
            _ => self.compute(Arithmetic::Subtract, [&Operand::Whole(0), &run.stride]),
        };
        let steps: Vec<_> = runs.iter().map(&mut step).collect();
        let counters: Vec<_> = runs
            .iter()
            .map(|run| self.saved(run.start.clone()))
            .collect();
        self.block(|this, done| {
            this.repeat(|this| {
                for (run, &counter) in runs.iter().zip(&counters) {
                    let now = Operand::Var(counter);
                    match this.end_of(run) {
                        Some(end) if run.is_falling => {
                            this.jump_if(Test::Less(end, now), false, done)
                        }
                        Some(end) => this.jump_if(Test::Less(now, end), false, done),
                        None => {}
                    }
                }
                let each = |(run, &counter): (&Run, _)| {
                    this.element(&run.element, &Operand::Var(counter), run.stride != ONE)
                };
                let mut items: Vec<_> = runs.iter().zip(&counters).map(each).collect();
                let item = if items.len() == 1 {
                    items.remove(0)
                } else {
                    Item::Several(items)
                };
                this.block(|this, _| body(this, item));
                this.mark(Mark::Pass);
                counters
                    .iter()
                    .zip(&steps)
                    .for_each(|(&counter, step)| this.advance(counter, step));
            });
        });
    }

    pub(super) fn walk(&mut self, collection: &Operand, body: Body<'_, 't>) {
        let run = self.over(collection);
        self.go_through(vec![run], body);
    }

    /// Runs `body` with each of 0, 1, … below `end`.
    pub(super) fn count_to(&mut self, end: Operand, body: Body<'_, 't>) {
        let run = Run {
            start: Operand::Whole(0),
            end: Limit::At(end),
            stride: ONE,
            is_falling: false,
            element: Element::Counter,
        };
        self.go_through(vec![run], body);
    }
}
