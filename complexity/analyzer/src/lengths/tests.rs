use rstest::rstest;

use super::live_ranges::LiveRanges;
use super::sorts::Sorts;
use crate::compile::Compiled;
use crate::inline::Flat;
use crate::library::Kind;
use crate::machine::code::{Var, flatten};
use crate::program::{self, Role, Stmt};
use crate::stages::{code, flat, sliced};

/// The last variable of this name to be set.
fn named(flat: &Flat, name: &str) -> Var {
    let mut targets = flatten(&flat.body)
        .into_iter()
        .flat_map(|step| step.action.targets());
    targets.rfind(|&var| flat.locals[var].name == name).unwrap()
}

#[rstest]
#[case::through_a_call("def g(s):\n a = s\ng(set())", Some(Kind::HashSet))]
#[case::out_of_a_list("t = [{}]\na = t[0]", Some(Kind::HashMap))]
#[case::out_of_a_tuple("t = [(1, set())]\nk, a = t[0]", Some(Kind::HashSet))]
#[case::by_a_later_use("def f(b):\n a = b\n a.add(1)", Some(Kind::HashSet))]
#[case::by_joining("def f(b):\n a = b + 'x'", Some(Kind::Text))]
#[case::made_not_declared("List<Integer> a = new LinkedList<>();", Some(Kind::Linked))]
#[case::a_number("def f(b):\n a = len(b) + 1", None)]
fn a_kind_follows_the_value(#[case] text: &str, #[case] kind: Option<Kind>) {
    let flat = flat(text);
    assert_eq!(
        Sorts::of(&flat, code(text).language).kind_of(named(&flat, "a")),
        kind
    );
}

#[rstest]
#[case::plain("a = []\nb = a\nprint(b)", true)]
#[case::only_on_one_path("a = []\nb = []\nif n:\n b = a\nprint(b)", false)]
#[case::the_first_moves_on("a = []\nwhile n:\n b = a\n a = a + [1]\n print(b)", false)]
#[case::it_moves_on_too_late("a = []\nwhile n:\n b = a\n print(b)\n a = a + [1]", true)]
fn a_second_name_is_sure_only_while_the_first_stays(#[case] text: &str, #[case] is_sure: bool) {
    let (flat, language) = (flat(text), code(text).language);
    let live_ranges = LiveRanges::of(&flat, &Sorts::of(&flat, language), language);
    assert_eq!(
        live_ranges[named(&flat, "b")].root == live_ranges[named(&flat, "a")].root,
        is_sure
    );
}

/// The tests, loops and jumps of `body`.
fn outline(body: &[Stmt]) -> String {
    let each = |stmt: &Stmt| match &stmt.kind {
        program::Kind::If(_, then, otherwise) => {
            format!("if({}|{})", outline(then), outline(otherwise))
        }
        program::Kind::Loop(repeated) => format!("loop({})", outline(&repeated.body)),
        program::Kind::Block(_, inner) => outline(inner),
        program::Kind::Jump(_) => "jump".into(),
        program::Kind::Count(_) => ".".into(),
        _ => String::new(),
    };
    body.iter().map(each).collect()
}

#[rstest]
#[case::both_branches("if (n > 1) c++; else { c++; c++; }", "if(.|..)")]
#[case::and_or("if (n > 1 && n < 9 || n == 20) c++;", "if(.|)")]
#[case::loop_test("while (n > 1 && n != 5) n--;", "loop(if(|jump)..)")]
#[case::early_exit(
    "while (n > 1) { if (n == 5) break; n--; }",
    "loop(if(|jump).if(jump|).)"
)]
fn jumps_become_tests_again(#[case] text: &str, #[case] expected: &str) {
    assert_eq!(outline(&sliced(text).body), expected);
}

/// The steps of the library at n = 10, which are worked out by hand.
#[rstest]
#[case::a_fold("def f(a):\n return sum(a)", 10)]
#[case::a_part_of_one("def f(a):\n return sum(a[3:])", 14)]
#[case::a_growing_list("a = []\nfor i in range(n):\n a.insert(0, i)", 45)]
#[case::through_a_second_name("a = []\nb = a\nfor i in range(n):\n b.append(i)\nprint(a)", 10)]
#[case::rows("t = [[0] * n for _ in range(3)]\nprint(t)", 60)]
#[case::new_keys("s = set()\nfor i in range(n):\n s.add(2 * i)\nprint(s)", 10)]
fn a_call_of_the_library_becomes_its_cost(#[case] text: &str, #[case] steps: u64) {
    let program = sliced(text);
    let counts = Compiled::new(&program).counts(&[10], 1000).unwrap();
    let calls = program
        .sites
        .iter()
        .zip(counts)
        .filter(|(site, _)| site.role == Role::Library);
    assert_eq!(calls.map(|(_, count)| count).sum::<u64>(), steps);
}
