//! The class list.

mod extension;
mod list;
mod student;

pub(super) use self::extension::Extension;
pub(super) use self::list::Roster;
pub(super) use self::student::Student;
