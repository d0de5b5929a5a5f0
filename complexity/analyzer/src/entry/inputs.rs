//! Decides what a subject is given from outside, and writes that into its own copy of the code.
//!
//! Counting and bounding both start from that copy. In it, the setup has only what keeps its first
//! value, so any other global or field is an input, and each sample has become a variable that is read in.

use std::collections::BTreeSet;

use complexity_syntax::Diagnostic;

use super::{Samples, Source, Subject, callbacks, callees, globals, samples};
use crate::machine::code::{Code, RoutineId, Step, TOP, Var, flatten};
use crate::program::is_size_name;

pub(crate) struct Inputs {
    pub code: Code,
    pub routine: RoutineId,
    /// The routines that can run.
    pub(super) reached: BTreeSet<RoutineId>,
    /// Whether one of them calls itself, directly or not.
    pub is_recursive: bool,
    /// The parameters that are given values. The others have their defaults.
    pub parameters: Vec<Var>,
    /// Whether some data that are written out stand for any.
    pub has_samples: bool,
}

impl Inputs {
    pub fn of(source: &Source, subject: &Subject) -> Result<Inputs, Diagnostic> {
        let (routine, callees) = (source.routine(subject)?, callees(&source.code));
        let reached = &callees[routine] | &BTreeSet::from([routine]);
        let mut inputs = Inputs {
            code: source.code.clone(),
            routine,
            is_recursive: reached.iter().any(|&each| callees[each].contains(&each)),
            reached,
            parameters: Vec::new(),
            has_samples: false,
        };
        inputs.choose_parameters(subject.samples);
        if routine != TOP {
            inputs.code.setup = globals::needed_setup(&inputs);
        }
        samples::open(&mut inputs, subject.samples);
        callbacks::make_external(&mut inputs);
        Ok(inputs)
    }

    /// A default is a sample, and one of a parameter that is named as a size is never taken.
    fn choose_parameters(&mut self, samples: Samples) {
        let routine = &self.code.routines[self.routine];
        for (position, &var) in routine.parameters.iter().enumerate() {
            let name = &self.code.variables[var].name;
            if position < routine.required || is_size_name(name) {
                self.parameters.push(var);
            } else if samples == Samples::None {
                let remark = format!("`{name}` has its default value.");
                self.code.remarks.insert(remark);
            } else {
                self.parameters.push(var);
                self.has_samples = true;
            }
        }
    }

    /// Whether it is a function that needs some argument.
    pub fn takes_arguments(&self) -> bool {
        self.code.routines[self.routine].required > 0
    }

    pub(super) fn steps(&self) -> Vec<&Step> {
        let bodies = self.reached.iter().map(|&id| &self.code.routines[id].body);
        bodies.flat_map(|body| flatten(body)).collect()
    }
}
