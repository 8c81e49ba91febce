//! When can a closure run? This crate answers that for any code that is given to it as a [`Graph`].
//!
//! A closure travels inside *holders*: a delegate, a query, a task, a collection. [`Life`] follows
//! one closure along every path and tells where it runs, starts, finishes and escapes. Following a
//! parameter instead gives a callee's summary, its [`Effects`]. A second summary, its
//! [`Operation`]s, tells what it signals, waits for and locks. Nothing here knows C# syntax.

mod aliases;
mod behaviour;
mod bundled;
mod conditions;
mod effects;
mod evidence;
mod facts;
mod graph;
mod life;
mod locks;
mod operations;
mod ordering;
mod paths;
mod print;
mod shape;
mod shortcuts;
mod summary;
mod table;
mod transfer;
mod words;

pub use conditions::Known;
pub use effects::{
    Callees, Cause, Confidence, Doubt, Effect, EffectKind, Effects, Hold, Manner, Place, Role, Why,
};
pub use evidence::Evidence;
pub use facts::{Fact, Facts, Trait};
pub use graph::{Access, Flavor, Graph, Instruction, Node, NodeId, Site, Slot, Storing};
pub use life::{Life, Next, Step};
pub use locks::Locks;
pub use operations::{Act, Deed, Operation, Reach};
pub use ordering::{Signals, Work};
pub use paths::{Fields, Path};
pub use shape::{Core, Field, Layer, Shape};
pub use shortcuts::Shortcuts;
pub use summary::when_called;
pub use table::{Entry, Table};
pub use words::Behaviour;
