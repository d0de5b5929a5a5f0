//! The quiz, as its JSON and its sheets give it.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::process::Command;

use complexity_analyzer::{Count, analyze};
use complexity_quiz::{Language, MAX_QUESTIONS, Quiz, QuizError, Topic};
use rstest::rstest;
use serde_json::Value;

const CODE: [Topic; 3] = [Topic::Loops, Topic::Data, Topic::Recursion];

fn written(write: fn(&Quiz, &mut dyn Write) -> io::Result<()>, quiz: &Quiz) -> String {
    let mut bytes = Vec::new();
    write(quiz, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// What each question has under `key` in the JSON, which is empty for `null`.
fn column(quiz: &Quiz, key: &str) -> Vec<String> {
    let json: Value = serde_json::from_str(&written(Quiz::write_json, quiz)).unwrap();
    let questions = json["questions"].as_array().unwrap().iter();
    questions
        .map(|question| question[key].as_str().unwrap_or_default().into())
        .collect()
}

fn distinct(items: Vec<String>) -> usize {
    BTreeSet::from_iter(items).len()
}

#[rstest]
#[ignore = "slow unless the analyser is optimised"]
fn six_questions_have_six_classes(
    #[values(&CODE[..], &[Topic::Loops], &[Topic::Recurrences])] topics: &[Topic],
) {
    for seed in 0..20 {
        let quiz = Quiz::new(seed, 6, Language::C, topics).unwrap();
        assert_eq!(distinct(column(&quiz, "theta")), 6, "seed {seed}");
    }
}

#[rstest]
#[ignore = "slow unless the analyser is optimised"]
fn every_topic_that_is_asked_for_has_a_question(#[values(4, 12)] count: usize) {
    let topics = [
        Topic::Loops,
        Topic::Data,
        Topic::Recursion,
        Topic::Recurrences,
    ];
    let topic = |code: &String| match code {
        _ if code.contains("T(n)") => Topic::Recurrences,
        _ if code.contains("a[") => Topic::Data,
        _ if code.matches("f(").count() > 1 => Topic::Recursion,
        _ => Topic::Loops,
    };
    for seed in 0..40 {
        let codes = column(
            &Quiz::new(seed, count, Language::Python, &topics).unwrap(),
            "code",
        );
        let asked = BTreeSet::from_iter(codes.iter().map(topic));
        assert_eq!(asked, BTreeSet::from(topics), "seed {seed}");
    }
}

#[test]
fn the_longest_quiz_repeats_nothing_and_goes_from_easy_to_hard() {
    let quiz = Quiz::new(3, MAX_QUESTIONS, Language::Python, &CODE).unwrap();
    assert_eq!(distinct(column(&quiz, "code")), MAX_QUESTIONS);
    let mut levels = column(&quiz, "level");
    levels.dedup();
    assert_eq!(levels, ["easy", "medium", "hard"]);
}

#[rstest]
fn each_key_is_what_the_analyzer_says_of_the_code(
    #[values(Language::C, Language::Java, Language::Python, Language::Rust)] language: Language,
) {
    let quiz = Quiz::new(11, 15, language, &CODE).unwrap();
    let keys = column(&quiz, "theta")
        .into_iter()
        .zip(column(&quiz, "formula"));
    for (code, key) in column(&quiz, "code").iter().zip(keys) {
        let analysis = analyze(code).unwrap();
        assert_eq!(
            (
                analysis.time().unwrap(),
                analysis.formula().unwrap_or_default()
            ),
            key,
            "{code}"
        );
    }
}

#[test]
fn another_seed_gives_other_questions() {
    let codes = |seed| column(&Quiz::new(seed, 10, Language::C, &CODE).unwrap(), "code");
    assert_eq!(codes(1), codes(1));
    assert!(distinct([codes(1), codes(2)].concat()) >= 18);
}

#[test]
fn the_questions_give_neither_the_answers_nor_the_seed() {
    let quiz = Quiz::new(987_654, 10, Language::Java, &CODE).unwrap();
    let sheet = written(Quiz::write_questions, &quiz);
    let (_, questions) = sheet.split_once("## Question 1").unwrap();
    assert!(
        !questions.contains('Θ') && !sheet.contains("987654"),
        "{sheet}"
    );
    assert!(written(Quiz::write_key, &quiz).contains("987654"));
}

#[rstest]
#[case::none(0, &CODE, QuizError::Length(0))]
#[case::too_many(101, &CODE, QuizError::Length(101))]
#[case::no_topic(1, &[], QuizError::TooFewQuestions(1))]
#[case::narrow_topic(100, &[Topic::Data], QuizError::TooFewQuestions(100))]
fn an_impossible_quiz_is_refused(
    #[case] count: usize,
    #[case] topics: &[Topic],
    #[case] error: QuizError,
) {
    assert_eq!(Quiz::new(0, count, Language::C, topics).err(), Some(error));
}

/// This also shows when a change gives an old seed new questions.
#[test]
fn the_sheets_read_well() {
    let sheet = |language| written(Quiz::write_text, &Quiz::new(5, 6, language, &CODE).unwrap());
    let markdown = written(
        Quiz::write_markdown,
        &Quiz::new(5, 2, Language::Java, &[Topic::Loops, Topic::Recurrences]).unwrap(),
    );
    insta::assert_snapshot!([sheet(Language::Python), sheet(Language::Rust), markdown].join("\n"));
}

const N: u64 = 13;
const ITEMS: &str = "3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9";

/// What each function returns when its own language runs it, at n = [`N`].
fn real_counts(language: Language, codes: &[String]) -> Vec<String> {
    let (mut functions, mut calls) = (String::new(), String::new());
    for (index, code) in codes.iter().enumerate() {
        let array = if language == Language::C { "a, n" } else { "a" };
        let arguments = match (code.contains("a["), code.contains("key")) {
            (false, _) => "n".into(),
            (true, false) => array.into(),
            (true, true) => format!("{array}, 7"),
        };
        functions += &code.replace(" f(", &format!(" f{index}("));
        let call = format!("f{index}({arguments})");
        calls += &match language {
            Language::C => format!("printf(\"%ld\\n\", {call});\n"),
            Language::Java => format!("System.out.println({call});\n"),
            Language::Python => format!("print({call})\n"),
            _ => format!("println!(\"{{}}\", {call});\n"),
        };
    }
    let source = match language {
        Language::C => format!(
            "#include <stdio.h>\n{functions}int main() {{ int n = {N}, a[] = {{{ITEMS}}};\n{calls}}}"
        ),
        Language::Java => format!(
            "class Run {{ {functions}public static void main(String[] words) {{ int n = {N}; int[] a = {{{ITEMS}}};\n{calls}}} }}"
        ),
        Language::Python => format!("{functions}n, a = {N}, [{ITEMS}]\n{calls}"),
        _ => format!("{functions}fn main() {{ let (n, a) = ({N}, &[{ITEMS}]);\n{calls}}}"),
    };
    printed(language, &source)
}

/// The lines that a whole program prints.
fn printed(language: Language, source: &str) -> Vec<String> {
    let (file, commands): (_, &[&str]) = match language {
        Language::C => ("run.c", &["cc -o run run.c", "./run"]),
        Language::Java => ("Run.java", &["java Run.java"]),
        Language::Python => ("run.py", &["python3 run.py"]),
        _ => ("run.rs", &["rustc run.rs", "./run"]),
    };
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(file), source).unwrap();
    let output = Command::new("sh")
        .args(["-c", &commands.join(" && ")])
        .current_dir(&folder)
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout)
        .unwrap()
        .lines()
        .map(String::from)
        .collect()
}

#[test]
#[ignore = "needs a shell, a C compiler, a JDK and Python"]
fn every_translation_runs_and_counts_as_its_key_says() {
    let codes = |language| {
        column(
            &Quiz::new(2, MAX_QUESTIONS, language, &CODE).unwrap(),
            "code",
        )
    };
    let in_c = codes(Language::C);
    let counts = real_counts(Language::C, &in_c);
    for language in [Language::Java, Language::Python, Language::Rust] {
        assert_eq!(
            real_counts(language, &codes(language)),
            counts,
            "{language:?}"
        );
    }
    let has_one_count = |code: &str| {
        code.matches("count+").count() == 1 && !code.contains("a[") && !code.contains("count +=")
    };
    let mut compared = 0;
    for (code, count) in in_c
        .iter()
        .zip(counts)
        .filter(|(code, _)| has_one_count(code))
    {
        if let Count::Exactly(proved) = analyze(code).unwrap().count_at(&N.into()) {
            assert_eq!(proved, count, "{code}");
            compared += 1;
        }
    }
    assert!(compared >= 30, "{compared}");
}

const STRUCTURES: [Topic; 4] = [
    Topic::Linked,
    Topic::Graphs,
    Topic::Backtracking,
    Topic::Space,
];

#[test]
fn the_questions_on_structures_read_well() {
    let sheet = |language| {
        written(
            Quiz::write_text,
            &Quiz::new(1, 6, language, &STRUCTURES).unwrap(),
        )
    };
    insta::assert_snapshot!([sheet(Language::C), sheet(Language::Rust)].join("\n"));
}

#[test]
fn a_question_on_space_says_so_in_every_form() {
    let quiz = Quiz::new(4, 1, Language::Python, &[Topic::Space]).unwrap();
    assert_eq!(column(&quiz, "asks"), ["space"]);
    for write in [Quiz::write_questions, Quiz::write_text, Quiz::write_html] {
        assert!(written(write, &quiz).contains("Give the extra space, and not the time."));
    }
    assert!(written(Quiz::write_key, &quiz).contains("Extra space: "));
}

/// A whole program that calls the `f` of `code`: on n = 4, on the list 2, 1, 3, on the tree of the
/// same keys, or on the graph with the edges 0 → 1, 0 → 2 and 1 → 2.
fn program(language: Language, code: &str) -> String {
    let (is_tree, is_matrix) = (code.contains("left"), code.contains("[u][v]"));
    let forms = match () {
        _ if is_tree => [
            "&(struct Node){2, &(struct Node){1}, &(struct Node){3}}",
            "new Node() {{ key = 2; left = new Node() {{ key = 1; }}; right = new Node() {{ key = 3; }}; }}",
            "N(key=2, left=N(key=1, left=None, right=None), right=N(key=3, left=None, right=None))",
            "Some(&Node { key: 2, left: Some(Box::new(Node { key: 1, left: None, right: None })), \
                right: Some(Box::new(Node { key: 3, left: None, right: None })) })",
        ],
        _ if code.contains("head") => [
            "&(struct Node){2, &(struct Node){1, &(struct Node){3}}}",
            "new Node() {{ key = 2; next = new Node() {{ key = 1; next = new Node() {{ key = 3; }}; }}; }}",
            "N(key=2, next=N(key=1, next=N(key=3, next=None)))",
            "Some(&Node { key: 2, next: Some(Box::new(Node { key: 1, \
                next: Some(Box::new(Node { key: 3, next: None })) })) })",
        ],
        _ if is_matrix => [
            "3, (int[3][3]){{0, 1, 1}, {0, 0, 1}}",
            "new int[][] {{0, 1, 1}, {0, 0, 1}, {0, 0, 0}}",
            "[[0, 1, 1], [0, 0, 1], [0, 0, 0]]",
            "&[vec![0, 1, 1], vec![0, 0, 1], vec![0, 0, 0]]",
        ],
        _ if code.contains("adj") => [
            "",
            "new int[][] {{1, 2}, {2}, {}}",
            "[[1, 2], [2], []]",
            "&[vec![1, 2], vec![2], vec![]]",
        ],
        _ => ["4"; 4],
    };
    let has_key = code.contains(" key)") || code.contains(", key: usize)");
    let call = format!(
        "f({}{})",
        forms[language as usize],
        if has_key { ", 1" } else { "" }
    );
    match language {
        Language::C => format!(
            "#include <stdio.h>\n#include <stdlib.h>\n{code}int main() {{ printf(\"%ld\\n\", {call}); }}"
        ),
        Language::Java => format!(
            "class Run {{ {code}public static void main(String[] words) {{ System.out.println({call}); }} }}"
        ),
        Language::Python => format!("from types import SimpleNamespace as N\n{code}print({call})"),
        _ => format!("{code}fn main() {{ println!(\"{{}}\", {call}); }}"),
    }
}

#[test]
#[ignore = "needs a shell, a C compiler, a JDK and Python"]
fn every_translation_of_a_structure_runs_and_counts_alike() {
    use Language::{C, Java, Python, Rust};
    let counts = |language, count, topics: &[Topic]| {
        let codes = column(&Quiz::new(2, count, language, topics).unwrap(), "code");
        Vec::from_iter(
            codes
                .iter()
                .map(|code| printed(language, &program(language, code))),
        )
    };
    let others = [Topic::Linked, Topic::Backtracking, Topic::Space];
    for (count, topics, languages) in [
        (9, &others[..], &[C, Java, Rust][..]),
        (4, &[Topic::Graphs], &[Java, Rust]),
    ] {
        let in_python = counts(Python, count, topics);
        for &language in languages {
            assert_eq!(counts(language, count, topics), in_python, "{language:?}");
        }
    }
    // A search from each vertex visits 3, 2 and 1 of them.
    assert_eq!(counts(C, 3, &[Topic::Graphs])[1..], [["3"], ["6"]]);
}
