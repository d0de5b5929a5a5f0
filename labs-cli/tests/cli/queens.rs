use crate::support::{labs, transcript};

#[test]
fn answers_read_well() {
    insta::assert_snapshot!(transcript(&[
        "queens solve",
        "queens solve 4 --all --format list",
        "queens solve 4 --all --format json",
        "queens solve 3 --format json",
        "queens solve 3 --piece knight",
        "queens odometer 5",
        "queens odometer 4 --plain --piece knight --format json",
        "queens odometer --from 0,10,25,63,3,4,5,6 --steps 1",
        "queens odometer --from 0,10,25,3,4,5,6,7 --steps 2 --format json",
        "queens odometer --from 63,63,0,0,0,0,0,0 --steps 1 --format json",
    ]));
}

#[test]
fn bad_input_gets_one_clear_message() {
    insta::assert_snapshot!(transcript(&[
        "queens solve 0",
        "queens solve -3",
        "queens solve 4x5",
        "queens solve 1000 --method position",
        "queens solve --piece knight --method marking",
        "queens odometer 12",
        "queens odometer 8 --from 1,2,3",
        "queens odometer --from 0,1,9",
        "queens odometer --from a1",
    ]));
}

#[test]
fn the_seed_decides_where_marking_starts() {
    let board = |seed| labs(&format!("queens solve --method marking --seed {seed}")).stdout;
    assert_eq!(board(1), board(1));
    assert_ne!(board(1), board(2));
}

#[test]
fn runs_that_cannot_finish_end_with_no_answer() {
    let plain = labs("queens odometer 8 --plain");
    assert_eq!(plain.code, 3);
    assert!(plain.stderr.contains("would take about"), "{plain}");
    let search = labs("queens solve 60 --method position --time-limit 50ms --format json");
    assert_eq!((search.code, &*search.stdout), (3, ""));
}
