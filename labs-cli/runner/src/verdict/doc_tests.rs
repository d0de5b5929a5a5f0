//! Writes the examples in a library's documentation as test programs, as rustdoc does.
//!
//! They are then built, witnessed and confined as any other test is.

use std::collections::{BTreeMap, BTreeSet};

use labs_course::layout::{Example, Expectation};
use labs_course::source::words;
use labs_course::{Lab, Layout, Sources, Suite, Test};

/// The file of the test program `suite`, if it is made of examples.
pub(super) fn file_of(lab: &Lab, suite: &Suite) -> String {
    match suite {
        Suite::Integration(name) => lab.path(&format!("tests/{name}.rs")),
        _ => String::new(),
    }
}

/// The test programs for the examples of `lab` that `is_wanted` picks.
pub(super) fn programs(lab: &Lab, layout: &Layout, is_wanted: impl Fn(&Test) -> bool) -> Sources {
    let library = layout
        .targets
        .iter()
        .find(|target| target.suite == Suite::Library);
    let mut programs = BTreeMap::<String, (BTreeSet<String>, String)>::new();
    for written in layout
        .tests
        .iter()
        .filter(|written| is_wanted(&written.test))
    {
        if let (Some(example), Some(library)) = (written.example(), library) {
            let (crates, modules) = programs
                .entry(file_of(lab, &written.test.suite))
                .or_default();
            crates.insert(library.name.clone());
            let name = written.test.name_in_suite.trim_end_matches("::runs");
            let place = format!("{}, line {}", written.test.file, written.line);
            *modules += &format!(
                "\n// From {place}.\nmod {name} {{\n{}}}\n",
                module_for(example, crates)
            );
        }
    }
    let whole = |(crates, modules): (BTreeSet<String>, String)| {
        let crates: String = crates
            .iter()
            .map(|name| format!("#[macro_use]\nextern crate {name};\n"))
            .collect();
        format!(
            "//! The examples in the course's documentation.\n#![allow(unused, non_snake_case)]\n\n{crates}{modules}"
        )
    };
    programs
        .into_iter()
        .map(|(path, program)| (path, whole(program)))
        .collect()
}

/// The inside of the module for `example`. The libraries that it declares go into `crates`.
fn module_for(example: &Example, crates: &mut BTreeSet<String>) -> String {
    let (mut attributes, mut code) = (String::new(), String::new());
    for line in example.code.split_inclusive('\n') {
        match words(line)[..] {
            [.., "extern", "crate", name, ";"] => _ = crates.insert(name.into()),
            ["#", "[", "macro_use", "]"] => {}
            ["#", "!", "[", .., "]"] if code.trim().is_empty() => attributes += line,
            _ => code += line,
        }
    }
    let tokens = words(&code);
    let has_main = labs_course::source::all_words(&code)
        .windows(2)
        .any(|two| two[0].depth == 0 && (two[0].text, two[1].text) == ("fn", "main"));
    let program = if has_main {
        code
    } else if tokens.ends_with(&["(", "(", ")", ")"]) {
        format!("fn main() -> ::std::result::Result<(), impl ::std::fmt::Debug> {{\n{code}}}\n")
    } else {
        format!("fn main() {{\n{code};}}\n")
    };
    let run =
        "assert!(::std::process::Termination::report(main()) == ::std::process::ExitCode::SUCCESS)";
    let test = match example.expectation {
        Expectation::Runs => format!("#[test]\nfn runs() {{ {run} }}"),
        Expectation::Panics => format!("#[test]\n#[should_panic]\nfn runs() {{ {run} }}"),
        Expectation::Compiles | Expectation::DoesNotCompile => "#[test]\nfn runs() {}".into(),
    };
    format!("{attributes}{program}{test}\n")
}
