//! When a webhook is tried next.

use std::time::Duration;

use ureq::http::StatusCode;

use super::message::Undelivered;
use crate::store::webhooks::{self, Timing};
use manifestry_engine::model::Time;

const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// No claim lasts longer either.
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// How long a receiver can ask to be left alone.
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(3600);
/// What the clocks of two servers may differ by.
const SKEW: Duration = Duration::from_secs(5);

/// When to try again after an attempt that failed `at` a time.
pub fn after_failure(at: Time, failures: u32, error: &Undelivered) -> Time {
    let asked = match error {
        Undelivered::Refused { status: StatusCode::GONE, .. } => return webhooks::never(),
        Undelivered::Refused { retry_after: Some(asked), .. } => LONGEST_RETRY_AFTER.min(*asked),
        _ => Duration::ZERO,
    };
    (at.timestamp() + pause_after(failures).max(asked)).into()
}

fn pause_after(failures: u32) -> Duration {
    FIRST_PAUSE.saturating_mul(2_u32.saturating_pow(failures.saturating_sub(1))).min(LONGEST_PAUSE)
}

/// How long it is until the webhook may be claimed. Nothing, if there is nothing to send or nobody to send it to.
pub fn remaining(timing: &Timing, now: Time) -> Option<Duration> {
    let span =
        |from: Time, to: Time| Duration::try_from(to.timestamp().duration_since(from.timestamp())).unwrap_or_default();
    let due_at = timing.due_at.filter(|due_at| *due_at != webhooks::never())?;
    let was_asked_for =
        timing.failed_at.is_some_and(|at| span(now, at) <= SKEW && span(at, due_at) <= LONGEST_RETRY_AFTER);
    // Only a clock that was ahead leaves a longer wait than that.
    let is_misdated = span(now, due_at) > LONGEST_PAUSE + SKEW && !was_asked_for;
    Some(if is_misdated { Duration::ZERO } else { span(now, due_at) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pause_doubles_up_to_a_minute() {
        let pauses = [1, 2, 3, 8, 9, u32::MAX].map(|failures| pause_after(failures).as_millis());
        assert_eq!(pauses, [250, 500, 1000, 32_000, 60_000, 60_000]);
    }
}
