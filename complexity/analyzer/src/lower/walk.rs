//! Walks a stream: the loop that it stands for, with its stages inside.

use complexity_syntax::tree::{self, Clause, Pattern};
use complexity_syntax::{Doubt, Span};

use super::Lowerer;
use super::number::At;
use super::stream::{Counted, Source, Stage, Stream};
use super::value::{ONE, Value, ZERO, not_arithmetic};
use crate::program::{self, Expr, Op, Var};

/// What is done with each element.
type Body<'b, 'a> = &'b mut dyn FnMut(&mut Lowerer<'a>, Value<'a>);

impl<'a> Lowerer<'a> {
    /// Marks an iterator as used, which it can be only once.
    pub(super) fn use_up(&mut self, stream: &Stream<'a>, span: &Span) {
        if let Some((depth, is_used)) = &stream.single_use
            && (is_used.replace(true) || self.loop_depth > *depth)
        {
            self.stop(
                span,
                "this iterator may be partly used already, which is not followed",
            );
        }
    }

    /// Emits the loop over `stream`. The `pattern` that takes each element may name the counter.
    ///
    /// Gives how many elements there are, if that is known before the walk.
    pub(super) fn walk(
        &mut self,
        stream: &Stream<'a>,
        header: &Span,
        pattern: Option<&Pattern>,
        body: Body<'_, 'a>,
    ) -> Option<Expr> {
        self.use_up(stream, header);
        let tallies: Vec<Var> = stream
            .stages
            .iter()
            .map(|_| self.new_variable(""))
            .collect();
        tallies.iter().for_each(|&tally| self.set(tally, ZERO));
        let staged: Body =
            &mut |this, value| this.pass_through(&stream.stages, &tallies, value, header, body);
        let count = match &stream.source {
            Source::Counted(counted) => {
                self.walk_counted(counted, header, pattern, staged);
                counted.count(&At::new(header))
            }
            Source::Clauses(comprehension, scope) => {
                let outer = self.scope;
                self.in_scope(*scope, |this| {
                    this.walk_clauses(&comprehension.clauses, &mut |this, _| {
                        let item = this.value(&comprehension.item);
                        if !matches!(comprehension.item.kind, tree::ExprKind::Comprehension(_)) {
                            this.count_work(&comprehension.item.span);
                        }
                        let inner = std::mem::replace(&mut this.scope, outer);
                        staged(this, item);
                        this.scope = inner;
                    })
                })
            }
        };
        count.filter(|_| stream.only_maps())
    }

    fn walk_counted(
        &mut self,
        counted: &Counted,
        header: &Span,
        pattern: Option<&Pattern>,
        body: Body<'_, 'a>,
    ) {
        let at = At::new(header);
        let name = pattern
            .and_then(first_name)
            .filter(|&name| name != "_" && counted.element.starts_with_counter());
        let counter = self.new_variable(name.unwrap_or(""));
        self.set(counter, counted.start.clone());
        let step = counted.step.clone();
        if !matches!(step, Expr::Number(step) if step != 0) {
            let crash = Doubt::new(
                header,
                "the step of this range can be 0, which stops the program with an error",
            );
            self.emit(program::Kind::If(
                step.clone(),
                Vec::new(),
                vec![program::Kind::Stop(crash).into()],
            ));
        }
        let test = counted.end.clone().map_or(ONE, |end| {
            let below = at.op(Op::Less, Expr::Var(counter), end.clone());
            let above = at.op(Op::Less, end, Expr::Var(counter));
            match step {
                Expr::Number(1..) => below,
                _ => Expr::choose(at.op(Op::Less, ZERO, step.clone()), below, above),
            }
        });
        let mut element = counted.element.clone();
        element.substitute(&Expr::Var(counter));
        self.repeat(header, |this, pass| {
            this.leave_unless(pass, test);
            this.count_pass(pass);
            let value = this.element_value(&element, header);
            body(this, value);
            this.set(counter, at.op(Op::Add, Expr::Var(counter), step));
        });
    }

    fn walk_clauses(&mut self, clauses: &'a [Clause], body: Body<'_, 'a>) -> Option<Expr> {
        match clauses {
            [] => {
                body(self, Value::Null);
                None
            }
            [Clause::If(test), rest @ ..] => {
                let test = self.test(test);
                self.when(test, |this| drop(this.walk_clauses(rest, body)));
                None
            }
            [
                Clause::For {
                    header,
                    pattern,
                    sequence,
                },
                rest @ ..,
            ] => {
                let value = self.value(sequence);
                let stream = self.stream_of(value, &sequence.span);
                let count = self.walk(&stream, header, Some(pattern), &mut |this, value| {
                    this.bind(pattern, value, header);
                    this.walk_clauses(rest, body);
                });
                count.filter(|_| rest.is_empty())
            }
        }
    }

    fn pass_through(
        &mut self,
        stages: &[Stage<'a>],
        tallies: &[Var],
        value: Value<'a>,
        span: &Span,
        body: Body<'_, 'a>,
    ) {
        let (Some((stage, stages)), Some((&tally, tallies))) =
            (stages.split_first(), tallies.split_first())
        else {
            return body(self, value);
        };
        let onward: Body = &mut |this, value| this.pass_through(stages, tallies, value, span, body);
        match stage {
            Stage::Map(function) => {
                let mapped = self.apply(function, vec![value], span);
                onward(self, mapped);
            }
            Stage::Filter(function) => {
                let verdict = self.apply(function, vec![value.clone()], span);
                let passes = self.truth_of(&verdict, span);
                self.when(passes, |this| onward(this, value));
            }
            Stage::Present => {
                let is_there = Expr::opaque(span, "whether this gives an item depends on the data");
                self.when(is_there, |this| {
                    onward(this, Value::Data(not_arithmetic(span)))
                });
            }
            Stage::Flatten => {
                let inner = self.stream_of(value, span);
                self.walk(&inner, span, None, onward);
            }
            Stage::Enumerate(first) => {
                let at = At::new(span);
                let index = self.keep(at.op(Op::Add, first.clone(), Expr::Var(tally)));
                self.set(tally, at.op(Op::Add, Expr::Var(tally), ONE));
                onward(self, Value::Tuple(vec![Value::whole(index), value]));
            }
        }
    }
}

fn first_name(pattern: &Pattern) -> Option<&str> {
    match pattern {
        Pattern::Name(name) => Some(name),
        Pattern::Items(parts) => first_name(parts.first()?),
        _ => None,
    }
}
