//! Declarations sorted by a hash of their name. An index is built when it is first asked.

use std::sync::{Arc, OnceLock};

use caplint_syntax::SourceFile;
use caplint_syntax::outline::{Member, MemberKind, Outline};

use crate::FileId;

/// What can be looked up across files.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Index {
    Types,
    /// Each type under the name of each of its bases.
    Derived,
    Methods(Methods),
    /// All under the empty name.
    GlobalUsings,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Methods {
    Instance,
    Extension,
    StaticVirtual,
}

impl Index {
    const ALL: [Self; 6] = [
        Self::Types,
        Self::Derived,
        Self::Methods(Methods::Instance),
        Self::Methods(Methods::Extension),
        Self::Methods(Methods::StaticVirtual),
        Self::GlobalUsings,
    ];

    /// Gives each hash and place of one outline.
    fn list(self, outline: &Outline, mut add: impl FnMut(u32, u32)) {
        let types = outline.types.iter().zip(0..);
        match self {
            Self::Types => types.for_each(|(ty, at)| add(Member::hash_of(&ty.name), at)),
            Self::Derived => types.for_each(|(ty, at)| {
                ty.bases.iter().for_each(|base| add(Member::hash_of(&base.name), at))
            }),
            Self::Methods(kind) => (outline.members.iter().zip(0..))
                .filter(|(member, _)| kind.includes(member))
                .for_each(|(method, at)| add(method.name_hash, at)),
            Self::GlobalUsings => (outline.usings.iter().zip(0..))
                .filter(|(using, _)| using.is_global)
                .for_each(|(_, at)| add(Member::hash_of(""), at)),
        }
    }

    fn sorted(self, files: &[Arc<SourceFile>], ids: impl Iterator<Item = usize>) -> Vec<Entry> {
        let mut entries = Vec::new();
        for id in ids {
            let file = FileId(id as u32);
            self.list(files[id].outline(), |hash, at| entries.push(Entry { hash, file, at }));
        }
        entries.sort_unstable();
        entries
    }
}

impl Methods {
    fn includes(self, member: &Member) -> bool {
        member.kind == MemberKind::Method
            && match self {
                Self::Instance => !member.is_static,
                Self::Extension => member.is_extension,
                Self::StaticVirtual => member.is_static && member.is_virtual,
            }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry {
    hash: u32,
    pub file: FileId,
    /// The place of the type, member or using in its file's outline.
    pub at: u32,
}

/// The entries of each index, in the order of [`Index::ALL`].
#[derive(Default)]
pub(crate) struct Indexes([OnceLock<Arc<Vec<Entry>>>; Index::ALL.len()]);

impl Indexes {
    /// The declarations whose name has this [hash](Member::hash_of).
    pub fn get(&self, files: &[Arc<SourceFile>], index: Index, hash: u32) -> &[Entry] {
        let slot = Index::ALL.iter().take_while(|&&other| other != index).count();
        let entries = self.0[slot].get_or_init(|| index.sorted(files, 0..files.len()).into());
        let rest = &entries[entries.partition_point(|entry| entry.hash < hash)..];
        &rest[..rest.partition_point(|entry| entry.hash == hash)]
    }

    /// The indexes of the files as they are `now`, given that these are of the files `before`.
    pub fn updated(&self, before: &[Arc<SourceFile>], now: &[Arc<SourceFile>]) -> Self {
        if before.len() != now.len() {
            return Self::default();
        }
        let changed: Vec<_> =
            (0..now.len()).filter(|&id| !Arc::ptr_eq(&before[id], &now[id])).collect();
        Self(std::array::from_fn(|slot| {
            let Some(entries) = self.0[slot].get() else { return OnceLock::new() };
            let [old, new] =
                [before, now].map(|files| Index::ALL[slot].sorted(files, changed.iter().copied()));
            if old == new {
                return entries.clone().into();
            }
            let is_kept = |entry: &Entry| changed.binary_search(&(entry.file.0 as usize)).is_err();
            let mut entries: Vec<_> = entries.iter().copied().filter(is_kept).chain(new).collect();
            // This only has to merge two runs.
            entries.sort();
            Arc::new(entries).into()
        }))
    }
}
