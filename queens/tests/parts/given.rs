//! Tests of the given drawing. They carry no points, and pass as handed out.

use queens::{Piece, framed_board};

#[test]
fn the_frame_labels_each_piece_with_its_number() {
    insta::assert_snapshot!(framed_board(&[0, 10, 25, 63, 3, 4, 5, 6], 8, Piece::Queen), @r"
        +-----------------+
    63 >| . . . . . . . Q |
        | . . . . . . . . |
        | . . . . . . . . |
        | . . . . . . . . |
    25 >| . Q . . . . . . |
        | . . . . . . . . |
    10 >| . . Q . . . . . |
        | Q . . Q Q Q Q . |
        +-----------------+
          ^     ^ ^ ^ ^
          0     3 4 5 6
    ");
}

#[test]
fn pieces_in_one_row_share_a_label() {
    insta::assert_snapshot!(framed_board(&[5, 3, 8], 3, Piece::Knight), @r"
         +-------+
      8 >| . . N |
    3,5 >| N . N |
         | . . . |
         +-------+
    ");
}
