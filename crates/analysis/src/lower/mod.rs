//! Lowers one C# function to a flow graph. It needs the bindings, but no types.
//!
//! Two simplifications keep harmless code silent. A `for` or `foreach` runs at least once, because
//! a loop over the tasks that were just started does. And an exception leaves a `try` only at its
//! start, at its ends and at a `throw`, never between starting a task and awaiting it.

mod conditions;
mod expressions;
mod statements;

use caplint_flow::*;
use caplint_semantic::{Bindings, BoundMember, Variable, VariableId, VariableKind};
use caplint_syntax::Passing;
use caplint_syntax::ast::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::accesses::access;

/// What a [`Site`] stands for.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    Expression(ExprId),
    /// The last character of a statement, where its `using` ends.
    EndOf(StatementId),
    /// The keyword of a jump.
    StartOf(StatementId),
}

const END_OF: u32 = 1 << 31;
const START_OF: u32 = 1 << 30;

impl From<Origin> for Site {
    fn from(origin: Origin) -> Site {
        match origin {
            Origin::Expression(id) => Site(id.0),
            Origin::EndOf(id) => Site(id.0 | END_OF),
            Origin::StartOf(id) => Site(id.0 | START_OF),
        }
    }
}

impl From<Site> for Origin {
    fn from(Site(site): Site) -> Origin {
        match site & (END_OF | START_OF) {
            0 => Origin::Expression(ExprId(site)),
            END_OF => Origin::EndOf(StatementId(site & !END_OF)),
            _ => Origin::StartOf(StatementId(site & !START_OF)),
        }
    }
}

/// What all the functions of a member share.
pub(crate) struct Dialect {
    is_static: bool,
    legacy_foreach: bool,
    captured: Vec<bool>,
    /// For each variable, whether it keeps its first value and may be tested more than once.
    fixed: Vec<bool>,
    /// For each outermost expression, the captured variables that are declared inside it.
    declared_in: FxHashMap<ExprId, Vec<ExprId>>,
}

impl Dialect {
    pub fn new(member: &BoundMember, is_static: bool, legacy_foreach: bool) -> Self {
        let variables = member.bindings.variables.iter();
        let is_shared =
            |v: &Variable| matches!(v.kind, VariableKind::Parameter(Passing::Ref | Passing::Out));
        let captured = variables
            .map(|v| is_shared(v) || v.uses.iter().any(|mention| mention.function != v.function))
            .collect();
        let mut declared_in: FxHashMap<ExprId, Vec<ExprId>> = FxHashMap::default();
        for variable in member
            .bindings
            .variables
            .iter()
            .filter(|v| v.uses.iter().any(|mention| mention.function != v.function))
        {
            let outward = member.bindings.ancestors(variable.declaration).skip(1);
            outward
                .last()
                .into_iter()
                .for_each(|root| declared_in.entry(root).or_default().push(variable.declaration));
        }
        let is_fixed = |variable: &Variable| {
            (variable.uses.len() > 1 || matches!(variable.kind, VariableKind::Parameter(_)))
                && variable.uses.iter().all(|u| {
                    !matches!(
                        access(member, u.expression).0,
                        Access::Write | Access::WriteByReference
                    )
                })
        };
        Self {
            declared_in,
            is_static,
            legacy_foreach,
            captured,
            fixed: member.bindings.variables.iter().map(is_fixed).collect(),
        }
    }
}

pub(crate) fn function(member: &BoundMember, id: FunctionId, dialect: &Dialect) -> Graph {
    let BoundMember { tree, bindings, .. } = member;
    let function = &tree[id];
    let returns = function.return_type.as_ref();
    let mut builder = Builder {
        member,
        tree,
        bindings,
        dialect,
        is_coroutine: returns.is_some_and(|ty| ty.name == "IEnumerator" && ty.arguments.is_empty()),
        nodes: Vec::new(),
        open: Edges::new(),
        site: Site(0),
        temporaries: 0,
        frames: Vec::new(),
        exits: Edges::new(),
        labels: FxHashMap::default(),
        gotos: Vec::new(),
        declared_early: FxHashSet::default(),
    };
    builder.emit(Instruction::Nothing);
    let mut shared: FxHashMap<_, _> =
        bindings.captures(id).iter().map(|c| (slot(c.variable), None)).collect();
    for (parameter, index) in function.parameters.iter().zip(0..) {
        let Some(variable) = bindings.variable(parameter.declaration) else { continue };
        if bindings[variable].kind != VariableKind::Parameter(Passing::Value) {
            shared.insert(slot(variable), Some(index));
        }
        builder.assign(parameter.declaration, Some(Slot::Argument(index)), parameter.declaration);
    }
    function.initializer.map(|call| builder.value(call));
    match function.body {
        Body::Block(block) => builder.statement(block),
        Body::Expression(value) if returns.is_some_and(|ty| ty.name == "void") => {
            _ = builder.value(value)
        }
        Body::Expression(value) => builder.returns(Some(value)),
        Body::None => {}
    }
    let flavor = match () {
        _ if bindings.is_iterator(id) => Flavor::Iterator,
        _ if !function.is_async => Flavor::Plain,
        _ if returns.is_some_and(|ty| ty.name == "void") => Flavor::AsyncVoid,
        _ => Flavor::Async,
    };
    Graph::new(builder.finish(), flavor, shared)
}

fn slot(variable: VariableId) -> Slot {
    Slot::Variable(variable.0)
}

/// The last name of a name, a member access or a call of either.
pub(crate) fn last_name(tree: &Tree, id: ExprId) -> Option<&str> {
    match &tree[id].kind {
        Expr::Name(name, _) | Expr::Member { name, .. } => Some(name),
        Expr::This => Some("this"),
        Expr::Call { callee, .. } => last_name(tree, *callee),
        _ => None,
    }
}

/// Nodes whose next node is still to come.
type Edges = SmallVec<[NodeId; 2]>;

/// Something that a jump out of the current statement must pass or can end at.
enum Frame {
    Loop {
        breaks: Edges,
        continues: Edges,
    },
    /// `starts` has the label and the first node of each section so far.
    Switch {
        breaks: Edges,
        gotos: Edges,
        starts: Vec<(Option<ExprId>, NodeId)>,
    },
    Catch(Edges),
    Finally(StatementId),
    Lock(Slot),
    Using {
        resource: Slot,
        end: StatementId,
    },
}

struct Builder<'a> {
    member: &'a BoundMember,
    tree: &'a Tree,
    bindings: &'a Bindings,
    dialect: &'a Dialect,
    /// What it yields is waited for, as Unity does.
    is_coroutine: bool,
    nodes: Vec<Node>,
    open: Edges,
    site: Site,
    temporaries: u32,
    frames: Vec<Frame>,
    exits: Edges,
    /// The node of each label, and how many frames are around it.
    labels: FxHashMap<&'a str, (NodeId, usize)>,
    gotos: Vec<(&'a str, Edges)>,
    /// The declarations after a label, whose variables were made at the top of their block.
    declared_early: FxHashSet<ExprId>,
}

impl Builder<'_> {
    fn finish(mut self) -> Vec<Node> {
        for (label, edges) in std::mem::take(&mut self.gotos) {
            if let Some(&(target, _)) = self.labels.get(label) {
                self.connect(edges, target);
            }
        }
        self.open.extend(std::mem::take(&mut self.exits));
        self.emit(Instruction::Exit);
        self.nodes
    }

    /// Sets the site of the nodes to come.
    fn at(&mut self, id: ExprId) -> &mut Self {
        self.site = Origin::Expression(id).into();
        self
    }

    fn emit(&mut self, instruction: Instruction) -> NodeId {
        if self.open.len() > 1 && !matches!(instruction, Instruction::Nothing | Instruction::Exit) {
            self.emit(Instruction::Nothing);
        }
        let id = NodeId(self.nodes.len() as u32);
        self.nodes.push(Node { instruction, site: self.site, successors: SmallVec::new() });
        let edges = self.take();
        self.connect(edges, id);
        self.open.push(id);
        id
    }

    fn take(&mut self) -> Edges {
        std::mem::take(&mut self.open)
    }

    fn connect(&mut self, edges: Edges, to: NodeId) {
        for from in edges {
            let successors = &mut self.nodes[from.0 as usize].successors;
            if successors.last() != Some(&to) {
                successors.push(to);
            }
        }
    }

    fn temporary(&mut self) -> Slot {
        self.temporaries += 1;
        Slot::Temporary(self.temporaries)
    }

    /// Emits an instruction that gives a value, at `id`.
    fn compute(&mut self, id: ExprId, instruction: impl FnOnce(Slot) -> Instruction) -> Slot {
        let to = self.temporary();
        self.at(id).emit(instruction(to));
        to
    }

    fn this(&self) -> Slot {
        if self.dialect.is_static { Slot::World } else { Slot::This }
    }

    fn is_captured(&self, variable: Slot) -> bool {
        matches!(variable, Slot::Variable(index) if self.dialect.captured[index as usize])
    }

    /// Only captured variables and `ref` parameters are of interest to the rules.
    fn mark(&mut self, variable: Slot, access: Access) {
        if self.is_captured(variable) {
            self.emit(Instruction::Access(variable, access));
        }
    }
}
