//! A model-labelled class: solutions that were each written afresh, and disguised copies of them.

mod disguise;
mod touch_up;

use code_similarity::{Comparison, Kind, Submission, Task, compare};
use disguise::disguise;
use fastrand::Rng;
use rstest::rstest;
use touch_up::touch_up;

const STARTER: &str = "pub fn knights_tour(m: usize, n: usize) -> Vec<Location> { todo!() }
pub fn advance(squares: &mut [usize], n: usize) -> bool { todo!() }
pub fn skip_ahead(squares: &mut [usize], n: usize, piece: Piece) -> bool { todo!() }";

const TOURS: &str = include_str!("tours.txt");
const ODOMETERS: &str = include_str!("odometers.txt");

fn solutions(file: &str) -> Vec<String> {
    let entries = file.split("==== ").skip(1);
    entries
        .map(|entry| entry.split_once('\n').unwrap().1.into())
        .collect()
}

/// A class in which each student's id is their place.
fn class_of(texts: &[String]) -> Vec<Submission> {
    let submission = |(place, text): (usize, &String)| {
        let mut submission = Submission::new(&place.to_string());
        submission.texts.insert("task".into(), vec![text.clone()]);
        submission
    };
    texts.iter().enumerate().map(submission).collect()
}

fn compared(kind: Kind, starter: &str, class: &[Submission]) -> Comparison {
    let (name, starter) = ("task".into(), vec![starter.into()]);
    compare(
        &[Task {
            name,
            kind,
            starter,
        }],
        class,
    )
}

fn places(comparison: &Comparison) -> Vec<(usize, usize)> {
    let pairs = comparison.pairs().iter();
    let mut places = Vec::from_iter(pairs.map(|it| (it.a.parse().unwrap(), it.b.parse().unwrap())));
    places.sort_unstable();
    places
}

fn pairs(texts: &[String]) -> Vec<(usize, usize)> {
    places(&compared(Kind::Code, STARTER, &class_of(texts)))
}

#[rstest]
fn every_disguised_copy_is_found_and_no_honest_pair(#[values(TOURS, ODOMETERS)] file: &str) {
    let (honest, mut random) = (solutions(file), Rng::with_seed(4));
    for round in 0..10 {
        // A few students are copied in each round, so that copies are not much of the class.
        let copied = Vec::from_iter((round % 2..honest.len()).step_by(2));
        let copies = copied
            .iter()
            .map(|&source| disguise(&honest[source], &mut random));
        let class = Vec::from_iter(honest.iter().cloned().chain(copies));
        let expected = Vec::from_iter(copied.into_iter().zip(honest.len()..));
        assert_eq!(pairs(&class), expected, "round {round}");
    }
}

/// The score of the pair `(a, b)`, if it is listed.
fn score(texts: &[String], a: usize, b: usize) -> Option<f64> {
    let comparison = compared(Kind::Code, STARTER, &class_of(texts));
    let mut pairs = comparison.pairs().iter();
    let pair = pairs.find(|it| it.a == a.to_string() && it.b == b.to_string());
    pair.map(|it| it.score)
}

/// One line in ten is edited. A copy may be disguised as well, and then keeps no name.
#[rstest]
fn lightly_edited_copies_are_found_and_no_honest_pair(#[values(false, true)] is_disguised: bool) {
    let (mut random, mut copies, mut found) = (Rng::with_seed(7), 0, 0);
    for (honest, round) in [TOURS, ODOMETERS]
        .into_iter()
        .flat_map(|it| (0..10).map(move |round| (solutions(it), round)))
    {
        let copied = Vec::from_iter((round % 2..honest.len()).step_by(2));
        let mut class = honest.clone();
        for source in copied.iter().map(|&at| &honest[at]) {
            let copy = touch_up(source, source.lines().count().div_ceil(10), &mut random);
            class.push(if is_disguised {
                disguise(&copy, &mut random)
            } else {
                copy
            });
        }
        let (expected, listed) = (
            Vec::from_iter(copied.into_iter().zip(honest.len()..)),
            pairs(&class),
        );
        assert!(listed.iter().all(|it| expected.contains(it)), "{listed:?}");
        (copies, found) = (copies + expected.len(), found + listed.len());
    }
    assert!(100 * found >= 95 * copies, "{found} of {copies}");
}

#[test]
fn the_score_falls_in_proportion_to_what_was_changed() {
    let mut random = Rng::with_seed(8);
    for percent in [5, 10, 15] {
        let (mut changed, mut lost) = (0.0, 0.0);
        for tour in solutions(TOURS) {
            let count = tour.lines().count();
            let copy = touch_up(&tour, (count * percent).div_ceil(100), &mut random);
            changed += tour
                .lines()
                .zip(copy.lines())
                .filter(|(a, b)| a != b)
                .count() as f64
                / count as f64;
            lost += 1.0 - score(&[tour, copy], 0, 1).unwrap_or(0.0);
        }
        // A third of the lines are braces, which count for nothing.
        assert!(
            changed / 2.0 < lost && lost < changed * 1.5,
            "{changed} changed, {lost} lost"
        );
    }
}

#[test]
fn shared_comments_are_evidence_unless_they_were_given() {
    let comments = "// Warnsdorf says: allways take the square with least exits,\n\
                    // and backtrack when we paint ourselfs into a corner.\n";
    let tours = solutions(TOURS);
    let copy = touch_up(&tours[4], 14, &mut Rng::with_seed(9));
    let copy = disguise(&copy, &mut Rng::with_seed(9));
    assert_eq!(pairs(&[tours[4].clone(), copy.clone()]), []);

    let class = class_of(&[&tours[4], &copy].map(|code| format!("{comments}{code}")));
    let comparison = compared(Kind::Code, STARTER, &class);
    assert_eq!(places(&comparison), [(0, 1)]);
    assert!(
        comparison
            .to_html()
            .contains("// <mark>Warnsdorf says: allways take")
    );
    let starter = format!("{comments}{STARTER}");
    assert_eq!(places(&compared(Kind::Code, &starter, &class)), []);
}

/// Students who follow one hint may each put its gist into a comment.
#[rstest]
fn a_short_comment_in_common_lists_no_honest_pair(#[values(TOURS, ODOMETERS)] file: &str) {
    let commented = |code| format!("// Try each neighbor that is not visited.\n{code}");
    let honest = Vec::from_iter(solutions(file).into_iter().map(commented));
    for (at, a) in honest.iter().enumerate() {
        for b in &honest[..at] {
            assert_eq!(pairs(&[a.clone(), b.clone()]), [], "{a}\n{b}");
        }
    }
}

/// With nobody else to show what is common, the bar alone must keep them apart.
#[rstest]
fn no_two_honest_students_are_listed_in_a_class_of_two(#[values(TOURS, ODOMETERS)] file: &str) {
    let honest = solutions(file);
    for (at, a) in honest.iter().enumerate() {
        for b in &honest[..at] {
            assert_eq!(pairs(&[a.clone(), b.clone()]), [], "{a}\n{b}");
        }
    }
}

#[test]
fn a_ring_is_found_but_not_what_much_of_the_class_wrote() {
    let (mut class, mut random) = (solutions(TOURS), Rng::with_seed(5));
    class.extend([(); 3].map(|()| disguise(&class[4], &mut random)));
    assert_eq!(
        pairs(&class),
        [(4, 12), (4, 13), (4, 14), (12, 13), (12, 14), (13, 14)]
    );
    class.extend([(); 6].map(|()| disguise(&class[4], &mut random)));
    let comparison = compared(Kind::Code, STARTER, &class_of(&class));
    assert_eq!(places(&comparison), []);
    assert!(comparison.notes()[0].contains("contain little besides what many others wrote"));
}

#[test]
fn the_starter_and_partners_are_no_evidence() {
    let tour = solutions(TOURS).remove(6);
    let mut class = class_of(&[tour.clone(), tour.clone()]);
    assert_eq!(places(&compared(Kind::Code, STARTER, &class)), [(0, 1)]);
    assert_eq!(places(&compared(Kind::Code, &tour, &class)), []);
    let both = ["ann", "bo"].map(String::from);
    (class[0].senders, class[1].senders) = (both[..1].into(), both[1..].into());
    class[1].partners = both.to_vec();
    // Ann has not named Bo, whether or not she has named somebody else.
    assert_eq!(places(&compared(Kind::Code, STARTER, &class)), [(0, 1)]);
    class[0].partners = vec!["ann".into(), "cy".into()];
    assert_eq!(places(&compared(Kind::Code, STARTER, &class)), [(0, 1)]);
    class[0].partners = both.to_vec();
    assert_eq!(places(&compared(Kind::Code, STARTER, &class)), []);
}

#[test]
fn a_short_check_is_no_evidence_even_when_identical_or_padded() {
    let check = "pub fn upper_left(row: usize, board: &Chessboard) -> bool {
        let n = board.size();
        let Some(col) = (0..n).find(|&col| board[row][col]) else { return false };
        if row + col >= n - 1 { return false; }
        for step in 1..=row { if col + step < n && board[row - step][col + step] { return true; } }
        false
    }";
    let padded = disguise(check, &mut Rng::with_seed(6));
    assert_eq!(pairs(&[check.into(), check.into(), padded]), []);
}

#[test]
fn a_written_answer_is_found_through_light_rewording() {
    let table =
        "\n| n | seconds |\n| 5 | 0.002 |\n| 6 | 0.19 |\n 23 42 25 70 21 72\n 26 1 22 73 40 69";
    let answers = [
        "One way to speed up the search is to try first the neighbor that has the fewest unvisited neighbors, because such squares are easily cut off later. Another is to give up as soon as any empty square can no longer be reached, since nothing below that point of the search can succeed.",
        "One way to speed up the search is Warnsdorff's rule, which always moves to the square with the fewest onward moves. We could also use the symmetry of the board and skip mirror images of paths that already failed, or run several starts in parallel on different cores.",
        "I would sort the neighbors by how many unvisited neighbors they have and try the smallest first. A second idea is divide and conquer: solve small boards once, and join their tours at the corners to cover a large board without any further backtracking.",
        "A way to speed up the search is to try FIRST the neighbor that has the fewest unvisited neighbors, as such squares are easily cut off later on.\nAnother is to stop as soon as any empty square can no longer be reached, since nothing below that point of the search will succeed.",
        "Use Warnsdorff's rule, and prune dead ends.",
        "Use Warnsdorff's rule, and prune dead ends.",
    ];
    let class = class_of(&answers.map(|answer| format!("{answer}{table}")));
    assert_eq!(places(&compared(Kind::Prose, "", &class)), [(0, 3)]);
}

#[test]
fn code_that_does_not_parse_is_named_and_compared_as_words() {
    let broken = solutions(TOURS)[6].replace("let degree", "let let");
    let hostile = [
        "(".repeat(90_000),
        format!("fn f() {{ {}1 }}", "1+".repeat(40_000)),
        format!("fn f() {{ {}1 }}", "!".repeat(90_000)),
    ];
    let class = class_of(&[&[broken.clone(), broken], &hostile[..]].concat());
    let comparison = compared(Kind::Code, STARTER, &class);
    assert_eq!(places(&comparison), [(0, 1)]);
    assert!(comparison.notes()[0].contains("cannot be parsed"));
}

#[test]
fn the_page_shades_matching_lines_and_keeps_text_as_text() {
    let tour = solutions(TOURS).remove(4);
    let copy = tour.replace(
        "let first",
        "// </pre><script>\n    let unused = 7;\n    let first",
    );
    let mut class = class_of(&[tour, copy]);
    class[0].id = "<b>Ann".into();
    let comparison = compared(Kind::Code, STARTER, &class);
    let page = comparison.to_html();
    assert!(!page.contains("<script") && !page.contains("<b>"), "{page}");
    assert!(
        page.contains(r#"<span class="" data-line="4">    let unused = 7;"#),
        "{page}"
    );
    assert!(
        page.contains(r#"<span class="same" data-line="16">            stack.pop();"#),
        "{page}"
    );
    insta::assert_snapshot!(comparison, @r"
    1 pair to review, among 2 submissions.
      <b>Ann and 1: task 100%
    Similarity is evidence for a person to judge, not proof. Two students may have had the same tutor, book or assistant, and it does not show who wrote first.
    ");
}
