//! The search tree as text.

use std::io::{self, Write};

use super::{Node, Outcome, Tree};
use crate::attack::{Square, in_conflict};

pub(super) fn write(out: &mut dyn Write, tree: &Tree) -> io::Result<()> {
    let [title, totals, conclusion] = tree.summary();
    writeln!(out, "{title}\n")?;
    if tree.top.is_empty() {
        write_by_depth(out, tree)?;
    } else {
        writeln!(out, "empty board")?;
        write_nodes(out, &tree.top, "", &mut Vec::new())?;
    }
    writeln!(out, "\n{totals}\n{conclusion}")
}

/// Writes the squares that were tried below the queens of `path`.
fn write_nodes(
    out: &mut dyn Write,
    nodes: &[Node],
    margin: &str,
    path: &mut Vec<Square>,
) -> io::Result<()> {
    for (col, node) in nodes.iter().enumerate() {
        let square = (path.len(), col);
        let attacker = path
            .iter()
            .find(|&&queen| in_conflict(queens::Piece::Queen, queen, square));
        let outcome = match (node.outcome, attacker) {
            (Outcome::Kept, _) => "<== kept".into(),
            (Outcome::Attacked, Some(queen)) => format!("attacked by {queen:?}"),
            _ => "safe, but a dead end".into(),
        };
        let (branch, below) = match col + 1 == nodes.len() {
            true => ("└─", "   "),
            false => ("├─", "│  "),
        };
        writeln!(out, "{margin}{branch} {square:?} {outcome}")?;
        path.push(square);
        write_nodes(out, &node.children, &format!("{margin}{below}"), path)?;
        path.pop();
    }
    Ok(())
}

fn write_by_depth(out: &mut dyn Write, tree: &Tree) -> io::Result<()> {
    writeln!(out, "row      tried   attacked  dead ends  kept")?;
    for (row, level) in tree.levels.iter().enumerate() {
        let (tried, attacked, dead_ends) = (level.tried, level.attacked, level.dead_ends);
        let kept = level
            .kept
            .map_or(String::new(), |col| format!("{:?}", (row, col)));
        writeln!(
            out,
            "{row:>3} {tried:>10} {attacked:>10} {dead_ends:>10}  {kept}"
        )?;
    }
    Ok(())
}
