//! Runs the trace that a lab declares for a part.
//!
//! A trace is an example of the lab. It runs the student's code, and writes a record of that to
//! the file named in `LABS_TRACE_FILE`. What the record means is not known here.

mod run;

use std::time::Duration;

use labs_course::source::{is_all_todo, words};
use labs_course::{Error, Lab, Part, Result, Trace};
use labs_runner::harness::cargo::{Target, configure_crates, run_build, workspace_command};
use labs_runner::harness::outcome::shorten;
use labs_runner::harness::process::Interrupt;
use labs_runner::harness::suite::Program;
pub use run::{Ending, Recording};

use crate::Workspace;

/// A trace of a workspace, which is ready to be run.
#[derive(Debug)]
pub struct Tracer<'a> {
    workspace: &'a Workspace,
    lab: &'a Lab,
    trace: &'a Trace,
    /// The parts that the student asked about.
    parts: Vec<&'a Part>,
}

impl Workspace {
    /// Finds the trace for `name`, which names a part, a lab, or the trace itself.
    pub fn tracer(&self, name: &str) -> Result<Tracer<'_>> {
        let labs = self.course.labs.iter();
        let traces: Vec<(&Lab, &Trace)> = labs
            .flat_map(|lab| lab.traces.iter().map(move |trace| (lab, trace)))
            .collect();
        if traces.is_empty() {
            return Err(Error::Request(
                "the labs in this workspace declare no trace; tracing needs a newer handout, so \
                 ask your instructor for one, and apply it with `labs update`"
                    .into(),
            ));
        }
        let mut parts = match traces.iter().find(|(_, trace)| trace.name == name) {
            Some((_, trace)) if self.course.part(name).is_err() => {
                self.course.select(&trace.parts)?
            }
            _ => self.course.select(&[name.into()])?,
        };
        let covers = |trace: &Trace, part: &Part| trace.parts.contains(&part.name);
        let found = traces
            .iter()
            .find(|(_, trace)| parts.iter().any(|part| covers(trace, part)));
        let Some(&(lab, trace)) = found else {
            let traced = traces.iter().map(|(_, trace)| trace.parts.join(", "));
            return Err(Error::Request(format!(
                "{name} has no search to trace; these parts do: {}",
                Vec::from_iter(traced).join(", ")
            )));
        };
        parts.retain(|part| covers(trace, part));
        Ok(Tracer {
            workspace: self,
            lab,
            trace,
            parts,
        })
    }
}

impl Tracer<'_> {
    /// The name that the lab gives to this trace.
    pub fn name(&self) -> &str {
        &self.trace.name
    }

    /// Builds the trace, and runs it with `arguments` for at most `limit` of processor time.
    pub fn record(
        &self,
        arguments: &[String],
        limit: Duration,
        interrupt: Interrupt,
    ) -> Result<Recording> {
        self.require_something_to_see()?;
        run::record(&self.build(interrupt)?, arguments, limit, interrupt)
    }

    fn require_something_to_see(&self) -> Result<()> {
        let course = &self.workspace.course;
        let is_blank = |part: &&Part| course.sources(part).values().all(|text| is_all_todo(text));
        let Some(first) = self.parts.first() else {
            return Ok(());
        };
        if self.parts.iter().all(is_blank) {
            return Err(Error::Request(format!(
                "{} is not started, so there is nothing to trace; write {} first",
                first.name,
                first.file()
            )));
        }
        let Some(call) = &self.trace.call else {
            return Ok(());
        };
        let mut sources = self.lab.parts.iter().flat_map(|part| course.sources(part));
        if !sources.any(|(_, text)| calls(&text, call)) {
            return Err(Error::Request(format!(
                "{} never calls `{call}`, so there is nothing to see. {}",
                first.file(),
                self.trace.call_help
            )));
        }
        Ok(())
    }

    fn build(&self, interrupt: Interrupt) -> Result<Program> {
        let (root, lab) = (&self.workspace.root, &self.lab.name);
        let course = &self.workspace.course;
        let mut cargo = workspace_command(root, course, lab, Target::Example(&self.trace.example))?;
        // Unoptimised, a plain search of 6x6 and its record take all of the time allowed. The
        // checks for overflow stay on, and the test libraries are not built again.
        configure_crates(&mut cargo, course, "opt-level=2");
        let build = run_build(&mut cargo, false, interrupt)?;
        let Some(path) = build.examples.get(lab) else {
            let cause = build.errors.first().map_or(&build.log, |it| &it.rendered);
            return Err(Error::Request(format!(
                "{lab} does not compile, so it cannot be traced; `labs check` says what to fix\n\n{}",
                shorten(cause)
            )));
        };
        Ok(Program {
            path: path.clone(),
            root: root.clone(),
            folder: self.lab.folder.clone(),
        })
    }
}

/// Tells whether `source` does more with `function` than import it.
fn calls(source: &str, function: &str) -> bool {
    let words = words(source);
    words.split(|word| *word == ";").any(|statement| {
        let is_import = statement.contains(&"use");
        let renames = statement.windows(2).any(|pair| pair == [function, "as"]);
        statement.contains(&function) && (!is_import || renames)
    })
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("fn f() { crate::watch(&path); }", true)]
    #[case("use crate::{a, watch}; fn f() { watch (&path) }", true)]
    #[case("use crate::watch as show; fn f() { show(&path); }", true)]
    #[case("fn f() { search(crate::watch) }", true)]
    #[case("use crate::{a, watch}; fn f() {}", false)]
    #[case("/// Call `watch(&path)`.\nfn f() { // watch(&path);\n }", false)]
    fn a_call_is_told_from_a_mention(#[case] source: &str, #[case] expected: bool) {
        assert_eq!(super::calls(source, "watch"), expected);
    }
}
