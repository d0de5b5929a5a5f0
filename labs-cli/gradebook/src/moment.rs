//! A date and time, as a course system or an instructor writes it.

use std::fmt;

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;
use labs_files::text::plain_words;
use serde::{Deserialize, Serialize};

/// In English, German, French and Spanish, without their accents.
const MONTHS: [[&str; 4]; 12] = [
    ["january", "januar", "janvier", "enero"],
    ["february", "februar", "fevrier", "febrero"],
    ["march", "marz", "mars", "marzo"],
    ["april", "april", "avril", "abril"],
    ["may", "mai", "mai", "mayo"],
    ["june", "juni", "juin", "junio"],
    ["july", "juli", "juillet", "julio"],
    ["august", "august", "aout", "agosto"],
    ["september", "september", "septembre", "septiembre"],
    ["october", "oktober", "octobre", "octubre"],
    ["november", "november", "novembre", "noviembre"],
    ["december", "dezember", "decembre", "diciembre"],
];
const SHORTEST_MONTH: usize = 3;
const LAST_DAY: i16 = 31;

/// Words that may stand among the numbers, and change nothing.
const FILLERS: [&str; 9] = ["at", "de", "h", "nd", "rd", "st", "th", "uhr", "um"];

/// A date alone stands for its last second.
const END_OF_DAY: Time = Time::constant(23, 59, 59, 0);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Moment {
    clock: DateTime,
    /// Most course systems do not say.
    pub zone: Option<TimeZone>,
}

impl Moment {
    /// Reads `2026-10-03 14:05`, with any offset or `[zone]`, a date that names its month, or
    /// `03.10.2026`, whose day comes first. `03/10/2026` is refused, since it could mean two days.
    pub fn parse(text: &str) -> Option<Moment> {
        let standard = text.trim().replacen(' ', "T", 1).replace(" UTC", "Z");
        Moment::standard(&standard.replace(' ', "")).or_else(|| Moment::worded(text))
    }

    fn standard(text: &str) -> Option<Moment> {
        let pieces = Pieces::parse(text).ok()?;
        let offset = pieces.to_numeric_offset().map(TimeZone::fixed);
        let time = pieces.time().unwrap_or(END_OF_DAY);
        let time = Time::new(time.hour(), time.minute(), time.second(), 0).ok()?;
        Some(Moment {
            clock: pieces.date().to_datetime(time),
            zone: pieces.to_time_zone().ok()?.or(offset),
        })
    }

    fn worded(text: &str) -> Option<Moment> {
        let digits = text.split(|c: char| !c.is_ascii_digit());
        let numbers = digits.filter(|it| !it.is_empty()).map(|it| it.parse().ok());
        let numbers: Vec<i16> = numbers.collect::<Option<_>>()?;
        let words = |text: &str| plain_words(&text.replace(|c: char| c.is_ascii_digit(), " "));
        let month = words(text).iter().rev().find_map(|word| month_named(word));
        let (year, month, day, time) = match (month, &numbers[..]) {
            (Some(month), [day, year, time @ ..]) => (*year, month, *day, time),
            (None, &[first, second, year, ref time @ ..]) if year > LAST_DAY => {
                let is_dotted = text.matches('.').count() >= 2 && !text.contains(['/', '-']);
                let (day, month) = day_and_month(first, second, is_dotted)?;
                (year, month, day, time)
            }
            (None, [year, month, day, time @ ..]) => (*year, *month, *day, time),
            _ => return None,
        };
        if !(1970..=9000).contains(&year) || text.contains('+') {
            return None;
        }

        // The day of the week comes before any number. After one, every word must be understood.
        let mut rest = words(text.trim_start_matches(|c: char| !c.is_ascii_digit()));
        rest.retain(|word| month_named(word).is_none() && !FILLERS.contains(&&**word));
        let (hour, minute, second) = match *time {
            [] => (23, 59, 59),
            // Brightspace leaves out the colon.
            [both] if both >= 100 || rest.is_empty() => (both / 100, both % 100, 0),
            [hour] => (hour, 0, 0),
            [hour, minute] => (hour, minute, 0),
            [hour, minute, second] => (hour, minute, second),
            _ => return None,
        };
        let hour = match (&*rest.concat(), hour) {
            ("", _) => hour,
            ("am", 1..=12) => hour % 12,
            ("pm", 1..=12) => hour % 12 + 12,
            _ => return None,
        };
        let small = |number: i16| i8::try_from(number).ok();
        let date = Date::new(year, small(month)?, small(day)?).ok()?;
        let time = Time::new(small(hour)?, small(minute)?, small(second)?, 0).ok()?;
        Some(Moment {
            clock: date.to_datetime(time),
            zone: None,
        })
    }

    /// What a clock in `zone` showed. A moment with no zone of its own is taken to be in that one.
    pub fn clock_in(&self, zone: &TimeZone) -> DateTime {
        let own = self.zone.as_ref();
        let instant = own.and_then(|own| own.to_timestamp(self.clock).ok());
        instant.map_or(self.clock, |instant| zone.to_datetime(instant))
    }
}

/// Reads the two numbers before a year, unless they could be either way round.
fn day_and_month(first: i16, second: i16, is_dotted: bool) -> Option<(i16, i16)> {
    let is_month = |number| number <= MONTHS.len() as i16;
    if is_dotted || first == second || !is_month(first) {
        return Some((first, second));
    }
    (!is_month(second)).then_some((second, first))
}

fn month_named(word: &str) -> Option<i16> {
    let is_it = |names: &[&str; 4]| names.iter().any(|name| name.starts_with(word));
    let mut months = (1..).zip(&MONTHS).filter(|(_, names)| is_it(names));
    let (month, _) = months.next().filter(|_| word.len() >= SHORTEST_MONTH)?;
    months.next().is_none().then_some(month)
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.clock.date(), self.clock.time())?;
        let Some(zone) = &self.zone else {
            return Ok(());
        };
        match (zone.to_fixed_offset(), zone.iana_name()) {
            (Ok(offset), _) => write!(f, "{offset}"),
            (_, name) => write!(f, "[{}]", name.unwrap_or_default()),
        }
    }
}

impl From<Moment> for String {
    fn from(moment: Moment) -> String {
        moment.to_string()
    }
}

impl TryFrom<String> for Moment {
    type Error = String;

    fn try_from(text: String) -> Result<Moment, String> {
        Moment::parse(&text).ok_or(text)
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("2026-10-03 14:05", "2026-10-03 14:05:00")]
    #[case("2026-10-03", "2026-10-03 23:59:59")]
    #[case("2026-10-03 2:05 pm", "2026-10-03 14:05:00")]
    #[case("2026-10-03 2pm", "2026-10-03 14:00:00")]
    #[case("2026-10-03T14:05:09Z", "2026-10-03 14:05:09+00")]
    #[case("2026-10-03 14:05:09.123456000 -07:00", "2026-10-03 14:05:09-07")]
    #[case("2026-10-03 14:05 +05:30", "2026-10-03 14:05:00+05:30")]
    #[case("Oct 3, 2026 205 PM", "2026-10-03 14:05:00")]
    #[case("3 October 2026 1205 AM", "2026-10-03 00:05:00")]
    #[case("Oct 3, 2026 0005", "2026-10-03 00:05:00")]
    #[case("Saturday, 3 October 2026, 12:05\u{202f}PM", "2026-10-03 12:05:00")]
    #[case("Dienstag, 3. März 2026, 14:05", "2026-03-03 14:05:00")]
    #[case("mardi 6 octobre 2026, 14:05", "2026-10-06 14:05:00")]
    #[case("martes, 6 de octubre de 2026, 14:05", "2026-10-06 14:05:00")]
    #[case("05.10.2026 17:00", "2026-10-05 17:00:00")]
    #[case("5. 10. 2026", "2026-10-05 23:59:59")]
    #[case("25/10/2026 17:00", "2026-10-25 17:00:00")]
    #[case("10/25/2026 5:00 PM", "2026-10-25 17:00:00")]
    #[case("10-10-2026", "2026-10-10 23:59:59")]
    fn a_time_is_read_and_reads_back(#[case] text: &str, #[case] expected: &str) {
        let moment = Moment::parse(text).unwrap();
        assert_eq!(moment.to_string(), expected);
        assert_eq!(Moment::parse(expected), Some(moment));
    }

    #[rstest]
    #[case("03/10/2026")]
    #[case("03/10/2026 5.00 p.m.")]
    #[case("03.10.26")]
    #[case("2026-10-03 14:05 EST")]
    #[case("2026-10-03 14:05[Nowhere/Land]")]
    #[case("2026-02-30")]
    #[case("Oct 3")]
    #[case("-")]
    fn a_doubtful_time_is_not_guessed(#[case] text: &str) {
        assert_eq!(Moment::parse(text), None);
    }
}
