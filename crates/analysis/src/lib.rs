//! Connects C# to the flow analysis: lowers members to graphs, and answers the graphs' questions
//! about callees from the team's table, the project's source, compiled assemblies and the bundled
//! table, in that order.

mod accesses;
mod accessors;
mod body;
mod callees;
mod closures;
mod compiled;
mod counters;
mod library;
mod listing;
mod lower;
mod member;
mod memo;
mod mocks;
mod objects;
mod queries;
mod session;
mod tasks;

pub use accesses::Change;
pub use body::{Bodies, Body};
pub use closures::{Closure, Part};
pub use counters::Counter;
pub use member::{Analysis, MAX_STEPS};
pub use session::Session;
