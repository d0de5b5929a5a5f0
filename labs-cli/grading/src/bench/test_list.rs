//! The tests that earn one part its points.

use labs_course::{Lab, Part, Test};

/// Each list has the simplest test first, and holds none of weight 0.
#[derive(Clone)]
pub(crate) struct TestList {
    /// As the course's programs have them. Whatever the handout lacks is hidden.
    pub all: Vec<Test>,
    /// As the handout's programs have them, but with the names that they have in `all`.
    pub visible: Vec<Test>,
}

impl TestList {
    /// Picks the tests of `part` from those that the course and the handout list for `lab`.
    pub fn of(lab: &Lab, part: &Part, in_course: &[Test], in_handout: &[Test]) -> TestList {
        let mut unpaired: Vec<&Test> = in_handout.iter().collect();
        let mut list = TestList {
            all: Vec::new(),
            visible: Vec::new(),
        };
        for test in in_course {
            let is_it = |it: &&Test| without_case_numbers(it) == without_case_numbers(test);
            let shown = unpaired
                .iter()
                .position(is_it)
                .filter(|_| !test.is_hidden)
                .map(|at| unpaired.remove(at));
            if lab.graded_part(test).is_some_and(|it| it.name == part.name) {
                list.all.push(Test {
                    is_hidden: shown.is_none(),
                    ..test.clone()
                });
                list.visible.extend(shown.map(|it| Test {
                    name: test.name.clone(),
                    ..it.clone()
                }));
            }
        }
        list
    }

    pub fn hidden(&self) -> Vec<Test> {
        self.all
            .iter()
            .filter(|test| test.is_hidden)
            .cloned()
            .collect()
    }
}

/// rstest numbers the cases of a table, so cutting a hidden one renames those after it.
fn without_case_numbers(test: &Test) -> String {
    let pieces = test.name.split("case_");
    pieces
        .map(|piece| piece.trim_start_matches(|c: char| c.is_ascii_digit()))
        .collect()
}
