//! `labs similar`, on folders as an instructor has them.

use serde_json::json;

use crate::class::Class;

const TOURS: &str = include_str!("../../similarity/tests/class/tours.txt");

#[test]
fn copies_of_code_and_of_answers_are_listed_and_short_parts_are_not() {
    let (class, tours) = (Class::new(), Vec::from_iter(TOURS.split("====").skip(1)));
    let check = include_str!("../../../queens/src/lower_left.rs");
    let copy = tours[7].replace("visited", "been").replace("helper", "go");
    for (student, tour) in [
        ("ann", tours[7]),
        ("bob", tours[0]),
        ("cy", &copy),
        ("di", tours[4]),
    ] {
        class.hand_in(student, "knights_tour", format!("//{tour}"));
    }
    for student in ["ann", "bob"] {
        class.hand_in(student, "lower_left", check);
    }
    let answers = "## Ways to go faster\n\nMy first thought was to visit the corners early, since \
        a knight has only two ways into each of them, and my second was to stop the moment that \
        some empty square has no empty neighbor left at all.\n";
    for student in ["bob", "di"] {
        class.put(&format!("in/{student}/ANSWERS.md"), answers);
    }
    let run = class.labs("similar in --format json");
    let pairs = json!([
        {"a": "ann", "b": "cy", "score": 1.0, "tasks": ["knights_tour"]},
        {"a": "bob", "b": "di", "score": 1.0, "tasks": ["going_faster"]},
    ]);
    assert_eq!(
        (run.code, run.json()),
        (0, json!({ "pairs": pairs })),
        "{run}"
    );
    let queens = class.labs("similar in --only queens");
    assert_eq!(queens.stdout, "No pairs to review, among 4 submissions.\n");
    assert_eq!(class.labs("similar in -o pairs.html").code, 0);
    assert!(class.read("pairs.html").contains("been[loc.row()]"));
}
