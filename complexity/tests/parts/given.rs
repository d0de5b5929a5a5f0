//! Tests of the given loops. They carry no points, and pass as handed out.

use complexity::{fragment_1, fragment_2, fragment_3, fragment_3_from_one};

#[test]
fn the_fragments_count_their_steps_and_always_stop() {
    let mut table = String::new();
    for n in [0, 1, 2, 7, u64::MAX] {
        let runs = [fragment_1, fragment_2, fragment_3, fragment_3_from_one].map(|run| run(n));
        table += &format!("n = {n}: {runs:?}\n");
    }
    insta::assert_snapshot!(table, @r"
    n = 0: [Some(0), Some(0), Some(0), Some(0)]
    n = 1: [Some(0), Some(10), None, Some(0)]
    n = 2: [Some(1), Some(20), None, Some(2)]
    n = 7: [Some(21), Some(70), None, Some(20)]
    n = 18446744073709551615: [None, None, None, None]
    ");
}
