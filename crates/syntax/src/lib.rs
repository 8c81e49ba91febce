//! C# text: tokens, `#if`, the skim that outlines a file, and the typed tree of one member.
//!
//! The skim reads every file; the parser reads only the members that someone asks for. Nothing
//! here knows a rule or touches the disk.

pub mod ast;
mod conditional;
mod cursor;
mod faults;
mod file;
mod keywords;
mod lexer;
pub mod outline;
mod parse;
pub mod razor;
mod recall;
mod signature;
mod skim;
mod text;
mod types;
mod variants;
mod words;

pub use conditional::builds::Builds;
pub use faults::{Fault, FaultKind};
pub use file::{Language, SourceFile, Trivia, TriviaKind};
pub use keywords::is_predefined_type;
pub use parse::{Attribute, MAX_DEPTH, Modifiers, Operator, ParseError};
pub use signature::{Parameter, Passing, Signature, TypeSignature};
pub use text::{LineIndex, Position, Span};
pub use types::TypeRef;
pub use words::{Conditional, Words};

/// An identifier, without the `@` that may precede it.
pub type Name = compact_str::CompactString;

fn name_of(written: &str) -> Name {
    Name::new(written.strip_prefix('@').unwrap_or(written))
}
