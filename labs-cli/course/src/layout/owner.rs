//! Says which part a test belongs to, and what it weighs.

use super::{Form, Layout, Suite, Test, Written};
use crate::{Lab, Part, Problem};

/// Whose a test is.
#[derive(Clone, Copy, Debug)]
pub enum Owner<'a> {
    Part(&'a Part),
    /// It is under `[other_tests]`, and needs these parts.
    Other(&'a [String]),
    Nobody,
}

impl<'a> Owner<'a> {
    pub fn part(self) -> Option<&'a Part> {
        match self {
            Owner::Part(part) => Some(part),
            _ => None,
        }
    }
}

impl Test {
    /// The test of a part that has only to compile. No program runs it.
    pub fn compile_test(part: &Part) -> Test {
        Test {
            name: format!("{}::compiles", part.name),
            suite: Suite::Library,
            name_in_suite: String::new(),
            file: part.file(),
            is_bonus: false,
            is_hidden: false,
        }
    }

    pub fn is_compile_test(&self) -> bool {
        self.name_in_suite.is_empty()
    }

    /// Tells whether `key`, from the `lab.toml` of `lab`, names this test, a module or a table
    /// that holds it, or its file.
    pub fn is_named_by(&self, key: &str, lab: &Lab) -> bool {
        starts_with_path(&self.name, key)
            || starts_with_path(&self.name_in_suite, key)
            || lab.inner(&self.file) == Some(key)
    }

    pub fn belongs_to(&self, part: &Part, lab: &Lab) -> bool {
        lab.owner(self)
            .part()
            .is_some_and(|it| it.name == part.name)
    }
}

fn starts_with_path(path: &str, start: &str) -> bool {
    let rest = path.strip_prefix(start);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

impl Lab {
    pub fn owner(&self, test: &Test) -> Owner<'_> {
        let keys = self
            .parts
            .iter()
            .flat_map(|part| part.tests.iter().map(move |key| (key, part)));
        let listing = keys.filter(|(key, _)| test.is_named_by(key, self));
        let listing = listing
            .max_by_key(|(key, _)| key.len())
            .map(|(_, part)| part);
        let holding = || self.parts.iter().find(|part| part.holds(&test.file));
        let heading = || {
            self.parts
                .iter()
                .find(|part| starts_with_path(&test.name, &part.name))
        };
        if let Some(part) = listing.or_else(holding).or_else(heading) {
            return Owner::Part(part);
        }
        let others = self
            .other_tests
            .iter()
            .filter(|(key, _)| test.is_named_by(key, self));
        if let Some((_, needs)) = others.max_by_key(|(key, _)| key.len()) {
            return Owner::Other(needs);
        }
        match (&self.parts[..], self.named_in(test)) {
            ([part], _) | (_, Some(part)) => Owner::Part(part),
            _ => Owner::Nobody,
        }
    }

    /// The one part whose name is among the words of the name of `test`.
    fn named_in(&self, test: &Test) -> Option<&Part> {
        let words = format!("_{}_", test.name.replace("::", "_").replace('-', "_"));
        let bears = |text: &str, part: &Part| text.contains(&format!("_{}_", part.name));
        let longest = self
            .parts
            .iter()
            .filter(|part| bears(&words, part))
            .max_by_key(|part| part.name.len())?;
        let rest = words.replace(&longest.name, "-");
        (!self.parts.iter().any(|part| bears(&rest, part))).then_some(longest)
    }

    /// What `test` weighs in `part`.
    pub fn weight(&self, part: &Part, test: &Test) -> f64 {
        let covering = part
            .weights
            .iter()
            .filter(|(key, _)| self.weighs(part, key, test));
        covering
            .max_by_key(|(key, _)| key.len())
            .map_or(1.0, |(_, weight)| *weight)
    }

    /// Tells whether `key`, of the weights of `part`, names `test`. It may leave out the part's name.
    pub fn weighs(&self, part: &Part, key: &str, test: &Test) -> bool {
        test.is_named_by(key, self) || test.is_named_by(&format!("{}::{key}", part.name), self)
    }

    /// The part that `test` earns points for, if it earns any.
    pub fn graded_part(&self, test: &Test) -> Option<&Part> {
        self.owner(test)
            .part()
            .filter(|part| self.weight(part, test) > 0.0)
    }

    /// What is wrong, if `test` belongs to nothing. It stands on `line` of its file.
    pub fn stray(&self, test: &Test, line: Option<usize>) -> Option<Problem> {
        let (name, file) = (&test.name, self.file());
        let group = name.split("::").next().unwrap_or(name);
        let group = if group == "doc" { name } else { group };
        let text = format!(
            "the test `{name}` belongs to no part. In {file}, add `tests = [\"{name}\"]` to the part \
             that it tests, or add `\"{group}\" = []` under `[other_tests]` if it earns no points"
        );
        matches!(self.owner(test), Owner::Nobody).then(|| Problem {
            line,
            ..Problem::in_file(&test.file, text)
        })
    }
}

impl Layout {
    /// Tells whether no test is written for `part`, apart from those for a bonus.
    pub fn lacks_tests(&self, lab: &Lab, part: &Part) -> bool {
        let mut tests = self.tests.iter().map(|written| &written.test);
        !tests.any(|it| !it.is_bonus && lab.graded_part(it).is_some_and(|it| it.name == part.name))
    }

    /// Finds the tests of `lab` that belong to nothing, and those that cannot be graded.
    pub fn check(&self, lab: &Lab, problems: &mut Vec<Problem>) {
        let is_one_call = |a: &Written, b: &Written| {
            a.form == Form::NameInMacro && a.test.file == b.test.file && a.range == b.range
        };
        for names in self.tests.chunk_by(is_one_call) {
            let (first, line) = (&names[0].test, names[0].line);
            if names[0].form == Form::WithoutHarness && lab.graded_part(first).is_some() {
                let text = format!(
                    "with `harness = false`, nothing shows that this test ran to its end. Write it \
                     with #[test], or add `\"{}\" = []` under `[other_tests]` in {}",
                    first.name,
                    lab.file()
                );
                problems.push(Problem::in_file(&first.file, text));
            }
            if names[0].form != Form::OtherMacro
                && names
                    .iter()
                    .all(|it| matches!(lab.owner(&it.test), Owner::Nobody))
            {
                problems.extend(lab.stray(first, Some(line)));
            }
        }
    }
}
