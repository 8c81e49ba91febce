//! Gives the class of each Razor file what it takes from its place: its name, its namespace, and
//! the directives of the `_Imports.razor` or `_ViewImports.cshtml` files above it.
//!
//! The class of an imports file holds what that file injects, and counts as one more base of each
//! class below it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use caplint_syntax::outline::{MemberKind, Using};
use caplint_syntax::razor::Components;
use caplint_syntax::{Language, Name, SourceFile, TypeRef};
use rustc_hash::FxHashMap;

use crate::{Project, Reads};

/// A component's bases are searched for a parameter through this many declarations.
const MAX_DECLARATIONS: usize = 64;

impl Project {
    /// A project of files that are at `paths`, which matters to the Razor files among them.
    pub fn with_paths(paths: &[PathBuf], files: Vec<Arc<SourceFile>>) -> Self {
        Self::with_paths_after(paths, files, None)
    }

    /// Builds on an `earlier` state of the project. A Razor file that reads as it did there is the
    /// same file, so the [`Reads`] of it still hold.
    pub fn with_paths_after(
        paths: &[PathBuf],
        files: Vec<Arc<SourceFile>>,
        earlier: Option<&Project>,
    ) -> Self {
        if files.iter().all(|file| file.razor().is_none()) {
            return Self::after(files, earlier);
        }
        let known = earlier.and_then(|earlier| earlier.placements.as_deref());
        let places = Places::new(paths, &files);
        let mut read = files.clone();
        let mut placed = Vec::new();
        for (index, source) in files.iter().enumerate().filter(|(_, file)| file.razor().is_some()) {
            let place = places.of(index);
            let same = known.and_then(|known| known.files.get(&address(source)));
            let file = same.filter(|same| same.place == place).cloned().unwrap_or_else(|| {
                let first = place.apply(SourceFile::clone(source));
                Arc::new(Placed { source: source.clone(), place, first, second: None })
            });
            read[index] = file.first.clone();
            placed.push((index, file));
        }
        let first = Self::after(read.clone(), known.map(|known| &known.first));
        for (index, file) in &mut placed {
            // The first reading errs towards closures, so the second is needed only where it found one.
            if file.first.language() == Language::RazorComponent && file.first.may_capture() {
                read[*index] = Placed::second_reading(file, &first);
            }
        }
        let placed = placed.into_iter().map(|(_, file)| (address(&file.source), file)).collect();
        let mut project = Self::after(read, earlier);
        project.placements = Some(Arc::new(Placements { first, files: placed }));
        project
    }
}

/// How the Razor files of a project were read.
pub(crate) struct Placements {
    /// The project of the first readings.
    first: Project,
    /// By the [`address`] of the source.
    files: FxHashMap<usize, Arc<Placed>>,
}

fn address(source: &Arc<SourceFile>) -> usize {
    Arc::as_ptr(source).addr()
}

struct Placed {
    source: Arc<SourceFile>,
    place: Place,
    first: Arc<SourceFile>,
    /// The reading in the light of the components, with what was asked about them.
    second: Option<(Arc<SourceFile>, Reads)>,
}

impl Placed {
    fn second_reading(file: &mut Arc<Self>, components: &Project) -> Arc<SourceFile> {
        if let Some((second, _)) = file.second.as_ref().filter(|read| read.1.hold_in(components)) {
            return second.clone();
        }
        let components = components.recording();
        let second = file.place.apply(file.source.with_components(&components));
        *file = Arc::new(Self {
            source: file.source.clone(),
            place: file.place.clone(),
            first: file.first.clone(),
            second: components.take_reads().map(|reads| (second.clone(), reads)),
        });
        second
    }
}

/// What the class of a Razor file takes from the files around it.
#[derive(Clone, PartialEq)]
struct Place {
    name: Name,
    namespace: Name,
    usings: Vec<Using>,
    /// The base class, then the classes of the imports files. Empty for an imports file.
    bases: Vec<TypeRef>,
}

impl Place {
    fn apply(&self, mut file: SourceFile) -> Arc<SourceFile> {
        let outline = file.outline_mut();
        outline.usings.extend_from_slice(&self.usings);
        outline.types.iter_mut().for_each(|ty| ty.namespace = self.namespace.clone());
        if let Some(class) = outline.types.first_mut() {
            class.name = self.name.clone();
            match self.bases.split_first() {
                Some((base, imports)) => {
                    class.bases.retain(|other| other != base);
                    class.bases.insert(0, base.clone());
                    class.bases.extend_from_slice(imports);
                }
                None => class.bases.clear(),
            }
        }
        Arc::new(file)
    }
}

struct Places<'a> {
    paths: &'a [PathBuf],
    files: &'a [Arc<SourceFile>],
    /// The imports file of each folder, for components (`true`) and for views.
    imports: FxHashMap<(&'a Path, bool), usize>,
    /// The namespace of each partial class in a C# file, by its folder and name.
    code_behind: FxHashMap<(&'a Path, &'a str), &'a Name>,
}

impl<'a> Places<'a> {
    fn new(paths: &'a [PathBuf], files: &'a [Arc<SourceFile>]) -> Self {
        let (mut imports, mut code_behind) = (FxHashMap::default(), FxHashMap::default());
        for (index, (path, file)) in paths.iter().zip(files).enumerate() {
            if file.razor().is_none() {
                let types = file.outline().types.iter();
                let partial = types.filter(|ty| ty.is_partial && ty.parent.is_none());
                code_behind.extend(partial.map(|ty| ((folder(path), &*ty.name), &ty.namespace)));
            } else if is_imports(path) {
                imports.insert((folder(path), file.language() == Language::RazorComponent), index);
            }
        }
        Self { paths, files, imports, code_behind }
    }

    fn class_name(&self, index: usize) -> Name {
        let path = &self.paths[index];
        let name = identifier(&path.file_stem().unwrap_or_default().to_string_lossy());
        if is_imports(path) { format!("{name}{index}").into() } else { name }
    }

    fn of(&self, index: usize) -> Place {
        let path = &self.paths[index];
        let is_component = self.files[index].language() == Language::RazorComponent;
        // Nearest first.
        let imports: Vec<usize> = (folder(path).ancestors())
            .filter_map(|folder| self.imports.get(&(folder, is_component)).copied())
            .filter(|&other| other != index)
            .collect();
        let name = self.class_name(index);
        let code_behind = self.code_behind.get(&(folder(path), &*name)).filter(|_| is_component);
        let namespace = (self.declared_namespace(index).or(code_behind.copied()).cloned())
            .unwrap_or_else(|| self.implied_namespace(path, &imports));
        let inherited = std::iter::once(index).chain(imports.iter().copied()).find_map(|index| {
            let file = &self.files[index];
            file.outline()
                .types
                .first()?
                .bases
                .first()
                .filter(|_| file.razor().is_some_and(|razor| razor.inherits))
        });
        let default = TypeRef::named(if is_component { "ComponentBase" } else { "RazorPage" });
        let mut bases = Vec::new();
        if !is_imports(path) {
            bases.push(inherited.cloned().unwrap_or(default));
            bases.extend(imports.iter().map(|&other| TypeRef::named(&self.class_name(other))));
        }
        let usings = imports.iter().flat_map(|&other| &self.files[other].outline().usings);
        Place { name, namespace, usings: usings.cloned().collect(), bases }
    }

    fn declared_namespace(&self, index: usize) -> Option<&Name> {
        self.files[index].razor()?.namespace.as_ref()
    }

    /// The nearest `@namespace`, and then the folders below it. With none, the folder of the
    /// outermost imports file stands for the project's root namespace.
    fn implied_namespace(&self, path: &Path, imports: &[usize]) -> Name {
        let declared = imports.iter().find_map(|&i| Some((self.declared_namespace(i)?, i)));
        let top = match (declared, imports.last()) {
            (Some((_, index)), _) => folder(&self.paths[index]),
            (None, Some(&index)) => folder(folder(&self.paths[index])),
            (None, None) => Path::new(""),
        };
        let below = folder(path).strip_prefix(top).into_iter().flatten();
        let names = below.map(|folder| identifier(&folder.to_string_lossy()));
        let all: Vec<Name> =
            declared.map(|(name, _)| name.clone()).into_iter().chain(names).collect();
        all.join(".").into()
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn is_imports(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    ["_Imports.razor", "_ViewImports.cshtml"].iter().any(|known| name.eq_ignore_ascii_case(known))
}

fn identifier(name: &str) -> Name {
    name.chars().map(|c| if c.is_alphanumeric() || c == '.' { c } else { '_' }).collect()
}

impl Components for Project {
    fn is_declared(&self, component: &str) -> bool {
        self.types_named(component).any(|id| !self.declaration(id).bases.is_empty())
    }

    fn parameter_type(&self, component: &str, parameter: &str) -> Option<Name> {
        let mut types: Vec<_> = self.types_named(component).take(MAX_DECLARATIONS).collect();
        for next in 0..MAX_DECLARATIONS {
            let ty = *types.get(next)?;
            let is_it = |&id: &_| {
                let member = self.member(id);
                member.kind == MemberKind::Property
                    && self.name(id) == parameter
                    && self
                        .signature(id)
                        .attributes
                        .iter()
                        .any(|mark| mark.name.ends_with("Parameter"))
            };
            if let Some(property) = self.members(ty).find(is_it) {
                return Some(self.signature(property).ty.as_ref()?.name.clone());
            }
            for base in &self.declaration(ty).bases {
                let new: Vec<_> =
                    self.types_named(&base.name).filter(|id| !types.contains(id)).collect();
                types.extend(new.into_iter().take(MAX_DECLARATIONS));
            }
        }
        None
    }
}
