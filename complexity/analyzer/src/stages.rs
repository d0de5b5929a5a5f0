//! A text after each pass, for the tests of the passes.

use complexity_syntax::parse;

use crate::entry::Samples;
use crate::inline::{Flat, inline};
use crate::machine::code::{Code, TOP};
use crate::machine::translate;
use crate::program::Program;

pub fn code(text: &str) -> Code {
    translate(&parse(text).unwrap(), text)
}

/// Its function `f`, or else its top level.
pub fn flat(text: &str) -> Flat {
    let code = code(text);
    let entry = code.routines.iter().position(|routine| routine.name == "f");
    inline(&code, entry.unwrap_or(TOP), Samples::None).unwrap()
}

pub fn sliced(text: &str) -> Program {
    let mut program = crate::lengths::program(&flat(text), code(text).language, text, &(0..0));
    crate::slice::slice(&mut program);
    program
}
