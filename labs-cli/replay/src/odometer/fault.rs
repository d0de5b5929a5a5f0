//! Says what is wrong with one call of the odometer.
//!
//! A carry and a conflict both move an earlier piece, so one call cannot always tell which of them
//! went wrong. The other calls of the same function settle it.

use super::{Call, StepFunction, raised, raised_up_to};

pub(super) struct WrongCall {
    /// The end of a sentence.
    pub what: String,
    /// The place of each piece that the sentence names, with a label.
    pub pieces: Vec<(usize, &'static str)>,
}

/// What is wrong with `calls[index]`. `failure` is what became of a call that never returned.
pub(super) fn fault(calls: &[&Call], index: usize, failure: Option<&str>) -> Option<WrongCall> {
    let Call {
        stepper,
        before,
        answer,
    } = calls[index];
    let found = |what: String, pieces: &[(usize, &'static str)]| {
        Some(WrongCall {
            what: format!("{} {what}", stepper.function()),
            pieces: pieces.into(),
        })
    };
    let Some((goes_on, after)) = answer else {
        return found(format!("was given {before:?}, and {}", failure?), &[]);
    };
    let (side, pivot) = (before.len(), stepper.pivot(before));
    let last = side * side - 1;
    let expected = raised(before, pivot);
    let given = goes_on.then(|| after.clone());
    if given == expected {
        return None;
    }

    let change = format!("it turned {before:?} into {after:?}");
    let turning = before[..=pivot].iter().rposition(|&digit| digit < last);
    // A piece that had been accepted before is not refused now: the fault is in the carry.
    let moved = (0..side).rfind(|&place| raised(before, place) == given);
    let was_accepted =
        moved.is_some_and(|place| accepts(&calls[..index], *stepper, &before[..=place]));
    if let Some(place) = turning
        && given == raised_up_to(before, pivot, last - 1)
        && (was_accepted || !reaches_the_last_square(calls, *stepper))
    {
        let consequence = if *goes_on {
            change
        } else {
            format!("it ended the search at {before:?}")
        };
        let what = format!(
            "carried too early, so the piece on {} never got to the last square, which is {last}: {consequence}",
            before[place]
        );
        return found(what, &[(place, "should move to the last square")]);
    }
    if !goes_on {
        let what =
            format!("ended the search at {before:?}, although there are more configurations");
        return found(what, &[]);
    }
    if expected.is_none() && (after < before || after[0] > last) {
        let what = format!(
            "gave true for {before:?}, where the first digit passes the last square, so the \
             search does not end"
        );
        return found(what, &[]);
    }
    if let Some(place) = after.iter().position(|&digit| digit > last) {
        let what = format!("went past the last square, which is {last}: {change}");
        return found(what, &[(place, "went past the last square")]);
    }
    if after == before {
        return found(
            format!("did not move on: it left {before:?} as it was"),
            &[],
        );
    }
    if after < before {
        return found(
            format!("went backwards, so the search never ends: {change}"),
            &[],
        );
    }
    if let (Some(place), Some(expected)) = (turning, expected)
        && expected[..=place] == after[..=place]
    {
        let what = format!(
            "moved the right piece, the one on {}, but did not set the later ones to 0: {change}",
            before[place]
        );
        return found(what, &[(place, "the piece that moved")]);
    }
    match (moved, stepper.first_conflict(before)) {
        (Some(moved), Some((later, earlier))) if moved > later => found(
            format!(
                "missed an attack: the piece on {} conflicts with the earlier one on {}, but {change}",
                before[later], before[earlier]
            ),
            &[
                (later, "the first misplaced piece"),
                (earlier, "conflicts with it"),
            ],
        ),
        (Some(moved), _) if *stepper != StepFunction::Plain && !was_accepted => found(
            format!(
                "refused a safe square: no earlier piece attacks the one on {}, but {change}",
                before[moved]
            ),
            &[(moved, "safe, but moved on")],
        ),
        _ if before[pivot] == last => found(
            format!("made a wrong carry from the piece on the last square, {last}: {change}"),
            &[(pivot, "the piece that carries")],
        ),
        _ => found(
            format!("did not move to the configuration that comes next: {change}"),
            &[],
        ),
    }
}

/// The digits before and after each of `calls` that was made in `stepper` and went on.
fn changes<'a>(
    calls: &[&'a Call],
    stepper: StepFunction,
) -> impl Iterator<Item = (&'a [usize], &'a [usize])> {
    calls.iter().filter_map(move |call| match &call.answer {
        Some((true, after)) if call.stepper == stepper => Some((&call.before[..], &after[..])),
        _ => None,
    })
}

/// Tells whether one of `calls` left the first `pieces` where they stood.
fn accepts(calls: &[&Call], stepper: StepFunction, pieces: &[usize]) -> bool {
    changes(calls, stepper)
        .any(|(before, after)| before.starts_with(pieces) && after.starts_with(pieces))
}

fn reaches_the_last_square(calls: &[&Call], stepper: StepFunction) -> bool {
    changes(calls, stepper).any(|(before, after)| {
        let last = before.len() * before.len() - 1;
        before
            .iter()
            .zip(after)
            .any(|(&old, &new)| old != last && new == last)
    })
}
