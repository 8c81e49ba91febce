//! What is known of the variables that never change, so that a path cannot take both sides of one test.
//!
//! ```csharp
//! if (inBackground) Task.Run(() => Use(path));
//! if (!inBackground) path += ".tmp";
//! ```

use crate::*;

/// Which of up to 32 values are known to be true or not null, and which false or null.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Known {
    yes: u32,
    no: u32,
}

impl Known {
    pub fn with(self, index: usize, value: Option<bool>) -> Self {
        let bit = 1u32.checked_shl(index as u32).unwrap_or(0);
        let set = |mask: u32, is_on| if is_on { mask | bit } else { mask & !bit };
        Self { yes: set(self.yes, value == Some(true)), no: set(self.no, value == Some(false)) }
    }

    fn get(self, index: usize) -> Option<bool> {
        let bit = 1u32.checked_shl(index as u32)?;
        ((self.yes | self.no) & bit != 0).then_some(self.yes & bit != 0)
    }

    /// What both know.
    pub(crate) fn common(self, other: Self) -> Self {
        Self { yes: self.yes & other.yes, no: self.no & other.no }
    }
}

impl Graph {
    fn condition(&self, slot: Slot) -> Option<usize> {
        self.conditions.iter().position(|&tested| tested == slot)
    }

    /// What is known after a node, or `None` if the path cannot pass it. `arguments` go by their index.
    pub(crate) fn knowing(&self, id: NodeId, known: Known, arguments: Known) -> Option<Known> {
        let instruction = &self[id].instruction;
        if let &Instruction::Assume(slot, value) = instruction {
            let before = self.condition(slot).and_then(|index| known.get(index));
            return (before != Some(!value)).then_some(known);
        }
        let Some(index) = instruction.defines().and_then(|slot| self.condition(slot)) else {
            return Some(known);
        };
        let value = match *instruction {
            Instruction::Copy { from: Some(Slot::Argument(at)), .. } => arguments.get(at as usize),
            _ => None,
        };
        Some(known.with(index, value))
    }

    /// What the tests on every way to a node have shown.
    pub(crate) fn known_at(&self, id: NodeId) -> Known {
        if self.conditions.is_empty() {
            return Known::default();
        }
        let all = self.known.get_or_init(|| {
            let mut all: Vec<Option<Known>> = vec![None; self.nodes.len()];
            for id in self.ids() {
                let before = all[id.0 as usize].unwrap_or_default();
                let after = match self[id].instruction {
                    Instruction::Assume(slot, value) => {
                        self.condition(slot).map_or(before, |index| before.with(index, Some(value)))
                    }
                    _ => self.knowing(id, before, Known::default()).unwrap_or(before),
                };
                for next in self[id].successors.iter().filter(|&&next| next > id) {
                    let entry = &mut all[next.0 as usize];
                    *entry = Some(entry.map_or(after, |other| other.common(after)));
                }
            }
            all.into_iter().map(Option::unwrap_or_default).collect()
        });
        all[id.0 as usize]
    }
}
