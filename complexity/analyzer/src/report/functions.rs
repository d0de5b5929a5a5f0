//! The line that each function has in an answer.

use std::io::{self, Write};

use complexity_math::Growth;
use serde_json::{Value, json};

use super::{typeset, typeset_bound};
use crate::analysis::{Analysis, Choice, FunctionAnswer};
use crate::place::{position, size_in_words};

impl Analysis {
    /// A text with one function needs no list.
    pub(super) fn write_functions(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.functions.len() < 2 {
            return Ok(());
        }
        let is_first = matches!(self.choice, Choice::Slowest(_));
        writeln!(
            out,
            "{}Each function, in the worst case:",
            if is_first { "" } else { "\n" }
        )?;
        let label = |function: &FunctionAnswer| {
            format!(
                "Line {}: {}",
                position(&self.text, &function.span).0,
                function.name
            )
        };
        let width = self
            .functions
            .iter()
            .map(|each| label(each).chars().count())
            .max()
            .unwrap_or(0);
        for function in &self.functions {
            writeln!(
                out,
                "  {:width$}  {}",
                label(function),
                self.classes_of(function)
            )?;
        }
        match self.choice {
            Choice::Slowest(at)
                if self.functions[at].answer.time.is_none()
                    && self.functions[at].answer.diagnostic.is_some() =>
            {
                writeln!(out, "\nThe slowest may be {}.", title(&self.functions[at]))
            }
            Choice::Slowest(at) => {
                writeln!(out, "\nThe slowest is {}.", title(&self.functions[at]))
            }
            _ => Ok(()),
        }
    }

    fn classes_of(&self, function: &FunctionAnswer) -> String {
        let mut words = match (
            &function.answer.time,
            &function.answer.at_most,
            &function.answer.diagnostic,
        ) {
            (Some(time), ..) => typeset(time),
            (_, Some(bound), _) => typeset_bound(bound),
            (.., diagnostic) => {
                let Some(diagnostic) = diagnostic else {
                    return "no class".into();
                };
                let line = position(&self.text, &diagnostic.span).0;
                return match diagnostic.span == function.span {
                    true => format!("no class: {}", diagnostic.reason),
                    false => format!("unknown at line {line}: {}", diagnostic.reason),
                };
            }
        };
        if let Some(best) = function
            .answer
            .best
            .as_ref()
            .filter(|_| function.answer.best != function.answer.time)
        {
            words += &format!(", at best {}", typeset(best));
        }
        if let Some(space) = &function.answer.space {
            words += &format!(", space {}", super::space::class_of(space));
        }
        let class = function
            .answer
            .time
            .as_ref()
            .or(function.answer.at_most.as_ref());
        let is_news = |(size, (letter, name)): &(usize, &(String, String))| {
            letter != name && class.is_some_and(|class| class.mentions(*size))
        };
        let sizes = function.sizes.iter().enumerate().filter(is_news);
        let sizes: Vec<_> = sizes
            .map(|(_, (letter, name))| format!("{letter} is {}", size_in_words(name)))
            .collect();
        if !sizes.is_empty() {
            words += &format!(", where {}", sizes.join(" and "));
        }
        words
    }

    pub(super) fn functions_as_json(&self) -> Vec<Value> {
        let spell = |class: &Option<Growth>| class.as_ref().map(Growth::spell);
        let entry = |function: &FunctionAnswer| {
            json!({
                "name": function.name,
                "line": position(&self.text, &function.span).0,
                "time": spell(&function.answer.time),
                "best": spell(&function.answer.best),
                "time_at_most": spell(&function.answer.at_most),
                "space": function.answer.tight_space().map(Growth::spell),
                "space_at_most": function.answer.space_at_most().map(Growth::spell),
                "unknown": function.answer.diagnostic.as_ref().map(|diagnostic| self.place(diagnostic)),
            })
        };
        self.functions.iter().map(entry).collect()
    }

    /// Says whose time the answer is, where there was a choice.
    pub(super) fn choice_in_words(&self) -> Option<String> {
        match self.choice {
            Choice::Program => (self.functions.len() > 1 || self.is_tried_out)
                .then(|| "The time is that of the whole program. A function counts only where it is called.".into()),
            Choice::Only(at) | Choice::Slowest(at) => {
                let demo = if self.is_tried_out { ", and not of the code that tries it out" } else { "" };
                (self.functions.len() > 1 || self.is_tried_out)
                    .then(|| format!("The time is that of one call of {}{demo}.", title(&self.functions[at])))
            }
        }
    }
}

fn title(function: &FunctionAnswer) -> String {
    match &function.name[..] {
        "" => "a function without a name".into(),
        name => format!("`{name}`"),
    }
}
