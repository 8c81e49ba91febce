//! The types and methods that an assembly defines.

use std::hash::{Hash, Hasher};

use crate::Assembly;
use crate::assembly::{Member, without_arity};
use crate::read::{Body, Result, Signature, Table, Token, Type};

macro_rules! definition {
    ($name:ident) => {
        #[derive(Clone, Copy)]
        pub struct $name<'a> {
            pub assembly: &'a Assembly,
            pub token: Token,
        }

        impl PartialEq for $name<'_> {
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self.assembly, other.assembly) && self.token == other.token
            }
        }

        impl Eq for $name<'_> {}

        impl Hash for $name<'_> {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.token.hash(state);
            }
        }
    };
}

definition!(TypeDef);
definition!(MethodDef);

#[derive(Clone, Copy, Default)]
pub struct Parameter<'a> {
    pub name: &'a str,
    pub is_optional: bool,
    pub token: Token,
}

impl<'a> TypeDef<'a> {
    /// With its arity, as in ``List`1``.
    pub fn name(self) -> &'a str {
        self.assembly.type_name(self.token)
    }

    /// As C# writes it.
    pub fn short_name(self) -> &'a str {
        without_arity(self.name())
    }

    pub fn namespace(self) -> &'a str {
        self.assembly.namespace(self.token)
    }

    fn flags(self) -> u32 {
        self.assembly.metadata.cell(self.token, 0)
    }

    /// The type, then each type around it.
    pub(crate) fn nesting(self) -> impl Iterator<Item = TypeDef<'a>> {
        self.assembly.nesting(self.token).filter_map(|token| self.assembly.own_type(token))
    }

    pub fn enclosing(self) -> Option<Self> {
        self.nesting().nth(1)
    }

    /// Whether code in another assembly can name it.
    pub fn is_visible(self) -> bool {
        self.nesting().all(|ty| matches!(ty.flags() & 7, 1 | 2 | 4 | 7))
    }

    pub(crate) fn is_public_static_class(self) -> bool {
        self.flags() & 0x187 == 0x181
    }

    pub fn is_interface(self) -> bool {
        self.flags() & 0x20 != 0
    }

    pub(crate) fn base(self) -> Option<Type> {
        self.assembly.type_of(self.assembly.metadata.link(self.token, 3))
    }

    fn base_name(self) -> &'a str {
        self.assembly.type_name(self.assembly.metadata.link(self.token, 3))
    }

    pub(crate) fn is_delegate(self) -> bool {
        self.base_name() == "MulticastDelegate"
    }

    pub(crate) fn is_struct(self) -> bool {
        matches!(self.base_name(), "ValueType" | "Enum")
    }

    /// The base class, then the interfaces.
    pub fn bases(self) -> impl Iterator<Item = Type> {
        let metadata = &self.assembly.metadata;
        let interfaces = metadata.referring(Table::InterfaceImpl, 0, self.token);
        let interfaces = interfaces.filter_map(|row| self.assembly.type_of(metadata.link(row, 1)));
        self.base().into_iter().chain(interfaces)
    }

    pub fn methods(self) -> impl Iterator<Item = MethodDef<'a>> {
        let rows = self.assembly.metadata.list(self.token, 5);
        rows.map(move |token| MethodDef { assembly: self.assembly, token })
    }

    pub(crate) fn method(self, name: &str) -> Option<MethodDef<'a>> {
        self.methods().find(|method| method.name() == name)
    }

    pub fn visible_methods(self, name: &str) -> impl Iterator<Item = MethodDef<'a>> {
        self.methods().filter(move |method| method.name() == name && method.is_visible())
    }

    /// What a delegate type takes and gives; `None` for any other type.
    pub fn invocation(self) -> Option<Signature> {
        self.is_delegate().then(|| self.method("Invoke"))??.signature()
    }

    /// The type of one of its own properties or fields.
    pub fn member_type(self, name: &str) -> Option<Type> {
        match self.methods().find(|method| method.name().strip_prefix("get_") == Some(name)) {
            Some(getter) => Some(getter.signature()?.result),
            None => Type::of_field(self.fields().find(|(_, f)| f.name == name)?.1.signature).ok(),
        }
    }

    pub(crate) fn fields(self) -> impl Iterator<Item = (Token, Member<'a>)> {
        let metadata = &self.assembly.metadata;
        metadata.list(self.token, 4).map(move |row| {
            let (name, signature) = (metadata.text(row, 1), metadata.blob(row, 2));
            (row, Member { owner: self.token, name, signature })
        })
    }
}

impl<'a> MethodDef<'a> {
    pub fn name(self) -> &'a str {
        self.assembly.metadata.text(self.token, 3)
    }

    pub fn owner(self) -> TypeDef<'a> {
        TypeDef { assembly: self.assembly, token: self.assembly.owner(self.token) }
    }

    pub(crate) fn flags(self) -> u32 {
        self.assembly.metadata.cell(self.token, 2)
    }

    /// Whether it is public or protected.
    pub fn is_visible(self) -> bool {
        self.flags() & 7 >= 4
    }

    pub fn is_static(self) -> bool {
        self.flags() & 0x10 != 0
    }

    pub(crate) fn is_virtual(self) -> bool {
        self.flags() & 0x40 != 0
    }

    pub(crate) fn is_overridable(self) -> bool {
        self.flags() & 0x60 == 0x40
    }

    pub(crate) fn is_abstract(self) -> bool {
        self.flags() & 0x400 != 0
    }

    pub(crate) fn is_constructor(self) -> bool {
        self.name() == ".ctor"
    }

    pub fn is_extension(self) -> bool {
        self.is_static() && self.assembly.has_attribute(self.token, "ExtensionAttribute")
    }

    pub fn signature(self) -> Option<Signature> {
        let metadata = &self.assembly.metadata;
        metadata.note(Signature::parse(metadata.blob(self.token, 4)))
    }

    /// What is known of each of its `count` parameters besides the type.
    pub fn parameters(self, count: usize) -> Vec<Parameter<'a>> {
        let metadata = &self.assembly.metadata;
        let mut parameters = vec![Parameter::default(); count];
        for token in metadata.list(self.token, 5).take(count + 1) {
            // Number 0 is the result.
            if let Some(found) =
                parameters.get_mut((metadata.cell(token, 1) as usize).wrapping_sub(1))
            {
                let is_optional = metadata.cell(token, 0) & 0x10 != 0;
                *found = Parameter { name: metadata.text(token, 2), is_optional, token };
            }
        }
        parameters
    }

    pub fn is_params(self, parameter: Parameter) -> bool {
        let marks = ["ParamArrayAttribute", "ParamCollectionAttribute"];
        marks.iter().any(|mark| self.assembly.has_attribute(parameter.token, mark))
    }

    /// `None` if it is abstract, or written in native code or by the runtime.
    pub fn body(self) -> Result<Option<Body>> {
        let metadata = &self.assembly.metadata;
        let (address, is_il) =
            (metadata.cell(self.token, 0), metadata.cell(self.token, 1) & 3 == 0);
        let read = || Body::read(&self.assembly.image.from(address, "a method's body")?);
        (address != 0 && is_il).then(read).transpose()
    }
}
