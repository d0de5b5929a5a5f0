use board_diagram::{Colour, Figure, Picture};
use location::Location;

#[test]
fn every_mark_lands_on_its_square() {
    let (corner, across) = (Location::new(0, 0), Location::new(1, 2));
    let mut picture = Picture::new(2, 3, "Marks");
    picture.highlight(across, Colour::RED);
    picture.line(corner, across, Colour::BLUE);
    picture.dashed_line(corner, Location::new(0, 2), Colour::RED);
    picture.piece(corner, Figure::Knight, Colour::INK);
    picture.piece(Location::new(1, 0), Figure::Queen, Colour::INK);
    picture.label(across, "12", Colour::GREEN);
    picture.caption("A caption that is too long for one line is wrapped.");
    insta::assert_snapshot!(picture);
}

#[test]
fn a_caption_is_not_wrapped_inside_a_square() {
    let mut picture = Picture::new(1, 1, "");
    picture.caption(&"to (10, 20) ".repeat(30));
    assert_eq!(picture.to_string().matches("(10, 20)").count(), 30);
}

#[test]
fn text_stays_text() {
    let text = "<b>&\u{1}";
    let mut picture = Picture::new(1, 1, text);
    picture.label(Location::new(0, 0), text, Colour::INK);
    picture.caption(text);
    let svg = picture.to_string();
    assert_eq!(svg.matches("&lt;b&gt;&amp;").count(), 3);
    assert!(!svg.contains('\u{1}'));
}

#[test]
fn a_large_board_is_scaled_to_fit_a_screen() {
    assert_eq!(Picture::new(100, 100, "").size(), (1600, 1600));
}
