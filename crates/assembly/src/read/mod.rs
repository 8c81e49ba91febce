//! The file formats: PE, the metadata and IL of ECMA-335, and portable PDB.
//!
//! Every size that a file states is checked against the file before anything is allocated for it.

mod body;
mod bytes;
mod image;
mod metadata;
mod opcodes;
mod pdb;
mod schema;
mod signature;

pub use body::{Body, Handler, HandlerKind, Op, Operand};
pub(crate) use image::Image;
pub(crate) use metadata::Metadata;
pub use opcodes::{Action, Opcode};
pub(crate) use pdb::{Pdb, SequencePoint};
pub use schema::{Table, Token};
pub use signature::{Signature, Type};

/// Why a file, or a part of it, cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(message: impl ToString) -> Self {
        Self(message.to_string())
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
