use queens_engine::output::Format;
use queens_engine::tree::Tree;
use rstest::rstest;

use crate::support::{rows, written};

fn tree(n: usize, format: Format) -> String {
    written(|out| Tree::explore(n).unwrap().write(out, format))
}

#[test]
fn nodes_and_paths_match_the_table() {
    for row in rows(include_str!("data/position.tsv")) {
        let json = tree(row[0].parse().unwrap(), Format::Json);
        let json: serde_json::Value = serde_json::from_str(&json).unwrap();
        let depths = json["depths"].as_array().unwrap().iter();
        let path: Vec<_> = depths
            .filter_map(|depth| Some(depth["kept"].as_u64()?.to_string()))
            .collect();
        assert_eq!(path.join(","), row[1].trim_matches('-'));
        assert_eq!(json["nodes"].to_string(), row[2]);
    }
}

#[test]
fn a_drawn_tree_shows_every_node() {
    for row in rows(include_str!("data/position.tsv")).take(8) {
        let n = row[0].parse().unwrap();
        assert_eq!(
            tree(n, Format::Text).matches("─ (").count().to_string(),
            row[2]
        );
        assert_eq!(
            tree(n, Format::Svg).matches("<circle").count().to_string(),
            row[2]
        );
    }
}

#[rstest]
#[case::no_solution(2)]
#[case::whole(4)]
#[case::by_depth(9)]
fn a_tree_reads_well(#[case] n: usize) {
    insta::assert_snapshot!(format!("size_{n}"), tree(n, Format::Text));
}

#[test]
fn a_large_tree_is_drawn_as_a_bar_for_each_row() {
    let picture = tree(12, Format::Svg);
    assert!(picture.contains("Squares tried: 3066.") && picture.contains("row 11"));
}
