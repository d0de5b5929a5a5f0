//! Tells a board from what is drawn around it: the labels of its columns, and its rules.

use std::collections::HashSet;

use super::table::{Field, Kind, Line, Table};

/// Numbers that count along are labels beside a drawing, or beside a tour that has them too.
pub(super) fn drop_column_labels<T>(lines: &mut [Line], table: &Table<T>) {
    let is_drawn = |line: &&Line| {
        line.is_row() && !line.counts() && table.is_drawn(std::slice::from_ref(line))
    };
    let has_drawing = match table.marks.is_numbered {
        true => table.repeats_a_step,
        false => lines.iter().filter(is_drawn).count() >= 2,
    };
    let has_marks = lines
        .iter()
        .any(|line| line.is_row() && line.filled().any(|f| f.number().is_none()) && !line.counts());
    for at in (0..lines.len()).filter(|_| has_drawing) {
        // A program prints a list as `0, 1, 2`, and labels so only on top of rows like that.
        let has_commas = |line: &Line| line.text.contains(", ");
        let is_like =
            |below: &Line| has_commas(below) && (below.kind == Kind::Rule || is_drawn(&below));
        let is_list =
            has_marks && has_commas(&lines[at]) && !lines.get(at + 1).is_some_and(is_like);
        let line = &mut lines[at];
        if line.is_row() && (has_marks || line.filled().count() > 2) && !is_list && line.counts() {
            line.kind = Kind::Labels;
        }
    }
}

/// Drops the rules. A line of one mark is a row instead if it could be one of the others: it is as
/// wide as they are, they have no labels that it lacks, and they use the mark if rules do too.
/// With no others, such lines are an empty board if they make a square.
pub(super) fn settle_rules<T>(lines: &mut Vec<Line>, table: &Table<T>) {
    drop_markdown_rules(lines, table);
    let rules = lines.iter().filter(|line| line.kind == Kind::Rule).count();
    let rows = lines.iter().filter(|line| line.is_row() && rules > 0);
    let widths: HashSet<usize> = rows.clone().map(|row| row.fields.len()).collect();
    let fields = rows.clone().flat_map(|row| row.fields.iter().copied());
    let marks: HashSet<Field> = fields.filter(|field| field.number().is_none()).collect();
    let strokes: HashSet<_> = marks.into_iter().filter_map(|f| table.stroke(f)).collect();
    let are_labelled = table.has_labels(rows, <[_]>::first);
    lines.retain_mut(|line| {
        let (Kind::Rule, Some(&mark)) = (line.kind, line.fields.first()) else {
            return line.kind != Kind::Rule;
        };
        // Only between bars are rules drawn in pieces such as `--`.
        let stroke = table.stroke(mark);
        let stroke = stroke.filter(|&(_, length)| length == 1 || line.text.contains('|'));
        let width = line.fields.len();
        let fits = match widths.is_empty() {
            true => width == rules && width > 1,
            false => widths.contains(&width) && stroke.is_none_or(|s| strokes.contains(&s)),
        };
        line.kind = Kind::Row;
        fits && !are_labelled && table.is_cell(mark) && line.fields.iter().all(|&f| f == mark)
    });
}

/// In a table with bars, dashes under the labels of the columns are a rule, even if a dash also
/// marks an empty square. That is so unless the board is then a row short of a square.
fn drop_markdown_rules<T>(lines: &mut Vec<Line>, table: &Table<T>) {
    let is_ruled = |line: &Line| {
        let is_dashes = |&field: &Field| matches!(table.stroke(field), Some(('-', _)));
        line.kind == Kind::Rule && line.text.contains('|') && line.fields.iter().all(is_dashes)
    };
    let is_rule = |at: usize| {
        let (above, line) = (lines.get(at.checked_sub(1)?)?, &lines[at]);
        let is_in_table = |line: &&Line| line.is_row() || line.kind == Kind::Rule;
        let height = || lines[at..].iter().take_while(is_in_table).count();
        let is_headed = above.kind == Kind::Labels && above.text.contains('|');
        Some(is_headed && is_ruled(line) && height() != line.fields.len())
    };
    let mut are_rules = Vec::from_iter((0..lines.len()).map(is_rule)).into_iter();
    lines.retain(|_| are_rules.next().flatten() != Some(true));
}
