//! How a process ended, and the limits that can end one.

use std::ops::RangeInclusive;
use std::process::ExitStatus;
use std::time::Duration;

/// The exit code of a Rust program that panicked, and of a test program in which a test failed.
const PANIC_CODE: i32 = 101;

/// Windows has no signals. A process that an exception ends has its status as its exit code.
const EXCEPTION_CODES: RangeInclusive<u32> = 0xC000_0000..=0xCFFF_FFFF;

/// What a process may use on Windows, where it cannot be made to limit itself.
#[derive(Clone, Copy)]
#[cfg_attr(not(windows), allow(dead_code))]
pub struct ProcessLimits {
    /// Of the processor.
    pub time: Duration,
    pub memory_bytes: u64,
}

/// How a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Succeeded,
    Panicked,
    /// With some other exit code of its own choice.
    Exited,
    /// By an abort, a stack overflow or a signal.
    Aborted,
    /// Something other than `labs` ended it, as the system does when memory is short.
    Killed,
    /// It passed a limit on what it may write.
    WroteTooMuch,
    OutOfTime,
    /// It was stopped for its use of memory. On Unix it aborts instead.
    #[cfg_attr(not(windows), allow(dead_code))]
    OutOfMemory,
}

impl Ending {
    pub(super) fn of(status: ExitStatus) -> Ending {
        #[cfg(unix)]
        {
            use rustix::process::Signal;
            let signal = std::os::unix::process::ExitStatusExt::signal(&status);
            match signal.and_then(Signal::from_named_raw) {
                Some(Signal::XCPU) => return Ending::OutOfTime,
                Some(Signal::XFSZ) => return Ending::WroteTooMuch,
                Some(Signal::KILL | Signal::TERM | Signal::HUP | Signal::INT) => {
                    return Ending::Killed;
                }
                _ => {}
            }
        }
        let is_exception = |code: i32| cfg!(windows) && EXCEPTION_CODES.contains(&(code as u32));
        match status.code() {
            Some(0) => Ending::Succeeded,
            Some(PANIC_CODE) => Ending::Panicked,
            Some(code) if !is_exception(code) => Ending::Exited,
            _ => Ending::Aborted,
        }
    }
}
