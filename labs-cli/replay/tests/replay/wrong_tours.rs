//! Each wrong search gets the finding that fits it.

use rstest::rstest;
use search_replay::{Conclusion, Ending};

use crate::student::{Bug, Order, PLAIN, Pruning, Shape, Style};
use crate::{json, replay, written};

#[rstest]
#[case(Bug::NoUnmarking, "had been on the path earlier")]
#[case(Bug::NoUnmarkingOfDeadEnds, "had been on the path earlier")]
#[case(
    Bug::DropsTheLastNeighbor,
    "the last neighbor of a square is never tried"
)]
#[case(
    Bug::DropsTheFirstNeighbor,
    "the first neighbor of a square is never tried"
)]
#[case(Bug::DropsTheLastChoice, "the last")]
#[case(Bug::LacksAHop, "2 down and 1 left")]
#[case(Bug::HasAStraightHop, "not a knight's hop")]
#[case(Bug::NoPopping, "not a knight's hop|twice")]
#[case(Bug::StartIsNotMarked, "twice")]
#[case(Bug::NoMarking, "twice")]
#[case(Bug::DoneOneShort, "one square")]
#[case(Bug::NeverTakesTheLastSquare, "one square")]
#[case(Bug::IgnoresSuccess, "had a whole tour")]
#[case(Bug::Greedy, "first dead end")]
#[case(Bug::PrunesTooMuch, "a tour can be completed from there")]
fn in_any_style(#[case] bug: Bug, #[case] expected: &str) {
    let (mut misjudged, mut found) = (Vec::new(), 0);
    for order in [
        Order::Numbered,
        Order::Clockwise,
        Order::FewestWaysOut,
        Order::Shuffled,
    ] {
        for shape in [
            Shape::Recursive,
            Shape::AlsoWatchesAfterPopping,
            Shape::Stack,
        ] {
            if shape == Shape::Stack
                && [
                    Bug::NoPopping,
                    Bug::IgnoresSuccess,
                    Bug::NoUnmarkingOfDeadEnds,
                ]
                .contains(&bug)
            {
                continue;
            }
            for board in [(3, 7), (8, 3), (4, 5), (5, 5)] {
                let style = Style {
                    order,
                    shape,
                    bug,
                    ..PLAIN
                };
                let replay = style.replay(board, 1, 50_000);
                // A wrong search may be lucky, or be stopped before its fault has shown.
                let is_excused = replay.conclusion() != Conclusion::Wrong
                    && (json(&replay)["outcome"] == "It returned a tour."
                        || json(&replay)["finished"] == false);
                if expected.split('|').any(|it| replay.verdict().contains(it)) {
                    found += 1;
                } else if !is_excused {
                    misjudged.push(format!("{style:?} {board:?}: {}", replay.verdict()));
                }
            }
        }
    }
    assert!(
        misjudged.is_empty() && found >= 16,
        "{found}\n{}",
        misjudged.join("\n")
    );
}

#[rstest]
fn sound_pruning_does_not_hide_the_fault(
    #[values(Pruning::BeforeTheHop, Pruning::AfterTheHop, Pruning::Mirrors)] pruning: Pruning,
    #[values((Bug::NoUnmarking, "on the path earlier"), (Bug::DropsTheLastNeighbor, "last neighbor"))]
    fault: (Bug, &str),
) {
    let replay = Style {
        pruning,
        bug: fault.0,
        ..PLAIN
    }
    .replay((5, 5), 0, 200_000);
    assert!(replay.verdict().contains(fault.1), "{}", replay.verdict());
}

#[rstest]
#[case(Bug::DropsTheLastNeighbor, (8, 8), "the last neighbor")]
#[case(Bug::DropsTheLastChoice, (10, 10), "the last")]
#[case(Bug::NeverTakesTheLastSquare, (3, 10), "one square")]
#[case(Bug::RestartsTheSameWay, (5, 5), "began to repeat itself")]
#[case(Bug::StartsInTheCorner, (8, 8), "must start on (1, 1)")]
fn one_that_does_not_end_still_has_a_finding(
    #[case] bug: Bug,
    #[case] board: (usize, usize),
    #[case] expected: &str,
) {
    let replay = Style { bug, ..PLAIN }.replay(board, 0, 50_000);
    assert!(replay.verdict().contains(expected), "{}", replay.verdict());
}

#[rstest]
#[case(
    Bug::NeverTakesTheLastSquare,
    "only takes paths that it has taken before"
)]
#[case(Bug::DropsTheLastNeighbor, "only takes paths|last neighbor")]
fn random_restarts_that_find_nothing_new_go_round_in_circles(
    #[case] bug: Bug,
    #[case] expected: &str,
) {
    let shape = Shape::RandomWalks;
    let replay = Style {
        shape,
        bug,
        ..PLAIN
    }
    .replay((3, 4), 0, 200_000);
    let verdict = replay.verdict();
    assert!(
        expected.split('|').any(|it| verdict.contains(it)),
        "{verdict}"
    );
}

#[test]
fn the_findings_read_well() {
    let mut text = String::new();
    for bug in [
        Bug::NoUnmarking,
        Bug::DropsTheLastNeighbor,
        Bug::NoPopping,
        Bug::DoneOneShort,
    ] {
        let replay = Style { bug, ..PLAIN }.replay((3, 4), 0, usize::MAX);
        text += &format!("==== {bug:?}\n{}", written(|out| replay.write_text(out)));
    }
    insta::assert_snapshot!(text);
}

#[rstest]
#[case("", Ending::Crashed("panicked".into()), "Before its first step, the search panicked.")]
#[case("0 0 0\n1 1 2\n2 2", Ending::Crashed("overflowed".into()), "At step 2, the search overflowed.")]
#[case(
    "0 0 0\n1 1 2\n",
    Ending::Stuck,
    "At step 2, the search stopped moving"
)]
#[case(
    "0 0 0\n1 1 2\n",
    Ending::Finished,
    "At step 2, the search ended the program."
)]
#[case("0 0 0\n1 2 1\n2 4 99\n", Ending::Crashed("panicked".into()), "At step 3, the search stepped onto (4, 99), which is off")]
#[case(
    "answer\n",
    Ending::Finished,
    "Before its first step, the search gave up"
)]
#[case(
    "0 0 0\n1 1 2\nanswer 0 0 1 2\n",
    Ending::Finished,
    "At step 2, the search stopped without trying a free neighbor"
)]
#[case(
    "0 0 0\n1 1 2\nanswer 1 2 0 0\n",
    Ending::Finished,
    "At step 2, the search returned a list that starts on (1, 2)"
)]
#[case(&format!("0 0 0\n{}cut\n", "1\n".repeat(2000)), Ending::Finished, "At step 1, the search began to repeat itself")]
fn a_bad_ending_is_a_finding(#[case] lines: &str, #[case] ending: Ending, #[case] expected: &str) {
    let replay = replay(
        "tour",
        "3x4",
        &format!("format 1\nstart 0 0\n{lines}"),
        ending,
    );
    assert!(
        replay.verdict().starts_with(expected),
        "{}",
        replay.verdict()
    );
}

#[test]
fn the_page_of_the_longest_search_of_the_largest_board_is_small() {
    // The deepest path that can be recorded, and then a great many steps at that depth.
    let mut record = String::from("format 1\nstart 1 1\n");
    for kept in (0..20_000).chain(vec![19_999; 300_000]).enumerate() {
        record += &format!("{} 99 {}\n", kept.1, 90 + kept.0 % 10);
    }
    let ending = Ending::Crashed("panicked with </script><b>".into());
    let page = written(|out| replay("tour", "100", &record, ending).write_html(out));
    assert!(page.len() < 2_000_000, "{}", page.len());
    assert_eq!(page.matches("</script>").count(), 2);
}
