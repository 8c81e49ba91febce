//! The flow representation: one small instruction per node, and edges for control flow.
//!
//! Nodes are in the order of the code, so an edge to an earlier node closes a loop. The first node
//! is the entry. A path that ends in an uncaught exception just stops, and reaches no exit.

use std::collections::VecDeque;
use std::sync::OnceLock;

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::{Act, Callees, Field, Known, Locks, Reach};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u32);

/// The front end's own name for the place that a node came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site(pub u32);

/// Somewhere a value can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    /// Static fields, and whatever else lives for good.
    World,
    This,
    /// The object that the caller passed. The parameter is a variable that starts as a copy of it.
    Argument(u32),
    Variable(u32),
    /// A value within an expression. It is gone after the last node that names it.
    Temporary(u32),
}

#[derive(Clone, Debug)]
pub struct Node {
    pub instruction: Instruction,
    pub site: Site,
    pub successors: SmallVec<[NodeId; 2]>,
}

/// An operand is `None` where it can hold nothing, as a literal cannot.
#[derive(Clone, Debug)]
pub enum Instruction {
    Nothing,
    /// Marks what happens to a variable, for the rules. It moves no value.
    Access(Slot, Access),
    Copy {
        to: Slot,
        from: Option<Slot>,
    },
    /// A new object that nothing else refers to.
    Fresh {
        to: Slot,
    },
    /// Reads a field or property, or with no name an element.
    Load {
        to: Slot,
        from: Slot,
        name: Option<CompactString>,
    },
    /// Writes a field or property, or with no field an element.
    Store {
        into: Slot,
        field: Option<Field>,
        value: Option<Slot>,
        how: Storing,
    },
    Unsubscribe {
        value: Slot,
    },
    Closure {
        to: Slot,
        function: u32,
        captures: Vec<Slot>,
    },
    /// A constructor has the new object both as `receiver` and as `to`.
    Call {
        to: Slot,
        receiver: Option<Slot>,
        arguments: Vec<Option<Slot>>,
    },
    Await {
        to: Slot,
        from: Option<Slot>,
    },
    /// Runs through a sequence, and gives its elements.
    Enumerate {
        to: Slot,
        from: Slot,
    },
    /// What a statement does to an object by itself, as `lock` does.
    Operate(Act, Slot),
    /// Only reached when a variable that never changes is true or not null, or else the opposite.
    Assume(Slot, bool),
    /// A `return`, `break` or `continue` that ends a `using` or runs a `finally` on its way.
    Leave,
    /// Only reached when the slot is null or empty.
    AssumeEmpty(Slot),
    Yield(Option<Slot>),
    Return(Slot),
    Exit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// From here on the name stands for a fresh variable.
    Declare,
    Read,
    Write,
    /// A write if the variable is a struct: `point.X = 1`.
    WriteField,
    /// A write unless the callee only reads it: `Use(ref x)`.
    WriteByReference,
    /// An element is set: `map[key] = x`.
    WriteElement,
    /// A method is called on it, which may change or dispose the object.
    Call,
    /// Its `using` ends.
    Dispose,
}

impl Access {
    /// Whether the variable itself keeps its value, and so do its parts.
    pub fn is_read(self) -> bool {
        matches!(self, Self::Read | Self::Call)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storing {
    /// Whatever the field held is gone.
    Replace,
    Add,
    Subscribe,
}

/// When the function's code runs, seen from its caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavor {
    Plain,
    /// What follows an `await` runs later, before the returned task completes.
    Async,
    AsyncVoid,
    /// It all runs later, when the result is enumerated.
    Iterator,
}

#[derive(Debug)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub flavor: Flavor,
    /// Variables that the caller sees too: captured ones, and by its index each `ref` or `out` parameter.
    shared: FxHashMap<Slot, Option<u32>>,
    mentions: FxHashMap<Slot, SmallVec<[NodeId; 4]>>,
    /// The first and last node of each outermost loop, in order.
    loops: Vec<(NodeId, NodeId)>,
    /// The variables of its first [`Instruction::Assume`]s.
    pub(crate) conditions: Vec<Slot>,
    pub(crate) known: OnceLock<Vec<Known>>,
    locks: OnceLock<Locks>,
}

impl std::ops::Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

impl Graph {
    pub fn new(nodes: Vec<Node>, flavor: Flavor, shared: FxHashMap<Slot, Option<u32>>) -> Self {
        let mut mentions: FxHashMap<Slot, SmallVec<[NodeId; 4]>> = FxHashMap::default();
        let mut loops: Vec<(NodeId, NodeId)> = Vec::new();
        let mut conditions = Vec::new();
        for (node, id) in nodes.iter().zip((0..).map(NodeId)) {
            if let Instruction::Assume(slot, _) = node.instruction
                && conditions.len() < u32::BITS as usize
                && !conditions.contains(&slot)
            {
                conditions.push(slot);
            }
            node.instruction.slots(|slot| {
                let seen = mentions.entry(slot).or_default();
                if seen.last() != Some(&id) {
                    seen.push(id);
                }
            });
            if let Some(mut head) = node.successors.iter().copied().filter(|&to| to <= id).min() {
                while let Some(inner) = loops.pop_if(|inner| inner.1 >= head) {
                    head = head.min(inner.0);
                }
                loops.push((head, id));
            }
        }
        let (known, locks) = Default::default();
        Self { nodes, flavor, shared, mentions, loops, conditions, known, locks }
    }

    /// The locks that statements and the libraries' methods take.
    pub(crate) fn locks(&self, callees: &dyn Callees) -> &Locks {
        self.locks.get_or_init(|| Locks::of(self, callees, Reach::Table))
    }

    pub fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    /// The nodes that name a slot, in order.
    pub fn mentions(&self, slot: Slot) -> &[NodeId] {
        self.mentions.get(&slot).map_or(&[], |nodes| nodes)
    }

    /// What happens to a variable, in order.
    pub fn accesses(&self, variable: Slot) -> impl Iterator<Item = (NodeId, Access)> {
        self.mentions(variable).iter().filter_map(|&id| match self[id].instruction {
            Instruction::Access(_, access) => Some((id, access)),
            _ => None,
        })
    }

    /// Whether the slot is a variable of the caller or of an enclosing function.
    pub fn is_shared(&self, slot: Slot) -> bool {
        self.shared.contains_key(&slot)
    }

    pub(crate) fn reference_parameter(&self, slot: Slot) -> Option<u32> {
        self.shared.get(&slot).copied().flatten()
    }

    /// The first and last node of the outermost loop around a node.
    pub fn loop_around(&self, id: NodeId) -> Option<(NodeId, NodeId)> {
        let candidate = self.loops.get(self.loops.partition_point(|range| range.1 < id));
        candidate.copied().filter(|range| range.0 <= id)
    }

    /// A quick test that errs towards yes: can `later` come after `earlier`?
    pub fn may_follow(&self, earlier: NodeId, later: NodeId) -> bool {
        later > earlier || self.loop_around(earlier).is_some_and(|range| range.0 <= later)
    }

    /// Whether anything can look at the slot after this node.
    pub(crate) fn is_live_after(&self, slot: Slot, id: NodeId) -> bool {
        let last = self.mentions(slot).last();
        match slot {
            Slot::Temporary(_) => last.is_some_and(|&last| last > id),
            Slot::Variable(_) if !self.is_shared(slot) => {
                last.is_some_and(|&last| self.may_follow(id, last))
            }
            _ => true,
        }
    }

    /// The nodes that paths from `from` lead to, nearest first. A `barrier` is the last on its path.
    pub fn after(
        &self,
        from: NodeId,
        barrier: impl Fn(NodeId) -> bool,
    ) -> impl Iterator<Item = NodeId> {
        let mut seen = FxHashSet::default();
        let mut pending: VecDeque<_> = self[from].successors.iter().copied().collect();
        std::iter::from_fn(move || {
            let id = std::iter::from_fn(|| pending.pop_front()).find(|&id| seen.insert(id))?;
            if !barrier(id) {
                pending.extend(&self[id].successors);
            }
            Some(id)
        })
    }

    /// Whether a path leads from `from` to a node that is `wanted`, and passes no `barrier` first.
    pub fn reaches(
        &self,
        from: NodeId,
        wanted: impl Fn(NodeId) -> bool,
        barrier: impl Fn(NodeId) -> bool,
    ) -> bool {
        self.after(from, barrier).any(wanted)
    }
}

impl Instruction {
    /// The slot that gets a new value here.
    pub(crate) fn defines(&self) -> Option<Slot> {
        match *self {
            Self::Call { to, receiver, .. } => (receiver != Some(to)).then_some(to),
            Self::Copy { to, .. }
            | Self::Fresh { to }
            | Self::Load { to, .. }
            | Self::Closure { to, .. }
            | Self::Await { to, .. }
            | Self::Enumerate { to, .. }
            | Self::Access(to, Access::Declare) => Some(to),
            _ => None,
        }
    }

    fn slots(&self, mut visit: impl FnMut(Slot)) {
        self.defines().into_iter().for_each(&mut visit);
        match self {
            Self::Nothing | Self::Fresh { .. } | Self::Assume(..) | Self::Leave | Self::Exit => {}
            Self::Access(slot, _)
            | Self::Load { from: slot, .. }
            | Self::Enumerate { from: slot, .. }
            | Self::Unsubscribe { value: slot }
            | Self::Operate(_, slot)
            | Self::AssumeEmpty(slot)
            | Self::Return(slot) => visit(*slot),
            Self::Copy { from, .. } | Self::Await { from, .. } | Self::Yield(from) => {
                from.iter().copied().for_each(visit);
            }
            Self::Store { into, value, .. } => value.iter().copied().chain([*into]).for_each(visit),
            Self::Closure { captures, .. } => captures.iter().copied().for_each(visit),
            Self::Call { receiver, arguments, .. } => {
                arguments.iter().chain([receiver]).flatten().copied().for_each(visit);
            }
        }
    }
}
