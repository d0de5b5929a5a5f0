//! The class list.

mod extension;
mod list;
mod repositories;
mod student;

pub use self::extension::Extension;
pub use self::list::Roster;
pub use self::student::Student;
