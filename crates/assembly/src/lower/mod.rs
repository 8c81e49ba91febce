//! Turns a method's IL into a flow graph, and undoes on the way what the compiler did to the source.
//!
//! The fields of closure classes and state machines become variables again. An async method or an
//! iterator is its stub followed by the `MoveNext` of its state machine.

mod calls;
mod control;
mod values;

use std::sync::{Arc, PoisonError};

use caplint_flow::{Flavor, Graph, Instruction, Node, NodeId, Site, Slot};
use rustc_hash::{FxHashMap, FxHashSet};

use self::values::Value;
use crate::generated::Purpose;
use crate::read::{Action, Body, Error, Result, Signature, Token, Type};
use crate::{Assembly, MethodDef, TypeDef};

/// A method with more nodes than this is left unknown.
const MAX_NODES: usize = 100_000;
/// Variables from this number on are fields of closure classes and state machines.
const FIRST_HOISTED: u32 = 1 << 30;

pub(crate) struct Lowered {
    pub graph: Graph,
    /// By the number of the site.
    pub spots: Vec<Spot>,
    /// Whether it can end otherwise than by an exception.
    pub returns: bool,
}

/// What is at a site.
#[derive(Clone, Default)]
pub(crate) enum Spot {
    #[default]
    Other,
    Field {
        token: Token,
        is_static: bool,
    },
    Element,
    /// A test for a type of collection, which no deferred query passes.
    Collection,
    Call(CallSpot),
}

#[derive(Clone, Default)]
pub(crate) struct CallSpot {
    /// None for a call through a pointer.
    pub method: Token,
    pub is_virtual: bool,
    /// The field that the receiver was read from.
    pub receiver: Option<Token>,
    /// A function that is the receiver, or is among the arguments.
    pub callback: Option<Token>,
    /// How many arguments the call has in IL. A local function gets the variables that it captures
    /// as further ones.
    pub written: u32,
    pub captured: Vec<Slot>,
    pub result_is_used: bool,
}

impl<'a> MethodDef<'a> {
    /// `None` if what the method does cannot be known from its IL.
    pub(crate) fn lowered(self) -> Option<Arc<Lowered>> {
        let cache = || self.assembly.lowered.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = cache().get(&self.token) {
            return known.clone();
        }
        let lowered = self.assembly.metadata.note(lower(self)).flatten().map(Arc::new);
        cache().entry(self.token).or_insert(lowered).clone()
    }

    /// Whether its IL tells what it does.
    pub fn can_be_followed(self) -> bool {
        self.lowered().is_some()
    }

    /// The state machine that its body hands the work to.
    pub(crate) fn state_machine(self, body: &Body) -> Option<TypeDef<'a>> {
        let assembly = self.assembly;
        let uses =
            body.ops.iter().filter(|op| matches!(op.code.action, Action::New | Action::StoreField));
        let mut types = uses.filter_map(|op| assembly.own_type(assembly.member(op.token()).owner));
        types.find(|&ty| {
            matches!(ty.purpose(), Some(Purpose::Iterator | Purpose::Async)) && ty != self.owner()
        })
    }
}

fn lower(method: MethodDef) -> Result<Option<Lowered>> {
    let assembly = method.assembly;
    let Some((body, signature)) = method.body()?.zip(method.signature()) else { return Ok(None) };
    let is_placeholder = body.ops.iter().map(|op| op.code.name).eq(["ldnull", "throw"]);
    if is_placeholder || assembly.is_reference() {
        return Ok(None);
    }
    let machine = method.state_machine(&body);
    let flavor = match machine.and_then(TypeDef::purpose) {
        None => Flavor::Plain,
        Some(Purpose::Iterator) => Flavor::Iterator,
        Some(_) if signature.result.is_void() => Flavor::AsyncVoid,
        Some(_) => Flavor::Async,
    };
    let mut shared: FxHashMap<_, _> =
        captured_by(method).into_iter().map(|slot| (slot, None)).collect();
    let mut builder = Builder::new(assembly, flavor);
    builder.emit(Instruction::Nothing);
    let mut arguments = Vec::from_iter(signature.has_this.then_some(Value::of(Slot::This)));
    for (ty, index) in signature.parameters.iter().zip(0..) {
        let variable = builder.variable();
        builder.emit(Instruction::Copy { to: variable, from: Some(Slot::Argument(index)) });
        if ty.is_reference() {
            shared.insert(variable, Some(index));
        }
        arguments.push(Value::parameter(variable, ty));
    }
    let part = if machine.is_some() { Part::Stub } else { Part::Whole };
    builder.body(&body, &signature, arguments, part)?;
    if let Some(machine) = machine {
        let Some(next) = machine.method("MoveNext") else { return Ok(None) };
        let Some((body, signature)) = next.body()?.zip(next.signature()) else { return Ok(None) };
        builder.body(&body, &signature, vec![Value::default()], Part::MoveNext)?;
    }
    let returns = !builder.open.is_empty();
    builder.emit(Instruction::Exit);
    Ok(Some(Lowered {
        graph: Graph::new(builder.nodes, flavor, shared),
        spots: builder.spots,
        returns,
    }))
}

/// The variables that a lambda or a local function can reach in its closure objects.
fn captured_by(method: MethodDef) -> Vec<Slot> {
    let variables = method.environments().into_iter().flat_map(TypeDef::variables);
    let mut slots: Vec<_> = variables.map(hoisted).collect();
    slots.sort_unstable();
    slots.dedup();
    slots
}

fn hoisted(field_row: u32) -> Slot {
    Slot::Variable(FIRST_HOISTED + field_row)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Whole,
    /// It only fills in a state machine.
    Stub,
    MoveNext,
}

struct Builder<'a> {
    assembly: &'a Assembly,
    flavor: Flavor,
    nodes: Vec<Node>,
    spots: Vec<Spot>,
    /// The nodes that go on to the next one that is emitted.
    open: Vec<NodeId>,
    slots: u32,
    /// What is being lowered.
    part: Part,
    stack: Vec<Value>,
    arguments: Vec<Value>,
    locals: Vec<Value>,
    /// Slots that `isinst` can have made null although the closure exists.
    tested: FxHashSet<Slot>,
}

impl<'a> Builder<'a> {
    fn new(assembly: &'a Assembly, flavor: Flavor) -> Self {
        Self {
            assembly,
            flavor,
            nodes: Vec::new(),
            spots: vec![Spot::Other],
            open: Vec::new(),
            slots: 0,
            part: Part::Whole,
            stack: Vec::new(),
            arguments: Vec::new(),
            locals: Vec::new(),
            tested: FxHashSet::default(),
        }
    }

    fn body(
        &mut self,
        body: &Body,
        signature: &Signature,
        arguments: Vec<Value>,
        part: Part,
    ) -> Result<()> {
        let locals = match body.locals.row() {
            0 => Vec::new(),
            _ => Type::list(self.assembly.metadata.blob(body.locals, 0))?,
        };
        self.locals = locals.iter().map(|ty| Value::local(self.variable(), ty)).collect();
        (self.arguments, self.part) = (arguments, part);
        self.blocks(body, !signature.result.is_void())
    }

    fn variable(&mut self) -> Slot {
        self.slots += 1;
        Slot::Variable(self.slots)
    }

    fn temporary(&mut self) -> Slot {
        self.slots += 1;
        Slot::Temporary(self.slots)
    }

    fn emit(&mut self, instruction: Instruction) -> NodeId {
        self.emit_at(instruction, Site(0))
    }

    fn site(&mut self, spot: Spot) -> Site {
        self.spots.push(spot);
        Site(self.spots.len() as u32 - 1)
    }

    fn emit_at(&mut self, instruction: Instruction, site: Site) -> NodeId {
        let id = NodeId(self.nodes.len() as u32);
        self.nodes.push(Node { instruction, site, successors: Default::default() });
        for from in std::mem::replace(&mut self.open, vec![id]) {
            self.connect(from, id);
        }
        id
    }

    fn connect(&mut self, from: NodeId, to: NodeId) {
        let successors = &mut self.nodes[from.0 as usize].successors;
        if successors.last() != Some(&to) {
            successors.push(to);
        }
    }

    fn pop(&mut self) -> Result<Value> {
        self.stack.pop().ok_or_else(|| invalid("takes more from the stack than is there"))
    }

    fn within_limits(&self) -> Result<()> {
        const MAX_STACK: usize = 1024;
        let is_within = self.nodes.len() <= MAX_NODES && self.stack.len() <= MAX_STACK;
        is_within.then_some(()).ok_or_else(|| Error::new("a method is too large to follow"))
    }
}

fn invalid(fault: &str) -> Error {
    Error::new(format!("damaged or obfuscated: a method {fault}"))
}
