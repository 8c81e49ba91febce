//! A member's signature, read from its header alone, so that choosing an overload parses no body.

use crate::cursor::Cursor;
use crate::lexer::Kind;
use crate::parse::{Attribute, Formal, Header, Modifiers, Operator};
use crate::{Name, TypeRef, name_of};

#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub attributes: Vec<Attribute>,
    pub modifiers: Modifiers,
    /// The type of a field or property, or what a method or delegate returns.
    pub ty: Option<TypeRef>,
    /// The interface that it implements explicitly, without white space or comments.
    pub interface: Option<Name>,
    pub operator: Option<Operator>,
    pub type_parameters: Vec<Name>,
    /// For a member of an `extension(T receiver)` block, the receiver comes first.
    pub parameters: Vec<Parameter>,
    /// It is a constructor that calls `this(…)`.
    pub chains_to_own: bool,
}

/// What the header of a type says that its [outline](crate::outline::TypeDecl) does not.
#[derive(Clone, Copy, Debug)]
pub struct TypeSignature {
    pub modifiers: Modifiers,
    /// One of its type parameters is `in` or `out`.
    pub is_variant: bool,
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
        let (code, text) = (cursor.code, cursor.code.text);
        let attributes = cursor.attributes();
        let Header { modifiers, ty, interface, operator, type_parameters, parameters, .. } =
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
        // Only the names in `IList<(int first, int last)>` need a space.
        let spell = |at: usize| {
            let is_apart =
                at > interface.start && [at - 1, at].map(|at| code.kind(at)) == [Kind::Word; 2];
            [if is_apart { " " } else { "" }, code.span(at, at).of(text)]
        };
        let interface =
            (!interface.is_empty()).then(|| interface.clone().flat_map(spell).collect());
        let chains_to_own = cursor.eat(Kind::Colon) && cursor.word() == "this";
        Self {
            attributes,
            modifiers,
            ty,
            interface,
            operator,
            type_parameters,
            parameters,
            chains_to_own,
        }
    }
}

impl TypeSignature {
    pub(crate) fn read(mut cursor: Cursor) -> Self {
        cursor.skip_attributes();
        let (code, modifiers) = (cursor.code, cursor.modifiers());
        // Of the types that can have code, only `interface Name<…>` can be variant.
        let list = cursor.at + 2;
        let mut inside = list..code.after_type_arguments(list).unwrap_or(list);
        Self { modifiers, is_variant: inside.any(|at| matches!(code.word(at), "in" | "out")) }
    }
}
