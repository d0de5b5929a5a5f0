use crate::support::labs;

#[test]
fn fragment_3_gets_both_answers() {
    let answers = labs("complexity answers --format json").json();
    let (as_printed, repaired) = (&answers["fragments"][2], &answers["fragments"][3]);
    assert_eq!(as_printed["verdict"], "diverges");
    assert_eq!(as_printed["counts"]["1"], "inf");
    assert_eq!(repaired["theta"], "n log n");
    assert_eq!(repaired["counts"]["1000"], "8052");
}
