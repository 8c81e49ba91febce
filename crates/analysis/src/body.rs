//! Parsed members and their graphs, made on demand and shared between threads.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use caplint_flow::Graph;
use caplint_semantic::{BoundMember, MemberId, Project};
use caplint_syntax::ParseError;
use caplint_syntax::ast::FunctionId;
use rustc_hash::FxHashMap;

use crate::lower::{self, Dialect};
use crate::session::Answers;

pub struct Body {
    pub member: BoundMember,
    is_static: bool,
    legacy_foreach: bool,
    dialect: OnceLock<Dialect>,
    graphs: Vec<OnceLock<Graph>>,
}

impl Body {
    pub fn graph(&self, function: FunctionId) -> &Graph {
        let dialect = || Dialect::new(&self.member, self.is_static, self.legacy_foreach);
        self.graphs[function.index()].get_or_init(|| {
            lower::function(&self.member, function, self.dialect.get_or_init(dialect))
        })
    }
}

/// The bodies of a project's members.
pub struct Bodies<'a> {
    pub project: &'a Project,
    pub(crate) legacy_foreach: bool,
    callees: Mutex<FxHashMap<MemberId, Option<Arc<Body>>>>,
    pub(crate) answers: Answers,
}

impl<'a> Bodies<'a> {
    /// With `legacy_foreach`, all iterations of a `foreach` share one variable, as before C# 5.
    pub fn new(project: &'a Project, legacy_foreach: bool) -> Self {
        Self { project, legacy_foreach, callees: Mutex::default(), answers: Answers::default() }
    }

    pub fn parse(&self, id: MemberId) -> Result<Body, ParseError> {
        let member = BoundMember::new(self.project, id)?;
        let (is_static, legacy_foreach) = (self.project.member(id).is_static, self.legacy_foreach);
        let graphs = member.tree.functions.iter().map(|_| OnceLock::new()).collect();
        Ok(Body { member, is_static, legacy_foreach, dialect: OnceLock::new(), graphs })
    }

    /// The body of a callee. Only those are kept, since only those are asked for twice.
    pub(crate) fn callee(&self, id: MemberId) -> Option<Arc<Body>> {
        let lock = || self.callees.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = lock().get(&id) {
            return known.clone();
        }
        let body = self.parse(id).ok().map(Arc::new);
        lock().entry(id).or_insert(body).clone()
    }
}
