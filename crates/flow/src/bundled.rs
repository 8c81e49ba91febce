//! The tables that `build.rs` compiles into the program.

use std::borrow::Cow::Borrowed;

use compact_str::CompactString;

use crate::Behaviour::*;
use crate::table::Row;
use crate::{Entry, Table};

impl Table {
    /// The files in `libraries`, which are written by hand.
    pub fn bundled() -> &'static Table {
        include!(concat!(env!("OUT_DIR"), "/libraries.rs"))
    }

    /// `runtime.toml`: the other methods of .NET and ASP.NET Core, as their IL shows them.
    pub fn runtime() -> &'static Table {
        include!(concat!(env!("OUT_DIR"), "/runtime.rs"))
    }
}
