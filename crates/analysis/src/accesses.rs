//! What a mention of a variable does to it.

use caplint_flow::{Access, Fact, Instruction, NodeId, Slot, Trait};
use caplint_semantic::{BoundMember, Callee, Use, VariableId, VariableKind};
use caplint_syntax::Passing;
use caplint_syntax::ast::*;
use caplint_syntax::outline::TypeKind;

use crate::Analysis;

/// What the syntax around a name says happens to its variable, and the expression that does it.
pub(crate) fn access(member: &BoundMember, name: ExprId) -> (Access, ExprId) {
    let BoundMember { tree, bindings, .. } = member;
    let mut place = name;
    let mut access = Access::Write;
    while let Some(parent) = bindings.parent(place) {
        match &tree[parent].kind {
            Expr::Assign { target, .. } | Expr::Step { target, .. } if *target == place => {
                return (access, parent);
            }
            Expr::Tuple(_) => {}
            Expr::Member { .. } if access != Access::WriteElement => access = Access::WriteField,
            Expr::Index { target, .. } if *target == name => access = Access::WriteElement,
            Expr::Call { callee, .. } if *callee == place => {
                let is_on_it =
                    matches!(tree[place].kind, Expr::Member { target, .. } if target == name);
                return if is_on_it { (Access::Call, parent) } else { (Access::Read, name) };
            }
            Expr::Call { arguments, .. } | Expr::New { arguments, .. } => {
                let argument = arguments.iter().find(|argument| argument.value == place);
                return match argument.map(|argument| argument.passing) {
                    Some(Passing::Ref) if place == name => (Access::WriteByReference, name),
                    Some(Passing::Out) => (access, place),
                    _ => break,
                };
            }
            _ => break,
        }
        place = parent;
    }
    (Access::Read, name)
}

/// What a mention does to its variable, once types and callees are taken into account.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    None,
    /// It gets a value that does not depend on the old one.
    Overwrite,
    /// `+=`, `++`, a `ref` argument or a field of a struct.
    Update,
    /// `Interlocked`, `Volatile` or a callee that takes a lock, which say that the variable is shared on purpose.
    Atomic,
    /// A collection that is not thread-safe is changed.
    Contents,
    Dispose,
}

impl Change {
    pub fn is_write(self) -> bool {
        matches!(self, Self::Overwrite | Self::Update)
    }

    /// Whether two threads that make it at once can lose data.
    pub fn is_racy(self) -> bool {
        self.is_write() || self == Self::Contents
    }
}

impl Analysis<'_> {
    /// Whether a node of `function` gives the variable a new value. `x ??= Make()` only gives it its first.
    pub fn overwrites(&self, function: FunctionId, node: NodeId, variable: VariableId) -> bool {
        let by = self.expression(self.graph(function)[node].site).map(|by| &self.tree[by].kind);
        self.change_at(function, node, variable).is_write()
            && !matches!(by, Some(Expr::Assign { operator: Assignment::Coalesce, .. }))
    }

    /// Whether the variable is ever given another value.
    pub fn is_written(&self, variable: VariableId) -> bool {
        let mut uses = self.bindings[variable].uses.iter();
        uses.any(|mention| self.change(variable, mention.expression).0.is_write())
    }

    /// Whether a statement may write or dispose the variable with no mention that says so: a `using`,
    /// a `goto` back over its declaration, or a `foreach` as the older compilers had it.
    pub fn changes_implicitly(&self, variable: VariableId) -> bool {
        let (tree, declared) = (self.tree, &self.bindings[variable]);
        let names = |resource: StatementId| {
            declared.statement == Some(resource)
                || declared
                    .uses
                    .iter()
                    .any(|u| self.bindings.statement(u.expression) == Some(resource))
        };
        declared.kind == VariableKind::Foreach && self.session.bodies.legacy_foreach
            || matches!(
                declared.statement.map(|id| &tree[id].kind),
                Some(Stmt::Local { kind: LocalKind::Using | LocalKind::AwaitUsing, .. })
            )
            || self.bindings.resources.iter().copied().any(names)
            || self.bindings.has_label
    }

    /// What the mention `name` does to its variable, and the expression that does it.
    pub fn change(&self, variable: VariableId, name: ExprId) -> (Change, ExprId) {
        let (access, by) = access(self.resolver.member, name);
        (self.refine(variable, access, Some(by)), by)
    }

    /// What a node of `function`'s graph does to the variable.
    pub fn change_at(&self, function: FunctionId, node: NodeId, variable: VariableId) -> Change {
        let node = &self.graph(function)[node];
        match node.instruction {
            Instruction::Access(slot, access) if slot == Slot::Variable(variable.0) => {
                self.refine(variable, access, self.expression(node.site))
            }
            _ => Change::None,
        }
    }

    fn refine(&self, variable: VariableId, access: Access, by: Option<ExprId>) -> Change {
        let when = |is_so: bool, change| if is_so { change } else { Change::None };
        match (access, by.map(|by| (by, &self.tree[by].kind))) {
            (Access::Dispose, _) => Change::Dispose,
            (Access::Write, Some((_, Expr::Step { .. }))) => Change::Update,
            (Access::Write, Some((_, Expr::Assign { operator, .. })))
                if *operator != Assignment::Plain =>
            {
                Change::Update
            }
            (Access::Write, _) => Change::Overwrite,
            (Access::WriteField, Some((by, _))) => {
                when(self.writes_into_struct(by), Change::Update)
            }
            (Access::WriteByReference, Some((by, _))) => self.by_reference(by),
            (Access::Call, Some((call, _))) if self.does(call, Fact::Disposes) => Change::Dispose,
            (Access::Call, Some((call, _))) => {
                let may_change = |name| self.facts_by_name(name).has(Fact::Mutates);
                let is_change =
                    self.name_of(call).is_some_and(may_change) && self.is_unsynchronised(variable);
                when(is_change, Change::Contents)
            }
            (Access::WriteElement, _) => when(self.is_unsynchronised(variable), Change::Contents),
            _ => Change::None,
        }
    }

    /// `IList<T> items = new List<T>();` is as unsafe as the list.
    fn is_unsynchronised(&self, variable: VariableId) -> bool {
        let declared = &self.bindings[variable];
        let value =
            declared.value.filter(|&value| matches!(self.tree[value].kind, Expr::New { .. }));
        let ty = self.resolver.type_of(value.unwrap_or(declared.declaration));
        ty.is_some_and(|ty| self.has_trait(&ty, Trait::Unsynchronised))
    }

    /// In `a.b.c = 1` the variable `a` itself changes only if both `a` and `b` are structs.
    fn writes_into_struct(&self, write: ExprId) -> bool {
        let (Expr::Assign { target: place, .. } | Expr::Step { target: place, .. }) =
            self.tree[write].kind
        else {
            return false;
        };
        let outer = |&id: &ExprId| match self.tree[id].kind {
            Expr::Member { target, .. } => Some(target),
            _ => None,
        };
        let mut objects = std::iter::successors(outer(&place), outer).peekable();
        objects.peek().is_some()
            && objects.all(|object| {
                self.resolver.type_of(object).is_some_and(|ty| match self.resolver.kind(&ty) {
                    Some(kind) => kind == TypeKind::Struct,
                    None => ty.is_library_struct(),
                })
            })
    }

    fn by_reference(&self, argument: ExprId) -> Change {
        let Some(parent) = self.bindings.parent(argument) else { return Change::Update };
        let (Expr::Call { arguments, .. } | Expr::New { arguments, .. }) = &self.tree[parent].kind
        else {
            return Change::Update;
        };
        let position = arguments.iter().position(|a| a.value == argument).unwrap_or_default();
        let call = self.resolver.call(parent);
        let writes = match &call.callee {
            Callee::Method(method) if !self.resolver.project.member(method.member).is_bodiless => {
                return self
                    .session
                    .change_of_parameter(method.member, method.parameters[position]);
            }
            Callee::LocalFunction(function)
                if !self.tree[*function].span.contains(self.tree[argument].span) =>
            {
                return self.change_of_parameter(*function, position).unwrap_or(Change::Update);
            }
            _ if self.does(parent, Fact::Atomic) => {
                if !self.is_changed_by_owner(argument, &call.name) {
                    return Change::Atomic;
                }
                true
            }
            _ => !self.does(parent, Fact::Reads) && !self.compiled_only_reads(parent, position),
        };
        if writes { Change::Update } else { Change::None }
    }

    /// Whether `Interlocked` changes a local that no closure passes by reference. Those closures
    /// read it as they would any other.
    fn is_changed_by_owner(&self, argument: ExprId, method: &str) -> bool {
        let Some(variable) = self.bindings.variable(argument).map(|id| &self.bindings[id]) else {
            return false;
        };
        let is_plain = |mention: &Use| {
            mention.function == variable.function
                || access(self.resolver.member, mention.expression).0.is_read()
        };
        !matches!(method, "Read" | "Write" | "CompareExchange")
            && !matches!(variable.kind, VariableKind::Parameter(_))
            && variable.uses.iter().all(is_plain)
    }

    fn parameter(&self, function: FunctionId, index: usize) -> Option<VariableId> {
        self.bindings.variable(self.tree[function].parameters.get(index)?.declaration)
    }

    fn writes_under_lock(&self, function: FunctionId, variable: VariableId) -> bool {
        let (graph, slot) = (self.graph(function), Slot::Variable(variable.0));
        let is_write = |&&node: &&NodeId| matches!(graph[node].instruction, Instruction::Access(_, access) if !access.is_read() && access != Access::Declare);
        let (locks, mut writes) =
            (self.locks(function), graph.mentions(slot).iter().filter(is_write).peekable());
        writes.peek().is_some() && writes.all(|&node| locks.guard(node))
    }

    pub(crate) fn change_of_parameter(&self, function: FunctionId, index: usize) -> Option<Change> {
        let variable = self.parameter(function, index)?;
        // Local functions can hand the parameter round among themselves.
        if !self.asked.borrow_mut().insert(variable) {
            return Some(Change::None);
        }
        let changes: Vec<_> = self.bindings[variable]
            .uses
            .iter()
            .map(|mention| self.change(variable, mention.expression).0)
            .collect();
        self.asked.borrow_mut().remove(&variable);
        Some(match () {
            _ if changes.contains(&Change::Atomic) => Change::Atomic,
            _ if !changes.iter().any(|change| change.is_write()) => Change::None,
            _ if self.writes_under_lock(function, variable) => Change::Atomic,
            _ => Change::Update,
        })
    }
}
