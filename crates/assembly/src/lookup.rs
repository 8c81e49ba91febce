//! Lists the compiled types that a name in C# can stand for.

use crate::read::Token;
use crate::{Assembly, References, TypeDef, is_described};

/// Names a [`TypeDef`] among the [`References`] that gave it, and borrows nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeKey {
    file: u32,
    token: Token,
}

impl References {
    pub fn key(&self, ty: TypeDef) -> Option<TypeKey> {
        let has_it = |open: Option<&Assembly>| open.is_some_and(|a| std::ptr::eq(a, ty.assembly));
        Some(TypeKey { file: self.open_files().position(has_it)? as u32, token: ty.token })
    }

    pub fn type_of(&self, key: TypeKey) -> Option<TypeDef<'_>> {
        self.open_files().nth(key.file as usize)??.own_type(key.token)
    }

    /// The visible types with this name and number of type parameters, in any namespace.
    pub fn types_named(&self, described: bool, name: &str, count: usize) -> Vec<TypeDef<'_>> {
        let arity = |ty: &TypeDef| ty.name().split_once('`').map_or(Ok(0), |parts| parts.1.parse());
        (self.searched(described))
            .flat_map(|assembly| assembly.named(name).filter_map(|row| assembly.own_type(row)))
            .filter(|ty| arity(ty) == Ok(count) && ty.is_visible())
            .collect()
    }

    /// `sees` tells whether a namespace is in scope.
    pub fn static_classes(
        &self,
        described: bool,
        sees: &impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = TypeDef<'_>> {
        self.searched(described).flat_map(move |assembly| {
            let groups = assembly.static_classes().iter();
            let seen = groups.filter(move |classes| sees(assembly.namespace(classes[0])));
            seen.flatten().filter_map(|&class| assembly.own_type(class))
        })
    }

    /// The base library has too many namesakes of everything, and is left out.
    pub fn types_in_scope(
        &self,
        sees: &impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = TypeDef<'_>> {
        let mut last = None;
        let types = self.searched(false).flat_map(Assembly::types);
        types.filter(|ty| ty.is_visible()).filter(move |ty| {
            let namespace = ty.namespace();
            let known = last.filter(|&(name, _)| name == namespace);
            let look = || (namespace, !is_described(namespace) && sees(namespace));
            last.insert(known.unwrap_or_else(look)).1
        })
    }
}
