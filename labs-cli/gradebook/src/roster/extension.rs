//! More time for one student.

use jiff::SignedDuration;

use crate::moment::Moment;
use crate::sheet::number;

const HOURS_IN_A_DAY: f64 = 24.0;

/// A larger number is a date that a spreadsheet turned into one, or a typing mistake.
const MOST_DAYS: f64 = 366.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Extension {
    By(SignedDuration),
    Until(Moment),
}

impl Extension {
    /// Reads a number of days, such as `2` or `2 days`; of hours, such as `36 h`; or a time.
    pub(super) fn parse(text: &str) -> Option<Extension> {
        let amount = text.trim_end_matches(char::is_alphabetic);
        let Some(count) = number(amount) else {
            return Moment::parse(text).map(Extension::Until);
        };
        let hours = match &*text[amount.len()..].to_lowercase() {
            "" | "d" | "day" | "days" => count * HOURS_IN_A_DAY,
            "h" | "hour" | "hours" => count,
            _ => return None,
        };
        let is_sane = (0.0..=MOST_DAYS * HOURS_IN_A_DAY).contains(&hours);
        is_sane.then(|| Extension::By(SignedDuration::from_hours(1).mul_f64(hours)))
    }
}
