//! Prints a graph, one node on a line, for tests and for debugging.
//!
//! A node with no `->` goes on to the next line.

use std::fmt::{Display, Formatter, Result};

use crate::{Flavor, Graph, Instruction, NodeId, Slot};

impl Display for Graph {
    fn fmt(&self, f: &mut Formatter) -> Result {
        if self.flavor != Flavor::Plain {
            writeln!(f, "{:?}", self.flavor)?;
        }
        for id in self.ids() {
            let node = &self[id];
            write!(f, "{}: {}", id.0, node.instruction)?;
            match *node.successors {
                [NodeId(next)] if next == id.0 + 1 => {}
                [] if matches!(node.instruction, Instruction::Exit) => {}
                [] => write!(f, " -> nowhere")?,
                _ => write!(f, " -> {}", list(node.successors.iter().map(|next| next.0)))?,
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

impl Display for Instruction {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::Nothing => write!(f, "nothing"),
            Self::Access(slot, access) => write!(f, "{access:?} {slot}"),
            Self::Copy { to, from } => write!(f, "{to} = {}", operand(from)),
            Self::Fresh { to } => write!(f, "{to} = new"),
            Self::Load { to, from, name: Some(name) } => write!(f, "{to} = {from}.{name}"),
            Self::Load { to, from, name: None } => write!(f, "{to} = {from}[]"),
            Self::Store { into, field, value, how } => {
                let part = if field.is_some() { ".field" } else { "[]" };
                write!(f, "{into}{part} = {} ({how:?})", operand(value))
            }
            Self::Unsubscribe { value } => write!(f, "unsubscribe {value}"),
            Self::Closure { to, function, captures } => {
                write!(f, "{to} = closure f{function} [{}]", list(captures))
            }
            Self::Call { to, receiver, arguments } => {
                let receiver = receiver.map(|slot| format!("{slot}.")).unwrap_or_default();
                write!(f, "{to} = {receiver}call({})", list(arguments.iter().map(operand)))
            }
            Self::Await { to, from } => write!(f, "{to} = await {}", operand(from)),
            Self::Enumerate { to, from } => write!(f, "{to} = enumerate {from}"),
            Self::Operate(act, slot) => write!(f, "{act:?} {slot}"),
            Self::Assume(slot, value) => write!(f, "assume {slot} is {value}"),
            Self::Leave => write!(f, "leave"),
            Self::AssumeEmpty(slot) => write!(f, "assume {slot} is empty"),
            Self::Yield(value) => write!(f, "yield {}", operand(value)),
            Self::Return(value) => write!(f, "return {value}"),
            Self::Exit => write!(f, "exit"),
        }
    }
}

impl Display for Slot {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::World => write!(f, "world"),
            Self::This => write!(f, "this"),
            Self::Argument(index) => write!(f, "a{index}"),
            Self::Variable(index) => write!(f, "v{index}"),
            Self::Temporary(index) => write!(f, "t{index}"),
        }
    }
}

fn operand(slot: &Option<Slot>) -> String {
    slot.map_or_else(|| "_".to_owned(), |slot| slot.to_string())
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
