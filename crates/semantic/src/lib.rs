//! What names mean: variables and captures inside a member, types and callees across a project.
//!
//! Nothing is compiled, so a type can be unknown, and every answer allows for that. Answers depend
//! only on the project's files and their order, never on what was asked before.

mod bindings;
mod calls;
mod captures;
mod extensions;
mod index;
mod inference;
mod library_types;
mod metadata;
mod overloads;
mod primary;
mod project;
mod razor;
mod reads;
mod types;

pub use bindings::{Binding, Bindings, Use, Variable, VariableId, VariableKind};
pub use calls::{Call, Callee, Method, Receiver};
pub use captures::Capture;
pub use inference::{BoundMember, Library, Resolver};
pub use library_types::is_named_like_an_interface;
pub use project::{FileId, MemberId, Project, TypeId};
pub use reads::Reads;
pub use types::{Ty, TypeCache};
