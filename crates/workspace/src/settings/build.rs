//! The settings that come from MSBuild: from project files, or from a running build.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use caplint_rules::Rule;

use super::{Overrides, by_id};
use crate::folders::Surroundings;
use crate::msbuild::Build;
use crate::{Problem, paths};

/// The properties and items of a project that are settings.
#[derive(Clone, Debug, Default)]
pub struct BuildValues {
    /// The IDs of any tool's warnings.
    pub no_warn: Vec<String>,
    pub global_configs: Vec<PathBuf>,
    pub code_page: Option<String>,
}

impl BuildValues {
    fn of(project: &Path, warnings: &mut Vec<Problem>) -> Self {
        match Build::of_debug(project) {
            Ok(build) => Self {
                no_warn: build.no_warn(),
                global_configs: build.global_configs(),
                code_page: build.code_page(),
            },
            Err(problem) => {
                let message = format!("its settings are not used: {}", problem.message);
                warnings.push(Problem::warning(&problem.path, message));
                Self::default()
            }
        }
    }

    /// Two projects in one folder both compile its files, so one of them alone turns no warning off.
    fn common(mut self, other: Self) -> Self {
        self.no_warn.retain(|id| other.no_warn.contains(id));
        self.global_configs.retain(|config| other.global_configs.contains(config));
        Self { code_page: self.code_page.or(other.code_page), ..self }
    }
}

pub(super) struct BuildSettings {
    pub no_warn: BTreeSet<Rule>,
    pub global_configs: Vec<Arc<Path>>,
    pub code_page: Option<String>,
}

impl BuildSettings {
    pub fn of(
        around: &Surroundings,
        overrides: &Overrides,
        warnings: &mut Vec<Problem>,
    ) -> Arc<Self> {
        let projects = around.project.iter().chain(&around.other_projects);
        let values = (overrides.build.clone())
            .or_else(|| projects.map(|p| BuildValues::of(p, warnings)).reduce(BuildValues::common))
            .unwrap_or_default();
        let global_configs = values.global_configs.iter().map(|path| paths::resolve(path).into());
        Arc::new(Self {
            no_warn: values.no_warn.iter().filter_map(|id| by_id(id)).collect(),
            global_configs: global_configs.collect(),
            code_page: values.code_page,
        })
    }
}
