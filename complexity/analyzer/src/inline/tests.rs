use std::collections::BTreeSet;

use rstest::rstest;

use super::{Flat, Origin};
use crate::machine::code::{Action, Primitive, flatten};
use crate::stages::flat;

/// How many variables of this name are set.
fn webs(flat: &Flat, name: &str) -> usize {
    let targets = flatten(&flat.body)
        .into_iter()
        .flat_map(|step| step.action.targets());
    targets
        .filter(|&var| flat.locals[var].name == name)
        .collect::<BTreeSet<_>>()
        .len()
}

fn count(flat: &Flat, is_wanted: impl Fn(&Action) -> bool) -> usize {
    flatten(&flat.body)
        .iter()
        .filter(|step| is_wanted(&step.action))
        .count()
}

#[rstest]
#[case::one_after_another("a = 1\nprint(a)\na = 2\nprint(a)", 2)]
#[case::branches_that_meet("if n:\n a = 1\nelse:\n a = 2\nprint(a)", 1)]
#[case::carried_by_a_loop("a = 0\nwhile a < n:\n a += 1", 1)]
#[case::set_afresh_in_a_loop("a = 0\nfor i in range(n):\n a = i\n print(a)", 2)]
#[case::one_for_each_call("def g(a):\n print(a)\ng(1)\ng(2)\ng(3)", 3)]
#[case::a_field_of_each_record("class P:\n def __init__(self):\n  self.a = 0\np = P()\nq = P()", 2)]
fn assignments_share_a_variable_only_if_they_reach_one_use(
    #[case] text: &str,
    #[case] expected: usize,
) {
    assert_eq!(webs(&flat(text), "a"), expected);
}

#[rstest]
#[case::fixed("def f(p):\n while p.k:\n  p.k -= 1", false)]
#[case::moved_in_the_loop("def f(p):\n while p.k:\n  p = p.next", true)]
#[case::moved_by_a_call("def g():\n global p\n p = p.next\nwhile p.k:\n g()", true)]
#[case::one_of_two("def f(p, q, c):\n if c:\n  p = q\n print(p.k)", true)]
fn a_field_becomes_a_variable_only_if_its_record_is_known(
    #[case] text: &str,
    #[case] is_loaded: bool,
) {
    let loads = count(&flat(text), |action| {
        matches!(action, Action::Apply(_, Primitive::Load(_), _))
    });
    assert_eq!(loads > 0, is_loaded);
}

#[test]
fn a_function_that_is_passed_on_runs_in_place() {
    let flat =
        flat("def row(k):\n while k:\n  k -= 1\ndef twice(g, k):\n g(k)\n g(k)\ntwice(row, n)");
    assert_eq!(count(&flat, |action| matches!(action, Action::Loop(_))), 2);
    assert_eq!(
        count(&flat, |action| matches!(
            action,
            Action::Call(_) | Action::Stop(_)
        )),
        0
    );
}

#[test]
fn a_recursive_call_is_left_to_the_bounds() {
    let text = "def f(n):\n return f(n - 1)";
    assert_eq!(&text[flat(text).left_to_bounds[0].clone()], "f(n - 1)");
}

#[rstest]
#[case::only_read_here("", false)]
#[case::set_elsewhere("def g():\n global top\n top = 7\n", true)]
fn a_global_is_an_input_if_other_code_uses_it(#[case] other: &str, #[case] is_input: bool) {
    let flat = flat(&format!("top = 5\n{other}def f():\n print(top)"));
    let mut inputs = flat
        .locals
        .iter()
        .filter(|local| local.origin != Origin::Code);
    assert_eq!(inputs.any(|local| local.name == "top"), is_input);
}
