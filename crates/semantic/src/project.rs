//! The files that can see each other, and an index of their declarations by name.

use std::sync::Arc;

use caplint_assembly::References;
use caplint_syntax::ast::Tree;
use caplint_syntax::outline::{Member, TypeDecl, TypeKind, Using};
use caplint_syntax::{ParseError, Signature, SourceFile};

use crate::extensions::Extensions;
use crate::index::{Entry, Index, Indexes, Methods};
use crate::razor::Placements;
use crate::reads::{Reads, Recorder};

/// The index of a file in its project.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// One declaration of a type. A partial type has several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId {
    pub file: FileId,
    pub index: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MemberId {
    pub file: FileId,
    pub index: u32,
}

/// Files sorted by path, so that of two namesakes the one with the nearer id is in a nearer folder.
#[derive(Clone)]
pub struct Project {
    files: Arc<[Arc<SourceFile>]>,
    indexes: Arc<Indexes>,
    pub(crate) extensions: Arc<Extensions>,
    references: Arc<dyn Fn(FileId) -> References + Send + Sync>,
    pub(crate) placements: Option<Arc<Placements>>,
    recorder: Option<Arc<Recorder>>,
}

impl Project {
    pub fn new(files: Vec<Arc<SourceFile>>) -> Self {
        Self {
            files: files.into(),
            indexes: Arc::default(),
            extensions: Arc::default(),
            references: Arc::new(|_| References::default()),
            placements: None,
            recorder: None,
        }
    }

    /// `find` gives the assemblies that a file is compiled against. It is asked only when needed.
    pub fn with_references(
        self,
        find: impl Fn(FileId) -> References + Send + Sync + 'static,
    ) -> Self {
        Self { references: Arc::new(find), ..self }
    }

    /// Takes over what still holds of an earlier state of the project.
    pub(crate) fn after(files: Vec<Arc<SourceFile>>, earlier: Option<&Project>) -> Self {
        let Some(earlier) = earlier else { return Self::new(files) };
        Self {
            indexes: Arc::new(earlier.indexes.updated(&earlier.files, &files)),
            ..Self::new(files)
        }
    }

    /// The same project, which notes what is read of it for [`take_reads`](Self::take_reads).
    pub fn recording(&self) -> Self {
        Self { recorder: Some(Arc::new(Recorder::new())), ..self.clone() }
    }

    /// `None` unless the project is [`recording`](Self::recording).
    pub fn take_reads(&self) -> Option<Reads> {
        self.recorder.as_deref().map(Recorder::take)
    }

    /// This read is not recorded.
    pub(crate) fn files(&self) -> &[Arc<SourceFile>] {
        &self.files
    }

    pub(crate) fn entries(&self, index: Index, hash: u32) -> &[Entry] {
        let found = self.indexes.get(&self.files, index, hash);
        if let Some(recorder) = &self.recorder {
            recorder.lookup(&self.files, index, hash, found);
        }
        found
    }

    pub(crate) fn parse(&self, id: MemberId) -> Result<Tree, ParseError> {
        self.file(id.file).parse(self.member(id))
    }

    pub fn references(&self, file: FileId) -> References {
        let references = (self.references)(file);
        if let Some(recorder) = &self.recorder {
            recorder.references(&self.files, file, &references);
        }
        references
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        if let Some(recorder) = &self.recorder {
            recorder.file(&self.files, id);
        }
        &self.files[id.0 as usize]
    }

    pub fn declaration(&self, id: TypeId) -> &TypeDecl {
        &self.file(id.file).outline().types[id.index as usize]
    }

    pub fn member(&self, id: MemberId) -> &Member {
        &self.file(id.file).outline().members[id.index as usize]
    }

    pub fn name(&self, id: MemberId) -> &str {
        self.file(id.file).name(self.member(id))
    }

    pub fn signature(&self, id: MemberId) -> &Signature {
        self.file(id.file).signature(self.member(id))
    }

    pub fn owner(&self, id: MemberId) -> Option<TypeId> {
        self.member(id).owner.map(|index| TypeId { file: id.file, index })
    }

    /// The type, then each type around it.
    pub fn nesting(&self, id: Option<TypeId>) -> impl Iterator<Item = TypeId> {
        std::iter::successors(id, |id| {
            self.declaration(*id).parent.map(|index| TypeId { file: id.file, index })
        })
    }

    /// `Type.Member`, as messages name it.
    pub fn qualified_name(&self, id: MemberId) -> String {
        let Some(owner) = self.owner(id) else { return "Program.Main".to_owned() };
        format!("{}.{}", self.declaration(owner).name, self.name(id))
    }

    pub fn members_in(&self, file: FileId) -> impl Iterator<Item = MemberId> + use<> {
        (0..self.file(file).outline().members.len() as u32)
            .map(move |index| MemberId { file, index })
    }

    /// The members of one declaration of a type.
    pub fn members(&self, id: TypeId) -> impl Iterator<Item = MemberId> {
        self.declaration(id).members.iter().map(move |&index| MemberId { file: id.file, index })
    }

    /// The members of every declaration of a type.
    pub fn all_members(&self, id: TypeId) -> impl Iterator<Item = MemberId> {
        self.parts(id).into_iter().flat_map(|part| self.members(part))
    }

    /// The members of this name in one declaration of a type.
    pub fn members_named(&self, id: TypeId, name: &str) -> impl Iterator<Item = MemberId> {
        let indices = self.file(id.file).outline().members_hashed(id.index, Member::hash_of(name));
        indices
            .map(move |index| MemberId { file: id.file, index })
            .filter(move |&member| self.name(member) == name)
    }

    /// Whether `ty.member` is reached through the type: a static member, a nested type or a
    /// constant of an enum.
    pub(crate) fn has_static_member(&self, ty: &str, member: &str, is_called: bool) -> bool {
        self.types_named(ty).any(|id| {
            (self.declaration(id).kind == TypeKind::Enum && !is_called)
                || self.members_named(id, member).any(|found| self.member(found).is_static)
                || self
                    .types_named(member)
                    .any(|inner| self.nesting(Some(inner)).nth(1) == Some(id))
        })
    }

    /// The declarations of this name, and perhaps of another with the same hash.
    fn named(&self, index: Index, name: &str) -> impl Iterator<Item = (FileId, u32)> + use<'_> {
        self.entries(index, Member::hash_of(name)).iter().map(|entry| (entry.file, entry.at))
    }

    pub(crate) fn types_named(&self, name: &str) -> impl Iterator<Item = TypeId> {
        let types = self.named(Index::Types, name).map(|(file, index)| TypeId { file, index });
        types.filter(move |&id| self.declaration(id).name == name)
    }

    /// The types that list a base of this name.
    pub(crate) fn types_deriving(&self, name: &str) -> impl Iterator<Item = TypeId> {
        self.named(Index::Derived, name).map(|(file, index)| TypeId { file, index })
    }

    /// Telling a name for sure takes the text of its file.
    pub(crate) fn methods_named(
        &self,
        name: &str,
        kind: Methods,
    ) -> impl Iterator<Item = MemberId> {
        let methods =
            self.named(Index::Methods(kind), name).map(|(file, index)| MemberId { file, index });
        methods.filter(move |&id| self.name(id) == name)
    }

    /// The usings of a file, then the project's global ones.
    pub(crate) fn usings(&self, file: FileId) -> impl Iterator<Item = &Using> {
        let own = |file| &self.file(file).outline().usings;
        let global = self.named(Index::GlobalUsings, "");
        own(file).iter().chain(global.map(move |(file, at)| &own(file)[at as usize]))
    }

    /// Every declaration of the same type, this one first.
    pub fn parts(&self, id: TypeId) -> Vec<TypeId> {
        let mut parts = vec![id];
        if self.declaration(id).is_partial {
            let same = |&other: &TypeId| other != id && self.is_same_type(id, other);
            parts.extend(self.types_named(&self.declaration(id).name).filter(same));
            parts.sort_by_key(|part| part.file.0.abs_diff(id.file.0));
        }
        parts
    }

    pub(crate) fn is_same_type(&self, a: TypeId, b: TypeId) -> bool {
        let key = |id| {
            let ty = self.declaration(id);
            (&ty.name, &ty.namespace, ty.type_parameters.len())
        };
        let partial = self.declaration(a).is_partial && self.declaration(b).is_partial;
        a == b || (partial && self.nesting(Some(a)).map(key).eq(self.nesting(Some(b)).map(key)))
    }
}
