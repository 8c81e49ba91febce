//! What a function does to objects: it signals them, waits for them, and takes them as locks.
//!
//! The operations of a call are those of its callee, with the callee's paths put in the caller's
//! terms. The order of work and the locks that are held both come from these.

use smallvec::SmallVec;

use crate::transfer::slot_of;
use crate::*;

/// A summary lists no more operations than this.
const MAX_OPERATIONS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Act {
    Signal,
    Wait,
    /// A loop goes round until the value has changed.
    Poll,
    Sleep,
    Acquire,
    Release,
    Dispose,
}

/// What a callee does to an object that its caller can name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operation {
    pub act: Act,
    pub place: Place,
    pub fields: Fields,
}

/// How far the operations of a call are looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Only in the tables, which takes no time.
    Table,
    /// In the callee's code too.
    Code,
}

impl Operation {
    /// The facts that stand for an operation.
    pub const FACTS: [Fact; 6] =
        [Fact::Signals, Fact::Blocks, Fact::Sleeps, Fact::Locks, Fact::Unlocks, Fact::Disposes];

    /// Those of a library's member with these facts.
    pub fn of(facts: Facts, place: Place) -> impl Iterator<Item = Operation> {
        let acts = [Act::Signal, Act::Wait, Act::Sleep, Act::Acquire, Act::Release, Act::Dispose];
        let own = Self::FACTS.into_iter().zip(acts).filter(move |&(fact, _)| facts.has(fact));
        own.map(move |(_, act)| Operation { act, place, fields: Fields::new() })
    }
}

/// An operation at one node.
#[derive(Clone, Debug)]
pub struct Deed {
    pub act: Act,
    pub node: NodeId,
    /// The slot in which its path starts, before aliases are followed.
    pub(crate) slot: Slot,
    pub path: Path,
}

impl Graph {
    pub fn deeds(&self, id: NodeId, callees: &dyn Callees, reach: Reach) -> SmallVec<[Deed; 1]> {
        let node = &self[id];
        let deed = |act, slot, fields: &[Field]| Deed {
            act,
            node: id,
            slot,
            path: self.path(slot, callees).extended(fields),
        };
        match node.instruction {
            Instruction::Operate(act, slot) => [deed(act, slot, &[])].into(),
            Instruction::Load { from, name: Some(_), .. } if callees.blocks(node.site) => {
                [deed(Act::Wait, from, &[])].into()
            }
            Instruction::Call { .. } => (callees.operations(node.site, reach).iter())
                .map(|own| {
                    deed(own.act, slot_of(node, own.place).unwrap_or(Slot::World), &own.fields)
                })
                .collect(),
            _ => SmallVec::new(),
        }
    }

    pub(crate) fn all_deeds(&self, callees: &dyn Callees, reach: Reach) -> Vec<Deed> {
        self.ids().flat_map(|id| self.deeds(id, callees, reach)).collect()
    }

    /// The function's summary. A lock that it both takes and releases is not in it.
    pub fn operations(&self, callees: &dyn Callees) -> Vec<Operation> {
        let mut deeds = self.all_deeds(callees, Reach::Code);
        let locks = Locks::among(self, &deeds, callees);
        deeds.retain(|deed| !locks.accounts_for(deed));
        for id in self.ids() {
            match self[id].instruction {
                Instruction::Await { from: Some(slot), .. } => {
                    let awaited =
                        self.sources(slot).into_iter().map(|s| (s, self.path(s, callees)));
                    deeds.extend(awaited.map(|(slot, path)| Deed {
                        act: Act::Wait,
                        node: id,
                        slot,
                        path,
                    }));
                }
                // A closure is made in order to be run.
                Instruction::Closure { function, .. } => {
                    deeds.extend(self.nested_deeds(function, Act::Signal, id, callees))
                }
                _ => {}
            }
        }
        let mut operations = Vec::new();
        for Deed { act, path: Path { root, fields }, .. } in deeds {
            let place = match root {
                _ if act == Act::Sleep => Place::World,
                Slot::World => Place::World,
                Slot::This => Place::Role(Role::Receiver),
                Slot::Argument(index) => Place::Role(Role::Argument(index)),
                _ if self.is_shared(root) => Place::Captured(root),
                _ => continue,
            };
            let operation = Operation { act, place, fields };
            if operations.len() < MAX_OPERATIONS && !operations.contains(&operation) {
                operations.push(operation);
            }
        }
        operations
    }

    /// The operations of one kind in the nested function that is made at `node`.
    pub(crate) fn nested_deeds(
        &self,
        function: u32,
        act: Act,
        node: NodeId,
        callees: &dyn Callees,
    ) -> Vec<Deed> {
        let own = callees.nested_operations(function).into_iter().filter(|o| o.act == act);
        let deed = |Operation { act, place, fields }| {
            let slot = match place {
                Place::World => Slot::World,
                Place::Captured(slot) => slot,
                Place::Role(_) => return None,
            };
            Some(Deed { act, node, slot, path: self.path(slot, callees).extended(&fields) })
        };
        own.filter_map(deed).collect()
    }
}
