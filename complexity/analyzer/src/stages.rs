//! A text after each pass, for the tests of the passes.

use complexity_syntax::parse;

use crate::entry::{Inputs, Samples, Source, Subject};
use crate::inline::{Flat, inline};
use crate::machine::code::Code;
use crate::machine::translate;
use crate::program::Program;

pub fn code(text: &str) -> Code {
    translate(&parse(text).unwrap(), text)
}

/// Its function `f`, or else its top level.
pub fn flat(text: &str) -> Flat {
    let tree = parse(text).unwrap();
    let source = Source::new(&tree, text).unwrap();
    let entry = source.code.routines.iter().find(|each| each.name == "f");
    let subject = Subject {
        function: entry.map(|routine| routine.span.clone()),
        samples: Samples::None,
    };
    inline(&Inputs::of(&source, &subject).unwrap()).unwrap()
}

pub fn sliced(text: &str) -> Program {
    let mut program = crate::lengths::program(&flat(text), code(text).language, text, &(0..0));
    crate::slice::slice(&mut program);
    program
}
