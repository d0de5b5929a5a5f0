//! The JSON that `solve`, `check` and `odometer --steps` write.

use board_diagram::{Entry, Written};
use serde::Deserialize;

use super::{Board, Hints, Numbering, ReadError, listed, numbers};

#[derive(Deserialize)]
struct Document {
    size: Option<usize>,
    queens: Option<Vec<(i64, i64)>>,
    #[serde(default)]
    solutions: Vec<Vec<(i64, i64)>>,
    #[serde(default)]
    steps: Vec<Vec<i64>>,
}

pub(super) fn read(text: &str, hints: &Hints) -> Result<Vec<Board>, ReadError> {
    // An object starts with a quoted key. A comment or a code fence around it is passed over.
    let Some(start) = text
        .find('{')
        .filter(|_| text.contains("\":") || text.contains("\" :"))
    else {
        return Ok(Vec::new());
    };
    let text = text[start..].split("```").next().unwrap_or_default();
    let mut boards = Vec::new();
    for document in serde_json::Deserializer::from_str(text).into_iter::<Document>() {
        let document = document.map_err(|error| ReadError::Json(error.to_string()))?;
        let mut hints = hints.clone();
        hints.numbering = hints.numbering.or(Some(Numbering::FromZero));
        if let Some(size) = document.size {
            hints.size = Some(hints.side(1, size, size)?);
        }
        for pairs in document.queens.iter().chain(&document.solutions) {
            let entry = |&(row, col)| Entry {
                line: 1,
                square: Written::Pair(row, col),
            };
            boards.push(listed::board(
                &Vec::from_iter(pairs.iter().map(entry)),
                &hints,
            )?);
        }
        for squares in &document.steps {
            boards.push(numbers::odometer_board(1, squares, &hints)?);
        }
    }
    match boards.is_empty() {
        true => Err(ReadError::Json(
            "nothing is under `queens`, `solutions` or `steps`".into(),
        )),
        false => Ok(boards),
    }
}
