use rstest::rstest;

use super::*;

fn lab() -> Lab {
    Lab::parse("demo", "format = 1\ntitle = 'Demo'\npart = []").unwrap()
}

/// What is handed out of one test file, or the problems with it.
fn visible(source: &str) -> Result<String, String> {
    let path = "demo/tests/parts/main.rs";
    let mut files = Files::from([(path.into(), source.into())]);
    Problem::refuse(|problems| keep_visible_tests(&mut files, &lab(), &[], problems))
        .map(|_| decode(&files[path]).trim_end().into())
        .map_err(|error| error.to_string())
}

#[test]
fn hidden_tests_and_unassigned_modules_leave_no_trace() {
    let mut files: Files = [
        ("main.rs", "//! Tests.\n\nmod one;\nmod two;\n"),
        (
            "one.rs",
            "fn shown() {}\n// Tries 42.\n/* And\n 43. */\n#[test]\nfn hidden_edge() {} // 44\nmod hidden;\n",
        ),
        ("one/hidden.rs", ""),
        ("snapshots/parts__one__hidden_edge.snap", ""),
        ("snapshots/parts__one__table__case_2_hidden_edge.snap", ""),
        ("snapshots/parts__two__shown.snap", ""),
        ("two.rs", ""),
    ]
    .map(|(path, text)| (format!("demo/tests/parts/{path}"), text.into()))
    .into();
    keep_visible_tests(&mut files, &lab(), &["two"], &mut Vec::new());
    let texts: Vec<String> = files.values().map(|bytes| decode(bytes)).collect();
    assert_eq!(texts, ["//! Tests.\n\nmod one;\n", "fn shown() {}\n"]);
}

/// The data files that go out beside `tests`, by their paths in `data/` less `.txt`, or the problem.
fn data_handed_out(keys: &str, tests: &str, all: &str) -> Result<String, String> {
    let lab = Lab::parse("demo", &format!("title = 'Demo'\npart = []\n{keys}")).unwrap();
    let mut files = Files::from([("demo/tests/parts.rs".into(), tests.into())]);
    let paths = all.split(' ').map(|stem| format!("demo/data/{stem}.txt"));
    files.extend(paths.map(|path| (path, Vec::new())));
    Problem::refuse(|problems| keep_visible_tests(&mut files, &lab, &[], problems))
        .map_err(|error| error.to_string())?;
    let paths = files.keys();
    let kept = paths.filter_map(|it| it.strip_prefix("demo/data/")?.strip_suffix(".txt"));
    Ok(Vec::from_iter(kept).join(" "))
}

/// A file that no test names may be one whose name a hidden test works out, so it is `asked` about.
#[rstest]
#[case::named(r#""data/a1.txt""#, r#"["data/a1.txt", "data/b1.txt"]"#, "a1", "b2")]
#[case::formatted("1", r#"format!("data/b{i}.txt")"#, "", "a1")]
#[case::after_a_folder("1", r#"format!("{}/data/{:02}2.txt", top, i)"#, "", "a1 b1")]
#[case::two_gaps("1", r#"format!("data/b{}{}.txt", i, j)"#, "", "a1")]
#[case::listed(r#""data/a1.txt""#, r#"read_dir("./data/")"#, "a1", "")]
#[case::by_stem(r#"format!("data/{}.txt", "a1")"#, r#"load("b2")"#, "a1 b1", "")]
#[case::in_a_longer_name(r#""data/bb1.txt""#, r#""data/b1.txt""#, "", "a1 b2")]
#[case::worked_out(r#""data/a1.txt""#, r#""data/b1.txt".replace("1", "2")"#, "a1", "b2")]
#[case::no_path("1", r#"["{}", "{a}.{b}", "", "tests", "1"]"#, "a1 b1 b2", "")]
fn data_that_only_hidden_tests_read_goes_with_them(
    #[case] open: &str,
    #[case] secret: &str,
    #[case] kept: &str,
    #[case] asked: &str,
) {
    let tests = format!("fn a() {{ {open} }} fn hidden() {{ {secret} }}");
    let handed_out = |keys| data_handed_out(keys, &tests, "a1 b1 b2");
    assert_eq!(handed_out("open_data = []"), Ok(kept.into()));
    let problem = handed_out("").err().unwrap_or_default();
    let named = ["a1", "b1", "b2"]
        .into_iter()
        .filter(|it| problem.contains(it));
    assert_eq!(Vec::from_iter(named).join(" "), asked);
}

#[rstest]
#[case::one_pattern(r#"fn a() { "data/{i}/in.txt" } fn hidden() { "data/{i}/in.txt" }"#)]
#[case::one_folder(r#"fn a() { read_dir("data") } fn hidden() { read_dir("data") }"#)]
#[case::one_name(r#"fn a() { at(1).join("in.txt") } fn hidden() { at(2).join("in.txt") }"#)]
#[case::a_helper(
    r#"fn load(i: u8) { "data/{i}/in.txt" } fn a() { load(1) } fn hidden() { load(2) }"#
)]
#[case::a_constant(
    r#"const D: &str = "data"; fn f() { "{D}/{i}" } fn a() { f() } fn hidden() { f() }"#
)]
#[case::a_table(r#"#[rstest] #[case(1)] #[case::hidden(2)] fn a() { "data/{i}/in.txt" }"#)]
#[case::a_macro(
    r#"macro_rules! m { ($($n:ident: $i:expr,)*) => { $(fn $n() { "data/{}/in.txt" })* } }
       m! { a: 1, hidden_b: 2, }"#
)]
fn data_that_both_kinds_of_test_can_reach_goes_out_only_if_it_is_listed(#[case] tests: &str) {
    let handed_out = |keys| data_handed_out(keys, tests, "1/in 2/in");
    let problem = handed_out("").unwrap_err();
    assert!(
        problem.contains("reach data/1/in.txt, data/2/in.txt by") && problem.contains("open_data"),
        "{problem}"
    );
    assert_eq!(handed_out("open_data = ['data/1/']"), Ok("1/in".into()));
    assert_eq!(handed_out("open_data = ['*/2/*.txt']"), Ok("2/in".into()));
    assert_eq!(handed_out("open_data = []"), Ok(String::new()));
}

#[rstest]
#[case::a_word(
    r#"fn a() { kind(9) == "big" } fn hidden() { "data/big.txt" }"#,
    Some("")
)]
#[case::a_word_and_a_pattern(
    r#"fn load() { "data/{}.txt" } fn a() { load(x) == "big" } fn hidden() { load("big") }"#,
    None
)]
#[case::another_file(
    r#"fn a() { temp.join("big.txt") } fn hidden() { "data/big.txt" }"#,
    None
)]
#[case::this_file(
    r#"fn a() { at("data").join("big.txt") } fn hidden() { "data/big.txt" }"#,
    Some("big")
)]
fn a_name_that_may_mean_something_else_hands_nothing_out(
    #[case] tests: &str,
    #[case] kept: Option<&str>,
) {
    assert_eq!(data_handed_out("", tests, "big").ok().as_deref(), kept);
    let when_listed = data_handed_out("open_data = []", tests, "big");
    assert_eq!(when_listed.as_deref(), Ok(kept.unwrap_or("")));
}

#[test]
fn a_file_with_another_extension_goes_where_its_companion_does() {
    let tests = r#"fn a() { "data/1.in.txt" } fn hidden() { "data/1.in.txt"; "data/2.in.txt" }"#;
    let kept = data_handed_out("", tests, "1.in 1.out 2.in 2.out");
    assert_eq!(kept, Ok("1.in 1.out".into()));
}

#[test]
fn a_name_can_say_which_test_a_file_is_for() {
    let tests = r#"fn load() { "data/{}.txt" } fn a() { load("a1") } fn hidden() { load(x) }"#;
    assert_eq!(data_handed_out("", tests, "a1 hidden_1"), Ok("a1".into()));
}

#[rstest]
#[case::a_call_each("$n:ident, $v:expr", "m!(a, 1);\nm!(hidden_b, 2);", "m!(a, 1);")]
#[case::a_table(
    "$($n:ident: $v:expr => $w:expr,)*",
    "m! {\n a: 1 => 1,\n // Two.\n hidden_b: f::<A, B>(2) => |x, y| 2, // 2\n c: 3 => 3,\n}",
    "m! {\n a: 1 => 1,\n c: 3 => 3,\n}"
)]
#[case::last_of_a_list(
    "$($n:ident = $v:literal),+",
    "m!(a = 1, hidden_b = -2);",
    "m!(a = 1 );"
)]
#[case::first_of_a_list("$($n:ident = $v:literal);*", "m!(hidden = 1;b = 2);", "m!(b = 2);")]
#[case::closing_comma(
    "$($(#[$m:meta])* $n:ident: $t:ty),* $(,)?",
    "m! {\n a: A,\n #[ignore]\n hidden_b: B<C, D>,\n hidden_c: C,\n}",
    "m! {\n a: A,\n}"
)]
#[case::groups(
    "$($g:ident { $($n:ident($v:expr))+ })*",
    "m!(g {a(1)hidden_b(2)}hidden {c(3)}h {hidden_d(4)});",
    "m!(g {a(1)});"
)]
#[case::written_out(
    "$($t:tt)*",
    "m! {\n #[test]\n fn a(hidden: u8) {}\n #[test]\n fn hidden_b() {}\n}",
    "m! {\n #[test]\n fn a(hidden: u8) {}\n}"
)]
#[case::only_a_value("$n:ident, $v:expr", "m!(a, cell.hidden);", "m!(a, cell.hidden);")]
fn a_hidden_test_is_cut_from_a_call(#[case] rule: &str, #[case] calls: &str, #[case] kept: &str) {
    let definition = format!("macro_rules! m {{ (@other) => {{}}; ({rule}) => {{}} }}\n");
    assert_eq!(
        visible(&(definition.clone() + calls)),
        Ok(definition + kept)
    );
}

#[rstest]
#[case::from_a_definition(
    "macro_rules! m { ($t:ty) => {\n fn a(_: $t) {}\n #[test]\n fn hidden_b(_: $t) {}\n} }",
    "macro_rules! m { ($t:ty) => {\n fn a(_: $t) {}\n} }"
)]
#[case::from_a_table(
    "#[rstest]\n#[case::a(1)]\n#[should_panic]\n#[case::hidden_b(2)]\nfn f() {}",
    "#[rstest]\n#[case::a(1)]\nfn f() {}"
)]
#[case::with_its_helpers(
    "use std::rc::Rc;\nconst A: u8 = 1;\nconst B: u8 = 2;\nstruct C(Rc<u8>);\nimpl Drop for C {}\n\
     fn c() -> C { B }\n#[test]\nfn a() { \"{A}\" }\n#[test]\nfn hidden() { c(A) }",
    "#[allow(unused_imports)]\nuse std::rc::Rc;\nconst A: u8 = 1;\n#[test]\nfn a() { \"{A}\" }"
)]
fn a_hidden_test_is_cut_wherever_it_is(#[case] source: &str, #[case] kept: &str) {
    assert_eq!(visible(source), Ok(kept.into()));
}

#[rstest]
#[case::unknown_macro("\nm!(a 1 hidden_b 2);")]
#[case::muncher("macro_rules! m { ($($t:tt)*) => {} }\nm!(a 1 hidden_b 2);")]
#[case::arguments_would_stay("macro_rules! m { ($v:expr) => {\n fn hidden_b() { $v } } }")]
fn one_that_cannot_be_cut_is_named(#[case] source: &str) {
    let message = visible(source).unwrap_err();
    assert!(
        message.starts_with("demo/tests/parts/main.rs:2: the hidden test `hidden_b`"),
        "{message}"
    );
}
