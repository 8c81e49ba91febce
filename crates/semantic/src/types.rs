//! Turns written types into the project's types, and walks their bases.

use std::cell::RefCell;
use std::hash::Hash;
use std::rc::Rc;

use caplint_assembly::{References, TypeKey};
use caplint_syntax::outline::{MemberKind, TypeKind, UsingKind};
use caplint_syntax::{Name, TypeRef};
use rustc_hash::FxHashMap;

use crate::{FileId, MemberId, Resolver, TypeId};

/// A hierarchy is followed through this many types at most.
const MAX_RELATIVES: usize = 96;
/// Inference drops type arguments that would make a type larger than this.
const MAX_SIZE: u32 = 64;

/// A known type. One from a library has only its name, unless assemblies are read.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ty {
    pub name: Name,
    pub arguments: Rc<[Option<Ty>]>,
    pub declaration: Option<TypeId>,
    pub(crate) definition: Option<TypeKey>,
    /// No `using` leads to the definition, but it is the only type of its name.
    pub(crate) is_guess: bool,
    pub(crate) size: u32,
}

impl Ty {
    pub(crate) fn library(name: &str, mut arguments: Vec<Option<Ty>>) -> Self {
        let mut size = 1 + arguments.iter().flatten().map(|ty| ty.size).sum::<u32>();
        if size > MAX_SIZE {
            arguments.fill(None);
            size = 1;
        }
        Self {
            name: name.into(),
            arguments: arguments.into(),
            declaration: None,
            definition: None,
            is_guess: false,
            size,
        }
    }

    pub(crate) fn argument(&self, index: usize) -> Option<Ty> {
        self.arguments.get(index).cloned().flatten()
    }
}

/// What has been worked out about the project's types. It can serve many members.
#[derive(Default)]
pub struct TypeCache {
    hierarchies: Memo<Ty, Rc<[Ty]>>,
    members: Memo<(Ty, Name), Members>,
    descendants: Memo<TypeId, Rc<[TypeId]>>,
    found: Memo<(TypeRef, FileId, Option<TypeId>), Option<TypeId>>,
    pub(crate) references: Memo<FileId, References>,
}

type Members = Rc<[(MemberId, Ty)]>;
type Memo<K, V> = RefCell<FxHashMap<K, V>>;

pub(crate) fn remembered<K: Eq + Hash, V: Clone>(
    map: &Memo<K, V>,
    key: K,
    compute: impl FnOnce() -> V,
) -> V {
    if let Some(known) = map.borrow().get(&key) {
        return known.clone();
    }
    let value = compute();
    map.borrow_mut().insert(key, value.clone());
    value
}

/// Where a type is written, and what its type parameters stand for there.
#[derive(Clone)]
pub(crate) struct TypeScope {
    pub file: FileId,
    pub owner: Option<TypeId>,
    pub parameters: Vec<(Name, Option<Ty>)>,
}

impl Resolver<'_> {
    pub(crate) fn scope_of_type(&self, id: TypeId, instance: Option<&Ty>) -> TypeScope {
        let mut parameters = Vec::new();
        for ty in self.project.nesting(Some(id)) {
            let value = |index| instance.filter(|_| ty == id).and_then(|own| own.argument(index));
            let names = self.project.declaration(ty).type_parameters.iter().enumerate();
            parameters.extend(names.map(|(index, name)| (name.clone(), value(index))));
        }
        TypeScope { file: id.file, owner: Some(id), parameters }
    }

    /// The scope of a member's signature, when it is reached through `instance`.
    pub(crate) fn scope_of_member(&self, id: MemberId, instance: Option<&Ty>) -> TypeScope {
        let Some(owner) = self.project.owner(id) else {
            return TypeScope { file: id.file, owner: None, parameters: Vec::new() };
        };
        let mut scope = self.scope_of_type(owner, instance);
        let own = self.project.signature(id).type_parameters.iter().map(|n| (n.clone(), None));
        scope.parameters.splice(0..0, own);
        scope
    }

    pub(crate) fn declared_type(&self, id: TypeId) -> Ty {
        let ty = self.project.declaration(id);
        Ty { declaration: Some(id), ..Ty::library(&ty.name, vec![None; ty.type_parameters.len()]) }
    }

    pub(crate) fn resolve(&self, written: &TypeRef, scope: &TypeScope) -> Option<Ty> {
        if let Some((_, value)) = scope.parameters.iter().find(|p| p.0 == written.name) {
            return value.clone();
        }
        let alias = self.project.usings(scope.file).find_map(|using| match &using.kind {
            UsingKind::Alias(name, ty) if *name == written.name && written.qualifier.is_none() => {
                Some(ty)
            }
            _ => None,
        });
        match alias {
            Some(target) => self.alias_target(target, scope),
            None => self.named_type(written, scope, Self::resolve),
        }
    }

    /// No alias applies inside another: `using Item = List<Item>;`
    fn alias_target(&self, written: &TypeRef, scope: &TypeScope) -> Option<Ty> {
        self.named_type(written, scope, Self::alias_target)
    }

    fn named_type(
        &self,
        written: &TypeRef,
        scope: &TypeScope,
        argument: fn(&Self, &TypeRef, &TypeScope) -> Option<Ty>,
    ) -> Option<Ty> {
        if matches!(written.name.as_str(), "dynamic" | "object" | "Object") {
            return None;
        }
        let arguments = written.arguments.iter().map(|ty| argument(self, ty, scope)).collect();
        let declaration = self.find_type(written, scope);
        let ty = Ty { declaration, ..Ty::library(&written.name, arguments) };
        Some(self.defined(ty, written, scope))
    }

    fn find_type(&self, written: &TypeRef, scope: &TypeScope) -> Option<TypeId> {
        remembered(&self.cache.found, (written.clone(), scope.file, scope.owner), || {
            self.nearest_type(written, scope)
        })
    }

    fn nearest_type(&self, written: &TypeRef, scope: &TypeScope) -> Option<TypeId> {
        let project = self.project;
        let rank = |id: TypeId| {
            let ty = project.declaration(id);
            let parent = project.nesting(Some(id)).nth(1);
            if let Some(qualifier) = &written.qualifier {
                let container = parent.map_or(&ty.namespace, |p| &project.declaration(p).name);
                let same = container.rsplit('.').next() == Some(qualifier);
                return same.then_some(0);
            }
            let nearness = match parent {
                Some(p) => project.nesting(scope.owner).position(|o| project.is_same_type(o, p)),
                None => self.namespace_rank(&ty.namespace, scope),
            };
            // A build can add usings that no source file shows, and nested types are inherited.
            nearness.or_else(|| (!self.library.has_type(&ty.name)).then_some(usize::MAX))
        };
        (project.types_named(&written.name))
            .filter(|&id| project.declaration(id).type_parameters.len() == written.arguments.len())
            .filter_map(|id| Some((rank(id)?, id.file.0.abs_diff(scope.file.0), id)))
            .min()
            .map(|best| best.2)
    }

    /// Whether the member's file imports a namespace, or the member is inside it.
    pub fn sees_namespace(&self, namespace: &str) -> bool {
        self.namespace_rank(namespace, &self.scope()).is_some()
    }

    /// How near a namespace is to the scope, lowest first; `None` if it is not in view.
    pub(crate) fn namespace_rank(&self, namespace: &str, scope: &TypeScope) -> Option<usize> {
        let own = scope.owner.map_or("", |id| &self.project.declaration(id).namespace);
        let encloses =
            |rest: &str| namespace.is_empty() || rest.is_empty() || rest.starts_with('.');
        if let Some(rest) = own.strip_prefix(namespace).filter(|rest| encloses(rest)) {
            return Some(1000 + rest.len());
        }
        let imports = |kind: &UsingKind| match kind {
            UsingKind::Namespace(name) => namespace
                .strip_suffix(name.as_str())
                .is_some_and(|r| r.is_empty() || r.ends_with('.')),
            _ => false,
        };
        self.project.usings(scope.file).any(|using| imports(&using.kind)).then_some(100_000)
    }

    /// The type, its other parts, and everything that it derives from, nearest first.
    pub fn hierarchy(&self, ty: &Ty) -> Rc<[Ty]> {
        remembered(&self.cache.hierarchies, ty.clone(), || self.collect_bases(ty).into())
    }

    fn collect_bases(&self, ty: &Ty) -> Vec<Ty> {
        let mut all = Vec::new();
        let is_same = |a: &Ty, b: &Ty| {
            (&a.name, a.arguments.len(), a.declaration)
                == (&b.name, b.arguments.len(), b.declaration)
        };
        let add = |all: &mut Vec<Ty>, ty: Ty| match ty.declaration {
            _ if all.iter().any(|known| is_same(known, &ty)) => {}
            Some(id) => {
                let parts = self.project.parts(id).into_iter();
                all.extend(parts.map(|part| Ty { declaration: Some(part), ..ty.clone() }));
            }
            None => all.push(ty),
        };
        add(&mut all, ty.clone());
        let mut next = 0;
        while let Some(ty) = all.get(next).filter(|_| next < MAX_RELATIVES).cloned() {
            next += 1;
            self.compiled_bases(&ty).into_iter().for_each(|base| add(&mut all, base));
            let Some(id) = ty.declaration else { continue };
            let scope = self.scope_of_type(id, Some(&ty));
            for base in &self.project.declaration(id).bases {
                self.resolve(base, &scope).into_iter().for_each(|base| add(&mut all, base));
            }
        }
        // A class's methods hide the interface methods that they implement.
        all[1..].sort_by_cached_key(|ty| self.is_interface(ty));
        all
    }

    /// The types that derive from a declared one, at any distance.
    pub(crate) fn descendants(&self, id: TypeId) -> Rc<[TypeId]> {
        remembered(&self.cache.descendants, id, || self.collect_descendants(id).into())
    }

    fn collect_descendants(&self, id: TypeId) -> Vec<TypeId> {
        let mut all = vec![id];
        let mut next = 0;
        while let Some(&base) = all.get(next).filter(|_| all.len() < MAX_RELATIVES) {
            next += 1;
            let name = &self.project.declaration(base).name;
            for derived in self.project.types_deriving(name).take(MAX_RELATIVES) {
                let scope = self.scope_of_type(derived, None);
                let bases =
                    self.project.declaration(derived).bases.iter().filter(|b| b.name == name);
                let mut found = bases.filter_map(|written| self.find_type(written, &scope));
                if !all.contains(&derived) && found.any(|t| self.project.is_same_type(t, base)) {
                    all.extend(self.project.parts(derived));
                }
            }
        }
        all.split_off(1)
    }

    pub fn kind(&self, ty: &Ty) -> Option<TypeKind> {
        ty.declaration.map(|id| self.project.declaration(id).kind)
    }

    pub(crate) fn is_interface(&self, ty: &Ty) -> bool {
        self.kind(ty) == Some(TypeKind::Interface)
            || self.definition(ty).is_some_and(|definition| definition.is_interface())
    }

    /// A library's collection that is not safe to change from several threads.
    pub fn is_unsynchronised(&self, ty: &Ty) -> bool {
        ty.declaration.is_none() && self.library.is_unsynchronised(&ty.name)
    }

    /// The members of this name in a hierarchy, each with the type that declares it. A primary
    /// constructor stands for its parameters.
    pub fn members_named(&self, ty: &Ty, name: &str) -> Members {
        remembered(&self.cache.members, (ty.clone(), name.into()), || {
            let mut found = Vec::new();
            for ty in self.hierarchy(ty).iter() {
                let Some(id) = ty.declaration else { continue };
                let project = self.project;
                let primary = project.members(id).next().filter(|&first| {
                    project.member(first).kind == MemberKind::PrimaryConstructor
                        && project.signature(first).parameters.iter().any(|p| p.name == name)
                });
                found.extend(
                    project.members_named(id, name).chain(primary).map(|m| (m, ty.clone())),
                );
            }
            found.into()
        })
    }
}
