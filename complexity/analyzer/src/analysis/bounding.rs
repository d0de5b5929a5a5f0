//! Asks for bounds where counting gave no time, or gave one that it has not shown to be reached.

use std::ops::Range;

use complexity_math::{Growth, Rate, Term};
use complexity_syntax::{Diagnostic, Span};

use super::{Analysis, Count};
use crate::answer::{Answer, Finding};
use crate::bounds::bound;
use crate::entry::{Source, Subject, prepare};
use crate::program::Program;
use crate::proof::first_loop;

/// They have every remainder by a small number, and a power of two is among them.
const NEIGHBOURING_SIZES: Range<u64> = 250..262;

impl Analysis {
    pub(super) fn add_bounds(&mut self, source: &Source, subject: &Subject) {
        if self.program.has_unread_step {
            return;
        }
        let time = self.answer.time.clone();
        // Counting takes all the rows of a table to be equally long, and long.
        let sizes = self.sizes();
        let widths =
            Vec::from_iter((0..sizes.len()).filter(|&size| sizes[size].1.ends_with("[0]")));
        let bound_so_far = time.clone().or(self.answer.at_most.clone());
        let is_used = |&width: &usize| {
            bound_so_far
                .as_ref()
                .is_none_or(|class| class.mentions(width))
        };
        let (reads_rows, tests_rows) = (widths.iter().any(is_used), !widths.iter().all(is_used));
        // An exact count that no class fits, such as 0 for odd n, is already the whole truth.
        let is_classless =
            self.exact().is_some_and(|counted| counted.class.is_none()) && !self.is_steady();
        if widths.is_empty() && self.answer.best.is_some() || time.is_none() && is_classless {
            return;
        }
        let Ok((code, entry)) = prepare(source, subject) else {
            return;
        };
        let shapes = || entry.inputs.iter().map(|&var| &code.variables[var].shape);
        let is_full_table =
            entry.uneven.is_empty() && shapes().any(|shape| shape.item().kind().is_some());
        if reads_rows && bound_so_far.is_some() && !is_full_table {
            return self.count_items_in_all(bound(&code, &entry, &self.text), &entry.span);
        }
        if self.answer.best.is_some() && !tests_rows {
            return;
        }
        match bound(&code, &entry, &self.text) {
            Ok(finding) if time.is_none() => {
                if entry.is_recursive || code.structures.are_used {
                    let reason = "a bound on this is proved, but no input was shown to reach it";
                    self.answer.diagnostic = Some(Diagnostic::new(&entry.span, reason));
                }
                self.accept(finding);
            }
            Ok(finding) if finding.answer.time == time => {
                if self.answer.best.is_none() && finding.answer.best.is_some() {
                    self.accept(finding);
                }
            }
            Ok(finding) if tests_rows && finding.answer.time.is_some() => {
                self.answer.theta = None;
                self.accept(finding);
            }
            Err(diagnostic)
                if time.is_none() && (entry.is_recursive || code.structures.are_used) =>
            {
                self.answer.diagnostic = Some(diagnostic)
            }
            outcome => {
                let was_run = outcome.is_ok_and(|finding| finding.answer.at_most == time);
                self.weaken_for_library_call(was_run, shapes().any(|shape| shape.kind().is_some()));
            }
        }
    }

    /// Whether the exact count is about the same at neighbouring sizes, so that some class may fit it.
    fn is_steady(&self) -> bool {
        let count = |size: u64| match self.count_at(&size.into()) {
            Count::Exactly(digits) => digits.parse::<f64>().ok(),
            _ => None,
        };
        let counts: Option<Vec<_>> = NEIGHBOURING_SIZES.map(count).collect();
        counts.is_some_and(|all| {
            all.iter()
                .all(|a| *a > 0.0 && all.iter().all(|b| 2.0 * a >= *b))
        })
    }

    /// Replaces counts that take rows to be equally long, where they need not be.
    fn count_items_in_all(&mut self, outcome: Result<Finding, Diagnostic>, span: &Span) {
        match outcome {
            Ok(finding) => {
                let reason =
                    "the rows here may differ in length, and no input was shown to reach the bound";
                (self.program, self.proof) =
                    (Program::default(), Err(Diagnostic::new(span, reason)));
                self.answer = Answer::of(self);
                self.accept(finding);
            }
            Err(_) => {
                let reason = "the rows may differ in length, and what follows takes each to be as long as the longest";
                self.weaken(Diagnostic::new(&first_loop(&self.program), reason));
            }
        }
    }

    /// Makes an O of the time.
    fn weaken(&mut self, diagnostic: Diagnostic) {
        self.answer.diagnostic = Some(diagnostic);
        self.answer.at_most = self.answer.time.take().or(self.answer.at_most.take());
        self.answer.best = None;
    }

    /// The cost of a sort or of a heap is only an O. If it decides the time, and no run reached
    /// it, the time is only an O too.
    fn weaken_for_library_call(&mut self, was_run: bool, is_given_items: bool) {
        let Some(call) = self
            .most_expensive_call()
            .filter(|_| self.program.has_cheaper_case)
        else {
            return;
        };
        // No sort that compares is faster on every order of a given collection.
        let sizes = &self.program.sizes;
        let is_given = |(size, _): (usize, Rate)| self.program.variables[sizes[size].var].is_length;
        let sorts_input = call
            .class
            .iter()
            .flat_map(Growth::terms)
            .flat_map(Term::rates)
            .all(is_given);
        if !was_run && (sorts_input || is_given_items) && !self.program.sites[call.site].is_in_loop
        {
            return;
        }
        let reason = "this is faster on some data than its cost says, and no input was shown to make it take that long";
        self.weaken(Diagnostic::new(&self.program.sites[call.site].span, reason));
    }
}
