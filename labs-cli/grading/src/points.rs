//! Points as every file shows them.

/// Rounds to hundredths.
pub(crate) fn rounded(points: f64) -> f64 {
    // Adding zero turns the −0 of an empty sum into 0.
    (points * 100.0).round() / 100.0 + 0.0
}
