//! A member's signature, read from its header alone, so that choosing an overload parses no body.

use crate::cursor::Cursor;
use crate::parse::{Attribute, Formal, Header};
use crate::{Name, TypeRef, name_of};

#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub attributes: Vec<Attribute>,
    /// The type of a field or property, or what a method or delegate returns.
    pub ty: Option<TypeRef>,
    pub type_parameters: Vec<Name>,
    /// For a member of an `extension(T receiver)` block, the receiver comes first.
    pub parameters: Vec<Parameter>,
    pub is_async: bool,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Name,
    pub ty: TypeRef,
    pub passing: Passing,
    pub is_params: bool,
    pub is_optional: bool,
    pub attributes: Vec<Attribute>,
}

/// How an argument is passed. `in` counts as by value, since the callee cannot write it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Passing {
    #[default]
    Value,
    Ref,
    Out,
}

impl Signature {
    /// That of the member whose header starts here. One with a syntax error has nothing in it.
    pub(crate) fn read(mut cursor: Cursor) -> Self {
        let text = cursor.code.text;
        let attributes = cursor.attributes();
        let Header { modifiers, ty, type_parameters, parameters, .. } =
            cursor.header().unwrap_or_default();
        let parameter = |formal: Formal| {
            Some(Parameter {
                name: name_of(formal.name.of(text)),
                ty: formal.ty?,
                passing: formal.passing,
                is_params: formal.is_params,
                is_optional: formal.is_optional,
                attributes: formal.attributes,
            })
        };
        let parameters = parameters.into_iter().filter_map(parameter).collect();
        Self { attributes, ty, type_parameters, parameters, is_async: modifiers.is_async }
    }
}
