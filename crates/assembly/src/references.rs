//! The assemblies that one project can see, and how a name in one leads to a definition in another.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};
use std::time::SystemTime;

use rustc_hash::FxHashMap;

use crate::assembly::Member;
use crate::read::{Error, Image, Result, Signature, Table, Token, Type};
use crate::{Assembly, MethodDef, TypeDef};

const MAX_FORWARDS: usize = 8;
/// A hierarchy is followed through this many types at most.
const MAX_RELATIVES: usize = 256;

/// The files that have been named, so that all projects share what is read from each.
#[derive(Default)]
pub struct Catalog(Mutex<FxHashMap<PathBuf, Arc<Entry>>>);

struct Entry {
    path: PathBuf,
    /// The file's name without its extension, in lower case.
    name: String,
    opened: OnceLock<Opened>,
}

struct Opened {
    stamp: Option<(SystemTime, u64)>,
    is_native: bool,
    assembly: Result<Assembly>,
}

/// A file that was needed and could not be read, or not all of it.
pub struct Trouble {
    pub path: PathBuf,
    pub error: Error,
    /// It is sound, but no .NET assembly.
    pub is_native: bool,
}

type Listing = Box<dyn FnOnce() -> Vec<Arc<Entry>> + Send>;

/// Some assemblies, which are not even listed until one is needed.
pub struct Shelf(LazyLock<Vec<Arc<Entry>>, Listing>);

/// Of two assemblies with one name, the earlier counts.
#[derive(Clone, Default)]
pub struct References {
    pub libraries: Vec<Arc<Shelf>>,
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Catalog {
    pub fn shelf(
        self: &Arc<Self>,
        list: impl FnOnce() -> Vec<PathBuf> + Send + 'static,
    ) -> Arc<Shelf> {
        let catalog = self.clone();
        let listing = move || list().into_iter().map(|path| catalog.entry(path)).collect();
        Arc::new(Shelf(LazyLock::new(Box::new(listing))))
    }

    fn entries(&self) -> impl std::ops::DerefMut<Target = FxHashMap<PathBuf, Arc<Entry>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn entry(&self, path: PathBuf) -> Arc<Entry> {
        let new = |path: &PathBuf| {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            Arc::new(Entry { path: path.clone(), name, opened: OnceLock::new() })
        };
        self.entries().entry(path).or_insert_with_key(new).clone()
    }

    /// Shelves that are made after this read the changed files again.
    pub fn forget_changed(&self) {
        self.entries()
            .retain(|path, entry| entry.opened.get().is_some_and(|o| o.stamp == stamp(path)));
    }

    pub fn troubles(&self) -> Vec<Trouble> {
        let trouble = |entry: &Arc<Entry>| {
            let opened = entry.opened.get()?;
            let error = opened.assembly.as_ref().map_or_else(Some, Assembly::damage)?.clone();
            Some(Trouble { path: entry.path.clone(), error, is_native: opened.is_native })
        };
        self.entries().values().filter_map(trouble).collect()
    }
}

impl Entry {
    fn assembly(&self) -> Option<&Assembly> {
        let opened = self.opened.get_or_init(|| {
            let (stamp, image) = (stamp(&self.path), Image::open(&self.path));
            Opened {
                stamp,
                is_native: image.as_ref().is_ok_and(Image::is_native),
                assembly: image.and_then(|image| Assembly::in_image(&self.path, image)),
            }
        });
        opened.assembly.as_ref().ok()
    }
}

/// Whether a namespace, or an assembly's name, belongs to a library that the bundled table describes.
/// There the table is more exact than IL can be; in any other, a name that it has is a coincidence.
pub fn is_described(name: &str) -> bool {
    fn root(name: &str) -> &str {
        name.split('.').next().unwrap_or(name)
    }
    static ROOTS: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let mut roots: Vec<_> = caplint_flow::Table::bundled().namespaces().map(root).collect();
        roots.dedup();
        // These assemblies are named for no namespace.
        roots.extend(["mscorlib", "netstandard"]);
        roots
    });
    ROOTS.iter().any(|known| known.eq_ignore_ascii_case(root(name)))
}

impl References {
    /// Only these files.
    pub fn to(paths: Vec<PathBuf>) -> Self {
        Self { libraries: vec![Arc::<Catalog>::default().shelf(|| paths)] }
    }

    /// Whether all that has been read through these is the same in `later`, which the same
    /// [`Catalog`] gave.
    pub fn hold_in(&self, later: &Self) -> bool {
        let is_same = |(was, is): (&Arc<Entry>, &Arc<Entry>)| {
            Arc::ptr_eq(was, is) || was.opened.get().is_none() && was.path == is.path
        };
        let holds = |(was, is): (&Arc<Shelf>, &Arc<Shelf>)| {
            LazyLock::get(&was.0)
                .is_none_or(|was| was.len() == is.0.len() && was.iter().zip(&*is.0).all(is_same))
        };
        self.libraries.len() == later.libraries.len()
            && self.libraries.iter().zip(&later.libraries).all(holds)
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.libraries.iter().flat_map(|shelf| shelf.0.iter().map(Arc::as_ref))
    }

    /// For each file in order, its assembly if that has been opened.
    pub(crate) fn open_files(&self) -> impl Iterator<Item = Option<&Assembly>> {
        self.entries().map(|entry| entry.opened.get()?.assembly.as_ref().ok())
    }

    pub fn assemblies(&self) -> impl Iterator<Item = &Assembly> {
        self.searched(true)
    }

    /// Without `described`, the libraries that the bundled table describes are not even opened.
    pub fn searched(&self, described: bool) -> impl Iterator<Item = &Assembly> {
        let entries = self.entries().filter(move |entry| described || !is_described(&entry.name));
        entries.filter_map(Entry::assembly)
    }

    fn referenced(&self, from: &Assembly, scope: Token) -> Option<&Assembly> {
        let name = from.metadata.text(scope, 6).to_lowercase();
        self.entries().filter(|entry| entry.name == name).find_map(Entry::assembly)
    }

    /// The definition of a row of `TypeDef` or `TypeRef`, through any type forwarders.
    pub fn resolve_type<'a>(&'a self, from: &'a Assembly, token: Token) -> Option<TypeDef<'a>> {
        if token.table() != Table::TypeRef {
            return from.own_type(token);
        }
        let mut nesting: Vec<_> = from.nesting(token).collect();
        let outermost = nesting.pop()?;
        let (namespace, name) = (from.namespace(outermost), from.type_name(outermost));
        let scope = from.metadata.link(outermost, 0);
        let home = if scope.table() == Table::AssemblyRef {
            self.referenced(from, scope)
        } else {
            Some(from)
        };
        let found = match home {
            Some(home) => self.top_level(home, namespace, name),
            // Its file has been renamed.
            None => self.searched(false).find_map(|other| self.top_level(other, namespace, name)),
        };
        nesting.iter().try_rfold(found?, |outer, &inner| {
            let name = from.type_name(inner);
            let mut namesakes =
                outer.assembly.named(name).filter_map(|row| outer.assembly.own_type(row));
            namesakes.find(|ty| ty.name() == name && ty.enclosing() == Some(outer))
        })
    }

    fn top_level<'a>(
        &'a self,
        mut home: &'a Assembly,
        namespace: &str,
        name: &str,
    ) -> Option<TypeDef<'a>> {
        for _ in 0..MAX_FORWARDS {
            let row = home.named(name).find(|&row| {
                (home.type_name(row), home.namespace(row)) == (name, namespace)
                    && home.nesting(row).nth(1).is_none()
            })?;
            if row.table() == Table::TypeDef {
                return home.own_type(row);
            }
            let target = home.metadata.link(row, 4);
            home =
                self.referenced(home, Some(target).filter(|t| t.table() == Table::AssemblyRef)?)?;
        }
        None
    }

    pub(crate) fn resolve_method<'a>(
        &'a self,
        from: &'a Assembly,
        token: Token,
    ) -> Option<MethodDef<'a>> {
        from.own_method(token).or_else(|| {
            let member = from.member(token);
            let classes = self.classes(self.resolve_type(from, member.owner)?);
            classes.flat_map(TypeDef::methods).find(|&method| is_same(method, from, member))
        })
    }

    /// The type, then each class that it derives from, as far as they can be found.
    pub(crate) fn classes<'a>(&'a self, ty: TypeDef<'a>) -> impl Iterator<Item = TypeDef<'a>> {
        let base = |ty: &TypeDef<'a>| {
            let base = ty.base()?.token()?;
            // It has no method of interest, and finding it would open the largest assembly there is.
            (ty.assembly.type_name(base) != "Object")
                .then(|| self.resolve_type(ty.assembly, base))?
        };
        std::iter::successors(Some(ty), base).take(MAX_RELATIVES)
    }

    /// The methods that a virtual call can end up in, among the types of the method's own assembly
    /// and of `near`. `None` if there are more than `limit`.
    pub(crate) fn implementations<'a>(
        &'a self,
        method: MethodDef<'a>,
        near: TypeDef<'a>,
        limit: usize,
    ) -> Option<Vec<MethodDef<'a>>> {
        let mut found = Vec::from_iter((!method.is_abstract()).then_some(method));
        if !method.is_overridable() {
            return Some(found);
        }
        let wanted = method.signature()?;
        let overrides = |other: &MethodDef| {
            // An explicit implementation has the name of its interface in front.
            other.is_virtual()
                && other
                    .name()
                    .strip_suffix(method.name())
                    .is_some_and(|s| s.is_empty() || s.ends_with('.'))
                && other.signature().is_some_and(|own| {
                    same_parameters((other.assembly, &own), (method.assembly, &wanted), true)
                })
        };
        let is_below = self.classes(near).any(|class| class == method.owner());
        let (mut types, mut next) = (vec![if is_below { near } else { method.owner() }], 0);
        while let Some(&ty) = types.get(next) {
            next += 1;
            // A class can take the implementation of its interface from its base.
            let own = self.classes(ty).find_map(|class| class.methods().filter(overrides).last());
            found.extend(own.filter(|own| !own.is_abstract() && !found.contains(own)));
            let elsewhere = Some(near.assembly).filter(|&other| !std::ptr::eq(other, ty.assembly));
            for derived in
                [ty.assembly].into_iter().chain(elsewhere).flat_map(|a| a.deriving(ty.name()))
            {
                let is_ty = |base: Type| {
                    base.token().and_then(|t| self.resolve_type(derived.assembly, t)) == Some(ty)
                };
                if !types.contains(&derived)
                    && derived
                        .bases()
                        .filter(|b| derived.assembly.short_name(b) == ty.short_name())
                        .any(is_ty)
                {
                    types.push(derived);
                }
                if found.len() > limit || types.len() > MAX_RELATIVES {
                    return None;
                }
            }
        }
        Some(found)
    }
}

fn is_same(method: MethodDef, from: &Assembly, member: Member) -> bool {
    method.name() == member.name
        && method.signature().zip(Signature::parse(member.signature).ok()).is_some_and(
            |(own, wanted)| same_parameters((method.assembly, &own), (from, &wanted), false),
        )
}

/// With `loosely`, a type parameter of the second's class stands for any type.
fn same_parameters(a: (&Assembly, &Signature), b: (&Assembly, &Signature), loosely: bool) -> bool {
    a.1.generic_count == b.1.generic_count
        && same_types((a.0, &a.1.parameters), (b.0, &b.1.parameters), loosely)
}

fn same_types(a: (&Assembly, &[Type]), b: (&Assembly, &[Type]), loosely: bool) -> bool {
    let one = std::slice::from_ref::<Type>;
    let same = |(x, y): (&Type, &Type)| match (x.bare(), y.bare()) {
        (_, Type::ClassParameter(_)) if loosely => true,
        (Type::ClassParameter(x), Type::ClassParameter(y))
        | (Type::MethodParameter(x), Type::MethodParameter(y)) => x == y,
        (Type::Primitive(x), Type::Primitive(y)) => x == y,
        (
            Type::Named { token: x, arguments: xs, .. },
            Type::Named { token: y, arguments: ys, .. },
        ) => a.0.type_name(*x) == b.0.type_name(*y) && same_types((a.0, xs), (b.0, ys), loosely),
        (Type::Array(x, _), Type::Array(y, _))
        | (Type::Pointer(x), Type::Pointer(y))
        | (Type::Reference(x), Type::Reference(y)) => {
            same_types((a.0, one(x)), (b.0, one(y)), loosely)
        }
        (Type::Function(_), Type::Function(_)) => true,
        _ => false,
    };
    a.1.len() == b.1.len() && a.1.iter().zip(b.1).all(same)
}
