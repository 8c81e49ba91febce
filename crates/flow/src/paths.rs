//! Names an object by the way to it: a slot and a few fields.

use smallvec::SmallVec;

use crate::*;

/// A longer path is cut short, and so stands for everything below its end.
const MAX_FIELDS: usize = 4;
/// How many steps a value is traced back, and how many mentions of a slot are looked at.
const MAX_STEPS: usize = 32;

/// An element is [`Field::ANY`].
pub type Fields = SmallVec<[Field; MAX_FIELDS]>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path {
    pub root: Slot,
    pub fields: Fields,
}

impl Path {
    pub(crate) fn extended(mut self, fields: &[Field]) -> Self {
        self.fields.extend(fields.iter().copied().take(MAX_FIELDS - self.fields.len()));
        self
    }

    /// Whether the two may be one object, or one a part of the other, as `source` and `source.Task` are.
    pub fn touches(&self, other: &Path) -> bool {
        let agree = |a: &[Field], b: &[Field]| {
            // Everything is a part of `this` or of the world.
            (a.len().min(b.len()) > 0 || a == b || !matches!(self.root, Slot::This | Slot::World))
                && a.iter().zip(b).all(|(&a, &b)| a == b || a == Field::ANY || b == Field::ANY)
        };
        let (a, b) = (&self.fields[..], &other.fields[..]);
        // `Gates.Ready` is plain `Ready` within `Gates`.
        let without_type = |a: &[Field], b| a.len() > 1 && agree(&a[1..], b);
        self.root == other.root
            && (agree(a, b)
                || self.root == Slot::World && (without_type(a, b) || without_type(b, a)))
    }
}

impl Graph {
    /// The node that gives a slot its one value. `x = null` gives none.
    pub(crate) fn definition(&self, slot: Slot) -> Option<NodeId> {
        let gives = |&&id: &&NodeId| match self[id].instruction {
            Instruction::Access(..) | Instruction::Copy { from: None, .. } => false,
            ref other => other.defines() == Some(slot),
        };
        let mut all = self.mentions(slot).iter().take(MAX_STEPS).filter(gives);
        all.next().copied().filter(|_| all.next().is_none() && !self.is_shared(slot))
    }

    /// The object in a slot. After `var done = job.Done;` that of `done` is `job.Done`.
    pub fn path(&self, mut slot: Slot, callees: &dyn Callees) -> Path {
        let mut backwards = SmallVec::<[Field; 8]>::new();
        // What a call returns goes by the name of the variable that it is put in.
        let mut named = None;
        for _ in 0..MAX_STEPS {
            if matches!(slot, Slot::Variable(_)) {
                named = Some((slot, backwards.len()));
            }
            let Some(node) = self.definition(slot).map(|id| &self[id]) else { break };
            slot = match &node.instruction {
                Instruction::Copy { from: Some(from), .. } => *from,
                Instruction::Enumerate { from, .. }
                | Instruction::Load { from, name: None, .. } => {
                    backwards.push(Field::ANY);
                    *from
                }
                Instruction::Load { from, name: Some(name), .. } => {
                    backwards.push(Field::named(name));
                    let is_static = *from == Slot::This && callees.is_static(node.site);
                    if is_static { Slot::World } else { *from }
                }
                _ => break,
            };
        }
        if let (Slot::Temporary(_), Some((variable, length))) = (slot, named) {
            slot = variable;
            backwards.truncate(length);
        }
        backwards.reverse();
        Path { root: slot, fields: Fields::new() }.extended(&backwards)
    }

    /// A slot, and those that its value is made from: the `a` and `b` of `WhenAny(a, b).Result`.
    pub(crate) fn sources(&self, slot: Slot) -> SmallVec<[Slot; 8]> {
        let mut found = SmallVec::from_elem(slot, 1);
        for next in 0..MAX_STEPS {
            let Some(&slot) = found.get(next) else { break };
            let mut add = |source: Option<Slot>| {
                let is_new = |source: &Slot| !found.contains(source);
                found.extend(source.filter(is_new));
            };
            if !matches!(slot, Slot::Variable(_) | Slot::Temporary(_)) {
                continue;
            }
            for &id in self.mentions(slot).iter().take(MAX_STEPS) {
                match &self[id].instruction {
                    &Instruction::Copy { to, from } | &Instruction::Await { to, from }
                        if to == slot =>
                    {
                        add(from);
                    }
                    // What is read from a variable or a field has a path of its own.
                    &Instruction::Load { to, from, .. } | &Instruction::Enumerate { to, from }
                        if to == slot && self.is_result(from) =>
                    {
                        add(Some(from));
                    }
                    &Instruction::Store { into, field: None, value, .. } if into == slot => {
                        add(value)
                    }
                    Instruction::Call { to, receiver, arguments }
                        if *to == slot || *receiver == Some(slot) =>
                    {
                        arguments.iter().chain([receiver]).copied().for_each(&mut add);
                    }
                    _ => {}
                }
            }
        }
        found
    }

    fn is_result(&self, slot: Slot) -> bool {
        matches!(slot, Slot::Temporary(_))
            && self
                .definition(slot)
                .is_none_or(|id| !matches!(self[id].instruction, Instruction::Load { .. }))
    }
}
