//! Types as they are written.

use std::sync::Arc;

use crate::cursor::Code;
use crate::{Name, lexer, name_of};

/// A written type, by its last name. `T[]` is `Array<T>`, `(A, B)` is `ValueTuple<A, B>`, `T?` is `T`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TypeRef {
    pub name: Name,
    /// The name before the last one: `Timers` in `System.Timers.Timer`.
    pub qualifier: Option<Name>,
    pub arguments: Arc<[TypeRef]>,
}

impl TypeRef {
    pub fn named(name: &str) -> Self {
        Self::generic(name, Vec::new())
    }

    pub fn generic(name: &str, arguments: Vec<TypeRef>) -> Self {
        let arguments = if arguments.is_empty() { Arc::default() } else { arguments.into() };
        Self { name: name_of(name), qualifier: None, arguments }
    }

    /// `None` for `var`, and for text that is no type.
    pub fn parse(text: &str) -> Option<Self> {
        let tokens = lexer::code(text, [(0..text.len()).into()]);
        Code { text, tokens: &tokens }.cursor(0).type_or_var().ok().flatten()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrays_tuples_and_qualifiers_are_read() {
        let ty = TypeRef::parse("global::A.List<(int a, B?)[]>?").unwrap();
        assert_eq!((ty.name.as_str(), ty.qualifier.as_deref()), ("List", Some("A")));
        let tuple =
            TypeRef::generic("ValueTuple", vec![TypeRef::named("int"), TypeRef::named("B")]);
        assert_eq!(ty.arguments[0], TypeRef::generic("Array", vec![tuple]));
        assert_eq!(TypeRef::parse("var"), None);
    }
}
