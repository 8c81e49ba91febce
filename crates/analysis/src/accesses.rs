//! What a mention of a variable does to it.

use caplint_flow::{Access, Instruction, NodeId, Slot};
use caplint_semantic::{BoundMember, Callee, Use, VariableId, VariableKind};
use caplint_syntax::Passing;
use caplint_syntax::ast::*;
use caplint_syntax::outline::TypeKind;

use crate::Analysis;

/// The methods that end an object's life.
pub const DISPOSERS: [&str; 2] = ["Dispose", "DisposeAsync"];

/// The methods that change a `List`, `Dictionary`, `HashSet`, `Queue`, `Stack` or `StringBuilder`.
pub const COLLECTION_MUTATORS: [&str; 29] = [
    "Add",
    "AddRange",
    "AddFirst",
    "AddLast",
    "Append",
    "AppendFormat",
    "AppendJoin",
    "AppendLine",
    "Clear",
    "Dequeue",
    "Enqueue",
    "ExceptWith",
    "Insert",
    "InsertRange",
    "IntersectWith",
    "Pop",
    "Push",
    "Remove",
    "RemoveAll",
    "RemoveAt",
    "RemoveRange",
    "RemoveWhere",
    "Replace",
    "Sort",
    "TryAdd",
    "TryDequeue",
    "TryPop",
    "UnionWith",
    "SymmetricExceptWith",
];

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
            Expr::Member { .. } if access != Access::Mutate => access = Access::WriteField,
            Expr::Index { target, .. } if *target == name => access = Access::Mutate,
            Expr::Call { callee, .. } if *callee == place => {
                let Expr::Member { target, name: method, .. } = &tree[place].kind else { break };
                return match method.as_str() {
                    _ if *target != name => break,
                    method if DISPOSERS.contains(&method) => (Access::Dispose, parent),
                    method if COLLECTION_MUTATORS.contains(&method) => (Access::Mutate, parent),
                    _ => break,
                };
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
    /// `Interlocked` or `Volatile`, which say that the variable is shared on purpose.
    Atomic,
    /// A collection that is not thread-safe is changed.
    Contents,
    Dispose,
}

impl Change {
    pub fn is_write(self) -> bool {
        matches!(self, Self::Overwrite | Self::Update)
    }
}

impl Analysis<'_> {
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
            (Access::Mutate, _) => {
                let ty = self.resolver.type_of_variable(variable);
                when(ty.is_some_and(|ty| ty.is_unsynchronised_collection()), Change::Contents)
            }
            _ => Change::None,
        }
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
                self.has_write_syntax(*function, position)
            }
            _ => match call.receiver.ty().map(|ty| ty.name.as_str()) {
                Some("Interlocked") if self.is_changed_by_owner(argument, &call.name) => true,
                Some("Interlocked" | "Volatile") => return Change::Atomic,
                _ if self.compiled_only_reads(parent, position) => false,
                _ => !matches!(
                    call.name.as_str(),
                    "VolatileRead" | "AsRef" | "AsPointer" | "Enter" | "TryEnter"
                ),
            },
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
                || access(self.resolver.member, mention.expression).0 == Access::Read
        };
        matches!(method, "Increment" | "Decrement" | "Add" | "Exchange")
            && !matches!(variable.kind, VariableKind::Parameter(_))
            && variable.uses.iter().all(is_plain)
    }

    fn parameter(&self, function: FunctionId, index: usize) -> Option<VariableId> {
        self.bindings.variable(self.tree[function].parameters.get(index)?.declaration)
    }

    fn has_write_syntax(&self, function: FunctionId, index: usize) -> bool {
        self.parameter(function, index).is_none_or(|variable| {
            let mut uses = self.bindings[variable].uses.iter();
            uses.any(|mention| access(self.resolver.member, mention.expression).0 != Access::Read)
        })
    }

    pub(crate) fn change_of_parameter(&self, function: FunctionId, index: usize) -> Option<Change> {
        let variable = self.parameter(function, index)?;
        let changes: Vec<_> = self.bindings[variable]
            .uses
            .iter()
            .map(|mention| self.change(variable, mention.expression).0)
            .collect();
        Some(match () {
            _ if changes.contains(&Change::Atomic) => Change::Atomic,
            _ if changes.iter().any(|change| change.is_write()) => Change::Update,
            _ => Change::None,
        })
    }
}
