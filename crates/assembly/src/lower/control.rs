//! Jumps, returns and exception handlers.

use std::collections::BTreeMap;

use caplint_flow::{Act, Flavor, Instruction, NodeId, Slot};

use super::values::{Kind, Value};
use super::{Builder, Part, invalid};
use crate::read::{Action, Body, Handler, HandlerKind, Op, Result};

#[derive(Default)]
struct Block {
    /// Its first node, once it has been lowered.
    node: Option<NodeId>,
    /// The nodes that jump to it.
    sources: Vec<NodeId>,
    stack: Option<Vec<Value>>,
}

/// The blocks of one body, by their offsets.
struct Blocks<'b> {
    body: &'b Body,
    all: BTreeMap<u32, Block>,
    /// For each `finally`, by its handler's index, where it goes on to.
    continuations: Vec<Vec<u32>>,
    returns: Vec<NodeId>,
}

impl Builder<'_> {
    /// Lowers a body. The nodes at which it returns are left open.
    pub(super) fn blocks(&mut self, body: &Body, has_result: bool) -> Result<()> {
        let targets = body.ops.iter().flat_map(|op| op.targets().iter().copied());
        let bounds =
            body.handlers.iter().flat_map(|h| [h.protected.start, h.entry(), h.code.start]);
        let mut blocks = Blocks {
            body,
            all: targets
                .chain(bounds)
                .chain([0])
                .map(|offset| (offset, Block::default()))
                .collect(),
            continuations: vec![Vec::new(); body.handlers.len()],
            returns: Vec::new(),
        };
        for handler in body.handlers.iter().filter(|handler| catches(handler)) {
            for offset in [handler.entry(), handler.code.start] {
                blocks.all.entry(offset).or_default().stack = Some(vec![Value::default()]);
            }
        }
        let locks: Vec<_> =
            body.handlers.iter().filter(|handler| self.unlocks(body, handler)).collect();
        let mut falls_through = true;
        self.stack.clear();
        for (index, op) in body.ops.iter().enumerate() {
            if blocks.all.contains_key(&op.offset) {
                if falls_through {
                    self.jump(&mut blocks, op.offset)?;
                }
                let block = blocks.all.entry(op.offset).or_default();
                self.open = std::mem::take(&mut block.sources);
                self.stack = block.stack.get_or_insert_default().clone();
                block.node = Some(self.emit(Instruction::Nothing));
            }
            // No path leads through the handler that releases a lock, so each block says anew whether one is held.
            let is_edge = |lock: &&Handler| lock.protected.start == op.offset;
            if !locks.is_empty()
                && (blocks.all.contains_key(&op.offset) || locks.iter().any(is_edge))
            {
                let is_held = locks.iter().any(|lock| lock.protected.contains(&op.offset));
                self.emit(Instruction::Operate(
                    if is_held { Act::Acquire } else { Act::Release },
                    Slot::World,
                ));
            }
            falls_through = self.control(&mut blocks, op, has_result)?;
            if falls_through {
                self.operate(op, body.ops.get(index + 1))?;
            } else {
                self.open.clear();
                self.stack.clear();
            }
            self.within_limits()?;
        }
        self.open = blocks.returns;
        if self.flavor == Flavor::Iterator && self.part == Part::MoveNext {
            // The consumer comes back for the next element.
            self.emit(Instruction::Nothing);
            self.goto(blocks.all.entry(0).or_default());
        }
        Ok(())
    }

    /// Whether the handler is the end of a `lock`, or of something like one.
    fn unlocks(&self, body: &Body, handler: &Handler) -> bool {
        let unlocks = |op: &Op| {
            let member = self.assembly.member(op.token());
            matches!(
                (self.assembly.type_name(member.owner), member.name),
                ("Monitor" | "SpinLock" | "Lock", "Exit")
                    | ("Scope", "Dispose")
                    | ("SemaphoreSlim", "Release")
                    | (_, "ExitWriteLock" | "ReleaseMutex")
            )
        };
        let calls = body.within(&handler.code).iter().take(16);
        handler.kind == HandlerKind::Finally
            && calls
                .filter(|op| matches!(op.code.action, Action::Call | Action::CallVirtual))
                .any(unlocks)
    }

    /// Lowers the instruction if it is a jump, and tells whether the next one can follow it.
    fn control(&mut self, blocks: &mut Blocks, op: &Op, has_result: bool) -> Result<bool> {
        let (body, target) = (blocks.body, op.targets().first().copied().unwrap_or(0));
        let around =
            || body.handlers.iter().enumerate().filter(|(_, h)| h.protected.contains(&op.offset));
        match op.code.action {
            Action::Jump => self.jump(blocks, target)?,
            Action::Branch(operands) => return self.branch(blocks, op, operands).map(|()| true),
            Action::Switch => {
                let chosen = self.pop()?.kind;
                for (&target, case) in op.targets().iter().zip(0..) {
                    self.jump_if(
                        blocks,
                        target,
                        !matches!(chosen, Kind::State(state) if state != case),
                    )?;
                    self.within_limits()?;
                }
                return Ok(true);
            }
            Action::Return => {
                let result = if has_result { self.pop()?.slot } else { None };
                if let Some(slot) = result.filter(|_| self.part == Part::Whole) {
                    self.emit(Instruction::Return(slot));
                }
                blocks.returns.append(&mut self.open);
            }
            // A `catch` is entered only from the ends of its `try`: from the middle, it would seem
            // that a task is left running which the `try` goes on to wait for.
            Action::Throw | Action::Leave => {
                self.stack.clear();
                let is_left = |handler: &Handler| {
                    op.code.action == Action::Throw || !handler.protected.contains(&target)
                };
                let mut last_finally = None::<usize>;
                let mut go = |builder: &mut Self, after: Option<usize>, to: u32| match after {
                    Some(index) => blocks.continuations[index].push(to),
                    None => builder.goto(blocks.all.entry(to).or_default()),
                };
                for (index, handler) in around().filter(|(_, handler)| is_left(handler)) {
                    if catches(handler) {
                        go(self, last_finally, handler.entry());
                    } else if handler.kind == HandlerKind::Finally
                        && op.code.action == Action::Leave
                    {
                        go(self, last_finally.replace(index), handler.code.start);
                    }
                }
                if op.code.action == Action::Leave {
                    go(self, last_finally, target);
                }
            }
            Action::EndFinally => {
                let handler =
                    body.handlers.iter().position(|handler| handler.code.contains(&op.offset));
                if let Some(next) = handler.map(|index| &mut blocks.continuations[index]) {
                    next.sort_unstable();
                    next.dedup();
                    next.iter().for_each(|&to| self.goto(blocks.all.entry(to).or_default()));
                }
            }
            Action::EndFilter => {
                if let Some((_, handler)) = blocks.all.range_mut(op.offset + 1..).next() {
                    self.goto(handler);
                }
            }
            Action::Transfer => return Err(invalid("jumps into another")),
            _ => return Ok(true),
        }
        Ok(false)
    }

    fn branch(&mut self, blocks: &mut Blocks, op: &Op, operands: u8) -> Result<()> {
        let right = if operands == 2 { self.pop()?.kind } else { Kind::Integer(0) };
        let (left, target) = (self.pop()?, op.targets()[0]);
        if let (Kind::State(state), Kind::Integer(other)) = (left.kind, right) {
            let is_unsigned = op.code.name.contains(".un");
            let order =
                if is_unsigned { (state as u32).cmp(&(other as u32)) } else { state.cmp(&other) };
            let is_taken = match op.code.stem() {
                "beq" | "brfalse" => order.is_eq(),
                "bge" => order.is_ge(),
                "bgt" => order.is_gt(),
                "ble" => order.is_le(),
                "blt" => order.is_lt(),
                _ => order.is_ne(),
            };
            self.jump_if(blocks, target, is_taken)?;
            self.open.retain(|_| !is_taken);
            return Ok(());
        }
        let fork = self.emit(Instruction::Nothing);
        let tested = left.slot.filter(|slot| operands == 1 && !self.tested.contains(slot));
        let null_if = |stem| {
            tested
                .filter(|_| op.code.stem() == stem)
                .map_or(Instruction::Nothing, Instruction::AssumeEmpty)
        };
        self.emit(null_if("brfalse"));
        self.jump(blocks, target)?;
        self.open = vec![fork];
        self.emit(null_if("brtrue"));
        Ok(())
    }

    /// A jump that is never taken still tells what is on the stack at its target.
    fn jump_if(&mut self, blocks: &mut Blocks, target: u32, is_possible: bool) -> Result<()> {
        let open = self.open.clone();
        self.open.retain(|_| is_possible);
        self.jump(blocks, target)?;
        self.open = open;
        Ok(())
    }

    /// Goes to a block, and hands it what is on the stack.
    fn jump(&mut self, blocks: &mut Blocks, target: u32) -> Result<()> {
        let block = blocks.all.entry(target).or_default();
        let stack = self.stack.clone();
        let joined = block.stack.get_or_insert_with(|| {
            let fresh = |value: &Value| match value.kind {
                Kind::Variable => *value,
                _ => Value { slot: None, ..*value },
            };
            stack.iter().map(fresh).collect()
        });
        if joined.len() != stack.len() {
            return Err(invalid("reaches one place with stacks of two heights"));
        }
        for (joined, value) in joined.iter_mut().zip(stack) {
            if value.slot.is_some() && joined.slot != value.slot {
                let to = *joined.slot.get_or_insert_with(|| self.temporary());
                self.transfer(to, value);
            }
            if joined.kind != value.kind {
                // A cached lambda is read from its field on one path, and made on the other.
                joined.kind =
                    if matches!(value.kind, Kind::Delegate(_)) { value.kind } else { Kind::Plain };
            }
        }
        self.goto(block);
        Ok(())
    }

    fn goto(&mut self, block: &mut Block) {
        match block.node {
            Some(node) => self.open.clone().into_iter().for_each(|from| self.connect(from, node)),
            None => block.sources.extend(&self.open),
        }
    }
}

fn catches(handler: &Handler) -> bool {
    matches!(handler.kind, HandlerKind::Catch(_) | HandlerKind::Filter(_))
}
