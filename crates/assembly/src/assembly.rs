//! One assembly: its types, methods and fields, and what its tokens name.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::lower::Lowered;
use crate::read::{Error, Image, Metadata, Result, Table, Token, Type};
use crate::{MethodDef, TypeDef};

/// Types are nested this deep at most. A damaged file can nest them in a circle.
pub(crate) const MAX_NESTING: usize = 32;

pub struct Assembly {
    path: PathBuf,
    pub(crate) image: Image,
    pub(crate) metadata: Metadata,
    by_name: OnceLock<NameIndex>,
    by_base: OnceLock<NameIndex>,
    static_classes: OnceLock<Vec<Vec<Token>>>,
    is_reference: OnceLock<bool>,
    pub(crate) lowered: Mutex<FxHashMap<Token, Option<Arc<Lowered>>>>,
}

/// A field or method as an instruction names it, in this assembly or another.
#[derive(Clone, Copy)]
pub(crate) struct Member<'a> {
    /// A row of `TypeDef` or `TypeRef`, or none for a method of an array.
    pub owner: Token,
    pub name: &'a str,
    pub signature: &'a [u8],
}

/// Rows sorted by a hash of a type's name.
struct NameIndex(Vec<(u64, Token)>);

impl NameIndex {
    fn new<'a>(entries: impl Iterator<Item = (&'a str, Token)>) -> Self {
        let mut all: Vec<_> = entries.map(|(name, row)| (Self::hash(name), row)).collect();
        all.sort_unstable();
        Self(all)
    }

    fn hash(name: &str) -> u64 {
        FxBuildHasher.hash_one(without_arity(name))
    }

    fn get(&self, name: &str) -> impl Iterator<Item = Token> + use<'_> {
        let hash = Self::hash(name);
        let first = self.0.partition_point(|entry| entry.0 < hash);
        self.0[first..].iter().take_while(move |entry| entry.0 == hash).map(|entry| entry.1)
    }
}

/// ``List`1`` is `List` in C#.
pub(crate) fn without_arity(name: &str) -> &str {
    name.bytes().position(|byte| byte == b'`').map_or(name, |end| &name[..end])
}

impl Assembly {
    /// Reads the headers. Everything else is read when it is asked for.
    pub fn open(path: &Path) -> Result<Self> {
        Self::in_image(path, Image::open(path)?)
    }

    pub(crate) fn in_image(path: &Path, image: Image) -> Result<Self> {
        Ok(Self {
            path: path.to_owned(),
            metadata: Metadata::open(&image.metadata()?)?,
            image,
            by_name: OnceLock::new(),
            by_base: OnceLock::new(),
            static_classes: OnceLock::new(),
            is_reference: OnceLock::new(),
            lowered: Mutex::default(),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The first fault that reading has met.
    pub fn damage(&self) -> Option<&Error> {
        self.metadata.damage()
    }

    pub fn types(&self) -> impl Iterator<Item = TypeDef<'_>> {
        self.metadata.rows(Table::TypeDef).map(|token| TypeDef { assembly: self, token })
    }

    pub fn methods(&self) -> impl Iterator<Item = MethodDef<'_>> {
        self.metadata.rows(Table::MethodDef).map(|token| MethodDef { assembly: self, token })
    }

    /// Whether it is made only to compile against, so that its bodies are placeholders.
    pub fn is_reference(&self) -> bool {
        let manifest = Token::new(Table::Assembly, 1);
        *self
            .is_reference
            .get_or_init(|| self.has_attribute(manifest, "ReferenceAssemblyAttribute"))
    }

    pub(crate) fn has_attribute(&self, token: Token, name: &str) -> bool {
        self.metadata.referring(Table::CustomAttribute, 0, token).any(|attribute| {
            self.type_name(self.member(self.metadata.link(attribute, 1)).owner) == name
        })
    }

    /// The type, if the token is one that this assembly defines.
    pub(crate) fn own_type(&self, token: Token) -> Option<TypeDef<'_>> {
        (token.table() == Table::TypeDef && self.metadata.has(token))
            .then_some(TypeDef { assembly: self, token })
    }

    /// The method, if the token names one that this assembly defines.
    pub(crate) fn own_method(&self, token: Token) -> Option<MethodDef<'_>> {
        let token = self.uninstantiated(token);
        if token.table() == Table::MethodDef {
            return self.metadata.has(token).then_some(MethodDef { assembly: self, token });
        }
        let member = self.member(token);
        self.own_type(member.owner)?.methods().find(|method| {
            method.name() == member.name && self.metadata.blob(method.token, 4) == member.signature
        })
    }

    /// The rows of `TypeDef` and `ExportedType` with this name, of any arity.
    pub(crate) fn named(&self, name: &str) -> impl Iterator<Item = Token> {
        let index = self.by_name.get_or_init(|| {
            let rows =
                self.metadata.rows(Table::TypeDef).chain(self.metadata.rows(Table::ExportedType));
            NameIndex::new(rows.map(|row| (self.type_name(row), row)))
        });
        index
            .get(name)
            .filter(move |&row| without_arity(self.type_name(row)) == without_arity(name))
    }

    /// The types that list a base or an interface of this name, and perhaps a few more.
    pub(crate) fn deriving(&self, name: &str) -> impl Iterator<Item = TypeDef<'_>> + use<'_> {
        let index = self.by_base.get_or_init(|| {
            NameIndex::new(self.types().flat_map(|ty| {
                ty.bases().filter_map(move |base| Some((self.type_name(base.token()?), ty.token)))
            }))
        });
        index.get(name).map(|token| TypeDef { assembly: self, token })
    }

    /// The public classes that can hold extension methods, by namespace.
    pub(crate) fn static_classes(&self) -> &[Vec<Token>] {
        self.static_classes.get_or_init(|| {
            let namespace = |ty: &Token| self.metadata.cell(*ty, 2);
            let classes = self.types().filter(|ty| ty.is_public_static_class());
            let mut classes: Vec<_> = classes.map(|ty| ty.token).collect();
            classes.sort_by_key(namespace);
            classes.chunk_by(|a, b| namespace(a) == namespace(b)).map(<[_]>::to_vec).collect()
        })
    }

    fn name_part(&self, token: Token, part: usize) -> &str {
        match token.table() {
            Table::TypeDef | Table::TypeRef if token.row() != 0 => {
                self.metadata.text(token, 1 + part)
            }
            Table::ExportedType => self.metadata.text(token, 2 + part),
            _ => "",
        }
    }

    pub(crate) fn type_name(&self, token: Token) -> &str {
        self.name_part(token, 0)
    }

    /// For a nested type, that of the outermost one.
    pub fn namespace(&self, token: Token) -> &str {
        self.name_part(self.nesting(token).last().unwrap_or(token), 1)
    }

    /// The type, then each type around it.
    pub(crate) fn nesting(&self, token: Token) -> impl Iterator<Item = Token> {
        let around = |&inner: &Token| match inner.table() {
            Table::TypeDef if inner.row() != 0 && self.metadata.cell(inner, 0) & 7 > 1 => {
                let row = self.metadata.referring(Table::NestedClass, 0, inner).next()?;
                Some(self.metadata.link(row, 1))
            }
            Table::TypeRef if inner.row() != 0 => {
                Some(self.metadata.link(inner, 0)).filter(|scope| scope.table() == Table::TypeRef)
            }
            _ => None,
        };
        std::iter::successors(Some(token), around).take(MAX_NESTING)
    }

    /// What a row of `TypeDef`, `TypeRef` or `TypeSpec` stands for.
    pub(crate) fn type_of(&self, token: Token) -> Option<Type> {
        match token.table() {
            _ if token.row() == 0 => None,
            Table::TypeSpec => self.metadata.note(Type::parse(self.metadata.blob(token, 0))),
            _ => Some(Type::Named { token, is_value: false, arguments: Vec::new() }),
        }
    }

    /// The name in C# of a type in a signature, without its namespace or its arguments.
    pub fn short_name(&self, ty: &Type) -> &str {
        match ty.referent() {
            Type::Primitive(name) => name,
            Type::Array(..) => "Array",
            Type::Named { token, .. } => without_arity(self.type_name(*token)),
            _ => "",
        }
    }

    /// A generic method without its type arguments.
    pub(crate) fn uninstantiated(&self, token: Token) -> Token {
        if token.table() == Table::MethodSpec { self.metadata.link(token, 0) } else { token }
    }

    pub(crate) fn member(&self, token: Token) -> Member<'_> {
        let token = self.uninstantiated(token);
        let (owner, column) = match token.table() {
            Table::Field => (self.owner(token), 1),
            Table::MethodDef => (self.owner(token), 3),
            Table::MemberRef => match self.metadata.link(token, 0) {
                parent if parent.table() == Table::MethodDef => (self.owner(parent), 1),
                parent => (self.type_of(parent).and_then(|ty| ty.token()).unwrap_or_default(), 1),
            },
            _ => return Member { owner: Token::default(), name: "", signature: &[] },
        };
        let name = self.metadata.text(token, column);
        Member { owner, name, signature: self.metadata.blob(token, column + 1) }
    }

    /// The type that declares a row of `Field` or `MethodDef`.
    pub(crate) fn owner(&self, member: Token) -> Token {
        let column = if member.table() == Table::Field { 4 } else { 5 };
        let row = self.metadata.count_below(Table::TypeDef, column, member.row() + 1);
        Token::new(Table::TypeDef, row)
    }
}
