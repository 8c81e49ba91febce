//! Answers a lowered method's questions about its callees, from the bundled table or from their IL.
//!
//! Each question from the source has [`Summaries`] of its own. Where recursion is cut and where the
//! budget runs out therefore never depend on what was asked before.

use std::cell::{Cell, RefCell};

use caplint_flow::*;
use compact_str::{CompactString, format_compact};
use rustc_hash::FxHashMap;

use crate::assembly::{Member, without_arity};
use crate::generated::field_name;
use crate::lower::{CallSpot, Lowered, Spot};
use crate::read::Token;
use crate::references::is_described;
use crate::{MethodDef, References, TypeDef};

/// Beyond these limits a callee is unknown.
const MAX_DEPTH: u32 = 48;
const MAX_SUMMARIES: usize = 1000;
const MAX_NODES: usize = 400_000;
const MAX_IMPLEMENTATIONS: usize = 24;
/// An object that holds a closure in a field goes nearly everywhere, so it is followed less far.
const MAX_OBJECT_DEPTH: u32 = 8;

const RECEIVER: Place = Place::Role(Role::Receiver);

/// Where the answers about the methods that a method calls come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Knowledge {
    TableAndIl,
    IlAlone,
}

pub(crate) struct Summaries<'a> {
    references: &'a References,
    knowledge: Knowledge,
    known: RefCell<FxHashMap<(MethodDef<'a>, Slot, Shape), Option<Effects>>>,
    fresh: RefCell<FxHashMap<MethodDef<'a>, bool>>,
    depth: Cell<(u32, u32)>,
    nodes: Cell<usize>,
}

/// One method whose graph is being searched.
struct Frame<'s, 'a> {
    summaries: &'s Summaries<'a>,
    method: MethodDef<'a>,
    lowered: &'s Lowered,
}

/// What the bundled table says of a method of a library that it describes.
pub(crate) fn table_entry(namespace: &str, ty: &str, method: &str) -> Option<Entry> {
    let (table, name) = (Table::bundled(), if method == ".ctor" { "new" } else { method });
    is_described(namespace).then(|| table.of_type(ty, name).or(table.of_any_type(name)))?
}

/// A table counts arguments as C# writes them, and IL has an extension's receiver among them.
fn uniform(entry: Entry) -> Option<Behaviour> {
    entry.usual.filter(|_| entry.exception.is_none())
}

impl<'a> Summaries<'a> {
    pub fn new(references: &'a References, knowledge: Knowledge) -> Self {
        let (known, fresh, depth, nodes) = Default::default();
        Self { references, knowledge, known, fresh, depth, nodes }
    }

    /// What a call does with a holder, whichever override it reaches. `near` is the type that the
    /// receiver is known to have, or else any type of the caller's assembly. `None` is unknown.
    pub fn of_call(
        &self,
        method: MethodDef<'a>,
        near: Option<TypeDef<'a>>,
        slot: Slot,
        shape: Shape,
    ) -> Option<Effects> {
        let bodies = match near {
            Some(near) => self.references.implementations(method, near, MAX_IMPLEMENTATIONS)?,
            None => vec![method],
        };
        let summaries: Vec<_> =
            bodies.into_iter().map(|body| self.of_body(body, slot, shape)).collect();
        summaries.iter().flatten().next()?;
        let evidence = Evidence::of_name(method.name());
        let role =
            if let Slot::Argument(index) = slot { Role::Argument(index) } else { Role::Receiver };
        let mut effects = Effects::new();
        for summary in summaries {
            let summary = summary.unwrap_or_else(|| evidence.effects(role, shape));
            summary.into_iter().for_each(|effect| effect.add_to(&mut effects));
        }
        let signature = method.signature()?;
        // `Html.TextBoxFor(m => m.Rows[i])` keeps its expression tree as the key of a cache, and
        // never evaluates it again.
        let parameter = if let Slot::Argument(index) = slot {
            signature.parameters.get(index as usize)
        } else {
            None
        };
        let is_tree =
            parameter.is_some_and(|ty| method.assembly.short_name(ty).ends_with("Expression"));
        let is_stored = effects.iter().any(|effect| matches!(effect.kind, EffectKind::Stored(..)));
        if is_tree
            && is_stored
            && !method.is_constructor()
            && is_described(method.owner().namespace())
        {
            return None;
        }
        let result = method.assembly.short_name(&signature.result);
        effects.extend(evidence.receipt(role, result, &effects));
        Some(effects)
    }

    fn inside<T>(
        &self,
        method: MethodDef<'a>,
        is_object: bool,
        ask: impl FnOnce(&Frame) -> T,
    ) -> Option<T> {
        let (depth, object_depth) = self.depth.get();
        let is_spent = self.known.borrow().len() > MAX_SUMMARIES || self.nodes.get() > MAX_NODES;
        if is_spent || depth >= MAX_DEPTH || is_object && object_depth >= MAX_OBJECT_DEPTH {
            return None;
        }
        let lowered = method.lowered()?;
        self.nodes.set(self.nodes.get() + lowered.graph.nodes.len());
        self.depth.set((depth + 1, object_depth + u32::from(is_object)));
        let answer = ask(&Frame { summaries: self, method, lowered: &lowered });
        self.depth.set((depth, object_depth));
        Some(answer)
    }

    fn of_body(&self, method: MethodDef<'a>, slot: Slot, shape: Shape) -> Option<Effects> {
        let key = (method, slot, shape);
        if let Some(known) = self.known.borrow().get(&key) {
            return known.clone();
        }
        self.known.borrow_mut().insert(key, Some(Effects::new()));
        let is_object = shape.is_object();
        let summary = self.inside(method, is_object, |frame| {
            let mut effects = Life::given(&frame.lowered.graph, frame, slot, shape).summary();
            if returns_sequence(method) {
                effects.iter_mut().for_each(as_query);
            }
            effects
        });
        self.known.borrow_mut().insert(key, summary.clone());
        summary
    }

    pub fn returns_fresh(&self, method: MethodDef<'a>) -> bool {
        if let Some(&known) = self.fresh.borrow().get(&method) {
            return known;
        }
        self.fresh.borrow_mut().insert(method, true);
        let fresh = self.inside(method, false, |frame| frame.lowered.graph.returns_fresh(frame));
        let fresh = fresh == Some(true) && !self.returns_view(method);
        self.fresh.borrow_mut().insert(method, fresh);
        fresh
    }

    /// Whether the result refers to the receiver, as that of `mock.Setup(…)` does.
    /// What is given to such a result can end up there.
    fn returns_view(&self, method: MethodDef<'a>) -> bool {
        let receiver = if method.is_extension() { Slot::Argument(0) } else { Slot::This };
        let effects = self.of_body(method, receiver, Core::Object.into()).unwrap_or_default();
        effects
            .iter()
            .any(|effect| matches!(effect.kind, EffectKind::Result(shape) if shape.has_field()))
    }
}

pub(crate) fn returns_sequence(method: MethodDef) -> bool {
    let result = method.signature().map(|signature| method.assembly.short_name(&signature.result));
    result.is_some_and(|name| {
        name.starts_with('I')
            && ["Enumerable", "Enumerator", "Queryable"].iter().any(|end| name.ends_with(end))
    })
}

/// A sequence that has the closure in a field is an iterator that was written by hand.
fn as_query(effect: &mut Effect) {
    if let EffectKind::Result(shape) = effect.kind
        && matches!(shape.outer(), Some(Layer::Field(_)))
        && !shape.is_receipt()
    {
        effect.kind = EffectKind::Result(Core::Query.into());
        effect.why.hold = Hold::Deferred;
    }
}

impl<'a> Frame<'_, 'a> {
    fn call_at(&self, site: Site) -> Option<&CallSpot> {
        if let Spot::Call(call) = &self.lowered.spots[site.0 as usize] { Some(call) } else { None }
    }

    fn owner_name(&self, member: Member) -> &'a str {
        without_arity(self.method.assembly.type_name(member.owner))
    }

    fn entry(&self, member: Member) -> Option<Behaviour> {
        let namespace = self.method.assembly.namespace(member.owner);
        match member.name.split_once('_') {
            _ if self.summaries.knowledge == Knowledge::IlAlone => None,
            Some(("add", _)) if namespace.starts_with("System") => Some(Behaviour::Keeps),
            Some(("remove", _)) => Some(Behaviour::Releases),
            _ => table_entry(namespace, self.owner_name(member), member.name).and_then(uniform),
        }
    }

    fn is_invocation(&self, member: Member) -> bool {
        let references = self.summaries.references;
        member.name == "Invoke"
            && (matches!(self.owner_name(member), "Action" | "Func" | "Predicate" | "Comparison")
                || (references.resolve_type(self.method.assembly, member.owner))
                    .is_none_or(TypeDef::is_delegate))
    }

    fn call(&self, call: &CallSpot, role: Role, shape: Shape) -> Effects {
        let (assembly, summaries) = (self.method.assembly, self.summaries);
        let member = assembly.member(call.method);
        let evidence = Evidence {
            is_constructor: member.name == ".ctor",
            result_is_used: call.result_is_used,
            ..Evidence::of_name(
                member.name.strip_prefix("add_").map_or(member.name, |_| "Subscribe"),
            )
        };
        let behave = |behaviour: Behaviour| {
            let mut effects =
                behaviour.effects(role, shape, &|element| self.callback(call.callback?, element));
            if behaviour == Behaviour::Keeps && evidence.is_constructor {
                effects.iter_mut().for_each(|effect| effect.move_store(|_| Place::World));
            }
            if behaviour == Behaviour::Keeps
                && member.name.starts_with("add_")
                && role != Role::Receiver
            {
                // A timer or a watcher raises its events whether or not anything refers to it.
                let kept = EffectKind::Stored(Place::World, shape).because(Hold::Subscribed);
                effects.push(kept.at_most(Confidence::Likely));
            }
            effects
        };
        if self.is_invocation(member) {
            return match role {
                Role::Receiver => Behaviour::Runs.effects(Role::Argument(0), shape, &|_| None),
                Role::Argument(index) => (call.callback)
                    .filter(|_| call.written == 1 && index == 0)
                    .and_then(|function| self.callback(function, shape))
                    .unwrap_or_else(|| evidence.effects(role, shape)),
            };
        }
        if Table::bundled().facts_of_any_type(member.name).has(Fact::Disposes) {
            let is_owner = shape.is(Core::Handle) || shape.is(Core::Object) || shape.has_field();
            return if is_owner { behave(Behaviour::Releases) } else { Effects::new() };
        }
        if let Some(behaviour) = self.entry(member) {
            return behave(behaviour);
        }
        let slot = match role {
            Role::Receiver => Slot::This,
            Role::Argument(index) if index < call.written => Slot::Argument(index),
            Role::Argument(index) => call.captured[(index - call.written) as usize],
        };
        // To IL a collection is an object with fields, so it would find no `Item` in one.
        let is_readable = slot != Slot::This || shape.outer() != Some(Layer::Item);
        let method =
            is_readable.then(|| summaries.references.resolve_method(assembly, call.method));
        let near = call.is_virtual.then(|| self.method.owner());
        (method.flatten().and_then(|method| summaries.of_call(method, near, slot, shape)))
            .or_else(|| self.runtime_entry(member).filter(|_| shape.is_callable()).map(behave))
            .unwrap_or_else(|| evidence.effects(role, shape))
    }

    /// What a method of .NET does, whose assembly is not among the references.
    fn runtime_entry(&self, member: Member) -> Option<Behaviour> {
        let (assembly, references) = (self.method.assembly, self.summaries.references);
        let name = if member.name == ".ctor" { "new" } else { member.name };
        let entry = Table::runtime().naming(self.owner_name(member), name)?;
        let is_absent = references.resolve_type(assembly, member.owner).is_none();
        uniform(entry).filter(|_| is_absent && is_described(assembly.namespace(member.owner)))
    }

    /// What a function that is given to a call does with an element.
    fn callback(&self, function: Token, element: Shape) -> Option<Effects> {
        let method = self.method.assembly.own_method(function)?;
        let mut effects = self.summaries.of_body(method, Slot::Argument(0), element)?;
        effects.retain(|effect| effect.kind != EffectKind::Empties);
        let outward = |place| if place == RECEIVER { Place::Captured(Slot::This) } else { place };
        effects.iter_mut().for_each(|effect| effect.move_store(outward));
        Some(effects)
    }
}

impl Callees for Frame<'_, '_> {
    fn effects(&self, site: Site, role: Role, shape: Shape) -> Effects {
        let is_deferred = shape.is(Core::Query) || shape.outer() == Some(Layer::Produced);
        match &self.lowered.spots[site.0 as usize] {
            Spot::Call(call) => self.call(call, role, shape),
            Spot::Collection if is_deferred => Effects::new(),
            _ => Behaviour::Passes.effects(role, shape, &|_| None),
        }
    }

    fn captured(&self, function: u32, slot: Slot, shape: Shape) -> Effects {
        let Some(call) = self.call_at(Site(function)) else { return Effects::new() };
        let own = self.method.assembly.own_method(call.method);
        if let Some(lambda) = own.filter(|method| method.owner().is_environment()) {
            let unknown = Evidence::of_name("");
            let summary = self.summaries.of_body(lambda, slot, shape);
            return summary.unwrap_or_else(|| unknown.effects(Role::Receiver, shape));
        }
        // A method group: the slot is its receiver, or the first argument of an extension method.
        let role =
            if own.is_some_and(MethodDef::is_static) { Role::Argument(0) } else { Role::Receiver };
        let call = CallSpot { is_virtual: true, written: 1, ..call.clone() };
        let mut effects = self.call(&call, role, shape);
        let outward =
            |place| if place == Place::Role(role) { Place::Captured(slot) } else { place };
        effects.iter_mut().for_each(|effect| effect.move_store(outward));
        effects.retain(|effect| effect.kind != EffectKind::Empties);
        effects
    }

    fn returns_fresh(&self, site: Site) -> bool {
        let Some(call) = self.call_at(site) else { return false };
        match self.entry(self.method.assembly.member(call.method)) {
            Some(behaviour) => behaviour == Behaviour::Collects,
            None => (self.summaries.references.resolve_method(self.method.assembly, call.method))
                .is_some_and(|method| self.summaries.returns_fresh(method)),
        }
    }

    fn operations(&self, site: Site, _: Reach) -> Vec<Operation> {
        let Some(call) = self.call_at(site) else { return Vec::new() };
        let member = self.method.assembly.member(call.method);
        let facts = Table::bundled().facts(self.owner_name(member), member.name);
        let object = if call.receiver.is_some() { Role::Receiver } else { Role::Argument(0) };
        Operation::of(facts, Place::Role(object)).collect()
    }

    /// IL calls its accessors like any other method.
    fn getter(&self, _: Site, _: Shape) -> Option<Effects> {
        None
    }

    fn setter(&self, _: Site, _: Shape) -> Effects {
        Effects::new()
    }

    fn is_self_raising(&self, _: Site) -> Option<Confidence> {
        None
    }

    fn is_static(&self, site: Site) -> bool {
        matches!(self.lowered.spots[site.0 as usize], Spot::Field { is_static: true, .. })
    }

    fn describe(&self, site: Site) -> CompactString {
        let assembly = self.method.assembly;
        let named = |ty: &str, method: &str| match method {
            ".ctor" => format_compact!("new {ty}"),
            // An explicit implementation has the name of its interface in front.
            _ => format_compact!("{ty}.{}", method.rsplit('.').next().unwrap_or(method)),
        };
        let data = |token| {
            let name = assembly.member(token).name;
            field_name(
                ["get_", "set_"].iter().find_map(|verb| name.strip_prefix(verb)).unwrap_or(name),
            )
        };
        let subject = named(self.method.source_type().short_name(), self.method.source_name());
        match &self.lowered.spots[site.0 as usize] {
            Spot::Field { token, .. } => {
                format_compact!("{subject} stores it in field {}", data(*token))
            }
            Spot::Call(call) => match assembly.member(call.method) {
                member if self.is_invocation(member) => format_compact!("{subject} runs it later"),
                member => {
                    let target = call.receiver.map_or(self.owner_name(member), data);
                    format_compact!("{subject} passes it to {}", named(target, member.name))
                }
            },
            Spot::Element => format_compact!("{subject} stores it in a collection"),
            Spot::Other | Spot::Collection => format_compact!("{subject} holds on to it"),
        }
    }

    /// Doubts are followed too, so that the caller can tell an exact answer from a partial one.
    fn threshold(&self) -> Confidence {
        Confidence::Possible
    }
}
