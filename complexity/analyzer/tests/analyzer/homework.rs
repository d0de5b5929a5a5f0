//! The homework's three fragments, laid out as its sheet has them, against the lab's own answers.

use complexity::{Growth, harmonic_loop, max_loop, min_loop};
use complexity_analyzer::Analysis;
use rstest::rstest;

use crate::support::{analysis, class, count, written};

pub const FIRST: &str = "\
1.       for(int i = 0; i < n; i++)
             for(int j = 0; j < min(i, 10); j++)
                cout << i*j << endl;
   
";
pub const THIRD: &str = "\
3.       for(int i = 0; i < n; i++)
             for(int j = 0; j < n; j = j + i)
                cout << i*j << endl;
";

#[rstest]
#[case::min_loop(FIRST.into(), min_loop::count, min_loop::growth())]
#[case::max_loop(FIRST.replace("min", "max"), max_loop::count, max_loop::growth())]
#[case::harmonic_loop(THIRD.replace("i = 0", "i = 1"), harmonic_loop::count, harmonic_loop::growth())]
fn the_analyzer_agrees_with_the_lab(
    #[case] text: String,
    #[case] lab_count: fn(u64) -> u128,
    #[case] growth: Growth,
) {
    let analysis = analysis(&text);
    assert_eq!(
        format!("Θ({})", class(&analysis).replace("^2", "²")),
        growth.to_string()
    );
    for n in (0..200).chain([1_000_000, 1_000_000_000_000]) {
        assert_eq!(
            count(&analysis, &n.to_string()),
            lab_count(n).to_string(),
            "at n = {n}"
        );
    }
}

#[test]
fn fragment_3_never_ends_and_its_repair_is_kept_apart() {
    assert_eq!(harmonic_loop::growth_as_printed(), Growth::NeverEnds);
    let json = written(
        Analysis::write_json,
        &analysis(THIRD),
        &[0, 1, 1_000_000_000_000],
    );
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(json["verdict"], "diverges");
    assert_eq!(
        json["counts"],
        serde_json::json!({"0": "0", "1": "inf", "1000000000000": "inf"})
    );
    assert_eq!(
        (&json["diverges"]["for"], &json["diverges"]["line"]),
        (&"n ≥ 1".into(), &2.into())
    );
    assert_eq!(json["repair"]["counts"]["1000000000000"], "28785452448916");
}
