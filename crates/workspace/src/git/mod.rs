//! What git ignores and what it tracks, from its files alone.

mod index;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use self::index::Index;
use crate::{paths, read};

/// The rules in force in one folder. A user's own list is not among them, since it would make the result differ from
/// one machine to the next.
#[derive(Clone, Default)]
pub(crate) struct Ignores {
    repository: Option<Arc<Repository>>,
    /// Outermost first.
    lists: Vec<Arc<Gitignore>>,
    ignores_all: bool,
}

struct Repository {
    top: PathBuf,
    /// The folder of this work tree's index.
    own: PathBuf,
    /// The folder that all work trees share.
    common: PathBuf,
    index: OnceLock<Index>,
}

impl Ignores {
    /// The rules of the folders above `folder`.
    pub fn above(folder: &Path) -> Self {
        let above: Vec<_> = folder.ancestors().skip(1).collect();
        above.into_iter().rev().fold(Self::default(), |ignores, folder| {
            ignores.enter(folder, folder.join(".git").exists(), folder.join(".gitignore").is_file())
        })
    }

    pub fn enter(mut self, folder: &Path, is_repository: bool, has_list: bool) -> Self {
        // The rules around a repository do not reach into it.
        if is_repository {
            let repository = Repository::at(folder);
            self = Self::default();
            self.add(folder, &repository.common.join("info/exclude"));
            self.repository = Some(Arc::new(repository));
        }
        if has_list {
            self.add(folder, &folder.join(".gitignore"));
        }
        self
    }

    /// The rules inside an ignored folder.
    pub fn only_tracked(&self) -> Self {
        Self { ignores_all: true, ..self.clone() }
    }

    pub fn ignore(&self, path: &Path, is_folder: bool) -> bool {
        let mut matches = self.lists.iter().rev().map(|list| list.matched(path, is_folder));
        self.ignores_all || matches.find(|found| !found.is_none()).is_some_and(|m| m.is_ignore())
    }

    /// Whether git tracks this source, link or submodule, or one under this folder.
    pub fn tracks(&self, path: &Path) -> bool {
        self.repository.as_ref().is_some_and(|repository| {
            let index = || Index::read(&repository.own, &repository.common);
            repository.index.get_or_init(index).holds(&paths::relative(path, &repository.top))
        })
    }

    /// A list or a line that cannot be read ignores nothing.
    fn add(&mut self, folder: &Path, list: &Path) {
        let mut builder = GitignoreBuilder::new(folder);
        for line in read::text(list).unwrap_or_default().lines() {
            builder.add_line(None, line).ok();
        }
        self.lists.extend(builder.build().ok().filter(|list| !list.is_empty()).map(Arc::new));
    }
}

impl Repository {
    /// In a submodule or a linked work tree, `.git` is a file that holds `gitdir: PATH`.
    fn at(top: &Path) -> Self {
        let follow = |folder: &Path, file: &str, label: &str| {
            let text = read::text(&folder.join(file)).ok()?;
            Some(folder.join(text.strip_prefix(label)?.trim()))
        };
        let own = follow(top, ".git", "gitdir:").unwrap_or_else(|| top.join(".git"));
        let common = follow(&own, "commondir", "").unwrap_or_else(|| own.clone());
        Self { top: top.to_owned(), own, common, index: OnceLock::new() }
    }
}
