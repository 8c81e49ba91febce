//! What the skim knows of a file: its usings, types and members, with no body parsed.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use rustc_hash::FxBuildHasher;

use crate::{Name, Signature, Span, TypeRef};

#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub usings: Vec<Using>,
    pub types: Vec<TypeDecl>,
    /// In source order within each set of `#if` symbols. A member that reads differently under
    /// another set is listed once more.
    pub members: Vec<Member>,
    /// The types and namespaces that are nested too deep to be read.
    pub(crate) too_deep: Vec<Span>,
}

impl Outline {
    pub(crate) fn retain_members(&mut self, keep: impl FnMut(&Member) -> bool) {
        self.members.retain(keep);
        self.types.iter_mut().for_each(|ty| ty.members.clear());
        for (member, index) in self.members.iter().zip(0..) {
            if let Some(owner) = member.owner {
                self.types[owner as usize].members.push(index);
            }
        }
    }

    /// The indices of a type's members whose name has this [hash](Member::hash_of), in order.
    pub fn members_hashed(&self, ty: u32, hash: u32) -> impl Iterator<Item = u32> {
        let ty = &self.types[ty as usize];
        let sorted = ty.by_name.get_or_init(|| {
            let mut all: Box<[_]> = ty
                .members
                .iter()
                .map(|&index| (self.members[index as usize].name_hash, index))
                .collect();
            all.sort_unstable();
            all
        });
        let rest = &sorted[sorted.partition_point(|entry| entry.0 < hash)..];
        rest.iter().take_while(move |entry| entry.0 == hash).map(|entry| entry.1)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Using {
    pub is_global: bool,
    pub kind: UsingKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum UsingKind {
    Namespace(Name),
    Static(TypeRef),
    Alias(Name, TypeRef),
}

#[derive(Clone, Debug)]
pub struct TypeDecl {
    pub name: Name,
    pub kind: TypeKind,
    pub is_record: bool,
    pub is_partial: bool,
    /// Dotted; empty for the global namespace.
    pub namespace: Name,
    /// The index of the enclosing type.
    pub parent: Option<u32>,
    pub type_parameters: Vec<Name>,
    pub bases: Vec<TypeRef>,
    /// With its attributes.
    pub span: Span,
    /// Indices into [`Outline::members`].
    pub members: Vec<u32>,
    pub(crate) by_name: OnceLock<Box<[(u32, u32)]>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeKind {
    Class,
    Struct,
    Interface,
    Enum,
    Delegate,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub kind: MemberKind,
    /// The index of its type. Top-level statements have none.
    pub owner: Option<u32>,
    pub name: Span,
    /// [`Member::hash_of`] its name, so that a search need not touch the text.
    pub name_hash: u32,
    /// Without its attributes.
    pub span: Span,
    /// Where its attributes start.
    pub attributes: u32,
    /// Where its body or initialiser starts.
    pub body: u32,
    pub is_static: bool,
    /// Declared `virtual`, `abstract` or `override`, or in an interface.
    pub is_virtual: bool,
    pub is_extension: bool,
    /// It ends in `;` with no body: abstract, `extern`, or half of a partial member.
    pub is_bodiless: bool,
    /// The header of the `extension(T receiver)` block that it is in.
    pub extension_block: Option<Span>,
    pub interest: Interest,
    /// The hashes of the methods that it hands a closure to. Complete for [`Interest::HasClosure`].
    pub(crate) takers: Box<[u32]>,
    pub(crate) configuration: u8,
    pub(crate) signature: OnceLock<Box<Signature>>,
}

impl Member {
    pub fn hash_of(name: &str) -> u32 {
        FxBuildHasher.hash_one(name.strip_prefix('@').unwrap_or(name)) as u32
    }

    /// Whether a closure may be among the arguments of a call to a method of this name.
    pub fn may_hand_closure_to(&self, method: &str) -> bool {
        self.interest == Interest::MayCapture
            || !self.takers.is_empty() && self.takers.contains(&Self::hash_of(method))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberKind {
    Method,
    Constructor,
    /// The header of a type with a parameter list. Its tree has the type's initialisers too.
    PrimaryConstructor,
    /// An operator or a finaliser: code that no call names.
    Operator,
    Property,
    Indexer,
    Field,
    /// The `b` of `int a, b;`. The initialisers are in the tree of the first field.
    FurtherField,
    Event,
    /// The signature of a delegate type.
    Invoke,
    TopLevel,
}

/// How much a member can matter. The skim may rate it too high, never too low.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interest {
    None,
    HasClosure,
    /// A closure may capture a variable, or be the operand of a `-=`.
    MayCapture,
}
