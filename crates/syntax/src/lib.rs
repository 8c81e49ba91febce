//! C# text: tokens, `#if`, the skim that outlines a file, and the typed tree of one member.
//!
//! The skim reads every file; the parser reads only the members that someone asks for. Nothing
//! outside this crate sees tree-sitter, and nothing here knows a rule or touches the disk.

pub mod ast;
mod conditional;
mod file;
mod lexer;
pub mod outline;
mod parse;
pub mod razor;
mod recall;
mod signature;
mod skim;
mod text;
mod trees;
mod types;
mod words;

pub use conditional::builds::Builds;
pub use file::{Language, SourceFile, Trivia, TriviaKind};
pub use parse::{MAX_DEPTH, ParseError};
pub use signature::{Parameter, Passing, Signature};
pub use skim::{COLLECTION_MUTATORS, DISPOSERS};
pub use text::{LineIndex, Position, Span};
pub use trees::Trees;
pub use types::TypeRef;
pub use words::{Conditional, Words};

/// An identifier, without the `@` that may precede it.
pub type Name = compact_str::CompactString;

fn name_of(written: &str) -> Name {
    Name::new(written.strip_prefix('@').unwrap_or(written))
}
