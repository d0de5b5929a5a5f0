#[rstest]
#[case(4, 400)]
#[case(400, 4)]
#[timeout(std::time::Duration::from_secs(20))]
fn a_long_board_with_a_side_of_4_does_not_stall(#[case] m: usize, #[case] n: usize) {
    assert_eq!(check_tour(Board::new(m, n), &knights_tour(m, n)), Ok(()));
}

#[test]
fn each_hop_has_the_fewest_ways_out_and_then_is_furthest_from_the_centre() {
    let tour = knights_tour(20, 24);
    let is_hop =
        |a: Location, b: Location| a.row().abs_diff(b.row()) * a.col().abs_diff(b.col()) == 2;
    for step in 1..tour.len() {
        let unvisited = &tour[step..];
        let merit = |&square: &Location| {
            let ways_out = unvisited
                .iter()
                .filter(|&&other| is_hop(square, other))
                .count();
            let distance =
                (square.row() as f64 - 9.5).powi(2) + (square.col() as f64 - 11.5).powi(2);
            (-(ways_out as f64), distance)
        };
        for choice in unvisited
            .iter()
            .filter(|&&square| is_hop(tour[step - 1], square))
        {
            assert!(merit(choice) <= merit(&tour[step]), "step {}", step + 1);
        }
    }
}
