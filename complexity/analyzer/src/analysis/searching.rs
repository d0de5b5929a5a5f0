//! Asks whether the code searches a graph or a grid, where counting gave it no time that grows.

use complexity_math::Growth;
use complexity_syntax::Diagnostic;

use super::Analysis;
use crate::answer::Answer;
use crate::bounds::bound_search;
use crate::entry::{Source, Subject, prepare_search};
use crate::program::Program;

impl Analysis {
    /// Says whether it does, and has got its bound.
    pub(super) fn add_search(&mut self, source: &Source, subject: &Subject) -> bool {
        if self
            .answer
            .time
            .as_ref()
            .is_some_and(|time| *time != Growth::one())
        {
            return false;
        }
        let Some((mut code, entry)) = prepare_search(source, subject) else {
            return false;
        };
        let Some(finding) = bound_search(&mut code, &entry, &self.text) else {
            return false;
        };
        let reason = "a bound on this search is proved, but no input was shown to reach it";
        (self.program, self.proof) = (
            Program::default(),
            Err(Diagnostic::new(&entry.span, reason)),
        );
        self.answer = Answer::of(self);
        self.accept(finding);
        true
    }
}
